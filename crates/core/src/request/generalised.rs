//! Requests whose work the application does itself.
//!
//! A wait or test that finds one complete leaves it as it is, and says
//! [`Activity::Generalised`](super::Activity). The face then asks the application for the status,
//! and calls [`Request::free`].

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Held, Request, Requests, stale};
use crate::lane::{Extra, Lane, Owner, Phase, Slot};
use crate::{Result, Runtime, Status};

/// What the application does for a generalised request. These run with no lock held.
pub trait Callbacks: Any + Send + Sync {
    /// Whether waits and tests of the request call [`poll`](Self::poll) until it is complete.
    fn is_polled(&self) -> bool {
        false
    }
    /// Advances the work, and perhaps completes the request. A failure ends the wait or test.
    fn poll(&self) -> Result<()> {
        Ok(())
    }
    /// The request has been cancelled.
    fn cancel(&self, is_complete: bool) -> Result<()>;
    /// The request is both complete and freed. This is the last call.
    fn free(&self) -> Result<()>;
}

#[derive(Clone)]
pub(crate) struct Generalised {
    pub is_complete: bool,
    pub callbacks: Arc<dyn Callbacks>,
}

impl Request {
    /// A request that is pending until [`complete`](Self::complete).
    pub fn generalised(runtime: &'static Runtime, callbacks: Arc<dyn Callbacks>) -> Result<Self> {
        let mut state = runtime.lane(0).lock();
        let slot = state.slots.take()?;
        let operation = &mut state.slots[slot];
        (operation.phase, operation.owner) = (Phase::Watching, Owner::Request);
        operation.status = Status::EMPTY;
        runtime.progress.polled_requests.fetch_add(callbacks.is_polled().into(), Relaxed);
        operation.extra =
            Some(Extra::Generalised(Generalised { is_complete: false, callbacks }).into());
        Ok(Self::of(slot, &state))
    }

    /// Completes a generalised request, from any thread. It may have been freed already.
    pub fn complete(self) -> Result<()> {
        let (lane, slot) = Slot::locate(self.0).ok_or_else(stale)?;
        let mut state = lane.lock();
        let operation = &mut state.slots[slot];
        if operation.id != self.0 || operation.phase == Phase::Vacant {
            return Err(stale());
        }
        match operation.extra.as_deref_mut() {
            Some(Extra::Generalised(it)) if !it.is_complete => {
                it.is_complete = true;
                lane.runtime
                    .progress
                    .polled_requests
                    .fetch_sub(it.callbacks.is_polled().into(), Relaxed);
            }
            _ => return Err(state.misuse(slot, "the request is not a pending generalised one")),
        }
        let outcome = if operation.owner == Owner::Nobody {
            Held { lane, state, slot }.free_generalised()
        } else {
            drop(state);
            Ok(())
        };
        // Another thread may be asleep in a wait for it, or for the file that a freed one writes.
        lane.bell.ring();
        outcome
    }

    /// The callbacks of a generalised request.
    pub fn callbacks(self) -> Result<Arc<dyn Callbacks>> {
        let Held { state, slot, .. } = self.hold()?;
        Ok(state.slots[slot].generalised().ok_or_else(stale)?.callbacks.clone())
    }
}

/// Polls those of `requests` that ask for it, and says whether there are any. `lane` is any lane.
#[inline(always)]
pub(super) fn poll_each(lane: &Lane, requests: impl Requests) -> Result<bool> {
    if lane.runtime.progress.polled_requests.load(Relaxed) == 0 {
        return Ok(false);
    }
    requests.flatten().try_fold(false, |any, request| Ok(any | request.poll_if_asked()?))
}

impl Request {
    #[cold]
    fn poll_if_asked(self) -> Result<bool> {
        let callbacks = self.hold().ok().and_then(|Held { state, slot, .. }| {
            let pending = state.slots[slot].generalised().filter(|it| !it.is_complete)?;
            pending.callbacks.is_polled().then(|| pending.callbacks.clone())
        });
        callbacks.map_or_else(|| self.poll_on_gpu(), |callbacks| callbacks.poll().map(|()| true))
    }
}

impl Held {
    /// The id stays good for [`Request::complete`].
    pub(super) fn free_generalised(self) -> Result<()> {
        let Self { mut state, slot, .. } = self;
        let operation = &mut state.slots[slot];
        operation.owner = Owner::Nobody;
        let Some(complete) = operation.generalised().filter(|it| it.is_complete).cloned() else {
            return Ok(());
        };
        operation.extra = None;
        state.slots.release(slot);
        drop(state);
        complete.callbacks.free()
    }
}
