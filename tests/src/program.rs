//! C programs: their sources, their cases and their compilation.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Library, build_folder, root};

/// A C program.
#[derive(Clone, Debug)]
pub struct Program {
    name: String,
    /// Its `.c` and `.h` files.
    files: Vec<PathBuf>,
}

/// What a `CASE(...)` line declares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The name by which the program runs it.
    pub name: String,
    /// The job sizes to run it at. Without any, a Rust test drives it.
    pub ranks: Vec<usize>,
    /// Whether MPICH is spared it.
    pub flint_only: bool,
    /// Whether it runs only when [`long`](crate::long) tests are wanted.
    pub long: bool,
}

impl Program {
    /// Every program of cases in `tests/c`.
    pub fn all() -> Vec<Self> {
        let paths = entries(&root().join("tests/c")).into_iter();
        let paths = paths.filter(|path| path.is_dir() || has_extension(path, "c"));
        paths
            .map(|path| stem(&path))
            .filter(|name| name != "support")
            .map(|name| Self::named(&name))
            .collect()
    }

    /// The program of cases in `tests/c/NAME.c`, or in the folder `tests/c/NAME`.
    pub fn named(name: &str) -> Self {
        let path = root().join("tests/c").join(name);
        let mut files = if path.is_dir() { entries(&path) } else { vec![path.with_extension("c")] };
        files.extend(entries(&root().join("tests/c/support")));
        Self { name: name.to_owned(), files }
    }

    /// A program with a `main` of its own, by its path from the root of the checkout.
    pub fn standalone(source: &str) -> Self {
        let source = root().join(source);
        Self { name: format!("standalone-{}", stem(&source)), files: vec![source] }
    }

    /// The program's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cases, read from the sources so that listing them compiles nothing.
    pub fn cases(&self) -> Vec<Case> {
        let read = |path| fs::read_to_string(path).expect("the source can be read");
        parse_cases(&self.files.iter().map(read).collect::<String>())
    }

    /// Compiles the program for `library`, unless that is done, and returns the executable.
    pub fn build(&self, library: Library) -> PathBuf {
        let executable = build_folder().join(format!("{}-{}", self.name, library.name()));
        let lock = File::create(executable.with_extension("lock")).expect("the lock can be made");
        lock.lock().expect("the lock can be taken");

        let mut mpicc = library.mpicc();
        let tools = [mpicc.get_program().into(), library.prefix().join("include/mpi.h")];
        let newest_input = self.files.iter().chain(&tools).map(|path| modified(path)).max();
        mpicc.args(["-std=c11", "-O1", "-g", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE"]);
        mpicc.args(["-pthread", "-I"]).arg(root().join("tests/c/support")).args(self.sources());
        mpicc.args(["-lm", "-o"]).arg(&executable);

        // The command names the installation, which the executable's library path points into.
        let (command, record) = (format!("{mpicc:?}"), executable.with_extension("command"));
        let same_command = fs::read_to_string(&record).is_ok_and(|last| last == command);
        if !same_command || Some(modified(&executable)) <= newest_input {
            let output = mpicc.output().unwrap_or_else(|error| panic!("{command}: {error}"));
            let errors = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{command} failed:\n{errors}");
            fs::write(record, command).expect("the command can be recorded");
        }
        executable
    }

    fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|path| has_extension(path, "c"))
    }
}

fn parse_cases(source: &str) -> Vec<Case> {
    // Such as `#define ALL_SIZES RANKS(1, 2, 3)`.
    let shorthands =
        source.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    let shorthands: Vec<_> =
        shorthands.filter(|(_, meaning)| meaning.starts_with("RANKS(")).collect();
    let parse = |text: &str| {
        let (head, _) = text.split_once('{').expect("a case has a body");
        let head = shorthands
            .iter()
            .fold(head.to_owned(), |head, (name, meaning)| head.replace(name, meaning));
        let name = head.split([',', ')']).next().unwrap_or_default().to_owned();
        let ranks = head.split_once("RANKS(").and_then(|(_, rest)| rest.split_once(')'));
        assert!(ranks.is_some() != head.contains("DRIVEN"), "{name} needs RANKS or DRIVEN");
        let ranks = ranks.into_iter().flat_map(|(list, _)| list.split(','));
        Case {
            ranks: ranks.map(|count| count.trim().parse().expect("RANKS holds numbers")).collect(),
            flint_only: head.contains("FLINT_ONLY("),
            long: head.contains("LONG_ONLY"),
            name,
        }
    };
    source.split("\nCASE(").skip(1).map(parse).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder can be listed");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_case_lines() {
        let source =
            "\nCASE(a, RANKS(2, 5),\n FLINT_ONLY(\"why\"), LONG_ONLY) {}\nCASE(b, DRIVEN) {}";
        let a = Case { name: "a".into(), ranks: vec![2, 5], flint_only: true, long: true };
        let b = Case { name: "b".into(), ranks: vec![], flint_only: false, long: false };
        assert_eq!(parse_cases(source), [a, b]);
    }
}
