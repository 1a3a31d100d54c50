//! Queues that a CUDA stream drives.

use std::any::Any;
use std::mem::take;
use std::sync::Arc;

use cudarc::driver::{CudaSlice, CudaStream};
use flint_core as core;

use super::OnDevice;
use super::buffers::sealed;
use crate::address::whole_items;
use crate::call::Aftercare;
use crate::comm::runtime;
use crate::guard::guarded;
use crate::queue::{Prepared, new_serial};
use crate::{Call, Channel, Comm, Error, ErrorClass, Plain, Result, Status, Unmatched};

/// Rounds of communication that take their places among the kernels of a CUDA stream. The program
/// enqueues any number of steps, and waits once.
///
/// It is [the CPU's queue](crate::Queue) with the stream's own work in place of closures, and
/// channels of the two kinds pair up. The queue owns its channels' buffers, and lends them for
/// launches between rounds. Work on another stream is ordered by cudarc's tracking of events.
///
/// Dropping the queue waits for it. The example `gpu_stencil` has kernels.
///
/// ```no_run
/// use flintmpi::gpu::{self, cudarc::driver::CudaContext};
/// use flintmpi::{InPlace, call, op::Sum};
///
/// let world = flintmpi::init()?;
/// let stream = CudaContext::new(0)?.new_stream()?;
/// let (mut queue, mut totals) = (gpu::Queue::new(world, &stream)?, stream.alloc_zeros(100)?);
/// let sum = call::all_reduce(InPlace, stream.clone_htod(&[1.0])?, Sum);
/// let sum = queue.channel(world, sum)?.matched();
/// for step in 0..100 {
///     queue.round(|round| round.start(sum))?;
///     stream.memcpy_dtod(&queue.buffers().lend(sum), &mut totals.slice_mut(step..=step))?;
/// }
/// queue.wait()?;
/// # Ok::<(), flintmpi::Error>(())
/// ```
pub struct Queue {
    core: core::Queue,
    /// Tells this queue's channels from others'.
    serial: u64,
    /// By index.
    channels: Vec<Entry>,
    /// The channels of the present round.
    started: Vec<usize>,
    /// It keeps the context too, so it goes last.
    stream: Arc<CudaStream>,
}

struct Entry {
    matched: core::Matched,
    buffers: Box<dyn sealed::OnDevice>,
    /// It holds a reduction's closure.
    _aftercare: Aftercare,
}

/// The starts of a [`Queue::round`].
pub struct Round<'a>(&'a mut Queue);

/// The buffers of a [`Queue`]'s channels, at a place in the stream where none is in flight.
pub struct Buffers<'a> {
    serial: u64,
    unlent: Vec<Option<&'a mut dyn Any>>,
}

impl Queue {
    /// An empty queue on a stream, of the job that `_comm` belongs to. This may wait for the device.
    ///
    /// A device without 64-bit stream memory operations is refused. So is the per-thread default
    /// stream, which would be another one if the queue moved.
    pub fn new(_comm: &Comm, stream: &Arc<CudaStream>) -> Result<Self> {
        if *stream == stream.context().per_thread_stream() {
            let message = "stream is the per-thread default stream; make one with `new_stream`";
            return Err(Error::new(ErrorClass::Arg, message));
        }
        stream.context().bind_to_thread()?;
        // SAFETY: the queue holds the stream and its context until it has no items.
        let gate = guarded(|| unsafe { core::Gate::new(stream.cu_stream().expose_provenance()) })?;
        let (core, serial) = (core::Queue::on_gpu(runtime(), gate), new_serial());
        Ok(Self { core, serial, channels: Vec::new(), started: Vec::new(), stream: stream.clone() })
    }

    /// Like [the CPU's `channel`](crate::Queue::channel), for buffers of the stream's context. It
    /// waits for their streams, so make all channels before the first round.
    ///
    /// A reduction's closure runs on the queue's thread, and must not call CUDA.
    pub fn channel<C>(&mut self, comm: &Comm, call: C) -> Result<Unmatched<C::Buffers>>
    where
        C: Call<'static, Buffers: OnDevice>,
    {
        // SAFETY: the entry outlives all starts, and lends the buffers only in the stream's order.
        let Prepared { matched, buffers, aftercare, .. } = unsafe { Prepared::of(comm, call) }?;
        let mut entry =
            Entry { matched: matched.clone(), buffers: Box::new(buffers), _aftercare: aftercare };
        entry.buffers.for_each(&mut |slice| {
            let [own, queue] = [slice.own_stream(), &self.stream].map(CudaStream::context);
            let (device, wanted) = (own.ordinal(), queue.ordinal());
            let foreign = || {
                let message = format!(
                    "a buffer on device {device} is not of the context of the queue's stream, \
                     on device {wanted}"
                );
                Error::new(ErrorClass::Buffer, message)
            };
            (own == queue).then_some(()).ok_or_else(foreign)
        })?;
        self.channels.push(entry);
        Ok(Unmatched::new(matched, self.serial, self.channels.len() - 1))
    }

    /// Enqueues the starts that `fill` makes, and then a wait for them, which holds the stream.
    /// Kernels that `fill` launches overlap the starts before them.
    pub fn round<T>(&mut self, fill: impl FnOnce(&mut Round<'_>) -> Result<T>) -> Result<T> {
        let mut round = Round(self);
        let filled = fill(&mut round);
        let closed = round.close();
        filled.and_then(|value| closed.map(|()| value))
    }

    /// Lends the channels' buffers, for work that follows the rounds so far. This never waits.
    pub fn buffers(&mut self) -> Buffers<'_> {
        let all = self.channels.iter_mut().map(|entry| Some(&mut *entry.buffers as &mut dyn Any));
        let mut unlent: Vec<_> = all.collect();
        self.started.iter().for_each(|&index| unlent[index] = None);
        Buffers { serial: self.serial, unlent }
    }

    /// Blocks until the stream has done all its work so far, and gives the first error of a round.
    /// Synchronising the stream reports none of those.
    pub fn wait(&mut self) -> Result<()> {
        Ok(guarded(|| self.core.wait())?)
    }

    /// [`wait`](Self::wait)s, and describes the last message of a receive. One that is shorter than
    /// the buffer leaves the rest as it is. Only this call refuses one that is not whole items.
    pub fn status<T: Plain>(&mut self, receive: Channel<(CudaSlice<T>, Status)>) -> Result<Status> {
        self.wait()?;
        let matched = &self.channels[receive.index_in(self.serial)?].matched;
        whole_items(guarded(|| matched.wait())?, T::BYTES).map(Status::of::<T>)
    }

    /// Orders the stream and the work that cudarc has tracked for a channel's buffers, both ways.
    fn order(&mut self, index: usize) -> Result<()> {
        let context = self.stream.context();
        context.bind_to_thread()?;
        self.channels[index].buffers.for_each(&mut |slice| {
            slice.order_on(&self.stream);
            Ok(context.check_err()?)
        })
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // A failed round leaves the queue working, and only the first wait reports it.
        let is_over = !std::thread::panicking()
            && Round(self).close().is_ok()
            && self.wait().or_else(|_| self.wait()).is_ok();
        if !is_over {
            // Nothing says when the stream and the queue's thread are done with these.
            std::mem::forget((take(&mut self.channels), self.stream.clone()));
        }
    }
}

impl Round<'_> {
    /// Enqueues a start of a channel, which does not hold the stream. Each starts at most once in a
    /// round.
    pub fn start<B>(&mut self, channel: Channel<B>) -> Result<()> {
        let (index, queue) = (channel.index_in(self.0.serial)?, &mut *self.0);
        if queue.started.contains(&index) {
            return Err(Error::new(ErrorClass::Request, "a channel starts once in a round"));
        }
        queue.order(index)?;
        guarded(|| queue.core.start(&queue.channels[index].matched))?;
        queue.started.push(index);
        Ok(())
    }

    /// If the wait cannot be enqueued, the starts stay listed, and the next round waits for them.
    fn close(&mut self) -> Result<()> {
        if self.0.started.is_empty() {
            return Ok(());
        }
        guarded(|| self.0.core.wait_all())?;
        let ordered = (0..self.0.started.len()).try_for_each(|at| self.0.order(self.0.started[at]));
        self.0.started.clear();
        ordered
    }
}

/// For a `fill` that panics.
impl Drop for Round<'_> {
    fn drop(&mut self) {
        _ = self.close();
    }
}

impl<'a> Buffers<'a> {
    /// A channel's buffers, as one view, or as two for a collective's input and output.
    ///
    /// # Panics
    /// If the channel belongs to another queue, if these have lent it already, or if its last
    /// round has failed to enqueue its wait.
    #[track_caller]
    pub fn lend<B: OnDevice>(&mut self, channel: Channel<B>) -> B::Slices<'a> {
        let found = channel.index_in(self.serial).ok().and_then(|index| self.unlent[index].take());
        let buffers = found.and_then(<dyn Any>::downcast_mut::<B>);
        buffers.expect("the channel belongs to another queue, or is lent or in flight").slices()
    }
}
