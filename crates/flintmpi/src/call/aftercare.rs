//! What stands between core's completing a call and the program's seeing its buffers.

use flint_core as core;

use crate::address::whole_items;
use crate::data::Span;
use crate::{Plain, Result};

/// Takes the most bytes that the call has written. Dropping it frees what it holds.
type Chore<'a> = Box<dyn Fn(usize) -> Result<()> + Send + Sync + 'a>;

/// The checks of what a call has received, and whatever else must live until it is complete.
pub struct Aftercare {
    /// A received message is a multiple of this many bytes.
    unit: usize,
    chore: Option<Chore<'static>>,
}

impl Aftercare {
    pub(crate) const NONE: Self = Self { unit: 1, chore: None };

    /// For a call that writes `output`.
    ///
    /// # Safety
    /// As for [`Span::mender`], which [`settle`](Self::settle) runs.
    #[inline(always)]
    pub(crate) unsafe fn of<T: Plain>(output: Span<T>) -> Self {
        // SAFETY: by the contract.
        let chore = T::IS_CHECKED.then(|| Box::new(unsafe { output.mender() }) as Chore);
        Self { unit: T::BYTES, chore }
    }

    /// Keeps `value` until this is dropped.
    ///
    /// # Safety
    /// That happens, if at all, while what `value` borrows is alive.
    pub(crate) unsafe fn keep<'a>(&mut self, value: impl Send + Sync + 'a) {
        let earlier = self.chore.take();
        let chore: Chore<'a> = Box::new(move |bytes| {
            let _kept = &value;
            earlier.as_ref().map_or(Ok(()), |chore| chore(bytes))
        });
        // SAFETY: by the contract; only the lifetime changes.
        self.chore = Some(unsafe { std::mem::transmute::<Chore<'a>, Chore<'static>>(chore) });
    }

    /// One that only checks that a message is a multiple of `unit` bytes.
    #[inline(always)]
    pub(crate) fn trivial(unit: usize) -> Self {
        Self { unit, chore: None }
    }

    #[inline(always)]
    pub(crate) fn unit(&self) -> usize {
        self.unit
    }

    /// Whether [`settle`](Self::settle) only looks at a status.
    #[inline(always)]
    pub(crate) fn is_trivial(&self) -> bool {
        self.chore.is_none()
    }

    /// Makes the output of a complete call valid, even if it failed, and gives the call's result.
    #[inline(always)]
    pub(crate) fn settle(&self, outcome: Result<core::Status>) -> Result<core::Status> {
        let checked = self.chore.as_ref().map(|chore| match outcome {
            // A collective's status counts nothing.
            Ok(core::Status { bytes: bytes @ 1.., .. }) => chore(bytes),
            _ => chore(usize::MAX),
        });
        let status = whole_items(outcome?, self.unit)?;
        checked.unwrap_or(Ok(())).map(|()| status)
    }
}
