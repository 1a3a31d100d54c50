//! A space of messages among a group, on one lane.
#![forbid(unsafe_code)]

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use flint_transport::port;

use crate::envelope::Envelope;
use crate::lane::{Lane, OwnedOrigin};
use crate::{Error, ErrorClass, Group, Rank, Result, SendBuffer, Session, Status, Stream, Tag};

/// What a face keeps with a communicator, and gets back with the errors of its requests.
pub type Face = Arc<dyn Any + Send + Sync>;

/// Names a communicator on all its members, none of which ever uses it for another. Communicators
/// with no member in common may have the same.
///
/// It is a number, over the index of the sender's stream, over a bit that is set for the hidden
/// context. That index is 0 but for messages between the streams of a multiplex communicator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextId(pub u64);

impl ContextId {
    pub(crate) const WORLD: Self = Self::numbered(0);
    pub(crate) const SELF: Self = Self::numbered(1);
    /// Where processes with no common communicator agree on one.
    pub(crate) const MEETING: Self = Self::numbered(2);
    /// Of windows' batches and of knocks at ports, which any process may send. It has no members whose
    /// deaths could end it.
    pub(crate) const MAIL: Self = Self(Self::MEETING.0 | 1);
    /// Of the notes of a [`Sideline`](crate::Sideline): stamped, though a meeting has no collectives.
    pub(crate) const SIDELINE: Self = Self(Self::MEETING.0 | 1 << 2 | 1);
    /// Of a duplicate that still waits for its id.
    pub(crate) const UNNAMED: Self = Self::numbered(3);
    /// How many numbers those take.
    pub(crate) const RESERVED: u64 = 4;
    const STREAM_BITS: u32 = 11;
    pub(crate) const NUMBER_BITS: u32 = 63 - Self::STREAM_BITS;
    /// In a pattern, the index that stands for any of the sender's streams.
    pub(crate) const ANY_STREAM: usize = (1 << Self::STREAM_BITS) - 1;
    const STAMPS: u64 = Self::ANY_STREAM as u64 >> 1;

    pub(crate) const fn numbered(number: u64) -> Self {
        Self(number << (Self::STREAM_BITS + 1))
    }

    /// The id whose number is `steps` higher.
    #[inline(always)]
    pub(crate) fn plus(self, steps: usize) -> Self {
        Self(self.0 + Self::numbered(steps as u64).0)
    }

    /// This id with another index of the sender's stream.
    #[inline(always)]
    pub(crate) fn sent_from(self, index: usize) -> Self {
        debug_assert!(index <= Self::ANY_STREAM);
        Self(self.0 & !((Self::ANY_STREAM as u64) << 1) | (index as u64) << 1)
    }

    pub(crate) fn is_hidden(self) -> bool {
        self.0 & 1 != 0
    }

    pub(crate) fn hidden(self) -> Self {
        Self(self.0 | 1)
    }

    pub(crate) fn number(self) -> u64 {
        self.0 >> (Self::STREAM_BITS + 1)
    }

    /// A hidden context with the stamp of one collective, which takes all but the lowest bit of the
    /// stream's index.
    pub(crate) fn stamped(self, stamp: u64) -> Self {
        debug_assert!(self.unstamped() == (self, None) && stamp < Self::STAMPS);
        Self(self.0 | stamp << 2)
    }

    /// Undoes [`stamped`](Self::stamped).
    pub(crate) fn unstamped(self) -> (Self, Option<u64>) {
        let stamp = Some(self.0 >> 2 & Self::STAMPS).filter(|&it| it != 0 && self.is_hidden());
        (Self(self.0 ^ stamp.unwrap_or(0) << 2), stamp)
    }
}

/// The point-to-point half of a communicator.
///
/// It repeats some of its [`Origin`], so that a call finds all it needs without following a pointer.
pub struct Context {
    /// Changes only while the application may not use the communicator.
    id: AtomicU64,
    /// How the lane names each member. Without streams these are the processes.
    ports: Group,
    rank: u32,
    pub(crate) lane: &'static Lane,
    pub(crate) origin: OwnedOrigin,
}

/// What requests need of their context, which they may outlive.
pub(crate) struct Origin {
    group: Group,
    rank: u32,
    pub lane: &'static Lane,
    /// Keeps the lane from the next stream.
    pub stream: Option<Stream>,
    pub face: OnceLock<Face>,
    send_buffer: OnceLock<SendBuffer>,
    /// Whether the death of any member ends all its messages.
    pub is_joint: AtomicBool,
}

/// Where a context's messages leave from, and where they go.
pub(crate) struct Route {
    pub lane: &'static Lane,
    pub stream: Option<Stream>,
    pub ports: Group,
}

impl Context {
    /// A context for which all members use the lane of this number.
    pub(crate) fn new(id: ContextId, group: Group, rank: u32, lane: &'static Lane) -> Self {
        let ports = group.clone();
        Self::routed(id, group, rank, Route { lane, stream: None, ports })
    }

    pub(crate) fn routed(id: ContextId, group: Group, rank: u32, route: Route) -> Self {
        let Route { lane, stream, ports } = route;
        let origin = Origin::owned(group, rank, lane, stream);
        Self { id: id.0.into(), ports, rank, lane, origin }
    }

    /// Another context of the same members, on the same lanes.
    pub(crate) fn sibling(&self, id: ContextId) -> Self {
        let (stream, ports) = (self.origin.stream.clone(), self.ports.clone());
        Self::routed(id, self.group().clone(), self.rank, Route { lane: self.lane, stream, ports })
    }

    /// The id.
    #[inline(always)]
    pub fn id(&self) -> ContextId {
        ContextId(self.id.load(Relaxed))
    }

    pub(crate) fn rename(&self, id: ContextId) {
        self.id.store(id.0, Relaxed);
    }

    /// The members.
    #[inline(always)]
    pub fn group(&self) -> &Group {
        &self.origin.group
    }

    /// How the lane names each member.
    #[inline(always)]
    pub(crate) fn ports(&self) -> &Group {
        &self.ports
    }

    /// This process's rank.
    #[inline(always)]
    pub fn rank(&self) -> u32 {
        self.rank
    }

    /// The number of members.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.ports.size()
    }

    /// The place for a face's own data. It lives until the last request on this context is gone.
    pub fn face(&self) -> &OnceLock<Face> {
        &self.origin.face
    }

    /// The buffer for buffered sends that takes precedence over the session's and the process's.
    pub fn send_buffer(&self) -> &SendBuffer {
        self.origin.send_buffer()
    }

    /// The envelope of a message to a rank.
    #[inline(always)]
    pub(crate) fn address(&self, to: Rank, tag: Tag) -> Result<Envelope> {
        self.envelope(to, tag, Rank::NULL, Tag(0))
    }

    /// The pattern of a receive.
    #[inline(always)]
    pub(crate) fn pattern(&self, from: Rank, tag: Tag) -> Result<Envelope> {
        self.envelope(from, tag, Rank::ANY, Tag::ANY)
    }

    #[inline(always)]
    fn envelope(&self, rank: Rank, tag: Tag, least_rank: Rank, least_tag: Tag) -> Result<Envelope> {
        let process = match self.ports.process(rank.0 as u32) {
            Some(process) => process,
            None if (least_rank.0..0).contains(&rank.0) => rank.0 as u32,
            None => return Err(self.no_such_rank(rank)),
        };
        if tag.0 < least_tag.0 {
            return Err(negative_tag(tag));
        }
        Ok(Envelope { context: self.id().0, process, tag })
    }

    #[cold]
    fn no_such_rank(&self, rank: Rank) -> Error {
        let message = format!("rank {} is not in a communicator of size {}", rank.0, self.size());
        Error::new(ErrorClass::Rank, message)
    }
}

impl Origin {
    fn owned(group: Group, rank: u32, lane: &'static Lane, stream: Option<Stream>) -> OwnedOrigin {
        let (face, send_buffer, is_joint) = Default::default();
        OwnedOrigin::new(Self { group, rank, lane, stream, face, send_buffer, is_joint })
    }

    pub fn group(&self) -> &Group {
        &self.group
    }

    /// An origin for the same member on another lane.
    pub fn moved_to(&self, lane: &'static Lane, stream: Option<Stream>) -> OwnedOrigin {
        Self::owned(self.group.clone(), self.rank, lane, stream)
    }

    pub fn session(&self) -> Option<&Session> {
        self.group.session()
    }

    pub fn send_buffer(&self) -> &SendBuffer {
        self.send_buffer.get_or_init(SendBuffer::default)
    }

    /// The status of a message that a receive `from` a rank or the wildcard has matched.
    #[inline(always)]
    pub fn status(&self, from: Rank, message: Envelope, bytes: usize) -> Status {
        let source = if from == Rank::ANY { self.rank_of(message.process) } else { from };
        Status { source, tag: message.tag, bytes, cancelled: false }
    }

    pub fn rank_of(&self, sender: u32) -> Rank {
        let rank = self.group.rank_of(port::process(sender));
        Rank(rank.expect("only members know the context id") as i32)
    }

    #[cold]
    pub fn truncation(&self, message: Status, room: usize) -> Error {
        let Status { source: Rank(source), tag: Tag(tag), bytes, .. } = message;
        let text = format!(
            "message truncated: rank {source} sent {bytes} bytes with tag {tag} to rank {}, \
             whose buffer holds {room} bytes",
            self.rank
        );
        let error = Error::new(ErrorClass::Truncate, text).with_origin(self.face.get());
        error.with_status(Status { bytes: room, ..message })
    }
}

#[cold]
fn negative_tag(tag: Tag) -> Error {
    Error::new(ErrorClass::Tag, format!("tag {} is negative", tag.0))
}
