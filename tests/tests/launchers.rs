//! Jobs under srun, Hydra and prterun, directly and through Flint's `mpiexec`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use flint_test_hosts::Hosts;
use flint_tests::{Job, Library, Outcome, Program, Running, flint_prefix};
use flint_tests::{require_hosts, require_hydra, require_prterun, require_slurm};

fn case(name: &str, launcher: &Command) -> Job {
    Job::case(Library::Flint, "launched", name).started_by(launcher).ranks(4)
}

/// `launcher` starts 4 ranks on `hosts` hosts.
fn runs_a_job(launcher: &Command, hosts: usize) {
    // prterun sometimes prints a warning about its ssh.
    case("checked_job", launcher).arg("4").arg(hosts.to_string()).run().assert_passed(4);
    case("finalize_waits_for_all", launcher).run().assert_passed(4);
    let outcome = case("last_rank_aborts", launcher).run();
    assert!(!outcome.status.success() && outcome.stderr.contains("MPI_Abort"), "{outcome}");
}

#[test]
fn hydra_starts_a_job_on_two_hosts() {
    let Some(hydra) = require_hydra() else { return };
    let Some(hosts) = require_hosts(2) else { return };
    runs_a_job(&hosts.hydra(&hydra, 2), 2);
}

#[test]
fn prterun_starts_a_job_on_one_host_and_on_two() {
    let Some(prterun) = require_prterun() else { return };
    for count in [1, 2] {
        let Some(hosts) = require_hosts(count) else { return };
        let mut launcher = hosts.prterun(&prterun, 4 / count);
        runs_a_job(launcher.args(["-x", "CHECK_FOLDER"]), count);
    }
}

#[test]
fn srun_starts_a_job_with_pmi2_and_with_pmix() {
    let Some(hosts) = require_hosts(2).filter(require_slurm) else { return };
    for mode in ["pmi2", "pmix"] {
        runs_a_job(&hosts.srun(mode, 2), 2);
        let mut on_one = hosts.on(0, "srun");
        on_one.args(["--quiet", "--nodes=1", "--ntasks=4"]).arg(format!("--mpi={mode}"));
        case("checked_job", &on_one).arg("4").arg("1").passes();
    }
    // No barrier collects data then.
    let on_demand = case("checked_job", &hosts.srun("pmix", 2)).env("SLURM_PMIX_FENCE", "ring");
    on_demand.arg("4").arg("2").passes();
}

/// Runs a script on the first host, where only the folder of `launcher` may hold another launcher.
fn shell(hosts: &Hosts, launcher: Option<&Path>, script: &str) -> Outcome {
    let mut command = hosts.on(0, "bash");
    let folder = launcher.and_then(Path::parent).unwrap_or("/absent".as_ref());
    let path = format!("{}/bin:{}:/usr/bin:/bin", flint_prefix().display(), folder.display());
    command.env("PATH", path).env("CASES", Program::named("launched").build(Library::Flint));
    command.env_remove("LD_LIBRARY_PATH").env_remove("FLINT_PRETEND_HOSTS");
    command.args(["-c", &format!("set -o pipefail\n{script}")]);
    Running::start(command, Duration::from_secs(60)).wait()
}

/// `mpiexec` stands for a command that hands over to one launcher.
fn hands_over(run: impl Fn(&str) -> Outcome, label_of_rank_1: &str) {
    let prints = |script: &str, expected: &str| {
        let outcome = run(script);
        assert!(outcome.status.success() && outcome.stdout == expected, "{expected}\n{outcome}");
    };
    prints(
        r"printf '# nodes\r\nhost1 slots=2\r\n\r\nlocalhost:1 # here\r\n' > hosts
          mpiexec -f hosts -n 5 sh -c 'echo ${PMI_RANK:-$PMIX_RANK} $(hostname) \
              $MPI_LOCALRANKID/$MPI_LOCALNRANKS' | sort",
        "0 host1 0/4\n1 host1 1/4\n2 host0 0/1\n3 host1 2/4\n4 host1 3/4\n",
    );
    prints(
        r#"mkdir 'a b'; export KEPT=$'x;y "z"\n$w' DROPPED=1
           echo typed | mpiexec -H host1 -wdir 'a b' -env SET ' a,b=%41 ' -envexcl DROPPED sh -c \
               'printf "<%s>" "${PWD##*/}" "$KEPT" "$SET" "$DROPPED" "$@"
                test -e "${LD_LIBRARY_PATH%%:*}/../bin/flint" &&
                head -n 1' - '' -n '*' 'é;`x`' --"#,
        "<a b><x;y \"z\"\n$w>< a,b=%41 ><><><-n><*><é;`x`><-->typed\n",
    );
    prints(
        r#"mpiexec -hosts host0,host1 -ppn 2 -genvnone -genv CHECK_FOLDER "$PWD" \
               "$CASES" knows_its_program 0 : -n 2 "$CASES" knows_its_program 1"#,
        &"passed\n".repeat(3),
    );
    prints(r#"mpiexec -hosts host0,host1 -ppn 2 "$CASES" checked_job 4 2"#, &"passed\n".repeat(4));

    let labelled = run("mpiexec -l -H host0 true : -H host1 echo hello");
    assert!(labelled.stdout.ends_with(&format!("{label_of_rank_1}hello\n")), "{labelled}");
    let late = run("mpiexec -hosts host0,host1 -timeout 2 sleep 100");
    assert_eq!(late.status.code(), Some(124), "{late}");
    let missing = run("mpiexec -host host1 absent");
    let is_named = missing.stderr.contains("rank 0 on host1: cannot run `absent`");
    assert!(is_named && missing.status.code() == Some(127), "{missing}");
}

#[test]
fn mpiexec_hands_over_to_hydra() {
    let Some(hydra) = require_hydra() else { return };
    let Some(hosts) = require_hosts(2) else { return };
    hands_over(|script| shell(&hosts, Some(&hydra), script), "[1] ");
}

#[test]
fn mpiexec_hands_over_to_prterun() {
    let Some(prterun) = require_prterun() else { return };
    let Some(hosts) = require_hosts(2) else { return };
    let chosen = r#"mpiexec() { command mpiexec -launcher prterun "$@"; }"#;
    hands_over(|it| shell(&hosts, Some(&prterun), &format!("{chosen}\n{it}")), ",1]<stdout>: ");
}

#[test]
fn mpiexec_hands_over_to_srun_inside_an_allocation() {
    let Some(hosts) = require_hosts(2).filter(require_slurm) else { return };
    let allocated = |script: &str| {
        let salloc = "salloc --quiet --nodes=2 --ntasks-per-node=2 bash -o pipefail -c";
        shell(&hosts, None, &format!("{salloc} '{}'", script.replace('\'', r"'\''")))
    };
    hands_over(allocated, "1: ");
    for mode in ["pmi2", "pmix"] {
        allocated(&format!(r#"SLURM_MPI_TYPE={mode} mpiexec "$CASES" checked_job 4 2"#))
            .assert_passed(4);
    }
}

#[test]
fn mpiexec_is_never_its_own_launcher() {
    let (mpiexec, folder) = (flint_prefix().join("bin/mpiexec"), tempfile::tempdir().unwrap());
    let refuses = |advice: &str| {
        let mut command = Command::new(&mpiexec);
        command.env_clear().env("PATH", folder.path()).args(["-hosts", "a.invalid", "true"]);
        let outcome = Running::start(command, Duration::from_secs(60)).wait();
        assert!(outcome.status.code() == Some(1) && outcome.stderr.contains(advice), "{outcome}");
    };
    refuses("install Hydra");
    symlink(&mpiexec, folder.path().join("prterun")).unwrap();
    refuses("install Hydra");
    let wrapper = folder.path().join("mpiexec.hydra");
    fs::write(&wrapper, format!("#!/bin/sh\nexec '{}' \"$@\"\n", mpiexec.display())).unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    refuses("only calls Flint's mpiexec again");
}
