//! Runs the ranks of a job on this host, for `mpiexec` and for programs that start their own ranks.
//!
//! ```text
//! front          the process that calls `run`: passes on signals and terminal input
//! └─ supervisor  leads the job's process group: serves PMI, relays output, judges exits
//!    └─ ranks, and whatever they start
//! ```
//!
//! There are two processes so that, when either is killed, the other is left to kill the rest.
//! If both die at once, the kernel kills the job's process group.
//!
//! The ranks that start together are a **world**. Each spawn makes another, under the same supervisor.

#![deny(unsafe_code)]

mod binding;
mod descendants;
mod failure;
mod front;
mod guest;
mod launch;
mod options;
mod output;
mod poller;
mod remote;
mod spawn;
mod supervisor;
#[allow(unsafe_code)]
mod sys;
mod world;

use std::io::Write;

pub use binding::Policy;
pub use flint_pmi::spawn::SERVE_OPTION;
pub use launch::{LIBRARY_PATH, is_stale};
pub use options::{Inherit, Options, Program, Surroundings, Voice, count, seconds};
pub use output::Tag;
pub use remote::{Seat, become_rank};
pub use spawn::is_this_host;
pub use sys::prepare_front;

use crate::launch::{CannotRun, Launcher};

/// Runs the job, reports its failure on standard error, and returns the code to exit with.
///
/// It takes the whole process over and forks it, so call it first, and exit when it returns.
pub fn run(options: Options) -> u8 {
    let voice = options.voice;
    Launcher::new(options).and_then(front::run).unwrap_or_else(|error| {
        let report = voice.conclude(&voice.say(format_args!("{error:#}")));
        let _ = std::io::stderr().write_all(format!("{report}\n").as_bytes());
        error.downcast_ref().map_or(1, CannotRun::exit_code)
    })
}
