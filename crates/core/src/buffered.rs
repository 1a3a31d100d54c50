//! Buffered sends.
//!
//! An attached buffer counts as an allowance: messages that cannot leave at once are copied to the
//! heap, up to its size, and its own bytes are never touched. So no pattern of sends that fits the
//! standard's model fails for fragmentation.
#![forbid(unsafe_code)]

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use crate::buffer::Snapshot;
use crate::lane::{Extra, LaneState, Task};
use crate::runtime::locked;
use crate::{Context, Error, ErrorClass, Request, Result, Runtime, Session};

/// What the application has attached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    /// A buffer of its own.
    Sized {
        /// Only kept to be handed back.
        address: usize,
        /// The most that undelivered messages may hold.
        bytes: usize,
    },
    /// `MPI_BUFFER_AUTOMATIC`: no limit.
    Automatic,
}

/// The place where a process, a session or a communicator attaches its buffer.
#[derive(Clone, Default)]
pub struct SendBuffer(Arc<Mutex<Ledger>>);

/// Its lock is taken under a lane's, and never the other way round.
#[derive(Default)]
struct Ledger {
    attachment: Option<Attachment>,
    used: usize,
    deposits_made: u64,
    undelivered: BTreeSet<u64>,
}

/// One message's share of a buffer, which dropping it gives back.
pub(crate) struct Deposit {
    buffer: SendBuffer,
    serial: u64,
    bytes: usize,
}

/// The wish that all deposits made so far be delivered.
pub(crate) struct Flush {
    buffer: SendBuffer,
    last_serial: u64,
}

impl SendBuffer {
    /// Attaches a buffer, unless one is attached.
    pub fn attach(&self, attachment: Attachment) -> Result<()> {
        let mut ledger = locked(&self.0);
        if ledger.attachment.is_some() {
            return Err(Error::new(ErrorClass::Buffer, "a buffer is attached already"));
        }
        ledger.attachment = Some(attachment);
        Ok(())
    }

    /// Flushes the buffer and hands it back, if one is attached.
    pub fn detach(&self, runtime: &'static Runtime) -> Option<Attachment> {
        let attachment = locked(&self.0).attachment.take();
        self.flush(runtime);
        attachment
    }

    /// Blocks until the messages now in the buffer have been delivered.
    pub fn flush(&self, runtime: &'static Runtime) {
        let flush = self.start_flush();
        runtime.wait_until(|| flush.is_done().then_some(()));
    }

    /// A request, on `context`, that is complete when a [`flush`](Self::flush) would return.
    pub fn iflush(&self, context: &Context) -> Result<Request> {
        let mut state = context.lane.lock();
        let slot = state.create_watcher(context, Extra::Flush(self.start_flush()))?;
        Ok(Request::of(slot, &state))
    }

    fn start_flush(&self) -> Flush {
        Flush { buffer: self.clone(), last_serial: locked(&self.0).deposits_made }
    }

    /// Reserves room, or returns `None` if nothing is attached.
    fn deposit(&self, bytes: usize) -> Option<Result<Deposit>> {
        let mut ledger = locked(&self.0);
        if let Attachment::Sized { bytes: size, .. } = ledger.attachment?
            && ledger.used + bytes > size
        {
            let message = format!(
                "no room to buffer a message of {bytes} bytes: the attached buffer has {size} bytes, \
                 of which undelivered messages take {}",
                ledger.used
            );
            return Some(Err(Error::new(ErrorClass::Buffer, message)));
        }
        ledger.used += bytes;
        ledger.deposits_made += 1;
        let serial = ledger.deposits_made;
        ledger.undelivered.insert(serial);
        Some(Ok(Deposit { buffer: self.clone(), serial, bytes }))
    }
}

impl Drop for Deposit {
    fn drop(&mut self) {
        let mut ledger = locked(&self.buffer.0);
        ledger.used -= self.bytes;
        ledger.undelivered.remove(&self.serial);
    }
}

impl Flush {
    pub fn is_done(&self) -> bool {
        locked(&self.buffer.0).undelivered.first().is_none_or(|&oldest| oldest > self.last_serial)
    }
}

impl Context {
    /// Does all that a buffered send has to, after which it counts as complete.
    #[inline]
    pub(crate) fn deposit_if_buffered(&self, task: &Task<'_>) -> Result<()> {
        if !task.is_buffered() {
            return Ok(());
        }
        let task = Task { buffer: task.buffer.readable()?, ..*task };
        self.lane.runtime.retry_with_progress(|| self.lane.lock().deposit(&task))
    }
}

impl Runtime {
    /// Repeats an attempt to buffer a message for as long as deliveries may be making room.
    pub(crate) fn retry_with_progress(
        &'static self,
        attempt: impl Fn() -> Result<()>,
    ) -> Result<()> {
        let mut may_have_room = true;
        loop {
            match attempt() {
                // The attempt after a fruitless poll sees room that another thread has made.
                Err(error) if error.class() == ErrorClass::Buffer && may_have_room => {
                    may_have_room = self.poll_thoroughly();
                }
                result => return result,
            }
        }
    }
}

impl LaneState {
    pub(crate) fn deposit(&mut self, task: &Task<'_>) -> Result<()> {
        let (origin, bytes) = (task.origin, task.buffer.bytes());
        let session = origin.session().map(Session::send_buffer);
        let buffers =
            [Some(origin.send_buffer()), session, Some(origin.lane.runtime.send_buffer())];
        let deposit = buffers
            .into_iter()
            .flatten()
            .find_map(|buffer| buffer.deposit(bytes))
            .unwrap_or_else(|| {
                let message = format!("no buffer is attached for a buffered send of {bytes} bytes");
                Err(Error::new(ErrorClass::Buffer, message))
            });
        let deposit = deposit.map_err(|error| error.with_origin(origin.face.get()))?;
        if !self.send_at_once(task.envelope, &task.buffer) {
            let slot = self.launch_copy(task, Snapshot::of(&task.buffer)?, Some(deposit))?;
            self.abandon(slot);
        }
        Ok(())
    }
}
