//! Groups.
#![forbid(unsafe_code)]

use flint_core::{Error, ErrorClass, Likeness, RankRange, Result};

use crate::abi::Abi;
use crate::args::{Handle, Out, OutHandle, Slice, invalid};
use crate::object::Group;
use crate::state::runtime;

pub fn group_size<A: Abi>(group: Handle<A, Group>, size: Out<i32>) -> Result<()> {
    size.set(group.get()?.size() as i32)
}

pub fn group_rank<A: Abi>(group: Handle<A, Group>, rank: Out<i32>) -> Result<()> {
    rank.set(rank_in::<A>(group.get()?, runtime().process()))
}

pub fn group_translate_ranks<A: Abi>(
    from: Handle<A, Group>,
    ranks: Slice<i32>,
    to: Handle<A, Group>,
    translated: Slice<i32>,
) -> Result<()> {
    let (from, to) = (from.get()?, to.get()?);
    for (index, rank) in ranks.iter().enumerate() {
        let result = match from.process(rank as u32) {
            Some(process) => rank_in::<A>(to, process),
            None if rank == A::PROC_NULL => rank,
            None => {
                let name = format_args!("{}[{index}]", ranks.name);
                let complaint = format_args!("but the group has {} members", from.size());
                return Err(invalid(ErrorClass::Rank, name, rank, complaint));
            }
        };
        translated.set(index, result);
    }
    Ok(())
}

pub fn group_compare<A: Abi>(
    a: Handle<A, Group>,
    b: Handle<A, Group>,
    result: Out<i32>,
) -> Result<()> {
    result.set(match a.get()?.compare(b.get()?) {
        Likeness::Identical | Likeness::Congruent => A::IDENT,
        Likeness::Similar => A::SIMILAR,
        Likeness::Unequal => A::UNEQUAL,
    })
}

pub fn group_union<A: Abi>(
    a: Handle<A, Group>,
    b: Handle<A, Group>,
    new: OutHandle<A, Group>,
) -> Result<()> {
    new.set(a.get()?.union(b.get()?))
}

pub fn group_intersection<A: Abi>(
    a: Handle<A, Group>,
    b: Handle<A, Group>,
    new: OutHandle<A, Group>,
) -> Result<()> {
    new.set(a.get()?.intersection(b.get()?))
}

pub fn group_difference<A: Abi>(
    a: Handle<A, Group>,
    b: Handle<A, Group>,
    new: OutHandle<A, Group>,
) -> Result<()> {
    new.set(a.get()?.difference(b.get()?))
}

pub fn group_incl<A: Abi>(
    group: Handle<A, Group>,
    ranks: Slice<i32>,
    new: OutHandle<A, Group>,
) -> Result<()> {
    new.set(group.get()?.include(ranks.iter()).map_err(|error| error.about(ranks.name))?)
}

pub fn group_excl<A: Abi>(
    group: Handle<A, Group>,
    ranks: Slice<i32>,
    new: OutHandle<A, Group>,
) -> Result<()> {
    new.set(group.get()?.exclude(ranks.iter()).map_err(|error| error.about(ranks.name))?)
}

pub fn group_range_incl<A: Abi>(
    group: Handle<A, Group>,
    ranges: Slice<[i32; 3]>,
    new: OutHandle<A, Group>,
) -> Result<()> {
    let made = group.get()?.include(ranks_in(&ranges)?);
    new.set(made.map_err(bad_range)?)
}

pub fn group_range_excl<A: Abi>(
    group: Handle<A, Group>,
    ranges: Slice<[i32; 3]>,
    new: OutHandle<A, Group>,
) -> Result<()> {
    let made = group.get()?.exclude(ranks_in(&ranges)?);
    new.set(made.map_err(bad_range)?)
}

/// MPICH blames the argument, not the rank.
fn bad_range(error: Error) -> Error {
    Error::new(ErrorClass::Arg, error.message()).about("ranges")
}

fn ranks_in(ranges: &Slice<[i32; 3]>) -> Result<impl Iterator<Item = i32> + Clone> {
    let each = ranges.iter().enumerate().map(|(index, [first, last, stride])| {
        let ranks = RankRange { first, last, stride }.ranks();
        ranks.map_err(|error| error.about(format_args!("{}[{index}]", ranges.name)))
    });
    Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten())
}

/// Calls that make a group may give `MPI_GROUP_EMPTY`, so that may be freed too.
pub fn group_free<A: Abi>(group: OutHandle<A, Group>) -> Result<()> {
    if group.handle().bits() == A::GROUP_EMPTY.into() {
        return group.set_null();
    }
    group.free().map(drop)
}

fn rank_in<A: Abi>(group: &Group, process: u32) -> i32 {
    group.rank_of(process).map_or(A::UNDEFINED, |rank| rank as i32)
}
