//! Each rank posts only what the others need, and works on its own share straight from their slots.

use std::ops::Range;

use super::deal::{Deal, Dealer};
use super::{ONE_HOP_ROUNDS, TWO_HOP_ROUNDS, fetch, only_reader, publish};
use crate::algorithms::buffers::{piece, reduction_window};
use crate::algorithms::fold::Fold;
use crate::algorithms::team::{Team, widths};
use crate::{Call, Collective, Plan, SLOT_BYTES, Span};

pub fn suit(call: &Call<'_>) -> bool {
    super::suit(call) && call.unit.max(1) <= SLOT_BYTES / (call.layout.size as usize - 1)
}

/// Deals out this window's pieces of each rank's `block`, the longest of which has `total` bytes.
/// Gives each deal with the part of the blocks that it covers.
fn deal_blocks<'a, Block: Fn(u32) -> Span>(
    plan: &mut Plan,
    call: &'a Call<'a>,
    total: usize,
    block: &Block,
) -> impl Iterator<Item = (Deal<'a>, Range<usize>)> + use<'a, Block> {
    let dealer = Dealer::new(call, total);
    let step = dealer.longest_share();
    let window = plan.window_of(total, step * (ONE_HOP_ROUNDS / dealer.rounds()).max(1));
    let first = dealer.declare(plan, window.len().div_ceil(step), step.min(window.len()));
    let starts = window.step_by(step).enumerate();
    let deals = starts.map(move |(index, start)| (first.later(index), start..start + step));
    for (deal, part) in deals.clone() {
        deal.post(plan, |rank| block(rank).part(part.clone()));
    }
    deals
}

pub fn alltoall(plan: &mut Plan, call: &Call<'_>) {
    let team = Team::all(call);
    let source = |rank| if call.in_place { call.output(rank) } else { call.input(rank) };
    for (deal, part) in deal_blocks(plan, call, call.output.of(0), &source) {
        for rank in (0..team.size).map(|distance| team.behind(distance)) {
            let share = deal.operand(plan, rank, source(team.me).part(part.clone()));
            plan.copy(share, call.output(rank).part(part.clone()));
        }
        deal.release(plan);
    }
}

pub fn reduce_scatter(plan: &mut Plan, call: &Call<'_>) {
    let (team, total) = (Team::all(call), call.input.longest());
    let longest = call.input.of(team.me).min(Dealer::new(call, total).longest_share());
    let fold = Fold::new(plan, team.me, team.size, longest);
    // In place, a piece of the result overlaps this piece of the operands, or earlier ones.
    let detour = call.in_place.then(|| plan.scratch(longest));
    for (deal, part) in deal_blocks(plan, call, total, &|rank| call.input(rank)) {
        let mine = call.input(team.me).part(part.clone());
        let output = call.output(0).part(part);
        let out = detour.unwrap_or(output).part(0..mine.len);
        fold.ranks(plan, 0..team.size, out, |plan, rank, _| deal.operand(plan, rank, mine));
        deal.release(plan);
        plan.copy(out, output);
    }
}

/// A window of a vector that has been dealt out in *stages*, each with a share for every rank.
struct Stages<'a> {
    dealer: Dealer<'a>,
    first: Deal<'a>,
    count: usize,
    ranks: usize,
    share_len: usize,
    mine: Span,
    out: Span,
}

impl<'a> Stages<'a> {
    /// `answer` gives the number of rounds in which a stage's results come back.
    fn deal(plan: &mut Plan, call: &'a Call<'a>, answer: fn(Dealer<'a>) -> usize) -> Self {
        let ranks = call.layout.size as usize;
        let dealer = Dealer::new(call, call.bytes() / ranks);
        let stage_len = dealer.longest_share() * ranks;
        let most = (TWO_HOP_ROUNDS / (dealer.rounds() + answer(dealer))).max(1);
        let (mine, out) = reduction_window(plan, call, most * stage_len);
        let count = mine.len.div_ceil(stage_len);
        let share_len = mine.len.div_ceil(count.max(1) * ranks).next_multiple_of(call.unit.max(1));
        let first = dealer.declare(plan, count, share_len);
        let stages = Self { dealer, first, count, ranks, share_len, mine, out };
        for stage in 0..count {
            first.later(stage).post(plan, |rank| stages.share(mine, stage, rank));
        }
        stages
    }

    fn share(&self, vector: Span, stage: usize, rank: u32) -> Span {
        piece(vector, stage * self.ranks + rank as usize, self.share_len)
    }
}

/// Gives the result to the ranks of `readers`.
fn reduce_for(plan: &mut Plan, call: &Call<'_>, readers: Range<u32>) {
    let (team, stages) = (Team::all(call), Stages::deal(plan, call, |_| 1));
    let results = plan.next_rounds(stages.count, stages.share_len);
    let fold = Fold::new(plan, team.me, team.size, stages.share_len);
    let (wants_result, reader) = (readers.contains(&team.me), only_reader(call, readers.clone()));
    for stage in 0..stages.count {
        let (deal, round) = (stages.first.later(stage), results.later(stage));
        let mine = stages.share(stages.mine, stage, team.me);
        let operand = |plan: &mut Plan, rank, _| deal.operand(plan, rank, mine);
        if wants_result {
            let out = stages.share(stages.out, stage, team.me);
            fold.ranks(plan, 0..team.size, out, operand);
            if readers.len() > 1 {
                publish(plan, call, round, reader, out);
            }
        } else if mine.len > 0 {
            plan.claim(round, reader);
            fold.ranks(plan, 0..team.size, round.slot(team.me).part(0..mine.len), operand);
            plan.post(round);
        }
        deal.release(plan);
    }
    for stage in (0..stages.count).filter(|_| wants_result) {
        for rank in team.others() {
            fetch(plan, results.later(stage), rank, stages.share(stages.out, stage, rank));
        }
        plan.release(results.later(stage));
    }
}

pub fn reduce(plan: &mut Plan, call: &Call<'_>) {
    let root = call.root.unwrap_or(0);
    reduce_for(plan, call, root..root + 1);
}

pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    reduce_for(plan, call, 0..call.layout.size);
}

/// The owner of a share puts the total of each aligned block before the prefixes in its upper
/// sibling, and deals the results back.
pub fn scan(plan: &mut Plan, call: &Call<'_>) {
    let (team, stages) = (Team::all(call), Stages::deal(plan, call, Dealer::rounds));
    let results = stages.dealer.declare(plan, stages.count, stages.share_len);
    let table = plan.scratch(stages.share_len * stages.ranks);
    let lag = u32::from(call.collective == Collective::Exscan);
    for stage in 0..stages.count {
        let (deal, mine) = (stages.first.later(stage), stages.share(stages.mine, stage, team.me));
        let prefix = |rank: u32| piece(table, rank as usize, stages.share_len).part(0..mine.len);
        for rank in 0..team.size {
            let operand = deal.operand(plan, rank, mine);
            match rank % 2 {
                0 => plan.copy(operand, prefix(rank)),
                _ => plan.reduce(prefix(rank - 1), operand, prefix(rank)),
            }
        }
        for width in widths(team.size).skip(1) {
            for rank in (0..team.size - lag).filter(|rank| rank & width != 0) {
                plan.reduce(prefix(rank / width * width - 1), prefix(rank), prefix(rank));
            }
        }
        deal.release(plan);
        let result = |rank: u32| rank.checked_sub(lag).map_or(Span::EMPTY, prefix);
        results.later(stage).post(plan, result);
        plan.copy(result(team.me), stages.share(stages.out, stage, team.me));
    }
    for stage in (0..stages.count).filter(|_| team.me >= lag) {
        for rank in team.others() {
            let out = stages.share(stages.out, stage, rank);
            let share = results.later(stage).read(plan, rank, out.len);
            plan.copy(share, out);
        }
        results.later(stage).release(plan);
    }
}
