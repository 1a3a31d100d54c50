//! Waiting on an epoll set.

use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::time::Duration;

use rustix::event::epoll::Event;

/// The events that come within `limit`, and none after a signal. rustix's own call leaves an unused
/// argument unset, which valgrind reports in the application.
pub fn ready<'a>(
    set: &OwnedFd,
    room: &'a mut [MaybeUninit<Event>],
    limit: Option<Duration>,
) -> &'a [Event] {
    let millis = limit.map_or(-1, |limit| limit.as_millis() as i32);
    // SAFETY: `Event` has the layout of `epoll_event`, and the call fills as many as it counts.
    unsafe {
        let (start, len) = (room.as_mut_ptr().cast(), room.len() as i32);
        let count = libc::epoll_wait(set.as_raw_fd(), start, len, millis);
        room[..count.max(0) as usize].assume_init_ref()
    }
}
