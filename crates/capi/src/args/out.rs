//! Places where a call leaves a result.

use std::ptr::NonNull;

use flint_core::Result;

use super::non_null;
use crate::abi::Abi;

/// An output, or an input that the call also writes.
pub struct Out<T>(NonNull<T>);

impl<T: Copy> Out<T> {
    /// # Safety
    /// `pointer` is null, or valid until the call returns.
    #[inline(always)]
    pub unsafe fn new(name: &'static str, pointer: *mut T) -> Result<Self> {
        non_null(name, pointer).map(Self)
    }

    /// What the caller put there.
    #[inline(always)]
    pub fn get(&self) -> T {
        // SAFETY: by `new`.
        unsafe { self.0.read_unaligned() }
    }

    /// Stores the result.
    #[inline(always)]
    pub fn set(&self, value: impl Into<T>) -> Result<()> {
        // SAFETY: by `new`.
        unsafe { self.0.write_unaligned(value.into()) };
        Ok(())
    }
}

/// An output that is an `int`, or 64 bits wide in a `_c` twin.
pub enum OutCount {
    /// An `int`.
    Narrow(Out<i32>),
    /// An `MPI_Count` or an `MPI_Aint`.
    Large(Out<i64>),
}

impl OutCount {
    /// # Safety
    /// As for [`Out::new`].
    #[inline(always)]
    pub unsafe fn new(name: &'static str, pointer: *mut i32) -> Result<Self> {
        // SAFETY: the same contract.
        unsafe { Out::new(name, pointer) }.map(Self::Narrow)
    }

    /// # Safety
    /// As for [`Out::new`].
    #[inline(always)]
    pub unsafe fn large(name: &'static str, pointer: *mut i64) -> Result<Self> {
        // SAFETY: the same contract.
        unsafe { Out::new(name, pointer) }.map(Self::Large)
    }

    /// What the caller put there.
    pub fn get(&self) -> i64 {
        match self {
            Self::Narrow(out) => out.get().into(),
            Self::Large(out) => out.get(),
        }
    }

    /// Stores a count, or `MPI_UNDEFINED` if there is none or it does not fit.
    #[inline(always)]
    pub fn set<A: Abi>(&self, count: impl Into<Option<usize>>) -> Result<()> {
        let count = count.into().and_then(|count| i64::try_from(count).ok());
        let count = count.unwrap_or(A::UNDEFINED.into());
        match self {
            Self::Narrow(out) => out.set(i32::try_from(count).unwrap_or(A::UNDEFINED)),
            Self::Large(out) => out.set(count),
        }
    }
}

/// A `void *` that points to a pointer of any type.
pub enum OutPointer {}

impl OutPointer {
    /// # Safety
    /// As for [`Out::new`].
    #[allow(clippy::new_ret_no_self, reason = "the generator calls every constructor `new`")]
    pub unsafe fn new(name: &'static str, pointer: *mut u8) -> Result<Out<*mut u8>> {
        // SAFETY: the same contract.
        unsafe { Out::new(name, pointer.cast()) }
    }
}
