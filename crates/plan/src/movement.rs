//! Algorithms that move data without combining it.

use crate::Area::{Input, Output, Scratch};
use crate::Counter::Received;
use crate::builder::Builder;
use crate::{Place, Role, tree};

/// How many peers an all-to-all talks to at once.
const BATCH: u32 = 32;

/// After the round of distance `d`, a rank has heard, directly or not, from the `2d - 1` before it.
pub(crate) fn barrier_dissemination(plan: &mut Builder, role: Role) {
    for distance in (0..role.size.next_power_of_two().ilog2()).map(|round| 1 << round) {
        plan.send(role.ahead(distance), None);
        plan.receive(role.behind(distance), None);
        plan.gate(Received);
    }
}

pub(crate) fn bcast_binomial(plan: &mut Builder, role: Role) {
    let node = tree::node(role);
    if let Some(parent) = node.parent {
        plan.receive(parent, Output.whole());
        plan.gate(Received);
    }
    for &child in node.children.iter().rev() {
        plan.send(child, Output.whole());
    }
}

/// The root deals out one share to each rank, and the shares travel round a ring, so no rank sends
/// the data more than twice. The root needs nothing, so the ring is cut before it.
pub(crate) fn bcast_scatter_ring(plan: &mut Builder, role: Role) {
    if role.rank == role.root {
        role.others().for_each(|peer| plan.send(peer, Output.block(peer)));
    } else {
        plan.receive(role.root, Output.block(role.rank));
    }
    for round in 1..role.size {
        plan.gate(Received);
        if role.ahead(1) != role.root {
            plan.send(role.ahead(1), Output.block(role.behind(round - 1)));
        }
        if role.rank != role.root {
            plan.receive(role.behind(1), Output.block(role.behind(round)));
        }
    }
}

pub(crate) fn gather_linear(plan: &mut Builder, role: Role) {
    gather(plan, role, contribution(role));
}

pub(crate) fn gather(plan: &mut Builder, role: Role, mine: Place) {
    if role.rank != role.root {
        return plan.send(role.root, mine);
    }
    plan.copy(mine, Output.block(role.rank));
    role.others().for_each(|peer| plan.receive(peer, Output.block(peer)));
}

pub(crate) fn scatter_linear(plan: &mut Builder, role: Role) {
    if role.rank != role.root {
        return plan.receive(role.root, Output.whole());
    }
    role.others().for_each(|peer| plan.send(peer, Input.block(peer)));
    if !role.in_place {
        plan.copy(Input.block(role.rank), Output.whole());
    }
}

pub(crate) fn allgather_ring(plan: &mut Builder, role: Role) {
    ring(plan, role, contribution(role));
}

/// In each round a rank passes on the block that it got in the round before.
pub(crate) fn ring(plan: &mut Builder, role: Role, mine: Place) {
    plan.copy(mine, Output.block(role.rank));
    let mut newest = mine;
    for round in 1..role.size {
        plan.gate(Received);
        plan.send(role.ahead(1), newest);
        newest = Output.block(role.behind(round));
        plan.receive(role.behind(1), newest);
    }
}

fn contribution(role: Role) -> Place {
    if role.in_place { Output.block(role.rank) } else { Input.whole() }
}

/// In round `r`, the ranks whose sum is `r` (modulo the size) swap blocks.
pub(crate) fn alltoall_pairwise(plan: &mut Builder, role: Role) {
    plan.copy(role.source().block(role.rank), Output.block(role.rank));
    for round in 0..role.size {
        let peer = (round + role.size - role.rank) % role.size;
        if peer != role.rank {
            let outgoing = if role.in_place { Scratch(0) } else { Input }.block(peer);
            plan.copy(role.source().block(peer), outgoing);
            plan.send(peer, outgoing);
            plan.receive(peer, Output.block(peer));
        }
        if role.in_place || (round + 1) % BATCH == 0 {
            plan.fence();
        }
    }
}
