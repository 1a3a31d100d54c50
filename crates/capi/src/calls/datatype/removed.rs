//! The calls that MPI 3.0 removed, which MPICH's ABI still has.
#![forbid(unsafe_code)]

use flint_core::Result;

use super::construct::{type_create_hindexed, type_create_hvector, type_create_struct};
use crate::abi::Abi;
use crate::args::{Count, Handle, Handles, Length, Out, OutHandle, Slice};
use crate::object::Datatype;

pub fn type_extent<A: Abi>(datatype: Handle<A, Datatype>, extent: Out<i64>) -> Result<()> {
    extent.set(datatype.get()?.extent() as i64)
}

pub fn type_lb<A: Abi>(datatype: Handle<A, Datatype>, bound: Out<i64>) -> Result<()> {
    bound.set(datatype.get()?.lower_bound() as i64)
}

pub fn type_ub<A: Abi>(datatype: Handle<A, Datatype>, bound: Out<i64>) -> Result<()> {
    let datatype = datatype.get()?;
    bound.set((datatype.lower_bound() + datatype.extent()) as i64)
}

pub fn type_hvector<A: Abi>(
    count: Length,
    length: i32,
    stride: i64,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    let (count, length) =
        (Count::large(count.name, count.value), Count::new("blocklength", length));
    type_create_hvector(count, length, stride, old, new, false)
}

pub fn type_hindexed<A: Abi>(
    lengths: Slice<i32>,
    displacements: Slice<i64>,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    type_create_hindexed(lengths.iter().map(i64::from).collect(), displacements, old, new, false)
}

pub fn type_struct<A: Abi>(
    lengths: Slice<i32>,
    displacements: Slice<i64>,
    types: Handles<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    type_create_struct(lengths.iter().map(i64::from).collect(), displacements, types, new, false)
}
