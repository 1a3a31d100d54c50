//! Starting and ending MPI, and what it says about itself and the machine.
#![forbid(unsafe_code)]

use std::sync::{LazyLock, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Instant;

use flint_core::{Result, Runtime, ThreadLevel};
use rustix::time::{ClockId, clock_getres};

use crate::abi::Abi;
use crate::args::{Handle, Level, Out, OutText};
use crate::entry::Pointer;
use crate::object::Comm;
use crate::state::{self, Phase, runtime};
use crate::{raise, watch};

/// The thread that called `MPI_Init`, and its level.
static MAIN_THREAD: OnceLock<(ThreadId, ThreadLevel)> = OnceLock::new();

fn start<A: Abi>(level: ThreadLevel) -> Result<()> {
    state::begin_starting()?;
    Comm::predefine_world::<A>(state::open::<A, _>(|| Runtime::start(level))?);
    MAIN_THREAD.get_or_init(|| (thread::current().id(), level));
    Phase::Running.enter();
    let is_spawned = crate::calls::dynamic::meet_parents::<A>()?;
    let watched = watch::inspector().zip(Comm::world());
    watched.map_or(Ok(()), |(inspector, world)| inspector.start(world, level, is_spawned))
}

pub fn init<A: Abi>(_argc: Pointer, _argv: Pointer) -> Result<()> {
    start::<A>(ThreadLevel::Single)
}

pub fn init_thread<A: Abi>(
    _argc: Pointer,
    _argv: Pointer,
    required: Level<A>,
    provided: Out<i32>,
) -> Result<()> {
    start::<A>(required.get()?)?;
    query_thread::<A>(provided)
}

pub fn finalize<A: Abi>() -> Result<()> {
    state::require_world()?;
    Comm::clear_predefined::<A>()?;
    let outcome = runtime().finalize_after(|is_last| {
        watch::inspector().into_iter().for_each(|it| it.finish("MPI_Finalize", is_last));
    });
    Phase::Finalized.enter();
    state::close(outcome)
}

pub fn initialized(flag: Out<i32>) -> Result<()> {
    flag.set(Phase::Running.is_current() || Phase::Finalized.is_current())
}

pub fn finalized(flag: Out<i32>) -> Result<()> {
    flag.set(Phase::Finalized.is_current())
}

pub fn abort<A: Abi>(_comm: Handle<A, Comm>, code: i32) -> Result<()> {
    raise::abort(
        flint_pmi::exit_status(code).into(),
        &format!("MPI_Abort was called with error code {code}"),
    )
}

/// Libraries ask this under sessions too, where every level works.
pub fn query_thread<A: Abi>(provided: Out<i32>) -> Result<()> {
    provided.set(Level::<A>::encode(MAIN_THREAD.get().map_or(ThreadLevel::Multiple, |main| main.1)))
}

pub fn is_thread_main(flag: Out<i32>) -> Result<()> {
    flag.set(MAIN_THREAD.get().is_some_and(|main| main.0 == thread::current().id()))
}

pub fn get_version<A: Abi>(version: Out<i32>, subversion: Out<i32>) -> Result<()> {
    version.set(A::VERSION).and(subversion.set(A::SUBVERSION))
}

pub fn get_library_version<A: Abi>(version: OutText, length: Out<i32>) -> Result<()> {
    let text = concat!("Flint ", env!("CARGO_PKG_VERSION"));
    version.set(text, A::MAX_LIBRARY_VERSION_STRING, length)
}

pub fn get_processor_name<A: Abi>(name: OutText, length: Out<i32>) -> Result<()> {
    name.set(rustix::system::uname().nodename().to_bytes(), A::MAX_PROCESSOR_NAME, length)
}

/// Counts from its first call, so that a `double` holds nanoseconds for months.
pub fn wtime() -> f64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_secs_f64()
}

pub fn wtick() -> f64 {
    let resolution = clock_getres(ClockId::Monotonic);
    resolution.tv_sec as f64 + resolution.tv_nsec as f64 * 1e-9
}

/// The standard defines this to do nothing: it exists for profilers to replace.
pub fn pcontrol(_level: i32) -> Result<()> {
    Ok(())
}
