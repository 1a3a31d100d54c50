//! Runs a job on Flint, and checks that no other MPI library served it.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Result, ensure};

use crate::hosts::Site;

/// A job that prints this many bytes is stopped: some tests repeat a complaint for ever.
const OUTPUT_LIMIT: usize = 1 << 20;

/// An installation that stands in for the library that a program was linked with.
pub struct Flint {
    pub prefix: PathBuf,
    /// The hosts over which the ranks are dealt.
    pub site: Option<Site>,
}

/// How a job ended.
pub struct Finished {
    pub status: ExitStatus,
    /// Standard output and standard error.
    pub output: String,
}

impl Flint {
    /// The launcher, to which the program is to be appended. It alone leads the ranks to Flint.
    pub fn mpiexec(&self, ranks: usize, seconds: u64) -> Command {
        let mpiexec = self.prefix.join("bin/mpiexec");
        let mut command = Command::new(&mpiexec);
        if let Some(site) = &self.site {
            command = site.hosts.on(0, mpiexec);
            site.set_variables(command.args(["-hosts", &site.hosts.list(1)]));
        } else {
            command.env("FLINT_FABRIC_INTERFACE", "lo");
        }
        command.args(["-n", &ranks.to_string()]).stdin(Stdio::null());
        command.env_remove("LD_LIBRARY_PATH").env("MPIEXEC_TIMEOUT", seconds.to_string());
        command
    }

    /// Like [`mpiexec`](Self::mpiexec), for a program that opens sockets on the host's name. It gets
    /// a host of its own, which has only loopback.
    pub fn mpiexec_apart(&self, ranks: usize, seconds: u64) -> Command {
        let plain = self.mpiexec(ranks, seconds);
        if self.site.is_some() {
            return plain;
        }
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--net", "--uts", "sh", "-c"]);
        command.args([r#"ip link set lo up && hostname localhost && exec "$@""#, "sh"]);
        command.arg(plain.get_program()).args(plain.get_args()).stdin(Stdio::null());
        command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Runs a job. It is an error if the job loads an MPI library that is not Flint.
    pub fn run(&self, mpiexec: &mut Command) -> Result<Finished> {
        self.run_on("libmpi.so.12", mpiexec)
    }

    /// Like [`run`](Self::run), for a job that is to load this one of Flint's libraries.
    pub fn run_on(&self, library: &str, mpiexec: &mut Command) -> Result<Finished> {
        let logs = tempfile::tempdir()?;
        mpiexec.env("LD_DEBUG", "libs").env("LD_DEBUG_OUTPUT", logs.path().join("loader"));
        let (reader, writer) = io::pipe()?;
        let mut job = mpiexec.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // The command holds the pipe open until these are replaced.
        mpiexec.stdout(Stdio::null()).stderr(Stdio::null());
        let mut output = Vec::new();
        if (&reader).take(OUTPUT_LIMIT as u64).read_to_end(&mut output)? == OUTPUT_LIMIT {
            job.kill()?;
            output.extend(b"\n(stopped for printing too much)\n");
        }
        let status = job.wait()?;
        let output = String::from_utf8_lossy(&output).into_owned();

        let mut loaded = BTreeSet::new();
        for log in fs::read_dir(&logs)? {
            for library in mpi_libraries(&fs::read_to_string(log?.path())?) {
                loaded.insert(fs::canonicalize(library)?);
            }
        }
        let ours = self.prefix.join("lib").join(library).canonicalize()?;

        // A program that needs a symbol that Flint lacks fails before anything is initialised, and
        // one that was compiled to skip itself needs no MPI.
        let may_lack_mpi = !status.success() || output.starts_with("Test Skipped");
        ensure!(
            loaded.iter().eq([&ours]) || (loaded.is_empty() && may_lack_mpi),
            "{mpiexec:?} loaded {loaded:?}, not {ours:?}\n{output}"
        );
        Ok(Finished { status, output })
    }
}

impl Finished {
    /// The output and the exit status, for a failure's log.
    pub fn transcript(&self) -> String {
        format!("{}(mpiexec ended with {})\n", self.output, self.status)
    }
}

/// The MPI libraries that the dynamic loader initialised, according to its log.
fn mpi_libraries(log: &str) -> impl Iterator<Item = &str> {
    let paths = log.lines().filter_map(|line| Some(line.split_once("calling init: ")?.1));
    paths.filter(|path| path.rsplit('/').next().is_some_and(|name| name.starts_with("libmpi")))
}

#[cfg(test)]
mod tests {
    use super::mpi_libraries;

    #[test]
    fn finds_the_mpi_libraries_in_a_loader_log() {
        let log = "7:\ttrying file=/a/libmpi.so\n7:\tcalling init: /libmpi/libc.so.6\n\
                   7:\tcalling init: /b/libmpi.so.12\n7:\tcalling init: /c/libmpich.so\n";
        assert!(mpi_libraries(log).eq(["/b/libmpi.so.12", "/c/libmpich.so"]));
    }
}
