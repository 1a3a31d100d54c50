//! Bruck's algorithms: logarithmically many messages for any size, through scratch memory.

use crate::algorithms::buffers::{WHOLE, line_up, own_block, piece};
use crate::algorithms::team::{Team, widths};
use crate::{Call, Counter, Plan, Span};

/// A member holds the blocks from its own on, and doubles them from the one that follows the last.
/// Member 3 of 5 holds `3`, `3 4`, `3 4 0 1`, and then gets `2`. `end` gives the size of so many.
pub fn double(plan: &mut Plan, team: Team, held: Span, end: impl Fn(u32) -> usize) {
    for distance in widths(team.size) {
        let count = distance.min(team.size - distance);
        team.send(plan, team.behind(distance), held.part(0..end(count)));
        team.get(plan, team.ahead(distance), held.part(end(distance)..end(distance + count)));
    }
}

pub fn allgather(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    let blocks = |count| (0..count).map(|distance| call.output(team.ahead(distance)));
    let end = |count| blocks(count).map(|block| block.len).sum();
    let held = plan.scratch(end(team.size));
    let own = own_block(plan, call, WHOLE);
    plan.copy(own, held);
    double(plan, team, held, end);
    for block in line_up(blocks(team.size)) {
        plan.copy(held.part(block.start..held.len), block.span);
    }
}

/// Place `k` holds a block that has `k` ranks to go in all, and moves on by each bit of `k`. In the
/// end it holds the block from the rank `k` behind.
pub fn alltoall(plan: &mut Plan, call: &Call<'_>) {
    let (team, len) = (Team::all(call), call.output.of(0));
    let held = plan.scratch(len * team.size as usize);
    let (outgoing, incoming) = (plan.scratch(held.len / 2), plan.scratch(held.len / 2));
    let source = |rank| if call.in_place { call.output(rank) } else { call.input(rank) };
    for place in 0..team.size {
        plan.copy(source(team.ahead(place)), piece(held, place as usize, len));
    }
    for distance in widths(team.size) {
        let starts = (1..team.size.div_ceil(distance) as usize).step_by(2);
        let runs = || line_up(starts.clone().map(|it| piece(held, it, distance as usize * len)));
        let bytes = runs().map(|run| run.span.len).sum();
        plan.gate(Counter::Sent);
        runs().for_each(|run| plan.copy(run.span, outgoing.part(run.start..bytes)));
        team.send(plan, team.ahead(distance), outgoing.part(0..bytes));
        team.get(plan, team.behind(distance), incoming.part(0..bytes));
        runs().for_each(|run| plan.copy(incoming.part(run.start..bytes), run.span));
    }
    for place in 0..team.size {
        plan.copy(piece(held, place as usize, len), call.output(team.behind(place)));
    }
}
