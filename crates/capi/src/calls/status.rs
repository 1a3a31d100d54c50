//! Reading and changing a status.
#![forbid(unsafe_code)]

use flint_core::{ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Count, Handle, InStatus, Out, OutCount, OutStatus, invalid};
use crate::object::Datatype;

pub fn get_count<A: Abi>(
    status: InStatus<A>,
    datatype: Handle<A, Datatype>,
    count: OutCount,
) -> Result<()> {
    let (bytes, size) = (status.bytes(), datatype.get()?.size());
    count.set::<A>(bytes.is_multiple_of(size).then(|| bytes / size.max(1)))
}

pub fn get_elements<A: Abi>(
    status: InStatus<A>,
    datatype: Handle<A, Datatype>,
    count: OutCount,
) -> Result<()> {
    count.set::<A>(datatype.get()?.elements_in(status.bytes()))
}

pub fn get_elements_x<A: Abi>(
    status: InStatus<A>,
    datatype: Handle<A, Datatype>,
    count: Out<i64>,
) -> Result<()> {
    get_elements(status, datatype, OutCount::Large(count))
}

/// `count` is in basic elements, as the standard says.
pub fn status_set_elements<A: Abi>(
    status: OutStatus<A>,
    datatype: Handle<A, Datatype>,
    count: Count,
) -> Result<()> {
    let (old, datatype) = (status.get()?, datatype.get()?);
    let bytes = datatype.bytes_in(count.get()?).ok_or_else(|| {
        let is_empty = datatype.size() == 0;
        let complaint = if is_empty {
            "but the datatype has no elements"
        } else {
            "which overflows a 63-bit size"
        };
        invalid(ErrorClass::Count, count.name, count.value, complaint)
    })?;
    status.write_transfer(bytes, old.is_cancelled());
    Ok(())
}

pub fn status_set_elements_x<A: Abi>(
    status: OutStatus<A>,
    datatype: Handle<A, Datatype>,
    count: i64,
) -> Result<()> {
    status_set_elements(status, datatype, Count::large("count", count))
}

pub fn test_cancelled<A: Abi>(status: InStatus<A>, flag: Out<i32>) -> Result<()> {
    flag.set(status.is_cancelled())
}

pub fn status_set_cancelled<A: Abi>(status: OutStatus<A>, flag: i32) -> Result<()> {
    status.get().map(|old| status.write_transfer(old.bytes(), flag != 0))
}

pub fn status_get_source<A: Abi>(status: InStatus<A>, source: Out<i32>) -> Result<()> {
    source.set(status.field(A::F_SOURCE))
}

pub fn status_set_source<A: Abi>(status: OutStatus<A>, source: i32) -> Result<()> {
    status.get().map(|_| status.write(A::F_SOURCE, source))
}

pub fn status_get_tag<A: Abi>(status: InStatus<A>, tag: Out<i32>) -> Result<()> {
    tag.set(status.field(A::F_TAG))
}

pub fn status_set_tag<A: Abi>(status: OutStatus<A>, tag: i32) -> Result<()> {
    status.get().map(|_| status.write(A::F_TAG, tag))
}

pub fn status_get_error<A: Abi>(status: InStatus<A>, error: Out<i32>) -> Result<()> {
    error.set(status.field(A::F_ERROR))
}

pub fn status_set_error<A: Abi>(status: OutStatus<A>, error: i32) -> Result<()> {
    status.get().map(|_| status.write(A::F_ERROR, error))
}
