//! Works out all that the ranks need before any starts, and then starts them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, PipeReader, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use flint_os::cpu_list;
use flint_os::hardware::SYSTEM;
use flint_pmi::spawn::find;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::CpuSet;

use crate::options::{Inherit, Options, Program, Surroundings};
use crate::sys::{FIRST_INHERITED_FD, RankSetup};

/// The supervisor holds each rank's PMI socket, standard output and standard error.
const FILES_PER_RANK: u64 = 3;
const FILES_BESIDES: u64 = 32;

/// A program that is missing or not executable.
#[derive(Debug)]
pub struct CannotRun {
    pub name: OsString,
    pub cause: io::Error,
}

impl CannotRun {
    /// As a shell has it.
    pub fn exit_code(&self) -> u8 {
        if self.cause.kind() == io::ErrorKind::NotFound { 127 } else { 126 }
    }
}

impl std::fmt::Display for CannotRun {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "cannot run `{}`: {}", self.name.display(), self.cause)
    }
}

impl std::error::Error for CannotRun {}

pub struct Launcher {
    pub options: Options,
    /// The index of each rank's program.
    pub appnums: Vec<usize>,
    allowed_cpus: usize,
    /// How many processes could usefully run.
    pub universe: usize,
    pub time_limit: Option<Duration>,
    resolved: Vec<Resolved>,
    cpus: Vec<Vec<usize>>,
    open_files: Rlimit,
    /// Keeps a low number free for each rank's socket, clear of any that the user passes down.
    socket_slot: OwnedFd,
}

#[derive(Default)]
pub struct Resolved {
    pub executable: PathBuf,
    pub directory: Option<PathBuf>,
    pub environment: BTreeMap<OsString, OsString>,
}

/// The supervisor's ends of a running rank.
pub struct Started {
    pub pid: Pid,
    pub socket: UnixStream,
    pub output: [PipeReader; 2],
}

impl Launcher {
    pub fn new(options: Options) -> Result<Launcher> {
        let size = options.programs.iter().map(|program| program.ranks).sum();
        let open_files = make_room_for(size)?;
        let resolve = |program| resolve(program, &options);
        let resolved = options.programs.iter().map(resolve).collect::<Result<_>>()?;
        let allowed = flint_os::cpus::allowed();
        let cpus = options.binding.assign(SYSTEM.as_ref(), &allowed, size)?;
        for (rank, cpus) in cpus.iter().enumerate().filter(|_| options.report_bindings) {
            let report = format!("rank {rank} runs on CPUs {}", cpu_list::format(cpus));
            writeln!(io::stderr(), "{}", options.voice.say(report))?;
        }
        let ranks_of = |(appnum, program): (usize, &Program)| vec![appnum; program.ranks];
        Ok(Launcher {
            appnums: options.programs.iter().enumerate().flat_map(ranks_of).collect(),
            time_limit: options.time_limit()?,
            options,
            allowed_cpus: allowed.len(),
            universe: crate::options::stated_universe()?.unwrap_or(allowed.len()),
            resolved,
            cpus,
            open_files,
            socket_slot: rustix::io::fcntl_dupfd_cloexec(
                File::open("/dev/null")?,
                FIRST_INHERITED_FD,
            )?,
        })
    }

    /// The launcher of a job that one of this one's ranks has asked for.
    pub fn for_spawn(&self, options: Options) -> Result<Launcher> {
        Ok(Launcher { open_files: self.open_files, ..Launcher::new(options)? })
    }

    /// The name by which the user called `rank`'s program.
    pub fn name(&self, rank: usize) -> &OsStr {
        &self.options.programs[self.appnums[rank]].command[0]
    }

    pub fn start(&self, rank: usize, input: Stdio) -> Result<Started> {
        let appnum = self.appnums[rank];
        let Resolved { executable, directory, environment } = &self.resolved[appnum];
        let (socket, rank_socket) = UnixStream::pair()?;
        // Each request then names its sender, which may lie below a wrapper script.
        rustix::net::sockopt::set_socket_passcred(&socket, true)?;
        let ((stdout, rank_stdout), (stderr, rank_stderr)) = (io::pipe()?, io::pipe()?);

        let mut command = Command::new(executable);
        command.arg0(self.name(rank)).args(&self.options.programs[appnum].command[1..]);
        command.stdin(input).stdout(rank_stdout).stderr(rank_stderr).env_clear().envs(environment);
        if let Some(directory) = directory {
            command.current_dir(directory).env("PWD", directory);
        }
        let socket_slot = self.socket_slot.as_raw_fd();
        command.env("PMI_FD", socket_slot.to_string());
        for name in ["PMI_RANK", "MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK"] {
            command.env(name, rank.to_string());
        }
        for name in ["PMI_SIZE", "MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE"] {
            command.env(name, self.appnums.len().to_string());
        }
        let sizes = self.options.programs.iter().map(|program| program.ranks.to_string());
        command.env(flint_pmi::PROGRAM_SIZES, sizes.collect::<Vec<_>>().join(","));

        let mut cpus = CpuSet::new();
        self.cpus[rank].iter().for_each(|&cpu| cpus.set(cpu));
        let cpus = ((cpus.count() as usize) < self.allowed_cpus).then_some(cpus);
        RankSetup {
            cpus,
            open_files: self.open_files,
            socket: rank_socket.as_raw_fd(),
            socket_slot,
        }
        .attach(&mut command);
        let child =
            command.spawn().map_err(|cause| CannotRun { name: self.name(rank).into(), cause })?;
        Ok(Started { pid: Pid::from_child(&child), socket, output: [stdout, stderr] })
    }
}

/// Raises the limit on open files as far as it goes, and returns the old one for the ranks.
fn make_room_for(ranks: usize) -> Result<Rlimit> {
    let original = getrlimit(Resource::Nofile);
    let files = original.maximum.unwrap_or(u64::MAX);
    let most = files.saturating_sub(FILES_BESIDES) / FILES_PER_RANK;
    let needed = (ranks as u64).saturating_mul(FILES_PER_RANK).saturating_add(FILES_BESIDES);
    ensure!(
        needed <= files,
        "{ranks} ranks need {needed} open files, but the hard limit (ulimit -Hn) is {files}, \
         which allows {most} ranks"
    );
    setrlimit(Resource::Nofile, Rlimit { current: original.maximum, ..original })
        .context("cannot raise the limit on open files")?;
    Ok(original)
}

pub fn resolve(program: &Program, options: &Options) -> Result<Resolved> {
    if program.ranks == 0 {
        return Ok(Resolved::default());
    }
    let (own, job) = (&program.surroundings, &options.surroundings);
    let directory = own.directory.as_ref().or(job.directory.as_ref()).map(|directory| {
        let real = directory.join(".").canonicalize();
        real.with_context(|| format!("cannot run in directory `{}`", directory.display()))
    });
    let directory = directory.transpose()?;
    let environment = environment(own, options);
    let path = environment.get(OsStr::new("PATH")).cloned().or_else(|| std::env::var_os("PATH"));
    let search_path = [program.search_path.clone(), path].into_iter().flatten().collect::<Vec<_>>();
    let name = &program.command[0];
    let executable = find(name.as_ref(), &search_path, directory.as_deref())
        .map_err(|cause| CannotRun { name: name.clone(), cause })?;
    Ok(Resolved { executable, directory, environment })
}

/// Whether a variable is what a launcher told another process, and so is not true of new ranks.
pub fn is_stale(name: &OsStr) -> bool {
    let stale = ["PMI_", "PMIX_RANK", "PMIX_NAMESPACE", "OMPI_COMM_WORLD_"];
    stale.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
}

fn environment(own: &Surroundings, options: &Options) -> BTreeMap<OsString, OsString> {
    let job = &options.surroundings;
    let inherits = |name: &OsString| match own.inherit.as_ref().or(job.inherit.as_ref()) {
        Some(Inherit::Only(names)) => names.contains(name),
        Some(Inherit::AllBut(names)) if names.contains(name) => false,
        _ => !is_stale(name),
    };
    let mut variables: BTreeMap<_, _> =
        std::env::vars_os().filter(|(name, _)| inherits(name)).collect();
    variables.extend(job.variables.iter().chain(&own.variables).cloned());

    let inherited = variables.get(OsStr::new(LIBRARY_PATH)).cloned();
    variables.extend(options.library_path(inherited));
    variables
}

/// The variable by which the dynamic loader finds libraries.
pub const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

impl Options {
    /// That variable with the job's libraries first, unless the `inherited` value serves.
    pub fn library_path(&self, inherited: Option<OsString>) -> Option<(OsString, OsString)> {
        let (folder, inherited) = (self.libraries.as_ref()?, inherited.unwrap_or_default());
        let mut path = std::env::join_paths([folder]).ok()?;
        if !inherited.is_empty() {
            path.extend([":".as_ref(), inherited.as_os_str()]);
        }
        let is_first = std::env::split_paths(&inherited).next().as_ref() == Some(folder);
        (!is_first).then(|| (LIBRARY_PATH.into(), path))
    }
}
