//! The words with which messages are addressed and described.
#![forbid(unsafe_code)]

use std::hash::{Hash, Hasher};

use flint_transport::port;

use crate::ContextId;

/// A rank in a communicator, or one of the two special values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank(pub i32);

impl Rank {
    /// `MPI_PROC_NULL`.
    pub const NULL: Self = Self(-1);
    /// `MPI_ANY_SOURCE`.
    pub const ANY: Self = Self(-2);
}

/// A tag from 0 to `i32::MAX`, or the wildcard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tag(pub i32);

impl Tag {
    /// `MPI_ANY_TAG`.
    pub const ANY: Self = Self(-1);
}

/// When a send is complete. A ready send is a standard one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SendMode {
    /// When the buffer may be used again.
    Standard,
    /// When, besides, a receive has matched.
    Synchronous,
    /// At once, on the strength of an attached [`SendBuffer`](crate::SendBuffer).
    Buffered,
}

/// What a completed operation or a probe found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// The sender.
    pub source: Rank,
    /// The message's tag.
    pub tag: Tag,
    /// The message's packed size.
    pub bytes: usize,
    /// Whether a cancel succeeded.
    pub cancelled: bool,
}

impl Status {
    /// The standard's empty status, which is also that of a send.
    pub const EMPTY: Self = Self { source: Rank::ANY, tag: Tag::ANY, bytes: 0, cancelled: false };
    /// The status of a receive from `MPI_PROC_NULL`.
    pub const FROM_NULL: Self = Self { source: Rank::NULL, ..Self::EMPTY };
}

/// What matching looks at. With wildcards it is a *pattern*.
///
/// The other side is named by its [`port`], which without streams is its process. So no rank travels
/// with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Envelope {
    pub context: u64,
    pub process: u32,
    pub tag: Tag,
}

impl Hash for Envelope {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.context);
        hasher.write_u64(u64::from(self.process) << 32 | u64::from(self.tag.0 as u32));
    }
}

impl Envelope {
    pub const NO_PROCESS: u32 = Rank::NULL.0 as u32;
    pub const ANY_PROCESS: u32 = Rank::ANY.0 as u32;

    /// How many combinations of [`wildcards`](Self::wildcards) there are.
    pub const KINDS: usize = 8;

    /// Whether this pattern matches a message. One for any stream says no: see [`covers`](Self::covers).
    #[inline(always)]
    pub fn accepts(self, message: Self) -> bool {
        self.context == message.context
            && (self.process == message.process || self.process == Self::ANY_PROCESS)
            && (self.tag == message.tag || self.tag == Tag::ANY)
    }

    /// Like [`accepts`](Self::accepts), for every kind of pattern.
    #[inline]
    pub fn covers(self, message: Self) -> bool {
        self.accepts(message) || self.has_any_stream() && self.accepts(message.with_any_stream())
    }

    #[inline(always)]
    fn has_any_stream(self) -> bool {
        ContextId(self.context).sent_from(ContextId::ANY_STREAM).0 == self.context
    }

    /// The pattern that accepts the same from any stream of the sender, which it names by process.
    pub fn with_any_stream(self) -> Self {
        let process = match self.process {
            special @ (Self::NO_PROCESS | Self::ANY_PROCESS) => special,
            sender => port::process(sender),
        };
        Self {
            context: ContextId(self.context).sent_from(ContextId::ANY_STREAM).0,
            process,
            ..self
        }
    }

    /// Which wildcards a pattern has, as a bit each.
    pub fn wildcards(self) -> usize {
        usize::from(self.process == Self::ANY_PROCESS)
            | usize::from(self.tag == Tag::ANY) << 1
            | usize::from(self.has_any_stream()) << 2
    }

    /// The one pattern with these [`wildcards`](Self::wildcards) that accepts this message.
    pub fn widened(self, wildcards: usize) -> Self {
        let process = if wildcards & 1 == 0 { self.process } else { Self::ANY_PROCESS };
        let pattern =
            Self { process, tag: if wildcards & 2 == 0 { self.tag } else { Tag::ANY }, ..self };
        if wildcards & 4 == 0 { pattern } else { pattern.with_any_stream() }
    }
}
