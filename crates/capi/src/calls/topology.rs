//! Virtual topologies, and splitting by hardware.

pub mod cartesian;
pub mod distributed;
pub mod graph;
pub mod resource;

use flint_core::{self as core, Error, ErrorClass, Rank, Result, Topology};

use crate::abi::Abi;
use crate::args::{Handle, Out, OutHandle, Slice, invalid};
use crate::object::Comm;

pub fn topo_test<A: Abi>(comm: Handle<A, Comm>, status: Out<i32>) -> Result<()> {
    status.set(match comm.get()?.topology() {
        Some(Topology::Cartesian(_)) => A::CART,
        Some(Topology::Graph(_)) => A::GRAPH,
        Some(Topology::Distributed(_)) => A::DIST_GRAPH,
        None => A::UNDEFINED,
    })
}

/// Stores the communicator that `make` derives from `parent`, or else `MPI_COMM_NULL`, even
/// after an error.
fn derive<A: Abi>(
    parent: &Comm,
    out: OutHandle<A, Comm>,
    make: impl FnOnce() -> Result<Option<core::Comm>>,
) -> Result<()> {
    out.set_null()?;
    make()?.map_or(Ok(()), |made| out.set(parent.child(made)))
}

fn lacks(kind: &str) -> Error {
    Error::new(ErrorClass::Topology, format!("comm has no {kind} topology"))
}

fn node<A: Abi>(comm: Handle<A, Comm>, rank: i32) -> Result<u32> {
    rank_below(comm.get()?.size(), "rank", rank)
}

fn rank_below(size: u32, name: impl std::fmt::Display, rank: i32) -> Result<u32> {
    u32::try_from(rank).ok().filter(|&rank| rank < size).ok_or_else(|| {
        let complaint = format_args!("but the communicator has ranks 0 to {}", size - 1);
        invalid(ErrorClass::Rank, name, rank, complaint)
    })
}

fn encode<A: Abi>(rank: Rank) -> i32 {
    if rank == Rank::NULL { A::PROC_NULL } else { rank.0 }
}

/// The elements, none of which may be negative.
fn naturals(class: ErrorClass, array: &Slice<i32>) -> Result<Vec<u32>> {
    let check = |(at, number)| {
        let name = format_args!("{}[{at}]", array.name);
        u32::try_from(number).map_err(|_| invalid(class, name, number, "but must not be negative"))
    };
    array.iter().enumerate().map(check).collect()
}

/// Stores as many `values` as fit.
fn fill(array: &Slice<i32>, values: impl Iterator<Item = i32>) {
    values.take(array.len()).enumerate().for_each(|(at, value)| array.set(at, value));
}

/// Stores all `values`. `room` names the array's length.
fn store(array: &Slice<i32>, room: &str, values: impl ExactSizeIterator<Item = u32>) -> Result<()> {
    if array.len() < values.len() {
        let complaint = format_args!("but {} needs room for {}", array.name, values.len());
        return Err(invalid(ErrorClass::Arg, room, array.len(), complaint));
    }
    fill(array, values.map(|value| value as i32));
    Ok(())
}
