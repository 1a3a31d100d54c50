//! Messages between any two streams of a communicator whose members have several.
//!
//! The receiver's index selects one of the communicator's consecutive context numbers, and the
//! sender's index has bits of its own in the id. So one lane can serve several indices.
#![forbid(unsafe_code)]

use std::sync::Arc;

use flint_transport::port;

use super::Comm;
use crate::envelope::Envelope;
use crate::lane::{OwnedOrigin, SharedOrigin, Task};
use crate::{
    Buffer, ContextId, Error, ErrorClass, Rank, Request, Result, SendMode, Status, Stream, Tag,
};

/// In the words of a [`Directory`], an index without a stream.
const NO_STREAM: u64 = u64::MAX;

/// The streams at the two ends of a message, which the sender and the receiver name alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreamIndices {
    /// The index among the sender's streams. A receive may pass [`ANY`](Self::ANY).
    pub source: i32,
    /// The index among the receiver's streams.
    pub dest: i32,
}

impl StreamIndices {
    /// Any of the sender's streams.
    pub const ANY: i32 = -1;
}

pub(super) struct Multiplex {
    pub directory: Arc<Directory>,
    /// Of this process's indices from 1 on.
    others: Box<[OwnedOrigin]>,
}

/// The lane at each index of each member of the hidden context.
pub(super) struct Directory {
    lanes: Vec<u16>,
    /// Where each member's lanes start, and then where the last one's end.
    starts: Vec<usize>,
    /// The member that is the application's rank 0.
    first_peer: u32,
    /// The most indices of any member.
    pub widest: usize,
}

impl Directory {
    /// One member's words.
    pub fn entry(lanes: impl ExactSizeIterator<Item = Option<usize>>) -> Vec<u64> {
        let count = lanes.len() as u64;
        let lanes = lanes.map(|lane| lane.map_or(NO_STREAM, |lane| lane as u64));
        std::iter::once(count).chain(lanes).collect()
    }

    fn entries(mut words: &[u64]) -> impl Iterator<Item = &[u64]> {
        std::iter::from_fn(move || {
            let count = *words.split_off_first()?;
            words.split_off(..count as usize)
        })
    }

    /// The most indices in all members' entries.
    pub fn widest(words: &[u64]) -> usize {
        Self::entries(words).map(<[_]>::len).max().unwrap_or(1)
    }

    /// From all members' entries. An index without a stream uses the lane `pooled`.
    pub fn decode(words: &[u64], pooled: usize, first_peer: u32) -> Self {
        let (mut lanes, mut starts) = (Vec::new(), vec![0]);
        for entry in Self::entries(words) {
            let lane = |&word: &u64| if word == NO_STREAM { pooled as u16 } else { word as u16 };
            lanes.extend(entry.iter().map(lane));
            starts.push(lanes.len());
        }
        Self { lanes, starts, first_peer, widest: Self::widest(words) }
    }

    #[inline(always)]
    pub fn lanes(&self, member: u32) -> &[u16] {
        &self.lanes[self.starts[member as usize]..self.starts[member as usize + 1]]
    }
}

impl Multiplex {
    /// The most indices of a member. The next one stands for any.
    pub const LIMIT: usize = ContextId::ANY_STREAM;

    /// `others` are the streams of `comm` from index 1 on.
    pub fn new(
        comm: &Comm,
        directory: Arc<Directory>,
        others: impl Iterator<Item = Option<Stream>>,
    ) -> Self {
        let lanes = directory.lanes(comm.hidden.rank())[1..].iter();
        let lanes = lanes.map(|&lane| comm.runtime().lane(lane.into()));
        let others = lanes.zip(others).map(|(lane, stream)| comm.origin.moved_to(lane, stream));
        Self { others: others.collect(), directory }
    }
}

impl Comm {
    /// Like [`send`](crate::Context::send) in standard mode, between two streams.
    #[inline]
    pub fn stream_send(&self, buffer: Buffer, to: Rank, tag: Tag, at: StreamIndices) -> Result<()> {
        let task = self.stream_send_task(buffer, to, tag, at)?;
        task.origin.lane.send(task)
    }

    /// Starts a [`stream_send`](Self::stream_send).
    #[inline]
    pub fn stream_isend(
        &self,
        buffer: Buffer,
        to: Rank,
        tag: Tag,
        at: StreamIndices,
    ) -> Result<Request> {
        let task = self.stream_send_task(buffer, to, tag, at)?;
        task.origin.lane.isend(task)
    }

    /// Like [`recv`](crate::Context::recv), between two streams. Messages from different streams of
    /// one rank have no order.
    #[inline]
    pub fn stream_recv(
        &self,
        buffer: Buffer,
        from: Rank,
        tag: Tag,
        at: StreamIndices,
    ) -> Result<Status> {
        let task = self.stream_receive_task(buffer, from, tag, at)?;
        let lane = task.origin.lane;
        // The shortcut would watch one link, and the message may take another.
        if at.source == StreamIndices::ANY { lane.receive_slowly(task) } else { lane.receive(task) }
    }

    /// Starts a [`stream_recv`](Self::stream_recv).
    #[inline]
    pub fn stream_irecv(
        &self,
        buffer: Buffer,
        from: Rank,
        tag: Tag,
        at: StreamIndices,
    ) -> Result<Request> {
        let task = self.stream_receive_task(buffer, from, tag, at)?;
        task.origin.lane.irecv(task)
    }

    /// This process's origins, by index.
    pub(super) fn origins(&self) -> impl Iterator<Item = &SharedOrigin> {
        let others = self.multiplex().map_or(&[][..], |multiplex| &multiplex.others);
        std::iter::once(&self.origin).chain(others).map(|origin| &**origin)
    }

    #[inline(always)]
    fn stream_send_task(
        &self,
        buffer: Buffer,
        to: Rank,
        tag: Tag,
        StreamIndices { source, dest }: StreamIndices,
    ) -> Result<Task<'_>> {
        let (directory, origin) = self.own_end("source_stream_index", source)?;
        let task = self.send_task(buffer, to, tag, SendMode::Standard)?;
        let process = directory.port(origin, &task, "dest_stream_index", dest)?;
        let context = self.id().plus(dest as usize).sent_from(source as usize).0;
        Ok(Task { origin, envelope: Envelope { context, process, tag }, ..task })
    }

    #[inline(always)]
    fn stream_receive_task(
        &self,
        buffer: Buffer,
        from: Rank,
        tag: Tag,
        StreamIndices { source, dest }: StreamIndices,
    ) -> Result<Task<'_>> {
        let (directory, origin) = self.own_end("dest_stream_index", dest)?;
        let task = self.receive_task(buffer, from, tag)?;
        let id = self.id().plus(dest as usize);
        let envelope = if source == StreamIndices::ANY {
            Envelope { context: id.0, ..task.envelope }.with_any_stream()
        } else {
            let process = directory.port(origin, &task, "source_stream_index", source)?;
            Envelope { context: id.sent_from(source as usize).0, process, tag }
        };
        Ok(Task { origin, envelope, ..task })
    }

    #[inline(always)]
    fn own_end(&self, name: &str, index: i32) -> Result<(&Directory, &SharedOrigin)> {
        let Multiplex { directory, others } = self.multiplex().ok_or_else(not_multiplex)?;
        let origin = match index as usize {
            0 => Some(&self.origin),
            index => others.get(index - 1),
        };
        let missing = || bad_index(name, index, Rank(self.rank() as i32), others.len() + 1);
        Ok((directory, origin.ok_or_else(missing)?))
    }
}

impl Directory {
    /// The port by which `origin` names the stream at `index` of a task's peer.
    #[inline(always)]
    fn port(&self, origin: &SharedOrigin, task: &Task<'_>, name: &str, index: i32) -> Result<u32> {
        let (rank, peer) = (task.rank, task.envelope.process);
        if rank.0 < 0 {
            // A shift's edge passes the index that its other ranks do.
            let limit = if rank == Rank::NULL { Multiplex::LIMIT } else { self.widest };
            let is_known = (index as usize) < limit;
            return if is_known { Ok(peer) } else { Err(bad_index(name, index, rank, limit)) };
        }
        let lanes = self.lanes(self.first_peer + rank.0 as u32);
        let lane =
            lanes.get(index as usize).ok_or_else(|| bad_index(name, index, rank, lanes.len()));
        Ok(port::new(origin.lane.index, port::process(peer), usize::from(*lane?)))
    }
}

#[cold]
fn not_multiplex() -> Error {
    Error::new(ErrorClass::Other, "the communicator is not a multiplex stream communicator")
}

#[cold]
fn bad_index(name: &str, index: i32, Rank(rank): Rank, count: usize) -> Error {
    let (class, cause) = match (index, rank) {
        (..0, _) => (ErrorClass::Arg, "which is negative".into()),
        (_, ..0) => (ErrorClass::Other, format!("but no rank has more than {count} streams")),
        _ => (ErrorClass::Other, format!("but the indices of rank {rank} are below {count}")),
    };
    Error::new(class, format!("{name} is {index}, {cause}"))
}
