//! Executes a plan's code on the host.

use std::cmp::Ordering;
use std::hint::spin_loop;

use flint_os::memory::{self, Store};
use flint_plan::Plan;
use flint_transport::Post;

use super::code::{At, Code, Instruction, SCRATCH};
use super::{Progress, Work};
use crate::collective::memory::Part;
use crate::collective::op::{self, Operands, Target};
use crate::collective::shape::SPOILT;
use crate::collective::summary::{Summary, contrast};
use crate::collective::team::Team;
use crate::lane::LaneState;
use crate::stall::Office;
use crate::{Buffer, Error, ErrorClass};

/// How often a run moves its edges before the lane's other traffic has a turn.
const MOST_PUMPS: usize = 4;
/// For how many polls a leader that its whole host waits for keeps its CPU. Yielding it to ranks that
/// can do nothing takes longer than a message from another host.
const INSISTENT_POLLS: u8 = 24;

/// Where an area starts, or null if it is not one run of bytes.
#[derive(Clone, Copy)]
pub(super) struct Base(*mut u8);

// SAFETY: it is the address of a `Buffer`, of the run's scratch memory or of a slot.
unsafe impl Send for Base {}

impl Base {
    pub const NONE: Self = Self(std::ptr::null_mut());

    #[inline(always)]
    pub fn at(address: *mut u8) -> Self {
        Self(address)
    }

    #[inline(always)]
    pub fn of(buffer: &Buffer) -> Self {
        buffer.dense_address().map_or(Self::NONE, Self)
    }
}

impl Work {
    #[inline(always)]
    pub(super) fn note_scratch(&mut self) {
        self.bases[SCRATCH] = Base(self.scratch.address());
    }

    /// [`Progress::Done`] means the end of the window.
    #[inline(always)]
    pub(super) fn execute(
        &mut self,
        (plan, code): (&Plan, &Code),
        state: &mut LaneState,
        team: &mut Team,
        patience: usize,
    ) -> Progress {
        let (first, mut pumps) = (self.next, 0);
        let mut rest = &code.instructions[first..];
        while let [instruction, later @ ..] = rest {
            let passes = match *instruction {
                Instruction::Claim { round, reader, len, area } => {
                    let slot = team.seat().claim(round, len, reader, state.pool());
                    if let Some((data, store)) = slot {
                        (self.bases[area], self.store) = (Base(data), store);
                    }
                    slot.is_some() || self.failure.is_some()
                }
                Instruction::Post { round } => {
                    match self.failure {
                        None => team.seat().post(round, self.signature),
                        Some(_) => team.seat().post_if_claimed(round, SPOILT),
                    }
                    true
                }
                Instruction::Await { round, writer, len, area } => {
                    let seat = team.seat();
                    (0..patience)
                        .take_while(|_| !seat.has_posted(writer, round))
                        .for_each(|_| spin_loop());
                    match seat.read(writer, round) {
                        // Signatures can agree by chance, and later steps read up to `len` bytes.
                        Some((data, post)) if post == (Post { signature: self.signature, len }) => {
                            self.bases[area] = Base(data);
                            true
                        }
                        found => self.gives_up(plan, team, (writer, round), found.map(|it| it.1)),
                    }
                }
                Instruction::Release { rounds } => {
                    team.seat().release(rounds, state.pool());
                    true
                }
                Instruction::Copy { from_slot, to_slot, from, to, len } => {
                    if self.failure.is_none() || !(from_slot || to_slot) {
                        self.copy(from, to, len, if to_slot { self.store } else { Store::Cached });
                    }
                    true
                }
                Instruction::Reduce { target, ref operands, len } => {
                    if !self.reduce(operands, len, target) {
                        self.next = code.instructions.len() - later.len();
                        return Progress::Due;
                    }
                    true
                }
                Instruction::Send { to, data, len } => {
                    self.send(state, team, to, (data, len));
                    true
                }
                Instruction::Receive { is_gated, counter, from, data, len } => {
                    self.receive(
                        state,
                        team,
                        (from, counter),
                        (data, len),
                        is_gated && patience > 0,
                    );
                    true
                }
                Instruction::Gate { counter, threshold, .. } => {
                    self.pass_gate(state, team, counter, threshold)
                }
            };
            if passes {
                rest = later;
            } else if pumps < MOST_PUMPS && self.pump(state, team) {
                pumps += 1;
            } else {
                break;
            }
        }
        if rest.is_empty() && self.transfers.end_window(state) {
            return Progress::Done;
        }
        self.next = code.instructions.len() - rest.len();
        if pumps > 0 || self.next > first {
            self.insistence = INSISTENT_POLLS;
        } else if self.insistence > 0
            && matches!(rest, [Instruction::Gate { holds_host: true, .. }, ..])
        {
            self.insistence -= 1;
        } else {
            return Progress::Stuck;
        }
        Progress::Moved
    }

    /// Says whether to go on without a post that has not come, or is not the expected one.
    #[inline(never)]
    fn gives_up(
        &mut self,
        plan: &Plan,
        team: &mut Team,
        (writer, round): (u32, u16),
        post: Option<Post>,
    ) -> bool {
        if post.is_some() || team.seat().is_out_of_step(round) {
            let posted = post.filter(|&post| post != Post::NOT_FOR_US);
            let signature =
                posted.map(|it| it.signature).or(team.seat().stray_signature(writer, round));
            let peer = team.charter.layout.host().map_or(writer, |ranks| ranks[writer as usize]);
            self.fail(self.disagreement(plan, team, (peer, signature), posted.map(|it| it.len)));
        }
        self.failure.is_some()
    }

    #[inline(always)]
    fn dense(&self, At { area, offset }: At) -> Option<*mut u8> {
        let Base(base) = self.bases[area];
        (!base.is_null()).then(|| base.wrapping_add(offset))
    }

    /// The bytes that an instruction names, if they are one run.
    #[inline(always)]
    pub(super) fn dense_buffer(&self, at: At, len: usize) -> Option<Buffer> {
        // SAFETY: the bytes are inside their area, and a plan's gates keep others away from them.
        self.dense(at).map(|address| unsafe { Buffer::contiguous(address, len) })
    }

    /// The bytes that an instruction names.
    #[inline(always)]
    pub(super) fn part(&self, at: At, len: usize) -> Part {
        self.dense_buffer(at, len).map_or_else(|| self.typed_part(at, len), Part::from)
    }

    #[inline(never)]
    fn typed_part(&self, At { area, offset }: At, len: usize) -> Part {
        let Some(block) = area.checked_sub(SCRATCH + 1) else { return Buffer::EMPTY.into() };
        let buffer = match block.checked_sub(self.input.areas()) {
            None => self.input.area(block),
            Some(block) => self.output.area(block),
        };
        Part::of(buffer, offset, len)
    }

    #[inline(always)]
    fn copy(&self, from: At, to: At, len: usize, store: Store) {
        match (self.dense(from), self.dense(to)) {
            // SAFETY: as in `dense_buffer`, and a plan's copies do not overlap.
            (Some(from), Some(to)) if from != to => unsafe {
                memory::copy_as(store, from, to, len)
            },
            _ => self.copy_parts(from, to, len),
        }
    }

    #[inline(never)]
    fn copy_parts(&self, from: At, to: At, len: usize) {
        self.part(from, len).copy_to(&self.part(to, len), Store::Cached);
    }

    /// Says whether the step is over. If not, it is due.
    #[inline(always)]
    fn reduce(
        &mut self,
        operands @ &[left, right, out]: &[At; 3],
        len: usize,
        target: Target,
    ) -> bool {
        if let (Some(kernel), None) =
            (self.reducer.as_ref().and_then(|it| it.kernel()), &self.failure)
            && let (Some(left), Some(right), Some(out)) =
                (self.dense(left), self.dense(right), self.dense(out))
        {
            // SAFETY: as in `dense_buffer`, and the target says which operands are the same.
            unsafe { op::run_kernel(kernel, [left, right, out], len, target) };
            return true;
        }
        self.reduce_parts(operands, len, target)
    }

    #[inline(never)]
    fn reduce_parts(&mut self, operands: &[At; 3], len: usize, target: Target) -> bool {
        // After a failure an operand may be missing, and a user's function must not see that.
        let (Some(reducer), None) = (&self.reducer, &self.failure) else { return true };
        let operands = Operands(operands.map(|at| self.part(at, len)), target);
        if reducer.kernel().is_none() {
            self.due = Some(operands);
            return false;
        }
        if let Err(error) = reducer.apply(&operands) {
            self.fail(error);
        }
        true
    }

    /// The error for a peer's post, which has this signature and this length.
    #[cold]
    fn disagreement(
        &self,
        plan: &Plan,
        team: &Team,
        (peer, signature): (u32, Option<u32>),
        len: Option<usize>,
    ) -> Error {
        if signature == Some(SPOILT) {
            const FAILED: &str = "has failed in this collective";
            // This rank may be the first to end the job, so it passes the cause on.
            let cause =
                Office::get().map(|it| it.failure_of(team.process(peer))).unwrap_or_default();
            let is_passed_on = cause.contains(FAILED);
            let message =
                if is_passed_on { cause } else { format!("rank {peer} {FAILED}: {cause}") };
            return Error::new(ErrorClass::Other, message);
        }
        let class = match len.filter(|_| plan.rounds() == 1).map(|len| len.cmp(&plan.slot_bytes()))
        {
            Some(Ordering::Greater) => ErrorClass::Truncate,
            Some(Ordering::Less) => ErrorClass::Count,
            _ => ErrorClass::Other,
        };
        let known = signature.and_then(|it| Summary::explained_by(team.process(peer), it));
        let unknown = || "another collective, or passed another size, root or operation".into();
        let own = (team.charter.layout.rank, self.summary.describe());
        let sides = contrast([own, (peer, known.map_or_else(unknown, Summary::describe))]);
        Error::new(class, format!("collective mismatch: {sides}"))
    }
}
