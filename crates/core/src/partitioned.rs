//! Partitioned communication: channels whose data leaves part by part.
#![forbid(unsafe_code)]

use std::ops::Range;

use crate::lane::{LaneState, Slot, Task, Terms};
use crate::request::Held;
use crate::{Buffer, Context, Error, ErrorClass, Pace, Rank, Request, Result, SendMode, Tag};

impl Context {
    /// A persistent send of a buffer that has `partitions` equal parts. It pairs with a
    /// [`precv_init`](Self::precv_init), in the order of these calls, which may cut it differently.
    pub fn psend_init(
        &self,
        buffer: Buffer,
        partitions: usize,
        to: Rank,
        tag: Tag,
    ) -> Result<Request> {
        let task = self.send_task(buffer, to, tag, SendMode::Standard)?;
        self.partitioned(task, Some(Pace::Ready), partitions)
    }

    /// A persistent receive into a buffer that has `partitions` equal parts.
    pub fn precv_init(
        &self,
        buffer: Buffer,
        partitions: usize,
        from: Rank,
        tag: Tag,
    ) -> Result<Request> {
        self.partitioned(self.receive_task(buffer, from, tag)?, None, partitions)
    }

    fn partitioned(&self, mut task: Task<'_>, pace: Option<Pace>, count: usize) -> Result<Request> {
        let bytes = task.buffer.bytes();
        if !bytes.is_multiple_of(count) {
            let message = format!("{bytes} bytes do not make {count} equal partitions");
            return Err(Error::new(ErrorClass::Arg, message));
        }
        // Channels are matched apart from messages. This keeps these apart from other channels.
        task.envelope.context = self.id().hidden().0;
        let mut state = self.lane.lock();
        let (slot, end) = state.create_channel(task, Terms { pace, partitions: Some(count) })?;
        state.open_channel(end);
        Ok(Request::of(slot, &state))
    }
}

impl Request {
    /// Lets partitions of an active partitioned send leave, from any thread. Short ones wait for
    /// their neighbours until the next call that makes progress.
    #[inline(always)]
    pub fn mark_ready(self, partitions: Range<usize>) -> Result<()> {
        if partitions.len() == 1
            && let Some((lane, slot)) = Slot::locate(self.id())
            && let mut state = lane.lock()
            && let Some(end) = state.active_end(slot).filter(|_| Self::of(slot, &state) == self)
            && state.gather(end, partitions.start)
        {
            return Ok(());
        }
        self.mark_any_ready(partitions)
    }

    #[inline(never)]
    fn mark_any_ready(self, partitions: Range<usize>) -> Result<()> {
        let Held { lane, mut state, slot } = self.hold()?;
        let end = state.end_of(slot).ok_or_else(not_partitioned);
        match end.and_then(|end| state.mark_ready(end, partitions)) {
            // Another thread may be asleep in a wait for the send.
            Ok(true) => lane.bell.ring(),
            Ok(false) => {}
            Err(error) => return Err(state.blame(slot, error)),
        }
        Ok(())
    }

    /// Whether all of a receive's partition has come. If it has not, this makes progress once.
    #[inline]
    pub fn has_arrived(self, partition: usize) -> Result<bool> {
        let Held { lane, state, slot } = self.hold()?;
        if state.has_partition(slot, partition)? {
            return Ok(true);
        }
        drop(state);
        let settled = lane.test(|state| {
            let arrived = self.state_in(state, slot).and(state.has_partition(slot, partition));
            Some(arrived).filter(|arrived| !matches!(arrived, Ok(false)))
        });
        settled.unwrap_or(Ok(false))
    }
}

impl LaneState {
    #[inline(always)]
    fn has_partition(&self, slot: Slot, partition: usize) -> Result<bool> {
        let end = self.end_of(slot).ok_or_else(not_partitioned);
        end.and_then(|end| self.has_arrived(end, partition)).map_err(|it| self.blame(slot, it))
    }
}

#[cold]
fn not_partitioned() -> Error {
    Error::new(ErrorClass::Request, "the request is not a partitioned one")
}
