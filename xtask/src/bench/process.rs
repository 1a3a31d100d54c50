//! A launcher that is waited for under a time limit, and never left running.

use std::io;
use std::os::fd::OwnedFd;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, PidfdFlags, Signal, pidfd_open, pidfd_send_signal};

/// How long a job may take to start, to answer or to end.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Process {
    child: Child,
    pidfd: OwnedFd,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::null()).spawn();
        let child = child.with_context(|| format!("cannot run {command:?}"))?;
        let pidfd = pidfd_open(Pid::from_child(&child), PidfdFlags::empty())?;
        Ok(Self { child, pidfd })
    }

    pub fn ends_within(&self, limit: Duration) -> Result<bool> {
        Ok(poll(&mut [PollFd::new(&self.pidfd, PollFlags::IN)], Some(&limit.try_into()?))? > 0)
    }

    /// Waits for a successful end, and returns what was printed if that went to a pipe.
    pub fn finish(&mut self) -> Result<String> {
        ensure!(self.ends_within(PATIENCE)?, "the job did not end within {PATIENCE:?}");
        let status = self.child.wait()?;
        ensure!(status.success(), "the job ended with {status}");
        Ok(self.child.stdout.take().map(io::read_to_string).transpose()?.unwrap_or_default())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A sound job ends by itself once it is hung up on, and SIGTERM lets a launcher end its
        // ranks. Errors mean that it has ended already.
        let _ = self.ends_within(Duration::from_secs(1));
        let _ = pidfd_send_signal(&self.pidfd, Signal::TERM);
        let _ = self.ends_within(Duration::from_secs(5));
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
