//! Reports a suite's outcomes as they come, keeps the output of failures, and gives the verdict.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Args;
use super::known::{KnownFailures, Outcome, Outcomes, missing_call};
use crate::workspace::{root, target};

/// A test that takes this long is shown with its time.
const SLOW: Duration = Duration::from_secs(3);
const LINES_SHOWN: usize = 6;

pub struct Tally {
    suite: &'static str,
    known: KnownFailures,
    outcomes: Outcomes,
    /// Whether every test of the suite gets recorded, if only as not run.
    names_all: bool,
}

impl Tally {
    pub fn new(suite: &'static str, names_all: bool) -> Result<Self> {
        let list = list_path(suite);
        let known = fs::read_to_string(root().join(&list)).map_err(Into::into);
        let known = known.and_then(|text| KnownFailures::parse(&text)).context(list)?;
        fs::create_dir_all(log_folder(suite))?;
        Ok(Self { suite, known, outcomes: Outcomes::new(), names_all })
    }

    /// Notes that a test exists, whether or not it runs.
    pub fn mention(&mut self, test: String) {
        self.outcomes.entry(test).or_insert(Outcome::NotRun);
    }

    pub fn record(&mut self, test: String, outcome: Outcome, time: Duration) -> Result<()> {
        let file = test.replace(|it: char| !it.is_ascii_alphanumeric() && it != '.', "_");
        let log = log_folder(self.suite).join(file + ".log");
        if time >= SLOW {
            println!("slow    {test}: {:.1} s", time.as_secs_f64());
        }
        if let Outcome::Failed(output) = &outcome {
            fs::write(&log, output).with_context(|| format!("cannot write {}", log.display()))?;
            if self.is_unexpected(&test, &outcome) {
                match missing_call(output) {
                    Some(reason) => println!("FAILED  {test}: {reason}"),
                    None => {
                        println!("FAILED  {test}");
                        let lines = Vec::from_iter(output.trim_end().lines());
                        let last = &lines[lines.len().saturating_sub(LINES_SHOWN)..];
                        last.iter().for_each(|line| println!("        {line:.200}"));
                    }
                }
                println!("        see {}", log.display());
            }
        } else if log.exists() {
            fs::remove_file(log)?;
        }
        if let Outcome::Unsupported(reason) = &outcome
            && self.is_unexpected(&test, &outcome)
        {
            println!("SKIPPED {test}: {reason}");
        }
        // A test that a list names twice must pass both times.
        let recorded = self.outcomes.entry(test).or_insert(Outcome::NotRun);
        if !matches!(recorded, Outcome::Failed(_)) {
            *recorded = outcome;
        }
        Ok(())
    }

    /// Prints the counts for the tests that `includes` accepts.
    pub fn summarise(&self, title: &str, includes: impl Fn(&str) -> bool) {
        let (mut passed, mut skipped, mut failed, mut new) = (0, 0, 0, 0);
        for (test, outcome) in self.outcomes.iter().filter(|(test, _)| includes(test)) {
            match outcome {
                Outcome::Passed => passed += 1,
                Outcome::Skipped(_) | Outcome::Unsupported(_) => skipped += 1,
                Outcome::Failed(_) => failed += 1,
                Outcome::NotRun => {}
            }
            new += usize::from(self.is_unexpected(test, outcome));
        }
        println!("{title}: {passed} passed, {skipped} skipped, {failed} failed; {new} unexpected");
    }

    fn is_unexpected(&self, test: &str, outcome: &Outcome) -> bool {
        outcome.needs_entry() && self.known.reason(test).is_none()
    }

    /// Prints the summary, and returns where the run differs from the known failures.
    pub fn conclude(self, args: &Args) -> Result<Vec<String>> {
        let (suite, list) = (self.suite, list_path(self.suite));
        let ran = self.outcomes.values().any(|it| *it != Outcome::NotRun);
        ensure!(ran, "no test of the suite {suite} matches {:?}", args.filters);
        let mut new = 0;
        for (test, outcome) in &self.outcomes {
            new += usize::from(self.is_unexpected(test, outcome));
            if let Outcome::Skipped(reason) | Outcome::Unsupported(reason) = outcome
                && args.list_skips
            {
                println!("skipped {test}: {reason}");
            }
        }
        if args.list_failures {
            println!("\n# The failures of this run, for {list}");
            self.known.rewritten(&self.outcomes).iter().for_each(|line| println!("{line}"));
            println!();
        }
        self.summarise(suite, |_| true);
        println!("The output of each failure is in {}", log_folder(suite).display());

        let stale = self.known.stale(&self.outcomes, self.names_all);
        let mut faults: Vec<_> = stale.iter().map(|it| format!("{list}: {it}")).collect();
        faults.extend((new > 0).then(|| format!("{list} lacks entries for {new} of these tests")));
        Ok(faults)
    }
}

fn list_path(suite: &str) -> String {
    format!("tests/{suite}-known-failures.txt")
}

fn log_folder(suite: &str) -> PathBuf {
    target().join("conformance").join(suite)
}
