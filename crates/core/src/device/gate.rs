//! What ties a queue to a GPU's stream: two pinned words, each with one writer.
//!
//! ```text
//! stream   loads   trigger = n               wait for done >= n   stores   event
//! proxy            wait for trigger >= n     items up to n, done = n
//! ```
//! `n` counts the queue's items. Only a [`Batch`] that holds the stream has the part from the wait on.
//! One that has only [`direct`] requests enqueues their work and the trigger, and the proxy trails behind.
//! An image whose stores are enqueued can serve the next batch at once, since the stream orders both
//! uses. So pinned memory grows with the operations in flight, and not with those enqueued.

mod batch;

use std::mem::take;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, ThreadId};

use flint_gpu::{Block, Context, Current, Driver, Event, Place, Stream};

pub(crate) use self::batch::Batch;
use super::direct::{self, Round};
use super::{Shadow, uses_gpu_kernels};
use crate::runtime::locked;
use crate::{Error, ErrorClass, Result};

/// The offsets of the words, which share no cache line.
const TRIGGER: usize = 0;
const DONE: usize = 128;
/// Ends every wait of a stream, which compares by a signed difference.
pub(super) const BEYOND_ALL: u64 = 1 << 62;
/// Up to this, handles stand for a default stream of the thread's context.
const LAST_DEFAULT_STREAM: usize = 2;
/// `cudaStreamPerThread`, which is another stream on each thread.
const PER_THREAD_STREAM: usize = 2;

/// The first failure that may have dropped a proxy's collective. Nothing tells its other ranks.
static STRANDING: OnceLock<Error> = OnceLock::new();

/// A GPU's stream, made ready to drive one [`Queue`](crate::Queue).
pub struct Gate {
    /// No other gate has had it, and it is not 0.
    id: u64,
    context: &'static Context,
    stream: Stream,
    /// For the per-thread stream, the thread that has opened the first batch.
    thread: OnceLock<ThreadId>,
    words: usize,
    /// The done word, for those who must not touch memory that goes with the context.
    released: AtomicU64,
    /// The items with the last batch that needs the proxy, and with the last that does not.
    marks: [AtomicU64; 2],
    /// The items with the last batch that has a collective for the proxy.
    last_collective: AtomicU64,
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
    /// Whether any of those starts is the proxy's.
    awaits_proxy: bool,
    /// The others.
    rounds: Vec<Round>,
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
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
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
        if direct::is_on()? {
            gpu.transfer_kernel()?;
        }
        // SAFETY: likewise.
        let (last, words) =
            (unsafe { gpu.record(stream) }?, gpu.allocate(Place::Pinned, 2 * DONE)?);
        let (triggered, spare, started, awaits_proxy, rounds) = Default::default();
        let gate = Self {
            id: LAST_ID.fetch_add(1, Relaxed) + 1,
            context,
            stream,
            thread: OnceLock::new(),
            words: words.address(),
            released: 0.into(),
            marks: Default::default(),
            last_collective: 0.into(),
            ledger: Ledger { words: Some(words), triggered, spare, started, awaits_proxy, rounds }
                .into(),
            last: Arc::new(last).into(),
            failure: OnceLock::new(),
        };
        [TRIGGER, DONE].into_iter().for_each(|word| gate.word(word).store(0, SeqCst));
        Ok(gate)
    }

    pub(crate) fn context(&self) -> &'static Context {
        self.context
    }

    /// Whether the stream has only direct work beyond the `done` items, so that the proxy need not hurry.
    pub(crate) fn runs_alone(&self, done: u64) -> bool {
        let [proxied, direct] = self.marks.each_ref().map(|mark| mark.load(Relaxed));
        proxied <= done && proxied < direct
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
        // First, so that no peer takes what a released stream sends for good data.
        direct::break_all_of(self.id);
        if self.last_collective.load(SeqCst) > self.released() {
            self.strand();
        }
        self.release(BEYOND_ALL);
        failure.copy()
    }

    /// Notes that a collective is lost, if the gate is broken.
    fn strand(&self) {
        self.failure.get().into_iter().for_each(|failure| _ = STRANDING.set(failure.copy()));
    }

    /// A failure because of which other ranks may wait for ever.
    pub(crate) fn stranding() -> Option<&'static Error> {
        STRANDING.get()
    }

    /// Keeps other threads' batches out. Nothing is enqueued yet.
    pub(crate) fn open(&self) -> Result<Batch<'_>> {
        self.health()?;
        // SAFETY: by `new`.
        let gpu = unsafe { enter(self.context, self.stream) };
        let gpu = gpu.map_err(|error| self.examine().err().unwrap_or(error))?;
        self.check_thread().map(|()| Batch::new(self, gpu))
    }

    /// On a second stream, a trigger would let items go whose loads the first has yet to make.
    fn check_thread(&self) -> Result<()> {
        let own = || thread::current().id();
        if self.stream.handle() == PER_THREAD_STREAM && *self.thread.get_or_init(own) != own() {
            let message = "the queue is on another thread's per-thread default stream";
            return Err(Error::new(ErrorClass::UnsupportedOperation, message));
        }
        Ok(())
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
