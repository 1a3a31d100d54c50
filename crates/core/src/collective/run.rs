//! One collective on its way: its buffers, the plan of its present window, and how far that has come.

mod steps;
mod transfers;

use flint_os::memory::Store;
use flint_plan::{Algorithm, Call, Collective, Fault, Plan, Step};
use flint_transport::DUET_BYTES;

use self::transfers::Transfers;
use super::arguments::Side;
use super::memory::Scratch;
use super::op::Operands;
use super::shape::{self, Shape};
use super::team::{Team, TeamId};
use super::{Arguments, Reducer};
use crate::lane::{LaneState, Slot};
use crate::{Error, ErrorClass, Result, Tag};

/// Between calls it holds no buffers, and keeps its plan for the next call of the same shape.
pub(crate) struct Run {
    pub(super) team: TeamId,
    /// The request, once there is one.
    pub(super) slot: Option<Slot>,
    choice: Option<Choice>,
    plan: Plan,
    is_duet: bool,
    work: Work,
}

/// What all windows of a call share.
struct Choice {
    shape: Shape,
    algorithm: &'static Algorithm,
    root: Option<u32>,
    has_slots: bool,
    own_excess: Option<(usize, usize)>,
}

/// What steps read and change.
struct Work {
    next: usize,
    tag: Tag,
    signature: u32,
    /// A block may be short, as in MPICH, but not data that is combined or broadcast.
    needs_exact_sizes: bool,
    /// How best to write the slot that was claimed last.
    store: Store,
    input: Side,
    output: Side,
    scratch: Scratch,
    reducer: Option<Reducer>,
    /// After a failure the plan still runs to its end, so that no transfer outlives the call.
    failure: Option<Error>,
    transfers: Transfers,
    due: Option<Operands>,
}

/// What an attempt to advance a run came to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Stuck,
    Moved,
    /// It needs [`Run::call_back`].
    Due,
    Done,
}

impl Run {
    #[cold]
    pub(super) fn new() -> Box<Self> {
        let work = Work {
            next: 0,
            tag: Tag(0),
            signature: 0,
            needs_exact_sizes: false,
            store: Store::Cached,
            input: Side::EMPTY,
            output: Side::EMPTY,
            scratch: Scratch::default(),
            reducer: None,
            failure: None,
            transfers: Transfers::default(),
            due: None,
        };
        let plan = Plan::default();
        Box::new(Self { team: TeamId(0), slot: None, choice: None, plan, is_duet: false, work })
    }

    /// Takes a call's buffers, and has the plan of its first window. `spare` is scratch memory to take.
    #[inline(always)]
    pub(super) fn bind(
        &mut self,
        team: &mut Team,
        shape: Shape,
        Arguments { input, output, reducer, .. }: Arguments<'_>,
        spare: &mut Scratch,
    ) -> Result<()> {
        self.work.reducer = reducer;
        let is_same = self.work.input.bind(input)? & self.work.output.bind(output)?;
        if !(is_same && self.choice.as_ref().is_some_and(|choice| choice.shape == shape)) {
            self.choose(team, shape)?;
        }
        if self.plan.scratch_bytes() > 0 {
            self.work.scratch = std::mem::take(spare);
            self.work.scratch.room(self.plan.scratch_bytes())?;
        }
        Ok(())
    }

    #[inline(never)]
    fn choose(&mut self, team: &mut Team, shape: Shape) -> Result<()> {
        self.choice = None;
        let root = shape.root.locate(&team.charter.layout)?;
        for has_slots in [true, false] {
            let call = self.work.call(team, &shape, root, has_slots);
            let algorithm = team.charter.table.choose(&call).ok_or_else(|| no_algorithm(&call))?;
            algorithm.write(&mut self.plan, &call, 0);
            let (signature, own_excess) =
                (shape::signature(&call, shape.operation), shape::own_excess(&call));
            if self.plan.rounds() == 0 || has_slots && team.has_slots_of(self.plan.slot_bytes()) {
                self.choice = Some(Choice { shape, algorithm, root, has_slots, own_excess });
                self.work.signature = signature;
                self.work.needs_exact_sizes =
                    self.work.reducer.is_some() || shape.collective == Collective::Bcast;
                self.note_duet(team);
                return Ok(());
            }
        }
        Err(Error::new(ErrorClass::Intern, "a component chose slots where there are none"))
    }

    fn write_window(&mut self, team: &Team, window: usize) {
        let choice = self.choice.as_ref().expect("a bound run has its choice");
        let call = self.work.call(team, &choice.shape, choice.root, choice.has_slots);
        choice.algorithm.write(&mut self.plan, &call, window);
        self.note_duet(team);
    }

    /// Of two ranks, one awaits exactly the slots that the other claims, so both find the same.
    fn note_duet(&mut self, team: &Team) {
        let has = |is: fn(&Step) -> bool| self.plan.steps().iter().any(is);
        self.is_duet = team.charter.layout.size == 2
            && self.plan.rounds() == 1
            && self.plan.slot_bytes() <= DUET_BYTES
            && has(|step| matches!(step, Step::Claim { .. }))
            && has(|step| matches!(step, Step::Await { .. }));
    }

    /// Opens the channels of a persistent collective.
    pub(super) fn open_edges(&mut self, team: &mut Team) {
        for step in self.plan.steps() {
            match *step {
                Step::Send { to, .. } => _ = team.edge(to, false),
                Step::Receive { from, .. } => _ = team.edge(from, true),
                _ => {}
            }
        }
        self.work.transfers.reserve_for(self.plan.steps());
    }

    /// Takes this run's place in its team's sequence.
    #[inline(always)]
    pub(super) fn begin(&mut self, state: &mut LaneState, team: &mut Team) {
        if self.plan.window() != 0 {
            self.write_window(team, 0);
        }
        (self.work.next, self.work.tag) = (0, team.next_tag());
        if team.pace.is_at_checkpoint() {
            match team.checkpoint(state, self.plan.steps()) {
                Ok(debts) => self.work.transfers.debts = debts,
                Err(error) => self.work.fail(error),
            }
        }
    }

    #[inline(always)]
    pub(super) fn uses_board(&self) -> bool {
        self.plan.rounds() > 0
    }

    /// Runs steps until one must wait or the window ends. A step may spin `patience` times.
    #[inline(always)]
    pub(super) fn advance(
        &mut self,
        state: &mut LaneState,
        team: &mut Team,
        patience: usize,
    ) -> Progress {
        if self.is_duet {
            team.seat().sing_duet();
        }
        let progress = self.work.run_steps(&self.plan, state, team, patience);
        if progress != Progress::Done {
            return progress;
        }
        if self.uses_board() {
            team.seat().advance(self.plan.rounds());
        }
        if self.plan.has_next_window() { self.next_window(team) } else { Progress::Done }
    }

    /// Other ranks count on the messages of later windows even after a failure. Their slots would
    /// only be spoilt.
    #[inline(never)]
    fn next_window(&mut self, team: &mut Team) -> Progress {
        if self.work.failure.is_some() && self.uses_board() {
            return Progress::Done;
        }
        self.write_window(team, self.plan.window() + 1);
        self.work.next = 0;
        Progress::Moved
    }

    /// Applies the application's operation. No lock may be held.
    pub(super) fn call_back(&mut self) {
        if let (Some(operands), Some(reducer)) = (self.work.due.take(), &self.work.reducer)
            && let Err(error) = reducer.apply(&operands)
        {
            self.work.fail(error);
        }
    }

    /// The result of a run that is done.
    #[inline(always)]
    pub(super) fn end(&mut self, team: &Team) -> Result<()> {
        if self.work.failure.is_some()
            || self.choice.as_ref().is_some_and(|it| it.own_excess.is_some())
        {
            return self.end_in_failure(team);
        }
        Ok(())
    }

    #[cold]
    fn end_in_failure(&mut self, team: &Team) -> Result<()> {
        let Some(Choice { shape, own_excess, .. }) = self.choice else { return Ok(()) };
        let rank = team.charter.layout.rank;
        let excess = own_excess.map(|(sent, room)| shape::wrong_size((rank, sent), (rank, room)));
        team.charter.table.report(Fault::Failed(shape.collective));
        excess.or(self.work.failure.take()).map_or(Ok(()), Err)
    }

    /// Lets go of the call's buffers, and gives its scratch memory to `spare`.
    #[inline(always)]
    pub(super) fn unbind(&mut self, spare: &mut Scratch) {
        self.work.input.unbind();
        self.work.output.unbind();
        self.work.reducer = None;
        if self.work.scratch.bytes() > 0 {
            *spare = std::mem::take(&mut self.work.scratch).kept();
        }
    }

    /// Where this run belongs in a cache.
    #[inline(always)]
    pub(super) fn hash(&self) -> u64 {
        self.choice.as_ref().map_or(0, |choice| choice.shape.hash())
    }
}

impl Work {
    fn call<'a>(
        &'a self,
        team: &'a Team,
        shape: &Shape,
        root: Option<u32>,
        has_slots: bool,
    ) -> Call<'a> {
        Call {
            collective: shape.collective,
            layout: &team.charter.layout,
            root,
            in_place: shape.in_place,
            input: self.input.sizes(shape.input),
            output: self.output.sizes(shape.output),
            unit: shape.unit,
            has_slots,
        }
    }

    #[cold]
    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }
}

#[cold]
fn no_algorithm(call: &Call<'_>) -> Error {
    let name = call.collective.name();
    Error::new(ErrorClass::Comm, format!("no algorithm performs {name} on this communicator"))
}
