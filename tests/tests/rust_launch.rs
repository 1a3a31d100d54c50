//! A Rust program that starts its own ranks, alone and under launchers.

use std::process::Command;
use std::time::Duration;

use flint_tests::{Library, Running};
use rustix::process::{Signal, kill_process};

const PROGRAM: &str = env!("CARGO_BIN_EXE_launcher");

fn start(launcher: Option<Library>, case: &str) -> Running {
    let mut command = launcher.map_or_else(|| Command::new(PROGRAM), Library::mpiexec);
    if launcher.is_some() {
        command.args(["-n", "2", PROGRAM]);
    }
    command.arg(case);
    Running::start(command, Duration::from_secs(60))
}

/// The lines of a run that succeeds, sorted.
fn lines(launcher: Option<Library>, case: &str) -> String {
    let outcome = start(launcher, case).wait();
    assert!(outcome.status.success() && outcome.stderr.is_empty(), "{outcome}");
    let mut lines: Vec<_> = outcome.stdout.lines().collect();
    lines.sort();
    lines.join(", ")
}

#[test]
fn rust_program_starts_its_ranks_and_prints_the_rest_once() {
    let ranks = "rank 0 of 2, rank 0 of 3, rank 1 of 2, rank 1 of 3, rank 2 of 3";
    assert_eq!(lines(None, "twice"), format!("after, before, {ranks}"));
    assert_eq!(lines(None, "named thread"), "after, before, rank 0 of 2, rank 1 of 2");
}

fn joins_the_job_of(launcher: Library) {
    let ranks = "rank 0 of 2, rank 0 of 2, rank 1 of 2, rank 1 of 2";
    assert_eq!(lines(Some(launcher), "twice"), format!("after, after, before, before, {ranks}"));
}

#[test]
fn rust_program_joins_mpiexec() {
    joins_the_job_of(Library::Flint);
}

#[test]
fn rust_program_joins_hydra() {
    if Library::Mpich.require() {
        joins_the_job_of(Library::Mpich);
    }
}

#[test]
fn rust_rank_that_fails_ends_the_job_with_its_message() {
    let (panic, mpiexec) =
        (["rank 1 panicked at tests/rust/", "out of cheese"], Some(Library::Flint));
    let error = ["rank 1 failed: ", "invalid digit found in string"];
    for (launcher, case, status, [start_of_line, end_of_line]) in [
        (None, "panic", 101, panic),
        (mpiexec, "panic", 101, panic),
        (mpiexec, "panic after init", 101, panic),
        (None, "error", 1, error),
        (mpiexec, "error", 1, error),
    ] {
        let outcome = start(launcher, case).wait();
        let last = outcome.stderr.lines().last().unwrap_or_default();
        assert!(last.starts_with(start_of_line) && last.ends_with(end_of_line), "{outcome}");
        assert_eq!(outcome.status.code(), Some(status), "{outcome}");
        assert_eq!(outcome.stdout.contains("last words"), case != "error", "{outcome}");
        assert!(!outcome.stdout.contains("after"), "{outcome}");
    }
}

#[test]
fn rust_ranks_end_with_the_program_that_started_them() {
    for signal in [Signal::KILL, Signal::TERM] {
        let mut job = start(None, "hang");
        let ranks = ["rank0", "rank1"].map(|name| job.announced(name));
        assert!(ranks.iter().all(|rank| job.processes().contains(rank)));
        kill_process(job.pid(), signal).unwrap();
        // This fails if a process is left.
        assert!(!job.wait().status.success());
    }
}
