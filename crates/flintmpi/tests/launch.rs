//! `launch` in `#[test]` functions. `tests/tests/rust_launch.rs` has it in programs.

use std::process::Command;
use std::sync::Barrier;
use std::time::Duration;
use std::{env, fs, io, thread};

use flintmpi::{Comm, Launch, Outcome};

#[track_caller]
fn launch<R: Outcome>(ranks: usize, body: impl Fn(&'static Comm) -> R) {
    Launch::new(ranks).timeout(Duration::from_secs(60)).run(body);
}

/// Only the end of the job can end this.
fn hang() {
    loop {
        thread::park();
    }
}

#[test]
fn each_call_runs_its_body_once_on_each_rank() {
    let folder = tempfile::tempdir().unwrap();
    for ranks in [1, 3, 2] {
        Launch::new(ranks).timeout(Duration::from_secs(60)).env("FOLDER", folder.path()).run(
            |world| {
                let (folder, rank, size) = (env::var("FOLDER")?, world.rank(), world.size());
                fs::File::create_new(format!("{folder}/{ranks}-{size}-{rank}"))?;
                Ok(())
            },
        );
    }
    let files = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name());
    let mut files: Vec<_> = files.collect();
    files.sort();
    assert_eq!(files, ["1-1-0", "2-2-0", "2-2-1", "3-3-0", "3-3-1", "3-3-2"]);
}

#[test]
fn a_caller_that_is_a_job_of_one_still_starts_ranks() {
    flintmpi::init().unwrap();
    launch(2, |world| assert_eq!(world.size(), 2));
}

#[test]
#[should_panic(expected = "rank 1 panicked at crates/flintmpi/tests/launch.rs")]
fn a_panic_names_its_rank_and_place() {
    launch(3, |world| if world.rank() == 1 { panic!() } else { hang() });
}

#[test]
#[should_panic(expected = ": first\nsecond 7")]
fn a_panic_in_another_thread_ends_the_job() {
    launch(2, |world| {
        if world.rank() == 0 {
            thread::spawn(|| panic!("first\nsecond {}", 7));
        }
        hang();
    });
}

#[test]
#[should_panic(expected = "rank 0 panicked: late")]
fn a_panic_ends_the_job_even_without_the_hook() {
    launch(1, |_| {
        drop(std::panic::take_hook());
        panic!("late")
    });
}

#[test]
#[should_panic(expected = "rank 1 failed: no luck")]
fn an_error_ends_the_job() {
    launch(2, |world| {
        if world.rank() == 1 {
            Err(io::Error::other("no luck"))?;
        }
        hang();
        Ok(())
    });
}

#[test]
#[should_panic(expected = "was killed by signal 6")]
fn a_crash_ends_the_job() {
    launch(2, |world| if world.rank() == 1 { std::process::abort() } else { hang() });
}

#[test]
#[should_panic(expected = "timed out after 0.1 s")]
fn a_job_has_its_time_limit() {
    Launch::new(2).timeout(Duration::from_millis(100)).run(|_| hang());
}

#[test]
#[should_panic(expected = "exited with code 0 without reaching `launch`")]
fn ranks_that_run_no_test_are_no_pass() {
    let thread = thread::Builder::new().name("no_such_test".into()).spawn(|| launch(2, |_| ()));
    std::panic::resume_unwind(thread.unwrap().join().unwrap_err());
}

#[test]
fn ranks_that_join_and_then_pass_the_call_by_are_no_pass() {
    // With `should_panic`, the harness of each rank would fail by itself.
    if flintmpi::init().unwrap().size() == 1 {
        let cause = std::panic::catch_unwind(|| launch(2, |_| ())).unwrap_err();
        assert!(cause.downcast::<String>().unwrap().contains("exited without reaching `launch`"));
    }
}

#[test]
#[should_panic(expected = "cut short")]
fn an_abort_is_no_pass_even_with_status_0() {
    launch(2, |world| if world.rank() == 1 { world.abort(0, "cut short") } else { hang() });
}

#[test]
#[should_panic(expected = "outrun")]
fn a_body_that_returns_does_not_outrun_a_panic_in_another_thread() {
    static IN_HOOK: Barrier = Barrier::new(2);
    let slow_hook = || {
        std::panic::set_hook(Box::new(|_| {
            IN_HOOK.wait();
            thread::sleep(Duration::from_millis(200));
        }));
        Ok(())
    };
    Launch::new(1).timeout(Duration::from_secs(60)).setup(slow_hook).run(|_| {
        thread::spawn(|| panic!("outrun"));
        IN_HOOK.wait();
    });
}

#[test]
#[should_panic(expected = "on the test's own thread")]
fn a_thread_without_a_test_is_refused() {
    std::panic::resume_unwind(thread::spawn(|| launch(2, |_| ())).join().unwrap_err());
}

#[test]
#[should_panic(expected = "not the one at")]
fn ranks_that_reach_another_call_are_no_pass() {
    if env::var_os("PMI_RANK").is_some() {
        launch(2, |_| ());
    }
    launch(2, |_| ());
}

#[test]
#[should_panic(expected = "inside or beside another `launch`")]
fn a_nested_call_is_refused() {
    launch(2, |_| launch(2, |_| ()));
}

#[test]
#[should_panic(expected = "at least one rank")]
fn a_job_of_none_is_refused() {
    launch(0, |_| ());
}

#[test]
fn talks() {
    println!("<before>");
    launch(2, |world| {
        println!("<out {}>", world.rank());
        eprintln!("<err {}>", world.rank());
    });
    println!("<after>");
}

/// What the harness prints, and what of it is from [`talks`], sorted.
fn harness(options: &[&str]) -> (String, [String; 2]) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["talks", "--exact"]).args(options).env_remove("RUST_TEST_NOCAPTURE");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let said = texts.each_ref().map(|text| {
        let mut said: Vec<_> = text.lines().filter_map(|it| Some(&it[it.find('<')?..])).collect();
        said.sort();
        said.concat()
    });
    (texts.concat(), said)
}

#[test]
fn the_harness_captures_what_ranks_print() {
    for (options, expected) in [
        (&[][..], ["", ""]),
        (&["--show-output"], ["<after><before><err 0><err 1><out 0><out 1>", ""]),
        (&["--nocapture", "--test-threads=1"], ["<after><before><out 0><out 1>", "<err 0><err 1>"]),
    ] {
        let (text, said) = harness(options);
        assert_eq!(said, expected, "{text}");
        assert_eq!(text.matches("running 1 test").count(), 1, "{text}");
    }
}

#[test]
fn a_child_of_a_rank_can_launch_its_own_job() {
    launch(2, |_| assert_eq!(harness(&["--nocapture"]).1[1], "<err 0><err 1>"));
}
