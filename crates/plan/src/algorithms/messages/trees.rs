//! Data goes up or down a tree, with handshakes if the team has them.

use std::ops::Range;

use super::node::Node;
use super::{REDUCTION_WINDOW, absorb};
use crate::algorithms::buffers::{reduction_window, run, shares};
use crate::algorithms::team::Team;
use crate::{Call, Counter, Plan, Span};

const MAX_SEGMENTS: usize = 32;
/// The least that is worth a message of its own in a pipeline.
const SEGMENT_BYTES: usize = 8 << 10;

/// The root of a call on an intracommunicator.
pub fn root(call: &Call<'_>) -> u32 {
    call.root.unwrap_or(0)
}

/// Passes `data` down in segments of about `segment_bytes`, each as soon as it has arrived. One
/// handshake covers all of them.
pub fn broadcast(plan: &mut Plan, team: Team, node: &Node, data: Span, segment_bytes: usize) {
    if data.len == 0 {
        return;
    }
    let count = data.len.div_ceil(segment_bytes).min(MAX_SEGMENTS) as u32;
    let segments = (0..count).map(|index| data.part(shares(data.len, 1, index..index + 1, count)));
    let mut arrivals = [None; MAX_SEGMENTS];
    if let Some(parent) = node.parent {
        for (segment, arrival) in segments.clone().zip(&mut arrivals) {
            *arrival = Some(team.receive(plan, parent, segment));
        }
        team.say_ready(plan, parent);
    }
    node.children().for_each(|child| team.await_ready(plan, child));
    for (segment, arrival) in segments.zip(arrivals).filter(|_| !node.is_leaf()) {
        arrival.into_iter().for_each(|arrival| plan.after(arrival));
        node.children().rev().for_each(|child| team.send(plan, child, segment));
    }
    node.parent.into_iter().for_each(|parent| team.acknowledge(plan, parent));
    node.children().for_each(|child| team.expect_acknowledgement(plan, child));
}

pub fn broadcast_binomial(plan: &mut Plan, team: Team, root: u32, data: Span) {
    broadcast(plan, team, &Node::binomial(team.me, team.size, root), data, usize::MAX);
}

pub fn broadcast_segmented(plan: &mut Plan, team: Team, root: u32, data: Span) {
    broadcast(plan, team, &Node::k_ary(team, root), data, SEGMENT_BYTES);
}

pub fn bcast_binomial(plan: &mut Plan, call: &Call<'_>) {
    broadcast_binomial(plan, Team::all(call), root(call), call.output(0));
}

pub fn bcast_segmented(plan: &mut Plan, call: &Call<'_>) {
    broadcast_segmented(plan, Team::all(call), root(call), call.output(0));
}

pub fn bcast_pipeline(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    broadcast(plan, team, &Node::chain(team, root(call)), call.output(0), SEGMENT_BYTES);
}

/// Leaves the result in the root's `out`. The other inner nodes work in theirs.
pub fn reduce_up(plan: &mut Plan, team: Team, node: &Node, mine: Span, out: Span) {
    let needs_spare = node.children().count() > usize::from(mine != out);
    let spare = plan.scratch(if needs_spare { mine.len } else { 0 });
    let mut partial = mine;
    for child in node.children() {
        absorb(plan, team, child, partial, out, spare);
        partial = out;
    }
    match node.parent {
        Some(parent) => team.put(plan, parent, partial),
        None => plan.copy(partial, out),
    }
}

pub fn reduce(plan: &mut Plan, call: &Call<'_>, team: Team, node: &Node) {
    let (mine, output) = reduction_window(plan, call, REDUCTION_WINDOW);
    let is_inner = node.parent.is_some() && !node.is_leaf();
    let out = if is_inner { plan.scratch(mine.len) } else { output };
    reduce_up(plan, team, node, mine, out);
}

pub fn reduce_binomial(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    reduce(plan, call, team, &Node::binomial(team.me, team.size, root(call)));
}

/// Where a node of a gather or scatter keeps the blocks of a run of its members. `first` is the
/// root's first block, and `own` any other rank's only one.
fn holdings(
    plan: &mut Plan,
    node: &Node,
    first: Span,
    own: Span,
) -> impl Fn(Range<u32>) -> Span + use<> {
    let (start, count) = (node.members.start, node.members.len());
    let (all, len) = match node.parent {
        None => (run(first, count), first.len),
        Some(_) if node.is_leaf() => (own, own.len),
        Some(_) => (plan.scratch(own.len * count), own.len),
    };
    move |run| all.part((run.start - start) as usize * len..(run.end - start) as usize * len)
}

pub fn gather(plan: &mut Plan, call: &Call<'_>, team: Team) {
    let node = Node::binomial(team.me, team.size, root(call));
    let blocks = holdings(plan, &node, call.output(0), call.input(0));
    team.get_each(plan, node.subtrees().map(|subtree| (subtree.start, blocks(subtree))));
    if !call.in_place {
        plan.copy(call.input(0), blocks(team.me..team.me + 1));
    }
    if let Some(parent) = node.parent {
        plan.gate(Counter::Received);
        team.put(plan, parent, blocks(node.members));
    }
}

/// Gives each node the `blocks` of its subtree.
pub fn scatter_down(plan: &mut Plan, team: Team, node: &Node, blocks: impl Fn(Range<u32>) -> Span) {
    if let Some(parent) = node.parent {
        team.get(plan, parent, blocks(node.members.clone()));
    }
    node.subtrees().rev().for_each(|subtree| team.put(plan, subtree.start, blocks(subtree)));
}

pub fn scatter(plan: &mut Plan, call: &Call<'_>, team: Team) {
    let node = Node::binomial(team.me, team.size, root(call));
    let blocks = holdings(plan, &node, call.input(0), call.output(0));
    scatter_down(plan, team, &node, &blocks);
    if !call.in_place {
        plan.copy(blocks(team.me..team.me + 1), call.output(0));
    }
}

pub fn gather_binomial(plan: &mut Plan, call: &Call<'_>) {
    gather(plan, call, Team::all(call));
}

pub fn scatter_binomial(plan: &mut Plan, call: &Call<'_>) {
    scatter(plan, call, Team::all(call));
}
