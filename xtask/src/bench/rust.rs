//! The rows and targets of the Rust API, and the builds of `bench/rust` and `bench/rsmpi`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::library::Library;
use super::rows::{K, M, Quantity, Row, Setting, short};
use super::targets::{Goal, Target};
use crate::{peers, workspace};

const OPERATIONS: [(&str, &[usize]); 7] = [
    ("pingpong", &[8, 10_007, M]),
    ("rate", &[8]),
    ("bandwidth", &[100_003]),
    ("barrier", &[0]),
    ("bcast", &[8, 64 * K]),
    ("allreduce", &[8, 250_008]),
    ("alltoall", &[200, 250_008]),
];

pub fn rows() -> impl Iterator<Item = Row> {
    OPERATIONS.into_iter().flat_map(|(workload, sizes)| {
        sizes.iter().map(move |&size| {
            let name = format!("{workload}-rust/{}", short(size));
            Row { name, workload, size, setting: Setting::Rust, quantity: Quantity::Operation }
        })
    })
}

pub const TARGETS: [Target; 2] = [
    ("Rust against C", |row| row.setting == Setting::Rust, Goal::NearTwin(1.03)),
    ("C's ratio over Rust's", |row| row.setting == Setting::Rust, Goal::TwinsMargin(1.03)),
];

/// Builds the Rust benchmark, over rsmpi for a peer and else over this checkout's `flintmpi`.
/// Returns the executable.
pub fn build(library: Library) -> Result<PathBuf> {
    let mut cargo = workspace::cargo();
    cargo.args(["build", "--quiet", "--release", "--locked"]);
    let Library::Peer(peer) = library else {
        workspace::run(cargo.args(["--package", "flint-bench"]))?;
        return Ok(workspace::target().join("release/flint-bench"));
    };

    // A folder for each peer, since rsmpi does not notice a change of `MPICC`.
    let target = workspace::target().join("rsmpi").join(peer.key());
    cargo.args(["--manifest-path", "bench/rsmpi/Cargo.toml", "--target-dir"]).arg(&target);
    let mpicc = peer.compiler()?;
    cargo.env("MPICC", mpicc.get_program());
    cargo.envs(mpicc.get_envs().filter_map(|(name, value)| Some((name, value?))));
    // This libclang comes without `stddef.h` and its like.
    let headers = workspace::output(Command::new("cc").arg("-print-file-name=include"))?;
    cargo.env("BINDGEN_EXTRA_CLANG_ARGS", format!("-isystem '{}'", headers.trim()));
    workspace::run(cargo.env("LIBCLANG_PATH", peers::libclang()?))?;
    Ok(target.join("release/rsmpi-bench"))
}
