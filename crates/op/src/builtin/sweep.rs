//! Runs a rule along buffers.
//!
//! Whole steps come first, then one block for each set bit of the remaining count. A block reads
//! its operands before it writes, so one loop serves all three forms of a kernel.

use std::sync::atomic::{Ordering, compiler_fence};

use super::isa::{Isa, Scalar};
use super::rule::Rule;
use crate::Kernel;

/// From this many bytes on, aligning the stores repays its extra blocks.
const ALIGN_FROM: usize = 2048;
const CACHE_LINE: usize = 64;

/// The kernel of a rule. It may be handed out only on a CPU that has the instruction set.
pub(super) fn kernel<I: Isa, R: Rule>() -> &'static Kernel {
    /// # Safety
    /// `out` is one of the operands or apart from both. Each address has the bytes given for it.
    #[inline(always)]
    unsafe fn run<I: Isa, R: Rule>(a: *const u8, b: *const u8, out: *mut u8, lens: [usize; 3]) {
        if lens[0] != lens[1] || lens[0] != lens[2] {
            lengths_differ();
        }
        // SAFETY: all three have this length, and the CPU was checked before the kernel was offered.
        unsafe {
            match lens[0] + R::TRAILING {
                len if len == R::SIZE => one::<R>(a, b, out),
                len => I::short::<R>(a, b, out, len),
            }
        }
    }

    &Kernel {
        into_third: |left, right, out| {
            let lens = [left.len(), right.len(), out.len()];
            // SAFETY: a `&mut` slice overlaps no other.
            unsafe { run::<I, R>(left.as_ptr(), right.as_ptr(), out.as_mut_ptr(), lens) }
        },
        into_left: |left, right| {
            let (lens, out) = ([left.len(), right.len(), left.len()], left.as_mut_ptr());
            // SAFETY: as above.
            unsafe { run::<I, R>(out, right.as_ptr(), out, lens) }
        },
        into_right: |left, right| {
            let (lens, out) = ([left.len(), right.len(), right.len()], right.as_mut_ptr());
            // SAFETY: as above.
            unsafe { run::<I, R>(left.as_ptr(), out, out, lens) }
        },
    }
}

/// The commonest count needs no vectors, so it skips the call that enables them.
///
/// # Safety
/// As for [`Rule::block`].
#[inline]
unsafe fn one<R: Rule>(a: *const u8, b: *const u8, out: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { R::block::<Scalar, 1>(a, b, out) }
}

#[cold]
#[inline(never)]
fn lengths_differ() -> ! {
    panic!("a kernel's buffers differ in length");
}

/// The elements in one step: a power of two.
const fn step<I: Isa, R: Rule>() -> usize {
    if I::STEP_BYTES < R::SIZE { 1 } else { 1 << (I::STEP_BYTES / R::SIZE).ilog2() }
}

/// Combines the whole elements in `len` bytes. It leaves a step or more to [`long`].
///
/// # Safety
/// As for [`Rule::block`], with `len` bytes at each address, less [`Rule::TRAILING`].
#[inline(always)]
pub(super) unsafe fn short<I: Isa, R: Rule>(a: *const u8, b: *const u8, out: *mut u8, len: usize) {
    // SAFETY: the blocks' counts add up to at most `len / R::SIZE`.
    unsafe {
        if len >= step::<I, R>() * R::SIZE {
            return I::long::<R>(a, b, out, len);
        }
        let count = len / R::SIZE;
        macro_rules! blocks {
            ($($n:literal)*) => {$(
                if const { $n < step::<I, R>() } && count & $n != 0 {
                    let at = (count & !(2 * $n - 1)) * R::SIZE;
                    R::block::<I, $n>(a.add(at), b.add(at), out.add(at));
                }
            )*};
        }
        blocks!(64 32 16 8 4 2 1);
    }
}

/// # Safety
/// As for [`short`].
#[inline(always)]
pub(super) unsafe fn long<I: Isa, R: Rule>(a: *const u8, b: *const u8, out: *mut u8, len: usize) {
    let stride = step::<I, R>() * R::SIZE;
    let can_align = const { R::SIZE.is_power_of_two() && step::<I, R>() > 1 };
    let mut at = 0;
    // SAFETY: the head, the steps and the tail are whole elements that follow each other in `len`.
    unsafe {
        let head = out.addr().wrapping_neg() % CACHE_LINE;
        if can_align && len >= ALIGN_FROM && head != 0 && head.is_multiple_of(R::SIZE) {
            I::short::<R>(a, b, out, head);
            at = head;
        }
        while len - at >= stride {
            macro_rules! one_step {
                ($($n:literal)*) => {$(
                    if const { $n == step::<I, R>() } {
                        R::block::<I, $n>(a.add(at), b.add(at), out.add(at));
                    }
                )*};
            }
            const { assert!(step::<I, R>() <= 128) };
            one_step!(128 64 32 16 8 4 2 1);
            at += stride;
            // Keeps the compiler from vectorising across steps, which it would do with gathers.
            compiler_fence(Ordering::SeqCst);
        }
        if at != len {
            I::short::<R>(a.add(at), b.add(at), out.add(at), len - at);
        }
    }
}
