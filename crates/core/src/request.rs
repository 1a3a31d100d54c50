//! Requests, and the calls that complete one or several.
#![forbid(unsafe_code)]

mod generalised;

use flint_os::BiasedGuard;

pub use self::generalised::Callbacks;
pub(crate) use self::generalised::Generalised;
use self::generalised::poll_each;
use crate::lane::{Extra, Lane, LaneState, Owner, Phase, Role, Slot};
use crate::stall::Awaited;
use crate::wait::Interest;
use crate::{Error, ErrorClass, Result, SendMode, Status};

/// The id of a nonblocking or persistent operation. Using a stale one is an error, never unsound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request(u32);

/// What a wait, or a test that succeeds, finds.
#[must_use]
pub struct Finished {
    /// The operation's result; for an inactive request, the empty status.
    pub outcome: Result<Status>,
    /// Whether the request is gone. A persistent one stays, and so does an invalid id.
    pub released: bool,
    /// What there was to finish.
    pub activity: Activity,
}

/// What a request that is not pending has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Nothing: it is inactive or invalid.
    None,
    /// One of the library's operations.
    Operation,
    /// The application's own work. The request stays until [`Request::free`], and its status is
    /// the application's to give.
    Generalised,
}

/// How far a request is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Persistent, and not started.
    Inactive,
    /// Started, and not complete.
    Pending,
    /// A wait would return at once.
    Complete,
}

/// What a search for a complete request among several finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Any {
    /// The index of the first complete one.
    Complete(usize),
    /// Some are active, and none is complete.
    Pending,
    /// None is active.
    Inactive,
}

/// A valid request, with its lane locked.
pub(crate) struct Held {
    pub lane: &'static Lane,
    pub state: BiasedGuard<'static, LaneState>,
    pub slot: Slot,
}

impl Request {
    /// The request with this id. Whether there is one shows on use.
    #[inline(always)]
    pub fn from_id(id: u32) -> Self {
        Self(id)
    }

    /// The id, which has 31 bits.
    #[inline(always)]
    pub fn id(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub(crate) fn of(slot: Slot, state: &LaneState) -> Self {
        Self(state.slots[slot].id)
    }

    #[inline(always)]
    pub(crate) fn hold(self) -> Result<Held> {
        let (lane, slot) = Slot::locate(self.0).ok_or_else(stale)?;
        let state = lane.lock();
        self.state_in(&state, slot).or_else(complete_if_suspended)?;
        Ok(Held { lane, state, slot })
    }

    #[inline(always)]
    pub(crate) fn state_in(self, state: &LaneState, slot: Slot) -> Result<State> {
        let operation = &state.slots[slot];
        match operation.phase {
            _ if operation.id != self.0 => Err(stale()),
            Phase::Complete => Ok(State::Complete),
            Phase::Vacant | Phase::Claimed => Err(stale()),
            _ if matches!(operation.owner, Owner::Call | Owner::Nobody) => Err(stale()),
            Phase::Inactive => Ok(State::Inactive),
            Phase::Suspended => Err(state.suspension(slot)),
            _ => Ok(if state.is_complete(slot) { State::Complete } else { State::Pending }),
        }
    }

    /// Finishes the request unless it is pending.
    #[inline(always)]
    fn try_finish(self, state: &mut LaneState, slot: Slot) -> Option<Finished> {
        match self.state_in(state, slot) {
            Ok(State::Complete) if state.slots[slot].generalised().is_some() => {
                Some(Finished::staying(Ok(Status::EMPTY), Activity::Generalised))
            }
            Ok(State::Complete) => {
                let released = state.slots[slot].owner != Owner::Persistent;
                Some(Finished {
                    outcome: state.finish(slot),
                    released,
                    activity: Activity::Operation,
                })
            }
            Ok(State::Pending) => None,
            Ok(State::Inactive) => Some(Finished::staying(Ok(Status::EMPTY), Activity::None)),
            Err(error) => Some(Finished::staying(Err(error), Activity::None)),
        }
    }

    /// Blocks until the request is complete or inactive, and finishes it.
    #[inline(always)]
    pub fn wait(self) -> Finished {
        let Some((lane, slot)) = Slot::locate(self.0) else { return Finished::stale() };
        let finished = self.try_finish(&mut lane.lock(), slot);
        finished.unwrap_or_else(|| self.wait_slowly(lane, slot))
    }

    #[inline(never)]
    fn wait_slowly(self, lane: &Lane, slot: Slot) -> Finished {
        if let Some(finished) = lane.wait_at_once(slot, |state| self.try_finish(state, slot)) {
            return finished;
        }
        let awaited = lane.lock().awaited_item(slot);
        if let Some((stream, position)) = awaited
            && let Err(error) = stream.queue().reach(position)
        {
            return Finished::staying(Err(error), Activity::None);
        }
        let alone = [Some(self)].into_iter();
        let polled = poll_each(lane, alone.clone());
        if let Err(error) = polled.and_then(|any| any.then(|| wait_any(alone)).transpose()) {
            return Finished::staying(Err(error), Activity::None);
        }
        lane.wait_until(Awaited::Request(lane, slot), |state| self.try_finish(state, slot))
    }

    /// Makes progress once, and finishes the request unless it is pending.
    pub fn test(self) -> Option<Finished> {
        let Some((lane, slot)) = Slot::locate(self.0) else { return Some(Finished::stale()) };
        if let Err(error) = poll_each(lane, [Some(self)].into_iter()) {
            return Some(Finished::staying(Err(error), Activity::None));
        }
        lane.test(|state| self.try_finish(state, slot))
    }

    /// How far the request is. Makes no progress.
    #[inline]
    pub fn state(self) -> Result<State> {
        let (lane, slot) = Slot::locate(self.0).ok_or_else(stale)?;
        self.state_in(&lane.lock(), slot).or_else(complete_if_suspended)
    }

    /// What [`wait`](Self::wait) would give, unless the request is pending. Makes no progress, and
    /// leaves the request as it is.
    pub fn peek(self) -> Option<Finished> {
        let Ok(Held { mut state, slot, .. }) = self.hold() else { return Some(Finished::stale()) };
        if state.is_complete(slot) && state.slots[slot].generalised().is_none() {
            return Some(Finished::staying(state.outcome(slot), Activity::Operation));
        }
        self.try_finish(&mut state, slot)
    }

    /// Starts an inactive persistent request.
    #[inline]
    pub fn start(self) -> Result<()> {
        let Held { lane, mut state, slot } = self.hold()?;
        let operation = &state.slots[slot];
        match (operation.phase, operation.role) {
            (Phase::Inactive, Role::Send(SendMode::Buffered)) => {
                drop(state);
                return self.start_buffered(lane);
            }
            (Phase::Inactive, Role::Send(SendMode::Standard)) => state.restart_send(slot),
            (Phase::Inactive, _) => state.start(slot),
            _ => return Err(state.misuse(slot, "the request is active or not persistent")),
        }
        Ok(())
    }

    #[cold]
    fn start_buffered(self, lane: &Lane) -> Result<()> {
        let Held { state, slot, .. } = self.hold()?;
        let (buffer, origin) =
            (state.slots[slot].buffer.clone(), state.slots[slot].origin.as_ref());
        let face = origin.and_then(|origin| origin.face.get().cloned());
        drop(state);
        let buffer = buffer.readable().map_err(|error| error.with_origin(face.as_ref()))?;
        lane.runtime.retry_with_progress(|| {
            let Held { mut state, slot, .. } = self.hold()?;
            state.deposit_for(slot, buffer.clone())?;
            state.start(slot);
            Ok(())
        })
    }

    /// Cancels the operation if it has had no effect yet. Its status tells; it still needs a wait.
    pub fn cancel(self) -> Result<()> {
        let Held { mut state, slot, .. } = self.hold()?;
        if state.slots[slot].phase == Phase::Inactive {
            return Err(state.misuse(slot, "the persistent request is not active"));
        }
        if let Some(generalised) = state.slots[slot].generalised().cloned() {
            drop(state);
            return generalised.callbacks.cancel(generalised.is_complete);
        }
        state.refuse_running(slot)?;
        // A message that has arrived wins, as it would have on any earlier call.
        state.poll();
        state.cancel(slot)
    }

    /// Gives the request up. An operation that is under way goes on.
    pub fn free(self) -> Result<()> {
        let mut held = self.hold()?;
        if held.state.slots[held.slot].generalised().is_some() {
            return held.free_generalised();
        }
        held.state.refuse_running(held.slot)?;
        if held.state.awaits_store(held.slot) {
            let message =
                "an enqueued receive into device memory needs a wait, and cannot be freed";
            return Err(held.state.misuse(held.slot, message));
        }
        held.state.abandon(held.slot);
        drop(held.state);
        held.lane.advance_copies();
        Ok(())
    }
}

impl Finished {
    #[inline(always)]
    fn staying(outcome: Result<Status>, activity: Activity) -> Self {
        Self { outcome, released: false, activity }
    }

    #[cold]
    fn stale() -> Self {
        Self::staying(Err(stale()), Activity::None)
    }
}

/// A wait for a suspended receive returns at once too, with this error.
#[cold]
fn complete_if_suspended(error: Error) -> Result<State> {
    if error.class() == ErrorClass::ProcFailedPending { Ok(State::Complete) } else { Err(error) }
}

#[cold]
fn stale() -> Error {
    Error::new(ErrorClass::Request, "the request was completed, was freed or never existed")
}

impl LaneState {
    fn refuse_running(&self, slot: Slot) -> Result<()> {
        let request = &self.slots[slot];
        if request.phase == Phase::Running
            || matches!(request.extra.as_deref(), Some(Extra::Naming(_)))
        {
            let message =
                "an active collective or partitioned request cannot be cancelled or freed";
            return Err(self.misuse(slot, message));
        }
        Ok(())
    }

    #[cold]
    fn misuse(&self, slot: Slot, message: &str) -> Error {
        self.blame(slot, Error::new(ErrorClass::Request, message))
    }

    /// Makes an error one of a request's communicator.
    #[cold]
    pub(crate) fn blame(&self, slot: Slot, error: Error) -> Error {
        error.with_origin(self.slots[slot].origin.as_ref().and_then(|origin| origin.face.get()))
    }
}

impl Lane {
    /// Asks `ready` after [`LaneState::await_at_once`], which only a lane's sole user may do.
    #[inline(always)]
    pub(crate) fn wait_at_once<T>(
        &self,
        slot: Slot,
        ready: impl FnOnce(&mut LaneState) -> Option<T>,
    ) -> Option<T> {
        let mut state = self.lock_if_favoured()?;
        state.await_at_once(slot);
        ready(&mut state)
    }

    /// Finishes the operation of a blocking call.
    #[inline(always)]
    pub(crate) fn wait_for(&self, slot: Slot) -> Result<Status> {
        self.look_or_await(Awaited::Request(self, slot), |state| {
            state.is_complete(slot).then(|| state.finish(slot))
        })
    }
}

/// Finishes `requests` in order, as [`Request::wait`] would, for as long as that needs no wait and
/// finds no error. `finished` gets each one's place, status, and whether it is gone; it must not
/// call back into this crate. Returns their number. This takes one lock for all of them.
#[inline(always)]
pub fn finish_complete(
    requests: impl Iterator<Item = Request> + Clone,
    mut finished: impl FnMut(usize, Status, bool),
) -> usize {
    let Some(lane) = first_lane(requests.clone().map(Some).take(1)) else { return 0 };
    let (mut state, mut count) = (lane.lock(), 0);
    for Request(id) in requests {
        let Some((_, slot)) = Slot::locate(id).filter(|found| std::ptr::eq(found.0, lane)) else {
            break;
        };
        let operation = &state.slots[slot];
        if operation.id != id || operation.phase != Phase::Complete || operation.has_failed() {
            break;
        }
        finished(count, operation.status, operation.owner != Owner::Persistent);
        state.end(slot);
        count += 1;
    }
    count
}

/// Several requests, with holes where a caller's array has null handles.
pub trait Requests: Iterator<Item = Option<Request>> + Clone {}
impl<T: Iterator<Item = Option<Request>> + Clone> Requests for T {}

/// Blocks until a request is complete, and returns the first such index, or `None` if none is
/// active. Like the other calls here it finishes nothing: [`Request::wait`] then does, at once.
pub fn wait_any(requests: impl Requests) -> Result<Option<usize>> {
    let found = match (find_any(requests.clone())?, first_lane(requests.clone())) {
        (Any::Pending, Some(lane)) => {
            let interest = interest_in(lane, requests.clone())?;
            lane.runtime.wait_with(interest, || settled_any(lane, requests.clone()))?
        }
        (found, _) => found,
    };
    Ok(if let Any::Complete(index) = found { Some(index) } else { None })
}

/// Makes progress once, and looks for a complete request.
pub fn test_any(requests: impl Requests) -> Result<Any> {
    let Some(lane) = first_lane(requests.clone()) else { return find_any(requests) };
    lane.test_unlocked(|| settled_any(lane, requests)).unwrap_or(Ok(Any::Pending))
}

/// Makes progress once, and says whether no request is pending.
pub fn test_all(requests: impl Requests) -> Result<bool> {
    let none_pending = || {
        let mut states = requests.clone().flatten().map(Request::state);
        let obstacle = states.find(|state| !matches!(state, Ok(State::Complete | State::Inactive)));
        obstacle.transpose().map(|pending| pending.is_none())
    };
    let Some(lane) = first_lane(requests.clone()) else { return none_pending() };
    poll_each(lane, requests.clone())?;
    let settled = || Some(none_pending()).filter(|answer| !matches!(answer, Ok(false)));
    lane.test_unlocked(settled).unwrap_or(Ok(false))
}

#[inline(always)]
fn first_lane(requests: impl Requests) -> Option<&'static Lane> {
    requests.flatten().find_map(|request| Some(Slot::locate(request.0)?.0))
}

fn interest_in(first: &Lane, requests: impl Requests) -> Result<Interest<'_>> {
    let mut lanes = requests.clone().flatten().filter_map(|request| Slot::locate(request.0));
    Ok(match poll_each(first, requests)? {
        true => Interest::Unannounced(first),
        false if lanes.all(|(lane, _)| std::ptr::eq(lane, first)) => Interest::Lane(first),
        false => Interest::AnyLane(Some(first)),
    })
}

fn settled_any(first: &Lane, requests: impl Requests) -> Option<Result<Any>> {
    let found = poll_each(first, requests.clone()).and_then(|_| find_any(requests));
    Some(found).filter(|found| !matches!(found, Ok(Any::Pending)))
}

fn find_any(requests: impl Requests) -> Result<Any> {
    let mut found = Any::Inactive;
    for (index, request) in requests.enumerate() {
        match request.map(Request::state).transpose()? {
            Some(State::Complete) => return Ok(Any::Complete(index)),
            Some(State::Pending) => found = Any::Pending,
            Some(State::Inactive) | None => {}
        }
    }
    Ok(found)
}
