//! A plan in the form that the host executes: its spans are checked, and name their areas by number.
#![forbid(unsafe_code)]

use std::ops::Range;

use flint_plan::{Area, Counter, Layout, Plan, Span, Step};
use flint_transport::DUET_BYTES;

use crate::collective::arguments::Side;
use crate::collective::op::Target;

/// The number of [`Area::Scratch`]. The input's blocks follow, then the output's, then the slots.
pub(super) const SCRATCH: usize = 0;

/// A byte of an area.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct At {
    pub area: usize,
    pub offset: usize,
}

/// A [`Step`]. It names the writers and readers of slots by their seats at the host's board.
#[repr(u8)]
pub(super) enum Instruction {
    Claim {
        round: u16,
        reader: Option<u32>,
        len: usize,
        area: usize,
    },
    Post {
        round: u16,
    },
    Await {
        round: u16,
        writer: u32,
        len: usize,
        area: usize,
    },
    Release {
        rounds: u16,
    },
    Copy {
        from_slot: bool,
        to_slot: bool,
        from: At,
        to: At,
        len: usize,
    },
    Reduce {
        target: Target,
        operands: [At; 3],
        len: usize,
    },
    Send {
        to: u32,
        data: At,
        len: usize,
    },
    /// `is_gated` says that the plan has little to do before it waits for this.
    Receive {
        is_gated: bool,
        counter: Counter,
        from: u32,
        data: At,
        len: usize,
    },
    /// `holds_host` says that it waits for another host, and the rest of this host for it.
    Gate {
        holds_host: bool,
        counter: Counter,
        threshold: u32,
    },
}

#[derive(Default)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    /// How many areas there are.
    pub areas: usize,
    /// Whether two ranks swap one word. One awaits exactly the slots that the other claims, so both
    /// find the same.
    pub is_duet: bool,
}

impl Code {
    /// Panics if the plan would reach outside an area, or write what it may only read.
    pub fn compile(&mut self, plan: &Plan, [input, output]: [&Side; 2], layout: &Layout) {
        let (rank, seats) = (layout.rank, layout.host().map_or(layout.size as usize, <[_]>::len));
        let first_slot = SCRATCH + 1 + input.areas() + output.areas();
        let slot = |rank: u32, round: u16| {
            let seat = layout.seat_of(rank) as usize;
            assert!(seat < seats && round < plan.rounds());
            first_slot + usize::from(round) * seats + seat
        };
        let read = |Span { area, offset, len }: Span| {
            let (area, room) = match area {
                Area::Scratch => (SCRATCH, plan.scratch_bytes()),
                Area::Input(block) => {
                    (SCRATCH + 1 + block as usize, input.area(block as usize).bytes())
                }
                Area::Output(block) => (
                    SCRATCH + 1 + input.areas() + block as usize,
                    output.area(block as usize).bytes(),
                ),
                Area::Slot { rank, round } => (slot(rank, round), plan.slot_bytes()),
            };
            assert!(offset <= room && len <= room - offset, "a step reaches outside its area");
            At { area, offset }
        };
        let written = |span: Span| match span.area {
            Area::Input(_) => panic!("a step writes the send buffer"),
            Area::Slot { rank: writer, .. } if writer != rank => {
                panic!("a step writes another's slot")
            }
            _ => read(span),
        };
        let is_slot = |span: Span| matches!(span.area, Area::Slot { .. });
        let (steps, mut started) = (plan.steps(), [0; Counter::COUNT]);
        let turn = leaders_turn(steps, layout);
        self.instructions.clear();
        self.instructions.extend(steps.iter().enumerate().map(|(index, &step)| match step {
            Step::Claim { round, len, reader } => {
                let reader = reader.map(|it| layout.seat_of(it));
                Instruction::Claim { round, reader, len, area: slot(rank, round) }
            }
            Step::Post { round } => Instruction::Post { round },
            Step::Await { rank, round, len } => Instruction::Await {
                round,
                writer: layout.seat_of(rank),
                len,
                area: slot(rank, round),
            },
            Step::Release { rounds } => Instruction::Release { rounds },
            Step::Copy { from, to } => Instruction::Copy {
                from_slot: is_slot(from),
                to_slot: is_slot(to),
                from: read(from),
                to: written(to),
                len: to.len,
            },
            Step::Reduce { left, right, out } => {
                let target = match out {
                    _ if out == left => Target::Left,
                    _ if out == right => Target::Right,
                    _ => Target::Third,
                };
                let operands = [read(left), read(right), written(out)];
                Instruction::Reduce { target, operands, len: out.len }
            }
            Step::Send { to, data } => Instruction::Send { to, data: read(data), len: data.len },
            Step::Receive { from, data, counter } => {
                started[counter as usize] += 1;
                let is_gated = is_gated(&steps[index + 1..], counter, started[counter as usize]);
                Instruction::Receive { is_gated, counter, from, data: written(data), len: data.len }
            }
            Step::Gate { counter, threshold } => {
                let holds_host = counter == Counter::Received && turn.contains(&index);
                Instruction::Gate { holds_host, counter, threshold }
            }
        }));
        self.areas = first_slot + usize::from(plan.rounds()) * seats;
        self.is_duet = (seats, plan.rounds()) == (2, 1)
            && plan.slot_bytes() <= DUET_BYTES
            && steps.iter().any(|step| matches!(step, Step::Claim { .. }))
            && steps.iter().any(|step| matches!(step, Step::Await { .. }));
        if self.is_duet {
            // A duet needs no release.
            self.instructions.retain(|it| !matches!(it, Instruction::Release { .. }));
        }
    }
}

/// The steps between a leader's hearing from its host and its answering, in which it crosses the network.
fn leaders_turn(steps: &[Step], layout: &Layout) -> Range<usize> {
    let Some(hosts) = &layout.hosts else { return 0..0 };
    let is_near = |rank| hosts.of(rank) == hosts.of(layout.rank);
    let hears = |step: &Step| match *step {
        Step::Receive { from, .. } => is_near(from),
        _ => matches!(step, Step::Await { .. }),
    };
    let tells = |step: &Step| match *step {
        Step::Send { to, .. } => is_near(to),
        _ => matches!(step, Step::Claim { .. }),
    };
    let crosses = |step: &Step| matches!(*step, Step::Receive { from, .. } if !is_near(from));
    let start = steps.iter().position(crosses).filter(|&start| steps[..start].iter().any(hears));
    start.map_or(0..0, |start| start..start + steps[start..].iter().position(tells).unwrap_or(0))
}

/// Whether a receive, which takes `counter` to `number`, has only local work and a few more
/// receives between it and a gate that waits for it.
fn is_gated(later: &[Step], counter: Counter, number: u32) -> bool {
    let is_quiet = |step: &&Step| {
        matches!(step, Step::Copy { .. } | Step::Reduce { .. } | Step::Receive { .. })
    };
    let next = later.iter().take(8).find(|step| !is_quiet(step));
    matches!(next, Some(&Step::Gate { counter: of, threshold }) if of == counter && threshold >= number)
}
