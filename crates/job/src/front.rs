//! The process that the user started. It alone is in the terminal's foreground, so each keystroke
//! and signal reaches the ranks once, through here.

use std::io::{ErrorKind, IsTerminal, PipeWriter, Read, Write};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{self, Pid, Signal, WaitOptions, WaitStatus};

use crate::descendants;
use crate::failure::{describe, signal_exit_code};
use crate::guest::Guest;
use crate::launch::Launcher;
use crate::supervisor::{self, FORWARDED};
use crate::sys::{self, Lifeline, Signals};

/// Runs the job, and returns the exit code in both the front and the supervisor.
pub fn run(launcher: Launcher) -> Result<u8> {
    let voice = launcher.options.voice;
    let mut handled = [&FORWARDED[..], &[Signal::CHILD, Signal::TSTP, Signal::CONT]].concat();
    sys::block(&handled);
    // With these blocked, a closed pipe and a terminal used from the background give errors.
    sys::block(&[Signal::PIPE, Signal::XFSZ, Signal::TTIN, Signal::TTOU]);
    let under_nohup = sys::reset_signal_actions();
    handled.retain(|&signal| !(under_nohup && signal == Signal::HUP));

    // Rank 0 reads a file or a pipe directly, but only the foreground can read a terminal.
    let (input, keyboard) = if std::io::stdin().is_terminal() {
        let (reader, writer) = std::io::pipe()?;
        (Stdio::from(reader), Some(writer))
    } else {
        (Stdio::inherit(), None)
    };
    // A shell that became mpiexec may have had children, as in `mpiexec ... > >(tee log)`.
    let strangers = descendants::children();
    let guest = launcher.options.has_guest.then(Guest::parent).transpose()?;
    let (front, lifeline) = (process::getpid(), Lifeline::new()?);
    process::set_child_subreaper(Some(front))?;
    let Some(job) = sys::fork().context("cannot start the job")? else {
        drop(keyboard);
        process::setpgid(None, None)?;
        lifeline.arm()?;
        let exit_code = supervisor::run(launcher, front, input, guest);
        // Were the front gone, closing the lifeline would kill this process before it reports.
        std::mem::forget(lifeline);
        return exit_code;
    };
    // Both sides do this, so that neither depends on the other having run.
    let _ = process::setpgid(Some(job), None);
    drop(input);
    if let Some(keyboard) = keyboard {
        std::thread::Builder::new().spawn(|| relay_keyboard(keyboard))?;
    }

    let (status, interrupted) = forward_signals(job, &Signals::new(&handled, true)?)?;
    let exit_code = match status.terminating_signal() {
        None => {
            lifeline.disarm();
            status.exit_status().unwrap_or(1) as u8
        }
        Some(signal) => {
            descendants::kill_all(&strangers);
            if !FORWARDED.iter().any(|forwarded| forwarded.as_raw() == signal) {
                let cause = format!("the job's supervisor was killed by {}", describe(signal));
                let _ = writeln!(std::io::stderr(), "{}", voice.conclude(&voice.say(cause)));
            }
            signal_exit_code(signal)
        }
    };
    if interrupted && exit_code == signal_exit_code(Signal::INT.as_raw()) {
        // A shell stops its script only if the command itself died of the interrupt.
        sys::unblock(&[Signal::INT]);
        process::kill_process(front, Signal::INT)?;
    }
    Ok(exit_code)
}

/// Returns how the supervisor ended, and whether `SIGINT` came.
fn forward_signals(job: Pid, signals: &Signals) -> Result<(WaitStatus, bool)> {
    let mut interrupted = false;
    loop {
        match signals.next().context("cannot wait for signals")? {
            Signal::CHILD => {
                while let Some((pid, status)) = process::wait(WaitOptions::NOHANG)? {
                    if pid == job {
                        return Ok((status, interrupted));
                    }
                }
            }
            Signal::TSTP => {
                let _ = process::kill_process_group(job, Signal::TSTP);
                process::kill_process(process::getpid(), Signal::STOP)?;
            }
            Signal::CONT => _ = process::kill_process_group(job, Signal::CONT),
            // The supervisor passes these on once all ranks exist.
            signal => {
                interrupted |= signal == Signal::INT;
                let _ = process::kill_process(job, signal);
            }
        }
    }
}

fn relay_keyboard(mut rank: PipeWriter) {
    let mut line = [0; 4096];
    loop {
        match std::io::stdin().read(&mut line) {
            Ok(0) => return,
            Ok(len) if rank.write_all(&line[..len]).is_err() => return,
            Ok(_) => {}
            // In the background. Nothing announces the return to the foreground.
            Err(error)
                if error.raw_os_error() == Some(libc::EIO)
                    || error.kind() == ErrorKind::WouldBlock =>
            {
                std::thread::sleep(Duration::from_millis(100));
            }
            Err(_) => return,
        }
    }
}
