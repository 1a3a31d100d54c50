//! Jobs on several hosts: pretended ones on loopback, and network namespaces.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use flint_test_hosts::Hosts;
use flint_tests::{Job, Library, Outcome, Running, long};
use flint_tests::{require_fabric, require_hosts, require_hydra, require_slurm};
use rustix::process::{Signal, kill_process};

/// A slice of `cargo xtask test --hosts 2` that needs no namespaces.
const SLICE: [(&str, &str, usize); 5] = [
    ("p2p", "every_way", 2),
    ("p2p", "vectors_on_either_side", 2),
    ("p2p", "truncation_in_every_way", 2),
    ("p2p", "absent_sender_of_freed_isends", 2),
    ("p2p", "threads_share_a_communicator", 2),
];

fn checked_job(library: Library, ranks: usize, hosts: usize) -> Job {
    let job = Job::case(library, "launched", "checked_job").ranks(ranks);
    job.arg(ranks.to_string()).arg(hosts.to_string())
}

#[test]
fn pretended_hosts_run_a_slice_of_the_suite() {
    if require_fabric() {
        checked_job(Library::Flint, 5, 3).env("FLINT_PRETEND_HOSTS", "2").passes();
        checked_job(Library::FlintAbi, 4, 2).env("FLINT_PRETEND_HOSTS", "0,1").passes();
        for (program, case, ranks) in SLICE {
            let job = Job::case(Library::Flint, program, case).ranks(ranks);
            job.settings("FLINT_PRETEND_HOSTS=0,1 FLINT_FABRIC_STRICT=1").passes();
        }
    }
}

#[test]
fn ranks_that_close_their_sessions_and_exit_are_not_missed() {
    if require_fabric() {
        let job = Job::case(Library::Flint, "launched", "some_leave_early").ranks(4);
        job.env("FLINT_PRETEND_HOSTS", "2").passes();
    }
}

#[test]
fn ranks_of_one_host_may_be_in_separate_containers() {
    let Some(hosts) = require_hosts(3) else { return };
    let script = hosts.script();
    let enter = ["sh", "-c", r#"exec "$0" host$((PMI_RANK % 3)) "$@""#, script.to_str().unwrap()];
    let mut mpiexec = hosts.on(0, Library::Flint.mpiexec().get_program());
    checked_job(Library::Flint, 5, 3)
        .started_by(mpiexec.args(["-n", "5"]))
        .each_rank_under(&enter)
        .passes();
}

#[test]
fn eight_hosts_of_four_ranks_give_right_results() {
    let Some(hydra) = long().then(require_hydra).flatten() else { return };
    let Some(hosts) = require_hosts(8) else { return };
    checked_job(Library::Flint, 32, 8).started_by(&hosts.hydra(&hydra, 4)).passes();
}

#[test]
fn a_ranks_start_costs_hardly_more_in_a_larger_job() {
    let Some(hydra) = long().then(require_hydra).flatten() else { return };
    let costs = |count: usize| {
        let hosts = require_hosts(count)?;
        let job = Job::case(Library::Flint, "launched", "footprint");
        let outcome = job.started_by(&hosts.hydra(&hydra, 8)).run();
        outcome.assert_passed(8 * count);
        let line = outcome.stdout.lines().find_map(|line| line.strip_prefix("costs "));
        Some(Vec::from_iter(line.unwrap().split(' ').map(|it| it.parse::<f64>().unwrap())))
    };
    let Some(small) = costs(8) else { return };
    let large = costs(32).unwrap();
    for (index, name) in ["PMI requests", "bytes of replies", "bytes of memory"].iter().enumerate()
    {
        let report = format!("{name}: {} at 64 ranks, {} at 256", small[index], large[index]);
        println!("{report}");
        // If the job's total grew with its square, this would be 4.
        assert!(large[index] < 1.5 * small[index], "{report}");
    }
}

/// Two ranks on each host, once all of them are under way.
fn start(launcher: &std::process::Command, case: &str, limit: u64) -> Running {
    let job = Job::case(Library::Flint, "launched", case).started_by(launcher);
    // A job that waits in silence is a deadlock.
    let job = job.env("FLINT_DEADLOCK", if case == "waits_in_silence" { "off" } else { "abort" });
    let mut job = job.env("FLINT_LINK_TIMEOUT", limit.to_string()).spawn();
    (0..4).for_each(|rank| _ = job.announced(&format!("rank-{rank}")));
    job
}

fn start_under_hydra(case: &str, limit: u64) -> Option<(Hosts, Running)> {
    let (hydra, hosts) = (require_hydra()?, require_hosts(2)?);
    let job = start(&hosts.hydra(&hydra, 2), case, limit);
    Some((hosts, job))
}

fn stop(mut job: Running) {
    fs::write(job.folder().join("stop"), "").unwrap();
    let outcome = job.wait();
    outcome.assert_passed(4);
    assert!(outcome.stderr.is_empty(), "{outcome}");
}

fn assert_names(outcome: &Outcome, peer: &str) {
    assert!(!outcome.status.success() && outcome.stderr.contains(peer), "{outcome}");
}

/// Unless it is told to, srun lets the other ranks run on.
#[test]
fn a_killed_rank_ends_the_job_and_is_named() {
    let Some(hosts) = require_hosts(2).filter(require_slurm) else { return };
    let mut job = start(&hosts.srun("pmi2", 2), "waits_in_silence", 60);
    // Both ends of each line have greeted by then.
    sleep(Duration::from_secs(1));
    kill_process(job.announced("rank-3"), Signal::KILL).unwrap();
    assert_names(&job.wait(), "has lost rank 3 on host1, which has ended");
}

#[test]
fn a_cut_link_ends_the_job_and_a_peer_is_named() {
    for case in ["waits_in_silence", "exchanges_until_told"] {
        let Some((hosts, mut job)) = start_under_hydra(case, 2) else { return };
        let cut = Instant::now();
        hosts.set_link(1, false).unwrap();
        assert_names(&job.wait(), "on host1, which has been out of reach for over 2 s");
        assert!(cut.elapsed() > Duration::from_secs(2));
    }
}

#[test]
fn a_link_that_returns_in_time_loses_nothing() {
    let Some((hosts, job)) = start_under_hydra("exchanges_until_told", 6) else { return };
    hosts.set_link(1, false).unwrap();
    sleep(Duration::from_secs(5));
    hosts.set_link(1, true).unwrap();
    // Past the time at which the cut would have ended the job.
    sleep(Duration::from_secs(6));
    stop(job);
}

#[test]
fn a_stopped_rank_is_not_dead() {
    let Some((_hosts, mut job)) = start_under_hydra("exchanges_until_told", 1) else { return };
    let ranks = ["rank-2", "rank-3"].map(|name| job.announced(name));
    ranks.iter().for_each(|&rank| kill_process(rank, Signal::STOP).unwrap());
    sleep(Duration::from_secs(10));
    ranks.iter().for_each(|&rank| kill_process(rank, Signal::CONT).unwrap());
    stop(job);
}
