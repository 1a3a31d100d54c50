//! Programs, directories, variables, binding and limits.

use crate::shell::{fails, prints, run};

#[test]
fn ranks_of_several_programs_know_themselves_and_each_other() {
    prints(
        "mpiexec -n 2 rank who exchange finalize : -np 1 rank exchange who finalize | sort",
        "0/3 app 0\n1/3 app 0\n2/3 app 1\n",
    );
    prints("mpiexec -n 3 rank get=PMI_process_mapping finalize | uniq", "(vector,(0,1,3))\n");
}

#[test]
fn scripts_get_the_local_rank_and_their_arguments_as_typed() {
    prints(
        "mpiexec -n 2 sh -c 'echo $MPI_LOCALRANKID $MPI_LOCALNRANKS $OMPI_COMM_WORLD_LOCAL_RANK' | sort",
        "0 2 0\n1 2 1\n",
    );
    prints(r"mpiexec printf '<%s>' -n '' 'a b' '$x' $'\xff' | cat -v", "<-n><><a b><$x><M-^?>");
}

#[test]
fn variables_are_set_in_both_spellings() {
    let show = "sh -c 'echo $PMI_RANK $A $B $C $D'";
    prints(
        &format!(
            "D=d mpiexec -genv A a -x B=b=b -x D -env C=c {show} : -env A own -x B=2 {show} | sort"
        ),
        "0 a b=b c d\n1 own 2 d\n",
    );
    prints(
        &format!(
            "A=a B=b C=c mpiexec -genvlist A,C {show} : -envnone {show} : -envall {show} | sort"
        ),
        "0 a c\n1\n2 a b c\n",
    );
    prints(&format!("A=a B=b C=c mpiexec -genvexcl A,C {show}"), "0 b\n");
}

#[test]
fn programs_are_found_and_run_in_their_directory() {
    let setup = "mkdir d; echo 'echo ${PWD##*/}' | tee here > d/there; chmod +x here d/there;";
    prints(
        &format!("{setup} mpiexec -wdir d ./here : -wdir d ./there : here : -path d there | sort"),
        "d\nd\nwork\nwork\n",
    );
}

#[test]
fn a_mistake_gets_one_message_and_starts_nothing() {
    for (flags, code, message) in [
        ("-n 4 no-such-program", 127, "cannot run `no-such-program`: no such program"),
        ("./data", 126, "cannot run `./data`: Permission denied"),
        ("--frobnicate true", 1, "--frobnicate: unknown option"),
        ("-wdir data true", 1, "cannot run in directory `data`"),
        ("-host a/b true", 1, "not a host name"),
        ("-cpu-set 2000 true", 1, "CPU 2000 is not among the allowed CPUs"),
    ] {
        let outcome = fails(&format!("touch data; mpiexec echo ran : {flags}"), code, &[message]);
        assert_eq!(outcome.stdout, "");
    }
    fails(
        "echo '#!/absent' > s; chmod +x s; mpiexec sleep 100 : ./s",
        127,
        &["rank 1: cannot run"],
    );
}

#[test]
fn other_launchers_flags_for_this_host_are_accepted() {
    for flags in [
        "-iface lo -hosts 127.0.0.1 -launcher fork -bind-to core -n 2",
        "--allow-run-as-root --oversubscribe --mca pml ob1 --bind-to=none --host $(uname -n):2",
        "-f <(printf '# hosts\\nlocalhost slots=2\\n')",
        "-host localhost -ppn 2",
    ] {
        prints(&format!("mpiexec {flags} echo hello"), "hello\nhello\n");
    }
}

#[test]
fn help_and_version_are_printed() {
    assert!(run("mpiexec --help").stdout.starts_with("Usage: mpiexec"));
    prints("mpiexec --version", &format!("mpiexec (Flint) {}\n", flint_cli::VERSION));
}

#[test]
fn ranks_share_the_allowed_cpus_unless_they_outnumber_them() {
    let allowed = flint_os::cpus::allowed();
    let allowed = &allowed[..allowed.len().min(2)];
    let all = flint_os::cpu_list::format(allowed);
    let cpus = |flags: &str| {
        let show = "sed -n 's/Cpus_allowed_list:\\s*//p' /proc/self/status";
        run(&format!("taskset -c {all} mpiexec {flags} {show} | sort -n")).stdout
    };
    let one_each: String = allowed.iter().map(|cpu| format!("{cpu}\n")).collect();
    assert_eq!(cpus(&format!("-n {}", allowed.len())), one_each);
    assert_eq!(cpus("-n 1"), format!("{all}\n"));
    assert_eq!(cpus("-n 3"), format!("{all}\n").repeat(3));
    assert_eq!(cpus("-n 2 --bind-to none"), format!("{all}\n").repeat(2));
    let first = allowed[0];
    assert_eq!(cpus(&format!("-n 2 --cpu-set {first}")), format!("{first}\n").repeat(2));
    let report = format!("mpiexec -report-bindings -bind-to user:{first} true 2>&1");
    prints(&report, &format!("mpiexec: rank 0 runs on CPUs {first}\n"));
}

#[test]
fn the_stated_number_of_ranks_fits_in_1024_files() {
    prints("ulimit -n 1024; mpiexec -n 330 rank exchange who finalize | sort -u | wc -l", "330\n");
    fails("ulimit -n 1024; mpiexec -n 331 true", 1, &["ulimit -Hn", "allows 330 ranks"]);
    fails("mpiexec -n 4000000000 true", 1, &["ulimit -Hn"]);
}

#[test]
fn ranks_get_the_users_limits_and_descriptors_and_default_signals() {
    prints("ulimit -Sn 64; mpiexec -n 30 sh -c 'ulimit -Sn' | uniq", "64\n");
    prints("mpiexec cat /dev/fd/{3,20,21} 3<<<a 20<<<b 21<<<c", "a\nb\nc\n");
    // The C library keeps signals 32 and 33 to itself.
    prints(
        "trap '' INT PIPE USR1 CHLD; mpiexec sed -En 's/^Sig(Blk|Ign):.*(.{7})$/\\2/p' /proc/self/status",
        "0000000\n0000000\n",
    );
}

#[test]
fn the_installed_library_comes_first_on_the_search_path() {
    let install = "mkdir -p p/{bin,lib}; cp $(which mpiexec) p/bin;";
    let show = "p/bin/mpiexec sh -c 'echo ${LD_LIBRARY_PATH#$(pwd -P)/}.'";
    prints(
        &format!("{install} {show}; touch p/lib/libmpi.so.12; {show}; LD_LIBRARY_PATH=/x {show}"),
        ".\np/lib.\np/lib:/x.\n",
    );
}
