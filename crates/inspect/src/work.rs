//! What a call does, in words that suit any face.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use flint_core::{
    Buffer, Collective, Context, Rank, Runtime, Sideline, Stream, StreamIndices, Tag,
};
use flint_datatype::Datatype;

/// The communication that a call does or prepares.
pub struct Work {
    /// The communicator.
    pub party: Arc<Party>,
    /// When it happens.
    pub form: Form,
    /// With whom.
    pub traffic: Traffic,
    /// What it reads, as far as that is known.
    pub input: Option<Items>,
    /// What it may write, as far as that is known.
    pub output: Option<Items>,
    /// The bytes that it contributes.
    pub sent: usize,
    /// The bytes that it gets, unless a status says that they were fewer.
    pub received: usize,
    /// This process's stream.
    pub stream: Option<Stream>,
}

/// When a call's work happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// During the call.
    Blocking,
    /// From the call until its request is complete.
    Nonblocking,
    /// At each start of its request.
    Persistent,
    /// When a stream's queue gets to it.
    Enqueued,
}

/// With whom a call communicates.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the variants say what their fields are")]
pub enum Traffic {
    /// A send, a receive or both, that are matched in order. On a multiplex communicator they may
    /// name streams.
    Messages { send: Option<Route>, receive: Option<Route>, indices: Option<StreamIndices> },
    /// A look at a message, which stays.
    Probe(Route),
    /// An end of a channel, which is matched once.
    Channel { route: Route, is_send: bool },
    /// A collective, with the size of its blocks if all ranks must agree on that and their type.
    Collective { kind: Collective, block: Option<usize> },
}

impl Traffic {
    /// With `MPI_PROC_NULL`.
    pub const NONE: Self = Self::Messages { send: None, receive: None, indices: None };
}

/// The other side of a message, which is not `MPI_PROC_NULL`.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "they are the call's arguments")]
pub struct Route {
    pub rank: Rank,
    pub tag: Tag,
}

/// A buffer as the program has described it.
#[derive(Clone)]
pub struct Items {
    /// Where the first item is.
    pub address: usize,
    /// How many there are.
    pub count: usize,
    /// What one is.
    pub datatype: Datatype,
    /// The same memory.
    pub buffer: Buffer,
}

/// What is kept of a communicator or a window. It may outlive that.
pub struct Party {
    /// No other party of this process has it.
    pub(crate) context: u64,
    pub(crate) sideline: Sideline,
    pub(crate) rank: u32,
    /// The first member of both groups, which tells the parts of a split apart.
    pub(crate) first: u32,
    /// Whether it has processes of other jobs, which may have no inspector.
    pub(crate) has_strangers: bool,
    /// How many collectives have been called on it, and how many enqueued.
    collectives: [AtomicU64; 2],
}

impl Party {
    /// `all` is the context that has both groups.
    pub(crate) fn new(runtime: &Runtime, context: &Context, all: &Context) -> Self {
        Self {
            context: context.id().0,
            sideline: context.sideline(),
            rank: context.rank(),
            first: all.group().process(0).unwrap_or_default(),
            has_strangers: all.group().processes().any(|it| it >= runtime.job_size()),
            collectives: Default::default(),
        }
    }

    /// The process of a rank, unless that is the wildcard.
    pub(crate) fn process(&self, Rank(rank): Rank) -> Option<u32> {
        self.sideline.group().process(rank as u32)
    }

    /// The number of a new collective, which is the same on all members.
    pub(crate) fn count_collective(&self, form: Form) -> u64 {
        let sequence = usize::from(form == Form::Enqueued);
        2 * self.collectives[sequence].fetch_add(1, Relaxed) + sequence as u64
    }
}

impl Work {
    pub(crate) fn send(&self) -> Option<Route> {
        if let Traffic::Messages { send, .. } = self.traffic { send } else { None }
    }

    pub(crate) fn receive(&self) -> Option<Route> {
        if let Traffic::Messages { receive, .. } = self.traffic { receive } else { None }
    }
}
