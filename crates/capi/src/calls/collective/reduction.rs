//! The collectives that combine data.

use flint_core::{self as core, Arguments, Blocks, Collective, Result};

use super::operation::reducer;
use super::{Duties, Form, distinct, is_in_place};
use crate::abi::Abi;
use crate::args::{Address, Count, Data, Handle, Listed, Numbers, Root, Types};
use crate::object::{Comm, Datatype, Op};

pub fn reduce<A: Abi>(
    send: Data<A>,
    receive: Data<A>,
    op: Handle<A, Op>,
    root: Root<A>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let duties = Duties::of(comm, root, send.address)?;
    let (input, output) = (send.block_if(duties.has_block)?, receive.block_if(duties.is_root)?);
    distinct(send.address, receive.address, || input.is_empty() || output.is_empty())?;
    let takes_part = duties.root != core::Root::Elsewhere;
    let reducer = if takes_part { reducer(op, send.datatype)? } else { None };
    let arguments = Arguments { reducer, ..Arguments::of(Collective::Reduce, input, output) };
    form.run(comm, duties.apply(arguments))
}

/// An allreduce or a scan.
#[inline(always)]
pub fn allreduce<A: Abi>(
    collective: Collective,
    send: Data<A>,
    receive: Data<A>,
    op: Handle<A, Op>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let (handle, comm) = (comm, comm.get()?);
    if collective != Collective::Allreduce && comm.is_inter() {
        return Err(handle.error("which is an intercommunicator, and so has no scans"));
    }
    let in_place = is_in_place::<A>(comm, send.address);
    let has_output = collective != Collective::Exscan || comm.rank() > 0 || in_place;
    let (input, output) = (send.block_if(!in_place)?, receive.block_if(has_output)?);
    // Also on rank 0 of an exclusive scan, which would otherwise go on alone.
    distinct(send.address, receive.address, || input.is_empty() && output.is_empty())?;
    let reducer = reducer(op, send.datatype)?;
    form.run(comm, Arguments { in_place, reducer, ..Arguments::of(collective, input, output) })
}

/// # Safety
/// The arguments are as MPI requires.
pub unsafe fn reduce_scatter<A: Abi>(
    send: Address,
    receive: Address,
    counts: Numbers,
    datatype: Handle<A, Datatype>,
    op: Handle<A, Op>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let operands = if is_in_place::<A>(comm, send) { receive } else { send };
    // SAFETY: by the contract.
    let (mut input, output) = unsafe {
        let input = Listed(operands, counts, None, Types::One(datatype));
        let input = input.list(comm.local_group().size())?;
        let output = Data::new(receive, input.count_of(comm.rank()), datatype);
        (input, output)
    };
    scatter_results(comm, (send, Blocks::Listed(&mut input)), output, op, form)
}

/// # Safety
/// The arguments are as MPI requires.
pub unsafe fn reduce_scatter_block<A: Abi>(
    send: Address,
    receive: Address,
    count: Count,
    datatype: Handle<A, Datatype>,
    op: Handle<A, Op>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let operands = if is_in_place::<A>(comm, send) { receive } else { send };
    // SAFETY: by the contract.
    let (input, output) = unsafe {
        let input = Data::new(operands, count, datatype).blocks(comm.local_group().size())?;
        (input, Data::new(receive, count, datatype))
    };
    scatter_results(comm, (send, input), output, op, form)
}

#[inline(always)]
fn scatter_results<A: Abi>(
    comm: &Comm,
    (send, input): (Address, Blocks<'_>),
    receive: Data<A>,
    op: Handle<A, Op>,
    form: Form<A>,
) -> Result<()> {
    let (in_place, output) = (is_in_place::<A>(comm, send), receive.block_if(true)?);
    distinct(send, receive.address, || output.is_empty())?;
    let reducer = reducer(op, receive.datatype)?;
    let arguments = Arguments::of(Collective::ReduceScatter, input, output);
    form.run(comm, Arguments { in_place, reducer, ..arguments })
}
