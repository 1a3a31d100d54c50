//! Partial results that keep to the canonical tree, wherever the ranks are.
//!
//! Some hosts can reduce only those [nodes](crate::Hosts::nodes) of the tree that hold no rank of
//! another. Two hosts of 6 ranks send each other two results each:
//!
//! ```text
//! (0 1 2 3) (4 5)   <->   (6 7) (8 9 10 11)
//! ```

use std::ops::Range;

use super::{Host, whole};
use crate::algorithms::buffers::piece;
use crate::algorithms::fold::Fold;
use crate::{Plan, Span};

/// The results of the nodes of some hosts, one after the other.
#[derive(Clone)]
pub struct Forest {
    pub hosts: Range<u32>,
    pub data: Span,
}

/// Reduces vectors of one length into forests.
pub struct Forester<'a> {
    host: &'a Host<'a>,
    len: usize,
    /// Its lead is rank 0, so it meets nodes from left to right.
    pub fold: Fold,
}

impl<'a> Forester<'a> {
    pub(super) fn new(plan: &mut Plan, host: &'a Host<'a>, len: usize) -> Self {
        let folds = host.leads() || host.is_scan();
        let longest = if folds { len.min(host.piece_bytes) } else { 0 };
        Self { host, len, fold: Fold::new(plan, 0, host.call.layout.size, longest) }
    }

    /// Scratch memory for any forest, on a leader.
    pub fn room(&self, plan: &mut Plan) -> Span {
        let count = if self.host.leads() { self.host.hosts.most_nodes() } else { 0 };
        plan.scratch(self.len * count as usize)
    }

    /// The size of the forest of `hosts`.
    pub fn bytes(&self, hosts: Range<u32>) -> usize {
        self.host.hosts.nodes(hosts).count() * self.len
    }

    /// The forest of `hosts`, once it is in `room`.
    pub fn forest(&self, hosts: Range<u32>, room: Span) -> Forest {
        Forest { data: room.part(0..self.bytes(hosts.clone())), hosts }
    }

    /// Has the leader reduce its host's operands into `room`.
    pub fn plant(&self, plan: &mut Plan, mine: Span, room: Span) {
        self.host.hand_up(plan, (self.len, whole(mine)), |plan, part, operand| {
            self.reduce_own(plan, |index| piece(room, index, self.len).part(part.clone()), operand);
        });
    }

    /// Reduces a piece of each node of this host into its `out`.
    pub fn reduce_own(
        &self,
        plan: &mut Plan,
        out: impl Fn(usize) -> Span,
        operand: impl Fn(u32) -> Span,
    ) {
        for (index, node) in self.host.hosts.nodes(self.host.only()).enumerate() {
            self.fold.ranks(plan, node, out(index), |_, rank, _| operand(rank));
        }
    }

    /// Joins the forests of neighbouring runs of hosts in `room`.
    pub fn merge(&self, plan: &mut Plan, forests: [&Forest; 2], room: Span) -> Forest {
        let [one, other] = forests.map(|it| &it.hosts);
        let merged = self.forest(one.start.min(other.start)..one.end.max(other.end), room);
        for part in self.host.pieces(self.len) {
            let mut taken = [0; 2];
            let mut known = |node: &Range<u32>| {
                let side =
                    forests.iter().position(|it| self.host.hosts.is_within(node, &it.hosts))?;
                taken[side] += 1;
                Some(piece(forests[side].data, taken[side] - 1, self.len).part(part.clone()))
            };
            for (index, node) in self.host.hosts.nodes(merged.hosts.clone()).enumerate() {
                let out = piece(room, index, self.len).part(part.clone());
                self.fold.nodes(plan, node, out, |_, node, _| known(node));
            }
        }
        merged
    }

    /// The result of a node, if the forest has it.
    pub fn find(&self, forest: &Forest, node: &Range<u32>) -> Option<Span> {
        let index = self.host.hosts.nodes(forest.hosts.clone()).position(|it| it == *node)?;
        Some(piece(forest.data, index, self.len))
    }

    /// Reduces `ranks` into `out`, from the results that are `known`.
    pub fn sum(
        &self,
        plan: &mut Plan,
        ranks: Range<u32>,
        out: Span,
        known: impl Fn(&Range<u32>) -> Option<Span>,
    ) {
        for part in self.host.pieces(out.len) {
            let known = |_: &mut Plan, node: &_, _| Some(known(node)?.part(part.clone()));
            self.fold.nodes(plan, ranks.clone(), out.part(part.clone()), known);
        }
    }
}

/// A leader's forest, which grows until it is the result.
pub struct Growth<'a> {
    pub forester: &'a Forester<'a>,
    pub ours: Forest,
    /// Where `ours` is, and where the next one will be.
    rooms: [Span; 2],
    hosts: u32,
}

impl<'a> Growth<'a> {
    pub(super) fn new(plan: &mut Plan, host: &Host<'_>, forester: &'a Forester<'a>) -> Self {
        let (room, hosts) = (forester.room(plan), host.leaders.size);
        let rooms = [room, if hosts > 2 { forester.room(plan) } else { Span::EMPTY }];
        Self { forester, ours: forester.forest(host.only(), room), rooms, hosts }
    }

    /// Takes in another forest. That of all hosts goes to `out`.
    pub fn absorb(&mut self, plan: &mut Plan, theirs: &Forest, out: Span) {
        self.rooms.reverse();
        let is_last = self.ours.hosts.len() + theirs.hosts.len() == self.hosts as usize;
        let room = if is_last { out } else { self.rooms[0] };
        self.ours = self.forester.merge(plan, [&self.ours, theirs], room);
    }
}
