//! Jobs in containers, under other launchers and beside other programs.

use std::thread;

use flint_tests::{Job, Library, on_both_abis, require};
use rustix::thread::sched_getaffinity;

/// Cases that between them use every protocol, a blocked sender and the library's own thread.
const TRAFFIC: [&str; 7] = [
    "every_way",
    "vectors_on_either_side",
    "truncation_in_every_way",
    "absent_sender_of_bsends",
    "absent_sender_of_freed_isends",
    "no_wake_up_is_lost_at_any_pause",
    "threads_share_a_communicator",
];

fn ring(library: Library, ranks: usize) -> Job {
    Job::case(library, "process", "ring").ranks(ranks).arg(ranks.to_string())
}

fn traffic(adjust: impl Fn(Job) -> Job) {
    for case in TRAFFIC {
        adjust(Job::case(Library::Flint, "p2p", case)).passes();
    }
}

/// A wrapper that runs `script` as root in new namespaces, and then the job. `None` is a skip.
fn isolated<'a>(namespaces: &'a str, script: &'a str) -> Option<[&'a str; 7]> {
    let wrapper = ["unshare", "--map-root-user", namespaces, "sh", "-ec", script, "sh"];
    require("unshare and user namespaces", &[&wrapper[..], &["true"]].concat()).then_some(wrapper)
}

on_both_abis! {
    fn a_program_started_alone_is_a_job_of_one(library) {
        ring(library, 1).alone().passes();
        Job::case(library, "p2p", "to_self").alone().passes();
    }

    fn hydra_can_launch(library) {
        if Library::Mpich.require() {
            for ranks in [1, 2, 5] {
                ring(library, ranks).launcher(Library::Mpich).passes();
            }
            Job::case(library, "p2p", "every_way").launcher(Library::Mpich).passes();
        }
    }

    fn a_ranks_children_are_separate_programs(library) {
        let job = Job::case(library, "process", "children_are_separate_programs");
        job.env("MPIEXEC", library.prefix().join("bin/mpiexec")).passes();
    }

    fn a_foreign_launcher_is_an_error_with_advice(library) {
        let launchers: [&[(&str, &str)]; 4] = [
            &[("OMPI_COMM_WORLD_SIZE", "4"), ("OMPI_COMM_WORLD_RANK", "1")],
            &[("PMIX_NAMESPACE", "job"), ("PMIX_RANK", "1")],
            &[("SLURM_STEP_ID", "0"), ("SLURM_STEP_NUM_TASKS", "4"), ("SLURM_PROCID", "1")],
            &[("PMI_SIZE", "4"), ("PMI_RANK", "1")],
        ];
        for variables in launchers {
            let with = |job| variables.iter().fold(job, |job: Job, (name, value)| job.env(name, value));
            let outcome = with(ring(library, 1).alone()).run();
            assert!(!outcome.status.success() && outcome.stdout.is_empty(), "{outcome}");
            assert!(outcome.stderr.contains("mpiexec"), "{outcome}");
            // Following the advice works.
            with(ring(library, 3)).passes();
        }
    }
}

#[test]
fn a_batch_script_may_run_a_program_alone() {
    ring(Library::Flint, 1).alone().env("SLURM_JOB_ID", "7").env("SLURM_NTASKS", "4").passes();
}

#[test]
fn cross_process_copy_is_refused() {
    traffic(|job| job.env("CHECK_REFUSE", "copy"));
}

#[test]
fn cross_process_copy_is_refused_after_init() {
    traffic(|job| job.env("CHECK_REFUSE", "copy-late"));
}

#[test]
fn membarrier_is_refused() {
    traffic(|job| job.env("CHECK_REFUSE", "membarrier"));
}

#[test]
fn one_cpu_is_allowed() {
    if require("taskset", &["taskset", "--version"]) {
        let allowed = sched_getaffinity(None).unwrap();
        let cpu = (0..).find(|&cpu| allowed.is_set(cpu)).unwrap().to_string();
        traffic(|job| job.under(&["taskset", "--cpu-list", &cpu]));
        ring(Library::Flint, 16).under(&["taskset", "--cpu-list", &cpu]).passes();
    }
}

#[test]
fn dev_shm_is_tiny() {
    let script = r#"mount -t tmpfs -o size=64k tmpfs /dev/shm; "$@"; test -z "$(ls -A /dev/shm)""#;
    if let Some(wrapper) = isolated("--mount", script) {
        ring(Library::Flint, 16).under(&wrapper).passes();
        Job::case(Library::Flint, "p2p", "every_size").under(&wrapper).passes();
    }
}

#[test]
fn there_is_no_network_and_the_host_name_does_not_resolve() {
    // In a new network namespace even loopback is down.
    if let Some(wrapper) = isolated("-nu", r#"hostname nowhere.invalid; exec "$@""#) {
        ring(Library::Flint, 4).one_host("there is no network").under(&wrapper).passes();
        ring(Library::Flint, 1).alone().under(&wrapper).passes();
    }
}

#[test]
fn each_rank_has_process_ids_of_its_own() {
    if let Some(wrapper) = isolated("--mount", r#"exec "$@""#) {
        let job = Job::case(Library::Flint, "p2p", "every_way").under(&wrapper);
        job.each_rank_under(&["unshare", "--pid", "--fork"]).passes();
    }
}

#[test]
fn hundreds_of_ranks_fit_the_usual_descriptor_limit() {
    let limited = ["sh", "-ec", r#"ulimit -n 1024; exec "$@""#, "sh"];
    Job::case(Library::Flint, "process", "phases_can_be_asked_for")
        .ranks(256)
        .under(&limited)
        .passes();
}

#[test]
fn binding_leaves_room_for_threads() {
    let cpus = sched_getaffinity(None).unwrap().count() as usize;
    for ranks in [1, 2, cpus + 1] {
        let job = Job::case(Library::Flint, "process", "ranks_together_may_use_every_cpu");
        job.ranks(ranks).arg(cpus.to_string()).passes();
    }
}

#[test]
fn jobs_run_side_by_side() {
    thread::scope(|scope| {
        for library in [Library::Flint, Library::Flint, Library::FlintAbi] {
            scope.spawn(move || Job::case(library, "p2p", "every_way").passes());
        }
    });
}

#[test]
fn valgrind_finds_no_memory_error() {
    if require("valgrind", &["valgrind", "--version"]) {
        let valgrind = ["valgrind", "--quiet", "--error-exitcode=9"];
        for case in ["matched_probe_hides_its_message", "replace_through_a_vector"] {
            Job::case(Library::Flint, "p2p", case).each_rank_under(&valgrind).passes();
        }
    }
}
