//! Standard input, output and error.

use crate::shell::{fails, is_long, prints, run};

#[test]
fn input_reaches_rank_0_alone() {
    let job = "mpiexec -n 2 -l wc -l";
    prints(
        &format!("seq 9 > file; {job} < file | sort; seq 7 | {job} | sort"),
        "[0] 9\n[1] 0\n[0] 7\n[1] 0\n",
    );
}

#[test]
fn gigabytes_pass_through_unchanged_in_bounded_memory() {
    let data = format!(
        "head -c {} < <(while cat block; do :; done)",
        if is_long() { "5G" } else { "40M" }
    );
    let peak = "awk \"/VmHWM/ { print \\$2 < 20000 }\" /proc/$PPID/status >&2";
    let outcome = run(&format!(
        "head -c 3000001 /dev/urandom > block
         {data} | mpiexec -n 2 sh -c 'cat; {peak}' | {{ sleep 0.3; cmp - <({data}); }}"
    ));
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (0, "", "1\n1\n"));
}

#[test]
fn lines_stay_whole_when_ranks_print_at_once() {
    let count = "| sort | uniq -c | awk '{ print $1, length($2) }'";
    let flood = "yes $(printf %0333d $PMI_RANK) | head -5000";
    prints(&format!("mpiexec -n 4 sh -c '{flood}' {count}"), &"5000 333\n".repeat(4));
    prints(
        &format!("mpiexec -n 2 sh -c '{flood} & {flood} >&2; wait' 2>&1 {count}"),
        &"10000 333\n".repeat(2),
    );
    let long = "for i in 1 2; do head -c 3000000 /dev/zero | tr \\\\0 $PMI_RANK; echo; done";
    prints(&format!("mpiexec -n 3 sh -c '{long}' {count}"), &"2 3000000\n".repeat(3));
    prints("mpiexec -n 3 sh -c 'printf a; sleep 0.1; echo b'", "ab\nab\nab\n");
}

#[test]
fn a_last_line_needs_no_newline() {
    prints("mpiexec printf end", "end");
    prints("mpiexec -n 3 printf end", "end\nend\nend");
}

#[test]
fn lines_are_tagged() {
    prints("mpiexec -l true : printf 'a\\n\\nb'", "[1] a\n[1] \n[1] b");
    prints("mpiexec -prepend-pattern '%r> ' echo a", "0> a\n");
    let outcome = run("mpiexec --tag-output sh -c 'echo a; echo b >&2'");
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("[1,0]<stdout>: a\n", "[1,0]<stderr>: b\n"));
}

#[test]
fn a_prompt_shows_before_its_answer() {
    prints(
        "{ await grep -qs 'n?' out; echo 5; } | mpiexec sh -c 'printf n?; read n; echo $n' > out; cat out",
        "n?5\n",
    );
}

#[test]
fn a_closed_or_full_output_ends_the_job() {
    prints("mpiexec -n 2 yes | head -1; echo $?", "y\n141\n");
    prints("mpiexec -n 2 echo a >&- <&-", "");
    fails("mpiexec -n 2 yes > /dev/full", 1, &["No space left"]);
    fails("mpiexec echo a > /dev/full", 1, &["No space left"]);
}

/// What a terminal shows while `command` runs on it and `typist` prints keystrokes.
fn on_terminal(command: &str, typist: &str) -> String {
    let script = format!(
        "cat > session <<'END'\n{command}\nEND\n{{ {typist}; await test -e over; }} |
         SHELL=/bin/bash script -qfc 'exec bash session' /dev/null > screen; cat screen"
    );
    run(&script.replace("\nEND", "\ntouch over\nEND")).stdout.replace('\r', "")
}

#[test]
fn a_terminal_reaches_rank_0() {
    let job = "mpiexec sh -c 'printf n?; read n; echo got $n; cat; echo end' : cat";
    let typist = "await grep -qs 'n?' screen; echo 5; await grep -q got screen; printf '\\4'";
    assert_eq!(on_terminal(job, typist), "n?5\ngot 5\nend\n");
}

#[test]
fn control_c_reaches_the_ranks() {
    let job = "trap : INT; mpiexec -n 2 sh -c 'echo $$ >> pids; exec sleep 100'; echo code $?";
    let screen = on_terminal(job, "await has pids 2; printf '\\3'");
    assert!(screen.contains("SIGINT") && screen.ends_with("code 130\n"), "{screen}");
}

#[test]
fn a_background_job_is_not_stopped_by_the_terminal() {
    let screen = on_terminal(
        "set -m; mpiexec sh -c 'sleep 0.2; echo done' & wait $!; echo code $?",
        "echo typed",
    );
    assert!(screen.contains("done\n") && screen.ends_with("code 0\n"), "{screen}");
}

#[test]
fn a_rank_that_opens_the_terminal_does_not_hang_the_job() {
    let screen = on_terminal("mpiexec cat /dev/tty; echo code $?", ":");
    assert!(screen.contains("terminal directly") && screen.ends_with("code 1\n"), "{screen}");
}
