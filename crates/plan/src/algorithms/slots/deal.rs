//! A *deal* passes a share from each rank to every other.
//!
//! Among few ranks, a large share has a slot to itself, which is quickest since it has one reader.
//! Otherwise one slot holds the shares for all others. Rank 1 of 4 posts
//!
//! ```text
//! private:  round 0 [for 2]   round 1 [for 3]   round 2 [for 0]
//! packed:   round 0 [for 2 | for 3 | for 0]
//! ```

use super::{PIECE_BYTES, publish};
use crate::algorithms::buffers::{piece, whole_units};
use crate::algorithms::team::Team;
use crate::{Call, Plan, Round, SLOT_BYTES, SLOT_DEPTH, Span};

/// The most ranks whose shares are private, which lets two deals fit in a window.
const MAX_PRIVATE_RANKS: u32 = SLOT_DEPTH / 2;
/// The least share that is worth a round of its own.
const MIN_PRIVATE_BYTES: usize = 2 << 10;

/// How the deals of a call are laid out.
#[derive(Clone, Copy)]
pub struct Dealer<'a> {
    call: &'a Call<'a>,
    is_private: bool,
}

impl<'a> Dealer<'a> {
    /// For a call in which a rank has up to `bytes` for another.
    pub fn new(call: &'a Call<'a>, bytes: usize) -> Self {
        let size = call.layout.size;
        let is_private = size == 2 || (size <= MAX_PRIVATE_RANKS && bytes >= MIN_PRIVATE_BYTES);
        Self { call, is_private }
    }

    fn others(self) -> usize {
        self.call.layout.size as usize - 1
    }

    /// How many rounds a deal takes.
    pub fn rounds(self) -> usize {
        if self.is_private { self.others() } else { 1 }
    }

    pub fn longest_share(self) -> usize {
        let room = if self.is_private { PIECE_BYTES } else { SLOT_BYTES / self.others() };
        whole_units(self.call, room)
    }

    /// The first of the next `count` deals, whose shares have up to `len` bytes.
    pub fn declare(self, plan: &mut Plan, count: usize, len: usize) -> Deal<'a> {
        let first = plan.next_rounds(count * self.rounds(), len * (self.others() / self.rounds()));
        Deal { dealer: self, first, len }
    }
}

#[derive(Clone, Copy)]
pub struct Deal<'a> {
    dealer: Dealer<'a>,
    first: Round,
    len: usize,
}

impl Deal<'_> {
    /// Another of the deals that were declared with this one.
    pub fn later(self, deals: usize) -> Self {
        Self { first: self.first.later(deals * self.dealer.rounds()), ..self }
    }

    /// Posts the `share` of each other rank.
    pub fn post(self, plan: &mut Plan, share: impl Fn(u32) -> Span) {
        let (call, team) = (self.dealer.call, Team::all(self.dealer.call));
        if self.dealer.is_private {
            for (index, reader) in team.others().enumerate() {
                publish(plan, call, self.first.later(index), Some(reader), share(reader));
            }
        } else if team.others().any(|reader| share(reader).len > 0) {
            plan.claim(self.first, None);
            for (index, reader) in team.others().enumerate() {
                plan.copy(share(reader), piece(self.first.slot(team.me), index, self.len));
            }
            plan.post(self.first);
        }
    }

    /// The share of `len` bytes that `writer` has posted for this rank.
    pub fn read(self, plan: &mut Plan, writer: u32, len: usize) -> Span {
        let index = Team::all(self.dealer.call).behind(writer) as usize - 1;
        let share = match self.dealer.is_private {
            _ if len == 0 => Span::EMPTY,
            true => plan.read(self.first.later(index), writer),
            false => piece(plan.read(self.first, writer), index, self.len),
        };
        share.part(0..len)
    }

    /// Likewise, but this rank's own share is `mine`.
    pub fn operand(self, plan: &mut Plan, rank: u32, mine: Span) -> Span {
        if rank == self.dealer.call.layout.rank { mine } else { self.read(plan, rank, mine.len) }
    }

    pub fn release(self, plan: &mut Plan) {
        plan.release(self.first.later(self.dealer.rounds() - 1));
    }
}
