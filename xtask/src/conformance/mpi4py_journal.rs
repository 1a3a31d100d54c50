//! Merges the journals that the ranks of `mpi4py_driver.py` write.

use std::time::Duration;

use super::known::Outcome;

/// What one job did.
#[derive(Debug, Default, PartialEq)]
pub struct Progress {
    /// The tests that the job was to run.
    pub tests: Vec<String>,
    /// The outcomes of the first of them.
    pub outcomes: Vec<(Outcome, Duration)>,
    /// Whether the job broke off in the last test that has an outcome.
    pub broke_off: bool,
}

/// A test fails unless every rank finished it without failing. Nothing counts after a test on
/// which the ranks disagree; that one gets `transcript`, the job's output, too.
pub fn merge(journals: &[String], transcript: &str) -> Progress {
    let mut progress = Progress::default();
    let mut ranks = Vec::new();
    for journal in journals {
        // A rank may be killed in the middle of a line.
        let lines = journal.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
        let tests = lines.clone().filter_map(|line| line.strip_prefix("test\t"));
        if tests.clone().count() > progress.tests.len() {
            progress.tests = tests.map(String::from).collect();
        }
        ranks.push(lines.filter_map(result));
    }
    while !progress.broke_off && progress.outcomes.len() < progress.tests.len() {
        let results = Vec::from_iter(ranks.iter_mut().map(Iterator::next));
        let (mut failures, mut report, mut skips, mut time) = (0, String::new(), Vec::new(), 0.0);
        for (rank, result) in results.iter().enumerate() {
            let Some((outcome, seconds, detail)) = *result else { continue };
            time = seconds.max(time);
            match outcome {
                "passed" => {}
                "skipped" => skips.push(detail),
                _ => {
                    failures += 1;
                    report += &format!("On rank {rank}:\n{}", detail.replace('\x0c', "\n"));
                }
            }
        }
        progress.broke_off = results.contains(&None) || (1..results.len()).contains(&failures);
        let outcome = if progress.broke_off {
            Outcome::Failed(report + transcript)
        } else if failures > 0 {
            Outcome::Failed(report)
        } else if skips.len() == results.len() {
            skip(skips[0])
        } else {
            Outcome::Passed
        };
        progress.outcomes.push((outcome, Duration::from_secs_f64(time)));
    }
    progress
}

/// The suite probes for many features, and skips their tests at any MPI error.
fn skip(reason: &str) -> Outcome {
    let names_feature = reason.starts_with("mpi-") && !reason.starts_with("mpi-world-size");
    if names_feature || ["File", "Session", "Win"].contains(&reason) {
        Outcome::Unsupported(reason.into())
    } else {
        Outcome::Skipped(reason.into())
    }
}

/// The outcome, seconds and detail on a line that has them.
fn result(line: &str) -> Option<(&str, f64, &str)> {
    let mut fields = line.splitn(3, '\t');
    Some((fields.next()?, fields.next()?.parse().ok()?, fields.next()?))
}

#[cfg(test)]
mod tests {
    use super::Outcome::{Failed, Passed, Skipped};
    use super::*;

    const PASSED: &str = "passed\t0.5\t\n";
    const SKIPPED: &str = "skipped\t0\twhy\n";
    const FAILED: &str = "failed\t0\tx\x0c\n";

    fn merged(ranks: [&[&str]; 2]) -> (Vec<Outcome>, bool) {
        let journals = ranks.map(|lines| format!("test\ta\ntest\tb\ntest\tc\n{}", lines.concat()));
        let progress = merge(&journals, "output");
        assert_eq!(progress.tests, ["a", "b", "c"]);
        (progress.outcomes.into_iter().map(|(outcome, _)| outcome).collect(), progress.broke_off)
    }

    #[test]
    fn only_a_skip_for_a_missing_feature_needs_an_entry() {
        assert!(skip("mpi-rma").needs_entry() && skip("Win").needs_entry());
        assert!(!skip("mpi-world-size<2").needs_entry() && !skip("cupy").needs_entry());
    }

    #[test]
    fn ranks_that_agree_go_on() {
        let failed = Failed("On rank 0:\nx\nOn rank 1:\nx\n".into());
        let outcomes = merged([&[FAILED, SKIPPED, SKIPPED], &[FAILED, SKIPPED, PASSED]]);
        assert_eq!(outcomes, (vec![failed, Skipped("why".into()), Passed], false));
    }

    #[test]
    fn nothing_counts_after_a_failure_on_some_ranks() {
        let outcomes = merged([&[PASSED, PASSED, PASSED], &[PASSED, FAILED]]);
        assert_eq!(outcomes, (vec![Passed, Failed("On rank 1:\nx\noutput".into())], true));
    }

    #[test]
    fn a_test_that_a_rank_did_not_finish_fails() {
        let outcomes = merged([&[PASSED, PASSED], &[PASSED, "passed\t0\t"]]);
        assert_eq!(outcomes, (vec![Passed, Failed("output".into())], true));
        assert_eq!(merge(&[String::new()], "output"), Progress::default());
    }
}
