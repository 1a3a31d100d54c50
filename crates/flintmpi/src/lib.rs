//! MPI for Rust: safe, fast, and with no C library or launcher to install.
//!
//! ```
//! let world = flintmpi::init()?;
//! println!("rank {} of {}", world.rank(), world.size());
//! # Ok::<(), flintmpi::Error>(())
//! ```

mod comm;
mod error;
mod launch;
mod world;

pub use comm::Comm;
pub use error::{Error, ErrorClass, Result};
pub use launch::{Launch, Outcome, launch};
pub use world::init;
