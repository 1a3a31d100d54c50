//! Making, starting, finishing, cancelling and abandoning operations.

use super::operation::{Extra, Operation, Owner, Phase, Role, Task};
use super::outbound::send_at_once;
use super::unexpected::Arrival;
use super::{LaneState, SharedOrigin, Slot};
use crate::buffer::Snapshot;
use crate::buffered::Deposit;
use crate::envelope::Envelope;
use crate::{Buffer, Context, Request, Result, SendMode, Status};

impl LaneState {
    /// An inactive operation.
    #[inline(always)]
    pub fn create(&mut self, task: Task<'_>, owner: Owner) -> Result<Slot> {
        let slot = self.slots.take()?;
        let origin = task.origin.share(&mut self.slots);
        let operation = &mut self.slots[slot];
        (operation.phase, operation.role, operation.owner) = (Phase::Inactive, task.role, owner);
        (operation.rank, operation.envelope) = (task.rank, task.envelope);
        // A vacant operation owns nothing.
        operation.origin = Some(origin);
        std::mem::forget(std::mem::replace(&mut operation.buffer, task.buffer));
        Ok(slot)
    }

    /// A complete request, if one is at hand and `send` then succeeds.
    #[inline(always)]
    pub fn request_if_sent(&mut self, send: impl FnOnce(&mut Self) -> bool) -> Option<Request> {
        let slot = self.slots.next()?;
        if !send(self) {
            return None;
        }
        self.slots.take_next(slot);
        let operation = &mut self.slots[slot];
        (operation.phase, operation.owner) = (Phase::Complete, Owner::Request);
        operation.status = Status::EMPTY;
        Some(Request::of(slot, self))
    }

    /// A request that is complete when `watched` is.
    pub fn create_watcher(&mut self, context: &Context, watched: Extra) -> Result<Slot> {
        let slot = self.create_holder(context, Phase::Watching, watched)?;
        self.slots[slot].status = Status::EMPTY;
        Ok(slot)
    }

    /// A slot that holds a claimed message.
    pub fn create_message(
        &mut self,
        context: &Context,
        message: Envelope,
        arrival: Arrival,
    ) -> Result<Slot> {
        let slot = self.create_holder(context, Phase::Claimed, Extra::Message(arrival))?;
        self.slots[slot].envelope = message;
        Ok(slot)
    }

    fn create_holder(&mut self, context: &Context, phase: Phase, extra: Extra) -> Result<Slot> {
        let nothing = context.receive_task(Buffer::EMPTY, crate::Rank::ANY, crate::Tag::ANY)?;
        let slot = self.create(nothing, Owner::Request)?;
        (self.slots[slot].phase, self.slots[slot].extra) = (phase, Some(extra.into()));
        Ok(slot)
    }

    /// Creates and starts a send that is not buffered, or a receive.
    #[inline(always)]
    pub fn launch(&mut self, task: Task<'_>, owner: Owner) -> Result<Slot> {
        let (role, envelope) = (task.role, task.envelope);
        let slot = self.create(task, owner)?;
        self.start_as(slot, role, envelope);
        Ok(slot)
    }

    /// Like [`launch`](Self::launch) for a send that reads `snapshot` instead of its own buffer.
    pub fn launch_copy(
        &mut self,
        task: &Task<'_>,
        snapshot: Snapshot,
        deposit: Option<Deposit>,
    ) -> Result<Slot> {
        self.create_copy(task, snapshot, deposit).inspect(|&slot| self.start(slot))
    }

    fn create_copy(
        &mut self,
        task: &Task<'_>,
        snapshot: Snapshot,
        deposit: Option<Deposit>,
    ) -> Result<Slot> {
        // SAFETY: the operation only sends it, and owns the snapshot until its slot is released.
        let buffer = unsafe { snapshot.buffer() };
        let task = Task { buffer, role: Role::Send(SendMode::Standard), ..*task };
        let slot = self.create(task, Owner::Request)?;
        self.slots[slot].extra = Some(Extra::Copy { _bytes: snapshot, _deposit: deposit }.into());
        Ok(slot)
    }

    /// Starts an inactive operation. A buffered send must have been dealt with, and is complete.
    #[inline(always)]
    pub fn start(&mut self, slot: Slot) {
        self.start_as(slot, self.slots[slot].role, self.slots[slot].envelope);
    }

    /// The envelope comes apart from its operation, since one wide load of fields that have just
    /// been stored waits until they reach the cache.
    #[inline(always)]
    fn start_as(&mut self, slot: Slot, role: Role, envelope: Envelope) {
        let operation = &mut self.slots[slot];
        let has_peer = envelope.process != Envelope::NO_PROCESS;
        match role {
            Role::Receive if has_peer => self.start_receive(slot, envelope),
            Role::Receive => {
                (operation.phase, operation.status) = (Phase::Complete, Status::FROM_NULL);
                self.refuse_if_hopeless(slot);
            }
            Role::Collective => self.restart_collective(slot),
            Role::Channel => self.restart_channel(slot),
            Role::Send(mode) => {
                (operation.phase, operation.status) = (Phase::Complete, Status::EMPTY);
                if has_peer && mode != SendMode::Buffered {
                    self.start_send(slot);
                } else {
                    self.refuse_if_hopeless(slot);
                }
            }
        }
    }

    /// Like [`start`](Self::start) for a persistent standard send, which is often complete at once.
    #[inline(always)]
    pub fn restart_send(&mut self, slot: Slot) {
        let Self { endpoint, slots, credit_window, .. } = self;
        let send = &mut slots[slot];
        if send_at_once(endpoint, *credit_window, send.envelope, &send.buffer) {
            (send.phase, send.status) = (Phase::Complete, Status::EMPTY);
        } else {
            self.start(slot);
        }
    }

    /// Buffers the message of a persistent buffered send, given a readable form of its buffer.
    pub fn deposit_for(&mut self, slot: Slot, buffer: Buffer) -> Result<()> {
        self.with_task(slot, |state, task| {
            if task.is_buffered() { state.deposit(&Task { buffer, ..*task }) } else { Ok(()) }
        })
    }

    /// Runs `action` on the description of an unfinished operation.
    fn with_task<T>(&mut self, slot: Slot, action: impl FnOnce(&mut Self, &Task<'_>) -> T) -> T {
        let origin =
            self.slots[slot].origin.take().expect("an unfinished operation has its origin");
        let Operation { role, rank, envelope, ref buffer, .. } = self.slots[slot];
        let task = Task { origin: &origin, role, rank, envelope, buffer: buffer.clone() };
        let result = action(self, &task);
        self.slots[slot].origin = Some(origin);
        result
    }

    /// Whether a started operation is complete.
    #[inline(always)]
    pub fn is_complete(&self, slot: Slot) -> bool {
        let phase = self.slots[slot].phase;
        phase == Phase::Complete || phase == Phase::Watching && self.has_seen_the_end(slot)
    }

    #[cold]
    fn has_seen_the_end(&self, watcher: Slot) -> bool {
        match self.slots[watcher].extra.as_deref() {
            Some(Extra::Flush(flush)) => flush.is_done(),
            Some(Extra::Generalised(generalised)) => generalised.is_complete,
            Some(Extra::Naming(naming)) => {
                let is_complete = naming.parts.iter().rev().all(|&part| self.is_complete(part));
                is_complete.then(|| naming.deliver()).is_some()
            }
            _ => {
                self.parts(watcher).all(|part| self.is_complete(part))
                    && !self.awaits_store(watcher)
            }
        }
    }

    /// The receive and the send of an exchange, or an enqueued operation, and else nothing.
    pub fn parts(&self, slot: Slot) -> impl Iterator<Item = Slot> + use<> {
        let parts = match self.slots[slot].extra.as_deref() {
            Some(&Extra::Exchange { send, receive }) => [Some(receive), Some(send)],
            Some(Extra::Enqueued(enqueued)) => [Some(enqueued.part), None],
            _ => [None, None],
        };
        parts.into_iter().flatten()
    }

    /// The result of a complete operation, which stays as it is.
    pub fn outcome(&self, slot: Slot) -> Result<Status> {
        let of_name = match self.slots[slot].extra.as_deref() {
            Some(Extra::Naming(naming)) => &naming.parts[..],
            _ => &[],
        };
        let mut parts = self.parts(slot).chain(of_name.iter().copied());
        let failed = parts.find(|&part| self.slots[part].has_failed());
        self.slots[failed.or(self.parts(slot).next()).unwrap_or(slot)].outcome()
    }

    /// The result of a complete operation, which ends, or becomes inactive if it is persistent.
    #[inline(always)]
    pub fn finish(&mut self, slot: Slot) -> Result<Status> {
        let operation = &mut self.slots[slot];
        if operation.phase == Phase::Watching {
            return self.finish_watcher(slot);
        }
        let outcome = operation.outcome();
        self.end(slot);
        outcome
    }

    /// Like [`finish`](Self::finish) for an operation in [`Phase::Complete`], without its result.
    #[inline(always)]
    pub fn end(&mut self, slot: Slot) {
        if self.slots[slot].owner == Owner::Persistent {
            self.slots[slot].phase = Phase::Inactive;
        } else {
            self.slots.release(slot);
        }
    }

    #[cold]
    fn finish_watcher(&mut self, slot: Slot) -> Result<Status> {
        let outcome = self.outcome(slot);
        let outcome = outcome.and_then(|status| self.take_queue_failure(slot).map(|()| status));
        if let Some(Extra::Naming(naming)) = self.slots[slot].extra.as_deref_mut() {
            std::mem::take(&mut naming.parts).into_iter().for_each(|part| self.abandon(part));
        }
        self.abandon(slot);
        outcome
    }

    /// The sends and receives of `origin` that have started and are not complete.
    pub fn under_way_in(&self, origin: &SharedOrigin) -> Vec<Slot> {
        if origin.is_sole(&self.slots) {
            return Vec::new();
        }
        self.slots.all().filter(|&slot| self.is_under_way_in(slot, origin)).collect()
    }

    pub fn is_under_way_in(&self, slot: Slot, origin: &SharedOrigin) -> bool {
        use Phase::{Matched, Offered, Posted, Queued, Streaming, Suspended};
        let Operation { phase, origin: ref own, .. } = self.slots[slot];
        matches!(phase, Queued | Streaming | Offered | Posted | Suspended | Matched)
            && own.as_deref().is_some_and(|own| std::ptr::eq(own, &**origin))
    }

    /// Gives an operation up. One that is under way goes on, and ends with its completion.
    pub fn abandon(&mut self, slot: Slot) {
        self.slots.wake_if_awaited(slot);
        self.orphan_if_unfired(slot);
        self.parts(slot).for_each(|part| self.abandon(part));
        if let Some(Extra::Collective(standing)) = self.slots[slot].extra.as_deref_mut() {
            let standing = std::mem::take(standing);
            self.dismiss(standing);
        }
        self.end_of(slot).into_iter().for_each(|end| self.close_channel(end));
        let operation = &mut self.slots[slot];
        if matches!(operation.phase, Phase::Inactive | Phase::Watching | Phase::Complete) {
            return self.slots.release(slot);
        }
        operation.owner = Owner::Nobody;
        if let Some(session) = operation.origin.as_ref().and_then(|origin| origin.session()) {
            let (_earlier, _unfinished) = (operation.extra.take(), session.note_unfinished());
            operation.extra = Some(Extra::Abandoned { _earlier, _unfinished }.into());
        }
        if operation.role != Role::Receive {
            self.hold();
        }
        self.slots.revoke_id(slot);
    }

    /// Completes an operation as cancelled if it has had no effect yet, and else leaves it alone.
    pub fn cancel(&mut self, slot: Slot) -> Result<()> {
        if let Some(&Extra::Exchange { send, receive }) = self.slots[slot].extra.as_deref() {
            // The status is the receive's, so the send must go on unless that says "cancelled".
            let is_posted = self.slots[receive].phase == Phase::Posted;
            return if is_posted { self.cancel(receive).and(self.cancel(send)) } else { Ok(()) };
        }
        if let Some(part) = self.orphan_if_unfired(slot) {
            self.slots[part].envelope.process = Envelope::NO_PROCESS;
        } else if let Some(part) = self.parts(slot).next() {
            return self.cancel(part);
        } else if self.withdraw_receive(slot) {
            self.slots.complete_receive(slot);
        } else if self.withdraw_send(slot) {
            self.complete_send(slot);
        } else if self.slots[slot].phase == Phase::Streaming {
            return self.complete_from_copy(slot);
        } else {
            return Ok(());
        }
        self.slots[slot].status = Status { cancelled: true, ..Status::EMPTY };
        // Another thread may be asleep in a wait for it.
        self.ring();
        Ok(())
    }

    /// Completes a half-sent message without its receiver: a copy of it goes on instead.
    fn complete_from_copy(&mut self, slot: Slot) -> Result<()> {
        let snapshot = Snapshot::of(&self.slots[slot].buffer)?;
        let heir = self.with_task(slot, |state, task| state.create_copy(task, snapshot, None))?;
        self.replace_stream(slot, heir);
        self.abandon(heir);
        self.complete_send(slot);
        self.ring();
        Ok(())
    }
}
