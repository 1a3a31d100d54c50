//! The ranks that run an algorithm together.

use std::ops::Range;

use crate::{Call, Counter, Plan, Span, Transfer};

/// Consecutive ranks, which count as members from 0.
#[derive(Clone, Copy)]
pub struct Team {
    first: u32,
    pub size: u32,
    pub me: u32,
    has_handshakes: bool,
}

impl Team {
    /// All ranks, of both groups if there are two.
    pub fn all(call: &Call<'_>) -> Self {
        Self::of(0..call.layout.size, call)
    }

    pub fn of(ranks: Range<u32>, call: &Call<'_>) -> Self {
        let (first, size) = (ranks.start, ranks.end - ranks.start);
        Self { first, size, me: call.layout.rank - first, has_handshakes: false }
    }

    /// Members that are no ranks, for [`Plan::renaming`].
    pub fn numbered(me: u32, size: u32) -> Self {
        Self { first: 0, size, me, has_handshakes: false }
    }

    /// The member `distance` after this one on a ring. `distance` is at most the size.
    pub fn ahead(self, distance: u32) -> u32 {
        (self.me + distance) % self.size
    }

    pub fn behind(self, distance: u32) -> u32 {
        self.ahead(self.size - distance)
    }

    /// From the next one on, so that the members do not all turn to the same one at once.
    pub fn others(self) -> impl Iterator<Item = u32> + Clone {
        (1..self.size).map(move |distance| self.ahead(distance))
    }

    pub fn send(self, plan: &mut Plan, to: u32, data: Span) {
        plan.send(self.first + to, data);
    }

    pub fn receive(self, plan: &mut Plan, from: u32, data: Span) -> Transfer {
        plan.receive(self.first + from, data)
    }
}

/// Handshakes around the data on an edge. Without them, these add no steps.
///
/// ```text
/// receiver:  receive  say_ready                     acknowledge
/// sender:                       await_ready  send                expect_acknowledgement
/// ```
impl Team {
    pub fn with_handshakes(self) -> Self {
        Self { has_handshakes: true, ..self }
    }

    pub fn say_ready(self, plan: &mut Plan, sender: u32) {
        if self.has_handshakes {
            plan.signal(self.first + sender);
        }
    }

    pub fn await_ready(self, plan: &mut Plan, receiver: u32) {
        if self.has_handshakes {
            let ready = plan.expect(self.first + receiver, Counter::Ready);
            plan.after(ready);
        }
    }

    pub fn acknowledge(self, plan: &mut Plan, sender: u32) {
        if self.has_handshakes {
            plan.gate(Counter::Received);
            plan.signal(self.first + sender);
        }
    }

    pub fn expect_acknowledgement(self, plan: &mut Plan, receiver: u32) {
        if self.has_handshakes {
            plan.expect(self.first + receiver, Counter::Acknowledged);
        }
    }

    /// The sender's whole part.
    pub fn put(self, plan: &mut Plan, to: u32, data: Span) {
        if data.len > 0 {
            self.await_ready(plan, to);
            self.send(plan, to, data);
            self.expect_acknowledgement(plan, to);
        }
    }

    /// The receiver's whole part, for each of some edges. It does not wait without handshakes.
    pub fn get_each(self, plan: &mut Plan, edges: impl Iterator<Item = (u32, Span)> + Clone) {
        let edges = edges.filter(|(_, data)| data.len > 0);
        for (from, data) in edges.clone() {
            self.receive(plan, from, data);
            self.say_ready(plan, from);
        }
        edges.for_each(|(from, _)| self.acknowledge(plan, from));
    }

    /// The receiver's whole part. Later steps have the data.
    pub fn get(self, plan: &mut Plan, from: u32, data: Span) {
        self.get_each(plan, std::iter::once((from, data)));
        plan.gate(Counter::Received);
    }
}

/// The height of a binary tree with `count` leaves.
pub fn levels(count: u32) -> u32 {
    count.next_power_of_two().ilog2()
}

/// The powers of two below `limit`.
pub fn widths(limit: u32) -> impl DoubleEndedIterator<Item = u32> {
    (0..levels(limit)).map(|level| 1 << level)
}

/// The aligned block of `width` that holds `member`, as far as it is below `size`.
pub fn aligned(member: u32, width: u32, size: u32) -> Range<u32> {
    let start = member / width * width;
    start.min(size)..(start + width).min(size)
}
