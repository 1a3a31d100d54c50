//! Ranks that crash, abort or leave early. The others sleep for longer than a test may take.

use crate::shell::{fails, prints, run};

#[test]
fn a_crash_ends_the_job() {
    let crash = "sh -c 'ulimit -c 0; kill -SEGV $$'";
    fails(&format!("mpiexec -n 2 rank hang : {crash}"), 139, &["rank 2 (sh", "SIGSEGV"]);
    fails("mpiexec rank hang : rank finalize 'sh=kill -9 $PPID'", 137, &["rank 1", "SIGKILL"]);
}

#[test]
fn an_exit_without_finalize_ends_the_job() {
    let parts = ["rank 1", "without calling MPI_Finalize"];
    fails("mpiexec rank hang : rank exit=0", 1, &parts);
    fails("mpiexec rank hang : rank exit=5", 5, &parts);
    fails("mpiexec rank hang : sh -c 'rank exit=5; exit $?'", 5, &parts);
    fails("mpiexec rank hang : sh -c 'rank exit=5; sleep 100'", 1, &parts);
    fails("mpiexec rank hang : sh -c 'rank exit=5 & exec sleep 100'", 1, &parts);
}

#[test]
fn an_exit_before_init_ends_a_job_that_waits() {
    let parts = ["rank 1", "without calling MPI_Init"];
    fails("mpiexec rank barrier : sleep 0.1", 1, &parts);
    fails("mpiexec rank 'sh=sleep 0.1' barrier : true", 1, &parts);
    fails("mpiexec rank barrier : sh -c 'exit 4'", 4, &["rank 1", "exited with code 4"]);
}

#[test]
fn exit_codes_pass_through_after_finalize_without_killing_anyone() {
    let outcome = run("mpiexec rank finalize exit=3 : rank 'sh=sleep 1' finalize who");
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (3, "1/2 app 1\n", ""));
    prints("mpiexec sh -c 'exit 42'; echo $?", "42\n");
    prints("mpiexec true : sh -c 'sleep 0.6; echo late'", "late\n");
}

#[test]
fn many_aborts_give_one_message_after_the_ranks_output() {
    fails("mpiexec -n 8 rank barrier abort=7", 7, &["gives up"]);
    prints(
        "mpiexec rank hang : rank 'sh=seq 50000; printf end' abort=7 2>&1 | tail -3; echo $?",
        "50000\nend\nrank 1 gives up\n7\n",
    );
    fails("mpiexec rank abort=256", 1, &["gives up"]);
    fails(
        "mpiexec rank hang : bash -c 'echo cmd=abort exitcode=3 >&$PMI_FD'",
        3,
        &["rank 1", "code 3"],
    );
}

#[test]
fn a_request_that_is_not_served_ends_the_job() {
    fails("mpiexec bash -c 'echo mcmd=spawn >&$PMI_FD; sleep 100'", 1, &["rank 0", "mcmd=spawn"]);
}

#[test]
fn a_job_ends_at_its_timeout() {
    fails("MPIEXEC_TIMEOUT=1 mpiexec -n 2 sleep 100", 124, &["timed out after 1 s"]);
    fails("MPIEXEC_TIMEOUT=100 mpiexec --timeout 0.1 sleep 100", 124, &["after 0.1 s"]);
    fails("MPIEXEC_TIMEOUT=soon mpiexec true", 1, &["MPIEXEC_TIMEOUT"]);
    prints("MPIEXEC_TIMEOUT=0 mpiexec sleep 0.2", "");
}

#[test]
fn the_timeout_holds_for_background_processes_but_not_for_a_slow_reader() {
    let chatter = "sh -c 'while sleep 0.05; do echo more; done & echo $! > pids'";
    let job = format!("mpiexec -timeout 0.5 {chatter}; code=$?; all_in '' && exit $code");
    fails(&job, 124, &["timed out"]);
    prints("mpiexec -timeout 1 seq 20000 | { sleep 1.3; tail -1; }", "20000\n");
}

#[test]
fn a_failure_ends_the_ranks_while_nobody_reads_the_output() {
    let job = "mpiexec sh -c 'echo $$ > pids; exec yes' : bash -c 'await has pids 1; sleep 0.2; kill -9 $$'";
    let reader = "await has pids 1; await all_in ''; cat > /dev/null";
    fails(&format!("{job} | {{ {reader}; }}"), 137, &["rank 1"]);
}
