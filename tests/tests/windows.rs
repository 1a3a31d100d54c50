//! Locks of windows across hosts.

use flint_tests::{Job, Library, require_fabric};

#[test]
fn locks_across_pretended_hosts_exclude_and_never_deadlock() {
    if require_fabric() {
        for (case, ranks, hosts) in [
            ("exclusive_locks_exclude", 4, "2"),
            ("locks_of_two_windows_are_taken_in_order", 2, "0,1"),
            ("locks_of_all_pass_exclusive_locks_that_wait_for_them", 4, "2"),
        ] {
            let job = Job::case(Library::Flint, "windows", case).ranks(ranks);
            job.env("FLINT_PRETEND_HOSTS", hosts).passes();
        }
    }
}
