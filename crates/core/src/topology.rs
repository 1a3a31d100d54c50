//! Virtual topologies: who a communicator's ranks take for their neighbours, and where they run.

mod cartesian;
mod create;
mod dims;
mod exchange;
mod graph;
mod mapping;
mod place;
mod resource;

pub use flint_os::hardware::Unit;

pub use self::cartesian::{Axis, Cartesian};
pub use self::dims::balance_dims;
pub use self::graph::{DirectedEdge, DistributedGraph, Edge, Graph};
pub use self::place::{Domain, Place};
pub use self::resource::Resource;
use crate::Rank;

/// The topology of a communicator, as one of its ranks knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Topology {
    /// A grid.
    Cartesian(Cartesian),
    /// A graph that every rank holds whole.
    Graph(Graph),
    /// A graph of which each rank holds its own edges.
    Distributed(DistributedGraph),
}

impl Topology {
    /// Whether neighbours come in pairs, below and above on each axis. In a neighbourhood
    /// collective, sent block `s` then lands in block `s ^ 1`, even where both are one rank.
    pub fn is_cartesian(&self) -> bool {
        matches!(self, Self::Cartesian(_))
    }

    /// Whom the caller, which has `rank`, receives from, in the order of a neighbourhood
    /// collective's blocks. Beyond the border of a grid lies [`Rank::NULL`].
    pub fn sources(&self, rank: u32) -> Vec<Rank> {
        match self {
            Self::Distributed(graph) => far_ends(&graph.sources),
            _ => self.destinations(rank),
        }
    }

    /// The numbers of [`sources`](Self::sources) and of [`destinations`](Self::destinations).
    pub fn degrees(&self, rank: u32) -> (u32, u32) {
        let (sources, destinations) = match self {
            Self::Cartesian(grid) => (2 * grid.axes().len(), 2 * grid.axes().len()),
            Self::Graph(graph) => (graph.neighbours(rank).len(), graph.neighbours(rank).len()),
            Self::Distributed(graph) => (graph.sources.len(), graph.destinations.len()),
        };
        (sources as u32, destinations as u32)
    }

    /// Like [`sources`](Self::sources), whom it sends to.
    pub fn destinations(&self, rank: u32) -> Vec<Rank> {
        match self {
            Self::Cartesian(grid) => grid.neighbours(rank).collect(),
            Self::Graph(graph) => {
                graph.neighbours(rank).iter().map(|&to| Rank(to as i32)).collect()
            }
            Self::Distributed(graph) => far_ends(&graph.destinations),
        }
    }
}

fn far_ends(edges: &[Edge]) -> Vec<Rank> {
    edges.iter().map(|edge| edge.rank).collect()
}
