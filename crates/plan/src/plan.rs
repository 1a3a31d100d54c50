//! One rank's steps for one window of a call, and the means to write them.

use std::ops::Range;

use crate::{Area, Counter, SLOT_BYTES, Span, Step};

/// When the last step has run, every transfer has finished and every round is released.
///
/// Its memory is used again, so writing a plan allocates nothing once a larger one was there.
#[derive(Debug, Default)]
pub struct Plan {
    steps: Vec<Step>,
    window: usize,
    has_next_window: bool,
    scratch_bytes: usize,
    slot_bytes: usize,
    rounds: u16,
    released: u16,
    /// For each counter, the transfers started and the highest threshold so far.
    started: [u32; Counter::COUNT],
    awaited: [u32; Counter::COUNT],
}

/// A send or a receive, as the threshold at which it has finished.
#[derive(Clone, Copy, Debug)]
pub struct Transfer(Counter, u32);

/// One slot for each rank of a host.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    index: u16,
    len: usize,
}

impl Round {
    /// All of the slot of `rank`.
    pub fn slot(self, rank: u32) -> Span {
        Span { area: Area::Slot { rank, round: self.index }, offset: 0, len: self.len }
    }

    /// Another of the rounds that [`Plan::next_rounds`] declared with this one.
    pub fn later(self, rounds: usize) -> Self {
        Self { index: self.index + rounds as u16, ..self }
    }
}

/// For executors.
impl Plan {
    /// Replaces the plan with what `emit` writes for a window.
    pub(crate) fn rewrite(&mut self, window: usize, emit: impl FnOnce(&mut Self)) {
        self.steps.clear();
        *self = Self { steps: std::mem::take(&mut self.steps), window, ..Self::default() };
        emit(self);
        self.fence();
        self.release_first(self.rounds);
    }

    /// The steps.
    #[inline(always)]
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Which window this is, from 0.
    #[inline(always)]
    pub fn window(&self) -> usize {
        self.window
    }

    /// Whether the call goes on after this window.
    #[inline(always)]
    pub fn has_next_window(&self) -> bool {
        self.has_next_window
    }

    /// The size of [`Area::Scratch`]. No later window needs more than the first.
    #[inline(always)]
    pub fn scratch_bytes(&self) -> usize {
        self.scratch_bytes
    }

    /// How many rounds the window takes, which is the same on all ranks of a host. If the first
    /// window takes none, no later one does.
    #[inline(always)]
    pub fn rounds(&self) -> u16 {
        self.rounds
    }

    /// The size of the largest slot, which is the same on all ranks of a host. No later window
    /// needs more than the first.
    pub fn slot_bytes(&self) -> usize {
        self.slot_bytes
    }
}

/// For algorithms. Steps without data are left out, so both ends of a message must know its size.
impl Plan {
    /// The part of `total` bytes that this window covers, if each covers `step`.
    pub fn window_of(&mut self, total: usize, step: usize) -> Range<usize> {
        let start = self.window.saturating_mul(step).min(total);
        let end = start.saturating_add(step).min(total);
        self.has_next_window |= end < total;
        start..end
    }

    /// Scratch memory that no other span of this window has. It starts on a cache line.
    pub fn scratch(&mut self, len: usize) -> Span {
        let offset = self.scratch_bytes.next_multiple_of(64);
        self.scratch_bytes = offset + len;
        Span { area: Area::Scratch, offset, len }
    }

    /// Starts a send.
    pub fn send(&mut self, to: u32, data: Span) -> Transfer {
        self.start(Counter::Sent, (data.len > 0).then_some(Step::Send { to, data }))
    }

    /// Starts a receive.
    pub fn receive(&mut self, from: u32, data: Span) -> Transfer {
        let counter = Counter::Received;
        self.start(counter, (data.len > 0).then_some(Step::Receive { from, data, counter }))
    }

    /// Lets `emit` name the peers of its messages by numbers, which `rank_of` turns into ranks.
    pub(crate) fn renaming(&mut self, rank_of: impl Fn(u32) -> u32, emit: impl FnOnce(&mut Self)) {
        let first = self.steps.len();
        emit(self);
        for step in &mut self.steps[first..] {
            if let Step::Send { to: peer, .. } | Step::Receive { from: peer, .. } = step {
                *peer = rank_of(*peer);
            }
        }
    }

    /// Sends a signal.
    pub fn signal(&mut self, to: u32) {
        self.start(Counter::Sent, Some(Step::Send { to, data: Span::EMPTY }));
    }

    /// Lets a signal raise `counter`.
    pub fn expect(&mut self, from: u32, counter: Counter) -> Transfer {
        self.start(counter, Some(Step::Receive { from, data: Span::EMPTY, counter }))
    }

    fn start(&mut self, counter: Counter, step: Option<Step>) -> Transfer {
        self.started[counter as usize] += u32::from(step.is_some());
        self.steps.extend(step);
        Transfer(counter, self.started[counter as usize])
    }

    /// Later steps wait for this transfer, and for the earlier ones that raise its counter.
    pub fn after(&mut self, Transfer(counter, threshold): Transfer) {
        if self.awaited[counter as usize] < threshold {
            self.awaited[counter as usize] = threshold;
            self.steps.push(Step::Gate { counter, threshold });
        }
    }

    /// Later steps wait for every transfer so far that raises `counter`.
    pub fn gate(&mut self, counter: Counter) {
        self.after(Transfer(counter, self.started[counter as usize]));
    }

    /// Later steps wait for every transfer so far.
    pub fn fence(&mut self) {
        use Counter::{Acknowledged, Ready, Received, Sent};
        [Received, Ready, Acknowledged, Sent].into_iter().for_each(|counter| self.gate(counter));
    }

    /// Copies as much as both spans have.
    pub fn copy(&mut self, from: Span, to: Span) {
        let (from, to) = (from.part(0..to.len), to.part(0..from.len));
        if from.len == 0 || from == to {
            return;
        }
        // Within one area, or within the caller's memory, two copies as one might overlap.
        let is_staging = |span: Span| matches!(span.area, Area::Scratch | Area::Slot { .. });
        let may_extend = from.area != to.area && (is_staging(from) || is_staging(to));
        match self.steps.last_mut() {
            Some(Step::Copy { from: last_from, to: last_to })
                if may_extend && last_from.is_just_before(from) && last_to.is_just_before(to) =>
            {
                last_from.len += from.len;
                last_to.len += to.len;
            }
            _ => self.steps.push(Step::Copy { from, to }),
        }
    }

    /// Sets `out` to `left op right`.
    pub fn reduce(&mut self, left: Span, right: Span, out: Span) {
        assert!(left.len == out.len && right.len == out.len);
        if out.len > 0 {
            self.steps.push(Step::Reduce { left, right, out });
        }
    }

    /// The next round, whose slots hold `len` bytes. All ranks of a host declare it alike.
    pub fn round(&mut self, len: usize) -> Round {
        self.next_rounds(1, len)
    }

    /// The first of the next `count` rounds, whose slots all hold `len` bytes.
    pub fn next_rounds(&mut self, count: usize, len: usize) -> Round {
        assert!(len <= SLOT_BYTES);
        let first = Round { index: self.rounds, len };
        (self.rounds, self.slot_bytes) = (first.later(count).index, self.slot_bytes.max(len));
        first
    }

    /// See [`Step::Claim`].
    pub fn claim(&mut self, round: Round, reader: Option<u32>) {
        self.steps.push(Step::Claim { round: round.index, len: round.len, reader });
    }

    /// See [`Step::Post`].
    pub fn post(&mut self, round: Round) {
        self.steps.push(Step::Post { round: round.index });
    }

    /// Waits for the slot of `rank`, and gives it.
    pub fn read(&mut self, round: Round, rank: u32) -> Span {
        self.steps.push(Step::Await { rank, round: round.index, len: round.len });
        round.slot(rank)
    }

    /// Releases this round and all before it. The end of the window does so too.
    pub fn release(&mut self, round: Round) {
        self.release_first(round.index + 1);
    }

    fn release_first(&mut self, rounds: u16) {
        if self.released < rounds {
            self.released = rounds;
            self.steps.push(Step::Release { rounds });
        }
    }
}
