//! Which bytes a buffer has, exactly: types with gaps may interleave.

use std::ops::Range;
use std::sync::Arc;

use flint_datatype::Datatype;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Items;

/// A buffer of more runs is not examined.
const MOST_RUNS: usize = 1 << 18;
/// What is remembered is forgotten when it comes to this many runs or answers.
const MEMORY: usize = 1 << 20;
/// What a shape costs beyond its runs, with the datatype that it keeps alive.
const RUNS_PER_SHAPE: usize = 1024;

/// The bytes of some items, as offsets from their address.
pub struct Shape {
    /// Ascending, and apart.
    pub runs: Vec<Range<isize>>,
    /// Whether the items have some byte twice.
    pub overlaps_itself: bool,
}

#[derive(Default)]
pub struct Shapes {
    /// By the address of the type, which its clone keeps from being reused, and the count.
    known: FxHashMap<(usize, usize), (Datatype, Arc<Shape>)>,
    /// The addresses of two known shapes, and a distance at which they do not meet.
    apart: FxHashSet<(usize, usize, isize)>,
    weight: usize,
}

impl Items {
    /// From the lowest address of its data to just past the highest, unless it has none.
    pub(crate) fn bounds(&self) -> Option<Range<isize>> {
        let (datatype, last) = (&self.datatype, self.count.checked_sub(1)? as isize);
        let first = (self.address as isize).checked_add(datatype.true_lower_bound())?;
        let reach = last.checked_mul(datatype.extent())?;
        let end = first.checked_add(datatype.true_extent())?.checked_add(reach.max(0))?;
        (datatype.size() > 0).then_some(first.checked_add(reach.min(0))?..end)
    }

    pub(crate) fn is_dense(&self) -> bool {
        self.datatype.dense_offset(self.count).is_some()
    }
}

impl Shape {
    fn new(datatype: &Datatype, count: usize) -> Self {
        let item = Vec::from_iter(datatype.runs_from(0));
        let mut pieces = Vec::with_capacity(item.len() * count);
        for index in 0..count as isize {
            let at = |offset: isize| offset.wrapping_add(index.wrapping_mul(datatype.extent()));
            pieces.extend(item.iter().map(|&(it, len)| at(it)..at(it).wrapping_add_unsigned(len)));
        }
        pieces.sort_unstable_by_key(|piece| piece.start);
        let mut overlaps_itself = false;
        pieces.dedup_by(|piece, run| {
            overlaps_itself |= piece.start < run.end;
            (piece.start <= run.end).then(|| run.end = run.end.max(piece.end)).is_some()
        });
        Self { runs: pieces, overlaps_itself }
    }
}

impl Shapes {
    /// The shape of items with gaps, unless it has over `most` runs.
    pub fn of(&mut self, datatype: &Datatype, count: usize, most: usize) -> Option<Arc<Shape>> {
        let runs = datatype.runs_within(datatype.size()).0.checked_mul(count)?;
        let key = (std::ptr::from_ref(datatype.recipe()).addr(), count);
        (1..=most).contains(&runs).then(|| {
            let new = || {
                self.weight += runs + RUNS_PER_SHAPE;
                (datatype.clone(), Shape::new(datatype, count).into())
            };
            self.known.entry(key).or_insert_with(new).1.clone()
        })
    }

    /// Bounds the memory.
    pub fn tidy(&mut self) {
        if self.weight + self.apart.len() > MEMORY {
            *self = Self::default();
        }
    }

    /// The address of a byte that both buffers have, if one is known.
    pub fn common_byte(&mut self, first: &Items, second: &Items) -> Option<isize> {
        let (a, b) = (first.bounds()?, second.bounds()?);
        let both = Some(a.start.max(b.start)..a.end.min(b.end)).filter(|it| !it.is_empty())?;
        let mut shape = |it: &Items| self.of(&it.datatype, it.count, MOST_RUNS);
        let (base, other) = (first.address as isize, second.address as isize);
        match (first.is_dense(), second.is_dense()) {
            (true, true) => Some(both.start),
            (true, false) => meet(&shape(second)?.runs, &[both], -other).map(|it| it + other),
            (false, true) => meet(&shape(first)?.runs, &[both], -base).map(|it| it + base),
            (false, false) => {
                let (a, b, distance) = (shape(first)?, shape(second)?, other - base);
                let key = (Arc::as_ptr(&a).addr(), Arc::as_ptr(&b).addr(), distance);
                if self.apart.contains(&key) {
                    return None;
                }
                let byte = meet(&a.runs, &b.runs, distance);
                if byte.is_none() {
                    self.apart.insert(key);
                }
                byte.map(|it| it + base)
            }
        }
    }
}

/// The lowest offset in both lists of runs, after the second has moved by `distance`.
fn meet(mut runs: &[Range<isize>], others: &[Range<isize>], distance: isize) -> Option<isize> {
    others.iter().find_map(|other| {
        let (start, end) = (other.start + distance, other.end + distance);
        runs = &runs[runs.partition_point(|run| run.end <= start)..];
        Some(runs.first()?.start.max(start)).filter(|&byte| byte < end)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use flint_core::Buffer;
    use flint_datatype::Predefined;
    use proptest::prelude::*;

    use super::*;

    /// (address, count, blocks, length, stride), in bytes.
    type Vector = (usize, usize, usize, usize, isize);

    fn vector() -> impl Strategy<Value = Vector> {
        (1000..1030_usize, 0..3_usize, 1..4_usize, 1..4_usize, -8..9_isize)
    }

    fn spell((address, count, blocks, length, stride): Vector) -> (Items, Vec<isize>) {
        let datatype =
            Datatype::predefined(Predefined::Byte).vector(blocks, length, stride).unwrap();
        let starts = (0..count as isize).flat_map(|item| {
            let first = address as isize + item * datatype.extent();
            (0..blocks as isize).map(move |block| first + block * stride)
        });
        let bytes = starts.flat_map(|start| start..start + length as isize).collect();
        (Items { address, count, datatype, buffer: Buffer::EMPTY }, bytes)
    }

    proptest! {
        #[test]
        fn buffers_meet_exactly_where_their_bytes_do(first in vector(), second in vector()) {
            let (mut shapes, (first, a), (second, b)) = (Shapes::default(), spell(first), spell(second));
            let distinct = BTreeSet::from_iter(a.iter().copied());
            let expected = b.into_iter().filter(|byte| distinct.contains(byte)).min();
            for _ in 0..2 {
                prop_assert_eq!(shapes.common_byte(&first, &second), expected);
            }
            let shape = shapes.of(&first.datatype, first.count, MOST_RUNS);
            prop_assert_eq!(shape.is_some_and(|it| it.overlaps_itself), distinct.len() < a.len());
        }
    }
}
