//! Images that the application's stream loads and stores, so that a queue's proxy sees host memory only.

use std::mem::take;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Release;
use std::sync::{Arc, Mutex};

use flint_gpu::{Current, Engine, Event, Stream};

use super::Images;
use super::images::Move;
use crate::runtime::locked;
use crate::{Buffer, ErrorClass, Result, Status};

/// Where a receive tells a kernel how much to store.
#[derive(Clone, Copy)]
pub(crate) struct Length {
    word: usize,
    capacity: usize,
}

/// The images of a matched request.
pub(crate) struct Shadow {
    pub(super) images: Images,
    /// What the request's slot holds on the CPU's queues, and on a GPU's.
    buffers: Mutex<[Buffer; 2]>,
    /// A point after the last stores.
    last_use: Mutex<Option<Arc<Event>>>,
}

impl Images {
    /// The image of a buffer to send.
    ///
    /// # Safety
    /// As for [`replace`](Self::replace).
    pub unsafe fn of_send(&mut self, mut buffer: Buffer) -> Result<Buffer> {
        // SAFETY: the same contract.
        unsafe { self.replace(std::slice::from_mut(&mut buffer), true, false) }.map(|()| buffer)
    }

    /// The image of a buffer for a message of unknown size. The rest must stay as it is, so either a
    /// kernel reads a [`Length`], or the image is loaded first.
    ///
    /// # Safety
    /// As for [`replace`](Self::replace).
    pub unsafe fn of_receive(&mut self, gpu: &Current, mut buffer: Buffer) -> Result<Buffer> {
        let engine = buffer.device().map(|data| data.engine(gpu)).transpose()?;
        if engine == Some(Engine::Kernel) {
            let word = self.allocate(gpu.context(), size_of::<u64>())?;
            self.length = Some(Length { word, capacity: buffer.bytes() });
        }
        // SAFETY: the same contract.
        unsafe { self.replace(std::slice::from_mut(&mut buffer), self.length.is_none(), true) }?;
        Ok(buffer)
    }

    pub fn length(&self) -> Option<Length> {
        self.length
    }

    pub fn has_stores(&self) -> bool {
        !self.stores.is_empty()
    }

    /// The stores of what a receive has brought, which borrow these images' memory.
    pub fn stores_for(&self, outcome: &Result<Status>) -> Self {
        let cut = |it: &Move| Move { bytes: received(outcome, it.bytes), ..it.clone() };
        Self { stores: self.stores.iter().map(cut).collect(), ..Self::default() }
    }

    pub fn forget_stores(&mut self) {
        self.stores.clear();
    }

    /// # Safety
    /// As for [`Buffer::enqueue_pack`].
    pub(super) unsafe fn enqueue_loads(&self, gpu: &Current, stream: Stream) -> Result<()> {
        self.loads.iter().try_for_each(|load| {
            // SAFETY: the same contract.
            unsafe { load.enqueue(gpu, (stream, load.data.engine(gpu)?), usize::MAX) }
        })
    }

    /// Stores at most `bytes` of each image.
    ///
    /// # Safety
    /// As for [`Buffer::enqueue_unpack`].
    pub(super) unsafe fn enqueue_stores(
        &self,
        gpu: &Current,
        stream: Stream,
        bytes: usize,
    ) -> Result<()> {
        self.stores.iter().try_for_each(|store| {
            let counted = self.length.map(|length| Ok(Engine::CountedKernel(length.word)));
            let engine = counted.unwrap_or_else(|| store.data.engine(gpu))?;
            // SAFETY: the same contract.
            unsafe { store.enqueue(gpu, (stream, engine), bytes) }
        })
    }
}

impl Move {
    /// # Safety
    /// As for [`Current::copy_items`].
    unsafe fn enqueue(&self, gpu: &Current, means: (Stream, Engine), most: usize) -> Result<()> {
        let prefix = (&self.data.items, self.start..self.start + self.bytes.min(most));
        // SAFETY: the same contract.
        Ok(unsafe { gpu.copy_items(means, self.direction, prefix, self.packed) }?)
    }
}

fn received(outcome: &Result<Status>, capacity: usize) -> usize {
    match outcome {
        Ok(status) => status.bytes.min(capacity),
        Err(error) if error.class() == ErrorClass::Truncate => capacity,
        Err(_) => 0,
    }
}

impl Length {
    /// # Safety
    /// The stream is held for the receive's images.
    pub unsafe fn set(self, outcome: &Result<Status>) {
        // SAFETY: by the contract, the word is this receive's.
        let word = unsafe { AtomicU64::from_ptr(self.word as *mut u64) };
        word.store(received(outcome, self.capacity) as u64, Release);
    }
}

impl Shadow {
    /// For the end of a channel, if its buffer is on a device. This may wait for the device.
    pub fn of_channel(buffer: &Buffer, sends: bool) -> Result<Option<Arc<Self>>> {
        if !buffer.is_on_device() {
            return Ok(None);
        }
        let (mut images, mut buffers) = (Images::default(), [buffer.clone(), buffer.clone()]);
        // SAFETY: the image goes only into the slot of a request that holds this shadow.
        unsafe { images.replace(&mut buffers[1..], sends, !sends) }?;
        Ok(Some(Self::new(images, buffers)))
    }

    /// For a persistent collective, whose slot's buffer carries its images if it has any.
    pub fn of_collective(carrier: &Buffer) -> Option<Arc<Self>> {
        let transit = carrier.device()?.transit();
        let Images { loads, stores, .. } = transit.images.as_ref()?;
        let images = Images { loads: loads.clone(), stores: stores.clone(), ..Images::default() };
        Some(Self::new(images, [carrier.share(), Buffer::EMPTY]))
    }

    fn new(images: Images, buffers: [Buffer; 2]) -> Arc<Self> {
        Arc::new(Self { images, buffers: buffers.into(), last_use: None.into() })
    }

    /// What the request's slot must hold for a start.
    pub fn buffer(&self, is_on_gpu: bool) -> Buffer {
        locked(&self.buffers)[usize::from(is_on_gpu)].share()
    }

    pub(super) fn use_until(&self, end: &Arc<Event>) {
        *locked(&self.last_use) = Some(end.clone());
    }

    /// Whether no stream has yet to store this shadow.
    pub fn is_stored(&self) -> Result<bool> {
        let last_use = locked(&self.last_use).clone();
        last_use.map_or(Ok(true), |end| has_passed(&end))
    }
}

impl Drop for Shadow {
    fn drop(&mut self) {
        if let Some(end) = locked(&self.last_use).take() {
            end.keep_until_passed((take(&mut self.images), self.buffer(false)));
        }
    }
}

pub(crate) fn has_passed(event: &Event) -> Result<bool> {
    Ok(event.context().enter()?.has_passed(event)?)
}
