//! The performance variables. Each is worked out when it is read, from what the library keeps anyway.
#![forbid(unsafe_code)]

use flint_transport::Medium;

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
    source: Source,
}

enum Source {
    /// The sum over all lanes.
    Lanes(fn(&mut LaneState) -> u64),
    Sent(Medium),
    Received(Medium),
}

/// Every variable.
pub const VARIABLES: &[Variable] = &[
    Variable {
        name: "posted_queue_length",
        category: "matching",
        class: Class::Level,
        description: "receives that wait for a message",
        source: Source::Lanes(|lane| lane.posted_queue().0),
    },
    Variable {
        name: "posted_receives",
        category: "matching",
        class: Class::Counter,
        description: "receives that have been queued to wait for a message",
        source: Source::Lanes(|lane| lane.posted_queue().1),
    },
    Variable {
        name: "unexpected_queue_length",
        category: "matching",
        class: Class::Level,
        description: "messages that have been taken in and wait for a receive",
        source: Source::Lanes(|lane| lane.unexpected_queue().0),
    },
    Variable {
        name: "unexpected_queue_bytes",
        category: "matching",
        class: Class::Level,
        description: "the sizes of those messages together, wherever their data is",
        source: Source::Lanes(LaneState::unexpected_bytes),
    },
    Variable {
        name: "unexpected_messages",
        category: "matching",
        class: Class::Counter,
        description: "messages that have been queued to wait for a receive",
        source: Source::Lanes(|lane| lane.unexpected_queue().1),
    },
    Variable {
        name: "shared_memory_bytes_sent",
        category: "transports",
        class: Class::Aggregate,
        description: "what messages have put into shared memory, but for those that fit a cache line",
        source: Source::Lanes(LaneState::bytes_shared),
    },
    Variable {
        name: "cross_process_bytes_read",
        category: "transports",
        class: Class::Aggregate,
        description: "what receives have read straight out of their senders' memory",
        source: Source::Lanes(LaneState::bytes_pulled),
    },
    Variable {
        name: "socket_bytes_sent",
        category: "transports",
        class: Class::Aggregate,
        description: "what has gone to other jobs on this machine, with its headers",
        source: Source::Sent(Medium::Local),
    },
    Variable {
        name: "socket_bytes_received",
        category: "transports",
        class: Class::Aggregate,
        description: "what has come from other jobs on this machine, with its headers",
        source: Source::Received(Medium::Local),
    },
    Variable {
        name: "fabric_bytes_sent",
        category: "transports",
        class: Class::Aggregate,
        description: "what has left through libfabric, with its headers, but for what peers have read",
        source: Source::Sent(Medium::Fabric),
    },
    Variable {
        name: "fabric_bytes_received",
        category: "transports",
        class: Class::Aggregate,
        description: "what has come or been read through libfabric, with its headers",
        source: Source::Received(Medium::Fabric),
    },
    Variable {
        name: "requests",
        category: "resources",
        class: Class::Level,
        description: "requests that exist, the library's own included",
        source: Source::Lanes(LaneState::requests),
    },
    Variable {
        name: "active_collectives",
        category: "resources",
        class: Class::Level,
        description: "collectives that have started and are not complete",
        source: Source::Lanes(|lane| lane.collectives.active() as u64),
    },
    Variable {
        name: "lanes",
        category: "resources",
        class: Class::Level,
        description: "serial contexts that communicators and streams have opened",
        source: Source::Lanes(|_| 1),
    },
];

impl Variable {
    /// The value now. It is 0 until MPI is first opened, and stays readable after it has closed.
    pub fn read(&self) -> u64 {
        let Some(runtime) = Runtime::get() else { return 0 };
        let traffic = |medium| runtime.arena.network().map_or([0; 2], |it| it.traffic_of(medium));
        match self.source {
            Source::Lanes(read) => runtime.lanes().map(|lane| read(&mut lane.lock())).sum(),
            Source::Sent(medium) => traffic(medium)[0],
            Source::Received(medium) => traffic(medium)[1],
        }
    }
}

/// Whether several threads may be inside the library at once.
pub fn is_threaded() -> bool {
    Runtime::get().is_some_and(Runtime::is_threaded)
}
