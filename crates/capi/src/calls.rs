//! The bodies of the MPI functions. The generator reads these files to learn which are written.
#![allow(missing_docs, reason = "the MPI standard documents them")]
#![allow(clippy::too_many_arguments, reason = "the MPI standard chooses them")]

pub mod address;
pub mod buffered;
pub mod comm;
pub mod completion;
pub mod conversion;
pub mod environment;
pub mod errors;
pub mod receive;
pub mod send;
pub mod status;
