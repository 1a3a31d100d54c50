//! Ranks talk within their host, and one *leader* of each talks across the network. So a call takes
//! few frames, and a byte reaches a host once.
//!
//! Within a host, slots carry most data, and messages what a leader deals out rank by rank.
//! A host that has no room for slots uses messages for all. The others cannot know that, so nothing
//! that crosses the network depends on it.

pub mod blocks;
mod forest;
pub mod reductions;
pub mod scan;

use std::ops::Range;

use super::buffers::{Stretch, piece, whole_units};
use super::team::{Team, levels};
use super::{PEERS_AT_ONCE, SCRATCH_BYTES};
use crate::{Call, Collective, Counter, Hosts, Plan, SLOT_BYTES, Span};

/// The scratch memory for the pieces that a leader gets by messages, and as much for folding them.
const PIECES_BYTES: usize = SCRATCH_BYTES / 8;
/// The scratch memory that is left for a window's data.
const WORK_BYTES: usize = SCRATCH_BYTES - 2 * PIECES_BYTES - 4096;
/// The most that a leader reads from its followers in a window, which bounds its steps.
const READ_BYTES: usize = 2 << 20;
/// It leaves as many for transfers between leaders.
const FOLLOWERS_AT_ONCE: u32 = PEERS_AT_ONCE / 2;

pub fn suit(call: &Call<'_>) -> bool {
    call.layout.hosts.is_some() && call.layout.sides.is_none()
}

/// The hosts of a call that [`suit`]s.
pub fn hosts<'a>(call: &Call<'a>) -> &'a Hosts {
    call.layout.hosts.as_ref().expect("the algorithm suits the call")
}

/// How much of a block fits in a window, if a leader keeps `kept` blocks, and each follower hands
/// it `handed`.
fn block_window(call: &Call<'_>, kept: usize, handed: usize) -> usize {
    (WORK_BYTES / kept).min(READ_BYTES / hosts(call).widest() as usize / handed)
}

/// The most that a piece may have, on a host where a leader keeps that of `senders` ranks.
fn piece_limit(call: &Call<'_>, senders: u32) -> usize {
    SLOT_BYTES.min(PIECES_BYTES / senders.max(levels(call.layout.size)) as usize)
}

/// Whether a reduction's unit fits a window, and a piece on any host.
fn fits_unit(call: &Call<'_>, window: usize) -> bool {
    call.unit.max(1) <= window.min(piece_limit(call, hosts(call).widest()))
}

/// A span as the whole of a vector.
fn whole(span: Span) -> impl Iterator<Item = Stretch> + Clone {
    std::iter::once(Stretch { span, start: 0 })
}

/// A rank and its host. The root leads its host, and the first rank any other, but see [`scan`].
struct Host<'a> {
    call: &'a Call<'a>,
    hosts: &'a Hosts,
    me: u32,
    /// The leaders, as members that count like their hosts.
    leaders: Team,
    members: &'a [u32],
    leader: u32,
    has_slots: bool,
    piece_bytes: usize,
}

impl<'a> Host<'a> {
    fn new(call: &'a Call<'a>) -> Self {
        let (hosts, me) = (hosts(call), call.layout.rank);
        let leaders = Team::numbered(hosts.of(me), hosts.count());
        let members = hosts.members(leaders.me..leaders.me + 1);
        let has_slots = call.has_slots && members.len() > 1;
        let senders = if has_slots { 1 } else { members.len() as u32 };
        let piece_bytes = whole_units(call, piece_limit(call, senders));
        let host = Self { call, hosts, me, leaders, members, leader: me, has_slots, piece_bytes };
        Self { leader: host.leader_of(leaders.me), ..host }
    }

    /// This host alone.
    fn only(&self) -> Range<u32> {
        self.leaders.me..self.leaders.me + 1
    }

    fn root(&self) -> u32 {
        self.call.root.unwrap_or(0)
    }

    fn root_host(&self) -> u32 {
        self.hosts.of(self.root())
    }

    fn leader_of(&self, host: u32) -> u32 {
        match self.hosts.members(host..host + 1) {
            [.., last] if self.is_scan() && host + 1 < self.leaders.size => *last,
            _ if host == self.root_host() => self.root(),
            members => members[0],
        }
    }

    fn is_scan(&self) -> bool {
        matches!(self.call.collective, Collective::Scan | Collective::Exscan)
    }

    fn leads(&self) -> bool {
        self.me == self.leader
    }

    fn followers(&self) -> impl Iterator<Item = u32> + Clone {
        self.members.iter().copied().filter(|&rank| rank != self.leader)
    }

    /// The reader to name for a leader's slot.
    fn only_follower(&self) -> Option<u32> {
        self.followers().next().filter(|_| self.members.len() == 2)
    }

    /// A leader's part in an algorithm among the [`leaders`](Self::leaders).
    fn across(&self, plan: &mut Plan, emit: impl FnOnce(&mut Plan, Team)) {
        plan.renaming(|host| self.leader_of(host), |plan| emit(plan, self.leaders));
    }

    /// A block of each rank, host by host.
    fn by_host(&self, block: impl Fn(u32) -> Span + Clone) -> impl Iterator<Item = Span> + Clone {
        self.hosts.members(0..self.hosts.count()).iter().map(move |&rank| block(rank))
    }

    fn pieces(&self, len: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let step = self.piece_bytes;
        (0..len).step_by(step).map(move |start| start..len.min(start + step))
    }

    /// Each rank has a vector of `len` bytes, which `mine` make up. The leader gets to `take` them
    /// piece by piece, with a function that gives the piece of any rank of its host.
    fn hand_up(
        &self,
        plan: &mut Plan,
        (len, mine): (usize, impl Iterator<Item = Stretch> + Clone),
        mut take: impl FnMut(&mut Plan, Range<usize>, &dyn Fn(u32) -> Span),
    ) {
        let longest = len.min(self.piece_bytes);
        let count = if self.leads() && !self.has_slots { self.members.len() } else { 1 };
        let rooms = plan.scratch(longest * count);
        for part in self.pieces(len) {
            let place = |rank| self.hosts.place_of(rank) as usize % count;
            let room = |rank| piece(rooms, place(rank), longest).part(0..part.len());
            let pack = |plan: &mut Plan, span| {
                mine.clone().for_each(|it| it.copy_to(plan, Stretch { span, start: part.start }));
                span
            };
            let round = self.has_slots.then(|| plan.round(part.len()));
            if let Some(round) = round.filter(|_| !self.leads()) {
                plan.claim(round, Some(self.leader));
                pack(plan, round.slot(self.me));
                plan.post(round);
                continue;
            }
            let wanted = Stretch { span: room(self.me), start: part.start };
            let found =
                mine.clone().map(|it| it.shared_with(wanted)).find(|it| it.len == part.len());
            let own = found.unwrap_or_else(|| pack(plan, wanted.span));
            if !self.leads() {
                plan.send(self.leader, own);
                plan.gate(Counter::Sent);
                continue;
            }
            for rank in self.followers() {
                match round {
                    Some(round) => _ = plan.read(round, rank),
                    None => _ = plan.receive(rank, room(rank)),
                }
            }
            if !self.has_slots {
                plan.gate(Counter::Received);
            }
            take(plan, part.clone(), &|rank| match round {
                _ if rank == self.me => own,
                Some(round) => round.slot(rank),
                None => room(rank),
            });
            round.into_iter().for_each(|round| plan.release(round));
        }
    }

    /// Gives each rank what it has `wanted` of the leader's `data`. A follower's `data` is room for it.
    fn hand_down(
        &self,
        plan: &mut Plan,
        data: Span,
        wanted: impl Iterator<Item = Stretch> + Clone,
    ) {
        let unpack = |plan: &mut Plan, span, start| {
            wanted.clone().for_each(|it| Stretch { span, start }.copy_to(plan, it));
        };
        for part in self.pieces(if self.has_slots { data.len } else { 0 }) {
            let round = plan.round(part.len());
            if self.leads() {
                plan.claim(round, self.only_follower());
                plan.copy(data.part(part), round.slot(self.me));
                plan.post(round);
            } else {
                let slot = plan.read(round, self.leader);
                unpack(plan, slot, part.start);
            }
            plan.release(round);
        }
        if !self.has_slots {
            self.deal(plan, |_| data, data);
        }
        if self.leads() || !self.has_slots {
            unpack(plan, data, 0);
        }
    }

    /// Gives each rank the leader's `block` for it, in `out`.
    fn deal(&self, plan: &mut Plan, block: impl Fn(u32) -> Span, out: Span) {
        if !self.leads() {
            return Team::all(self.call).get(plan, self.leader, out);
        }
        for (count, rank) in (1..).zip(self.followers()) {
            plan.send(rank, block(rank));
            if count % FOLLOWERS_AT_ONCE == 0 {
                plan.gate(Counter::Sent);
            }
        }
        plan.copy(block(self.me), out);
    }
}
