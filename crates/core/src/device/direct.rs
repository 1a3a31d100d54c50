//! The direct path: matched requests whose streams exchange data with no CPU.
//!
//! The requests that were matched with each other are *members*. Each has a counter of its starts in
//! shared memory, and a ring of slots on its device, which the others map.
//!
//! ```text
//! start n    pack into slot n % slots;  own counter = n
//! wait n     for each other member, in any order: its counter >= n;  unpack or reduce from its slot
//! ```
//! A wait depends only on the others' starts, and those never wait, so no order of starts and waits
//! can deadlock. Two slots are enough: whoever has passed wait `n` knows that the others have
//! started `n`, and so are done with slot `n - 1`. A ready send runs one start ahead, with three.
//!
//! The [`counters`] are the host's memory, so that a CPU can end any wait.

mod card;
mod channel;
mod collective;
mod counters;
mod draft;
mod recipe;
mod round;

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};

use flint_gpu::{Context, Event};

pub(crate) use self::card::Card;
pub(crate) use self::channel::{Wish, when_free_to_map};
use self::counters::Counters;
use self::draft::Work;
pub(super) use self::round::{Round, collect, publish};
use super::courier::end_of;
use super::enqueue::read_once;
use crate::runtime::locked;
use crate::{Error, ErrorClass, Rank, Result, Status, settings};

/// Stands for a CPU's queue among the ids of gates.
const NO_GATE: u64 = 0;

/// A request's hold on its route. Dropping it tells the other members that no start will follow.
pub(crate) struct Direct {
    route: Arc<Route>,
    /// What each start gives.
    pub status: Status,
    /// The other end of a channel. The members of a collective are its ranks.
    pub peer: Option<Rank>,
}

struct Route {
    context: &'static Context,
    counters: Counters,
    /// Where streams see the members' counters.
    addresses: Vec<usize>,
    /// How many starts this member may be ahead of the others when a wait ends.
    lead: u64,
    work: Work,
    /// The gate of the last start.
    gate: AtomicU64,
    /// Whether the application's synchronous copies are known to precede those of a CPU's queue.
    is_ordered: AtomicBool,
}

/// The routes whose memory a stream may still use, here or in another process.
static ROUTES: Mutex<Vec<Arc<Route>>> = Mutex::new(Vec::new());

/// Whether `FLINT_GPU_DIRECT` is on.
pub(crate) fn is_on() -> Result<bool> {
    static IS_ON: OnceLock<bool> = OnceLock::new();
    read_once(&IS_ON, &settings::GPU_DIRECT)
}

/// Ends the waits of broken routes once more, since streams overwrite counters, and frees the
/// routes that all members have left. This never calls the driver.
pub(crate) fn tend() {
    let mut routes = locked(&ROUTES);
    let broken = routes.iter().filter(|route| route.counters.is_broken());
    broken.for_each(|route| route.counters.break_off());
    routes.retain(|route| !route.counters.have_all_closed());
}

/// Breaks the routes whose last start went through a gate.
pub(super) fn break_all_of(gate: u64) {
    let routes = locked(&ROUTES);
    let own = routes.iter().filter(|route| route.gate.load(SeqCst) == gate);
    own.for_each(|route| route.counters.break_off());
}

/// Closes all routes, once no queue has items. Says whether no other process will read this one's slots.
pub(crate) fn close_all() -> bool {
    let routes = locked(&ROUTES);
    routes.iter().for_each(|route| route.counters.close());
    routes.iter().all(|route| route.work.packs.is_empty() || route.counters.is_read())
}

impl Direct {
    /// Refuses a queue whose stream's kernels may not reach this request's memory.
    pub fn check_context(&self, context: &Context) -> Result<()> {
        let message = "the request has a direct path in another CUDA context than the queue's \
                       stream; make all queues before matching, or set FLINT_GPU_DIRECT=0";
        let is_same = std::ptr::eq(context, self.route.context);
        is_same.then_some(()).ok_or_else(|| Error::new(ErrorClass::UnsupportedOperation, message))
    }

    /// Start `number` and its wait, which go through a gate.
    pub(super) fn round(&self, gate: u64, number: u64) -> Round {
        self.route.gate.store(gate, SeqCst);
        Round { route: self.route.clone(), number }
    }

    /// Whether the last start was on a CPU's queue, which then has the two calls below to make.
    pub fn is_on_cpu(&self) -> bool {
        self.route.gate.load(Relaxed) == NO_GATE
    }

    /// Enqueues a start on one of Flint's streams.
    pub fn start_from_cpu(&self, number: u64) -> Result<()> {
        let (round, gpu) = (self.round(NO_GATE, number), self.route.context.enter()?);
        if !self.route.is_ordered.load(Relaxed) {
            let all = self.route.work.allocations.iter();
            let unordered = all.filter(|it| !gpu.follow_synchronous_copies(it)).count();
            self.route.is_ordered.store(unordered == 0, Relaxed);
        }
        let stream = gpu.inbound_stream()?;
        // SAFETY: the stream is the context's, and the request has its buffers until the wait.
        let started = unsafe {
            publish(&gpu, stream, &[round]).and_then(|writes| gpu.memory_ops(stream, &writes))
        };
        end_of(&gpu, stream, started).map(drop)
    }

    /// Enqueues a wait there once it need not hold that stream, and gives its end.
    pub fn try_collect_from_cpu(&self, number: u64) -> Result<Option<Event>> {
        let round = self.round(NO_GATE, number);
        if !self.route.counters.have_started(round.threshold()) {
            return Ok(None);
        }
        let gpu = self.route.context.enter()?;
        let stream = gpu.inbound_stream()?;
        // SAFETY: as for the start, and the caller waits for the event.
        end_of(&gpu, stream, unsafe { collect(&gpu, stream, &[round]) }).map(Some)
    }

    /// Notes that a wait is over, and gives its result.
    pub fn finish(&self, number: u64) -> Result<Status> {
        self.route.counters.note_finish(number);
        self.outcome(number)
    }

    /// The result of a wait that is over.
    pub fn outcome(&self, number: u64) -> Result<Status> {
        let missing = self.route.counters.find_missing(number.saturating_sub(self.route.lead));
        match missing {
            None => Ok(self.status),
            Some(_) if self.route.counters.is_broken() => {
                Err(Error::new(ErrorClass::Other, "an earlier start of the request has failed"))
            }
            Some(member) => Err(Error::of_lost_end(self.peer.unwrap_or(Rank(member as i32)))),
        }
    }

    /// Fails this and all later starts, of all members.
    pub fn break_off(&self) {
        self.route.counters.break_off();
    }
}

impl Drop for Direct {
    fn drop(&mut self) {
        self.route.counters.close();
    }
}

impl Error {
    /// For a start of a matched request that another rank will never answer.
    pub(crate) fn of_lost_end(Rank(peer): Rank) -> Self {
        let message = format!(
            "rank {peer} has freed the request that matched this one, or its GPU has failed"
        );
        Self::new(ErrorClass::Other, message)
    }
}
