//! Algorithms that send messages.

pub mod bruck;
pub mod doubling;
pub mod halving;
pub mod inter;
pub mod linear;
pub mod node;
pub mod pairwise;
pub mod portals;
pub mod ring;
pub mod trees;

use super::fold::join;
use super::team::Team;
use crate::{Plan, Span};

/// The most that one step reduces, so that its operands stay in cache.
const REDUCTION_WINDOW: usize = 256 << 10;

/// Where a peer's partial result can arrive, to be joined with `mine` in `out`.
fn landing(mine: Span, out: Span, spare: Span) -> Span {
    if mine == out { spare.part(0..out.len) } else { out }
}

/// Receives the partial result of `peer`, and joins it with `mine` in `out`.
fn absorb(plan: &mut Plan, team: Team, peer: u32, mine: Span, out: Span, spare: Span) {
    let theirs = landing(mine, out, spare);
    team.get(plan, peer, theirs);
    join(plan, mine, theirs, peer < team.me, out);
}
