//! PMI-1 and PMIx, the protocols by which ranks learn who they are and find each other.
//!
//! [`Client`] is a rank's side and works under any launcher that offers `PMI_FD` or a PMIx server.
//! [`server`] is the launcher's side of PMI-1, as a state machine with no input or output of its own.

#![deny(unsafe_code)]

mod client;
#[cfg(test)]
mod fuzz;
mod identity;
mod mapping;
mod pmi1;
mod pmix;
pub mod server;
#[allow(unsafe_code)]
mod socket;
pub mod spawn;
mod wire;

pub use client::Client;
pub use identity::{disown_identity, offered_place, offered_size, programs, spans_hosts};
pub use mapping::describe_hosts;

/// The variable in which Flint's launcher lists how many ranks each program has, as in `2,3`.
pub const PROGRAM_SIZES: &str = "PMI_FLINT_PROGRAMS";
/// The variable in which Flint's mpiexec, when it hands a job over, says where it has placed the
/// ranks: a [`describe_hosts`]. Slurm would report each rank of such a job as a host of its own.
pub const PLACEMENT: &str = "PMI_FLINT_HOSTS";
/// The longest key that every launcher stores.
pub const MAX_KEY_LEN: usize = 63;
/// The longest value that every launcher stores: Slurm allows 1024 bytes for a whole request.
pub const MAX_VALUE_LEN: usize = 900;
/// The longest value of [`Client::put_bytes`].
pub const MAX_BYTES_LEN: usize = 64 << 10;

/// A failure to find or talk to the launcher, worded for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The exit status for an abort with `code`. A status has 8 bits, and 256 must not read as success.
pub fn exit_status(code: i32) -> u8 {
    if code == 0 { 0 } else { (code as u8).max(1) }
}
