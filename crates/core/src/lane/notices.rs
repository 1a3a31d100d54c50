//! What lanes tell each other about faults. A notice is a few words, each in a record of its own,
//! so it needs no credit and no receive, and waits for room as replies do.
#![forbid(unsafe_code)]

use std::ops::Range;

use flint_transport::{Header, port};
use rustc_hash::FxHashMap;

use super::inbound::oldest;
use super::{LaneState, wire};
use crate::{Group, fault};

/// A rank of the job has died.
const DEATH: u64 = 0;
/// A range of context numbers is revoked. Where ranks may die, the members' lanes follow.
const REVOCATION: u64 = 1;
/// The id of an offer that has no ticket, and is to be answered without a match.
const RECALL: u64 = 2;
pub(super) const AGREEMENT: u64 = 3;

#[derive(Default)]
pub(super) struct Notices {
    /// By port, the words of a notice that has not ended.
    unfinished: FxHashMap<u32, Vec<u64>>,
    /// Revocations, each with the process that must tell the other members unless it dies.
    relays: Vec<(u32, Range<u64>, Group)>,
}

impl LaneState {
    pub(super) fn notify(&mut self, port: u32, words: &[u64]) {
        if self.is_dead(port) {
            return;
        }
        let cork = |state: &mut Self, is_corked| {
            state.endpoint.peers.get(port).link.far().map(|far| far.set_corked(is_corked))
        };
        let was_corked = cork(self, true);
        for (rest, &long) in (0..words.len() as u32).rev().zip(words) {
            self.send_reply(port, Header { kind: wire::NOTICE, word: rest, long });
        }
        cork(self, was_corked == Some(true));
    }

    /// Tells the first lane of every other rank.
    pub fn announce_death(&mut self, rank: u32) {
        let (own, size) = (self.runtime.process(), self.runtime.job_size());
        (0..size).filter(|&it| it != own).for_each(|it| self.notify(it, &[DEATH, rank.into()]));
    }

    /// Tells `lanes`, which are named as lane 0 names them, that contexts are revoked.
    pub fn spread_revocation(&mut self, numbers: Range<u64>, lanes: &Group) {
        let (runtime, index) = (self.runtime, self.slots.own_lane().index);
        let mut words = vec![REVOCATION, numbers.start, numbers.end];
        // The numbers of another job's processes would mean nothing to the receivers.
        if fault::is_tolerated()
            && lanes.processes().all(|it| port::process(it) < runtime.job_size())
        {
            words.extend(lanes.encode());
        }
        for lane in lanes.processes() {
            let port = port::new(index, port::process(lane), port::lane(0, lane));
            if port != runtime.process() {
                self.notify(port, &words);
            }
        }
    }

    /// Spreads what a process that has died may have told only some.
    pub(super) fn relay_revocations_of(&mut self, process: u32) {
        let due = Vec::from_iter(self.notices.relays.extract_if(.., |relay| relay.0 == process));
        due.into_iter().for_each(|(_, numbers, lanes)| self.spread_revocation(numbers, &lanes));
    }

    pub(super) fn recall_offer(&mut self, port: u32, send: u32) {
        self.notify(port, &[RECALL, send.into()]);
    }

    /// Handles the peer's oldest record, which is a `NOTICE`.
    #[cold]
    pub(super) fn handle_notice(&mut self, port: u32) -> bool {
        let (record, _) = oldest(&mut self.endpoint.peers, port);
        let Header { word: rest, long, .. } = record.header();
        record.consume(&mut self.endpoint.pool);
        self.notices.unfinished.entry(port).or_default().push(long);
        if rest == 0 {
            let words = self.notices.unfinished.remove(&port).unwrap_or_default();
            self.act_on(port, &words);
        }
        false
    }

    fn act_on(&mut self, port: u32, words: &[u64]) {
        let is_other_rank =
            |it| it < self.runtime.job_size().into() && it != self.runtime.process().into();
        match *words {
            [DEATH, rank] if fault::is_tolerated() && is_other_rank(rank) => {
                fault::learn_of_death(rank as u32);
            }
            [REVOCATION, start, end, ref lanes @ ..] => {
                let may_relay = self.revoke(start..end) && !lanes.is_empty();
                let relay = || (port::process(port), start..end, Group::decode(lanes));
                self.notices.relays.extend(may_relay.then(relay));
            }
            [RECALL, send] => self.give_back_offer(port, send as u32),
            [AGREEMENT, ref words @ ..] => _ = self.hear_of_agreement(port, words),
            _ => {}
        }
    }

    /// Answers an offer as if it had been received, unless it has been.
    fn give_back_offer(&mut self, port: u32, send: u32) {
        let found = self.unexpected.extract(|message, arrival| {
            message.process == port && arrival.offer().is_some_and(|(offer, _)| offer.send == send)
        });
        for (_, arrival) in found {
            arrival.offer().inspect(|(offer, _)| self.reply(port, wire::DONE, offer));
            self.discard(port, arrival);
        }
    }
}
