//! What tools may learn of a lane.
#![forbid(unsafe_code)]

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

    pub fn requests(&mut self) -> u64 {
        self.slots.all().filter(|&slot| self.slots[slot].phase != Phase::Vacant).count() as u64
    }
}
