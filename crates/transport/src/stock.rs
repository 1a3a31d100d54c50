//! All the chunks of a host, and the limits that keep their number in proportion to the ranks.

use std::io;
use std::ops::Range;
use std::ptr::NonNull;

use flint_os::sync::AtomicU64;
use flint_os::sync::Ordering::{Acquire, Relaxed, Release};
use flint_os::{Segment, Shared};

use crate::arena::back_or_end;
use crate::port::furnished_lanes;

/// The longest payload of a record.
pub const CHUNK: usize = 32 << 10;
/// The longest payload in a small chunk.
pub const SMALL_CHUNK: usize = 4 << 10;

/// How many rounds pass before a member of a board uses the same cell again.
pub const BOARD_DEPTH: usize = 16;

/// Chunks that move to or from the stock at a time.
pub(crate) const BATCH: usize = 4;

/// For each rank, the commons let so many lanes have all their chunks in flight.
pub(crate) const COMMON_SHARES: usize = 8;

/// Chunks come in two sizes, so that many short messages can be in flight in little memory.
#[derive(Clone, Copy)]
pub(crate) enum Size {
    Small,
    Large,
}

impl Size {
    pub const BOTH: [Self; 2] = [Self::Small, Self::Large];

    /// The size that carries `len` bytes.
    #[inline(always)]
    pub fn of(len: usize) -> Self {
        if len <= SMALL_CHUNK { Self::Small } else { Self::Large }
    }

    #[inline(always)]
    pub fn bytes(self) -> usize {
        [SMALL_CHUNK, CHUNK][self as usize]
    }
}

/// How many chunks of one size an endpoint may have.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub kept: usize,
    pub in_flight: usize,
}

impl Share {
    /// With a batch of each size, this is 1.4 MB from 64 ranks on.
    pub fn of(size: Size, ranks: u32) -> Self {
        let scale = (64 / ranks as usize).clamp(1, 8);
        match size {
            Size::Small => Self { kept: 32 * scale.min(2), in_flight: 64 * scale.min(2) },
            Size::Large => Self { kept: 12 * scale, in_flight: 16 * scale.min(4) },
        }
    }

    /// How many writers at boards may each have a chunk for every cell.
    pub fn board_writers(size: Size, ranks: u32) -> usize {
        match size {
            Size::Small => 512 + 128 * ranks as usize,
            Size::Large => 64 + 32 * ranks as usize,
        }
    }
}

/// A bit for each of 64 chunks, set while an endpoint has it.
#[repr(transparent)]
struct Word(AtomicU64);

// SAFETY: an atomic.
unsafe impl Shared for Word {}

/// Where the chunks of one size lie in the arena. There are enough for every furnished lane's share,
/// and for every board that has a grant. Behind those lie the **commons**, which all other lanes
/// lend from, and which may run out.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    /// Behind these lie as many again, whose bits say that a chunk has been backed.
    words: usize,
    word_count: usize,
    /// The first word of the commons.
    commons: usize,
    chunks: usize,
    size: Size,
}

impl Region {
    /// A region from `start` on.
    pub fn new(start: usize, size: Size, ranks: u32) -> Self {
        let Share { kept, in_flight } = Share::of(size, ranks);
        let at_boards = Share::board_writers(size, ranks) * BOARD_DEPTH;
        let lanes = ranks as usize * furnished_lanes(ranks);
        let commons = (lanes * (kept + in_flight + BATCH) + at_boards).div_ceil(64);
        let word_count = commons + (ranks as usize * COMMON_SHARES * in_flight).div_ceil(64);
        let chunks = (start + 2 * word_count * size_of::<Word>()).next_multiple_of(SMALL_CHUNK);
        Self { words: start, word_count, commons, chunks, size }
    }

    pub fn back_words(self, segment: &Segment) -> io::Result<()> {
        segment.back(self.words, self.chunks - self.words)
    }

    pub fn end(self) -> usize {
        self.chunks + 64 * self.word_count * self.size.bytes()
    }
}

/// The chunks of one size.
pub(crate) struct Stock<'a> {
    pub segment: &'a Segment,
    pub region: &'a Region,
}

impl Stock<'_> {
    #[inline(always)]
    pub fn address(&self, chunk: usize) -> NonNull<u8> {
        let bytes = self.region.size.bytes();
        self.segment.bytes(self.region.chunks + chunk * bytes, bytes)
    }

    fn word(&self, index: usize) -> &AtomicU64 {
        &self.segment.get::<Word>(self.region.words + index * size_of::<Word>()).0
    }

    /// The chunks from this one on are the commons.
    pub fn first_common(&self) -> usize {
        64 * self.region.commons
    }

    /// Fills an empty vector with `count` of the chunks that never run out.
    pub fn take(&self, count: usize, batch: &mut Vec<usize>) {
        self.take_lowest(0..self.region.commons, count, batch);
    }

    /// Puts a chunk of the commons into an empty vector, if one is free.
    pub fn take_common(&self, batch: &mut Vec<usize>) {
        self.take_lowest(self.region.commons..self.region.word_count, 1, batch);
    }

    /// The lowest, so that few pages are ever touched.
    fn take_lowest(&self, words: Range<usize>, count: usize, batch: &mut Vec<usize>) {
        let mut index = words.start;
        while batch.len() < count && index < words.end {
            let free = bits(!self.word(index).load(Relaxed)).take(count - batch.len());
            match free.fold(0, |wanted, bit| wanted | 1 << bit) {
                0 => index += 1,
                wanted => {
                    // Pairs with the release in `give`.
                    let won = wanted & !self.word(index).fetch_or(wanted, Acquire);
                    if self.segment.needs_backing() {
                        self.back(index, won);
                    }
                    batch.extend(bits(won).map(|bit| 64 * index + bit));
                }
            }
        }
        batch.reverse();
    }

    /// Only a chunk's holder touches its bit, and the chunk's own hand-over orders that.
    #[cold]
    fn back(&self, index: usize, held: u64) {
        let (backed, bytes) = (self.word(self.region.word_count + index), self.region.size.bytes());
        for bit in bits(held & !backed.load(Relaxed)) {
            back_or_end(self.segment, self.region.chunks + (64 * index + bit) * bytes, bytes);
            backed.fetch_or(1 << bit, Relaxed);
        }
    }

    pub fn give(&self, chunks: impl Iterator<Item = usize>) {
        for chunk in chunks {
            self.word(chunk / 64).fetch_and(!(1 << (chunk % 64)), Release);
        }
    }
}

/// The numbers of the set bits, lowest first.
fn bits(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
