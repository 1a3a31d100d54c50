//! Sessions and error handlers, as the launchers see them.

use flint_tests::{Job, Library, Program, on_both_abis};

fn job(library: Library, case: &str) -> Job {
    Job::case(library, "environment", case)
}

on_both_abis! {
    fn an_exit_with_a_session_open_is_named(library) {
        for when in ["sessions-only", "after-world"] {
            let outcome = job(library, "one_rank_exits_with_a_session_open").arg(when).run();
            assert_eq!(outcome.status.code(), Some(1), "{outcome}");
            assert!(outcome.stderr.contains("rank 1"), "{outcome}");
            assert!(outcome.stderr.contains("MPI_Session_finalize"), "{outcome}");
        }
    }

    fn each_program_is_a_process_set(library) {
        let case = "each_program_is_a_process_set";
        let second = job(library, case).ranks(1).arg(":").arg("-n").arg("2");
        second.arg(Program::named("environment").build(library)).arg(case).run().assert_passed(3);
    }

    fn the_launcher_sets_the_initial_handler(library) {
        let job = job(library, "the_initial_handler_returns");
        job.clone().each_rank_under(&["-initial-errhandler", "mpi_errors_return"]).passes();
        assert!(job.run().stderr.contains("MPI_Barrier: called before MPI_Init"));
    }

    fn an_added_code_is_fatal_with_its_string(library) {
        let outcome = job(library, "an_added_code_is_fatal").run();
        assert!(!outcome.status.success() && outcome.stderr.contains("is tangled"), "{outcome}");
    }
}

#[test]
fn a_script_may_run_programs_with_sessions_one_after_another() {
    let thrice = ["sh", "-ec", r#""$@"; "$@"; "$@""#, "sh"];
    let job = job(Library::Flint, "sessions_before_during_and_after_the_world");
    job.each_rank_under(&thrice).run().assert_passed(6);
}

#[test]
fn sessions_work_under_hydra() {
    if !Library::Mpich.require() {
        return;
    }
    for (case, ranks) in [
        ("sessions_before_during_and_after_the_world", 3),
        ("sessions_in_a_loop", 3),
        ("a_first_session_after_finalize", 3),
        ("a_rank_may_never_use_mpi", 3),
        ("sessions_wait_for_no_outsider", 4),
        ("late_ranks_meet_after_all_others_have_exited", 4),
        ("a_session_may_end_in_an_exit_handler", 2),
    ] {
        job(Library::Flint, case).ranks(ranks).launcher(Library::Mpich).passes();
    }
    let failing =
        job(Library::Flint, "one_rank_exits_with_a_session_open").launcher(Library::Mpich);
    assert_eq!(failing.clone().arg("abort").run().status.code(), Some(42));
    // Hydra ends the rank that waits, though its own exit code is that of the rank that left.
    assert!(!failing.arg("sessions-only").run().stdout.contains("passed"));
}

#[test]
fn ranks_with_neither_memory_nor_a_network_in_common_are_told_so() {
    let apart = ["unshare", "--map-root-user", "--net"];
    if flint_tests::require("unshare and user namespaces", &[&apart[..], &["true"]].concat())
        && flint_tests::require_fabric()
    {
        let outcome =
            Job::case(Library::Flint, "p2p", "every_pair").ranks(2).each_rank_under(&apart).run();
        assert!(!outcome.status.success() && outcome.stderr.contains("has lost"), "{outcome}");
    }
}
