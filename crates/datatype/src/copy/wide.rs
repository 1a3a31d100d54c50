//! Loops for AVX-512. A masked move touches only the bytes that its mask selects, so one
//! instruction copies a run of any length up to a vector, or several runs and not their gaps.
//!
//! Besides the contract of `copy`, these need [`is_available`].

use std::arch::x86_64::*;
use std::mem::MaybeUninit;
use std::sync::LazyLock;
use std::sync::atomic::{Ordering, compiler_fence};

use super::blocks::{Blocks, Places, Stride, each_run};
use crate::program::Run;

const VECTOR: usize = 64;
/// How many items ahead to prefetch.
const AHEAD: usize = 32;

/// Asking for VBMI2 also rules out the processors that slow their clock much for AVX-512.
#[inline(always)]
pub(super) fn is_available() -> bool {
    static HAS_ALL: LazyLock<bool> = LazyLock::new(|| {
        is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("bmi2")
    });
    #[cfg(test)]
    if super::tests::IS_NARROW.get() {
        return false;
    }
    *HAS_ALL
}

/// Bytes within a vector's length, in ascending order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    offset: isize,
    mask: u64,
    /// How many bytes the mask selects.
    len: usize,
}

impl Window {
    /// The fewest windows that select the bytes of these runs, in their order.
    pub fn cover(runs: &[(isize, usize)]) -> Vec<Self> {
        let mut windows: Vec<Self> = Vec::new();
        let bytes = |&(at, len): &(isize, _)| (0..len).map(move |it| at.wrapping_add_unsigned(it));
        for offset in runs.iter().flat_map(bytes) {
            let bit = |window: &Self| offset.wrapping_sub(window.offset) as usize;
            match windows
                .last_mut()
                .filter(|last| bit(last) < VECTOR && last.mask >> bit(last) == 0)
            {
                Some(last) => (last.mask, last.len) = (last.mask | 1 << bit(last), last.len + 1),
                None => windows.push(Self { offset, mask: 1, len: 1 }),
            }
        }
        windows
    }
}

/// Copies items that are a few windows each, or returns false if they are more.
#[inline(always)]
pub(super) unsafe fn records<const PACK: bool>(
    windows: &[Window],
    places: Stride,
    base: *mut u8,
    stream: *mut u8,
) -> bool {
    // SAFETY: the caller's items.
    unsafe {
        match *windows {
            [a] => sift::<PACK, 1>([a], places, base, stream),
            [a, b] => sift::<PACK, 2>([a, b], places, base, stream),
            [a, b, c] => sift::<PACK, 3>([a, b, c], places, base, stream),
            [a, b, c, d] => sift::<PACK, 4>([a, b, c, d], places, base, stream),
            _ => return false,
        }
    }
    true
}

#[target_feature(enable = "avx512vbmi2,avx512bw,avx512vl,bmi2")]
unsafe fn sift<const PACK: bool, const N: usize>(
    windows: [Window; N],
    places: Stride,
    mut base: *mut u8,
    mut stream: *mut u8,
) {
    macro_rules! each_window {
        ($load:ident, $compress:ident, $expand:ident, $store:ident) => {
            for _ in 0..places.count {
                // Without these, arrays beyond the second-level cache take twice as long.
                let ahead =
                    windows[0].offset.wrapping_add(places.stride.wrapping_mul(AHEAD as isize));
                _mm_prefetch::<_MM_HINT_T0>(base.wrapping_offset(ahead).cast());
                _mm_prefetch::<_MM_HINT_T0>(stream.wrapping_add(AHEAD * VECTOR).cast());
                for Window { offset, mask, len } in windows {
                    let (typed, packed) = (base.wrapping_offset(offset).cast(), stream.cast());
                    let (mask, leading) = (mask as _, _bzhi_u64(!0, len as u32) as _);
                    // SAFETY: the masks select the window's bytes, and as many of the stream.
                    unsafe {
                        if PACK {
                            $store(packed, leading, $compress(mask, $load(mask, typed)));
                        } else {
                            $store(typed, mask, $expand(mask, $load(leading, packed)));
                        }
                    }
                    stream = stream.wrapping_add(len);
                }
                base = base.wrapping_offset(places.stride);
            }
        };
    }
    // A move that straddles two cache lines takes twice as long, whatever its mask.
    if windows.iter().all(|window| window.mask >> (VECTOR / 2) == 0) {
        each_window!(
            _mm256_maskz_loadu_epi8,
            _mm256_maskz_compress_epi8,
            _mm256_maskz_expand_epi8,
            _mm256_mask_storeu_epi8
        );
    } else {
        each_window!(
            _mm512_maskz_loadu_epi8,
            _mm512_maskz_compress_epi8,
            _mm512_maskz_expand_epi8,
            _mm512_mask_storeu_epi8
        );
    }
}

/// Whether there are many runs, of which four or more lie within a vector's length.
#[inline(always)]
pub(super) fn suits_comb(size: usize, Stride { count, stride }: Stride) -> bool {
    (size..=VECTOR / 4).contains(&(stride as usize)) && count >= VECTOR && is_available()
}

/// Copies runs that [suit](suits_comb) it, a vector's length at a time.
#[inline(never)]
pub(super) unsafe fn comb<const PACK: bool>(
    size: usize,
    Stride { count, stride }: Stride,
    base: *mut u8,
    stream: *mut u8,
) {
    let teeth = VECTOR / stride as usize;
    let window = |teeth| {
        let mask = (0..teeth).fold(0, |mask, _| mask << stride | ((1 << size) - 1));
        Window { offset: 0, mask, len: teeth * size }
    };
    let (whole, done) = (count / teeth, count / teeth * teeth);
    // SAFETY: the first `done` runs, and then the others.
    unsafe {
        let places = Stride { count: whole, stride: stride * teeth as isize };
        sift::<PACK, 1>([window(teeth)], places, base, stream);
        let (base, stream) =
            (base.wrapping_offset(stride * done as isize), stream.add(done * size));
        Blocks::row(size, Stride { count: count - done, stride }).copy::<PACK>(base, stream);
    }
}

/// Copies a run that is not empty.
#[inline]
#[target_feature(enable = "avx512bw,bmi2")]
unsafe fn run(mut from: *mut u8, mut to: *mut u8, mut len: usize) {
    type Vector = MaybeUninit<[u8; VECTOR]>;
    // SAFETY: whole vectors of the run, and then the masked rest.
    unsafe {
        while len > VECTOR {
            to.cast::<Vector>().write(from.cast::<Vector>().read());
            (from, to, len) = (from.add(VECTOR), to.add(VECTOR), len - VECTOR);
            // Keeps the compiler from turning the loop into a call.
            compiler_fence(Ordering::SeqCst);
        }
        let mask = _bzhi_u64(!0, len as u32);
        _mm512_mask_storeu_epi8(to.cast(), mask, _mm512_maskz_loadu_epi8(mask, from.cast()));
    }
}

#[target_feature(enable = "avx512bw,bmi2")]
pub(super) unsafe fn blocks<const PACK: bool, P: Places>(
    blocks: &Blocks<P>,
    base: *mut u8,
    stream: *mut u8,
) {
    let size = blocks.size;
    // SAFETY: one of the caller's blocks.
    blocks.each::<PACK, 1>(base, stream, |(from, to)| unsafe { run(from, to, size) });
}

#[target_feature(enable = "avx512bw,bmi2")]
pub(super) unsafe fn ragged<const PACK: bool>(
    runs: &[Run],
    start: u32,
    base: *mut u8,
    stream: *mut u8,
) {
    // SAFETY: one of the caller's runs.
    each_run::<PACK>(runs, start, base, stream, |from, to, len| unsafe { run(from, to, len) });
}
