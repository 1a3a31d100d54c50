//! Probes, and the messages that matched probes take.
#![forbid(unsafe_code)]

use crate::envelope::Envelope;
use crate::lane::{Extra, LaneState, Phase, Slot};
use crate::stall::Awaited;
use crate::{Buffer, Context, Error, ErrorClass, Rank, Request, Result, Status, Tag};

/// A message that only its holder can receive. It is an id, like a [`Request`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message(u32);

/// What a matched probe found. There is no message from `MPI_PROC_NULL`.
type Claim = (Option<Message>, Status);

impl Context {
    /// Waits for a message that a receive with these arguments would match.
    pub fn probe(&self, from: Rank, tag: Tag) -> Result<Status> {
        let pattern = self.pattern(from, tag)?;
        self.lane.look_or_await(Awaited::Probe(self, from, pattern), |state| {
            self.look(state, from, pattern).transpose()
        })
    }

    /// Looks once for such a message.
    pub fn iprobe(&self, from: Rank, tag: Tag) -> Result<Option<Status>> {
        let pattern = self.pattern(from, tag)?;
        self.lane.test(|state| self.look(state, from, pattern).transpose()).transpose()
    }

    /// Like [`probe`](Self::probe), and takes the message. There is none from `MPI_PROC_NULL`.
    pub fn mprobe(&self, from: Rank, tag: Tag) -> Result<Claim> {
        let pattern = self.pattern(from, tag)?;
        self.lane.look_or_await(Awaited::Probe(self, from, pattern), |state| {
            self.claim(state, from, pattern).transpose()
        })
    }

    /// Like [`iprobe`](Self::iprobe), and takes the message.
    pub fn improbe(&self, from: Rank, tag: Tag) -> Result<Option<Claim>> {
        let pattern = self.pattern(from, tag)?;
        self.lane.test(|state| self.claim(state, from, pattern).transpose()).transpose()
    }

    /// Like [`improbe`](Self::improbe) with no poll, for a wait that polls itself.
    pub(crate) fn claim_arrived(&self, from: Rank, tag: Tag) -> Result<Option<Claim>> {
        self.claim(&mut self.lane.lock(), from, self.pattern(from, tag)?)
    }

    fn look(&self, state: &mut LaneState, from: Rank, pattern: Envelope) -> Result<Option<Status>> {
        state.look_unless_hopeless((pattern, &self.origin), |state| {
            if from == Rank::NULL {
                return Ok(Some(Status::FROM_NULL));
            }
            Ok(state.probe(pattern).map(|(message, len)| self.origin.status(from, message, len)))
        })
    }

    fn claim(&self, state: &mut LaneState, from: Rank, pattern: Envelope) -> Result<Option<Claim>> {
        state.look_unless_hopeless((pattern, &self.origin), |state| self.take(state, from, pattern))
    }

    fn take(&self, state: &mut LaneState, from: Rank, pattern: Envelope) -> Result<Option<Claim>> {
        if from == Rank::NULL {
            return Ok(Some((None, Status::FROM_NULL)));
        }
        state.slots.reserve(1)?;
        let Some((message, arrival)) = state.claim(pattern) else { return Ok(None) };
        let status = self.origin.status(from, message, arrival.bytes());
        let slot = state.create_message(self, message, arrival)?;
        Ok(Some((Some(Message(state.slots[slot].id)), status)))
    }
}

impl Message {
    /// The message with this id. Whether there is one shows on use.
    pub fn from_id(id: u32) -> Self {
        Self(id)
    }

    /// The id, which has 31 bits.
    pub fn id(self) -> u32 {
        self.0
    }

    /// Receives the message.
    pub fn recv(self, buffer: Buffer) -> Result<Status> {
        self.irecv(buffer)?.wait().outcome
    }

    /// Starts receiving the message, whose id is stale from then on.
    pub fn irecv(self, buffer: Buffer) -> Result<Request> {
        let stale = || Error::new(ErrorClass::Request, "the message was received or never existed");
        let (lane, slot) = Slot::locate(self.0).ok_or_else(stale)?;
        let mut state = lane.lock();
        let receive = &mut state.slots[slot];
        let is_claimed = receive.id == self.0 && receive.phase == Phase::Claimed;
        let Some(Extra::Message(arrival)) =
            receive.extra.take_if(|_| is_claimed).map(|extra| *extra)
        else {
            return Err(stale());
        };
        receive.buffer = buffer;
        let message = receive.envelope;
        state.slots.revoke_id(slot);
        state.deliver(slot, message, arrival);
        Ok(Request::of(slot, &state))
    }
}
