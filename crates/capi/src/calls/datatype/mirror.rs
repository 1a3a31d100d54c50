//! A host copy of typed data that lies on a device, for conversions that only the CPU can make.

use flint_core::{Buffer, Result, room_for};

use crate::object::Datatype;

/// Host memory with the layout of some items.
pub(super) struct Mirror {
    _memory: Vec<u8>,
    pub base: *mut u8,
    pub buffer: Buffer,
}

impl Mirror {
    /// Room for `count` items, of which there is at least one. Its gaps are never touched.
    pub fn new(datatype: &Datatype, count: usize) -> Result<Self> {
        let reach = (count as i128 - 1) * datatype.extent() as i128;
        let first = datatype.true_lower_bound() as i128 + reach.min(0);
        let span =
            usize::try_from(datatype.true_extent() as i128 + reach.abs()).unwrap_or(usize::MAX);
        let mut memory = room_for::<u8>(span, "a host copy")?;
        let base = memory.as_mut_ptr().wrapping_offset(-first as isize);
        // SAFETY: the memory spans the items' true bounds, and the buffer goes with it.
        let buffer = unsafe { Buffer::typed(base, count, datatype) };
        Ok(Self { _memory: memory, base, buffer })
    }
}
