//! A job on several hosts: srun, Hydra or prterun starts it.
//!
//! The launcher only places processes. Each is this program again, with [`AS_RANK`] and an
//! [`Errand`]. It sets up the rank's directory, variables and CPUs as on one host, and becomes the
//! rank. So options mean the same under each launcher, and none of them parses the user's words.

mod errand;
mod launcher;

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use flint_job::{Options, Seat};

use self::errand::Errand;
pub use self::launcher::Choice;
use self::launcher::Launcher;
use crate::hosts::own_name;
use crate::options::{self, Request};
use crate::placement::Round;

/// The first argument of the copies.
pub const AS_RANK: &str = "--as-rank";
/// Set for the launcher, so that one which is a wrapper of this program cannot go round for ever.
const HANDED_OVER: &str = "PMI_FLINT_HANDED_OVER";

/// Becomes the launcher. Returns only if that fails.
pub fn start(
    options: &Options,
    choice: &Choice,
    round: Round,
    arguments: Vec<OsString>,
) -> Result<u8> {
    ensure!(
        env::var_os(HANDED_OVER).is_none(),
        "the launcher for several hosts on PATH only calls Flint's mpiexec again"
    );
    let launcher = Launcher::find(choice)?;
    let mut command = match options.time_limit()? {
        None => Command::new(&launcher.path),
        // The launchers' own limits differ in their exit codes, and srun's counts minutes.
        Some(limit) => {
            let mut command = Command::new("timeout");
            command.args(["--foreground", "--verbose", "--kill-after=10"]);
            command.arg(limit.as_secs_f64().to_string()).arg(&launcher.path);
            command
        }
    };
    for (name, _) in env::vars_os().filter(|(name, _)| flint_job::is_stale(name)) {
        command.env_remove(name);
    }
    command.env_remove("MPIEXEC_TIMEOUT").env(HANDED_OVER, "1");
    let _host_file = launcher.add_flags(&mut command, options, choice, &round)?;

    let directory = env::current_dir().context("cannot find the current directory")?;
    let ranks = options.programs.iter().map(|program| program.ranks).collect();
    command.arg(env::current_exe()?).arg(AS_RANK);
    let error = command.args(Errand { directory, ranks, round, arguments }.encode()).exec();
    Err(error).with_context(|| format!("cannot run `{}`", command.get_program().display()))
}

/// The job of a copy that was given `words`, and that copy's place in it.
pub fn receive(words: &[OsString]) -> Result<(Options, Seat)> {
    let Errand { directory, ranks, round, arguments } =
        Errand::decode(words).with_context(|| format!("{AS_RANK} is for mpiexec's own use"))?;
    // First, since options name files from there.
    let entered = env::set_current_dir(&directory);
    let Request::Run(job) = options::parse(arguments.into_iter())? else { bail!("no job to run") };
    let mut options = job.options;
    options.programs.iter_mut().zip(&ranks).for_each(|(program, &ranks)| program.ranks = ranks);

    let rank = ["PMI_RANK", "PMIX_RANK"].into_iter().find_map(|it| env::var(it).ok()?.parse().ok());
    let rank: usize = rank.context("the launcher has not said which rank this is")?;
    let hosts = || round.hosts().take(ranks.iter().sum());
    let host = hosts().nth(rank).with_context(|| format!("the job has no rank {rank}"))?;
    let here = |among| hosts().take(among).filter(|&other| other == host).count();
    let seat = Seat { rank, local_rank: here(rank), local_ranks: here(usize::MAX) };

    if let Err(cause) = entered {
        let named = options.programs.iter().map(|program| &program.surroundings.directory);
        let mut named = named.map(|own| own.as_ref().or(options.surroundings.directory.as_ref()));
        ensure!(
            named.all(|directory| directory.is_some_and(|it| it.is_absolute())),
            "cannot run in directory `{}` on {}: {cause}; name another with -gwdir",
            directory.display(),
            own_name()
        );
    }
    options.surroundings.variables.insert(0, ("PWD".into(), directory.into()));
    options.surroundings.variables.push((flint_pmi::PLACEMENT.into(), round.describe().into()));
    Ok((options, seat))
}
