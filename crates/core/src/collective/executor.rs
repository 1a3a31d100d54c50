//! Runs plans on the host, with point-to-point messages.
//!
//! [`Run::advance`] never blocks: it starts steps until a gate holds it, and says what it needs.
//! Whoever drives it gets that done, reports with [`Cursor::raise`], and advances it again.
//! After a failure the plan still runs to its end, so that no transfer outlives the call.

use std::collections::VecDeque;

use flint_plan::{Algorithm, Area, Collective, Counter, Place, Role, SCRATCH_AREAS, Step};

use super::data::{self, Items, View};
use super::op::{Op, Reducer, Target};
use super::pace::Pace;
use super::workspace::{Scratch, Workspace};
use crate::lane::{Owner, Slot, Task};
use crate::{Buffer, Comm, Context, Error, ErrorClass, Rank, Result, SendMode, Status, Tag};

/// What stays the same over all windows of one collective.
pub(super) struct Call<'a> {
    context: &'a Context,
    pace: &'a Pace,
    tag: Tag,
    algorithm: Algorithm,
    role: Role,
    reducer: Option<Reducer<'a>>,
}

/// How far a plan has come.
#[derive(Default)]
pub(super) struct Cursor {
    next: usize,
    counters: [u32; 2],
    /// For each counter, the transfers under way and their sizes, oldest first.
    pending: [VecDeque<(Slot, usize)>; 2],
    failure: Option<Error>,
}

/// What a run needs before it can go on.
enum Need<'a> {
    /// The end of a transfer of this many bytes.
    Finish(Counter, Slot, usize),
    /// A receive that has not started. Nothing else can start before it ends.
    Receive(Task<'a>),
}

/// One pass through a plan.
struct Run<'a> {
    call: &'a Call<'a>,
    steps: &'a [Step],
    input: &'a View<'a>,
    output: &'a View<'a>,
    cursor: &'a mut Cursor,
    areas: &'a mut [Scratch; SCRATCH_AREAS],
    operands: &'a mut [Scratch; 2],
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub fn new(comm: &'a Comm, algorithm: Algorithm, role: Role) -> Self {
        let (context, pace) = (comm.hidden(), &comm.pace);
        Self { context, pace, tag: pace.next_tag(), algorithm, role, reducer: None }
    }

    #[inline(always)]
    pub fn reducing(self, op: Op<'a>, operands: Items<'a>) -> Result<Self> {
        Ok(Self { reducer: Reducer::new(op, operands.datatype())?, ..self })
    }

    /// All ranks of a reduction have items of one size, so they agree on this.
    #[inline(always)]
    pub fn items_per_window(&self, items: Items<'_>) -> usize {
        match self.algorithm.window(self.role.size) {
            Some(window) if items.bytes() > window => (window / items.datatype().size()).max(1),
            _ => usize::MAX,
        }
    }

    /// Runs the plan once, and blocks until it ends.
    #[inline(never)]
    pub fn run(&self, workspace: &mut Workspace, input: &View, output: &View) -> Result<()> {
        let Workspace { plans, cursor, areas, operands, .. } = workspace;
        (cursor.next, cursor.counters) = (0, [0; 2]);
        let steps = plans.get(self.algorithm, &self.role);
        let mut run = Run { call: self, steps, input, output, cursor, areas, operands };
        while let Some(need) = run.advance() {
            let (counter, bytes, outcome) = match need {
                Need::Finish(counter, slot, bytes) => {
                    (counter, bytes, self.context.lane.wait_for(slot))
                }
                Need::Receive(task) => {
                    (Counter::Received, task.buffer.bytes(), self.context.receive(task))
                }
            };
            let outcome = outcome.and_then(|status| self.check_length(counter, status, bytes));
            run.cursor.raise(counter, outcome);
        }
        run.cursor.note(self.pace.keep(self.context, self.tag, steps));
        run.cursor.failure.take().map_or(Ok(()), Err)
    }

    /// A block may be short, as in MPICH, but not data that is combined or broadcast.
    #[inline(always)]
    fn check_length(&self, counter: Counter, status: Status, bytes: usize) -> Result<()> {
        let exact = || self.reducer.is_some() || self.algorithm.collective() == Collective::Bcast;
        if counter == Counter::Received && status.bytes < bytes && exact() {
            return Err(self.mismatch(ErrorClass::Count, status.source.0, status.bytes, bytes));
        }
        Ok(())
    }

    #[cold]
    fn mismatch(&self, class: ErrorClass, sender: i32, sent: usize, expected: usize) -> Error {
        let rank = self.role.rank;
        let message =
            format!("rank {sender} sent {sent} bytes where rank {rank} expects {expected}");
        Error::new(class, message)
    }
}

impl Cursor {
    #[inline(always)]
    fn raise(&mut self, counter: Counter, outcome: Result<()>) {
        self.counters[counter as usize] += 1;
        self.note(outcome);
    }

    #[inline(always)]
    fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
        }
    }
}

impl<'a> Run<'a> {
    /// Gives `None` when the plan has ended.
    #[inline(always)]
    fn advance(&mut self) -> Option<Need<'a>> {
        loop {
            let step = self.steps.get(self.cursor.next)?;
            if let Step::Gate { counter, threshold } = *step
                && self.cursor.counters[counter as usize] < threshold
            {
                let oldest = self.cursor.pending[counter as usize].pop_front();
                let (slot, bytes) = oldest.expect("a gate waits for transfers that have started");
                return Some(Need::Finish(counter, slot, bytes));
            }
            self.cursor.next += 1;
            match *step {
                Step::Gate { .. } => {}
                Step::Send { to, data } => {
                    let started = self.send(Rank(to as i32), data);
                    self.track(Counter::Sent, started);
                }
                Step::Receive { from, data } => match self.receive(Rank(from as i32), data) {
                    Ok(Some(task)) if self.is_gated_on_receives() => {
                        return Some(Need::Receive(task));
                    }
                    task => {
                        let started = task.and_then(|task| task.map(launch).transpose());
                        self.track(Counter::Received, started);
                    }
                },
                Step::Copy { from, to } => {
                    let outcome = self.copy(from, to);
                    self.cursor.note(outcome);
                }
                Step::Reduce { left, right, out } => {
                    let outcome = self.reduce(left, right, out);
                    self.cursor.note(outcome);
                }
            }
        }
    }

    #[inline(always)]
    fn is_gated_on_receives(&self) -> bool {
        use Counter::{Received, Sent};
        matches!(
            self.steps[self.cursor.next..],
            [Step::Gate { counter: Received, .. }, ..]
                | [Step::Gate { counter: Sent, .. }, Step::Gate { counter: Received, .. }, ..]
        )
    }

    #[inline(always)]
    fn track(&mut self, counter: Counter, started: Result<Option<(Slot, usize)>>) {
        match started {
            Ok(Some(transfer)) => self.cursor.pending[counter as usize].push_back(transfer),
            over => self.cursor.raise(counter, over.map(drop)),
        }
    }

    #[inline(always)]
    fn buffer(&mut self, Place { area, part }: Place) -> Result<Buffer> {
        Ok(match area {
            Area::Input => self.input.part(part).buffer(),
            Area::Output => self.output.part(part).buffer(),
            Area::Scratch(index) => {
                let bytes = self.input.part(part).bytes();
                // SAFETY: a plan gives an area to one part at a time, so the room stays in place,
                // and is this step's alone, until its transfers have finished.
                unsafe { Buffer::contiguous(self.areas[index as usize].room(bytes)?, bytes) }
            }
        })
    }

    /// The buffer of a message, or `None` for empty data, which both ends skip.
    #[inline(always)]
    fn message(&mut self, data: Option<Place>) -> Result<Option<Buffer>> {
        let Some(place) = data else { return Ok(Some(Buffer::EMPTY)) };
        Ok(Some(self.buffer(place)?).filter(|buffer| buffer.bytes() > 0))
    }

    /// Gives the transfer, unless it is already over.
    #[inline(always)]
    fn send(&mut self, to: Rank, data: Option<Place>) -> Result<Option<(Slot, usize)>> {
        let Some(buffer) = self.message(data)? else { return Ok(None) };
        let Call { context, tag, .. } = *self.call;
        let task = context.send_task(buffer, to, tag, SendMode::Standard)?;
        let sent = context.lane.lock().send_at_once(task.envelope, &task.buffer);
        if sent { Ok(None) } else { launch(task).map(Some) }
    }

    #[inline(always)]
    fn receive(&mut self, from: Rank, data: Option<Place>) -> Result<Option<Task<'a>>> {
        let Call { context, tag, .. } = *self.call;
        self.message(data)?.map(|buffer| context.receive_task(buffer, from, tag)).transpose()
    }

    fn copy(&mut self, from: Place, to: Place) -> Result<()> {
        let (from, to) = (self.buffer(from)?, self.buffer(to)?);
        data::copy((&from, 0), (&to, 0), from.bytes().min(to.bytes()));
        if from.bytes() > to.bytes() {
            let rank = self.call.role.rank as i32;
            return Err(self.call.mismatch(ErrorClass::Truncate, rank, from.bytes(), to.bytes()));
        }
        Ok(())
    }

    fn reduce(&mut self, left: Place, right: Place, out: Place) -> Result<()> {
        // After a failure an operand may be missing, and a user's function must not see that.
        let (Some(reducer), None) = (&self.call.reducer, &self.cursor.failure) else {
            return Ok(());
        };
        let target = match out {
            _ if out == left => Target::Left,
            _ if out == right => Target::Right,
            _ => Target::Third(self.buffer(out)?),
        };
        reducer.apply(&self.buffer(left)?, &self.buffer(right)?, &target, self.operands)
    }
}

#[inline(never)]
fn launch(task: Task<'_>) -> Result<(Slot, usize)> {
    let (lane, bytes) = (task.origin.lane, task.buffer.bytes());
    Ok((lane.lock().launch(task, Owner::Call)?, bytes))
}
