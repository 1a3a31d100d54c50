//! Runs MPICH's test suite and compares the result with the list of known failures.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{Flint, mpich_build};
use crate::workspace::root;

/// The suite's folders that are run.
const FOLDERS: [&str; 1] = ["pt2pt"];
const KNOWN_FAILURES: &str = "tests/mpich-known-failures.txt";
const DEFAULT_SECONDS: u32 = 60;

/// One line of a `testlist`.
#[derive(Debug, PartialEq)]
struct Test {
    /// The folder, program, ranks, arguments and variables, which together tell it from the others.
    name: String,
    program: String,
    ranks: usize,
    arguments: Vec<String>,
    variables: Vec<(String, String)>,
    seconds: u32,
}

/// Runs the tests that match `filter`, and returns where they differ from the known failures.
pub fn run(flint: &Flint, filter: &str) -> Result<Vec<String>> {
    let list = fs::read_to_string(root().join(KNOWN_FAILURES))?;
    let mut known = known_failures(&list)?;
    let (mut passed, mut expected, mut faults) = (0, 0, Vec::new());
    for folder in FOLDERS {
        let built = mpich_build::build(folder)?;
        for line in entries(&fs::read_to_string(built.join("testlist"))?) {
            let test =
                Test::parse(folder, line).with_context(|| format!("in the line {line:?}"))?;
            let (name, reason) = (&test.name, known.remove(test.name.as_str()));
            if !name.contains(filter) {
                continue;
            }
            match (test.failure(flint, &built)?, reason) {
                (None, None) => {
                    println!("ok      {name}");
                    passed += 1;
                }
                (Some(_), Some(reason)) => {
                    println!("known   {name}: {reason}");
                    expected += 1;
                }
                (Some(output), None) => {
                    println!("FAILED  {name}");
                    output.lines().take(20).for_each(|line| println!("        {line}"));
                    faults.push(format!("{name} failed"));
                }
                (None, Some(_)) => {
                    faults.push(format!("{name} passes: take it off {KNOWN_FAILURES}"))
                }
            }
        }
    }
    ensure!(passed + expected + faults.len() > 0, "no test of MPICH's suite matches {filter:?}");
    faults.extend(
        known.keys().map(|name| format!("{name} is no test: take it off {KNOWN_FAILURES}")),
    );
    println!("mpich: {passed} passed, {expected} known failures, {} unexpected", faults.len());
    Ok(faults)
}

impl Test {
    fn parse(folder: &str, line: &str) -> Result<Self> {
        let mut words = line.split_whitespace();
        let program = words.next().context("no program")?.to_owned();
        let ranks = words.next().context("no rank count")?.parse()?;
        let mut test = Self {
            name: format!("{folder}/{program} {ranks}"),
            program,
            ranks,
            arguments: Vec::new(),
            variables: Vec::new(),
            seconds: DEFAULT_SECONDS,
        };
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
                ("timeLimit", seconds) => test.seconds = seconds.parse()?,
                // What MPICH itself fails is run too.
                ("xfail" | "mem" | "strict", _) | ("resultTest", "TestAllowWarnings") => {}
                (key, _) => bail!("unknown option {key}"),
            }
        }
        Ok(test)
    }

    /// Runs the test. Returns its output unless it ends well and prints only "No Errors".
    fn failure(&self, flint: &Flint, built: &Path) -> Result<Option<String>> {
        let mut mpiexec = flint.mpiexec(self.ranks, self.seconds);
        mpiexec.arg(built.join(&self.program)).args(&self.arguments);
        let job = flint.run(mpiexec.envs(self.variables.iter().cloned()).current_dir(built))?;
        Ok((!job.success || job.output.trim() != "No Errors").then_some(job.output))
    }
}

/// The lines that are neither blank nor comments.
fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The reason for each failure, by the test's name.
fn known_failures(list: &str) -> Result<BTreeMap<&str, &str>> {
    entries(list)
        .map(|line| {
            line.split_once(": ")
                .with_context(|| format!("{KNOWN_FAILURES}: {line:?} gives no reason"))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_testlist_line() {
        let test = Test::parse("a", "b 4 arg=-n=2 env=X=1 timeLimit=9 xfail=t1").unwrap();
        assert_eq!((&*test.name, test.ranks, test.seconds), ("a/b 4 -n=2 X=1", 4, 9));
        assert_eq!(test.arguments, ["-n=2"]);
        assert_eq!(test.variables, [("X".into(), "1".into())]);
        assert!(Test::parse("a", "b 4 novel=1").is_err());
    }

    #[test]
    fn a_known_failure_needs_a_reason() {
        assert_eq!(known_failures("# note\n\na/b 2: why\n").unwrap()["a/b 2"], "why");
        assert!(known_failures("a/b 2\n").is_err());
    }
}
