//! How far the process is between `MPI_Init` and `MPI_Finalize`.
#![forbid(unsafe_code)]

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use flint_core::{Error, ErrorClass, Result, Runtime};

/// The phases, in the order in which a process passes through them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Fresh,
    Starting,
    Running,
    Finalized,
}

/// Entering `Running` publishes the predefined communicators.
static PHASE: AtomicU8 = AtomicU8::new(Phase::Fresh as u8);

impl Phase {
    #[inline(always)]
    pub fn is_current(self) -> bool {
        PHASE.load(Acquire) == self as u8
    }

    pub fn enter(self) {
        PHASE.store(self as u8, Release);
    }
}

/// Lets one call, ever, go on to initialise MPI.
pub fn begin_starting() -> Result<()> {
    match PHASE.compare_exchange(Phase::Fresh as u8, Phase::Starting as u8, AcqRel, Acquire) {
        Ok(_) => Ok(()),
        Err(_) if Phase::Finalized.is_current() => Err(not_running()),
        Err(_) => Err(Error::new(ErrorClass::Other, "MPI is initialised already")),
    }
}

/// Fails before `MPI_Init` and after `MPI_Finalize`.
#[inline(always)]
pub fn require_running() -> Result<()> {
    if Phase::Running.is_current() { Ok(()) } else { Err(not_running()) }
}

/// The runtime, for a body whose shim has called [`require_running`].
pub fn runtime() -> &'static Runtime {
    Runtime::get().expect("MPI_Init has started the runtime")
}

#[cold]
#[inline(never)]
fn not_running() -> Error {
    let when = if Phase::Finalized.is_current() { "after MPI_Finalize" } else { "before MPI_Init" };
    Error::new(ErrorClass::Other, format!("called {when}"))
}
