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
use crate::record::{Place, span};

/// What the rings between all pairs of ranks may take on one lane, unless they are at their least.
const ALL_RINGS: usize = 16 << 20;
/// The least ring that takes the longest payloads.
const NARROW_RING: usize = 8 << 10;

/// Sizes on which all ranks of a job agree.
#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    ring: usize,
}

impl Geometry {
    pub fn for_job(ranks: u32) -> Self {
        let share = (ALL_RINGS / (ranks as usize).pow(2)).clamp(4 << 10, 64 << 10);
        Self { ring: share.next_multiple_of(SPACING) }
    }

    /// The sizes for links of which there may be thousands.
    pub fn narrowed(self) -> Self {
        Self { ring: self.ring.min(NARROW_RING) }
    }

    /// The longest payload in a ring or a baton.
    pub fn longest_payload(self) -> usize {
        (self.ring / 8).min(1024)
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
    consumed: AtomicUsize,
    /// How many chunks of each size have been read.
    pub chunks: [AtomicUsize; 2],
    pub credit: AtomicUsize,
}

/// How a ring gets its reader's attention. Rarely written.
#[repr(C)]
pub(crate) struct Notice {
    /// The reader polls this ring, or will find it in its inbox.
    pub watched: AtomicBool,
    /// The port by which the reader names the writer.
    pub writer: AtomicU32,
    /// The next ring in the inbox.
    pub next: AtomicU64,
}

// SAFETY: `repr(C)` atomics only; `watched` starts as zero and is only ever stored as a `bool`.
unsafe impl Shared for Control {}

/// One side's view of a ring.
pub(crate) struct Ring {
    /// The place of the next record.
    pub next: Place,
    /// A record that ends below this address needs no further thought. It is within the lap, and
    /// for the writer within the free room; the reader reports there.
    limit: usize,
    first: Place,
    /// The position of `first` in this lap.
    lap: usize,
    size: usize,
    pub control: &'static Control,
}

impl Ring {
    /// The ring whose control words lie at `offset`.
    pub fn open(arena: &'static Arena, geometry: Geometry, offset: usize) -> Self {
        let start = offset + size_of::<Control>() + geometry.longest_record();
        let bytes = arena.bytes(start, geometry.ring + geometry.longest_record());
        // SAFETY: the arena is never unmapped, and `get` below checks the alignment.
        let first = unsafe { Place::at(bytes) };
        Self {
            next: first,
            limit: 0,
            first,
            lap: 0,
            size: geometry.ring,
            control: arena.get(offset),
        }
    }

    /// A ring with no room and no record, for a link whose records lie in frames.
    pub fn hollow(arena: &'static Arena) -> Self {
        let offset = arena.allocate(size_of::<Control>() + LINE);
        // SAFETY: aligned, and the arena is never unmapped.
        let first = unsafe { Place::at(arena.bytes(offset + size_of::<Control>(), LINE)) };
        Self { next: first, limit: 0, first, lap: 0, size: 0, control: arena.get(offset) }
    }

    /// Has a hollow ring show the records from a place up to an address, or else none.
    pub fn show(&mut self, records: Option<(Place, usize)>) {
        (self.next, self.limit) = records.unwrap_or((self.first, 0));
    }

    /// The baton that lies with the ring at `offset`.
    pub fn baton(arena: &'static Arena, geometry: Geometry, offset: usize) -> Place {
        assert!(offset.is_multiple_of(SPACING));
        let bytes = arena.bytes(offset + size_of::<Control>(), geometry.longest_record());
        // SAFETY: aligned, and the arena is never unmapped.
        unsafe { Place::at(bytes) }
    }

    /// Moves past a record with `len` bytes of payload, if it ends below the limit.
    #[inline(always)]
    pub fn try_advance(&mut self, len: usize) -> bool {
        let fits = self.is_below_limit(len);
        if fits {
            // SAFETY: a span keeps the alignment, and the limit is inside the ring.
            self.next = unsafe { Place::at(self.next.address().add(span(len))) };
        }
        fits
    }

    #[inline(always)]
    fn is_below_limit(&self, len: usize) -> bool {
        self.next.address().addr().get() + span(len) < self.limit
    }

    /// The offset in this lap at which the place after such a record lies.
    fn offset_after(&self, len: usize) -> usize {
        let offset = self.next.address().addr().get() - self.first.address().addr().get();
        self.size.min(offset + span(len))
    }

    /// Moves past such a record whatever the limit, and returns the new position.
    fn advance(&mut self, len: usize) -> usize {
        let offset = self.offset_after(len);
        let position = self.lap + offset;
        // SAFETY: spans and the size keep the alignment, and the remainder is inside the ring.
        self.next = unsafe { Place::at(self.first.address().add(offset % self.size)) };
        if offset == self.size {
            (self.lap, self.limit) = (position, 0);
        }
        position
    }

    fn set_limit(&mut self, position: usize) {
        self.limit = self.first.address().addr().get() + self.size.min(position - self.lap);
    }

    /// For the writer: whether there is room for such a record, and for the stamp behind it.
    #[inline(always)]
    pub fn has_room(&mut self, len: usize) -> bool {
        self.is_below_limit(len) || self.look_for_room(len)
    }

    #[cold]
    fn look_for_room(&mut self, len: usize) -> bool {
        // Pairs with the release in `advance_and_report`.
        let free_until = self.control.returns.0.consumed.load(Acquire) + self.size;
        self.set_limit(free_until);
        self.lap + self.offset_after(len) < free_until
    }

    /// For the writer: moves past such a record if there is room.
    #[cold]
    pub fn advance_if_room(&mut self, len: usize) -> bool {
        self.look_for_room(len).then(|| self.advance(len)).is_some()
    }

    /// For the reader: moves past such a record, and gives all room so far back. What then goes
    /// unreported, up to the limit, is too little to keep a record out of an empty ring.
    pub fn advance_and_report(&mut self, len: usize) {
        let position = self.advance(len);
        self.control.returns.0.consumed.store(position, Release);
        self.set_limit(position + self.size / 4);
    }
}
