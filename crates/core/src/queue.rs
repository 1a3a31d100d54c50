//! Queues: starts, waits and host functions that take effect in order while the caller goes on.
//!
//! Enqueueing only appends an item. The [`executor`] carries items out, on the queue's [`worker`]
//! thread or on a thread that waits for the queue, whichever comes first. A [`gpu`]'s stream
//! may say when. The calls that differ between the two are those of [`Drive`].
#![forbid(unsafe_code)]

mod executor;
mod gpu;
mod matched;
mod watch;
mod worker;

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use flint_os::{Adder, Relay};

use self::executor::{Executor, Item};
pub use self::matched::Matched;
pub(crate) use self::worker::{drain_all, idle_workers};
use crate::lane::Lane;
use crate::runtime::locked;
use crate::stall::{Awaited, Vigil};
use crate::{Error, ErrorClass, Gate, HostFunction, Result, Runtime};

/// How long a waiter that cannot have the turn yields before it sleeps.
const YIELD_FOR: Duration = Duration::from_micros(100);
/// It wakes this often to advance the lanes, which a host function leaves alone.
const FIRST_SLEEP: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_millis(16);

const ELSEWHERE: &str = "an enqueued operation failed";

/// An ordered list of work. Dropping it leaves that work to finish.
pub struct Queue(Arc<Shared>);

struct Shared {
    relay: Relay<Item, Executor>,
    runtime: &'static Runtime,
    /// That of its stream, if it has one. A waiter runs its hooks.
    lane: Option<&'static Lane>,
    gate: Option<Box<Gate>>,
    /// How many items there had been with the last waitall. Written under the relay's adder.
    covered: AtomicU64,
    has_worker: AtomicBool,
    is_dropped: AtomicBool,
    /// Whether started requests await a waitall, and no thread has been asked to advance them.
    has_loose_ends: AtomicBool,
    /// The first failure that no wait has reported.
    failure: Mutex<Option<Error>>,
    has_failure: AtomicBool,
}

/// What sets a queue's pace: the [`Cpu`], or a GPU's stream through its [`Gate`].
trait Drive {
    /// Adds a start of each request, if `check` allows them.
    fn start<'a>(
        &self,
        queue: &Queue,
        requests: impl Iterator<Item = &'a Matched> + Clone,
        check: impl FnOnce() -> Result<()>,
    ) -> Result<()>;

    fn wait_all(&self, queue: &Queue) -> Result<()>;

    /// Adds an item that holds later ones back.
    fn add(&self, queue: &Queue, item: Item) -> Result<()>;

    /// Returns when `goal` items are done.
    fn reach(&self, queue: &Shared, goal: u64) -> Result<()>;

    /// Returns when all work so far is done.
    fn drain(&self, queue: &Shared) -> Result<()>;
}

/// Calls a method of a queue's [`Drive`]. A trait object would keep the CPU's from being inlined.
macro_rules! drive {
    ($shared:expr, $method:ident($($argument:expr),*)) => {
        match $shared.gate.as_deref() {
            None => Drive::$method(&Cpu, $($argument),*),
            Some(gate) => Drive::$method(gate, $($argument),*),
        }
    };
}

/// Items may run as soon as they are added, and a thread that waits for them carries them out.
struct Cpu;

impl Drive for Cpu {
    #[inline(always)]
    fn start<'a>(
        &self,
        queue: &Queue,
        requests: impl Iterator<Item = &'a Matched> + Clone,
        check: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let mut adder = queue.adder()?;
        check()?;
        requests.for_each(|it| it.note_start(&queue.0, adder.add(Item::Start(it.clone()))));
        Ok(())
    }

    #[inline(always)]
    fn wait_all(&self, queue: &Queue) -> Result<()> {
        let mut adder = queue.adder()?;
        queue.0.covered.store(adder.add(Item::WaitAll), Relaxed);
        Ok(())
    }

    #[inline(always)]
    fn add(&self, queue: &Queue, item: Item) -> Result<()> {
        queue.adder()?.add(item);
        Ok(())
    }

    #[inline(always)]
    fn reach(&self, queue: &Shared, goal: u64) -> Result<()> {
        if queue.try_reach(goal) { Ok(()) } else { queue.await_other_thread(goal) }
    }

    #[inline(always)]
    fn drain(&self, queue: &Shared) -> Result<()> {
        self.reach(queue, queue.relay.added())
    }
}

impl Queue {
    /// An empty queue. Its thread starts with its first item.
    pub fn new(runtime: &'static Runtime) -> Self {
        Self::on(runtime, None, None)
    }

    pub(crate) fn on(
        runtime: &'static Runtime,
        lane: Option<&'static Lane>,
        gate: Option<Gate>,
    ) -> Self {
        Self(Arc::new(Shared {
            relay: Relay::new(Executor::default()),
            runtime,
            lane,
            gate: gate.map(Box::new),
            covered: 0.into(),
            has_worker: false.into(),
            is_dropped: false.into(),
            has_loose_ends: false.into(),
            failure: None.into(),
            has_failure: false.into(),
        }))
    }

    #[inline(always)]
    fn adder(&self) -> Result<Adder<'_, Item>> {
        let adder = self.0.relay.adder();
        if !self.0.has_worker.load(Relaxed) {
            worker::start(&self.0)?;
        }
        Ok(adder)
    }

    /// Enqueues a start, which does not hold later items back. The request must be matched, a
    /// waitall must cover its last start, and if that was on another queue it must be over.
    #[inline]
    pub fn start(&self, request: &Matched) -> Result<()> {
        drive!(self.0, start(self, [request].into_iter(), || request.check_start(&self.0)))
    }

    /// Enqueues a [`start`](Self::start) of each request in order, or of none.
    #[inline]
    pub fn start_all<'a>(&self, requests: impl Iterator<Item = &'a Matched> + Clone) -> Result<()> {
        drive!(self.0, start(self, requests.clone(), || self.check_starts(requests)))
    }

    #[inline(always)]
    fn check_starts<'a>(&self, requests: impl Iterator<Item = &'a Matched> + Clone) -> Result<()> {
        let checked = requests.clone().enumerate().try_for_each(|(index, request)| {
            let about = |error: Error| error.about(format_args!("request {index}"));
            request.check_start(&self.0).and_then(|()| request.list()).map_err(about)
        });
        requests.for_each(Matched::unlist);
        checked
    }

    /// Enqueues a waitall, which holds later items back until all starts since the last are complete.
    #[inline]
    pub fn wait_all(&self) -> Result<()> {
        drive!(self.0, wait_all(self))
    }

    /// Enqueues a host function. It may communicate and enqueue, but not wait for this queue.
    pub fn call(&self, function: impl FnOnce() -> Result<()> + Send + 'static) -> Result<()> {
        self.add(Item::Call(Box::new(function)))
    }

    /// Like [`call`](Self::call), with no allocation.
    #[inline]
    pub fn call_host(&self, function: HostFunction) -> Result<()> {
        self.add(Item::Host(function))
    }

    #[inline(always)]
    fn add(&self, item: Item) -> Result<()> {
        drive!(self.0, add(self, item))
    }

    /// Like [`call`](Self::call), and says how many items there have been with this one. On a GPU's
    /// queue, the caller has a batch open.
    pub(crate) fn call_at(
        &self,
        function: impl FnOnce() -> Result<()> + Send + 'static,
    ) -> Result<u64> {
        let item = Item::Call(Box::new(function));
        Ok(self.adder()?.add(item))
    }

    /// Blocks until all items so far are done, and gives the first failure that no wait has given.
    /// Starts that no waitall covers may still be under way. A GPU's stream is drained too.
    #[inline]
    pub fn wait(&self) -> Result<()> {
        drive!(self.0, drain(&self.0))?;
        self.0.take_failure()
    }

    /// Blocks until `position` items are done.
    #[inline]
    pub(crate) fn reach(&self, position: u64) -> Result<()> {
        self.0.reach(position)
    }

    /// The first failure that no wait has given, for a call that is about something else.
    pub(crate) fn take_failure(&self) -> Result<()> {
        self.0.take_failure().map_err(|error| error.about(ELSEWHERE))
    }

    /// A number that no other queue has while this one exists.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Whether a GPU's stream sets its pace.
    pub fn is_on_gpu(&self) -> bool {
        self.0.gate.is_some()
    }

    /// Enqueues a waitall, and [`wait`](Self::wait)s.
    pub fn fence(&self) -> Result<()> {
        self.wait_all()?;
        self.wait()
    }
}

#[cold]
fn waits_for_itself() -> Error {
    Error::new(ErrorClass::Request, "a host function waits for its own queue")
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.0.is_dropped.store(true, Release);
        self.0.relay.wake_worker();
    }
}

impl Shared {
    /// Returns when `goal` items are done.
    #[inline]
    fn reach(&self, goal: u64) -> Result<()> {
        drive!(self, reach(self, goal))
    }

    #[inline(always)]
    fn try_reach(&self, goal: u64) -> bool {
        self.relay.done() >= goal
            || self.relay.try_turn().map(|mut turn| self.carry_out(&mut turn, goal)).is_some()
    }

    #[inline(never)]
    fn await_other_thread(&self, goal: u64) -> Result<()> {
        if self.relay.is_own_turn() {
            return Err(waits_for_itself());
        }
        let (start, mut sleep) = (Instant::now(), FIRST_SLEEP);
        let mut vigil = Vigil::new(start);
        while !self.try_reach(goal) {
            // The queue may be waiting for what a hook does, and its own thread runs none.
            self.runtime.run_hooks(self.lane);
            if start.elapsed() < YIELD_FOR {
                std::thread::yield_now();
                continue;
            }
            let done = self.relay.done();
            vigil.keep(&Awaited::Queue);
            self.relay.sleep_for_goal(goal, sleep);
            let mut is_lively = self.runtime.has_hooks(self.lane);
            while self.relay.done() == done && self.runtime.poll_thoroughly() {
                is_lively = true;
            }
            if self.relay.done() != done {
                vigil = Vigil::new(Instant::now());
            }
            sleep = if is_lively { FIRST_SLEEP } else { LONGEST_SLEEP.min(2 * sleep) };
        }
        Ok(())
    }

    #[cold]
    fn fail(&self, error: Error) {
        let mut failure = locked(&self.failure);
        failure.get_or_insert(error);
        self.has_failure.store(true, Release);
    }

    #[inline(always)]
    fn take_failure(&self) -> Result<()> {
        if !self.has_failure.load(Acquire) {
            return Ok(());
        }
        let mut failure = locked(&self.failure);
        self.has_failure.store(false, Relaxed);
        failure.take().map_or(Ok(()), Err)
    }
}
