//! The exchange's own sends and receives. One receive takes the batches of all windows, in turn.

use std::mem::MaybeUninit;

use super::Address;
use super::wire::{self, Header};
use crate::envelope::Envelope;
use crate::lane::{Lane, LaneState, Owner, Role, Slot, Task};
use crate::{Buffer, Context, ContextId, Group, Rank, Result, SendMode, Tag};

/// How many empty batches are kept for later.
const MOST_SPARE: usize = 32;
const NO_SLOT: &str = "a window has no request left for its messages";

pub(super) struct Mail {
    /// Of this process alone. Its id serves all batches.
    context: Context,
    /// Absent while a batch is being handled.
    inbox: Option<(Slot, Arrived)>,
    /// The batches that have yet to leave.
    sending: Vec<(Slot, Vec<u8>)>,
    spare: Vec<Vec<u8>>,
    /// For the next operand that travels apart.
    room: Vec<u8>,
}

/// The room of the receive, and what has come into it.
pub(super) struct Arrived(Vec<u8>);

impl Arrived {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Mail {
    pub fn open(lane: &'static Lane) -> Result<Self> {
        let alone = Group::consecutive(lane.runtime.process(), 1);
        let context = Context::new(ContextId::MAIL, alone, 0, lane);
        let mut mail =
            Self { context, inbox: None, sending: Vec::new(), spare: Vec::new(), room: Vec::new() };
        let mut state = lane.lock();
        state.slots.reserve(1)?;
        mail.expect_next(&mut state, Arrived(Vec::with_capacity(wire::BATCH)));
        Ok(mail)
    }

    pub fn is_quiet(&self) -> bool {
        self.sending.is_empty()
    }

    #[inline(always)]
    fn task(&self, role: Role, process: u32, buffer: Buffer) -> Task<'_> {
        let envelope = Envelope { context: self.context.id().0, process, tag: Tag(0) };
        Task { origin: &self.context.origin, role, rank: Rank(0), envelope, buffer }
    }

    /// The next batch, if it has come. The caller passes it to [`expect_next`](Self::expect_next).
    #[inline(always)]
    pub fn take_arrival(&mut self, state: &mut LaneState) -> Option<Arrived> {
        let (slot, mut batch) = self.inbox.take_if(|(slot, _)| state.is_complete(*slot))?;
        let bytes = state.finish(slot).map_or(0, |status| status.bytes);
        // SAFETY: the receive has written so many bytes of the room.
        unsafe { batch.0.set_len(bytes) };
        Some(batch)
    }

    #[inline(always)]
    pub fn expect_next(&mut self, state: &mut LaneState, mut room: Arrived) {
        // SAFETY: the room stays in the inbox, untouched, until the receive is complete.
        let buffer = unsafe { Buffer::contiguous(room.0.as_mut_ptr(), wire::BATCH) };
        let slot =
            state.launch(self.task(Role::Receive, Envelope::ANY_PROCESS, buffer), Owner::Call);
        self.inbox = Some((slot.expect(NO_SLOT), room));
    }

    /// Gives `batch` its header's room, unless it has begun.
    #[inline(always)]
    pub fn begin(&mut self, batch: &mut Vec<u8>) {
        if batch.is_empty() {
            if batch.capacity() == 0 {
                *batch = self.spare.pop().unwrap_or_default();
            }
            batch.extend_from_slice(&[0; Header::LEN]);
        }
    }

    /// Sends a batch, which may be empty, and leaves it so.
    #[inline]
    pub fn send(&mut self, state: &mut LaneState, to: Address<'_>, batch: &mut Vec<u8>, flags: u8) {
        let (comm, (window, sender)) = (&to.site.comm, to.numbers);
        // Accesses may have been dropped, and a peer that knows of no death must not see their epoch end.
        if state.require_living(comm.group()).is_err() {
            return batch.clear();
        }
        self.begin(batch);
        let header = Header { window, sender, rank: comm.rank(), flags };
        batch[..Header::LEN].copy_from_slice(header.encode().as_flattened());
        // SAFETY: the bytes have left when this returns, or else `sending` keeps them.
        let buffer = unsafe { Buffer::contiguous(batch.as_ptr(), batch.len()) };
        let port = comm.ports().process(to.rank).expect("it is a member");
        let task = self.task(Role::Send(SendMode::Standard), port, buffer);
        if !state.send_at_once(task.envelope, &task.buffer) {
            let slot = state.launch(task, Owner::Call).expect(NO_SLOT);
            self.sending.push((slot, std::mem::take(batch)));
        }
        batch.clear();
        if batch.capacity() > wire::INLINE {
            // Memory follows the batches that are open, not the peers.
            self.recycle(std::mem::take(batch));
        }
    }

    pub fn copy_of(&mut self, batch: &[u8]) -> Vec<u8> {
        let mut copy = self.spare.pop().unwrap_or_default();
        copy.extend_from_slice(batch);
        copy
    }

    pub fn recycle(&mut self, batch: Vec<u8>) {
        recycle(&mut self.spare, batch);
    }

    /// `len` bytes of any value.
    pub fn room(&mut self, len: usize) -> Vec<u8> {
        self.room.resize(len, 0);
        std::mem::take(&mut self.room)
    }

    pub fn keep_room(&mut self, room: Vec<u8>) {
        self.room = room;
    }

    /// Ends the sends that are complete, and says whether there were any.
    #[inline(always)]
    pub fn reap(&mut self, state: &mut LaneState) -> bool {
        let before = self.sending.len();
        if before > 0 {
            for (_, batch) in self.sending.extract_if(.., |(slot, _)| has_ended(state, *slot)) {
                recycle(&mut self.spare, batch);
            }
        }
        self.sending.len() < before
    }
}

fn recycle(spare: &mut Vec<Vec<u8>>, mut batch: Vec<u8>) {
    if spare.len() < MOST_SPARE {
        batch.clear();
        spare.push(batch);
    }
}

/// Ends a transfer if it is complete. A receive is truncated only to refuse its data.
#[inline]
pub(super) fn has_ended(state: &mut LaneState, slot: Slot) -> bool {
    state.is_complete(slot).then(|| state.end(slot)).is_some()
}

/// Adds `len` bytes to a batch, all of which `fill` writes.
#[inline(always)]
pub(super) fn append(batch: &mut Vec<u8>, len: usize, fill: impl FnOnce(&mut [MaybeUninit<u8>])) {
    batch.reserve(len);
    fill(&mut batch.spare_capacity_mut()[..len]);
    // SAFETY: every caller passes a read or an update, which writes all of its argument.
    unsafe { batch.set_len(batch.len() + len) };
}

impl Address<'_> {
    /// Starts sending data that travels apart.
    pub fn send_apart(&self, state: &mut LaneState, buffer: Buffer, tag: Tag) -> Slot {
        let task =
            self.site.comm.send_task(buffer, Rank(self.rank as i32), tag, SendMode::Standard);
        task.and_then(|task| state.launch(task, Owner::Call)).expect(NO_SLOT)
    }

    /// Starts receiving such data.
    pub fn receive_apart(&self, state: &mut LaneState, buffer: Buffer, tag: Tag) -> Slot {
        let task = self.site.comm.receive_task(buffer, Rank(self.rank as i32), tag);
        task.and_then(|task| state.launch(task, Owner::Call)).expect(NO_SLOT)
    }
}
