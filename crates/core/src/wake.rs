//! Wakes the tasks that await requests, so that a request can be a future under any executor.
//!
//! An awaited operation is marked, and its completion moves its waker to a list. One thread, started
//! on first use, makes progress while any waker is registered, and runs those on the list. It waits
//! as the application's threads do, so it sleeps when nothing moves.
//!
//! The table's lock comes after a lane's. Wakers are the application's code, so they are cloned,
//! run and dropped with neither held.
#![forbid(unsafe_code)]

use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::task::Waker;
use std::thread::{self, Thread};

use rustc_hash::FxHashMap;

use crate::lane::{Extra, LaneState, Phase, Slot, Slots};
use crate::request::{Held, State};
use crate::runtime::locked;
use crate::{Request, Runtime};

static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);
/// Whether the thread has reason to lock the table. Written only under that lock.
static HAS_NEWS: AtomicBool = AtomicBool::new(false);
/// One more than the index of the lane that a task has just left to the thread, or 0.
static LEFT_LANE: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
struct Table {
    /// By the id of a marked operation.
    marked: FxHashMap<u32, Waker>,
    /// By the id of a request that only asking shows to be complete, such as a generalised one.
    asked: FxHashMap<u32, Waker>,
    due: Vec<Waker>,
}

impl Request {
    /// Wakes `waker` once this request is no longer pending, in place of any earlier waker. The
    /// library makes progress meanwhile, with no call from the application.
    ///
    /// The wake-up may come at once, or early. Then [`test`](Self::test), and call this again.
    pub fn wake_when_complete(self, waker: &Waker) {
        let waker = waker.clone();
        let held = self.hold().ok();
        let is_pending =
            |it: &Held| self.state_in(&it.state, it.slot).is_ok_and(|it| it == State::Pending);
        let Some(Held { lane, mut state, slot }) = held.filter(is_pending) else {
            return waker.wake();
        };
        let mut table = locked(&TABLE);
        let earlier = match state.holding_up(slot) {
            Some(part) => {
                state.slots[part].is_awaited = true;
                table.marked.insert(state.slots[part].id, waker)
            }
            None => {
                HAS_NEWS.store(true, Relaxed);
                table.asked.insert(self.id(), waker)
            }
        };
        drop((table, state));
        LEFT_LANE.store(lane.index + 1, Relaxed);
        if earlier.is_none() {
            alert(lane.runtime);
        }
    }
}

impl LaneState {
    /// An operation that must complete before this pending request can, if it has any.
    fn holding_up(&self, slot: Slot) -> Option<Slot> {
        let is_pending = |&part: &Slot| !self.is_complete(part);
        match self.slots[slot].extra.as_deref() {
            _ if self.slots[slot].phase != Phase::Watching => Some(slot),
            Some(&Extra::Exchange { send, receive }) => {
                [receive, send].into_iter().find(is_pending)
            }
            Some(Extra::Naming(naming)) => naming.parts.iter().copied().find(is_pending),
            _ => None,
        }
    }
}

impl Slots {
    /// Completes an operation that a call other than the one that started it may have seen pending.
    /// One on a device may stay pending for its copies, and is then completed again.
    #[inline(always)]
    pub fn complete(&mut self, slot: Slot) {
        if self[slot].buffer.is_on_device() && self.hold_back(slot) {
            return;
        }
        self[slot].phase = Phase::Complete;
        self.wake_if_awaited(slot);
    }

    /// Call this before a pending operation completes or loses its id.
    #[inline(always)]
    pub fn wake_if_awaited(&mut self, slot: Slot) {
        if self[slot].is_awaited {
            self.wake(slot);
        }
    }

    #[cold]
    #[inline(never)]
    fn wake(&mut self, slot: Slot) {
        self[slot].is_awaited = false;
        let mut table = locked(&TABLE);
        let waker = table.marked.remove(&self[slot].id);
        table.due.extend(waker);
        HAS_NEWS.store(true, Relaxed);
        drop(table);
        Runtime::get().expect("a request has a runtime").doorbell().ring();
    }
}

/// Has the thread look at a new request, whether it is parked or asleep in its wait.
fn alert(runtime: &'static Runtime) {
    static THREAD: OnceLock<Thread> = OnceLock::new();
    let start = || {
        let thread = flint_os::process::spawn_without_signals("flint-wake", move || serve(runtime));
        thread.expect("cannot start the thread that wakes futures").thread().clone()
    };
    THREAD.get_or_init(start).unpark();
    runtime.doorbell().ring();
}

fn serve(runtime: &'static Runtime) {
    loop {
        while locked(&TABLE).is_empty() {
            thread::park();
        }
        for waker in runtime.wait_until(|| take_due(runtime)) {
            // The other tasks must not hang for one executor's fault. Dropping the payload could
            // panic again.
            std::mem::forget(catch_unwind(AssertUnwindSafe(|| waker.wake())));
        }
    }
}

fn take_due(runtime: &'static Runtime) -> Option<Vec<Waker>> {
    // A waiter polls the lanes that it held last, and the others only after a while.
    if LEFT_LANE.load(Relaxed) > 0 {
        drop(runtime.lane(LEFT_LANE.swap(0, Relaxed) - 1).visit());
    }
    if !HAS_NEWS.load(Relaxed) {
        return None;
    }
    let mut asked: Vec<u32> = locked(&TABLE).asked.keys().copied().collect();
    asked.retain(|&id| !matches!(Request::from_id(id).state(), Ok(State::Pending)));
    let table = &mut *locked(&TABLE);
    table.due.extend(asked.iter().filter_map(|id| table.asked.remove(id)));
    HAS_NEWS.store(!table.asked.is_empty(), Relaxed);
    Some(take(&mut table.due)).filter(|due| !due.is_empty())
}

impl Table {
    fn is_empty(&self) -> bool {
        self.marked.is_empty() && self.asked.is_empty() && self.due.is_empty()
    }
}
