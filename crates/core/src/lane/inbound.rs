//! The receiving half of the protocols.
#![forbid(unsafe_code)]

use std::collections::VecDeque;

use flint_transport::{Header, LINE_PAYLOAD, Peer, Tickets};

use super::matching::Queue;
use super::operation::{Owner, Phase};
use super::pull::Awaited;
use super::wire::{self, Offer};
use super::{LaneState, Slot, Slots};
use crate::Buffer;
use crate::envelope::Envelope;

/// Records to take from one peer before turning to the next.
const BATCH: usize = 256;
/// About 5 µs, for which a blocking receive watches only its sender's link.
const DIRECT_SPINS: u32 = 256;
/// The least length at which the unexpected queue is searched for withdrawn offers.
const FIRST_WEEDING: usize = 1024;

/// A whole message, or an offer, that no receive has taken yet.
pub(crate) enum Arrival {
    Inline { len: u8, bytes: [u8; LINE_PAYLOAD] },
    Eager(Vec<u8>),
    Offered(Box<(Offer, Vec<u8>)>),
}

impl Arrival {
    fn eager(payload: &[u8]) -> Self {
        let mut bytes = [0; LINE_PAYLOAD];
        let Some(room) = bytes.get_mut(..payload.len()) else {
            return Self::Eager(payload.to_vec());
        };
        room.copy_from_slice(payload);
        Self::Inline { len: payload.len() as u8, bytes }
    }

    /// The payload that is here.
    fn data(&self) -> &[u8] {
        match self {
            Self::Inline { len, bytes } => &bytes[..usize::from(*len)],
            Self::Eager(bytes) => bytes,
            Self::Offered(offered) => &offered.1,
        }
    }

    fn offer(&self) -> Option<&Offer> {
        if let Self::Offered(offered) = self { Some(&offered.0) } else { None }
    }

    /// The length of the message.
    pub fn bytes(&self) -> usize {
        self.offer().map_or(self.data().len(), |offer| offer.bytes)
    }
}

impl Offer {
    fn stands(&self, tickets: &Tickets) -> bool {
        self.ticket.is_none_or(|name| tickets.find(name).is_offered())
    }

    /// Wins the race with a cancel, or loses it.
    fn take(&self, tickets: &Tickets) -> bool {
        self.ticket.is_none_or(|name| tickets.find(name).take())
    }
}

/// What is under way from one peer.
#[derive(Default)]
pub(super) struct Inflow {
    assembly: Option<Assembly>,
    /// Accepted offers, in the order in which their data comes.
    pub awaited: VecDeque<Awaited>,
}

impl Inflow {
    pub fn awaits_data(&self) -> bool {
        !self.awaited.is_empty()
    }
}

/// An eager message between its `BEGIN` and its last `REST`. It joins the unexpected queue only
/// when it is whole, which keeps the order because no other envelope of that peer comes between.
struct Assembly {
    envelope: Envelope,
    bytes: usize,
    arrived: usize,
    receive: Option<Slot>,
    /// What arrived before a receive was there.
    early: Vec<u8>,
}

impl Assembly {
    fn look_for_receive(&mut self, posted: &mut Queue<Slot>, slots: &mut Slots) {
        if self.receive.is_none()
            && let Some(slot) = match_posted(posted, slots, self.envelope, self.bytes)
        {
            slots[slot].buffer.write(0, &std::mem::take(&mut self.early));
            self.receive = Some(slot);
        }
    }
}

/// What a record leaves to do once the link is no longer borrowed.
enum Sequel {
    /// A receive is complete, and the sender gets back the credit for these bytes.
    Received(Slot, usize),
    Keep(Envelope, Arrival),
    Answer(Slot, Offer, usize),
    Reply(Header),
    Data(usize),
    Nothing,
}

#[inline(always)]
fn match_posted(
    posted: &mut Queue<Slot>,
    slots: &mut Slots,
    message: Envelope,
    bytes: usize,
) -> Option<Slot> {
    let place = posted.find_pattern(message)?;
    Some(take_posted(posted, place, slots, message, bytes))
}

#[inline(always)]
fn take_posted(
    posted: &mut Queue<Slot>,
    place: usize,
    slots: &mut Slots,
    message: Envelope,
    bytes: usize,
) -> Slot {
    let (_, slot) = posted.remove(place);
    slots[slot].phase = Phase::Matched;
    slots[slot].note_match(message, bytes);
    slot
}

impl Slots {
    #[inline(always)]
    pub(super) fn complete_receive(&mut self, slot: Slot) {
        self[slot].phase = Phase::Complete;
        if self[slot].owner == Owner::Nobody {
            self.release_abandoned(slot);
        }
    }

    #[cold]
    fn release_abandoned(&mut self, slot: Slot) {
        self.release(slot);
    }
}

impl LaneState {
    /// The shortcut of a blocking receive on an otherwise idle lane: takes the sender's next record
    /// without making a request, if it comes soon and is a whole message that matches and fits.
    #[inline(always)]
    pub fn receive_at_once(
        &mut self,
        pattern: Envelope,
        buffer: &Buffer,
    ) -> Option<(Envelope, usize)> {
        self.shortcuts = self.shortcuts.wrapping_add(1);
        if self.shortcuts == 0 || self.posted.len() | self.unexpected.len() | self.busy.len() != 0 {
            return None;
        }
        let link = &mut self.endpoint.peers.known(pattern.process)?.link;
        let mut spins = 0;
        let record = loop {
            if let Some(record) = link.peek() {
                break record;
            }
            if spins == DIRECT_SPINS || spins == 0 && self.runtime.arena.is_crowded() {
                return None;
            }
            spins += 1;
            std::hint::spin_loop();
        };
        let (header, payload) = (record.header(), record.payload());
        let (message, bytes) = (wire::envelope(header, pattern.process), payload.len());
        if header.kind != wire::EAGER || !pattern.accepts(message) || bytes > buffer.bytes() {
            return None;
        }
        buffer.write(0, payload);
        record.consume(&mut self.endpoint.pool);
        if wire::cost(bytes) > 0 {
            link.return_credit(bytes);
        }
        Some((message, bytes))
    }

    /// Handles a batch of one peer's records, and says whether there were any.
    #[inline(always)]
    pub(super) fn receive_from(&mut self, process: u32) -> bool {
        let mut taken = 0;
        while let Some(Peer { link, .. }) = self.endpoint.peers.known(process) {
            let received = loop {
                let Some(record) = link.peek().filter(|_| taken < BATCH) else {
                    return taken > 0;
                };
                taken += 1;
                let (header, payload) = (record.header(), record.payload());
                let (message, bytes) = (wire::envelope(header, process), payload.len());
                let posted =
                    (header.kind == wire::EAGER).then(|| self.posted.find_pattern(message));
                let Some(place) = posted.flatten() else { break self.handle_record(process) };
                let slot = take_posted(&mut self.posted, place, &mut self.slots, message, bytes);
                self.slots[slot].buffer.write(0, payload);
                record.consume(&mut self.endpoint.pool);
                if wire::cost(bytes) > 0 {
                    link.return_credit(bytes);
                }
                self.slots.complete_receive(slot);
                if self.posted.is_empty() {
                    break true;
                }
            };
            // A later message is better left in shared memory: its receive may come next.
            if received && self.posted.is_empty() {
                break;
            }
        }
        taken > 0
    }

    /// Handles the peer's oldest record, which is not a whole message with a receive waiting.
    /// Says whether that ended an operation.
    #[inline(never)]
    fn handle_record(&mut self, process: u32) -> bool {
        match self.read_record(process) {
            Sequel::Received(slot, bytes) => self.finish_receive(slot, process, bytes),
            Sequel::Answer(slot, offer, carried) => self.answer(slot, process, &offer, carried),
            Sequel::Reply(header) => self.handle_reply(process, header),
            Sequel::Data(bytes) => return self.count_data(process, bytes),
            Sequel::Keep(envelope, arrival) => {
                self.keep(envelope, arrival);
                return false;
            }
            Sequel::Nothing => return false,
        }
        true
    }

    fn read_record(&mut self, process: u32) -> Sequel {
        let Peer { link, state } = self.endpoint.peers.get(process);
        let (inflow, posted, slots) = (&mut state.inbound, &mut self.posted, &mut self.slots);
        let record = link.peek().expect("the caller has seen it");
        let (header, payload) = (record.header(), record.payload());
        let envelope = wire::envelope(header, process);
        let mut withdrawn = 0;
        let sequel = match header.kind {
            wire::EAGER => Sequel::Keep(envelope, Arrival::eager(payload)),
            wire::BEGIN => {
                let bytes = usize::from_ne_bytes(payload.as_chunks().0[0]);
                let early = Vec::new();
                inflow.assembly =
                    Some(Assembly { envelope, bytes, arrived: 0, receive: None, early });
                Sequel::Nothing
            }
            wire::REST => inflow.assemble(payload, posted, slots),
            wire::OFFER => {
                let (offer, data) = Offer::decode(payload);
                match posted.find_pattern(envelope) {
                    None => Sequel::Keep(envelope, Arrival::Offered((offer, data.to_vec()).into())),
                    Some(place) if offer.take(&self.endpoint.tickets) => {
                        let slot = take_posted(posted, place, slots, envelope, offer.bytes);
                        slots[slot].buffer.write(0, data);
                        Sequel::Answer(slot, offer, data.len())
                    }
                    Some(_) => {
                        withdrawn = data.len();
                        Sequel::Nothing
                    }
                }
            }
            wire::DATA => {
                let awaited = inflow.awaited.front().expect("data follows an acceptance");
                slots[awaited.receive].buffer.write_as(
                    awaited.store(),
                    header.long as usize,
                    payload,
                );
                Sequel::Data(payload.len())
            }
            _ => Sequel::Reply(header),
        };
        record.consume(&mut self.endpoint.pool);
        if wire::cost(withdrawn) > 0 {
            link.return_credit(withdrawn);
        }
        sequel
    }

    fn keep(&mut self, envelope: Envelope, arrival: Arrival) {
        self.unexpected.push(envelope, arrival);
        if self.unexpected.len() >= self.weed_at.max(FIRST_WEEDING) {
            self.weed();
        }
    }

    /// Drops withdrawn offers, which would otherwise stay until a receive matched them.
    #[cold]
    fn weed(&mut self) {
        let endpoint = &mut self.endpoint;
        self.unexpected.retain(|envelope, arrival| {
            arrival.offer().is_none_or(|offer| offer.stands(&endpoint.tickets)) || {
                endpoint
                    .peers
                    .get(envelope.process)
                    .link
                    .return_credit(wire::cost(arrival.data().len()));
                false
            }
        });
        self.weed_at = 2 * self.unexpected.len();
    }

    /// Starts a receive that has a sender.
    #[inline(always)]
    pub(super) fn start_receive(&mut self, slot: Slot) {
        let pattern = self.slots[slot].envelope;
        if self.unexpected.is_empty() || !self.receive_unexpected(slot, pattern) {
            self.slots[slot].phase = Phase::Posted;
            self.slots[slot].position = self.posted.push(pattern, slot);
        }
    }

    #[inline(never)]
    fn receive_unexpected(&mut self, slot: Slot, pattern: Envelope) -> bool {
        let claimed = self.claim(pattern);
        claimed.map(|(message, arrival)| self.deliver(slot, message, &arrival)).is_some()
    }

    /// Takes a receive out of the posted queue, if it is still there.
    pub(super) fn withdraw_receive(&mut self, slot: Slot) -> bool {
        let is_posted = self.slots[slot].phase == Phase::Posted;
        if is_posted {
            self.posted.remove(self.posted.find_serial(self.slots[slot].position));
        }
        is_posted
    }

    /// The envelope and length of the oldest unexpected message that `pattern` accepts.
    pub fn probe(&mut self, pattern: Envelope) -> Option<(Envelope, usize)> {
        let place = self.find_unexpected(pattern, Offer::stands)?;
        let (message, arrival) = self.unexpected.get(place);
        Some((message, arrival.bytes()))
    }

    /// Takes that message out of the queue and beyond the reach of a cancel.
    #[inline]
    pub fn claim(&mut self, pattern: Envelope) -> Option<(Envelope, Arrival)> {
        let place = self.find_unexpected(pattern, Offer::take)?;
        Some(self.unexpected.remove(place))
    }

    #[inline]
    fn find_unexpected(
        &mut self,
        pattern: Envelope,
        holds: fn(&Offer, &Tickets) -> bool,
    ) -> Option<usize> {
        loop {
            let place = self.unexpected.find_message(pattern)?;
            let offer = self.unexpected.get(place).1.offer();
            if offer.is_none_or(|offer| holds(offer, &self.endpoint.tickets)) {
                return Some(place);
            }
            let (message, withdrawn) = self.unexpected.remove(place);
            self.return_credit(message.process, withdrawn.data().len());
        }
    }

    /// Gives a claimed message to a receive.
    #[inline]
    pub fn deliver(&mut self, slot: Slot, message: Envelope, arrival: &Arrival) {
        let (receive, data) = (&mut self.slots[slot], arrival.data());
        receive.phase = Phase::Matched;
        receive.note_match(message, arrival.bytes());
        receive.buffer.write(0, data);
        match arrival.offer() {
            Some(offer) => self.answer(slot, message.process, offer, data.len()),
            None => self.finish_receive(slot, message.process, data.len()),
        }
    }

    /// Answers an offer that `slot` has taken, with `carried` bytes already stored.
    fn answer(&mut self, slot: Slot, process: u32, offer: &Offer, carried: usize) {
        if carried == offer.bytes {
            self.reply(process, wire::DONE, offer);
            return self.finish_receive(slot, process, carried);
        }
        self.reply(process, wire::ACCEPT, offer);
        let ticket = self.endpoint.tickets.find(offer.ticket.expect("a rendezvous has a ticket"));
        let flow = &mut self.endpoint.peers.get(process).state;
        flow.inbound.awaited.push_back(Awaited::new(slot, offer, ticket));
        flow.mark_busy(process, &mut self.busy);
    }

    #[inline]
    fn finish_receive(&mut self, slot: Slot, process: u32, eager_bytes: usize) {
        self.return_credit(process, eager_bytes);
        self.slots.complete_receive(slot);
    }

    #[inline]
    fn return_credit(&mut self, process: u32, bytes: usize) {
        if wire::cost(bytes) > 0 {
            self.endpoint.peers.get(process).link.return_credit(bytes);
        }
    }
}

impl Inflow {
    fn assemble(&mut self, payload: &[u8], posted: &mut Queue<Slot>, slots: &mut Slots) -> Sequel {
        let assembly = self.assembly.as_mut().expect("a REST follows a BEGIN");
        assembly.look_for_receive(posted, slots);
        if let Some(slot) = assembly.receive {
            slots[slot].buffer.write(assembly.arrived, payload);
        } else {
            assembly.early.reserve_exact(assembly.bytes - assembly.arrived);
            assembly.early.extend_from_slice(payload);
        }
        assembly.arrived += payload.len();
        match self.assembly.take_if(|assembly| assembly.arrived == assembly.bytes) {
            Some(Assembly { receive: Some(slot), bytes, .. }) => Sequel::Received(slot, bytes),
            Some(Assembly { envelope, early, .. }) => Sequel::Keep(envelope, Arrival::Eager(early)),
            None => Sequel::Nothing,
        }
    }
}
