//! Ranks that die: in a job that goes on, and at random moments in one that does not.
//!
//! `Running::wait` fails if any process outlives the job.

use std::process::Command;

use flint_tests::{Job, Library, Outcome, Program, long, require_fabric, require_hosts};
use flint_tests::{require_hydra, require_prterun, require_slurm};

const TOLERANT: &str = "FLINT_FAULT_TOLERANCE=1";

fn job(library: Library, case: &str) -> Job {
    Job::case(library, "faults", case).ranks(4)
}

/// The settings for one host, and for two if they can be had.
fn placements() -> Vec<&'static str> {
    [""].into_iter().chain(require_fabric().then_some("FLINT_PRETEND_HOSTS=0,1")).collect()
}

/// Asserts that the launcher has named each victim once, and said nothing else.
fn assert_names(outcome: &Outcome, victims: &[usize], ending: &str) {
    let names = |victim| {
        let (start, end) = (format!("mpiexec: rank {victim} ("), format!("(SIGKILL){ending}"));
        outcome.stderr.lines().any(|line| line.starts_with(&start) && line.ends_with(&end))
    };
    let is_right = victims.iter().all(names) && outcome.stderr.lines().count() == victims.len();
    assert!(is_right, "expected ranks {victims:?}\n{outcome}");
}

fn goes_on(job: Job, ranks: usize, victims: &[usize]) {
    let outcome = job.ranks(ranks).settings(TOLERANT).run();
    outcome.assert_passed(ranks - victims.len());
    assert_names(&outcome, victims, "; the job goes on");
}

#[test]
fn every_kind_of_operation_fails_on_a_dead_rank() {
    let cases: [(&str, &[usize]); _] = [
        ("messages_fail", &[1]),
        ("wildcards_wait_for_an_acknowledgement", &[1]),
        ("collectives_fail", &[1]),
        ("agreements_name_new_deaths", &[1, 0]),
        ("intercommunicators_shrink", &[1]),
        ("survivors_meet_under_the_tag_of_a_failed_meeting", &[1]),
        ("survivors_connect", &[1]),
        ("channels_and_queues_fail", &[1]),
        ("windows_fail", &[1]),
        ("an_epoch_that_has_lost_accesses_does_not_end_for_others", &[1]),
        ("an_aggregated_write_fails", &[1]),
        ("finalize_outlasts_a_death", &[1]),
    ];
    for (case, victims) in cases {
        goes_on(job(Library::FlintAbi, case), 4, victims);
        for placement in placements() {
            goes_on(job(Library::Flint, case).settings(placement), 4, victims);
        }
    }
}

#[test]
fn a_fatal_error_or_the_last_death_still_ends_the_job() {
    let run = |case| job(Library::Flint, case).settings(TOLERANT).run();
    let outcome = run("a_death_is_fatal_under_the_default_handler");
    let cause = "MPI_Barrier: rank 1 of the job has died (MPIX_ERR_PROC_FAILED)";
    assert!(!outcome.status.success() && outcome.stderr.contains(cause), "{outcome}");
    let outcome = run("all_die");
    assert_eq!(outcome.status.code(), Some(137), "{outcome}");
}

/// Runs `test` with each seed, on 2 to 6 ranks. Every eighth job is on two hosts.
fn for_seeds(runs: usize, test: impl Fn(Job, usize, [usize; 2])) {
    let placements = placements();
    for seed in 1..=if long() { 1000 } else { runs } {
        let (ranks, placement) = (2 + seed % 5, placements.last().filter(|_| seed % 8 == 0));
        let job = job(Library::Flint, "killed_at_random").settings(placement.unwrap_or(&""));
        let first = seed / 5 % ranks;
        let second = (first + 1 + seed / 3 % (ranks - 1)) % ranks;
        test(job.ranks(ranks).arg(seed.to_string()), ranks, [first, second]);
    }
}

#[test]
fn a_rank_killed_at_random_ends_the_job_and_is_named() {
    for_seeds(16, |job, _, [victim, _]| {
        let outcome = job.arg(victim.to_string()).run();
        assert_eq!(outcome.status.code(), Some(137), "{outcome}");
        assert_names(&outcome, &[victim], "");
    });
}

#[test]
fn survivors_of_ranks_killed_at_random_recover() {
    for_seeds(24, |job, ranks, victims| {
        let victims = &victims[..if ranks % 2 == 1 { 2 } else { 1 }];
        goes_on(victims.iter().fold(job, |job, it| job.arg(it.to_string())), ranks, victims);
    });
}

#[test]
fn agreements_outlast_their_leaders() {
    let placements = placements();
    for seed in 0..if long() { 200 } else { 6 } {
        let job = job(Library::Flint, "leaders_die_in_agreements").arg(seed.to_string());
        goes_on(job.settings(placements[seed % 3 / 2 % placements.len()]), 6, &[0, 1, 2]);
    }
}

fn solver_outlives_two_of_four(launcher: &Command) -> Outcome {
    let job = Job::new(Library::Flint, &Program::standalone("examples/resilient_heat.c"));
    let outcome = job.started_by(launcher).arg("600").arg("2").arg("0").run();
    assert!(outcome.stdout.contains("600 steps, 2 ranks left (correct)\n"), "{outcome}");
    outcome
}

#[test]
fn the_example_solver_goes_on() {
    for (flag, code) in [("-fault-tolerance", 0), ("-disable-auto-cleanup", 137)] {
        let outcome = solver_outlives_two_of_four(Library::Flint.mpiexec().args([flag, "-n", "4"]));
        assert_eq!(outcome.status.code(), Some(code), "{outcome}");
        assert_names(&outcome, &[2, 0], "; the job goes on");
    }
}

#[test]
fn the_example_solver_goes_on_under_other_launchers() {
    let Some(hosts) = require_hosts(2) else { return };
    for (name, launcher) in [("hydra", require_hydra()), ("prterun", require_prterun())] {
        let Some(launcher) = launcher else { continue };
        let mut command = hosts.on(0, "sh");
        command.args(["-c", r#"PATH=$0:$PATH exec "$@""#]).arg(launcher.parent().unwrap());
        command.arg(Library::Flint.mpiexec().get_program()).args(["-launcher", name]);
        command.args(["-fault-tolerance", "-hosts", "host0,host1", "-n", "4"]);
        solver_outlives_two_of_four(&command);
    }
    if require_slurm(&hosts) {
        solver_outlives_two_of_four(hosts.srun("pmi2", 2).args(["env", TOLERANT]));
    }
}
