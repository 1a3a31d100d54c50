//! Arrays of small structs, copied without interpreting each one.

use super::blocks::{Blocks, Places, Stride};
#[cfg(target_arch = "x86_64")]
use super::wide;
use crate::program::{Shape, View};

const MOST_FIELDS: usize = 12;
const LARGEST: usize = 512;
/// So many records stay in the first-level cache from one field's pass to the next.
const BATCH: usize = 32;

/// A small item, however it nests, as a flat list of runs.
#[derive(Debug)]
pub(crate) struct Record {
    /// Offsets and lengths.
    fields: Box<[(isize, usize)]>,
    size: usize,
    /// From the lowest byte to just past the highest.
    span: usize,
    #[cfg(target_arch = "x86_64")]
    windows: Vec<wide::Window>,
}

/// One field of several records.
#[derive(Clone, Copy)]
struct Field {
    batch: Stride,
    record_size: usize,
}

impl Places for Field {
    #[inline(always)]
    fn count(self) -> usize {
        self.batch.count
    }

    #[inline(always)]
    unsafe fn offset(self, index: usize) -> isize {
        // SAFETY: the same contract.
        unsafe { self.batch.offset(index) }
    }

    #[inline(always)]
    fn step(self, _: usize) -> usize {
        self.record_size
    }
}

impl Record {
    /// The item that has this shape and size, if it is small.
    #[inline(always)]
    pub(super) fn of(shape: &Shape, size: usize) -> Option<&Self> {
        if size > LARGEST {
            return None;
        }
        let flatten = || Self::flatten(View { offset: 0, size, shape: Some(shape) });
        shape.record.get_or_init(flatten).as_deref()
    }

    fn flatten(item: View<'_>) -> Option<Box<Self>> {
        let fields: Box<[_]> = item.runs(0).take(MOST_FIELDS + 1).collect();
        let from_first = |&(offset, _): &(isize, usize)| offset.wrapping_sub(fields[0].0);
        let low = fields.iter().map(from_first).min()?;
        let high = fields.iter().map(|field| from_first(field) + field.1 as isize).max()?;
        (fields.len() <= MOST_FIELDS).then(|| {
            Box::new(Self {
                #[cfg(target_arch = "x86_64")]
                windows: wide::Window::cover(&fields),
                size: item.size,
                span: high.abs_diff(low),
                fields,
            })
        })
    }

    /// Whether records that lie `stride` apart keep clear of each other.
    #[inline(always)]
    pub(super) fn fits_within(&self, stride: isize) -> bool {
        self.span <= stride.unsigned_abs()
    }

    /// The record [fits within](Self::fits_within) the stride.
    #[inline(never)]
    pub(super) unsafe fn copy<const PACK: bool>(
        &self,
        places: Stride,
        base: *mut u8,
        stream: *mut u8,
    ) {
        #[cfg(target_arch = "x86_64")]
        if wide::is_available()
            // SAFETY: the windows select the records' bytes.
            && unsafe { wide::records::<PACK>(&self.windows, places, base, stream) }
        {
            return;
        }
        for first in (0..places.count).step_by(BATCH) {
            let batch = Stride { count: BATCH.min(places.count - first), ..places };
            let base = base.wrapping_offset(places.stride.wrapping_mul(first as isize));
            let mut stream = stream.wrapping_add(first * self.size);
            for &(offset, len) in &self.fields {
                let field = Blocks::row(len, Field { batch, record_size: self.size });
                // SAFETY: one field of some of the caller's records.
                unsafe { field.copy::<PACK>(base.wrapping_offset(offset), stream) };
                stream = stream.wrapping_add(len);
            }
        }
    }
}
