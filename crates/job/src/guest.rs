//! A program that was started alone, and has started this launcher to spawn for it.
//!
//! It is the one rank of the first world, but no descendant: its output and its exit status are its
//! own. Once it has finalised it waits for this launcher, so if it is gone, all that it spawned ends.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::PollFlags;
use rustix::process::{self, Pid, PidfdFlags, Signal};

use crate::poller::wait_for;

pub struct Guest {
    pub pid: Pid,
    socket: UnixStream,
    /// Readable once it has exited, which its socket does not tell while a fork lives.
    pub exit: Option<OwnedFd>,
}

impl Guest {
    /// The parent of the front.
    pub fn parent() -> Result<Guest> {
        let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
        let maker = rustix::net::sockopt::socket_peercred(&socket).ok().map(|peer| peer.pid);
        let pid = maker.filter(|&maker| Some(maker) == process::getppid());
        let pid = pid.context("standard input is no socket of the parent process")?;
        Ok(Guest { pid, socket, exit: process::pidfd_open(pid, PidfdFlags::empty()).ok() })
    }

    pub fn socket(&self) -> std::io::Result<UnixStream> {
        self.socket.try_clone()
    }

    /// Ends it as a rank is ended when its job fails.
    pub fn end(&self, grace: Duration) {
        for signal in [Signal::TERM, Signal::KILL] {
            if let Some(exit) = &self.exit {
                _ = process::pidfd_send_signal(exit, signal);
                wait_for(exit.as_fd(), PollFlags::IN, Some(grace));
            } else if !wait_for(self.socket.as_fd(), PollFlags::RDHUP, Some(Duration::ZERO)) {
                _ = process::kill_process(self.pid, signal);
                wait_for(self.socket.as_fd(), PollFlags::RDHUP, Some(grace));
            }
        }
    }
}
