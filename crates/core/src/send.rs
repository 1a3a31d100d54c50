//! Sends, and exchanges that are a send and a receive at once.
#![forbid(unsafe_code)]

use flint_transport::LINE_PAYLOAD;

use crate::buffer::{Short, Snapshot};
use crate::envelope::Envelope;
use crate::lane::{Extra, Lane, LaneState, Owner, Role, Task};
use crate::{Buffer, Context, Rank, Request, Result, SendMode, Status, Tag};

impl Context {
    /// Sends, and returns when the send is complete.
    #[inline(always)]
    pub fn send(&self, buffer: Buffer, to: Rank, tag: Tag, mode: SendMode) -> Result<()> {
        if let Some((envelope, data)) = self.as_short(&buffer, to, tag, mode)
            && self.lane.lock().send_short(envelope, data)
        {
            return Ok(());
        }
        self.send_any(buffer, to, tag, mode)
    }

    #[inline(never)]
    fn send_any(&self, buffer: Buffer, to: Rank, tag: Tag, mode: SendMode) -> Result<()> {
        let task = self.send_task(buffer, to, tag, mode)?;
        self.deposit_if_buffered(&task)?;
        self.lane.send(task)
    }

    /// Starts a send.
    #[inline(always)]
    pub fn isend(&self, buffer: Buffer, to: Rank, tag: Tag, mode: SendMode) -> Result<Request> {
        if let Some((envelope, data)) = self.as_short(&buffer, to, tag, mode)
            && let Some(request) = self.lane.lock().request_if_sent(
                #[inline(always)]
                |state| state.send_short(envelope, data),
            )
        {
            return Ok(request);
        }
        self.isend_any(buffer, to, tag, mode)
    }

    #[inline(never)]
    fn isend_any(&self, buffer: Buffer, to: Rank, tag: Tag, mode: SendMode) -> Result<Request> {
        let task = self.send_task(buffer, to, tag, mode)?;
        self.deposit_if_buffered(&task)?;
        self.lane.isend(task)
    }

    /// The sends whose path is inlined into the caller: valid, standard and of at most a line.
    #[inline(always)]
    fn as_short<'a>(
        &self,
        buffer: &'a Buffer,
        to: Rank,
        tag: Tag,
        mode: SendMode,
    ) -> Option<(Envelope, Short<'a>)> {
        let data =
            buffer.short(LINE_PAYLOAD).filter(|_| mode == SendMode::Standard && tag.0 >= 0)?;
        Some((
            Envelope { context: self.id().0, process: self.ports().process(to.0 as u32)?, tag },
            data,
        ))
    }

    /// A persistent send, inactive until [`Request::start`].
    pub fn send_init(&self, buffer: Buffer, to: Rank, tag: Tag, mode: SendMode) -> Result<Request> {
        self.persistent(self.send_task(buffer, to, tag, mode)?)
    }

    pub(crate) fn persistent(&self, task: Task<'_>) -> Result<Request> {
        let mut state = self.lane.lock();
        let slot = state.create(task, Owner::Persistent)?;
        Ok(Request::of(slot, &state))
    }

    /// Sends `outgoing` and receives `incoming`, in whichever order lets both finish.
    #[inline(always)]
    pub fn sendrecv(
        &self,
        (outgoing, to, send_tag): (Buffer, Rank, Tag),
        (incoming, from, receive_tag): (Buffer, Rank, Tag),
    ) -> Result<Status> {
        let send = self.send_task(outgoing, to, send_tag, SendMode::Standard)?;
        let receive = self.receive_task(incoming, from, receive_tag)?;
        if send.send_at_once(&mut self.lane.lock()) {
            return self.lane.receive(receive);
        }
        self.exchange(send, None, receive)?.wait().outcome
    }

    /// Starts a [`sendrecv`](Self::sendrecv).
    pub fn isendrecv(
        &self,
        (outgoing, to, send_tag): (Buffer, Rank, Tag),
        (incoming, from, receive_tag): (Buffer, Rank, Tag),
    ) -> Result<Request> {
        let send = self.send_task(outgoing, to, send_tag, SendMode::Standard)?;
        self.exchange(send, None, self.receive_task(incoming, from, receive_tag)?)
    }

    /// Sends the buffer's contents, and receives into it.
    pub fn sendrecv_replace(
        &self,
        buffer: Buffer,
        to: (Rank, Tag),
        from: (Rank, Tag),
    ) -> Result<Status> {
        self.isendrecv_replace(buffer, to, from)?.wait().outcome
    }

    /// Starts a [`sendrecv_replace`](Self::sendrecv_replace).
    pub fn isendrecv_replace(
        &self,
        buffer: Buffer,
        to: (Rank, Tag),
        from: (Rank, Tag),
    ) -> Result<Request> {
        let send = self.send_task(buffer.clone(), to.0, to.1, SendMode::Standard)?;
        let receive = self.receive_task(buffer, from.0, from.1)?;
        let does_both = to.0 != Rank::NULL && from.0 != Rank::NULL;
        let snapshot = does_both.then(|| Snapshot::of(&send.buffer.readable()?)).transpose()?;
        self.exchange(send, snapshot, receive)
    }

    fn exchange(
        &self,
        send: Task<'_>,
        snapshot: Option<Snapshot>,
        receive: Task<'_>,
    ) -> Result<Request> {
        let mut state = self.lane.lock();
        state.slots.reserve(3)?;
        let receive = state.launch(receive, Owner::Call)?;
        let send = match snapshot {
            Some(snapshot) => state.launch_copy(&send, snapshot, None)?,
            None => state.launch(send, Owner::Call)?,
        };
        let slot = state.create_watcher(self, Extra::Exchange { send, receive })?;
        Ok(Request::of(slot, &state))
    }

    #[inline(always)]
    pub(crate) fn send_task(
        &self,
        buffer: Buffer,
        to: Rank,
        tag: Tag,
        mode: SendMode,
    ) -> Result<Task<'_>> {
        let envelope = self.address(to, tag)?;
        Ok(Task { origin: &self.origin, role: Role::Send(mode), rank: to, envelope, buffer })
    }
}

impl Lane {
    /// Does a send of this lane. A buffered one has been deposited.
    #[inline(always)]
    pub(crate) fn send(&self, task: Task<'_>) -> Result<()> {
        let mut state = self.lock();
        if task.send_at_once(&mut state) {
            return Ok(());
        }
        let slot = state.launch(task, Owner::Call)?;
        drop(state);
        self.wait_for(slot).map(drop)
    }

    /// Starts such a send.
    #[inline(always)]
    pub(crate) fn isend(&self, task: Task<'_>) -> Result<Request> {
        let mut state = self.lock();
        if let Some(request) = state.request_if_sent(|state| task.send_at_once(state)) {
            return Ok(request);
        }
        let slot = state.launch(task, Owner::Request)?;
        let (request, is_on_device) =
            (Request::of(slot, &state), state.slots[slot].buffer.is_on_device());
        drop(state);
        if is_on_device {
            self.advance_copies();
        }
        Ok(request)
    }
}

impl Task<'_> {
    #[inline(always)]
    fn send_at_once(&self, state: &mut LaneState) -> bool {
        self.role == Role::Send(SendMode::Standard)
            && state.send_at_once(self.envelope, &self.buffer)
    }

    pub(crate) fn is_buffered(&self) -> bool {
        self.role == Role::Send(SendMode::Buffered) && self.envelope.process != Envelope::NO_PROCESS
    }
}
