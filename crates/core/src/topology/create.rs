//! Making communicators with a topology.
//!
//! The nodes of a topology are the ranks of the new communicator. Reordering changes which process
//! plays each node. Rank 0 alone decides that, so the ranks cannot disagree.
#![forbid(unsafe_code)]

use super::exchange::Letters;
use super::mapping::{Cast, EDGE_LIMIT, Machine, Network};
use super::{Cartesian, DirectedEdge, DistributedGraph, Edge, Graph, Topology};
use crate::settings::REORDER;
use crate::{Comm, Error, ErrorClass, Rank, Result};

impl Comm {
    /// A communicator for `grid`, which leaves out the highest ranks if it is smaller. Every rank
    /// calls this, with the same arguments.
    pub fn cart_create(&self, grid: Cartesian, reorder: bool) -> Result<Option<Self>> {
        self.check_room(grid.size(), ErrorClass::Arg, "the product of dims")?;
        let made = self.recast(grid.size(), reorder, || self.cast_grid(&grid))?;
        Ok(made.map(|comm| comm.with_topology(Topology::Cartesian(grid))))
    }

    /// Like [`cart_create`](Self::cart_create), for a graph.
    pub fn graph_create(&self, graph: Graph, reorder: bool) -> Result<Option<Self>> {
        self.check_room(graph.size(), ErrorClass::Arg, "nnodes")?;
        let made = self.recast(graph.size(), reorder, || self.cast_graph(&graph))?;
        Ok(made.map(|comm| comm.with_topology(Topology::Graph(graph))))
    }

    /// The rank that [`cart_create`](Self::cart_create) gives this process when it may reorder.
    pub fn cart_map(&self, grid: &Cartesian) -> Result<Option<u32>> {
        self.check_room(grid.size(), ErrorClass::Dims, "the product of dims")?;
        Ok(self.node_in(grid.size(), self.cast_grid(grid).as_ref()))
    }

    /// The rank that [`graph_create`](Self::graph_create) gives this process when it may reorder.
    pub fn graph_map(&self, graph: &Graph) -> Result<Option<u32>> {
        self.check_room(graph.size(), ErrorClass::Arg, "nnodes")?;
        Ok(self.node_in(graph.size(), self.cast_graph(graph).as_ref()))
    }

    /// The slice through this rank of this communicator's `grid`, along the axes that `remain`.
    /// Where none remains, each rank gets a point of its own. Every rank calls this.
    pub fn cart_sub(&self, grid: &Cartesian, remain: &[bool]) -> Result<Option<Self>> {
        assert_eq!(remain.len(), grid.axes().len());
        let kept = || (0..remain.len()).filter(|&axis| remain[axis]);
        let slice = Cartesian::new(kept().map(|axis| grid.axes()[axis]).collect())?;
        let offsets = kept().map(|axis| grid.coordinate(self.rank(), axis) * grid.stride(axis));
        let corner = self.rank() - offsets.sum::<u32>();
        Ok(self.split(Some(corner), 0)?.map(|comm| comm.with_topology(Topology::Cartesian(slice))))
    }

    /// A communicator for a graph of which each rank brings the edges of the node with its number.
    /// Every rank calls this.
    pub fn dist_graph_create_adjacent(&self, own: DistributedGraph, reorder: bool) -> Result<Self> {
        self.require_intra()?;
        own.check(self.size())?;
        self.distribute(own, reorder)
    }

    /// A communicator for a graph of which each rank brings any edges. Every rank calls this.
    ///
    /// A node's edges are in the order of the ranks that brought them, and then as they listed them.
    pub fn dist_graph_create(
        &self,
        edges: &[DirectedEdge],
        weighted: bool,
        reorder: bool,
    ) -> Result<Self> {
        self.require_intra()?;
        let mut letters = Letters::new();
        for &DirectedEdge { from, to, weight } in edges {
            if from.max(to) >= self.size() {
                let message = format!(
                    "an edge leads from {from} to {to}, but the graph has {} nodes",
                    self.size()
                );
                return Err(Error::new(ErrorClass::Rank, message));
            }
            let ends = [Some(from), (to != from).then_some(to)].into_iter().flatten();
            ends.for_each(|end| letters.entry(end).or_default().extend([from, to, weight]));
        }
        let mut own = DistributedGraph { sources: Vec::new(), destinations: Vec::new(), weighted };
        for &[from, to, weight] in
            self.exchange(letters)?.values().flat_map(|words| words.as_chunks().0)
        {
            let edge = |rank| Edge { rank: Rank(rank as i32), weight };
            own.destinations.extend((from == self.rank()).then(|| edge(to)));
            own.sources.extend((to == self.rank()).then(|| edge(from)));
        }
        self.distribute(own, reorder)
    }

    /// A new communicator with a graph. Where ranks change, each node's edges go to its player.
    fn distribute(&self, own: DistributedGraph, reorder: bool) -> Result<Self> {
        let machine = if reorder && self.rank() == 0 { self.machine(self.size()) } else { None };
        let share = [machine.is_some().into(), own.destinations.len() as i64];
        let [wanted, edges] = if reorder { self.sum(share)? } else { [0, 0] };
        if wanted == 0 || edges > EDGE_LIMIT as i64 {
            return Ok(self.dup_without_streams()?.with_topology(Topology::Distributed(own)));
        }
        let everyone = self.exchange([(0, words_of(&own.destinations).collect())].into())?;
        let choose = || {
            let edges = everyone.iter().flat_map(|(&from, words)| {
                let real = edges_in(words).filter(|edge| edge.rank != Rank::NULL);
                real.map(move |edge| [from, edge.rank.0 as u32, edge.weight])
            });
            machine?.cast_graph(&Network::new(self.size(), edges))
        };
        let comm = self.recast(self.size(), true, choose)?.expect("every rank is a member");
        let lists = words_of(&own.sources).chain(words_of(&own.destinations));
        let letter = [own.sources.len() as u32].into_iter().chain(lists).collect();
        let player = comm.group().process(self.rank()).and_then(|it| self.group().rank_of(it));
        let letters = [(player.expect("both have the same members"), letter)].into();
        let (_, words) = self.exchange(letters)?.pop_first().expect("one comes");
        let (sources, destinations) = words[1..].split_at(2 * words[0] as usize);
        let [sources, destinations] =
            [sources, destinations].map(|words| edges_in(words).collect());
        Ok(comm.with_topology(Topology::Distributed(DistributedGraph {
            sources,
            destinations,
            ..own
        })))
    }

    fn check_room(&self, nodes: u32, class: ErrorClass, name: &str) -> Result<()> {
        self.require_intra()?;
        let size = self.size();
        if nodes > size {
            return Err(Error::new(
                class,
                format!("{name} is {nodes}, but the communicator has {size} ranks"),
            ));
        }
        Ok(())
    }

    /// The first `size` ranks, if reordering them may gain something.
    fn machine(&self, size: u32) -> Option<Machine> {
        // Start-up has checked the setting.
        let places = REORDER.is_on().ok()?.then(|| self.lane.runtime.places_of(self.group()))?;
        Machine::new(places.take(size as usize))
    }

    fn cast_grid(&self, grid: &Cartesian) -> Option<Cast> {
        let edges = grid.size() as usize * grid.long_axes().count();
        (edges <= EDGE_LIMIT).then(|| self.machine(grid.size())?.cast_grid(grid))?
    }

    fn cast_graph(&self, graph: &Graph) -> Option<Cast> {
        let cast = || self.machine(graph.size())?.cast_graph(&Network::of_graph(graph));
        (graph.edges().len() <= EDGE_LIMIT).then(cast)?
    }

    /// The node, of `size`, that this process plays.
    fn node_in(&self, size: u32, cast: Option<&Cast>) -> Option<u32> {
        match cast {
            Some(cast) => cast.iter().position(|&rank| rank == self.rank()).map(|at| at as u32),
            None => (self.rank() < size).then_some(self.rank()),
        }
    }

    /// A communicator of the first `size` ranks. If it may `reorder`, rank 0 calls `choose`.
    fn recast(
        &self,
        size: u32,
        reorder: bool,
        choose: impl FnOnce() -> Option<Cast>,
    ) -> Result<Option<Self>> {
        let mut cast = (reorder && self.rank() == 0).then(choose).flatten().unwrap_or_default();
        if reorder {
            let mut len = [cast.len() as u32];
            self.announce(&mut len)?;
            cast.resize(len[0] as usize, 0);
        }
        let old = self.group();
        if !cast.is_empty() {
            self.announce(&mut cast)?;
            self.create(&old.derive(cast.iter().filter_map(|&rank| old.process(rank))))
        } else if size < old.size() {
            self.create(&old.derive(old.processes().take(size as usize)))
        } else {
            self.dup_without_streams().map(Some)
        }
    }
}

fn words_of(edges: &[Edge]) -> impl Iterator<Item = u32> {
    edges.iter().flat_map(|edge| [edge.rank.0 as u32, edge.weight])
}

fn edges_in(words: &[u32]) -> impl Iterator<Item = Edge> {
    words.as_chunks().0.iter().map(|&[rank, weight]| Edge { rank: Rank(rank as i32), weight })
}
