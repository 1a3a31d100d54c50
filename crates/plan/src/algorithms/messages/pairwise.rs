//! Each rank talks to every other, in an order that all share.

use super::REDUCTION_WINDOW;
use super::linear::peers;
use crate::algorithms::buffers::{WHOLE, own_block, piece, reduction_window, whole_units};
use crate::algorithms::fold::Fold;
use crate::algorithms::team::{Team, levels};
use crate::algorithms::{PEERS_AT_ONCE, SCRATCH_BYTES};
use crate::{Call, Counter, Plan, Span};

/// In round `k` a member sends to the one `k` ahead, and hears from the one `k` behind.
pub fn swap_with_all(
    plan: &mut Plan,
    team: Team,
    outgoing: impl Fn(u32) -> Span,
    incoming: impl Fn(u32) -> Span,
) {
    for round in 1..team.size {
        team.send(plan, team.ahead(round), outgoing(team.ahead(round)));
        team.receive(plan, team.behind(round), incoming(team.behind(round)));
        if round % PEERS_AT_ONCE == 0 {
            plan.fence();
        }
    }
}

/// Likewise with the peers of a call. The closures take the number of a block.
fn exchange(
    plan: &mut Plan,
    call: &Call<'_>,
    outgoing: impl Fn(u32) -> Span,
    incoming: impl Fn(u32) -> Span,
) {
    let peers = peers(call);
    let block = |rank| peers.contains(&rank).then(|| rank - peers.start);
    let outgoing = |to| block(to).map_or(Span::EMPTY, &outgoing);
    let incoming = |from| block(from).map_or(Span::EMPTY, &incoming);
    swap_with_all(plan, Team::all(call), outgoing, incoming);
}

pub fn allgather(plan: &mut Plan, call: &Call<'_>) {
    if call.layout.sides.is_some() {
        return exchange(plan, call, |_| call.input(0), |block| call.output(block));
    }
    let own = own_block(plan, call, WHOLE);
    exchange(plan, call, |_| own, |block| call.output(block));
    plan.copy(own, call.output(call.layout.rank));
}

pub fn alltoall(plan: &mut Plan, call: &Call<'_>) {
    if call.in_place {
        return alltoall_in_place(plan, call);
    }
    exchange(plan, call, |block| call.input(block), |block| call.output(block));
    if call.layout.sides.is_none() {
        plan.copy(call.input(call.layout.rank), call.output(call.layout.rank));
    }
}

/// In round `k`, the ranks whose sum is `k` (modulo the size) swap a piece of their blocks. Both
/// know its size, so a rank with short blocks may stop some windows before the others.
fn alltoall_in_place(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    let lanes = team.size.min(PEERS_AT_ONCE);
    let longest = team.others().map(|peer| call.output.of(peer)).max().unwrap_or(0);
    let window = plan.window_of(longest, SCRATCH_BYTES / lanes as usize);
    let saved = plan.scratch(window.len() * lanes as usize);
    for round in 0..team.size {
        let peer = (round + team.size - team.me) % team.size;
        if round % lanes == 0 {
            plan.fence();
        }
        if peer != team.me {
            let block = call.output(peer).part(window.clone());
            let lane = piece(saved, (round % lanes) as usize, window.len()).part(0..block.len);
            plan.copy(block, lane);
            plan.send(peer, lane);
            plan.receive(peer, block);
        }
    }
}

/// The most of one block that a window reduces.
fn block_window(call: &Call<'_>) -> usize {
    let buffers = levels(call.layout.size) as usize + 1;
    whole_units(call, REDUCTION_WINDOW.min(SCRATCH_BYTES / buffers))
}

/// Reduces every rank's `block(me)`, of at most `longest` bytes, into `out`. In round `k` a rank swaps
/// with `rank ^ k`, which is an order in which the operands can be joined as they come.
fn reduce_own_block(
    plan: &mut Plan,
    team: Team,
    longest: usize,
    block: impl Fn(u32) -> Span,
    out: Span,
) {
    let fold = Fold { lead: team.me, spare: plan.scratch(longest * levels(team.size) as usize) };
    if out.len == 0 {
        let peers = (1..team.size.next_power_of_two()).map(|round| team.me ^ round);
        for peer in peers.filter(|&peer| peer < team.size) {
            plan.send(peer, block(peer));
            plan.gate(Counter::Sent);
        }
    }
    fold.ranks(plan, 0..team.size, out, |plan, peer, room| {
        if peer == team.me {
            return block(peer);
        }
        plan.send(peer, block(peer));
        plan.receive(peer, room);
        plan.fence();
        room
    });
}

pub fn reduce_scatter(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    let window = plan.window_of(call.input.longest(), block_window(call));
    let block = |rank| call.input(rank).part(window.clone());
    let output = call.output(0).part(window.clone()).part(0..block(team.me).len);
    // In place, the result overlaps operands of this window, but of no later one.
    let out = if call.in_place { plan.scratch(output.len) } else { output };
    reduce_own_block(plan, team, out.len, block, out);
    plan.copy(out, output);
}

pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    let (team, count) = (Team::all(call), call.layout.size as usize);
    let (mine, out) = reduction_window(plan, call, block_window(call) * count);
    let len = mine.len.div_ceil(count).next_multiple_of(call.unit.max(1));
    let result = |rank| piece(out, rank as usize, len);
    reduce_own_block(plan, team, len, |rank| piece(mine, rank as usize, len), result(team.me));
    exchange(plan, call, |_| result(team.me), result);
}
