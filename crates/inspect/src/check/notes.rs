//! What the checks of different ranks tell each other.

use std::collections::VecDeque;

use flint_core::{Listener, Rank, Result, Runtime, Sideline};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::signature::Signature;
use super::{collectives, messages, windows};
use crate::Party;
use crate::crew::Crew;
use crate::place::{Mark, Place};

#[derive(Serialize, Deserialize)]
pub enum Note {
    /// It precedes its message.
    Message(messages::Sent),
    /// From here on, the sender's notes and messages may not correspond.
    DoubtMessages {
        context: u64,
    },
    Collective(collectives::Called),
    DoubtCollectives {
        context: u64,
    },
    Accesses(windows::Accesses),
    /// It precedes the first note on its link that has its number.
    Description(u32, Description),
}

/// A call and its datatype. Other notes name it by a number of its sender's.
#[derive(Serialize, Deserialize)]
pub struct Description {
    pub mark: Mark,
    pub signature: Signature,
}

#[derive(Default)]
pub struct Notes {
    listener: Listener,
    /// With their senders.
    heard: VecDeque<(u32, Note)>,
    /// How many each process has been sent.
    told: FxHashMap<u32, u64>,
    numbers: FxHashMap<(Place, Signature), u32>,
    /// The numbers that each link has been told.
    described: FxHashSet<((usize, Option<u32>), u32)>,
    /// By sender and number.
    descriptions: FxHashMap<(u32, u32), Description>,
    scratch: Vec<u8>,
}

impl Notes {
    /// The number by which a rank knows a call.
    pub fn describe(&mut self, party: &Party, to: u32, place: Place, signature: Signature) -> u32 {
        let next = self.numbers.len() as u32;
        let number = *self.numbers.entry((place, signature.clone())).or_insert(next);
        if self.described.insert((party.sideline.link(to), number)) {
            let description = Description { mark: place.mark(), signature };
            self.tell(party, to, &Note::Description(number, description));
        }
        number
    }

    pub fn tell(&mut self, party: &Party, to: u32, note: &Note) {
        let Some(process) = party.process(Rank(to as i32)) else { return };
        self.scratch.clear();
        let bytes = postcard::to_extend(note, std::mem::take(&mut self.scratch));
        self.scratch = bytes.expect("a vector has room for any note");
        if let Err(error) = party.sideline.tell(to, &self.scratch) {
            // With a note missing, later findings could be false.
            Runtime::abort(1, &format!("Flint: FLINT_CHECK cannot go on: {}", error.message()));
        }
        *self.told.entry(process).or_default() += 1;
    }

    pub fn listen(&mut self, sideline: &Sideline, polls: bool) {
        let hear = decode_into(&mut self.heard);
        if polls {
            self.listener.poll(sideline, hear)
        } else {
            self.listener.listen(sideline, hear)
        }
    }

    /// Hears all notes that are under way. All ranks call this.
    pub fn await_all(&mut self, runtime: &'static Runtime, crew: &Crew) -> Result<()> {
        let told = (0..crew.size()).map(|process| self.told.get(&process).copied().unwrap_or(0));
        let total = crew.exchange(&Vec::from_iter(told))?.into_iter().sum();
        self.listener.await_all(runtime, total, decode_into(&mut self.heard));
        Ok(())
    }

    pub fn next(&mut self) -> Option<(u32, Note)> {
        self.heard.pop_front()
    }

    pub fn learn(&mut self, sender: u32, number: u32, description: Description) {
        self.descriptions.insert((sender, number), description);
    }

    pub fn description(&self, sender: u32, number: u32) -> &Description {
        &self.descriptions[&(sender, number)]
    }
}

fn decode_into(heard: &mut VecDeque<(u32, Note)>) -> impl FnMut(u32, &[u8]) {
    |sender, bytes| {
        heard.push_back((sender, postcard::from_bytes(bytes).expect("`tell` has encoded it")));
    }
}
