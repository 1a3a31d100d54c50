//! `mpiexec --check` names what is wrong with each of the programs in `tests/c/checking`.

use std::thread;

use flint_tests::{Job, Library, Outcome, Scenario, long, require_fabric};
use flint_tests::{require_hosts, require_hydra};

const HEADING: &str = "Flint check:";

fn job(case: &str, setting: &str) -> Job {
    let job = Job::case(Library::Flint, "checking", case);
    job.one_host("a test chooses the hosts").env("FLINT_CHECK", setting)
}

/// The ABIs take turns. Every third case also runs on two hosts, and with `--long` each does.
fn run_file(file: &'static str, judge: fn(&Scenario, &Outcome)) {
    let (scenarios, has_fabric) = (Scenario::all("checking", file), require_fabric());
    assert!(scenarios.len() >= 4);
    thread::scope(|scope| {
        for (index, scenario) in scenarios.iter().enumerate() {
            let library = [Library::Flint, Library::FlintAbi][index % 2];
            let job = Job::case(library, "checking", &scenario.name).ranks(scenario.ranks());
            let job = job.one_host("a test chooses the hosts");
            let job = job.env("FLINT_CHECK", scenario.noted("check: ").next().unwrap_or("1"));
            let is_due = has_fabric && scenario.ranks() > 1 && (long() || index % 3 == 0);
            let far = is_due.then(|| job.clone().settings("FLINT_PRETEND_HOSTS=0,1"));
            scope.spawn(move || {
                far.into_iter().chain([job]).for_each(|job| judge(scenario, &job.run()));
            });
        }
    });
}

fn ends_the_job(scenario: &Scenario, outcome: &Outcome) {
    scenario.assert_is_diagnosed(outcome);
    assert_eq!(outcome.stderr.matches(HEADING).count(), 1, "{outcome}");
    assert_eq!(outcome.status.code(), Some(1), "{outcome}");
}

#[test]
fn type_mismatches_are_named_with_both_sides() {
    run_file("types.c", ends_the_job);
}

#[test]
fn changed_and_overlapping_buffers_are_found() {
    run_file("buffers.c", ends_the_job);
}

#[test]
fn threads_that_break_their_level_or_share_a_stream_are_found() {
    run_file("threads.c", ends_the_job);
}

#[test]
fn conflicting_accesses_are_found() {
    run_file("windows.c", ends_the_job);
}

#[test]
fn programs_that_rely_on_buffering_deadlock_and_are_told_why() {
    run_file("buffering.c", |scenario, outcome| {
        scenario.assert_is_diagnosed(outcome);
        outcome.assert_says(["Flint: deadlock", "it relies on buffering"]);
        assert!(!outcome.status.success(), "{outcome}");
    });
    job("both_send_first", "-buffering").passes();
}

#[test]
fn leftovers_are_listed_once_and_the_job_succeeds() {
    run_file("leftovers.c", |scenario, outcome| {
        scenario.assert_is_diagnosed(outcome);
        outcome.assert_passed(scenario.ranks());
        assert_eq!(outcome.stderr.matches(HEADING).count(), 1, "{outcome}");
    });
}

#[test]
fn legal_programs_get_no_report() {
    run_file("legal.c", Scenario::assert_is_legal);
}

#[test]
fn the_setting_chooses_the_checks_and_whether_they_end_the_job() {
    for setting in ["0", "-types", "overlap,leaks"] {
        job("ints_received_as_floats", setting).passes();
    }
    let outcome = job("puts_share_one_variable", "warn,changes").run();
    outcome.assert_passed(2);
    assert_eq!(outcome.stderr.matches(HEADING).count(), 1, "three puts, one line\n{outcome}");

    let outcome = job("ints_received_as_floats", "tipes").run();
    outcome.assert_says(["MPI_Init", "FLINT_CHECK is \"tipes\"", "types, buffering"]);
    assert!(!outcome.status.success(), "{outcome}");
}

#[test]
fn mpiexec_has_an_option_for_it() {
    for (option, is_found) in [("--check", true), ("-check=types", true), ("--check=-types", false)]
    {
        let mut launcher = Library::Flint.mpiexec();
        let job =
            job("ints_received_as_floats", "0").started_by(launcher.args([option, "-n", "2"]));
        assert_eq!(job.run().stderr.contains("type mismatch"), is_found, "{option}");
    }
}

#[test]
fn the_setting_works_under_hydra_on_two_hosts() {
    let Some((hydra, hosts)) = require_hydra().zip(require_hosts(2)) else { return };
    let outcome = job("ints_received_as_floats", "1").started_by(&hosts.hydra(&hydra, 1)).run();
    outcome.assert_says(["rank 0 sends MPI_INT, and rank 1 receives MPI_FLOAT", "types.c:"]);
    assert!(!outcome.status.success(), "{outcome}");
}
