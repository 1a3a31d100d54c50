//! Distributed graph topologies.

use flint_core::topology::{DirectedEdge, DistributedGraph, Edge};
use flint_core::{Error, ErrorClass, Rank, Result, Topology};

use super::{derive, encode, fill, lacks, naturals, rank_below};
use crate::abi::Abi;
use crate::args::{Array, Handle, Length, Out, OutHandle, Slice};
use crate::object::{Comm, Info};

/// `MPI_UNWEIGHTED` and `MPI_WEIGHTS_EMPTY`. MPICH's ABI reads the same values from data symbols.
const UNWEIGHTED: isize = 10;
const WEIGHTS_EMPTY: isize = 11;

/// The weights of `count` edges, unless the array is `MPI_UNWEIGHTED`.
fn weights_at(name: &str, array: Array<i32>, count: usize) -> Result<Option<Slice<i32>>> {
    if array.is(WEIGHTS_EMPTY) && count > 0 {
        let message = format!("{name} is MPI_WEIGHTS_EMPTY, but there are {count} edges");
        return Err(Error::new(ErrorClass::Arg, message));
    }
    // SAFETY: MPI prescribes a weight for each edge, and a sentinel is never followed.
    (!array.is(UNWEIGHTED)).then(|| unsafe { array.sized(count) }).transpose()
}

fn read_weights(name: &str, array: Array<i32>, count: usize) -> Result<Vec<u32>> {
    let given = weights_at(name, array, count)?;
    given.map_or_else(|| Ok(vec![1; count]), |weights| naturals(ErrorClass::Arg, &weights))
}

fn member(comm: &Comm, ranks: &Slice<i32>, at: usize) -> Result<u32> {
    rank_below(comm.size(), format_args!("{}[{at}]", ranks.name), ranks.get(at))
}

/// Like other libraries, it lets a neighbour be `MPI_PROC_NULL`.
fn read_edges<A: Abi>(
    comm: &Comm,
    ranks: Slice<i32>,
    name: &str,
    weights: Array<i32>,
) -> Result<Vec<Edge>> {
    let edge = |(at, weight)| {
        let is_null = ranks.get(at) == A::PROC_NULL;
        let rank = if is_null { Rank::NULL } else { Rank(member(comm, &ranks, at)? as i32) };
        Ok(Edge { rank, weight })
    };
    read_weights(name, weights, ranks.len())?.into_iter().enumerate().map(edge).collect()
}

fn graph_of<'call, A: Abi>(comm: Handle<A, Comm>) -> Result<&'call DistributedGraph> {
    match comm.get()?.topology() {
        Some(Topology::Distributed(graph)) => Ok(graph),
        _ => Err(lacks("distributed graph")),
    }
}

pub fn dist_graph_create_adjacent<A: Abi>(
    comm: Handle<A, Comm>,
    sources: Slice<i32>,
    source_weights: Array<i32>,
    destinations: Slice<i32>,
    destination_weights: Array<i32>,
    info: Handle<A, Info>,
    reorder: i32,
    out: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    derive(comm, out, || {
        let hints = info.hints()?;
        let sides = [(&sources, &source_weights), (&destinations, &destination_weights)];
        let weighted = sides.iter().any(|(_, weights)| !weights.is(UNWEIGHTED));
        if weighted
            && sides.iter().any(|(ranks, weights)| weights.is(UNWEIGHTED) && !ranks.is_empty())
        {
            let message = "only one of sourceweights and destweights is MPI_UNWEIGHTED";
            return Err(Error::new(ErrorClass::Topology, message));
        }
        let own = DistributedGraph {
            sources: read_edges::<A>(comm, sources, "sourceweights", source_weights)?,
            destinations: read_edges::<A>(comm, destinations, "destweights", destination_weights)?,
            weighted,
        };
        comm.dist_graph_create_adjacent(own, reorder != 0)
            .inspect(|made| made.set_hints(&hints))
            .map(Some)
    })
}

pub fn dist_graph_create<A: Abi>(
    comm: Handle<A, Comm>,
    n: Length,
    sources: Array<i32>,
    degrees: Array<i32>,
    destinations: Array<i32>,
    weights: Array<i32>,
    info: Handle<A, Info>,
    reorder: i32,
    out: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    derive(comm, out, || {
        let hints = info.hints()?;
        // SAFETY: MPI prescribes `n` elements for both.
        let (sources, degrees) = unsafe { (sources.sized(n.get()?)?, degrees.sized(n.get()?)?) };
        let degrees = naturals(ErrorClass::Arg, &degrees)?;
        let count = degrees.iter().map(|&degree| degree as usize).sum();
        // SAFETY: MPI prescribes that the degrees count the destinations.
        let destinations = unsafe { destinations.sized(count) }?;
        let weighted = !weights.is(UNWEIGHTED);
        let mut weights = read_weights("weights", weights, count)?.into_iter().enumerate();
        let mut edges = Vec::with_capacity(count);
        for (source, degree) in degrees.into_iter().enumerate() {
            let from = member(comm, &sources, source)?;
            for (at, weight) in weights.by_ref().take(degree as usize) {
                edges.push(DirectedEdge { from, to: member(comm, &destinations, at)?, weight });
            }
        }
        comm.dist_graph_create(&edges, weighted, reorder != 0)
            .inspect(|made| made.set_hints(&hints))
            .map(Some)
    })
}

pub fn dist_graph_neighbors_count<A: Abi>(
    comm: Handle<A, Comm>,
    indegree: Out<i32>,
    outdegree: Out<i32>,
    weighted: Out<i32>,
) -> Result<()> {
    let graph = graph_of(comm)?;
    indegree.set(graph.sources.len() as i32)?;
    outdegree.set(graph.destinations.len() as i32)?;
    weighted.set(graph.weighted)
}

pub fn dist_graph_neighbors<A: Abi>(
    comm: Handle<A, Comm>,
    sources: Slice<i32>,
    source_weights: Array<i32>,
    destinations: Slice<i32>,
    destination_weights: Array<i32>,
) -> Result<()> {
    let graph = graph_of(comm)?;
    for (edges, ranks, name, weights) in [
        (&graph.sources, sources, "sourceweights", source_weights),
        (&graph.destinations, destinations, "destweights", destination_weights),
    ] {
        fill(&ranks, edges.iter().map(|edge| encode::<A>(edge.rank)));
        if graph.weighted
            && let Some(weights) = weights_at(name, weights, ranks.len().min(edges.len()))?
        {
            fill(&weights, edges.iter().map(|edge| edge.weight as i32));
        }
    }
    Ok(())
}
