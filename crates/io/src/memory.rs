//! The application's items, and streams of bytes in host memory.

use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

use flint_core::{Buffer, MemoryKind, Result};
use flint_datatype::{Datatype, Predefined};

use crate::failure::of_datatype;
use crate::representation::{Conversion, Elements};
use crate::scratch::Scratch;

/// Items to write, or room to read into. Making one is the unsafe step; using it is safe.
pub struct Memory {
    address: *mut u8,
    count: usize,
    datatype: Datatype,
    is_on_device: bool,
}

// SAFETY: the constructor's contract holds whichever thread does the copying.
unsafe impl Send for Memory {}
// SAFETY: as above; one access uses it, on one thread at a time.
unsafe impl Sync for Memory {}

impl Memory {
    /// `count` items of a datatype, on the host or on a device.
    ///
    /// # Safety
    /// Their size fits an `isize`. Until the access that gets them ends, they stay valid and nobody
    /// else writes them. For a read they are writable, and nobody else reads them either.
    #[inline(always)]
    pub unsafe fn new(address: *const u8, count: usize, datatype: &Datatype) -> Result<Self> {
        // SAFETY: the same contract.
        let kind = unsafe { Buffer::typed(address, count, datatype) }.located()?.kind();
        let (address, datatype) = (address.cast_mut(), datatype.clone());
        Ok(Self { address, count, datatype, is_on_device: kind == MemoryKind::Device })
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn datatype(&self) -> &Datatype {
        &self.datatype
    }

    pub(crate) fn is_on_device(&self) -> bool {
        self.is_on_device
    }

    /// The packed bytes of host memory.
    #[inline(always)]
    pub(crate) fn stream(&self) -> Stream<'_> {
        assert!(!self.is_on_device);
        let dense = self.datatype.dense_offset(self.count);
        Stream {
            address: self.address.wrapping_offset(dense.unwrap_or(0)),
            len: self.count * self.datatype.size(),
            layout: dense.is_none().then_some(&self.datatype),
            memory: PhantomData,
        }
    }

    fn address_of(&self, items: &Range<usize>) -> *mut u8 {
        assert!(items.end <= self.count);
        self.address.wrapping_offset(self.datatype.extent().wrapping_mul(items.start as isize))
    }

    /// Copies some items of a device to `packed`.
    pub(crate) fn fetch(&self, items: Range<usize>, packed: &mut [u8]) -> Result<()> {
        // SAFETY: `packed` is exclusive until the copy has ended.
        let packed = unsafe { Buffer::contiguous(packed.as_mut_ptr(), packed.len()) };
        self.buffer(items)?.copy_to(&packed)
    }

    /// The reverse of [`fetch`](Self::fetch).
    pub(crate) fn store(&self, items: Range<usize>, packed: &[u8]) -> Result<()> {
        // SAFETY: the copy only reads `packed`.
        unsafe { Buffer::contiguous(packed.as_ptr(), packed.len()) }.copy_to(&self.buffer(items)?)
    }

    fn buffer(&self, items: Range<usize>) -> Result<Buffer> {
        // SAFETY: these are some of the items of `new`.
        unsafe { Buffer::typed(self.address_of(&items), items.len(), &self.datatype) }.located()
    }

    /// Converts some items to `external32`.
    pub(crate) fn export(&self, items: Range<usize>, external: &mut [u8]) -> Result<()> {
        assert_eq!(self.datatype.external_size(items.len()), Ok(external.len()));
        let (base, out) = (self.address_of(&items), external.as_mut_ptr());
        // SAFETY: these are some of the items of `new`, and `external` has their size.
        unsafe { self.datatype.pack_external(base, items.len(), out) }.map_err(of_datatype)
    }

    /// The reverse of [`export`](Self::export).
    pub(crate) fn import(&self, items: Range<usize>, external: &[u8]) -> Result<()> {
        assert_eq!(self.datatype.external_size(items.len()), Ok(external.len()));
        let (base, input) = (self.address_of(&items), external.as_ptr());
        // SAFETY: these are some of the items of `new`, and `external` has their size.
        unsafe { self.datatype.unpack_external(base, items.len(), input) }.map_err(of_datatype)
    }

    /// Converts `count` elements of one kind from `external32`, and stores them `offset` bytes into
    /// the packed stream.
    pub(crate) fn import_elements(
        &self,
        (kind, count): (Predefined, usize),
        offset: usize,
        external: &[u8],
    ) -> Result<()> {
        let mut native = Scratch::new(count * kind.size())?;
        // SAFETY: `native` holds the elements, and outlives this use.
        unsafe { Self::new(native.as_mut_ptr(), count, Datatype::predefined(kind)) }?
            .import(0..count, external)?;
        self.stream().store(offset, &native);
        Ok(())
    }

    /// Has the application convert the basic elements in `range` to or from `file`.
    pub(crate) fn convert(
        &self,
        conversion: &dyn Conversion,
        direction: crate::Direction,
        range: Range<usize>,
        file: &mut [u8],
    ) -> Result<()> {
        let elements = Elements { base: self.address, datatype: &self.datatype, range };
        // SAFETY: these are the items of `new`, and the caller has sized `file` by the conversion.
        unsafe { conversion.convert(direction, elements, file) }
    }
}

/// Packed bytes that lie in host memory, perhaps with gaps.
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    address: *mut u8,
    len: usize,
    layout: Option<&'a Datatype>,
    memory: PhantomData<&'a mut [u8]>,
}

// SAFETY: one access uses a stream and its copies, on one thread at a time.
unsafe impl Send for Stream<'_> {}
// SAFETY: as above.
unsafe impl Sync for Stream<'_> {}

impl<'a> Stream<'a> {
    pub fn of(bytes: &'a mut [u8]) -> Self {
        Self { address: bytes.as_mut_ptr(), len: bytes.len(), layout: None, memory: PhantomData }
    }

    pub fn len(self) -> usize {
        self.len
    }

    pub fn is_dense(self) -> bool {
        self.layout.is_none()
    }

    /// The address of a range that is not empty, unless there are gaps.
    pub fn dense_address(self, range: &Range<usize>) -> Option<*mut u8> {
        assert!(range.start < range.end && range.end <= self.len);
        self.is_dense().then(|| self.address.wrapping_add(range.start))
    }

    /// Lends a range of the bytes to `consume`, in place if there are no gaps.
    pub fn lend<T>(self, range: Range<usize>, consume: impl FnOnce(&[u8]) -> T) -> Result<T> {
        Ok(match self.dense_address(&range) {
            // SAFETY: the range is inside the memory, which nobody writes during a write to a file.
            Some(address) => consume(unsafe { slice::from_raw_parts(address, range.len()) }),
            None => consume(&self.packed(range)?),
        })
    }

    /// A copy of a range of a stream with gaps.
    pub fn packed(self, range: Range<usize>) -> Result<Scratch> {
        assert!(range.end <= self.len);
        let (layout, mut copy) = (self.layout.expect("it has gaps"), Scratch::new(range.len())?);
        // SAFETY: the range is inside the items, and the copy is as long.
        unsafe { layout.pack(self.address, range.start, copy.as_mut_ptr(), range.len()) };
        Ok(copy)
    }

    /// Has `produce` fill the start of a range, and say how many bytes that is.
    pub fn fill(
        self,
        range: Range<usize>,
        produce: impl FnOnce(&mut [u8]) -> Result<usize>,
    ) -> Result<usize> {
        if let Some(address) = self.dense_address(&range) {
            // SAFETY: the range is inside the memory, and a read fills each range once.
            return produce(unsafe { slice::from_raw_parts_mut(address, range.len()) });
        }
        let mut staged = Scratch::new(range.len())?;
        produce(&mut staged).inspect(|&len| self.store(range.start, &staged[..len]))
    }

    pub fn store(self, offset: usize, bytes: &[u8]) {
        assert!(offset <= self.len && bytes.len() <= self.len - offset);
        let layout = self.layout.unwrap_or(Datatype::predefined(Predefined::Byte));
        // SAFETY: the range is inside the memory, which is the read's alone, so apart from `bytes`.
        unsafe { layout.unpack(self.address, offset, bytes.as_ptr(), bytes.len()) }
    }
}
