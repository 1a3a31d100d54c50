//! Slots and counters that a group of endpoints share, for data that needs no matching.
//!
//! All members pass through the same numbered *rounds*. In each, a member may *post* a slot, which
//! others read in place. Each member has a ring of cells, which hold its posts' counters and short
//! data, and a counter of the rounds that it has *released*. Every counter has one writer and only rises.
//!
//! Longer data lies in a chunk. If it has one reader, the chunk is then that reader's, as on a link.

pub(crate) mod layout;

use std::ops::Range;
use std::ptr::NonNull;

use flint_os::memory::Store;
use flint_os::sync::Ordering::{Acquire, Relaxed, Release, SeqCst};
use flint_os::sync::{AtomicU64, AtomicUsize, fence, light_fence};

use self::layout::{Cell, Desk, Duets, Label, chunk_of, duet_index};
use crate::arena::Arena;
use crate::pool::Pool;
use crate::registry::{BoardKey, Entry};
use crate::stock::{BOARD_DEPTH, CHUNK, SMALL_CHUNK, Size};

/// The most data in a cell.
pub(crate) const CELL_BYTES: usize = 48;
/// The most data in a [duet](Seat::sing_duet).
pub const DUET_BYTES: usize = 8;
/// The bits of a signature.
pub const SIGNATURE_BITS: u32 = 28;
const NOBODY: u32 = u32::MAX;

/// A post that has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Post {
    /// What its writer gave to [`Seat::post`].
    pub signature: u32,
    /// The length of its data.
    pub len: usize,
}

impl Post {
    /// Stands for a post that names another reader, or has been overwritten, as happens when members
    /// disagree about a round. No writer has this signature.
    pub const NOT_FOR_US: Self = Self { signature: u32::MAX, len: 0 };
}

/// The last use of one of this member's cells.
#[derive(Clone, Copy)]
struct Claim {
    /// One more than its round, or 0.
    counter: u64,
    reader: u32,
    len: u32,
    chunk: u32,
}

/// One member's place at a board. Rounds are counted from the last [`advance`](Self::advance).
pub struct Seat {
    desks: NonNull<Desk>,
    duets: &'static Duets,
    index: u32,
    first_round: u64,
    released: u64,
    duets_sung: u32,
    in_duet: bool,
    duet_len: u8,
    /// Whom the last call that failed may have to wait for.
    awaited: Range<u32>,
    /// Slots up to this size have chunks set aside; those above `refused` never will.
    granted: usize,
    refused: usize,
    /// All other members have released this many rounds.
    all_released: u64,
    members: Box<[Member]>,
    /// The rounds, numbers and lengths of chunks that become this endpoint's once it has read them.
    adopted: Vec<(u64, usize, usize)>,
    claims: [Claim; BOARD_DEPTH],
    entry: Entry,
}

struct Member {
    process: u32,
    /// It has released this many rounds, or more.
    released: u64,
}

// SAFETY: the pointers lead into the arena, which is never unmapped.
unsafe impl Send for Seat {}

impl Seat {
    /// Takes place `index` at the board of `processes`. Each of them does that once. If the host
    /// has no room, none gets a seat.
    pub fn take(
        arena: &'static Arena,
        key: BoardKey,
        processes: impl Iterator<Item = u32>,
        index: u32,
    ) -> Option<Self> {
        let members: Box<[_]> = processes.map(|process| Member { process, released: 0 }).collect();
        assert!((index as usize) < members.len());
        let entry = Entry::join(arena, key, members.len() as u32, size_of::<Desk>());
        let Some(body) = entry.body() else {
            entry.leave(|| ());
            return None;
        };
        let desks = arena.bytes(body + size_of::<Desk>(), members.len() * size_of::<Desk>());
        let unused = Claim { counter: 0, reader: NOBODY, len: 0, chunk: 0 };
        Some(Self {
            desks: desks.cast(),
            duets: arena.get(body),
            index,
            first_round: 0,
            released: 0,
            duets_sung: 0,
            in_duet: false,
            duet_len: 0,
            awaited: 0..0,
            granted: CELL_BYTES,
            refused: CHUNK,
            all_released: 0,
            members,
            adopted: Vec::new(),
            claims: [unused; BOARD_DEPTH],
            entry,
        })
    }

    /// Whether slots may hold `len` bytes. Every member gets the same answer, and it stays.
    #[inline]
    pub fn has_room_for(&mut self, len: usize) -> bool {
        while self.granted < len && len <= self.refused {
            let next = if self.granted < SMALL_CHUNK { SMALL_CHUNK } else { CHUNK };
            match self.entry.has_grant(Size::of(next), self.members.len() as u32) {
                true => self.granted = next,
                false => self.refused = self.granted,
            }
        }
        len <= self.granted
    }

    /// Makes room to note `reads` posts that are not yet released.
    pub fn reserve(&mut self, reads: usize) {
        self.adopted.reserve(reads);
    }

    /// Makes round 0, until the next `advance`, a quick one in which both of two members post at
    /// most [`DUET_BYTES`] and read the other's post. Both must call this.
    #[inline(always)]
    pub fn sing_duet(&mut self) {
        self.duets_sung = self.duets_sung.wrapping_add((!self.in_duet).into());
        self.in_duet = true;
    }

    /// Gives this member's slot of a round and how best to write it, unless the cell's last post is
    /// still being read. `len` has room. `reader` must read the post; without one, any other member may.
    #[inline(always)]
    pub fn claim(
        &mut self,
        round: u16,
        len: usize,
        reader: Option<u32>,
        pool: &mut Pool,
    ) -> Option<(*mut u8, Store)> {
        // The other's post of the last duet shows that it has read the one before.
        if self.in_duet {
            self.duet_len = len as u8;
            return Some((self.duet_data(self.index), Store::Cached));
        }
        if !self.is_free(round) {
            return None;
        }
        let only = if self.members.len() == 2 { self.index ^ 1 } else { NOBODY };
        let (chunk, store) = match len.max(self.last_claim(round).len as usize) {
            ..=CELL_BYTES => (None, Store::Cached),
            _ => self.swap_chunks(round, len, pool)?,
        };
        Some((self.occupy(round, len, reader.unwrap_or(only), chunk), store))
    }

    /// Takes a chunk for `len` bytes if they need one, and gives back the one that the cell kept.
    fn swap_chunks(
        &self,
        round: u16,
        len: usize,
        pool: &mut Pool,
    ) -> Option<(Option<usize>, Store)> {
        assert!(len <= self.granted);
        let taken = if len > CELL_BYTES { Some(pool.take(len)?) } else { None };
        let last = self.last_claim(round);
        if last.reader == NOBODY && last.len as usize > CELL_BYTES {
            pool.keep(last.chunk as usize, last.len as usize);
        }
        Some(taken.map_or((None, Store::Cached), |(chunk, store)| (Some(chunk), store)))
    }

    #[inline(always)]
    fn last_claim(&self, round: u16) -> &Claim {
        &self.claims[(self.first_round + u64::from(round)) as usize % BOARD_DEPTH]
    }

    /// Whether the readers of the last post in a round's cell have released it.
    #[inline(always)]
    pub(crate) fn is_free(&mut self, round: u16) -> bool {
        let Claim { counter, reader, .. } = *self.last_claim(round);
        counter <= self.all_released || self.is_released(reader, counter)
    }

    /// Starts a post in a free cell, and gives its room. It has a chunk if `len` does not fit the cell.
    #[inline(always)]
    pub(crate) fn occupy(
        &mut self,
        round: u16,
        len: usize,
        reader: u32,
        chunk: Option<usize>,
    ) -> *mut u8 {
        let round = self.first_round + u64::from(round);
        self.claims[round as usize % BOARD_DEPTH] =
            Claim { counter: round + 1, reader, len: len as u32, chunk: chunk.unwrap_or(0) as u32 };
        self.room(self.cell(self.index, round), chunk.map(|chunk| (Size::of(len), chunk)))
    }

    #[inline(always)]
    fn room(&self, cell: &Cell, chunk: Option<(Size, usize)>) -> *mut u8 {
        match chunk {
            Some((size, chunk)) => self.entry.arena.stock(size).address(chunk).as_ptr(),
            None => std::ptr::from_ref(&cell.data).cast_mut().cast(),
        }
    }

    /// Whether one member, or every other, has released this many rounds.
    #[inline]
    pub(crate) fn is_released(&mut self, reader: u32, rounds: u64) -> bool {
        if reader != NOBODY {
            return self.released_by(reader, rounds).is_some();
        }
        let (index, size) = (self.index, self.members.len() as u32);
        let least = |least: u64, member| Some(least.min(self.released_by(member, rounds)?));
        let least = (0..size).filter(|&member| member != index).try_fold(u64::MAX, least);
        match least {
            Some(least) => self.all_released = least,
            // The members after the first late one may be late too.
            None => self.awaited.end = size,
        }
        least.is_some()
    }

    /// How many rounds have passed.
    pub(crate) fn round(&self) -> u64 {
        self.first_round
    }

    pub(crate) fn released_counter(&self, member: u32) -> &'static AtomicUsize {
        &self.desk(member).signs.0.released
    }

    /// How many rounds a member has released, if that is at least `rounds`.
    #[inline(always)]
    fn released_by(&mut self, member: u32, rounds: u64) -> Option<u64> {
        let mut released = self.members[member as usize].released;
        if released < rounds {
            // Pairs with the store in `release`.
            released = self.desk(member).signs.0.released.load(Acquire) as u64;
            (self.members[member as usize].released, self.awaited) = (released, member..member + 1);
        }
        (released >= rounds).then_some(released)
    }

    /// Hands a claimed slot to its readers. `signature` has [`SIGNATURE_BITS`].
    #[inline(always)]
    pub fn post(&mut self, round: u16, signature: u32) {
        if self.in_duet {
            let word =
                u64::from(self.duets_sung) << 32 | u64::from(self.duet_len) << SIGNATURE_BITS;
            self.duet(self.index)[0].store(word | u64::from(signature), Release);
        } else {
            let round = self.first_round + u64::from(round);
            let (cell, claim) =
                (self.cell(self.index, round), &self.claims[round as usize % BOARD_DEPTH]);
            let len = claim.len as usize;
            if len > CELL_BYTES {
                cell.data[0].store(claim.chunk.into(), Relaxed);
            }
            let lag = round.saturating_sub(self.released);
            let reader = (claim.reader != NOBODY).then_some(claim.reader);
            cell.label.store(Label::new(signature, len, lag, reader).0, Relaxed);
            // Pairs with the load in `has_posted`.
            cell.counter.store(round + 1, Release);
        }
        self.notify();
    }

    /// Like [`post`](Self::post), after a claim that may have failed.
    #[cold]
    pub fn post_if_claimed(&mut self, round: u16, signature: u32) {
        if self.in_duet || self.last_claim(round).counter > self.first_round + u64::from(round) {
            self.post(round, signature);
        }
    }

    /// Whether a member has posted a round.
    #[inline(always)]
    pub fn has_posted(&self, member: u32, round: u16) -> bool {
        if self.in_duet {
            return (self.duet(member)[0].load(Acquire) >> 32) as u32 == self.duets_sung;
        }
        let round = self.first_round + u64::from(round);
        self.cell(member, round).counter.load(Acquire) > round
    }

    /// A member's post and its data, if it has come. Take each once; it stays until its round is
    /// released.
    #[inline(always)]
    pub fn read(&mut self, member: u32, round: u16) -> Option<(*mut u8, Post)> {
        if !self.has_posted(member, round) {
            self.awaited = member..member + 1;
            return None;
        }
        if self.in_duet {
            let word = self.duet(member)[0].load(Relaxed) as u32;
            let (signature, len) = (word % (1 << SIGNATURE_BITS), word >> SIGNATURE_BITS);
            return Some((self.duet_data(member), Post { signature, len: len as usize }));
        }
        let round = self.first_round + u64::from(round);
        let (cell, known) = (self.cell(member, round), &mut self.members[member as usize]);
        let (label, chunk) = (Label(cell.label.load(Relaxed)), chunk_of(cell));
        if !label.admits(self.index) || cell.counter.load(Relaxed) != round + 1 {
            return Some((self.room(cell, None), Post::NOT_FOR_US));
        }
        known.released = known.released.max(label.released(round));
        if let Some((_, chunk)) = chunk.filter(|_| label.moves()) {
            self.adopted.push((round, chunk, label.len()));
        }
        Some((self.room(cell, chunk), Post { signature: label.signature(), len: label.len() }))
    }

    /// Says that this member is done with the others' slots of the first `rounds`.
    #[inline(always)]
    pub fn release(&mut self, rounds: u16, pool: &mut Pool) {
        if self.in_duet {
            return;
        }
        self.released = self.first_round + u64::from(rounds);
        self.desk(self.index).signs.0.released.store(self.released as usize, Release);
        self.notify();
        if !self.adopted.is_empty() {
            self.keep_adopted(pool);
        }
    }

    fn keep_adopted(&mut self, pool: &mut Pool) {
        let read = self.adopted.extract_if(.., |&mut (round, ..)| round < self.released);
        read.for_each(|(_, chunk, len)| pool.keep(chunk, len));
    }

    /// Moves on by `rounds`, which are released.
    #[inline(always)]
    pub fn advance(&mut self, rounds: u16) {
        if !std::mem::take(&mut self.in_duet) {
            self.first_round += u64::from(rounds);
        }
    }

    /// Whether the other of two members has gone on in a way that the awaited post cannot follow:
    /// one of them sings a duet and the other does not.
    #[cold]
    pub fn is_out_of_step(&self, round: u16) -> bool {
        let other = self.index ^ 1;
        let is_elsewhere = || match self.in_duet {
            true => self.cell(other, self.first_round).counter.load(Acquire) > self.first_round,
            false => {
                let next = self.duets_sung.wrapping_add(1);
                (self.duets.0[duet_index(other, next)][0].load(Acquire) >> 32) as u32 == next
            }
        };
        self.members.len() == 2 && is_elsewhere() && !self.has_posted(other, round)
    }

    /// The signature of what a member has posted in place of the post that was expected of it.
    #[cold]
    pub fn stray_signature(&self, member: u32, round: u16) -> Option<u32> {
        let round = self.first_round + u64::from(round);
        let (cell, duets) =
            (self.cell(member, round), self.duets_sung.wrapping_add((!self.in_duet).into()));
        let duet = self.duets.0[duet_index(member, duets)][0].load(Acquire);
        let in_cell = || cell.counter.load(Acquire) == round + 1;
        match self.members.len() == 2 && (duet >> 32) as u32 == duets {
            true => Some(Label(duet).signature()),
            false => in_cell().then(|| Label(cell.label.load(Relaxed)).signature()),
        }
    }

    /// Pairs of members, with their signatures, that differ in one round whose posts are both still
    /// there. Nobody may post any more.
    pub fn rival_posts(&self) -> impl Iterator<Item = [(u32, u32); 2]> {
        let rounds = self.first_round.saturating_sub(BOARD_DEPTH as u64)..self.first_round;
        rounds.filter_map(|round| {
            let cells = (0..self.members.len() as u32).map(|it| (it, self.cell(it, round)));
            let posts = cells.filter(|(_, cell)| cell.counter.load(Acquire) == round + 1);
            let mut posts =
                posts.map(|(it, cell)| (it, Label(cell.label.load(Relaxed)).signature()));
            let first = posts.next()?;
            Some([first, posts.find(|other| other.1 != first.1)?])
        })
    }

    /// Has the members for which the last claim or read failed ring this process's doorbell at their
    /// next post or release. Try once more before sleeping.
    pub fn watch(&self) {
        for member in self.awaited.clone().filter(|&member| member != self.index) {
            self.desk(member).signs.0.watchers.fetch_or(1 << (self.index % 64), Release);
        }
        fence(SeqCst);
    }

    /// As with a doorbell, this load may overtake the store before it, and the sleeper's first nap
    /// makes up for that.
    #[inline(always)]
    fn notify(&self) {
        light_fence();
        if self.desk(self.index).signs.0.watchers.load(Relaxed) != 0 {
            self.wake_watchers();
        }
    }

    #[cold]
    fn wake_watchers(&self) {
        let watchers = self.desk(self.index).signs.0.watchers.swap(0, Acquire);
        let members = self.members.iter().enumerate();
        for (_, member) in members.filter(|(index, _)| watchers >> (index % 64) & 1 != 0) {
            self.entry.arena.doorbell(member.process).ring();
        }
    }

    #[inline(always)]
    fn desk(&self, member: u32) -> &'static Desk {
        assert!((member as usize) < self.members.len());
        // SAFETY: the body has a desk for each member, and the arena is never unmapped.
        unsafe { self.desks.add(member as usize).as_ref() }
    }

    #[inline(always)]
    fn cell(&self, member: u32, round: u64) -> &'static Cell {
        &self.desk(member).cells[round as usize % BOARD_DEPTH]
    }

    #[inline(always)]
    fn duet_data(&self, member: u32) -> *mut u8 {
        std::ptr::from_ref(&self.duet(member)[1]).cast_mut().cast()
    }

    #[inline(always)]
    fn duet(&self, member: u32) -> &[AtomicU64; 2] {
        &self.duets.0[duet_index(member, self.duets_sung)]
    }
}

/// Others may still read this member's posts, so the last to leave gives back their chunks.
impl Drop for Seat {
    fn drop(&mut self) {
        self.entry.leave(|| {
            for desk in (0..self.members.len() as u32).map(|member| self.desk(member)) {
                for cell in desk.cells.iter().filter(|cell| cell.counter.load(Relaxed) != 0) {
                    let stays = !Label(cell.label.load(Relaxed)).moves();
                    if let Some((size, chunk)) = chunk_of(cell).filter(|_| stays) {
                        self.entry.arena.stock(size).give([chunk].into_iter());
                    }
                    cell.counter.store(0, Relaxed);
                }
                desk.signs.0.released.store(0, Relaxed);
                desk.signs.0.watchers.store(0, Relaxed);
            }
            self.duets.0.iter().for_each(|[word, _]| word.store(0, Relaxed));
        });
    }
}

#[cfg(all(test, not(loom)))]
mod tests;
