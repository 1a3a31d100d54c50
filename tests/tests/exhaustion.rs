//! A job that runs out of memory or open files ends, and names the limit.

use flint_tests::{Job, Library, long, on_both_abis, require_fabric};

on_both_abis! {
    fn a_leak_ends_in_a_message_about_memory(library) {
        for kind in ["requests", "types", "communicators", "infos"] {
            let outcome = Job::case(library, "process", "leak_until_the_end").arg(kind).run();
            outcome.assert_says(["rank 1", "out of memory", "ulimit -v allows"]);
            let no_mem = if library == Library::Flint { 34 } else { 39 };
            assert_eq!(outcome.status.code(), Some(no_mem), "{outcome}");
        }
    }
}

/// Raises the last rank's limit on open files until the job passes.
fn each_start_names_the_limit(job: &Job, step: usize) {
    // The loader needs one beside the standard three and the launcher's.
    for files in (5..100).step_by(step) {
        let script = format!(r#"[ "$PMI_RANK" != 1 ] || ulimit -n {files}; exec "$@""#);
        let outcome = job.clone().each_rank_under(&["sh", "-ec", &script, "sh"]).run();
        if outcome.status.success() {
            assert!(files > 5, "the limit had no effect\n{outcome}");
            return outcome.assert_passed(2);
        }
        outcome.assert_says([format!("ulimit -n allows {files} open files")]);
    }
    panic!("no job passed");
}

#[test]
fn a_start_with_few_files_names_the_limit() {
    each_start_names_the_limit(&Job::case(Library::Flint, "process", "ranks_meet"), 1);
}

#[test]
fn a_start_on_two_hosts_with_few_files_names_the_limit() {
    if require_fabric() {
        let job = Job::case(Library::Flint, "process", "ranks_meet");
        // A lost connection takes 2 s to report.
        let step = if long() { 1 } else { 3 };
        each_start_names_the_limit(&job.env("FLINT_PRETEND_HOSTS", "0,1"), step);
    }
}

#[test]
fn a_caller_that_finds_no_descriptor_names_the_limit() {
    if require_fabric() {
        let job = Job::case(Library::Flint, "process", "a_late_connection").ranks(4);
        let outcome = job.env("FLINT_PRETEND_HOSTS", "0,1,2,3").run();
        outcome.assert_says(["rank 3", "cannot come in", "ulimit -n allows 200 open files"]);
        assert!(!outcome.status.success(), "{outcome}");
    }
}

#[test]
fn a_large_job_raises_the_soft_limit_on_files() {
    if require_fabric() {
        let job = Job::case(Library::Flint, "process", "all_call_on_rank_0").ranks(34);
        let hosts = ["0"].into_iter().chain(["1"; 33]).collect::<Vec<_>>().join(",");
        let limited = ["sh", "-ec", r#"ulimit -Sn 40; exec "$@""#, "sh"];
        job.env("FLINT_PRETEND_HOSTS", hosts).each_rank_under(&limited).passes();
    }
}
