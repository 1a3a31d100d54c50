//! Components of the program's own: what they can do, and each harm that they cannot.
#![forbid(unsafe_code)]

use std::sync::Mutex;
use std::time::Duration;

use flintmpi::component::{
    self, Algorithm, Area, Association, Below, Call, Collective, Component, Counter, Layout,
    Module, Offer, Operation, Plan, Reduction, Reductions, Span, algorithms,
};
use flintmpi::op::{Max, Sum};
use flintmpi::{Comm, ErrorClass, InPlace, Launch, call};

type Emit = fn(&mut Plan, &Call<'_>);

/// Gives every call to the algorithm that a test has set, whether or not it suits.
struct Puppet;

static CHOICE: Mutex<Option<&Algorithm>> = Mutex::new(None);

impl Component for Puppet {
    fn name(&self) -> &'static str {
        "puppet"
    }

    fn query(&self, _: &Layout) -> Option<Offer> {
        Some(Offer { priority: 100, module: Box::new(Puppet) })
    }
}

impl Module for Puppet {
    fn enable(&mut self) -> &[Collective] {
        Collective::ALL
    }

    fn choose(&self, call: &Call<'_>, below: Below<'_>) -> Option<&'static Algorithm> {
        CHOICE.lock().unwrap().or_else(|| below.choose(call))
    }
}

fn launch(ranks: usize) -> Launch {
    Launch::new(ranks).timeout(Duration::from_secs(60)).setup(|| component::register(&Puppet))
}

fn algorithm(emit: Emit) -> &'static Algorithm {
    let (collectives, association) = (Collective::ALL, Association::Other);
    let suits = |_: &Call| true;
    Box::leak(Box::new(Algorithm {
        name: "mine",
        about: "",
        collectives,
        association,
        suits,
        emit,
    }))
}

/// Runs `call` on a new communicator, so that no earlier plan is used again.
fn with<T>(world: &Comm, algorithm: &'static Algorithm, call: impl FnOnce(&Comm) -> T) -> T {
    let comm = world.duplicate().unwrap();
    *CHOICE.lock().unwrap() = Some(algorithm);
    let result = call(&comm);
    *CHOICE.lock().unwrap() = None;
    result
}

fn other(call: &Call<'_>) -> u32 {
    1 - call.layout.rank
}

/// Each is for an allreduce of 64 bytes on two ranks, with what its error says.
const HARMS: &[(&str, Emit)] = &[
    ("outside its buffer", |plan, call| {
        plan.copy(Span { offset: 8, ..call.input(0) }, call.output(0))
    }),
    ("outside its buffer", |plan, call| plan.copy(call.input(0), call.output(1))),
    ("outside its buffer", |plan, call| {
        _ = plan.send(other(call), Span { len: 65, ..call.input(0) })
    }),
    ("outside its buffer", |plan, call| {
        plan.receive(other(call), Span { offset: usize::MAX, ..call.output(0) });
    }),
    ("outside its buffer", |plan, call| {
        let scratch = plan.scratch(8);
        plan.copy(call.input(0), Span { len: 64, ..scratch });
    }),
    ("block that the buffer does not have", |plan, call| {
        plan.copy(call.input(0), Span { area: Area::Output(1), ..call.output(0) });
    }),
    ("rank outside the communicator", |plan, call| _ = plan.send(2, call.input(0))),
    ("rank outside the communicator", |plan, call| _ = plan.receive(u32::MAX, call.output(0))),
    ("writes the send buffer", |plan, call| plan.copy(call.output(0), call.input(0))),
    ("writes the send buffer", |plan, call| _ = plan.receive(other(call), call.input(0))),
    ("writes the send buffer", |plan, call| {
        plan.reduce(call.input(0), call.output(0), call.input(0))
    }),
    ("no step has written", |plan, call| {
        let scratch = plan.scratch(64);
        plan.copy(call.input(0).part(0..63), scratch);
        plan.copy(scratch, call.output(0));
    }),
    ("no step has written", |plan, call| {
        let scratch = plan.scratch(1 << 20);
        plan.send(other(call), scratch);
    }),
    ("overlap", |plan, call| plan.copy(call.output(0).part(0..32), call.output(0).part(31..63))),
    ("overlap", |plan, call| plan.reduce(call.output(0), call.output(0), call.output(0))),
    ("overlap", |plan, call| {
        let out = call.output(0);
        plan.reduce(call.input(0).part(0..32), out.part(0..32), out.part(8..40));
    }),
    ("splits an item", |plan, call| {
        let [input, output] = [call.input(0), call.output(0)].map(|span| span.part(0..12));
        plan.reduce(input, output, output);
    }),
    ("receive may still be writing", |plan, call| {
        plan.receive(other(call), call.output(0));
        plan.send(other(call), call.output(0).part(63..64));
    }),
    ("receive may still be writing", |plan, call| {
        let first = plan.receive(other(call), call.output(0).part(0..8));
        plan.receive(other(call), call.output(0).part(8..16));
        plan.after(first);
        plan.copy(call.input(0), call.output(0));
    }),
    ("send may still be reading", |plan, call| {
        plan.send(other(call), call.output(0));
        plan.send(other(call), call.input(0));
        plan.receive(other(call), call.output(0));
    }),
    ("wrong counter", |plan, call| _ = plan.expect(other(call), Counter::Sent)),
    ("has not started", |plan, call| plan.after(Plan::default().send(other(call), call.input(0)))),
    ("another window's", |plan, call| algorithms::ALLREDUCE_DOUBLING.write(plan, call, 3)),
    ("uses slots", |plan, call| (algorithms::ALLREDUCE_FLAT.emit)(plan, call)),
    ("uses slots", |plan, call| {
        let round = Plan::default().round(64);
        plan.copy(round.slot(other(call)), call.output(0));
    }),
    ("uses slots", |plan, _| plan.post(Plan::default().round(0))),
    ("more scratch memory", |plan, _| {
        let window = plan.window_of(2, 1);
        plan.scratch(window.start << 20);
    }),
    ("outside its buffer", |plan, call| {
        let window = plan.window_of(3, 1);
        plan.receive(other(call), call.output(window.start as u32).part(0..window.start));
    }),
    ("no memory", |plan, _| _ = plan.scratch(usize::MAX)),
];

#[test]
fn a_plan_that_could_do_harm_is_refused_each_time() {
    launch(2).run(|world| {
        for (index, &(expected, emit)) in HARMS.iter().enumerate() {
            let (input, mut memory) = ([1u64; 8], [7u64; 24]);
            with(world, algorithm(emit), |comm| {
                for _ in 0..2 {
                    let error = comm.all_reduce(&input, &mut memory[8..16], Sum).unwrap_err();
                    assert!(error.message().contains(expected), "{index}: {error}");
                }
            });
            assert_eq!((input, memory), ([1; 8], [7; 24]), "{index}");
        }
        let reduces = algorithm(|plan, call| {
            plan.reduce(call.input(0), call.output(0), call.output(0));
        });
        let error = with(world, reduces, |comm| comm.all_gather(&[0u8], &mut [0; 2]).unwrap_err());
        assert!(error.message().contains("`mine` is refused for this allgather: step 0 reduces"));
        assert_eq!(world.all_reduce_value(1, Sum).unwrap(), 2);
    });
}

#[test]
fn a_built_in_algorithm_is_inspected_where_it_does_not_suit() {
    launch(2).run(|world| {
        let call = |comm: &Comm| comm.all_reduce_value(1, Sum).unwrap_err();
        assert!(with(world, &algorithms::BCAST_FLAT, call).message().contains("uses slots"));
    });
}

#[test]
fn a_plan_waits_for_the_transfers_that_it_leaves_open() {
    launch(2).run(|world| {
        let swaps = algorithm(|plan, call| {
            let window = plan.window_of(call.bytes(), 300_000);
            plan.send(other(call), call.input(0).part(window.clone()));
            plan.receive(other(call), call.output(0).part(window));
        });
        let mut output = vec![9u8; 1 << 20];
        with(world, swaps, |comm| {
            for round in 0..2 {
                comm.all_reduce(&vec![round + world.rank() as u8; 1 << 20], &mut output, Sum)
                    .unwrap();
                assert!(output.iter().all(|&byte| byte == round + 1 - world.rank() as u8));
            }
            let call = call::all_reduce(vec![world.rank() as u8; 1 << 20], output, Sum);
            let (_, output) = comm.start(call).unwrap().wait().unwrap();
            assert!(output.iter().all(|&byte| byte == 1 - world.rank() as u8));
        });
    });
}

#[test]
fn a_message_of_another_size_stays_inside_its_span() {
    launch(2).run(|world| {
        // Each sends what the other has no use for: rank 0 too little, and rank 1 too much.
        let disagrees = algorithm(|plan, call| {
            let len = [1, call.bytes()][call.layout.rank as usize];
            plan.send(other(call), call.input(0).part(0..len));
            plan.receive(other(call), call.output(other(call)).part(0..2));
        });
        for len in [4, 1 << 20] {
            let (input, mut output) = (vec![1u8; len], vec![0u8; 2 * len]);
            let error =
                with(world, disagrees, |comm| comm.all_gather(&input, &mut output).unwrap_err());
            assert_eq!(error.class(), [ErrorClass::Truncate, ErrorClass::Count][world.rank()]);
            assert_eq!(output.iter().filter(|&&byte| byte == 1).count(), 2 - world.rank());
        }
    });
}

#[test]
fn ranks_that_choose_different_slot_algorithms_read_nothing_of_each_other() {
    launch(3).run(|world| {
        let choices = [&algorithms::ALLREDUCE_FLAT, &algorithms::ALLREDUCE_SHARES];
        let mut output = vec![0u64; 3000];
        let call = |comm: &Comm| comm.all_reduce(&vec![1; 3000], &mut output, Sum);
        assert!(with(world, choices[world.rank() % 2], call).is_err());
        assert!(output.iter().all(|&word| word == 0));
        world.all_reduce(&vec![1; 3000], &mut output, Sum).unwrap();
        assert!(output.iter().all(|&word| word == 3));
    });
}

#[test]
fn a_short_block_is_an_error_and_brings_no_stale_bytes() {
    launch(4).run(|world| {
        // Rank 2 collects the block of rank 3 in scratch memory, and passes it on.
        let len = if world.rank() == 3 { 1 } else { 500 };
        let mut output = vec![9u8; 2000];
        drop(std::hint::black_box(vec![vec![0xaau8; 1100]; 64]));
        let call = |comm: &Comm| comm.gather(&vec![1; len], &mut output, 0);
        assert_eq!(with(world, &algorithms::GATHER_BINOMIAL, call).is_err(), world.rank() == 2);
        assert!(world.rank() > 0 || output[..1501] == [1; 1501] && output[1501..] == [0; 499]);
    });
}

/// The library's own all-gather goes to the component too.
#[test]
fn a_plan_cannot_leave_a_rank_out_of_its_own_part_of_a_split() {
    launch(2).run(|world| {
        let takes_the_place_of_its_own = algorithm(|plan, call| {
            let own = call.output(call.layout.rank);
            let copy = plan.scratch(own.len);
            plan.copy(own, copy);
            plan.send(other(call), copy);
            plan.receive(other(call), own);
        });
        let part = with(world, takes_the_place_of_its_own, |comm| comm.split(comm.rank(), 0));
        let part = part.unwrap();
        assert_eq!(part.group().rank(), Some(part.rank()));
    });
}

#[test]
#[should_panic(expected = "killed by signal 6")]
fn a_panic_in_a_later_window_does_not_unwind_past_transfers() {
    launch(1).run(|world| {
        drop(std::panic::take_hook());
        let panics = algorithm(|plan, _| assert_eq!(plan.window_of(2, 1), 0..1));
        let _ = with(world, panics, |comm| comm.barrier());
    });
}

/// Multiplies affine maps, so the order of the operands shows.
struct Compose;

fn compose(left: u64, right: u64) -> u64 {
    let [(a, b), (c, d)] = [left, right].map(|map| ((map >> 32) as u32, map as u32));
    u64::from(a.wrapping_mul(c)) << 32 | u64::from(a.wrapping_mul(d).wrapping_add(b))
}

impl Reduction for Compose {
    type Item = u64;
    const OPERATION: Operation = Operation::Sum;

    fn combine(left: &[u64], right: &mut [u64]) {
        assert!(
            left.len() == right.len() && left.as_ptr().is_aligned() && right.as_ptr().is_aligned()
        );
        right.iter_mut().zip(left).for_each(|(right, &left)| *right = compose(left, *right));
    }
}

#[test]
fn a_kernel_serves_its_operation_in_rank_order_and_no_other() {
    launch(5).setup(|| Reductions::new("maps", 100).with::<Compose>().register()).run(|world| {
        let map = |rank: usize, index: usize| ((2 * rank as u64 + 3) << 32) + (rank + index) as u64;
        let misaligned = algorithm(|plan, call| {
            let (own, out) = (call.operand(), call.output(0));
            let odd = plan.scratch(own.len + 1).part(1..own.len + 1);
            plan.copy(own, odd);
            plan.reduce(odd, own, odd);
            plan.reduce(own, odd, odd);
            plan.reduce(odd, own, out);
        });
        for len in [1, 700, 20_000] {
            let own: Vec<_> = (0..len).map(|index| map(world.rank(), index)).collect();
            let (mut all, mut in_place) = (vec![0; len], own.clone());
            world.all_reduce(&own, &mut all, Sum)?;
            world.all_reduce(InPlace, &mut in_place, Sum)?;
            let expected =
                (0..len).map(|index| (0..5).map(|rank| map(rank, index)).reduce(compose));
            assert!(all == in_place && all.iter().copied().eq(expected.flatten()));
            with(world, misaligned, |comm| comm.all_reduce(&own, &mut all, Sum))?;
            assert!(
                all.into_iter()
                    .eq(own.into_iter().flat_map(|it| [it; 4].into_iter().reduce(compose)))
            );
        }
        assert_eq!(world.all_reduce_value(world.rank() as u64, Max)?, 4);
        assert_eq!(world.all_reduce_value(1u32, Sum)?, 5);
        Ok(())
    });
}

#[test]
fn a_registration_that_cannot_work_is_refused() {
    struct Meaningless;

    impl Reduction for Meaningless {
        type Item = f32;
        const OPERATION: Operation = Operation::Band;

        fn combine(_: &[f32], _: &mut [f32]) {}
    }

    launch(1).run(|_| {
        for (outcome, expected) in [
            (component::register(&Puppet), "before the process joins"),
            (Reductions::new("late", 1).register(), "before the process joins"),
            (Reductions::new("avx2", 1).register(), "use a new name"),
            (Reductions::new("odd", 1).with::<Meaningless>().register(), "MPI_BAND is not"),
        ] {
            assert!(outcome.unwrap_err().message().contains(expected), "{expected}");
        }
    });
}
