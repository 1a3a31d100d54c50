//! Recursive halving, and Rabenseifner's reductions on it.
//!
//! Partners at distances 1, 2, 4, ... each keep half of what they had, which follows the canonical
//! tree. Other sizes than powers of two split into *binary blocks*, such as 13 into 8, 4 and 1. Each
//! halves by itself, takes in the result of the smaller ones, and hands on to the next larger.

use std::ops::Range;

use super::absorb;
use super::trees::root;
use crate::algorithms::SCRATCH_BYTES;
use crate::algorithms::buffers::{Vector, line_up, reduction_window, shares};
use crate::algorithms::team::{Team, widths};
use crate::{Call, Plan, Span};

const WINDOW: usize = SCRATCH_BYTES / 2;

/// The largest power of two up to `count`.
fn largest_block(count: u32) -> u32 {
    1 << count.ilog2()
}

#[derive(Clone, Copy)]
pub struct Halving {
    pub team: Team,
    pub unit: usize,
    /// Room for the whole window, where the shares of the result arise.
    pub work: Span,
}

impl Halving {
    /// What `member` keeps once `width` members have halved: the share with its bits reversed.
    fn share(self, member: u32, width: u32) -> Range<usize> {
        let index = ((u64::from(member.reverse_bits()) * u64::from(width)) >> u32::BITS) as u32;
        shares(self.work.len, self.unit, index..index + 1, width)
    }

    /// Leaves a share of the result with each member of the first binary block.
    fn halve(self, plan: &mut Plan, mine: Span) {
        let Self { team, work, .. } = self;
        let (me, width) = (team.me, largest_block(team.me ^ team.size));
        let (start, spare) = (me / width * width, plan.scratch(work.len));
        let mut partial = mine;
        for distance in widths(width) {
            let (partner, keep) = (me ^ distance, self.share(me, 2 * distance));
            team.send(plan, partner, partial.part(self.share(partner, 2 * distance)));
            absorb(plan, team, partner, partial.part(keep.clone()), work.part(keep), spare);
            partial = work;
        }
        let keep = self.share(me, width);
        if start + width < team.size {
            self.take_in(plan, start..start + width, spare);
            plan.reduce(work.part(keep.clone()), spare.part(keep.clone()), work.part(keep.clone()));
        }
        if start > 0 {
            let larger = 1 << start.trailing_zeros();
            self.pass_on(plan, partial, me - larger, width, larger);
            team.send(plan, me - larger, partial.part(self.share(me - larger, larger)));
        } else {
            plan.copy(partial.part(keep.clone()), work.part(keep));
        }
        plan.fence();
    }

    /// Receives this member's share of the smaller blocks' result into `theirs`. It comes down a
    /// binomial tree, at whose top the holder stands in for the member that has its index.
    /// From 8..10 to 0..8:
    ///
    /// ```text
    /// 8 -> 2, 4, 0;   2 -> 6;   9 -> 3, 5, 1;   3 -> 7
    /// ```
    fn take_in(self, plan: &mut Plan, block: Range<u32>, theirs: Span) {
        let (team, width) = (self.team, block.end - block.start);
        let (index, holders) = (team.me - block.start, largest_block(team.size - block.end));
        if index < holders {
            return team.get(plan, block.end + index, theirs.part(self.share(team.me, width)));
        }
        let distance = largest_block(index);
        let parent = team.me - distance + if index - distance < holders { width } else { 0 };
        team.get(plan, parent, theirs.part(self.share(team.me, 2 * distance)));
        self.pass_on(plan, theirs, team.me, 2 * distance, width);
    }

    /// Cuts the share of `member` at width `from` down to that at width `to`, and sends off the rest.
    fn pass_on(self, plan: &mut Plan, data: Span, member: u32, from: u32, to: u32) {
        for distance in widths(to).filter(|&distance| distance >= from) {
            let child = member + distance;
            self.team.send(plan, child, data.part(self.share(child, 2 * distance)));
        }
    }

    /// Leaves the whole result in the `work` of `root`, or of every member.
    pub fn reduce(self, plan: &mut Plan, mine: Span, root: Option<u32>) {
        let Self { team, work, .. } = self;
        let (me, top) = (team.me, largest_block(team.size));
        let wants_result = |member| member < team.size && root.is_none_or(|root| root == member);
        self.halve(plan, mine);
        if me >= top {
            return team.get(plan, me - top, if wants_result(me) { work } else { Span::EMPTY });
        }
        for distance in widths(top).rev() {
            let partner = me ^ distance;
            let collects = |member: u32| root.is_none_or(|root| (root ^ member) & distance == 0);
            if collects(partner) {
                team.send(plan, partner, work.part(self.share(me, 2 * distance)));
            }
            if !collects(me) {
                return;
            }
            team.get(plan, partner, work.part(self.share(partner, 2 * distance)));
        }
        if wants_result(me + top) {
            team.send(plan, me + top, work);
        }
    }
}

pub fn reduce(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    let (mine, output) = reduction_window(plan, call, WINDOW);
    let work = if team.me == root(call) { output } else { plan.scratch(mine.len) };
    Halving { team, unit: call.unit, work }.reduce(plan, mine, Some(root(call)));
}

pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    let (mine, work) = reduction_window(plan, call, WINDOW);
    Halving { team: Team::all(call), unit: call.unit, work }.reduce(plan, mine, None);
}

/// The shares are even whatever the blocks are, and their holders then send each rank its part.
pub fn reduce_scatter(plan: &mut Plan, call: &Call<'_>) {
    let (team, top) = (Team::all(call), largest_block(call.layout.size));
    let Vector { mine, work, output } = Vector::window(plan, call, team.me, team.size, WINDOW);
    let halving = Halving { team, unit: call.unit, work: work.span };
    let held_by = |holder| work.part(halving.share(holder, top));
    halving.halve(plan, mine);
    if team.me < top {
        let held = held_by(team.me);
        let blocks = (0..).zip(line_up((0..team.size).map(|rank| call.input(rank))));
        for (rank, block) in blocks.filter(|&(rank, _)| rank != team.me) {
            team.send(plan, rank, held.shared_with(block));
        }
        held.copy_to(plan, output);
    }
    for holder in (0..top).filter(|&holder| holder != team.me) {
        team.receive(plan, holder, output.shared_with(held_by(holder)));
    }
}
