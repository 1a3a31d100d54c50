//! What ties a queue to a GPU's stream: two pinned words, each with one writer.
//!
//! ```text
//! stream   loads   trigger = n               wait for done >= n   stores   event
//! proxy            wait for trigger >= n     items up to n, done = n
//! ```
//! `n` counts the queue's items. Only a [`Batch`] that holds the stream has the part from the wait on.
//! An image whose stores are enqueued can serve the next batch at once, since the stream orders both
//! uses. So pinned memory grows with the operations in flight, and not with those enqueued.

use std::mem::{ManuallyDrop, take};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use flint_gpu::{Block, Context, Current, Driver, Event, MemoryOp, Place, Stream};

use super::{Images, Shadow, uses_gpu_kernels};
use crate::runtime::locked;
use crate::{Error, ErrorClass, Result};

/// The offsets of the words, which share no cache line.
const TRIGGER: usize = 0;
const DONE: usize = 128;
/// Ends every wait of a stream, which compares by a signed difference.
const BEYOND_ALL: u64 = 1 << 62;
/// Up to this, handles stand for a default stream of the thread's context.
const LAST_DEFAULT_STREAM: usize = 2;

/// A GPU's stream, made ready to drive one [`Queue`](crate::Queue).
pub struct Gate {
    context: &'static Context,
    stream: Stream,
    words: usize,
    /// The done word, for those who must not touch memory that goes with the context.
    released: AtomicU64,
    /// Held while a batch calls the driver, which may block. So the proxy never takes it.
    ledger: Mutex<Ledger>,
    /// A point after the stream's last wait, and its last use of a spare block.
    last: Mutex<Arc<Event>>,
    failure: OnceLock<Error>,
}

struct Ledger {
    words: Option<Block>,
    /// The last value that the stream has been told to write.
    triggered: u64,
    /// Blocks that only work already on the stream uses.
    spare: Vec<Block>,
    /// Of the starts since the last waitall, with the most bytes that each receives.
    started: Vec<(Arc<Shadow>, usize)>,
}

/// The stream's side of some items that one trigger lets go.
pub(crate) struct Batch<'a> {
    gate: &'a Gate,
    ledger: MutexGuard<'a, Ledger>,
    gpu: Current,
    staged: Images,
    holds: bool,
    held: Vec<Images>,
    covered: Vec<(Arc<Shadow>, usize)>,
}

/// Keeps a stream's spare blocks until it has passed a point. If it never does, they stay for good.
pub(crate) struct Drain {
    pub end: Event,
    spare: ManuallyDrop<Vec<Block>>,
}

impl Gate {
    /// Gives [`ErrorClass::UnsupportedOperation`] unless there is a GPU.
    pub fn require_gpu() -> Result<()> {
        Driver::load().map(drop).map_err(|cause| {
            Error::new(ErrorClass::UnsupportedOperation, format!("there is no GPU to use: {cause}"))
        })
    }

    /// The gate of a `cudaStream_t`. This may wait for the device.
    ///
    /// # Safety
    /// The stream is valid now, and during each call that enqueues on its queue or waits for that.
    /// Its context lasts until the queue has no items.
    pub unsafe fn new(handle: usize) -> Result<Self> {
        Self::require_gpu()?;
        let (driver, stream) = (Driver::load()?, Stream::from_handle(handle));
        let context = match handle {
            ..=LAST_DEFAULT_STREAM => driver.default_context(),
            // SAFETY: by the contract.
            _ => unsafe { driver.context_of(stream) },
        }?;
        if !context.limits().has_memory_ops {
            let message =
                format!("GPU {} has no 64-bit stream memory operations", context.device());
            return Err(Error::new(ErrorClass::UnsupportedOperation, message));
        }
        // SAFETY: likewise.
        let gpu = unsafe { enter(context, stream) }?;
        if uses_gpu_kernels()? {
            gpu.copy_kernel()?;
        }
        // SAFETY: likewise.
        let (last, words) =
            (unsafe { gpu.record(stream) }?, gpu.allocate(Place::Pinned, 2 * DONE)?);
        let gate = Self {
            context,
            stream,
            words: words.address(),
            released: 0.into(),
            ledger: Ledger { words: Some(words), triggered: 0, spare: vec![], started: vec![] }
                .into(),
            last: Arc::new(last).into(),
            failure: OnceLock::new(),
        };
        [TRIGGER, DONE].into_iter().for_each(|word| gate.word(word).store(0, SeqCst));
        Ok(gate)
    }

    fn word(&self, offset: usize) -> &AtomicU64 {
        // SAFETY: the block is this gate's, and the stream reads and writes whole words.
        unsafe { AtomicU64::from_ptr((self.words + offset) as *mut u64) }
    }

    /// How many items the stream has let go. Its write follows a fence.
    pub(crate) fn triggered(&self) -> u64 {
        self.word(TRIGGER).load(Acquire)
    }

    /// Lets the stream pass its waits for up to `items` items.
    pub(crate) fn release(&self, items: u64) {
        self.word(DONE).fetch_max(items, SeqCst);
        self.released.fetch_max(items, SeqCst);
    }

    pub(crate) fn released(&self) -> u64 {
        self.released.load(Acquire)
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.failure.get().is_some()
    }

    /// Gives the failure after which nothing works, if one is known.
    pub(crate) fn health(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(failure.copy()))
    }

    /// Like [`health`](Self::health), after asking the driver if this thread may.
    pub(crate) fn examine(&self) -> Result<()> {
        if !self.is_broken() && flint_gpu::is_allowed_on_this_thread() {
            let last = locked(&self.last).clone();
            let passed = self.context.enter().and_then(|gpu| gpu.has_passed(&last));
            passed.map_err(|error| self.fail(error.into()))?;
        }
        self.health()
    }

    /// Ends the queue for good, and lets the stream go.
    #[cold]
    pub(crate) fn fail(&self, error: Error) -> Error {
        let failure = self.failure.get_or_init(|| error.about("the GPU stream has failed"));
        self.release(BEYOND_ALL);
        failure.copy()
    }

    /// Keeps other threads' batches out. Nothing is enqueued yet.
    pub(crate) fn open(&self) -> Result<Batch<'_>> {
        self.health()?;
        // SAFETY: by `new`.
        let gpu = unsafe { enter(self.context, self.stream) };
        let gpu = gpu.map_err(|error| self.examine().err().unwrap_or(error))?;
        let (staged, holds, held, covered) = Default::default();
        Ok(Batch { gate: self, ledger: locked(&self.ledger), gpu, staged, holds, held, covered })
    }
}

/// # Safety
/// The stream is valid, and the context's.
unsafe fn enter(context: &'static Context, stream: Stream) -> Result<Current> {
    let gpu = context.enter()?;
    // SAFETY: by the contract.
    if unsafe { gpu.is_capturing(stream) }? {
        let message = "the CUDA stream is being captured, and a graph cannot replay communication";
        return Err(Error::new(ErrorClass::UnsupportedOperation, message));
    }
    Ok(gpu)
}

impl Drop for Gate {
    fn drop(&mut self) {
        let mut ledger = locked(&self.ledger);
        let things = (ledger.words.take(), take(&mut ledger.spare), take(&mut ledger.started));
        if self.is_broken() {
            // No event tells when the stream is done with them.
            return std::mem::forget(things);
        }
        locked(&self.last).keep_until_passed(things);
    }
}

impl Batch<'_> {
    /// Lets `replace` make images, and enqueues their loads. They are this batch's until it lends them.
    pub fn stage<T>(
        &mut self,
        replace: impl FnOnce(&mut Images, &Current) -> Result<T>,
    ) -> Result<T> {
        self.staged.spare = take(&mut self.ledger.spare);
        let replaced = replace(&mut self.staged, &self.gpu);
        self.ledger.spare = take(&mut self.staged.spare);
        replaced.and_then(|value| self.load(&self.staged).map(|()| value))
    }

    fn load(&self, images: &Images) -> Result<()> {
        // SAFETY: the stream is valid by `Gate::new`. Images are kept until their item has run, which
        // follows the trigger, or else become spare.
        let loaded = unsafe { images.enqueue_loads(&self.gpu, self.gate.stream) };
        loaded.map_err(|error| self.gate.fail(error))
    }

    /// Gives the staged images to an operation that has been enqueued. It keeps them until it is
    /// complete, or gives them to [`hold_for`](Self::hold_for).
    pub fn lend(&mut self) -> Images {
        take(&mut self.staged)
    }

    /// Holds the stream for this batch's items, and then stores the staged images.
    pub fn hold(&mut self) {
        let staged = self.lend();
        self.hold_for(staged);
    }

    /// Like [`hold`](Self::hold), for images that were lent.
    pub fn hold_for(&mut self, images: Images) {
        self.holds = true;
        self.held.push(images);
    }

    /// Loads the shadow of a start, of which the next waitall stores at most `bytes`.
    pub fn start(&mut self, shadow: &Arc<Shadow>, bytes: usize) -> Result<()> {
        self.ledger.started.push((shadow.clone(), bytes));
        self.load(&shadow.images)
    }

    /// Holds the stream, and then stores the shadows of the starts so far.
    pub fn wait_all(&mut self) {
        self.holds = true;
        self.covered.append(&mut self.ledger.started);
    }

    /// Has the stream let the queue's `added` items go.
    pub fn close(mut self, added: u64) -> Result<()> {
        let closed = self.enqueue_end(added).map_err(|error| self.gate.fail(error));
        for images in self.held.iter_mut().chain([&mut self.staged]) {
            self.ledger.spare.append(&mut images.blocks);
        }
        if closed.is_err() {
            // The gate keeps them for good.
            self.ledger.started.append(&mut self.covered);
        }
        closed
    }

    fn enqueue_end(&mut self, added: u64) -> Result<()> {
        let (Gate { stream, words, .. }, gpu) = (self.gate, &self.gpu);
        let operations =
            [MemoryOp::write(words + TRIGGER, added), MemoryOp::wait_at_least(words + DONE, added)];
        // SAFETY: the stream is valid by `Gate::new`. The words, the images and the shadows outlast
        // the event, and the operations that use them are complete once the wait has passed.
        unsafe {
            if std::mem::replace(&mut self.ledger.triggered, added) < added {
                gpu.memory_ops(*stream, &operations[..1 + usize::from(self.holds)])?;
            }
            let held = self.held.iter().map(|images| (images, usize::MAX));
            let covered = self.covered.iter().map(|(shadow, bytes)| (&shadow.images, *bytes));
            for (images, bytes) in held.chain(covered) {
                images.enqueue_stores(gpu, *stream, bytes)?;
            }
            if self.holds || !self.staged.blocks.is_empty() {
                let end = Arc::new(gpu.record(*stream)?);
                self.covered.iter().for_each(|(shadow, _)| shadow.use_until(&end));
                *locked(&self.gate.last) = end;
            }
        }
        Ok(())
    }

    /// Marks the end of the stream's work so far.
    pub fn drain(mut self) -> Result<Drain> {
        // SAFETY: by `Gate::new`.
        let end = unsafe { self.gpu.record(self.gate.stream) };
        let end = end.map_err(|error| self.gate.fail(error.into()))?;
        Ok(Drain { end, spare: ManuallyDrop::new(take(&mut self.ledger.spare)) })
    }
}

impl Drain {
    /// Call this once the stream has passed the end.
    pub fn finish(self) {
        drop(ManuallyDrop::into_inner(self.spare));
    }
}
