//! Going on after a failure.
#![forbid(unsafe_code)]

use crate::guard::guarded;
use crate::{Comm, Group, Result};

/// What [`Comm::agree`] has found. It is the same on all ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agreement {
    /// The AND of the flags of the ranks that took part, which all survivors did.
    pub flags: u32,
    /// Whether a rank has died that not all had [acknowledged](Comm::acknowledge_failed) when they
    /// called. [`Comm::failed`] then has it.
    pub has_new_failures: bool,
}

impl<U> Comm<U> {
    /// Makes all pending and later communication here fail with [`Revoked`](crate::ErrorClass::Revoked),
    /// on every rank. One rank is enough to call it. [`agree`](Self::agree) and
    /// [`shrink`](Self::shrink) still work.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let team = world.duplicate()?;
    ///     if team.rank() == 0 {
    ///         team.revoke();
    ///     }
    ///     assert_eq!(team.barrier().unwrap_err().class(), flintmpi::ErrorClass::Revoked);
    ///     Ok(team.shrink()?.barrier()?)
    /// });
    /// ```
    pub fn revoke(&self) {
        guarded(|| self.core.revoke());
    }

    /// Whether this rank has heard of a [revocation](Self::revoke).
    pub fn is_revoked(&self) -> bool {
        guarded(|| self.core.is_revoked())
    }

    /// The ranks that this one knows to have died, in that order. A job outlives its ranks only with
    /// `FLINT_FAULT_TOLERANCE=1`.
    pub fn failed(&self) -> Group {
        Group(guarded(|| self.core.failed()))
    }

    /// Lets receives from any rank work again, in spite of the deaths so far, and gives those.
    pub fn acknowledge_failed(&self) -> Group {
        guarded(|| self.core.acknowledge(usize::MAX));
        Group(guarded(|| self.core.acknowledged()))
    }

    /// Agrees with the surviving ranks, whichever die meanwhile. In an intercommunicator the flags
    /// are those of the remote group.
    ///
    /// ```
    /// flintmpi::launch(3, |world| {
    ///     let has_converged = world.rank() != 1;
    ///     assert_eq!(world.agree(has_converged.into()).flags, 0);
    /// });
    /// ```
    pub fn agree(&self, flags: u32) -> Agreement {
        let agreed = guarded(|| self.core.agree(flags));
        Agreement { flags: agreed.flag, has_new_failures: agreed.outcome.is_err() }
    }

    /// The communicator of the surviving ranks, in their old order. They all call this.
    pub fn shrink(&self) -> Result<Comm> {
        Ok(Comm::new(guarded(|| self.core.shrink())?))
    }
}
