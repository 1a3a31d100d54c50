//! Deadlocks and mismatches are explained, legal stalls are left alone, and `flint where` looks in.
//!
//! `tests/c/hangs/hangs.h` says how a case states its diagnosis.

use std::fs;
use std::process::{Command, ExitCode, Output};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use flint_tests::{Job, Library, Outcome, Running, Scenario};
use flint_tests::{flint_prefix, long, require, require_fabric};
use flint_tests::{require_hosts, require_hydra, require_prterun, require_slurm, require_standin};
use libtest_mimic::{Arguments, Trial};
use rustix::process::{Pid, Signal, kill_process};

/// As in `hangs.h`.
const LULL: Duration = Duration::from_secs(4);
const TWO_HOSTS: &str = "FLINT_PRETEND_HOSTS=0,1";
const PROOF: &str = "Flint: deadlock: no rank can ever proceed";

/// `kind` is what every report of the scenario's file says once.
fn judge(scenario: &Scenario, outcome: &Outcome, kind: Option<&str>) {
    let Some(kind) = kind else { return scenario.assert_is_legal(outcome) };
    scenario.assert_is_diagnosed(outcome);
    assert!(!outcome.status.success() && outcome.stderr.contains(kind), "{outcome}");
    assert!(outcome.stderr.matches("Flint: ").count() == 1, "{outcome}");
}

fn job_on(library: Library, case: &str) -> Job {
    Job::case(library, "hangs", case).one_host("a test chooses the hosts")
}

fn job(case: &str) -> Job {
    job_on(Library::Flint, case)
}

/// Runs the cases of a file side by side, since they mostly sleep. The ABIs take turns.
fn run_file(file: &'static str, kind: Option<&str>) {
    let (scenarios, has_fabric) = (Scenario::all("hangs", file), require_fabric());
    assert!(scenarios.len() > 10);
    thread::scope(|scope| {
        for (index, scenario) in scenarios.iter().enumerate() {
            let job = job_on([Library::Flint, Library::FlintAbi][index % 2], &scenario.name);
            let job = job.ranks(scenario.ranks());
            let is_due = long() && !scenario.is_for_one_host || scenario.noted("hosts").count() > 0;
            let far = (has_fabric && is_due).then(|| job.clone().settings(TWO_HOSTS));
            for job in far.into_iter().chain([job]) {
                scope.spawn(move || judge(scenario, &job.run(), kind));
            }
        }
    });
}

fn deadlocks_are_proven_and_explained() {
    run_file("deadlocks.c", Some(PROOF));
}

fn collective_mismatches_are_named_with_both_sides() {
    run_file("mismatches.c", Some("collective mismatch"));
}

fn legal_stalls_are_left_alone() {
    thread::scope(|scope| {
        scope.spawn(|| run_file("legal.c", None));
        if require_standin() {
            Job::case(Library::Flint, "gpu", "a_slow_kernel_is_no_deadlock").passes();
        }
    });
}

fn ready(running: &mut Running, ranks: usize) -> Vec<Pid> {
    (0..ranks).map(|rank| running.announced(&format!("rank-{rank}"))).collect()
}

fn tell(running: &Running) {
    fs::write(running.folder().join("go"), "").unwrap();
}

/// Waits until standard error has a text.
fn await_text(running: &Running, text: &str) {
    let (start, path) = (Instant::now(), running.folder().join("stderr"));
    while !fs::read_to_string(&path).unwrap().contains(text) {
        assert!(start.elapsed() < Duration::from_secs(50), "{text:?} never came");
        sleep(Duration::from_millis(20));
    }
}

fn a_deadlock_of_many_ranks_fits_a_few_lines() {
    let ranks = if long() { 256 } else { 32 };
    let outcome = job("a_ring_receives_first").ranks(ranks).run();
    let group = format!("ranks 0-{}: blocked in MPI_Recv", ranks - 1);
    outcome.assert_says([PROOF, &group, &format!("from rank (r-1 mod {ranks}) with tag 7")]);
    assert_eq!((outcome.stderr.lines().count(), outcome.status.code()), (4, Some(1)), "{outcome}");
}

fn a_deadlock_is_proven_through_a_tree_of_hosts() {
    if require_fabric() {
        let outcome = job("a_ring_receives_first").ranks(11).env("FLINT_PRETEND_HOSTS", "1").run();
        outcome.assert_says([PROOF, "ranks 0-10: blocked in MPI_Recv"]);
    }
}

fn a_deadlock_is_proven_with_no_launcher_and_in_rust() {
    let alone = job("a_ring_receives_first").alone().spawn();
    let mut rust = Command::new(env!("CARGO_BIN_EXE_launcher"));
    rust.arg("deadlock");
    let outcome = Running::start(rust, Duration::from_secs(60)).wait();
    let line = include_str!("../rust/launcher.rs").lines().position(|it| it.ends_with("// here"));
    let place = format!("launcher.rs:{}\n", line.unwrap() + 1);
    outcome.assert_says([PROOF, "ranks 0, 1: blocked in `receive_value`", &place, "with tag 7"]);
    let outcome = { alone }.wait();
    outcome.assert_says([PROOF, "rank 0: blocked in MPI_Recv"]);
}

fn a_deadlock_is_proven_under_other_launchers() {
    let Some(hosts) = require_hosts(2) else { return };
    let mut launchers = Vec::from_iter(require_hydra().map(|hydra| hosts.hydra(&hydra, 2)));
    launchers.extend(require_prterun().map(|prterun| hosts.prterun(&prterun, 2)));
    if require_slurm(&hosts) {
        launchers.push(hosts.srun("pmix", 2));
    }
    let start = |it| job("one_rank_skips_a_barrier").started_by(it).spawn();
    for mut running in Vec::from_iter(launchers.iter().map(start)) {
        let outcome = running.wait();
        outcome.assert_says([
            PROOF,
            "ranks 0, 1, 3: blocked in MPI_Barrier",
            "rank 2: blocked in MPI_Finalize",
        ]);
        assert!(
            !outcome.status.success() && outcome.stderr.matches(PROOF).count() == 1,
            "{outcome}"
        );
    }
}

/// `hold(true)` keeps the message from its receiver.
fn survives_a_held_message(job: Job, hold: impl Fn(Pid, bool)) {
    let mut running = job.spawn();
    let receiver = ready(&mut running, 2)[0];
    // By then it has answered a wave.
    sleep(Duration::from_secs(1));
    hold(receiver, true);
    tell(&running);
    running.announced("sent");
    sleep(LULL);
    hold(receiver, false);
    let outcome = running.wait();
    outcome.assert_passed(2);
    assert!(outcome.stderr.is_empty(), "{outcome}");
}

fn a_stopped_rank_or_a_message_on_its_way_is_no_deadlock() {
    let stop = |rank, stops| kill_process(rank, if stops { Signal::STOP } else { Signal::CONT });
    let job = || job("one_message_is_on_its_way");
    thread::scope(|scope| {
        scope.spawn(|| survives_a_held_message(job(), |rank, it| stop(rank, it).unwrap()));
        let Some((hydra, hosts)) = require_hydra().zip(require_hosts(2)) else { return };
        let cut = |_, cuts: bool| hosts.set_link(1, !cuts).unwrap();
        survives_a_held_message(job().started_by(&hosts.hydra(&hydra, 1)), cut);
    });
}

fn a_stall_with_no_proof_gets_one_note_and_goes_on() {
    let hosts = ["", TWO_HOSTS].into_iter().take(if require_fabric() { 2 } else { 1 });
    let start =
        |it| job("threads_may_yet_send").ranks(3).env("FLINT_STALL_NOTE", "1").settings(it).spawn();
    let mut all = Vec::from_iter(hosts.map(start));
    all.iter().for_each(|running| await_text(running, "Flint: note: every rank has been blocked"));
    // Time for a second note.
    sleep(Duration::from_secs(2));
    for running in &mut all {
        tell(running);
        let outcome = running.wait();
        outcome.assert_passed(3);
        outcome.assert_says([
            "ranks 0-2: blocked in MPI_Recv",
            "may yet proceed: it has other threads",
        ]);
        assert_eq!(outcome.stderr.matches("Flint: note").count(), 1, "{outcome}");
    }
}

fn flint_where(arguments: &[&str]) -> Output {
    Command::new(flint_prefix().join("bin/flint")).arg("where").args(arguments).output().unwrap()
}

/// Asks until the answer has all the texts, since a rank may have yet to get there.
fn where_says(running: &Running, options: &[&str], texts: &[&str]) -> String {
    let (pid, start) = (running.pid().as_raw_pid().to_string(), Instant::now());
    loop {
        let output = flint_where(&[options, &[&pid]].concat());
        let answer = String::from_utf8_lossy(&output.stdout).into_owned();
        if texts.iter().all(|text| answer.contains(text)) {
            return answer;
        }
        assert!(start.elapsed() < Duration::from_secs(40), "expected {texts:?}\n{output:?}");
    }
}

fn settings_keep_a_deadlocked_job_for_a_debugger() {
    let start = |policy| job("a_ring_receives_first").env("FLINT_DEADLOCK", policy).spawn();
    let (noted, unwatched) = (start("note"), start("off"));
    await_text(&noted, PROOF);
    sleep(Duration::from_secs(1));
    for (running, reports) in [(noted, 1), (unwatched, 0)] {
        where_says(&running, &[], &["ranks 0, 1: blocked in MPI_Recv"]);
        let errors = fs::read_to_string(running.folder().join("stderr")).unwrap();
        assert_eq!(errors.matches("deadlock").count(), reports, "{errors}");
    }
    start("maybe").wait().assert_says(["FLINT_DEADLOCK is \"maybe\"; use abort, note or off"]);
    job("a_ring_receives_first")
        .env("FLINT_STALL_NOTE", "-1")
        .run()
        .assert_says(["use whole seconds"]);
}

fn flint_where_shows_each_rank_and_disturbs_none() {
    let mut running = job("each_rank_does_something_else").ranks(4).spawn();
    let ranks = ready(&mut running, 4);
    let answer = where_says(
        &running,
        &[],
        &[
            "rank 0: blocked in MPI_Recv, called from receive_word at",
            "waits to receive from rank 3 with tag 1",
            "waits to receive from rank 3 with tag 2",
            "holds an unreceived message with tag 8 from rank 3",
            "rank 1: busy in MPI_Test",
            "has a request to receive from rank 3 with tag 3",
            "rank 2: blocked in MPI_Barrier",
            " outside MPI\n",
        ],
    );
    assert!(!answer.contains("exchange_halos"), "{answer}");
    let mut calls = vec!["exchange_halos at", "receive_beside at"];
    // Tracing a process that is no descendant may be forbidden too.
    let attach =
        ["gdb", "-batch", "-nx", "-ex", "backtrace", "-p", &ranks[3].as_raw_pid().to_string()];
    calls.extend(require("gdb, and leave to attach", &attach).then_some("compute"));
    where_says(&running, &["--stacks"], &calls);

    kill_process(ranks[2], Signal::STOP).unwrap();
    where_says(&running, &[], &["rank 2: stopped"]);
    kill_process(ranks[2], Signal::CONT).unwrap();
    tell(&running);
    let outcome = running.wait();
    outcome.assert_passed(4);
    assert!(outcome.stderr.is_empty(), "{outcome}");
}

fn flint_where_refuses_what_is_no_job_of_its_user() {
    let refuses = |output: Output, cause: &str| {
        let is_named = String::from_utf8_lossy(&output.stderr).contains(cause);
        assert!(is_named && !output.status.success() && output.stdout.is_empty(), "{output:?}");
    };
    refuses(flint_where(&["4194305"]), "there is no process 4194305");
    let mut idler = Command::new("sleep");
    idler.arg("60");
    let idler = Running::start(idler, Duration::from_secs(60));
    refuses(flint_where(&[&idler.pid().as_raw_pid().to_string()]), "is no rank");

    let stranger = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"];
    if require("setpriv, and root", &[&stranger[..], &["true"]].concat()) {
        let mut running = job("threads_may_yet_send").spawn();
        let rank = ready(&mut running, 2)[0].as_raw_pid().to_string();
        // The stranger may not get into the folder of the installation.
        let mut command = Command::new(stranger[0]);
        command.args(&stranger[1..]).args(["./flint", "where", &rank]);
        let output = command.current_dir(flint_prefix().join("bin")).output().unwrap();
        refuses(output, "only its owner may");
    }
}

fn a_time_out_shows_what_each_rank_was_doing() {
    let outcome = job("threads_may_yet_send").ranks(3).env("MPIEXEC_TIMEOUT", "6").run();
    outcome.assert_says([
        "the job timed out after 6 s\n  ranks 0-2: blocked in MPI_Recv, called from",
    ]);
    assert_eq!(outcome.status.code(), Some(124), "{outcome}");
}

fn main() -> ExitCode {
    macro_rules! trials {
        ($($test:ident,)*) => {
            vec![$(Trial::test(concat!("hangs::", stringify!($test)), || {
                $test();
                Ok(())
            }),)*]
        };
    }
    let trials = trials![
        deadlocks_are_proven_and_explained,
        collective_mismatches_are_named_with_both_sides,
        legal_stalls_are_left_alone,
        a_deadlock_of_many_ranks_fits_a_few_lines,
        a_deadlock_is_proven_through_a_tree_of_hosts,
        a_deadlock_is_proven_with_no_launcher_and_in_rust,
        a_deadlock_is_proven_under_other_launchers,
        a_stopped_rank_or_a_message_on_its_way_is_no_deadlock,
        a_stall_with_no_proof_gets_one_note_and_goes_on,
        settings_keep_a_deadlocked_job_for_a_debugger,
        flint_where_shows_each_rank_and_disturbs_none,
        flint_where_refuses_what_is_no_job_of_its_user,
        a_time_out_shows_what_each_rank_was_doing,
    ];
    let mut arguments = Arguments::from_args();
    // They mostly sleep.
    arguments.test_threads.get_or_insert(5);
    libtest_mimic::run(&arguments, trials).exit_code()
}
