//! What algorithms cost in the model of `clock.rs`, and whether the table chooses well by it.

use fastrand::Rng;
use flint_plan::Collective::{self, *};
use flint_plan::algorithms::*;
use flint_plan::{Algorithm, Association, Plan};

use crate::case::{Case, Spec};
use crate::machine::{Cost, Job};
use crate::rules::Operation;
use crate::{algorithms, chosen, components, effort, is_long, layouts};

/// How much slower than the best algorithm the table's choice may be.
const TOLERANCE: f64 = 1.6;

fn cost(algorithm: &'static Algorithm, case: Case, max_steps: usize) -> Option<Cost> {
    let case = algorithm.serves(&case.call(0)).then_some(case)?;
    let operation = Operation::write(case, algorithm, max_steps)?;
    Some(Job { is_timed: true, ..Job::once(&operation) }.run(&mut Rng::with_seed(0)).unwrap())
}

fn case(collective: Collective, size: u32, bytes: usize) -> Case {
    Case::new(Spec::plain(collective, bytes), &layouts::intra(size, false, &[]))
}

/// Gathers and scatters on one host are linear for another reason than speed.
#[test]
fn the_table_for_one_host_without_slots_is_near_the_best_of_the_model() {
    let case = |collective, size, bytes| {
        let spec = Spec { full_hosts: 1, ..Spec::plain(collective, bytes) };
        Case::new(spec, &layouts::intra(size, true, &[]))
    };
    assert_near_the_best(&[], case);
}

#[test]
fn the_table_for_one_rank_on_each_host_is_near_the_best_of_the_model() {
    assert_near_the_best(&[Gather, Scatter], case);
}

/// Run its tests with `--nocapture` to see the times, in microseconds.
fn assert_near_the_best(extra: &[Collective], case: fn(Collective, u32, usize) -> Case) {
    let sizes = if is_long() {
        vec![2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 128, 256, 600, 1024, 4096]
    } else {
        vec![3, 8, 24, 64]
    };
    let (components, max_steps, mut misses) = (components(""), 100_000 * effort(10), Vec::new());
    let common = [Barrier, Bcast, Allgather, Alltoall, Reduce, Allreduce, ReduceScatter];
    for &collective in common.iter().chain(extra) {
        let mut candidates = algorithms();
        candidates.retain(|&(it, of)| of == collective && it.association == Association::Canonical);
        let is_quadratic = matches!(collective, Allgather | Alltoall | ReduceScatter);
        for (index, &size) in (0..).zip(&sizes).filter(|(_, size)| **size <= 600 || !is_quadratic) {
            for bytes in
                (3 + index % 2..=23).step_by(if is_long() { 2 } else { 4 }).map(|power| 1 << power)
            {
                let choice = chosen(&components, &case(collective, size, bytes));
                let time =
                    |it| Some((it, cost(it, case(collective, size, bytes), max_steps)?.time / 1e3));
                let Some((_, taken)) = time(choice) else { continue };
                let times: Vec<_> = candidates
                    .iter()
                    .filter_map(|it| time(it.0))
                    .map(|it| (it.0.name, it.1))
                    .collect();
                let ratio = times.iter().map(|it| taken / it.1).fold(1.0, f64::max);
                let line = format!(
                    "{collective:?} {size} {bytes}: {} {ratio:.2} {times:.1?}",
                    choice.name
                );
                println!("{line}");
                misses.extend((ratio > TOLERANCE).then_some(line));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

/// The messages between hosts and their bytes, in a call that the table chooses for.
fn crossings(collective: Collective, hosts: &[u32], bytes: usize) -> (usize, usize) {
    let case =
        Case::new(Spec { root: 1, ..Spec::plain(collective, bytes) }, &layouts::on_hosts(hosts));
    cost(chosen(&components(""), &case), case, usize::MAX).unwrap().crossings
}

#[test]
fn two_hosts_exchange_one_message_wherever_their_ranks_are() {
    for hosts in [[0, 0, 0, 0, 1, 1, 1, 1], [0, 1, 0, 1, 0, 1, 0, 1], [0, 0, 0, 0, 0, 1, 1, 1]] {
        let messages = |collective| crossings(collective, &hosts, 1000).0;
        assert_eq!([Bcast, Gather, Scatter, Reduce].map(messages), [1; 4]);
        assert_eq!([Barrier, Allgather, Alltoall, Allreduce, ReduceScatter].map(messages), [2; 5]);
    }
}

#[test]
fn large_data_crosses_between_two_hosts_once() {
    for (collective, blocks) in [
        (Bcast, 1),
        (Reduce, 1),
        (Scan, 1),
        (Allreduce, 2),
        (Gather, 4),
        (Scatter, 4),
        (Allgather, 8),
        (ReduceScatter, 8),
        (Alltoall, 32),
    ] {
        let (_, bytes) = crossings(collective, &[0, 0, 0, 0, 1, 1, 1, 1], 1 << 20);
        assert_eq!(bytes, blocks << 20, "{collective:?}");
    }
}

#[test]
fn small_calls_on_many_hosts_take_logarithmically_many_messages() {
    let hosts = Vec::from_iter((0..32 * 6).map(|rank| rank / 6));
    let messages = |collective| crossings(collective, &hosts, 8).0;
    assert_eq!([Bcast, Gather, Scatter, Reduce].map(messages), [31; 4]);
    assert_eq!([Barrier, Allgather, Allreduce].map(messages), [32 * 5; 3]);
    assert!(messages(Scan) < 32 * 5);
}

#[test]
fn awkward_sizes_stay_logarithmic() {
    for size in [5, 129, 171, 255, 256, 257, 1025] {
        let levels = u32::next_power_of_two(size).ilog2();
        for (algorithm, factor) in [
            (&BARRIER_DISSEMINATION, 1),
            (&BCAST_BINOMIAL, 1),
            (&REDUCE_BINOMIAL, 1),
            (&SCAN_DOUBLING, 1),
            (&ALLREDUCE_DOUBLING, 2),
            (&ALLREDUCE_RABENSEIFNER, 3),
        ] {
            let cost =
                cost(algorithm, case(algorithm.collectives[0], size, 4096), usize::MAX).unwrap();
            assert!(cost.depth <= factor * levels, "{} on {size}: {cost:?}", algorithm.about);
            assert!(cost.messages <= (factor * levels * size) as usize);
        }
    }
}

#[test]
fn counts_are_exact() {
    let cost = cost(&ALLGATHER_RING, case(Allgather, 5, 100), usize::MAX).unwrap();
    // Each rank has a copy, four rounds of three steps, and a last gate.
    assert_eq!((cost.steps, cost.messages, cost.bytes, cost.depth), (70, 20, 2000, 4));
}

#[test]
fn tiny_calls_on_two_ranks_take_one_round_and_few_steps() {
    let (components, mut plan) = (components(""), Plan::default());
    for (collective, steps) in
        [(Barrier, 4), (Allreduce, 6), (ReduceScatter, 6), (Allgather, 7), (Alltoall, 7)]
    {
        let case = Case::new(Spec::plain(collective, 8), &layouts::intra(2, true, &[]));
        for rank in case.ranks() {
            chosen(&components, &case).write(&mut plan, &case.call(rank), 0);
            assert_eq!((plan.rounds(), plan.steps().len()), (1, steps), "{collective:?}");
            assert!(plan.slot_bytes() <= 8 && plan.scratch_bytes() == 0);
        }
    }
}
