//! Receives.
#![forbid(unsafe_code)]

use crate::lane::{Lane, Owner, Role, Task};
use crate::{Buffer, Context, Rank, Request, Result, Status, Tag};

impl Context {
    /// Receives a message.
    #[inline(always)]
    pub fn recv(&self, buffer: Buffer, from: Rank, tag: Tag) -> Result<Status> {
        self.lane.receive(self.receive_task(buffer, from, tag)?)
    }

    /// Starts a receive.
    #[inline(always)]
    pub fn irecv(&self, buffer: Buffer, from: Rank, tag: Tag) -> Result<Request> {
        self.lane.irecv(self.receive_task(buffer, from, tag)?)
    }

    /// A persistent receive, inactive until [`Request::start`].
    pub fn recv_init(&self, buffer: Buffer, from: Rank, tag: Tag) -> Result<Request> {
        self.persistent(self.receive_task(buffer, from, tag)?)
    }

    #[inline(always)]
    pub(crate) fn receive_task(&self, buffer: Buffer, from: Rank, tag: Tag) -> Result<Task<'_>> {
        let envelope = self.pattern(from, tag)?;
        Ok(Task { origin: &self.origin, role: Role::Receive, rank: from, envelope, buffer })
    }
}

impl Lane {
    #[inline(always)]
    pub(crate) fn receive(&self, task: Task<'_>) -> Result<Status> {
        // The shortcut keeps the lock while it spins, which only a lane's sole user may do.
        if let Some(mut state) = self.lock_if_favoured()
            && let Some((message, bytes)) = state.receive_at_once(task.envelope, &task.buffer)
        {
            return Ok(task.origin.status(task.rank, message, bytes));
        }
        self.receive_slowly(task)
    }

    #[inline(never)]
    pub(crate) fn receive_slowly(&self, task: Task<'_>) -> Result<Status> {
        let slot = self.lock().launch(task, Owner::Call)?;
        self.wait_for(slot)
    }

    #[inline(always)]
    pub(crate) fn irecv(&self, task: Task<'_>) -> Result<Request> {
        let mut state = self.lock();
        let slot = state.launch(task, Owner::Request)?;
        Ok(Request::of(slot, &state))
    }
}
