//! Whether MPI is open, and how far the process is between `MPI_Init` and `MPI_Finalize`.
#![forbid(unsafe_code)]

use std::sync::Once;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicU8, AtomicUsize};

use flint_core::gpu::Sentry;
use flint_core::{Error, ErrorClass, Result, Runtime};
use flint_os::heap;
use flint_os::limits::OUT_OF_MEMORY;

use crate::abi::Abi;
use crate::object::{Comm, Info};
use crate::{raise, watch};

/// The phases of the world model, in the order in which a process passes through them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Fresh,
    Starting,
    Running,
    Finalized,
}

static PHASE: AtomicU8 = AtomicU8::new(Phase::Fresh as u8);
/// The open sessions, of which the world model is one. Raising it publishes the runtime.
static OPEN: AtomicUsize = AtomicUsize::new(0);
/// As many, if there is no inspector, and else 0.
static UNWATCHED: AtomicUsize = AtomicUsize::new(0);
/// Posted only while those are not 0.
static ON_HOST: Sentry = Sentry::withdrawn();

impl Phase {
    pub fn is_current(self) -> bool {
        PHASE.load(Acquire) == self as u8
    }

    pub fn enter(self) {
        PHASE.store(self as u8, Release);
    }
}

/// Lets one call, ever, go on to initialise the world model.
pub fn begin_starting() -> Result<()> {
    match PHASE.compare_exchange(Phase::Fresh as u8, Phase::Starting as u8, AcqRel, Acquire) {
        Ok(_) => Ok(()),
        Err(_) if Phase::Finalized.is_current() => Err(not_running()),
        Err(_) => Err(Error::new(ErrorClass::Other, "MPI is initialised already")),
    }
}

/// Opens a session or the world model with `start`. MPI is then open until the matching [`close`].
pub fn open<A: Abi, T>(start: impl FnOnce() -> Result<T>) -> Result<T> {
    static FIRST: Once = Once::new();
    FIRST.call_once(|| {
        // The library has its own copy of the standard library, so a Rust application keeps its hook.
        std::panic::set_hook(Box::new(|panic| {
            match panic.payload_as_str().filter(|text| text.starts_with(OUT_OF_MEMORY)) {
                Some(message) => raise::abort_for_memory::<A>(message),
                None => raise::abort(A::ERR_INTERN, &format!("internal error: {panic}")),
            }
        }));
        heap::set_aside();
        Info::environment();
    });
    let started = start()?;
    Comm::predefine_self::<A>(runtime());
    watch::prepare(runtime())?;
    OPEN.fetch_add(1, Release);
    UNWATCHED.fetch_add(watch::inspector().is_none().into(), Release);
    Ok(started)
}

/// Notes that a session or the world model has ended, and passes on how that went.
pub fn close(outcome: Result<()>) -> Result<()> {
    UNWATCHED.fetch_sub(watch::inspector().is_none().into(), Release);
    OPEN.fetch_sub(1, Release);
    ON_HOST.withdraw();
    outcome
}

/// Whether a session or the world model is open.
#[inline(always)]
pub fn is_open() -> bool {
    OPEN.load(Acquire) != 0
}

/// Fails unless MPI [`is_open`].
#[inline(always)]
pub fn require_running() -> Result<()> {
    if is_open() { Ok(()) } else { Err(not_running()) }
}

/// Whether MPI is open, and no inspector wants to see calls.
#[inline(always)]
pub fn is_running_unwatched() -> bool {
    UNWATCHED.load(Acquire) != 0
}

/// Whether [`is_running_unwatched`] holds, and all memory is the host's. If not, ask
/// [`is_running_anywhere`].
#[inline(always)]
pub fn is_running_on_host() -> bool {
    ON_HOST.is_quiet()
}

/// Like [`is_running_unwatched`], and lets [`is_running_on_host`] hold from now on if it can.
#[inline(always)]
pub fn is_running_anywhere() -> bool {
    is_running_unwatched().then(|| ON_HOST.post()).is_some()
}

/// Fails before `MPI_Init` and after `MPI_Finalize`, whatever sessions are open.
pub fn require_world() -> Result<()> {
    if Phase::Running.is_current() { Ok(()) } else { Err(not_running()) }
}

/// The runtime, for a body whose shim has called [`require_running`].
pub fn runtime() -> &'static Runtime {
    Runtime::get().expect("opening MPI has started the runtime")
}

#[cold]
#[inline(never)]
fn not_running() -> Error {
    let when = if Phase::Finalized.is_current() { "after MPI_Finalize" } else { "before MPI_Init" };
    let sessions = if is_open() { "" } else { ", with no session open" };
    Error::new(ErrorClass::Other, format!("called {when}{sessions}"))
}
