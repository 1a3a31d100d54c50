//! Packing and unpacking of device buffers on a stream.
//!
//! The unsafe calls take a device buffer, and have one contract: the stream is valid and belongs to
//! `gpu`, and the buffer and the packed memory, which is pinned or a device's, stay valid and are
//! left alone until the stream has passed the work.

use std::sync::{LazyLock, OnceLock};

use flint_gpu::{Current, Direction, Engine, Stream};

use super::DeviceData;
use crate::{Buffer, Result, settings};

/// Whether `FLINT_GPU_KERNELS` is on.
pub fn uses_gpu_kernels() -> Result<bool> {
    static IS_ON: OnceLock<bool> = OnceLock::new();
    read_once(&IS_ON, &settings::GPU_KERNELS)
}

/// Whether ranks map each other's buffers, which the application might free meanwhile.
pub(super) fn maps_buffers() -> Result<bool> {
    Ok(uses_ipc()? && !*IS_IPC_DEFAULT)
}

static IS_IPC_DEFAULT: LazyLock<bool> =
    LazyLock::new(|| settings::GPU_IPC.value() == settings::GPU_IPC.default);

/// Whether ranks map each other's memory that Flint has allocated for that, and never frees.
pub(super) fn uses_ipc() -> Result<bool> {
    static IS_ON: OnceLock<bool> = OnceLock::new();
    if *IS_IPC_DEFAULT { Ok(true) } else { read_once(&IS_ON, &settings::GPU_IPC) }
}

pub(super) fn read_once(cell: &OnceLock<bool>, setting: &settings::Setting) -> Result<bool> {
    let read = || setting.is_on().map(|is_on| *cell.get_or_init(|| is_on));
    cell.get().copied().map_or_else(read, Ok)
}

impl DeviceData {
    /// Another context's kernels may not reach the buffer, but its copies do.
    pub(super) fn engine(&self, gpu: &Current) -> Result<Engine> {
        let has_kernels = uses_gpu_kernels()? && std::ptr::eq(gpu.context(), self.context);
        Ok(if has_kernels { Engine::Kernel } else { Engine::Copies })
    }
}

#[allow(clippy::missing_safety_doc, reason = "the module states the contract")]
impl Buffer {
    /// Enqueues the packing of the whole buffer to `to`.
    pub unsafe fn enqueue_pack(&self, gpu: &Current, stream: Stream, to: usize) -> Result<()> {
        let data = self.device().expect("a device buffer");
        let (means, all) = ((stream, data.engine(gpu)?), (&data.items, 0..self.bytes()));
        // SAFETY: the module's contract.
        Ok(unsafe { gpu.copy_items(means, Direction::Pack, all, to) }?)
    }

    /// Enqueues the unpacking of the `len` bytes at `from`, or as many as fit, to the buffer's start.
    pub unsafe fn enqueue_unpack(
        &self,
        gpu: &Current,
        stream: Stream,
        from: usize,
        len: usize,
    ) -> Result<()> {
        let data = self.device().expect("a device buffer");
        let (means, prefix) =
            ((stream, data.engine(gpu)?), (&data.items, 0..len.min(self.bytes())));
        // SAFETY: the module's contract.
        Ok(unsafe { gpu.copy_items(means, Direction::Unpack, prefix, from) }?)
    }

    /// Like [`enqueue_unpack`](Self::enqueue_unpack) for as many bytes as the pinned 64-bit word at
    /// `len_at` says when the stream gets there. This always takes a kernel, so `gpu` must reach
    /// the buffer, and should have loaded [`Current::copy_kernel`] before its stream waits.
    pub unsafe fn enqueue_counted_unpack(
        &self,
        gpu: &Current,
        stream: Stream,
        from: usize,
        len_at: usize,
    ) -> Result<()> {
        let all = (&self.device().expect("a device buffer").items, 0..self.bytes());
        // SAFETY: the module's contract, which covers the word.
        Ok(unsafe {
            gpu.copy_items((stream, Engine::CountedKernel(len_at)), Direction::Unpack, all, from)
        }?)
    }
}
