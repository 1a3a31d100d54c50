//! Joins operands along the [canonical](crate::Association::Canonical) tree.

use std::ops::Range;

use super::team::levels;
use crate::{Plan, Span};

/// Sets `out` to the join of two neighbouring partial results.
pub fn join(plan: &mut Plan, mine: Span, theirs: Span, theirs_is_lower: bool, out: Span) {
    let (left, right) = if theirs_is_lower { (theirs, mine) } else { (mine, theirs) };
    plan.reduce(left, right, out);
}

/// The children of a node of the tree.
pub fn halves(node: &Range<u32>) -> (Range<u32>, Range<u32>) {
    let middle = node.start + (node.end - node.start).next_power_of_two() / 2;
    (node.start..middle, middle..node.end)
}

/// One rank reduces a whole node of the tree.
///
/// It visits the leaves in the order of `leaf ^ lead`. Rank 5 of 7 computes
///
/// ```text
/// out = 4 5;   out = out 6;   a = 0 1;   b = 2 3;   a = a b;   out = a out
/// ```
#[derive(Clone, Copy)]
pub struct Fold {
    /// The one rank whose operand may be `out`.
    pub lead: u32,
    /// Room for a partial result on each level.
    pub spare: Span,
}

impl Fold {
    /// For up to `count` operands of up to `len` bytes that need no room of their own.
    pub fn new(plan: &mut Plan, lead: u32, count: u32, len: usize) -> Self {
        Self { lead, spare: plan.scratch(len * levels(count).saturating_sub(1) as usize) }
    }

    /// Reduces `ranks` into `out`. `operand` gives that of a rank, for which it is offered room.
    pub fn ranks(
        self,
        plan: &mut Plan,
        ranks: Range<u32>,
        out: Span,
        mut operand: impl FnMut(&mut Plan, u32, Span) -> Span,
    ) {
        self.nodes(plan, ranks, out, |plan, node, room| {
            (node.len() == 1).then(|| operand(plan, node.start, room))
        });
    }

    /// Likewise, but `known` may give the result of any node, and must for single ranks.
    pub fn nodes(
        self,
        plan: &mut Plan,
        ranks: Range<u32>,
        out: Span,
        mut known: impl FnMut(&mut Plan, &Range<u32>, Span) -> Option<Span>,
    ) {
        if out.len > 0 && !ranks.is_empty() {
            let result = self.visit(plan, ranks, out, &mut known);
            plan.copy(result, out);
        }
    }

    fn visit(
        self,
        plan: &mut Plan,
        node: Range<u32>,
        out: Span,
        known: &mut impl FnMut(&mut Plan, &Range<u32>, Span) -> Option<Span>,
    ) -> Span {
        if let Some(result) = known(plan, &node, out) {
            return result;
        }
        let (lower, upper) = halves(&node);
        let upper_leads = self.lead & (lower.end - lower.start) != 0;
        let (first, second) = if upper_leads { (upper, lower) } else { (lower, upper) };
        let first = self.visit(plan, first, out, known);
        let deeper = Self { spare: self.spare.part(out.len..usize::MAX), ..self };
        let second = deeper.visit(plan, second, self.spare.part(0..out.len), known);
        join(plan, first, second, upper_leads, out);
        out
    }
}
