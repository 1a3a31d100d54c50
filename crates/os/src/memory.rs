//! Copies and cache hints for data on its way between cores.

use std::ptr;

/// The size of a cache line.
pub const LINE: usize = 64;

/// Copies `len` bytes: without a call up to a cache line, and by [`copy_lines`] beyond.
///
/// # Safety
/// As for [`ptr::copy_nonoverlapping`]; with `len` 0 the pointers may be anything.
#[inline(always)]
pub unsafe fn copy(from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: each branch touches only the first `len` bytes.
    unsafe {
        if len <= 16 {
            if len >= 8 {
                copy_ends::<8>(from, to, len);
            } else if len >= 4 {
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
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2, and the caller vouches for the spans.
        return unsafe { copy_lines_avx2(from, to, len) };
    }
    // SAFETY: the caller vouches for the spans.
    unsafe { ptr::copy_nonoverlapping(from, to, len) }
}

/// The C library would use `rep movsb`, which is slow to start and, on AMD processors, many times
/// slower at some distances between source and destination.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn copy_lines_avx2(from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: every line copied lies within the `len > LINE` bytes.
    unsafe {
        ptr::copy_nonoverlapping(from, to, LINE);
        let mut offset = LINE - to.addr() % LINE;
        while offset < len - LINE {
            ptr::copy_nonoverlapping(from.add(offset), to.add(offset), LINE);
            // Keeps the compiler from turning the loop back into a call.
            std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
            offset += LINE;
        }
        ptr::copy_nonoverlapping(from.add(len - LINE), to.add(len - LINE), LINE);
    }
}

/// Starts fetching the line at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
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
    #[test]
    fn every_length_and_alignment_copies_exactly() {
        let source: Vec<u8> = (0..9000).map(|index| (index % 251) as u8 + 1).collect();
        for len in (0..600).chain([4095, 8192, 8193]) {
            for shift in [0, 1, 31, 32, 63] {
                let mut target = vec![0u8; len + 128];
                // SAFETY: both vectors are longer than the spans.
                unsafe { super::copy(source[3..].as_ptr(), target[shift..].as_mut_ptr(), len) };
                assert_eq!(target[shift..][..len], source[3..][..len]);
                assert!(
                    target[..shift].iter().chain(&target[shift + len..]).all(|&byte| byte == 0)
                );
            }
        }
    }
}
