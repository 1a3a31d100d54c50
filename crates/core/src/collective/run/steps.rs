//! Executes steps on the host.

use std::hint::spin_loop;

use flint_os::memory::Store;
use flint_plan::{Area, Plan, Span, Step};
use flint_transport::Post;

use super::{Progress, Work};
use crate::collective::memory::Part;
use crate::collective::op::{Operands, Target};
use crate::collective::shape::{SPOILT, wrong_size};
use crate::collective::team::Team;
use crate::lane::LaneState;
use crate::{Buffer, Error, ErrorClass};

/// How often a run moves its edges before the lane's other traffic has a turn.
const MOST_PUMPS: usize = 4;

impl Work {
    /// [`Progress::Done`] means the end of the window.
    #[inline(always)]
    pub(super) fn run_steps(
        &mut self,
        plan: &Plan,
        state: &mut LaneState,
        team: &mut Team,
        patience: usize,
    ) -> Progress {
        let (steps, first) = (plan.steps(), self.next);
        let (mut next, mut pumps) = (first, 0);
        while let Some(step) = steps.get(next) {
            let passes = match step {
                &Step::Claim { round, len, reader } => {
                    let store = team.seat().claim(round, len, reader, state.pool());
                    store.map(|store| self.store = store).is_some() || self.failure.is_some()
                }
                &Step::Post { round } => {
                    match self.failure {
                        None => team.seat().post(round, self.signature),
                        Some(_) => team.seat().post_if_claimed(round, SPOILT),
                    }
                    true
                }
                &Step::Await { rank, round } => {
                    self.await_post(plan, team, (rank, round), patience)
                }
                &Step::Release { rounds } => {
                    team.seat().release(rounds, state.pool());
                    true
                }
                Step::Copy { from, to } => {
                    self.copy(team, from, to);
                    true
                }
                Step::Reduce { left, right, out } => {
                    if !self.reduce(team, [left, right, out]) {
                        self.next = next + 1;
                        return Progress::Due;
                    }
                    true
                }
                Step::Send { to, data } => {
                    self.send(state, team, *to, data);
                    true
                }
                Step::Receive { from, data, counter } => {
                    let may_spin = patience > 0 && self.is_gated(*counter, &steps[next + 1..]);
                    self.receive(state, team, (*from, data, *counter), may_spin);
                    true
                }
                &Step::Gate { counter, threshold } => {
                    self.pass_gate(state, team, counter, threshold)
                }
            };
            if passes {
                next += 1;
            } else if pumps < MOST_PUMPS && self.pump(state, team) {
                pumps += 1;
            } else {
                self.next = next;
                return if pumps > 0 || next > first { Progress::Moved } else { Progress::Stuck };
            }
        }
        self.next = next;
        match self.transfers.end_window(state) {
            true => Progress::Done,
            false if next > first => Progress::Moved,
            false => Progress::Stuck,
        }
    }

    #[inline(always)]
    fn await_post(
        &mut self,
        plan: &Plan,
        team: &mut Team,
        (rank, round): (u32, u16),
        patience: usize,
    ) -> bool {
        let seat = team.seat();
        (0..patience).take_while(|_| !seat.has_posted(rank, round)).for_each(|_| spin_loop());
        match seat.read(rank, round) {
            Some(post) if post.signature == self.signature => return true,
            None if !seat.is_out_of_step(round) => {}
            post => self.fail(mismatch(plan, (rank, post), team.charter.layout.rank)),
        }
        self.failure.is_some()
    }

    #[inline(always)]
    fn copy(&self, team: &Team, from: &Span, to: &Span) {
        let is_slot = |span: &Span| matches!(span.area, Area::Slot { .. });
        if self.failure.is_some() && (is_slot(from) || is_slot(to)) {
            return;
        }
        let store = if is_slot(to) { self.store } else { Store::Cached };
        match (self.dense(team, from), self.dense(team, to)) {
            (Some(from), Some(to)) => from.copy_to(&to, store),
            _ => self.copy_typed(team, from, to),
        }
    }

    #[inline(never)]
    fn copy_typed(&self, team: &Team, from: &Span, to: &Span) {
        self.part(team, from).copy_to(&self.part(team, to), Store::Cached);
    }

    /// Says whether the step is over. If not, it is due.
    #[inline(always)]
    fn reduce(&mut self, team: &Team, spans @ [left, right, out]: [&Span; 3]) -> bool {
        // After a failure an operand may be missing, and a user's function must not see that.
        let (Some(reducer), None) = (&self.reducer, &self.failure) else { return true };
        let is_out = |span: &Span| span.offset == out.offset && span.area == out.area;
        let target = match () {
            _ if is_out(left) => Target::Left,
            _ if is_out(right) => Target::Right,
            _ => Target::Third,
        };
        if reducer.operation().is_some()
            && let (Some(left), Some(right), Some(out)) =
                (self.dense(team, left), self.dense(team, right), self.dense(team, out))
            && reducer.apply(&Operands([left, right, out], target)).is_ok()
        {
            return true;
        }
        self.reduce_slowly(team, spans, target)
    }

    #[inline(never)]
    fn reduce_slowly(&mut self, team: &Team, spans: [&Span; 3], target: Target) -> bool {
        let operands = Operands(spans.map(|span| self.part(team, span)), target);
        let Some(kernel) = self.reducer.as_ref().filter(|it| it.operation().is_some()) else {
            self.due = Some(operands);
            return false;
        };
        if let Err(error) = kernel.apply(&operands) {
            self.fail(error);
        }
        true
    }

    /// The bytes of a span.
    #[inline(always)]
    pub(super) fn part(&self, team: &Team, span: &Span) -> Part {
        self.dense(team, span).unwrap_or_else(|| {
            let (Area::Input(block) | Area::Output(block)) = span.area else { unreachable!() };
            let side = if span.area == Area::Input(block) { &self.input } else { &self.output };
            Part::of(side.area(block), span.offset, span.len)
        })
    }

    /// The bytes of a span, if they are one run.
    #[inline(always)]
    fn dense(&self, team: &Team, span: &Span) -> Option<Part> {
        let whole = |buffer: &Buffer| Some((buffer.dense_address()?, buffer.bytes()));
        let (address, bytes) = match span.area {
            Area::Input(block) => whole(self.input.area(block))?,
            Area::Output(block) => whole(self.output.area(block))?,
            Area::Scratch => (self.scratch.address(), self.scratch.bytes()),
            Area::Slot { rank, round } => {
                let room = team.seat.as_ref().expect("slots come with a seat").data(rank, round);
                (room.as_ptr().cast(), room.len())
            }
        };
        assert!(span.offset <= bytes && span.len <= bytes - span.offset);
        // SAFETY: the span is inside its area, and a plan's gates keep others away from what it uses.
        Some(unsafe { Buffer::contiguous(address.wrapping_add(span.offset), span.len) }.into())
    }
}

#[cold]
#[inline(never)]
fn mismatch(plan: &Plan, (peer, post): (u32, Option<Post>), rank: u32) -> Error {
    let cause = match post {
        Some(Post { signature: SPOILT, .. }) => "has failed in this collective",
        Some(Post { len, .. }) if plan.rounds() == 1 && len != plan.slot_bytes() => {
            return wrong_size((peer, len), (rank, plan.slot_bytes()));
        }
        _ => "has called another collective, or passed another size, root or operation",
    };
    Error::new(ErrorClass::Other, format!("rank {peer} {cause}"))
}
