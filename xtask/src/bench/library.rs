//! The libraries that are timed, and the benchmark's executable for each.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Result, ensure};
use flint_test_hosts::{Hosts, INTERFACE};
use tempfile::TempDir;

use super::rows::{Row, Setting};
use super::rust;
use crate::install::{self, Profile};
use crate::peers::{self, Peer};
use crate::workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Library {
    Flint,
    Peer(Peer),
    /// No MPI: `bench/bare.c`, which gives the floors.
    Bare,
}

impl Library {
    pub const ALL: [Self; 5] = [
        Self::Flint,
        Self::Peer(Peer::Mpich),
        Self::Peer(Peer::OpenMpi),
        Self::Peer(Peer::Intel),
        Self::Bare,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Flint => "Flint",
            Self::Peer(peer) => peer.name(),
            Self::Bare => "floor",
        }
    }

    fn key(self) -> &'static str {
        match self {
            Self::Flint => "flint",
            Self::Peer(peer) => peer.key(),
            Self::Bare => "floor",
        }
    }

    pub fn parse(key: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|library| library.key() == key);
        found.ok_or_else(|| format!("choose from {}", Self::ALL.map(Self::key).join(", ")))
    }

    /// The workload that this library runs for a row, if it takes part.
    pub fn workload(self, row: &Row) -> Option<&'static str> {
        match (self, row.setting) {
            (Self::Bare, Setting::Rust | Setting::RustTwin) => None,
            (Self::Bare, _) => row.floor(),
            (Self::Peer(_), _) if !row.has_peers() => None,
            (Self::Peer(Peer::OpenMpi | Peer::Intel), Setting::Stream) => None,
            _ => Some(row.workload),
        }
    }

    /// Fails unless `version`, from `MPI_Get_library_version`, is this library's.
    pub fn confirm(self, version: &str) -> Result<()> {
        match self {
            Self::Flint => ensure!(
                version.starts_with("Flint"),
                "expected Flint, but the library that answered is {version:?}"
            ),
            Self::Peer(peer) => peer.confirm(version)?,
            Self::Bare => {}
        }
        Ok(())
    }

    /// The library and setting whose build this pair uses. Python needs only the harness.
    fn build(self, setting: Setting) -> (Self, Setting) {
        match (self, setting) {
            (_, Setting::Python) => (Self::Bare, setting),
            (Self::Flint, Setting::StandardAbi) => (self, setting),
            (Self::Bare, Setting::TwoHosts(_)) => (self, Setting::TwoHosts(1)),
            (Self::Bare, _) => (self, Setting::Pair),
            (_, Setting::Rust | Setting::RustTwin) => (self, setting),
            (_, Setting::Serialized | Setting::Stream | Setting::TwoThreads) => {
                (self, Setting::Serialized)
            }
            _ => (self, Setting::Pair),
        }
    }
}

/// The compiled benchmarks.
pub struct Programs {
    flint: PathBuf,
    folder: TempDir,
}

impl Programs {
    /// Installs the libraries, except a Flint given by its prefix, and compiles what the rows need.
    pub fn build(libraries: &[Library], rows: &[Row], flint: Option<&Path>) -> Result<Self> {
        let own_prefix = workspace::target().join("bench");
        if flint.is_none() && libraries.contains(&Library::Flint) {
            install::install(&own_prefix, Profile::Release)?;
        }
        let flint = path::absolute(flint.unwrap_or(&own_prefix))?;
        let programs = Self { flint, folder: TempDir::new()? };

        let twins: Vec<_> = rows.iter().filter_map(Row::twin).collect();
        let mut builds = BTreeSet::new();
        for &library in libraries {
            builds.extend(rows.iter().chain(&twins).map(|row| library.build(row.setting)));
        }
        // It measures the distance for crowded ranks.
        let is_gauged = rows.iter().any(|row| row.setting.is_crowded());
        builds.extend(is_gauged.then_some((Library::Bare, Setting::Pair)));
        thread::scope(|scope| {
            let programs = &programs;
            let compile =
                |(library, setting)| scope.spawn(move || programs.compile(library, setting));
            let compilers: Vec<_> = builds.into_iter().map(compile).collect();
            compilers.into_iter().try_for_each(|thread| thread.join().expect("it does not panic"))
        })?;
        Ok(programs)
    }

    fn executable(&self, library: Library, setting: Setting) -> PathBuf {
        let (library, setting) = library.build(setting);
        self.folder.path().join(format!("{}-{setting:?}", library.key()))
    }

    fn compile(&self, library: Library, setting: Setting) -> Result<()> {
        let executable = self.executable(library, setting);
        if setting == Setting::Rust {
            fs::copy(rust::build(library)?, executable)?;
            return Ok(());
        }
        let mut compiler = match (library, setting) {
            (Library::Flint, Setting::StandardAbi) => {
                Command::new(self.flint.join("bin/mpicc_abi"))
            }
            (Library::Flint, _) => Command::new(self.flint.join("bin/mpicc")),
            (Library::Peer(peer), _) => peer.compiler()?,
            (Library::Bare, _) => Command::new("cc"),
        };
        let inputs: &[&str] = match library {
            _ if setting == Setting::Python => &["-shared", "-fPIC"],
            Library::Bare if setting.spans_hosts() => &["fabric.c", "-lfabric"],
            Library::Bare => &["bare.c", "collectives-bare.c", "files-bare.c", "windows-bare.c"],
            _ if setting == Setting::Serialized => &[
                "-pthread",
                "main.c",
                "spawn.c",
                "concurrent.c",
                "threads.c",
                "queues.c",
                if library == Library::Flint { "enqueue.c" } else { "worker.c" },
                "partitioned.c",
                "resources.c",
            ],
            _ => &[
                "main.c",
                "spawn.c",
                "workloads.c",
                "transfers.c",
                "matching.c",
                "datatypes.c",
                "communicators.c",
                "windows.c",
                "files.c",
                "collectives.c",
                "collectives-kernels.c",
                "resources.c",
            ],
        };
        compiler.current_dir(workspace::root().join("bench"));
        compiler.args(["-O3", "-march=native", "-Wall", "-Wextra", "-Werror"]);
        compiler.args((setting == Setting::RustTwin).then_some("-DCALLED_PAYLOAD"));
        compiler.args(["harness.c", "layouts.c"]);
        workspace::run(compiler.args(inputs).arg("-o").arg(executable))
    }

    /// The command that starts the benchmark on a library; its arguments are to be appended.
    pub fn launcher(&self, library: Library, setting: Setting) -> Result<Command> {
        let executable = self.executable(library, setting);
        let mut command = match library {
            Library::Bare => {
                let mut bare = Command::new(executable);
                bare.arg(setting.ranks().to_string());
                return Ok(bare);
            }
            Library::Peer(peer) => {
                let mut launcher = peer.launcher_for_threads(setting.ranks(), setting.threads())?;
                if setting == Setting::Stream {
                    launcher.env("MPIR_CVAR_CH4_RESERVE_VCIS", "1");
                }
                if setting == Setting::Spawning {
                    peer.allow_spawning(&mut launcher)?;
                }
                launcher
            }
            Library::Flint => {
                let mut shell = Command::new("sh");
                shell.args(["-c", r#"ulimit -n 1024 && exec "$@""#, "sh"]);
                shell.arg(self.flint.join("bin/mpiexec"));
                shell.args(["-n", &setting.ranks().to_string()]);
                shell.env("LD_LIBRARY_PATH", self.flint.join("lib"));
                shell
            }
        };
        if setting == Setting::Python {
            command.arg(peers::python_with_mpi4py()?);
            command.arg(workspace::root().join("bench/over_mpi4py.py"));
        }
        command.arg(executable);
        Ok(command)
    }

    /// Likewise on several hosts. Flint runs under `prterun`: MPICH's Hydra gives each rank a session,
    /// and where Linux schedules by session, such ranks cannot yield their CPU to each other.
    pub fn launcher_on(
        &self,
        hosts: &Hosts,
        library: Library,
        ranks_each: usize,
    ) -> Result<Command> {
        let mut command = match library {
            Library::Peer(peer) => peer.launcher_over_tcp(hosts, ranks_each)?,
            Library::Flint => {
                hosts.prterun(&Peer::OpenMpi.install()?.join("bin/prterun"), ranks_each)
            }
            Library::Bare => hosts.hydra(&Peer::Mpich.install()?.join("bin/mpiexec"), ranks_each),
        };
        if library == Library::Flint {
            command.env("LD_LIBRARY_PATH", self.flint.join("lib")).args(["-x", "LD_LIBRARY_PATH"]);
        }
        command.arg(self.executable(library, Setting::TwoHosts(ranks_each)));
        command.args((library == Library::Bare).then_some(INTERFACE));
        Ok(command)
    }
}
