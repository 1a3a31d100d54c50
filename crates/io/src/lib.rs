//! MPI-IO, on the public API of `flint_core`.
//!
//! An access pairs two streams of bytes: that of some [`Memory`], and that which a file's view
//! selects. `transfer` converts and stages the first, `direct` moves it between one rank and the
//! file, and `collective` moves it through aggregators where that is quicker. Collective calls are
//! futures, which `task` runs to their end or leaves to the library's progress.
#![deny(unsafe_code)]

mod collective;
mod direct;
mod failure;
mod file;
mod hints;
#[allow(unsafe_code, reason = "it reads and writes the application's memory")]
mod memory;
mod mode;
mod representation;
mod scratch;
mod shared_pointer;
mod storage;
mod task;
#[allow(unsafe_code, reason = "it lends memory to operations that are under way")]
mod team;
mod transfer;
mod view;
mod worker;

pub use file::{Access, Displacement, File, Position, ViewDescription, Whence};
pub use memory::Memory;
pub use mode::{Mode, Permission};
pub use representation::{Conversion, Elements, Representation};
pub use storage::delete;
pub use task::Pending;
pub use transfer::Direction;
