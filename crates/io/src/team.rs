//! What the ranks of a file say to each other, on a communicator of its own.
//!
//! An operation's memory belongs to the future that waits for it. If that is dropped early, after a
//! failure of the library, the memory is leaked.

use std::mem::ManuallyDrop;
use std::ops::Range;

use flint_core::{
    Arguments, Blocks, Buffer, Collective, Comm, Rank, Reducer, Request, Result, Root, SendMode,
    Tag,
};
use flint_datatype::Predefined;
use flint_op::Operation;

use crate::failure;
use crate::memory::Stream;
use crate::scratch::Scratch;
use crate::task::{finished, until};

pub struct Team(pub Comm);

/// A send or a receive that is under way, with the memory that it owns.
pub struct Parcel {
    request: Request,
    stage: ManuallyDrop<Scratch>,
}

impl Parcel {
    pub fn staged_bytes(&self) -> usize {
        self.stage.len()
    }

    /// The memory, and how much of it a receive has filled.
    pub async fn finish(self) -> Result<(Scratch, usize)> {
        let status = finished(self.request).await?;
        Ok((ManuallyDrop::into_inner(self.stage), status.bytes))
    }
}

/// # Safety
/// `words` stay where they are, and unused, until the operation is complete.
unsafe fn lent<T>(words: &mut [T]) -> Buffer {
    // SAFETY: by the contract.
    unsafe { Buffer::contiguous(words.as_mut_ptr().cast(), size_of_val(words)) }
}

impl Team {
    pub fn rank(&self) -> u32 {
        self.0.rank()
    }

    pub fn size(&self) -> u32 {
        self.0.size()
    }

    /// Runs a collective on `words`, which `describe` gets as a buffer.
    async fn collective<T: Copy>(
        &self,
        words: Vec<T>,
        describe: impl FnOnce(Buffer) -> Arguments<'static>,
    ) -> Result<Vec<T>> {
        if self.size() == 1 {
            return Ok(words);
        }
        let mut words = ManuallyDrop::new(words);
        // SAFETY: the words are on the heap, and are freed only after the wait.
        let request = self.0.start_collective(describe(unsafe { lent(&mut words) }))?;
        finished(request).await.map(|_| ManuallyDrop::into_inner(words))
    }

    /// Every rank's words, in rank order.
    pub async fn gather<const N: usize>(&self, own: [u64; N]) -> Result<Vec<[u64; N]>> {
        self.collective(vec![own; self.size() as usize], |all| {
            let all = Blocks::Even { all, count: self.size() };
            Arguments { in_place: true, ..Arguments::of(Collective::Allgather, Blocks::NONE, all) }
        })
        .await
    }

    async fn largest(&self, own: Vec<u64>) -> Result<Vec<u64>> {
        let reducer = Some(Reducer::of_kind(Operation::Max, Predefined::UnsignedLong)?);
        self.collective(own, |all| {
            let call = Arguments::of(Collective::Allreduce, Blocks::NONE, Blocks::one(all));
            Arguments { in_place: true, reducer, ..call }
        })
        .await
    }

    /// Gives all ranks the largest of each word. If any rank has failed, all do: the others as the
    /// lowest such rank did. No rank returns before all have called.
    pub async fn agree<T, const N: usize>(
        &self,
        outcome: Result<T>,
        words: [u64; N],
    ) -> Result<(T, [u64; N])> {
        let report = outcome.as_ref().err().map(failure::encode).unwrap_or_default();
        let claim = u64::from(self.size() - self.rank()) << 32 | report.len() as u64;
        let claim = if outcome.is_ok() { 0 } else { claim };
        let agreed = self.largest([&words[..], &[claim]].concat()).await?;
        if agreed[N] == 0 {
            return outcome.map(|value| (value, std::array::from_fn(|index| agreed[index])));
        }
        let (culprit, len) = (self.size() - (agreed[N] >> 32) as u32, agreed[N] as u32 as usize);
        let report = if culprit == self.rank() { report } else { vec![0; len] };
        let spread = |all| {
            let call = Arguments::of(Collective::Bcast, Blocks::NONE, Blocks::one(all));
            Arguments { root: Root::Rank(culprit), ..call }
        };
        let report = self.collective(report, spread).await?;
        outcome.and(Err(failure::decode(&report).about(format_args!("on rank {culprit}"))))
    }

    /// Like [`agree`](Self::agree), on the outcome alone.
    pub async fn settle<T>(&self, outcome: Result<T>) -> Result<T> {
        Ok(self.agree(outcome, []).await?.0)
    }

    pub fn send(&self, to: u32, tag: Tag, mut bytes: Scratch, mode: SendMode) -> Result<Parcel> {
        // SAFETY: the parcel keeps the bytes.
        let request = self.0.isend(unsafe { lent(&mut bytes) }, Rank(to as i32), tag, mode)?;
        Ok(Parcel { request, stage: ManuallyDrop::new(bytes) })
    }

    pub fn receive(&self, from: u32, tag: Tag, most: usize) -> Result<Parcel> {
        let mut room = Scratch::new(most)?;
        // SAFETY: the parcel keeps the room.
        let request = self.0.irecv(unsafe { lent(&mut room) }, Rank(from as i32), tag)?;
        Ok(Parcel { request, stage: ManuallyDrop::new(room) })
    }

    /// Receives a message of unknown size.
    pub async fn receive_whole(&self, from: u32, tag: Tag) -> Result<Scratch> {
        let status = until(|| self.0.iprobe(Rank(from as i32), tag).transpose()).await?;
        Ok(self.receive(from, tag, status.bytes)?.finish().await?.0)
    }

    /// Sends a range of a stream, in place if that has no gaps.
    pub fn send_range(
        &self,
        to: u32,
        tag: Tag,
        stream: Stream<'_>,
        range: Range<usize>,
    ) -> Result<Parcel> {
        let Some(address) = stream.dense_address(&range) else {
            return self.send(to, tag, stream.packed(range)?, SendMode::Standard);
        };
        // SAFETY: the range is inside the stream, whose access ends only after its parcels.
        let buffer = unsafe { Buffer::contiguous(address, range.len()) };
        let request = self.0.isend(buffer, Rank(to as i32), tag, SendMode::Standard)?;
        Ok(Parcel { request, stage: ManuallyDrop::default() })
    }

    /// Receives a range of a stream: in place if that has no gaps, and else into the parcel.
    pub fn receive_range(
        &self,
        from: u32,
        tag: Tag,
        stream: Stream<'_>,
        range: Range<usize>,
    ) -> Result<Parcel> {
        let Some(address) = stream.dense_address(&range) else {
            return self.receive(from, tag, range.len());
        };
        // SAFETY: as above, and a read fills each range once.
        let buffer = unsafe { Buffer::contiguous(address, range.len()) };
        let request = self.0.irecv(buffer, Rank(from as i32), tag)?;
        Ok(Parcel { request, stage: ManuallyDrop::default() })
    }
}
