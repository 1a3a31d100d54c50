//! The size, bounds and segments of a datatype.

use flint_core::Result;

use crate::abi::Abi;
use crate::args::{Array, Handle, Out, OutCount, Size};
use crate::object::Datatype;

pub fn type_size<A: Abi>(datatype: Handle<A, Datatype>, size: OutCount) -> Result<()> {
    size.set::<A>(datatype.get()?.size())
}

pub fn type_size_x<A: Abi>(datatype: Handle<A, Datatype>, size: Out<i64>) -> Result<()> {
    type_size(datatype, OutCount::Large(size))
}

pub fn type_get_extent<A: Abi>(
    datatype: Handle<A, Datatype>,
    lower_bound: Out<i64>,
    extent: Out<i64>,
) -> Result<()> {
    let datatype = datatype.get()?;
    lower_bound.set(datatype.lower_bound() as i64)?;
    extent.set(datatype.extent() as i64)
}

pub fn type_get_true_extent<A: Abi>(
    datatype: Handle<A, Datatype>,
    lower_bound: Out<i64>,
    extent: Out<i64>,
) -> Result<()> {
    let datatype = datatype.get()?;
    lower_bound.set(datatype.true_lower_bound() as i64)?;
    extent.set(datatype.true_extent() as i64)
}

/// A limit of -1 means the whole item.
pub fn type_iov_len<A: Abi>(
    datatype: Handle<A, Datatype>,
    limit: i64,
    segments: Out<i64>,
    bytes: Out<i64>,
) -> Result<()> {
    let limit = if limit == -1 { usize::MAX } else { Size::large("max_iov_bytes", limit).get()? };
    let within = datatype.get()?.runs_within(limit);
    segments.set(within.0 as i64)?;
    bytes.set(within.1 as i64)
}

/// Each segment is an offset from the buffer's address, and a length.
///
/// # Safety
/// `iov` has `room` elements.
pub unsafe fn type_iov<A: Abi>(
    datatype: Handle<A, Datatype>,
    first: i64,
    iov: Array<[i64; 2]>,
    room: i64,
    filled: Out<i64>,
) -> Result<()> {
    // SAFETY: by the contract.
    let iov = unsafe { iov.sized(Size::large("max_iov_len", room).get()?) }?;
    let runs = datatype.get()?.runs_from(Size::large("iov_offset", first).get()?);
    let mut count = 0;
    for (offset, length) in runs.take(iov.len()) {
        iov.set(count, [offset as i64, length as i64]);
        count += 1;
    }
    filled.set(count as i64)
}
