//! Graphs, in which edges may repeat and may lead from a rank to itself.
#![forbid(unsafe_code)]

use crate::{Error, ErrorClass, Rank, Result};

/// A graph that every rank holds whole. Its nodes are ranks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    index: Vec<u32>,
    edges: Vec<u32>,
}

impl Graph {
    /// The graph in which the neighbours of node `n` are `edges[index[n - 1]..index[n]]`.
    pub fn new(index: &[i32], edges: &[i32]) -> Result<Self> {
        let (nodes, edges) = (index.len(), edges.get(..Self::count_edges(index)?));
        let short = || Error::new(ErrorClass::Arg, "edges is shorter than index says");
        let edges = ranks_below(nodes as u32, "edges", edges.ok_or_else(short)?)?;
        Ok(Self { index: index.iter().map(|&end| end as u32).collect(), edges })
    }

    /// How many edges go with `index`, which is checked.
    pub fn count_edges(index: &[i32]) -> Result<usize> {
        index.iter().enumerate().try_fold(0, |before, (at, &end)| match usize::try_from(end) {
            Ok(end) if end >= before => Ok(end),
            _ => {
                let message = format!("index[{at}] is {end}, but {before} edges come before it");
                Err(Error::new(ErrorClass::Arg, message))
            }
        })
    }

    /// The number of nodes.
    pub fn size(&self) -> u32 {
        self.index.len() as u32
    }

    /// For each node, where its neighbours end in [`edges`](Self::edges).
    pub fn index(&self) -> &[u32] {
        &self.index
    }

    /// The neighbours of each node in turn.
    pub fn edges(&self) -> &[u32] {
        &self.edges
    }

    /// The neighbours of `node`, which is below [`size`](Self::size).
    pub fn neighbours(&self, node: u32) -> &[u32] {
        let start = node.checked_sub(1).map_or(0, |before| self.index[before as usize]);
        &self.edges[start as usize..self.index[node as usize] as usize]
    }
}

/// An edge, as seen from one of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The other end, which may be [`Rank::NULL`].
    pub rank: Rank,
    /// How much traffic it carries. In a graph without weights, 1.
    pub weight: u32,
}

/// An edge with both its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DirectedEdge {
    /// Where it starts.
    pub from: u32,
    /// Where it ends.
    pub to: u32,
    /// As in [`Edge`].
    pub weight: u32,
}

/// One rank's part of a directed graph. The `n`th edge from one rank to another among the former's
/// destinations is also the `n`th among the latter's sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DistributedGraph {
    /// The edges that end here.
    pub sources: Vec<Edge>,
    /// The edges that start here.
    pub destinations: Vec<Edge>,
    /// Whether the application gave weights.
    pub weighted: bool,
}

impl DistributedGraph {
    /// Checks that the edges fit a graph of `size` nodes.
    pub(super) fn check(&self, size: u32) -> Result<()> {
        for (name, edges) in [("sources", &self.sources), ("destinations", &self.destinations)] {
            let ends =
                edges.iter().map(|edge| if edge.rank == Rank::NULL { 0 } else { edge.rank.0 });
            ranks_below(size, name, &ends.collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

/// Checks that the array `name` holds only ranks below `size`.
fn ranks_below(size: u32, name: &str, ranks: &[i32]) -> Result<Vec<u32>> {
    let check = |(at, &rank): (usize, &i32)| {
        u32::try_from(rank).ok().filter(|&rank| rank < size).ok_or_else(|| {
            let message = format!("{name}[{at}] is {rank}, but the graph has {size} nodes");
            Error::new(ErrorClass::Rank, message)
        })
    };
    ranks.iter().enumerate().map(check).collect()
}
