//! `cargo xtask install`: builds the libraries and tools, and lays them out under a prefix.
//!
//! Nothing installed records the prefix, so it can be moved.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, thread};

use anyhow::{Context, Result};

use crate::workspace::{self, cargo, root, target};

/// One ABI's library.
struct Library {
    abi: &'static str,
    soname: &'static str,
    /// The name that `-l` finds.
    link_name: &'static str,
    /// The folder of its headers.
    include: &'static str,
}

const LIBRARIES: [Library; 2] = [
    Library { abi: "mpich", soname: "libmpi.so.12", link_name: "libmpi.so", include: "include" },
    Library {
        abi: "standard",
        soname: "libmpi_abi.so.1",
        link_name: "libmpi_abi.so",
        include: "include/mpi_abi",
    },
];

/// Each program, and its other names.
const PROGRAMS: [(&str, &[&str]); 3] = [
    ("mpiexec", &["mpirun"]),
    ("mpicc", &["mpicxx", "mpic++", "mpicc_abi", "mpicxx_abi"]),
    ("flint", &[]),
];

/// How the installed libraries are compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Profile {
    /// Fully optimised
    Release,
    /// With assertions on, and quick to rebuild
    Checked,
}

impl Profile {
    fn name(self) -> &'static str {
        match self {
            Self::Release => "release",
            Self::Checked => "checked",
        }
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// The folder to install into
    #[arg(long)]
    prefix: PathBuf,
    /// How to compile
    #[arg(long, value_enum, default_value_t = Profile::Release)]
    profile: Profile,
}

pub fn run(args: &Args) -> Result<()> {
    install(&args.prefix, args.profile)
}

/// Builds Flint and installs it under `prefix`.
pub fn install(prefix: &Path, profile: Profile) -> Result<()> {
    fs::create_dir_all(prefix).with_context(|| format!("cannot create {prefix:?}"))?;
    let built = target().join(profile.name());
    fs::create_dir_all(&built)?;
    // Cargo's own lock ends before the link step.
    let lock = File::create(built.join(".install-lock"))?;
    lock.lock()?;

    let mut build = cargo();
    build.args(["build", "--profile", profile.name(), "--package", "flint-cli"]);
    build.arg("--features=wrappers");
    build.args(LIBRARIES.map(|library| format!("--package=flint-capi-{}", library.abi)));
    workspace::run(&mut build)?;
    thread::scope(|scope| {
        let links = LIBRARIES.each_ref().map(|it| scope.spawn(|| it.link(&built, profile)));
        links.into_iter().try_for_each(|link| link.join().expect("linking does not panic"))
    })?;

    for library in &LIBRARIES {
        let generated = root().join(format!("crates/capi-{}/generated", library.abi));
        for header in ["mpi.h", "stream-triggering.h"] {
            copy(&generated.join(header), &prefix.join(library.include).join(header))?;
        }
        copy(&built.join(library.soname), &prefix.join("lib").join(library.soname))?;
        alias(library.soname, &prefix.join("lib").join(library.link_name))?;
    }
    // An empty archive, so that MPI Advance's `-lstream-triggering` links with either ABI.
    let archive = prefix.join("lib/libstream-triggering.a");
    replace(&archive, |temporary| Ok(fs::write(temporary, "!<arch>\n")?))?;
    for (program, aliases) in PROGRAMS {
        copy(&built.join(program), &prefix.join("bin").join(program))?;
        aliases.iter().try_for_each(|name| alias(program, &prefix.join("bin").join(name)))?;
    }
    Ok(())
}

impl Library {
    /// Makes the shared library from cargo's static one. Cargo cannot make it: the version script
    /// that rustc gives a `cdylib` hides the weak `MPI_` aliases.
    fn link(&self, built: &Path, profile: Profile) -> Result<()> {
        let archive = built.join(format!("libflint_capi_{}.a", self.abi));
        let exports = root().join("api/exports.map");
        let library = built.join(self.soname);
        let modified = |path: &Path| fs::metadata(path)?.modified();
        let recipe = root().join(file!());
        let newest_input = modified(&archive)?.max(modified(&exports)?).max(modified(&recipe)?);
        if modified(&library).is_ok_and(|linked| linked > newest_input) {
            return Ok(());
        }
        replace(&library, |output| {
            let mut cc = Command::new(env::var_os("CC").unwrap_or("cc".into()));
            cc.arg("-shared").arg("-o").arg(output).arg(format!("-Wl,-soname,{}", self.soname));
            cc.arg("-Wl,--whole-archive").arg(&archive).arg("-Wl,--no-whole-archive");
            cc.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(&exports);
            // Never unloaded, since a service thread may outlive `dlclose`.
            cc.arg("-Wl,--gc-sections,-O1,-z,defs,-z,relro,-z,now,-z,noexecstack,-z,nodelete");
            // libc is then the only library that each rank has to load.
            cc.args(["-static-libgcc", "-Wl,--as-needed", "-lpthread", "-ldl", "-lrt", "-lm"]);
            cc.args((profile == Profile::Release).then_some("-Wl,--strip-debug"));
            workspace::run(&mut cc)
        })
    }
}

/// Copies a file with its time, unless that copy is already there.
fn copy(from: &Path, to: &Path) -> Result<()> {
    let stamp = |path| fs::metadata(path).and_then(|data| Ok((data.modified()?, data.len())));
    let source = stamp(from).with_context(|| format!("cannot read {from:?}"))?;
    if stamp(to).is_ok_and(|copy| copy == source) {
        return Ok(());
    }
    replace(to, |temporary| {
        fs::copy(from, temporary)?;
        Ok(File::open(temporary)?.set_modified(source.0)?)
    })
}

/// Makes `link` another name for its neighbour `name`.
fn alias(name: &str, link: &Path) -> Result<()> {
    replace(link, |temporary| Ok(symlink(name, temporary)?))
}

/// Lets `write` make a file, and renames it to `path`: a running job keeps the old file, and
/// nobody sees half of the new one.
fn replace(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let temporary = path.with_added_extension(format!("{}.tmp", process::id()));
    let attempt = || -> Result<()> {
        fs::create_dir_all(path.parent().expect("installed files lie in folders"))?;
        write(&temporary)?;
        Ok(fs::rename(&temporary, path)?)
    };
    let result = attempt().inspect_err(|_| drop(fs::remove_file(&temporary)));
    result.with_context(|| format!("cannot write {path:?}"))
}
