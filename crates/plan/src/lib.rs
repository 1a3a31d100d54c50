//! Collective algorithms as pure functions, and the components that choose among them.
//!
//! A communicator's [`Table`] gives the [`Algorithm`] for a [`Call`], from what all ranks share. The
//! algorithm writes one rank's [`Step`]s into a [`Plan`], one *window* of a large call at a time,
//! which bounds both the plan and its scratch memory. A step names bytes of the packed stream of a
//! buffer, so one plan serves every datatype.
//!
//! No plan relies on a send being buffered, and every reduction keeps lower ranks on the left. By
//! default its bits depend only on the operands and the number of ranks: see [`Association`].
//!
//! [`algorithms`] lists the built-in algorithms, and `examples/star.rs` adds one from outside. The
//! simulator in `tests/simulate` checks each against the rules of [`Step`] and [`Plan`].

#![forbid(unsafe_code)]

mod algorithm;
pub mod algorithms;
mod call;
mod component;
mod hosts;
mod inspector;
mod plan;
mod selection;
mod setting;
mod step;

pub use algorithm::{Algorithm, Association};
pub use call::{Call, Collective, Layout, Neighbours, Sides, Sizes};
pub use component::{Below, Component, Components, Fault, Module, Offer, Table, Threading};
pub use hosts::Hosts;
pub use inspector::{Inspector, Means};
pub use plan::{Plan, Round, Transfer};
pub use step::{Area, Counter, SLOT_BYTES, SLOT_DEPTH, Span, Step};

/// Runs a component's code. A panic in it aborts the process, since unwinding would free buffers that
/// transfers still use.
#[allow(improper_ctypes_definitions, reason = "the convention is chosen for how it unwinds")]
pub extern "C" fn without_unwinding<T>(work: impl FnOnce() -> T) -> T {
    work()
}
