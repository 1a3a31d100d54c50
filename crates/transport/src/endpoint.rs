//! One lane's links, and which of them are worth polling.
#![forbid(unsafe_code)]

use flint_os::sync::AtomicU64;
use flint_os::sync::Ordering::{Acquire, Relaxed};
use rustc_hash::FxHashMap;

use crate::arena::{Arena, HAS_MAIL};
use crate::link::Link;
use crate::network::Mail;
use crate::pool::Pool;
use crate::port::{self, PROCESSES};
use crate::ring::Control;
use crate::ticket::Tickets;

/// So few links are all polled, silent or not.
const ALWAYS_WATCHED: usize = 8;
/// A link that stays silent for this many polls is no longer polled.
const POLLS_PER_SWEEP: u32 = 1024;

/// What one lane of this process owns in the arena. `S` is the caller's state for each peer.
pub struct Endpoint<S> {
    /// The links.
    pub peers: Peers<S>,
    /// Room for bulk data on any link.
    pub pool: Pool,
    /// Words on which this endpoint and its peers settle races.
    pub tickets: Tickets,
}

/// A lane of another process, or of this one.
pub struct Peer<S> {
    /// The way there and back.
    pub link: Link,
    /// The caller's own.
    pub state: S,
}

/// The peers that an endpoint has talked to, by [port](crate::port).
pub struct Peers<S> {
    known: Known<S>,
    watched: Vec<u32>,
    unwatched: Vec<u32>,
    /// The processes whose records are no longer read.
    buried: Vec<u32>,
    polls_to_sweep: u32,
    /// Not zero when there may be news beside the watched links: the inbox itself, until the lane
    /// has a far link, and must poll the network each time.
    signal: &'static AtomicU64,
    inbox: &'static AtomicU64,
    mail: Vec<Mail>,
    lane: usize,
    arena: &'static Arena,
}

struct Known<S> {
    twins: Vec<Option<Box<Peer<S>>>>,
    others: FxHashMap<u32, Box<Peer<S>>>,
}

impl<S> Known<S> {
    #[inline(always)]
    fn find(&mut self, port: u32) -> Option<&mut Peer<S>> {
        match self.twins.get_mut(port as usize) {
            Some(twin) => twin.as_deref_mut(),
            None => find_other(&mut self.others, port),
        }
    }

    fn insert(&mut self, port: u32, peer: Box<Peer<S>>) {
        if port < PROCESSES {
            self.twins.resize_with(self.twins.len().max(port as usize + 1), || None);
            self.twins[port as usize] = Some(peer);
        } else {
            self.others.insert(port, peer);
        }
    }
}

#[cold]
#[inline(never)]
fn find_other<S>(others: &mut FxHashMap<u32, Box<Peer<S>>>, port: u32) -> Option<&mut Peer<S>> {
    others.get_mut(&port).map(Box::as_mut)
}

impl<S: Default> Endpoint<S> {
    /// Opens a lane, which each process does at most once. Records sent earlier are waiting there.
    pub fn open(arena: &'static Arena, lane: usize) -> Self {
        let peers = Peers {
            known: Known { twins: Vec::new(), others: FxHashMap::default() },
            watched: Vec::new(),
            unwatched: Vec::new(),
            buried: Vec::new(),
            polls_to_sweep: POLLS_PER_SWEEP,
            signal: arena.inbox(arena.rank(), lane),
            inbox: arena.inbox(arena.rank(), lane),
            mail: Vec::new(),
            lane,
            arena,
        };
        Self { peers, pool: Pool::new(arena, lane), tickets: Tickets::new(arena) }
    }
}

impl<S: Default> Peers<S> {
    /// The peer, if there has been traffic with it.
    #[inline(always)]
    pub fn known(&mut self, port: u32) -> Option<&mut Peer<S>> {
        self.known.find(port)
    }

    /// Every peer with which there has been traffic.
    pub fn all(&self) -> impl Iterator<Item = &Peer<S>> {
        self.known.twins.iter().flatten().chain(self.known.others.values()).map(Box::as_ref)
    }

    /// The ports of all those peers.
    pub fn ports(&self) -> impl Iterator<Item = u32> {
        let twins = (0..).zip(&self.known.twins).filter(|(_, twin)| twin.is_some());
        twins.map(|(port, _)| port).chain(self.known.others.keys().copied())
    }

    /// Stops polling the links of a process that has died, for good, and gives their ports. Call it
    /// between polls.
    pub fn bury(&mut self, process: u32) -> Vec<u32> {
        self.buried.push(process);
        self.watched.retain(|&port| port::process(port) != process);
        self.unwatched.retain(|&port| port::process(port) != process);
        let ports = Vec::from_iter(self.ports().filter(|&port| port::process(port) == process));
        ports.iter().for_each(|&port| self.get(port).link.write_off_chunks());
        ports
    }

    fn is_buried(&self, port: u32) -> bool {
        self.buried.contains(&port::process(port))
    }

    /// The peer, linked on first use.
    #[inline]
    pub fn get(&mut self, port: u32) -> &mut Peer<S> {
        if self.known(port).is_none() {
            self.link(port);
        }
        self.known(port).expect("just linked")
    }

    #[cold]
    fn link(&mut self, port: u32) {
        let mut link = Link::new(self.arena, self.lane, port);
        if link.far().is_some() {
            self.signal = self.arena.raised_word();
        }
        self.known.insert(port, Box::new(Peer { link, state: S::default() }));
    }

    /// Whether any peer is far, so that only a poll brings its records.
    #[inline(always)]
    pub fn has_far(&self) -> bool {
        !std::ptr::eq(self.signal, self.inbox)
    }

    /// Starts a round of polling, and returns how many peers are [`watched`](Self::watched) in it.
    #[inline(always)]
    pub fn start_poll(&mut self) -> usize {
        if self.signal.load(Relaxed) != 0 {
            self.open_inbox();
        }
        self.polls_to_sweep -= 1;
        if self.polls_to_sweep == 0 {
            self.sweep();
        }
        self.watched.len()
    }

    /// The port of one of the peers to poll.
    #[inline(always)]
    pub fn watched(&self, index: usize) -> u32 {
        self.watched[index]
    }

    #[cold]
    fn open_inbox(&mut self) {
        let top = if self.inbox.load(Relaxed) == 0 { 0 } else { self.inbox.swap(0, Acquire) };
        if top & HAS_MAIL != 0 || self.has_far() {
            self.fetch_mail(top & HAS_MAIL != 0);
        }
        let mut offset = (top & !HAS_MAIL) as usize;
        while offset != 0 {
            let notice = &self.arena.get::<Control>(offset).notice.0;
            let port = notice.writer.load(Relaxed);
            self.get(port).link.attach(offset);
            self.watch(port);
            offset = notice.next.load(Relaxed) as usize;
        }
    }

    fn watch(&mut self, port: u32) {
        self.unwatched.retain(|&other| other != port);
        if !self.is_buried(port) {
            self.watched.push(port);
        }
    }

    fn fetch_mail(&mut self, has_mail: bool) {
        let mut mail = std::mem::take(&mut self.mail);
        let network = self.arena.network().expect("it has brought mail");
        network.fetch(self.lane, has_mail, &mut mail);
        for item in mail.drain(..) {
            match item {
                Mail::Frame { port, parcel } if self.is_buried(port) => network.recycle(parcel),
                Mail::Frame { port, parcel } => {
                    if self.get(port).link.receive(parcel) {
                        self.watch(port);
                    }
                }
                Mail::Read { port, token } => {
                    self.get(port).link.far().expect("it has read").note_read(token);
                }
            }
        }
        self.mail = mail;
    }

    #[cold]
    fn sweep(&mut self) {
        self.polls_to_sweep = POLLS_PER_SWEEP;
        if self.watched.len() > ALWAYS_WATCHED {
            transfer(
                &mut self.known,
                &mut self.watched,
                &mut self.unwatched,
                Link::unwatch_if_silent,
            );
        }
        self.find_missed();
    }

    /// Finds records that were sent just as their link ceased to be polled. Every sweep does this;
    /// call it before each sleep too.
    pub fn find_missed(&mut self) {
        transfer(&mut self.known, &mut self.unwatched, &mut self.watched, Link::rewatch_if_missed);
    }
}

fn transfer<S>(
    known: &mut Known<S>,
    from: &mut Vec<u32>,
    to: &mut Vec<u32>,
    moves: fn(&mut Link) -> bool,
) {
    to.extend(
        from.extract_if(.., |port| known.find(*port).is_some_and(|peer| moves(&mut peer.link))),
    );
}
