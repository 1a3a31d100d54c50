//! Starting and ending MPI, and what it says about itself and the machine.

use std::sync::{LazyLock, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Instant;

use flint_core::{ErrorClass, Result, Runtime, ThreadLevel};
use rustix::time::{ClockId, clock_getres};

use crate::abi::Abi;
use crate::args::{Address, Handle, Level, Out, OutText, Size, invalid};
use crate::entry::Pointer;
use crate::object::{Comm, Info};
use crate::raise;
use crate::state::{self, Phase, runtime};

static MAIN_THREAD: OnceLock<ThreadId> = OnceLock::new();

fn start<A: Abi>(level: ThreadLevel) -> Result<()> {
    state::begin_starting()?;
    // The library has its own copy of the standard library, so a Rust application keeps its hook.
    std::panic::set_hook(Box::new(|panic| {
        raise::abort(A::ERR_INTERN, &format!("internal error: {panic}"))
    }));
    Comm::predefine::<A>(Runtime::start(level)?);
    Info::environment();
    MAIN_THREAD.get_or_init(|| thread::current().id());
    Phase::Running.enter();
    Ok(())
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
    Comm::clear_predefined::<A>()?;
    runtime().finalize()?;
    Phase::Finalized.enter();
    Ok(())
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

pub fn query_thread<A: Abi>(provided: Out<i32>) -> Result<()> {
    provided.set(Level::<A>::encode(runtime().thread_level()))
}

pub fn is_thread_main(flag: Out<i32>) -> Result<()> {
    flag.set(MAIN_THREAD.get() == Some(&thread::current().id()))
}

pub fn get_version<A: Abi>(version: Out<i32>, subversion: Out<i32>) -> Result<()> {
    version.set(A::VERSION).and(subversion.set(A::SUBVERSION))
}

pub fn abi_get_version<A: Abi>(major: Out<i32>, minor: Out<i32>) -> Result<()> {
    major.set(A::ABI_VERSION.0).and(minor.set(A::ABI_VERSION.1))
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

pub fn alloc_mem<A: Abi>(size: i64, info: Handle<A, Info>, base: Out<Pointer>) -> Result<()> {
    const CACHE_LINE: usize = 64;
    let bytes = Size::large("size", size).get()?;
    info.optional()?;
    let mut memory = std::ptr::null_mut();
    // SAFETY: the alignment is a power of two, and a multiple of a pointer's size.
    if unsafe { libc::posix_memalign(&raw mut memory, CACHE_LINE, bytes.max(1)) } != 0 {
        return Err(invalid(ErrorClass::NoMem, "size", size, "and that much memory is not free"));
    }
    base.set(memory.cast())
}

/// # Safety
/// `base` is null, or came from [`alloc_mem`] and is not freed yet.
pub unsafe fn free_mem(base: Address) -> Result<()> {
    // SAFETY: by the contract.
    unsafe { libc::free(base.pointer.cast()) };
    Ok(())
}
