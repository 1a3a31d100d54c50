//! The instruction sets that rules are compiled for.

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(target_arch = "x86_64")]
mod shuffles;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::Catalog;
use super::number::{F16, Half, Number};
use super::pair::{Pairs, Planes};
use super::rule::Rule;

/// Every method needs a CPU that has the instruction set.
pub(super) trait Isa: Sized {
    /// The most bytes that one turn of a loop combines.
    const STEP_BYTES: usize;

    /// [`super::sweep::short`], compiled for this instruction set.
    unsafe fn short<R: Rule>(left: *const u8, right: *const u8, out: *mut u8, len: usize);

    /// [`super::sweep::long`], compiled for this instruction set.
    unsafe fn long<R: Rule>(left: *const u8, right: *const u8, out: *mut u8, len: usize);

    /// [`Half::load`] of a power of two of values.
    #[inline(always)]
    unsafe fn load_f16(from: *const F16, wide: &mut [f32]) {
        // SAFETY: the caller's promise.
        unsafe { F16::load_in_software(from, wide) }
    }

    /// [`Half::store`] of a power of two of values.
    #[inline(always)]
    unsafe fn store_f16(wide: &[f32], to: *mut F16) {
        // SAFETY: the caller's promise.
        unsafe { F16::store_in_software(wide, to) }
    }

    /// [`Pairs::load`] of a power of two of pairs.
    #[inline(always)]
    unsafe fn load_pairs<V: Number, X: Number, const PADDED: bool, const N: usize>(
        from: *const u8,
    ) -> Planes<V, X, N> {
        // SAFETY: the caller's promise.
        unsafe { Pairs::<V, X, PADDED>::load(from) }
    }

    /// [`Pairs::store`] of a power of two of pairs.
    #[inline(always)]
    unsafe fn store_pairs<V: Number, X: Number, const PADDED: bool, const N: usize>(
        planes: Planes<V, X, N>,
        to: *mut u8,
    ) {
        // SAFETY: the caller's promise.
        unsafe { Pairs::<V, X, PADDED>::store(planes, to) }
    }
}

/// Writes [`Isa::short`] and [`Isa::long`] with these features enabled.
macro_rules! sweeps {
    ($($features:literal)?) => {
        sweeps!(short $($features)?);
        sweeps!(long $($features)?);
    };
    ($sweep:ident $($features:literal)?) => {
        $(#[target_feature(enable = $features)])?
        #[inline(never)]
        unsafe fn $sweep<R: Rule>(left: *const u8, right: *const u8, out: *mut u8, len: usize) {
            // SAFETY: the caller's promise.
            unsafe { crate::builtin::sweep::$sweep::<Self, R>(left, right, out, len) }
        }
    };
}
use sweeps;

/// The vectors that every CPU of the target has.
pub(super) struct Portable;

impl Isa for Portable {
    const STEP_BYTES: usize = 64;
    sweeps!();
}

/// One element at a time, for numbers that fit no vector lane.
pub(super) struct Scalar;

impl Isa for Scalar {
    const STEP_BYTES: usize = 1;
    sweeps!();
}

#[cfg(target_arch = "aarch64")]
pub(super) use arm::neon;
#[cfg(not(target_arch = "aarch64"))]
pub(super) use foreign as neon;
#[cfg(target_arch = "x86_64")]
pub(super) use x86::{avx2, avx512};
#[cfg(not(target_arch = "x86_64"))]
pub(super) use {foreign as avx2, foreign as avx512};

/// The catalog of another architecture's instruction set.
pub(super) fn foreign() -> Option<Catalog> {
    None
}
