//! Runs the operations of all ranks under a random schedule.

use std::cell::OnceCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use fastrand::Rng;
use flint_plan::{Area, Association, Collective, Counter, SLOT_DEPTH, Span, Step};

use crate::clock::{Clock, Moment, OVER_TCP, WITHIN_HOST, Way};
use crate::memory::{self, Memory, Run};
use crate::rules::Operation;
use crate::{Fault, ensure, layouts};

/// In each epoch, every rank starts all operations, and then waits for them.
pub struct Job<'a> {
    pub operations: &'a [Operation],
    /// This many of the operations, from the first, are persistent.
    pub persistent: usize,
    pub epochs: usize,
    /// Whether only the cost matters: no data moves, and just the short sends are buffered.
    pub is_timed: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub steps: usize,
    pub messages: usize,
    pub bytes: usize,
    /// The messages between hosts, and their bytes.
    pub crossings: (usize, usize),
    pub depth: u32,
    pub time: f64,
}

struct Message {
    way: Way,
    departure: Moment,
    len: usize,
    data: Vec<Run>,
}

/// One end of a transfer. It is filled when the transfer finishes.
type Outcome = Rc<OnceCell<Rc<Message>>>;

/// The sends and receives that have not met yet.
#[derive(Default)]
struct Channel {
    sends: VecDeque<(Message, Outcome)>,
    receives: VecDeque<(f64, Outcome)>,
}

#[derive(Default)]
struct Slot {
    round: u64,
    reader: Option<u32>,
    post: Option<Moment>,
    memory: Memory,
}

/// The slots of the communicator, or of one persistent operation.
struct Slots {
    /// By rank, and round modulo the depth.
    slots: HashMap<(u32, u64), Slot>,
    released: Vec<u64>,
}

/// One rank's part in one start of an operation.
struct Task<'a> {
    operation: &'a Operation,
    rank: u32,
    /// Counts through the operations of all epochs.
    call: usize,
    tag: usize,
    slots: usize,
    window: usize,
    step: usize,
    /// The rounds that its slots had before this window.
    first_round: Option<u64>,
    memory: Memory,
    clock: Clock,
    pending: [VecDeque<(Span, Outcome)>; Counter::COUNT],
    gated: [u32; Counter::COUNT],
}

struct Machine<'a> {
    job: &'a Job<'a>,
    random: &'a mut Rng,
    /// Out of 2, how likely a send is to be buffered.
    buffering: u8,
    /// By tag, sender and receiver.
    channels: HashMap<(usize, u32, u32), Channel>,
    slots: Vec<Slots>,
    /// The brackets of each call's result, by the first rank that it covers.
    shapes: HashMap<(usize, u32), Vec<Run>>,
    cost: Cost,
}

impl<'a> Job<'a> {
    pub fn once(operation: &'a Operation) -> Self {
        Self {
            operations: std::slice::from_ref(operation),
            persistent: 0,
            epochs: 1,
            is_timed: false,
        }
    }

    pub fn run(&self, random: &mut Rng) -> Result<Cost, Fault> {
        let size = self.operations[0].windows.len();
        let slots =
            (0..=self.persistent).map(|_| Slots { slots: HashMap::new(), released: vec![0; size] });
        let (channels, shapes, cost) = Default::default();
        let (slots, buffering) = (slots.collect(), random.u8(..=2));
        let mut machine = Machine { job: self, random, buffering, channels, slots, shapes, cost };
        // The epochs that a rank has begun, and its unfinished tasks in the order of their starts.
        let mut ranks: Vec<_> = (0..size as u32).map(|rank| (rank, 0, Vec::new())).collect();
        // A laggard runs only when all others are stuck.
        let (laggard, mut is_stuck) = (machine.random.u32(..2 * size as u32), false);
        while !ranks.is_empty() {
            let before = (machine.cost.steps, ranks.len());
            machine.random.shuffle(&mut ranks);
            for (rank, epoch, tasks) in ranks.iter_mut().filter(|it| is_stuck || it.0 != laggard) {
                while machine.advance(tasks)? && *epoch < self.epochs {
                    *tasks = self.start(*rank, *epoch, machine.random);
                    *epoch += 1;
                }
            }
            ranks.retain(|(_, epoch, tasks)| *epoch < self.epochs || !tasks.is_empty());
            let was_stuck =
                std::mem::replace(&mut is_stuck, before == (machine.cost.steps, ranks.len()));
            ensure(!(was_stuck && is_stuck), Fault::Deadlock)?;
        }
        ensure(machine.channels.is_empty(), Fault::StrayMessage)?;
        Ok(machine.cost)
    }

    /// Persistent operations start in any order, and the others in that of their calls.
    fn start(&self, rank: u32, epoch: usize, random: &mut Rng) -> Vec<Task<'a>> {
        let mut order: Vec<_> = (self.persistent..self.operations.len()).collect();
        (0..self.persistent).for_each(|index| order.insert(random.usize(..=order.len()), index));
        let task = |index: usize| {
            let (operation, call) =
                (&self.operations[index], epoch * self.operations.len() + index);
            let (tag, slots) = if index < self.persistent { (index, index + 1) } else { (call, 0) };
            let memory = operation.case.initial(call, rank);
            let (window, step, first_round, clock, pending, gated) = Default::default();
            let mut task = Task {
                operation,
                rank,
                call,
                tag,
                slots,
                window,
                step,
                first_round,
                memory,
                clock,
                pending,
                gated,
            };
            if operation.case.spec.collective == Collective::Barrier {
                let words = 0..operation.case.ranks().end.div_ceil(64);
                task.clock.now.heard =
                    words.map(|word| u64::from(word == rank / 64) << (rank % 64)).collect();
            }
            task
        };
        order.into_iter().map(task).collect()
    }
}

impl Machine<'_> {
    /// Gives each task of a rank a burst of steps. Says whether all have finished.
    fn advance(&mut self, tasks: &mut Vec<Task<'_>>) -> Result<bool, Fault> {
        let (mut index, mut slots_are_taken) = (0, false);
        while let Some(task) = tasks.get_mut(index) {
            let shares_slots =
                task.slots == 0 && task.operation.windows[task.rank as usize][0].rounds > 0;
            let burst = if shares_slots && slots_are_taken { 0 } else { 1 << self.random.u8(..12) };
            if self.run(task, burst)? {
                self.judge(&tasks.remove(index))?;
            } else {
                slots_are_taken |= shares_slots;
                index += 1;
            }
        }
        Ok(tasks.is_empty())
    }

    /// Says whether the task has finished.
    fn run(&mut self, task: &mut Task<'_>, mut burst: usize) -> Result<bool, Fault> {
        while let Some(window) = task.operation.windows[task.rank as usize].get(task.window) {
            let Some(&step) = window.steps.get(task.step) else {
                (task.window, task.step) = (task.window + 1, 0);
                (task.first_round, task.gated) = Default::default();
                continue;
            };
            if burst == 0 || !self.step(task, step)? {
                return Ok(false);
            }
            (task.step, self.cost.steps, burst) = (task.step + 1, self.cost.steps + 1, burst - 1);
        }
        Ok(true)
    }

    /// Says whether the step could run.
    fn step(&mut self, task: &mut Task<'_>, step: Step) -> Result<bool, Fault> {
        let Slots { slots, released } = &mut self.slots[task.slots];
        let first_round = *task.first_round.get_or_insert(released[task.rank as usize]);
        match step {
            Step::Send { to, data } => {
                let way = task.way_to(to);
                let (departure, outcome) =
                    (task.clock.start_send(way, data.len), Outcome::default());
                let message =
                    Message { way, departure, len: data.len, data: self.read(task, data)? };
                let is_short = data.len <= way.eager_bytes;
                if way == OVER_TCP {
                    self.cost.crossings =
                        (self.cost.crossings.0 + 1, self.cost.crossings.1 + data.len);
                }
                if if self.job.is_timed { is_short } else { self.random.u8(..2) < self.buffering } {
                    let (departure, data) = (message.departure.clone(), Vec::new());
                    outcome.get_or_init(|| Rc::new(Message { departure, data, ..message }));
                }
                (self.cost.messages, self.cost.bytes) =
                    (self.cost.messages + 1, self.cost.bytes + data.len);
                task.pending[Counter::Sent as usize].push_back((data, outcome.clone()));
                self.meet((task.tag, task.rank, to), |it| it.sends.push_back((message, outcome)));
            }
            Step::Receive { from, data, counter } => {
                let receive = (task.clock.start_receive(task.way_to(from)), Outcome::default());
                task.pending[counter as usize].push_back((data, receive.1.clone()));
                self.meet((task.tag, from, task.rank), |it| it.receives.push_back(receive));
            }
            Step::Gate { counter, threshold } => return self.gate(task, counter, threshold),
            Step::Copy { from, to } => {
                task.clock.compute(to.len);
                self.write(task, to, self.read(task, from)?)?;
            }
            Step::Reduce { left, right, out } => {
                task.clock.compute(2 * out.len);
                let (left, right) = (self.read(task, left)?, self.read(task, right)?);
                self.write(
                    task,
                    out,
                    memory::reduce(&left, &right, task.operation.case.spec.unit)?,
                )?;
            }
            Step::Claim { round, reader, .. } => {
                let key = task.slot(task.rank, round);
                let is_free = |old: &Slot| match old.reader {
                    Some(reader) => released[reader as usize] > old.round,
                    None => layouts::host(&task.operation.case.layouts[task.rank as usize])
                        .into_iter()
                        .all(|rank| released[rank as usize] > old.round),
                };
                if !slots.get(&key).is_none_or(is_free) {
                    return Ok(false);
                }
                slots.insert(
                    key,
                    Slot { round: first_round + u64::from(round), reader, ..Slot::default() },
                );
            }
            Step::Post { round } => {
                let slot = slots.get_mut(&task.slot(task.rank, round)).ok_or(Fault::BadRound)?;
                slot.post = Some(task.clock.now.clone());
            }
            Step::Await { rank, round, .. } => {
                let slot = slots.get(&task.slot(rank, round));
                let slot = slot.filter(|slot| slot.round == first_round + u64::from(round));
                let Some(post) = slot.and_then(|slot| slot.post.as_ref()) else { return Ok(false) };
                task.clock.finish_await(post);
            }
            Step::Release { rounds } => {
                released[task.rank as usize] = first_round + u64::from(rounds)
            }
        }
        Ok(true)
    }

    fn meet(&mut self, key: (usize, u32, u32), add: impl FnOnce(&mut Channel)) {
        let channel = self.channels.entry(key).or_default();
        add(channel);
        if !channel.sends.is_empty() && !channel.receives.is_empty() {
            let (mut message, sent) = channel.sends.pop_front().unwrap();
            let (time, received) = channel.receives.pop_front().unwrap();
            message.departure.time =
                Clock::departure(message.way, message.departure.time, time, message.len);
            let message = Rc::new(message);
            [sent, received].iter().for_each(|outcome| _ = outcome.set(message.clone()));
            if channel.sends.is_empty() && channel.receives.is_empty() {
                self.channels.remove(&key);
            }
        }
    }

    fn gate(
        &mut self,
        task: &mut Task<'_>,
        counter: Counter,
        threshold: u32,
    ) -> Result<bool, Fault> {
        while task.gated[counter as usize] < threshold {
            let pending = &mut task.pending[counter as usize];
            let Some(message) = pending.front().and_then(|it| it.1.get()).cloned() else {
                return Ok(false);
            };
            let (span, _) = pending.pop_front().unwrap();
            task.gated[counter as usize] += 1;
            if counter == Counter::Sent {
                task.clock.finish_send(message.way, message.departure.time, message.len);
                continue;
            }
            let lens = span.len.saturating_sub(task.operation.case.spec.slack)..=span.len;
            ensure(lens.contains(&message.len), Fault::SizesDiffer)?;
            task.clock.finish_receive(message.way, &message.departure, message.len);
            self.write(task, span, message.data.clone())?;
        }
        Ok(true)
    }

    fn read(&self, task: &Task<'_>, span: Span) -> Result<Vec<Run>, Fault> {
        match span.area {
            _ if self.job.is_timed => Ok(Vec::new()),
            Area::Slot { rank, round } => {
                let slot = self.slots[task.slots].slots.get(&task.slot(rank, round));
                slot.ok_or(Fault::Unwritten)?.memory.read(span.offset..span.offset + span.len)
            }
            _ => task.memory.read(task.locate(span)?),
        }
    }

    fn write(&mut self, task: &mut Task<'_>, span: Span, data: Vec<Run>) -> Result<(), Fault> {
        if let Area::Slot { rank, round } = span.area {
            let slot = self.slots[task.slots].slots.get_mut(&task.slot(rank, round));
            slot.ok_or(Fault::OwnSlotClosed)?.memory.write(span.offset, data);
        } else {
            task.memory.write(task.locate(span)?.start, data);
        }
        Ok(())
    }

    fn judge(&mut self, task: &Task<'_>) -> Result<(), Fault> {
        let (Operation { case, algorithm, windows }, now) = (task.operation, &task.clock.now);
        (self.cost.time, self.cost.depth) =
            (self.cost.time.max(now.time), self.cost.depth.max(now.depth));
        let heard: u32 = now.heard.iter().map(|word| word.count_ones()).sum();
        ensure(now.heard.is_empty() || heard as usize == windows.len(), Fault::EarlyExit)?;
        if self.job.is_timed {
            return Ok(());
        }
        let (output, mut plain) = (task.memory.read(case.output(task.rank))?, Vec::new());
        for run in &output {
            memory::push(&mut plain, Run { is_canonical: true, shape: 0, ..run.clone() });
        }
        ensure(plain == case.expected(task.call, task.rank), Fault::WrongResult)?;
        let is_canonical = output.iter().all(|run| run.is_canonical);
        ensure(is_canonical || algorithm.association == Association::Other, Fault::NotCanonical)?;
        if let (Collective::Allreduce, Some(first)) = (case.spec.collective, output.first()) {
            let others =
                self.shapes.entry((task.call, first.ranks.start)).or_insert(output.clone());
            ensure(*others == output, Fault::BitsDiffer)?;
        }
        Ok(())
    }
}

impl Task<'_> {
    fn way_to(&self, peer: u32) -> Way {
        let layout = &self.operation.case.layouts[self.rank as usize];
        let is_near = layout.hosts.as_ref().is_some_and(|it| it.of(peer) == it.of(self.rank));
        if layout.is_on_one_host || is_near { WITHIN_HOST } else { OVER_TCP }
    }

    fn slot(&self, rank: u32, round: u16) -> (u32, u64) {
        (rank, (self.first_round.unwrap_or(0) + u64::from(round)) % u64::from(SLOT_DEPTH))
    }

    fn locate(&self, span: Span) -> Result<std::ops::Range<usize>, Fault> {
        let scratch_bytes = self.operation.windows[self.rank as usize][0].scratch_bytes;
        self.operation.case.locate(self.rank, span, scratch_bytes)
    }
}
