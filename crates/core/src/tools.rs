//! The performance variables. Each is worked out when it is read, from what the library keeps anyway.
#![forbid(unsafe_code)]

use crate::Runtime;
use crate::lane::LaneState;

/// How a variable moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// How much of something is in use now.
    Level,
    /// How often something has happened.
    Counter,
    /// A sum of sizes.
    Aggregate,
}

/// Something about this process that a tool can watch.
pub struct Variable {
    /// No other has it.
    pub name: &'static str,
    /// The part of the library that it describes.
    pub category: &'static str,
    /// How it moves.
    pub class: Class,
    /// What it means.
    pub description: &'static str,
    of_lane: fn(&mut LaneState) -> u64,
}

/// Every variable.
pub const VARIABLES: &[Variable] = &[
    Variable {
        name: "posted_queue_length",
        category: "matching",
        class: Class::Level,
        description: "receives that wait for a message",
        of_lane: |lane| lane.posted_queue().0,
    },
    Variable {
        name: "posted_receives",
        category: "matching",
        class: Class::Counter,
        description: "receives that have been queued to wait for a message",
        of_lane: |lane| lane.posted_queue().1,
    },
    Variable {
        name: "unexpected_queue_length",
        category: "matching",
        class: Class::Level,
        description: "messages that have been taken in and wait for a receive",
        of_lane: |lane| lane.unexpected_queue().0,
    },
    Variable {
        name: "unexpected_queue_bytes",
        category: "matching",
        class: Class::Level,
        description: "the sizes of those messages together, wherever their data is",
        of_lane: LaneState::unexpected_bytes,
    },
    Variable {
        name: "unexpected_messages",
        category: "matching",
        class: Class::Counter,
        description: "messages that have been queued to wait for a receive",
        of_lane: |lane| lane.unexpected_queue().1,
    },
    Variable {
        name: "requests",
        category: "resources",
        class: Class::Level,
        description: "requests that exist, the library's own included",
        of_lane: LaneState::requests,
    },
    Variable {
        name: "active_collectives",
        category: "resources",
        class: Class::Level,
        description: "collectives that have started and are not complete",
        of_lane: |lane| lane.collectives.active() as u64,
    },
    Variable {
        name: "lanes",
        category: "resources",
        class: Class::Level,
        description: "serial contexts that communicators and streams have opened",
        of_lane: |_| 1,
    },
];

impl Variable {
    /// The value now. It is 0 until MPI is first opened, and stays readable after it has closed.
    pub fn read(&self) -> u64 {
        let lanes = Runtime::get().into_iter().flat_map(Runtime::lanes);
        lanes.map(|lane| (self.of_lane)(&mut lane.lock())).sum()
    }
}

/// Whether several threads may be inside the library at once.
pub fn is_threaded() -> bool {
    Runtime::get().is_some_and(Runtime::is_threaded)
}
