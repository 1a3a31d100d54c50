//! Carries the messages of a lane's agreements. Any poll advances them, revoked or not.
#![forbid(unsafe_code)]

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::LaneState;
use super::notices::AGREEMENT;
use crate::fault::consensus::{Consensus, Mail, Message, Motion};
use crate::{Context, Group};

/// A context's id, and how many agreements it has had before.
type Key = [u64; 2];

/// Is set when the agreement is over, and the lane knows of each death that it names.
pub(crate) type Verdict = Arc<OnceLock<Motion>>;

#[derive(Default)]
pub(super) struct Agreements {
    open: FxHashMap<Key, Open>,
    /// Bids for agreements that have not begun here, with their senders' ranks.
    early: Vec<(Key, u32, Message)>,
}

struct Open {
    consensus: Consensus,
    rank: u32,
    members: Group,
    ports: Group,
    verdict: Verdict,
}

impl LaneState {
    /// Begins the agreement that has this `serial` number among the members of a context.
    pub fn start_agreement(&mut self, context: &Context, serial: u64, own: Motion) -> Verdict {
        let (key, rank, verdict) = ([context.id().0, serial], context.rank(), Verdict::default());
        let (mut consensus, mut mail) = (Consensus::new(rank, context.size(), own), Mail::new());
        for (_, from, bid) in self.agreements.early.extract_if(.., |early| early.0 == key) {
            consensus.hear(from, bid, &mut mail);
        }
        let (members, ports) = (context.group().clone(), context.ports().clone());
        self.advance_agreement(
            key,
            Open { consensus, rank, members, ports, verdict: verdict.clone() },
            mail,
        );
        verdict
    }

    /// Call this after a death.
    pub(super) fn advance_agreements(&mut self) {
        for (key, open) in std::mem::take(&mut self.agreements.open) {
            self.advance_agreement(key, open, Mail::new());
        }
    }

    /// Takes in the words of a notice: the key, the ranks of sender and receiver, and a message.
    pub(super) fn hear_of_agreement(&mut self, port: u32, words: &[u64]) -> Option<()> {
        let (&[context, serial, ranks], rest) = words.split_first_chunk()?;
        let (key, from, own) = ([context, serial], (ranks >> 32) as u32, ranks as u32);
        match (Message::decode(rest)?, self.agreements.open.remove(&key)) {
            (message, Some(mut open)) => {
                let mut mail = Mail::new();
                open.consensus.hear(from, message, &mut mail);
                self.advance_agreement(key, open, mail);
            }
            (bid @ Message::Bid(_), None) => self.agreements.early.push((key, from, bid)),
            (message, None) => self.tell_member(port, key, (own, from), &message.late_answer()?),
        }
        Some(())
    }

    fn advance_agreement(&mut self, key: Key, mut open: Open, mut mail: Mail) {
        let dead = self.faults().into_iter().flat_map(|faults| faults.dead_in(&open.members));
        let dead = BTreeSet::from_iter(dead.filter_map(|process| open.members.rank_of(process)));
        open.consensus.advance(&dead, &mut mail);
        for (to, message) in mail {
            if let Some(port) = open.ports.process(to) {
                self.tell_member(port, key, (open.rank, to), &message);
            }
        }
        let Some(decision) = open.consensus.decision().filter(|it| it.dead.is_subset(&dead)) else {
            self.agreements.open.insert(key, open);
            return;
        };
        open.verdict.get_or_init(|| decision.clone());
        // By now the other members have ceased to send on what is broken.
        self.discard_hopeless_messages();
        self.ring();
    }

    fn tell_member(&mut self, port: u32, key: Key, (from, to): (u32, u32), message: &Message) {
        let head = [AGREEMENT, key[0], key[1], u64::from(from) << 32 | u64::from(to)];
        self.notify(port, &[&head[..], &message.encode()].concat());
    }
}
