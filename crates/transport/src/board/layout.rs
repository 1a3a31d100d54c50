//! How a board lies in shared memory.

use flint_os::Shared;
use flint_os::sync::Ordering::Relaxed;
use flint_os::sync::{AtomicU64, AtomicUsize};

use super::{CELL_BYTES, SIGNATURE_BITS};
use crate::arena::Apart;
use crate::stock::{BOARD_DEPTH, Size};

#[repr(C, align(64))]
pub struct Cell {
    /// One more than the round of the post. Its store publishes the rest.
    pub counter: AtomicU64,
    pub label: AtomicU64,
    /// The data, or first the number of its chunk.
    pub data: [AtomicU64; CELL_BYTES / 8],
}

/// What one member writes.
#[repr(C, align(128))]
pub struct Desk {
    pub signs: Apart<Signs>,
    pub cells: [Cell; BOARD_DEPTH],
}

#[repr(C)]
pub struct Signs {
    pub released: AtomicUsize,
    /// The members, modulo 64, that may sleep until this one posts or releases. They set their bits.
    pub watchers: AtomicU64,
}

/// One line with two posts of each of two members, each a word of count, length and signature, and
/// a word of data. A line that both write crosses between the caches less often than a line each.
#[repr(C, align(64))]
pub struct Duets(pub [[AtomicU64; 2]; 4]);

// SAFETY: `repr(C)` atomics only. Data is read as bytes only while nobody writes it.
unsafe impl Shared for Desk {}
// SAFETY: as above.
unsafe impl Shared for Duets {}

/// What a cell says of its post: from the lowest bit, its signature, length, lag and reader.
#[derive(Clone, Copy, Default)]
pub struct Label(pub u64);

impl Label {
    /// `lag` is how far the writer's released rounds are behind the post's, or more.
    #[inline(always)]
    pub fn new(signature: u32, len: usize, lag: u64, reader: Option<u32>) -> Self {
        let reader = reader.map_or(0, Self::code);
        Self(u64::from(signature) | (len as u64) << 28 | lag.min(255) << 44 | reader << 52)
    }

    /// Members share a code only at boards of over 2048.
    #[inline(always)]
    fn code(member: u32) -> u64 {
        u64::from(member % 2048 + 2048)
    }

    pub fn signature(self) -> u32 {
        self.0 as u32 % (1 << SIGNATURE_BITS)
    }

    pub fn len(self) -> usize {
        usize::from((self.0 >> 28) as u16)
    }

    /// Whether the post has one reader, who then keeps its chunk.
    pub fn moves(self) -> bool {
        self.0 >> 52 != 0
    }

    /// Whether the writer keeps the post until `member` has released it.
    #[inline(always)]
    pub fn admits(self, member: u32) -> bool {
        !self.moves() || self.0 >> 52 == Self::code(member)
    }

    /// A count of rounds that the writer of `round` has released.
    pub fn released(self, round: u64) -> u64 {
        match (self.0 >> 44) as u8 {
            255 => 0,
            lag => round.saturating_sub(lag.into()),
        }
    }
}

#[inline(always)]
pub fn duet_index(member: u32, count: u32) -> usize {
    (member % 2 * 2 + count % 2) as usize
}

#[inline(always)]
pub fn chunk_of(cell: &Cell) -> Option<(Size, usize)> {
    let len = Label(cell.label.load(Relaxed)).len();
    (len > CELL_BYTES).then(|| (Size::of(len), cell.data[0].load(Relaxed) as usize))
}
