//! Handles. The bits of a handle that is not predefined are the same in every ABI:
//!
//! | Kind | Bits, from bit 31 down |
//! | --- | --- |
//! | request, message | `1`, and core's 31-bit id |
//! | the others | `11`, the kind's 4-bit tag, and a 26-bit id in the kind's table |

use std::marker::PhantomData;

use flint_core::{Error, ErrorClass, Message, Request, Result};
use flint_datatype::Datatype;

use super::{Array, Out, Slice, invalid};
use crate::abi::Abi;
use crate::object::{Kind, Stored};
use crate::table::{CAPACITY, ID_BITS};

const IN_CORE: u32 = 1 << 31;

/// A handle of kind `K` that the call reads.
pub struct Handle<A, K> {
    name: &'static str,
    bits: u64,
    kind: PhantomData<fn() -> (A, K)>,
}

impl<A, K> Copy for Handle<A, K> {}

impl<A, K> Clone for Handle<A, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: Abi, K: Kind> Handle<A, K> {
    /// # Safety
    /// The object, if there is one, is not freed during the call: MPI forbids that to other threads,
    /// and a body that frees it uses no earlier reference afterwards.
    #[inline(always)]
    pub unsafe fn new(name: &'static str, handle: A::Handle) -> Self {
        Self { name, bits: handle.into(), kind: PhantomData }
    }

    /// The handle as a number.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// Whether this is the kind's null handle.
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.bits == K::null::<A>().into()
    }

    /// An error of the kind's class that names the argument and its value.
    #[inline(always)]
    pub fn error(self, complaint: &str) -> Error {
        invalid_handle(K::CLASS, self.name, self.bits, self.is_null().then_some(K::NULL), complaint)
    }

    /// Adds the argument and its value to core's complaint about a request or a message.
    #[inline(always)]
    pub fn explain(self, error: Error) -> Error {
        explain(self.name, self.bits, error)
    }

    #[inline(always)]
    fn unknown(self) -> Error {
        self.error(if self.is_null() { "which is not allowed here" } else { K::UNKNOWN })
    }

    #[inline(always)]
    fn id_in_core(self) -> Result<u32> {
        self.as_id_in_core().ok_or_else(|| self.unknown())
    }

    #[inline(always)]
    fn as_id_in_core(self) -> Option<u32> {
        (self.bits >> 31 == 1).then_some(self.bits as u32 & !IN_CORE)
    }
}

impl<A: Abi, K: Stored> Handle<A, K> {
    /// The object.
    #[inline(always)]
    pub fn get<'call>(self) -> Result<&'call K> {
        // SAFETY: by `new`.
        let stored = || unsafe { K::table().get(self.id()?) };
        K::predefined::<A>(self.bits).or_else(stored).ok_or_else(|| self.unknown())
    }

    /// The object, or none for the null handle.
    pub fn optional<'call>(self) -> Result<Option<&'call K>> {
        if self.is_null() { Ok(None) } else { self.get().map(Some) }
    }

    #[inline(always)]
    fn id(self) -> Option<u32> {
        let id = self.bits ^ u64::from(prefix::<K>());
        (id >> ID_BITS == 0).then_some(id as u32)
    }
}

impl<A: Abi> Handle<A, Datatype> {
    /// The datatype, if it may be used in communication.
    #[inline(always)]
    pub fn committed<'call>(self) -> Result<&'call Datatype> {
        let datatype = self.get()?;
        if datatype.is_committed() {
            Ok(datatype)
        } else {
            Err(self.error("which is not committed"))
        }
    }
}

impl<A: Abi> Handle<A, Request> {
    /// The request, which core checks on use.
    #[inline(always)]
    pub fn request(self) -> Result<Request> {
        self.id_in_core().map(Request::from_id)
    }

    /// The request, or none for the null handle and for one of another kind.
    #[inline(always)]
    pub fn as_request(self) -> Option<Request> {
        self.as_id_in_core().map(Request::from_id)
    }
}

impl<A: Abi> Handle<A, Message> {
    /// The message, which core checks on use, or none for `MPI_MESSAGE_NO_PROC`.
    pub fn message(self) -> Result<Option<Message>> {
        if self.bits == A::MESSAGE_NO_PROC.into() {
            return Ok(None);
        }
        self.id_in_core().map(|id| Some(Message::from_id(id)))
    }
}

/// A handle that the call writes, and perhaps reads first.
pub struct OutHandle<A: Abi, K> {
    name: &'static str,
    place: Out<A::Handle>,
    kind: PhantomData<K>,
}

impl<A: Abi, K: Kind> OutHandle<A, K> {
    /// # Safety
    /// As for [`Out::new`] and [`Handle::new`].
    #[inline(always)]
    pub unsafe fn new(name: &'static str, pointer: *mut A::Handle) -> Result<Self> {
        // SAFETY: the same contract.
        Ok(Self { name, place: unsafe { Out::new(name, pointer) }?, kind: PhantomData })
    }

    /// The handle that is there now.
    #[inline(always)]
    pub fn handle(&self) -> Handle<A, K> {
        // SAFETY: by `new`.
        unsafe { Handle::new(self.name, self.place.get()) }
    }

    /// Stores a handle that exists already.
    #[inline(always)]
    pub fn set_bits(&self, bits: u32) -> Result<()> {
        self.place.set(bits)
    }

    /// Stores the null handle.
    #[inline(always)]
    pub fn set_null(&self) -> Result<()> {
        self.set_bits(K::null::<A>())
    }
}

impl<A: Abi, K: Stored> OutHandle<A, K> {
    /// Gives an object a handle, and stores that.
    pub fn set(&self, object: K) -> Result<()> {
        if let Some(bits) = object.predefined_handle::<A>() {
            return self.set_bits(bits);
        }
        let full =
            || Error::new(ErrorClass::NoMem, format!("{CAPACITY} objects of this kind exist"));
        let id = K::table().insert(object).ok_or_else(|| full().about(self.name))?;
        self.set_bits(prefix::<K>() | id)?;
        let object = self.handle().get()?;
        object.learn_handle(prefix::<K>() | id);
        object.announce::<A>();
        Ok(())
    }

    /// Ends the handle, stores the null handle, and returns the object. A predefined one is an error.
    pub fn free(&self) -> Result<K> {
        let handle = self.handle();
        if K::predefined::<A>(handle.bits).is_some() {
            return Err(handle.error("which is predefined and cannot be freed"));
        }
        let object = handle.id().and_then(|id| K::table().remove(id));
        let object = object.ok_or_else(|| handle.unknown())?;
        self.set_null().map(|()| object)
    }
}

impl<A: Abi> OutHandle<A, Request> {
    /// Stores a request.
    #[inline(always)]
    pub fn set_request(&self, request: Request) -> Result<()> {
        self.set_bits(IN_CORE | request.id())
    }
}

impl<A: Abi> OutHandle<A, Message> {
    /// Stores a message, or `MPI_MESSAGE_NO_PROC`.
    pub fn set_message(&self, message: Option<Message>) -> Result<()> {
        self.set_bits(message.map_or(A::MESSAGE_NO_PROC, |message| IN_CORE | message.id()))
    }
}

/// An array of handles, of unknown length.
pub struct HandleArray<A: Abi, K>(Array<A::Handle>, PhantomData<K>);

/// An array of handles.
pub struct Handles<A: Abi, K>(Slice<A::Handle>, PhantomData<K>);

impl<A: Abi, K: Kind> HandleArray<A, K> {
    /// As [`Array::new`].
    #[inline(always)]
    pub fn new(name: &'static str, first: *mut A::Handle) -> Self {
        Self(Array::new(name, first), PhantomData)
    }

    /// # Safety
    /// As for [`Array::sized`] and [`Handle::new`].
    #[inline(always)]
    pub unsafe fn sized(self, len: usize) -> Result<Handles<A, K>> {
        // SAFETY: the same contract.
        Ok(Handles(unsafe { self.0.sized(len) }?, PhantomData))
    }
}

impl<A: Abi, K: Kind> Handles<A, K> {
    /// The indices of the elements.
    #[inline(always)]
    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    /// One element.
    #[inline(always)]
    pub fn at(&self, index: usize) -> OutHandle<A, K> {
        // SAFETY: by `sized`, which also refused a null array unless it is empty.
        unsafe { OutHandle::new(self.0.name, self.0.at(index)).unwrap_unchecked() }
    }

    /// Reads the handles in order.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Handle<A, K>> + Clone {
        self.indices().map(|index| self.at(index).handle())
    }
}

/// Whether the handle of a kind with a table is a null or a predefined one.
pub(crate) fn is_predefined(bits: u64) -> bool {
    bits >> 30 != 0b11
}

const fn prefix<K: Stored>() -> u32 {
    (0b11_0000 | K::TAG) << ID_BITS
}

#[cold]
#[inline(never)]
fn invalid_handle(
    class: ErrorClass,
    name: &str,
    bits: u64,
    symbol: Option<&str>,
    complaint: &str,
) -> Error {
    invalid(class, name, symbol.map_or_else(|| format!("{bits:#x}"), String::from), complaint)
}

#[cold]
#[inline(never)]
fn explain(name: &str, bits: u64, error: Error) -> Error {
    match error.class() {
        ErrorClass::Request => error.about(format_args!("{name} is {bits:#x}")),
        _ => error,
    }
}

#[cfg(test)]
mod tests {
    use flint_core::Group;
    use flint_datatype::Predefined;

    use super::*;
    use crate::Constants;
    use crate::abi::Standard;

    fn handle<K: Kind>(bits: u64) -> Handle<Standard, K> {
        // SAFETY: each test frees only its own objects.
        unsafe { Handle::new("argument", bits) }
    }

    #[test]
    fn a_handle_works_for_its_own_kind_until_it_is_freed() {
        let mut place = 0;
        // SAFETY: `place` outlives `out`.
        let out = unsafe { OutHandle::<Standard, Group>::new("group", &raw mut place) }.unwrap();
        out.set(Group::consecutive(0, 3)).unwrap();
        let bits = out.handle().bits();
        assert_eq!(handle::<Group>(bits).get().unwrap().size(), 3);
        assert_eq!(handle::<Datatype>(bits).get().unwrap_err().class(), ErrorClass::Type);
        assert!(handle::<Group>(bits | 1 << 32).get().is_err());

        out.free().unwrap();
        assert!(out.handle().is_null());
        let stale = handle::<Group>(bits).get().unwrap_err();
        assert_eq!(stale.class(), ErrorClass::Group);
        assert!(stale.message().starts_with(&format!("argument is {bits:#x}, ")), "{stale}");
    }

    #[test]
    fn every_predefined_datatype_is_found_by_its_handle() {
        for &(bits, name) in Standard::DATATYPES {
            let found =
                handle::<Datatype>(bits.into()).get().ok().and_then(Datatype::as_predefined);
            let named = Predefined::ALL.iter().find(|kind| kind.name() == name);
            assert_eq!(found.is_none(), name == "MPI_DATATYPE_NULL", "{name}");
            assert!(named.is_none_or(|&kind| found == Some(kind)), "{name}");
        }
    }
}
