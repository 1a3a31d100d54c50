//! The chunks that carry bulk data.
//!
//! A chunk belongs to whoever read it last. Its lines are then in that core's cache, so sending it
//! on costs no traffic between caches: data crosses once per message, where a chunk that went back
//! to its writer would cross twice. An endpoint that receives more than it sends gives its oldest
//! chunks to the host's [stock](crate::stock), and one that sends more takes from there.
//!
//! Only the first lanes are *furnished* with a share of the stock. The others, of which there may be
//! thousands, keep no idle chunk, and lend from the commons.
#![forbid(unsafe_code)]

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use flint_os::memory::Store;
use flint_os::sync::AtomicUsize;
use flint_os::sync::Ordering::{Acquire, Relaxed};

use crate::arena::Arena;
use crate::pipe::Pipe;
use crate::stock::{BATCH, Share, Size};

/// How many of the latest chunks to look at for one whose warm part fits a payload.
const CANDIDATES: usize = 8;
/// A cache miss that takes longer than this went to another last-level cache.
const NEAR_MISS: Duration = Duration::from_nanos(80);
/// A slow miss says much more than a quick one, whose line may have been prefetched.
const FAR_WEIGHT: u8 = 6;

/// An endpoint's chunks. A link that gets none goes on through its ring, so a peer that sits on
/// them slows the others and never stops them.
pub struct Pool {
    shelves: [Shelf; 2],
    /// A running vote on whether this endpoint's readers are far.
    far_votes: u8,
    is_furnished: bool,
    /// Counts chunks from the stock, modulo a batch.
    taken_cold: usize,
    /// Closed pipes that have chunks in flight.
    retired: Vec<Pipe>,
    arena: &'static Arena,
}

/// The chunks of one size.
struct Shelf {
    /// Chunks that this endpoint has read, and how much of each, the latest last.
    warm: VecDeque<(usize, usize)>,
    /// Chunks from the stock.
    cold: Vec<usize>,
    loans: Vec<Loan>,
    in_flight: usize,
    /// Chunks in pieces.
    set_aside: usize,
    share: Share,
    /// Chunks from this one on go straight back to the stock.
    first_unkept: usize,
}

#[derive(Clone, Copy)]
enum Use {
    Loan,
    Board,
}

/// Chunks on one link, numbered `first..end` in its count of them.
struct Loan {
    consumed: &'static AtomicUsize,
    first: usize,
    end: usize,
}

impl Pool {
    pub(crate) fn new(arena: &'static Arena, lane: usize) -> Self {
        let is_furnished = arena.is_furnished(lane);
        let shelf = |size| {
            let share = Share::of(size, arena.ranks());
            let (warm, cold, loans) = Default::default();
            Shelf {
                warm,
                cold,
                loans,
                in_flight: 0,
                set_aside: 0,
                share: if is_furnished { share } else { Share { kept: 0, ..share } },
                first_unkept: if is_furnished { arena.stock(size).first_common() } else { 0 },
            }
        };
        let shelves = Size::BOTH.map(shelf);
        Self { shelves, far_votes: 0, is_furnished, taken_cold: 0, retired: Vec::new(), arena }
    }

    /// Whether `records` more, of `len` bytes each, can get a chunk.
    #[inline]
    pub fn has_room(&mut self, records: usize, len: usize) -> bool {
        self.shelves[Size::of(len) as usize].has_room(records)
    }

    /// The number of a chunk for `len` bytes, and how best to write it. It is in flight until
    /// `consumed` exceeds `serial`.
    #[inline]
    pub(crate) fn lend(
        &mut self,
        len: usize,
        consumed: &'static AtomicUsize,
        serial: usize,
    ) -> Option<(usize, Store)> {
        let size = Size::of(len);
        if !self.has_room(1, len) {
            return None;
        }
        let lent = self.take_for(len, Use::Loan)?;
        let shelf = &mut self.shelves[size as usize];
        let continues =
            |loan: &&mut Loan| std::ptr::eq(loan.consumed, consumed) && loan.end == serial;
        match shelf.loans.last_mut().filter(continues) {
            Some(loan) => loan.end += 1,
            None => shelf.loans.push(Loan { consumed, first: serial, end: serial + 1 }),
        }
        shelf.in_flight += 1;
        Some(lent)
    }

    /// Holds a closed pipe until its chunks have been read. They count as in flight so long, or
    /// one endpoint could empty the stock, and with it the grants of boards.
    pub(crate) fn retire(&mut self, pipe: Pipe) {
        self.retired.push(pipe);
        self.retired.retain_mut(|pipe| {
            let Some(credit) = pipe.settled_credit() else { return true };
            // The counter is about to start again from zero.
            self.shelves.iter_mut().for_each(|shelf| shelf.write_off(credit));
            false
        });
    }

    /// Like [`lend`](Self::lend) for a chunk that a board's grant covers, and that does not count as
    /// in flight.
    #[inline]
    pub(crate) fn take(&mut self, len: usize) -> Option<(usize, Store)> {
        self.take_for(len, Use::Board)
    }

    #[inline]
    fn take_for(&mut self, len: usize, purpose: Use) -> Option<(usize, Store)> {
        match self.shelves[Size::of(len) as usize].take_warm(len) {
            Some(chunk) => Some((chunk, Store::Cached)),
            None => self.take_cold(Size::of(len), purpose),
        }
    }

    /// A chunk that another core read last. If that core is far, fetching the chunk's lines only
    /// to overwrite them takes longer than writing to memory.
    #[inline(never)]
    fn take_cold(&mut self, size: Size, purpose: Use) -> Option<(usize, Store)> {
        if self.shelves[size as usize].cold.is_empty() {
            self.restock(size, purpose);
        }
        let store = if self.far_votes > FAR_WEIGHT { Store::Streaming } else { Store::Cached };
        Some((self.shelves[size as usize].cold.pop()?, store))
    }

    fn restock(&mut self, size: Size, purpose: Use) {
        let count = if self.is_furnished { BATCH } else { 1 };
        if self.taken_cold == 0 {
            self.take_vote(size);
        }
        self.taken_cold = (self.taken_cold + count) % BATCH;
        let (stock, cold) = (self.arena.stock(size), &mut self.shelves[size as usize].cold);
        match purpose {
            Use::Loan if !self.is_furnished => stock.take_common(cold),
            _ => stock.take(count, cold),
        }
    }

    #[cold]
    fn take_vote(&mut self, size: Size) {
        let shelf = &mut self.shelves[size as usize];
        self.far_votes = match shelf.loans.last().and_then(Loan::time_miss) {
            Some(miss) if miss > NEAR_MISS => (4 * FAR_WEIGHT).min(self.far_votes + FAR_WEIGHT),
            Some(_) => self.far_votes.saturating_sub(1),
            None => self.far_votes,
        };
        shelf.count_loans();
    }

    /// Takes over a chunk of which `len` bytes have been read.
    #[inline(never)]
    pub(crate) fn keep(&mut self, chunk: usize, len: usize) {
        let shelf = &mut self.shelves[Size::of(len) as usize];
        if chunk >= shelf.first_unkept {
            return self.arena.stock(Size::of(len)).give([chunk].into_iter());
        }
        shelf.warm.push_back((chunk, len));
        self.shed(Size::of(len));
    }

    /// Counts a chunk that is about to become a [`Piece`] among the kept ones, unless too many are.
    pub(crate) fn set_aside(&mut self, len: usize) -> bool {
        let shelf = &mut self.shelves[Size::of(len) as usize];
        let may = shelf.set_aside + BATCH < shelf.share.kept;
        shelf.set_aside += usize::from(may);
        self.shed(Size::of(len));
        may
    }

    /// Ends a piece that this pool's endpoint has retained.
    pub fn release(&mut self, piece: Piece) {
        if let Held::InChunk(chunk, bytes) = piece.0 {
            self.shelves[Size::of(bytes.len()) as usize].set_aside -= 1;
            self.keep(chunk, bytes.len());
        }
    }

    #[inline]
    fn shed(&mut self, size: Size) {
        let shelf = &mut self.shelves[size as usize];
        if shelf.warm.len() + shelf.set_aside > shelf.share.kept {
            self.arena.stock(size).give(shelf.warm.drain(..BATCH).map(|(chunk, _)| chunk));
        }
    }
}

/// A payload that outlives its record. Give it to [`Pool::release`], or its chunk is lost.
pub struct Piece(Held);

enum Held {
    InChunk(usize, &'static [u8]),
    Copied(Box<[u8]>),
}

impl Piece {
    pub(crate) fn in_chunk(chunk: usize, bytes: &'static [u8]) -> Self {
        Self(Held::InChunk(chunk, bytes))
    }

    pub(crate) fn copied(bytes: &[u8]) -> Self {
        Self(Held::Copied(bytes.into()))
    }

    /// The payload.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.0 {
            Held::InChunk(_, bytes) => bytes,
            Held::Copied(bytes) => bytes,
        }
    }
}

impl Shelf {
    #[inline]
    fn has_room(&mut self, chunks: usize) -> bool {
        let limit = self.share.in_flight;
        if self.in_flight + chunks > limit {
            self.count_loans();
        }
        self.in_flight + chunks <= limit
    }

    fn write_off(&mut self, consumed: &AtomicUsize) {
        let loans = self.loans.extract_if(.., |loan| std::ptr::eq(loan.consumed, consumed));
        self.in_flight -= loans.map(|loan| loan.end - loan.first).sum::<usize>();
    }

    fn count_loans(&mut self) {
        self.loans.retain_mut(|loan| {
            let first = loan.consumed.load(Relaxed).clamp(loan.first, loan.end);
            self.in_flight -= first - std::mem::replace(&mut loan.first, first);
            loan.first < loan.end
        });
    }

    #[inline]
    fn take_warm(&mut self, len: usize) -> Option<usize> {
        if self.warm.back()?.1 != len {
            let latest = self.warm.iter().enumerate().rev().take(CANDIDATES);
            let (best, _) = latest.min_by_key(|(_, (_, warm))| warm.abs_diff(len))?;
            return self.warm.remove(best).map(|(chunk, _)| chunk);
        }
        self.warm.pop_back().map(|(chunk, _)| chunk)
    }
}

impl Loan {
    /// How long the reader's counter takes to load, if the reader has written it since the last look.
    fn time_miss(&self) -> Option<Duration> {
        let (clock_start, load_start) = (Instant::now(), Instant::now());
        let has_changed = self.consumed.load(Acquire) > self.first;
        let miss = load_start.elapsed().saturating_sub(load_start - clock_start);
        has_changed.then_some(miss)
    }
}
