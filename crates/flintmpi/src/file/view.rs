//! Which items of a file a rank sees.
#![forbid(unsafe_code)]

use std::ops::Range;

use flint_datatype::{Datatype, Layout, Order, Predefined, Subarray};

use crate::plain::item_bytes;
use crate::{Error, ErrorClass, Plain, Result};

/// Some items of a pattern that repeats through a file.
#[derive(Clone, Debug)]
pub struct View(Pattern);

#[derive(Clone, Debug)]
enum Pattern {
    All,
    Region(Subarray),
    Ranges(Vec<Range<usize>>, usize),
}

impl View {
    /// Every item.
    pub const ALL: Self = Self(Pattern::All);

    /// A range along each axis of a grid that has `sizes`, and whose last index runs fastest.
    pub fn region<const AXES: usize>(
        sizes: [usize; AXES],
        ranges: [Range<usize>; AXES],
    ) -> Result<Self> {
        const { assert!(AXES > 0, "a grid has an axis") };
        ranges.iter().zip(sizes).try_for_each(|(range, size)| check(range, 0, size))?;
        let (starts, subsizes) = ranges.iter().map(|range| (range.start, range.len())).unzip();
        Ok(Self(Pattern::Region(Subarray {
            sizes: sizes.into(),
            subsizes,
            starts,
            order: Order::C,
        })))
    }

    /// Ascending ranges of every `period` items.
    pub fn ranges(ranges: impl IntoIterator<Item = Range<usize>>, period: usize) -> Result<Self> {
        let ranges = Vec::from_iter(ranges);
        ranges.iter().try_fold(0, |from, range| check(range, from, period).map(|()| range.end))?;
        Ok(Self(Pattern::Ranges(ranges, period)))
    }

    /// An item and the pattern, as they lie in a file.
    pub(super) fn datatypes<T: Plain>(&self) -> Result<(Datatype, Datatype)> {
        let build = || {
            let item = Datatype::predefined(Predefined::Byte).contiguous(item_bytes::<T>())?;
            let tile = match &self.0 {
                Pattern::All => item.clone(),
                Pattern::Region(region) => item.arranged(Layout::Subarray(region.clone()))?,
                Pattern::Ranges(ranges, period) => {
                    let extent = item.contiguous(*period)?.extent();
                    item.indexed(ranges.iter().map(|it| (it.len(), it.start as isize)))?
                        .resized(0, extent)?
                }
            };
            Ok((item, tile))
        };
        build().map_err(|error: flint_datatype::Error| {
            Error::new(ErrorClass::Arg, format!("view: {error}"))
        })
    }
}

fn check(range: &Range<usize>, from: usize, end: usize) -> Result<()> {
    if from <= range.start && range.start <= range.end && range.end <= end {
        return Ok(());
    }
    Err(Error::new(ErrorClass::Arg, format!("the range {range:?} is not within {from}..{end}")))
}
