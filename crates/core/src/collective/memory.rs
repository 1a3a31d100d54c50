//! The bytes that steps work on.

use std::mem::MaybeUninit;
use std::slice;

use flint_os::memory::Store;

use crate::{Buffer, Result, room_for};

/// Some of the packed bytes of a buffer.
#[derive(Clone)]
pub(super) struct Part {
    buffer: Buffer,
    /// 0 if the buffer is one run.
    offset: usize,
    len: usize,
}

impl Part {
    #[inline(always)]
    pub fn of(buffer: &Buffer, offset: usize, len: usize) -> Self {
        assert!(offset <= buffer.bytes() && len <= buffer.bytes() - offset);
        match buffer.dense_address() {
            // SAFETY: these are some of the buffer's bytes.
            Some(at) => unsafe { Buffer::contiguous(at.wrapping_add(offset), len) }.into(),
            None => Self { buffer: buffer.clone(), offset, len },
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn dense_address(&self) -> Option<*mut u8> {
        self.buffer.dense_address()
    }

    pub fn part(&self, offset: usize, len: usize) -> Self {
        Self::of(&self.buffer, self.offset + offset, len.min(self.len - offset))
    }

    /// These bytes as a buffer of their own, unless they start inside an item that has gaps.
    #[inline(always)]
    pub fn into_buffer(self) -> Result<Buffer, Self> {
        if self.len == self.buffer.bytes() {
            return Ok(self.buffer);
        }
        self.buffer.items_from(self.offset, self.len).ok_or(self)
    }

    /// Fills `out` with the bytes from `offset` on.
    #[inline(always)]
    pub fn read_as(&self, store: Store, offset: usize, out: &mut [MaybeUninit<u8>]) {
        self.buffer.read_as(store, self.offset + offset, out);
    }

    /// Stores `input` from `offset` on. What lies beyond the part is dropped.
    #[inline(always)]
    pub fn write(&self, offset: usize, input: &[u8]) {
        let len = input.len().min(self.len.saturating_sub(offset));
        self.buffer.write(self.offset + offset, &input[..len]);
    }

    /// Copies to a part of the same length that does not overlap this one.
    #[inline(always)]
    pub fn copy_to(&self, to: &Self, store: Store) {
        let len = self.len.min(to.len);
        match (self.dense_address(), to.dense_address()) {
            _ if len == 0 => {}
            // Old programs pass their own block as the send buffer, where `MPI_IN_PLACE` is due.
            (Some(from), Some(to)) if from == to => {}
            (_, Some(at)) => {
                // SAFETY: these are the bytes of `to`, which nobody else uses meanwhile.
                self.read_as(store, 0, unsafe { slice::from_raw_parts_mut(at.cast(), len) })
            }
            // SAFETY: these are this part's bytes, which nobody writes meanwhile.
            (Some(at), None) => to.write(0, unsafe { slice::from_raw_parts(at, len) }),
            (None, None) => self.copy_in_pieces(to),
        }
    }

    #[inline(never)]
    fn copy_in_pieces(&self, to: &Self) {
        const PIECE: usize = 4096;
        let mut bounce = [MaybeUninit::uninit(); PIECE];
        for done in (0..self.len).step_by(PIECE) {
            let piece = &mut bounce[..PIECE.min(self.len - done)];
            self.read_as(Store::Cached, done, piece);
            // SAFETY: `read_as` has filled it.
            to.write(done, unsafe { piece.assume_init_ref() });
        }
    }
}

impl From<Buffer> for Part {
    #[inline(always)]
    fn from(buffer: Buffer) -> Self {
        Self { offset: 0, len: buffer.bytes(), buffer }
    }
}

#[repr(align(64))]
struct Line {
    _bytes: [MaybeUninit<u8>; Scratch::ALIGN],
}

/// Memory that grows on demand. Only a strict process initialises it in advance.
#[derive(Default)]
pub(super) struct Scratch(Vec<Line>);

impl Scratch {
    pub const ALIGN: usize = 64;
    /// More than this is given back after use.
    const KEPT_BYTES: usize = 2 << 20;

    /// The address of `bytes` bytes. They stay valid, and keep their values, until more are needed.
    #[inline(always)]
    pub fn room(&mut self, bytes: usize) -> Result<*mut u8> {
        if bytes > self.bytes() {
            self.grow(bytes)?;
        }
        Ok(self.address())
    }

    #[inline(always)]
    pub fn address(&self) -> *mut u8 {
        self.0.as_ptr().cast_mut().cast()
    }

    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.0.capacity() * Self::ALIGN
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<()> {
        self.0 = Vec::new();
        self.0 = room_for(bytes.div_ceil(Self::ALIGN), "scratch space")?;
        if super::components::is_strict() {
            self.0.resize_with(self.0.capacity(), || Line { _bytes: [MaybeUninit::new(0); _] });
        }
        Ok(())
    }

    /// This memory, unless it is too large to keep.
    pub fn kept(self) -> Self {
        if self.bytes() > Self::KEPT_BYTES { Self::default() } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorClass;

    #[test]
    fn only_small_scratch_is_kept() {
        let kept = |bytes| {
            let mut scratch = Scratch::default();
            scratch.room(bytes).map(|_| scratch.kept().bytes()).map_err(|error| error.class())
        };
        assert_eq!(kept(64), Ok(64));
        assert_eq!(kept(Scratch::KEPT_BYTES + 1), Ok(0));
        assert_eq!(kept(usize::MAX), Err(ErrorClass::NoMem));
    }
}
