//! Partitioned communication.

use flint_core::{Buffer, ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Count, Data, Handle, Length, Out, OutHandle, Rank, Slice, Tag, invalid};
use crate::object::{Comm, Info, Request};

/// The buffer of all partitions, and their number.
///
/// # Safety
/// `first` is followed by the other partitions.
unsafe fn whole<A: Abi>(first: Data<A>, partitions: Length) -> Result<(Buffer, usize)> {
    let (each, partitions) = (first.count.get()?, partitions.get()?);
    let items = first.count.value.checked_mul(partitions as i64).ok_or_else(|| {
        let complaint = format_args!("and {partitions} partitions of that many overflow 63 bits");
        invalid(ErrorClass::Count, first.count.name, each, complaint)
    })?;
    let count = Count::large("partitions times count", items);
    // SAFETY: by the contract.
    Ok((unsafe { Data::new(first.address, count, first.datatype) }.buffer()?, partitions))
}

/// # Safety
/// The buffer holds all partitions.
pub unsafe fn psend_init<A: Abi>(
    first: Data<A>,
    partitions: Length,
    dest: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
    info: Handle<A, Info>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let (comm, _) = (comm.get()?, info.optional()?);
    // SAFETY: the same contract.
    let (buffer, partitions) = unsafe { whole(first, partitions) }?;
    request.set_request(comm.psend_init(buffer, partitions, dest.get(comm)?, tag.get()?)?)
}

/// # Safety
/// The buffer holds all partitions.
pub unsafe fn precv_init<A: Abi>(
    first: Data<A>,
    partitions: Length,
    source: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
    info: Handle<A, Info>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let (comm, _) = (comm.get()?, info.optional()?);
    // SAFETY: the same contract.
    let (buffer, partitions) = unsafe { whole(first, partitions) }?;
    request.set_request(comm.precv_init(buffer, partitions, source.get(comm)?, tag.get()?)?)
}

#[inline(always)]
fn index(name: &'static str, partition: i32) -> Result<usize> {
    Length::new(name, partition).get()
}

#[inline(always)]
fn mark_ready<A: Abi>(request: Handle<A, Request>, first: usize, last: usize) -> Result<()> {
    request.request()?.mark_ready(first..last + 1).map_err(|error| request.explain(error))
}

#[inline(always)]
pub fn pready<A: Abi>(partition: i32, request: Handle<A, Request>) -> Result<()> {
    let partition = index("partition", partition)?;
    mark_ready(request, partition, partition)
}

pub fn pready_range<A: Abi>(low: i32, high: i32, request: Handle<A, Request>) -> Result<()> {
    let (first, last) = (index("partition_low", low)?, index("partition_high", high)?);
    if last < first {
        let complaint = format_args!("but partition_low is {low}");
        return Err(invalid(ErrorClass::Arg, "partition_high", high, complaint));
    }
    mark_ready(request, first, last)
}

pub fn pready_list<A: Abi>(partitions: Slice<i32>, request: Handle<A, Request>) -> Result<()> {
    request.request()?;
    partitions.iter().try_for_each(|partition| pready(partition, request))
}

pub fn parrived<A: Abi>(request: Handle<A, Request>, partition: i32, flag: Out<i32>) -> Result<()> {
    if request.is_null() {
        return flag.set(true);
    }
    let arrived = request.request()?.has_arrived(index("partition", partition)?);
    flag.set(arrived.map_err(|error| request.explain(error))?)
}
