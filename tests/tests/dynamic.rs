//! Dynamic processes under each launcher and none, between separate jobs, and when one side fails.
//!
//! `Running::wait` fails if any process outlives the job.

use flint_tests::{Job, Library, Running};
use flint_tests::{require_fabric, require_hosts, require_hydra, require_prterun};

fn job(case: &str) -> Job {
    unpinned(case).env("FLINT_FABRIC_INTERFACE", "lo").one_host("it is about Flint's launcher")
}

/// For test hosts, which have no route out.
fn unpinned(case: &str) -> Job {
    Job::case(Library::Flint, "dynamic", case)
}

fn under_mpiexec_and_alone(job: Job) -> [Job; 2] {
    [job.clone(), job.alone()]
}

#[test]
fn a_program_that_was_started_alone_spawns() {
    job("spawned_children_talk_and_merge").alone().passes();
    job("children_that_are_done_leave_nothing_behind").alone().passes();
    Job::case(Library::FlintAbi, "dynamic", "spawned_children_talk_and_merge").alone().passes();
}

#[test]
fn dynamic_processes_work_under_hydra() {
    if Library::Mpich.require() {
        for case in ["three_jobs_make_one_communicator", "ports_and_names_refuse_what_is_wrong"] {
            job(case).launcher(Library::Mpich).passes();
        }
    }
}

#[test]
fn dynamic_processes_work_from_pretended_hosts() {
    if !require_fabric() {
        return;
    }
    for (case, ranks) in
        [("spawned_children_talk_and_merge", 3), ("three_jobs_make_one_communicator", 2)]
    {
        job(case).ranks(ranks).env("FLINT_PRETEND_HOSTS", "1").passes();
    }
}

#[test]
fn dynamic_processes_work_across_hosts() {
    let Some((hydra, hosts)) = require_hydra().zip(require_hosts(2)) else { return };
    for case in ["three_jobs_make_one_communicator", "ports_and_names_refuse_what_is_wrong"] {
        unpinned(case).started_by(&hosts.hydra(&hydra, 1)).passes();
    }
    if let Some(prterun) = require_prterun() {
        unpinned("spawned_children_talk_and_merge")
            .env("FLINT_FABRIC_INTERFACE", flint_test_hosts::INTERFACE)
            .started_by(&hosts.prterun(&prterun, 1))
            .passes();
    }

    let meeting = |host, role| {
        let mut mpiexec = hosts.on(host, Library::Flint.mpiexec().get_program());
        let job = unpinned("separate_jobs_meet").started_by(mpiexec.args(["-n", "2"]));
        job.arg(role).arg(hosts.folder().join("port"))
    };
    let mut server = meeting(0, "serve").spawn();
    server.announced("serving");
    meeting(1, "visit").passes();
    server.wait().assert_passed(2);
}

#[test]
fn spawning_on_one_host_opens_no_network_socket() {
    under_mpiexec_and_alone(job("spawning_opens_no_network_socket")).iter().for_each(Job::passes);
}

#[test]
fn spawned_children_may_finish_last() {
    for job in under_mpiexec_and_alone(job("children_finish_after_their_parent")) {
        let outcome = job.run();
        assert!(
            outcome.status.success() && outcome.stdout.contains("a child went on"),
            "{outcome}"
        );
    }
}

#[test]
fn a_spawned_child_and_its_parents_end_together() {
    for job in under_mpiexec_and_alone(job("one_side_is_killed")) {
        let outcome = job.clone().arg("child").run();
        let names_it =
            outcome.stderr.contains("spawned rank 0") && outcome.stderr.contains("SIGKILL");
        assert!(!outcome.status.success() && names_it, "{outcome}");
        let outcome = job.arg("parent").run();
        assert!(!outcome.status.success() && outcome.stdout.is_empty(), "{outcome}");
    }
}

#[test]
fn spawned_jobs_fail_alone_after_a_disconnect() {
    let job = job("one_side_is_killed");
    let runs = [
        ("child apart", false),
        ("child apart", true),
        ("parent apart", false),
        ("parent apart", true),
    ];
    let start =
        |(how, alone)| if alone { job.clone().alone() } else { job.clone() }.arg(how).spawn();
    let [child, child_of_one, parent, parent_alone] = runs.map(start).map(|mut it| it.wait());
    assert!(child.status.code() == Some(137) && child.stdout == "passed\npassed\n", "{child}");
    assert_eq!(child.stderr.matches("spawned rank 0").count(), 1, "{child}");
    child_of_one.assert_passed(1);
    assert!(child_of_one.stderr.contains("SIGKILL"), "{child_of_one}");
    assert!(
        parent.status.code() == Some(137) && parent.stdout.matches("went on").count() == 2,
        "{parent}"
    );
    // Children never outlive a program that was started alone.
    assert!(parent_alone.stdout.is_empty(), "{parent_alone}");
}

fn serve(service: &str) -> (Running, Job) {
    let service = format!("{service}-{}", std::process::id());
    let mut server = job("separate_jobs_meet").arg("serve").arg(&service).spawn();
    server.announced("serving");
    (server, job("separate_jobs_meet").arg("visit").arg(service))
}

#[test]
fn separately_started_jobs_find_each_other_by_a_published_name() {
    let (mut server, visitor) = serve("meeting");
    let stranger = visitor.clone().alone().env("FLINT_NAME_SCOPE", "another").run();
    assert!(stranger.stderr.contains("is not published"), "{stranger}");
    visitor.clone().ranks(3).passes();
    server.wait().assert_passed(2);
    assert!(visitor.alone().run().stderr.contains("is not published"));
}

#[test]
fn a_job_ends_when_a_connected_job_is_lost() {
    let (mut server, visitor) = serve("losing");
    visitor.alone().arg("die").run();
    let outcome = server.wait();
    assert!(!outcome.status.success() && outcome.stderr.contains("another job"), "{outcome}");
}
