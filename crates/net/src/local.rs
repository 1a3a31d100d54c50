//! Frames between processes of one user on one machine, over Unix sockets that have no file.
//!
//! Each connection carries frames one way. So a sender that exits never has unread input, which
//! would make the kernel reset the connection, and all that it has sent still arrives.

mod socket;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::hash::Hasher;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::ptr::NonNull;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};
use rustix::io::Errno;
use rustix::net::{self, RecvFlags, SendFlags};

use crate::ready::ready;
use crate::{Carrier, Error, Event, Frame, Location, Rest, Route};

/// Frames to take from one connection before turning to the next.
const BATCH: usize = 16;
/// Recycled frames beyond these go back to the allocator.
const SPARE_FRAMES: usize = 32;
/// In an epoll key, marks a route's number. Without it the key is a descriptor.
const OUTGOING: u64 = 1 << 32;

/// The carrier for processes of different jobs on one machine.
pub struct Local {
    /// The [`realm`](Self::realm), then the random name of `listener`.
    address: [u8; 16],
    listener: OwnedFd,
    epoll: OwnedFd,
    routes: Vec<Outgoing>,
    incoming: HashMap<RawFd, OwnedFd>,
    spare: Vec<Frame>,
    /// Peers that have hung up. That is told once their last frames are in.
    ended: Vec<Route>,
    /// A listener's queue was full, and nothing will say when it has room.
    must_retry: bool,
}

enum Outgoing {
    Unused { name: u64 },
    Open { socket: OwnedFd, awaits_room: bool },
    Closed,
}

impl Local {
    /// Starts to listen.
    pub fn open() -> Result<Self, Error> {
        let open = || -> std::io::Result<Self> {
            let name = flint_os::process::random_word()?;
            let (listener, epoll) = (socket::listen(name)?, epoll::create(CreateFlags::CLOEXEC)?);
            epoll::add(&epoll, &listener, key_of(&listener), EventFlags::IN)?;
            Ok(Self {
                address: (u128::from(name) << 64 | u128::from(Self::realm())).to_le_bytes(),
                listener,
                epoll,
                routes: Vec::new(),
                incoming: HashMap::new(),
                spare: Vec::new(),
                ended: Vec::new(),
                must_retry: false,
            })
        };
        open().map_err(|cause| Error(format!("cannot listen on a Unix socket: {cause}")))
    }

    /// A digest of the machine, the network namespace and the user. Processes with the same one
    /// can reach each other.
    pub fn realm() -> u64 {
        static REALM: LazyLock<u64> = LazyLock::new(|| {
            let host = |_| rustix::system::uname().nodename().to_bytes().to_vec();
            let boot = std::fs::read("/proc/sys/kernel/random/boot_id").unwrap_or_else(host);
            let namespace = std::fs::metadata("/proc/self/ns/net").map_or(0, |it| it.ino());
            #[allow(deprecated, reason = "unlike its successor, it is the same in every build")]
            let mut hasher = std::hash::SipHasher::new();
            hasher.write(&boot);
            hasher.write_u64(namespace);
            hasher.write_u32(rustix::process::geteuid().as_raw());
            hasher.finish()
        });
        *REALM
    }

    fn accept_all(&mut self) -> Result<(), Errno> {
        while let Some(socket) = socket::accept(&self.listener)? {
            epoll::add(&self.epoll, &socket, key_of(&socket), EventFlags::IN)?;
            self.incoming.insert(socket.as_raw_fd(), socket);
        }
        Ok(())
    }

    fn receive(&mut self, fd: RawFd, events: &mut Vec<Event>) {
        for _ in 0..BATCH {
            let mut frame = self.lend();
            frame.set_len(Frame::CAPACITY);
            let flags = RecvFlags::DONTWAIT | RecvFlags::TRUNC;
            match net::recv(&self.incoming[&fd], frame.bytes_mut(), flags) {
                Ok((_, len @ 1..=Frame::CAPACITY)) => {
                    frame.set_len(len);
                    events.push(Event::Arrived(frame));
                }
                Err(Errno::AGAIN | Errno::INTR) => return self.recycle(frame),
                // The end, or something that no carrier has sent.
                _ => {
                    self.incoming.remove(&fd).inspect(|it| _ = epoll::delete(&self.epoll, it));
                    return self.recycle(frame);
                }
            }
        }
    }

    fn lend(&mut self) -> Frame {
        let mut frame = self.spare.pop().unwrap_or_else(|| Frame::with_capacity(Frame::CAPACITY));
        frame.cookie = 1;
        frame.set_len(0);
        frame
    }

    /// Says whether the frame has left.
    fn send(&mut self, to: Route, frame: &Frame) -> Result<bool, Errno> {
        let route = &mut self.routes[to.0 as usize];
        if let Outgoing::Unused { name } = *route {
            let Some(socket) = socket::connect(name)? else {
                self.must_retry = true;
                return Ok(false);
            };
            // A hang-up is reported unasked.
            epoll::add(&self.epoll, &socket, key_of_route(to), EventFlags::empty())?;
            *route = Outgoing::Open { socket, awaits_room: false };
        }
        let Outgoing::Open { socket, .. } = route else { return Err(Errno::PIPE) };
        match net::send(socket, frame.bytes(), SendFlags::DONTWAIT | SendFlags::NOSIGNAL) {
            Err(Errno::AGAIN | Errno::INTR) => self.await_room(to, true).map(|()| false),
            sent => sent.map(|_| true),
        }
    }

    fn await_room(&mut self, route: Route, wanted: bool) -> Result<(), Errno> {
        match &mut self.routes[route.0 as usize] {
            Outgoing::Open { socket, awaits_room } if *awaits_room != wanted => {
                *awaits_room = wanted;
                let flags = if wanted { EventFlags::OUT } else { EventFlags::empty() };
                epoll::modify(&self.epoll, socket, key_of_route(route), flags)
            }
            _ => Ok(()),
        }
    }

    fn close(&mut self, route: Route) {
        let before = std::mem::replace(&mut self.routes[route.0 as usize], Outgoing::Closed);
        // A fork's copy of the descriptor would keep it on the list.
        if let Outgoing::Open { socket, .. } = &before {
            _ = epoll::delete(&self.epoll, socket);
        }
    }
}

impl Carrier for Local {
    fn address(&self) -> &[u8] {
        &self.address
    }

    fn admit(&mut self, address: &[u8]) -> Result<Route, Error> {
        let ([realm, name], []) = address.as_chunks() else {
            return Err(Error(format!(
                "an address of {} bytes is no Unix socket's",
                address.len()
            )));
        };
        if u64::from_le_bytes(*realm) != Self::realm() {
            let cause = "it is on another machine, in another network namespace, or another user's";
            return Err(Error(cause.into()));
        }
        self.routes.push(Outgoing::Unused { name: u64::from_le_bytes(*name) });
        Ok(Route(self.routes.len() as u32 - 1))
    }

    fn frame(&mut self) -> Result<Frame, Error> {
        Ok(self.lend())
    }

    fn recycle(&mut self, frame: Frame) {
        if frame.is_lent() && self.spare.len() < SPARE_FRAMES {
            self.spare.push(frame);
        }
    }

    fn try_send(&mut self, to: Route, frame: Frame) -> Result<Option<Frame>, Error> {
        assert!(!frame.is_empty(), "an empty packet reads as the end of the connection");
        let sent = self.send(to, &frame);
        if sent == Ok(false) {
            return Ok(Some(frame));
        }
        self.recycle(frame);
        match sent.inspect_err(|_| self.close(to)) {
            Err(Errno::PIPE | Errno::CONNRESET | Errno::CONNREFUSED) => self.ended.push(to),
            other => _ = other.map_err(explain)?,
        }
        Ok(None)
    }

    fn poll(&mut self, events: &mut Vec<Event>) {
        let mut room = [MaybeUninit::uninit(); 64];
        let ready = ready(&self.epoll, &mut room, Some(Duration::ZERO));
        if ready.is_empty() {
            let ended = self.ended.drain(..);
            return events.extend(ended.map(|it| Event::Failed(Some(it), explain(Errno::PIPE))));
        }
        for &epoll::Event { flags, data, .. } in ready {
            let route = Route(data.u64() as u32);
            let outcome = match data.u64() {
                OUTGOING.. if flags == EventFlags::OUT => self.await_room(route, false),
                OUTGOING.. => {
                    self.close(route);
                    self.ended.push(route);
                    continue;
                }
                fd if fd as RawFd == self.listener.as_raw_fd() => self.accept_all(),
                fd => {
                    self.receive(fd as RawFd, events);
                    continue;
                }
            };
            events.extend(outcome.err().map(|cause| Event::Failed(None, explain(cause))));
        }
    }

    unsafe fn expose(&mut self, _: NonNull<[u8]>) -> Option<Location> {
        None
    }

    fn conceal(&mut self, _: Location) {}

    unsafe fn read(&mut self, _: Route, _: Location, _: NonNull<[u8]>, _: u64) -> bool {
        false
    }

    fn rest(&mut self) -> Rest {
        if !self.ended.is_empty() {
            Rest::NotYet
        } else if std::mem::take(&mut self.must_retry) {
            Rest::Briefly
        } else {
            Rest::Until(self.epoll.as_raw_fd())
        }
    }
}

fn key_of(socket: &OwnedFd) -> EventData {
    EventData::new_u64(socket.as_raw_fd() as u64)
}

fn key_of_route(route: Route) -> EventData {
    EventData::new_u64(OUTGOING | u64::from(route.0))
}

fn explain(cause: Errno) -> Error {
    Error(match cause {
        Errno::PIPE => "the process has ended".into(),
        Errno::ACCESS => "its socket belongs to another user".into(),
        Errno::MFILE => "the hard limit on open files (ulimit -Hn) is reached".into(),
        _ => format!("a Unix socket failed: {cause}"),
    })
}
