//! Passing a descriptor to other processes of the same user, over a socket that has no file.
#![forbid(unsafe_code)]

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use crate::process::{is_same_user, random_word};

const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(1));

/// The giving side.
pub struct Giver {
    listener: UnixListener,
    name: String,
}

impl Giver {
    /// Starts listening under a fresh name.
    pub fn listen() -> io::Result<Self> {
        let name = format!("flint-{:016x}", random_word()?);
        Ok(Self {
            listener: UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name)?)?,
            name,
        })
    }

    /// What takers pass to [`take`]. It is printable and has no spaces.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Gives `file` to `takers` processes. Other users' connections are dropped and do not count.
    pub fn give(self, file: BorrowedFd<'_>, mut takers: usize) -> io::Result<()> {
        while takers > 0 {
            let (stream, _) = self.listener.accept()?;
            if is_same_user(&stream)? {
                send(&stream, file)?;
                takers -= 1;
            }
        }
        Ok(())
    }
}

/// Fetches the descriptor from the [`Giver`] of this name.
pub fn take(name: &str) -> io::Result<OwnedFd> {
    let stream = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?)?;
    if !is_same_user(&stream)? {
        return Err(io::Error::other("the socket belongs to another user"));
    }
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    retry_on_intr(|| {
        recvmsg(&stream, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    let file = control.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut files) => files.next(),
        _ => None,
    });
    file.ok_or_else(|| {
        io::Error::other("no descriptor arrived: the giver ended, or ulimit -n is reached")
    })
}

fn send(stream: &UnixStream, file: BorrowedFd<'_>) -> io::Result<()> {
    let files = [file];
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&files));
    loop {
        match sendmsg(stream, &[IoSlice::new(&[0])], &mut control, SendFlags::NOSIGNAL) {
            // Descriptors in flight count against ulimit -n until earlier takers have run.
            Err(Errno::TOOMANYREFS | Errno::INTR) => std::thread::yield_now(),
            sent => return Ok(sent.map(drop)?),
        }
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use std::os::fd::AsFd;

    use super::*;
    use crate::Segment;

    #[test]
    fn takers_get_the_givers_file() {
        let (_segment, file) = Segment::create(12288).unwrap();
        let giver = Giver::listen().unwrap();
        let name = giver.name().to_owned();
        std::thread::scope(|scope| {
            scope.spawn(|| giver.give(file.as_fd(), 2).unwrap());
            for _ in 0..2 {
                assert_eq!(Segment::map(take(&name).unwrap().as_fd()).unwrap().size(), 12288);
            }
        });
        assert!(take(&name).is_err());
    }
}
