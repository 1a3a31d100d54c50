//! `MPI_File`, which is a pointer in every ABI. It holds the same 32 bits as other handles.

use std::marker::PhantomData;

use flint_core::Result;

use super::{Handle, Out, OutHandle};
use crate::abi::Abi;
use crate::entry::Pointer;
use crate::object::{File, Kind};

/// A file that the call reads.
pub enum InFile {}

impl InFile {
    /// # Safety
    /// As for [`Handle::new`].
    #[allow(clippy::new_ret_no_self, reason = "the generator calls every constructor `new`")]
    #[inline(always)]
    pub unsafe fn new<A: Abi>(name: &'static str, file: Pointer) -> Handle<A, File> {
        // SAFETY: the same contract.
        unsafe { Handle::new(name, narrow::<A>(file)) }
    }
}

/// A wider pointer becomes bits that stand for nothing.
#[inline(always)]
fn narrow<A: Abi>(file: Pointer) -> A::Handle {
    u32::try_from(file.addr()).unwrap_or(u32::MAX).into()
}

/// A file that the call writes, and perhaps reads first.
pub struct OutFile<A> {
    name: &'static str,
    place: Out<Pointer>,
    abi: PhantomData<A>,
}

impl<A: Abi> OutFile<A> {
    /// # Safety
    /// As for [`OutHandle::new`].
    pub unsafe fn new(name: &'static str, pointer: *mut Pointer) -> Result<Self> {
        // SAFETY: the same contract.
        Ok(Self { name, place: unsafe { Out::new(name, pointer) }?, abi: PhantomData })
    }

    /// Stores the file that `open` gives, or else the null handle.
    pub fn set(&self, open: impl FnOnce() -> Result<File>) -> Result<()> {
        self.store(File::null::<A>().into())?;
        let mut bits = A::Handle::from(0);
        // SAFETY: `bits` outlives this use, and the rest is by `new`.
        unsafe { OutHandle::<A, File>::new(self.name, &raw mut bits) }?.set(open()?)?;
        self.store(bits)
    }

    /// As [`OutHandle::free`].
    pub fn free(&self) -> Result<File> {
        let mut bits = narrow::<A>(self.place.get());
        // SAFETY: as above.
        let file = unsafe { OutHandle::<A, File>::new(self.name, &raw mut bits) }?.free()?;
        self.store(bits).map(|()| file)
    }

    fn store(&self, bits: A::Handle) -> Result<()> {
        self.place.set(std::ptr::without_provenance_mut(bits.into() as usize))
    }
}
