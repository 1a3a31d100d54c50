//! The collectives that move data to or from a root.

use flint_core::{Arguments, Blocks, Collective, Result};

use super::{Duties, Form, apart_from_own_place, even_place};
use crate::abi::Abi;
use crate::args::{Address, Data, Handle, Listed, Listing, Numbers, Root, Types};
use crate::object::{Comm, Datatype};

#[inline(always)]
pub fn bcast<A: Abi>(
    data: Data<A>,
    root: Root<A>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let root = root.get(comm)?;
    let data = data.block_if(root != flint_core::Root::Elsewhere)?;
    form.run(comm, Arguments { root, ..Arguments::of(Collective::Bcast, Blocks::NONE, data) })
}

pub fn gather<A: Abi>(
    send: Data<A>,
    receive: Data<A>,
    root: Root<A>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let (duties, own, all) = even(comm, root, send, receive)?;
    form.run(comm, duties.apply(Arguments::of(Collective::Gather, own, all)))
}

pub fn scatter<A: Abi>(
    send: Data<A>,
    receive: Data<A>,
    root: Root<A>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let (duties, own, all) = even(comm, root, receive, send)?;
    form.run(comm, duties.apply(Arguments::of(Collective::Scatter, all, own)))
}

#[inline(always)]
fn even<A: Abi>(
    comm: &Comm,
    root: Root<A>,
    own: Data<A>,
    all: Data<A>,
) -> Result<(Duties, Blocks<'static>, Blocks<'static>)> {
    let duties = Duties::of(comm, root, own.address)?;
    // SAFETY: the root's buffer has a block for each rank.
    let all = unsafe { all.blocks(if duties.is_root { comm.size() } else { 0 }) }?;
    let block = own.block_if(duties.has_block)?;
    apart_from_own_place(comm, (&block, own.address), even_place(&all))?;
    Ok((duties, block, all))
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
    form: Form<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let all = Listed(buffer, counts, Some(displacements), Types::One(datatype));
    // SAFETY: by the contract.
    let (duties, own, mut all) = unsafe { listed(comm, root, send, all) }?;
    let all = Listing::blocks(&mut all);
    form.run(comm, duties.apply(Arguments::of(Collective::Gatherv, own, all)))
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
    form: Form<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let all = Listed(buffer, counts, Some(displacements), Types::One(datatype));
    // SAFETY: by the contract.
    let (duties, own, mut all) = unsafe { listed(comm, root, receive, all) }?;
    let all = Listing::blocks(&mut all);
    form.run(comm, duties.apply(Arguments::of(Collective::Scatterv, all, own)))
}

/// # Safety
/// The arguments are as MPI requires.
#[inline(always)]
unsafe fn listed<A: Abi>(
    comm: &Comm,
    root: Root<A>,
    own: Data<A>,
    all: Listed<A>,
) -> Result<(Duties, Blocks<'static>, Option<Listing<A>>)> {
    let duties = Duties::of(comm, root, own.address)?;
    // SAFETY: by the contract.
    let all = unsafe { all.list_if(duties.is_root, comm.size()) }?;
    let block = own.block_if(duties.has_block)?;
    apart_from_own_place(comm, (&block, own.address), |rank, _| all.as_ref()?.first_byte(rank))?;
    Ok((duties, block, all))
}
