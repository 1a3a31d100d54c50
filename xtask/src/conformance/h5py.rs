//! Parallel h5py from conda-forge writes a file on Flint, and serial h5py reads it back.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::job::Flint;
use crate::{peers, workspace};

const VERSION: &str = "3.16.0";
const SCRIPT: &str = "xtask/src/conformance/h5py_check.py";
/// Ranks, and which of them pretend to share a host.
const JOBS: [(usize, Option<&str>); 4] = [(1, None), (2, None), (5, None), (4, Some("2"))];

/// Returns what went wrong.
pub fn run(flint: &Flint) -> Result<Vec<String>> {
    let (parallel, serial) = (parallel_python()?, serial_python()?);
    let (script, mut faults) = (workspace::root().join(SCRIPT), Vec::new());
    let jobs =
        Vec::from_iter(JOBS.into_iter().filter(|job| job.1.is_none() || flint.site.is_none()));
    for &(ranks, hosts) in &jobs {
        let folder = tempfile::tempdir()?;
        let (file, mut mpiexec) = (folder.path().join("check.h5"), flint.mpiexec(ranks, 120));
        mpiexec.envs(hosts.map(|blocks| ("FLINT_PRETEND_HOSTS", blocks)));
        // Conda's programs have an RPATH, which outranks the launcher's library path.
        let mut preload = std::ffi::OsString::from("LD_PRELOAD=");
        preload.push(flint.prefix.join("lib/libmpi.so.12"));
        mpiexec.arg("env").arg(preload).arg(&parallel).arg(&script).arg("write").arg(&file);
        let job = flint.run(&mut mpiexec)?;
        let read = Command::new(&serial).arg(&script).arg("read").arg(&file).output()?;

        let name = format!("h5py on {ranks} ranks{}", hosts.map_or("", |_| " of two hosts"));
        if job.status.success() && read.status.success() {
            println!("ok      {name}");
        } else {
            println!(
                "FAILED  {name}\n{}{}",
                job.transcript(),
                String::from_utf8_lossy(&read.stderr)
            );
            faults.push(format!("{name} did not write a right file"));
        }
    }
    println!("h5py: {} passed, {} failed", jobs.len() - faults.len(), faults.len());
    Ok(faults)
}

fn parallel_python() -> Result<PathBuf> {
    let prefix = workspace::cache()?.join("suites/h5py-parallel");
    let packages = [format!("h5py={VERSION}=mpi_mpich*"), "mpich".into()];
    peers::provide(&prefix, &packages, || peers::create_conda_environment(&prefix, &packages))?;
    Ok(prefix.join("bin/python"))
}

fn serial_python() -> Result<PathBuf> {
    let prefix = workspace::cache()?.join("suites/h5py-serial");
    let packages = [format!("h5py=={VERSION}")];
    peers::provide(&prefix, &packages, || peers::create_python_environment(&prefix, &packages))?;
    Ok(prefix.join("bin/python"))
}
