//! Cases that state their own diagnosis, in `//` lines before each:
//!
//! | line | meaning |
//! | --- | --- |
//! | `ranks: N` | the job's size |
//! | `says: TEXT` | standard error has this text |
//! | `never: TEXT` | it does not have this text |
//!
//! The report must also name each line that ends in `// here`.

use std::fs;

use crate::{Outcome, root};

/// A case, with the comments before it and in its body.
pub struct Scenario {
    file: &'static str,
    /// The case's name.
    pub name: String,
    notes: Vec<String>,
    /// Whether it is marked `ONE_HOST`.
    pub is_for_one_host: bool,
    marked_lines: Vec<usize>,
}

impl Scenario {
    /// The cases in a file of a program in `tests/c`.
    pub fn all(program: &str, file: &'static str) -> Vec<Self> {
        let source = fs::read_to_string(root().join("tests/c").join(program).join(file));
        let (mut all, mut notes) = (Vec::<Self>::new(), Vec::new());
        for (number, line) in (1..).zip(source.expect("the source can be read").lines()) {
            notes.extend(line.strip_prefix("// ").map(String::from));
            if let Some((name, _)) = line.strip_prefix("CASE(").and_then(|it| it.split_once(',')) {
                let (name, notes) = (name.into(), std::mem::take(&mut notes));
                let is_for_one_host = line.contains("ONE_HOST(");
                all.push(Self { file, name, notes, is_for_one_host, marked_lines: Vec::new() });
            } else if line.ends_with("// here") {
                all.last_mut().expect("a mark is in a case").marked_lines.push(number);
            }
        }
        all
    }

    /// What follows `key` in each line that starts with it.
    pub fn noted(&self, key: &str) -> impl Iterator<Item = &str> {
        self.notes.iter().filter_map(move |note| note.strip_prefix(key))
    }

    /// The job's size.
    pub fn ranks(&self) -> usize {
        self.noted("ranks: ").next().and_then(|it| it.parse().ok()).expect("a case has a size")
    }

    /// Asserts that a job has passed in silence.
    pub fn assert_is_legal(&self, outcome: &Outcome) {
        outcome.assert_passed(self.ranks());
        assert!(outcome.stderr.is_empty(), "{outcome}");
    }

    /// Asserts that a job has had the case's diagnosis.
    pub fn assert_is_diagnosed(&self, outcome: &Outcome) {
        assert!(self.noted("says: ").next().is_some(), "{} expects no diagnosis", self.name);
        let lines = self.marked_lines.iter().map(|line| format!("{}:{line}\n", self.file));
        outcome.assert_says(self.noted("says: ").map(String::from).chain(lines));
        assert!(!self.noted("never: ").any(|text| outcome.stderr.contains(text)), "{outcome}");
    }
}
