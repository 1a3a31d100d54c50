//! Intercommunicators. The first rank of each group leads it: the groups meet only through their
//! leaders, and run the algorithms of intracommunicators within.

use super::halving::Halving;
use super::linear::{collect, distribute, peers};
use super::node::Node;
use super::{REDUCTION_WINDOW, trees};
use crate::algorithms::buffers::{Stretch, Vector, line_up, reduction_window, run};
use crate::algorithms::team::Team;
use crate::{Call, Plan, Span};

/// Up to this size, a group moves whole buffers along a binomial tree.
const SMALL_BYTES: usize = 12 << 10;

fn local(call: &Call<'_>) -> Team {
    call.layout.sides.as_ref().map_or(Team::all(call), |sides| Team::of(sides.local.clone(), call))
}

fn remote_leader(call: &Call<'_>) -> u32 {
    peers(call).start
}

fn is_small(team: Team, data: Span) -> bool {
    data.len <= SMALL_BYTES || team.size <= 4
}

/// Gives all members what the leader is receiving.
fn spread(plan: &mut Plan, team: Team, data: Span) {
    plan.fence();
    match is_small(team, data) {
        true => trees::broadcast_binomial(plan, team, 0, data),
        false => trees::broadcast_segmented(plan, team, 0, data),
    }
}

/// Reduces the local group in `work`, and lets its leader send the result to the rank `to`.
fn contribute(plan: &mut Plan, call: &Call<'_>, mine: Span, work: Span, to: u32) {
    let team = local(call);
    if team.size == 1 {
        return Team::all(call).send(plan, to, mine);
    }
    // A short last window takes no more scratch memory than halving did before it.
    match is_small(team, mine) {
        true => trees::reduce_up(plan, team, &Node::binomial(team.me, team.size, 0), mine, work),
        false => Halving { team, unit: call.unit, work }.reduce(plan, mine, Some(0)),
    }
    if team.me == 0 {
        plan.send(to, work);
    }
}

pub fn bcast(plan: &mut Plan, call: &Call<'_>) {
    let (Some(root), team, data) = (call.root, local(call), call.output(0)) else { return };
    if root == call.layout.rank {
        return Team::all(call).send(plan, remote_leader(call), data);
    }
    if team.me == 0 {
        plan.receive(root, data);
    }
    spread(plan, team, data);
}

pub fn allgather(plan: &mut Plan, call: &Call<'_>) {
    let team = local(call);
    plan.send(remote_leader(call), call.input(0));
    if team.me == 0 {
        collect(plan, Team::all(call), peers(call), |block| call.output(block));
    }
    spread(plan, team, run(call.output(0), peers(call).len()));
}

pub fn reduce(plan: &mut Plan, call: &Call<'_>) {
    let Some(root) = call.root else { return };
    let (mine, out) = reduction_window(plan, call, REDUCTION_WINDOW);
    if root == call.layout.rank {
        return Team::all(call).get(plan, remote_leader(call), out);
    }
    let work = plan.scratch(mine.len);
    contribute(plan, call, mine, work, root);
}

pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    let (mine, out) = reduction_window(plan, call, REDUCTION_WINDOW);
    let work = plan.scratch(mine.len);
    contribute(plan, call, mine, work, remote_leader(call));
    if local(call).me == 0 {
        plan.receive(remote_leader(call), out);
    }
    spread(plan, local(call), out);
}

/// The groups know only that their blocks add up alike, so they swap whole windows of the vector.
pub fn reduce_scatter(plan: &mut Plan, call: &Call<'_>) {
    let team = local(call);
    let Vector { mine, work, output } =
        Vector::window(plan, call, team.me, team.size, REDUCTION_WINDOW);
    contribute(plan, call, mine, work.span, remote_leader(call));
    if team.me > 0 {
        return team.get(plan, 0, output.shared_with(work));
    }
    let result = Stretch { span: plan.scratch(mine.len), ..work };
    Team::all(call).get(plan, remote_leader(call), result.span);
    let blocks = line_up((0..team.size).map(|member| call.input(member)));
    distribute(plan, team, (0..).zip(blocks.map(|block| result.shared_with(block))).skip(1));
    result.copy_to(plan, output);
}
