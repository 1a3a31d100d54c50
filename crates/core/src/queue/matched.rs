//! The requests that a queue starts: ends of channels, and persistent collectives.
//!
//! Enqueueing reads and writes only the atomics here, and never locks a lane.

mod direct;

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::Shared;
use super::gpu::{await_gpu, direct_context};
use crate::device::direct::{Direct, Wish};
use crate::device::{Batch, Shadow};
use crate::lane::{Lane, LaneState, Phase, Slot, Task, Terms};
use crate::runtime::locked;
use crate::stall::Awaited;
use crate::{
    Arguments, Blocks, Buffer, Collective, Comm, Context, Error, ErrorClass, Gate, Pace, Rank,
    Request, Result, SendMode, Status, Tag,
};

/// A persistent operation that is matched once, and that a [`Queue`](crate::Queue) then starts any
/// number of times. Clones are the same request. It is freed when they and its queued starts are gone.
#[derive(Clone)]
pub struct Matched(Arc<Inner>);

struct Inner {
    /// Nothing else knows this request, so its slot stays.
    request: Request,
    lane: &'static Lane,
    /// None for a collective.
    end: Option<u32>,
    /// What stands for its device buffers on a GPU's queue.
    shadow: Option<Arc<Shadow>>,
    /// Set by the match. Such a request's slot is never started.
    direct: OnceLock<Box<Direct>>,
    /// Whether a start was dropped, so that the other ranks are out of step.
    has_given_up: AtomicBool,
    /// Whether the caller has seen the match.
    is_matched: AtomicBool,
    /// Up while a list of requests that holds this one is checked.
    is_listed: AtomicBool,
    /// The queue of the last start. The weak pointer keeps the address from being used again.
    queue: Mutex<Weak<Shared>>,
    queue_address: AtomicUsize,
    /// How many items that queue had with the last start.
    position: AtomicU64,
    starts: AtomicU64,
    finishes: AtomicU64,
}

impl Context {
    /// The sending end of a channel.
    pub fn matched_send(&self, buffer: Buffer, to: Rank, tag: Tag, pace: Pace) -> Result<Matched> {
        self.channel_end(self.send_task(buffer, to, tag, SendMode::Standard)?, Some(pace))
    }

    /// The receiving end of a channel. Wildcards are settled by the match, for good.
    pub fn matched_recv(&self, buffer: Buffer, from: Rank, tag: Tag) -> Result<Matched> {
        self.channel_end(self.receive_task(buffer, from, tag)?, None)
    }

    fn channel_end(&self, task: Task<'_>, pace: Option<Pace>) -> Result<Matched> {
        let shadow = Shadow::of_channel(&task.buffer, pace.is_some())?;
        let mut state = self.lane.lock();
        let (slot, end) = state.create_channel(task, Terms { pace, partitions: None })?;
        Ok(Matched::new(Request::of(slot, &state), self.lane, Some(end), shadow))
    }
}

impl Comm {
    /// A persistent collective for queues. It needs no match. With `FLINT_GPU_DIRECT` on, this waits
    /// for all ranks.
    pub fn matched_collective(&self, arguments: Arguments<'_>) -> Result<Matched> {
        if !self.may_go_direct()? {
            return self.matched_on_host(arguments);
        }
        let (direct, arguments) = self.seek_direct(direct_context(), arguments)?;
        let Some(direct) = direct else { return arguments.lend(|it| self.matched_on_host(it)) };
        // It holds the communicator, and never runs.
        let idle = Arguments::of(Collective::Barrier, Blocks::NONE, Blocks::NONE);
        self.matched_on_host(idle).inspect(|it| _ = it.0.direct.set(direct.into()))
    }

    fn matched_on_host(&self, arguments: Arguments<'_>) -> Result<Matched> {
        let request = self.prepare_collective(arguments)?;
        let shadow =
            request.hold().map(|it| Shadow::of_collective(&it.state.slots[it.slot].buffer))?;
        Ok(Matched::new(request, self.lane, None, shadow))
    }
}

impl Matched {
    fn new(
        request: Request,
        lane: &'static Lane,
        end: Option<u32>,
        shadow: Option<Arc<Shadow>>,
    ) -> Self {
        Self(Arc::new(Inner {
            request,
            lane,
            end,
            shadow,
            direct: OnceLock::new(),
            has_given_up: false.into(),
            is_matched: end.is_none().into(),
            is_listed: false.into(),
            queue: Mutex::default(),
            queue_address: 0.into(),
            position: 0.into(),
            starts: 0.into(),
            finishes: 0.into(),
        }))
    }

    /// Looks for the other end, unless that has begun. Ends with one communicator, peer and tag
    /// pair up in the order of these calls, and no message can come between.
    pub fn begin_match(&self) {
        let (Inner { lane, end: Some(end), .. }, slot) = (&*self.0, self.slot()) else { return };
        let wish =
            direct_context().filter(|_| !self.0.is_matched.load(Relaxed)).and_then(|context| {
                let (state, runtime) = (lane.lock(), lane.runtime);
                let wish = Wish { runtime, context, buffer: state.slots[slot].buffer.clone() };
                state.may_go_direct(*end).then_some(wish)
            });
        match wish {
            Some(wish) => lane.open_direct_channel(*end, wish),
            None => lane.lock().open_channel(*end),
        }
    }

    /// Makes progress once, and says whether the other end has been found.
    pub fn is_matched(&self) -> bool {
        self.0.is_matched.load(Relaxed) || self.0.lane.test(|state| self.see_match(state)).is_some()
    }

    /// Begins to match if need be, and blocks until the other end has too. For a receive, the status
    /// names the sender and its tag.
    pub fn wait_matched(&self) -> Status {
        self.begin_match();
        self.0.lane.look_or_wait(|state| self.see_match(state))
    }

    fn see_match(&self, state: &mut LaneState) -> Option<Status> {
        self.0.end.is_none_or(|end| state.is_joined(end)).then(|| {
            let direct = self.0.end.and_then(|end| state.take_direct(end));
            direct.into_iter().for_each(|direct| _ = self.0.direct.set(direct));
            self.0.is_matched.store(true, Relaxed);
            Status { bytes: 0, ..state.slots[self.slot()].status }
        })
    }

    /// Blocks until the waitall that covers the last start has passed it, and gives that start's
    /// result. A failure in its queue that no wait has given comes first.
    pub fn wait(&self) -> Result<Status> {
        let queue = locked(&self.0.queue).upgrade();
        let (starts, position) = (self.0.starts.load(Relaxed), self.0.position.load(Relaxed));
        if let Some(queue) = &queue {
            self.require_cover(queue)?;
            // In this order, so that the next item is never one behind the waitall.
            while let done = queue.relay.done()
                && self.0.finishes.load(Acquire) < starts
            {
                queue.reach(done.max(position) + 1)?;
            }
            queue.gate.as_deref().map_or(Ok(()), Gate::health)?;
        }
        if let Some(shadow) = self.shadow() {
            await_gpu(self.0.lane.runtime, || shadow.is_stored())?;
        }
        queue.map_or(Ok(()), |queue| queue.take_failure())?;
        if starts == 0 { Ok(Status::EMPTY) } else { self.outcome() }
    }

    /// The result of the last start, for a host function between its waitall and the next start.
    pub fn outcome(&self) -> Result<Status> {
        match self.direct() {
            Some(direct) => direct.outcome(self.0.finishes.load(Acquire)),
            None => self.0.lane.lock().outcome(self.slot()),
        }
    }

    #[inline(always)]
    fn require_cover(&self, queue: &Shared) -> Result<()> {
        if self.0.position.load(Relaxed) > queue.covered.load(Relaxed) {
            return Err(misuse("no waitall has been enqueued since the request's last start"));
        }
        Ok(())
    }

    #[inline(always)]
    fn is_on(&self, queue: &Shared) -> bool {
        self.0.queue_address.load(Relaxed) == std::ptr::from_ref(queue).addr()
    }

    #[inline(always)]
    pub(super) fn check_start(&self, queue: &Shared) -> Result<()> {
        if self.is_on(queue) { self.require_cover(queue) } else { self.check_move() }
    }

    #[cold]
    fn check_move(&self) -> Result<()> {
        self.let_proxy_catch_up();
        if !self.0.is_matched.load(Relaxed) {
            Err(misuse("the request is not matched"))
        } else if self.0.has_given_up.load(Relaxed) {
            Err(misuse("the request's last start was on a GPU stream that has failed"))
        } else if self.0.finishes.load(Acquire) < self.0.starts.load(Relaxed)
            || !self.shadow().map_or(Ok(true), |shadow| shadow.is_stored())?
        {
            Err(misuse("the request's last start, on another queue, is not over"))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub(super) fn list(&self) -> Result<()> {
        if self.0.is_listed.load(Relaxed) {
            return Err(misuse("the request is listed twice"));
        }
        self.0.is_listed.store(true, Relaxed);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn unlist(&self) {
        self.0.is_listed.store(false, Relaxed);
    }

    #[inline(always)]
    pub(super) fn note_start(&self, queue: &Arc<Shared>, position: u64) {
        if !self.is_on(queue) {
            self.move_to(queue);
        }
        self.0.position.store(position, Relaxed);
        self.0.starts.store(self.0.starts.load(Relaxed) + 1, Relaxed);
    }

    #[cold]
    fn move_to(&self, queue: &Arc<Shared>) {
        *locked(&self.0.queue) = Arc::downgrade(queue);
        self.0.queue_address.store(Arc::as_ptr(queue).addr(), Relaxed);
    }

    #[inline(always)]
    pub(super) fn lane(&self) -> &'static Lane {
        self.0.lane
    }

    #[inline(always)]
    fn shadow(&self) -> Option<&Arc<Shadow>> {
        self.0.shadow.as_ref()
    }

    /// Gives a GPU's stream its part in the next start.
    pub(super) fn start_in(&self, batch: &mut Batch<'_>) -> Result<()> {
        if let Some(direct) = self.direct() {
            batch.start_direct(direct, self.0.starts.load(Relaxed) + 1);
            return Ok(());
        }
        if self.0.end.is_none() {
            batch.note_collective();
        }
        let end = self.0.end.filter(|_| self.shadow().is_some());
        batch.start(
            self.shadow(),
            end.map_or(usize::MAX, |it| self.0.lane.lock().promised_bytes(it)),
        )
    }

    /// Tells the other ranks, where it can, that a start will never come.
    #[cold]
    pub(super) fn give_up(&self) {
        self.0.has_given_up.store(true, Relaxed);
        match (self.direct(), self.0.end) {
            (Some(direct), _) => direct.break_off(),
            (None, Some(end)) => self.0.lane.lock().give_up_channel(end),
            (None, None) => {}
        }
    }

    #[inline(always)]
    fn slot(&self) -> Slot {
        Slot::locate(self.0.request.id()).expect("the request exists").1
    }

    /// Starts the request. The lane's channels then need a flush.
    #[inline(always)]
    pub(super) fn start_corked(&self, queue: &Shared) -> Result<()> {
        if let Some(direct) = self.direct() {
            return self.start_direct(direct, queue);
        }
        let (mut state, slot) = (self.0.lane.lock(), self.slot());
        if state.slots[slot].phase != Phase::Inactive {
            return Err(misuse("the request was enqueued on two queues at once"));
        }
        if let Some(shadow) = self.shadow() {
            state.slots[slot].buffer = shadow.buffer(queue.gate.is_some());
        }
        match self.0.end {
            Some(end) => state.start_channel(slot, end),
            None => state.start(slot),
        }
        Ok(())
    }

    /// Whether another rank may be waiting for this one to poll for a request that has started.
    pub(super) fn needs_polling(&self) -> bool {
        let state = self.0.lane.lock();
        self.direct().is_none()
            && !state.is_complete(self.slot())
            && self.0.end.is_none_or(|end| state.holds_up_peer(end))
    }

    #[inline(always)]
    pub(super) fn try_finish(&self) -> Option<Result<()>> {
        if self.direct().is_some() { None } else { self.finish_in(&mut self.0.lane.lock()) }
    }

    #[inline(always)]
    fn finish_in(&self, state: &mut LaneState) -> Option<Result<()>> {
        let slot = self.slot();
        state.is_complete(slot).then(|| state.finish(slot).map(drop))
    }

    #[inline(never)]
    pub(super) fn finish(&self) -> Result<()> {
        if let Some(direct) = self.direct() {
            return self.finish_direct(direct);
        }
        let (lane, finish) = (self.0.lane, |state: &mut LaneState| self.finish_in(state));
        lane.wait_at_once(self.slot(), finish)
            .unwrap_or_else(|| lane.wait_until(Awaited::Request(lane, self.slot()), finish))
    }

    /// Only the executor of the request's queue calls this.
    #[inline(always)]
    pub(super) fn count_finish(&self) {
        self.0.finishes.store(self.0.finishes.load(Relaxed) + 1, Release);
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.request.free().expect("a queue holds a request while it is active");
    }
}

#[cold]
fn misuse(message: &str) -> Error {
    Error::new(ErrorClass::Request, message)
}
