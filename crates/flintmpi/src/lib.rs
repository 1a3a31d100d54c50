//! MPI for Rust: safe, fast, and with no C library or launcher to install.
//!
//! ```
//! let world = flintmpi::init()?;
//! println!("rank {} of {}", world.rank(), world.size());
//! # Ok::<(), flintmpi::Error>(())
//! ```

mod address;
#[cfg(feature = "ndarray")]
mod arrays;
pub mod call;
mod comm;
mod data;
mod error;
mod group;
mod guard;
mod launch;
pub mod op;
mod plain;
mod request;
mod strided;
mod world;

pub use address::{Any, Destination, Root, Source, Status, Tag, Tags};
#[doc(inline)]
pub use call::{Block, Call};
pub use comm::{Axis, Comm, Grid, Shared};
pub use data::{Data, DataMut, InPlace, Input};
pub use error::{Error, ErrorClass, Result};
pub use flintmpi_derive::Plain;
pub use group::Group;
pub use launch::{Launch, Outcome, launch};
pub use plain::Plain;
pub use request::{Owned, Request, Scope, Scoped, wait_any};
pub use strided::{Strided, StridedMut};
pub use world::init;

/// What the derive's code needs.
#[doc(hidden)]
pub mod derived {
    pub use crate::plain::Fields;
}
