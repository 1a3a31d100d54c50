//! The bodies of the MPI functions. The generator reads these files to learn which are written.
#![allow(missing_docs, reason = "the MPI standard documents them")]
#![allow(clippy::too_many_arguments, reason = "the MPI standard chooses them")]

pub mod buffered;
pub mod collective;
pub mod communicator;
pub mod completion;
pub mod datatype;
pub mod dynamic;
pub mod enqueue;
pub mod environment;
pub mod file;
pub mod generalised;
pub mod partitioned;
pub mod progress;
pub mod receive;
pub mod send;
pub mod status;
pub mod stream;
pub mod tools;
pub mod topology;
pub mod triggering;
pub mod window;
