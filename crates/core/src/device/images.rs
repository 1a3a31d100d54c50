//! Whole device buffers in pinned memory, for collectives and local calls.

use std::ops::Range;
use std::sync::Arc;

use flint_gpu::{Block, Context, Direction, Place, Reduction};

use super::courier::{end_of, wait_until};
use super::transit::Job;
use super::{DeviceData, Length, uses_gpu_kernels};
use crate::{Buffer, Reducer, Result};

/// Each image starts on a line of its own.
const ALIGNMENT: usize = 64;

/// A copy between a device buffer and packed memory.
#[derive(Clone)]
pub(super) struct Move {
    pub data: Arc<DeviceData>,
    /// Among the buffer's packed bytes, the one that lies at `packed`.
    pub start: usize,
    pub bytes: usize,
    pub direction: Direction,
    pub packed: usize,
}

/// The host's stand-ins for some device buffers, and the copies before and after their use.
#[derive(Default)]
pub(crate) struct Images {
    pub(super) blocks: Vec<Block>,
    /// Blocks to take before any of the pool's.
    pub(super) spare: Vec<Block>,
    pub(super) length: Option<Length>,
    pub(super) loads: Vec<Move>,
    pub(super) stores: Vec<Move>,
    /// Whether an image is stored without having been loaded.
    pub(super) has_blanks: bool,
}

impl Images {
    /// Puts an image in the place of each device buffer. It may be loaded, and it may be stored.
    ///
    /// # Safety
    /// The buffers are used only while `self`, or what it becomes, lives.
    pub unsafe fn replace(
        &mut self,
        buffers: &mut [Buffer],
        is_loaded: bool,
        is_stored: bool,
    ) -> Result<()> {
        let room = |buffer: &Buffer| buffer.bytes().next_multiple_of(ALIGNMENT);
        let Some(context) = buffers.iter().find_map(Buffer::gpu_context) else { return Ok(()) };
        let sizes = buffers.iter().filter(|it| it.is_on_device()).map(room);
        let mut packed = self.allocate(context, sizes.fold(0, usize::saturating_add))?;
        self.has_blanks |= is_stored && !is_loaded;
        for buffer in buffers {
            let Some(data) = buffer.shared_device() else { continue };
            let (bytes, direction) = (buffer.bytes(), Direction::Pack);
            let load = Move { data, start: 0, bytes, direction, packed };
            self.stores
                .extend(is_stored.then(|| Move { direction: Direction::Unpack, ..load.clone() }));
            self.loads.extend(is_loaded.then_some(load));
            // SAFETY: by the contract, and this part of the block is this buffer's alone.
            *buffer = unsafe { Buffer::contiguous(packed as *const u8, buffer.bytes()) };
            packed += room(buffer);
        }
        Ok(())
    }

    /// Has nothing stored from these addresses.
    pub fn leave_out(&mut self, addresses: Range<usize>) {
        let halves = self.stores.iter().flat_map(|it| {
            let offset = |address: usize| address.saturating_sub(it.packed).min(it.bytes);
            [0..offset(addresses.start), offset(addresses.end)..it.bytes].map(|part| Move {
                start: it.start + part.start,
                bytes: part.len(),
                packed: it.packed + part.start,
                ..it.clone()
            })
        });
        self.stores = halves.filter(|it| it.bytes > 0).collect();
    }

    /// The address of pinned memory that lasts as long as these images.
    pub(super) fn allocate(&mut self, context: &'static Context, bytes: usize) -> Result<usize> {
        let block = match self.spare.iter().rposition(|block| block.suits(bytes)) {
            Some(index) => self.spare.swap_remove(index),
            None => context.enter()?.allocate(Place::Pinned, bytes)?,
        };
        let address = block.address();
        self.blocks.push(block);
        Ok(address)
    }

    /// A buffer of no bytes whose transit has these images, unless there are none.
    pub fn into_carrier(self) -> Option<Buffer> {
        let data = self.loads.iter().chain(&self.stores).next()?.data.sibling();
        data.transit().images = Some(self);
        Some(Buffer::of_device(data, 0))
    }

    /// Loads the images, does `work`, and stores them. This waits for the device.
    pub fn around(self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let has_blanks = self.has_blanks;
        let Some(carrier) = self.into_carrier() else { return work() };
        let data = carrier.device().expect("a carrier");
        data.load_images()?;
        let outcome = work();
        if outcome.is_ok() || !has_blanks {
            data.transit().store_images();
        }
        outcome.and(data.finish_copies())
    }
}

impl DeviceData {
    /// Loads a carrier's images. This waits for the device.
    pub fn load_images(&self) -> Result<()> {
        self.transit().load_images();
        self.finish_copies()
    }
}

impl Buffer {
    /// Copies the packed bytes to a buffer of the same size that lies apart, wherever the two are.
    /// One of them is a single run, or on a device.
    pub fn copy_to(&self, to: &Self) -> Result<()> {
        assert_eq!(self.bytes(), to.bytes());
        let direct = [(self, to, Direction::Pack), (to, self, Direction::Unpack)];
        for (items, run, direction) in direct.into_iter().filter(|_| self.shares_context_with(to)) {
            if let (Some(data), Some(packed)) = (items.shared_device(), run.dense_device_address())
            {
                let carrier = run.device().expect("it is on a device").sibling();
                let job =
                    Job::Move(Move { data, start: 0, bytes: self.bytes(), direction, packed });
                carrier.transit().wanted.push_back((0..0, job));
                return carrier.finish_copies();
            }
        }
        with_images([self.clone(), to.clone()], false, |from, to| {
            match (from.dense_address(), to.dense_address()) {
                _ if from.bytes() == 0 => {}
                (_, Some(at)) => {
                    // SAFETY: these are the bytes of `to`, which nobody else uses meanwhile.
                    from.read(0, unsafe { std::slice::from_raw_parts_mut(at.cast(), to.bytes()) })
                }
                // SAFETY: these are the bytes of `from`, which nobody writes meanwhile.
                (Some(at), _) => to.write(0, unsafe { std::slice::from_raw_parts(at, to.bytes()) }),
                (None, None) => unreachable!("one side is a run or an image"),
            }
            Ok(())
        })
    }

    fn shares_context_with(&self, other: &Self) -> bool {
        self.gpu_context().zip(other.gpu_context()).is_some_and(|(a, b)| std::ptr::eq(a, b))
    }
}

/// Does `work` on the host's forms of a buffer that it reads, and of one that it writes and may read.
fn with_images(
    mut buffers: [Buffer; 2],
    reads_both: bool,
    work: impl FnOnce(Buffer, Buffer) -> Result<()>,
) -> Result<()> {
    let mut images = Images::default();
    // SAFETY: the buffers go with `work`, which ends before the images do.
    unsafe {
        images.replace(&mut buffers[..1], true, false)?;
        images.replace(&mut buffers[1..], reads_both, true)?;
    }
    let [input, output] = buffers;
    images.around(|| work(input, output))
}

impl Reducer {
    /// [`reduce_local`](Self::reduce_local) where either operand is on a device.
    #[cold]
    pub(crate) fn reduce_on_device(&self, input: Buffer, inout: Buffer) -> Result<()> {
        if let (Some(left), Some(right)) =
            (input.dense_device_address(), inout.dense_device_address())
            && let Some((operation, kind)) = self.operation().zip(self.element())
            && let Some(reduction) = Reduction::offer(operation, kind, &[left, right])
            && input.shares_context_with(&inout)
            && uses_gpu_kernels()?
        {
            let [input, data] = [&input, &inout].map(|it| it.device().expect("it is on a device"));
            let gpu = data.context.enter()?;
            [input, data].iter().for_each(|it| _ = gpu.follow_synchronous_copies(&it.allocation));
            let stream = gpu.inbound_stream()?;
            // SAFETY: the buffers are the call's, which waits for the kernel.
            let enqueued =
                unsafe { gpu.reduce(stream, reduction, [left, right, right], inout.bytes()) };
            let (end, mut outcome) = (end_of(&gpu, stream, enqueued)?, Ok(true));
            wait_until(|| {
                outcome = gpu.has_passed(&end);
                !matches!(outcome, Ok(false))
            });
            return Ok(outcome.map(drop)?);
        }
        with_images([input, inout], true, |input, inout| self.reduce_local(input, inout))
    }
}
