//! Which process plays which node of a topology, so that neighbours share a host and a cache.
//!
//! The processes form a tree: hosts, packages, memory nodes, cache domains. It is halved again and
//! again along its own seams, and the nodes are halved to match, cutting as little weight as a
//! heuristic finds. These are pure functions of the topology and the places.
#![forbid(unsafe_code)]

mod bisect;
mod grid;
mod network;
#[cfg(test)]
mod tests;

pub(super) use self::network::Network;
use super::dims::prime_factors;
use super::{Cartesian, Domain, Place, Unit};

/// With more edges than this, a topology keeps its ranks. It bounds the time and the memory of the
/// one rank that does the work.
pub(super) const EDGE_LIMIT: usize = 1 << 20;

const LEVELS: [Unit; 4] = [Unit::Host, Unit::Package, Unit::Numa, Unit::Cache];

/// For each node, the old rank of the process that plays it.
pub(super) type Cast = Vec<u32>;

/// A process's domain at each level. Those that have none at a level count as one more domain.
type Path = [Option<Domain>; LEVELS.len()];

/// The processes that are to play the nodes.
pub(super) struct Machine {
    /// By old rank.
    paths: Vec<Path>,
    /// The old ranks, sorted by path.
    seats: Vec<u32>,
}

impl Machine {
    /// None if all places are alike, so that no order is better than another.
    pub fn new(places: impl Iterator<Item = Place>) -> Option<Self> {
        let paths: Vec<_> = places.map(|place| LEVELS.map(|unit| place.domain(unit))).collect();
        let mut seats: Vec<_> = (0..paths.len() as u32).collect();
        seats.sort_by_key(|&rank| paths[rank as usize]);
        paths.iter().any(|path| *path != paths[0]).then_some(Self { paths, seats })
    }

    /// A cast that gives each domain a block of the grid, if that beats the old ranks.
    pub fn cast_grid(&self, grid: &Cartesian) -> Option<Cast> {
        let network = Network::of_grid(grid);
        let domains = self.seats.chunk_by(|&a, &b| self.path(a) == self.path(b));
        let tile = grid::best_tile(grid, domains.map(|domain| domain.len() as u32));
        // Whole tiles suit the cache domains best, but may give the hosts ragged borders.
        let casts = [tile, vec![1; grid.axes().len()]].map(|tile| {
            self.cast(&|nodes, first| grid::halve(grid, &tile, &network, nodes, first))
        });
        self.best(&network, casts)
    }

    /// A cast that keeps heavy edges inside domains, if that beats the old ranks.
    pub fn cast_graph(&self, network: &Network) -> Option<Cast> {
        self.best(network, [self.cast(&|nodes, first| bisect::halve(network, nodes, first))])
    }

    /// The cast that cuts least, summed over the levels. It must cut less than the old ranks do,
    /// and no more between hosts or between caches.
    fn best(&self, network: &Network, casts: impl IntoIterator<Item = Cast>) -> Option<Cast> {
        let before = self.cuts(network, |node| node);
        let judged = casts.into_iter().filter_map(|cast| {
            let cuts = self.cuts(network, |node| cast[node as usize]);
            let total: i64 = cuts.iter().sum();
            let no_worse = [0, LEVELS.len() - 1].iter().all(|&level| cuts[level] <= before[level]);
            (no_worse && total < before.iter().sum()).then_some((total, cast))
        });
        judged.min().map(|(_, cast)| cast)
    }

    /// For each level, the weight of the edges that leave a domain.
    fn cuts(&self, network: &Network, player: impl Fn(u32) -> u32) -> [i64; LEVELS.len()] {
        std::array::from_fn(|level| network.cut(|node| self.path(player(node))[level]))
    }

    /// `halve(nodes, first)` moves to the front the `first` nodes that are to stay together.
    fn cast(&self, halve: &dyn Fn(&mut [u32], usize)) -> Cast {
        let mut nodes: Vec<_> = (0..self.seats.len() as u32).collect();
        self.seat(&self.seats, &mut nodes, halve);
        let mut cast = vec![0; nodes.len()];
        nodes.iter().zip(&self.seats).for_each(|(&node, &rank)| cast[node as usize] = rank);
        cast
    }

    /// Puts `nodes` in the order in which they take `seats`.
    fn seat(&self, seats: &[u32], nodes: &mut [u32], halve: &dyn Fn(&mut [u32], usize)) {
        nodes.sort_unstable();
        let (head, tail) = (self.path(seats[0]), self.path(seats[seats.len() - 1]));
        let Some(level) = head.iter().zip(tail).position(|(a, b)| a != b) else { return };
        let domains: Vec<_> =
            seats.chunk_by(|&a, &b| self.path(a)[level] == self.path(b)[level]).collect();
        // Nine domains part as 3 and 6, not 4 and 5, which lets a square part along a straight line.
        let parts = prime_factors(domains.len() as u32)[0] as usize;
        let first = domains[..domains.len() / parts * (parts / 2)].iter().map(|it| it.len()).sum();
        halve(nodes, first);
        self.seat(&seats[..first], &mut nodes[..first], halve);
        self.seat(&seats[first..], &mut nodes[first..], halve);
    }

    fn path(&self, rank: u32) -> &Path {
        &self.paths[rank as usize]
    }
}
