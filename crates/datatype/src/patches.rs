//! A range of the packed stream as few two-dimensional copies, for engines that know nothing else.
#![forbid(unsafe_code)]

use std::ops::Range;

use crate::Datatype;
use crate::program::{Form, View};

/// Equal runs that lie evenly apart, both in the typed buffer and in its packed stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    /// The first run's distance from the base address.
    pub typed: isize,
    /// Its place in the packed stream.
    pub packed: usize,
    /// The bytes in a run, at least one.
    pub width: usize,
    /// The number of runs, at least one.
    pub rows: usize,
    /// The distance between runs in the typed buffer, which may be anything.
    pub typed_pitch: isize,
    /// Their distance in the packed stream, which is at least the width.
    pub packed_pitch: usize,
}

impl Patch {
    /// A single run.
    pub fn run(typed: isize, packed: usize, width: usize) -> Self {
        Self { typed, packed, width, rows: 1, typed_pitch: width as isize, packed_pitch: width }
    }

    /// One of its runs.
    pub fn row(&self, index: usize) -> Self {
        let typed = self.typed.wrapping_add(self.typed_pitch.wrapping_mul(index as isize));
        Self::run(typed, self.packed + index * self.packed_pitch, self.width)
    }

    /// Takes in a run that lengthens the only one or is the next row, and says whether it did.
    fn absorb(&mut self, next: &Self) -> bool {
        let distance = next.typed.wrapping_sub(self.typed);
        let is_second = self.rows == 1 && next.rows == 1 && next.packed == self.packed + self.width;
        if is_second && distance == self.width as isize {
            *self = Self::run(self.typed, self.packed, self.width + next.width);
        } else if is_second && next.width == self.width {
            (self.rows, self.typed_pitch) = (2, distance);
        } else if self.rows > 1 && self.row(self.rows) == *next {
            self.rows += 1;
        } else {
            return false;
        }
        true
    }
}

impl Datatype {
    /// Visits patches that together are exactly `range` of the packed stream of consecutive items.
    pub fn for_each_patch<E>(
        &self,
        range: Range<usize>,
        visit: impl FnMut(Patch) -> Result<(), E>,
    ) -> Result<(), E> {
        self.walk(Walk { range, in_order: false, pending: None, visit })
    }

    /// Like [`for_each_patch`](Self::for_each_patch), but each patch is a range of the packed
    /// stream, and follows the last.
    pub fn for_each_patch_in_order<E>(
        &self,
        range: Range<usize>,
        visit: impl FnMut(Patch) -> Result<(), E>,
    ) -> Result<(), E> {
        self.walk(Walk { range, in_order: true, pending: None, visit })
    }

    fn walk<E>(&self, mut walk: Walk<impl FnMut(Patch) -> Result<(), E>>) -> Result<(), E> {
        if !walk.range.is_empty() {
            let count = walk.range.end.div_ceil(self.size());
            walk.repeated(self.0.map.program.view(), count, self.extent(), 0)?;
        }
        walk.pending.map_or(Ok(()), walk.visit)
    }
}

struct Walk<F> {
    range: Range<usize>,
    in_order: bool,
    pending: Option<Patch>,
    visit: F,
}

/// Each method takes items that overlap the range, and where they start in the packed stream.
impl<E, F: FnMut(Patch) -> Result<(), E>> Walk<F> {
    fn emit(&mut self, patch: Patch) -> Result<(), E> {
        if self.pending.as_mut().is_some_and(|pending| pending.absorb(&patch)) {
            return Ok(());
        }
        self.pending.replace(patch).map_or(Ok(()), &mut self.visit)
    }

    /// The part of the range within `size` bytes at `packed`, counted from there.
    fn clip(&self, packed: usize, size: usize) -> Range<usize> {
        self.range.start.saturating_sub(packed)..size.min(self.range.end - packed)
    }

    fn item(&mut self, item: View<'_>, packed: usize) -> Result<(), E> {
        let Range { start, end } = self.clip(packed, item.size);
        match item.shape.map(|shape| &shape.form) {
            None => {
                let typed = item.offset.wrapping_add_unsigned(start);
                self.emit(Patch::run(typed, packed + start, end - start))
            }
            Some(Form::Strided { count, stride, item: inner }) => {
                self.repeated(inner.view().moved(item.offset), *count, *stride, packed)
            }
            Some(form) => (form.find(start).0..=form.find(end - 1).0).try_for_each(|index| {
                self.item(form.part(index).moved(item.offset), packed + form.bytes_before(index))
            }),
        }
    }

    fn repeated(
        &mut self,
        item: View<'_>,
        count: usize,
        stride: isize,
        packed: usize,
    ) -> Result<(), E> {
        let Range { start, end } = self.clip(packed, count * item.size);
        let whole = start.div_ceil(item.size)..end / item.size;
        let each = |walk: &mut Self, mut items: Range<usize>| {
            items.try_for_each(|at| walk.item(item.nth(at, stride), packed + at * item.size))
        };
        let touched = start / item.size..end.div_ceil(item.size);
        let most_runs = if self.in_order { 1 } else { whole.len() };
        if whole.len() < 2 || most_runs < item.run_count() {
            return each(self, touched);
        }
        // Many items of few runs: each run of the item is a patch, with a row in every item.
        each(self, touched.start..whole.start)?;
        let mut at = packed + whole.start * item.size;
        for (typed, width) in item.nth(whole.start, stride).runs(0) {
            let (rows, typed_pitch, packed_pitch) = (whole.len(), stride, item.size);
            self.emit(Patch { typed, packed: at, width, rows, typed_pitch, packed_pitch })?;
            at += width;
        }
        each(self, whole.end..touched.end)
    }
}
