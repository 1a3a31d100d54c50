//! Programs and tests that start their own ranks.
//!
//! The caller starts its own executable again as the front of a job (see [`flint_job`]), which
//! starts it once more for each rank. [`role`] tells these processes apart before `main`. A rank
//! runs the program, or the one test, up to the same call of [`launch`], and exits inside it.

mod caller;
mod failure;
mod role;
mod site;

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

pub use self::failure::Outcome;
pub(crate) use self::failure::end_job_on_panic;
use self::site::Site;
use crate::Comm;

/// Runs `body` on `ranks` processes, with no launcher installed, and returns when all have ended.
///
/// It works in `main`, in `#[test]` functions and in doc tests, any number of times. Under
/// `mpiexec` or another launcher it starts nothing: `body` runs in this process, as a rank of that
/// job, whatever its size.
///
/// ```
/// flintmpi::launch(3, |world| {
///     assert_eq!(world.size(), 3);
///     println!("hello from rank {}", world.rank());
/// });
/// ```
///
/// `body` returns nothing, or else `Ok(())`, and then `?` takes any error.
///
/// # The code around the call
/// Each rank is a new process that runs `main`, or the test, from its start. So the code before
/// this call runs in every rank too, with standard output discarded, and must lead to the same
/// call; earlier calls of `launch` return at once there. What that code makes, such as a random
/// number or a temporary folder, differs between the ranks and is not dropped: make it in `body`, or
/// pass it with [`Launch::env`]. The code after the call runs in the caller alone.
///
/// # Failure
/// A panic in any thread of any rank, an error from `body`, or a crash ends all ranks. A program
/// then prints the rank and the message, and exits with that rank's status. A test panics with the
/// same words, so `#[should_panic(expected = "...")]` works. The ranks' output counts as the test's.
///
/// ```should_panic
/// flintmpi::launch(2, |world| assert_eq!(world.rank(), 0));
/// ```
///
/// # Panics
/// If `ranks` is 0, if the call is inside another `launch`, or if a test makes it on a thread other
/// than its own. A program must make all its calls on one thread.
#[track_caller]
pub fn launch<R: Outcome>(ranks: usize, body: impl Fn(&'static Comm) -> R) {
    Launch::new(ranks).run(body);
}

/// A [`launch`] with options. Under a launcher, the time limit and the variables are the launcher's.
///
/// ```
/// use std::time::Duration;
///
/// flintmpi::Launch::new(2).timeout(Duration::from_secs(60)).env("COLOUR", "red").run(|_| {
///     assert_eq!(std::env::var("COLOUR")?, "red");
///     Ok(())
/// });
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing starts before `run`"]
pub struct Launch {
    ranks: usize,
    timeout: Option<Duration>,
    variables: Vec<(OsString, OsString)>,
    setup: Vec<fn() -> crate::Result<()>>,
}

impl Launch {
    /// A job of `ranks` processes.
    pub fn new(ranks: usize) -> Self {
        Self { ranks, timeout: None, variables: Vec::new(), setup: Vec::new() }
    }

    /// Fails the job if it lasts longer. The default is `MPIEXEC_TIMEOUT` seconds, or else no limit.
    pub fn timeout(self, limit: Duration) -> Self {
        Self { timeout: Some(limit), ..self }
    }

    /// Sets a variable in the ranks, to the value that it has in the caller's call.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Runs `step` in each rank before it joins the job, as [components](crate::component) need.
    pub fn setup(mut self, step: fn() -> crate::Result<()>) -> Self {
        self.setup.push(step);
        self
    }

    /// Runs `body` on each rank, as [`launch`] does.
    #[track_caller]
    pub fn run<R: Outcome>(&self, body: impl Fn(&'static Comm) -> R) {
        assert!(self.ranks > 0, "`launch` needs at least one rank");
        let site = Site::next(Location::caller());
        if let Some(rank) = role::rank() {
            let _alone = alone();
            if rank.arrives_at(&site) {
                run_as_rank(&self.setup, body);
                std::process::exit(0);
            }
            return;
        }
        match flint_core::launch::launched_size() {
            Ok(None) => caller::run_job(self, &site),
            // As in `srun -n 1 cargo test`, where each test still needs its own ranks.
            Ok(Some(1)) if site.test.is_some() => caller::run_job(self, &site),
            _ => {
                let _alone = alone();
                run_as_rank(&self.setup, body);
            }
        }
    }
}

/// Ends the job if a rank that exits with status 0 has not in fact succeeded.
pub(crate) fn refuse_false_success(rank: usize) {
    failure::defer_to_panic(rank);
    if role::rank().is_some_and(|role| !role.has_arrived()) {
        failure::end_job(1, &format!("rank {rank} exited without reaching `launch`"));
    }
}

/// Two bodies at once would mix their messages.
#[track_caller]
fn alone() -> MutexGuard<'static, ()> {
    static IN_BODY: Mutex<()> = Mutex::new(());
    let Ok(guard) = IN_BODY.try_lock() else {
        panic!(
            "`launch` was called inside or beside another `launch`; \
         under a launcher, tests need `--test-threads=1`"
        )
    };
    guard
}

fn run_as_rank<R: Outcome>(setup: &[fn() -> crate::Result<()>], body: impl Fn(&'static Comm) -> R) {
    let prepared = setup.iter().try_for_each(|step| step());
    // Only a rank that has joined can tell the launcher why it fails.
    let world = crate::init().unwrap_or_else(|error| failure::end_job(1, &error.to_string()));
    let rank = world.rank();
    // The hook has ended the job before a panic gets here, unless the program replaced it.
    match panic::catch_unwind(AssertUnwindSafe(move || {
        prepared?;
        body(world).into_result()
    })) {
        Ok(Ok(())) => {}
        Ok(Err(error)) => failure::fail(rank, &*error),
        Err(payload) => failure::panicked(rank, None, &*payload),
    }
}
