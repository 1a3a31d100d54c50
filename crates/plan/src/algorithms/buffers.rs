//! Ways to cut up and line up the buffers of a call.

use std::ops::Range;

use crate::{Call, Plan, Sizes, Span};

/// All of a span, for [`Span::part`].
pub const WHOLE: Range<usize> = 0..usize::MAX;

/// The most whole units within `limit` bytes, but at least one.
pub fn whole_units(call: &Call<'_>, limit: usize) -> usize {
    let unit = call.unit.max(1);
    (limit / unit).max(1) * unit
}

/// The operand and the output of a reduction, as far as they are in a window of up to `limit` bytes.
pub fn reduction_window(plan: &mut Plan, call: &Call<'_>, limit: usize) -> (Span, Span) {
    let window = plan.window_of(call.bytes(), whole_units(call, limit));
    (call.operand().part(window.clone()), call.output(0).part(window))
}

/// A run of the `count` near-equal shares of `len` bytes. Shares nest where counts divide.
pub fn shares(len: usize, unit: usize, run: Range<u32>, count: u32) -> Range<usize> {
    let units = (len / unit.max(1)) as u128;
    let start = |share: u32| (units * u128::from(share) / u128::from(count)) as usize * unit;
    start(run.start)..start(run.end)
}

/// Blocks of one size, as one span that begins with `first`.
pub fn run(first: Span, count: usize) -> Span {
    Span { len: first.len * count, ..first }
}

/// Piece `index` of a span that is cut every `len` bytes.
pub fn piece(span: Span, index: usize, len: usize) -> Span {
    span.part(index * len..(index + 1) * len)
}

/// Where a part of this rank's block of an allgather can be read. That is the input, unless it is
/// in place, or shorter than the block and so has to be put there first.
pub fn own_block(plan: &mut Plan, call: &Call<'_>, part: Range<usize>) -> Span {
    let block = call.output(call.layout.rank).part(part.clone());
    let input = if call.in_place { block } else { call.input(0).part(part).part(0..block.len) };
    if input.len == block.len {
        return input;
    }
    plan.copy(input, block);
    block
}

/// A span that holds the bytes of some longer vector from `start` on.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub span: Span,
    pub start: usize,
}

impl Stretch {
    pub fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, span: self.span.part(range) }
    }

    /// Its copy of the bytes that `other` holds too.
    pub fn shared_with(self, other: Self) -> Span {
        let local = |position: usize| position.saturating_sub(self.start);
        self.span.part(local(other.start)..local(other.start + other.span.len))
    }

    pub fn copy_to(self, plan: &mut Plan, to: Self) {
        plan.copy(self.shared_with(to), to.shared_with(self));
    }
}

/// Each of `blocks` with its place in the vector that they make together.
pub fn line_up(
    blocks: impl Iterator<Item = Span> + Clone,
) -> impl Iterator<Item = Stretch> + Clone {
    blocks
        .scan(0, |end, span| Some(Stretch { span, start: std::mem::replace(end, *end + span.len) }))
}

/// A window on the blocks of a reduce-scatter as one vector.
///
/// In place, a result never lies further into the buffer than its operands. So it overwrites nothing
/// of a later window, and may be stored once this window's operands have been read.
pub struct Vector {
    /// This rank's operands.
    pub mine: Span,
    /// Scratch memory for the window, which may be `mine`.
    pub work: Stretch,
    /// This rank's whole result.
    pub output: Stretch,
}

impl Vector {
    /// For member `me` of a group of `count`.
    pub fn window(plan: &mut Plan, call: &Call<'_>, me: u32, count: u32, limit: usize) -> Self {
        let window = plan.window_of(call.input.total(count), whole_units(call, limit));
        let work = Stretch { span: plan.scratch(window.len()), start: window.start };
        let mine = if let Sizes::Even(_) = call.input {
            run(call.input(0), count as usize).part(window)
        } else {
            line_up((0..count).map(|it| call.input(it))).for_each(|it| it.copy_to(plan, work));
            work.span
        };
        let span = call.output(0).part(0..call.input.of(me));
        Self { mine, work, output: Stretch { span, start: call.input.total(me) } }
    }
}
