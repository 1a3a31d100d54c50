//! Runs the tests of mpi4py's source package over its stock wheel, or over a build of that source.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Args;
use super::job::{Finished, Flint};
use super::known::Outcome;
use super::mpi4py_journal::{Progress, merge};
use super::tally::Tally;
use crate::peers::{self, MPI4PY_VERSION, NUMPY_VERSION};
use crate::workspace;

/// The job sizes of a whole run.
pub const RANKS: [usize; 3] = [1, 2, 5];
/// The job sizes that the known failures describe.
const DESCRIBED: RangeInclusive<usize> = 1..=5;

const SOURCE_SHA256: &str = "56860286dc45f20e8821e93cb06669e30462348bf866f685553fa4b712d58d02";
const DRIVER: &str = "xtask/src/conformance/mpi4py_driver.py";
/// mpi4py does not look for these in a library that it does not know.
const EXTENSIONS: &str = "ERR_REVOKED ERR_PROC_FAILED ERR_PROC_FAILED_PENDING Comm_revoke \
    Comm_is_revoked Comm_agree Comm_iagree Comm_shrink Comm_ishrink Comm_get_failed Comm_ack_failed";
/// For all of a file's jobs together. The driver also limits each test.
const FILE_SECONDS: u64 = 300;

/// Which mpi4py is tested.
#[derive(Clone, Copy)]
pub enum Build {
    Wheel,
    StandardAbi,
}

struct Suite<'a> {
    flint: &'a Flint,
    library: &'static str,
    python: PathBuf,
    folder: PathBuf,
    filters: &'a [String],
    tally: Tally,
}

/// Runs the tests that a filter selects, or all of them, at each job size.
pub fn run(flint: &Flint, build: Build, args: &Args) -> Result<Tally> {
    let (filters, sizes, wheel) = (&args.filters, &args.ranks, peers::python_with_mpi4py()?);
    let folder = download(&wheel)?;
    let (name, library, python) = match build {
        Build::Wheel => ("mpi4py", "libmpi.so.12", wheel),
        Build::StandardAbi => ("mpi4py-abi", "libmpi_abi.so.1", compile(flint, &folder)?),
    };
    let tally = Tally::new(name, filters.is_empty())?;
    let mut suite = Suite { flint, library, folder, python, filters, tally };
    let mut files = Vec::new();
    for entry in fs::read_dir(&suite.folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        files.extend(
            name.strip_suffix(".py").filter(|it| it.starts_with("test_")).map(String::from),
        );
    }
    files.retain(|file| filters.is_empty() || filters.iter().any(|it| selects(it, file)));
    files.sort();

    for &ranks in sizes {
        for file in &files {
            let start = Instant::now();
            suite.run_file(file, ranks)?;
            let title = format!("{file} {ranks}, in {} s", start.elapsed().as_secs());
            suite.tally.summarise(&title, |test| {
                test.split(['.', ' ']).next() == Some(file) && test.ends_with(&format!(" {ranks}"))
            });
        }
        let title = format!("{name} with -n {ranks}");
        suite.tally.summarise(&title, |test| test.ends_with(&format!(" {ranks}")));
    }
    Ok(suite.tally)
}

/// Whether a filter of the form `FILE[.CLASS[.TEST]]` concerns this file.
fn selects(filter: &str, file: &str) -> bool {
    filter.split_once('.').map_or(file.contains(filter), |(end, _)| file.ends_with(end))
}

impl Suite<'_> {
    /// Runs a file's tests, with a new job after each test that breaks one. What goes wrong
    /// before the first test or after the last is a failure under the file's own name.
    fn run_file(&mut self, file: &str, ranks: usize) -> Result<()> {
        let (start, mut first) = (Instant::now(), 0);
        let seconds_left = || FILE_SECONDS.saturating_sub(start.elapsed().as_secs());
        loop {
            let (progress, job) = self.run_job(file, ranks, first, seconds_left().max(1))?;
            let (done, rest) = progress.tests.split_at(progress.outcomes.len());
            for (test, result) in done.iter().zip(progress.outcomes) {
                self.record(test, ranks, result)?;
            }
            if !progress.broke_off && !job.status.success() {
                return self.record(
                    file,
                    ranks,
                    (Outcome::Failed(job.transcript()), Duration::ZERO),
                );
            }
            if rest.is_empty() || seconds_left() == 0 {
                let late = Outcome::Failed(format!("not reached in {FILE_SECONDS} s\n"));
                let record =
                    |test: &String| self.record(test, ranks, (late.clone(), Duration::ZERO));
                return rest.iter().try_for_each(record);
            }
            first += done.len();
        }
    }

    fn run_job(
        &self,
        file: &str,
        ranks: usize,
        first: usize,
        seconds: u64,
    ) -> Result<(Progress, Finished)> {
        let scratch = tempfile::tempdir()?;
        let journals = Vec::from_iter((0..ranks).map(|rank| scratch.path().join(rank.to_string())));
        journals.iter().try_for_each(|journal| fs::write(journal, ""))?;

        let launcher = if file == "test_dynproc" { Flint::mpiexec_apart } else { Flint::mpiexec };
        let mut mpiexec = launcher(self.flint, ranks, seconds);
        mpiexec.arg(&self.python).arg("-I").arg(workspace::root().join(DRIVER));
        mpiexec.arg(self.folder.join(file).with_extension("py")).arg(scratch.path());
        mpiexec.arg(first.to_string()).args(self.filters.iter().filter(|it| selects(it, file)));
        // Tests that crash leave their temporary files behind.
        let job = self
            .flint
            .run_on(self.library, mpiexec.current_dir(&scratch).env("TMPDIR", scratch.path()))?;

        let read = |path| Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned());
        let journals = journals.iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok((merge(&journals, &job.transcript()), job))
    }

    fn record(&mut self, test: &str, ranks: usize, result: (Outcome, Duration)) -> Result<()> {
        let file = test.split('.').next().unwrap_or(test);
        for other in DESCRIBED.filter(|&other| other != ranks) {
            self.tally.mention(format!("{test} {other}"));
            self.tally.mention(format!("{file} {other}"));
        }
        self.tally.record(format!("{test} {ranks}"), result.0, result.1)
    }
}

/// Unpacks the source package in the cache, and returns the folder of its tests.
fn download(python: &Path) -> Result<PathBuf> {
    let release = format!("mpi4py-{MPI4PY_VERSION}");
    let home = workspace::cache()?.join("suites").join(&release);
    let requirement = [format!("mpi4py=={MPI4PY_VERSION} --hash=sha256:{SOURCE_SHA256}")];
    peers::provide(&home, &requirement, || {
        fs::create_dir_all(&home)?;
        fs::write(home.join("requirements.txt"), &requirement[0])?;
        let mut pip = Command::new(python);
        pip.args(["-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", "mpi4py"]);
        workspace::run(pip.args(["--requirement", "requirements.txt"]).current_dir(&home))?;
        let archive = format!("{release}.tar.gz");
        workspace::run(Command::new("tar").args(["-xf", &archive]).current_dir(&home))
    })?;
    Ok(home.join(release).join("test"))
}

/// Builds the source package that had `tests` with Flint's `mpicc_abi`, and returns a Python that has it.
fn compile(flint: &Flint, tests: &Path) -> Result<PathBuf> {
    let home = workspace::cache()?.join("suites/mpi4py-abi");
    let header = flint.prefix.join("include/mpi_abi/mpi.h");
    let digest = workspace::output(Command::new("sha256sum").stdin(fs::File::open(header)?))?;
    let defines = EXTENSIONS.split_whitespace().map(|name| format!(" -DPyMPI_HAVE_MPIX_{name}"));
    let flags = format!("-O0 -g0{}", String::from_iter(defines));
    let contents = [format!("mpi4py=={MPI4PY_VERSION}"), digest.trim().to_owned(), flags.clone()];
    peers::provide(&home, &contents, || {
        peers::create_python_environment(&home, &[format!("numpy=={NUMPY_VERSION}")])?;
        let mut pip = Command::new(home.join("bin/pip"));
        pip.env("MPICC", flint.prefix.join("bin/mpicc_abi")).env("CFLAGS", &flags);
        pip.args(["install", "--quiet", "--no-cache-dir"]);
        workspace::run(pip.arg(tests.join(format!("../../mpi4py-{MPI4PY_VERSION}.tar.gz"))))
    })?;
    Ok(home.join("bin/python"))
}

#[cfg(test)]
mod tests {
    use super::selects;

    #[test]
    fn a_dot_ends_the_name_of_a_file() {
        assert!(selects("comm", "test_comm") && selects("comm", "test_comm_topo"));
        assert!(selects("comm.TestComm", "test_comm") && !selects("test_comm.", "test_comm_topo"));
    }
}
