//! Fetches MPICH's test suite into the cache, and builds it once against MPICH's own header.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Context, Result, ensure};

use crate::peers::{Peer, lock};
use crate::workspace;

const DEBIAN_RELEASE: &str = "trixie";
const VERSION: &str = "4.3.0+really4.2.1";
const SHA256: &str = "336c6609d6f9f5b6a668d9d8654f26eb381552de08ff853f41e6af27f5a99b9f";

/// Makes the suite ready for [`build`], and returns its top folder.
pub fn prepare() -> Result<PathBuf> {
    let home = workspace::cache()?.join("suites").join(format!("mpich-{VERSION}"));
    let _lock = lock(&home)?;
    fs::create_dir_all(&home)?;

    let suite = home.join(format!("mpich-{VERSION}/test/mpi"));
    once(&home, "download", || download(&home))?;
    once(&home, "configure", || {
        let mpicc = Peer::Mpich.compiler()?.get_program().to_owned();
        let mut configure = Command::new(suite.join("configure"));
        configure.args(["--disable-fortran", "--disable-cxx"]).env("CC", mpicc);
        logged(configure.env("MPIEXEC", "mpiexec"), &suite)
    })?;
    for part in ["dtpools", "util"] {
        once(&home, &format!("make {part}"), || make(&suite.join(part), &[]))?;
    }
    Ok(suite)
}

/// Builds those of a folder's `programs` that are not built yet.
pub fn build(folder: &Path, programs: &[&str]) -> Result<()> {
    let _lock = lock(folder)?;
    let missing = programs.iter().filter(|program| !folder.join(program).exists()).count();
    if missing > 0 {
        eprintln!("Building {missing} of the programs in {}", folder.display());
        make(folder, programs)?;
    }
    Ok(())
}

fn make(folder: &Path, targets: &[&str]) -> Result<()> {
    let jobs = format!("-j{}", thread::available_parallelism()?);
    logged(Command::new("make").arg(jobs).args(targets), folder)
}

/// Does a step unless an earlier run finished it.
fn once(home: &Path, step: &str, action: impl FnOnce() -> Result<()>) -> Result<()> {
    let receipt = home.join(format!("done-{}", step.replace([' ', '/'], "-")));
    if !receipt.exists() {
        eprintln!("Preparing MPICH's test suite: {step}");
        action().with_context(|| format!("cannot prepare MPICH's test suite ({step})"))?;
        fs::write(receipt, "")?;
    }
    Ok(())
}

/// Runs a build step over MPICH, with its output in a file.
fn logged(command: &mut Command, folder: &Path) -> Result<()> {
    // The wrapper needs its variables. `configure` runs a program, which needs the launcher's.
    for tool in [Peer::Mpich.compiler()?, Peer::Mpich.launcher(1)?] {
        command.envs(tool.get_envs().filter_map(|(name, value)| Some((name, value?))));
    }
    let path = folder.join("build.log");
    let log = File::create(&path)?;
    command.current_dir(folder).stdout(log.try_clone()?).stderr(log);
    workspace::run(command).with_context(|| format!("see {}", path.display()))
}

/// Asks the system's Debian mirror for the source, with lists of its own so that it needs no root.
fn download(home: &Path) -> Result<()> {
    let apt = tempfile::tempdir_in(home)?;
    let keys = "/usr/share/keyrings/debian-archive-keyring.gpg";
    let source = format!("deb-src [signed-by={keys}] {} {DEBIAN_RELEASE} main\n", mirror()?);
    fs::write(apt.path().join("sources.list"), source)?;
    for folder in ["parts", "lists/partial", "cache/archives/partial"] {
        fs::create_dir_all(apt.path().join(folder))?;
    }
    let places = [
        ("Etc::SourceList", "sources.list"),
        ("Etc::SourceParts", "parts"),
        ("State::Lists", "lists"),
        ("Cache", "cache"),
    ];
    let options =
        places.map(|(key, name)| format!("-oDir::{key}={}", apt.path().join(name).display()));
    for action in [&["update"][..], &["source", "--download-only", "mpich"]] {
        workspace::run(
            Command::new("apt-get").arg("-qq").args(&options).args(action).current_dir(&apt),
        )?;
    }

    let archive = apt.path().join(format!("mpich_{VERSION}.orig.tar.xz"));
    let sum = workspace::output(Command::new("sha256sum").arg(&archive))?;
    ensure!(sum.starts_with(SHA256), "the archive is not the pinned one: {sum}");
    workspace::run(Command::new("tar").arg("-xf").arg(&archive).current_dir(home))
}

fn mirror() -> Result<String> {
    let mut targets = Command::new("apt-get");
    targets.args(["indextargets", "--format", "$(REPO_URI)", "Label: Debian"]);
    let mirrors = workspace::output(&mut targets)?;
    let mirror = mirrors.lines().next().map(String::from);
    mirror.context("apt knows no Debian mirror; this suite needs Debian, after `apt-get update`")
}
