//! Waits for descriptors to become readable. Closing one takes it off the list.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

pub struct Poller(OwnedFd);

impl Poller {
    pub fn new() -> io::Result<Poller> {
        Ok(Poller(epoll::create(CreateFlags::CLOEXEC)?))
    }

    pub fn add(&self, fd: impl AsFd, key: usize) -> io::Result<()> {
        Ok(epoll::add(&self.0, fd, EventData::new_u64(key as u64), EventFlags::IN)?)
    }

    pub fn remove(&self, fd: impl AsFd) -> io::Result<()> {
        Ok(epoll::delete(&self.0, fd)?)
    }

    /// The keys of some readable descriptors. It may return none before the time is up.
    pub fn wait(&self, timeout: Option<Duration>) -> io::Result<Vec<usize>> {
        let mut events = [MaybeUninit::uninit(); 64];
        match epoll::wait(&self.0, &mut events, timespec(timeout).as_ref()) {
            Ok((ready, _)) => Ok(ready.iter().map(|event| event.data.u64() as usize).collect()),
            Err(Errno::INTR) => Ok(Vec::new()),
            Err(error) => Err(error.into()),
        }
    }
}

/// Whether `fd` became ready in time.
pub fn wait_for(fd: BorrowedFd, wanted: PollFlags, timeout: Option<Duration>) -> bool {
    poll(&mut [PollFd::new(&fd, wanted)], timespec(timeout).as_ref()) == Ok(1)
}

/// Kernels before 5.11 take only an `int` of milliseconds.
fn timespec(timeout: Option<Duration>) -> Option<Timespec> {
    timeout?.min(Duration::from_secs(86_400)).try_into().ok()
}
