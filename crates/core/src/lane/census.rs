//! What a lane holds, for tools and for parting from other jobs.
#![forbid(unsafe_code)]

use flint_transport::port;

use super::{LaneState, Phase};

impl LaneState {
    /// The queue's length, and how many entries it has ever had.
    pub fn posted_queue(&mut self) -> (u64, u64) {
        (self.posted.len() as u64, self.posted.pushed())
    }

    /// The queue's length, and how many entries it has ever had.
    pub fn unexpected_queue(&mut self) -> (u64, u64) {
        (self.unexpected.len() as u64, self.unexpected.pushed())
    }

    pub fn unexpected_bytes(&mut self) -> u64 {
        self.unexpected.values().map(|arrival| arrival.bytes() as u64).sum()
    }

    pub fn bytes_shared(&mut self) -> u64 {
        self.endpoint.peers.all().map(|peer| peer.link.bytes_shared()).sum()
    }

    pub fn bytes_pulled(&mut self) -> u64 {
        self.endpoint.peers.all().map(|peer| peer.state.inbound.pulled).sum()
    }

    /// Whether a send to such a process, or a receive that has matched one of its sends, is unfinished.
    pub fn has_transfer_with(&mut self, is_such: impl Fn(u32) -> bool) -> bool {
        use Phase::{Matched, Offered, Queued, Streaming};
        self.slots.all().map(|slot| &self.slots[slot]).any(|operation| {
            matches!(operation.phase, Queued | Streaming | Offered | Matched)
                && is_such(port::process(operation.envelope.process))
        })
    }

    pub fn requests(&mut self) -> u64 {
        self.slots.all().filter(|&slot| self.slots[slot].phase != Phase::Vacant).count() as u64
    }
}
