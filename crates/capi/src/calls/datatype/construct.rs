//! Making datatypes, and asking about them.
#![forbid(unsafe_code)]

use flint_core::{Error, ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{
    Address, Count, Handle, Handles, InStatus, Out, OutCount, OutHandle, Slice, invalid,
};
use crate::object::Datatype;

type Built = std::result::Result<Datatype, flint_datatype::Error>;

fn store<A: Abi>(new: OutHandle<A, Datatype>, built: Built) -> Result<()> {
    new.set(built.map_err(|error| {
        let class = match error {
            flint_datatype::Error::Overflow => ErrorClass::ValueTooLarge,
            flint_datatype::Error::TooDeep => ErrorClass::Type,
        };
        Error::new(class, error.to_string())
    })?)
}

/// Pairs block lengths, none of which may be negative, with displacements.
fn blocks(
    lengths: Vec<i64>,
    displacements: impl IntoIterator<Item = i64>,
) -> Result<impl Iterator<Item = (usize, isize)>> {
    if let Some(index) = lengths.iter().position(|&length| length < 0) {
        let name = format_args!("array_of_blocklengths[{index}]");
        return Err(invalid(ErrorClass::Arg, name, lengths[index], "but must not be negative"));
    }
    Ok(lengths.into_iter().zip(displacements).map(|(length, at)| (length as usize, at as isize)))
}

fn equal_blocks(
    length: Count,
    displacements: impl IntoIterator<Item = i64>,
) -> Result<impl Iterator<Item = (usize, isize)>> {
    let length = length.get()?;
    Ok(displacements.into_iter().map(move |at| (length, at as isize)))
}

pub fn type_contiguous<A: Abi>(
    count: Count,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    store(new, old.get()?.contiguous(count.get()?))
}

pub fn type_vector<A: Abi>(
    count: Count,
    length: Count,
    stride: i64,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    store(new, old.get()?.vector(count.get()?, length.get()?, stride as isize))
}

pub fn type_create_hvector<A: Abi>(
    count: Count,
    length: Count,
    stride: i64,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    store(new, old.get()?.hvector(count.get()?, length.get()?, stride as isize))
}

pub fn type_indexed<A: Abi>(
    lengths: Vec<i64>,
    displacements: Vec<i64>,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    store(new, old.get()?.indexed(blocks(lengths, displacements)?))
}

pub fn type_create_hindexed<A: Abi>(
    lengths: Vec<i64>,
    displacements: Slice<i64>,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    store(new, old.get()?.hindexed(blocks(lengths, displacements.iter())?))
}

pub fn type_create_indexed_block<A: Abi>(
    length: Count,
    displacements: Vec<i64>,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    store(new, old.get()?.indexed(equal_blocks(length, displacements)?))
}

pub fn type_create_hindexed_block<A: Abi>(
    length: Count,
    displacements: Slice<i64>,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    store(new, old.get()?.hindexed(equal_blocks(length, displacements.iter())?))
}

pub fn type_create_struct<A: Abi>(
    lengths: Vec<i64>,
    displacements: Slice<i64>,
    types: Handles<A, Datatype>,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    let types = types.iter().map(Handle::get).collect::<Result<Vec<_>>>()?;
    let fields = blocks(lengths, displacements.iter())?.zip(types);
    store(new, Datatype::structure(fields.map(|((length, at), item)| (length, at, item))))
}

pub fn type_create_resized<A: Abi>(
    old: Handle<A, Datatype>,
    lower_bound: i64,
    extent: i64,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    store(new, old.get()?.resized(lower_bound as isize, extent as isize))
}

pub fn type_dup<A: Abi>(old: Handle<A, Datatype>, new: OutHandle<A, Datatype>) -> Result<()> {
    new.set(old.get()?.dup())
}

pub fn type_commit<A: Abi>(datatype: OutHandle<A, Datatype>) -> Result<()> {
    datatype.handle().get().map(Datatype::commit)
}

pub fn type_free<A: Abi>(datatype: OutHandle<A, Datatype>) -> Result<()> {
    datatype.free().map(drop)
}

pub fn type_size<A: Abi>(datatype: Handle<A, Datatype>, size: OutCount) -> Result<()> {
    size.set::<A>(datatype.get()?.size())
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

pub fn get_elements<A: Abi>(
    status: InStatus<A>,
    datatype: Handle<A, Datatype>,
    count: OutCount,
) -> Result<()> {
    count.set::<A>(datatype.get()?.elements_in(status.bytes()))
}

pub fn get_address(location: Address, address: Out<i64>) -> Result<()> {
    address.set(location.pointer.expose_provenance() as i64)
}
