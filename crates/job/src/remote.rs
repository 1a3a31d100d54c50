//! One rank of a job on several hosts, whose process another launcher has started.

use std::convert::Infallible;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use flint_os::cpu_list;
use flint_os::hardware::SYSTEM;
use rustix::thread::{CpuSet, sched_setaffinity};

use crate::Options;
use crate::launch::{CannotRun, Resolved, resolve};

/// What the launcher tells a rank reaches it, whichever variables the user passes on.
const LAUNCHERS_OWN: [&str; 3] = ["PMI_", "PMIX_", "SLURM_"];

/// A rank's place in its job.
#[derive(Clone, Copy)]
pub struct Seat {
    /// Its rank.
    pub rank: usize,
    /// How many lower ranks are on its host.
    pub local_rank: usize,
    /// How many ranks are on its host.
    pub local_ranks: usize,
}

/// Turns this process into a rank. If that fails, it reports why and returns the code to exit with.
pub fn become_rank(options: &Options, seat: Seat) -> u8 {
    let host = rustix::system::uname();
    let who = format!("rank {} on {}", seat.rank, host.nodename().to_string_lossy());
    let Err(error) = execute(options, seat, &who);
    let report = options.voice.say(format_args!("{who}: {error:#}\n"));
    let _ = io::stderr().write_all(report.as_bytes());
    error.downcast_ref().map_or(1, CannotRun::exit_code)
}

fn execute(options: &Options, seat: Seat, who: &str) -> Result<Infallible> {
    let mut programs = options.programs.iter().flat_map(|it| std::iter::repeat_n(it, it.ranks));
    let program = programs.nth(seat.rank).context("the job has no such rank")?;
    let Resolved { executable, directory, environment } = resolve(program, options)?;

    let allowed = flint_os::cpus::allowed();
    let cpus = options.binding.assign(SYSTEM.as_ref(), &allowed, seat.local_ranks)?;
    let cpus = &cpus[seat.local_rank];
    if options.report_bindings {
        let report = format!("{who} runs on CPUs {}\n", cpu_list::format(cpus));
        io::stderr().write_all(options.voice.say(report).as_bytes())?;
    }
    if cpus.len() < allowed.len() {
        let mut set = CpuSet::new();
        cpus.iter().for_each(|&cpu| set.set(cpu));
        sched_setaffinity(None, &set).context("cannot bind")?;
    }

    let mut command = Command::new(executable);
    command.arg0(&program.command[0]).args(&program.command[1..]).env_clear();
    command.envs(std::env::vars_os().filter(|(name, _)| {
        let name = name.to_string_lossy();
        LAUNCHERS_OWN.iter().any(|it| name.starts_with(it)) && !name.starts_with("PMI_FLINT_")
    }));
    command.envs(environment);
    if let Some(directory) = directory {
        command.current_dir(&directory).env("PWD", directory);
    }
    for name in ["MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK"] {
        command.env(name, seat.local_rank.to_string());
    }
    for name in ["MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE"] {
        command.env(name, seat.local_ranks.to_string());
    }
    let sizes = options.programs.iter().map(|program| program.ranks.to_string());
    command.env(flint_pmi::PROGRAM_SIZES, sizes.collect::<Vec<_>>().join(","));
    Err(CannotRun { name: program.command[0].clone(), cause: command.exec() }.into())
}
