//! Runs a copy program, in either direction, over any byte range of its packed stream.
//!
//! Every function here has one contract. `stream` is valid for `len` bytes, the typed bytes that
//! the range selects at `base` are valid, and the two do not overlap. `PACK` writes the stream;
//! otherwise the typed bytes are written. `base` itself need not point at anything.

use std::ptr::copy_nonoverlapping;

use crate::program::{Part, Program, Shape};

/// Copies bytes `skip..skip + len` of the stream of items that lie `stride` apart.
/// `item` is not empty.
pub(crate) unsafe fn strided<const PACK: bool>(
    item: &Program,
    stride: isize,
    base: *mut u8,
    skip: usize,
    mut stream: *mut u8,
    mut len: usize,
) {
    let (first, within) = if skip == 0 { (0, 0) } else { (skip / item.size, skip % item.size) };
    let mut base = base.wrapping_offset(stride.wrapping_mul(first as isize));
    // SAFETY: the head, the whole items and the tail partition the caller's range.
    unsafe {
        if within != 0 {
            let head = len.min(item.size - within);
            one::<PACK>(item, base, within, stream, head);
            (base, stream, len) = (base.wrapping_offset(stride), stream.add(head), len - head);
        }
        let (count, tail) = (len / item.size, len % item.size);
        whole_items::<PACK>(item, stride, base, stream, count);
        if tail != 0 {
            let last = base.wrapping_offset(stride.wrapping_mul(count as isize));
            one::<PACK>(item, last, 0, stream.add(len - tail), tail);
        }
    }
}

unsafe fn whole_items<const PACK: bool>(
    item: &Program,
    stride: isize,
    base: *mut u8,
    stream: *mut u8,
    count: usize,
) {
    // With a constant size, the copy of one block is a load and a store.
    macro_rules! each {
        ($size:expr, $start:expr, |$typed:ident, $packed:ident| $copy:expr) => {{
            let (mut $typed, mut $packed) = ($start, stream);
            for _ in 0..count {
                // SAFETY: this is one of the `count` items that the caller selected.
                unsafe { $copy };
                ($typed, $packed) = ($typed.wrapping_offset(stride), $packed.wrapping_add($size));
            }
        }};
    }
    macro_rules! runs {
        ($($size:literal)*) => {{
            let start = base.wrapping_offset(item.offset);
            match item.size {
                $($size => each!($size, start, |at, to| exact::<PACK>(at, to, $size)),)*
                size => each!(size, start, |at, to| run::<PACK>(at, to, size)),
            }
        }};
    }
    match item.shape {
        None => runs!(1 2 4 8 12 16 24 32),
        Some(_) => each!(item.size, base, |at, to| one::<PACK>(item, at, 0, to, item.size)),
    }
}

/// Copies bytes `skip..skip + len` of a single item.
#[inline]
unsafe fn one<const PACK: bool>(
    item: &Program,
    base: *mut u8,
    skip: usize,
    stream: *mut u8,
    len: usize,
) {
    let base = base.wrapping_offset(item.offset);
    // SAFETY: each arm copies exactly the caller's range.
    unsafe {
        match item.shape.as_deref() {
            None => run::<PACK>(base.wrapping_add(skip), stream, len),
            Some(Shape::Strided { stride, item, .. }) => {
                strided::<PACK>(item, *stride, base, skip, stream, len);
            }
            Some(Shape::Sequence(parts, _)) => sequence::<PACK>(parts, base, skip, stream, len),
        }
    }
}

unsafe fn sequence<const PACK: bool>(
    parts: &[Part],
    base: *mut u8,
    skip: usize,
    mut stream: *mut u8,
    mut len: usize,
) {
    let first = if skip == 0 { 0 } else { parts.partition_point(|part| part.start <= skip) - 1 };
    let mut within = skip - parts[first].start;
    for Part { program, .. } in &parts[first..] {
        let take = len.min(program.size - within);
        // SAFETY: these are the next `take` bytes of the caller's range.
        unsafe { one::<PACK>(program, base, within, stream, take) };
        (stream, len, within) = (stream.wrapping_add(take), len - take, 0);
        if len == 0 {
            break;
        }
    }
}

/// Copies a short run as two overlapping words, which is quicker than calling `memcpy`.
#[inline(always)]
pub(crate) unsafe fn run<const PACK: bool>(typed: *mut u8, stream: *mut u8, len: usize) {
    // SAFETY: `word <= len`, so both words lie within the run.
    let both_ends = |word: usize| unsafe {
        exact::<PACK>(typed, stream, word);
        exact::<PACK>(typed.add(len - word), stream.add(len - word), word);
    };
    match len {
        4..8 => both_ends(4),
        8..16 => both_ends(8),
        16..=32 => both_ends(16),
        // SAFETY: the caller's range.
        _ => unsafe { exact::<PACK>(typed, stream, len) },
    }
}

#[inline(always)]
unsafe fn exact<const PACK: bool>(typed: *mut u8, stream: *mut u8, len: usize) {
    let (from, to) = if PACK { (typed, stream) } else { (stream, typed) };
    // SAFETY: the module's contract.
    unsafe { copy_nonoverlapping(from, to, len) }
}
