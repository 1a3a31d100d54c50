//! A space of messages among a group, on one lane.
#![forbid(unsafe_code)]

use std::any::Any;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use crate::envelope::Envelope;
use crate::lane::{Lane, OwnedOrigin};
use crate::{Error, ErrorClass, Group, Rank, Result, SendBuffer, Session, Status, Tag};

/// What a face keeps with a communicator, and gets back with the errors of its requests.
pub type Face = Arc<dyn Any + Send + Sync>;

/// Names a communicator on all its members, none of which ever uses it for another. Communicators
/// with no member in common may have the same.
///
/// It is a number, over a bit that is set for the hidden context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextId(pub u64);

impl ContextId {
    pub(crate) const WORLD: Self = Self::numbered(0);
    pub(crate) const SELF: Self = Self::numbered(1);
    /// Where processes with no common communicator agree on one.
    pub(crate) const MEETING: Self = Self::numbered(2);
    /// Of a duplicate that still waits for its id.
    pub(crate) const UNNAMED: Self = Self::numbered(3);
    /// How many numbers those take.
    pub(crate) const RESERVED: u64 = 4;
    pub(crate) const NUMBER_BITS: u32 = 63;

    pub(crate) const fn numbered(number: u64) -> Self {
        Self(number << 1)
    }

    pub(crate) fn hidden(self) -> Self {
        Self(self.0 | 1)
    }
}

/// The point-to-point half of a communicator.
///
/// It repeats some of its [`Origin`], so that a call finds all it needs without following a pointer.
pub struct Context {
    /// Changes only while the application may not use the communicator.
    id: AtomicU64,
    group: Group,
    rank: u32,
    pub(crate) lane: &'static Lane,
    pub(crate) origin: OwnedOrigin,
}

/// What requests need of their context, which they may outlive.
pub(crate) struct Origin {
    group: Group,
    rank: u32,
    pub lane: &'static Lane,
    pub face: OnceLock<Face>,
    send_buffer: OnceLock<SendBuffer>,
}

impl Context {
    pub(crate) fn new(id: ContextId, group: Group, rank: u32, lane: &'static Lane) -> Self {
        let (face, send_buffer) = Default::default();
        let origin =
            OwnedOrigin::new(Origin { group: group.clone(), rank, lane, face, send_buffer });
        Self { id: id.0.into(), group, rank, lane, origin }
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
        &self.group
    }

    /// This process's rank.
    #[inline(always)]
    pub fn rank(&self) -> u32 {
        self.rank
    }

    /// The number of members.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.group.size()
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
        let process = match self.group.process(rank.0 as u32) {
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

    pub fn rank_of(&self, process: u32) -> Rank {
        Rank(self.group.rank_of(process).expect("only members know the context id") as i32)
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
