//! The Rust API's device buffers and GPU queues, with cudarc on the stand-in for the driver.

#[allow(dead_code, reason = "its `main` needs a GPU")]
#[path = "../../crates/flintmpi/examples/gpu_stencil/main.rs"]
mod stencil;

use std::sync::Arc;
use std::time::Duration;

use flint_tests::{require_standin, standin_variables};
use flintmpi::component::{Operation, Reduction, Reductions};
use flintmpi::gpu::cudarc::driver::{CudaContext, CudaSlice, CudaStream, DevicePtr, sys};
use flintmpi::op::{Max, Sum};
use flintmpi::{Axis, Comm, ErrorClass, InPlace, Launch, Queue, Result, call, gpu};

/// More than a message that leaves at once, and than the least that a kernel reduces.
const LONG: usize = 20_000;

#[track_caller]
fn on_standin(launch: Launch, body: impl Fn(&'static Comm, Arc<CudaStream>) -> Result<()>) {
    if require_standin() {
        let [(name, folder), _] = standin_variables();
        let launch = launch.env(name, folder).timeout(Duration::from_secs(120));
        launch.run(|world| Ok(body(world, CudaContext::new(world.rank() % 2)?.new_stream()?)?));
    }
}

fn numbers(seed: usize, len: usize) -> Vec<u64> {
    (0..len).map(|at| (seed * 1_000_003 + at * 7) as u64).collect()
}

/// Makes the stream's next work late, so that whoever does not wait for it finds stale bytes.
fn stall(stream: &CudaStream) {
    unsafe extern "C" fn nap(_: *mut std::ffi::c_void) {
        std::thread::sleep(Duration::from_millis(20));
    }
    stream.context().bind_to_thread().unwrap();
    // SAFETY: the function takes any argument, and does not call the driver.
    let result =
        unsafe { sys::cuLaunchHostFunc(stream.cu_stream(), Some(nap), std::ptr::null_mut()) };
    result.result().unwrap();
}

/// A buffer of the first stream, which the second has yet to fill.
fn late([own, writer]: [&Arc<CudaStream>; 2], items: &[u64]) -> Result<CudaSlice<u64>> {
    let (source, mut buffer) = (writer.clone_htod(items)?, own.alloc_zeros(items.len())?);
    stall(writer);
    writer.memcpy_dtod(&source, &mut buffer)?;
    Ok(buffer)
}

fn fetched(items: &impl DevicePtr<u64>) -> Vec<u64> {
    items.stream().clone_dtoh(items).unwrap()
}

#[test]
fn gpu_messages_follow_the_work_on_their_buffers() {
    on_standin(Launch::new(2), |world, stream| {
        let (rank, peer, other) = (world.rank(), 1 - world.rank(), stream.fork()?);
        for (len, writer) in [(3, &stream), (LONG, &other)] {
            let (mine, theirs) = (numbers(rank, len), numbers(peer, len));
            let fresh = |items: &[u64]| late([&stream, writer], items);

            let (data, mut room) = (fresh(&mine)?, fresh(&numbers(9, len + 1))?);
            let status = world.send_receive((&data, peer, 0), (&mut room, peer, 0))?;
            let rest = numbers(9, len + 1)[len];
            assert_eq!((status.len, fetched(&room)), (len, [&theirs[..], &[rest]].concat()));

            let (data, mut room) = (fresh(&mine)?, fresh(&mine)?);
            world.scope(|scope| {
                scope.start(call::receive(room.slice_mut(1..), peer, 0))?;
                scope.start(call::send(data.slice(..len - 1), peer, 0)).map(drop)
            })?;
            assert_eq!(fetched(&room), [&mine[..1], &theirs[..len - 1]].concat());

            let receive = world.start(call::receive(fresh(&mine)?, peer, 0))?;
            drop(world.start(call::send(fresh(&mine)?, peer, 0))?);
            assert_eq!(fetched(&receive.wait()?.0), theirs);

            let send = world.start(call::send(fresh(&mine)?, peer, 0))?;
            assert_eq!(world.receive_vec::<u64>(peer, 0)?.0, theirs);
            let mut both = send.wait()?;
            world.send_receive((InPlace, peer, 0), (&mut both, peer, 0))?;
            assert_eq!(fetched(&both), theirs);
        }
        let mut room = stream.alloc_zeros::<u64>(2)?;
        let error = world.send_receive((&[1u64; 3], peer, 0), (&mut room, peer, 0)).unwrap_err();
        assert_eq!(error.class(), ErrorClass::Truncate);
        assert_eq!(world.send_receive((room.slice(..0), peer, 0), (&mut [0u64], peer, 0))?.len, 0);
        Ok(())
    });
}

#[test]
fn gpu_collectives_give_what_the_host_s_give() {
    on_standin(Launch::new(3).env("FLINT_GPU_KERNELS", "1"), |world, stream| {
        let (rank, ring) = (world.rank(), world.grid(&[Axis::periodic(0)])?);
        let (n, lens, places) = (LONG / 4, [LONG / 4; 3], [2, 0, 1].map(|at| at * LONG / 4));
        let places = places.map(|start| start..start + n);
        macro_rules! compare {
            ($($comm:ident, $sent:expr, $room:expr, |$a:ident, $b:ident| $call:expr;)*) => {$(
                let (input, start) = (numbers(rank, $sent * n), numbers(5 + rank, $room * n));
                let mut wanted = start.clone();
                let ($a, $b) = (&input, &mut wanted);
                $comm.run($call)?;
                let (input, mut output) = (stream.clone_htod(&input)?, stream.clone_htod(&start)?);
                let ($a, $b) = (&input, &mut output);
                $comm.run($call)?;
                assert!(fetched(&output) == wanted, stringify!($call));
                stream.memcpy_htod(&start, &mut output)?;
                let ($a, $b) = (&input, &mut output);
                $comm.scope(|scope| scope.start($call).map(drop))?;
                assert!(fetched(&output) == wanted, stringify!($call));
            )*};
        }
        compare! {
            world, 1, 1, |_a, b| call::broadcast(b, 1);
            world, 1, 3, |a, b| call::gather(a, b, 2);
            world, 1, 3, |a, b| call::gather_varying(a, (b, &places[..]), 0);
            world, 3, 1, |a, b| call::scatter(a, b, 1);
            world, 3, 1, |a, b| call::scatter_varying((a, &places[..]), b, 1);
            world, 1, 3, |a, b| call::all_gather(a, b);
            world, 1, 3, |a, b| call::all_gather_varying(a, (b, &places[..]));
            world, 3, 3, |a, b| call::all_to_all(a, b);
            world, 3, 3, |a, b| call::all_to_all_varying((a, &lens[..]), (b, &places[..]));
            world, 1, 1, |a, b| call::reduce(a, b, Max, 2);
            world, 1, 1, |a, b| call::all_reduce(a, b, Sum);
            world, 1, 1, |_a, b| call::all_reduce(InPlace, b, |a: u64, b: u64| 3 * a + b);
            world, 1, 1, |a, b| call::scan(a, b, Sum);
            world, 1, 1, |a, b| call::exclusive_scan(a, b, Sum);
            world, 3, 1, |a, b| call::reduce_scatter(a, b, Sum);
            world, 3, 1, |a, b| call::reduce_scatter_varying((a, &lens[..]), b, Sum);
            ring, 1, 2, |a, b| call::neighbour_all_gather(a, b);
            ring, 1, 2, |a, b| call::neighbour_all_gather_varying(a, (b, &lens[..2]));
            ring, 2, 2, |a, b| call::neighbour_all_to_all(a, b);
            ring, 2, 2, |a, b| call::neighbour_all_to_all_varying((a, &lens[..2]), (b, &lens[..2]));
        }
        let own = late([&stream, &stream], &numbers(1, rank + 1))?;
        assert_eq!(world.all_gather_vec(&own)?.0, [1, 2, 3].map(|len| numbers(1, len)).concat());
        Ok(())
    });
}

#[test]
fn gpu_kernels_yield_to_a_component_of_the_program_s() {
    struct Saturating;

    impl Reduction for Saturating {
        type Item = u64;
        const OPERATION: Operation = Operation::Sum;

        fn combine(left: &[u64], right: &mut [u64]) {
            left.iter().zip(right).for_each(|(a, b)| *b = a.saturating_add(*b));
        }
    }

    let register = || Reductions::new("saturating", 100).with::<Saturating>().register();
    on_standin(Launch::new(2).env("FLINT_GPU_KERNELS", "1").setup(register), |world, stream| {
        let mut items = stream.clone_htod(&vec![u64::MAX - 1; LONG])?;
        world.all_reduce(InPlace, &mut items, Sum)?;
        assert!(fetched(&items) == [u64::MAX; LONG]);
        Ok(())
    });
}

#[test]
fn gpu_buffers_serve_the_cpu_s_queue() {
    on_standin(Launch::new(2), |world, stream| {
        let (rank, peer, zeros) = (world.rank(), 1 - world.rank(), || stream.alloc_zeros(LONG));
        let mut queue = Queue::new(world, stream.clone());
        let outbox = queue.channel(world, call::send(zeros()?, peer, 0))?;
        let inbox = queue.channel(world, call::receive(zeros()?, peer, 0))?;
        let (outbox, inbox) = (outbox.matched(), inbox.matched());
        for step in 0..3 {
            let source = stream.clone_htod(&numbers(2 * step + rank, LONG))?;
            queue.call(move |stream, channels| {
                stall(stream);
                stream.memcpy_dtod(&source, &mut channels.lend(outbox)).unwrap();
            })?;
            queue.round(|round| round.start(inbox).and(round.start(outbox)))?;
            queue.call(move |_, channels| {
                assert!(fetched(&channels.lend(inbox)) == numbers(2 * step + peer, LONG));
            })?;
        }
        queue.wait().map(drop)
    });
}

/// Rank 0's stream drives its queue, and rank 1 has the CPU's with host memory.
#[test]
fn gpu_queue_orders_other_streams_and_pairs_with_the_cpu_s() {
    on_standin(Launch::new(2), |world, stream| {
        let add = |a: u64, b: u64| a + b;
        if world.rank() == 1 {
            let mut queue = Queue::new(world, ());
            let sum = queue.channel(world, call::all_reduce(vec![1; LONG], vec![0; LONG], add))?;
            let short = queue.channel(world, call::send(vec![7u64; 2], 0, 0))?;
            let (sum, short) = (sum.matched(), short.matched());
            for _ in 0..3 {
                std::thread::sleep(Duration::from_millis(40));
                queue.round(|round| round.start(sum).and(round.start(short)))?;
            }
            return queue.wait().map(drop);
        }
        let (mut queue, other) = (gpu::Queue::new(world, &stream)?, stream.fork()?);
        let zeros = || stream.alloc_zeros::<u64>(LONG);
        let sum = queue.channel(world, call::all_reduce(zeros()?, zeros()?, add))?.matched();
        let short = queue.channel(world, call::receive(stream.clone_htod(&[1u64; 3])?, 1, 0))?;
        let short = short.matched();
        let sources = other.clone_htod(&numbers(0, 3 * LONG))?;
        let mut results = other.alloc_zeros::<u64>(3 * LONG)?;
        for part in (0..3).map(|step| step * LONG..(step + 1) * LONG) {
            stall(&other);
            other.memcpy_dtod(&sources.slice(part.clone()), &mut queue.buffers().lend(sum).0)?;
            queue.round(|round| {
                round.start(sum).and(round.start(short))?;
                assert_eq!(round.start(sum).unwrap_err().class(), ErrorClass::Request);
                Ok(())
            })?;
            other.memcpy_dtod(&queue.buffers().lend(sum).1, &mut results.slice_mut(part))?;
        }
        assert_eq!(queue.status(short)?.len, 2);
        assert_eq!(fetched(&queue.buffers().lend(short)), [7, 7, 1]);
        assert!(fetched(&results).into_iter().eq(numbers(0, 3 * LONG).iter().map(|it| it + 1)));
        Ok(())
    });
}

#[test]
fn gpu_queue_refuses_what_it_cannot_order_and_reports_a_failed_round() {
    on_standin(Launch::new(1), |world, stream| {
        let per_thread = gpu::Queue::new(world, &stream.context().per_thread_stream());
        assert_eq!(per_thread.err().map(|it| it.class()), Some(ErrorClass::Arg));
        let mut queue = gpu::Queue::new(world, &stream)?;
        let foreign = CudaContext::new(1)?.default_stream().alloc_zeros::<u64>(1)?;
        let refused = queue.channel(world, call::send(foreign, 0, 0));
        assert_eq!(refused.err().map(|it| it.class()), Some(ErrorClass::Buffer));

        let send = queue.channel(world, call::send(stream.alloc_zeros::<u64>(2)?, 0, 0))?;
        let receive = queue.channel(world, call::receive(stream.alloc_zeros::<u64>(1)?, 0, 0))?;
        let (send, receive) = (send.matched(), receive.matched());
        queue.round(|round| round.start(receive).and(round.start(send)))?;
        assert_eq!(queue.wait().unwrap_err().class(), ErrorClass::Truncate);
        // The drop waits for this one.
        queue.round(|round| round.start(receive).and(round.start(send)))
    });
}

fn stencil_has_the_bits_of_a_serial_loop(world: &Comm, steps: usize) -> Result<()> {
    let mut whole: Vec<_> = (0..5 * world.size()).map(|at| (at * at % 11) as f64).collect();
    let own = stencil::simulate(world, &whole[5 * world.rank()..][..5], steps)?;
    for _ in 0..steps {
        let cell = |at: usize| whole[at % whole.len()];
        let flow = |at| cell(at) + 0.25 * (cell(at - 1) - 2.0 * cell(at) + cell(at + 1));
        whole = (whole.len()..2 * whole.len()).map(flow).collect();
    }
    assert_eq!(world.all_gather_vec(own)?.0, whole);
    Ok(())
}

#[test]
fn gpu_example_runs_a_thousand_steps() {
    let launch = Launch::new(2).env("STANDIN_LAG_US", "20");
    on_standin(launch, |world, _| stencil_has_the_bits_of_a_serial_loop(world, 1000));
}

/// The heat is still uneven here, so a stale halo shows.
#[test]
fn gpu_example_runs_on_one_hardware_queue() {
    let launch = Launch::new(3).env("STANDIN_ONE_QUEUE", "1");
    on_standin(launch, |world, _| stencil_has_the_bits_of_a_serial_loop(world, 30));
}
