//! Idle TCP connections by which a process learns that a peer, or the way to it, is gone.
//!
//! The kernels probe them and answer the probes. So a peer that computes, or is stopped in a
//! debugger, stays alive, and no heartbeat wakes anyone. Each end sends a greeting with the job's
//! key, and at most one more byte: its last word.
#![forbid(unsafe_code)]

mod line;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::io;
use std::mem::MaybeUninit;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::os::fd::OwnedFd;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use rustix::event::epoll::{self, EventData, EventFlags};

pub use self::line::Peer;
use self::line::{End, LastWord, Line, Own};
use crate::ready::ready;

/// The key of the listener's events. Lines count up from 1.
const LISTENER: u64 = 0;
/// Beyond so many callers that have not greeted yet, the oldest is dropped.
const MOST_STRANGERS: usize = 256;
/// Between attempts to connect or to accept.
const PAUSE: Duration = Duration::from_secs(1);

/// What the lifelines have found.
#[derive(Debug, PartialEq, Eq)]
pub enum News {
    /// The peer's process has ended without a goodbye.
    Vanished(Peer),
    /// The peer's host has not answered for longer than the limit.
    Silent(Peer),
    /// No line could be made within the limit, as behind a firewall. The peer may be well.
    Unreachable(Peer, String),
    /// A peer is ending the job, and has said why to the user.
    Doom,
}

/// One process's lifelines.
pub struct Lifelines {
    own: Own,
    listener: TcpListener,
    events: OwnedFd,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    lines: FxHashMap<u64, Line>,
    last_key: u64,
    strangers: VecDeque<u64>,
    /// Lines to try again at the next pause's end.
    redials: Vec<Call>,
    last_word: Option<LastWord>,
}

/// An attempt to reach a peer.
struct Call {
    peer: Peer,
    address: SocketAddr,
    since: Instant,
    /// Whether it is news that nobody is there.
    is_vital: bool,
}

impl Lifelines {
    /// Listens on `ip`. A link may be down for `limit` with no news.
    pub fn open(ip: IpAddr, own: Peer, key: u64, limit: Duration) -> io::Result<Self> {
        let listener = TcpListener::bind((ip, 0))?;
        // The kernel takes calls for a stopped process while there is room.
        rustix::net::listen(&listener, i32::MAX)?;
        listener.set_nonblocking(true)?;
        let events = epoll::create(epoll::CreateFlags::CLOEXEC)?;
        epoll::add(&events, &listener, EventData::new_u64(LISTENER), EventFlags::IN)?;
        Ok(Self { own: Own { peer: own, key, limit }, listener, events, state: Mutex::default() })
    }

    /// What a peer needs to [`watch`](Self::watch) this process.
    pub fn address(&self) -> io::Result<String> {
        Ok(format!("{} {}", self.listener.local_addr()?, self.own.peer.host))
    }

    /// Starts a line to a rank, without waiting. Both ends watch it.
    pub fn watch(&self, rank: u32, address: &str) {
        self.call(rank, address, false);
    }

    /// Like [`watch`](Self::watch). A rank that has ended already has [vanished](News::Vanished) too.
    pub fn watch_closely(&self, rank: u32, address: &str) {
        self.call(rank, address, true);
    }

    fn call(&self, rank: u32, address: &str, is_vital: bool) {
        let (address, host) = address.split_once(' ').unwrap_or_default();
        if let Ok(address) = address.parse() {
            let peer = Peer { rank, host: host.into() };
            self.dial(&mut self.lock(), Call { peer, address, since: Instant::now(), is_vital });
        }
    }

    /// Tells the peers that this process is about to exit in good order. No news follows.
    pub fn say_goodbye(&self) {
        self.say(LastWord::Goodbye);
    }

    /// Gives the peers [`News::Doom`]. No news follows.
    pub fn spread_doom(&self) {
        self.say(LastWord::Doom);
    }

    /// Whether one of those two has been said.
    pub fn is_closed(&self) -> bool {
        self.lock().last_word.is_some()
    }

    /// Serves the lines until there is news. One thread calls it.
    pub fn next_news(&self) -> News {
        let mut redial_at = Instant::now() + PAUSE;
        loop {
            let pause = (!self.lock().redials.is_empty()).then_some(PAUSE);
            let mut room = [MaybeUninit::uninit()];
            let news = match ready(&self.events, &mut room, pause).first().map(|it| it.data.u64()) {
                Some(LISTENER) => self.accept(),
                Some(key) => self.serve(key),
                None => None,
            };
            let state = &mut *self.lock();
            if let Some(news) = news.filter(|_| state.last_word.is_none()) {
                return news;
            }
            if Instant::now() >= redial_at {
                std::mem::take(&mut state.redials).into_iter().for_each(|it| self.dial(state, it));
                redial_at = Instant::now() + PAUSE;
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn say(&self, word: LastWord) {
        let mut state = self.lock();
        if state.last_word.is_none() {
            state.last_word = Some(word);
            state.lines.values().for_each(|line| line.say(word));
        }
    }

    /// A connection that fails at once is found failed by [`serve`](Self::serve), like a later one.
    fn dial(&self, state: &mut State, call: Call) {
        // Without a descriptor to spare, other lines must do.
        _ = Line::dial(call, &self.own).and_then(|line| self.add(state, line));
    }

    fn add(&self, state: &mut State, line: Line) -> io::Result<u64> {
        state.last_key += 1;
        let flags = EventFlags::IN | EventFlags::OUT | EventFlags::ET;
        epoll::add(&self.events, &line.stream, EventData::new_u64(state.last_key), flags)?;
        state.lines.insert(state.last_key, line);
        Ok(state.last_key)
    }

    fn accept(&self) -> Option<News> {
        match self.listener.accept() {
            Ok((stream, _)) => {
                let state = &mut *self.lock();
                let key =
                    Line::answer(stream, &self.own).and_then(|it| self.add(state, it)).ok()?;
                state.strangers.push_back(key);
                if state.strangers.len() > MOST_STRANGERS {
                    let oldest = state.strangers.pop_front()?;
                    self.remove(state, oldest);
                }
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            // Out of descriptors, with the caller still waiting.
            Err(_) => std::thread::sleep(PAUSE),
        }
        None
    }

    fn remove(&self, state: &mut State, key: u64) -> Option<Line> {
        // Closing is not enough while a fork holds a copy.
        state.lines.remove(&key).inspect(|line| _ = epoll::delete(&self.events, &line.stream))
    }

    fn serve(&self, key: u64) -> Option<News> {
        let state = &mut *self.lock();
        let line = state.lines.get_mut(&key)?;
        let end = line.advance(&self.own, state.last_word).err();
        if end.is_some() || line.has_greeted() {
            state.strangers.retain(|&stranger| stranger != key);
        }
        let end = end?;
        let line = self.remove(state, key)?;
        match end {
            End::Harmless => None,
            End::News(news) => Some(news),
            End::NoConnection(cause) => {
                let call = line.into_call()?;
                if call.since.elapsed() > self.own.limit {
                    return Some(News::Unreachable(call.peer, cause.to_string()));
                }
                state.redials.push(call);
                None
            }
        }
    }
}
