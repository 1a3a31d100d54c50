//! Ordered records between endpoints, over shared memory or a network.
//!
//! The ranks of a host share one [`Arena`]. Each lane of each rank is an [`Endpoint`], with a
//! [`Link`] to every [`port`] that it has talked to. A link delivers records whole and in order, and
//! says so when it is full. What a record means is the caller's business. A group of endpoints can
//! also share a board, at which each has a [`Seat`]. Links to processes outside the arena go through
//! the process's [`Network`].

mod arena;
mod board;
mod endpoint;
mod far;
mod hold_off;
mod link;
mod network;
mod pipe;
mod pool;
pub mod port;
mod record;
mod registry;
mod ring;
mod stock;
mod tally;
#[cfg(test)]
#[cfg_attr(loom, path = "models.rs")]
mod tests;
mod ticket;

pub use arena::{Arena, PlaceWords, Roster};
pub use board::{DUET_BYTES, Post, SIGNATURE_BITS, Seat};
pub use endpoint::{Endpoint, Peer, Peers};
pub use far::{Far, Haste};
pub use link::{Incoming, Link};
pub use network::{
    Charter, Fault, Ledger, Medium, Network, Secret, WIRE_VERSION, check_wire_version,
};
pub use pipe::Pipe;
pub use pool::{Piece, Pool};
pub use record::{Header, LINE_PAYLOAD};
pub use registry::BoardKey;
pub use stock::{BOARD_DEPTH, CHUNK, SMALL_CHUNK};
pub use tally::Tally;
pub use ticket::{Ticket, Tickets};
