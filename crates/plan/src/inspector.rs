//! Checks the plans of algorithms from outside the library, before any of their steps runs.
//!
//! A plan that passes is safe to execute whatever the other ranks do. That is why it may not use
//! slots: who may read one, and until when, depends on the plans of all ranks.

mod marks;

use std::ops::Range;

use self::marks::Marks;
use crate::{
    Algorithm, Area, Call, Collective, Counter, Plan, Sizes, Span, Step, without_unwinding,
};

/// Writes and checks the windows of one call after another.
#[derive(Debug, Default)]
pub struct Inspector {
    /// 1 for each byte of scratch memory that the call has written.
    written: Marks,
    /// What the first window has asked for.
    scratch_bytes: usize,
}

/// What the executor has for a call.
#[derive(Clone, Copy, Debug)]
pub struct Means {
    /// The packed size of the send buffer, if its blocks are [even](Sizes::Even).
    pub input_bytes: usize,
    /// Likewise of the receive buffer.
    pub output_bytes: usize,
    /// Whether there is an operation to reduce with.
    pub reduces: bool,
    /// The most scratch memory that it can provide.
    pub scratch_bytes: usize,
}

type Verdict<T = ()> = Result<T, &'static str>;

fn require(holds: bool, fault: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(fault) }
}

impl Inspector {
    /// Like [`Algorithm::write`], for windows in order. After an error, which says what is wrong,
    /// the plan has no steps and is not that of a first window.
    pub fn write(
        &mut self,
        (algorithm, plan): (&Algorithm, &mut Plan),
        (call, window): (&Call<'_>, usize),
        means: Means,
    ) -> Result<(), String> {
        let call = &Call { has_slots: false, ..*call };
        without_unwinding(|| algorithm.write(plan, call, window));
        if window == 0 {
            let scratch_bytes = plan.scratch_bytes().min(means.scratch_bytes);
            *self = Self { written: Marks::default(), scratch_bytes };
        }
        self.check(plan, (call, window), means).map_err(|fault| {
            plan.rewrite(window + 1, |_| ());
            let (name, collective) = (algorithm.name, call.collective.name());
            format!("the algorithm `{name}` is refused for this {collective}: {fault}")
        })
    }

    fn check(
        &mut self,
        plan: &Plan,
        (call, window): (&Call<'_>, usize),
        means: Means,
    ) -> Result<(), String> {
        require(plan.window() == window, "it has replaced its plan with another window's")?;
        require(plan.rounds() == 0, NO_SLOTS)?;
        require(
            plan.scratch_bytes() <= self.scratch_bytes,
            "it needs more scratch memory than it first asked for",
        )?;
        let is_shared = call.in_place && call.collective == Collective::ReduceScatter;
        let mut walk = Walk {
            call,
            reduces: means.reduces,
            scratch: 0..plan.scratch_bytes() as u128,
            inputs: blocks(INPUT, call.input, means.input_bytes),
            outputs: blocks(
                if is_shared { INPUT } else { OUTPUT },
                call.output,
                means.output_bytes,
            ),
            written: &mut self.written,
            sent: Marks::default(),
            received: Marks::default(),
            started: [0; Counter::COUNT],
            finished: [0; Counter::COUNT],
        };
        for (index, &step) in plan.steps().iter().enumerate() {
            walk.step(step).map_err(|fault| format!("step {index} {fault}: {step:?}"))?;
        }
        Ok(require(walk.started == walk.finished, "it leaves a transfer running")?)
    }
}

const NO_SLOTS: &str = "uses slots, which only the built-in algorithms may";

/// Where the buffers lie in a space of made-up addresses, which starts with scratch memory.
const INPUT: u128 = 1 << 100;
const OUTPUT: u128 = 2 << 100;

fn blocks(mut start: u128, sizes: Sizes<'_>, even_bytes: usize) -> Vec<Range<u128>> {
    let lens = if let Sizes::Listed(lens) = sizes { lens } else { &[even_bytes] };
    let next = |&len: &usize| {
        start += len as u128;
        start - len as u128..start
    };
    lens.iter().map(next).collect()
}

fn are_apart(one: &Range<u128>, other: &Range<u128>) -> bool {
    one.start.max(other.start) >= one.end.min(other.end)
}

/// Goes through one window. A rank knows that a transfer has finished only from a gate.
struct Walk<'a> {
    call: &'a Call<'a>,
    reduces: bool,
    scratch: Range<u128>,
    inputs: Vec<Range<u128>>,
    outputs: Vec<Range<u128>>,
    written: &'a mut Marks,
    /// For each byte, the threshold of the last send and of the last receive that had it.
    sent: Marks,
    received: Marks,
    started: [u32; Counter::COUNT],
    finished: [u32; Counter::COUNT],
}

impl Walk<'_> {
    fn step(&mut self, step: Step) -> Verdict {
        match step {
            Step::Send { to, data } => {
                let (bytes, threshold) = (self.read(data)?, self.start(to, Counter::Sent)?);
                self.sent.set(&bytes, threshold);
            }
            Step::Receive { from, data, counter } => {
                let is_signal = data.len == 0 && counter != Counter::Sent;
                require(counter == Counter::Received || is_signal, "raises the wrong counter")?;
                let (bytes, threshold) = (self.write(data)?, self.start(from, counter)?);
                self.received.set(&bytes, threshold);
            }
            Step::Gate { counter, threshold } => {
                let counter = counter as usize;
                require(
                    threshold <= self.started[counter],
                    "waits for a transfer that has not started",
                )?;
                self.finished[counter] = threshold.max(self.finished[counter]);
            }
            Step::Copy { from, to } => {
                require(from.len == to.len, "has spans of different lengths")?;
                let (from, to) = (self.read(from)?, self.write(to)?);
                require(from == to || are_apart(&from, &to), "has spans that overlap")?;
            }
            Step::Reduce { left, right, out } => {
                require(self.reduces, "reduces in a call that has no operation")?;
                require(
                    left.len == out.len && right.len == out.len,
                    "has spans of different lengths",
                )?;
                require(out.len.is_multiple_of(self.call.unit), "splits an item")?;
                let (operands, result) = ([self.read(left)?, self.read(right)?], self.write(out)?);
                let [is_left_apart, is_right_apart] = operands.map(|it| are_apart(&it, &result));
                require(
                    (is_left_apart || out == left && is_right_apart)
                        && (is_right_apart || out == right && is_left_apart),
                    "has spans that overlap",
                )?;
            }
            Step::Claim { .. } | Step::Post { .. } | Step::Await { .. } | Step::Release { .. } => {
                return Err(NO_SLOTS);
            }
        }
        Ok(())
    }

    /// Gives the threshold at which the transfer has finished.
    fn start(&mut self, peer: u32, counter: Counter) -> Verdict<u32> {
        require(peer < self.call.layout.size, "names a rank outside the communicator")?;
        let started = &mut self.started[counter as usize];
        *started = started.checked_add(1).ok_or("is one transfer too many")?;
        Ok(*started)
    }

    /// Also checks that no receive is writing the bytes.
    fn locate(&self, Span { area, offset, len }: Span) -> Verdict<Range<u128>> {
        let area = match area {
            Area::Scratch => Some(&self.scratch),
            Area::Input(block) => self.inputs.get(block as usize),
            Area::Output(block) => self.outputs.get(block as usize),
            Area::Slot { .. } => return Err(NO_SLOTS),
        };
        let area = area.ok_or("names a block that the buffer does not have")?;
        let bytes = area.start + offset as u128..area.start + offset as u128 + len as u128;
        require(bytes.end <= area.end, "reaches outside its buffer")?;
        let finished = self.finished[Counter::Received as usize];
        require(
            self.received.within(&bytes).all(|threshold| threshold <= finished),
            "uses bytes that a receive may still be writing",
        )?;
        Ok(bytes)
    }

    fn read(&self, span: Span) -> Verdict<Range<u128>> {
        let bytes = self.locate(span)?;
        require(
            span.area != Area::Scratch || self.written.within(&bytes).all(|mark| mark == 1),
            "reads scratch memory that no step has written",
        )?;
        Ok(bytes)
    }

    fn write(&mut self, span: Span) -> Verdict<Range<u128>> {
        require(!matches!(span.area, Area::Input(_)), "writes the send buffer")?;
        let (bytes, finished) = (self.locate(span)?, self.finished[Counter::Sent as usize]);
        require(
            self.sent.within(&bytes).all(|threshold| threshold <= finished),
            "writes bytes that a send may still be reading",
        )?;
        if span.area == Area::Scratch {
            self.written.set(&bytes, 1);
        }
        Ok(bytes)
    }
}
