//! One way to perform a collective.

use crate::{Call, Collective, Plan};

/// How a reduction brackets its operands. Lower ranks are always on the left, and ranks that get the
/// same result get the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Association {
    /// As the aligned binary tree over the ranks that a result covers: `((0 1) (2 3)) ((4 5) 6)`.
    /// Every default has it, and so, trivially, has an algorithm that reduces nothing.
    Canonical,
    /// In a way of its own.
    Other,
}

/// A pure function that writes plans. It allocates nothing.
#[derive(Debug)]
pub struct Algorithm {
    /// The name in settings and reports. Algorithms for different collectives may share it.
    pub name: &'static str,
    /// What it does, in one line.
    pub about: &'static str,
    /// What it performs.
    pub collectives: &'static [Collective],
    /// How it brackets operands.
    pub association: Association,
    /// Whether it can perform a call of one of its collectives. All ranks get the same answer.
    pub suits: fn(&Call<'_>) -> bool,
    /// Writes the steps of [`Plan::window`].
    pub emit: fn(&mut Plan, &Call<'_>),
}

impl Algorithm {
    /// Whether it performs the collective of `call`, and suits the call.
    pub fn serves(&self, call: &Call<'_>) -> bool {
        self.collectives.contains(&call.collective) && (self.suits)(call)
    }

    /// Replaces `plan` with this rank's steps for one window of `call`.
    pub fn write(&self, plan: &mut Plan, call: &Call<'_>, window: usize) {
        plan.rewrite(window, |plan| (self.emit)(plan, call));
    }
}
