//! Cuts the cache domains into *groups*: the largest nodes of the canonical tree that lie within
//! one domain and are not too large. Two domains of 6 ranks give `0..4`, `4..6`, `6..8` and `8..12`.

use std::ops::Range;

use crate::Layout;
use crate::algorithms::fold::halves;

/// The most ranks in a group.
pub const GROUP_RANKS: usize = 16;
/// Up to this many ranks, one hop from each to each beats three through leaders: within one domain,
/// and across several.
const FLAT_RANKS: [u32; 2] = [32, 8];

pub fn group_of(layout: &Layout, rank: u32) -> Range<u32> {
    let later = layout.domain_starts.partition_point(|&start| start <= rank);
    let start = later.checked_sub(1).map_or(0, |index| layout.domain_starts[index]);
    let end = layout.domain_starts.get(later).copied().unwrap_or(layout.size);
    let mut node = 0..layout.size;
    while node.len() > GROUP_RANKS || node.start < start || node.end > end {
        let (lower, upper) = halves(&node);
        node = if rank < upper.start { lower } else { upper };
    }
    node
}

pub fn groups(layout: &Layout) -> impl Iterator<Item = Range<u32>> {
    let from = |rank| (rank < layout.size).then(|| group_of(layout, rank));
    std::iter::successors(from(0), move |group| from(group.end))
}

/// Whether there are many ranks, and far fewer leaders.
pub fn gains_from_groups(layout: &Layout) -> bool {
    layout.size > FLAT_RANKS[usize::from(!layout.domain_starts.is_empty())]
        && groups(layout).count() <= layout.size as usize / 2
}
