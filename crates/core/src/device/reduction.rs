//! The reduction component for collectives on device buffers.
//!
//! It changes who executes a plan's reductions, and never the plan, so other ranks cannot tell.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use flint_datatype::Predefined;
use flint_gpu::{Context, Current, Reduction};
use flint_op::{Description, Operation};

use super::courier::{end_of, wait_until};
use super::images::Move;
use super::{Images, uses_gpu_kernels};
use crate::Result;

/// The CPU reduces less than this in the time that a launch takes.
const FEWEST_BYTES: usize = 16 << 10;

/// The component as `flint info` lists it. It is available if it is switched on.
pub fn describe_gpu_reductions() -> Result<Description> {
    Ok(Description { name: "cuda", priority: 90, available: uses_gpu_kernels()? })
}

/// A kernel, and the memory of one collective that it reaches.
pub(crate) struct DeviceReduction {
    context: &'static Context,
    reduction: Reduction,
    alignment: usize,
    /// Each image, and where the kernel finds its bytes: on the device if they never change.
    images: Vec<(Range<usize>, usize)>,
    /// Down while a stream may be held for the collective, since a kernel could wait behind it.
    may_launch: AtomicBool,
}

impl DeviceReduction {
    /// The component's offer for a collective that has these images.
    pub fn offer(images: &Images, operation: Operation, kind: Predefined) -> Result<Option<Self>> {
        let all = || images.loads.iter().chain(&images.stores);
        let is_large = all().map(|it| it.bytes).sum::<usize>() >= FEWEST_BYTES;
        if !is_large || !uses_gpu_kernels()? {
            return Ok(None);
        }
        let Some((first, reduction)) = all().next().zip(Reduction::offer(operation, kind, &[]))
        else {
            return Ok(None);
        };
        let (context, alignment) = (first.data.context, kind.align());
        context.enter()?.reduction_kernel()?;
        let original = |Move { data, packed, .. }: &Move| {
            let is_usable = std::ptr::eq(data.context, context)
                && data.items.layout.is_none()
                && data.items.address.is_multiple_of(alignment);
            if is_usable { data.items.address } else { *packed }
        };
        let image = |it: &Move| it.packed..it.packed + it.bytes;
        // An image that is loaded and stored is found as the latter.
        let written = images.stores.iter().map(|it| (image(it), it.packed));
        let images = written.chain(images.loads.iter().map(|it| (image(it), original(it))));
        let may_launch = true.into();
        Ok(Some(Self { context, reduction, alignment, images: images.collect(), may_launch }))
    }

    pub fn allow_launches(&self, may_launch: bool) {
        self.may_launch.store(may_launch, Relaxed);
    }

    /// The context to launch in, unless the CPU must do the work.
    pub fn enter(&self) -> Result<Option<Current>> {
        let may_launch = self.may_launch.load(Relaxed) && flint_gpu::is_allowed_on_this_thread();
        Ok(may_launch.then(|| self.context.enter()).transpose()?)
    }

    /// Where the kernel finds `len` bytes of the host's, if it reaches them.
    pub fn reach(&self, address: usize, len: usize) -> Option<usize> {
        let holds = |image: &Range<usize>| image.start <= address && address + len <= image.end;
        let (image, start) = self.images.iter().find(|(image, _)| holds(image))?;
        Some(start + (address - image.start)).filter(|it| it.is_multiple_of(self.alignment))
    }

    /// Sets the third operand to `left op right`, and waits for that.
    ///
    /// # Safety
    /// Each operand is from [`reach`](Self::reach), or aligned and pinned, and nobody else writes it.
    /// The result is one of the others or apart from both, and nobody else reads it.
    pub unsafe fn run(&self, gpu: &Current, operands: [usize; 3], bytes: usize) -> Result<()> {
        let stream = gpu.inbound_stream()?;
        // SAFETY: by the contract, and this waits for the kernel.
        let enqueued = unsafe { gpu.reduce(stream, self.reduction, operands, bytes) };
        let (end, mut outcome) = (end_of(gpu, stream, enqueued)?, Ok(true));
        wait_until(|| {
            outcome = gpu.has_passed(&end);
            !matches!(outcome, Ok(false))
        });
        Ok(outcome.map(drop)?)
    }
}
