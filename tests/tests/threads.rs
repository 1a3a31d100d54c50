//! The threaded stress, in other surroundings and at length.

use std::time::Duration;

use flint_tests::{Job, Library, long};

fn stress() -> Job {
    Job::case(Library::Flint, "threads", "threads_under_stress")
}

#[test]
fn the_stress_passes_without_membarrier_or_cross_process_copy() {
    for call in ["membarrier", "copy"] {
        stress().env("CHECK_REFUSE", call).passes();
    }
}

/// Ten minutes under `--long`: ranks with a core each, ranks that share all, and too many ranks.
#[test]
fn threads_soak() {
    let (seconds, limit) = if long() { ("200", 300) } else { ("1", 60) };
    let job = stress().limit(Duration::from_secs(limit)).arg(seconds);
    job.clone().arg("1000000").passes();
    job.clone().arg("2000000").each_rank_under(&["-bind-to", "none"]).passes();
    job.arg("3000000").ranks(5).passes();
}
