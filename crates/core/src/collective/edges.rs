//! The pipes on which a persistent collective's messages travel, so that a start matches nothing.
#![forbid(unsafe_code)]

use std::collections::VecDeque;

use flint_transport::{Pipe, Pool};
use rustc_hash::FxHashMap;

use super::memory::Part;
use super::team::Team;
use crate::lane::fragment;

#[derive(Default)]
pub(super) struct Edges {
    /// By peer, and by whether this rank receives. `None` for a far peer, or where the host had no room.
    places: FxHashMap<(u32, bool), Option<usize>>,
    edges: Vec<Edge>,
    /// The edges that have transfers under way.
    busy: Vec<usize>,
}

struct Edge {
    pipe: Pipe,
    peer: u32,
    receives: bool,
    transfers: VecDeque<Part>,
    /// How many of them there is room for.
    reserved: usize,
    /// The bytes that the first of them has moved.
    position: usize,
    finished: u64,
}

/// A transfer on an edge.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    edge: usize,
    number: u64,
}

/// A message that has arrived: its sender, its size and the room that it had.
pub(super) type Arrival = (u32, usize, usize);

impl Team {
    /// The edge to or from a peer, if this team's messages take one.
    #[inline(always)]
    pub fn edge(&mut self, peer: u32, receives: bool) -> Option<usize> {
        let known = self.edges.as_ref()?.places.get(&(peer, receives)).copied();
        known.unwrap_or_else(|| self.open_edge(peer, receives))
    }

    /// Opens an edge, and makes room for one more transfer on it.
    pub fn reserve_transfer(&mut self, peer: u32, receives: bool) {
        if let Some((place, edges)) = self.edge(peer, receives).zip(self.edges.as_mut()) {
            let edge = &mut edges.edges[place];
            edge.reserved += 1;
            edge.transfers.reserve(edge.reserved);
        }
    }

    #[cold]
    fn open_edge(&mut self, peer: u32, receives: bool) -> Option<usize> {
        let rank = self.charter.layout.rank;
        let [from, to] = if receives { [peer, rank] } else { [rank, peer] };
        let (arena, ends) =
            (&self.origin.lane.runtime.arena, [from, to].map(|it| self.process(it)));
        let key = self.key(u64::from(ends[0]) << 32 | u64::from(ends[1]));
        let pipe = self.is_near(peer).then(|| Pipe::open(arena, key, ends, receives)).flatten();
        let Edges { places, edges, busy } = &mut **self.edges.as_mut()?;
        let place = pipe.map(|pipe| {
            let transfers = VecDeque::new();
            edges.push(Edge {
                pipe,
                peer,
                receives,
                transfers,
                reserved: 0,
                position: 0,
                finished: 0,
            });
            busy.reserve(edges.len());
            edges.len() - 1
        });
        *places.entry((peer, receives)).or_insert(place)
    }
}

impl Edges {
    pub fn has_pipe(&self, peer: u32, receives: bool) -> bool {
        self.places.get(&(peer, receives)).is_some_and(Option::is_some)
    }

    /// Starts a transfer. A send leaves at once if there is room.
    pub fn start(&mut self, place: usize, data: Part, pool: &mut Pool) -> Passage {
        let edge = &mut self.edges[place];
        edge.transfers.push_back(data);
        let passage = Passage { edge: place, number: edge.finished + edge.transfers.len() as u64 };
        if edge.transfers.len() == 1 {
            if !edge.receives {
                edge.send(pool);
            }
            self.busy.extend((!edge.transfers.is_empty()).then_some(place));
        }
        passage
    }

    #[inline]
    pub fn is_over(&self, passage: Passage) -> bool {
        self.edges[passage.edge].finished >= passage.number
    }

    /// Moves what can move, and says whether anything did.
    pub fn pump(&mut self, pool: &mut Pool, mut arrived: impl FnMut(Arrival)) -> bool {
        let mut moved = false;
        self.busy.retain(|&place| {
            let edge = &mut self.edges[place];
            moved |= if edge.receives { edge.receive(pool, &mut arrived) } else { edge.send(pool) };
            !edge.transfers.is_empty()
        });
        moved
    }

    /// Lets go of the buffers of all transfers.
    pub fn give_up(&mut self) {
        self.busy.drain(..).for_each(|place| self.edges[place].transfers.clear());
    }

    pub fn watch(&self) {
        self.busy.iter().for_each(|&place| self.edges[place].pipe.watch());
    }

    pub fn close(self, pool: &mut Pool) {
        self.edges.into_iter().for_each(|edge| edge.pipe.close(pool));
    }
}

/// The most pieces that an edge moves before the others have a turn.
const BURST: usize = 8;

impl Edge {
    fn send(&mut self, pool: &mut Pool) -> bool {
        for pieces in 0..BURST {
            let Some(data) = self.transfers.front() else { return pieces > 0 };
            let sizes = (fragment(data.len().max(1)), data.len() - self.position);
            let fill = |room: &mut _, store| data.read_as(store, self.position, room);
            let Some(len) = self.pipe.try_send(pool, sizes, fill) else { return pieces > 0 };
            self.position += len;
            if self.position == data.len() {
                self.finish();
            }
        }
        true
    }

    fn receive(&mut self, pool: &mut Pool, arrived: &mut impl FnMut(Arrival)) -> bool {
        for pieces in 0..BURST {
            let Some(data) = self.transfers.front() else { return pieces > 0 };
            let take = |piece: &[u8]| {
                data.write(self.position, piece);
                self.position += piece.len();
            };
            let Some(is_last) = self.pipe.try_receive(pool, take) else { return pieces > 0 };
            if is_last {
                arrived((self.peer, self.position, data.len()));
                self.finish();
            }
        }
        true
    }

    fn finish(&mut self) {
        self.transfers.pop_front();
        (self.position, self.finished) = (0, self.finished + 1);
    }
}
