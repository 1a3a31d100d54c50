//! Queues that a GPU's stream drives through a [`Gate`].
//!
//! Every enqueue is part of a [`Batch`]. Only the queue's own thread, the *proxy*, carries items out,
//! and it never calls the driver, which might stall behind the stream that waits for it.

use std::sync::atomic::Ordering::Acquire;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use flint_gpu::Context;

use super::executor::Item;
use super::{Cpu, Drive, Matched, Queue, Shared};
use crate::device::{Batch, direct, has_passed};
use crate::runtime::locked;
use crate::wait::Room;
use crate::{Gate, Result, Runtime};

/// The proxy is on the stream's critical path, so it yields this long before it naps.
const PROXY_YIELDS_FOR: Duration = Duration::from_millis(5);
/// So long do callers yield, and a proxy among too few CPUs.
const YIELD_FOR: Duration = Duration::from_micros(200);
const SHORTEST_NAP: Duration = Duration::from_micros(50);
const LONGEST_NAP: Duration = Duration::from_millis(1);
/// A nap lengthens a wait by no more than one part in this.
const NAPS_PER_WAIT: u32 = 32;

/// With the direct path on, the queues of [`Queue::on_gpu`].
static FOR_MATCHED: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

impl Queue {
    /// An empty queue whose items take effect in the order of a GPU's stream. All but starts hold
    /// that stream. Its host functions must not call the driver, nor enqueue on a GPU.
    pub fn on_gpu(runtime: &'static Runtime, gate: Gate) -> Self {
        let queue = Self::on(runtime, None, Some(gate));
        if direct::is_on().is_ok_and(|is_on| is_on) {
            let mut all = locked(&FOR_MATCHED);
            all.retain(|other| other.strong_count() > 0);
            all.push(Arc::downgrade(&queue.0));
        }
        queue
    }

    #[inline(always)]
    pub(crate) fn gate(&self) -> Option<&Gate> {
        self.0.gate.as_deref()
    }

    /// The batch for items that are about to be added.
    pub(crate) fn open(&self) -> Result<Batch<'_>> {
        let batch = self.gate().expect("the queue is a GPU's").open()?;
        // After this, adding cannot fail.
        self.adder().map(|_| batch)
    }

    pub(crate) fn close(&self, batch: Batch<'_>) -> Result<()> {
        batch.close(self.0.relay.added())
    }

    /// Runs `add`, which adds items, in a batch of its own.
    #[cold]
    pub(crate) fn together<T>(&self, add: impl FnOnce(&mut Batch<'_>) -> Result<T>) -> Result<T> {
        let mut batch = self.open()?;
        let added = add(&mut batch);
        self.close(batch).and(added)
    }
}

/// The context of the queues for matched requests, if they may go direct and all have the same.
pub(super) fn direct_context() -> Option<&'static Context> {
    let queues = Vec::from_iter(locked(&FOR_MATCHED).iter().filter_map(Weak::upgrade));
    let live = queues.iter().filter(|queue| !queue.is_dropped.load(Acquire));
    let mut contexts = live.filter_map(|queue| queue.gate.as_deref().map(Gate::context));
    contexts.next().filter(|&first| contexts.all(|other| std::ptr::eq(first, other)))
}

impl Drive for Gate {
    #[cold]
    fn start<'a>(
        &self,
        queue: &Queue,
        requests: impl Iterator<Item = &'a Matched> + Clone,
        check: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        queue.together(|batch| {
            check()?;
            let mut direct = requests.clone().filter_map(Matched::direct);
            direct.try_for_each(|direct| direct.check_context(self.context()))?;
            requests.clone().try_for_each(|request| request.start_in(batch))?;
            Cpu.start(queue, requests, || Ok(()))
        })
    }

    #[cold]
    fn wait_all(&self, queue: &Queue) -> Result<()> {
        queue.together(|batch| Cpu.wait_all(queue).map(|()| batch.wait_all()))
    }

    #[cold]
    fn add(&self, queue: &Queue, item: Item) -> Result<()> {
        queue.together(|batch| Cpu.add(queue, item).map(|()| batch.hold()))
    }

    /// After a failure of the GPU no trigger comes, so it asks.
    #[cold]
    fn reach(&self, queue: &Shared, goal: u64) -> Result<()> {
        if queue.relay.is_own_turn() && queue.relay.done() < goal {
            return Err(super::waits_for_itself());
        }
        let pause = Pause::new(queue.runtime, YIELD_FOR);
        while self.released() < goal && !queue.relay.is_own_turn() {
            // The queue may be waiting for what a hook does, and the proxy runs none.
            queue.runtime.run_hooks(queue.lane);
            if pause.take() {
                self.examine()?;
            }
        }
        self.health()
    }

    /// The stream's own work so far counts too.
    #[cold]
    fn drain(&self, queue: &Shared) -> Result<()> {
        let batch = self.open()?;
        let (goal, drain) = (queue.relay.added(), batch.drain()?);
        self.reach(queue, goal)?;
        await_gpu(queue.runtime, || has_passed(&drain.end)).map_err(|error| self.fail(error))?;
        drain.finish();
        Ok(())
    }
}

/// Blocks until a stream has done something.
pub(super) fn await_gpu(
    runtime: &'static Runtime,
    mut is_done: impl FnMut() -> Result<bool>,
) -> Result<()> {
    let pause = Pause::new(runtime, YIELD_FOR);
    while !is_done()? {
        pause.take();
    }
    Ok(())
}

/// The proxy's work, until its queue is dropped and has no items.
pub(super) fn serve(queue: &Arc<Shared>, gate: &Gate) {
    flint_gpu::forbid_on_this_thread();
    let mut turn = queue.relay.try_turn().expect("only the proxy takes the turn");
    while !queue.is_over() {
        let done = queue.relay.done();
        let yield_for = match queue.runtime.room() {
            _ if gate.runs_alone(done) => Duration::ZERO,
            Room::Crowded => YIELD_FOR,
            _ => PROXY_YIELDS_FOR,
        };
        let pause = Pause::new(queue.runtime, yield_for);
        while queue.relay.done() == done && !queue.is_over() {
            if !queue.has_items() {
                if pause.take() {
                    turn.state().entrust();
                    queue.relay.sleep_for_work(|| queue.has_items() || queue.is_over());
                    break;
                }
                continue;
            }
            // In this order, since a stream that a failure has released writes triggers too.
            let goal = gate.triggered();
            if gate.is_broken() {
                turn.take().into_iter().for_each(Item::skip);
                turn.count_done();
            } else if goal > done {
                // The trigger never passes an item that holds the stream, so none waits for this.
                queue.carry_out(&mut turn, goal);
                gate.release(goal);
            } else {
                pause.take();
            }
        }
    }
}

/// Paces a wait for which no bell rings, and keeps the lanes moving meanwhile.
struct Pause {
    runtime: &'static Runtime,
    start: Instant,
    yield_for: Duration,
}

impl Pause {
    fn new(runtime: &'static Runtime, yield_for: Duration) -> Self {
        Self { runtime, start: Instant::now(), yield_for }
    }

    /// Says whether the wait has become a long one.
    fn take(&self) -> bool {
        let (moved, waited) = (self.runtime.help(None), self.start.elapsed());
        let is_long = waited >= self.yield_for;
        match (moved, is_long) {
            (true, _) => {}
            (false, false) => thread::yield_now(),
            (false, true) => {
                thread::sleep((waited / NAPS_PER_WAIT).clamp(SHORTEST_NAP, LONGEST_NAP))
            }
        }
        is_long
    }
}
