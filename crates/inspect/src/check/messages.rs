//! Pairs each received message with its sender's note, and compares their types.
//!
//! That takes the order of both sides' calls to be the order of matching. Wherever it may not be,
//! the communicator is *in doubt* for good, and its messages are not judged.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use flint_core::{Rank, Status, Tag};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::notes::Note;
use super::order::{Envelope, Key, Order};
use super::signature::Signature;
use super::{Actor, Check};
use crate::place::Place;
use crate::wishes::Kind;
use crate::{Form, Route, Traffic, Work};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sent {
    context: u64,
    pub tag: i32,
    pub bytes: usize,
    pub description: u32,
}

struct Received {
    place: Place,
    signature: Signature,
    bytes: usize,
}

#[derive(Default)]
pub struct Messages {
    /// The notes that no receive has had yet.
    heard: FxHashMap<Envelope, VecDeque<Sent>>,
    order: Order<Received>,
    /// Contexts, each with a sender or for all.
    doubted: FxHashSet<(u64, Option<u32>)>,
    /// Contexts, each with a rank that has been told to doubt this one.
    silenced: FxHashSet<(u64, u32)>,
    /// What the calls under way send, or else receive, with their numbers.
    posting: Vec<(u64, bool, Envelope)>,
}

impl Messages {
    pub fn hear(&mut self, sender: u32, sent: Sent) {
        let message =
            Envelope { context: sent.context, process: Some(sender), tag: Some(sent.tag) };
        if !self.is_doubted(message) {
            self.heard.entry(message).or_default().push_back(sent);
        }
    }

    pub fn doubt(&mut self, context: u64, sender: Option<u32>) {
        self.doubted.insert((context, sender));
    }

    fn is_doubted(&self, message: Envelope) -> bool {
        [message.process, None].iter().any(|&it| self.doubted.contains(&(message.context, it)))
    }

    /// Notes a call, and says whether another one races with it for a place in the order.
    fn races(&mut self, actor: Actor, is_send: bool, envelope: Envelope) -> bool {
        let mut others = self.posting.iter().filter(|it| it.0 != actor.number);
        let races = others.any(|it| it.1 == is_send && it.2.meets(envelope));
        self.posting.push((actor.number, is_send, envelope));
        races
    }

    pub fn leave(&mut self, actor: Actor) {
        self.posting.retain(|it| it.0 != actor.number);
    }

    /// The messages that no receive has taken, with their senders, once all notes are heard.
    pub fn unreceived(&self) -> impl Iterator<Item = (u32, Sent)> {
        let is_sure = |message| !self.is_doubted(message) && !self.order.may_have_taken(message);
        let sure = self.heard.iter().filter(move |(message, _)| is_sure(**message));
        sure.flat_map(|(message, all)| all.iter().filter_map(|&it| Some((message.process?, it))))
    }
}

fn envelope(work: &Work, Route { rank, tag }: Route) -> Envelope {
    let (process, tag) = (work.party.process(rank), (tag != Tag::ANY).then_some(tag.0));
    Envelope { context: work.party.context, process, tag }
}

/// Whether the work's messages are matched in the order of the calls.
fn is_orderly(work: &Work) -> bool {
    work.form != Form::Enqueued && matches!(work.traffic, Traffic::Messages { indices: None, .. })
}

impl Check {
    fn follows(&self, work: &Work) -> bool {
        !work.party.has_strangers
            && [Kind::Types, Kind::Unreceived].iter().any(|&it| self.judge.wants(it))
    }

    pub(super) fn announce_messages(&mut self, actor: Actor, work: &Work) {
        if !self.follows(work) {
            return;
        }
        if let Some(route) = work.receive()
            && (!is_orderly(work) || self.messages.races(actor, false, envelope(work, route)))
        {
            self.doubt_receive(work);
            self.listen(&work.party, false);
        }
        let (Some(route), party) = (work.send(), &work.party) else { return };
        let (context, to) = (party.context, route.rank.0 as u32);
        if !is_orderly(work) || self.messages.races(actor, true, envelope(work, route)) {
            self.doubt_send(work);
        } else if !self.messages.silenced.contains(&(context, to)) {
            // A call that replaces its buffer has only an output.
            let signature = Signature::of_items(work.input.as_ref().or(work.output.as_ref()));
            let description = self.notes.describe(party, to, actor.place, signature);
            let sent = Sent { context, tag: route.tag.0, bytes: work.sent, description };
            self.notes.tell(party, to, &Note::Message(sent));
        }
    }

    pub fn doubt_send(&mut self, work: &Work) {
        let Some(Route { rank: Rank(to), .. }) = work.send() else { return };
        let context = work.party.context;
        if self.follows(work) && self.messages.silenced.insert((context, to as u32)) {
            self.notes.tell(&work.party, to as u32, &Note::DoubtMessages { context });
        }
    }

    pub(super) fn doubt_receive(&mut self, work: &Work) {
        if work.receive().is_some() {
            self.messages.doubt(work.party.context, None);
        }
    }

    pub(super) fn post(&mut self, work: &Work) -> Option<Key> {
        let route = work.receive().filter(|_| self.follows(work) && is_orderly(work))?;
        Some(self.messages.order.post(envelope(work, route)))
    }

    /// Without a status, it is unknown what the receive has taken.
    pub(super) fn resolve(&mut self, key: Key, place: Place, work: &Work, status: Option<Status>) {
        if status.is_none() {
            self.doubt_receive(work);
        }
        self.listen(&work.party, false);
        let taken =
            status.filter(|it| !it.cancelled).map(|Status { source, tag, bytes, .. }| {
                let signature = Signature::of_items(work.output.as_ref());
                (envelope(work, Route { rank: source, tag }), Received { place, signature, bytes })
            });
        let mut order = std::mem::take(&mut self.messages.order);
        order.resolve(key, taken, |message, received| self.compare(work, message, &received));
        self.messages.order = order;
    }

    fn compare(&mut self, work: &Work, message: Envelope, received: &Received) {
        let sent = match self.messages.heard.entry(message) {
            Entry::Occupied(notes) if notes.get().len() == 1 => notes.remove().pop_front(),
            Entry::Occupied(notes) => notes.into_mut().pop_front(),
            Entry::Vacant(_) => None,
        };
        let sent =
            sent.filter(|it| it.bytes == received.bytes && !self.messages.is_doubted(message));
        let Some((sent, sender)) = sent.zip(message.process) else {
            return self.messages.doubt(message.context, message.process);
        };
        let description = self.notes.description(sender, sent.description);
        if let Some(clash) = description.signature.clash(&received.signature, sent.bytes) {
            let own = self.judge.process;
            let what = clash
                .tell(format_args!("rank {sender} sends"), format_args!("rank {own} receives"));
            let what = format!("{what} (tag {} on {})", sent.tag, work.party.sideline.name());
            let calls = [(sender, description.mark.clone()), (own, received.place.mark())];
            self.judge.report(Kind::Types, &what, &calls);
        }
    }
}
