//! A list of known failures: how it is read, compared with a run, and written from one.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::entries;

/// Begins the reason of a test that calls a function which Flint lacks.
const NEEDS: &str = "needs ";
/// Begins the reason of a test whose outcome the standard leaves open, so that it may pass too.
const BY_CHANCE: &str = "by chance ";

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Passed,
    /// With the reason that the suite gave.
    Skipped(String),
    /// Skipped because the suite found a feature missing. It needs an entry, as a failure does:
    /// otherwise a broken feature would only raise the count of skips.
    Unsupported(String),
    /// With the output.
    Failed(String),
    /// The test exists, but this run says nothing about it.
    NotRun,
}

impl Outcome {
    pub fn needs_entry(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::Unsupported(_))
    }
}

/// The outcome of each test, by its name.
pub type Outcomes = BTreeMap<String, Outcome>;

/// Lines of `PATTERN: REASON`, where `*` in a pattern stands for any text.
pub struct KnownFailures(Vec<(String, String)>);

impl KnownFailures {
    pub fn parse(list: &str) -> Result<Self> {
        let entry = |line: &str| {
            let parts = line.split_once(": ").with_context(|| format!("{line:?} gives no reason"));
            parts.map(|(pattern, reason)| (pattern.into(), reason.into()))
        };
        entries(list).map(entry).collect::<Result<_>>().map(Self)
    }

    pub fn reason(&self, test: &str) -> Option<&str> {
        self.0.iter().find(|(pattern, _)| matches(pattern, test)).map(|(_, reason)| &**reason)
    }

    /// The entries that cover a test that passed. If `outcomes` names every test of the suite,
    /// also those that can cover no failure.
    pub fn stale(&self, outcomes: &Outcomes, names_all: bool) -> Vec<String> {
        let complaint = |(pattern, reason): &(String, String)| {
            let mut covered = outcomes.iter().filter(|(test, _)| matches(pattern, test));
            if let Some((test, _)) = covered.clone().find(|(_, it)| **it == Outcome::Passed)
                && !reason.starts_with(BY_CHANCE)
            {
                return Some(format!("`{pattern}` is stale, since {test} passes"));
            }
            (names_all && covered.all(|(_, it)| matches!(it, Outcome::Skipped(_))))
                .then(|| format!("`{pattern}` is stale, since it names no test that runs"))
        };
        self.0.iter().filter_map(complaint).collect()
    }

    /// A list of exactly the failures in `outcomes`, with the widest patterns that fit.
    /// A failure that shows no missing call keeps the reason that it has in this list.
    pub fn rewritten(&self, outcomes: &Outcomes) -> BTreeSet<String> {
        let reason = |test, output| {
            let kept = self.reason(test).filter(|reason| !reason.starts_with(NEEDS));
            missing_call(output).unwrap_or_else(|| kept.unwrap_or("UNEXPLAINED").into())
        };
        let line = |pattern: String| {
            let mut reasons = BTreeSet::new();
            for (test, outcome) in outcomes.iter().filter(|(test, _)| matches(&pattern, test)) {
                match outcome {
                    Outcome::Failed(output) => _ = reasons.insert(reason(test, output)),
                    Outcome::Unsupported(why) => _ = reasons.insert(format!("skipped ({why})")),
                    Outcome::Skipped(_) => {}
                    Outcome::Passed | Outcome::NotRun => return None,
                }
            }
            let calls: Option<Vec<_>> = reasons.iter().map(|it| it.strip_prefix(NEEDS)).collect();
            match calls {
                Some(calls) => Some(format!("{pattern}: {NEEDS}{}", calls.join(", "))),
                None => {
                    (reasons.len() == 1).then(|| format!("{pattern}: {}", reasons.first().unwrap()))
                }
            }
        };
        let mut lines = BTreeMap::new();
        let failed = outcomes.iter().filter(|(_, it)| it.needs_entry());
        failed
            .filter_map(|(test, _)| {
                patterns(test)
                    .find_map(|it| lines.entry(it.clone()).or_insert_with(|| line(it)).clone())
            })
            .collect()
    }
}

/// `needs MPI_X`, if the output shows that Flint lacks that function; likewise for a feature.
pub fn missing_call(output: &str) -> Option<String> {
    let is_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let missing = output.lines().find_map(|line| {
        if let Some((_, after)) = line.split_once("undefined symbol: ") {
            return after.split(|it| !is_word(it)).next();
        }
        let (before, after) = line.split_once(": Flint does not implement ")?;
        match after.split(" (").next()? {
            "this call" => before.rsplit(|it| !is_word(it)).next(),
            feature => Some(feature),
        }
    });
    missing.map(|what| format!("{NEEDS}{what}"))
}

/// The patterns that could stand for a test, widest first: its file, its class, its
/// namesakes in the file's other classes, all its runs.
fn patterns(test: &str) -> impl Iterator<Item = String> {
    let stem = test.split(' ').next().unwrap_or(test);
    let groups = stem.match_indices('.').map(move |(dot, _)| format!("{}.*", &stem[..dot]));
    let namesakes = stem
        .split_once('.')
        .and_then(|(file, rest)| Some(format!("{file}.*.{} *", rest.split_once('.')?.1)));
    groups.chain(namesakes).chain([format!("{stem} *"), test.into()])
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else {
        return pattern == text;
    };
    text.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|skip| rest.get(skip..)).any(|rest| matches(tail, rest))
    })
}

#[cfg(test)]
mod tests {
    use super::Outcome::{Failed, NotRun, Passed, Skipped, Unsupported};
    use super::*;

    fn outcomes<const N: usize>(list: [(&str, Outcome); N]) -> Outcomes {
        list.into_iter().map(|(test, outcome)| (test.into(), outcome)).collect()
    }

    fn lacks(call: &str) -> Outcome {
        Failed(format!("first\nerror in {call}: Flint does not implement this call\n"))
    }

    #[test]
    fn an_entry_needs_a_reason() {
        let known = KnownFailures::parse("# note\n\na/b 2 -type=X:4: why: so\n").unwrap();
        assert_eq!(known.reason("a/b 2 -type=X:4"), Some("why: so"));
        assert!(KnownFailures::parse("a/b 2\n").is_err());
    }

    #[test]
    fn names_a_missing_feature() {
        let output = "MPI_A: Flint does not implement this on that (MPI_ERR_UNSUPPORTED_OPERATION)";
        assert_eq!(missing_call(output).unwrap(), "needs this on that");
        assert_eq!(missing_call("MPI_A: count is -1"), None);
    }

    #[test]
    fn a_pattern_covers_the_whole_name() {
        assert!(matches("f.*", "f.C.t 2") && matches("f.*.t *", "f.C.t 2") && matches("f*", "f"));
        assert!(!matches("f.*", "f_g.C.t 2") && !matches("f.*.t *", "f.C.tt 2"));
        assert!(!matches("a/b 2", "a/b 2 -x") && !matches("* 2", "a/b 25"));
    }

    #[test]
    fn one_passing_test_makes_a_pattern_stale() {
        let known = KnownFailures::parse("f.*: why").unwrap();
        let mut run = outcomes([("f.a 1", lacks("MPI_A")), ("f.b 1", Skipped("so".into()))]);
        assert!(known.stale(&run, true).is_empty());
        run.insert("f.c 1".into(), Passed);
        assert_eq!(known.stale(&run, false), ["`f.*` is stale, since f.c 1 passes"]);
        assert!(KnownFailures::parse("f.*: by chance so").unwrap().stale(&run, true).is_empty());
    }

    #[test]
    fn an_entry_for_nothing_is_stale_once_all_tests_are_named() {
        let known = KnownFailures::parse("gone 1: why\nskipped 1: why\nlater 5: why").unwrap();
        let run = outcomes([("skipped 1", Skipped("so".into())), ("later 5", NotRun)]);
        assert!(known.stale(&run, false).is_empty());
        let stale = known.stale(&run, true);
        assert!(stale.len() == 2 && stale[0].contains("gone") && stale[1].contains("skipped"));
    }

    #[test]
    fn a_rewritten_list_fits_its_run() {
        let run = outcomes([
            ("f.C.a 1", lacks("MPI_A")),
            ("f.D.b 1", Failed("x: undefined symbol: MPI_B\n".into())),
            ("g.C.a 1", lacks("MPI_A")),
            ("g.D.a 1", Passed),
            ("g.D.a 2", Failed("wrong".into())),
            ("g.D.b 1", Failed("wrong".into())),
            ("h.C.a 1", Unsupported("mpi-rma".into())),
            ("i.C.a 1", Skipped("cupy".into())),
        ]);
        let old = KnownFailures::parse("g.D.a 2: by design\ng.D.b 1: needs MPI_C").unwrap();
        let lines = Vec::from_iter(old.rewritten(&run));
        let expected = [
            "f.*: needs MPI_A, MPI_B",
            "g.*.b *: UNEXPLAINED",
            "g.C.*: needs MPI_A",
            "g.D.a 2: by design",
            "h.*: skipped (mpi-rma)",
        ];
        assert_eq!(lines, expected);
        assert!(KnownFailures::parse(&lines.join("\n")).unwrap().stale(&run, true).is_empty());
    }
}
