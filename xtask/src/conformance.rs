//! `cargo xtask conformance`: programs that were built for other MPI libraries, run on Flint.

mod imb;
mod mpich;
mod mpich_build;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::install::{Profile, install};
use crate::workspace::target;

/// A job that prints this many bytes is stopped: some tests repeat a complaint for ever.
const OUTPUT_LIMIT: usize = 1 << 20;

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Intel's prebuilt IMB-MPI1, on 2 and 4 ranks
    Imb,
    /// MPICH's test suite, from Debian's source package
    Mpich,
}

#[derive(clap::Args)]
pub struct Args {
    /// The suite to run [default: all]
    suite: Option<Suite>,
    /// Run only the benchmarks or tests whose names contain this
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// How to compile Flint
    #[arg(long, value_enum, default_value_t = Profile::Release)]
    profile: Profile,
}

pub fn run(args: &Args) -> Result<()> {
    let flint = Flint { folder: target().join("conformance") };
    install(&flint.prefix(), args.profile)?;
    let mut faults = Vec::new();
    for suite in args.suite.as_ref().map_or(Suite::value_variants(), std::slice::from_ref) {
        faults.extend(match suite {
            Suite::Imb => imb::run(&flint, &args.filter)?,
            Suite::Mpich => mpich::run(&flint, &args.filter)?,
        });
    }
    ensure!(faults.is_empty(), "conformance failed:\n{}", faults.join("\n"));
    Ok(())
}

/// An installation that stands in for the library that a program was linked with.
struct Flint {
    folder: PathBuf,
}

/// How a job ended.
struct Finished {
    success: bool,
    /// Standard output and standard error.
    output: String,
}

impl Flint {
    fn prefix(&self) -> PathBuf {
        self.folder.join("flint")
    }

    /// The launcher, to which the program is to be appended.
    fn mpiexec(&self, ranks: usize, seconds: u32) -> Command {
        let mut command = Command::new(self.prefix().join("bin/mpiexec"));
        command.args(["-n", &ranks.to_string()]).stdin(Stdio::null());
        command.env("LD_LIBRARY_PATH", self.prefix().join("lib"));
        command.env("MPIEXEC_TIMEOUT", seconds.to_string());
        command
    }

    /// Runs a job. It is an error if the job loads an MPI library that is not Flint.
    fn run(&self, mpiexec: &mut Command) -> Result<Finished> {
        let logs = tempfile::tempdir()?;
        mpiexec.env("LD_DEBUG", "libs").env("LD_DEBUG_OUTPUT", logs.path().join("loader"));
        let (reader, writer) = io::pipe()?;
        let mut job = mpiexec.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // The command holds the pipe open until these are replaced.
        mpiexec.stdout(Stdio::null()).stderr(Stdio::null());
        let mut output = Vec::new();
        if reader.take(OUTPUT_LIMIT as u64).read_to_end(&mut output)? == OUTPUT_LIMIT {
            job.kill()?;
        }
        let success = job.wait()?.success() && output.len() < OUTPUT_LIMIT;
        let output = String::from_utf8_lossy(&output).into_owned();

        let mut loaded = BTreeSet::new();
        for log in fs::read_dir(&logs)? {
            loaded.extend(mpi_libraries(&fs::read_to_string(log?.path())?));
        }
        let ours = self.prefix().join("lib/libmpi.so.12");

        // A program that needs a symbol that Flint lacks fails before anything is initialised.
        ensure!(
            loaded.iter().eq([&ours]) || (loaded.is_empty() && !success),
            "{mpiexec:?} loaded {loaded:?}, not {ours:?}\n{output}"
        );
        Ok(Finished { success, output })
    }
}

/// The MPI libraries that the dynamic loader initialised, according to its log.
fn mpi_libraries(log: &str) -> Vec<PathBuf> {
    let paths = log.lines().filter_map(|line| Some(line.split_once("calling init: ")?.1));
    let is_mpi =
        |path: &&str| path.rsplit('/').next().is_some_and(|name| name.starts_with("libmpi"));
    paths.filter(is_mpi).map(PathBuf::from).collect()
}
