//! `mpiexec`: runs the ranks of a job on this host, or hands a job on several to another launcher.

#![forbid(unsafe_code)]

mod handover;
mod hosts;
mod options;
mod placement;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use flint_job::{Options, Voice};

use crate::options::{Job, Request};

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        let _ = std::io::stderr().write_all(format!("mpiexec: {error:#}\n").as_bytes());
        1
    }))
}

fn run() -> Result<u8> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let voice = Voice { name: "mpiexec", mark: "" };
    let own = |options| Options { libraries: libraries(), voice, ..options };
    if arguments == [flint_job::SERVE_OPTION] {
        return Ok(flint_job::run(Options { libraries: libraries(), ..Options::for_guest() }));
    }
    if arguments.first().is_some_and(|first| first == handover::AS_RANK) {
        let (options, seat) = handover::receive(&arguments[1..])?;
        return Ok(flint_job::become_rank(&own(options), seat));
    }
    let text = match options::parse(arguments.iter().cloned())? {
        Request::Run(job) => {
            let Job { mut options, wishes, launcher } = *job;
            return match wishes.place(&mut options)? {
                None => Ok(flint_job::run(own(options))),
                Some(round) => handover::start(&own(options), &launcher, round, arguments),
            };
        }
        Request::Help => options::HELP.to_owned(),
        Request::Version => format!("mpiexec (Flint) {}\n", flint_cli::VERSION),
    };
    flint_cli::print(text).map(|()| 0)
}

/// Programs that were linked with another library of MPICH's ABI find ours here.
fn libraries() -> Option<PathBuf> {
    Some(flint_cli::prefix().ok()?.join("lib")).filter(|lib| lib.join("libmpi.so.12").exists())
}
