//! `mpiexec`: runs the ranks of a job on this host.

#![forbid(unsafe_code)]

mod options;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use flint_job::{Options, Voice};

use crate::options::Request;

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        let _ = std::io::stderr().write_all(format!("mpiexec: {error:#}\n").as_bytes());
        1
    }))
}

fn run() -> Result<u8> {
    let voice = Voice { name: "mpiexec", mark: "" };
    if std::env::args_os().skip(1).eq([flint_job::SERVE_OPTION]) {
        return Ok(flint_job::run(Options { libraries: libraries(), ..Options::for_guest() }));
    }
    let text = match options::parse(std::env::args_os().skip(1))? {
        Request::Run(options) => {
            return Ok(flint_job::run(Options { libraries: libraries(), voice, ..*options }));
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
