//! `mpiexec`: runs the ranks of a job on this host.
//!
//! ```text
//! front          the process that the user started: passes on signals and terminal input
//! └─ supervisor  leads the job's process group: serves PMI, relays output, judges exits
//!    └─ ranks, and whatever they start
//! ```
//!
//! There are two processes so that, when either is killed, the other is left to kill the rest.
//! If both die at once, the kernel kills the job's process group (see [`sys::Lifeline`]).

#![deny(unsafe_code)]

mod binding;
mod descendants;
mod failure;
mod front;
mod launch;
mod options;
mod output;
mod poller;
mod supervisor;
#[allow(unsafe_code)]
mod sys;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;

use crate::launch::{CannotRun, Launcher};
use crate::options::Request;

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        let _ = std::io::stderr().write_all(format!("mpiexec: {error:#}\n").as_bytes());
        error.downcast_ref().map_or(1, CannotRun::exit_code)
    }))
}

fn run() -> Result<u8> {
    let text = match options::parse(std::env::args_os().skip(1))? {
        Request::Run(options) => return front::run(Launcher::new(*options)?),
        Request::Help => options::HELP.to_owned(),
        Request::Version => format!("mpiexec (Flint) {}\n", flint_cli::VERSION),
    };
    flint_cli::print(text).map(|()| 0)
}
