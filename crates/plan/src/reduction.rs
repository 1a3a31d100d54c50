//! Algorithms that combine data. A partial result always covers consecutive ranks, and grows only
//! by joining its neighbour, so operations need not commute.

use crate::Area::{Output, Scratch};
use crate::builder::Builder;
use crate::{Place, Role, movement, tree};

/// Receives the partial result of `peer`, and joins it with `mine` in `out`.
fn absorb(plan: &mut Builder, peer: u32, peer_is_lower: bool, mine: Place, out: Place) -> Place {
    let theirs = if mine == out { Place { area: Scratch(0), ..out } } else { out };
    plan.receive(peer, theirs);
    plan.fence();
    let (left, right) = if peer_is_lower { (theirs, mine) } else { (mine, theirs) };
    plan.reduce(left, right, out);
    out
}

pub(crate) fn reduce_binomial(plan: &mut Builder, role: Role) {
    let node = tree::node(role);
    let out = if node.parent.is_some() { Scratch(1) } else { Output }.whole();
    let mut partial = role.source().whole();
    for child in node.children {
        partial = absorb(plan, child, child < role.rank, partial, out);
    }
    match node.parent {
        Some(parent) => plan.send(parent, partial),
        None => plan.copy(partial, out),
    }
}

/// Partners swap partial results and both compute the same join. To leave a power of two, the first
/// few even ranks hand their data to the next rank and get the result from it. For 6 ranks:
///
/// ```text
/// 0 -> 1, 2 -> 3;   1 <-> 3, 4 <-> 5;   1 <-> 4, 3 <-> 5;   1 -> 0, 3 -> 2
/// ```
pub(crate) fn allreduce_doubling(plan: &mut Builder, role: Role) {
    let (rank, rounds) = (role.rank, role.size.ilog2());
    let surplus = role.size - (1 << rounds);
    let (mut partial, out) = (role.source().whole(), Output.whole());
    let paired = rank < 2 * surplus;
    if paired && rank % 2 == 0 {
        plan.send(rank + 1, partial);
        plan.fence();
        return plan.receive(rank + 1, out);
    }
    if paired {
        partial = absorb(plan, rank - 1, true, partial, out);
    }
    let seat = if paired { rank / 2 } else { rank - surplus };
    for other in (0..rounds).map(|round| seat ^ (1 << round)) {
        let peer = if other < surplus { 2 * other + 1 } else { other + surplus };
        plan.send(peer, partial);
        partial = absorb(plan, peer, peer < rank, partial, out);
    }
    plan.copy(partial, out);
    if paired {
        plan.send(rank - 1, out);
    }
}

/// Leaves the reduction of every rank's block `role.rank` in `out`.
///
/// In round `k` a rank hears from the one `k` behind it. Rank 2 of 5 hears from 1, 0, 4 and 3, so it
/// builds `0 (1 2)` and `3 4`, each from the right, and joins the two.
fn reduce_own_block(plan: &mut Builder, role: Role, out: Place) {
    let mut lower = role.source().block(role.rank);
    let upper = if role.rank == 0 && lower != out { out } else { Scratch(1).block(role.rank) };
    for round in 1..role.size {
        let (to, from) = (role.ahead(round), role.behind(round));
        plan.send(to, role.source().block(to));
        if from < role.rank {
            lower = absorb(plan, from, true, lower, out);
        } else if from == role.size - 1 {
            plan.receive(from, upper);
        } else {
            absorb(plan, from, true, upper, upper);
        }
    }
    plan.fence();
    if role.rank == role.size - 1 {
        plan.copy(lower, out);
    } else {
        plan.reduce(lower, upper, out);
    }
}

/// The blocks of `Input` are the send buffer's, even in place. `Output` has only this rank's block.
pub(crate) fn reduce_scatter_pairwise(plan: &mut Builder, role: Role) {
    // In place, the result overlaps blocks that have yet to be sent.
    let out = if role.in_place { Scratch(2) } else { Output }.block(role.rank);
    reduce_own_block(plan, Role { in_place: false, ..role }, out);
    plan.copy(out, Output.block(role.rank));
}

pub(crate) fn reduce_by_shares(plan: &mut Builder, role: Role) {
    let share = if role.rank == role.root { Output } else { Scratch(2) }.block(role.rank);
    reduce_own_block(plan, role, share);
    movement::gather(plan, role, share);
}

pub(crate) fn allreduce_by_shares(plan: &mut Builder, role: Role) {
    let share = Output.block(role.rank);
    reduce_own_block(plan, role, share);
    movement::ring(plan, role, share);
}
