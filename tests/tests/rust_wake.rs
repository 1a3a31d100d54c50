//! `Request::wake_when_complete`, with an executor that only sleeps.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::task::{Wake, Waker};
use std::time::Duration;
use std::{fs, thread};

use flint_core::request::{Callbacks, State};
use flint_core::{
    Arguments, Blocks, Buffer, Collective, Comm, Rank, Reducer, Request, Runtime, SendMode, Tag,
};
use flint_datatype::{Datatype, Predefined};

fn launch(ranks: usize, body: impl Fn(&Comm)) {
    flintmpi::Launch::new(ranks)
        .timeout(Duration::from_secs(60))
        .run(|_| body(Box::leak(Box::new(Comm::world(Runtime::get().unwrap())))));
}

/// Words that live as long as any request.
struct Words(*mut u64, usize);

impl Words {
    fn of(values: impl IntoIterator<Item = u64>) -> Self {
        let values = Vec::leak(values.into_iter().collect());
        Self(values.as_mut_ptr(), values.len())
    }

    fn buffer(&self) -> Buffer {
        // SAFETY: the words are never freed, and the tests read them only when no request has them.
        unsafe { Buffer::contiguous(self.0.cast(), 8 * self.1) }
    }

    fn read(&self) -> &[u64] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts(self.0, self.1) }
    }
}

struct Task(Sender<usize>, usize);

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        // A waker may call the library, which would hang if a lane were locked.
        let _ = Request::from_id(0).state();
        self.0.send(self.1).unwrap();
    }
}

struct Executor(Sender<usize>, Receiver<usize>);

impl Executor {
    fn new() -> Self {
        let (sender, receiver) = channel();
        Self(sender, receiver)
    }

    fn watch(&self, request: Request, task: usize) {
        request.wake_when_complete(&Waker::from(Arc::new(Task(self.0.clone(), task))));
    }

    /// Makes no progress itself.
    fn block_on(&self, request: Request) {
        while request.state().unwrap() == State::Pending {
            self.watch(request, 0);
            self.1.recv().unwrap();
        }
        request.wait().outcome.unwrap();
    }
}

/// How often this process's threads have left a CPU, and for how long they have run.
fn activity() -> (u64, Duration) {
    let tasks = fs::read_dir("/proc/self/task").unwrap();
    let lines = tasks.filter_map(|it| fs::read_to_string(it.ok()?.path().join("schedstat")).ok());
    lines.fold((0, Duration::ZERO), |(turns, time), line| {
        let fields: Vec<u64> = line.split_whitespace().map(|it| it.parse().unwrap()).collect();
        (turns + fields[2], time + Duration::from_nanos(fields[0]))
    })
}

#[test]
fn rust_wake_moves_transfers_of_every_size_while_both_ranks_sleep() {
    launch(2, |world| {
        let (executor, rank) = (Executor::new(), u64::from(world.rank()));
        let other = Rank(1 - rank as i32);
        for len in [1, 1000, 300_000] {
            let (sent, room) = (Words::of(rank..rank + len), Words::of(0..len));
            let exchange = (sent.buffer(), other, Tag(0));
            executor.block_on(world.isendrecv(exchange, (room.buffer(), other, Tag(0))).unwrap());
            assert!(room.read().iter().copied().eq(1 - rank..1 - rank + len));
            let request = match rank {
                0 => world.send_init(sent.buffer(), other, Tag(1), SendMode::Synchronous),
                _ => world.recv_init(room.buffer(), other, Tag(1)),
            };
            let request = request.unwrap();
            for _ in 0..2 {
                request.start().unwrap();
                executor.block_on(request);
            }
        }
    });
}

#[test]
fn rust_wake_finishes_a_collective_with_an_operation_of_the_application() {
    launch(3, |world| {
        let digits = |_: &Datatype, left: *const u8, right: *mut u8, _| {
            // SAFETY: each points to one aligned word.
            let (left, right) = unsafe { (*left.cast::<u64>(), &mut *right.cast::<u64>()) };
            *right += left * 10u64.pow(right.ilog10() + 1);
            Ok(())
        };
        let (own, all) = (Words::of([u64::from(world.rank()) + 1]), Words::of([0]));
        let [input, output] = [&own, &all].map(|words| Blocks::one(words.buffer()));
        let reducer = Reducer::user(digits, Datatype::predefined(Predefined::Uint64));
        let arguments =
            Arguments { reducer, ..Arguments::of(Collective::Allreduce, input, output) };
        Executor::new().block_on(world.start_collective(arguments).unwrap());
        assert_eq!(all.read(), [123]);
    });
}

#[test]
fn rust_wake_sleeps_until_there_is_news_and_wakes_only_the_last_waker() {
    struct Nothing;
    impl Callbacks for Nothing {
        fn cancel(&self, _: bool) -> flint_core::Result<()> {
            Ok(())
        }
        fn free(&self) -> flint_core::Result<()> {
            Ok(())
        }
    }
    launch(1, |world| {
        let executor = Executor::new();
        let receive = || world.irecv(Buffer::EMPTY, Rank(0), Tag(0)).unwrap();
        let own = Request::generalised(Runtime::get().unwrap(), Arc::new(Nothing)).unwrap();
        let requests = [receive(), receive(), receive(), own];
        for (task, request) in requests.into_iter().enumerate() {
            executor.watch(request, 99);
            executor.watch(request, task);
        }
        thread::sleep(Duration::from_millis(100));
        let before = activity();
        thread::sleep(Duration::from_millis(400));
        let (turns, time) = (activity().0 - before.0, activity().1 - before.1);
        assert!(turns < 50 && time < Duration::from_millis(40), "{turns} turns in {time:?}");

        let events: [&dyn Fn() -> flint_core::Result<()>; 4] = [
            &|| world.send(Buffer::EMPTY, Rank(0), Tag(0), SendMode::Standard),
            &|| requests[1].cancel(),
            &|| requests[2].free(),
            &|| own.complete(),
        ];
        for (task, event) in events.into_iter().enumerate() {
            assert!(executor.1.try_recv().is_err());
            event().unwrap();
            assert_eq!(executor.1.recv(), Ok(task));
        }
        executor.watch(requests[0], 7);
        assert_eq!(executor.1.try_recv(), Ok(7));
    });
}

/// Were each message to cost a look at every request, this would pass its time limit.
#[test]
fn rust_wake_serves_many_requests_one_at_a_time() {
    const PENDING: usize = 100_000;
    launch(1, |world| {
        let executor = Executor::new();
        for task in 0..PENDING {
            executor.watch(world.irecv(Buffer::EMPTY, Rank(0), Tag(task as i32)).unwrap(), task);
        }
        let send = |task| world.send(Buffer::EMPTY, Rank(0), Tag(task as i32), SendMode::Standard);
        for task in (0..PENDING).step_by(20) {
            send(task).unwrap();
            assert_eq!(executor.1.recv(), Ok(task));
        }
        let rest = (0..PENDING).filter(|task| task % 20 != 0);
        rest.clone().try_for_each(send).unwrap();
        assert!(
            executor.1.iter().zip(rest.clone()).take(rest.count()).all(|(woken, it)| woken == it)
        );
    });
}
