//! How to start a job.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::hosts::mpiexec_across_hosts;
use crate::{Library, Outcome, Program, Running, across_hosts, long, standin_variables};

/// A run of a C program, by default on 2 ranks under its library's own launcher.
///
/// Under `cargo xtask test --hosts`, a plain job that must [pass](Self::passes) runs on the test
/// hosts. Any other keeps Flint's own launcher, and its hosts are pretended.
///
/// ```no_run
/// # use flint_tests::{Job, Library};
/// Job::case(Library::Flint, "p2p", "every_size").ranks(2).passes();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Job {
    executable: PathBuf,
    arguments: Vec<OsString>,
    launcher: Option<Library>,
    ranks: usize,
    wrapper: Vec<OsString>,
    rank_wrapper: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    limit: Duration,
    may_span_hosts: bool,
}

impl Job {
    /// Runs `program`, compiled for `library`. A GPU program gets the stand-in for the driver.
    pub fn new(library: Library, program: &Program) -> Self {
        let standin = program.uses_gpu().then(standin_variables).into_iter().flatten();
        Self {
            executable: program.build(library),
            arguments: Vec::new(),
            launcher: Some(library),
            ranks: 2,
            wrapper: Vec::new(),
            rank_wrapper: Vec::new(),
            variables: standin.map(|(name, value)| (name.into(), value.into())).collect(),
            // Some cases make millions of round trips, which take far longer over TCP.
            limit: Duration::from_secs(if long() || across_hosts() { 600 } else { 60 }),
            may_span_hosts: true,
        }
    }

    /// Runs one case of a program in `tests/c`.
    pub fn case(library: Library, program: &str, case: &str) -> Self {
        let program = Program::named(program);
        let needs_one_host = || program.cases().iter().any(|it| it.name == case && it.one_host);
        let may_span_hosts = !(across_hosts() && needs_one_host());
        let job = Self { may_span_hosts, ..Self::new(library, &program) }.arg(case);
        if long() { job.env("CHECK_LONG", "1") } else { job }
    }

    /// Sets the number of ranks.
    pub fn ranks(self, ranks: usize) -> Self {
        Self { ranks, ..self }
    }

    /// Uses another library's launcher.
    pub fn launcher(self, launcher: Library) -> Self {
        Self { launcher: Some(launcher), ..self }
    }

    /// Uses a launcher's whole command line, which places the ranks, up to the program.
    pub fn started_by(self, launcher: &Command) -> Self {
        let words = [launcher.get_program()].into_iter().chain(launcher.get_args());
        let wrapper = words.map(OsString::from).collect();
        Self { launcher: None, wrapper, may_span_hosts: false, ..self }
    }

    /// Keeps all ranks on one host, even when the suite runs across hosts.
    pub fn one_host(self, _why: &str) -> Self {
        Self { may_span_hosts: false, ..self }
    }

    /// Uses no launcher.
    pub fn alone(self) -> Self {
        Self { launcher: None, ranks: 1, ..self }
    }

    /// Sets the time after which the job is killed and the test fails.
    pub fn limit(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    /// Adds an argument for the program.
    pub fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Sets a variable for the launcher and the ranks.
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Sets the variables in a list such as `A=1 B=2`.
    pub fn settings(self, list: &str) -> Self {
        let pairs = list.split_whitespace().map(|it| it.split_once('=').expect("it is NAME=VALUE"));
        pairs.fold(self, |job, (name, value)| job.env(name, value))
    }

    /// Puts a command such as `taskset -c 0` in front of the launcher.
    pub fn under(mut self, wrapper: &[&str]) -> Self {
        self.wrapper.extend(wrapper.iter().map(OsString::from));
        self
    }

    /// Puts a command between the launcher and the program.
    pub fn each_rank_under(mut self, wrapper: &[&str]) -> Self {
        self.rank_wrapper.extend(wrapper.iter().map(OsString::from));
        self
    }

    /// Starts the job.
    pub fn spawn(&self) -> Running {
        let launcher = self.launcher.map(Library::mpiexec);
        let ranks = self.ranks.to_string();
        let mut words: Vec<&OsStr> = self.wrapper.iter().map(AsRef::as_ref).collect();
        if let Some(launcher) = &launcher {
            words.push(launcher.get_program());
            words.extend(launcher.get_args().chain(["-n", &ranks].map(OsStr::new)));
        }
        words.extend(self.rank_wrapper.iter().map(OsString::as_os_str));
        words.push(self.executable.as_ref());

        let mut command = Command::new(words[0]);
        command.args(&words[1..]).args(&self.arguments);
        // The program must find its library by itself, and the harness's variables are no settings.
        command.env_remove("LD_LIBRARY_PATH");
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"FLINT_TEST_") {
                command.env_remove(name);
            }
        }
        if !self.may_span_hosts || self.launcher == Some(Library::Mpich) {
            command.env_remove("FLINT_PRETEND_HOSTS");
        }
        let needed = launcher.iter().flat_map(Command::get_envs);
        command.envs(needed.filter_map(|(name, value)| Some((name, value?))));
        command.envs(self.variables.iter().cloned());
        Running::start(command, self.limit)
    }

    /// Runs the job to its end.
    pub fn run(&self) -> Outcome {
        self.spawn().wait()
    }

    /// Runs a case and asserts that every rank passed it.
    pub fn passes(&self) {
        self.passing_outcome();
    }

    /// Like [`passes`](Self::passes), and gives what it has printed.
    pub fn passing_outcome(&self) -> Outcome {
        let outcome = self.on_test_hosts().as_ref().unwrap_or(self).run();
        outcome.assert_passed(self.ranks);
        let may_print = self.launcher == Some(Library::Mpich);
        assert!(may_print || outcome.stderr.is_empty(), "a good run is silent\n{outcome}");
        outcome
    }

    fn on_test_hosts(&self) -> Option<Self> {
        let is_pretended = self.variables.iter().any(|(name, _)| name == "FLINT_PRETEND_HOSTS");
        let is_plain = matches!(self.launcher, Some(Library::Flint | Library::FlintAbi))
            && self.wrapper.is_empty()
            && !is_pretended;
        (across_hosts() && self.may_span_hosts && is_plain).then(|| {
            let mut wrapper = mpiexec_across_hosts();
            wrapper.extend(["-n".into(), self.ranks.to_string().into()]);
            Self { launcher: None, wrapper, may_span_hosts: false, ..self.clone() }
        })
    }
}
