//! Signals pass through, and no process outlives a job that is killed.

use crate::shell::{prints, run};

/// Starts two wrapper scripts, each with one child that ignores `SIGTERM` and runs `child`.
/// `pids` lists all four, `$front` is mpiexec and `$supervisor` its child.
fn stubborn_job(child: &str) -> String {
    format!(
        "mpiexec -n 2 sh -c 'trap \"\" TERM IO; echo $PPID > parent; {child} & printf \"$$\\n$!\\n\" >> pids; wait' &
         front=$!; await has pids 4; await test -s parent; supervisor=$(cat parent);"
    )
}

#[test]
fn nothing_is_left_after_sigkill_of_any_one_process() {
    for (victim, message) in [
        ("$front", ""),
        ("$supervisor", "supervisor was killed"),
        ("$(head -1 pids)", "mpiexec: rank"),
    ] {
        let job = stubborn_job("setsid sleep 100");
        let kill = format!("kill -9 {victim}; echo $supervisor >> pids");
        let outcome = run(&format!("{job} {kill}; wait $front; echo $?; await all_in ''"));
        assert!(outcome.stdout == "137\n" && outcome.stderr.contains(message), "{outcome:?}");
    }
}

#[test]
fn nothing_is_left_when_both_launcher_processes_die_at_once() {
    let job = stubborn_job("sleep 100");
    let kill = "kill -STOP $front $supervisor; kill -9 $supervisor $front";
    assert_eq!(run(&format!("{job} {kill}; await all_in ''; echo gone")).stdout, "gone\n");
}

#[test]
fn each_signal_reaches_each_rank_once() {
    for signal in ["HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "ALRM"] {
        let rank = format!(
            "bash -c 'trap \"echo {signal} >> got\" {signal}; echo $$ >> pids; until [ -e stop ]; do read -t 0.01 <> fifo; done; :'"
        );
        prints(
            &format!(
                "mkfifo fifo; mpiexec {rank} : {rank} & await has pids 2; kill -{signal} $!
                 await has got 2; sleep 0.05; touch stop; wait $! && cat got"
            ),
            &format!("{signal}\n{signal}\n"),
        );
    }
}

#[test]
fn a_fatal_signal_sets_the_exit_code() {
    let job = "mpiexec -n 2 timeout 100 sh -c 'echo $$ >> pids; exec sleep 100' & await has pids 2";
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let outcome = run(&format!("{job}; kill -{signal} $!; wait $!; echo $? $(states)"));
        assert_eq!((outcome.stdout, outcome.stderr.lines().count()), (format!("{code}\n"), 1));
    }
}

#[test]
fn a_second_interrupt_ends_ranks_that_ignore_the_first() {
    let job = stubborn_job("sleep 100").replace("TERM", "INT TERM");
    let outcome = run(&format!(
        "{job} while kill -INT $front; do sleep 0.2; done; wait $front; echo $? $(states)"
    ));
    assert!(
        outcome.stdout == "130\n" && outcome.stderr.contains("interrupted twice"),
        "{outcome:?}"
    );
}

#[test]
fn nohup_shields_the_job() {
    let rank = "bash -c 'echo $$ > pids; await test -e stop; echo alive'";
    prints(
        &format!(
            "nohup mpiexec {rank} & await has pids 1; kill -HUP $!; sleep 0.1; touch stop; wait $!"
        ),
        "alive\n",
    );
}

#[test]
fn a_job_can_be_suspended_and_resumed() {
    prints(
        "mpiexec -n 2 sh -c 'echo $$ >> pids; exec sleep 100' 2> /dev/null & await has pids 2; echo $! >> pids
         kill -TSTP $!; await all_in TTT; kill -CONT $!; await all_in SSS; kill $!; wait $!; echo $?",
        "143\n",
    );
}

#[test]
fn what_a_successful_job_leaves_running_is_neither_killed_nor_awaited() {
    prints(
        "mpiexec sh -c '(sleep 0.1; echo late; exec sleep 100) & echo $! > pids'
         await all_in S; kill $(cat pids)",
        "late\n",
    );
}
