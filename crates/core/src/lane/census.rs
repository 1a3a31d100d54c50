//! What a lane holds, for tools, for reports and for parting from other jobs.
#![forbid(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;

use flint_transport::port;

use super::{LaneState, Phase, Slot};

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

    /// Whether an operation has started, and is not complete.
    pub fn is_pending(&self, slot: Slot) -> bool {
        !matches!(self.slots[slot].phase, Phase::Vacant | Phase::Inactive | Phase::Claimed)
            && !self.is_complete(slot)
    }

    /// A count that rises with every poll aside that moves, and with most calls of other threads.
    pub fn footprint(&self) -> u64 {
        self.moves_aside + self.posted.pushed() + self.unexpected.pushed()
    }

    /// What may move here with no poll, or with no cause in another rank.
    pub fn doubt(&self) -> Option<&'static str> {
        let is_open = |slot| self.slots[slot].generalised().is_some_and(|it| !it.is_complete);
        match () {
            _ if self.slots.all().any(is_open) => {
                Some("a file access or a generalised request is under way")
            }
            _ if self.signs.callbacks_due.load(Relaxed) => Some("a callback is due"),
            _ if self.windows.as_ref().is_some_and(|it| !it.is_quiet()) => {
                Some("a window has work")
            }
            _ => None,
        }
    }

    pub fn requests(&mut self) -> u64 {
        self.slots.all().filter(|&slot| self.slots[slot].phase != Phase::Vacant).count() as u64
    }
}
