//! Sends whose data a GPU has lost before the match. The envelope still goes, so that the receive
//! that it matches fails and does not wait for ever. The send does not wait for that.
#![forbid(unsafe_code)]

use flint_transport::Link;

use super::inbound::oldest;
use super::operation::{Operation, Owner, Phase};
use super::unexpected::Arrival;
use super::{LaneState, wire};
use crate::{Buffer, Context, Rank, Result, SendMode, Status, Tag};

/// Completes a queued send that is marked as failed, if the link has room for its envelope.
#[cold]
pub(super) fn send(link: &mut Link, send: &mut Operation) -> bool {
    let has_left = link.try_send(wire::header(wire::LOST, send.envelope), 0, |_| ());
    if has_left {
        send.phase = Phase::Complete;
    }
    has_left
}

impl Context {
    /// Takes the place of a send that will never start.
    pub(crate) fn send_lost(&self, to: Rank, tag: Tag) -> Result<()> {
        if to != Rank::NULL {
            let task = self.send_task(Buffer::EMPTY, to, tag, SendMode::Standard)?;
            let mut state = self.lane.lock();
            let slot = state.create(task, Owner::Request)?;
            state.slots[slot].status = Status::EMPTY;
            state.slots[slot].mark_failed();
            state.start_send(slot);
            state.abandon(slot);
        }
        Ok(())
    }
}

impl LaneState {
    /// Handles the peer's oldest record, which is a `LOST`. Says whether that ended a receive.
    #[cold]
    pub(super) fn handle_lost(&mut self, process: u32) -> bool {
        let (record, _) = oldest(&mut self.endpoint.peers, process);
        let message = wire::envelope(record.header(), process);
        record.consume(&mut self.endpoint.pool);
        let Some(place) = self.posted.find_pattern(message) else {
            self.unexpected.push(message, Arrival::Lost);
            return false;
        };
        let (_, slot) = self.posted.remove(place);
        self.deliver(slot, message, Arrival::Lost);
        true
    }
}
