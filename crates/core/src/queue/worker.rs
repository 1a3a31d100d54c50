//! The thread that carries out a queue's items when no caller is waiting for them.
//!
//! Waking a thread costs far more than a short message, so while a queue is in use its worker is not
//! woken: it naps, and looks. It leaves alone a queue whose callers do the work themselves, since it
//! often shares its only core with them.

use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::Shared;
use crate::device::direct;
use crate::runtime::locked;
use crate::wait::Room;
use crate::{Error, ErrorClass, Gate, Result, Runtime};

const SHORTEST_NAP: Duration = Duration::from_micros(50);
const LONGEST_NAP: Duration = Duration::from_millis(1);
/// After this many looks at a queue in which nothing has happened, the worker sleeps.
const IDLE_LOOKS: u32 = 16;
/// With a core to spare, it watches this long for more work before it naps.
const WATCH_FOR: Duration = Duration::from_micros(500);
/// A caller that waits right after enqueueing gets there within this.
const GRACE: Duration = Duration::from_micros(2);

/// The queues that have a worker, or a failure that a wait for one of their requests may yet give.
pub(super) static STAFFED: Mutex<Vec<Arc<Shared>>> = Mutex::new(Vec::new());

#[cold]
pub(super) fn start(queue: &Arc<Shared>) -> Result<()> {
    let (mut staffed, own) = (locked(&STAFFED), queue.clone());
    let refusal =
        |error| Error::new(ErrorClass::Other, format!("cannot start the queue's thread: {error}"));
    if queue.gate.is_some() {
        super::watch::start(queue.runtime).map_err(refusal)?;
    }
    flint_os::process::spawn_without_signals("flint-queue", move || {
        match &own.gate {
            Some(gate) => super::gpu::serve(&own, gate),
            None => work(&own),
        }
        retire(&own);
    })
    .map_err(refusal)?;
    staffed.push(queue.clone());
    queue.has_worker.store(true, Relaxed);
    Ok(())
}

/// Waits until no queue has items, and gives a failure that no wait has given.
pub(crate) fn drain_all() -> Result<()> {
    loop {
        let queues = locked(&STAFFED).clone();
        let mut busy = queues.iter().filter(|queue| queue.is_busy()).peekable();
        if busy.peek().is_none() {
            break;
        }
        // A host function may enqueue more, anywhere.
        busy.try_for_each(|queue| queue.finish())?;
    }
    if let Some(failure) = Gate::stranding() {
        end_job(failure);
    }
    if let Some(runtime) = Runtime::get() {
        // The slots of direct requests go with this process.
        let is_free = || Ok(direct::close_all() || runtime.arena.find_dead().is_some());
        super::gpu::await_gpu(runtime, is_free)?;
    }
    let queues = locked(&STAFFED).clone();
    let failures = queues.iter().filter_map(|queue| queue.take_failure().err());
    let first = failures.reduce(|first, _| first);
    first.map_or(Ok(()), |error| Err(error.about(super::ELSEWHERE)))
}

/// How many workers have nothing to do until the application enqueues more.
pub(crate) fn idle_workers() -> usize {
    let is_idle = |queue: &&Arc<Shared>| {
        !queue.has_items()
            && queue.relay.is_free()
            && !queue.has_loose_ends.load(Relaxed)
            && !queue.is_over()
            && queue.gate.is_none()
    };
    locked(&STAFFED).iter().filter(is_idle).count()
}

/// Other ranks may wait for the items that a GPU's failure has dropped, and so would never finalise.
fn end_job(failure: &Error) -> ! {
    Runtime::abort(1, &format!("enqueued communication cannot finish: {}", failure.message()))
}

impl Shared {
    /// A GPU's failure is known only once a call has reported it.
    pub(super) fn is_busy(&self) -> bool {
        let is_open = |gate: &Gate| !gate.is_broken() && gate.released() < self.relay.added();
        self.gate.as_deref().map_or_else(|| self.has_items(), is_open)
    }

    fn finish(&self) -> Result<()> {
        let reached = self.reach(self.relay.added());
        if let Err(error) = &reached
            && self.gate.as_deref().is_some_and(Gate::is_broken)
        {
            end_job(error);
        }
        reached
    }

    pub(super) fn has_items(&self) -> bool {
        self.relay.done() < self.relay.added()
    }

    fn needs_worker(&self) -> bool {
        self.relay.is_free() && (self.has_items() || self.has_loose_ends.load(Relaxed))
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_dropped.load(Acquire) && !self.has_items()
    }

    /// Carries out all items, and says how many are then done, unless another thread has the turn.
    fn take_turn(&self) -> Option<u64> {
        let mut turn = self.relay.try_turn()?;
        self.carry_out(&mut turn, u64::MAX);
        turn.state().entrust();
        self.has_loose_ends.store(false, Relaxed);
        Some(self.relay.done())
    }

    /// Whether work comes soon that no caller takes. `done` items are done.
    fn watch(&self, done: u64) -> bool {
        let mut until = Instant::now() + WATCH_FOR;
        let mut has_seen_work = false;
        while self.relay.done() == done && self.relay.is_free() {
            let now = Instant::now();
            if now >= until {
                return has_seen_work;
            }
            if !has_seen_work && self.has_items() {
                (has_seen_work, until) = (true, now + GRACE);
            }
            thread::yield_now();
        }
        false
    }
}

fn work(queue: &Shared) {
    let has_spare_core = flint_os::cpus::allowed().len() > 1;
    let (mut seen, mut nap, mut idle_looks) = (0, SHORTEST_NAP, 0);
    while !queue.is_over() {
        let (done, is_needed) = (queue.relay.done(), queue.needs_worker());
        let is_attended = std::mem::replace(&mut seen, done) != done;
        idle_looks = if is_attended { 0 } else { idle_looks + 1 };
        if is_needed
            && !is_attended
            && let Some(done) = queue.take_turn()
        {
            (seen, nap, idle_looks) = (done, SHORTEST_NAP, 0);
            if has_spare_core && queue.runtime.room() == Room::Own && queue.watch(done) {
                continue;
            }
        }
        if idle_looks >= IDLE_LOOKS {
            queue.relay.sleep_for_work(|| queue.needs_worker() || queue.is_over());
            (nap, idle_looks) = (SHORTEST_NAP, 0);
        } else if is_needed && is_attended && nap > SHORTEST_NAP {
            // The caller may have left just now, so look again soon, but not for ever.
            thread::sleep(SHORTEST_NAP);
            if queue.relay.done() != seen {
                thread::sleep(nap);
            }
        } else {
            thread::sleep(nap);
            nap = LONGEST_NAP.min(2 * nap);
        }
    }
}

/// Ends a queue that is dropped and has no items. Nobody can ask how starts went that no waitall
/// covers, so they only keep their requests until they end.
fn retire(queue: &Arc<Shared>) {
    let is_spent = |other: &mut Arc<Shared>| other.is_over() && !other.has_failure.load(Acquire);
    // They are dropped with the list unlocked.
    let _spent: Vec<_> = locked(&STAFFED).extract_if(.., is_spent).collect();
    loop {
        match queue.relay.try_turn() {
            Some(mut turn) => return std::mem::take(turn.state()).wait_all(drop),
            None => thread::yield_now(),
        }
    }
}
