//! Undirected weighted graphs: a topology as the mapping sees it.

use rustc_hash::FxHashMap;

use crate::Rank;
use crate::topology::{Cartesian, Graph};

/// For each node, its distinct neighbours, and the weight of all edges to and from each.
pub(in crate::topology) struct Network(Vec<Vec<(u32, i64)>>);

impl Network {
    /// From directed edges `[from, to, weight]` among `size` nodes. Loops do not matter.
    pub fn new(size: u32, edges: impl Iterator<Item = [u32; 3]>) -> Self {
        let mut links = vec![Vec::new(); size as usize];
        for [from, to, weight] in edges.filter(|[from, to, _]| from != to) {
            links[from as usize].push((to, i64::from(weight)));
            links[to as usize].push((from, i64::from(weight)));
        }
        for list in &mut links {
            list.sort_unstable();
            let merged = |run: &[(u32, i64)]| (run[0].0, run.iter().map(|link| link.1).sum());
            *list = list.chunk_by(|a, b| a.0 == b.0).map(merged).collect();
        }
        Self(links)
    }

    pub fn of_graph(graph: &Graph) -> Self {
        let from = |node| graph.neighbours(node).iter().map(move |&to| [node, to, 1]);
        Self::new(graph.size(), (0..graph.size()).flat_map(from))
    }

    /// One edge from each point to the next along each axis.
    pub(super) fn of_grid(grid: &Cartesian) -> Self {
        let along = |axis| {
            let steps = (0..grid.size()).map(move |node| (node, grid.shifted(node, axis, 1)));
            steps.filter(|step| step.1 != Rank::NULL).map(|(node, to)| [node, to.0 as u32, 1])
        };
        Self::new(grid.size(), grid.long_axes().flat_map(along))
    }

    /// The part among `nodes`, in which each is named by its position there.
    pub(super) fn among(&self, nodes: &[u32]) -> Self {
        let names: FxHashMap<u32, u32> = nodes.iter().copied().zip(0..).collect();
        let renamed = |&(node, weight): &(u32, i64)| Some((*names.get(&node)?, weight));
        Self(
            nodes
                .iter()
                .map(|&node| self.links(node).iter().filter_map(renamed).collect())
                .collect(),
        )
    }

    pub(super) fn size(&self) -> u32 {
        self.0.len() as u32
    }

    pub(super) fn links(&self, node: u32) -> &[(u32, i64)] {
        &self.0[node as usize]
    }

    /// The weight of the edges whose ends are on different sides.
    pub(super) fn cut<T: PartialEq>(&self, side: impl Fn(u32) -> T) -> i64 {
        let leaving = |node| -> i64 {
            let cut =
                self.links(node).iter().filter(|(to, _)| *to < node && side(*to) != side(node));
            cut.map(|link| link.1).sum()
        };
        (0..self.size()).map(leaving).sum()
    }
}
