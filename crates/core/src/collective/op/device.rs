//! Gives a collective's reductions to a GPU. Like the application's, they run with no lock held.

use std::sync::Arc;

use flint_gpu::Place;
use flint_os::memory::Store;

use super::{Method, Operands, Reducer, Unlocked, Worker};
use crate::collective::memory::{Part, Scratch};
use crate::device::{DeviceReduction, Images, PIECE};
use crate::{Buffer, Result};

pub(super) struct OnDevice {
    on_host: Reducer,
    device: Arc<DeviceReduction>,
}

impl Reducer {
    /// Has the GPU of a collective's images serve, if it offers to.
    pub(in crate::collective) fn offload(
        &mut self,
        images: &Images,
    ) -> Result<Option<Arc<DeviceReduction>>> {
        let Some((operation, kind)) = self.predefined else { return Ok(None) };
        let offer = DeviceReduction::offer(images, operation, kind)?.map(Arc::new);
        if let Some(device) = offer.clone() {
            self.method = Method::Unlocked(Arc::new(OnDevice { on_host: self.clone(), device }));
        }
        Ok(offer)
    }
}

impl Unlocked for OnDevice {
    fn worker(&self) -> Worker<'_> {
        Worker::Device(self)
    }
}

impl OnDevice {
    /// Operands that the kernel does not reach, such as slots, pass through pinned memory.
    #[cold]
    pub fn apply(&self, operands @ Operands(parts, _): &Operands) -> Result<()> {
        let Some(gpu) = self.device.enter()? else { return self.on_host.apply(operands) };
        let room = parts[0].len().min(PIECE).next_multiple_of(Scratch::ALIGN);
        let stages = gpu.allocate(Place::Pinned, 3 * room)?;
        for start in (0..parts[0].len()).step_by(PIECE) {
            let parts = parts.each_ref().map(|part| part.part(start, PIECE));
            let len = parts[0].len();
            let reached = parts
                .each_ref()
                .map(|it| self.device.reach(it.dense_address()?.expose_provenance(), len));
            let stage_at = |index: usize| stages.address() + index * room;
            // SAFETY: the block is this call's, and has room for three pieces.
            let stage =
                |index| Part::from(unsafe { Buffer::contiguous(stage_at(index) as _, len) });
            for index in (0..2).filter(|&index| reached[index].is_none()) {
                parts[index].copy_to(&stage(index), Store::Cached);
            }
            let addresses = [0, 1, 2].map(|index| reached[index].unwrap_or(stage_at(index)));
            // SAFETY: these are the operands, or their stages.
            unsafe { self.device.run(&gpu, addresses, len) }?;
            if reached[2].is_none() {
                stage(2).copy_to(&parts[2], Store::Cached);
            }
        }
        Ok(())
    }
}
