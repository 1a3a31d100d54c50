//! The process that calls `launch` and waits for the job.
#![forbid(unsafe_code)]

use std::env;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{self, Command, ExitStatus, Stdio};

use super::site::Site;
use super::{Launch, role};

/// Returns only if the job succeeds.
#[track_caller]
pub(super) fn run_job(launch: &Launch, site: &Site) {
    let outcome = front(launch, site).and_then(|command| match &site.test {
        Some(test) => run_test(command, test),
        None => run_program(command).map(|()| None),
    });
    match outcome {
        Ok(None) => {}
        Ok(Some(cause)) => panic!("{}", cause.trim_end()),
        Err(error) => panic!("cannot start this program again for its ranks: {error}"),
    }
}

fn front(launch: &Launch, site: &Site) -> io::Result<Command> {
    // Were the code before `main` left out, each front would start another.
    if env::var_os(role::FRONT).is_some() {
        return Err(io::Error::other("it was linked without its `.init_array`"));
    }
    let mut command = Command::new(env::current_exe()?);
    command.envs(launch.variables.iter().cloned());
    command.env(role::FRONT, role::front_order(launch, site));
    if let Some(directory) = role::first_directory() {
        command.current_dir(directory);
    }
    flint_job::prepare_front(&mut command);
    Ok(command)
}

/// The job shares this process's streams, and reports its own failure.
fn run_program(mut command: Command) -> io::Result<()> {
    let _ = io::stdout().flush();
    let status = command.args(env::args_os().skip(1)).status()?;
    if !status.success() {
        process::exit(exit_code(status));
    }
    Ok(())
}

fn exit_code(status: ExitStatus) -> i32 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1)
}

/// Returns the cause, if the job fails.
fn run_test(mut command: Command, test: &str) -> io::Result<Option<String>> {
    command.args([test, "--exact", "--include-ignored", "--nocapture", "--test-threads=1"]);
    let mut front =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (stdout, stderr) = front.stdout.take().zip(front.stderr.take()).expect("they are piped");
    let mut cause: Option<String> = None;
    // The harness captures only these macros, in the test's thread and those that it starts.
    std::thread::scope(|scope| {
        scope.spawn(|| lines(stdout).for_each(|line| print!("{line}")));
        for line in lines(stderr) {
            match (&mut cause, line.split_once(role::CAUSE)) {
                (Some(cause), _) => cause.push_str(&line),
                (None, Some((output, start))) => {
                    eprint!("{output}");
                    cause = Some(start.to_owned());
                }
                (None, None) => eprint!("{line}"),
            }
        }
    });
    let status = front.wait()?;
    let plain = || format!("the job ended with status {}", exit_code(status));
    // An abort with status 0 has a cause too, and has cut the other ranks' checks short.
    Ok(cause.or_else(|| (!status.success()).then(plain)))
}

/// Each keeps its line feed.
fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        stream.read_until(b'\n', &mut line).ok().filter(|&len| len > 0)?;
        Some(String::from_utf8_lossy(&line).into_owned())
    })
}
