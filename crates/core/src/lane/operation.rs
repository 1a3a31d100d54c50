//! The state of one request.
#![forbid(unsafe_code)]

use flint_transport::Ticket;

use super::counted::SharedOrigin;
use super::unexpected::Arrival;
use super::{Hold, Slot};
use crate::buffer::Snapshot;
use crate::buffered::{Deposit, Flush};
use crate::collective::Standing;
use crate::comm::Naming;
use crate::context::Origin;
use crate::device::Images;
use crate::enqueue::Enqueued;
use crate::envelope::Envelope;
use crate::fault::Cause;
use crate::request::Generalised;
use crate::session::Unfinished;
use crate::{Buffer, Error, Rank, Result, SendMode, Status, Tag};

/// In place of a status's bytes. The tag then is the process that has died.
const ENDED_BY_DEATH: usize = usize::MAX - 1;
const ENDED_BY_REVOCATION: usize = usize::MAX - 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Vacant,
    /// Not started, or persistent and between starts.
    Inactive,
    /// A send in its peer's backlog, of which nothing has left.
    Queued,
    /// An eager send of which `position` bytes have left.
    Streaming,
    /// A send that awaits the answer to its offer.
    Offered,
    /// A receive in the posted queue.
    Posted,
    /// The same from any source, while a death is not acknowledged. A wait fails, and leaves it so.
    Suspended,
    /// Matched, with data still to move.
    Matched,
    /// Not a request, but a message that a matched probe has taken.
    Claimed,
    /// Complete when its [`Extra`] says so.
    Watching,
    /// A collective in the hands of the engine, or an active end of a channel.
    Running,
    Complete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Send(SendMode),
    Receive,
    Collective,
    Channel,
}

/// Who ends the operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// The blocking call that made it, so nobody can cancel it.
    Call,
    /// The wait or test that finds it complete.
    Request,
    /// Only freeing it.
    Persistent,
    /// Its completion.
    Nobody,
}

/// What few operations need.
pub(crate) enum Extra {
    /// The bytes that a send reads, and for a buffered send the room that they count against.
    Copy {
        _bytes: Snapshot,
        _deposit: Option<Deposit>,
    },
    /// Of a session's operation that has been given up, around what it had before.
    Abandoned {
        _earlier: Option<Box<Extra>>,
        _unfinished: Unfinished,
    },
    Message(Arrival),
    Exchange {
        send: Slot,
        receive: Slot,
    },
    Enqueued(Enqueued),
    /// Of an operation that a queue starts.
    Entrusted {
        /// Present if the service thread advances it.
        _hold: Option<Hold>,
        /// Present on a GPU's stream, until a wait is enqueued.
        images: Option<Box<Images>>,
    },
    Flush(Flush),
    Collective(Standing),
    /// The number of a channel's end.
    Channel(u32),
    Naming(Naming),
    Generalised(Generalised),
}

/// A send or receive as the caller describes it.
pub(crate) struct Task<'a> {
    pub origin: &'a SharedOrigin,
    pub role: Role,
    pub rank: Rank,
    pub envelope: Envelope,
    pub buffer: Buffer,
}

#[repr(align(64))]
pub(crate) struct Operation {
    pub id: u32,
    pub phase: Phase,
    pub role: Role,
    pub owner: Owner,
    /// Whether a waker waits for its completion.
    pub is_awaited: bool,
    pub rank: Rank,
    /// Of a receive that has matched, this counts the bytes sent, whether or not they fit.
    pub status: Status,
    /// Without one, the operation is complete and owns nothing.
    pub origin: Option<SharedOrigin>,
    pub buffer: Buffer,
    pub envelope: Envelope,
    /// The place in the backlog or the posted queue, the bytes streamed, or a channel's end.
    pub position: u64,
    pub extra: Option<Box<Extra>>,
    pub ticket: Option<Ticket>,
    pub next_free: Option<Slot>,
}

impl Operation {
    pub fn vacant(id: u32) -> Self {
        Self {
            id,
            phase: Phase::Vacant,
            role: Role::Receive,
            owner: Owner::Nobody,
            is_awaited: false,
            rank: Rank::NULL,
            status: Status::EMPTY,
            origin: None,
            next_free: None,
            buffer: Buffer::EMPTY,
            envelope: Envelope { context: 0, process: Envelope::NO_PROCESS, tag: Tag::ANY },
            position: 0,
            extra: None,
            ticket: None,
        }
    }

    #[inline(always)]
    pub(super) fn origin(&self) -> &Origin {
        self.origin.as_ref().expect("an unfinished operation has its origin")
    }

    #[inline(always)]
    pub fn generalised(&self) -> Option<&Generalised> {
        // Every wait asks, and knows the phase already.
        if self.phase != Phase::Watching {
            return None;
        }
        match self.extra.as_deref()? {
            Extra::Generalised(generalised) => Some(generalised),
            _ => None,
        }
    }

    /// Notes the message that this receive has matched.
    #[inline(always)]
    pub fn note_match(&mut self, message: Envelope, bytes: usize) {
        self.status = Status { source: self.rank, tag: message.tag, bytes, cancelled: false };
        if self.rank == Rank::ANY {
            self.status.source = self.origin().rank_of(message.process);
        }
    }

    /// Whether a receive is truncated, or the operation is marked.
    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        self.status.bytes > self.buffer.bytes()
    }

    /// Marks a collective whose [`Standing`] holds a failure, a channel whose other end is gone, or
    /// an operation for which a copy from or to a device has failed.
    pub fn mark_failed(&mut self) {
        self.status.bytes = usize::MAX;
    }

    /// Marks an operation that a fault has ended.
    pub fn mark_ended_by(&mut self, cause: Cause) {
        (self.status.bytes, self.status.tag) = match cause {
            Cause::Death(process) => (ENDED_BY_DEATH, Tag(process as i32)),
            Cause::Revocation => (ENDED_BY_REVOCATION, Tag::ANY),
        };
    }

    fn fault(&self) -> Option<Error> {
        let process = self.status.tag.0 as u32;
        match self.status.bytes {
            ENDED_BY_REVOCATION => Some(Cause::Revocation.into()),
            ENDED_BY_DEATH => {
                let rank = self.origin().group().rank_of(process);
                let source = rank.map_or(Rank::ANY, |rank| Rank(rank as i32));
                Some(
                    Error::from(Cause::Death(process))
                        .with_status(Status { source, ..Status::EMPTY }),
                )
            }
            _ => None,
        }
    }

    /// The result of a complete operation.
    #[inline(always)]
    pub fn outcome(&self) -> Result<Status> {
        if self.has_failed() { Err(self.failure()) } else { Ok(self.status) }
    }

    #[cold]
    fn failure(&self) -> Error {
        let of_device = || self.buffer.device().and_then(|data| data.transit().reported());
        if let Some(error) = self.fault().or_else(of_device) {
            return error.with_origin(self.origin().face.get());
        }
        match self.extra.as_deref() {
            Some(Extra::Collective(Standing { failure: Some(error), .. })) => {
                Error::new(error.class(), error.message()).with_origin(self.origin().face.get())
            }
            Some(Extra::Channel(_)) if self.status.bytes == usize::MAX => {
                let peer = if self.rank == Rank::ANY { self.status.source } else { self.rank };
                Error::of_lost_end(peer).with_origin(self.origin().face.get())
            }
            _ if self.status.bytes == usize::MAX => {
                Error::of_unread_device(self.status.source).with_origin(self.origin().face.get())
            }
            _ => self.origin().truncation(self.status, self.buffer.bytes()),
        }
    }

    #[inline(always)]
    pub fn drop_holdings(&mut self) {
        if self.extra.is_some() || self.buffer.dense_address().is_none() {
            self.drop_rare_holdings();
        }
    }

    #[cold]
    fn drop_rare_holdings(&mut self) {
        (self.extra, self.buffer) = (None, Buffer::EMPTY);
    }
}
