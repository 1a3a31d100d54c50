//! What an enqueue puts on a gate's stream.

use std::mem::{ManuallyDrop, take};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Arc, MutexGuard};

use flint_gpu::{Block, Current, Event, MemoryOp};

use super::{DONE, Gate, Ledger, TRIGGER};
use crate::Result;
use crate::device::direct::{self, Direct, Round};
use crate::device::{Images, Shadow};
use crate::runtime::locked;

/// The stream's side of some items that one trigger lets go.
pub(crate) struct Batch<'a> {
    gate: &'a Gate,
    ledger: MutexGuard<'a, Ledger>,
    gpu: Current,
    staged: Images,
    holds: bool,
    has_collective: bool,
    held: Vec<Images>,
    covered: Vec<(Arc<Shadow>, usize)>,
    /// Direct starts, and direct waits.
    published: Vec<Round>,
    collected: Vec<Round>,
}

/// Keeps a stream's spare blocks until it has passed a point. If it never does, they stay for good.
pub(crate) struct Drain {
    pub end: Event,
    spare: ManuallyDrop<Vec<Block>>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(gate: &'a Gate, gpu: Current) -> Self {
        let ledger = locked(&gate.ledger);
        let (staged, holds, held, covered, published, collected) = Default::default();
        let has_collective = false;
        Self {
            gate,
            ledger,
            gpu,
            staged,
            holds,
            has_collective,
            held,
            covered,
            published,
            collected,
        }
    }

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

    /// A start for the proxy. This loads its shadow, of which the next waitall stores at most `bytes`.
    pub fn start(&mut self, shadow: Option<&Arc<Shadow>>, bytes: usize) -> Result<()> {
        self.ledger.awaits_proxy = true;
        let Some(shadow) = shadow else { return Ok(()) };
        self.ledger.started.push((shadow.clone(), bytes));
        self.load(&shadow.images)
    }

    /// Notes that an item is a collective for the proxy.
    pub fn note_collective(&mut self) {
        self.has_collective = true;
    }

    /// Start `number` of a request that the stream serves itself.
    pub fn start_direct(&mut self, direct: &Direct, number: u64) {
        self.published.push(direct.round(self.gate.id, number));
    }

    /// Waits for the starts so far. For those of the proxy it holds the stream, and stores their shadows.
    pub fn wait_all(&mut self) {
        self.holds |= take(&mut self.ledger.awaits_proxy) || self.ledger.rounds.is_empty();
        self.covered.append(&mut self.ledger.started);
        self.collected.append(&mut self.ledger.rounds);
    }

    /// Has the stream let the queue's `added` items go.
    pub fn close(mut self, added: u64) -> Result<()> {
        let has_direct = !(self.published.is_empty() && self.collected.is_empty());
        let is_direct = has_direct && !self.holds && !self.ledger.awaits_proxy;
        self.gate.marks[usize::from(is_direct)].store(added, Relaxed);
        if self.has_collective {
            self.gate.last_collective.store(added, SeqCst);
        }
        let closed = self.enqueue_end(added).map_err(|error| self.gate.fail(error));
        self.ledger.rounds.append(&mut self.published);
        if self.gate.is_broken() {
            // The failure may have come before this batch's requests were the gate's.
            direct::break_all_of(self.gate.id);
            if self.has_collective {
                self.gate.strand();
            }
        }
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
        // SAFETY: the stream is valid by `Gate::new`. The words, the images and the shadows outlast
        // the event, and the operations that use them are complete once the wait has passed. A
        // direct request is in this context, and its item, which follows the trigger, holds it.
        unsafe {
            direct::collect(gpu, *stream, &self.collected)?;
            let mut operations = direct::publish(gpu, *stream, &self.published)?;
            if std::mem::replace(&mut self.ledger.triggered, added) < added {
                operations.push(MemoryOp::write(words + TRIGGER, added));
                operations.extend(self.holds.then(|| MemoryOp::wait_at_least(words + DONE, added)));
            }
            gpu.memory_ops(*stream, &operations)?;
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
