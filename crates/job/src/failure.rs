//! Why a job ends early: its one message and its exit code.

use std::time::Duration;

use flint_os::limits;
use rustix::process::Signal;

use crate::Voice;

pub struct Failure {
    pub message: Option<String>,
    /// The words are a rank's own.
    pub is_quoted: bool,
    pub exit_code: u8,
    /// An ordinary program's non-zero exit needs no comment unless it costs other ranks their life.
    pub ordinary: bool,
}

impl Failure {
    pub fn new(exit_code: u8, message: impl std::fmt::Display) -> Failure {
        Failure { message: Some(message.to_string()), is_quoted: false, exit_code, ordinary: false }
    }

    pub fn killed(who: &str, signal: i32) -> Failure {
        let limit = (signal == Signal::KILL.as_raw()).then(limits::behind_kills).flatten();
        let guess = limit.map(|it| format!(", perhaps for want of memory: {it}"));
        let message =
            format!("{who} was killed by {}{}", describe(signal), guess.unwrap_or_default());
        Failure::new(signal_exit_code(signal), message)
    }

    pub fn aborted(who: &str, code: i32, message: Option<String>) -> Failure {
        let exit_code = flint_pmi::exit_status(code);
        let plain = Failure::new(exit_code, format!("{who} aborted the job with code {code}"));
        Failure { is_quoted: message.is_some(), message: message.or(plain.message), ..plain }
    }

    pub fn timed_out(limit: Duration) -> Failure {
        Failure::new(124, format!("the job timed out after {} s", limit.as_secs_f64()))
    }

    /// Adds lines below the message.
    pub fn with_details(mut self, details: impl Iterator<Item = String>) -> Failure {
        details.for_each(|it| {
            *self.message.get_or_insert_default() += &format!("\n{}", it.trim_end())
        });
        self
    }

    /// The job's last words, if it has any.
    pub fn report(&self, voice: Voice) -> Option<String> {
        let message = self.message.as_ref().filter(|_| !self.ordinary)?;
        Some(voice.conclude(&if self.is_quoted { message.clone() } else { voice.say(message) }))
    }

    /// How long the other ranks get to print their last words, or to end by themselves.
    pub fn grace(&self) -> Duration {
        Duration::from_millis(if self.ordinary { 400 } else { 100 })
    }
}

pub fn signal_exit_code(signal: i32) -> u8 {
    128 + signal as u8
}

pub fn describe(signal: i32) -> String {
    let name = match Signal::from_named_raw(signal) {
        Some(Signal::HUP) => "SIGHUP",
        Some(Signal::INT) => "SIGINT",
        Some(Signal::QUIT) => "SIGQUIT",
        Some(Signal::ILL) => "SIGILL, illegal instruction",
        Some(Signal::TRAP) => "SIGTRAP",
        Some(Signal::ABORT) => "SIGABRT",
        Some(Signal::BUS) => "SIGBUS, bus error",
        Some(Signal::FPE) => "SIGFPE, arithmetic error",
        Some(Signal::KILL) => "SIGKILL",
        Some(Signal::USR1) => "SIGUSR1",
        Some(Signal::SEGV) => "SIGSEGV, segmentation fault",
        Some(Signal::USR2) => "SIGUSR2",
        Some(Signal::PIPE) => "SIGPIPE, broken pipe",
        Some(Signal::ALARM) => "SIGALRM",
        Some(Signal::TERM) => "SIGTERM",
        Some(Signal::XCPU) => "SIGXCPU, CPU time limit",
        Some(Signal::XFSZ) => "SIGXFSZ, file size limit",
        Some(Signal::SYS) => "SIGSYS, forbidden system call",
        _ => return format!("signal {signal}"),
    };
    format!("signal {signal} ({name})")
}
