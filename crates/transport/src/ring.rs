//! A ring of records with one writer and one reader.
//!
//! Positions count bytes and only rise. A record never wraps: the last one of a lap runs on into
//! spare room behind the ring. Before the writer publishes a record it clears the stamp of the next
//! place, so old payload never passes for a record and the reader never writes into the ring.

use flint_os::Shared;
use flint_os::memory::LINE;
use flint_os::sync::Ordering::{Acquire, Release};
use flint_os::sync::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

use crate::arena::{Apart, Arena, SPACING};
use crate::pool::CHUNK;
use crate::record::{GRAIN, Place, end_of};

/// What the rings between all pairs of ranks may take on one lane, unless they are at their least.
const ALL_RINGS: usize = 32 << 20;

/// Sizes on which all ranks of a job agree.
#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    /// A power of two.
    ring: usize,
}

impl Geometry {
    pub fn for_job(ranks: u32) -> Self {
        let share = (ALL_RINGS / (ranks as usize).pow(2)).clamp(4 << 10, 64 << 10);
        Self { ring: 1 << share.ilog2() }
    }

    /// The longest payload in a ring or a baton.
    pub fn longest_payload(self) -> usize {
        (self.ring / 8).min(CHUNK)
    }

    fn longest_record(self) -> usize {
        (LINE + self.longest_payload()).next_multiple_of(SPACING)
    }

    /// The control words, the baton, the ring and its spare room.
    pub fn footprint(self) -> usize {
        size_of::<Control>() + self.ring + 2 * self.longest_record()
    }
}

/// The words that lie before a ring.
#[repr(C)]
pub(crate) struct Control {
    pub returns: Apart<Returns>,
    pub notice: Apart<Notice>,
}

/// Written by the reader. The writer looks only when it runs short.
#[repr(C)]
pub(crate) struct Returns {
    pub consumed: AtomicUsize,
    pub credit: AtomicUsize,
}

/// How a ring gets its reader's attention. Rarely written.
#[repr(C)]
pub(crate) struct Notice {
    /// The reader polls this ring, or will find it in its inbox.
    pub watched: AtomicBool,
    pub writer: AtomicU32,
    /// The next ring in the inbox.
    pub next: AtomicU64,
}

// SAFETY: `repr(C)` atomics only; `watched` starts as zero and is only ever stored as a `bool`.
unsafe impl Shared for Control {}

/// One side's view of a ring.
pub(crate) struct Ring {
    /// The place of the next record, at `position`.
    pub next: Place,
    pub position: usize,
    /// For the writer, the end of the free room as last seen. For the reader, the position at which
    /// it next reports.
    bound: usize,
    first: Place,
    size: usize,
    pub control: &'static Control,
}

impl Ring {
    /// The ring whose control words lie at `offset`.
    pub fn open(arena: &'static Arena, offset: usize) -> Self {
        let geometry = arena.geometry();
        let start = offset + size_of::<Control>() + geometry.longest_record();
        let bytes = arena.bytes(start, geometry.ring + geometry.longest_record());
        // SAFETY: the arena is never unmapped, and `get` below checks the alignment.
        let first = unsafe { Place::at(bytes) };
        let control = arena.get(offset);
        Self { next: first, position: 0, bound: 0, first, size: geometry.ring, control }
    }

    /// The baton that lies with the ring at `offset`.
    pub fn baton(arena: &'static Arena, offset: usize) -> Place {
        assert!(offset.is_multiple_of(SPACING));
        let bytes = arena.bytes(offset + size_of::<Control>(), arena.geometry().longest_record());
        // SAFETY: aligned, and the arena is never unmapped.
        unsafe { Place::at(bytes) }
    }

    /// The position after a record with `len` bytes of payload at the next place.
    #[inline(always)]
    pub fn position_after(&self, len: usize) -> usize {
        end_of(self.position, len).min((self.position | (self.size - 1)) + 1)
    }

    /// Moves on to a result of [`position_after`](Self::position_after).
    #[inline(always)]
    pub fn advance(&mut self, position: usize) {
        self.position = position;
        // SAFETY: the masked position is a multiple of `GRAIN` inside the ring.
        self.next = unsafe { Place::at(self.first.address().add(position & (self.size - GRAIN))) };
    }

    /// For the writer: whether it may write up to `position`, and the stamp there.
    #[inline(always)]
    pub fn has_room_to(&mut self, position: usize) -> bool {
        position < self.bound || {
            // Pairs with the release in `report`.
            self.bound = self.control.returns.0.consumed.load(Acquire) + self.size;
            position < self.bound
        }
    }

    /// For the reader: whether the writer may be short of room. What goes unreported is too little
    /// to keep a record out of an empty ring.
    #[inline(always)]
    pub fn is_report_due(&self) -> bool {
        self.position >= self.bound
    }

    /// For the reader: gives everything before the next place back to the writer.
    #[inline]
    pub fn report(&mut self) {
        self.control.returns.0.consumed.store(self.position, Release);
        self.bound = self.position + self.size / 4;
    }
}
