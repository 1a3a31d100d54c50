//! What a communicator says about itself.
#![forbid(unsafe_code)]

use flint_core::{Likeness, Result};

use crate::abi::Abi;
use crate::args::{Handle, Out, OutHandle, OutText, Text};
use crate::object::{Comm, Group, Info};

pub fn comm_rank<A: Abi>(comm: Handle<A, Comm>, rank: Out<i32>) -> Result<()> {
    rank.set(comm.get()?.rank() as i32)
}

pub fn comm_size<A: Abi>(comm: Handle<A, Comm>, size: Out<i32>) -> Result<()> {
    size.set(comm.get()?.local_group().size() as i32)
}

pub fn comm_group<A: Abi>(comm: Handle<A, Comm>, group: OutHandle<A, Group>) -> Result<()> {
    group.set(comm.get()?.local_group().clone())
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

pub fn comm_set_info<A: Abi>(comm: Handle<A, Comm>, info: Handle<A, Info>) -> Result<()> {
    comm.get()?.set_hints(&info.hints()?);
    Ok(())
}

pub fn comm_get_info<A: Abi>(comm: Handle<A, Comm>, info: OutHandle<A, Info>) -> Result<()> {
    info.set(comm.get()?.hints().into())
}

pub fn comm_get_name<A: Abi>(comm: Handle<A, Comm>, name: OutText, length: Out<i32>) -> Result<()> {
    if comm.is_null() {
        return name.set("MPI_COMM_NULL", A::MAX_OBJECT_NAME, length);
    }
    name.set(&*comm.get()?.face.name.lock().unwrap(), A::MAX_OBJECT_NAME, length)
}

pub fn comm_set_name<A: Abi>(comm: Handle<A, Comm>, name: Text) -> Result<()> {
    *comm.get()?.face.name.lock().unwrap() = name.object_name::<A>().into();
    Ok(())
}
