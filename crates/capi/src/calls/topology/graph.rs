//! Graph topologies.

use flint_core::topology::Graph;
use flint_core::{Result, Topology};

use super::{derive, fill, lacks, node, store};
use crate::abi::Abi;
use crate::args::{Array, Handle, Out, OutHandle, Slice};
use crate::object::Comm;

fn described(index: Slice<i32>, edges: Array<i32>) -> Result<Graph> {
    let index: Vec<_> = index.iter().collect();
    // SAFETY: MPI prescribes that the index counts the edges.
    let edges = unsafe { edges.sized(Graph::count_edges(&index)?) }?;
    Graph::new(&index, &edges.iter().collect::<Vec<_>>())
}

fn graph_of<'call, A: Abi>(comm: Handle<A, Comm>) -> Result<&'call Graph> {
    match comm.get()?.topology() {
        Some(Topology::Graph(graph)) => Ok(graph),
        _ => Err(lacks("graph")),
    }
}

pub fn graph_create<A: Abi>(
    comm: Handle<A, Comm>,
    index: Slice<i32>,
    edges: Array<i32>,
    reorder: i32,
    out: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    derive(comm, out, || comm.graph_create(described(index, edges)?, reorder != 0))
}

pub fn graph_map<A: Abi>(
    comm: Handle<A, Comm>,
    index: Slice<i32>,
    edges: Array<i32>,
    newrank: Out<i32>,
) -> Result<()> {
    let rank = comm.get()?.graph_map(&described(index, edges)?)?;
    newrank.set(rank.map_or(A::UNDEFINED, |rank| rank as i32))
}

pub fn graphdims_get<A: Abi>(
    comm: Handle<A, Comm>,
    nnodes: Out<i32>,
    nedges: Out<i32>,
) -> Result<()> {
    let graph = graph_of(comm)?;
    nnodes.set(graph.size() as i32)?;
    nedges.set(graph.edges().len() as i32)
}

pub fn graph_get<A: Abi>(
    comm: Handle<A, Comm>,
    index: Slice<i32>,
    edges: Slice<i32>,
) -> Result<()> {
    let graph = graph_of(comm)?;
    store(&index, "maxindex", graph.index().iter().copied())?;
    store(&edges, "maxedges", graph.edges().iter().copied())
}

pub fn graph_neighbors_count<A: Abi>(
    comm: Handle<A, Comm>,
    rank: i32,
    count: Out<i32>,
) -> Result<()> {
    count.set(graph_of(comm)?.neighbours(node(comm, rank)?).len() as i32)
}

pub fn graph_neighbors<A: Abi>(comm: Handle<A, Comm>, rank: i32, out: Slice<i32>) -> Result<()> {
    fill(&out, graph_of(comm)?.neighbours(node(comm, rank)?).iter().map(|&to| to as i32));
    Ok(())
}
