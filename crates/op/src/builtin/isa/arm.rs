//! NEON. It is part of aarch64, so the portable base already uses it wherever the compiler can.
//! That leaves the conversions of binary16.

use std::arch::aarch64::*;
use std::ptr::copy_nonoverlapping;

use super::{Isa, sweeps};
use crate::builtin::number::F16;
use crate::builtin::rule::Rule;
use crate::builtin::{Catalog, catalog};

pub(in crate::builtin) fn neon() -> Option<Catalog> {
    std::arch::is_aarch64_feature_detected!("neon").then_some(catalog::binary16::<Neon>)
}

struct Neon;

impl Isa for Neon {
    const STEP_BYTES: usize = 32;
    sweeps!("neon");

    #[inline(always)]
    unsafe fn load_f16(from: *const F16, wide: &mut [f32]) {
        let lanes = wide.len().min(4);
        for at in (0..wide.len() / lanes).map(|i| i * lanes) {
            // SAFETY: both sides have `lanes` values from `at`, and the vectors have room for them.
            unsafe {
                let mut halves = vdup_n_u16(0);
                copy_nonoverlapping(from.add(at).cast::<u8>(), (&raw mut halves).cast(), 2 * lanes);
                let floats = vcvt_f32_f16(vreinterpret_f16_u16(halves));
                copy_nonoverlapping((&raw const floats).cast(), wide.as_mut_ptr().add(at), lanes);
            }
        }
    }

    #[inline(always)]
    unsafe fn store_f16(wide: &[f32], to: *mut F16) {
        let lanes = wide.len().min(4);
        for at in (0..wide.len() / lanes).map(|i| i * lanes) {
            // SAFETY: as above.
            unsafe {
                let mut floats = vdupq_n_f32(0.0);
                copy_nonoverlapping(wide.as_ptr().add(at), (&raw mut floats).cast(), lanes);
                let halves = vcvt_f16_f32(floats);
                copy_nonoverlapping((&raw const halves).cast::<u8>(), to.add(at).cast(), 2 * lanes);
            }
        }
    }
}
