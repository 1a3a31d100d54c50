//! One collective on its way: its buffers, the plan of its present window, and how far that has come.

mod code;
mod steps;
mod transfers;

use flint_os::memory::Store;
use flint_plan::{Algorithm, Call, Collective, Fault, Inspector, Means, Plan, Step};

use self::code::{Code, SCRATCH};
use self::steps::Base;
use self::transfers::Transfers;
use super::arguments::Side;
use super::memory::Scratch;
use super::offloaded::Offloaded;
use super::op::Operands;
use super::shape::{self, Key, Shape};
use super::summary::Summary;
use super::team::{Team, TeamId};
use super::{Arguments, Reducer, components};
use crate::fault::Cause;
use crate::lane::{LaneState, Slot};
use crate::stall::Office;
use crate::{ContextId, Error, ErrorClass, Result, Tag};

/// An idle run keeps scratch memory up to this size.
const OWN_SCRATCH_BYTES: usize = 4 << 10;

/// Between calls it holds no buffers, and keeps its plan for the next call of the same shape.
pub(crate) struct Run {
    pub(super) team: TeamId,
    /// The request, once there is one.
    pub(super) slot: Option<Slot>,
    /// The call that the choice is for.
    pub(super) key: Key,
    pub(super) hash: u8,
    /// Whether it holds nothing but addresses and a little scratch memory, and so needs no unbinding.
    pub(super) is_plain: bool,
    choice: Option<Choice>,
    /// For an algorithm from outside the library.
    inspector: Option<Box<Inspector>>,
    /// What the network card does in the place of the plan, which is then empty.
    offloaded: Option<Box<Offloaded>>,
    plan: Plan,
    code: Code,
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
    /// For how many more fruitless polls a leader reports progress.
    insistence: u8,
    tag: Tag,
    signature: u32,
    /// The team's, with the call's stamp.
    context: u64,
    /// A block may be short, as in MPICH, but not data that is combined or broadcast.
    needs_exact_sizes: bool,
    /// How best to write the slot that was claimed last.
    store: Store,
    /// Where each area of the code starts.
    bases: Vec<Base>,
    input: Side,
    output: Side,
    scratch: Scratch,
    reducer: Option<Reducer>,
    /// After a failure the plan still runs to its end, so that no transfer outlives the call.
    failure: Option<Error>,
    transfers: Transfers,
    due: Option<Operands>,
    summary: Summary,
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
            insistence: 0,
            tag: Tag(0),
            signature: 0,
            context: 0,
            needs_exact_sizes: false,
            store: Store::Cached,
            bases: Vec::new(),
            input: Side::EMPTY,
            output: Side::EMPTY,
            scratch: Scratch::default(),
            reducer: None,
            failure: None,
            transfers: Transfers::default(),
            due: None,
            summary: Summary::NONE,
        };
        let plan = Plan::default();
        Box::new(Self {
            team: TeamId::default(),
            hash: 0,
            is_plain: false,
            slot: None,
            key: Key::NONE,
            choice: None,
            inspector: None,
            offloaded: None,
            plan,
            code: Code::default(),
            work,
        })
    }

    /// Takes a call's buffers, and has the plan of its first window. `spare` is scratch memory to take.
    pub(super) fn bind(
        &mut self,
        (id, team): (TeamId, &mut Team),
        key: Key,
        arguments: Arguments<'_>,
        spare: &mut Scratch,
    ) -> Result<()> {
        let is_plain = arguments.plain_addresses().is_some();
        let (shape, Arguments { input, output, reducer, .. }) = (Shape::of(&arguments), arguments);
        self.work.reducer = reducer;
        let is_same = self.work.input.bind(input)? & self.work.output.bind(output)?;
        // Scratch memory is sized by the first window, which needs the most.
        if !is_same || self.key != key || self.plan.window() != 0 {
            self.choose(team, shape)?;
            (self.team, self.key, self.hash) = (id, key, key.hash());
        }
        let Work { bases, input, output, .. } = &mut self.work;
        let (of_input, of_output) = bases[SCRATCH + 1..].split_at_mut(input.areas());
        input.locate(of_input, Base::of);
        output.locate(of_output, Base::of);
        self.is_plain =
            is_plain && self.offloaded.is_none() && self.plan.scratch_bytes() <= OWN_SCRATCH_BYTES;
        if self.plan.scratch_bytes() > OWN_SCRATCH_BYTES {
            self.work.scratch = std::mem::take(spare);
        }
        self.work.scratch.room(self.plan.scratch_bytes())?;
        self.work.note_scratch();
        Ok(())
    }

    /// Takes the buffers of a plain call that has this run's key.
    #[inline(always)]
    pub(super) fn readdress(&mut self, addresses: [*mut u8; 2]) {
        self.work.bases[SCRATCH + 1..SCRATCH + 3].copy_from_slice(&addresses.map(Base::at));
    }

    #[inline(never)]
    fn choose(&mut self, team: &mut Team, shape: Shape) -> Result<()> {
        let root = shape.root.locate(&team.charter.layout)?;
        for has_slots in [true, false] {
            let call = self.work.call(team, &shape, root, has_slots);
            let chosen = team.choose(&call, self.work.reducer.as_ref());
            let (algorithm, offloaded) = chosen.ok_or_else(|| no_algorithm(&call))?;
            let is_trusted = offloaded.is_some() || components::chosen().trusts(algorithm, &call);
            (self.offloaded, self.inspector) = (offloaded, (!is_trusted).then(Box::default));
            let means = || self.work.means(usize::MAX);
            write((algorithm, &mut self.plan), (&call, 0), &mut self.inspector, means)?;
            let (signature, own_excess) = (
                shape::signature(&call, shape.operation, algorithm.name),
                shape::own_excess(&call),
            );
            let summary = Summary::of(&call, shape.operation);
            if self.plan.rounds() == 0 || has_slots && team.has_slots_of(self.plan.slot_bytes()) {
                self.choice = Some(Choice { shape, algorithm, root, has_slots, own_excess });
                (self.work.signature, self.work.summary) = (signature, summary);
                self.work.context = ContextId(team.charter.context).stamped(summary.stamp()).0;
                if self.uses_board() {
                    summary.explain(signature);
                }
                self.work.needs_exact_sizes = self.work.reducer.is_some()
                    || shape.collective == Collective::Bcast
                    || shape::joins_blocks(shape.collective, algorithm)
                    || self.inspector.is_some()
                    || components::is_strict();
                self.work.bases.clear();
                self.compile(team);
                return Ok(());
            }
        }
        Err(Error::new(ErrorClass::Intern, "a component chose slots where there are none"))
    }

    fn write_window(&mut self, team: &Team, window: usize) {
        let choice = self.choice.as_ref().expect("a bound run has its choice");
        let call = self.work.call(team, &choice.shape, choice.root, choice.has_slots);
        let (task, means) =
            ((choice.algorithm, &mut self.plan), || self.work.means(self.work.scratch.bytes()));
        if let Err(error) = write(task, (&call, window), &mut self.inspector, means) {
            self.work.fail(error);
        }
        assert!(self.plan.scratch_bytes() <= self.work.scratch.bytes());
        self.compile(team);
    }

    fn compile(&mut self, team: &Team) {
        let (layout, Work { bases, input, output, .. }) = (&team.charter.layout, &mut self.work);
        self.code.compile(&self.plan, [input, output], layout);
        bases.resize(bases.len().max(self.code.areas), Base::NONE);
    }

    /// Opens the pipes of a persistent collective, and allocates what its starts need.
    pub(super) fn set_up(&mut self, team: &mut Team) {
        let mut reads = 0;
        for step in self.plan.steps() {
            match *step {
                Step::Send { to, .. } => team.reserve_transfer(to, false),
                Step::Receive { from, .. } => team.reserve_transfer(from, true),
                Step::Await { .. } => reads += 1,
                _ => {}
            }
        }
        team.seat.iter_mut().for_each(|seat| seat.reserve(reads));
        self.work.transfers.reserve_for(self.plan.steps());
        self.work.input.prepare_copies();
        self.work.output.prepare_copies();
    }

    /// Takes this run's place in its team's sequence, and says whether it may advance. If not, an
    /// earlier run has the board.
    #[inline(always)]
    pub(super) fn begin(&mut self, state: &mut LaneState, team: &mut Team) -> bool {
        if self.plan.window() != 0 {
            self.write_window(team, 0);
        }
        (self.work.next, self.work.tag) = (0, team.next_tag());
        if team.pace.is_at_checkpoint() {
            self.pass_checkpoint(state, team);
        }
        !(self.uses_board() && std::mem::replace(&mut team.is_board_busy, true))
    }

    /// Every run of a broken team comes here, so that the others need no test for that.
    #[cold]
    fn pass_checkpoint(&mut self, state: &mut LaneState, team: &mut Team) {
        if let Some(cause) = team.broken_by {
            team.pace.stop_next_run();
            return self.give_up(cause);
        }
        match team.checkpoint(state, self.plan.steps()) {
            Ok(debts) => self.work.transfers.debts = debts,
            Err(error) => self.work.fail(error),
        }
    }

    /// Skips all further steps. The run fails once its messages have ended.
    pub(super) fn give_up(&mut self, cause: Cause) {
        (self.work.failure, self.work.next) = (Some(cause.into()), self.code.instructions.len());
        self.work.transfers.give_up();
        // The network card may never be done with its copy of the data.
        std::mem::forget(self.offloaded.take());
    }

    pub(super) fn give_up_if_broken(&mut self, team: Option<&Team>) {
        team.and_then(|team| team.broken_by).into_iter().for_each(|cause| self.give_up(cause));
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
        if self.code.is_duet {
            team.seat().sing_duet();
        }
        let progress = self.work.execute((&self.plan, &self.code), state, team, patience);
        if progress != Progress::Done {
            return progress;
        }
        if self.uses_board() {
            team.seat().advance(self.plan.rounds());
        } else if self.offloaded.is_some() {
            return self.advance_offloaded(team);
        }
        if self.plan.has_next_window() { self.next_window(team) } else { Progress::Done }
    }

    #[cold]
    fn advance_offloaded(&mut self, team: &Team) -> Progress {
        let (offloaded, work) = (self.offloaded.as_mut(), &mut self.work);
        match offloaded.and_then(|it| it.advance(team, work.tag, [&work.input, &work.output])) {
            None => return Progress::Stuck,
            Some(outcome) => outcome.unwrap_or_else(|error| work.fail(error)),
        }
        Progress::Done
    }

    /// Other ranks count on the messages of later windows even after a failure. Slots alone would
    /// only be spoilt.
    #[inline(never)]
    fn next_window(&mut self, team: &mut Team) -> Progress {
        let has_only_slots = self.uses_board() && team.charter.layout.is_on_one_host;
        if self.work.failure.is_some() && (has_only_slots || team.broken_by.is_some()) {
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

    /// What its last call was, like the next two.
    pub(super) fn summary(&self) -> Summary {
        self.work.summary
    }

    pub(super) fn tag(&self) -> Tag {
        self.work.tag
    }

    pub(super) fn algorithm(&self) -> &'static str {
        self.choice.as_ref().map_or("", |choice| choice.algorithm.name)
    }

    /// Whether that call was on this context.
    pub(super) fn has_context(&self, context: u64) -> bool {
        ContextId(self.work.context).unstamped().0.0 == context
    }

    /// Lets go of the call's buffers, and gives its scratch memory to `spare`.
    pub(super) fn unbind(&mut self, spare: &mut Scratch) {
        self.work.input.unbind();
        self.work.output.unbind();
        self.work.reducer = None;
        if self.work.scratch.bytes() > OWN_SCRATCH_BYTES {
            *spare = std::mem::take(&mut self.work.scratch).kept();
        }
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
            input: self.input.sizes(),
            output: self.output.sizes(),
            unit: shape.unit,
            has_slots,
        }
    }

    fn means(&self, scratch_bytes: usize) -> Means {
        let bytes = |side: &Side| if side.areas() > 0 { side.area(0).bytes() } else { 0 };
        let (input_bytes, output_bytes) = (bytes(&self.input), bytes(&self.output));
        Means { input_bytes, output_bytes, reduces: self.reducer.is_some(), scratch_bytes }
    }

    #[cold]
    fn fail(&mut self, error: Error) {
        if self.failure.is_none() {
            Office::get().inspect(|office| office.note_failure(error.message()));
            self.failure = Some(error);
        }
    }
}

/// Writes a window's plan. One that the inspector refuses is left without steps.
#[inline(always)]
fn write(
    (algorithm, plan): (&Algorithm, &mut Plan),
    (call, window): (&Call<'_>, usize),
    inspector: &mut Option<Box<Inspector>>,
    means: impl FnOnce() -> Means,
) -> Result<()> {
    let Some(inspector) = inspector else {
        algorithm.write(plan, call, window);
        return Ok(());
    };
    let written = inspector.write((algorithm, plan), (call, window), means());
    written.map_err(|fault| Error::new(ErrorClass::Other, fault))
}

#[cold]
fn no_algorithm(call: &Call<'_>) -> Error {
    let name = call.collective.name();
    Error::new(ErrorClass::Comm, format!("no algorithm performs {name} on this communicator"))
}
