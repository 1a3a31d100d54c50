//! Addresses, and the buffers that a count and a datatype make of them.

use flint_core::{Buffer, Error, ErrorClass, Result};
use flint_datatype::Datatype;

use super::{Count, Handle, invalid, null_pointer};
use crate::abi::Abi;
use crate::object::dense_size;

/// No data lies below this address.
const FIRST_PAGE_END: isize = 4096;

/// The address of a buffer, or any other `void *`.
#[derive(Clone, Copy)]
pub struct Address {
    /// The parameter's name.
    pub name: &'static str,
    /// What the caller passed.
    pub pointer: *mut u8,
}

impl Address {
    /// Checks nothing.
    #[inline(always)]
    pub fn new(name: &'static str, pointer: *mut u8) -> Self {
        Self { name, pointer }
    }

    /// Whether this is a sentinel such as `A::IN_PLACE`.
    #[inline(always)]
    pub fn is(self, sentinel: isize) -> bool {
        self.pointer.addr() as isize == sentinel
    }

    /// Fails if `bytes` of data, which start `offset` from here, cannot lie here.
    #[inline(always)]
    pub fn check<A: Abi>(self, offset: isize, bytes: usize) -> Result<()> {
        // Null is also `MPI_BOTTOM`, which suits a datatype of absolute addresses.
        let is_nowhere = self.pointer.is_null() && offset < FIRST_PAGE_END;
        if (is_nowhere || self.is(A::IN_PLACE)) && bytes > 0 {
            return Err(no_buffer(self.name, self.pointer.is_null(), bytes));
        }
        Ok(())
    }
}

/// A buffer with its count and datatype.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Data<A> {
    /// Where it is.
    pub address: Address,
    /// How many items it has.
    pub count: Count,
    /// What an item is.
    pub datatype: Handle<A, Datatype>,
    /// Whether it is known to be in host memory, and of a predefined type without gaps.
    is_plain: bool,
}

impl<A: Abi> Data<A> {
    /// # Safety
    /// If the three pass the checks, they describe memory that is as [`Buffer::typed`] requires.
    #[inline(always)]
    pub unsafe fn new(address: Address, count: Count, datatype: Handle<A, Datatype>) -> Self {
        Self { address, count, datatype, is_plain: false }
    }

    /// Spares [`buffer`](Self::buffer) all other cases, if `is_plain`.
    ///
    /// # Safety
    /// It is true only of host memory, whose datatype is usual.
    #[inline(always)]
    pub unsafe fn plain_if(self, is_plain: bool) -> Self {
        Self { is_plain, ..self }
    }

    /// Whether the address is `MPI_IN_PLACE`.
    #[inline(always)]
    pub fn is_in_place(&self) -> bool {
        self.address.is(A::IN_PLACE)
    }

    /// Whether there are no items. In a message or a broadcast, MPICH then allows a datatype that is
    /// null or not committed, and programs rely on that.
    #[inline(always)]
    pub fn is_nothing(&self) -> bool {
        self.count.value == 0 && self.datatype.optional().is_ok()
    }

    /// Checks all three arguments. `MPI_IN_PLACE` is an error here.
    #[inline(always)]
    pub fn buffer(&self) -> Result<Buffer> {
        let count = self.count.get()?;
        if let Some(size) = dense_size::<A>(self.datatype.bits()) {
            let bytes = self.bytes(count, size, 0)?;
            // SAFETY: by `new`; the items of such a type are one run from the address on.
            let buffer = unsafe { Buffer::contiguous(self.address.pointer, bytes) };
            return if self.is_plain { Ok(buffer) } else { buffer.located() };
        }
        // This lets the compiler drop what follows.
        assert!(!self.is_plain);
        if self.is_nothing() {
            return Ok(Buffer::EMPTY);
        }
        let datatype = self.datatype.committed()?;
        self.bytes(count, datatype.size(), datatype.true_lower_bound())?;
        // SAFETY: by `new`, and the size has just been checked.
        unsafe { Buffer::typed(self.address.pointer, count, datatype) }.located()
    }

    /// Checks all three arguments, and gives the packed size.
    #[inline(always)]
    pub fn packed_bytes(&self) -> Result<usize> {
        let (count, datatype) = (self.count.get()?, self.datatype.committed()?);
        self.bytes(count, datatype.size(), datatype.true_lower_bound())
    }

    #[inline(always)]
    fn bytes(&self, count: usize, size: usize, offset: isize) -> Result<usize> {
        let bytes = count.checked_mul(size).filter(|&bytes| bytes <= isize::MAX as usize);
        let bytes = bytes.ok_or_else(|| too_large(self.count.name, count, size))?;
        self.address.check::<A>(offset, bytes).map(|()| bytes)
    }
}

impl<A: Abi> Handle<A, Datatype> {
    /// Whether it is a predefined type without gaps.
    #[inline(always)]
    pub fn is_usual(self) -> bool {
        dense_size::<A>(self.bits()).is_some()
    }
}

/// The address of one of the application's functions.
#[derive(Clone, Copy, Debug)]
pub struct Callback {
    name: &'static str,
    address: usize,
    /// Whether it takes an `MPI_Count` where the plain form takes an `int`.
    pub is_large: bool,
}

impl Callback {
    /// From the plain form of a function.
    pub fn new(name: &'static str, function: *mut u8) -> Self {
        Self { name, address: function.expose_provenance(), is_large: false }
    }

    /// From a `_c` twin.
    pub fn large(name: &'static str, function: *mut u8) -> Self {
        Self { is_large: true, ..Self::new(name, function) }
    }

    /// The function, unless it is null.
    ///
    /// # Safety
    /// `F` is the function-pointer type that MPI gives this parameter.
    pub unsafe fn get<F: Copy>(self) -> Result<F> {
        const { assert!(size_of::<F>() == size_of::<*const ()>()) };
        if self.address == 0 {
            return Err(null_pointer(self.name));
        }
        let function = std::ptr::with_exposed_provenance::<()>(self.address);
        // SAFETY: by the contract, and the pointer is not null.
        Ok(unsafe { std::mem::transmute_copy(&function) })
    }

    /// The function, where null is allowed.
    ///
    /// # Safety
    /// As for [`get`](Self::get).
    pub unsafe fn optional<F: Copy>(self) -> Option<F> {
        // SAFETY: the same contract.
        (self.address != 0).then(|| unsafe { self.get() }.ok()).flatten()
    }
}

#[cold]
#[inline(never)]
fn no_buffer(name: &str, is_null: bool, bytes: usize) -> Error {
    let value = if is_null { "NULL" } else { "MPI_IN_PLACE" };
    invalid(ErrorClass::Buffer, name, value, format_args!("but must hold {bytes} bytes"))
}

#[cold]
#[inline(never)]
fn too_large(name: &str, count: usize, size: usize) -> Error {
    let complaint = format_args!("and that many items of {size} bytes overflow a 63-bit size");
    invalid(ErrorClass::Count, name, count, complaint)
}
