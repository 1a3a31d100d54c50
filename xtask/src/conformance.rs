//! `cargo xtask conformance`: programs that were built for other MPI libraries, run on Flint.

mod h5py;
mod imb;
mod job;
mod known;
mod mpi4py;
mod mpi4py_journal;
mod mpich;
mod mpich_build;
mod mpich_list;
mod tally;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::hosts::Across;
use crate::install::{Profile, install};
use crate::workspace::target;
use job::Flint;
use mpi4py::Build;

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Parallel h5py from conda-forge writes a file, and serial h5py reads it
    H5py,
    /// Intel's prebuilt IMB-MPI1, IMB-NBC and IMB-RMA, on 2 and 4 ranks
    Imb,
    /// MPICH's test suite, from Debian's source package
    Mpich,
    /// mpi4py's test suite, over its wheel from PyPI
    Mpi4py,
    /// The same tests, over mpi4py built against the standard ABI
    Mpi4pyAbi,
}

#[derive(clap::Args)]
pub struct Args {
    /// The suite to run [default: all]
    suite: Option<Suite>,
    /// Run only what one of these selects: a part of a name, a folder of MPICH's suite, or
    /// FILE[.CLASS[.TEST]] of mpi4py's
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// The job sizes for mpi4py's suite
    #[arg(long, value_delimiter = ',', default_values_t = mpi4py::RANKS)]
    ranks: Vec<usize>,
    /// Leave out MPICH's datatype pools, and the tests that need much memory, time or many ranks
    #[arg(long)]
    quick: bool,
    /// List the skipped tests with their reasons
    #[arg(long)]
    list_skips: bool,
    /// Print this run's failures as a list of known failures
    #[arg(long)]
    list_failures: bool,
    #[command(flatten)]
    across: Across,
    /// How to compile Flint
    #[arg(long, value_enum, default_value_t = Profile::Release)]
    profile: Profile,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(!args.ranks.contains(&0), "--ranks: a job needs at least 1 rank");
    let flint = Flint { prefix: target().join("conformance/flint"), site: args.across.start()? };
    install(&flint.prefix, args.profile)?;
    let mut faults = Vec::new();
    for suite in args.suite.as_ref().map_or(Suite::value_variants(), std::slice::from_ref) {
        faults.extend(match suite {
            Suite::H5py => h5py::run(&flint)?,
            Suite::Imb => imb::run(&flint, &args.filters)?,
            Suite::Mpich => mpich::run(&flint, &args.filters, args.quick)?.conclude(args)?,
            Suite::Mpi4py => mpi4py::run(&flint, Build::Wheel, args)?.conclude(args)?,
            Suite::Mpi4pyAbi => mpi4py::run(&flint, Build::StandardAbi, args)?.conclude(args)?,
        });
    }
    ensure!(faults.is_empty(), "conformance failed:\n{}", faults.join("\n"));
    Ok(())
}

/// The lines of a list that are neither blank nor comments.
fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}
