//! Every algorithm gives the result that MPI defines, and planted faults are caught.

mod machine;

use flint_plan::Area::{Input, Output};
use flint_plan::Collective::*;
use flint_plan::{Algorithm, Collective, Part, Place, Plan, Role, Step};
use machine::{Fault, Rank, Value};

/// Gives a rank the buffers that its call has, and no others.
fn prepare(collective: Collective, role: Role, plan: Plan) -> Rank {
    let Role { rank, size, root, in_place } = role;
    let mut state = Rank::new(plan, size as usize);
    let data = |blocks| (0..blocks).map(|block| Some(vec![(rank, block)])).collect::<Vec<_>>();
    let (inputs, outputs) = match collective {
        Barrier => (0, 0),
        Bcast => (0, size),
        Gather | Reduce if rank != root => (if collective == Gather { 1 } else { size }, 0),
        Gather | Allgather => (1, size),
        Scatter => (if rank == root { size } else { 0 }, u32::from(!in_place)),
        Alltoall | Reduce | Allreduce => (size, size),
        ReduceScatter => (size, 1),
    };
    let (mut input, mut output) = (data(inputs), vec![None; outputs as usize]);
    match collective {
        Bcast if rank == root => output = data(size),
        Gather | Allgather if in_place => output[rank as usize] = input.remove(0),
        Alltoall | Reduce | Allreduce if in_place => output = std::mem::take(&mut input),
        _ => {}
    }
    state.provide(Input, input);
    state.provide(Output, output);
    if collective == ReduceScatter {
        let area = if in_place { Input } else { Output };
        let first = state.places[&Place { area, part: Part::Block(0) }].clone();
        for part in [Part::Whole, Part::Block(rank)] {
            state.places.insert(Place { area: Output, part }, first.clone());
        }
    }
    state
}

fn expected(collective: Collective, Role { rank, size, root, in_place }: Role) -> Vec<Value> {
    let reduced = |block| (0..size).map(|peer| (peer, block)).collect();
    match collective {
        Barrier => vec![],
        Gather | Reduce if rank != root => vec![],
        Scatter if in_place => vec![],
        Bcast => (0..size).map(|block| vec![(root, block)]).collect(),
        Gather | Allgather => (0..size).map(|peer| vec![(peer, 0)]).collect(),
        Scatter => vec![vec![(root, rank)]],
        Alltoall => (0..size).map(|peer| vec![(peer, rank)]).collect(),
        Reduce | Allreduce => (0..size).map(reduced).collect(),
        ReduceScatter => vec![reduced(rank)],
    }
}

type Tamper = fn(&mut Vec<Step>);

/// Small jobs are cheap, so they get more schedules.
fn simulate(algorithm: Algorithm, call: Role, tamper: Tamper) -> Result<(), Fault> {
    let schedules = if call.size <= 6 { 24 } else { 1 };
    (0..schedules).try_for_each(|seed| run_once(algorithm, call, tamper, seed))
}

fn run_once(algorithm: Algorithm, call: Role, tamper: Tamper, seed: u32) -> Result<(), Fault> {
    let (collective, size) = (algorithm.collective(), call.size as usize);
    let mut random = fastrand::Rng::with_seed(u64::from(seed << 16 | call.size << 8 | call.root));
    let role = |rank| {
        let may = rank == call.root || !matches!(collective, Gather | Scatter | Reduce);
        Role { rank, in_place: call.in_place && may, ..call }
    };
    let mut ranks: Vec<_> = (0..call.size)
        .map(|rank| {
            let mut steps = algorithm.plan(role(rank)).into_vec();
            tamper(&mut steps);
            prepare(collective, role(rank), steps.into())
        })
        .collect();
    if collective == Barrier && size > 1 && machine::run(&mut ranks, size - 1, &mut random)? > 0 {
        return Err(Fault::EarlyExit);
    }
    if machine::run(&mut ranks, size, &mut random)? < size {
        return Err(Fault::Deadlock);
    }
    for (rank, state) in (0..).zip(&ranks) {
        let output = state.load(&state.places[&Place { area: Output, part: Part::Whole }])?;
        if output != expected(collective, role(rank)) {
            return Err(Fault::WrongResult);
        }
    }
    Ok(())
}

#[test]
fn every_algorithm_is_right() {
    for &algorithm in Algorithm::ALL {
        let rooted = matches!(algorithm.collective(), Bcast | Gather | Scatter | Reduce);
        for size in (1..=18).chain([31, 32, 33, 70]) {
            let roots = if rooted { 0..size } else { 0..1 };
            for root in roots.filter(|root| size <= 18 || root % 23 == 0) {
                for in_place in [false, true] {
                    let call = Role { rank: 0, size, root, in_place };
                    assert_eq!(simulate(algorithm, call, |_| {}), Ok(()), "{algorithm:?} {call:?}");
                }
            }
        }
    }
}

#[test]
fn planted_faults_are_caught() {
    let call = Role { rank: 0, size: 4, root: 0, in_place: true };
    let allreduce = |tamper| simulate(Algorithm::AllreduceDoubling, call, tamper);
    // A plan begins with a send, a receive, a gate on each, and a reduction.
    assert_eq!(allreduce(|steps| steps.swap(1, 2)), Err(Fault::Deadlock));
    assert_eq!(allreduce(|steps| _ = steps.remove(2)), Err(Fault::EarlyReuse));
    let swap_operands = |steps: &mut Vec<Step>| {
        if let Step::Reduce { left, right, .. } = &mut steps[4] {
            std::mem::swap(left, right);
        }
    };
    assert_eq!(allreduce(swap_operands), Err(Fault::WrongResult));
    let no_barrier = simulate(Algorithm::BarrierDissemination, call, Vec::clear);
    assert_eq!(no_barrier, Err(Fault::EarlyExit));
}
