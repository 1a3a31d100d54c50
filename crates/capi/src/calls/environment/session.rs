//! Sessions and their process sets.
#![forbid(unsafe_code)]

use flint_core::{self as core, ErrorClass, Result};

use super::info::beyond;
use crate::abi::Abi;
use crate::args::{Handle, Length, Out, OutHandle, Text, TextRoom, invalid};
use crate::object::{Errhandler, Group, Info, Session, Subject};
use crate::state;

pub fn session_init<A: Abi>(
    info: Handle<A, Info>,
    errhandler: Handle<A, Errhandler>,
    session: OutHandle<A, Session>,
) -> Result<()> {
    let errhandler = errhandler.suiting_if_given(Subject::Session)?;
    let errhandler = errhandler.unwrap_or_else(Errhandler::initial);
    let hints = info.hints()?;
    let opened = state::open::<A, _>(|| core::Session::open(&hints))?;
    crate::watch::inspector().into_iter().for_each(|it| it.note_session());
    session.set(Session::new(opened.clone(), errhandler)).inspect_err(|_| {
        _ = state::close(opened.finalize());
    })
}

pub fn session_finalize<A: Abi>(session: OutHandle<A, Session>) -> Result<()> {
    state::close(session.free()?.finalize())
}

pub fn session_get_info<A: Abi>(
    session: Handle<A, Session>,
    info: OutHandle<A, Info>,
) -> Result<()> {
    info.set(session.get()?.info().into())
}

pub fn session_get_num_psets<A: Abi>(
    session: Handle<A, Session>,
    info: Handle<A, Info>,
    count: Out<i32>,
) -> Result<()> {
    let session = session.get()?;
    info.optional()?;
    count.set(session.process_sets().len() as i32)
}

pub fn session_get_nth_pset<A: Abi>(
    session: Handle<A, Session>,
    info: Handle<A, Info>,
    n: Length,
    room: Out<i32>,
    name: TextRoom,
) -> Result<()> {
    let sets = session.get()?.process_sets();
    info.optional()?;
    let (found, _) = sets.get(n.get()?).ok_or_else(|| beyond(n, sets.len(), "process sets"))?;
    name.set(found.as_bytes(), "pset_len", room)
}

fn members<A: Abi>(session: Handle<A, Session>, name: Text) -> Result<Group> {
    let found = session.get()?.group_of(name.bytes());
    found.ok_or_else(|| invalid(ErrorClass::Arg, "pset_name", name, "which is not a process set"))
}

pub fn session_get_pset_info<A: Abi>(
    session: Handle<A, Session>,
    name: Text,
    info: OutHandle<A, Info>,
) -> Result<()> {
    info.set(core::Info::default().with("mpi_size", members(session, name)?.size()).into())
}

pub fn group_from_session_pset<A: Abi>(
    session: Handle<A, Session>,
    name: Text,
    group: OutHandle<A, Group>,
) -> Result<()> {
    group.set(members(session, name)?)
}
