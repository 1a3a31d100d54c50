//! Which ranks of a communicator share a host.

use std::collections::HashMap;
use std::ops::Range;

use crate::algorithms::{halves, widths};

/// The ranks of several hosts. Hosts count from 0, in the order of their first ranks.
///
/// It takes 20 bytes for each rank, and is the same on all ranks.
#[derive(Clone, Debug)]
pub struct Hosts {
    /// For each rank, its host and its place among that host's ranks.
    seats: Vec<(u32, u32)>,
    /// The ranks, host by host.
    members: Vec<u32>,
    /// Where each host starts in `members`, and where the last ends.
    starts: Vec<u32>,
    /// The last and the first host under each inner node of the canonical tree, by its middle.
    last_hosts: Vec<u32>,
    first_hosts: Vec<u32>,
    widest: u32,
    most_nodes: u32,
    is_in_order: bool,
}

impl Hosts {
    /// `names` has a number for each rank, which is the same for ranks of one host. There is nothing
    /// to describe if all share one, or no two do.
    pub fn new(names: impl Iterator<Item = u32>) -> Option<Self> {
        let (mut numbers, mut counts) = (HashMap::new(), Vec::new());
        let seat = |name| {
            let host = *numbers.entry(name).or_insert_with(|| {
                counts.push(0);
                counts.len() - 1
            });
            counts[host] += 1;
            (host as u32, counts[host] - 1)
        };
        let seats: Vec<(u32, u32)> = names.map(seat).collect();
        let widest = counts.iter().copied().max().filter(|&it| it > 1 && counts.len() > 1)?;
        let mut members: Vec<_> = (0..seats.len() as u32).collect();
        members.sort_by_key(|&rank| seats[rank as usize]);
        let ends = counts.iter().scan(0, |end, count| {
            *end += count;
            Some(*end)
        });
        let mut hosts = Self {
            starts: [0].into_iter().chain(ends).collect(),
            last_hosts: vec![0; seats.len()],
            first_hosts: vec![0; seats.len()],
            is_in_order: members.is_sorted(),
            most_nodes: 1,
            seats,
            members,
            widest,
        };
        hosts.survey(hosts.ranks());
        for width in widths(hosts.count()) {
            let mut counts = vec![0; hosts.count().div_ceil(width) as usize];
            hosts.count_nodes(hosts.ranks(), width, &mut counts);
            hosts.most_nodes = counts.into_iter().fold(hosts.most_nodes, u32::max);
        }
        Some(hosts)
    }

    /// How many hosts there are.
    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The host of a rank.
    pub fn of(&self, rank: u32) -> u32 {
        self.seats[rank as usize].0
    }

    /// The place of a rank among those of its host.
    pub fn place_of(&self, rank: u32) -> u32 {
        self.seats[rank as usize].1
    }

    /// The ranks of some hosts, host by host, and rising within each.
    pub fn members(&self, hosts: Range<u32>) -> &[u32] {
        &self.members[self.places(hosts)]
    }

    /// Where some hosts' ranks are among the [`members`](Self::members) of all.
    pub(crate) fn places(&self, hosts: Range<u32>) -> Range<usize> {
        self.starts[hosts.start as usize] as usize..self.starts[hosts.end as usize] as usize
    }

    /// The most ranks on one host.
    pub fn widest(&self) -> u32 {
        self.widest
    }

    /// Whether each host has consecutive ranks.
    pub fn is_in_order(&self) -> bool {
        self.is_in_order
    }
}

/// The [canonical](crate::Association::Canonical) tree, seen from the hosts.
impl Hosts {
    /// The largest nodes whose ranks are all on `hosts`, from left to right. They are as far as
    /// those hosts can reduce by themselves.
    pub(crate) fn nodes(&self, hosts: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let from = move |rank| self.first_node(self.ranks(), rank, &hosts);
        std::iter::successors(from(0), move |node| from(node.end))
    }

    /// The most [`nodes`](Self::nodes) that an aligned block of hosts has. It is 1 if each host has
    /// the same power of two of consecutive ranks.
    pub(crate) fn most_nodes(&self) -> u32 {
        self.most_nodes
    }

    /// Whether all ranks of a node are on `hosts`.
    pub(crate) fn is_within(&self, node: &Range<u32>, hosts: &Range<u32>) -> bool {
        let (first, last) = self.reach(node);
        hosts.start <= first && last < hosts.end
    }

    fn ranks(&self) -> Range<u32> {
        0..self.seats.len() as u32
    }

    /// The first and the last host under a node.
    fn reach(&self, node: &Range<u32>) -> (u32, u32) {
        if node.len() == 1 {
            return (self.of(node.start), self.of(node.start));
        }
        let middle = halves(node).1.start as usize;
        (self.first_hosts[middle], self.last_hosts[middle])
    }

    fn survey(&mut self, node: Range<u32>) -> (u32, u32) {
        if node.len() > 1 {
            let (lower, upper) = halves(&node);
            let (middle, lower, upper) =
                (upper.start as usize, self.survey(lower), self.survey(upper));
            self.first_hosts[middle] = lower.0.min(upper.0);
            self.last_hosts[middle] = lower.1.max(upper.1);
        }
        self.reach(&node)
    }

    fn count_nodes(&self, node: Range<u32>, width: u32, counts: &mut [u32]) {
        let (first, last) = self.reach(&node);
        if first / width == last / width {
            counts[(first / width) as usize] += 1;
        } else {
            let (lower, upper) = halves(&node);
            self.count_nodes(lower, width, counts);
            self.count_nodes(upper, width, counts);
        }
    }

    fn first_node(&self, node: Range<u32>, from: u32, hosts: &Range<u32>) -> Option<Range<u32>> {
        let (first, last) = self.reach(&node);
        if node.end <= from || last < hosts.start || first >= hosts.end {
            return None;
        }
        if self.is_within(&node, hosts) {
            return Some(node);
        }
        let (lower, upper) = halves(&node);
        self.first_node(lower, from, hosts).or_else(|| self.first_node(upper, from, hosts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_host_and_one_rank_on_each_need_no_description() {
        assert!(Hosts::new([7, 7, 7].into_iter()).is_none());
        assert!(Hosts::new([7, 3, 9].into_iter()).is_none());
    }

    #[test]
    fn hosts_count_in_the_order_of_their_first_ranks() {
        let hosts = Hosts::new([9, 4, 9, 4, 4].into_iter()).unwrap();
        assert_eq!((hosts.members(0..1), hosts.members(1..2)), (&[0, 2][..], &[1, 3, 4][..]));
        assert_eq!((hosts.place_of(4), hosts.widest(), hosts.is_in_order()), (2, 3, false));
    }

    #[test]
    fn hosts_of_six_ranks_have_two_nodes() {
        let hosts = Hosts::new((0..24).map(|rank| rank / 6)).unwrap();
        assert_eq!(Vec::from_iter(hosts.nodes(1..2)), [6..8, 8..12]);
        assert_eq!(Vec::from_iter(hosts.nodes(2..4)), [12..16, 16..24]);
        assert_eq!(hosts.most_nodes(), 2);
    }
}
