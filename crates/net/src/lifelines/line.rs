//! One lifeline.

use std::io::{self, ErrorKind, Read};
use std::net::TcpStream;
use std::time::Duration;

use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SendFlags, SocketFlags, SocketType, sockopt};

use super::{Call, News};

const HOST_LEN: usize = 64;
/// The key, the rank and the host's name.
pub const GREETING_LEN: usize = 8 + 4 + HOST_LEN;

/// A process at the end of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peer {
    /// Its rank in the job.
    pub rank: u32,
    /// The name of its host.
    pub host: String,
}

pub(super) struct Own {
    pub peer: Peer,
    pub key: u64,
    pub limit: Duration,
}

#[derive(Clone, Copy)]
pub(super) enum LastWord {
    Goodbye = 1,
    Doom = 2,
}

/// How a line has ended.
pub(super) enum End {
    Harmless,
    News(News),
    NoConnection(io::Error),
}

pub(super) struct Line {
    pub stream: TcpStream,
    /// If this end has dialled.
    call: Option<Call>,
    /// Why the kernel has refused to dial.
    refusal: Option<Errno>,
    /// Whether this end has sent its greeting.
    has_greeted: bool,
    input: Vec<u8>,
    /// Who has greeted this end.
    peer: Option<Peer>,
}

impl Line {
    pub fn dial(call: Call, own: &Own) -> io::Result<Line> {
        let family =
            if call.address.is_ipv4() { AddressFamily::INET } else { AddressFamily::INET6 };
        let socket = net::socket_with(family, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
        let line = Line::answer(socket.into(), own)?;
        let refusal = net::connect(&line.stream, &call.address).err();
        let refusal = refusal.filter(|&cause| cause != Errno::INPROGRESS);
        Ok(Line { call: Some(call), refusal, ..line })
    }

    pub fn answer(stream: TcpStream, own: &Own) -> io::Result<Line> {
        // The kernel counts from the last answer, up to one period before a cut. After the link's
        // return it needs up to one more for a probe, and a second to find the neighbour again.
        let period = Duration::from_secs((own.limit.as_secs() / 12).clamp(1, 60));
        let patience = own.limit + 2 * period + Duration::from_secs(1);
        sockopt::set_socket_keepalive(&stream, true)?;
        sockopt::set_tcp_keepidle(&stream, period)?;
        sockopt::set_tcp_keepintvl(&stream, period)?;
        sockopt::set_tcp_user_timeout(&stream, patience.as_millis().min(i32::MAX as u128) as u32)?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        Ok(Line {
            stream,
            call: None,
            refusal: None,
            has_greeted: false,
            input: Vec::new(),
            peer: None,
        })
    }

    pub fn has_greeted(&self) -> bool {
        self.has_greeted
    }

    pub fn into_call(self) -> Option<Call> {
        self.call
    }

    pub fn say(&self, word: LastWord) {
        if self.has_greeted {
            self.send(&[word as u8]);
        }
    }

    /// Takes in all that has happened. `word` is what this process has said to the other lines.
    pub fn advance(&mut self, own: &Own, word: Option<LastWord>) -> Result<(), End> {
        if self.call.is_some() && !self.has_greeted {
            let failure = self.refusal.map(Into::into).or(self.stream.take_error().ok().flatten());
            match failure {
                // Its process has exited. If that was wrong, its older lines have told.
                Some(cause) if is_from_live_host(&cause) => return Err(self.unanswered(cause)),
                Some(cause) => return Err(End::NoConnection(cause)),
                None if self.stream.peer_addr().is_err() => return Ok(()),
                None => self.greet(own, word),
            }
        }
        loop {
            let mut chunk = [0; GREETING_LEN];
            let wanted = if self.peer.is_some() { 1 } else { GREETING_LEN - self.input.len() };
            match self.stream.read(&mut chunk[..wanted]) {
                Ok(0) => return Err(self.vanished()),
                Ok(_) if self.peer.is_some() && chunk[0] == LastWord::Doom as u8 => {
                    return Err(End::News(News::Doom));
                }
                Ok(_) if self.peer.is_some() => return Err(End::Harmless),
                Ok(len) => self.input.extend(&chunk[..len]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                Err(error) if is_from_live_host(&error) => return Err(self.vanished()),
                Err(_) => {
                    let peer = self.peer.take().or(self.call.take().map(|call| call.peer));
                    return Err(peer.map_or(End::Harmless, |peer| End::News(News::Silent(peer))));
                }
            }
            if self.input.len() == GREETING_LEN {
                self.peer = Some(self.read_greeting(own).ok_or(End::Harmless)?);
                if !self.has_greeted {
                    self.greet(own, word);
                }
            }
        }
    }

    /// A peer that exits before it has greeted could not say goodbye.
    fn vanished(&mut self) -> End {
        match self.peer.take() {
            Some(peer) => End::News(News::Vanished(peer)),
            None => self.unanswered(ErrorKind::ConnectionReset.into()),
        }
    }

    /// Only a refusal shows that a peer is gone: a live one hangs up when it has too many callers.
    fn unanswered(&self, cause: io::Error) -> End {
        match self.call.as_ref().filter(|call| call.is_vital) {
            None => End::Harmless,
            Some(call) if cause.kind() == ErrorKind::ConnectionRefused => {
                End::News(News::Vanished(call.peer.clone()))
            }
            Some(_) => End::NoConnection(cause),
        }
    }

    /// The answer has the key's complement, so that an echo is no peer.
    fn key_of_greeting(own: &Own, is_from_caller: bool) -> [u8; 8] {
        (if is_from_caller { own.key } else { !own.key }).to_le_bytes()
    }

    fn greet(&mut self, own: &Own, word: Option<LastWord>) {
        let mut bytes = Self::key_of_greeting(own, self.call.is_some()).to_vec();
        bytes.extend(own.peer.rank.to_le_bytes().into_iter().chain(own.peer.host.bytes()));
        bytes.resize(GREETING_LEN, 0);
        bytes.extend(word.map(|word| word as u8));
        self.send(&bytes);
        self.has_greeted = true;
    }

    fn read_greeting(&self, own: &Own) -> Option<Peer> {
        let rest = self.input.strip_prefix(&Self::key_of_greeting(own, self.call.is_none()))?;
        let (rank, host) = rest.split_first_chunk()?;
        let host = host.split(|&byte| byte == 0).next()?.escape_ascii().to_string();
        Some(Peer { rank: u32::from_le_bytes(*rank), host })
    }

    /// All that a line ever sends fits its buffer, and reading finds any failure.
    fn send(&self, bytes: &[u8]) {
        _ = net::send(&self.stream, bytes, SendFlags::NOSIGNAL);
    }
}

fn is_from_live_host(error: &io::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset};
    matches!(error.kind(), ConnectionRefused | ConnectionReset | BrokenPipe)
}
