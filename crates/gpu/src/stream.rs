//! Work on streams. Each call returns at once, and its work happens in stream order.
//!
//! The unsafe calls have one contract: the stream is valid and belongs to the current context, and
//! the memory stays valid, and is the work's to read or write, until the stream has passed it.

use std::ffi::c_void;
use std::time::{Duration, Instant};

use crate::table::is_ready;
use crate::{Allocation, Current, Result};

/// A `cudaStream_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Stream(usize);

impl Stream {
    /// The stream with this handle.
    pub fn from_handle(handle: usize) -> Self {
        Self(handle)
    }

    /// The handle.
    pub fn handle(self) -> usize {
        self.0
    }
}

/// A stream's wait for a 64-bit word, or its write of one. The word is not in managed memory.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct MemoryOp {
    operation: u32,
    address: usize,
    value: u64,
    flags: u32,
    reserved: [u64; 2],
}

impl MemoryOp {
    const WAIT: u32 = 4;
    const WRITE: u32 = 5;

    /// Waits until the word less `value` is not negative.
    pub fn wait_at_least(address: usize, value: u64) -> Self {
        Self { operation: Self::WAIT, address, value, flags: 0, reserved: [0; 2] }
    }

    /// Waits until the word is `value`.
    pub fn wait_equal(address: usize, value: u64) -> Self {
        Self { flags: 1, ..Self::wait_at_least(address, value) }
    }

    /// Writes the word, after a fence that makes the stream's earlier work visible to the host.
    pub fn write(address: usize, value: u64) -> Self {
        Self { operation: Self::WRITE, ..Self::wait_at_least(address, value) }
    }
}

/// One side of a two-dimensional copy.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Rows {
    /// Where the first row starts.
    pub address: usize,
    /// The distance to the next: at least a row's width, and at most the device's limit.
    pub pitch: usize,
}

/// `CUDA_MEMCPY2D`.
#[repr(C)]
pub(crate) struct Copy2D {
    from: Side,
    to: Side,
    width: usize,
    height: usize,
}

#[repr(C)]
struct Side {
    origin: [usize; 2],
    memory_type: u32,
    host: usize,
    unified: usize,
    array: usize,
    pitch: usize,
}

const _: () = assert!(size_of::<MemoryOp>() == 48 && size_of::<Copy2D>() == 128);

impl From<Rows> for Side {
    fn from(Rows { address, pitch }: Rows) -> Self {
        const UNIFIED: u32 = 4;
        Self { origin: [0; 2], memory_type: UNIFIED, host: 0, unified: address, array: 0, pitch }
    }
}

#[allow(clippy::missing_safety_doc, reason = "the module states the contract")]
impl Current {
    /// Flint's own stream for copies out of the device.
    pub fn outbound_stream(&self) -> Result<Stream> {
        self.own_stream(0)
    }

    /// Flint's own stream for copies into the device.
    pub fn inbound_stream(&self) -> Result<Stream> {
        self.own_stream(1)
    }

    fn own_stream(&self, index: usize) -> Result<Stream> {
        // It does not wait for the null stream, which may be waiting for Flint.
        const NON_BLOCKING: u32 = 1;
        let (cell, mut stream) = (&self.context.own_streams[index], Stream(0));
        if cell.get().is_none() {
            // SAFETY: no conditions.
            unsafe { self.table().create_stream(&mut stream, NON_BLOCKING) }?;
        }
        Ok(*cell.get_or_init(|| stream))
    }

    /// Call this before Flint's own streams use an allocation. `cudaMemcpy` from pageable memory
    /// may return before the device has the data, and those streams do not wait for the null stream.
    /// So this makes later copies wait, and gives an earlier one a moment to end. It says whether they
    /// will wait. Those to virtual memory do not, so each transfer of that needs this call.
    pub fn follow_synchronous_copies(&self, allocation: &Allocation) -> bool {
        const SYNC_MEMOPS: u32 = 6;
        const MOMENT: Duration = Duration::from_micros(250);
        if allocation.synchronises {
            return true;
        }
        let (null, start) = (Stream(0), Instant::now());
        // SAFETY: the driver checks the address, and refuses some kinds of memory. The null stream
        // is always valid, and is not queried while it would spoil a capture.
        unsafe {
            let set = self.table().set_pointer_attribute(&1, SYNC_MEMOPS, allocation.base);
            while matches!(self.is_capturing(null), Ok(false))
                && matches!(self.is_idle(null), Ok(false))
                && start.elapsed() < MOMENT
            {
                std::thread::yield_now();
            }
            set.is_ok()
        }
    }

    /// Whether the stream is being captured into a graph, even if that capture has failed.
    pub unsafe fn is_capturing(&self, stream: Stream) -> Result<bool> {
        let mut status = 0;
        // SAFETY: the module's contract.
        unsafe { self.table().capture_status(stream, &mut status) }.map(|()| status != 0)
    }

    /// Whether the stream has finished all its work. It is not being captured.
    pub unsafe fn is_idle(&self, stream: Stream) -> Result<bool> {
        // SAFETY: the module's contract.
        is_ready(unsafe { self.table().query_stream(stream) })
    }

    /// Blocks until the stream has finished all its work. It is not being captured.
    pub unsafe fn synchronize(&self, stream: Stream) -> Result<()> {
        // SAFETY: the module's contract.
        unsafe { self.table().synchronize_stream(stream) }
    }

    /// Copies between any two kinds of memory. With pageable host memory the call may block.
    pub unsafe fn copy(&self, stream: Stream, from: usize, to: usize, bytes: usize) -> Result<()> {
        // SAFETY: the module's contract.
        if bytes == 0 { Ok(()) } else { unsafe { self.table().copy(to, from, bytes, stream) } }
    }

    /// Copies `height` rows of `width` bytes. Within a device, the driver may refuse a pitch.
    pub unsafe fn copy_rows(
        &self,
        stream: Stream,
        from: Rows,
        to: Rows,
        width: usize,
        height: usize,
    ) -> Result<()> {
        let copy = Copy2D { from: from.into(), to: to.into(), width, height };
        // SAFETY: the module's contract.
        unsafe { self.table().copy_2d(&copy, stream) }
    }

    /// Waits for words and writes words, in order and in as few calls as the driver allows.
    pub unsafe fn memory_ops(&self, stream: Stream, operations: &[MemoryOp]) -> Result<()> {
        const BATCH: usize = 255;
        // SAFETY: the module's contract.
        operations.chunks(BATCH).try_for_each(|batch| unsafe {
            match *batch {
                [MemoryOp { operation: MemoryOp::WAIT, address, value, flags, .. }] => {
                    self.table().wait_value(stream, address, value, flags)
                }
                [MemoryOp { address, value, flags, .. }] => {
                    self.table().write_value(stream, address, value, flags)
                }
                // The driver may write the reserved fields.
                _ => self.table().batch(stream, batch.len() as u32, batch.to_vec().as_mut_ptr(), 0),
            }
        })
    }

    /// Calls `function(state)` on a thread of the driver's, once for each replay if the stream is
    /// being captured. It must not call the driver, and other streams' functions may wait for it.
    pub unsafe fn call_on_host(
        &self,
        stream: Stream,
        function: unsafe extern "C" fn(*mut c_void),
        state: *mut c_void,
    ) -> Result<()> {
        // SAFETY: the module's contract, which covers `state`.
        unsafe { self.table().launch_host(stream, function, state) }
    }
}
