//! Numbers a team's runs, and keeps any rank from getting far ahead in those that send messages.
//!
//! In a loop of gathers some ranks only send, and their messages would pile up at a slower rank. So
//! every [`PERIOD`]th run is a checkpoint, at which each receiver tells its senders that it has got
//! there. A sender waits for that only at the next checkpoint, so a short loop never synchronises.
#![forbid(unsafe_code)]

use flint_plan::Step;

use super::team::{CALL_TAGS, Team};
use crate::lane::{LaneState, Owner, Role, Slot};
use crate::{Buffer, Result, SendMode};

/// A prime, so that the checkpoints fall on each collective of a loop in turn.
const PERIOD: u32 = 1021;

#[derive(Default)]
pub(super) struct Pace {
    sequence: u32,
    since_checkpoint: u32,
    /// Whether a checkpoint has found half of the tags used.
    is_past_half: bool,
    /// The receives for the last checkpoint's news.
    awaited: Vec<Slot>,
}

impl Pace {
    #[inline(always)]
    pub fn next_sequence(&mut self) -> u32 {
        self.sequence = (self.sequence + 1) % CALL_TAGS;
        self.since_checkpoint += 1;
        self.sequence
    }

    #[inline(always)]
    pub fn is_at_checkpoint(&self) -> bool {
        self.since_checkpoint == PERIOD
    }

    /// Whether a run may have had the tag of an earlier one, here or on a rank that is ahead.
    pub fn may_have_wrapped(&self) -> bool {
        self.is_past_half || self.sequence >= CALL_TAGS / 2
    }

    /// Makes the next run a checkpoint.
    pub fn stop_next_run(&mut self) {
        self.since_checkpoint = PERIOD - 1;
    }

    pub fn end(self, state: &mut LaneState) {
        self.awaited.into_iter().for_each(|slot| state.abandon(slot));
    }
}

impl Team {
    /// Passes a checkpoint in a run that starts with `steps`. Gives the receives that it must await.
    #[cold]
    pub fn checkpoint(&mut self, state: &mut LaneState, steps: &[Step]) -> Result<Vec<Slot>> {
        (self.pace.is_past_half, self.pace.since_checkpoint) = (self.pace.may_have_wrapped(), 0);
        let earlier = std::mem::take(&mut self.pace.awaited);
        for step in steps {
            let (role, peer) = match *step {
                Step::Receive { from, .. } => (Role::Send(SendMode::Standard), from),
                Step::Send { to, .. } => (Role::Receive, to),
                _ => continue,
            };
            // A pipe has its own credit.
            if self.edges.as_ref().is_some_and(|it| it.has_pipe(peer, role != Role::Receive)) {
                continue;
            }
            let task =
                self.task(role, peer, (self.charter.context, self.pace_tag()), Buffer::EMPTY);
            let slot = state.launch(task, Owner::Request)?;
            if role == Role::Receive { self.pace.awaited.push(slot) } else { state.abandon(slot) }
        }
        Ok(earlier)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_near_the_last_tag_allows_for_others_that_have_passed_it() {
        let at = |sequence| Pace { sequence, ..Pace::default() };
        assert!(!at(PERIOD).may_have_wrapped());
        assert!(at(CALL_TAGS - PERIOD).may_have_wrapped());
    }
}
