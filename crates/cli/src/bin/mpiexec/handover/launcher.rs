//! The launchers for several hosts: finding one, and its spelling of a placement.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};
use flint_job::{Options, Tag};
use rustix::fs::{Access, MemfdFlags, access, memfd_create};

use crate::placement::Round;

/// What the command line says about the launcher.
#[derive(Default)]
pub struct Choice {
    /// The value of `-launcher`.
    pub name: Option<String>,
    /// The program that takes the place of ssh.
    pub remote_shell: Option<OsString>,
    /// The interface for the launcher's own traffic.
    pub interface: Option<OsString>,
    /// Passed to prterun alone.
    pub prterun_flags: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Srun,
    Hydra,
    Prterun,
}

impl Kind {
    fn program(self) -> &'static str {
        match self {
            Kind::Srun => "srun",
            Kind::Hydra => "mpiexec.hydra",
            Kind::Prterun => "prterun",
        }
    }

    /// The flags that make a rank's death end the job, or not.
    fn on_death(self, goes_on: bool) -> &'static [&'static str] {
        match (self, goes_on) {
            (Kind::Srun, false) => &["--kill-on-bad-exit"],
            (Kind::Srun, true) => &["--kill-on-bad-exit=0"],
            (Kind::Hydra, true) => &["-disable-auto-cleanup"],
            (Kind::Prterun, true) => &["--runtime-options", "recoverable"],
            (_, false) => &[],
        }
    }
}

pub struct Launcher {
    kind: Kind,
    pub path: PathBuf,
}

impl Launcher {
    pub fn find(choice: &Choice) -> Result<Launcher> {
        use Kind::{Hydra, Prterun, Srun};
        let kinds: &[Kind] = match choice.name.as_deref() {
            None if env::var_os("SLURM_JOB_ID").is_some() => &[Srun, Hydra, Prterun],
            None | Some("ssh" | "rsh") => &[Hydra, Prterun],
            Some("srun" | "slurm") => &[Srun],
            Some("prterun" | "prte") => &[Prterun],
            Some("hydra" | "fork" | "ll" | "lsf" | "sge" | "pbs") => &[Hydra],
            Some(other) => bail!("-launcher: `{other}` is not one of srun, hydra, prterun, ssh"),
        };
        let (own, path) = (env::current_exe()?, env::var_os("PATH").unwrap_or_default());
        let search = |&kind: &Kind| {
            let is_other_program = |path: &PathBuf| {
                access(path, Access::EXEC_OK).is_ok()
                    && path.canonicalize().is_ok_and(|real| real.is_file() && real != own)
            };
            let mut paths = env::split_paths(&path).map(|folder| folder.join(kind.program()));
            Some(Launcher { kind, path: std::path::absolute(paths.find(is_other_program)?).ok()? })
        };
        kinds.iter().find_map(search).with_context(|| {
            let programs: Vec<_> = kinds.iter().map(|kind| kind.program()).collect();
            format!(
                "a job on several hosts needs {} on PATH; install Hydra (the package `mpich`) or \
                 PRRTE (`prrte`, or Open MPI 5) on every host, or run inside a Slurm allocation",
                programs.join(" or ")
            )
        })
    }

    /// Adds all but the program. The launcher inherits the file that this returns.
    pub fn add_flags(
        &self,
        command: &mut Command,
        options: &Options,
        choice: &Choice,
        round: &Round,
    ) -> Result<File> {
        let size = options.programs.iter().map(|program| program.ranks).sum();
        let lines: String = match self.kind {
            Kind::Hydra => round.0.iter().map(|it| format!("{}:{}\n", it.host, it.slots)).collect(),
            _ => round.hosts().take(size).flat_map(|host| [host, "\n"]).collect(),
        };
        // It has no name, so nothing is left to remove.
        let mut file = File::from(memfd_create("hosts", MemfdFlags::empty())?);
        file.write_all(lines.as_bytes())?;
        let hosts = format!("/proc/self/fd/{}", file.as_raw_fd());
        match self.kind {
            Kind::Srun => srun(command, &hosts, &options.tag, size > round.slots()),
            Kind::Hydra => {
                // The processes that ranks spawn get Hydra's variables.
                command.envs(options.library_path(env::var_os(flint_job::LIBRARY_PATH)));
                hydra(command, &hosts, &options.tag, choice)
            }
            Kind::Prterun => prterun(command, &hosts, &options.tag, choice),
        }
        command.args(self.kind.on_death(options.is_fault_tolerant()));
        command.args(["-n", &size.to_string()]);
        Ok(file)
    }
}

fn srun(command: &mut Command, hosts: &str, tag: &Tag, is_crowded: bool) {
    // PMI-1 needs no library, and every Slurm has it.
    let mode = env::var("SLURM_MPI_TYPE").ok().filter(|mode| mode.starts_with("pmix"));
    command.arg(format!("--mpi={}", mode.as_deref().unwrap_or("pmi2")));
    command.env("SLURM_HOSTFILE", hosts).args(["--distribution=arbitrary", "--cpu-bind=none"]);
    command.args(["--overlap", "--export=ALL", "--input=0", "--chdir=/"]);
    // It would remark that a cluster without binding cannot switch it off.
    command.arg("--quiet");
    command.args(is_crowded.then_some("--overcommit"));
    command.args((!matches!(tag, Tag::None)).then_some("--label"));
    // The allocation's shape would contradict the placement.
    for name in ["NNODES", "JOB_NUM_NODES", "NTASKS_PER_NODE"] {
        command.env_remove(format!("SLURM_{name}"));
    }
}

fn hydra(command: &mut Command, hosts: &str, tag: &Tag, choice: &Choice) {
    // Intel's Hydra binds by default.
    command.env("I_MPI_PIN", "0").args(["-machinefile", hosts, "-wdir", "/"]);
    let method = choice.name.as_ref().filter(|&name| name != "hydra").map(OsString::from);
    for (flag, value) in [
        ("-launcher", &method),
        ("-launcher-exec", &choice.remote_shell),
        ("-iface", &choice.interface),
    ] {
        command.args(value.iter().flat_map(|value| [flag.as_ref(), value.as_os_str()]));
    }
    match tag {
        Tag::None => {}
        Tag::Pattern(pattern) => _ = command.args(["-prepend-pattern", pattern]),
        Tag::RankAndStream => _ = command.arg("-prepend-rank"),
    }
}

fn prterun(command: &mut Command, hosts: &str, tag: &Tag, choice: &Choice) {
    command.args(["--allow-run-as-root", "--hostfile", hosts, "--map-by", "seq:oversubscribe"]);
    command.args(["--bind-to", "none", "--wdir", "/"]).args(&choice.prterun_flags);
    let rsh = (choice.name.as_deref() == Some("rsh")).then(|| "rsh".into());
    let agent = choice.remote_shell.clone().or(rsh);
    for (name, value) in [("plm_ssh_agent", &agent), ("prte_if_include", &choice.interface)] {
        if let Some(value) = value {
            command.args(["--prtemca", name]).arg(value);
        }
    }
    if !matches!(tag, Tag::None) {
        command.args(["--output", "tag"]);
    }
    // It passes on only the variables that it is given by name, and reads `*` and `;` in a name.
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_own = ["PMI", "PRTE_", "OMPI_COMM_WORLD_"].iter().any(|it| name.starts_with(it));
        if is_plain && !is_own && !["", "HOSTNAME", "MPIEXEC_TIMEOUT"].contains(&&*name) {
            command.args(["-x", &name]);
        }
    }
}
