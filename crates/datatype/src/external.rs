//! The portable representation `external32`: big-endian IEEE numbers of fixed sizes, with no gaps.
//!
//! Data passes through a small stage, which holds part of the packed stream.

mod encoding;
mod x87;

use std::ptr::copy_nonoverlapping;

pub(crate) use encoding::Encoding;

use crate::{Datatype, Error, Predefined};

/// The most packed bytes that are converted at once.
const STAGE: usize = 4096;

/// Elements of one type that lie together in the stage.
struct Batch {
    kind: Predefined,
    /// The elements before it.
    index: usize,
    /// Where it starts in the packed stream, and its bytes there.
    offset: usize,
    size: usize,
    /// The same in the external stream.
    external_offset: usize,
    external_size: usize,
}

impl Batch {
    /// The error for the value that starts `byte` into the batch's packed bytes.
    fn unrepresentable(&self, byte: usize) -> Error {
        Error::Unrepresentable { kind: self.kind, index: self.index + byte / self.kind.size() }
    }
}

impl Datatype {
    /// The bytes that `count` items take in `external32`, which is at most their packed size.
    pub fn external_size(&self, count: usize) -> Result<usize, Error> {
        self.packed_size(count).map(|_| count * self.0.map.signature.external_size)
    }

    /// Converts `count` items at `base` to `external32`. An error may leave `out` partly written.
    ///
    /// # Safety
    /// The items are readable, and `out` is writable for their [external size](Self::external_size)
    /// and does not overlap them. `base` itself may be null.
    pub unsafe fn pack_external(
        &self,
        base: *const u8,
        count: usize,
        out: *mut u8,
    ) -> Result<(), Error> {
        let total = self.packed_size(count)?;
        let (mut stage, mut converted, mut staged) = ([0; STAGE], [0; STAGE], 0..0);
        self.each_batch(count, |batch| {
            if batch.offset + batch.size > staged.end {
                staged = batch.offset..total.min(batch.offset + STAGE);
                // SAFETY: the range lies in the items' stream, and fits the stage.
                unsafe { self.pack(base, staged.start, stage.as_mut_ptr(), staged.len()) };
            }
            let native = &stage[batch.offset - staged.start..][..batch.size];
            let external = &mut converted[..batch.external_size];
            let outcome = Encoding::of(batch.kind).encode(native, external);
            outcome.map_err(|byte| batch.unrepresentable(byte))?;
            // SAFETY: the batches partition the external stream.
            unsafe {
                copy_nonoverlapping(
                    external.as_ptr(),
                    out.add(batch.external_offset),
                    external.len(),
                )
            };
            Ok(())
        })
    }

    /// Converts `external32` to `count` items at `base`. An error may leave them partly written.
    ///
    /// # Safety
    /// The items are writable, and `input` is readable for their
    /// [external size](Self::external_size) and does not overlap them. `base` itself may be null.
    pub unsafe fn unpack_external(
        &self,
        base: *mut u8,
        count: usize,
        input: *const u8,
    ) -> Result<(), Error> {
        let total = self.packed_size(count)?;
        let (mut stage, mut start) = ([0; STAGE], 0);
        self.each_batch(count, |batch| {
            if batch.offset + batch.size > start + STAGE {
                // SAFETY: the stage holds this range of the items' stream.
                unsafe { self.unpack(base, start, stage.as_ptr(), batch.offset - start) };
                start = batch.offset;
            }
            // SAFETY: the batches partition the external stream.
            let external = unsafe {
                std::slice::from_raw_parts(input.add(batch.external_offset), batch.external_size)
            };
            let native = &mut stage[batch.offset - start..][..batch.size];
            let outcome = Encoding::of(batch.kind).decode(external, native);
            outcome.map_err(|byte| batch.unrepresentable(byte))
        })?;
        // SAFETY: the stage holds the rest of the items' stream.
        unsafe { self.unpack(base, start, stage.as_ptr(), total - start) };
        Ok(())
    }

    fn each_batch(
        &self,
        count: usize,
        mut visit: impl FnMut(Batch) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut index, mut offset, mut external_offset) = (0, 0, 0);
        for (kind, elements) in self.stretches(count) {
            let mut left = elements * kind.size();
            while left > 0 {
                // Every basic size divides the stage's.
                let size = left.min(STAGE);
                let external_size = Encoding::of(kind).external_size(size);
                visit(Batch { kind, index, offset, size, external_offset, external_size })?;
                (index, left) = (index + (size >> kind.size().ilog2()), left - size);
                (offset, external_offset) = (offset + size, external_offset + external_size);
            }
        }
        Ok(())
    }
}
