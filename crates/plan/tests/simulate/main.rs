//! Every algorithm keeps the rules of plans, and gives the result that MPI defines.
//!
//! `FLINT_TEST_LONG=1` runs the full sweep.

mod case;
mod clock;
mod costs;
mod faults;
mod layouts;
mod machine;
mod memory;
mod rules;

use case::{Case, Spec, reduces};
use fastrand::Rng;
use flint_plan::Collective::{self, *};
use flint_plan::{Algorithm, Association, Components, SLOT_BYTES, Threading};
use layouts::Layouts;
use machine::Job;
use rules::Operation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    // Found by reading the plans.
    NeedlessSteps,
    Unbounded,
    WindowGrows,
    RoundsDiffer,
    BadRound,
    WrongReader,
    OwnSlotClosed,
    ReadBeforeAwait,
    ReadAfterRelease,
    MessageOnSlot,
    ReadOnly,
    OutOfBounds,
    Overlap,
    EarlyReuse,
    Unfinished,
    // Found by running them.
    Deadlock,
    StrayMessage,
    SizesDiffer,
    Unwritten,
    WrongOperands,
    SplitUnit,
    EarlyExit,
    WrongResult,
    NotCanonical,
    BitsDiffer,
}

fn ensure(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

fn is_long() -> bool {
    std::env::var("FLINT_TEST_LONG").is_ok_and(|value| value == "1")
}

fn components(setting: &str) -> Components {
    Components::new(&[], Threading { is_multiple: false, library_threads: false }, setting).unwrap()
}

/// Each algorithm with each of its collectives.
fn algorithms() -> Vec<(&'static Algorithm, Collective)> {
    let pairs = |algorithm: &'static Algorithm| {
        algorithm.collectives.iter().map(move |&it| (algorithm, it))
    };
    components("").algorithms().flat_map(pairs).collect()
}

fn is_legal(collective: Collective, layouts: &Layouts) -> bool {
    match collective {
        Scan | Exscan => layouts[0].sides.is_none(),
        NeighborAllgather | NeighborAlltoall => layouts[0].neighbours.is_some(),
        _ => true,
    }
}

/// A call with blocks of up to about `bytes`, evenly spread over the orders of magnitude.
fn random_spec(collective: Collective, size: usize, bytes: usize, random: &mut Rng) -> Spec {
    let units = [1, 4, 8, 12, 1000, SLOT_BYTES, SLOT_BYTES + 8, 3 << 19];
    let most = if random.u8(..4) == 0 { units.len() } else { 4 };
    let unit = if reduces(collective) { units[random.usize(..most)] } else { 1 };
    let bytes = match bytes >> random.u32(..=bytes.ilog2() + 1) {
        bytes if random.bool() => bytes,
        bytes => random.usize(bytes / 2..=bytes),
    };
    let (root, in_place, is_listed) = (random.u32(..size as u32), random.bool(), random.bool());
    let count = bytes.div_ceil(unit) + if bytes > 0 && unit > 1000 { random.usize(..3) } else { 0 };
    let seed = random.u64(..);
    Spec { root, in_place, unit, is_listed, seed, ..Spec::plain(collective, count) }
}

/// Of several hosts, about every fourth has no room for slots.
fn with_full_hosts(spec: Spec, layouts: &Layouts, random: &mut Rng) -> Spec {
    let full_hosts = layouts[0].hosts.as_ref().map_or(0, |_| random.u64(..) & random.u64(..));
    Spec { full_hosts, ..spec }
}

/// `None` if the algorithm does not suit the call, or takes too many steps.
fn prepare(
    algorithm: &'static Algorithm,
    spec: Spec,
    layouts: &Layouts,
    max_steps: usize,
) -> Option<Operation> {
    let case = Case::new(spec, layouts);
    let suits = algorithm.serves(&case.call(0));
    assert!(case.ranks().all(|rank| algorithm.serves(&case.call(rank)) == suits));
    let operation = Operation::write(suits.then_some(case)?, algorithm, max_steps)?;
    assert_eq!(operation.check(), Ok(()), "{}", describe(&operation));
    if !operation.has_rounds() && spec.slack == 0 {
        let rank = (spec.seed % layouts.len() as u64) as u32;
        assert_eq!(operation.inspect(rank), Ok(()), "{}", describe(&operation));
    }
    Some(operation)
}

/// With the algorithm that every rank with steps chooses.
fn prepare_chosen(
    components: &Components,
    spec: Spec,
    layouts: &Layouts,
    max_steps: usize,
) -> Option<Operation> {
    prepare(chosen(components, &Case::new(spec, layouts)), spec, layouts, max_steps)
}

fn chosen(components: &Components, case: &Case) -> &'static Algorithm {
    let calls = case.ranks().map(|rank| case.call(rank)).filter(|call| call.root.is_some());
    let mut choices = calls.map(|call| components.table(call.layout).choose(&call).unwrap());
    let first = choices.next().unwrap();
    assert!(choices.all(|it| std::ptr::eq(it, first)), "ranks differ in {:?}", case.spec);
    first
}

fn describe(Operation { case, algorithm, .. }: &Operation) -> String {
    format!("{} {:?} {:?}", algorithm.name, case.spec, case.layouts[0])
}

fn assert_runs(job: &Job<'_>, random: &mut Rng) {
    if let Err(fault) = job.run(random) {
        panic!("{fault:?} in {:#?}", job.operations.iter().map(describe).collect::<Vec<_>>());
    }
}

/// Runs `tries` random calls of each algorithm on each communicator. Gives how many ran for each.
fn sweep(
    communicators: impl Iterator<Item = Layouts>,
    tries: impl Fn(&Algorithm, Collective, usize) -> usize,
    max_steps: usize,
) -> Vec<usize> {
    let (algorithms, mut random) = (algorithms(), Rng::with_seed(1));
    let mut runs = vec![0; algorithms.len()];
    for layouts in communicators {
        for (&(algorithm, collective), runs) in algorithms.iter().zip(&mut runs) {
            for _ in (0..tries(algorithm, collective, layouts.len()))
                .filter(|_| is_legal(collective, &layouts))
            {
                let bytes =
                    if collective == ReduceScatter { (8 << 20) / layouts.len() } else { 8 << 20 };
                let spec = random_spec(collective, layouts.len(), bytes, &mut random);
                let spec = with_full_hosts(spec, &layouts, &mut random);
                if let Some(operation) = prepare(algorithm, spec, &layouts, max_steps) {
                    // Small jobs go on for long enough to use their slots again.
                    let epochs = if operation.has_rounds() && layouts.len() <= 9 {
                        random.usize(1..=20)
                    } else {
                        1
                    };
                    assert_runs(&Job { epochs, ..Job::once(&operation) }, &mut random);
                    *runs += 1;
                }
            }
        }
    }
    runs
}

fn random_intras(sizes: impl IntoIterator<Item = u32>) -> impl Iterator<Item = Layouts> {
    let mut random = Rng::with_seed(2);
    sizes.into_iter().map(move |size| layouts::random_intra(size, &mut random))
}

/// By how much the long run multiplies work.
fn effort(long: usize) -> usize {
    if is_long() { long } else { 1 }
}

fn assert_each_ran(runs: &[usize], is_wanted: impl Fn(&Algorithm) -> bool) {
    for ((algorithm, collective), &runs) in algorithms().into_iter().zip(runs) {
        assert!(runs > 0 || !is_wanted(algorithm), "{} never ran a {collective:?}", algorithm.name);
    }
}

#[test]
fn every_algorithm_is_right_on_a_few_ranks() {
    let sizes = (1..=9).cycle().take(9 * 4 * effort(4));
    let runs = sweep(random_intras(sizes), |_, _, _| 4, 20_000 * effort(10));
    assert_each_ran(&runs, |algorithm| !matches!(algorithm.name, "leaders" | "by_host"));
}

#[test]
fn every_algorithm_is_right_on_up_to_70_ranks() {
    let runs = sweep(random_intras(10..=70), |_, _, _| effort(6), 40_000 * effort(10));
    assert_each_ran(&runs, |algorithm| !matches!(algorithm.name, "leaders" | "by_host"));
}

#[test]
fn algorithms_are_right_on_up_to_4096_ranks() {
    let sizes = if is_long() {
        vec![127, 256, 257, 600, 1024, 1365, 2049, 4095, 4096]
    } else {
        vec![200, 1025, 4096]
    };
    let has_few_blocks = |collective, size| {
        size <= 300 * effort(2)
            || !matches!(collective, Allgather | Allgatherv | Alltoall | Alltoallv)
    };
    let tries = |_: &Algorithm, collective, size| {
        if has_few_blocks(collective, size) { effort(2) } else { 0 }
    };
    let runs = sweep(random_intras(sizes), tries, 300_000 * effort(4));
    assert_each_ran(&runs, |algorithm| algorithm.name == "rabenseifner");
}

#[test]
fn hosts_may_hold_any_ranks() {
    let mut random = Rng::with_seed(6);
    let sizes = (3..=12).cycle().take(60 * effort(4)).chain(13..=70).chain([130, 256]);
    let communicators = sizes.map(|size| layouts::random_hosts(size, &mut random));
    let tries = |algorithm: &Algorithm, _, _| if algorithm.name == "by_host" { 3 } else { 0 };
    let runs = sweep(communicators, tries, 40_000 * effort(2));
    assert_each_ran(&runs, |algorithm| algorithm.name == "by_host");
}

#[test]
fn intercommunicators_are_right() {
    let sizes =
        if is_long() { vec![1, 2, 3, 4, 5, 6, 7, 8, 13, 33, 70] } else { vec![1, 2, 5, 8, 37] };
    let pairs =
        sizes.iter().flat_map(|&first| sizes.iter().map(move |&it| layouts::inter(first, it)));
    let runs = sweep(pairs, |_, _, _| 3 * effort(4), 40_000 * effort(10));
    assert_each_ran(&runs, |algorithm| algorithm.name == "leaders");
}

#[test]
fn outstanding_and_persistent_calls_keep_apart() {
    let mut random = Rng::with_seed(3);
    let settings = ["", "", "by_domain", "shares", "portals"].map(components);
    for round in 0..150 * effort(20) {
        let size = if round % 10 == 0 { random.u32(2..=40) } else { random.u32(2..=6) };
        let layouts = match round % 7 {
            0 => layouts::inter(size / 2, size - size / 2),
            1 | 2 => layouts::random_hosts(size + 2, &mut random),
            _ => layouts::random_intra(size, &mut random),
        };
        let operation = |_| {
            let collective =
                *random.choice(Collective::ALL).filter(|&&it| is_legal(it, &layouts))?;
            let spec = random_spec(collective, layouts.len(), 1 << 20, &mut random);
            let spec = with_full_hosts(spec, &layouts, &mut random);
            prepare_chosen(&settings[round % settings.len()], spec, &layouts, 5_000)
        };
        let operations: Vec<_> = (0..16).filter_map(operation).collect();
        let persistent = random.usize(..=operations.len() / 2);
        assert_runs(
            &Job { operations: &operations, persistent, epochs: 4, is_timed: false },
            &mut random,
        );
    }
}

#[test]
fn defaults_exist_and_are_canonical() {
    let (components, mut random) = (components(""), Rng::with_seed(4));
    for size in [1, 2, 3, 5, 8, 12, 17, 33, 48, 70] {
        let across_hosts = layouts::intra(size, false, &[]);
        let [one, several] =
            [layouts::random_intra, layouts::random_hosts].map(|it| it(size, &mut random));
        for layouts in [one, several, across_hosts, layouts::inter(size, 3)] {
            for &collective in Collective::ALL.iter().filter(|&&it| is_legal(it, &layouts)) {
                for _ in 0..6 * effort(10) {
                    let spec = random_spec(collective, layouts.len(), 1 << 30, &mut random);
                    let case = Case::new(spec, &layouts);
                    let call = flint_plan::Call { has_slots: false, ..case.call(0) };
                    let without_slots = components.table(call.layout).choose(&call).unwrap();
                    for algorithm in [chosen(&components, &case), without_slots] {
                        assert_eq!(algorithm.association, Association::Canonical);
                        assert!(!algorithm.name.starts_with("portals"), "{spec:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_receive_count_may_be_too_large() {
    let (components, mut random) = (components(""), Rng::with_seed(5));
    for layouts in random_intras([1, 2, 3, 8, 40]) {
        for _ in 0..4 {
            for collective in [Gather, Gatherv, Scatter, Scatterv, Allgather, Allgatherv] {
                let slack = 1 << random.u8(..18);
                let spec =
                    Spec { slack, ..random_spec(collective, layouts.len(), 1 << 18, &mut random) };
                let default = prepare_chosen(&components, spec, &layouts, usize::MAX).unwrap();
                let others = algorithms()
                    .into_iter()
                    .filter(|_| matches!(collective, Allgather | Allgatherv));
                let others = others.filter_map(|(it, of)| {
                    prepare((of == collective).then_some(it)?, spec, &layouts, usize::MAX)
                });
                for operation in others.chain([default]) {
                    assert_runs(&Job::once(&operation), &mut random);
                }
            }
        }
    }
}
