//! Joining the job, and leaving it when the process exits.

use std::ffi::{c_int, c_void};
use std::sync::{Mutex, OnceLock, PoisonError};

use flint_core::{Runtime, ThreadLevel};

use crate::guard::Loan;
use crate::{Comm, Result, watch};

struct Job {
    runtime: &'static Runtime,
    world: Comm,
    /// A fork inherits the exit handler, and is no rank.
    process: u32,
}

static JOB: OnceLock<Job> = OnceLock::new();

/// Joins the job, and returns the communicator of all its processes. Without a launcher the job is
/// this process alone. Any thread may call this, any number of times, and any thread may communicate.
///
/// There is nothing to finalize. A process that exits with status 0 first serves the others until
/// they exit too. Any other status, such as that of a `main` that returns an error, ends the job.
///
/// ```
/// let world = flintmpi::init()?;
/// assert!(world.rank() < world.size());
/// # Ok::<(), flintmpi::Error>(())
/// ```
pub fn init() -> Result<&'static Comm> {
    static JOINING: Mutex<()> = Mutex::new(());
    let _alone = JOINING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(job) = JOB.get() {
        return Ok(&job.world);
    }
    flint_core::components::be_strict();
    let runtime = Runtime::start(ThreadLevel::Multiple)?;
    let world = Comm::new(flint_core::Comm::world(runtime));
    watch::start(runtime, &world.core)?;
    let job = JOB.get_or_init(|| Job { runtime, world, process: std::process::id() });
    crate::launch::end_job_on_panic(job.world.rank());
    // SAFETY: the handler ignores its argument.
    unsafe { on_exit(leave, std::ptr::null_mut()) };
    Ok(&job.world)
}

unsafe extern "C" {
    /// Like `atexit`, but the handler learns the status.
    fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
}

/// A rank that has failed must not wait for the others, which may be waiting for it.
extern "C" fn leave(status: c_int, _: *mut c_void) {
    let Some(job) = JOB.get().filter(|job| status == 0 && job.process == std::process::id()) else {
        return;
    };
    let rank = job.world.rank();
    if Loan::is_open() {
        let place = "inside a scope or a reduction's closure; return from that first";
        Runtime::abort(1, &format!("rank {rank} called `exit` {place}"));
    }
    crate::launch::refuse_false_success(rank);
    if let Err(error) = job.runtime.finalize_after(watch::finish) {
        Runtime::abort(1, &format!("rank {rank} could not leave the job: {error}"));
    }
}
