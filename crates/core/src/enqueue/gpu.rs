//! Enqueued calls on a GPU's stream. They run on images of their device buffers.
#![allow(unsafe_code, reason = "it keeps images alive for their operations")]

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Enqueued, reported};
use crate::device::{Batch, Images, Length};
use crate::lane::{Extra, LaneState, Owner, Role, Slot, Task};
use crate::request::Held;
use crate::{
    Arguments, Buffer, Comm, Error, ErrorClass, Queue, Rank, Request, Result, Runtime, SendMode,
    Status, Stream, Tag,
};

/// Makes waits and tests of a request call [`Request::poll_on_gpu`].
pub(crate) struct Polled(&'static Runtime);

/// Ends the peer's half of an enqueued send or receive, if a queue whose stream has failed drops this.
struct Insurance(Option<(Arc<Comm>, Role, Rank, Tag)>);

/// Enqueues several waits, for which a GPU's stream is held only once.
pub struct Waits<'a>(Option<(&'a Stream, Batch<'a>)>);

impl Comm {
    pub(super) fn send_on_gpu(
        &self,
        queue: &Queue,
        buffer: Buffer,
        to: Rank,
        tag: Tag,
    ) -> Result<()> {
        queue.together(|batch| {
            // SAFETY: the stream is held until the send is over.
            let image = batch.stage(|images, _| unsafe { images.of_send(buffer) })?;
            self.hold_for(queue, batch, move |comm| comm.send(image, to, tag, SendMode::Standard))?;
            self.insure(queue, Role::Send(SendMode::Standard), to, tag)
        })
    }

    /// Follows an operation in its batch, so that both items run or both are dropped.
    fn insure(&self, queue: &Queue, role: Role, peer: Rank, tag: Tag) -> Result<()> {
        let insurance = Insurance(Some((self.deputy().clone(), role, peer, tag)));
        queue.call_at(move || insurance.withdraw()).map(drop)
    }

    /// Takes the place of a receive that will never start. Its message may never come, so unlike a
    /// freed request it holds up no session's end.
    fn discard(&self, from: Rank, tag: Tag) -> Result<()> {
        let task = self.receive_task(Buffer::EMPTY, from, tag)?;
        let mut state = self.lane.lock();
        let slot = state.launch(task, Owner::Request)?;
        if state.is_complete(slot) {
            state.end(slot);
        } else {
            state.slots[slot].owner = Owner::Nobody;
        }
        Ok(())
    }

    pub(super) fn recv_on_gpu(
        &self,
        queue: &Queue,
        (buffer, from, tag): (Buffer, Rank, Tag),
        report: impl FnOnce(&Result<Status>) + Send + 'static,
    ) -> Result<()> {
        queue.together(|batch| {
            let (image, length) = batch.stage(|images, gpu| {
                // SAFETY: the stream is held until the receive is over.
                Ok((unsafe { images.of_receive(gpu, buffer) }?, images.length()))
            })?;
            let report = measuring(length, report);
            self.hold_for(queue, batch, move |comm| reported(comm.recv(image, from, tag), report))?;
            self.insure(queue, Role::Receive, from, tag)
        })
    }

    pub(super) fn collective_on_gpu(&self, queue: &Queue, arguments: Arguments<'_>) -> Result<()> {
        queue.together(|batch| {
            // SAFETY: the stream is held until the collective is over.
            let owned = batch.stage(|images, _| unsafe { self.stage_in(images, arguments) })?;
            batch.note_collective();
            self.hold_for(queue, batch, |comm| owned.lend(|arguments| comm.collective(arguments)))
        })
    }

    fn hold_for(
        &self,
        queue: &Queue,
        batch: &mut Batch<'_>,
        call: impl FnOnce(&Self) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let deputy = self.deputy().clone();
        queue.call_at(move || call(&deputy)).map(|_| batch.hold())
    }

    pub(super) fn start_on_gpu(&self, queue: &Queue, task: Task<'_>) -> Result<Request> {
        queue.together(|batch| {
            // SAFETY: the operation's slot keeps the images, until a wait holds the stream for it.
            let buffer = batch.stage(|images, gpu| unsafe {
                match task.role {
                    // A kernel may fill the buffer meanwhile, as at the edge of a grid.
                    _ if task.rank == Rank::NULL => Ok(Buffer::EMPTY),
                    Role::Receive => images.of_receive(gpu, task.buffer.clone()),
                    _ => images.of_send(task.buffer.clone()),
                }
            })?;
            let Task { role, rank, envelope, .. } = task;
            let request = self.add_start(queue, Task { buffer, ..task }, Some(batch))?;
            self.insure(queue, role, rank, envelope.tag).map(|()| request)
        })
    }
}

/// A report that first tells the stream how much to store. Only an item that holds the stream runs it.
fn measuring(
    length: Option<Length>,
    report: impl FnOnce(&Result<Status>) + Send + 'static,
) -> impl FnOnce(&Result<Status>) + Send + 'static {
    move |outcome| {
        // SAFETY: the stream is held.
        length.into_iter().for_each(|length| unsafe { length.set(outcome) });
        report(outcome);
    }
}

impl Waits<'_> {
    /// Lets `add` enqueue waits, of which the one for `first` comes first.
    #[inline]
    pub fn enqueue(
        first: Option<Request>,
        add: impl FnOnce(&mut Waits<'_>) -> Result<()>,
    ) -> Result<()> {
        let stream = first.and_then(Request::gpu_stream);
        let open = stream.as_ref().map(|stream| stream.queue().open().map(|batch| (stream, batch)));
        let mut waits = Waits(open.transpose().map_err(|error| blame(first, error))?);
        let added = add(&mut waits);
        waits.close().and(added)
    }

    /// Like [`Request::wait_enqueue`].
    #[inline]
    pub fn add(
        &mut self,
        request: Request,
        report: impl FnOnce(&Result<Status>) + Send + 'static,
    ) -> Result<()> {
        match (request.gpu_stream(), &mut self.0) {
            (None, _) => request.add_wait(report).map(drop),
            (Some(stream), Some((own, batch))) if stream == **own => {
                request.add_hold(batch, report)
            }
            (Some(_), _) => self.close().and_then(|()| request.wait_enqueue(report)),
        }
    }

    #[inline]
    fn close(&mut self) -> Result<()> {
        let Some((stream, batch)) = self.0.take() else { return Ok(()) };
        stream.queue().close(batch)
    }
}

fn blame(request: Option<Request>, error: Error) -> Error {
    match request.map(Request::hold) {
        Some(Ok(Held { state, slot, .. })) => state.blame(slot, error),
        _ => error,
    }
}

impl Request {
    /// The stream of the request's communicator, if that is a GPU's.
    #[inline]
    fn gpu_stream(self) -> Option<Stream> {
        let Held { state, slot, .. } = flint_gpu::may_be_loaded().then(|| self.hold().ok())??;
        state.stream_of(slot).filter(|stream| stream.queue().gate().is_some()).cloned()
    }

    fn add_hold(
        self,
        batch: &mut Batch<'_>,
        report: impl FnOnce(&Result<Status>) + Send + 'static,
    ) -> Result<()> {
        let Held { state, slot, .. } = self.hold()?;
        if state.parts(slot).chain([slot]).any(|part| state.slots[part].buffer.is_on_device()) {
            // Its copies could stall behind the stream that waits for them.
            let message =
                "a GPU stream cannot wait for a request on device memory that was not enqueued";
            return Err(state.blame(slot, Error::new(ErrorClass::Request, message)));
        }
        let length = state.images_of(slot).and_then(Images::length);
        drop(state);
        self.add_wait(measuring(length, report))
            .map(|images| batch.hold_for(*images.unwrap_or_default()))
    }

    /// For a request that was enqueued on a GPU's stream and that the host waits for: notices that
    /// stream's failure, and stores what has been received. Says whether it is such a request.
    pub(crate) fn poll_on_gpu(self) -> Result<bool> {
        let Ok(Held { state, slot, .. }) = self.hold() else { return Ok(false) };
        let Some(&Enqueued { part, polled: Some(_), .. }) = state.enqueued(slot) else {
            return Ok(false);
        };
        let stream = state.awaited_item(slot).map(|(stream, _)| stream);
        let images = state.images_of(slot).filter(|it| it.has_stores() && state.is_complete(part));
        let stores = images.map(|images| images.stores_for(&state.outcome(part)));
        drop(state);
        let blamed = |error| blame(Some(self), error);
        stream
            .iter()
            .flat_map(|it| it.queue().gate())
            .try_for_each(|it| it.examine())
            .map_err(blamed)?;
        if let Some(stores) = stores {
            stores.around(|| Ok(())).map_err(blamed)?;
            if let Some(Some(images)) = self.hold()?.state.images_mut(part) {
                images.forget_stores();
            }
        }
        Ok(true)
    }
}

impl LaneState {
    fn images_of(&self, slot: Slot) -> Option<&Images> {
        match self.slots[self.enqueued(slot)?.part].extra.as_deref()? {
            Extra::Entrusted { images, .. } => images.as_deref(),
            _ => None,
        }
    }

    /// Whether a request's data reaches its device only through a wait or test.
    pub(crate) fn awaits_store(&self, slot: Slot) -> bool {
        self.images_of(slot).is_some_and(Images::has_stores)
    }

    fn images_mut(&mut self, part: Slot) -> Option<&mut Option<Box<Images>>> {
        match self.slots[part].extra.as_deref_mut()? {
            Extra::Entrusted { images, .. } => Some(images),
            _ => None,
        }
    }

    pub(crate) fn take_images(&mut self, part: Slot) -> Option<Box<Images>> {
        self.images_mut(part)?.take()
    }
}

impl Insurance {
    fn withdraw(mut self) -> Result<()> {
        self.0 = None;
        Ok(())
    }
}

impl Drop for Insurance {
    fn drop(&mut self) {
        let Some((comm, role, peer, tag)) = self.0.take() else { return };
        // The stream's failure is what this rank reports.
        _ = match role {
            Role::Receive => comm.discard(peer, tag),
            _ => comm.send_lost(peer, tag),
        };
    }
}

impl Polled {
    pub(super) fn new(runtime: &'static Runtime) -> Self {
        runtime.progress.polled_requests.fetch_add(1, Relaxed);
        Self(runtime)
    }
}

impl Drop for Polled {
    fn drop(&mut self) {
        self.0.progress.polled_requests.fetch_sub(1, Relaxed);
    }
}
