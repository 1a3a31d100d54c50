//! Frames between processes that share no memory.
//!
//! A [`Carrier`] delivers each [`Frame`] once and whole, in any order, and may read a peer's
//! memory. What a frame means, and whether to trust it, is the caller's business.

mod carrier;
mod fabric;
mod frame;
mod lifelines;
mod local;
mod ready;
pub mod triggered;

pub use carrier::{Carrier, Error, Event, Location, Rest, Route};
pub use fabric::{Agreement, Candidate, Fabric, Wishes};
pub use frame::Frame;
pub use lifelines::{Lifelines, News, Peer};
pub use local::Local;
