//! The rules of `step.rs` and `plan.rs`. They hold or not whatever the schedule: a rank knows that a
//! transfer has finished only from a gate.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use flint_plan::algorithms::{PEERS_AT_ONCE, SCRATCH_BYTES};
use flint_plan::{Algorithm, Area, Collective, Counter, Inspector, Plan, SLOT_BYTES, Span, Step};

use crate::case::Case;
use crate::{Fault, ensure, layouts};

/// A transfer of this size counts as large.
const LARGE: usize = 32 << 10;

/// A plan that a test may tamper with.
#[derive(Clone)]
pub struct Window {
    pub steps: Vec<Step>,
    pub scratch_bytes: usize,
    pub slot_bytes: usize,
    pub rounds: u16,
}

/// A call, with the windows of each rank.
pub struct Operation {
    pub case: Case,
    pub algorithm: &'static Algorithm,
    pub windows: Vec<Vec<Window>>,
}

impl Operation {
    /// `None` if all ranks together take more than `max_steps`.
    pub fn write(case: Case, algorithm: &'static Algorithm, max_steps: usize) -> Option<Self> {
        let (mut plan, mut steps_left) = (Plan::default(), max_steps);
        let mut windows_of = |rank| {
            let mut windows = Vec::new();
            while windows.is_empty() || plan.has_next_window() {
                algorithm.write(&mut plan, &case.call(rank), windows.len());
                steps_left = steps_left.checked_sub(plan.steps().len())?;
                windows.push(Window {
                    steps: plan.steps().to_vec(),
                    scratch_bytes: plan.scratch_bytes(),
                    slot_bytes: plan.slot_bytes(),
                    rounds: plan.rounds(),
                });
            }
            Some(windows)
        };
        let windows = case.ranks().map(&mut windows_of).collect::<Option<_>>()?;
        Some(Self { case, algorithm, windows })
    }

    /// Has the inspector of outside algorithms judge one rank's first windows.
    pub fn inspect(&self, rank: u32) -> Result<(), String> {
        let (mut inspector, mut plan) = (Inspector::default(), Plan::default());
        let (call, means) = (self.case.call(rank), self.case.means(rank));
        (0..self.windows[rank as usize].len().min(3)).try_for_each(|window| {
            inspector.write((self.algorithm, &mut plan), (&call, window), means)
        })
    }

    pub fn has_rounds(&self) -> bool {
        self.windows.iter().any(|windows| windows[0].rounds > 0)
    }

    pub fn check(&self) -> Result<(), Fault> {
        let (spec, size) = (self.case.spec, self.windows.len());
        let rounds = |windows: &[Window]| -> Vec<_> {
            windows.iter().filter(|it| it.rounds > 0).map(|it| (it.rounds, it.slot_bytes)).collect()
        };
        let room = SCRATCH_BYTES.max(spec.unit * (size.ilog2() as usize + 2)) + 256;
        let mut readings = BTreeMap::new();
        for (rank, windows) in (0..).zip(&self.windows) {
            let first = &windows[0];
            let is_idle = self.case.call(rank).root.is_none()
                || (spec.count == 0 && spec.collective != Collective::Barrier);
            ensure(
                !is_idle || (first.steps.is_empty() && first.rounds == 0),
                Fault::NeedlessSteps,
            )?;
            let neighbour = self.case.layouts[rank as usize].host().map_or(0, |ranks| ranks[0]);
            ensure(
                rounds(windows) == rounds(&self.windows[neighbour as usize]),
                Fault::RoundsDiffer,
            )?;
            ensure(
                first.scratch_bytes <= room && first.slot_bytes <= SLOT_BYTES,
                Fault::Unbounded,
            )?;
            for (index, window) in windows.iter().enumerate() {
                let fits = window.scratch_bytes <= first.scratch_bytes
                    && window.slot_bytes <= first.slot_bytes
                    && (window.rounds == 0 || first.rounds > 0);
                ensure(fits, Fault::WindowGrows)?;
                ensure(window.steps.len() <= 2500 + 100 * size, Fault::Unbounded)?;
                Walk::new(&self.case, rank, window, index, &mut readings).check()?;
            }
        }
        readings.iter().try_for_each(|(&(_, _, writer), reading)| {
            let host = layouts::host(&self.case.layouts[writer as usize]);
            let named = reading.named.or((host.len() == 2).then(|| host[0] + host[1] - writer));
            ensure(reading.readers.iter().all(|it| host.contains(it)), Fault::WrongReader)?;
            ensure(named.is_none_or(|it| reading.readers == [it]), Fault::WrongReader)
        })
    }
}

#[derive(Default)]
struct Reading {
    len: Option<usize>,
    named: Option<u32>,
    readers: Vec<u32>,
}

/// By window, round and writer.
type Readings = BTreeMap<(usize, u16, u32), Reading>;

/// Goes through one window of one rank.
struct Walk<'a> {
    case: &'a Case,
    rank: u32,
    window: &'a Window,
    index: usize,
    readings: &'a mut Readings,
    /// For each counter, the peers and addresses of the transfers that no gate has covered.
    pending: [VecDeque<(u32, Range<usize>)>; Counter::COUNT],
    gated: [usize; Counter::COUNT],
    last_claim: Option<u16>,
    /// The size of each slot that is claimed but not posted.
    open: BTreeMap<u16, usize>,
    /// The size of each slot that has been awaited.
    awaited: BTreeMap<(u16, u32), usize>,
    released: u16,
}

/// Where a span lies: in which slot if any, and at which addresses.
type Place = (Option<Area>, Range<usize>);

fn meet(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start.max(other.start) < one.end.min(other.end)
}

fn are_apart(one: &Place, other: &Place) -> bool {
    one.0 != other.0 || !meet(&one.1, &other.1)
}

impl<'a> Walk<'a> {
    fn new(
        case: &'a Case,
        rank: u32,
        window: &'a Window,
        index: usize,
        readings: &'a mut Readings,
    ) -> Self {
        let (pending, gated, last_claim, open, awaited, released) = Default::default();
        Self {
            case,
            rank,
            window,
            index,
            readings,
            pending,
            gated,
            last_claim,
            open,
            awaited,
            released,
        }
    }

    fn check(mut self) -> Result<(), Fault> {
        self.window.steps.iter().try_for_each(|&step| self.step(step))?;
        let is_done = self.pending.iter().all(VecDeque::is_empty) && self.open.is_empty();
        ensure(is_done && self.released == self.window.rounds, Fault::Unfinished)
    }

    fn step(&mut self, step: Step) -> Result<(), Fault> {
        match step {
            Step::Send { to, data } => self.start(Counter::Sent, to, data)?,
            Step::Receive { from, data, counter } => self.start(counter, from, data)?,
            Step::Gate { counter, threshold } => {
                while self.gated[counter as usize] < threshold as usize {
                    self.pending[counter as usize].pop_front().ok_or(Fault::Deadlock)?;
                    self.gated[counter as usize] += 1;
                }
            }
            Step::Copy { from, to } => {
                ensure(from.len == to.len && to.len > 0, Fault::SizesDiffer)?;
                ensure(
                    are_apart(&self.touch(from, false)?, &self.touch(to, true)?),
                    Fault::Overlap,
                )?;
            }
            Step::Reduce { left, right, out } => {
                let written = self.touch(out, true)?;
                for operand in [left, right] {
                    ensure(operand.len == out.len && out.len > 0, Fault::SizesDiffer)?;
                    let read = self.touch(operand, false)?;
                    ensure(operand == out || are_apart(&read, &written), Fault::Overlap)?;
                }
            }
            Step::Claim { round, len, reader } => {
                let is_due = self.last_claim.replace(round) < Some(round) && self.is_live(round);
                ensure(is_due && len <= self.window.slot_bytes, Fault::BadRound)?;
                self.open.insert(round, len);
                let reading = self.readings.entry((self.index, round, self.rank)).or_default();
                reading.named = reader;
                ensure(*reading.len.get_or_insert(len) == len, Fault::SizesDiffer)?;
            }
            Step::Post { round } => _ = self.open.remove(&round).ok_or(Fault::BadRound)?,
            Step::Await { rank, round, len } => {
                let is_new = self.awaited.insert((round, rank), len).is_none();
                ensure(is_new && rank != self.rank && self.is_live(round), Fault::BadRound)?;
                let reading = self.readings.entry((self.index, round, rank)).or_default();
                reading.readers.push(self.rank);
                ensure(*reading.len.get_or_insert(len) == len, Fault::SizesDiffer)?;
            }
            Step::Release { rounds } => {
                ensure(rounds > 0 && self.is_live(rounds - 1), Fault::BadRound)?;
                self.released = rounds;
            }
        }
        Ok(())
    }

    fn is_live(&self, round: u16) -> bool {
        (self.released..self.window.rounds).contains(&round)
    }

    fn start(&mut self, counter: Counter, peer: u32, data: Span) -> Result<(), Fault> {
        let addresses = self.case.locate(self.rank, data, self.window.scratch_bytes)?;
        self.touch(data, counter != Counter::Sent)?;
        let pending = &mut self.pending[counter as usize];
        pending.push_back((peer, addresses));
        // The neighbourhood calls bound only their sends.
        let is_bounded =
            counter == Counter::Sent || !self.case.spec.collective.name().starts_with("neighbor");
        if is_bounded && data.len >= LARGE && pending.len() > PEERS_AT_ONCE as usize {
            let peers: BTreeSet<_> =
                pending.iter().filter(|it| it.1.len() >= LARGE).map(|it| it.0).collect();
            ensure(peers.len() <= PEERS_AT_ONCE as usize, Fault::Unbounded)?;
        }
        Ok(())
    }

    fn touch(&self, span: Span, writes: bool) -> Result<Place, Fault> {
        if let Area::Slot { rank, round } = span.area {
            let len = if rank == self.rank {
                *self.open.get(&round).ok_or(Fault::OwnSlotClosed)?
            } else {
                ensure(!writes, Fault::ReadOnly)?;
                let len = *self.awaited.get(&(round, rank)).ok_or(Fault::ReadBeforeAwait)?;
                ensure(self.is_live(round), Fault::ReadAfterRelease)?;
                len
            };
            ensure(span.offset + span.len <= len, Fault::OutOfBounds)?;
            return Ok((Some(span.area), span.offset..span.offset + span.len));
        }
        ensure(!writes || !matches!(span.area, Area::Input(_)), Fault::ReadOnly)?;
        let addresses = self.case.locate(self.rank, span, self.window.scratch_bytes)?;
        let owns = |counter: Counter| {
            self.pending[counter as usize].iter().any(|it| meet(&it.1, &addresses))
        };
        ensure(!(owns(Counter::Received) || writes && owns(Counter::Sent)), Fault::EarlyReuse)?;
        Ok((None, addresses))
    }
}
