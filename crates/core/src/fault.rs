//! Fault tolerance: which ranks of the job have died, and what that does to an operation.
//!
//! A rank counts as dead only once its process has ended, so no two ranks ever contradict each
//! other, and each survivor learns of every death. The [`vigil`] sees to that, and tells each lane,
//! which ends what can no longer succeed. A revocation needs neither, and works in any job.
#![forbid(unsafe_code)]

pub(crate) mod consensus;
mod vigil;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

pub(crate) use self::vigil::learn_of_death;
use crate::membership::MEMBERSHIP;
use crate::runtime::locked;
use crate::{Error, ErrorClass, Result, settings};

static IS_TOLERATED: AtomicBool = AtomicBool::new(false);
static HAS_HAPPENED: AtomicBool = AtomicBool::new(false);
/// In the order in which this process has learnt of them. No lane is locked with this held.
static DEAD: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Why an operation cannot succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Of this process.
    Death(u32),
    Revocation,
}

impl From<Cause> for Error {
    #[cold]
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::Death(rank) => {
                Self::new(ErrorClass::ProcFailed, format!("rank {rank} of the job has died"))
            }
            Cause::Revocation => Self::new(ErrorClass::Revoked, "the communicator is revoked"),
        }
    }
}

/// Reads the setting, as the world model of a job of several ranks opens.
pub(crate) fn configure(job_size: u32) -> Result<()> {
    IS_TOLERATED.store(settings::FAULT_TOLERANCE.is_on()? && job_size > 1, Relaxed);
    // Hydra announces a death with that signal.
    if is_tolerated() && !locked(&MEMBERSHIP).launcher().is_flint() {
        flint_os::process::survive_user_signal();
    }
    Ok(())
}

/// Whether the job outlives its ranks.
pub(crate) fn is_tolerated() -> bool {
    IS_TOLERATED.load(Relaxed)
}

/// Whether any lane knows of a death or a revocation.
#[inline]
pub(crate) fn has_happened() -> bool {
    HAS_HAPPENED.load(Relaxed)
}

pub(crate) fn note_that_it_has_happened() {
    HAS_HAPPENED.store(true, Relaxed);
}

/// The ranks that are known to have died. Whoever opens a lane holds this, so that it misses none.
pub(crate) fn dead() -> MutexGuard<'static, Vec<u32>> {
    locked(&DEAD)
}
