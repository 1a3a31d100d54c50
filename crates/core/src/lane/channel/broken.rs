//! Ends whose peer has died, or whose communicator is revoked. They fail every start and say
//! nothing more. Their numbers are never used again, since a living peer may still name them.

use super::{Far, Side};
use crate::envelope::Envelope;
use crate::fault::Cause;
use crate::lane::LaneState;

impl LaneState {
    /// Breaks the ends that the lane's faults have made hopeless.
    pub(in crate::lane) fn break_channels(&mut self) {
        let Some(faults) = self.faults.as_deref() else { return };
        self.channels.offers.retain(|message, _| !faults.is_dead(message.process));
        let numbers = 0..self.channels.ends.len() as u32;
        let broken = Vec::from_iter(numbers.filter(|&number| self.break_end_if_hopeless(number)));
        let ends = &self.channels.ends;
        self.channels.seekers.retain(|_, &it| !matches!(ends[it as usize].far, Far::Broken(_)));
        for number in broken {
            let end = self.end_mut(number);
            match end.side {
                _ if !end.is_active => {}
                Side::Sending(_) => self.advance_sending(number),
                Side::Receiving(_) => self.complete_channel(number, None),
            }
        }
    }

    /// Says whether the end is broken. One that a network card serves is beyond the lane's reach.
    pub(super) fn break_end_if_hopeless(&mut self, number: u32) -> bool {
        let cause = self.cause_for_end(number);
        let end = self.end_mut(number);
        if let Some(cause) = cause {
            end.far = Far::Broken(cause);
            if let Side::Sending(sending) = &mut end.side {
                sending.void_permit();
            }
        }
        cause.is_some()
    }

    fn cause_for_end(&self, number: u32) -> Option<Cause> {
        let (faults, end) = (self.faults()?, &self.channels.ends[number as usize]);
        let request = &self.slots[end.request.filter(|_| end.triggered.is_none())?];
        if faults.is_revoked(request.envelope.context) {
            return Some(Cause::Revocation);
        }
        faults.silence_of(Envelope { process: end.peer, ..request.envelope }, request.origin())
    }
}
