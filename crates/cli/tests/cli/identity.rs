//! Who counts as a rank, and the client under other launchers.

use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::shell::{fails, prints};

#[test]
fn without_a_launcher_a_program_is_a_job_of_one() {
    for variables in [
        "",
        "SLURM_JOB_ID=5 SLURM_NTASKS=8 SLURM_PROCID=0",
        "SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0",
        "SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1",
        "PMI_SIZE=1 PMI_RANK=0",
    ] {
        prints(&format!("{variables} rank"), "alone\n");
    }
}

#[test]
fn several_ranks_without_pmi_are_an_error() {
    for variables in [
        "SLURM_STEP_NUM_TASKS=4",
        "OMPI_COMM_WORLD_SIZE=2",
        "PMIX_RANK=0",
        "PMI_PORT=localhost:1",
        "PMI_SIZE=2",
    ] {
        let name = variables.split('=').next().unwrap();
        fails(&format!("{variables} rank"), 9, &[name, "srun --mpi=pmi2"]);
    }
    for fd in ["0", "77", "-1", "x"] {
        fails(&format!("PMI_SIZE=2 PMI_RANK=0 PMI_FD={fd} rank"), 9, &["close_fds=False"]);
    }
}

#[test]
fn a_wrapper_may_stand_between_launcher_and_rank() {
    prints(
        "mpiexec -n 2 sh -c 'timeout 30 rank exchange who finalize; :' | sort",
        "0/2 app 0\n1/2 app 0\n",
    );
    prints("mpiexec -n 3 sh -c 'rank exchange finalize && rank exchange finalize'", "");
    prints("mpiexec sh -c 'echo $PPID; rank launcher finalize; :' | uniq | wc -l", "1\n");
}

#[test]
fn a_wrapper_that_closes_the_socket_is_an_error_even_in_a_nested_job() {
    let job = "mpiexec -n 2 bash -c 'exec {PMI_FD}>&-; rank 2>&1 | grep -c close_fds'";
    prints(job, "1\n1\n");
    prints(
        &format!("export job={job:?}; mpiexec rank 'sh=eval $job' finalize : rank finalize"),
        "1\n1\n",
    );
}

#[test]
fn a_ranks_children_are_separate_programs() {
    for child in ["rank", r"eval exec $PMI_FD\</dev/null; rank", "(setsid rank &) | cat"] {
        prints(
            &format!("mpiexec -n 2 rank 'sh={child}' exchange finalize 'sh={child}'"),
            &"alone\n".repeat(4),
        );
    }
    prints(
        "mpiexec -n 2 rank 'sh=mpiexec -n 2 rank exchange who finalize' exchange finalize | sort",
        "0/2 app 0\n0/2 app 0\n1/2 app 0\n1/2 app 0\n",
    );
    prints(
        "mpiexec rank fork exchange finalize",
        "a process forked from a rank is not part of the job\n",
    );
}

#[test]
fn long_values_and_hosts_come_from_the_launcher() {
    prints("mpiexec -n 2 rank bytes=a bytes=b hosts finalize", &"Some([0, 0])\n".repeat(2));
}

#[test]
fn bad_keys_and_values_are_errors() {
    for (step, message) in [("get=absent", "key_not_found"), ("'put=a b'", "no spaces")] {
        prints(&format!("mpiexec rank {step} 2>&1 | grep -c '{message}' || :"), "1\n");
    }
}

#[test]
fn the_client_follows_a_launcher_that_speaks_plain_pmi() {
    let (mut launcher, rank_end) = UnixStream::pair().unwrap();
    launcher.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let rank = Command::new(std::env::current_exe().unwrap())
        .arg0("rank")
        .args(["who", "get=a", "abort=7"])
        .envs([("PMI_FD", "0"), ("PMI_RANK", "1"), ("PMI_SIZE", "2")])
        .stdin(OwnedFd::from(rank_end))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut requests = BufReader::new(launcher.try_clone().unwrap()).lines();
    for (request, reply) in [
        ("cmd=init pmi_version=1 pmi_subversion=1", "cmd=response_to_init rc=0"),
        ("cmd=get_my_kvsname", "kvsname=K cmd=my_kvsname"),
        ("cmd=get_appnum", "cmd=appnum appnum=3"),
        ("cmd=get_universe_size", "cmd=universe_size size=-1"),
        ("cmd=get kvsname=K key=a", "cmd=get_result rc=0 msg=success value=x"),
        ("cmd=abort exitcode=7", ""),
    ] {
        assert_eq!(requests.next().unwrap().unwrap(), request);
        let _ = writeln!(launcher, "{reply}");
    }
    let output = rank.wait_with_output().unwrap();
    assert_eq!(output.stdout, b"1/2 app 3\nx\n");
    assert_eq!(output.stderr, b"rank 1 gives up\n");
}
