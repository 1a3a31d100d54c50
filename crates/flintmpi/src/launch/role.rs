//! Finds out, before `main`, whether this process is the front or a rank of another's `launch`.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use flint_job::{Options, Program, Surroundings, Voice};
use rustix::stdio::dup2_stdout;

use super::site::Site;
use super::{Launch, failure};

/// Holds `RANKS SECONDS IS_TEST ORDER`, where the order is the ranks' variable.
pub(super) const FRONT: &str = "FLINT_LAUNCH_FRONT";
/// Holds `NUMBER PLACE` of the call to reach.
const RANK: &str = "FLINT_LAUNCH_RANK";
/// What tells a test that the rest of standard error is the cause of a failure.
pub(super) const CAUSE: &str = "\0flintmpi\0";

static ROLE: OnceLock<Rank> = OnceLock::new();
static FIRST_DIRECTORY: OnceLock<PathBuf> = OnceLock::new();

/// The front forks and takes the signals over, so it must come before the program's own threads.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = take_role;

extern "C" fn take_role() {
    if let Some(order) = take_variable(FRONT) {
        let code = job(&order).map_or(1, flint_job::run);
        flint_os::process::exit_at_once(code.into());
    }
    if let Some(order) = take_variable(RANK) {
        ROLE.get_or_init(|| Rank {
            order,
            stdout: silence_stdout().ok(),
            has_arrived: false.into(),
        });
    }
    if let Ok(directory) = env::current_dir() {
        FIRST_DIRECTORY.get_or_init(|| directory);
    }
}

/// Removes it, so that this process's children are ordinary programs.
fn take_variable(name: &str) -> Option<String> {
    let value = env::var(name).ok()?;
    // SAFETY: `main` has not begun, so the program has started no thread that reads the variables.
    unsafe { env::remove_var(name) };
    Some(value)
}

/// Where the program began, and so where its ranks begin.
pub(super) fn first_directory() -> Option<&'static Path> {
    FIRST_DIRECTORY.get().map(PathBuf::as_path)
}

/// The value of [`FRONT`] for this job.
pub(super) fn front_order(launch: &Launch, site: &Site) -> String {
    let seconds = launch.timeout.map_or("-".into(), |limit| limit.as_secs_f64().to_string());
    format!("{} {seconds} {} {} {}", launch.ranks, site.test.is_some(), site.number, site.place)
}

/// The ranks get this process's command line.
fn job(order: &str) -> Option<Options> {
    let [ranks, seconds, is_test, order] = *order.splitn(4, ' ').collect::<Vec<_>>() else {
        return None;
    };
    let executable = env::current_exe().ok()?.into();
    let timeout: Option<Duration> = flint_job::seconds(seconds).ok();
    Some(Options {
        programs: vec![Program {
            ranks: ranks.parse().ok()?,
            command: [executable].into_iter().chain(env::args_os().skip(1)).collect(),
            ..Program::default()
        }],
        surroundings: Surroundings {
            variables: vec![(RANK.into(), order.into())],
            ..Surroundings::default()
        },
        timeout,
        goal: Some("`launch`"),
        voice: Voice { name: "flintmpi", mark: if is_test == "true" { CAUSE } else { "" } },
        ..Options::default()
    })
}

/// A process that `launch` has started.
pub(super) struct Rank {
    order: String,
    /// Put aside while the rank repeats what the caller has already printed.
    stdout: Option<OwnedFd>,
    has_arrived: AtomicBool,
}

pub(super) fn rank() -> Option<&'static Rank> {
    ROLE.get()
}

fn silence_stdout() -> io::Result<OwnedFd> {
    let real = io::stdout().as_fd().try_clone_to_owned()?;
    dup2_stdout(File::options().write(true).open("/dev/null")?)?;
    Ok(real)
}

impl Rank {
    /// Whether `site` is the call that this rank was started for, and not an earlier one.
    pub fn arrives_at(&self, site: &Site) -> bool {
        let (number, place) = self.order.split_once(' ').unwrap_or_default();
        if number.parse() != Ok(site.number) {
            return false;
        }
        if place != site.place {
            // Only a rank that has joined can tell the launcher why it fails.
            let _ = crate::init();
            let found = &site.place;
            let message = format!("a rank reached the `launch` at {found}, not the one at {place}");
            failure::end_job(1, &message);
        }
        if let Some(real) = &self.stdout
            && let Err(error) = io::stdout().flush().and_then(|()| Ok(dup2_stdout(real)?))
        {
            failure::end_job(1, &format!("a rank cannot restore its standard output: {error}"));
        }
        self.has_arrived.store(true, Relaxed);
        true
    }

    pub fn has_arrived(&self) -> bool {
        self.has_arrived.load(Relaxed)
    }
}
