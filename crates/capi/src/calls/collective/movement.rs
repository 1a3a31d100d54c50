//! The collectives that move data.

use flint_core::{self as core, Blocks, ErrorClass, Items, Result};

use crate::abi::Abi;
use crate::args::{Address, Data, Handle, Listed, Numbers, Root, invalid};
use crate::object::{Comm, Datatype};

/// The communicator, the root, and whether this rank is the root.
#[inline(always)]
pub(crate) fn rooted<'call, A: Abi>(
    comm: Handle<A, Comm>,
    root: Root<A>,
) -> Result<(&'call Comm, core::Rank, bool)> {
    let comm = comm.for_collective()?;
    let root = root.get(comm)?;
    Ok((comm, core::Rank(root as i32), root == comm.rank()))
}

/// Refuses one address for both a call's input and its output, unless their data lies apart.
#[inline(always)]
pub(crate) fn distinct(
    input: Address,
    output: Address,
    lies_apart: impl FnOnce() -> bool,
) -> Result<()> {
    if input.pointer == output.pointer && !lies_apart() {
        let complaint = "but the two must not overlap";
        return Err(invalid(ErrorClass::Buffer, input.name, output.name, complaint));
    }
    Ok(())
}

#[inline(always)]
pub fn barrier<A: Abi>(comm: Handle<A, Comm>) -> Result<()> {
    comm.for_collective()?.barrier()
}

#[inline(always)]
pub fn bcast<A: Abi>(data: Data<A>, root: Root<A>, comm: Handle<A, Comm>) -> Result<()> {
    let (comm, root, _) = rooted(comm, root)?;
    comm.bcast(if data.is_nothing() { Items::none() } else { data.items()? }, root)
}

#[inline(always)]
pub fn gather<A: Abi>(
    send: Data<A>,
    receive: Data<A>,
    root: Root<A>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let (comm, root, is_root) = rooted(comm, root)?;
    // SAFETY: the root's buffer has a block for each rank.
    let all = is_root.then(|| unsafe { receive.blocks(comm.size()) }).transpose()?;
    comm.gather(send.items_unless_in_place()?, all, root)
}

#[inline(always)]
pub fn scatter<A: Abi>(
    send: Data<A>,
    receive: Data<A>,
    root: Root<A>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let (comm, root, is_root) = rooted(comm, root)?;
    // SAFETY: the root's buffer has a block for each rank.
    let all = is_root.then(|| unsafe { send.blocks(comm.size()) }).transpose()?;
    comm.scatter(all, receive.items_unless_in_place()?, root)
}

#[inline(always)]
pub fn allgather<A: Abi>(send: Data<A>, receive: Data<A>, comm: Handle<A, Comm>) -> Result<()> {
    let comm = comm.for_collective()?;
    // SAFETY: the receive buffer has a block for each rank.
    comm.allgather(send.items_unless_in_place()?, unsafe { receive.blocks(comm.size()) }?)
}

#[inline(always)]
pub fn alltoall<A: Abi>(send: Data<A>, receive: Data<A>, comm: Handle<A, Comm>) -> Result<()> {
    let comm = comm.for_collective()?;
    // SAFETY: both buffers have a block for each rank.
    let blocks = |data: Data<A>| unsafe { data.blocks(comm.size()) };
    let outgoing = (!send.is_in_place()).then(|| blocks(send)).transpose()?;
    exchange(comm, (send.address, outgoing), (receive.address, blocks(receive)?))
}

#[inline(always)]
fn exchange(
    comm: &Comm,
    (input, outgoing): (Address, Option<Blocks<'_>>),
    (output, incoming): (Address, Blocks<'_>),
) -> Result<()> {
    distinct(input, output, || !outgoing.is_some_and(|it| it.collides(incoming, comm.size())))?;
    comm.alltoall(outgoing, incoming)
}

/// # Safety
/// The arguments are as MPI requires.
pub unsafe fn gatherv<A: Abi>(
    send: Data<A>,
    buffer: Address,
    counts: Numbers,
    displacements: Numbers,
    datatype: Handle<A, Datatype>,
    root: Root<A>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let ((comm, root, is_root), send) = (rooted(comm, root)?, send.items_unless_in_place()?);
    let all = Listed(buffer, counts, displacements, datatype);
    // SAFETY: by the contract.
    unsafe { all.with_if(is_root, comm.size(), |all| comm.gather(send, all, root)) }
}

/// # Safety
/// The arguments are as MPI requires.
pub unsafe fn scatterv<A: Abi>(
    buffer: Address,
    counts: Numbers,
    displacements: Numbers,
    datatype: Handle<A, Datatype>,
    receive: Data<A>,
    root: Root<A>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let ((comm, root, is_root), receive) = (rooted(comm, root)?, receive.items_unless_in_place()?);
    let all = Listed(buffer, counts, displacements, datatype);
    // SAFETY: by the contract.
    unsafe { all.with_if(is_root, comm.size(), |all| comm.scatter(all, receive, root)) }
}

/// # Safety
/// The arguments are as MPI requires.
pub unsafe fn allgatherv<A: Abi>(
    send: Data<A>,
    buffer: Address,
    counts: Numbers,
    displacements: Numbers,
    datatype: Handle<A, Datatype>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let (comm, send) = (comm.for_collective()?, send.items_unless_in_place()?);
    let all = Listed(buffer, counts, displacements, datatype);
    // SAFETY: by the contract.
    unsafe { all.with(comm.size(), |all| comm.allgather(send, all)) }
}

/// # Safety
/// The arguments are as MPI requires.
pub unsafe fn alltoallv<A: Abi>(
    send_buffer: Address,
    send_counts: Numbers,
    send_displacements: Numbers,
    send_type: Handle<A, Datatype>,
    buffer: Address,
    counts: Numbers,
    displacements: Numbers,
    datatype: Handle<A, Datatype>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let (comm, in_place) = (comm.for_collective()?, send_buffer.is(A::IN_PLACE));
    let send = Listed(send_buffer, send_counts, send_displacements, send_type);
    // SAFETY: by the contract.
    unsafe {
        Listed(buffer, counts, displacements, datatype).with(comm.size(), |receive| {
            send.with_if(!in_place, comm.size(), |send| {
                exchange(comm, (send_buffer, send), (buffer, receive))
            })
        })
    }
}
