//! Ranks talk to partners at distances 1, 2, 4, ...

use std::ops::Range;

use super::{REDUCTION_WINDOW, landing};
use crate::algorithms::buffers::{WHOLE, own_block, reduction_window, run};
use crate::algorithms::fold::join;
use crate::algorithms::team::{Team, aligned, widths};
use crate::{Call, Collective, Counter, Plan, Span};

pub fn barrier(plan: &mut Plan, call: &Call<'_>) {
    disseminate(plan, Team::all(call));
}

/// After the round of distance `d`, a rank has heard, directly or not, from the `2d - 1` before it.
pub fn disseminate(plan: &mut Plan, team: Team) {
    for distance in widths(team.size) {
        plan.signal(team.ahead(distance));
        plan.expect(team.behind(distance), Counter::Received);
        plan.gate(Counter::Received);
    }
}

/// The widths at which this member's aligned block has a sibling.
pub fn merges(team: Team) -> impl Iterator<Item = u32> {
    widths(team.size).filter(move |&width| !aligned(team.me ^ width, width, team.size).is_empty())
}

/// Sibling blocks swap what all members of each have. Each member of a short last block seeds a
/// broadcast in the full one; over all widths, those add only a logarithm. For 0..8 and 8..10:
///
/// ```text
/// 0 <-> 8, 1 <-> 9;   0 -> 2, 1 -> 3;   0 -> 4, 1 -> 5, 2 -> 6, 3 -> 7
/// ```
pub fn swap(plan: &mut Plan, team: Team, width: u32, ours: Span, theirs: Span) {
    let (me, index) = (team.me, team.me % width);
    let seeds = aligned(me | width, width, team.size).len() as u32;
    let mut distance = seeds;
    if index < seeds {
        team.send(plan, me ^ width, ours);
        team.get(plan, me ^ width, theirs);
    } else {
        distance <<= (index / seeds).ilog2();
        team.get(plan, me - distance, theirs);
        distance *= 2;
    }
    while me & width == 0 && index + distance < width {
        team.send(plan, me + distance, theirs);
        distance *= 2;
    }
}

pub fn allgather(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    let blocks = |ranks: Range<u32>| run(call.output(ranks.start), ranks.len());
    let own = own_block(plan, call, WHOLE);
    plan.copy(own, call.output(team.me));
    for width in merges(team) {
        let [ours, theirs] = [team.me, team.me ^ width].map(|it| aligned(it, width, team.size));
        swap(plan, team, width, blocks(ours), blocks(theirs));
    }
}

pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    let (mut partial, out) = reduction_window(plan, call, REDUCTION_WINDOW);
    let spare = plan.scratch(out.len);
    for width in merges(team) {
        let theirs = landing(partial, out, spare);
        swap(plan, team, width, partial, theirs);
        plan.gate(Counter::Sent);
        join(plan, partial, theirs, team.me & width != 0, out);
        partial = out;
    }
    plan.copy(partial, out);
}

/// A rank puts the total of each lower sibling before its prefix. Rank 6 computes
/// `(0 1 2 3) ((4 5) 6)`. A block needs its own total only while more ranks follow it.
pub fn scan(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    let (mine, out) = reduction_window(plan, call, REDUCTION_WINDOW);
    let (theirs, sum) = (plan.scratch(mine.len), plan.scratch(mine.len));
    let (mut total, mut prefix) = (mine, (call.collective == Collective::Scan).then_some(mine));
    for width in widths(team.size).filter(|width| team.me ^ width < team.size) {
        let (partner, is_upper) = (team.me ^ width, team.me & width != 0);
        let needs_total = aligned(team.me, 2 * width, team.size).end < team.size;
        if needs_total || !is_upper {
            team.send(plan, partner, total);
        }
        if needs_total || is_upper {
            team.receive(plan, partner, theirs);
        }
        plan.fence();
        if needs_total {
            join(plan, total, theirs, is_upper, sum);
            total = sum;
        }
        if is_upper {
            match prefix.replace(out) {
                Some(prefix) => plan.reduce(theirs, prefix, out),
                None => plan.copy(theirs, out),
            }
        }
    }
    prefix.into_iter().for_each(|prefix| plan.copy(prefix, out));
}
