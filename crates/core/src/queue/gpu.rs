//! Queues that a GPU's stream drives through a [`Gate`].
//!
//! Every enqueue is part of a [`Batch`]. Only the queue's own thread, the *proxy*, carries items out,
//! and it never calls the driver, which might stall behind the stream that waits for it.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::executor::Item;
use super::{Matched, Queue, Shared};
use crate::device::{Batch, has_passed};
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

impl Queue {
    /// An empty queue whose items take effect in the order of a GPU's stream. All but starts hold
    /// that stream. Its host functions must not call the driver, nor enqueue on a GPU.
    pub fn on_gpu(runtime: &'static Runtime, gate: Gate) -> Self {
        Self::on(runtime, None, Some(gate))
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

    #[cold]
    pub(super) fn add_holding(&self, item: Item) -> Result<()> {
        self.together(|batch| self.adder().map(|mut adder| (adder.add(item), batch.hold()).1))
    }

    /// Here a request that the device can serve alone would enqueue its own work, and add no item.
    #[cold]
    pub(super) fn start_on_gpu<'a>(
        &self,
        requests: impl Iterator<Item = &'a Matched> + Clone,
    ) -> Result<()> {
        self.together(|batch| {
            self.check_starts(requests.clone())?;
            for request in requests.clone() {
                if let Some(shadow) = request.shadow() {
                    batch.start(shadow, request.promised_bytes())?;
                }
            }
            let mut adder = self.adder()?;
            requests.for_each(|request| self.add_start(&mut adder, request));
            Ok(())
        })
    }

    #[cold]
    pub(super) fn wait_all_on_gpu(&self) -> Result<()> {
        self.together(|batch| self.add_wait_all().map(|()| batch.wait_all()))
    }

    /// Blocks until all items are done, and the stream has done all its work so far.
    #[cold]
    pub(super) fn drain(&self, gate: &Gate) -> Result<()> {
        let batch = gate.open()?;
        let (goal, drain) = (self.0.relay.added(), batch.drain()?);
        self.0.await_proxy(gate, goal)?;
        await_gpu(self.0.runtime, || has_passed(&drain.end)).map_err(|error| gate.fail(error))?;
        drain.finish();
        Ok(())
    }
}

impl Shared {
    /// Blocks until `goal` items are done. After a failure of the GPU no trigger comes, so it asks.
    #[cold]
    pub(super) fn await_proxy(&self, gate: &Gate, goal: u64) -> Result<()> {
        if self.relay.is_own_turn() && self.relay.done() < goal {
            return Err(super::waits_for_itself());
        }
        let pause = Pause::new(self.runtime, YIELD_FOR);
        while gate.released() < goal && !self.relay.is_own_turn() {
            // The queue may be waiting for what a hook does, and the proxy runs none.
            self.runtime.run_hooks(self.lane);
            if pause.take() {
                gate.examine()?;
            }
        }
        gate.health()
    }
}

/// Blocks until a stream has done something.
pub(super) fn await_gpu(
    runtime: &'static Runtime,
    is_done: impl Fn() -> Result<bool>,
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
        let is_crowded = queue.runtime.room() == Room::Crowded;
        let pause =
            Pause::new(queue.runtime, if is_crowded { YIELD_FOR } else { PROXY_YIELDS_FOR });
        let done = queue.relay.done();
        while queue.relay.done() == done && !queue.is_over() {
            if !queue.has_items() {
                if pause.take() {
                    turn.state().entrust();
                    queue.relay.sleep_for_work(|| queue.has_items() || queue.is_over());
                    break;
                }
            } else if gate.is_broken() {
                turn.take().into_iter().for_each(Item::skip);
                turn.count_done();
            } else if let goal = gate.triggered()
                && goal > done
            {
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
