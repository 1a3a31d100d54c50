//! Runs a copy program, in either direction, over any byte range of its packed stream.
//!
//! Every function here and below has one contract. The typed bytes that it is to copy at `base` are
//! valid, so is `stream` for as many, and the two do not overlap. `PACK` writes the stream;
//! otherwise the typed bytes are written. `base` itself need not point at anything. No other byte
//! is read or written, and of two writes to one byte the later in the stream wins.

mod blocks;
mod record;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod wide;

use std::ops::Range;

use flint_os::memory::{self, LINE};

use self::blocks::{Blocks, Stride};
pub(crate) use self::record::Record;
use crate::Datatype;
use crate::program::{Form, Program, View};

impl Datatype {
    /// Whether the innermost loop takes only a few bytes from each cache line, as for a column.
    pub fn is_sparse(&self) -> bool {
        let (mut item, mut stride) = (&self.0.map.program, self.extent());
        while let Some(shape) = &item.shape {
            let Form::Strided { stride: step, item: inner, .. } = &shape.form else { return false };
            (item, stride) = (inner, *step);
        }
        item.size <= LINE / 4 && stride.unsigned_abs() >= LINE
    }

    /// Works out now what the first copy would, so that no copy allocates.
    pub fn prepare_copies(&self) {
        prepare(&self.0.map.program, true);
    }
}

/// Flattens each record that [`repeated`] may meet.
fn prepare(program: &Program, is_repeated: bool) {
    let Some(shape) = &program.shape else { return };
    if is_repeated {
        Record::of(shape, program.size);
    }
    match &shape.form {
        Form::Strided { item, .. } => prepare(item, true),
        Form::Indexed { item, .. } => prepare(item, false),
        Form::Sequence(parts) => parts.iter().for_each(|part| prepare(&part.program, false)),
        Form::Runs(_) => {}
    }
}

/// Copies bytes `skip..skip + len` of the stream of items that lie `stride` apart.
/// `item` is not empty.
#[inline(always)]
pub(crate) unsafe fn strided<const PACK: bool>(
    item: &Program,
    stride: isize,
    base: *mut u8,
    skip: usize,
    stream: *mut u8,
    len: usize,
) {
    let item = item.view();
    // SAFETY: the caller's range, of which `split` picks the whole items.
    unsafe {
        if skip == 0 && len == item.size {
            return whole::<PACK>(item, base, stream);
        }
        let find = |bytes| if bytes == 0 { (0, 0) } else { (bytes / item.size, bytes % item.size) };
        let middle = |items: Range<usize>, stream| {
            repeated::<PACK>(item.nth(items.start, stride), items.len(), stride, base, stream);
        };
        split::<PACK>(
            [find(skip), find(skip + len)],
            |at| item.nth(at, stride),
            middle,
            base,
            stream,
            len,
        );
    }
}

/// Copies `len` bytes between two places, each given as a part's index and a byte of that part:
/// the rest of one part, whole parts by `middle`, and the start of another.
#[inline(always)]
unsafe fn split<'a, const PACK: bool>(
    [(mut first, within), (last, tail)]: [(usize, usize); 2],
    part: impl Fn(usize) -> View<'a>,
    middle: impl FnOnce(Range<usize>, *mut u8),
    base: *mut u8,
    stream: *mut u8,
    len: usize,
) {
    let mut head = 0;
    // SAFETY: the head, the middle and the tail partition the caller's range.
    unsafe {
        if within != 0 {
            let item = part(first);
            head = len.min(item.size - within);
            partial::<PACK>(item, base, within, stream, head);
            first += 1;
        }
        if first < last {
            middle(first..last, stream.add(head));
        }
        if first <= last && tail != 0 {
            partial::<PACK>(part(last), base, 0, stream.add(len - tail), tail);
        }
    }
}

/// Copies bytes `skip..skip + len` of one item.
#[inline(never)]
unsafe fn partial<const PACK: bool>(
    item: View<'_>,
    base: *mut u8,
    skip: usize,
    stream: *mut u8,
    len: usize,
) {
    let base = base.wrapping_offset(item.offset);
    // SAFETY: the caller's range, of which `split` picks the whole parts.
    unsafe {
        let Some(form) = item.shape.map(|shape| &shape.form) else {
            return run::<PACK>(base.wrapping_add(skip), stream, len);
        };
        let ends = [form.find(skip), form.find(skip + len)];
        let middle = |range, stream| parts::<PACK>(form, range, base, stream);
        split::<PACK>(ends, |at| form.part(at), middle, base, stream, len);
    }
}

#[inline(always)]
unsafe fn whole<const PACK: bool>(item: View<'_>, base: *mut u8, stream: *mut u8) {
    let base = base.wrapping_offset(item.offset);
    // SAFETY: either way this is the caller's item.
    unsafe {
        match item.shape {
            None => run::<PACK>(base, stream, item.size),
            Some(shape) => parts::<PACK>(&shape.form, 0..shape.form.parts(), base, stream),
        }
    }
}

/// Copies whole items one after another.
#[inline(never)]
unsafe fn each<'a, const PACK: bool>(
    items: impl Iterator<Item = View<'a>>,
    base: *mut u8,
    mut stream: *mut u8,
) {
    for item in items {
        // SAFETY: this is the caller's next item.
        unsafe { whole::<PACK>(item, base, stream) };
        stream = stream.wrapping_add(item.size);
    }
}

unsafe fn parts<const PACK: bool>(
    form: &Form,
    range: Range<usize>,
    base: *mut u8,
    stream: *mut u8,
) {
    // SAFETY: each arm copies the parts in the caller's range.
    unsafe {
        match form {
            Form::Strided { stride, item, .. } => {
                let first = item.view().nth(range.start, *stride);
                repeated::<PACK>(first, range.len(), *stride, base, stream);
            }
            Form::Indexed { offsets, item: Program { size, shape: None, .. } } => {
                Blocks::row(*size, &offsets[range]).copy::<PACK>(base, stream);
            }
            Form::Runs(runs) => {
                let start = form.bytes_before(range.start) as u32;
                blocks::ragged::<PACK>(&runs[range], start, base, stream);
            }
            _ => each::<PACK>(range.map(|at| form.part(at)), base, stream),
        }
    }
}

/// Copies `count` whole items that lie `stride` apart, in one loop nest where their shape allows.
#[inline(always)]
unsafe fn repeated<const PACK: bool>(
    item: View<'_>,
    count: usize,
    stride: isize,
    base: *mut u8,
    stream: *mut u8,
) {
    let first = base.wrapping_offset(item.offset);
    // SAFETY: each way copies the caller's items.
    unsafe {
        let Some(shape) = item.shape else {
            return blocks::strided::<PACK>(item.size, Stride { count, stride }, first, stream);
        };
        if let Some(record) = Record::of(shape, item.size).filter(|it| it.fits_within(stride)) {
            return record.copy::<PACK>(Stride { count, stride }, first, stream);
        }
        match shape.form {
            Form::Strided {
                count: inner,
                stride: step,
                item: Program { size, shape: None, .. },
            } => {
                let row = Blocks::row(size, Stride { count: inner, stride: step });
                Blocks { rows: Stride { count, stride }, ..row }.copy::<PACK>(first, stream);
            }
            _ => each::<PACK>((0..count).map(|at| item.nth(at, stride)), base, stream),
        }
    }
}

#[inline(always)]
pub(crate) unsafe fn run<const PACK: bool>(typed: *mut u8, stream: *mut u8, len: usize) {
    let (from, to) = direct::<PACK>(typed, stream);
    // SAFETY: the module's contract.
    unsafe { memory::copy(from, to, len) }
}

/// The source and the destination.
#[inline(always)]
fn direct<const PACK: bool>(typed: *mut u8, stream: *mut u8) -> (*mut u8, *mut u8) {
    if PACK { (typed, stream) } else { (stream, typed) }
}
