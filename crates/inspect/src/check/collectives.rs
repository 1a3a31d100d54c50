//! The types of a collective whose blocks are all alike. Each rank compares its own two, and one of
//! them with that of the rank before it.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::notes::Note;
use super::signature::Signature;
use super::{Actor, Check};
use crate::place::Place;
use crate::wishes::Kind;
use crate::{Form, Party, Traffic, Work};

/// The most calls that wait for their other halves. More means that the ranks disagree.
const MOST_WAITING: usize = 1 << 16;

#[derive(Serialize, Deserialize)]
pub struct Called {
    context: u64,
    sequence: u64,
    /// The collective, and the size of a block.
    shape: (u8, usize),
    description: u32,
}

struct Own {
    party: Arc<Party>,
    place: Place,
    shape: (u8, usize),
    signature: Signature,
}

enum Half {
    Own(Own),
    Heard(u32, Called),
}

#[derive(Default)]
pub struct Collectives {
    /// By context and sequence.
    waiting: FxHashMap<(u64, u64), Half>,
    doubted: FxHashSet<u64>,
}

impl Collectives {
    pub fn doubt(&mut self, context: u64) {
        self.doubted.insert(context);
    }
}

impl Check {
    fn shape_to_compare(&self, work: &Work) -> Option<(u8, usize)> {
        let Traffic::Collective { kind, block: Some(block @ 1..) } = work.traffic else {
            return None;
        };
        (self.judge.wants(Kind::Types) && !work.party.has_strangers).then_some((kind as u8, block))
    }

    pub fn compare_collective(&mut self, Actor { place, .. }: Actor, work: &Work, sequence: u64) {
        let Some(shape) = self.shape_to_compare(work) else { return };
        let [input, output] =
            [&work.input, &work.output].map(|it| Signature::of_items(it.as_ref()));
        if let Some(clash) = input.clash(&output, shape.1) {
            let what = clash.tell("one collective sends", "receives");
            self.judge.report_own(Kind::Types, &what, &[place]);
        }
        let signature = if work.input.is_some() { input } else { output };
        let (party, context) = (&work.party, work.party.context);
        if party.rank + 1 < party.sideline.group().size() {
            let description = self.notes.describe(party, party.rank + 1, place, signature.clone());
            let called = Called { context, sequence, shape, description };
            self.notes.tell(party, party.rank + 1, &Note::Collective(called));
        }
        if party.rank > 0 {
            let own = Own { party: party.clone(), place, shape, signature };
            self.join((context, sequence), Half::Own(own));
            self.listen(party, false);
        }
    }

    /// The note of the rank before has most likely been sent by now.
    pub(super) fn conclude_collective(&mut self, work: &Work) {
        if work.party.rank > 0
            && work.form != Form::Enqueued
            && self.shape_to_compare(work).is_some()
        {
            self.listen(&work.party, true);
        }
    }

    pub(super) fn doubt_collective(&mut self, work: &Work) {
        let (party, context) = (&work.party, work.party.context);
        if self.shape_to_compare(work).is_some() && self.collectives.doubted.insert(context) {
            self.notes.tell(party, party.rank + 1, &Note::DoubtCollectives { context });
        }
    }

    pub(super) fn hear_collective(&mut self, sender: u32, called: Called) {
        self.join((called.context, called.sequence), Half::Heard(sender, called));
    }

    fn join(&mut self, key: (u64, u64), half: Half) {
        let Collectives { waiting, doubted } = &mut self.collectives;
        let has_room = waiting.len() < MOST_WAITING && !doubted.contains(&key.0);
        let halves = match waiting.entry(key) {
            Entry::Occupied(other) => (other.remove(), half),
            Entry::Vacant(place) if has_room => {
                place.insert(half);
                return;
            }
            Entry::Vacant(_) => return,
        };
        let ((Half::Own(own), Half::Heard(sender, called))
        | (Half::Heard(sender, called), Half::Own(own))) = halves
        else {
            return;
        };
        let description = self.notes.description(sender, called.description);
        if own.shape == called.shape
            && !doubted.contains(&key.0)
            && let Some(clash) = description.signature.clash(&own.signature, own.shape.1)
        {
            let process = self.judge.process;
            let what =
                clash.tell(format_args!("rank {sender} passes"), format_args!("rank {process}"));
            let what = format!("{what} (a collective on {})", own.party.sideline.name());
            let calls = [(sender, description.mark.clone()), (process, own.place.mark())];
            self.judge.report(Kind::Types, &what, &calls);
        }
    }
}
