//! Items that any thread adds, and that one thread at a time carries out in order.
//!
//! Whoever gets the [`Turn`] carries them out: a worker that exists for that, or a thread that would
//! otherwise wait for the worker. Adding an item costs no fence, and a system call only if the worker
//! sleeps. The two bells make up for the missing fences as every [`Doorbell`] does.

use std::cell::UnsafeCell;
use std::collections::VecDeque;
use std::time::Duration;

use crate::sync::Ordering::{Acquire, Relaxed, Release, SeqCst};
use crate::sync::{AtomicU64, AtomicUsize, fence, light_fence, thread_id};
use crate::{BiasedGuard, BiasedLock, Doorbell};

/// A list keeps room for this many items when it is empty.
const KEPT: usize = 1 << 20;

/// A list of `T`, and a state `S` that goes with the turn.
pub struct Relay<T, S> {
    adding: Apart<Adding<T>>,
    doing: Apart<Doing<T, S>>,
    bells: Apart<Bells>,
}

#[repr(align(128))]
struct Apart<T>(T);

struct Adding<T> {
    items: BiasedLock<VecDeque<T>>,
    /// Written under the lock.
    added: AtomicU64,
}

struct Doing<T, S> {
    /// The thread that has the turn, or 0.
    holder: AtomicUsize,
    done: AtomicU64,
    /// Items that are older than those being added. Guarded by `holder`, like the state.
    taken: UnsafeCell<(VecDeque<T>, S)>,
}

#[derive(Default)]
struct Bells {
    /// Rings when an item is added or a turn ends.
    worker: Doorbell,
    /// Rings when a turn ends or `done` reaches the goal.
    waiters: Doorbell,
    /// The complement of the least count of done items that a sleeper waits for, or 0.
    goal: AtomicU64,
}

// SAFETY: `holder` admits one thread at a time to `taken`.
unsafe impl<T: Send, S: Send> Sync for Relay<T, S> {}

/// The right to add items.
pub struct Adder<'a, T> {
    items: BiasedGuard<'a, VecDeque<T>>,
    added: &'a AtomicU64,
    worker: &'a Doorbell,
}

/// The right to carry items out.
pub struct Turn<'a, T, S>(&'a Relay<T, S>);

impl<T, S> Relay<T, S> {
    /// An empty relay.
    pub fn new(state: S) -> Self {
        let (holder, done) = Default::default();
        let items = BiasedLock::new(VecDeque::new());
        Self {
            adding: Apart(Adding { items, added: AtomicU64::default() }),
            doing: Apart(Doing { holder, done, taken: UnsafeCell::new((VecDeque::new(), state)) }),
            bells: Apart(Bells::default()),
        }
    }

    /// Keeps other adders out until it is dropped.
    #[inline(always)]
    pub fn adder(&self) -> Adder<'_, T> {
        let Adding { items, added } = &self.adding.0;
        Adder { items: items.lock(), added, worker: &self.bells.0.worker }
    }

    /// How many items have been added.
    #[inline(always)]
    pub fn added(&self) -> u64 {
        self.adding.0.added.load(Acquire)
    }

    /// How many items have been carried out. Pairs with the release in [`Turn::count_done`].
    #[inline(always)]
    pub fn done(&self) -> u64 {
        self.doing.0.done.load(Acquire)
    }

    /// The turn, unless a thread has it.
    #[inline(always)]
    pub fn try_turn(&self) -> Option<Turn<'_, T, S>> {
        let holder = &self.doing.0.holder;
        let is_won =
            self.is_free() && holder.compare_exchange(0, thread_id(), Acquire, Relaxed).is_ok();
        is_won.then(|| Turn(self))
    }

    /// Whether no thread has the turn.
    #[inline(always)]
    pub fn is_free(&self) -> bool {
        self.doing.0.holder.load(Relaxed) == 0
    }

    /// Whether the calling thread has the turn.
    pub fn is_own_turn(&self) -> bool {
        self.doing.0.holder.load(Relaxed) == thread_id()
    }

    /// For the worker: sleeps until an item is added or a turn ends, unless `has_work`.
    pub fn sleep_for_work(&self, has_work: impl Fn() -> bool) {
        let mut alarm = self.bells.0.worker.arm();
        while !has_work() && !alarm.sleep() {}
    }

    /// Ends the worker's sleep, for news that its `has_work` will see.
    pub fn wake_worker(&self) {
        self.bells.0.worker.ring();
    }

    /// Sleeps until `goal` items are done, the turn is free or about `limit` has passed. May return early.
    pub fn sleep_for_goal(&self, goal: u64, limit: Duration) {
        let Bells { waiters, goal: least, .. } = &self.bells.0;
        // If the goal is wiped before this sleep, the ring that follows finds the bell armed.
        let mut alarm = waiters.arm();
        least.fetch_max(!goal, Release);
        fence(SeqCst);
        let is_stuck = || self.done() < goal && !self.is_free();
        // An alarm's first sleep is a short one.
        let _ = (0..2).any(|_| !is_stuck() || alarm.sleep_at_most(limit));
    }
}

impl<T> Adder<'_, T> {
    /// Adds an item, and says how many there have been with it.
    #[inline(always)]
    pub fn add(&mut self, item: T) -> u64 {
        let count = self.added.load(Relaxed) + 1;
        self.items.push_back(item);
        self.added.store(count, Release);
        count
    }
}

impl<T> Drop for Adder<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.worker.ring();
    }
}

impl<T, S> Turn<'_, T, S> {
    #[inline(always)]
    fn taken(&mut self) -> &mut (VecDeque<T>, S) {
        // SAFETY: this is the only turn, and it is borrowed exclusively.
        unsafe { &mut *self.0.doing.0.taken.get() }
    }

    /// The state.
    #[inline(always)]
    pub fn state(&mut self) -> &mut S {
        &mut self.taken().1
    }

    /// The oldest item. Call [`count_done`](Self::count_done) when it has been carried out.
    #[inline(always)]
    pub fn take(&mut self) -> Option<T> {
        let relay = self.0;
        let (taken, _) = self.taken();
        if taken.is_empty() && relay.added() > relay.doing.0.done.load(Relaxed) {
            // The two lists swap their room, so a steady flow allocates nothing.
            taken.shrink_to(KEPT);
            std::mem::swap(taken, &mut relay.adding.0.items.lock());
        }
        taken.pop_front()
    }

    /// Counts an item as done, and says how many are.
    #[inline(always)]
    pub fn count_done(&mut self) -> u64 {
        let (done, bells) = (&self.0.doing.0.done, &self.0.bells.0);
        let count = done.load(Relaxed) + 1;
        done.store(count, Release);
        light_fence();
        if !bells.goal.load(Relaxed) <= count {
            bells.goal.swap(0, Acquire);
            bells.waiters.ring();
        }
        count
    }
}

impl<T, S> Drop for Turn<'_, T, S> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.doing.0.holder.store(0, Release);
        self.0.bells.0.waiters.ring();
        self.0.bells.0.worker.ring();
    }
}

#[cfg(all(test, loom))]
mod model {
    use loom::sync::Arc;

    use super::*;

    /// The state is the last item, in a cell that loom watches.
    type Numbers = Relay<u64, loom::cell::Cell<u64>>;

    fn carry_out(relay: &Numbers, goal: u64) {
        let Some(mut turn) = relay.try_turn() else { return };
        while let Some(item) = (relay.done() < goal).then(|| turn.take()).flatten() {
            assert_eq!(turn.state().replace(item) + 1, item);
            turn.count_done();
        }
    }

    fn start_worker(items: u64) -> (Arc<Numbers>, loom::thread::JoinHandle<()>) {
        let relay = Arc::new(Numbers::new(loom::cell::Cell::new(0)));
        let shared = relay.clone();
        let worker = loom::thread::spawn(move || {
            while shared.done() < items {
                shared.sleep_for_work(|| {
                    shared.done() == items || shared.is_free() && shared.added() > shared.done()
                });
                carry_out(&shared, u64::MAX);
                loom::thread::yield_now();
            }
        });
        (relay, worker)
    }

    #[test]
    fn an_item_wakes_the_worker() {
        crate::sync::model(2, || {
            let (relay, worker) = start_worker(2);
            (1..=2).for_each(|item| _ = relay.adder().add(item));
            worker.join().unwrap();
        });
    }

    #[test]
    fn a_waiter_takes_the_turn_or_is_woken_and_leaves_the_rest_to_the_worker() {
        crate::sync::model(2, || {
            let (relay, worker) = start_worker(2);
            (1..=2).for_each(|item| _ = relay.adder().add(item));
            while relay.done() < 1 {
                carry_out(&relay, 1);
                relay.sleep_for_goal(1, Duration::MAX);
                loom::thread::yield_now();
            }
            worker.join().unwrap();
        });
    }
}
