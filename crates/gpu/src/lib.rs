//! The GPU driver, loaded at run time.
//!
//! [`Driver::loaded`] finds the driver if the application has loaded it, and [`Driver::load`] loads
//! it. Flint has no context of its own. It borrows the [`Context`] of a buffer or a stream, and
//! [`Context::enter`] gives the [`Current`] on which everything else is a method.
//!
//! ```no_run
//! use flint_gpu::{Driver, MemoryOp, Place, Stream};
//!
//! # fn main() -> flint_gpu::Result<()> {
//! let stream = Stream::from_handle(0);
//! // SAFETY: the null stream is always valid.
//! let gpu = unsafe { Driver::load()?.context_of(stream) }?.enter()?;
//! let flag = gpu.allocate(Place::Pinned, 8)?;
//! // SAFETY: the word is ours until the stream has passed the write.
//! unsafe {
//!     gpu.memory_ops(stream, &[MemoryOp::write(flag.address(), 1)])?;
//!     gpu.drop_after(stream, flag)
//! }
//! # }
//! ```
//!
//! Streams may share a hardware queue, so any call here may stall behind a stream that waits for
//! the host. A thread that such a stream waits for calls [`forbid_on_this_thread`]. No `Drop` but
//! that of [`Current`] calls the driver.

mod context;
mod driver;
mod error;
mod event;
mod ipc;
mod items;
mod kernel;
mod pool;
mod reduction;
mod stream;
mod table;
mod transfer;
mod watch;

pub use context::{Context, Current, Limits, forbid_on_this_thread, is_allowed_on_this_thread};
pub use driver::{Allocation, Driver, Kind};
pub use error::{Error, Result};
pub use event::Event;
pub use ipc::{Export, Mapping};
pub use items::{Direction, Engine, Items, Prepared};
pub use kernel::{Grid, Kernel, Module};
pub use pool::{Block, Place};
pub use reduction::Reduction;
pub use stream::{MemoryOp, Rows, Stream};
pub use transfer::Transfer;
pub use watch::{Sentry, may_be_loaded};
