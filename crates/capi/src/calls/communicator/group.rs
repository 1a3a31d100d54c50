//! Groups, and making, comparing and freeing communicators.
#![forbid(unsafe_code)]

use flint_core::{ErrorClass, Likeness, Result};

use crate::abi::Abi;
use crate::args::{Handle, Out, OutHandle, Slice, invalid};
use crate::object::{Comm, Group};
use crate::state::runtime;

pub fn comm_dup<A: Abi>(comm: Handle<A, Comm>, new: OutHandle<A, Comm>) -> Result<()> {
    let comm = comm.get()?;
    new.set(comm.child(comm.dup()?))?;
    let copied = comm.attributes.copy_to::<A>(comm.face.handle(), &new.handle().get()?.attributes);
    copied.inspect_err(|_| _ = comm_free(new))
}

pub fn comm_split<A: Abi>(
    comm: Handle<A, Comm>,
    color: i32,
    key: i32,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    if color < 0 && color != A::UNDEFINED {
        let complaint = "but must be MPI_UNDEFINED or not negative";
        return Err(invalid(ErrorClass::Arg, "color", color, complaint));
    }
    match comm.split(u32::try_from(color).ok(), key)? {
        Some(part) => new.set(comm.child(part)),
        None => new.set_null(),
    }
}

pub fn comm_free<A: Abi>(comm: OutHandle<A, Comm>) -> Result<()> {
    let doomed = comm.handle().get()?;
    if ![A::COMM_WORLD, A::COMM_SELF].contains(&doomed.face.handle()) {
        doomed.attributes.clear::<A>(doomed.face.handle())?;
    }
    comm.free().map(drop)
}

pub fn comm_compare<A: Abi>(
    a: Handle<A, Comm>,
    b: Handle<A, Comm>,
    result: Out<i32>,
) -> Result<()> {
    result.set(match a.get()?.compare(b.get()?) {
        Likeness::Identical => A::IDENT,
        Likeness::Congruent => A::CONGRUENT,
        Likeness::Similar => A::SIMILAR,
        Likeness::Unequal => A::UNEQUAL,
    })
}

pub fn comm_group<A: Abi>(comm: Handle<A, Comm>, group: OutHandle<A, Group>) -> Result<()> {
    group.set(comm.get()?.group().clone())
}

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
