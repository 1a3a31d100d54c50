//! An *order* tells an aggregator which bytes of a window a rank has or wants.

use std::ops::Range;

use flint_core::{Result, Tag};

use crate::scratch::Scratch;
use crate::transfer::Part;
use crate::view::Rows;

pub const ORDER: Tag = Tag(0);
/// The packed bytes of an order that has any.
pub const DATA: Tag = Tag(1);

/// Four numbers of 32 bits, which suffice inside a window.
const ENTRY: usize = 16;

/// The range of a part's stream that lies in `extent`. It starts at `from` or later.
pub fn share(part: Part<'_>, extent: &Range<u64>, from: usize) -> Range<usize> {
    let Range { start, end } = part.range();
    let first = match start + from {
        first if first == end || part.view.offset_of(first) >= extent.start => first,
        first => part.view.first_from(extent.start, first..end),
    };
    let last = end.min(first + (extent.end - extent.start) as usize);
    first - start..part.view.first_from(extent.end, first..last) - start
}

/// The order for a share of the window that starts at `origin`.
pub fn encode(part: Part<'_>, share: &Range<usize>, origin: u64) -> Result<Scratch> {
    let mut entries = Vec::new();
    part.view.for_each(part.start + share.start..part.start + share.end, |rows| {
        let pitch = if rows.count > 1 { rows.pitch } else { rows.width };
        let numbers = [(rows.start - origin) as usize, rows.width, rows.count, pitch];
        entries.push(numbers.map(|number| (number as u32).to_ne_bytes()));
    });
    let mut order = Scratch::new(entries.len() * ENTRY)?;
    order.copy_from_slice(entries.as_flattened().as_flattened());
    Ok(order)
}

pub fn decode(order: &[u8], origin: u64) -> impl Iterator<Item = Rows> {
    order.as_chunks::<4>().0.as_chunks::<4>().0.iter().map(move |entry| {
        let [start, width, count, pitch] = entry.map(|number| u32::from_ne_bytes(number) as usize);
        Rows { start: origin + start as u64, width, count, pitch }
    })
}

pub fn bytes_in(order: &[u8]) -> usize {
    decode(order, 0).map(Rows::bytes).sum()
}
