//! Runs all ranks' programs on a model of a network card, which does whatever is due in any order.

use flint_net::triggered::{Action, Arithmetic, Element, Operator, Program};
use flint_plan::Collective::{self, Allreduce, Barrier, Bcast, Gather, Reduce, Scatter};
use flint_plan::{Call, Layout, Plan, Sizes};

use super::{Lowering, Places};
use crate::collective::with_handshakes;

const AREA: usize = 96 << 10;
const PLACES: Places = Places { input: 0, output: AREA, scratch: 2 * AREA };

struct Card {
    program: Program,
    counts: Vec<u64>,
    /// The works that have not run, and `None` for the host's trigger.
    left: Vec<Option<usize>>,
    words: Vec<f64>,
}

impl Card {
    fn is_reached(&self, stage: usize) -> bool {
        self.counts[stage] >= self.program.thresholds[stage]
    }

    fn end(&mut self, work: Option<usize>) {
        self.left.retain(|&it| it != work);
        self.counts[work.map_or(0, |work| self.program.works[work].raises)] += 1;
    }
}

/// Sums of these depend on their order.
fn operand(rank: usize, index: usize) -> f64 {
    (1 + rank * 7 + index) as f64 / 3.0 * 10f64.powi((rank % 4 * 5) as i32)
}

fn card(collective: Collective, (rank, size, root): (u32, u32, u32), bytes: usize) -> Card {
    let layout = &Layout { rank, size, ..Layout::default() };
    let (input, output) = match collective {
        Barrier => (0, 0),
        Bcast => (0, bytes),
        Gather | Reduce if rank != root => (bytes, 0),
        Scatter if rank != root => (0, bytes),
        _ => (bytes, bytes),
    };
    let (input, output, root) = (Sizes::Even(input), Sizes::Even(output), Some(root));
    let (in_place, has_slots) = (false, false);
    let call = Call { collective, layout, root, in_place, input, output, unit: 8, has_slots };
    let mut plan = Plan::default();
    with_handshakes(collective).write(&mut plan, &call, 0);
    let mut lowering =
        Lowering::new(PLACES, Some((Arithmetic(Operator::Sum, Element::Double), 400)));
    lowering.add_window(plan.steps(), |rank| rank);
    let program = lowering.finish();
    let mut sends = program.works.iter().filter(|it| matches!(it.action, Action::Send { .. }));
    assert!(sends.all(|send| send.raises == program.thresholds.len() - 1));
    Card {
        counts: vec![0; program.thresholds.len()],
        left: (0..program.works.len()).map(Some).chain([None]).collect(),
        program,
        words: (0..3 * AREA / 8).map(|index| operand(rank as usize, index)).collect(),
    }
}

/// Runs a work, unless it is not due or a receive, which ends with its send.
fn try_run(cards: &mut [Card], rank: usize, index: usize) {
    let work = cards[rank].program.works[index].clone();
    if !work.after.is_some_and(|stage| cards[rank].is_reached(stage)) {
        return;
    }
    let words = &mut cards[rank].words;
    match work.action {
        Action::Send { to, number, data } => {
            let message = words[data.start / 8..data.end / 8].to_vec();
            let peer = &mut cards[to.0 as usize];
            let receive = peer.left.iter().flatten().find_map(|&index| {
                match &peer.program.works[index].action {
                    Action::Receive { from, number: own, data }
                        if (from.0, *own) == (rank as u32, number) =>
                    {
                        Some((index, data.clone()))
                    }
                    _ => None,
                }
            });
            let (index, room) = receive.expect("each send has its receive");
            assert!(
                message.is_empty() || !peer.left.contains(&None),
                "data comes before the start"
            );
            peer.words[room.start / 8..room.end / 8].copy_from_slice(&message);
            peer.end(Some(index));
        }
        Action::Copy { from, to } => words.copy_within(from.start / 8..from.end / 8, to / 8),
        Action::Combine { from, to, .. } => {
            assert!(from.len() <= 400 * 8);
            (0..from.len() / 8).for_each(|it| words[to / 8 + it] += words[from.start / 8 + it]);
        }
        _ => {}
    }
    cards[rank].end(Some(index));
}

/// Each rank's receive buffer.
fn run(collective: Collective, size: u32, root: u32, bytes: usize, seed: u64) -> Vec<Vec<f64>> {
    let mut cards =
        Vec::from_iter((0..size).map(|rank| card(collective, (rank, size, root), bytes)));
    let mut state = seed;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    for turn in 0.. {
        assert!(turn < 1_000_000, "stuck");
        let rank = below(cards.len());
        let left = &cards[rank].left;
        match left.get(below(left.len().max(1))).copied() {
            Some(Some(index)) => try_run(&mut cards, rank, index),
            Some(None) if below(8) == 0 => cards[rank].end(None),
            _ => {}
        }
        let is_over = |card: &Card| card.is_reached(card.counts.len() - 1);
        assert!(cards.iter().all(|card| is_over(card) == card.left.is_empty()));
        let is_early = cards.iter().any(is_over) && cards.iter().any(|it| it.left.contains(&None));
        assert!(collective != Barrier || !is_early);
        if cards.iter().all(is_over) {
            break;
        }
    }
    assert!(cards.iter().all(|card| card.counts == card.program.thresholds));
    cards.iter().map(|card| card.words[AREA / 8..2 * AREA / 8].to_vec()).collect()
}

#[test]
fn every_order_of_firing_gives_the_same_right_bits() {
    for (size, root, len) in [(2, 1, 1), (3, 0, 1100), (6, 3, 5), (9, 8, 1100)] {
        for collective in [Barrier, Bcast, Gather, Scatter, Reduce, Allreduce] {
            let root = if matches!(collective, Barrier | Allreduce) { 0 } else { root };
            let outputs = run(collective, size as u32, root as u32, 8 * len, 0);
            for seed in 1..5 {
                assert!(run(collective, size as u32, root as u32, 8 * len, seed) == outputs);
            }
            for (rank, index) in (0..size).flat_map(|rank| (0..len).map(move |it| (rank, it))) {
                let sum = (0..size).map(|rank| operand(rank, index)).sum();
                let (got, want) = match collective {
                    Barrier => continue,
                    Bcast => (outputs[rank][index], operand(root, AREA / 8 + index)),
                    Gather => (outputs[root][rank * len + index], operand(rank, index)),
                    Scatter => (outputs[rank][index], operand(root, rank * len + index)),
                    Reduce => (outputs[root][index], sum),
                    _ => (outputs[rank][index], sum),
                };
                let slack =
                    if matches!(collective, Reduce | Allreduce) { want * 1e-15 } else { 0.0 };
                assert!((got - want).abs() <= slack, "{collective:?} on {size}: {got} for {want}");
            }
        }
    }
}
