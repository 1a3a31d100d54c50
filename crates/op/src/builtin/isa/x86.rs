//! AVX2 and AVX-512.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ptr::copy_nonoverlapping;

use super::shuffles::{Shuffles, Sources, Vectors, shuffled_pairs};
use super::{Isa, sweeps};
use crate::builtin::number::{F16, Number};
use crate::builtin::pair::Planes;
use crate::builtin::rule::Rule;
use crate::builtin::{Catalog, catalog};

pub(in crate::builtin) fn avx2() -> Option<Catalog> {
    let present = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("f16c");
    present.then_some(catalog::vector::<Avx2>)
}

pub(in crate::builtin) fn avx512() -> Option<Catalog> {
    let present = avx2().is_some()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl");
    present.then_some(catalog::vector::<Avx512>)
}

struct Avx2;

impl Isa for Avx2 {
    const STEP_BYTES: usize = 64;
    sweeps!("avx2,f16c");
    shuffled_pairs!();

    #[inline(always)]
    unsafe fn load_f16(from: *const F16, wide: &mut [f32]) {
        let lanes = wide.len().min(8);
        for at in (0..wide.len() / lanes).map(|i| i * lanes) {
            // SAFETY: both sides have `lanes` values from `at`, and the vectors have room for them.
            unsafe {
                let mut halves = _mm_setzero_si128();
                copy_nonoverlapping(from.add(at).cast::<u8>(), (&raw mut halves).cast(), 2 * lanes);
                let floats = _mm256_cvtph_ps(halves);
                copy_nonoverlapping((&raw const floats).cast(), wide.as_mut_ptr().add(at), lanes);
            }
        }
    }

    #[inline(always)]
    unsafe fn store_f16(wide: &[f32], to: *mut F16) {
        let lanes = wide.len().min(8);
        for at in (0..wide.len() / lanes).map(|i| i * lanes) {
            // SAFETY: as above.
            unsafe {
                let mut floats = _mm256_setzero_ps();
                copy_nonoverlapping(wide.as_ptr().add(at), (&raw mut floats).cast(), lanes);
                let halves = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats);
                copy_nonoverlapping((&raw const halves).cast::<u8>(), to.add(at).cast(), 2 * lanes);
            }
        }
    }
}

impl Vectors for Avx2 {
    type Vector = __m256i;
    const LANE_BYTES: usize = 4;
    /// AMD's CPUs before Zen 4 are very slow at it.
    const STORE_LANES: Option<unsafe fn(*mut u8, u32, __m256i)> = None;

    #[inline(always)]
    unsafe fn load_lanes(from: *const u8, lanes: u32) -> __m256i {
        // SAFETY: the caller's promise. A lane's top bit selects it.
        unsafe {
            let to_top = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
            let mask = _mm256_sllv_epi32(_mm256_set1_epi32(lanes as i32), to_top);
            _mm256_maskload_epi32(from.cast(), mask)
        }
    }

    #[inline(always)]
    unsafe fn shuffle([low, high]: [__m256i; 2], sources: Sources) -> __m256i {
        // SAFETY: the caller's promise, and `sources` has over 8 entries.
        unsafe {
            let sources = _mm256_cvtepu16_epi32(_mm_loadu_si128(sources.as_ptr().cast()));
            let is_high = _mm256_cmpgt_epi32(sources, _mm256_set1_epi32(7));
            let low = _mm256_permutevar8x32_epi32(low, sources);
            _mm256_blendv_epi8(low, _mm256_permutevar8x32_epi32(high, sources), is_high)
        }
    }
}

struct Avx512;

impl Isa for Avx512 {
    const STEP_BYTES: usize = 128;
    sweeps!("avx512f,avx512bw,avx512dq,avx512vl");
    shuffled_pairs!();

    #[inline(always)]
    unsafe fn load_f16(from: *const F16, wide: &mut [f32]) {
        // SAFETY: both sides have 16 values from `at`, and AVX-512 includes AVX2 and F16C.
        unsafe {
            if wide.len() < 16 {
                return Avx2::load_f16(from, wide);
            }
            for at in (0..wide.len() / 16).map(|i| i * 16) {
                let floats = _mm512_cvtph_ps(_mm256_loadu_si256(from.add(at).cast()));
                _mm512_storeu_ps(wide.as_mut_ptr().add(at), floats);
            }
        }
    }

    #[inline(always)]
    unsafe fn store_f16(wide: &[f32], to: *mut F16) {
        // SAFETY: as above.
        unsafe {
            if wide.len() < 16 {
                return Avx2::store_f16(wide, to);
            }
            for at in (0..wide.len() / 16).map(|i| i * 16) {
                let floats = _mm512_loadu_ps(wide.as_ptr().add(at));
                let halves = _mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats);
                _mm256_storeu_si256(to.add(at).cast(), halves);
            }
        }
    }
}

impl Vectors for Avx512 {
    type Vector = __m512i;
    const LANE_BYTES: usize = 2;
    const STORE_LANES: Option<unsafe fn(*mut u8, u32, __m512i)> = Some(store_words);

    #[inline(always)]
    unsafe fn load_lanes(from: *const u8, lanes: u32) -> __m512i {
        // SAFETY: the caller's promise.
        unsafe { _mm512_maskz_loadu_epi16(lanes, from.cast()) }
    }

    #[inline(always)]
    unsafe fn shuffle([low, high]: [__m512i; 2], sources: Sources) -> __m512i {
        // SAFETY: the caller's promise; any words are a vector.
        unsafe { _mm512_permutex2var_epi16(low, transmute::<Sources, __m512i>(sources), high) }
    }
}

#[inline(always)]
unsafe fn store_words(to: *mut u8, lanes: u32, vector: __m512i) {
    // SAFETY: the promise of `STORE_LANES`'s caller.
    unsafe { _mm512_mask_storeu_epi16(to.cast(), lanes, vector) }
}
