//! The blocks of a collective's buffer, and the checks that they fit it.

use std::ops::Range;

use flint_core::{self as core, Buffer};

use crate::data::Span;
use crate::{Error, ErrorClass, Plain, Result};

/// Where one rank's block lies in the buffer of a `_varying` collective.
///
/// A `usize` is its number of items, which follow those of the block before. A `Range<usize>` is
/// its place. Blocks that are written must not overlap.
pub trait Block: sealed::Block {}

impl Block for usize {}
impl Block for Range<usize> {}

mod sealed {
    use std::ops::Range;

    pub trait Block: 'static {
        /// The items of a block that follows `end`, unless they are beyond any buffer.
        fn after(&self, end: usize) -> Option<Range<usize>>;
    }

    impl Block for usize {
        #[inline(always)]
        fn after(&self, end: usize) -> Option<Range<usize>> {
            Some(end..end.checked_add(*self)?)
        }
    }

    impl Block for Range<usize> {
        #[inline(always)]
        fn after(&self, _: usize) -> Option<Range<usize>> {
            (self.start <= self.end).then(|| self.clone())
        }
    }
}

/// One buffer of a collective, which core can take as its [`core::Blocks`].
pub(super) trait Side {
    /// # Safety
    /// As for [`Span::buffer`], and it is called only once.
    unsafe fn blocks(&mut self) -> core::Blocks<'_>;
}

/// `count` blocks of one size, or a buffer that this rank does not use.
pub(super) struct Even<T>(Option<Span<T>>, u32);

impl<T: Plain> Even<T> {
    pub const NONE: Self = Self(None, 1);

    #[inline(always)]
    pub fn one(span: Option<Span<T>>) -> Self {
        Self(span, 1)
    }

    /// `count` blocks, each of `len` items if that is known.
    #[inline(always)]
    pub fn split(name: &str, span: Span<T>, count: u32, len: Option<usize>) -> Result<Self> {
        #[cold]
        fn misfit(name: &str, has: usize, count: u32, len: Option<usize>) -> Error {
            let blocks = len.map_or("one size".into(), |len| format!("{len} each"));
            let message = format!("{name} has {has} items, but needs {count} blocks of {blocks}");
            Error::new(ErrorClass::Count, message)
        }
        let fits = match len {
            Some(len) => len.checked_mul(count as usize) == Some(span.len),
            None => span.len.is_multiple_of(count as usize),
        };
        match fits {
            true => Ok(Self(Some(span), count.max(1))),
            false => Err(misfit(name, span.len, count, len)),
        }
    }
}

impl<T: Plain> Side for Even<T> {
    #[inline(always)]
    unsafe fn blocks(&mut self) -> core::Blocks<'_> {
        match self.0 {
            // SAFETY: by the contract.
            Some(span) => core::Blocks::Even { all: unsafe { span.buffer() }, count: self.1 },
            None => core::Blocks::NONE,
        }
    }
}

/// Blocks that lie where a list says. The list is the caller's, which core reads at the start.
pub(super) struct Listed<T, B> {
    first: *mut T,
    is_on_device: bool,
    rest: *const [B],
    end: usize,
}

impl<T: Plain, B: Block> Listed<T, B> {
    /// Checks that the list has `count` blocks inside `span`, and apart if they are `written`.
    #[inline]
    pub fn new(name: &str, span: Span<T>, list: &[B], count: u32, written: bool) -> Result<Self> {
        if span.shape.is_some() {
            return Err(misfit(name, format_args!("is strided; copy it to a slice for this call")));
        } else if list.len() != count as usize {
            return Err(misfit(name, format_args!("has {} blocks, but needs {count}", list.len())));
        }
        let (mut end, mut is_in_order) = (0, true);
        for (index, block) in list.iter().enumerate() {
            let Some(range) = block.after(end).filter(|range| range.end <= span.len) else {
                let len = span.len;
                return Err(misfit(
                    name,
                    format_args!("has {len} items; block {index} is outside"),
                ));
            };
            (is_in_order, end) = (is_in_order && end <= range.start, range.end);
        }
        if written && !is_in_order {
            refuse_overlap(name, list.iter().filter_map(|block| block.after(0)).collect())?;
        }
        Ok(Self { first: span.first, is_on_device: span.on_device.is_some(), rest: list, end: 0 })
    }
}

/// The number of items in a block of a list that has passed its checks.
#[inline]
pub(super) fn len_of(list: &[impl Block], index: u32) -> usize {
    list[index as usize].after(0).map_or(0, |range| range.len())
}

fn refuse_overlap(name: &str, mut ranges: Vec<Range<usize>>) -> Result<()> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_unstable_by_key(|range| range.start);
    match ranges.windows(2).find(|pair| pair[0].end > pair[1].start) {
        Some([a, b]) => {
            Err(misfit(name, format_args!("has blocks {a:?} and {b:?}, which overlap")))
        }
        _ => Ok(()),
    }
}

#[cold]
fn misfit(name: &str, complaint: std::fmt::Arguments<'_>) -> Error {
    Error::new(ErrorClass::Buffer, format!("{name} {complaint}"))
}

/// Only [`Side::blocks`] hands it out.
impl<T: Plain, B: Block> Iterator for Listed<T, B> {
    type Item = core::Result<Buffer>;

    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: the call borrows the list, and is issued as soon as it is described.
        let (block, rest) = unsafe { &*self.rest }.split_first()?;
        let range = block.after(self.end)?;
        (self.rest, self.end) = (rest, range.end);
        let first = self.first.wrapping_add(range.start);
        let items = Span::of(std::ptr::slice_from_raw_parts(first, range.len()));
        // SAFETY: by the contract of `blocks`, since `new` has found the range inside the buffer.
        let buffer = unsafe { items.buffer() };
        Some(if cfg!(feature = "cudarc") && self.is_on_device {
            buffer.located()
        } else {
            Ok(buffer)
        })
    }
}

impl<T: Plain, B: Block> Side for Option<Listed<T, B>> {
    #[inline(always)]
    unsafe fn blocks(&mut self) -> core::Blocks<'_> {
        self.as_mut().map_or(core::Blocks::NONE, |listed| core::Blocks::Listed(listed))
    }
}

/// Fails unless two lengths that the call ties together are equal.
#[inline(always)]
pub(crate) fn same_len(names: [&str; 2], lens: [usize; 2]) -> Result<()> {
    #[cold]
    fn differ([a, b]: [&str; 2], [m, n]: [usize; 2]) -> Error {
        Error::new(ErrorClass::Count, format!("{a} has {m} items and {b} {n}, but they must agree"))
    }
    if lens[0] == lens[1] { Ok(()) } else { Err(differ(names, lens)) }
}
