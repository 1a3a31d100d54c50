//! What a Rust user does with a git URL, outside this workspace and its settings.
//!
//! These build Flint afresh and need a package registry, so they exist only in a long run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use flint_tests::{Library, Outcome, Running, build_folder, long, root};
use libtest_mimic::{Arguments, Trial};
use tempfile::TempDir;

const TESTS: &str = include_str!("../rust/user_tests.rs");

fn main() {
    let tests: [(&str, fn()); 2] = [
        ("rust_user_adds_the_crate", adds_the_crate),
        ("rust_user_installs_the_programs", installs_the_programs),
    ];
    let trial = |(name, test): (&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let trials = tests.into_iter().filter(|_| long()).map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn run(command: Command) -> Outcome {
    Running::start(command, Duration::from_secs(900)).wait()
}

fn succeeds(command: Command) -> Outcome {
    let outcome = run(command);
    assert!(outcome.status.success(), "{outcome}");
    outcome
}

/// A repository of the checkout as it is now. Its place and date are fixed, so that Cargo keeps one
/// copy of each state.
static URL: LazyLock<String> = LazyLock::new(|| {
    let repository = build_folder().join("snapshot.git");
    let _ = fs::remove_dir_all(&repository);
    for arguments in [&["init"][..], &["add", "--all"], &["commit", "--message=Snapshot"]] {
        let mut git = Command::new("git");
        git.env("GIT_DIR", &repository).env("GIT_WORK_TREE", root());
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").arg("-C").arg(root()).args(arguments);
        for role in ["AUTHOR", "COMMITTER"] {
            let facts =
                [("NAME", "Test"), ("EMAIL", "test@invalid"), ("DATE", "2020-01-01T00:00Z")];
            git.envs(facts.map(|(name, value)| (format!("GIT_{role}_{name}"), value)));
        }
        succeeds(git);
    }
    format!("file://{}", repository.display())
});

fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments).env_remove("CARGO_TARGET_DIR").env_remove("LD_LIBRARY_PATH");
    cargo
}

fn readme_program() -> String {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let (_, rest) = readme.split_once("```rust\n").expect("the README has a Rust program");
    rest.split_once("```").unwrap().0.to_owned()
}

/// The README's program prints one line for each rank.
fn assert_ran_on(ranks: usize, outcome: &Outcome) {
    let mut lines: Vec<_> = outcome.stdout.lines().collect();
    lines.sort();
    let total: usize = (1..=ranks).sum();
    let expected = (0..ranks).map(|rank| format!("rank {rank} of {ranks}: the sum is {total}"));
    assert_eq!(lines, expected.collect::<Vec<_>>(), "{outcome}");
}

fn adds_the_crate() {
    let folder = TempDir::new().unwrap();
    let project = folder.path().join("hello");
    succeeds(cargo(&["new", "--vcs=none", project.to_str().unwrap()]));
    let in_project = |task: &str, arguments: &[&str]| {
        let mut cargo = cargo(&[task, "--manifest-path"]);
        cargo.arg(project.join("Cargo.toml")).args(arguments);
        cargo
    };
    succeeds(in_project("add", &["flintmpi", "--git", &URL]));
    fs::write(project.join("src/main.rs"), readme_program()).unwrap();
    assert_ran_on(4, &succeeds(in_project("run", &[])));

    let mut mpiexec = Library::Flint.mpiexec();
    mpiexec.args(["-n", "3"]).arg(project.join("target/debug/hello"));
    assert_ran_on(3, &succeeds(mpiexec));

    fs::write(project.join("src/lib.rs"), TESTS).unwrap();
    let passed = succeeds(in_project("test", &[]));
    for summary in ["ok. 2 passed; 0 failed; 1 ignored", "ok. 2 passed; 0 failed; 0 ignored"] {
        assert!(passed.stdout.contains(summary), "{passed}");
    }
    let failed = run(in_project("test", &["--lib", "--", "--ignored"]));
    for part in ["FAILED. 0 passed; 1 failed", "last words", "rank 1 panicked at src/lib.rs"] {
        assert!(failed.stdout.contains(part), "{failed}");
    }
}

fn installs_the_programs() {
    let prefix = TempDir::new().unwrap();
    let mut install = cargo(&["install", "--git", &URL, "flint-cli", "--root"]);
    install.arg(prefix.path());
    succeeds(install);
    let bin = prefix.path().join("bin");
    let mut programs: Vec<PathBuf> = bin.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    programs.sort();
    assert_eq!(programs, ["flint", "mpiexec"].map(|name| bin.join(name)));

    let command = |program: &Path, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments);
        succeeds(command)
    };
    assert!(command(&programs[0], &["info"]).stdout.contains("Collective components"));
    let job = command(&programs[1], &["-n", "3", env!("CARGO_BIN_EXE_launcher"), "twice"]);
    assert_eq!(job.stdout.matches(" of 3\n").count(), 6, "{job}");
}
