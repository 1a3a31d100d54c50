//! Device buffers, and queues that a CUDA stream drives. This needs the feature `cudarc`.
//!
//! **None of this has run on a GPU.** It is tested on a stand-in for the driver.
//!
//! A [`CudaSlice`](cudarc::driver::CudaSlice), a view of one, or a reference to either is
//! [`Data`](crate::Data), so every send, receive and collective takes it, in every form. Other ranks,
//! and a call's other buffer, may use host memory.
//!
//! ```no_run
//! use flintmpi::gpu::cudarc::driver::CudaContext;
//! use flintmpi::{InPlace, op::Sum};
//!
//! let world = flintmpi::init()?;
//! let stream = CudaContext::new(0)?.default_stream();
//! let mut field = stream.clone_htod(&[1.0, 2.0])?;
//! world.all_reduce(InPlace, &mut field, Sum)?;
//! # Ok::<(), flintmpi::Error>(())
//! ```
//!
//! - A call first waits for the buffer's stream, and for the work on other streams that cudarc has
//!   tracked for the buffer. A nonblocking call does so too. Only a [`Queue`] here never waits.
//! - When a call is complete, work on any stream sees its data.
//! - A call borrows or owns its buffers, as on the host, so no kernel can be given one in flight.
//! - Nothing checks the items that arrive, so it is a compile error to receive a `bool`, a `char`
//!   or an enum on a device.
//!
//! ```compile_fail,E0080
//! # use flintmpi::gpu::cudarc::driver::CudaContext;
//! let mut flags = CudaContext::new(0)?.default_stream().alloc_zeros::<bool>(4)?;
//! flintmpi::init()?.receive(&mut flags, 0, 0)?;
//! # Ok::<(), flintmpi::Error>(())
//! ```

mod buffers;
mod queue;

/// The version of cudarc whose types this module takes.
pub use cudarc;
use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;

pub use self::buffers::OnDevice;
pub use self::queue::{Buffers, Queue, Round};
use crate::{Error, ErrorClass};

impl From<DriverError> for Error {
    #[cold]
    fn from(DriverError(code): DriverError) -> Self {
        let is_full = code == CUresult::CUDA_ERROR_OUT_OF_MEMORY;
        let class = if is_full { ErrorClass::NoMem } else { ErrorClass::Other };
        Self::new(class, format!("the CUDA driver reports {code:?}"))
    }
}
