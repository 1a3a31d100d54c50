//! C programs: their sources, their cases and their compilation.

use std::fs;
use std::path::{Path, PathBuf};

use crate::compile::{compile, entries, has_extension, lock, stem};
use crate::{Library, build_folder, root};

/// What begins a case in a source.
const CASE: &str = "\nCASE(";

/// A C program.
#[derive(Clone, Debug)]
pub struct Program {
    name: String,
    /// Its `.c` and `.h` files.
    files: Vec<PathBuf>,
}

/// What a `CASE(...)` line declares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    /// The name by which the program runs it.
    pub name: String,
    /// The job sizes to run it at. Without any, a Rust test drives it.
    pub ranks: Vec<usize>,
    /// Whether MPICH is spared it.
    pub flint_only: bool,
    /// Whether it needs all ranks on one host.
    pub one_host: bool,
    /// Whether it runs only when [`long`](crate::long) tests are wanted.
    pub long: bool,
    /// For a GPU case: whether it runs on the standard ABI too.
    pub both_abis: bool,
    /// For a GPU case: further settings to run it with, each as `NAME=VALUE NAME=VALUE`.
    pub also_with: Vec<String>,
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

    /// The program of cases in `tests/c/NAME.c`, or in the folder `tests/c/NAME`. The stress
    /// also gets those files of two other programs that hold no case.
    pub fn named(name: &str) -> Self {
        let path = root().join("tests/c").join(name);
        let mut files = if path.is_dir() { entries(&path) } else { vec![path.with_extension("c")] };
        files.extend(entries(&root().join("tests/c/support")));
        if name == "stress" {
            let lent =
                ["collectives", "threads"].map(|it| entries(&root().join("tests/c").join(it)));
            files.extend(lent.concat().into_iter().filter(|it| !read(it).contains(CASE)));
        }
        Self { name: name.to_owned(), files }.with_gpu_client()
    }

    /// A program with a `main` of its own, by its path from the root of the checkout.
    pub fn standalone(source: &str) -> Self {
        let source = root().join(source);
        Self { name: format!("standalone-{}", stem(&source)), files: vec![source] }
    }

    /// The benchmark in the folder `bench/NAME`.
    pub fn benchmark(name: &str) -> Self {
        let files = entries(&root().join("bench").join(name));
        Self { name: format!("{name}-benchmark"), files }.with_gpu_client()
    }

    fn with_gpu_client(mut self) -> Self {
        if self.uses_gpu() {
            self.files.extend(entries(&root().join("tests/cuda")));
            self.files.retain(|path| path.is_file());
        }
        self
    }

    /// Whether it loads a CUDA driver.
    pub fn uses_gpu(&self) -> bool {
        self.name.starts_with("gpu")
    }

    /// The program's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cases, read from the sources so that listing them compiles nothing.
    pub fn cases(&self) -> Vec<Case> {
        parse_cases(&self.files.iter().map(|path| read(path)).collect::<String>())
    }

    /// Compiles the program for `library`, unless that is done, and returns the executable.
    pub fn build(&self, library: Library) -> PathBuf {
        let executable = build_folder().join(format!("{}-{}", self.name, library.name()));
        let _lock = lock(&executable);

        // The command names the installation, which the executable's library path points into.
        let mut mpicc = library.mpicc();
        let tools = [mpicc.get_program().into(), library.prefix().join("include/mpi.h")];
        mpicc.args(["-std=c11", "-O1", "-g", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE"]);
        for folder in ["tests/c/support", "tests/cuda"] {
            mpicc.arg("-I").arg(root().join(folder));
        }
        mpicc.args(self.sources()).args(["-pthread", "-lm", "-ldl"]);
        compile(&mut mpicc, self.files.iter().chain(&tools), &executable);
        executable
    }

    fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|path| has_extension(path, "c"))
    }
}

fn read(source: &Path) -> String {
    fs::read_to_string(source).expect("the source can be read")
}

fn parse_cases(source: &str) -> Vec<Case> {
    // Such as `#define ALL_SIZES RANKS(1, 2, 3)`.
    let shorthands =
        source.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    let shorthands: Vec<_> = shorthands
        .filter(|(_, meaning)| ["RANKS(", "ALSO_WITH("].iter().any(|it| meaning.starts_with(it)))
        .collect();
    let parse = |text: &str| {
        let (head, _) = text.split_once('{').expect("a case has a body");
        let head = shorthands
            .iter()
            .fold(head.to_owned(), |head, (name, meaning)| head.replace(name, meaning));
        let name = head.split([',', ')']).next().unwrap_or_default().to_owned();
        let ranks = head.split_once("RANKS(").and_then(|(_, rest)| rest.split_once(')'));
        assert!(ranks.is_some() != head.contains("DRIVEN"), "{name} needs RANKS or DRIVEN");
        let ranks = ranks.into_iter().flat_map(|(list, _)| list.split(','));
        let settings = head.split_once("ALSO_WITH(").and_then(|(_, rest)| rest.split_once(')'));
        let settings = settings.into_iter().flat_map(|(list, _)| list.split(','));
        Case {
            also_with: settings.map(|text| string_value(text, source)).collect(),
            both_abis: head.contains("BOTH_ABIS"),
            ranks: ranks.map(|count| count.trim().parse().expect("RANKS holds numbers")).collect(),
            flint_only: head.contains("FLINT_ONLY("),
            one_host: head.contains("ONE_HOST("),
            long: head.contains("LONG_ONLY"),
            name,
        }
    };
    source.split(CASE).skip(1).map(parse).collect()
}

/// The value of adjacent C string literals, and of the macros in `source` that stand for some.
fn string_value(text: &str, source: &str) -> String {
    let expand = |name: &str| {
        let definition = source.split_once(&format!("#define {name} "));
        let (_, rest) = definition.unwrap_or_else(|| panic!("{name} is no string and no macro"));
        string_value(rest.split("/*").next().and_then(|it| it.lines().next()).unwrap_or(""), source)
    };
    let parts = text.split('"').enumerate().map(|(index, part)| match index % 2 {
        0 => part.split_whitespace().map(expand).collect(),
        _ => part.to_owned(),
    });
    parts.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_case_lines() {
        let source = r#"#define A "A=1" /* first */
CASE(a, RANKS(2, 5),
     FLINT_ONLY("why"), LONG_ONLY) {}
CASE(b, DRIVEN, ALSO_WITH(A, A " B=2")) {}"#;
        let a = Case {
            name: "a".into(),
            ranks: vec![2, 5],
            flint_only: true,
            long: true,
            ..Case::default()
        };
        let also_with = vec!["A=1".into(), "A=1 B=2".into()];
        let b = Case { name: "b".into(), also_with, ..Case::default() };
        assert_eq!(parse_cases(source), [a, b]);
    }
}
