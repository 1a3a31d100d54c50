//! Lanes, matching, protocols, requests, communicators and collectives.
//!
//! [`Runtime::start`] joins the job, and [`Comm::world`] makes the first communicator.
//! Point-to-point calls are methods
//! of a communicator's [`Context`]; the nonblocking ones return a [`Request`], which
//! [`request`] completes. This is ordinary Rust: the C handles and their checks live in the faces.

mod bootstrap;
mod buffer;
mod buffered;
mod collective;
mod comm;
mod context;
mod device;
mod dynamic;
mod enqueue;
mod envelope;
mod error;
mod fault;
mod group;
mod host_function;
mod hosts;
mod info;
mod lane;
pub mod launch;
mod lifelines;
mod membership;
mod network;
mod offload;
mod partitioned;
mod probe;
mod progress;
mod queue;
mod receive;
pub mod request;
mod runtime;
mod send;
mod service;
mod session;
pub mod settings;
mod sideline;
mod stall;
mod stream;
pub mod tools;
pub mod topology;
mod wait;
mod wake;
pub mod window;

pub use buffer::{Buffer, MemoryKind};
pub use buffered::{Attachment, SendBuffer};
pub use collective::{Arguments, Blocks, Collective, Reducer, Root, UserFunction, components};
pub use comm::{Agreed, Comm, PeerLeader, PendingName, Sides, StreamIndices};
pub use context::{Context, ContextId, Face};
pub use device::describe_gpu_reductions;
pub use device::{Gate, allocate_gpu_memory, free_gpu_memory, supports_cuda, uses_gpu_kernels};
pub use dynamic::{Program, Tally};
pub use enqueue::Waits;
pub use envelope::{Rank, SendMode, Status, Tag};
pub use error::{Error, ErrorClass, Result, room_for};
pub use flint_gpu as gpu;
pub use group::{Group, Likeness, RankRange};
pub use host_function::HostFunction;
pub use info::Info;
pub use lane::Pace;
pub use offload::wishes as offload_wishes;
pub use probe::Message;
pub use queue::{Matched, Queue};
pub use request::Request;
pub use runtime::{Runtime, ThreadLevel};
pub use session::Session;
pub use sideline::{Listener, Sideline};
pub use stall::{name_communicators_with, remark_on_synchronous_sends};
pub use stream::Stream;
pub use topology::Topology;
