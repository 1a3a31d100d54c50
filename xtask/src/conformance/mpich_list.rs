//! A line of one of MPICH's test lists: what to run, and how to judge it.

use anyhow::{Context, Result, bail};

use super::job::Finished;
use super::known::{Outcome, missing_call};

/// The suite's own default.
const DEFAULT_SECONDS: u64 = 180;
/// The exit code of `mpiexec` at the time limit. Higher ones mean a crash or a failed start.
const TIMED_OUT: i32 = 124;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Expectation {
    /// Ends well and prints only "No Errors".
    #[default]
    Clean,
    /// Likewise, but may also print warnings.
    Warnings,
    /// Prints its steps, "No Errors", and no failure to make a stream, which it would let pass.
    Streams,
    /// Exits with an error code and prints nothing.
    ExitCode,
    /// Exits with an error code, after the ranks that are left have printed "No Errors".
    Survivors,
    /// Is ended by an MPI error.
    Fatal,
    /// Is ended by the launcher at the time limit.
    TimeOut,
}

#[derive(Debug, Default)]
pub struct Test {
    /// The folder, program, ranks, arguments and variables, which together tell it from the others.
    pub name: String,
    pub program: String,
    pub ranks: usize,
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub launcher_options: Vec<String>,
    pub seconds: u64,
    /// The memory that the job needs, if that is much.
    pub gigabytes: Option<f64>,
    /// Whether it must not run beside another such test.
    pub is_heavy: bool,
    expectation: Expectation,
}

impl Test {
    pub fn parse(folder: &str, line: &str) -> Result<Self> {
        let mut words = line.split_whitespace();
        let program = words.next().context("no program")?.to_owned();
        let ranks = words.next().context("no rank count")?.parse()?;
        let name = format!("{folder}/{program} {ranks}");
        let mut test = Self { name, program, ranks, seconds: DEFAULT_SECONDS, ..Self::default() };
        if folder == "impls/mpich/comm" && test.program.starts_with("stream") {
            test.expectation = Expectation::Streams;
            test.variables.push(("MPITEST_VERBOSE".into(), "1".into()));
        }
        for word in words {
            match word.split_once('=').unwrap_or(("arg", word)) {
                ("arg", argument) => {
                    test.name += &format!(" {argument}");
                    test.arguments.push(argument.into());
                }
                ("env", pair) => {
                    let (name, value) = pair.split_once('=').context("a variable has no value")?;
                    test.name += &format!(" {pair}");
                    test.variables.push((name.into(), value.into()));
                }
                ("mpiexecarg", option) => {
                    test.launcher_options.extend(option.splitn(2, '=').map(String::from));
                }
                ("resultTest", "TestStatusNoErrors") => test.expectation = Expectation::Survivors,
                ("timeLimit", seconds) => test.seconds = seconds.parse()?,
                ("mem", size) => (test.gigabytes, test.is_heavy) = (Some(size.parse()?), true),
                ("lock", _) => test.is_heavy = true,
                ("resultTest", "TestAllowWarnings") => test.expectation = Expectation::Warnings,
                ("resultTest", "TestStatus") => test.expectation = Expectation::ExitCode,
                // The lists have one kind for both, under which any hang or crash would pass.
                ("resultTest", "TestErrFatal") if test.program == "timeout" => {
                    test.expectation = Expectation::TimeOut;
                }
                ("resultTest", "TestErrFatal") => test.expectation = Expectation::Fatal,
                // What MPICH itself fails is run too, and what can use a GPU uses the host.
                ("xfail" | "strict" | "gpu", _) => {}
                _ => bail!("unknown option {word}"),
            }
        }
        Ok(test)
    }

    /// Whether it takes little memory and time. Threads that spin in a test's own barriers are slow
    /// on few CPUs.
    pub fn is_quick(&self) -> bool {
        let is_large = self.ranks > 2 || self.name.contains("-count=4194304");
        let is_slow = self.name.starts_with("threads/") && (is_large || self.program == "threads");
        !self.is_heavy && !is_slow
    }

    pub fn judge(&self, job: &Finished) -> Outcome {
        let is_allowed =
            |line: &str| self.expectation == Expectation::Warnings && line.starts_with("WARNING: ");
        let lines = Vec::from_iter(job.output.lines().map(str::trim).filter(|it| !is_allowed(it)));
        let is_good = match (self.expectation, job.status.code()) {
            (Expectation::Clean | Expectation::Warnings, Some(0)) => {
                if !lines.is_empty() && lines.iter().all(|line| *line == "Test Skipped") {
                    return Outcome::Skipped("the program skips itself".into());
                }
                matches!(lines[..], ["No Errors" | "No errors"])
            }
            (Expectation::Streams, Some(0)) => {
                lines.contains(&"No Errors") && !job.output.contains("returns error")
            }
            (Expectation::ExitCode, Some(1..TIMED_OUT)) => lines.is_empty(),
            (Expectation::Survivors, Some(1..TIMED_OUT)) => {
                lines.contains(&"No Errors") || lines.contains(&"No errors")
            }
            (Expectation::Fatal, Some(1..TIMED_OUT)) => missing_call(&job.output).is_none(),
            (Expectation::TimeOut, Some(TIMED_OUT)) => true,
            _ => false,
        };
        if is_good { Outcome::Passed } else { Outcome::Failed(job.transcript()) }
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    use super::*;

    fn passes(line: &str, code: i32, output: &str) -> bool {
        let job = Finished { status: ExitStatus::from_raw(code << 8), output: output.into() };
        Test::parse("a", line).unwrap().judge(&job) == Outcome::Passed
    }

    #[test]
    fn reads_a_line() {
        let test = Test::parse("a", "b 4 arg=-n=2 env=X=1 timeLimit=9 mem=1.5 xfail=t1").unwrap();
        assert_eq!((&*test.name, test.ranks, test.seconds), ("a/b 4 -n=2 X=1", 4, 9));
        assert_eq!((test.gigabytes, test.is_heavy), (Some(1.5), true));
        assert_eq!(test.arguments, ["-n=2"]);
        assert_eq!(test.variables, [("X".into(), "1".into())]);
        assert!(Test::parse("a", "b 4 novel=1").is_err());
        assert!(Test::parse("a", "b 4 resultTest=Novel").is_err());
    }

    #[test]
    fn an_ordinary_test_prints_only_its_verdict() {
        assert!(passes("b 1", 0, " No Errors\n"));
        assert!(!passes("b 1", 1, " No Errors\n"));
        assert!(!passes("b 1", 0, "") && !passes("b 1", 0, "Test Skipped\n"));
        assert!(!passes("b 1", 0, "WARNING: x\n No Errors\n"));
        assert!(passes("b 1 resultTest=TestAllowWarnings", 0, "WARNING: x\n No Errors\n"));
        assert!(!passes("b 1 resultTest=TestAllowWarnings", 0, "x\n No Errors\n"));
    }

    #[test]
    fn a_stream_test_must_get_its_stream() {
        let test = Test::parse("impls/mpich/comm", "stream 2").unwrap();
        let judge = |output: &str| {
            test.judge(&Finished { status: ExitStatus::from_raw(0), output: output.into() })
        };
        assert_eq!(test.variables, [("MPITEST_VERBOSE".into(), "1".into())]);
        assert!(judge("Testing\n No Errors\n") == Outcome::Passed);
        assert!(judge("MPIX_Stream_create returns error: f\n No Errors\n") != Outcome::Passed);
    }

    #[test]
    fn a_test_that_must_fail_may_not_crash_or_hang() {
        let (status, fatal) = ("b 1 resultTest=TestStatus", "b 1 resultTest=TestErrFatal");
        assert!(passes(status, 1, "") && !passes(status, 1, "x\n") && passes(fatal, 5, "x\n"));
        assert!(
            [0, 124, 127, 139].iter().all(|&it| !passes(status, it, "") && !passes(fatal, it, ""))
        );
        assert!(!passes(fatal, 5, "MPI_A: Flint does not implement this call\n"));
        let timeout = "timeout 2 resultTest=TestErrFatal";
        assert!(passes(timeout, 124, "") && !passes(timeout, 1, ""));
    }
}
