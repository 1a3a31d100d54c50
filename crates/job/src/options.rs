//! What a job runs, and how.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::{Policy, Tag};

const FAULT_TOLERANCE: &str = "FLINT_FAULT_TOLERANCE";

/// A job.
#[derive(Default)]
pub struct Options {
    /// Whether a rank that the job outlives still gives it its exit code, as under Hydra.
    pub counts_lost_ranks: bool,
    /// In the order of their ranks.
    pub programs: Vec<Program>,
    /// Holds where a program's own says nothing.
    pub surroundings: Surroundings,
    /// Where the ranks run.
    pub binding: Policy,
    /// Whether to print each rank's CPUs.
    pub report_bindings: bool,
    /// What begins each line of output.
    pub tag: Tag,
    /// Zero is no limit, and `None` leaves it to `MPIEXEC_TIMEOUT`.
    pub timeout: Option<Duration>,
    /// A folder to put first in the ranks' `LD_LIBRARY_PATH`.
    pub libraries: Option<PathBuf>,
    /// What each rank is there to reach. With this, a rank that exits without having joined fails.
    pub goal: Option<&'static str>,
    /// How failures are reported.
    pub voice: Voice,
    /// In place of programs: serve the spawns of the process that started this one, whose socket is
    /// standard input.
    pub has_guest: bool,
}

impl Options {
    /// For a launcher that a program has started in order to spawn.
    pub fn for_guest() -> Options {
        let voice = Voice { name: "Flint", mark: "" };
        Options { has_guest: true, timeout: Some(Duration::ZERO), voice, ..Options::default() }
    }

    /// Whether the ranks are given the setting that lets the job outlive some of them.
    pub fn is_fault_tolerant(&self) -> bool {
        let given = self.surroundings.variables.iter().rfind(|(name, _)| name == FAULT_TOLERANCE);
        let value = given.map(|(_, value)| value.clone());
        value.or_else(|| std::env::var_os(FAULT_TOLERANCE)).is_some_and(|value| value == "1")
    }

    /// Gives them that setting.
    pub fn tolerate_faults(&mut self) {
        self.surroundings.variables.push((FAULT_TOLERANCE.into(), "1".into()));
    }

    /// How long the job may run.
    pub fn time_limit(&self) -> Result<Option<Duration>> {
        let inherited = std::env::var("MPIEXEC_TIMEOUT").ok().filter(|text| !text.is_empty());
        let inherited = || inherited.map(|text| seconds(&text).context("MPIEXEC_TIMEOUT"));
        Ok(self.timeout.map(Ok).or_else(inherited).transpose()?.filter(|limit| !limit.is_zero()))
    }
}

/// Consecutive ranks that run the same command.
#[derive(Default)]
pub struct Program {
    /// How many.
    pub ranks: usize,
    /// The name, then the arguments.
    pub command: Vec<OsString>,
    /// Searched before `PATH`.
    pub search_path: Option<OsString>,
    /// Takes precedence over the job's.
    pub surroundings: Surroundings,
}

/// The directory and the variables of ranks.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// By default, the launcher's.
    pub directory: Option<PathBuf>,
    /// By default, all variables.
    pub inherit: Option<Inherit>,
    /// Set besides.
    pub variables: Vec<(OsString, OsString)>,
}

/// Which of the launcher's own variables the ranks get.
#[derive(Clone)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Inherit {
    AllBut(Vec<OsString>),
    Only(Vec<OsString>),
}

/// How the launcher words its own messages.
#[derive(Clone, Copy, Default)]
pub struct Voice {
    /// What the user knows the launcher as.
    pub name: &'static str,
    /// Precedes the cause of a failure, which is the last thing on standard error.
    pub mark: &'static str,
}

impl Voice {
    pub(crate) fn say(self, message: impl Display) -> String {
        format!("{}: {message}", self.name)
    }

    pub(crate) fn conclude(self, cause: &str) -> String {
        format!("{}{cause}", self.mark)
    }
}

/// What `MPIEXEC_UNIVERSE_SIZE` says, as it does to MPICH.
pub(crate) fn stated_universe() -> Result<Option<usize>> {
    let text = std::env::var("MPIEXEC_UNIVERSE_SIZE").ok().filter(|text| !text.is_empty());
    text.map(|text| count(&text).context("MPIEXEC_UNIVERSE_SIZE")).transpose()
}

/// Reads a positive count.
pub fn count(text: &str) -> Result<usize> {
    let number = text.parse::<u32>().ok().filter(|&number| number > 0);
    Ok(number.with_context(|| format!("`{text}` is not a positive count"))? as usize)
}

/// Reads a time limit. Zero or less means no limit, as it does to MPICH.
pub fn seconds(text: &str) -> Result<Duration> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
    let number = number.with_context(|| format!("`{text}` is not a number of seconds"))?;
    Ok(Duration::from_secs_f64(number.clamp(0.0, u32::MAX.into())))
}
