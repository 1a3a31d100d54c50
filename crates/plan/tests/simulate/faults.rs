//! The simulator catches a planted fault of each kind.

use fastrand::Rng;
use flint_plan::algorithms::*;
use flint_plan::{Algorithm, Area, Association, Counter, SLOT_DEPTH, Span, Step};

use crate::Fault::{self, *};
use crate::case::{Case, Spec};
use crate::layouts;
use crate::machine::Job;
use crate::rules::{Operation, Window};

/// On 4 ranks, with blocks of 8 units of 8 bytes.
fn operation(algorithm: &'static Algorithm, in_place: bool) -> Operation {
    let spec = Spec { in_place, unit: 8, ..Spec::plain(algorithm.collectives[0], 8) };
    let operation =
        Operation::write(Case::new(spec, &layouts::intra(4, true, &[])), algorithm, usize::MAX)
            .unwrap();
    assert_eq!(first_fault(&operation), None);
    operation
}

fn first_fault(operation: &Operation) -> Option<Fault> {
    let run = |seed| Job::once(operation).run(&mut Rng::with_seed(seed)).err();
    operation.check().err().or_else(|| (0..20).find_map(run))
}

/// Tampers with the only window of each rank.
fn planted(mut operation: Operation, tamper: impl Fn(u32, &mut Window)) -> Option<Fault> {
    (0..).zip(&mut operation.windows).for_each(|(rank, windows)| tamper(rank, &mut windows[0]));
    first_fault(&operation)
}

fn in_each_step(operation: Operation, tamper: impl Fn(&mut Step)) -> Option<Fault> {
    planted(operation, |_, window| window.steps.iter_mut().for_each(&tamper))
}

fn in_each_reduction(
    operation: Operation,
    tamper: fn(&mut Span, &mut Span, &mut Span),
) -> Option<Fault> {
    in_each_step(operation, |step| {
        if let Step::Reduce { left, right, out } = step {
            tamper(left, right, out);
        }
    })
}

#[test]
fn faults_with_messages() {
    // It begins with a send, a receive, a gate on each, and a reduction.
    let doubling = || operation(&ALLREDUCE_DOUBLING, true);
    let relies_on_buffering = |_, window: &mut Window| window.steps[1..4].rotate_right(1);
    assert_eq!(planted(doubling(), relies_on_buffering), Some(Deadlock));
    assert_eq!(planted(doubling(), |_, it| _ = it.steps.remove(2)), Some(EarlyReuse));
    assert_eq!(planted(doubling(), |_, it| _ = it.steps.remove(3)), Some(EarlyReuse));
    assert_eq!(planted(doubling(), |_, it| it.steps.truncate(2)), Some(Unfinished));
    let shorten = |step: &mut Step| {
        if let Step::Send { data, .. } = step {
            data.len -= 8;
        }
    };
    assert_eq!(in_each_step(doubling(), shorten), Some(SizesDiffer));

    let drop_receives = |rank, window: &mut Window| window.steps.retain(|_| rank != 3);
    let mut bcast = operation(&BCAST_BINOMIAL, false);
    let stray = [
        Step::Send { to: 0, data: Span::EMPTY },
        Step::Gate { counter: Counter::Sent, threshold: 1 },
    ];
    bcast.windows[1][0].steps.extend(stray);
    let faults: Vec<_> =
        (0..20).map(|seed| Job::once(&bcast).run(&mut Rng::with_seed(seed)).err()).collect();
    assert!(faults.contains(&Some(StrayMessage)) && faults.contains(&Some(Deadlock)));
    assert_eq!(planted(operation(&BCAST_BINOMIAL, false), drop_receives), Some(WrongResult));
    assert_eq!(
        planted(operation(&BARRIER_DISSEMINATION, false), |_, it| {
            it.steps.truncate(3);
            it.steps.push(Step::Gate { counter: Counter::Sent, threshold: 1 });
        }),
        Some(EarlyExit)
    );
}

#[test]
fn faults_with_slots() {
    // It begins with a claim, a copy, a post, an await and a reduction, and ends with a release.
    let flat = || operation(&ALLREDUCE_FLAT, false);
    assert_eq!(planted(flat(), |_, it| it.steps.swap(1, 2)), Some(OwnSlotClosed));
    assert_eq!(planted(flat(), |_, it| it.steps.swap(3, 4)), Some(ReadBeforeAwait));
    assert_eq!(planted(flat(), |_, it| it.steps.swap(2, 3)), Some(Deadlock));
    assert_eq!(planted(flat(), |_, it| it.steps.insert(3, it.steps[3])), Some(BadRound));
    assert_eq!(
        planted(flat(), |_, it| it.steps.insert(4, Step::Release { rounds: 1 })),
        Some(ReadAfterRelease)
    );
    assert_eq!(planted(flat(), |_, it| _ = it.steps.remove(1)), Some(Unwritten));
    assert_eq!(planted(flat(), |rank, it| it.rounds += rank as u16), Some(RoundsDiffer));
    let read_own_slot = |rank, window: &mut Window| {
        let from = Span { area: Area::Slot { rank, round: 0 }, offset: 0, len: 8 };
        window.steps.insert(3, Step::Copy { from, to: Span { area: Area::Output(0), ..from } });
    };
    assert_eq!(planted(flat(), read_own_slot), Some(OwnSlotClosed));
    let send_slot = |rank, window: &mut Window| {
        let data = Span { area: Area::Slot { rank, round: 0 }, offset: 0, len: 8 };
        window.steps.insert(2, Step::Send { to: 0, data });
    };
    assert_eq!(planted(flat(), send_slot), Some(MessageOnSlot));

    let name_one_of_many = |rank: u32, window: &mut Window| {
        window.steps[0] = Step::Claim { round: 0, len: 64, reader: Some(rank ^ 1) };
    };
    assert_eq!(planted(flat(), name_one_of_many), Some(WrongReader));
    let root_does_not_await = |rank, window: &mut Window| {
        window.steps.retain(|step| rank > 0 || matches!(step, Step::Release { .. }));
    };
    assert_eq!(planted(operation(&REDUCE_FLAT, false), root_does_not_await), Some(WrongReader));

    let claim_again_before_release = |_, window: &mut Window| {
        let round = SLOT_DEPTH as u16;
        window.rounds = round + 1;
        window.steps.pop();
        window.steps.push(Step::Claim { round, len: 0, reader: None });
        window.steps.extend([Step::Post { round }, Step::Release { rounds: round + 1 }]);
    };
    assert_eq!(planted(flat(), claim_again_before_release), Some(Deadlock));
}

#[test]
fn faults_with_memory() {
    let flat = || operation(&ALLREDUCE_FLAT, false);
    assert_eq!(in_each_reduction(flat(), |_, _, out| out.offset += 8), Some(OutOfBounds));
    assert_eq!(in_each_reduction(flat(), |_, _, out| out.area = Area::Input(0)), Some(ReadOnly));
    let shift = |left: &mut Span, right: &mut Span, out: &mut Span| {
        (left.len, right.len, out.len, out.offset) = (16, 16, 16, 8);
    };
    assert_eq!(in_each_reduction(flat(), shift), Some(Overlap));
    assert_eq!(planted(flat(), |_, it| it.scratch_bytes = 2 * SCRATCH_BYTES), Some(Unbounded));

    let mut growing = operation(&ALLREDUCE_DOUBLING, false);
    let larger = Window { steps: Vec::new(), scratch_bytes: 4096, ..growing.windows[0][0] };
    growing.windows[0].push(larger);
    assert_eq!(first_fault(&growing), Some(WindowGrows));
    let mut empty = flat();
    empty.case.spec.count = 0;
    assert_eq!(first_fault(&empty), Some(NeedlessSteps));
}

#[test]
fn faults_with_reductions() {
    let flat = || operation(&ALLREDUCE_FLAT, false);
    assert_eq!(
        in_each_reduction(flat(), |left, right, _| std::mem::swap(left, right)),
        Some(WrongOperands)
    );
    let split = |left: &mut Span, right: &mut Span, out: &mut Span| {
        (left.len, right.len, out.len) = (4, 4, 4)
    };
    assert_eq!(in_each_reduction(flat(), split), Some(SplitUnit));

    static BOASTER: Algorithm = Algorithm { association: Association::Canonical, ..ALLREDUCE_RING };
    let ring = Operation { algorithm: &BOASTER, ..operation(&ALLREDUCE_RING, false) };
    assert_eq!(first_fault(&ring), Some(NotCanonical));

    // Rank 0 alone computes ((0 1) 2) 3.
    let from_the_left = |rank, window: &mut Window| {
        let slot = |rank| Span { area: Area::Slot { rank, round: 0 }, offset: 0, len: 64 };
        let out = Span { area: Area::Output(0), ..slot(0) };
        if rank == 0 {
            let rest = window.steps.len() - 3..window.steps.len() - 1;
            window.steps.splice(
                rest,
                [2, 3].map(|rank| Step::Reduce { left: out, right: slot(rank), out }),
            );
        }
    };
    assert_eq!(
        planted(Operation { algorithm: &ALLREDUCE_RING, ..flat() }, from_the_left),
        Some(BitsDiffer)
    );
}
