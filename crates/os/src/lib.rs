//! Shared segments, waiting, cross-process copy, and CPU limits and topology on Linux.

mod biased;
mod control_group;
pub mod cpu_list;
pub mod cpus;
mod doorbell;
pub mod handover;
pub mod hardware;
pub mod heap;
mod latch;
pub mod life;
pub mod limits;
pub mod memory;
pub mod process;
mod relay;
mod segment;
pub mod stack;
mod switchboard;
#[cfg_attr(loom, path = "sync_model.rs")]
pub mod sync;
pub mod threads;

pub use biased::{BiasedGuard, BiasedLock};
pub use doorbell::{Alarm, Doorbell};
pub use latch::Arming;
pub use relay::{Adder, Relay, Turn};
pub use segment::{Block, Mapping, Segment, Shared, page_size};
pub use switchboard::{LaneBell, SETTLING, Sleeper, Switchboard};
