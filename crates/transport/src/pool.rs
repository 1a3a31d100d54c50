//! The chunks that carry one endpoint's bulk data, shared among all its peers.

use flint_os::sync::AtomicUsize;
use flint_os::sync::Ordering::Acquire;

use crate::arena::Arena;

/// The longest payload of a record. Short enough that writer and reader overlap early.
pub const CHUNK: usize = 8 << 10;

pub(crate) const POOL_BYTES: usize = 1 << 20;

/// An endpoint's chunks. A link that finds none free goes on through its ring, so a peer that sits
/// on them slows the others and never stops them.
pub struct Pool {
    free: Vec<usize>,
    lent: Vec<Loan>,
}

/// A chunk is back when its ring's reader has consumed the record that names it.
struct Loan {
    chunk: usize,
    consumed: &'static AtomicUsize,
    until: usize,
}

impl Pool {
    pub(crate) fn new(arena: &Arena) -> Self {
        let start = arena.allocate(POOL_BYTES);
        Self { free: (start..start + POOL_BYTES).step_by(CHUNK).rev().collect(), lent: Vec::new() }
    }

    /// Whether chunks for `bytes` are free.
    #[inline]
    pub fn has_room(&mut self, bytes: usize) -> bool {
        if self.free.len() * CHUNK < bytes {
            self.reclaim();
        }
        self.free.len() * CHUNK >= bytes
    }

    /// The offset of a chunk, which comes back when `consumed` reaches `until`.
    #[inline]
    pub(crate) fn lend(&mut self, consumed: &'static AtomicUsize, until: usize) -> Option<usize> {
        self.has_room(CHUNK);
        let chunk = self.free.pop()?;
        self.lent.push(Loan { chunk, consumed, until });
        Some(chunk)
    }

    fn reclaim(&mut self) {
        let still_free = self.free.len();
        // Pairs with the release in `Ring::report`.
        let back = self.lent.extract_if(.., |loan| loan.consumed.load(Acquire) >= loan.until);
        self.free.extend(back.map(|loan| loan.chunk));
        // Oldest first keeps addresses rising, which the hardware prefetcher follows.
        self.free[still_free..].reverse();
    }
}
