//! Queues and channels in hard surroundings, and failures that end a job.

use flint_tests::{Job, Library, on_both_abis, require};

/// Cases in which queues' threads and their callers take turns.
const TRAFFIC: [(&str, &str); 4] = [
    ("queues", "a_queue_runs_while_its_caller_is_away"),
    ("queues", "threads_own_and_share_queues"),
    ("queues", "enqueued_messages_of_every_size"),
    ("partitioned", "threads_mark_and_poll_partitions"),
];

#[test]
fn queues_work_when_system_calls_are_refused() {
    for (program, case) in TRAFFIC {
        for refused in ["membarrier", "copy"] {
            Job::case(Library::Flint, program, case).env("CHECK_REFUSE", refused).passes();
        }
    }
}

#[test]
fn deferred_frees_leave_no_memory_error() {
    if require("valgrind", &["valgrind", "--version"]) {
        let valgrind = ["valgrind", "--quiet", "--error-exitcode=9"];
        let case = "a_host_function_may_free_the_queue_that_is_awaited";
        Job::case(Library::Flint, "queues", case).ranks(1).each_rank_under(&valgrind).passes();
    }
}

on_both_abis! {
    fn finalize_reports_a_failure_that_no_wait_has(library) {
        let outcome = Job::case(library, "queues", "a_failure_is_left_to_finalize").ranks(1).run();
        let names_it = outcome.stderr.contains("MPI_Finalize") && outcome.stderr.contains("MPI_ERR_TRUNCATE");
        assert!(!outcome.status.success() && names_it, "{outcome}");
    }
}
