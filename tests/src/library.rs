//! The MPI libraries that a C test runs on.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::{build_folder, root, skip};

/// Flint's installation.
pub fn flint_prefix() -> &'static Path {
    static PREFIX: LazyLock<PathBuf> =
        LazyLock::new(|| env::var_os("FLINT_TEST_PREFIX").map_or_else(install, PathBuf::from));
    &PREFIX
}

fn install() -> PathBuf {
    let prefix = build_folder().join("flint");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["xtask", "install", "--profile", "checked", "--prefix"]);
    assert!(cargo.arg(&prefix).status().expect("cargo runs").success(), "cannot install Flint");
    prefix
}

/// MPICH's installation, if there is one.
pub fn mpich_prefix() -> Option<PathBuf> {
    env::var_os("FLINT_TEST_MPICH").map(PathBuf::from)
}

/// An MPI library with its header, compiler wrapper and launcher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// Flint's `libmpi.so.12`, with MPICH's ABI.
    Flint,
    /// Flint's `libmpi_abi.so.1`, with the standard ABI.
    FlintAbi,
    /// MPICH, which checks the tests.
    Mpich,
}

impl Library {
    /// Every library.
    pub const ALL: [Self; 3] = [Self::Flint, Self::FlintAbi, Self::Mpich];

    /// The name that ends a test's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flint => "flint",
            Self::FlintAbi => "flint_abi",
            Self::Mpich => "mpich",
        }
    }

    /// Whether the library is installed. Records a [`skip`] if it is not.
    pub fn require(self) -> bool {
        let installed = self != Self::Mpich || mpich_prefix().is_some();
        if !installed {
            skip("MPICH and its Hydra launcher");
        }
        installed
    }

    /// The folder that holds `bin`, `include` and `lib`.
    pub fn prefix(self) -> PathBuf {
        match self {
            Self::Mpich => mpich_prefix().expect("FLINT_TEST_MPICH is set"),
            Self::Flint | Self::FlintAbi => flint_prefix().to_owned(),
        }
    }

    /// The C compiler wrapper.
    pub fn mpicc(self) -> Command {
        let name = if self == Self::FlintAbi { "bin/mpicc_abi" } else { "bin/mpicc" };
        let mut command = Command::new(self.prefix().join(name));
        if self == Self::Mpich {
            // The wrapper's default is the compiler that built it.
            command.env("MPICH_CC", "cc");
            command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(self.prefix().join("lib"));
        }
        command
    }

    /// The launcher, with the flags that keep a job on this host.
    pub fn mpiexec(self) -> Command {
        let mut command = Command::new(self.prefix().join("bin/mpiexec"));
        if self == Self::Mpich {
            command.args(["-iface", "lo", "-hosts", "127.0.0.1", "-launcher", "fork"]);
            command.env("UCX_TLS", "self,sm");
            // Setting up UCX's allocator hooks takes most of a short run.
            command.env("UCX_MEM_EVENTS", "n");
            // Without this, a rank that waits keeps its core from the rank that it waits for.
            command.env("MPIR_CVAR_CH4_PROGRESS_THROTTLE", "1");
            command.env("MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT", "256");
        }
        command
    }
}
