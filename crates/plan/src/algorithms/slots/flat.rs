//! Each rank posts its data once, and whoever needs it reads it from there.

use std::ops::Range;

use super::{fetch, longest_piece, only_reader, operand, pieces, publish};
use crate::algorithms::buffers::own_block;
use crate::algorithms::fold::Fold;
use crate::algorithms::team::Team;
use crate::{Call, Collective, Plan};

fn everyone(call: &Call<'_>) -> Range<u32> {
    0..call.layout.size
}

pub fn barrier(plan: &mut Plan, call: &Call<'_>) {
    let round = plan.round(0);
    plan.claim(round, only_reader(call, everyone(call)));
    plan.post(round);
    Team::all(call).others().for_each(|rank| _ = plan.read(round, rank));
}

pub fn bcast(plan: &mut Plan, call: &Call<'_>) {
    let (data, root) = (call.output(0), call.root.unwrap_or(0));
    for (round, piece) in pieces(plan, call, data.len, 1) {
        if call.layout.rank == root {
            publish(plan, call, round, only_reader(call, everyone(call)), data.part(piece));
        } else {
            fetch(plan, round, root, data.part(piece));
            plan.release(round);
        }
    }
}

pub fn allgather(plan: &mut Plan, call: &Call<'_>) {
    let (team, pieces) = (Team::all(call), pieces(plan, call, call.output.longest(), 1));
    for (round, piece) in pieces.clone() {
        let own = own_block(plan, call, piece.clone());
        publish(plan, call, round, only_reader(call, everyone(call)), own);
        plan.copy(own, call.output(team.me).part(piece));
    }
    for (round, piece) in pieces {
        for rank in team.others() {
            fetch(plan, round, rank, call.output(rank).part(piece.clone()));
        }
        plan.release(round);
    }
}

/// Posts this rank's operand for `readers`, and reduces those of the first `count` ranks.
fn reduction(plan: &mut Plan, call: &Call<'_>, readers: Range<u32>, count: u32) {
    let (me, mine) = (call.layout.rank, call.operand());
    let pieces = pieces(plan, call, mine.len, 1);
    if readers.clone().any(|rank| rank != me) {
        let reader = only_reader(call, readers);
        pieces
            .clone()
            .for_each(|(round, piece)| publish(plan, call, round, reader, mine.part(piece)));
    }
    let fold = Fold::new(plan, me, count, longest_piece(call, mine.len));
    for (round, piece) in pieces.filter(|_| count > 0) {
        let (mine, out) = (mine.part(piece.clone()), call.output(0).part(piece));
        fold.ranks(plan, 0..count, out, |plan, rank, _| operand(plan, call, round, rank, mine));
        plan.release(round);
    }
}

pub fn reduce(plan: &mut Plan, call: &Call<'_>) {
    let root = call.root.unwrap_or(0);
    let count = if call.layout.rank == root { call.layout.size } else { 0 };
    reduction(plan, call, root..root + 1, count);
}

pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    reduction(plan, call, everyone(call), call.layout.size);
}

pub fn scan(plan: &mut Plan, call: &Call<'_>) {
    let me = call.layout.rank;
    reduction(
        plan,
        call,
        me..call.layout.size,
        me + u32::from(call.collective == Collective::Scan),
    );
}
