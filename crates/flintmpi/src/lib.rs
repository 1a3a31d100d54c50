//! MPI for Rust: safe, fast, and with no C library or launcher to install.
//!
//! ```
//! use flintmpi::op::Sum;
//!
//! fn main() -> flintmpi::Result<()> {
//!     let world = flintmpi::init()?;
//!     let total = world.all_reduce_value(world.rank() + 1, Sum)?;
//!     if world.rank() == 0 {
//!         println!("{} ranks; their numbers add up to {total}", world.size());
//!     }
//!     Ok(())
//! }
//! ```
//!
//! | to | see |
//! | --- | --- |
//! | join a job that `mpiexec` started, or start one | [`init`], [`launch()`] |
//! | send, receive, and call collectives | [`Comm`] |
//! | know what can travel | [`Plain`], [`Data`], [`Strided`] |
//! | reduce | [`op`] |
//! | communicate without blocking | [`call`], [`Comm::scope`], [`Comm::start`] |
//! | hand a loop of work and communication to the library | [`Queue`] |
//! | read and write other ranks' memory | [`window`] |
//! | communicate from several threads | [`Comm::stream`] |
//! | read and write files together | [`file`](mod@file) |
//! | add collective algorithms or reduction kernels | [`component`] |
//!
//! No safe program has undefined behaviour, whatever its peers send and whatever it leaks. A program
//! whose ranks disagree gets errors or wrong numbers, or waits for ever.
//!
//! | feature | adds |
//! | --- | --- |
//! | `serde` | messages of any serializable type |
//! | `ndarray` | arrays and views, of any strides, as buffers |
//! | `cudarc` | the module `gpu`: device buffers, and queues that a CUDA stream drives |
//! | `half` | `f16` and `bf16` as items, with their reductions |
//! | `inspect` | `FLINT_PROFILE`, `FLINT_TRACE` and `FLINT_CHECK` work, at the cost of a test in each call |
//! | `num-complex` | `Complex32` and `Complex64` as items, with their reductions |

mod address;
#[cfg(feature = "ndarray")]
mod arrays;
pub mod call;
mod comm;
pub mod component;
mod data;
mod error;
pub mod file;
#[cfg(feature = "cudarc")]
pub mod gpu;
mod group;
mod guard;
mod launch;
pub mod op;
mod plain;
mod queue;
mod request;
mod strided;
mod watch;
pub mod window;
mod world;

pub use address::{Any, Destination, Root, Source, Status, Tag, Tags};
#[doc(inline)]
pub use call::{Block, Call};
pub use comm::{Agreement, Axis, Comm, Grid, Serial, Shared};
pub use data::{Data, DataMut, InPlace, Input};
pub use error::{Error, ErrorClass, Result};
pub use flintmpi_derive::Plain;
pub use group::Group;
pub use launch::{Launch, Outcome, launch};
pub use plain::{Plain, Single};
pub use queue::{Channel, Channels, Lend, Queue, Round, Unmatched};
pub use request::{Owned, Request, Scope, Scoped, wait_any};
pub use strided::{Strided, StridedMut};
pub use world::init;

/// What the derive's code needs.
#[doc(hidden)]
pub mod derived {
    pub use crate::plain::Fields;
}

/// Runs the manual's program as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
