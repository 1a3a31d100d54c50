//! Calls that take effect when a stream's queue reaches them, and are then matched like any other.
#![deny(unsafe_code)]

mod gpu;

use self::gpu::Polled;
pub use self::gpu::Waits;
use crate::collective::OwnedArguments;
use crate::device::{Batch, Images};
use crate::lane::{Extra, LaneState, Owner, Phase, Slot, Task};
use crate::request::{Held, State};
use crate::{
    Arguments, Buffer, Comm, Error, ErrorClass, Queue, Rank, Request, Result, SendMode, Status,
    Stream, Tag,
};

/// What the request of an enqueued send or receive holds.
pub(crate) struct Enqueued {
    /// The operation, which is inactive until the queue starts it.
    pub part: Slot,
    /// How many items the queue had with that start.
    position: u64,
    /// Present on a GPU's stream.
    polled: Option<Polled>,
}

impl Comm {
    /// Enqueues a send on this communicator's stream. It holds later items back until it is complete.
    pub fn send_enqueue(&self, buffer: Buffer, to: Rank, tag: Tag) -> Result<()> {
        self.address(to, tag)?;
        if let Some(queue) = self.gpu_queue() {
            return self.send_on_gpu(queue, buffer, to, tag);
        }
        self.enqueue(move |comm| comm.send(buffer, to, tag, SendMode::Standard))
    }

    /// Enqueues a receive, which holds later items back until it is complete and `report` has run.
    pub fn recv_enqueue(
        &self,
        buffer: Buffer,
        from: Rank,
        tag: Tag,
        report: impl FnOnce(&Result<Status>) + Send + 'static,
    ) -> Result<()> {
        self.pattern(from, tag)?;
        if let Some(queue) = self.gpu_queue() {
            return self.recv_on_gpu(queue, (buffer, from, tag), report);
        }
        self.enqueue(move |comm| reported(comm.recv(buffer, from, tag), report))
    }

    /// Enqueues a collective, which holds later items back until it is complete. Enqueued collectives
    /// have their own sequence, so all members must use this form.
    pub fn collective_enqueue(&self, arguments: Arguments<'_>) -> Result<()> {
        if let Some(queue) = self.gpu_queue() {
            return self.collective_on_gpu(queue, arguments);
        }
        let owned = OwnedArguments::of(arguments)?;
        self.enqueue(move |comm| owned.lend(|arguments| comm.collective(arguments)))
    }

    /// Enqueues the start of a send.
    pub fn isend_enqueue(&self, buffer: Buffer, to: Rank, tag: Tag) -> Result<Request> {
        self.start_enqueue(self.send_task(buffer, to, tag, SendMode::Standard)?)
    }

    /// Enqueues the start of a receive.
    pub fn irecv_enqueue(&self, buffer: Buffer, from: Rank, tag: Tag) -> Result<Request> {
        self.start_enqueue(self.receive_task(buffer, from, tag)?)
    }

    fn own_stream(&self) -> Result<&Stream> {
        self.stream(0).ok_or_else(no_stream)
    }

    #[inline]
    fn gpu_queue(&self) -> Option<&Queue> {
        self.stream(0).map(Stream::queue).filter(|queue| queue.gate().is_some())
    }

    fn enqueue(&self, call: impl FnOnce(&Self) -> Result<()> + Send + 'static) -> Result<()> {
        let (queue, deputy) = (self.own_stream()?.queue(), self.deputy().clone());
        queue.call(move || call(&deputy))
    }

    fn start_enqueue(&self, task: Task<'_>) -> Result<Request> {
        match self.own_stream()?.queue() {
            queue if queue.gate().is_some() => self.start_on_gpu(queue, task),
            queue => self.add_start(queue, task, None),
        }
    }

    fn add_start(
        &self,
        queue: &Queue,
        task: Task<'_>,
        batch: Option<&mut Batch<'_>>,
    ) -> Result<Request> {
        let lane = self.lane;
        // The request may be freed before it starts, and then nothing else waits for it.
        let unfinished = task.origin.session().map(crate::Session::note_unfinished);
        let mut state = lane.lock();
        state.slots.reserve(2)?;
        let part = state.create(task, Owner::Request)?;
        let enqueued = queue.call_at(move || {
            lane.lock().fire(part);
            drop(unfinished);
            // Another thread may be asleep in a wait for it.
            lane.bell.ring();
            Ok(())
        });
        let position = enqueued.inspect_err(|_| state.abandon(part))?;
        let polled = batch.map(|batch| {
            let images = Some(batch.lend().into());
            state.slots[part].extra = Some(Extra::Entrusted { _hold: None, images }.into());
            Polled::new(lane.runtime)
        });
        let slot =
            state.create_watcher(self, Extra::Enqueued(Enqueued { part, position, polled }))?;
        Ok(Request::of(slot, &state))
    }
}

impl Request {
    /// Enqueues a wait on the stream of the request's communicator, and gives the request up. It
    /// holds later items back until the request is complete and `report` has run.
    pub fn wait_enqueue(self, report: impl FnOnce(&Result<Status>) + Send + 'static) -> Result<()> {
        Waits::enqueue(Some(self), |waits| waits.add(self, report))
    }

    /// Gives the images that the request's operation has on a GPU's stream.
    fn add_wait(
        self,
        report: impl FnOnce(&Result<Status>) + Send + 'static,
    ) -> Result<Option<Box<Images>>> {
        let Held { mut state, slot, .. } = self.hold()?;
        let request = &state.slots[slot];
        if request.owner == Owner::Persistent || request.generalised().is_some() {
            let message = "a wait for a persistent or generalised request cannot be enqueued";
            return Err(state.blame(slot, Error::new(ErrorClass::Request, message)));
        }
        let Some(stream) = state.stream_of(slot).cloned() else {
            // A short send is complete at once, and does not remember its communicator.
            if self.state_in(&state, slot)? != State::Complete {
                return Err(state.blame(slot, no_stream()));
            }
            drop(state);
            return reported(self.wait().outcome, report).map(|()| None);
        };
        let (lane, awaited) = (stream.lane(), state.enqueued(slot).map_or(slot, |it| it.part));
        stream.queue().call_at(move || reported(lane.wait_for(awaited), report))?;
        state.slots[awaited].owner = Owner::Call;
        if state.slots[slot].extra.take_if(|it| matches!(**it, Extra::Enqueued(_))).is_some() {
            state.abandon(slot);
        }
        Ok(state.take_images(awaited))
    }
}

impl LaneState {
    #[inline(always)]
    fn enqueued(&self, slot: Slot) -> Option<&Enqueued> {
        match self.slots[slot].extra.as_deref()? {
            Extra::Enqueued(enqueued) => Some(enqueued),
            _ => None,
        }
    }

    fn stream_of(&self, slot: Slot) -> Option<&Stream> {
        self.slots[slot].origin.as_ref()?.stream.as_ref()
    }

    #[inline(always)]
    fn unfired(&self, slot: Slot) -> Option<&Enqueued> {
        self.enqueued(slot).filter(|it| self.slots[it.part].phase == Phase::Inactive)
    }

    /// The stream, and the position in its queue, that a request waits for before it even starts.
    #[inline(always)]
    pub(crate) fn awaited_item(&self, slot: Slot) -> Option<(Stream, u64)> {
        self.unfired(slot).and_then(|it| Some((self.stream_of(slot)?.clone(), it.position)))
    }

    fn fire(&mut self, part: Slot) {
        let owner = std::mem::replace(&mut self.slots[part].owner, Owner::Request);
        self.start(part);
        // A wait that is enqueued already will poll, but perhaps only after a long host function.
        if !self.is_complete(part) && (owner != Owner::Call || self.may_hold_up_peer(part)) {
            self.hold_until_released(part);
        }
        if owner == Owner::Nobody {
            self.abandon(part);
        }
    }

    /// Leaves the operation of a request to its queue alone, and gives it, if that has yet to start it.
    pub(crate) fn orphan_if_unfired(&mut self, slot: Slot) -> Option<Slot> {
        let part = self.unfired(slot)?.part;
        (self.slots[part].owner, self.slots[slot].extra) = (Owner::Nobody, None);
        Some(part)
    }

    /// For the request of an enqueued operation, a failure in its queue that no wait has given.
    pub(crate) fn take_queue_failure(&self, slot: Slot) -> Result<()> {
        let stream = self.enqueued(slot).and(self.stream_of(slot));
        let outcome = stream.map_or(Ok(()), |stream| stream.queue().take_failure());
        outcome.map_err(|error| self.blame(slot, error))
    }
}

fn reported(outcome: Result<Status>, report: impl FnOnce(&Result<Status>)) -> Result<()> {
    report(&outcome);
    outcome.map(drop)
}

#[cold]
fn no_stream() -> Error {
    let message = "this process has no stream on the communicator, so there is no queue";
    Error::new(ErrorClass::Other, message)
}
