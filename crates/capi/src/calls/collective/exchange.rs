//! The collectives in which every rank sends and receives: with all ranks, or with its neighbours.

use std::collections::HashSet;

use flint_core::{Arguments, Blocks, Collective, Result};

use super::{Form, apart_from_own_place, distinct, even_place, is_in_place};
use crate::abi::Abi;
use crate::args::{Address, Data, Handle, HandleArray, Listed, Listing, Numbers, Types};
use crate::object::{Comm, Datatype};

/// With whom a rank exchanges blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    All,
    Neighbours,
}

/// One rank's part in an exchange.
struct Partners<'call> {
    comm: &'call Comm,
    collective: Collective,
    sources: u32,
    destinations: u32,
    in_place: bool,
}

impl<'call> Partners<'call> {
    /// The collectives are the one among all ranks, and the one among neighbours.
    #[inline(always)]
    fn of<A: Abi>(
        among: Among,
        collectives: (Collective, Collective),
        comm: Handle<A, Comm>,
        send: Address,
    ) -> Result<Self> {
        let (handle, comm) = (comm, comm.get()?);
        if among == Among::All {
            let (size, in_place) = (comm.size(), is_in_place::<A>(comm, send));
            let destinations = if in_place { 0 } else { size };
            return Ok(Self {
                comm,
                collective: collectives.0,
                sources: size,
                destinations,
                in_place,
            });
        }
        let topology = comm.topology().ok_or_else(|| no_topology(handle))?;
        let (sources, destinations) = topology.degrees(comm.rank());
        Ok(Self { comm, collective: collectives.1, sources, destinations, in_place: false })
    }

    #[inline(always)]
    fn run<'a, A: Abi>(&self, form: Form<A>, send: Blocks<'a>, receive: Blocks<'a>) -> Result<()> {
        let arguments = Arguments::of(self.collective, send, receive);
        form.run(self.comm, Arguments { in_place: self.in_place, ..arguments })
    }
}

#[cold]
fn no_topology<A: Abi>(comm: Handle<A, Comm>) -> flint_core::Error {
    let bits = format_args!("{:#x}", comm.bits());
    crate::args::invalid(flint_core::ErrorClass::Topology, "comm", bits, "which has no topology")
}

#[inline(always)]
pub fn barrier<A: Abi>(comm: Handle<A, Comm>, form: Form<A>) -> Result<()> {
    form.run(comm.get()?, Arguments::of(Collective::Barrier, Blocks::NONE, Blocks::NONE))
}

pub fn allgather<A: Abi>(
    among: Among,
    send: Data<A>,
    receive: Data<A>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let collectives = (Collective::Allgather, Collective::NeighborAllgather);
    let partners = Partners::of(among, collectives, comm, send.address)?;
    // SAFETY: the receive buffer has a block for each source.
    let all = unsafe { receive.blocks(partners.sources) }?;
    let own = send.block_if(partners.destinations > 0)?;
    if among == Among::All {
        apart_from_own_place(partners.comm, (&own, send.address), even_place(&all))?;
    }
    partners.run(form, own, all)
}

pub fn alltoall<A: Abi>(
    among: Among,
    send: Data<A>,
    receive: Data<A>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let collectives = (Collective::Alltoall, Collective::NeighborAlltoall);
    let partners = Partners::of(among, collectives, comm, send.address)?;
    // SAFETY: the buffers have a block for each destination and for each source.
    let blocks =
        unsafe { (send.blocks(partners.destinations)?, receive.blocks(partners.sources)?) };
    distinct(send.address, receive.address, || {
        let first_byte = |data: Data<A>| data.datatype.get().ok().map(Datatype::true_lower_bound);
        blocks.0.is_empty() || blocks.1.is_empty() || first_byte(send) != first_byte(receive)
    })?;
    partners.run(form, blocks.0, blocks.1)
}

/// # Safety
/// The arguments are as MPI requires.
pub unsafe fn allgatherv<A: Abi>(
    among: Among,
    send: Data<A>,
    buffer: Address,
    counts: Numbers,
    displacements: Numbers,
    datatype: Handle<A, Datatype>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let collectives = (Collective::Allgatherv, Collective::NeighborAllgather);
    let partners = Partners::of(among, collectives, comm, send.address)?;
    let all = Listed(buffer, counts, Some(displacements), Types::One(datatype));
    // SAFETY: by the contract.
    let mut all = unsafe { all.list(partners.sources) }?;
    let own = send.block_if(partners.destinations > 0)?;
    if among == Among::All {
        apart_from_own_place(partners.comm, (&own, send.address), |rank, _| all.first_byte(rank))?;
    }
    partners.run(form, own, Blocks::Listed(&mut all))
}

/// # Safety
/// The arguments are as MPI requires.
#[inline(always)]
pub unsafe fn alltoallv<A: Abi>(
    among: Among,
    send_buffer: Address,
    send_counts: Numbers,
    send_displacements: Numbers,
    send_type: Handle<A, Datatype>,
    buffer: Address,
    counts: Numbers,
    displacements: Numbers,
    datatype: Handle<A, Datatype>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let send = Listed(send_buffer, send_counts, Some(send_displacements), Types::One(send_type));
    let receive = Listed(buffer, counts, Some(displacements), Types::One(datatype));
    // SAFETY: by the contract.
    unsafe { exchange_listed(among, send, receive, comm, form) }
}

/// # Safety
/// The arguments are as MPI requires.
#[inline(always)]
pub unsafe fn alltoallw<A: Abi>(
    among: Among,
    send_buffer: Address,
    send_counts: Numbers,
    send_displacements: impl Into<Numbers>,
    send_types: HandleArray<A, Datatype>,
    buffer: Address,
    counts: Numbers,
    displacements: impl Into<Numbers>,
    datatypes: HandleArray<A, Datatype>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let send =
        Listed(send_buffer, send_counts, Some(send_displacements.into()), Types::Each(send_types));
    let receive = Listed(buffer, counts, Some(displacements.into()), Types::Each(datatypes));
    // SAFETY: by the contract.
    unsafe { exchange_listed(among, send, receive, comm, form) }
}

/// # Safety
/// The arguments are as MPI requires.
unsafe fn exchange_listed<A: Abi>(
    among: Among,
    send: Listed<A>,
    receive: Listed<A>,
    comm: Handle<A, Comm>,
    form: Form<A>,
) -> Result<()> {
    let (collectives, (input, output)) =
        ((Collective::Alltoallv, Collective::NeighborAlltoall), (send.0, receive.0));
    let partners = Partners::of(among, collectives, comm, input)?;
    // SAFETY: by the contract.
    let (mut send, mut receive) = unsafe {
        (send.list_if(!partners.in_place, partners.destinations)?, receive.list(partners.sources)?)
    };
    // Blocks that start at the same byte surely overlap.
    distinct(input, output, || {
        let sent: HashSet<_> = send.iter().flat_map(Listing::first_bytes).collect();
        !receive.first_bytes().any(|byte| sent.contains(&byte))
    })?;
    partners.run(form, Listing::blocks(&mut send), Blocks::Listed(&mut receive))
}
