//! Making and freeing communicators.
#![forbid(unsafe_code)]

use flint_core::{self as core, ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Handle, OutHandle, Tag, Text, invalid};
use crate::calls::dynamic;
use crate::calls::tools::Event;
use crate::object::{Comm, Errhandler, Group, Info, Request, Subject};
use crate::state::runtime;

/// Stores a communicator that was made from `parent`, or the null handle.
pub(super) fn set_child<A: Abi>(
    parent: &Comm,
    made: Option<core::Comm>,
    new: &OutHandle<A, Comm>,
) -> Result<()> {
    made.map_or_else(|| new.set_null(), |made| new.set(parent.child(made)))
}

/// Stores a communicator that `make` builds from a string tag, or the null handle.
pub(super) fn set_orphan<A: Abi>(
    tag: Text,
    info: Handle<A, Info>,
    errhandler: Handle<A, Errhandler>,
    new: OutHandle<A, Comm>,
    make: impl FnOnce(&[u8]) -> Result<Option<core::Comm>>,
) -> Result<()> {
    let (tag, hints, errhandler) =
        (tag.bytes(), info.hints()?, errhandler.suiting_if_given(Subject::Comm)?);
    if tag.len() > A::MAX_STRINGTAG_LEN as usize {
        let complaint = format_args!("but MPI_MAX_STRINGTAG_LEN is {}", A::MAX_STRINGTAG_LEN);
        return Err(invalid(ErrorClass::Arg, "the length of stringtag", tag.len(), complaint));
    }
    let Some(made) = make(tag)? else { return new.set_null() };
    made.set_hints(&hints);
    new.set(Comm::with_errhandler(made, errhandler))
}

/// Stores a duplicate with its copies of the attributes, or the null handle if a callback fails.
fn set_duplicate<A: Abi>(parent: &Comm, made: core::Comm, new: &OutHandle<A, Comm>) -> Result<()> {
    new.set(parent.child(made))?;
    copy_attributes(parent, new).inspect_err(|_| discard(new))
}

fn copy_attributes<A: Abi>(parent: &Comm, new: &OutHandle<A, Comm>) -> Result<()> {
    let from = parent.face.handle();
    new.kept_through(|duplicate| parent.attributes.copy_to::<A>(from, &duplicate.get()?.attributes))
}

/// Undoes a constructor that has failed. Its own error is the one to report.
fn discard<A: Abi>(new: &OutHandle<A, Comm>) {
    _ = clear(new);
    _ = new.free();
}

pub fn comm_dup<A: Abi>(comm: Handle<A, Comm>, new: OutHandle<A, Comm>) -> Result<()> {
    let comm = comm.get()?;
    set_duplicate(comm, comm.dup()?, &new)
}

pub fn comm_dup_with_info<A: Abi>(
    comm: Handle<A, Comm>,
    info: Handle<A, Info>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let (comm, hints) = (comm.get()?, info.hints()?);
    let made = comm.dup()?;
    made.set_hints(&hints);
    set_duplicate(comm, made, &new)
}

pub fn comm_idup<A: Abi>(
    comm: Handle<A, Comm>,
    new: OutHandle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    idup(comm.get()?, &core::Info::default(), new, request)
}

pub fn comm_idup_with_info<A: Abi>(
    comm: Handle<A, Comm>,
    info: Handle<A, Info>,
    new: OutHandle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    idup(comm.get()?, &info.hints()?, new, request)
}

/// The handle is good at once, since mpi4py sets its error handler before the request completes.
fn idup<A: Abi>(
    comm: &Comm,
    hints: &core::Info,
    new: OutHandle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let (made, name) = comm.idup();
    made.set_hints(hints);
    new.set(comm.child(made))?;
    let handle = new.handle();
    // The agreement starts before the callbacks, which may duplicate this communicator too.
    let started = name.start(move |id| _ = handle.get().map(|duplicate| duplicate.adopt(id)));
    let copied = started.and_then(|started| {
        request.set_request(started)?;
        copy_attributes(comm, &new)
    });
    copied.inspect_err(|_| discard(&new))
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
    set_child(comm, comm.split(u32::try_from(color).ok(), key)?, &new)
}

pub fn comm_create<A: Abi>(
    comm: Handle<A, Comm>,
    group: Handle<A, Group>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    set_child(comm, comm.create(group.get()?)?, &new)
}

pub fn comm_create_group<A: Abi>(
    comm: Handle<A, Comm>,
    group: Handle<A, Group>,
    tag: Tag<A>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    set_child(comm, comm.create_group(group.get()?, tag.get()?)?, &new)
}

pub fn comm_create_from_group<A: Abi>(
    group: Handle<A, Group>,
    tag: Text,
    info: Handle<A, Info>,
    errhandler: Handle<A, Errhandler>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let group = group.get()?;
    set_orphan(tag, info, errhandler, new, |tag| core::Comm::from_group(runtime(), group, tag))
}

/// Deletes the attributes of a communicator that may be freed, and returns it.
fn clear<A: Abi>(comm: &OutHandle<A, Comm>) -> Result<&Comm> {
    let doomed = comm.handle().get()?;
    if [A::COMM_WORLD, A::COMM_SELF].contains(&doomed.face.handle()) {
        return Err(comm.handle().error("which is predefined and cannot be freed"));
    }
    comm.kept_through(|_| doomed.attributes.clear::<A>(doomed.face.handle()))?;
    doomed.tell_tools::<A>(Event::CommunicatorFreed);
    dynamic::forget(doomed.face.handle());
    Ok(doomed)
}

pub fn comm_free<A: Abi>(comm: OutHandle<A, Comm>) -> Result<()> {
    clear(&comm)?;
    comm.free().map(drop)
}

pub fn comm_disconnect<A: Abi>(comm: OutHandle<A, Comm>) -> Result<()> {
    clear(&comm)?.disconnect()?;
    comm.free().map(drop)
}
