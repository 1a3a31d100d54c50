//! The program in `tests/c/stress`, in other surroundings and at length.

use std::env;
use std::time::Duration;

use flint_tests::{Job, Library, long, require_fabric};

const THREADS: &str = "threads_under_stress";
const ONE_THREAD: &str = "one_thread_under_stress";

/// The case, the library, the ranks and the settings of each job of a tour.
const TOUR: [(&str, Library, usize, &str); 12] = [
    (ONE_THREAD, Library::Flint, 2, ""),
    (THREADS, Library::FlintAbi, 2, "CHECK_REFUSE=membarrier"),
    (THREADS, Library::Flint, 2, "CHECK_REFUSE=copy"),
    (THREADS, Library::Flint, 1, ""),
    (THREADS, Library::Flint, 4, ""),
    (ONE_THREAD, Library::FlintAbi, 5, "CHECK_REFUSE=copy"),
    (ONE_THREAD, Library::Flint, 8, "FLINT_CACHE_DOMAINS=4"),
    (ONE_THREAD, Library::Flint, 13, ""),
    (ONE_THREAD, Library::Flint, 2, "FLINT_PRETEND_HOSTS=0,1"),
    (THREADS, Library::Flint, 2, "FLINT_PRETEND_HOSTS=0,1 FLINT_FABRIC_STRICT=1"),
    (THREADS, Library::Flint, 3, "FLINT_PRETEND_HOSTS=0,1"),
    (ONE_THREAD, Library::Flint, 6, "FLINT_PRETEND_HOSTS=0,0,1,1,2,0 FLINT_FABRIC_STRICT=1"),
];

/// Far more than a job runs, so that no two share one.
const EPOCHS_PER_JOB: u64 = 1_000_000;

fn stress(case: &str, library: Library, seconds: f64, first_epoch: u64) -> Job {
    let job = Job::case(library, "stress", case).limit(Duration::from_secs_f64(seconds + 100.0));
    job.arg(seconds.to_string()).arg(first_epoch.to_string())
}

/// Ten minutes under `--long`: ranks with a core each, ranks that share all, and too many ranks.
#[test]
fn threads_soak() {
    let seconds = if long() { 200.0 } else { 1.0 };
    let job = |number: u64| stress(THREADS, Library::Flint, seconds, number * EPOCHS_PER_JOB);
    job(1).passes();
    job(2).each_rank_under(&["-bind-to", "none"]).passes();
    job(3).ranks(5).passes();
}

/// `cargo xtask stress` sets the two variables.
#[test]
fn stress_tour() {
    let number = |name, default: u64| env::var(name).map_or(default, |it| it.parse().expect(name));
    let seconds = number("FLINT_TEST_STRESS_SECONDS", 6) as f64 / TOUR.len() as f64;
    let first_job = number("FLINT_TEST_STRESS_SEED", 1) * TOUR.len() as u64;
    let has_fabric = require_fabric();
    for (job, (case, library, ranks, settings)) in (first_job..).zip(TOUR) {
        if has_fabric || !settings.contains("HOSTS") {
            let job = stress(case, library, seconds, job * EPOCHS_PER_JOB);
            let outcome = job.ranks(ranks).settings(settings).passing_outcome();
            let summary =
                outcome.stdout.lines().find(|it| it.contains("steps")).expect("a summary");
            println!("{case} on {ranks} ranks [{settings}]: {summary}");
        }
    }
}
