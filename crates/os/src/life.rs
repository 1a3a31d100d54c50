//! Whether another process of this host is still running.

use std::io;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, pidfd_open, test_kill_process};

/// A number that two processes share if process ids mean the same to them. Without `/proc` it is 0.
pub fn namespace() -> u64 {
    rustix::fs::stat("/proc/self/ns/pid").map_or(0, |link| link.st_ino)
}

/// A descriptor that is readable once a process of this [`namespace`] has ended, or `None` if the
/// process is gone already.
pub fn watch(pid: u64) -> io::Result<Option<OwnedFd>> {
    let pid = Pid::from_raw(pid as i32).ok_or(io::ErrorKind::InvalidInput)?;
    match pidfd_open(pid, PidfdFlags::empty()) {
        // The second means that its parent is just reaping it.
        Err(Errno::SRCH | Errno::INVAL) => Ok(None),
        opened => Ok(Some(opened?)),
    }
}

/// Whether a process of this [`namespace`] is known to have ended. Only before Linux 5.3 must its
/// parent have reaped it.
pub fn has_ended(pid: u64) -> bool {
    let Some(pid) = Pid::from_raw(pid as i32) else { return false };
    match pidfd_open(pid, PidfdFlags::empty()) {
        Ok(process) => {
            poll(&mut [PollFd::new(&process, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
        }
        Err(_) => test_kill_process(pid) == Err(Errno::SRCH),
    }
}
