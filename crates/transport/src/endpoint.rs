//! One lane's links, and which of them are worth polling.
#![forbid(unsafe_code)]

use flint_os::sync::AtomicU64;
use flint_os::sync::Ordering::{Acquire, Relaxed};

use crate::arena::Arena;
use crate::link::Link;
use crate::pool::Pool;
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

/// The same lane of another process, or of this one.
pub struct Peer<S> {
    /// The way there and back.
    pub link: Link,
    /// The caller's own.
    pub state: S,
}

/// The peers that an endpoint has talked to, by rank.
pub struct Peers<S> {
    known: Vec<Option<Box<Peer<S>>>>,
    watched: Vec<u32>,
    unwatched: Vec<u32>,
    polls_to_sweep: u32,
    inbox: &'static AtomicU64,
    lane: usize,
    arena: &'static Arena,
}

impl<S: Default> Endpoint<S> {
    /// Opens a lane, which each process does at most once. Records sent earlier are waiting there.
    pub fn open(arena: &'static Arena, lane: usize) -> Self {
        let peers = Peers {
            known: Vec::new(),
            watched: Vec::new(),
            unwatched: Vec::new(),
            polls_to_sweep: POLLS_PER_SWEEP,
            inbox: arena.inbox(arena.rank(), lane),
            lane,
            arena,
        };
        Self { peers, pool: Pool::new(arena), tickets: Tickets::new(arena) }
    }
}

impl<S: Default> Peers<S> {
    /// The peer, if there has been traffic with it.
    #[inline(always)]
    pub fn known(&mut self, rank: u32) -> Option<&mut Peer<S>> {
        self.known.get_mut(rank as usize)?.as_deref_mut()
    }

    /// The peer, linked on first use.
    #[inline]
    pub fn get(&mut self, rank: u32) -> &mut Peer<S> {
        if self.known(rank).is_none() {
            self.link(rank);
        }
        self.known(rank).expect("just linked")
    }

    #[cold]
    fn link(&mut self, rank: u32) {
        let link = Link::new(self.arena, rank, self.lane);
        self.known.resize_with(self.known.len().max(rank as usize + 1), || None);
        self.known[rank as usize] = Some(Box::new(Peer { link, state: S::default() }));
    }

    /// Starts a round of polling, and returns how many peers are [`watched`](Self::watched) in it.
    #[inline(always)]
    pub fn start_poll(&mut self) -> usize {
        if self.inbox.load(Relaxed) != 0 {
            self.open_inbox();
        }
        self.polls_to_sweep -= 1;
        if self.polls_to_sweep == 0 {
            self.sweep();
        }
        self.watched.len()
    }

    /// The rank of one of the peers to poll.
    #[inline(always)]
    pub fn watched(&self, index: usize) -> u32 {
        self.watched[index]
    }

    #[cold]
    fn open_inbox(&mut self) {
        let mut offset = self.inbox.swap(0, Acquire) as usize;
        while offset != 0 {
            let notice = &self.arena.get::<Control>(offset).notice.0;
            let rank = notice.writer.load(Relaxed);
            self.get(rank).link.attach(rank, offset);
            self.unwatched.retain(|&other| other != rank);
            self.watched.push(rank);
            offset = notice.next.load(Relaxed) as usize;
        }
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
    known: &mut [Option<Box<Peer<S>>>],
    from: &mut Vec<u32>,
    to: &mut Vec<u32>,
    moves: fn(&mut Link) -> bool,
) {
    to.extend(from.extract_if(.., |rank| {
        known[*rank as usize].as_mut().is_some_and(|peer| moves(&mut peer.link))
    }));
}
