//! The algorithms of Portals 4's triggered collectives. Data is sent only to a rank that has said
//! that it is ready, and a sender finishes only once its data is acknowledged. So no data ever
//! arrives unexpected, and every step can fire from a counter.

use super::node::Node;
use super::trees::{self, root};
use super::{REDUCTION_WINDOW, linear};
use crate::algorithms::buffers::reduction_window;
use crate::algorithms::team::Team;
use crate::{Call, Counter, Plan};

const SEGMENT_BYTES: usize = 4 << 10;

fn team(call: &Call<'_>) -> Team {
    Team::all(call).with_handshakes()
}

/// A subtree says that it is ready, and the root's acknowledgement comes back down.
pub fn barrier(plan: &mut Plan, call: &Call<'_>) {
    let node = Node::binomial(call.layout.rank, call.layout.size, 0);
    node.children().for_each(|child| _ = plan.expect(child, Counter::Ready));
    plan.gate(Counter::Ready);
    if let Some(parent) = node.parent {
        plan.signal(parent);
        plan.expect(parent, Counter::Acknowledged);
        plan.gate(Counter::Acknowledged);
    }
    node.children().rev().for_each(|child| plan.signal(child));
}

pub fn bcast_tree(plan: &mut Plan, call: &Call<'_>) {
    let node = Node::k_ary(team(call), root(call));
    trees::broadcast(plan, team(call), &node, call.output(0), SEGMENT_BYTES);
}

pub fn bcast_pipeline(plan: &mut Plan, call: &Call<'_>) {
    let node = Node::chain(team(call), root(call));
    trees::broadcast(plan, team(call), &node, call.output(0), SEGMENT_BYTES);
}

pub fn gather_linear(plan: &mut Plan, call: &Call<'_>) {
    linear::gather_in(plan, call, team(call));
}

pub fn gather_binomial(plan: &mut Plan, call: &Call<'_>) {
    trees::gather(plan, call, team(call));
}

pub fn scatter_linear(plan: &mut Plan, call: &Call<'_>) {
    linear::scatter_in(plan, call, team(call));
}

pub fn scatter_binomial(plan: &mut Plan, call: &Call<'_>) {
    trees::scatter(plan, call, team(call));
}

pub fn reduce(plan: &mut Plan, call: &Call<'_>) {
    trees::reduce(plan, call, team(call), &Node::k_ary(team(call), root(call)));
}

pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    let node = Node::k_ary(team(call), 0);
    let (mine, out) = reduction_window(plan, call, REDUCTION_WINDOW);
    trees::reduce_up(plan, team(call), &node, mine, out);
    plan.gate(Counter::Sent);
    trees::broadcast(plan, team(call), &node, out, usize::MAX);
}
