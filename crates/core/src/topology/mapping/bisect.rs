//! Halving a weighted graph: a side is grown from each of a few seeds, and then improved by the
//! method of Fiduccia and Mattheyses.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Network;

const SEEDS: u32 = 4;
const PASSES: usize = 8;
/// A pass ends after this many moves that led to nothing better.
const PATIENCE: usize = 128;

/// Moves to the front of `nodes` the `first` that cut the least weight from the others.
pub(super) fn halve(all: &Network, nodes: &mut [u32], first: usize) {
    let network = all.among(nodes);
    let size = network.size();
    // The application's own numbering is often good already.
    let as_given = Halves::new(&network, |node| (node as usize) < first);
    let seeds = (0..SEEDS.min(size)).map(|seed| seed * size / SEEDS.min(size));
    let starts =
        [as_given].into_iter().chain(seeds.map(|seed| Halves::grown(&network, seed, first)));
    let best =
        starts.map(Halves::improved).min_by_key(|halves| halves.cut).expect("there is a start");
    let mut order: Vec<_> =
        best.inside.iter().zip(&*nodes).map(|(&inside, &node)| (!inside, node)).collect();
    order.sort_unstable();
    nodes.iter_mut().zip(order).for_each(|(slot, (_, node))| *slot = node);
}

struct Halves<'a> {
    network: &'a Network,
    inside: Vec<bool>,
    /// By how much the cut falls if a node changes sides.
    gains: Vec<i64>,
    cut: i64,
}

/// Nodes by gain, and then by when they came. An entry whose gain is out of date is skipped.
type Queue = BinaryHeap<(i64, Reverse<usize>, u32)>;

impl<'a> Halves<'a> {
    fn new(network: &'a Network, is_inside: impl Fn(u32) -> bool) -> Self {
        let gain = |node| {
            let signed = |&(to, weight): &(u32, i64)| {
                if is_inside(to) == is_inside(node) { -weight } else { weight }
            };
            network.links(node).iter().map(signed).sum::<i64>()
        };
        let nodes = 0..network.size();
        let (inside, gains) = nodes.map(|node| (is_inside(node), gain(node))).unzip();
        Self { network, inside, gains, cut: network.cut(is_inside) }
    }

    /// Takes `seed`, and then always the neighbour that gains most, until `count` are inside.
    fn grown(network: &'a Network, seed: u32, count: usize) -> Self {
        let mut halves = Self::new(network, |_| false);
        let (mut border, mut unreached) = (Queue::new(), (seed..network.size()).chain(0..seed));
        for time in 0..count {
            let next = halves.front(&mut border, &halves.inside).map(|(_, node)| node);
            let next = next.or_else(|| unreached.find(|&node| !halves.inside[node as usize]));
            let node = next.expect("the side is smaller than the graph");
            halves.flip(node);
            let links = network.links(node).iter().filter(|link| !halves.inside[link.0 as usize]);
            border.extend(links.map(|&(to, _)| (halves.gains[to as usize], Reverse(time), to)));
        }
        halves
    }

    fn improved(mut self) -> Self {
        for _ in 0..PASSES {
            let before = self.cut;
            self.pass();
            if self.cut == before {
                break;
            }
        }
        self
    }

    /// Swaps nodes, each once at most and even at a loss, and then goes back to the best state.
    fn pass(&mut self) {
        let mut queues = [Queue::new(), Queue::new()];
        for (node, (&inside, &gain)) in (0..).zip(self.inside.iter().zip(&self.gains)) {
            queues[usize::from(inside)].push((gain, Reverse(usize::MAX), node));
        }
        let (mut is_moved, mut moves) = (vec![false; self.inside.len()], Vec::<u32>::new());
        let (mut least, mut kept) = (self.cut, 0);
        while moves.len() < kept + PATIENCE {
            // Every second move restores the sizes, so it leaves the side that the last one entered.
            let next = match moves.last().filter(|_| moves.len() % 2 == 1) {
                Some(&last) => {
                    self.front(&mut queues[usize::from(self.inside[last as usize])], &is_moved)
                }
                None => queues.iter_mut().filter_map(|queue| self.front(queue, &is_moved)).max(),
            };
            let Some((_, node)) = next else { break };
            self.flip(node);
            is_moved[node as usize] = true;
            moves.push(node);
            for &(to, _) in
                self.network.links(node).iter().filter(|link| !is_moved[link.0 as usize])
            {
                // The latest come first, which moves a cluster as a whole.
                let entry = (self.gains[to as usize], Reverse(usize::MAX - moves.len()), to);
                queues[usize::from(self.inside[to as usize])].push(entry);
            }
            if moves.len() % 2 == 0 && self.cut < least {
                (least, kept) = (self.cut, moves.len());
            }
        }
        moves[kept..].iter().for_each(|&node| self.flip(node));
    }

    /// The best gain in `queue` among the nodes that are not `barred`, and its node.
    fn front(&self, queue: &mut Queue, barred: &[bool]) -> Option<(i64, u32)> {
        while let Some(&(gain, _, node)) = queue.peek() {
            if !barred[node as usize] && gain == self.gains[node as usize] {
                return Some((gain, node));
            }
            queue.pop();
        }
        None
    }

    fn flip(&mut self, node: u32) {
        let at = node as usize;
        self.cut -= self.gains[at];
        (self.inside[at], self.gains[at]) = (!self.inside[at], -self.gains[at]);
        for &(to, weight) in self.network.links(node) {
            let are_together = self.inside[to as usize] == self.inside[at];
            self.gains[to as usize] += if are_together { -2 * weight } else { 2 * weight };
        }
    }
}
