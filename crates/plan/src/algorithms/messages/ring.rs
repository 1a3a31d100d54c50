//! Each rank sends only to the next.

use std::ops::Range;

use super::absorb;
use super::node::Node;
use super::trees::{root, scatter_down};
use crate::algorithms::buffers::{WHOLE, own_block, piece, reduction_window, shares, whole_units};
use crate::algorithms::team::Team;
use crate::{Call, Counter, Plan, Span};

const SEGMENT_BYTES: usize = 16 << 10;
/// How many segments an allreduce has under way. Its scratch memory holds only one.
const SEGMENTS_PER_WINDOW: usize = 256;

/// In each round a member passes on the block that it got in the round before.
fn circulate(
    plan: &mut Plan,
    team: Team,
    outgoing: impl Fn(u32) -> Span,
    incoming: impl Fn(u32) -> Span,
) {
    for round in 1..team.size {
        team.send(plan, team.ahead(1), outgoing(team.behind(round - 1)));
        team.get(plan, team.behind(1), incoming(team.behind(round)));
    }
}

pub fn allgather(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    let own = own_block(plan, call, WHOLE);
    plan.copy(own, call.output(team.me));
    circulate(plan, team, |rank| call.output(rank), |rank| call.output(rank));
}

/// No rank sends the data more than twice. The ring skips what a rank has from the scatter, so the
/// root receives nothing.
pub fn bcast(plan: &mut Plan, call: &Call<'_>) {
    let (team, data) = (Team::all(call), call.output(0));
    let [node, next] = [team.me, team.ahead(1)].map(|it| Node::binomial(it, team.size, root(call)));
    let part = |run: Range<u32>| data.part(shares(data.len, 1, run, team.size));
    let lacking = |node: &Node, share| match node.members.contains(&share) {
        true => Span::EMPTY,
        false => part(share..share + 1),
    };
    scatter_down(plan, team, &node, part);
    circulate(plan, team, |share| lacking(&next, share), |share| lacking(&node, share));
}

/// Every segment starts at rank 0, which keeps the order `((0 1) 2) 3`. The last rank has the result,
/// and starts it on a second lap.
pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    let (team, len) = (Team::all(call), whole_units(call, SEGMENT_BYTES));
    let (mine, out) = reduction_window(plan, call, len * SEGMENTS_PER_WINDOW);
    if team.size == 1 {
        return plan.copy(mine, out);
    }
    let (previous, next) = (team.behind(1), team.ahead(1));
    let (last, spare) = (team.size - 1, plan.scratch(len.min(out.len)));
    let segments = (0..out.len.div_ceil(len)).map(|it| (piece(mine, it, len), piece(out, it, len)));
    for (mine, out) in segments.clone() {
        if team.me > 0 {
            absorb(plan, team, previous, mine, out, spare);
        }
        team.send(plan, next, if team.me > 0 { out } else { mine });
    }
    plan.gate(Counter::Sent);
    for (_, out) in segments.filter(|_| team.me != last) {
        team.get(plan, previous, out);
        if next != last {
            team.send(plan, next, out);
        }
    }
}
