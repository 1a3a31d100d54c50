//! The loops over runs. What depends on a run's length is decided outside them.

use std::array;
use std::ptr::copy_nonoverlapping;

use flint_os::memory;

use super::direct;
#[cfg(target_arch = "x86_64")]
use super::wide;
use crate::program::Run;

/// Where the blocks of a row lie.
pub(super) trait Places: Copy {
    fn count(self) -> usize;

    /// # Safety
    /// `index` is below the count.
    unsafe fn offset(self, index: usize) -> isize;

    /// From one block of `size` bytes to the next in the stream.
    #[inline(always)]
    fn step(self, size: usize) -> usize {
        size
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub count: usize,
    pub stride: isize,
}

impl Places for Stride {
    #[inline(always)]
    fn count(self) -> usize {
        self.count
    }

    #[inline(always)]
    unsafe fn offset(self, index: usize) -> isize {
        self.stride.wrapping_mul(index as isize)
    }
}

impl Places for &[i32] {
    #[inline(always)]
    fn count(self) -> usize {
        self.len()
    }

    #[inline(always)]
    unsafe fn offset(self, index: usize) -> isize {
        // SAFETY: the caller's promise.
        unsafe { *self.get_unchecked(index) as isize }
    }
}

/// Rows of runs of one length.
#[derive(Clone, Copy)]
pub(super) struct Blocks<P> {
    pub size: usize,
    pub places: P,
    pub rows: Stride,
}

impl<P: Places> Blocks<P> {
    #[inline(always)]
    pub fn row(size: usize, places: P) -> Self {
        Self { size, places, rows: Stride { count: 1, stride: 0 } }
    }

    #[inline(always)]
    pub unsafe fn copy<const PACK: bool>(&self, base: *mut u8, stream: *mut u8) {
        // SAFETY: the caller's blocks, each as one word or as two that lie within it.
        unsafe {
            match self.size {
                1 => self.words::<PACK, 1, 1>(base, stream),
                2 => self.words::<PACK, 2, 1>(base, stream),
                3 => self.words::<PACK, 2, 2>(base, stream),
                4 => self.words::<PACK, 4, 1>(base, stream),
                5..8 => self.words::<PACK, 4, 2>(base, stream),
                8 => self.words::<PACK, 8, 1>(base, stream),
                9..16 => self.words::<PACK, 8, 2>(base, stream),
                16 => self.words::<PACK, 16, 1>(base, stream),
                17..=32 => self.words::<PACK, 16, 2>(base, stream),
                #[cfg(target_arch = "x86_64")]
                _ if wide::is_available() => wide::blocks::<PACK, P>(self, base, stream),
                33..=64 => self.words::<PACK, 32, 2>(base, stream),
                65..=128 => self.words::<PACK, 64, 2>(base, stream),
                _ => self.long::<PACK>(base, stream),
            }
        }
    }

    /// Calls `copy` with the source and the destination of each block.
    #[inline(always)]
    pub fn each<const PACK: bool, const GROUP: usize>(
        self,
        mut base: *mut u8,
        mut stream: *mut u8,
        copy: impl Fn((*mut u8, *mut u8)),
    ) {
        let count = self.places.count();
        for _ in 0..self.rows.count {
            let mut block = |index| {
                // SAFETY: both loops stay below the count.
                let typed = base.wrapping_offset(unsafe { self.places.offset(index) });
                let next = stream.wrapping_add(self.places.step(self.size));
                direct::<PACK>(typed, std::mem::replace(&mut stream, next))
            };
            // A group's offsets are loaded before its first store. Where speculative store bypass
            // is disabled, each would otherwise wait for the address of the store before it.
            for group in 0..count / GROUP {
                let blocks: [_; GROUP] = array::from_fn(|index| block(group * GROUP + index));
                for block in blocks {
                    copy(block);
                }
            }
            (count / GROUP * GROUP..count).for_each(|index| copy(block(index)));
            base = base.wrapping_offset(self.rows.stride);
        }
    }

    /// Copies each block as its first `WORD` bytes and, with two `ENDS`, its last.
    #[inline(never)]
    unsafe fn words<const PACK: bool, const WORD: usize, const ENDS: usize>(
        &self,
        base: *mut u8,
        stream: *mut u8,
    ) {
        let size = if ENDS == 1 { WORD } else { self.size };
        Self { size, ..*self }.each::<PACK, 4>(base, stream, |(from, to)| {
            for at in (0..ENDS).map(|end| end * (size - WORD)) {
                // SAFETY: the word lies within one of the caller's blocks.
                unsafe { copy_nonoverlapping(from.add(at), to.add(at), WORD) };
            }
        });
    }

    #[inline(never)]
    unsafe fn long<const PACK: bool>(&self, base: *mut u8, stream: *mut u8) {
        // SAFETY: one of the caller's blocks.
        self.each::<PACK, 1>(base, stream, |(from, to)| unsafe {
            memory::copy(from, to, self.size)
        });
    }
}

/// Copies one row of runs of `size` bytes.
#[inline(always)]
pub(super) unsafe fn strided<const PACK: bool>(
    size: usize,
    places: Stride,
    base: *mut u8,
    stream: *mut u8,
) {
    // SAFETY: either way these are the caller's runs.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        if wide::suits_comb(size, places) {
            return wide::comb::<PACK>(size, places, base, stream);
        }
        Blocks::row(size, places).copy::<PACK>(base, stream);
    }
}

/// Calls `copy` with the source, destination and length of each run. `start` is where the run
/// before them ends.
#[inline(always)]
pub(super) fn each_run<const PACK: bool>(
    runs: &[Run],
    mut start: u32,
    base: *mut u8,
    stream: *mut u8,
    copy: impl Fn(*mut u8, *mut u8, usize),
) {
    let stream = stream.wrapping_sub(start as usize);
    let mut one = |Run { offset, end }| {
        let typed = base.wrapping_offset(offset as isize);
        let (from, to) = direct::<PACK>(typed, stream.wrapping_add(start as usize));
        copy(from, to, (end - start) as usize);
        start = end;
    };
    // As in `Blocks::each`, a group's runs are loaded before anything is stored.
    let (groups, rest) = runs.as_chunks::<4>();
    for &[a, b, c, d] in groups {
        one(a);
        one(b);
        one(c);
        one(d);
    }
    rest.iter().copied().for_each(one);
}

/// Copies runs of any lengths.
#[inline(never)]
pub(super) unsafe fn ragged<const PACK: bool>(
    runs: &[Run],
    start: u32,
    base: *mut u8,
    stream: *mut u8,
) {
    // SAFETY: either way these are the caller's runs.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        if wide::is_available() {
            return wide::ragged::<PACK>(runs, start, base, stream);
        }
        each_run::<PACK>(runs, start, base, stream, |from, to, len| memory::copy(from, to, len));
    }
}
