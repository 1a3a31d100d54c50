//! The copy kernels for evenly spaced rows of a slice, which need no datatype.

use crate::copy::strided;
use crate::program::Program;

/// Fills `packed` with rows of `width` bytes that start `pitch` apart in `spread`.
///
/// # Panics
/// If `spread` does not hold them.
pub fn gather_rows(spread: &[u8], width: usize, pitch: usize, packed: &mut [u8]) {
    // SAFETY: gathering only reads `spread`, and `packed` is exclusive.
    unsafe {
        let (base, stream) = (spread.as_ptr().cast_mut(), packed.as_mut_ptr());
        copy::<true>((base, spread.len()), width, pitch, (stream, packed.len()));
    }
}

/// The reverse of [`gather_rows`].
pub fn scatter_rows(spread: &mut [u8], width: usize, pitch: usize, packed: &[u8]) {
    // SAFETY: scattering only reads `packed`, and `spread` is exclusive.
    unsafe {
        let (base, stream) = (spread.as_mut_ptr(), packed.as_ptr().cast_mut());
        copy::<false>((base, spread.len()), width, pitch, (stream, packed.len()));
    }
}

/// # Safety
/// Both pairs are slices that lie apart, and the one that `PACK` chooses is writable.
unsafe fn copy<const PACK: bool>(
    (base, room): (*mut u8, usize),
    width: usize,
    pitch: usize,
    (stream, len): (*mut u8, usize),
) {
    if len == 0 {
        return;
    }
    let last_row = ((len - 1) / width).checked_mul(pitch);
    assert!(
        pitch >= width && last_row.is_some_and(|at| at < room && (len - 1) % width < room - at)
    );
    // SAFETY: the rows ascend, and the last byte of the last one is inside the slice.
    unsafe { strided::<PACK>(&Program::run(width), pitch as isize, base, 0, stream, len) }
}
