//! What all collectives share.

use std::mem::ManuallyDrop;

use flint_core::{self as core, Arguments, Collective, Reducer};

use super::blocks::Side;
use super::{Aftercare, Issue, Transfer};
use crate::address::checked_rank;
use crate::data::Span;
use crate::op::Op;
use crate::watch::Outline;
use crate::{Plain, Result, Root};

/// One rank's part in a collective. Only a closure that `described` takes may make one.
///
/// It has nothing to drop, which lets the compiler keep it in registers.
pub(super) struct Joint<I, O, T> {
    collective: Collective,
    root: core::Root,
    in_place: bool,
    input: I,
    output: O,
    /// The whole buffer that the blocks of `output` lie in.
    written: Span<T>,
    /// Nothing fails between setting this and handing it to core.
    reducer: ManuallyDrop<Option<Reducer>>,
}

impl<I: Side, O: Side, T: Plain> Joint<I, O, T> {
    #[inline(always)]
    pub fn new(collective: Collective, input: I, output: O, written: Span<T>) -> Self {
        let (root, in_place, reducer) = (core::Root::None, false, ManuallyDrop::new(None));
        Self { collective, root, in_place, input, output, written, reducer }
    }

    #[inline(always)]
    pub fn rooted(self, duties: &Duties) -> Self {
        Self { root: duties.root, ..self }
    }

    #[inline(always)]
    pub fn in_place(self, in_place: bool, comm: &core::Comm) -> Result<Self> {
        if in_place {
            comm.require_intra().map_err(|error| error.about("InPlace"))?;
        }
        Ok(Self { in_place, ..self })
    }

    #[inline(always)]
    pub fn issue<B>(self) -> Result<Issue<Self, B>> {
        // SAFETY: see `described`.
        let aftercare = unsafe { Aftercare::of(self.written) };
        Ok(Issue { transfer: self, aftercare, note: None })
    }

    #[inline(always)]
    pub fn issue_reducing<B>(self, op: impl Op<T>) -> Result<Issue<Self, B>> {
        // SAFETY: see `described`; each caller bounds `op` by the call's lifetime.
        let (reducer, aftercare) = unsafe {
            let mut aftercare = Aftercare::of(self.written);
            (ManuallyDrop::new(op.reducer(&mut aftercare)?), aftercare)
        };
        Ok(Issue { transfer: Self { reducer, ..self }, aftercare, note: None })
    }

    #[inline(always)]
    fn arguments(&mut self) -> Arguments<'_> {
        let Self { collective, root, in_place, .. } = *self;
        // SAFETY: see `described`. Each caller consumes `self`.
        let (input, output) = unsafe { (self.input.blocks(), self.output.blocks()) };
        Arguments { collective, root, in_place, input, output, reducer: self.reducer.take() }
    }
}

impl<I: Side, O: Side, T: Plain> Transfer for Joint<I, O, T> {
    #[inline(always)]
    fn perform(mut self, comm: &core::Comm) -> Result<core::Status> {
        let arguments = self.arguments();
        Outline::of(&arguments).perform(
            comm,
            #[inline(always)]
            || comm.collective(arguments).map(|()| core::Status::EMPTY),
        )
    }

    #[inline(always)]
    fn start(mut self, comm: &core::Comm) -> Result<core::Request> {
        let arguments = self.arguments();
        Outline::of(&arguments).start(
            comm,
            #[inline(always)]
            || comm.start_collective(arguments),
        )
    }

    fn prepare(mut self, comm: &core::Comm) -> Result<core::Matched> {
        Ok(comm.matched_collective(self.arguments())?)
    }
}

/// What a rank does in a collective that has a root.
pub(super) struct Duties {
    root: core::Root,
    pub is_root: bool,
    /// All ranks have a block of their own but those of the root's group in an intercommunicator.
    pub has_block: bool,
}

impl Duties {
    #[inline(always)]
    pub fn of(root: Root, comm: &core::Comm) -> Result<Self> {
        let (root, is_root) = match root {
            Root::Rank(rank) => {
                let rank = checked_rank("root", rank, comm.size())?;
                (core::Root::Rank(rank), rank == comm.rank() && !comm.is_inter())
            }
            Root::Here => (core::Root::Here, true),
            Root::Elsewhere => (core::Root::Elsewhere, false),
        };
        let has_block = matches!(root, core::Root::Rank(_));
        if !has_block {
            comm.require_inter().map_err(|error| error.about("root is not a rank"))?;
        }
        Ok(Self { root, is_root, has_block })
    }

    #[inline(always)]
    pub fn takes_part(&self) -> bool {
        self.is_root || self.has_block
    }
}
