//! Collective algorithms as pure functions.
//!
//! [`Algorithm::select`] chooses from what all ranks share, and [`Algorithm::plan`] gives one rank's
//! [`Step`]s. A plan names data by [`Place`], never by address or length, so one plan serves every
//! count and datatype. An executor says what each place holds, and runs the plan once for each
//! [window](Algorithm::window) of a large call, which bounds scratch memory.
//!
//! Every reduction keeps lower ranks on the left, and gives all ranks the same bits. No plan
//! relies on a send being buffered.

#![forbid(unsafe_code)]

mod builder;
mod movement;
mod reduction;
mod select;
mod tree;

pub use select::{Algorithm, Collective};

/// How many scratch areas a plan may use.
pub const SCRATCH_AREAS: usize = 3;

/// One rank's part in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Role {
    /// This rank.
    pub rank: u32,
    /// The number of ranks.
    pub size: u32,
    /// The root, or 0 if the collective has none.
    pub root: u32,
    /// Whether this rank passed `MPI_IN_PLACE`. It never changes the messages.
    pub in_place: bool,
}

/// A symbolic buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    /// The send buffer, which is only read.
    Input,
    /// The receive buffer, or a broadcast's only buffer.
    Output,
    /// Room for one part at a time, as long as the same part of the caller's data.
    Scratch(u8),
}

/// How much of an area is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// All of it.
    Whole,
    /// A rank's block. If the call defines no blocks, they are near-equal shares in rank order.
    Block(u32),
}

/// The data that a step reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// Which buffer.
    pub area: Area,
    /// Which part of it.
    pub part: Part,
}

/// Counts this rank's finished transfers, from the start of the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// Raised when a send's data may be overwritten.
    Sent,
    /// Raised when a receive's data has arrived.
    Received,
}

/// Steps start in order. Copies and reductions finish before the next step starts; sends and
/// receives finish later. Messages between two ranks match in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Step {
    /// Starts a send. With no data it is a signal.
    Send { to: u32, data: Option<Place> },
    /// Starts a receive.
    Receive { from: u32, data: Option<Place> },
    /// Copies between places that do not overlap.
    Copy { from: Place, to: Place },
    /// Sets `out` to `left op right`. `out` is one of the operands, or overlaps neither.
    Reduce { left: Place, right: Place, out: Place },
    /// Holds back the later steps until `counter` reaches `threshold`.
    Gate { counter: Counter, threshold: u32 },
}

/// One rank's steps. When the last has run, every transfer has finished.
pub type Plan = Box<[Step]>;
