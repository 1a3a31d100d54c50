//! Making, committing and freeing datatypes.
#![forbid(unsafe_code)]

use flint_core::Result;
use flint_datatype::{Layout, Recipe, Unit};

use super::{arrange, attribute, build, loan, not_negative};
use crate::abi::Abi;
use crate::args::{Count, Handle, Handles, OutHandle, Slice};
use crate::object::Datatype;

fn offsets(displacements: impl IntoIterator<Item = i64>) -> Vec<isize> {
    displacements.into_iter().map(|at| at as isize).collect()
}

#[inline(always)]
fn vector(count: Count, length: Count, stride: i64, unit: Unit) -> Result<Layout> {
    Ok(Layout::Vector { count: count.get()?, length: length.get()?, stride: stride as isize, unit })
}

#[inline(always)]
fn indexed(lengths: Vec<i64>, displacements: Vec<isize>, unit: Unit) -> Result<Layout> {
    Ok(Layout::Indexed { lengths: block_lengths(lengths)?, displacements, unit })
}

fn block_lengths(lengths: Vec<i64>) -> Result<Vec<usize>> {
    not_negative("array_of_blocklengths", lengths)
}

pub fn type_contiguous<A: Abi>(
    count: Count,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    arrange(Layout::Contiguous { count: count.get()? }, old, new, is_large)
}

pub fn type_vector<A: Abi>(
    count: Count,
    length: Count,
    stride: i64,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    arrange(vector(count, length, stride, Unit::Items)?, old, new, is_large)
}

pub fn type_create_hvector<A: Abi>(
    count: Count,
    length: Count,
    stride: i64,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    arrange(vector(count, length, stride, Unit::Bytes)?, old, new, is_large)
}

pub fn type_indexed<A: Abi>(
    lengths: Vec<i64>,
    displacements: Vec<i64>,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    arrange(indexed(lengths, offsets(displacements), Unit::Items)?, old, new, is_large)
}

pub fn type_create_hindexed<A: Abi>(
    lengths: Vec<i64>,
    displacements: Slice<i64>,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    arrange(indexed(lengths, offsets(displacements.iter()), Unit::Bytes)?, old, new, is_large)
}

pub fn type_create_indexed_block<A: Abi>(
    length: Count,
    displacements: Vec<i64>,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    let (length, displacements) = (length.get()?, offsets(displacements));
    arrange(Layout::IndexedBlock { length, displacements, unit: Unit::Items }, old, new, is_large)
}

pub fn type_create_hindexed_block<A: Abi>(
    length: Count,
    displacements: Slice<i64>,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    let (length, displacements) = (length.get()?, offsets(displacements.iter()));
    arrange(Layout::IndexedBlock { length, displacements, unit: Unit::Bytes }, old, new, is_large)
}

pub fn type_create_struct<A: Abi>(
    lengths: Vec<i64>,
    displacements: Slice<i64>,
    handles: Handles<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    let (lengths, displacements) = (block_lengths(lengths)?, offsets(displacements.iter()));
    let mut types = Vec::with_capacity(lengths.len());
    for (index, handle) in handles.iter().enumerate() {
        let item = handle.get().map_err(|error| error.about(format_args!("block {index}")))?;
        types.push(item.clone());
    }
    build(Recipe::Struct { lengths, displacements, types }, new, is_large)
}

pub fn type_create_resized<A: Abi>(
    old: Handle<A, Datatype>,
    lower_bound: i64,
    extent: i64,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    let layout = Layout::Resized { lower_bound: lower_bound as isize, extent: extent as isize };
    arrange(layout, old, new, is_large)
}

pub fn type_dup<A: Abi>(old: Handle<A, Datatype>, new: OutHandle<A, Datatype>) -> Result<()> {
    new.set(old.get()?.dup())?;
    new.kept_through(|new| attribute::copy(old, new)).inspect_err(|_| _ = type_free(new))
}

pub fn type_commit<A: Abi>(datatype: OutHandle<A, Datatype>) -> Result<()> {
    datatype.handle().get().map(Datatype::commit)
}

/// Ends the handle. The type lives on in the requests and the other types that use it.
pub fn type_free<A: Abi>(datatype: OutHandle<A, Datatype>) -> Result<()> {
    let handle = datatype.handle();
    if let Recipe::Named(_) | Recipe::Fortran(_) = handle.get()?.recipe() {
        return Err(handle.error("which is predefined and cannot be freed"));
    }
    datatype.kept_through(attribute::clear)?;
    loan::free(datatype)
}
