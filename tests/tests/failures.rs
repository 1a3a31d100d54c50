//! When a rank or the launcher dies, the job ends promptly, says why once, and leaves nothing.
//!
//! `Running::wait` fails if any process outlives the job.

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, Instant};

use flint_tests::{Job, Library, Outcome, Running, on_both_abis};
use rustix::process::{Pid, Signal, kill_process};

const PROMPTLY: Duration = Duration::from_secs(1);
const RANKS: usize = 4;

fn job(library: Library, case: &str) -> Job {
    Job::case(library, "process", case).ranks(RANKS)
}

fn fails_promptly(running: &mut Running) -> Outcome {
    let start = Instant::now();
    let outcome = running.wait();
    assert!(start.elapsed() < PROMPTLY, "it took {:?} to end\n{outcome}", start.elapsed());
    assert!(!outcome.status.success(), "{outcome}");
    outcome
}

/// Runs a case in which rank 2 announces that it is ending.
fn ending(job: Job) -> Outcome {
    let mut running = job.spawn();
    running.announced("ending");
    fails_promptly(&mut running)
}

/// Asserts that standard error is one line, which holds all the words.
fn assert_one_message(outcome: &Outcome, words: &[&str]) {
    let lines: Vec<_> = outcome.stderr.lines().filter(|&line| line != "last complaint").collect();
    let says_all = |line: &str| words.iter().all(|word| line.contains(word));
    assert!(matches!(lines[..], [line] if says_all(line)), "expected {words:?} once\n{outcome}");
}

/// Asserts that one line of standard error holds all the words.
fn assert_says(outcome: &Outcome, words: &[&str]) {
    let saying = outcome.stderr.lines().filter(|line| words.iter().all(|word| line.contains(word)));
    assert_eq!(saying.count(), 1, "expected {words:?} once\n{outcome}");
}

fn ready(running: &mut Running, ranks: usize) -> Vec<Pid> {
    (0..ranks).map(|rank| running.announced(&format!("ready-{rank}"))).collect()
}

/// The named files that the job's processes have open or mapped in places for temporary files.
fn temporary_files(running: &Running) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for pid in running.processes() {
        let maps = fs::read_to_string(format!("/proc/{pid}/maps")).unwrap();
        paths.extend(maps.lines().filter_map(|line| Some(line[line.find('/')?..].to_owned())));
        let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).unwrap().flatten();
        let targets = descriptors.filter_map(|entry| fs::read_link(entry.path()).ok());
        paths.extend(targets.map(|path| path.display().to_string()));
    }
    // The checkout and the job's own folder may lie in such a place.
    let own =
        [flint_tests::build_folder(), flint_tests::flint_prefix().into(), running.folder().into()];
    paths.retain(|path| {
        ["/dev/shm/", "/tmp/", "/var/tmp/", "/run/", "/SYSV"].iter().any(|it| path.starts_with(it))
            && !own.iter().any(|folder| std::path::Path::new(path).starts_with(folder))
    });
    paths
}

on_both_abis! {
    fn a_crash_is_named(library) {
        for (how, cause, code) in [("segfault", "SIGSEGV", 139), ("sigabrt", "SIGABRT", 134)] {
            let outcome = ending(job(library, "one_rank_ends").arg(how));
            assert_one_message(&outcome, &["rank 2", cause]);
            assert_eq!(outcome.status.code(), Some(code), "{outcome}");
        }
    }

    fn an_early_exit_is_named(library) {
        let outcome = ending(job(library, "one_rank_ends").arg("exit-3"));
        assert_one_message(&outcome, &["rank 2", "3"]);
        assert_eq!(outcome.status.code(), Some(3), "{outcome}");

        let outcome = ending(job(library, "one_rank_ends").arg("exit-0"));
        assert_one_message(&outcome, &["rank 2", "MPI_Finalize"]);
    }

    fn an_exit_before_init_is_named(library) {
        for code in ["0", "3"] {
            assert_one_message(&ending(job(library, "one_rank_never_starts").arg(code)), &["rank 2"]);
        }
    }

    fn an_exit_code_after_finalize_passes_through(library) {
        let outcome = job(library, "one_rank_fails_after_finalize").run();
        assert_eq!(outcome.status.code(), Some(5), "{outcome}");
    }

    fn an_abort_keeps_its_code_and_the_last_output(library) {
        for how in ["abort", "abort-self", "abort-reading"] {
            let outcome = ending(job(library, "one_rank_ends").arg(how));
            assert_one_message(&outcome, &["rank 2", "MPI_Abort", "42"]);
            assert_eq!(outcome.status.code(), Some(42), "{outcome}");
            assert_eq!(outcome.stdout, "last words\n", "{outcome}");
            assert!(outcome.stderr.starts_with("last complaint\n"), "{outcome}");
        }
    }

    fn an_abort_is_a_failure_whatever_its_low_bits(library) {
        for (code, status) in [("256", 1), ("-1", 255), ("0", 0)] {
            let job = job(library, "abort_with").arg(code);
            for outcome in [job.run(), job.alone().run()] {
                assert_one_message(&outcome, &["MPI_Abort", &format!("code {code}")]);
                assert_eq!(outcome.status.code(), Some(status), "{outcome}");
            }
        }
    }

    fn too_little_address_space_is_named(library) {
        let limited = ["sh", "-ec", r#"ulimit -v 200000; exec "$@""#, "sh"];
        let outcome = job(library, "abort_with").arg("0").under(&limited).run();
        assert_says(&outcome, &["MPI_Init", "ulimit -v"]);
    }

    fn a_bad_argument_is_fatal_by_default(library) {
        for handler in ["default-handler", "abort-handler"] {
            let outcome = ending(job(library, "fatal_error").arg(handler));
            assert_says(&outcome, &["rank 2", "MPI_Send", "dest", "7654"]);
        }
    }

    fn truncation_is_fatal_by_default(library) {
        let outcome = ending(job(library, "fatal_error").arg("truncate"));
        assert_says(&outcome, &["MPI_Recv", "rank 1", "rank 2", "4321", "300", "100", "bytes"]);
    }

    fn a_call_outside_mpi_says_so(library) {
        for (when, missing) in [("before", "MPI_Init"), ("after", "MPI_Finalize")] {
            let outcome = job(library, "call_outside_mpi").arg(when).alone().run();
            assert!(!outcome.status.success(), "{outcome}");
            assert_says(&outcome, &["MPI_Send", missing]);
        }
    }

    fn killing_any_rank_ends_the_job(library) {
        for victim in 0..RANKS {
            let mut running = job(library, "hang").spawn();
            kill_process(ready(&mut running, RANKS)[victim], Signal::KILL).unwrap();
            assert_one_message(&fails_promptly(&mut running), &[&format!("rank {victim}"), "SIGKILL"]);
        }
    }

    fn a_rank_killed_in_a_transfer_gets_the_blame(library) {
        for _ in 0..5 {
            let mut running = job(library, "trade_for_ever").ranks(2).spawn();
            kill_process(ready(&mut running, 2)[1], Signal::KILL).unwrap();
            assert_one_message(&fails_promptly(&mut running), &["rank 1", "SIGKILL"]);
        }
    }

    fn killing_the_launcher_leaves_nothing(library) {
        for signal in [Signal::KILL, Signal::TERM, Signal::HUP] {
            let mut running = job(library, "hang").spawn();
            ready(&mut running, RANKS);
            assert_eq!(temporary_files(&running), BTreeSet::new());
            kill_process(running.pid(), signal).unwrap();
            fails_promptly(&mut running);
        }
    }
}

#[test]
fn killing_any_process_of_a_wrapped_job_leaves_nothing() {
    // The shell stays as the rank's parent.
    let job = job(Library::Flint, "hang").each_rank_under(&["sh", "-c", r#""$@"; exit"#, "sh"]);
    for victim in 0.. {
        let mut running = job.spawn();
        ready(&mut running, RANKS);
        let processes = running.processes();
        assert!(processes.len() > 2 * RANKS);
        let Some(&pid) = processes.get(victim) else { break };
        kill_process(pid, Signal::KILL).unwrap();
        fails_promptly(&mut running);
    }
}

#[test]
fn hydra_ends_a_job_that_aborts() {
    if Library::Mpich.require() {
        let outcome =
            ending(job(Library::Flint, "one_rank_ends").arg("abort").launcher(Library::Mpich));
        assert_eq!(outcome.status.code(), Some(42), "{outcome}");
    }
}
