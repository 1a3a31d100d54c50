//! Tests that run real processes against an installed Flint.
//!
//! Each `NAME.c` or folder `NAME/` in `tests/c` is one program of named cases
//! (see `tests/c/support/check.h`). The `cases` driver finds them and runs each on every
//! [`Library`], so a new C test needs no Rust. A test that watches a job from outside uses [`Job`].
//!
//! `cargo xtask test` sets the variables below. Under a plain `cargo test` they may be unset.
//!
//! | variable | meaning | when unset |
//! | --- | --- | --- |
//! | `FLINT_TEST_PREFIX` | the installation to test | the harness installs one |
//! | `FLINT_TEST_MPICH` | MPICH's prefix | tests that need MPICH are skipped |
//! | `FLINT_TEST_OPENMPI` | Open MPI's prefix | tests that need prterun are skipped |
//! | `FLINT_TEST_HOSTS`, `FLINT_TEST_HOST_LIST` | the script that enters test hosts, and their names | jobs run on this host |
//! | `FLINT_TEST_LONG` | run soaks and huge buffers too | they are left out |
//! | `FLINT_TEST_SKIPS` | a file that gets a line for each skipped test | skips are only printed |
#![forbid(unsafe_code)]

mod compile;
mod hosts;
mod job;
mod library;
mod program;
mod running;
mod scenario;
mod standin;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub use flint_test_hosts::{require_fabric, skip};
pub use hosts::{across_hosts, require_hosts};
pub use hosts::{require_hydra, require_prterun, require_slurm};
pub use job::Job;
pub use library::{Library, flint_prefix, mpich_prefix};
pub use program::{Case, Program};
pub use running::{Outcome, Running};
pub use scenario::Scenario;
pub use standin::{require_standin, standin_variables};

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests lie inside the workspace")
}

/// The folder for what the tests build.
pub fn build_folder() -> PathBuf {
    let folder =
        root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join("test");
    fs::create_dir_all(&folder).expect("the build folder can be made");
    folder
}

/// Whether soaks and huge buffers are wanted.
pub fn long() -> bool {
    env::var_os("FLINT_TEST_LONG").is_some()
}

/// Tries the command `probe`. If it fails, records a [`skip`] for `tool` and returns false.
pub fn require(tool: &str, probe: &[&str]) -> bool {
    let status = Command::new(probe[0])
        .args(&probe[1..])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
    let works = status.is_ok_and(|status| status.success());
    if !works {
        skip(tool);
    }
    works
}

/// Turns each `fn name(library) { .. }` into one test for each of Flint's ABIs.
#[macro_export]
macro_rules! on_both_abis {
    ($($(#[$meta:meta])* fn $name:ident($library:ident) $body:block)*) => {$(
        $(#[$meta])*
        fn $name($library: $crate::Library) $body

        mod $name {
            #[test]
            fn flint() {
                super::$name($crate::Library::Flint);
            }

            #[test]
            fn flint_abi() {
                super::$name($crate::Library::FlintAbi);
            }
        }
    )*};
}
