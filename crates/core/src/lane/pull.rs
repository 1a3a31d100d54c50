//! The receiver's side of a rendezvous after it has accepted.
//!
//! Normally the sender copies into shared memory while the receiver copies out, which is quickest.
//! When the sender has gone away to compute, the receiver reads its memory directly instead. The two
//! take turns on the offer's ticket, so every byte comes by exactly one of the two routes.

use std::io::ErrorKind;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use flint_os::memory::Store;
use flint_transport::{Peer, Ticket, port};

use super::wire::Offer;
use super::{LaneState, Slot};

/// A sender that is inside MPI answers well within this.
const PATIENCE: Duration = Duration::from_micros(50);
/// Bytes to read in one turn, after which a sender that is back takes over again.
const TURN: usize = 512 << 10;
/// A message this long leaves the caches before anyone reads it.
const BEYOND_CACHES: usize = 12 << 20;

/// A receive whose offer's data is still coming.
pub(super) struct Awaited {
    pub receive: Slot,
    bytes: usize,
    missing: usize,
    ticket: Ticket,
    /// Where the sender has the data, while reading it there seems possible.
    address: Option<u64>,
    quiet_since: Option<Instant>,
}

impl Awaited {
    pub fn new(receive: Slot, offer: &Offer, ticket: Ticket) -> Self {
        let Offer { bytes, address, .. } = *offer;
        Self { receive, bytes, missing: bytes, ticket, address, quiet_since: None }
    }

    /// Whether so many bytes can still come.
    pub fn lacks(&self, bytes: usize) -> bool {
        bytes <= self.missing
    }

    /// How to write the receive's buffer.
    pub fn store(&self) -> Store {
        if self.bytes < BEYOND_CACHES { Store::Cached } else { Store::Streaming }
    }
}

impl LaneState {
    /// Counts bytes that the sender has delivered, and says whether they were the last.
    pub(super) fn count_data(&mut self, process: u32, bytes: usize) -> bool {
        let awaited = &mut self.endpoint.peers.get(process).state.inbound.awaited[0];
        awaited.quiet_since = None;
        self.count_bytes(process, bytes)
    }

    fn count_bytes(&mut self, process: u32, bytes: usize) -> bool {
        let awaited = &mut self.endpoint.peers.get(process).state.inbound.awaited;
        awaited[0].missing -= bytes;
        self.slots.attend_if_on_device(awaited[0].receive);
        let finished = awaited.pop_front_if(|front| front.missing == 0);
        if let (Some(finished), Some(next)) = (&finished, awaited.front_mut()) {
            // A sender that was away for one message is away for the next.
            next.quiet_since = finished.quiet_since;
        }
        finished.map(|front| self.slots.complete_receive(front.receive)).is_some()
    }

    /// Takes a turn at reading the sender's memory if it has been quiet, and says whether it did.
    pub(super) fn pull_if_stalled(&mut self, process: u32) -> bool {
        let Peer { link, state } = self.endpoint.peers.get(process);
        let Some(awaited) = state.inbound.awaited.front_mut() else { return false };
        let may_read = &self.runtime.may_read_peers;
        let Some(address) = awaited.address.filter(|_| may_read.load(Relaxed)) else {
            return false;
        };
        let now = Instant::now();
        if now - *awaited.quiet_since.get_or_insert(now) < PATIENCE {
            return false;
        }
        let Some(cursor) = awaited.ticket.start_turn() else { return false };

        let (sender, len) =
            (self.runtime.arena.identity(port::process(process)), TURN.min(awaited.bytes - cursor));
        let buffer = &self.slots[awaited.receive].buffer;
        // SAFETY: a read that succeeds has filled its whole argument.
        let read = unsafe {
            buffer.write_with(cursor, len, |room| sender.read(address + cursor as u64, room))
        };
        let len = read.map(|()| len).unwrap_or_else(|error| {
            // The sender's own copy will overwrite whatever this left in the buffer.
            awaited.address = None;
            if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::Unsupported) {
                may_read.store(false, Relaxed);
            }
            0
        });
        if awaited.ticket.end_turn(cursor + len) {
            awaited.quiet_since = None;
        }
        link.wake_peer();
        state.inbound.pulled += len as u64;
        self.count_bytes(process, len);
        len > 0
    }
}
