//! Passing a descriptor among processes of the same user, over a socket that has no file.
#![forbid(unsafe_code)]

use std::io::{self, ErrorKind, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, Shutdown, recvmsg, sendmsg, shutdown,
};

use crate::process::is_same_user;

const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(2));
/// How long a name may be bound without anyone listening.
const PATIENCE: Duration = Duration::from_secs(20);

/// A named place where a file is handed out. Everyone who got the file holds the door too, and the
/// name stays taken while any of them does.
pub struct Door {
    listener: UnixListener,
    file: OwnedFd,
}

/// A door that has no file yet.
pub struct Doorway(UnixListener);

/// What a process finds under a name.
pub enum Entry {
    /// Nobody was there.
    First(Doorway),
    /// A keeper has let it in.
    Later(Door),
}

impl Doorway {
    /// The door at which `file` is handed out.
    pub fn offer(self, file: OwnedFd) -> Door {
        Door { listener: self.0, file }
    }
}

impl Door {
    /// Takes the name, or else gets the file from whoever [`keep`](Self::keep)s the door there.
    pub fn enter(name: &str) -> io::Result<Entry> {
        let user = rustix::process::geteuid().as_raw();
        let address = SocketAddr::from_abstract_name(format!("flint-{user}-{name}"))?;
        let mut failing_since = None;
        loop {
            match UnixListener::bind_addr(&address) {
                Ok(listener) => {
                    return listener
                        .set_nonblocking(true)
                        .map(|()| Entry::First(Doorway(listener)));
                }
                Err(error) if error.kind() == ErrorKind::AddrInUse => {}
                Err(error) => return Err(error),
            }
            match take(&address) {
                // The first has yet to listen, or a keeper has just ended.
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset
                    ) && failing_since.get_or_insert_with(Instant::now).elapsed() < PATIENCE =>
                {
                    std::thread::sleep(Duration::from_micros(50));
                }
                taken => return taken.map(Entry::Later),
            }
        }
    }

    /// The file.
    pub fn file(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }

    /// Lets processes in until the door is [`shut`](Self::shut) or `until` is readable. Other
    /// users' connections are dropped.
    pub fn keep(&self, until: Option<BorrowedFd<'_>>) -> io::Result<()> {
        let watched = [self.listener.as_fd()].into_iter().chain(until);
        let mut watched: Vec<_> =
            watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        loop {
            retry_on_intr(|| poll(&mut watched, None))?;
            if watched[0].revents() != PollFlags::IN {
                return Ok(());
            }
            match self.listener.accept() {
                Ok((stream, _)) if is_same_user(&stream)? => self.hand_over(&stream)?,
                // Another keeper may have been quicker.
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
                _ => {}
            }
        }
    }

    /// Relieves all keepers, in every process.
    pub fn shut(&self) {
        // It fails only where another process has shut it already.
        let _ = shutdown(&self.listener, Shutdown::Both);
    }

    fn hand_over(&self, stream: &UnixStream) -> io::Result<()> {
        let files = [self.listener.as_fd(), self.file.as_fd()];
        let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&files));
        loop {
            match sendmsg(stream, &[IoSlice::new(&[0])], &mut control, SendFlags::NOSIGNAL) {
                // Descriptors in flight count against ulimit -n until earlier takers have run.
                Err(Errno::TOOMANYREFS | Errno::INTR) => std::thread::yield_now(),
                // The taker has died, which is for its launcher to report.
                Ok(_) | Err(Errno::PIPE) => return Ok(()),
                Err(error) => return Err(error.into()),
            }
        }
    }
}

fn take(address: &SocketAddr) -> io::Result<Door> {
    let stream = loop {
        match UnixStream::connect_addr(address) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            connected => break connected?,
        }
    };
    if !is_same_user(&stream)? {
        return Err(io::Error::other("the socket belongs to another user"));
    }
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(&stream, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    if received.bytes == 0 {
        return Err(ErrorKind::ConnectionReset.into());
    }
    let door = control.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut files) => {
            Some(Door { listener: files.next()?.into(), file: files.next()? })
        }
        _ => None,
    });
    door.ok_or_else(|| {
        io::Error::other(format!("no descriptor arrived; {}", crate::limits::on_files()))
    })
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;
    use crate::Segment;
    use crate::process::random_word;

    /// Gets in past `keeper`, who is relieved afterwards.
    fn pass(keeper: Door, name: &str) -> Door {
        let (relief, until) = UnixStream::pair().unwrap();
        let keeping = std::thread::spawn(move || keeper.keep(Some(until.as_fd())).unwrap());
        let Entry::Later(door) = Door::enter(name).unwrap() else { panic!("the name was free") };
        drop(relief);
        keeping.join().unwrap();
        door
    }

    #[test]
    fn the_file_outlives_the_first_holder_and_the_name_ends_with_the_last() {
        let name = random_word().unwrap().to_string();
        let Entry::First(doorway) = Door::enter(&name).unwrap() else { panic!("it was taken") };
        let third = pass(pass(doorway.offer(Segment::create(12288).unwrap().1), &name), &name);
        assert_eq!(Segment::map(third.file()).unwrap().size(), 12288);
        std::thread::scope(|scope| {
            scope.spawn(|| third.keep(None).unwrap());
            third.shut();
        });
        drop(third);
        assert!(matches!(Door::enter(&name).unwrap(), Entry::First(_)));
    }
}
