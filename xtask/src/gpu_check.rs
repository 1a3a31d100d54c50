//! `cargo xtask gpu-check`: one archive that tests and times Flint on a machine with a GPU.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::install::{Profile, install};
use crate::peers;
use crate::workspace::{self, root, target};

const NAME: &str = "flint-gpu-check";
const MOST_BYTES: u64 = 60_000_000;
/// Compiled on the other machine, so they keep their paths.
const SOURCES: [&str; 5] =
    ["bench/gpu", "examples/halo_cuda.cu", "tests/c/gpu", "tests/c/support", "tests/cuda"];
const NVCC: [&str; 2] = ["cuda-nvcc-impl==12.9.86", "cuda-cudart-static==12.9.79"];

#[derive(clap::Args)]
pub struct Args {
    /// Then unpack the bundle and run it on the stand-in for the driver; downloads nvcc
    #[arg(long)]
    rehearse: bool,
    /// Rehearse only the cases whose names contain this
    #[arg(requires = "rehearse")]
    filter: Option<String>,
    /// How to compile the libraries
    #[arg(long, value_enum, default_value_t = Profile::Release)]
    profile: Profile,
}

pub fn run(args: &Args) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join(NAME);
    install(&folder.join("flint"), args.profile)?;
    let mut copy = Command::new("cp");
    copy.current_dir(root()).args(["--recursive", "--parents"]).args(SOURCES);
    workspace::run(copy.arg(&folder))?;
    fs::write(folder.join("check.py"), include_str!("gpu_check/check.py"))?;

    let bundle = target().join(format!("{NAME}.tar.gz"));
    workspace::run(tar("-czf", &bundle, scratch.path()).args(["--owner=0", "--group=0", NAME]))?;
    let bytes = fs::metadata(&bundle)?.len();
    ensure!(bytes < MOST_BYTES, "the bundle has {bytes} bytes, and the limit is {MOST_BYTES}");
    println!("{} ({:.1} MB). On the machine with the GPU:", bundle.display(), bytes as f64 / 1e6);
    println!("    tar xf {NAME}.tar.gz && python3 {NAME}/check.py");
    if args.rehearse { rehearse(&bundle, args.filter.as_deref()) } else { Ok(()) }
}

fn tar(mode: &str, archive: &Path, folder: &Path) -> Command {
    let mut tar = Command::new("tar");
    tar.arg(mode).arg(archive).arg("-C").arg(folder);
    tar
}

fn rehearse(bundle: &Path, filter: Option<&str>) -> Result<()> {
    let standin = target().join("test/cuda");
    ensure!(
        standin.join("libcuda.so.1").exists(),
        "the stand-in is not built; `cargo xtask test gpu::` builds it"
    );
    let scratch = tempfile::tempdir()?;
    workspace::run(&mut tar("-xf", bundle, scratch.path()))?;
    let mut path = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    path.push(install_nvcc()?.join("bin"));

    let mut check = Command::new("python3");
    check.arg(scratch.path().join(NAME).join("check.py")).args(filter);
    check.args(["--rehearsal", "--jobs=2", "--logs"]).arg(target().join("gpu-check-logs"));
    workspace::run(check.env("PATH", env::join_paths(path)?).env("LD_LIBRARY_PATH", standin))
}

fn install_nvcc() -> Result<PathBuf> {
    let (prefix, packages) = (workspace::cache()?.join("nvcc"), NVCC.map(String::from));
    peers::provide(&prefix, &packages, || peers::create_conda_environment(&prefix, &packages))?;
    Ok(prefix)
}
