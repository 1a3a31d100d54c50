//! Turns a plan into a program of deferred work.
//!
//! A plan is a sequence, and a program has only counters. So each gate begins a new *stage*, which
//! is raised by the transfers that the gate is the first to await, and by the stage before. Each
//! copy and each reduction ends a stage too, so operands meet in the plan's order and no other.
//!
//! ```text
//! plan     expect(Ready)  gate  send  gate    program  receive -> 0 <- the host's trigger
//!                                                      at 0 == 2: send -> 1
//! ```
//! All receives are posted at once. That is right for plans with handshakes, in which data leaves
//! only after its receiver has reached the receive. In such plans an acknowledgement also shows that
//! a send's data has left, so only the last stage counts the sends themselves.
#![forbid(unsafe_code)]

#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::ops::Range;

use flint_net::Route;
use flint_net::triggered::{Action, Arithmetic, Program, Work};
use flint_plan::{Area, Counter, Span, Step};
use rustc_hash::FxHashMap;

/// Where the areas of a plan begin in the block.
#[derive(Clone, Copy, Default)]
pub(crate) struct Places {
    pub input: usize,
    pub output: usize,
    pub scratch: usize,
}

impl Places {
    fn of(self, span: Span) -> Range<usize> {
        let start = match span.area {
            _ if span.len == 0 => return 0..0,
            Area::Input(0) => self.input,
            Area::Output(0) => self.output,
            Area::Scratch => self.scratch,
            _ => unreachable!("a plan with handshakes on even blocks has no other area"),
        };
        start + span.offset..start + span.offset + span.len
    }
}

pub(crate) struct Lowering {
    places: Places,
    /// How to reduce, and how many elements at a time.
    arithmetic: Option<(Arithmetic, usize)>,
    program: Program,
    /// Whether the latest stage fires anything yet.
    has_fired: bool,
    /// For each counter of the plan, the works that no gate has awaited, and how many one has.
    unawaited: [(VecDeque<usize>, u32); Counter::COUNT],
    sends: Vec<usize>,
    /// By peer, direction and whether they are signals: how many messages there have been.
    messages: FxHashMap<(u32, bool, bool), u8>,
}

impl Lowering {
    pub fn new(places: Places, arithmetic: Option<(Arithmetic, usize)>) -> Self {
        Self {
            places,
            arithmetic,
            program: Program { thresholds: vec![1], works: Vec::new() },
            has_fired: false,
            unawaited: Default::default(),
            sends: Vec::new(),
            messages: FxHashMap::default(),
        }
    }

    /// Appends a window, which awaits all its transfers. `process` gives the process of a rank.
    pub fn add_window(&mut self, steps: &[Step], process: impl Fn(u32) -> u32) {
        self.unawaited = Default::default();
        for &step in steps {
            match step {
                Step::Send { to, data } => {
                    let (number, data) = self.message(to, true, data);
                    let work = self.fire(Action::Send { to: Route(process(to)), number, data });
                    self.sends.push(work);
                }
                Step::Receive { from, data, counter } => {
                    let (number, data) = self.message(from, false, data);
                    let action = Action::Receive { from: Route(process(from)), number, data };
                    self.unawaited[counter as usize].0.push_back(self.program.works.len());
                    self.program.works.push(Work { after: None, action, raises: 0 });
                }
                Step::Gate { counter: Counter::Sent, .. } => {
                    self.await_first(Counter::Acknowledged, u32::MAX)
                }
                Step::Gate { counter, threshold } => self.await_first(counter, threshold),
                Step::Copy { from, to } => self.copy(from, to),
                Step::Reduce { left, right, out } => self.reduce(left, right, out),
                _ => unreachable!("a plan with handshakes has no slots"),
            }
        }
        assert!(self.unawaited.iter().all(|(works, _)| works.is_empty()));
    }

    pub fn finish(mut self) -> Program {
        let sends = std::mem::take(&mut self.sends);
        self.gate(&sends);
        self.program.works.sort_by_key(|work| work.after);
        self.program
    }

    /// Signals have odd numbers, so that a process tells them from the data that it sends itself.
    fn message(&mut self, peer: u32, is_send: bool, data: Span) -> (u8, Range<usize>) {
        let is_signal = data.len == 0;
        let next = self.messages.entry((peer, is_send, is_signal)).or_insert(is_signal.into());
        let number = *next;
        *next = number.checked_add(2).expect("an offloaded call is small");
        (number, self.places.of(data))
    }

    fn stage(&self) -> usize {
        self.program.thresholds.len() - 1
    }

    /// Adds a work to the latest stage. What it raises is settled when it is awaited.
    fn fire(&mut self, action: Action) -> usize {
        self.has_fired = true;
        self.program.works.push(Work { after: Some(self.stage()), action, raises: 0 });
        self.program.works.len() - 1
    }

    /// Holds back all later works until the first `count` receives of a counter are over.
    fn await_first(&mut self, counter: Counter, count: u32) {
        let (works, awaited) = &mut self.unawaited[counter as usize];
        let more = works.len().min(count.saturating_sub(*awaited) as usize);
        *awaited += more as u32;
        let works = Vec::from_iter(works.drain(..more));
        if more > 0 {
            self.gate(&works);
        }
    }

    /// Holds back all later works until these are over.
    fn gate(&mut self, works: &[usize]) {
        let mut link = None;
        if self.has_fired {
            let follows = |&work: &usize| self.program.works[work].after == Some(self.stage());
            link = (!works.iter().any(follows)).then(|| self.fire(Action::Nothing));
            self.program.thresholds.push(0);
            self.has_fired = false;
        }
        let stage = self.stage();
        for &work in works.iter().chain(&link) {
            self.program.works[work].raises = stage;
            self.program.thresholds[stage] += 1;
        }
    }

    fn copy(&mut self, from: Span, to: Span) {
        let (from, to) = (self.places.of(from), self.places.of(to).start);
        let work = self.fire(Action::Copy { from, to });
        self.gate(&[work]);
    }

    fn reduce(&mut self, left: Span, right: Span, out: Span) {
        let (arithmetic, most) = self.arithmetic.expect("a reduction has its arithmetic");
        if out != left && out != right {
            self.copy(left, out);
        }
        let from = self.places.of(if out == right { left } else { right });
        let (to, piece) = (self.places.of(out).start, most * arithmetic.1.size());
        let works = from.clone().step_by(piece).map(|start| {
            let (to, from) = (to + start - from.start, start..from.end.min(start + piece));
            self.fire(Action::Combine { from, to, arithmetic })
        });
        let works = Vec::from_iter(works);
        self.gate(&works);
    }
}
