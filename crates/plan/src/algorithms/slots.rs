//! Algorithms on shared-memory slots.
//!
//! No window has more than [`SLOT_DEPTH`] rounds, so a claim only ever waits for an earlier window.
//! A rank posts all that it can before its first wait, since ranks may outnumber cores, and releases
//! each round as soon as it can, so that windows overlap.

mod deal;
pub mod domains;
pub mod flat;
pub mod groups;
pub mod shares;

use std::ops::Range;

use super::buffers::whole_units;
use crate::{Call, Plan, Round, SLOT_BYTES, SLOT_DEPTH, Span};

/// How much of a buffer goes into one slot.
const PIECE_BYTES: usize = SLOT_BYTES;
/// The rounds of a window in which data makes one hop. Two such windows can be under way.
const ONE_HOP_ROUNDS: usize = SLOT_DEPTH as usize / 2;
/// Likewise for two hops. The slots of one hop are free again while the other is under way.
const TWO_HOP_ROUNDS: usize = SLOT_DEPTH as usize;

pub fn suit(call: &Call<'_>) -> bool {
    let layout = call.layout;
    call.has_slots
        && layout.is_on_one_host
        && layout.sides.is_none()
        && layout.size > 1
        && call.unit <= SLOT_BYTES
}

/// The reader to name for a slot that the other ranks of `readers` await.
fn only_reader(call: &Call<'_>, readers: Range<u32>) -> Option<u32> {
    let mut others = readers.filter(|&rank| rank != call.layout.rank);
    others.next().filter(|_| others.next().is_none())
}

/// Posts a copy of `data`, if there is any.
fn publish(plan: &mut Plan, call: &Call<'_>, round: Round, reader: Option<u32>, data: Span) {
    if data.len > 0 {
        plan.claim(round, reader);
        plan.copy(data, round.slot(call.layout.rank));
        plan.post(round);
    }
}

/// Copies what `writer` has published, if `to` has room for any.
fn fetch(plan: &mut Plan, round: Round, writer: u32, to: Span) {
    if to.len > 0 {
        let slot = plan.read(round, writer);
        plan.copy(slot, to);
    }
}

/// The operand of `rank`: `mine`, or as much of its slot.
fn operand(plan: &mut Plan, call: &Call<'_>, round: Round, rank: u32, mine: Span) -> Span {
    if rank == call.layout.rank { mine } else { plan.read(round, rank).part(0..mine.len) }
}

/// This window's pieces of `total` bytes, each with the first of its `hops` rounds.
fn pieces(
    plan: &mut Plan,
    call: &Call<'_>,
    total: usize,
    hops: usize,
) -> impl Iterator<Item = (Round, Range<usize>)> + Clone + use<> {
    let step = whole_units(call, PIECE_BYTES);
    let rounds = if hops == 1 { ONE_HOP_ROUNDS } else { TWO_HOP_ROUNDS };
    let Range { start, end } = plan.window_of(total, step * (rounds / hops));
    let first = plan.next_rounds((end - start).div_ceil(step) * hops, step.min(end - start));
    let starts = (start..end).step_by(step).enumerate();
    starts.map(move |(index, start)| (first.later(index * hops), start..end.min(start + step)))
}

/// The size of the first of the [`pieces`].
fn longest_piece(call: &Call<'_>, total: usize) -> usize {
    total.min(whole_units(call, PIECE_BYTES))
}
