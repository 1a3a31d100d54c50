//! A rank that fails ends the job: the others may be waiting for it.
#![forbid(unsafe_code)]

use std::any::Any;
use std::error::Error;
use std::fmt::Write as _;
use std::io::Write as _;
use std::panic::{self, Location};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use flint_core::Runtime;

/// What Rust's `main` exits with after a panic.
const PANIC_STATUS: i32 = 101;
/// How long a failing rank waits to write out an unfinished line.
const FLUSH_PATIENCE: Duration = Duration::from_millis(200);
/// How long an exit waits for another thread to report its panic, with a backtrace perhaps.
const REPORT_PATIENCE: Duration = Duration::from_secs(10);

static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

/// What the body of a [`launch`](crate::launch()) returns: `()` or `Result<(), Box<dyn Error>>`.
///
/// There is one error type so that a closure with `?` needs no annotation. For a function that
/// returns another, write `|world| Ok(function(world)?)`.
#[diagnostic::on_unimplemented(
    message = "the body of `launch` must return `()` or `Result<(), Box<dyn Error>>`",
    note = "to convert another error, write `|world| Ok(function(world)?)`"
)]
pub trait Outcome {
    /// Whether the rank has succeeded.
    fn into_result(self) -> Result<(), Box<dyn Error>>;
}

impl Outcome for () {
    fn into_result(self) -> Result<(), Box<dyn Error>> {
        Ok(())
    }
}

impl Outcome for Result<(), Box<dyn Error>> {
    fn into_result(self) -> Self {
        self
    }
}

/// Names the type `!` of a body that only panics, which stable Rust cannot write here.
pub trait Returns {
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}

#[doc(hidden)]
impl Outcome for <fn() -> ! as Returns>::Output {
    fn into_result(self) -> Result<(), Box<dyn Error>> {
        self
    }
}

/// Under a launcher, makes a panic in any thread end the job before it unwinds. Unwinding could wait
/// for messages that never come, and the death of one thread could leave the others waiting.
pub(crate) fn end_job_on_panic(rank: usize) {
    if flint_core::launch::launched_size().is_ok_and(|size| size.is_none()) || thread::panicking() {
        return;
    }
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        HAS_PANICKED.store(true, Relaxed);
        usual(panic);
        panicked(rank, panic.location(), panic.payload());
    }));
}

/// Returns unless a thread is in the panic hook, and so about to end the job.
pub(super) fn defer_to_panic(rank: usize) {
    if HAS_PANICKED.load(Relaxed) {
        thread::sleep(REPORT_PATIENCE);
        end_job(PANIC_STATUS, &format!("rank {rank} panicked"));
    }
}

pub(super) fn panicked(rank: usize, location: Option<&Location>, payload: &dyn Any) -> ! {
    let place = location.map(|location| format!(" at {location}")).unwrap_or_default();
    let owned = || payload.downcast_ref::<String>().map(String::as_str);
    let message = payload.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("no message");
    end_job(PANIC_STATUS, &format!("rank {rank} panicked{place}: {message}"))
}

pub(super) fn fail(rank: usize, error: &(dyn Error + 'static)) -> ! {
    let mut message = format!("rank {rank} failed");
    for cause in std::iter::successors(Some(error), |&error| error.source()) {
        let _ = write!(message, ": {cause}");
    }
    end_job(1, &message)
}

pub(super) fn end_job(status: i32, message: &str) -> ! {
    // Another thread may hold the stream's lock for ever.
    let (flushing, flushed) = mpsc::channel::<()>();
    let _ = thread::Builder::new().spawn(move || {
        let _ = std::io::stdout().flush();
        drop(flushing);
    });
    let _ = flushed.recv_timeout(FLUSH_PATIENCE);
    Runtime::abort(status, message)
}
