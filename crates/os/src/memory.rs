//! Copies and cache hints for data on its way between cores.

use std::ptr;

/// The size of a cache line.
pub const LINE: usize = 64;
/// Below this, the fence that ends a streaming copy costs more than streaming saves.
#[cfg(target_arch = "x86_64")]
const SHORTEST_STREAM: usize = 2048;

/// Copies `len` bytes: without a call up to a cache line, and by [`copy_lines`] beyond.
///
/// # Safety
/// As for [`ptr::copy_nonoverlapping`]; with `len` 0 the pointers may be anything.
#[inline(always)]
pub unsafe fn copy(from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: each branch touches only the first `len` bytes.
    unsafe {
        if (8..=16).contains(&len) {
            copy_ends::<8>(from, to, len);
        } else if len < 8 {
            if len >= 4 {
                copy_ends::<4>(from, to, len);
            } else if len > 0 {
                copy_ends::<1>(from, to, len);
                ptr::copy_nonoverlapping(from.add(len / 2), to.add(len / 2), 1);
            }
        } else if len <= 32 {
            copy_ends::<16>(from, to, len);
        } else if len <= LINE {
            copy_ends::<32>(from, to, len);
        } else {
            copy_lines(from, to, len);
        }
    }
}

/// Copies the first and the last `N` of `len >= N` bytes.
#[inline(always)]
unsafe fn copy_ends<const N: usize>(from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: both spans lie within the `len` bytes that the caller vouches for.
    unsafe {
        ptr::copy_nonoverlapping(from, to, N);
        ptr::copy_nonoverlapping(from.add(len - N), to.add(len - N), N);
    }
}

/// Copies more than a line.
#[inline(never)]
unsafe fn copy_lines(from: *const u8, to: *mut u8, len: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the same contract.
    if unsafe { x86::copy_lines::<false>(from, to, len) } {
        return;
    }
    // SAFETY: the caller vouches for the spans.
    unsafe { ptr::copy_nonoverlapping(from, to, len) }
}

/// How to write data that another core will read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    /// Into this core's cache.
    Cached,
    /// Past the caches into memory, without fetching what was there.
    Streaming,
}

/// Like [`copy`], for data that another core will read.
///
/// # Safety
/// As for [`copy`].
#[inline(always)]
pub unsafe fn copy_as(store: Store, from: *const u8, to: *mut u8, len: usize) {
    #[cfg(target_arch = "x86_64")]
    if store == Store::Streaming
        && len >= SHORTEST_STREAM
        // SAFETY: the same contract.
        && unsafe { x86::copy_lines::<true>(from, to, len) }
    {
        return;
    }
    let _ = store;
    // SAFETY: the same contract.
    unsafe { copy(from, to, len) }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__cpuid, __m256i, __m512i, _mm_sfence, _mm256_stream_si256};
    use std::sync::LazyLock;
    use std::sync::atomic::{Ordering, compiler_fence};

    use super::LINE;

    const SHORTEST_INTERLEAVED: usize = 2048;
    const SHORTEST_STRING: usize = 12 << 10;
    const PAGE: usize = 4096;
    const STAGGER: usize = 4 * LINE;

    /// From Zen 5 on, `rep movsb` takes a tenth off a transfer between cores, at any distance.
    static HAS_QUICK_STRINGS: LazyLock<bool> = LazyLock::new(|| {
        let (is_amd, version) = (__cpuid(0).ebx.to_le_bytes() == *b"Auth", __cpuid(1).eax);
        is_amd && (version >> 8 & 0xf) + (version >> 20 & 0xff) >= 0x1a
    });

    /// Says whether the processor has the vectors for it. The C library would use `rep movsb`, which
    /// is slow to start and, on Zen 3, many times slower at some distances between source and
    /// destination.
    #[inline(always)]
    pub unsafe fn copy_lines<const STREAMING: bool>(
        from: *const u8,
        to: *mut u8,
        len: usize,
    ) -> bool {
        // SAFETY: the processor has the features, and the caller vouches for the spans.
        unsafe {
            if !STREAMING && len >= SHORTEST_STRING && *HAS_QUICK_STRINGS {
                by_string(from, to, len);
            } else if is_x86_feature_detected!("avx512vbmi2") {
                // Processors with VBMI2 keep their clock rate with the widest vectors.
                by_avx512::<STREAMING>(from, to, len);
            } else if is_x86_feature_detected!("avx2") {
                by_avx2::<STREAMING>(from, to, len);
            } else {
                return false;
            }
        }
        true
    }

    /// It is quick only with an aligned destination. Later stores do not overtake it.
    #[inline(always)]
    unsafe fn by_string(from: *const u8, to: *mut u8, len: usize) {
        let head = to.addr().wrapping_neg() % LINE;
        // SAFETY: both copies lie within the `len > LINE` bytes, and the direction flag is clear.
        unsafe {
            std::ptr::copy_nonoverlapping(from, to, LINE);
            std::arch::asm!(
                "rep movsb",
                inout("rsi") from.add(head) => _,
                inout("rdi") to.add(head) => _,
                inout("rcx") len - head => _,
                options(nostack, preserves_flags),
            );
        }
    }

    #[target_feature(enable = "avx512f")]
    unsafe fn by_avx512<const STREAMING: bool>(from: *const u8, to: *mut u8, len: usize) {
        // SAFETY: the same contract.
        unsafe { by_vectors::<__m512i, STREAMING>(from, to, len) }
    }

    #[target_feature(enable = "avx2")]
    unsafe fn by_avx2<const STREAMING: bool>(from: *const u8, to: *mut u8, len: usize) {
        // SAFETY: the same contract.
        unsafe { by_vectors::<[__m256i; 2], STREAMING>(from, to, len) }
    }

    /// `Line` has the size of a cache line.
    #[inline(always)]
    unsafe fn by_vectors<Line, const STREAMING: bool>(from: *const u8, to: *mut u8, len: usize) {
        // SAFETY: each call below passes the offset of a line within the `len > LINE` bytes, and
        // asks for streaming only where the destination is aligned.
        let line = |offset: usize, streaming: bool| unsafe {
            let (from, to) = (from.add(offset), to.add(offset));
            if streaming {
                let halves = from.cast::<[__m256i; 2]>().read_unaligned();
                _mm256_stream_si256(to.cast(), halves[0]);
                _mm256_stream_si256(to.cast::<__m256i>().add(1), halves[1]);
            } else {
                to.cast::<Line>().write_unaligned(from.cast::<Line>().read_unaligned());
            }
            // Keeps the compiler from turning a loop back into a call.
            compiler_fence(Ordering::SeqCst);
        };
        let mut offset = to.addr().wrapping_neg() % LINE;
        if offset > 0 {
            line(0, false);
        }
        // The hardware prefetches within each of several streams, so more lines are in flight.
        if len >= SHORTEST_INTERLEAVED && !STREAMING {
            // Streams do best on pages of their own, unless the destination is just ahead of the
            // source within its page: then one stream's loads would wait for another's stores.
            let quarter = (len - offset) / 4;
            let stride = match to.addr().wrapping_sub(from.addr()) % PAGE {
                1..STAGGER => ((quarter / STAGGER - 1) | 1) * STAGGER,
                _ => quarter / LINE * LINE,
            };
            for first in (offset..offset + stride).step_by(LINE) {
                for stream in 0..4 {
                    line(first + stream * stride, false);
                }
            }
            offset += 4 * stride;
        }
        while offset + LINE <= len {
            line(offset, STREAMING);
            offset += LINE;
        }
        if offset < len {
            line(len - LINE, false);
        }
        if STREAMING {
            // SAFETY: every x86-64 processor has it.
            unsafe { _mm_sfence() };
        }
    }
}

/// Starts taking the line at `address` away from other cores, so that a later store need not wait.
#[inline(always)]
pub fn prefetch_for_write(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and x86-64 processors without this one ignore it.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn every_length_and_alignment_copies_exactly() {
        let source: Vec<u8> = (0..13_000).map(|index| (index % 251) as u8 + 1).collect();
        for len in (0..600).chain([2047, 2048, 2111, 4095, 8192, 8193, 12_288, 12_345]) {
            for (shift, store) in
                (0..64).flat_map(|shift| [(shift, Store::Cached), (shift, Store::Streaming)])
            {
                let mut target = vec![0u8; len + 128];
                // SAFETY: both vectors are longer than the spans.
                unsafe { copy_as(store, source[3..].as_ptr(), target[shift..].as_mut_ptr(), len) };
                assert_eq!(target[shift..][..len], source[3..][..len]);
                assert!(
                    target[..shift].iter().chain(&target[shift + len..]).all(|&byte| byte == 0)
                );
            }
        }
    }
}
