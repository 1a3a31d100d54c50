//! The MPI libraries that Flint is compared with: how to install, compile for and launch each.
//! Also mpi4py, which runs over any of them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Context, Result, ensure};
use flint_test_hosts::{Hosts, INTERFACE};

use crate::workspace;

/// Written last, with the pinned packages in it, so that an interrupted or outdated install
/// does not count.
const RECEIPT: &str = "installed-packages";

/// Keeps the Hydra launcher of MPICH and Intel MPI on this host and on loopback.
const HYDRA_ON_LOOPBACK: [&str; 6] = ["-iface", "lo", "-hosts", "127.0.0.1", "-launcher", "fork"];

/// Without these MPICH spins, and each step of ranks that share a CPU takes a time slice.
const MPICH_YIELDS: [(&str, &str); 2] = [
    ("MPIR_CVAR_CH4_PROGRESS_THROTTLE", "1"),
    ("MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT", "1"),
];

/// The pinned version of mpi4py.
pub const MPI4PY_VERSION: &str = "4.1.2";
pub const NUMPY_VERSION: &str = "2.4.6";
const LIBCLANG_VERSION: &str = "18.1.8";

/// Another MPI library, at a pinned version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Peer {
    Mpich,
    OpenMpi,
    Intel,
}

impl Peer {
    /// The name for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mpich => "MPICH",
            Self::OpenMpi => "Open MPI",
            Self::Intel => "Intel MPI",
        }
    }

    /// The name for folders and command lines.
    pub fn key(self) -> &'static str {
        match self {
            Self::Mpich => "mpich",
            Self::OpenMpi => "openmpi",
            Self::Intel => "intel",
        }
    }

    /// The pinned version.
    pub fn version(self) -> &'static str {
        match self {
            Self::Mpich => "5.0.2",
            Self::OpenMpi => "5.0.11",
            Self::Intel => "2021.18.1",
        }
    }

    fn packages(self) -> Vec<String> {
        let names: &[&str] = match self {
            Self::Mpich | Self::OpenMpi => &[self.key()],
            Self::Intel => &["impi-rt", "impi-devel"],
        };
        names.iter().map(|name| format!("{name}=={}", self.version())).collect()
    }

    fn prefix(self) -> Result<PathBuf> {
        Ok(workspace::cache()?.join("peers").join(self.key()))
    }

    /// The prefix of a complete install of the pinned version, if there is one.
    pub fn installed(self) -> Option<PathBuf> {
        let prefix = self.prefix().ok()?;
        holds(&prefix, &self.packages()).then_some(prefix)
    }

    /// Installs this peer unless it is installed, and returns its prefix.
    pub fn install(self) -> Result<PathBuf> {
        let prefix = self.prefix()?;
        provide(&prefix, &self.packages(), || self.download(&prefix))?;
        Ok(prefix)
    }

    fn download(self, prefix: &Path) -> Result<()> {
        if self == Self::Intel {
            create_python_environment(prefix, &self.packages())
        } else {
            create_conda_environment(prefix, &self.packages())
        }
    }

    /// The peer's `mpicc` over the system's C compiler. Installs the peer if need be.
    pub fn compiler(self) -> Result<Command> {
        let prefix = self.install()?;
        let mut command = Command::new(prefix.join("bin/mpicc"));
        match self {
            Self::Mpich => command.env("MPICH_CC", "cc"),
            Self::OpenMpi => command.env("OMPI_CC", "cc"),
            Self::Intel => command.env("I_MPI_ROOT", &prefix),
        };
        Ok(command)
    }

    /// The peer's `mpiexec` for `ranks` ranks over shared memory; the program is to be appended.
    /// Installs the peer if need be.
    ///
    /// Ranks are bound to cores while this thread may use enough CPUs. Beyond that they give up
    /// their CPU while they wait.
    pub fn launcher(self, ranks: usize) -> Result<Command> {
        self.launcher_for_threads(ranks, ranks)
    }

    /// Like [`Self::launcher`], for ranks that have `threads` busy threads between them.
    pub fn launcher_for_threads(self, ranks: usize, threads: usize) -> Result<Command> {
        let prefix = self.install()?;
        let crowded = threads > thread::available_parallelism()?.get();
        let mut command = Command::new(prefix.join("bin/mpiexec"));
        command.env("LD_LIBRARY_PATH", prefix.join("lib"));
        match self {
            Self::Mpich => {
                command.env("UCX_TLS", "self,sm");
                // It binds nothing by default, and with any `-bind-to` it cannot spawn.
                command
                    .args(HYDRA_ON_LOOPBACK)
                    .args(["-bind-to", "core"].iter().filter(|_| !crowded));
                command.envs(MPICH_YIELDS.into_iter().filter(|_| crowded));
            }
            Self::OpenMpi => {
                command.args(["--allow-run-as-root", "--oversubscribe"]);
                // Crowded ranks too are quicker when they are bound.
                command.args(["--map-by", "core", "--bind-to", "core:overload-allowed"]);
                command.env("OMPI_MCA_btl", "self,sm");
                let yields = if crowded { "1" } else { "0" };
                let settings = [("pml", "ob1"), ("osc", "^ucx"), ("mpi_yield_when_idle", yields)];
                for (name, value) in settings {
                    command.args(["--mca", name, value]);
                }
            }
            // Intel MPI binds its ranks, and yields when they are crowded, by default.
            Self::Intel => {
                command.env("I_MPI_ROOT", &prefix).env("I_MPI_FABRICS", "shm");
                command.args(HYDRA_ON_LOOPBACK);
                // It does not count threads. With this they call `sched_yield`.
                if crowded && threads > ranks {
                    command.env("I_MPI_THREAD_YIELD", "2");
                }
            }
        }
        command.args(["-n", &ranks.to_string()]);
        Ok(command)
    }

    /// Adds to a launcher what the peer needs to connect jobs, which none does through shared memory.
    pub fn allow_spawning(self, launcher: &mut Command) -> Result<()> {
        launcher.envs([("FI_PROVIDER", "tcp"), ("FI_TCP_IFACE", "lo")]);
        match self {
            Self::Mpich => launcher.env("MPIR_CVAR_CH4_NETMOD", "ofi"),
            Self::OpenMpi => launcher
                .envs([("OMPI_MCA_btl", "self,sm,tcp"), ("OMPI_MCA_btl_tcp_if_include", "lo")]),
            Self::Intel => {
                launcher.env("FI_PROVIDER_PATH", self.install()?.join("lib"));
                launcher.envs([("I_MPI_FABRICS", "shm:ofi"), ("I_MPI_SPAWN", "on")])
            }
        };
        Ok(())
    }

    /// The peer's `mpiexec` for `hosts` that have one CPU each: shared memory within a host, and its
    /// quickest way over TCP between them. The program is to be appended.
    pub fn launcher_over_tcp(self, hosts: &Hosts, ranks_each: usize) -> Result<Command> {
        let (prefix, crowded) = (self.install()?, ranks_each > 1);
        let (mpiexec, libraries) = (prefix.join("bin/mpiexec"), prefix.join("lib"));
        let mut command = match self {
            Self::Mpich | Self::Intel => hosts.hydra(&mpiexec, ranks_each),
            Self::OpenMpi => hosts.prterun(&mpiexec, ranks_each),
        };
        command.env("LD_LIBRARY_PATH", &libraries);
        match self {
            // UCX is quicker than its libfabric in most rows.
            Self::Mpich => {
                command.env("MPIR_CVAR_CH4_NETMOD", "ucx");
                command.envs([("UCX_TLS", "self,sm,tcp"), ("UCX_NET_DEVICES", INTERFACE)]);
                command.envs(MPICH_YIELDS.into_iter().filter(|_| crowded));
            }
            Self::OpenMpi => {
                let settings = [
                    ("pml", "ob1"),
                    ("btl", "self,sm,tcp"),
                    ("btl_tcp_if_include", INTERFACE),
                    ("osc", "^ucx"),
                    ("mpi_yield_when_idle", if crowded { "1" } else { "0" }),
                ];
                command.args(["-x", "LD_LIBRARY_PATH"]);
                command.args(settings.iter().flat_map(|&(name, value)| ["--mca", name, value]));
            }
            Self::Intel => {
                command.env("I_MPI_ROOT", &prefix).env("FI_PROVIDER_PATH", &libraries);
                command.env("I_MPI_FABRICS", if crowded { "shm:ofi" } else { "ofi" });
                command.envs([("FI_PROVIDER", "tcp"), ("FI_TCP_IFACE", INTERFACE)]);
                command.env("I_MPI_PIN", "0");
                if crowded {
                    command.envs([("I_MPI_THREAD_YIELD", "2"), ("I_MPI_SPIN_COUNT", "1")]);
                }
            }
        }
        Ok(command)
    }

    /// Fails unless `answer`, from `MPI_Get_library_version`, is this peer's at its pinned version.
    pub fn confirm(self, answer: &str) -> Result<()> {
        let expected = match self {
            Self::Mpich => format!("MPICH Version: {}", self.version()),
            Self::OpenMpi => format!("Open MPI v{}", self.version()),
            // Its answer leaves out the patch level.
            Self::Intel => {
                let (release, _) = self.version().rsplit_once('.').expect("it has three parts");
                format!("Intel(R) MPI Library {release}")
            }
        };
        let answer = answer.split_whitespace().collect::<Vec<_>>().join(" ");
        let rest = answer.strip_prefix(&expected);
        ensure!(
            rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit())),
            "expected {expected}, but the library that answered is {answer:?}"
        );
        Ok(())
    }
}

/// The interpreter of a virtual environment that has PyPI's wheels of mpi4py and NumPy and no MPI
/// library, so that the launcher decides which one is loaded. Installs it if need be.
pub fn python_with_mpi4py() -> Result<PathBuf> {
    let prefix = workspace::cache()?.join("peers/mpi4py");
    let packages = [format!("mpi4py=={MPI4PY_VERSION}"), format!("numpy=={NUMPY_VERSION}")];
    provide(&prefix, &packages, || create_python_environment(&prefix, &packages))?;
    Ok(prefix.join("bin/python"))
}

/// The folder of a libclang, which rsmpi needs to read a peer's header. Installs it if need be.
pub fn libclang() -> Result<PathBuf> {
    let prefix = workspace::cache()?.join("peers/libclang");
    let packages = [format!("libclang13=={LIBCLANG_VERSION}")];
    provide(&prefix, &packages, || create_conda_environment(&prefix, &packages))?;
    Ok(prefix.join("lib"))
}

/// Has `install` put `packages` in a new folder of the cache, unless they are there.
pub fn provide(
    folder: &Path,
    packages: &[String],
    install: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let _lock = lock(folder)?;
    if !holds(folder, packages) {
        eprintln!("Installing {} in {}", packages.join(" "), folder.display());
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        install()?;
        fs::write(folder.join(RECEIPT), packages.join("\n"))?;
    }
    Ok(())
}

/// Keeps other checkouts away from a part of the cache until the result is dropped.
pub fn lock(part: &Path) -> Result<File> {
    fs::create_dir_all(part.parent().expect("it lies in the cache"))?;
    let file = File::create(part.with_added_extension("lock"))?;
    file.lock()?;
    Ok(file)
}

fn holds(folder: &Path, packages: &[String]) -> bool {
    fs::read_to_string(folder.join(RECEIPT)).is_ok_and(|receipt| receipt.lines().eq(packages))
}

/// Makes an environment that has these packages from conda-forge.
pub fn create_conda_environment(prefix: &Path, packages: &[String]) -> Result<()> {
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
    workspace::run(micromamba.arg(prefix).args(packages))
        .with_context(|| format!("cannot install {}, which needs micromamba", packages.join(" ")))
}

/// Makes a virtual environment that has these wheels.
pub fn create_python_environment(prefix: &Path, wheels: &[String]) -> Result<()> {
    workspace::run(Command::new("python3").args(["-m", "venv"]).arg(prefix))
        .context("python3, with its venv module, must be on PATH")?;
    let mut pip = Command::new(prefix.join("bin/pip"));
    workspace::run(pip.args(["install", "--quiet", "--only-binary", ":all:"]).args(wheels))
}

#[cfg(test)]
mod tests {
    use super::Peer;

    #[test]
    fn a_peer_confirms_only_its_own_library_and_version() {
        assert!(Peer::Mpich.confirm("MPICH Version:      5.0.2\nMPICH Release date:").is_ok());
        assert!(Peer::Mpich.confirm("MPICH Version:      5.0.21").is_err());
        assert!(Peer::Mpich.confirm("Flint 0.1.0").is_err());
        assert!(Peer::OpenMpi.confirm("Open MPI v5.0.11, package: Open MPI").is_ok());
        assert!(Peer::Intel.confirm("Intel(R) MPI Library 2021.18 for Linux* OS").is_ok());
        assert!(Peer::Intel.confirm("MPICH Version: 5.0.2").is_err());
    }
}
