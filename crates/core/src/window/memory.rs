//! The application's memory that other processes on the host can map, so that windows over it are direct.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::ops::Range;
use std::sync::{Mutex, Once};

use flint_os::{Block, Mapping, Segment, page_size, process};

use crate::Runtime;
use crate::runtime::locked;

/// A smaller allocation is not worth whole pages and a mapping.
const SMALLEST: usize = 32 << 10;
/// Each allocation takes a mapping, and a process that has no more of those cannot even `malloc`.
const MOST_LIVE: usize = 1 << 14;
/// Freed allocations stay at hand up to this many, and this many bytes, since new pages are slow to touch.
const MOST_SPARE: (usize, usize) = (16, 32 << 20);

static HEAP: Mutex<Heap> = Mutex::new(Heap { live: BTreeMap::new(), spare: VecDeque::new() });

struct Heap {
    /// By address.
    live: BTreeMap<usize, Allocation>,
    /// Oldest first.
    spare: VecDeque<Allocation>,
}

struct Allocation {
    mapping: Mapping,
    block: Block<'static>,
}

/// Some of another process's shareable memory, mapped here.
pub(super) struct View {
    mapping: Mapping,
    /// The bytes in front, on the first page.
    lead: usize,
}

impl View {
    /// Of `len` bytes, for which [`offset_of`] has given `offset`.
    pub fn of(segment: &Segment, offset: u64, len: usize) -> io::Result<Self> {
        let lead = offset as usize % page_size();
        Ok(Self { mapping: segment.view(offset - lead as u64, lead + len, 1)?, lead })
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.mapping.start().expose_provenance() + self.lead
    }
}

/// Shareable memory at a multiple of `alignment`, unless private memory serves as well or there is none.
pub fn allocate_shareable(
    runtime: &'static Runtime,
    bytes: usize,
    alignment: usize,
) -> Option<*mut u8> {
    static FORKS: Once = Once::new();
    if bytes < SMALLEST || runtime.arena.ranks() == 1 {
        return None;
    }
    FORKS.call_once(|| process::after_fork_in_child(copy_into_child));
    let suits = |Allocation { mapping, .. }: &Allocation| {
        (bytes..bytes.saturating_add(bytes / 4)).contains(&mapping.size())
            && mapping.start().addr().is_multiple_of(alignment)
    };
    let mut heap = locked(&HEAP);
    if heap.live.len() >= MOST_LIVE {
        return None;
    }
    let spare = heap.spare.iter().rposition(suits).and_then(|index| heap.spare.remove(index));
    let allocation = spare.or_else(|| {
        let segment = runtime.arena.segment();
        let block = segment.reserve(bytes).ok()?;
        Some(Allocation { mapping: segment.view(block.offset(), bytes, alignment).ok()?, block })
    })?;
    let start = allocation.mapping.start();
    heap.live.insert(start.addr(), allocation);
    Some(start)
}

/// Frees the memory at `address` if it came from [`allocate_shareable`], and says whether it did.
///
/// # Safety
/// Nothing uses that memory any more.
pub unsafe fn free_shareable(address: usize) -> bool {
    if !address.is_multiple_of(page_size()) {
        return false;
    }
    let mut heap = locked(&HEAP);
    let Some(allocation) = heap.live.remove(&address) else { return false };
    if allocation.mapping.size() <= MOST_SPARE.1 {
        heap.spare.push_back(allocation);
    }
    let bytes =
        |spare: &VecDeque<Allocation>| spare.iter().map(|it| it.mapping.size()).sum::<usize>();
    while heap.spare.len() > MOST_SPARE.0 || bytes(&heap.spare) > MOST_SPARE.1 {
        heap.spare.pop_front();
    }
    true
}

/// Where these addresses start in the arena's file, if they are all in one shareable allocation.
pub(super) fn offset_of(range: Range<usize>) -> Option<u64> {
    let heap = locked(&HEAP);
    let (start, Allocation { mapping, block }) = heap.live.range(..=range.start).next_back()?;
    (range.end - start <= mapping.size()).then(|| block.offset() + (range.start - start) as u64)
}

/// A child may read its parent's memory, and must not change it.
unsafe extern "C" fn copy_into_child() {
    // The lock may belong to a thread that is gone.
    if let Ok(heap) = HEAP.try_lock() {
        // SAFETY: this runs first thing in the child.
        heap.live.values().for_each(|it| unsafe { it.block.copy_into_child(&it.mapping) });
    }
}
