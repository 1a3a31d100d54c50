//! The receiving half of the protocols.
#![forbid(unsafe_code)]

use std::collections::VecDeque;

use flint_transport::{Incoming, Peer, Peers, Piece, Pool, port};

use super::matching::Queue;
use super::operation::{Owner, Phase};
use super::pull::Awaited;
use super::unexpected::{Arrival, unpack};
use super::wire::{self, Offer};
use super::{Flow, LaneState, Slot, Slots};
use crate::envelope::Envelope;
use crate::fault::Cause;
use crate::{Buffer, Runtime};

/// Records to take from one peer before turning to the next.
const BATCH: usize = 256;
/// About 5 µs, for which a blocking receive watches only its possible senders' links.
const DIRECT_SPINS: u32 = 256;
/// The most links that such a receive from any source watches.
const DIRECT_LINKS: usize = 8;

/// What is under way from one peer.
#[derive(Default)]
pub(super) struct Inflow {
    assembly: Assembly,
    /// Accepted offers, in the order in which their data comes.
    pub awaited: VecDeque<Awaited>,
    /// The bytes that this side has read out of the peer's memory.
    pub pulled: u64,
    /// Offers whose data is being read from a far peer.
    pub reads: usize,
}

impl Inflow {
    pub fn awaits_data(&self) -> bool {
        self.awaited.len() + self.reads > 0
    }

    /// Gives up on a peer that has died, and gives the receives whose data will never come.
    pub fn end(&mut self, pool: &mut Pool) -> Vec<Slot> {
        let Assembly { receive, early, .. } = std::mem::take(&mut self.assembly);
        early.into_iter().for_each(|piece| pool.release(piece));
        self.awaited.drain(..).map(|awaited| awaited.receive).chain(receive).collect()
    }
}

/// An eager message before its `LAST`. It joins the unexpected queue only when it is whole, which
/// keeps the order because no other envelope of that peer comes between.
#[derive(Default)]
struct Assembly {
    arrived: usize,
    receive: Option<Slot>,
    /// What arrived before a receive was there.
    early: Vec<Piece>,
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

/// For how many spins a shortcut waits.
#[inline(always)]
pub(super) fn patience(runtime: &Runtime) -> usize {
    runtime.room().share(DIRECT_SPINS) as usize
}

/// The peer's oldest record, which the caller has seen, and what is under way from it.
#[inline(always)]
pub(super) fn oldest(peers: &mut Peers<Flow>, process: u32) -> (Incoming<'_>, &mut Inflow) {
    let Peer { link, state } = peers.known(process).expect("it is polled");
    (link.peek().expect("a record stays until it is consumed"), &mut state.inbound)
}

impl Slots {
    #[inline(always)]
    pub(super) fn complete_receive(&mut self, slot: Slot) {
        self.complete(slot);
        if self[slot].owner == Owner::Nobody {
            self.release_abandoned(slot);
        }
    }

    #[cold]
    fn release_abandoned(&mut self, slot: Slot) {
        if self[slot].phase == Phase::Complete {
            self.release(slot);
        }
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
        if self.owes_poll()
            || !self.is_idle()
            || !self.unexpected.is_empty()
            || buffer.is_on_device()
        {
            return None;
        }
        let process = match pattern.process {
            Envelope::ANY_PROCESS => self.next_sender()?,
            process => process,
        };
        let link = &mut self.endpoint.peers.known(process)?.link;
        let record = link.peek_soon(|| patience(self.runtime))?;
        let (header, payload) = (record.header(), record.payload());
        let (message, bytes) = (wire::envelope(header, process), payload.len());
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

    /// The shortcut of a wait for a receive or a channel, where nothing else can need this lane:
    /// watches only the link that must bring its news, and takes what comes soon.
    #[inline(always)]
    pub fn await_at_once(&mut self, slot: Slot) {
        let peer = match self.active_end(slot) {
            Some(end) => self.peer_of(end),
            None if self.slots[slot].phase == Phase::Posted => self.slots[slot].envelope.process,
            None => return,
        };
        let is_all = self.posted.len() + self.channels.active() == 1
            || !self.endpoint.peers.has_far()
                && self.endpoint.peers.start_poll() == 1
                && self.endpoint.peers.watched(0) == peer;
        if !self.owes_poll()
            && is_all
            && self.is_quiet()
            && let Some(Peer { link, .. }) = self.endpoint.peers.known(peer)
            && link.peek_soon(|| patience(self.runtime)).is_some()
        {
            self.receive_from(peer);
        }
    }

    /// The first of a few polled peers from which a record comes soon. They take turns at being asked first.
    #[inline(never)]
    fn next_sender(&mut self) -> Option<u32> {
        let peers = Some(&mut self.endpoint.peers).filter(|peers| !peers.has_far())?;
        let count = Some(peers.start_poll()).filter(|count| (1..=DIRECT_LINKS).contains(count))?;
        if count == 1 {
            return Some(peers.watched(0));
        }
        let first = usize::from(self.shortcuts) * count / 256;
        for _ in 0..=patience(self.runtime) {
            for index in (first..count).chain(0..first) {
                let process = peers.watched(index);
                if peers.known(process)?.link.peek().is_some() {
                    return Some(process);
                }
            }
            std::hint::spin_loop();
        }
        None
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
                let Some(place) = posted.flatten() else {
                    break self.handle_record(process, header.kind);
                };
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
    fn handle_record(&mut self, process: u32, kind: u8) -> bool {
        if kind != wire::EAGER && self.is_far(process) && self.intercept_far(process) {
            return false;
        }
        match kind {
            wire::PART | wire::LAST => return self.handle_part(process),
            wire::OFFER => return self.handle_offer(process),
            wire::DATA => return self.handle_data(process),
            wire::NOTES => return self.handle_notes(process),
            wire::PIECE => return self.handle_piece(process),
            wire::LOST => return self.handle_lost(process),
            wire::NOTICE => return self.handle_notice(process),
            _ => {}
        }
        let (record, _) = oldest(&mut self.endpoint.peers, process);
        let (header, pool) = (record.header(), &mut self.endpoint.pool);
        if kind == wire::EAGER {
            self.unexpected.push(wire::envelope(header, process), Arrival::of(record, pool));
            return false;
        }
        record.consume(pool);
        self.handle_reply(process, header);
        // A run of replies counts as one, so that a poll takes it whole.
        let next = self.endpoint.peers.get(process).link.peek();
        !next.is_some_and(|record| matches!(record.header().kind, wire::ACCEPT | wire::DONE))
    }

    fn handle_part(&mut self, process: u32) -> bool {
        let (record, Inflow { assembly, .. }) = oldest(&mut self.endpoint.peers, process);
        let (header, pool) = (record.header(), &mut self.endpoint.pool);
        let (message, offset) = (wire::envelope(header, process), assembly.arrived);
        assembly.arrived += record.payload().len();
        if assembly.receive.is_none()
            && let Some(place) = self.posted.find_pattern(message)
        {
            let slot = take_posted(&mut self.posted, place, &mut self.slots, message, 0);
            unpack(assembly.early.drain(..), &self.slots[slot].buffer, pool);
            assembly.receive = Some(slot);
        }
        if let Some(slot) = assembly.receive {
            self.slots[slot].buffer.write(offset, record.payload());
            record.consume(pool);
        } else {
            assembly.early.push(record.retain(pool));
        }
        if header.kind == wire::PART {
            return false;
        }
        let Assembly { arrived, receive, early } = std::mem::take(assembly);
        let Some(slot) = receive else {
            self.unexpected.push(message, Arrival::Parts(early));
            return false;
        };
        self.slots[slot].status.bytes = arrived;
        self.finish_receive(slot, process, arrived);
        true
    }

    fn handle_offer(&mut self, process: u32) -> bool {
        let from_afar = self.is_far(process).then(|| self.adopt_offer(process));
        let (record, _) = oldest(&mut self.endpoint.peers, process);
        let message = wire::envelope(record.header(), process);
        let (offer, data) = Offer::decode(record.payload());
        let offer = from_afar.unwrap_or(offer);
        let Some(place) = self.posted.find_pattern(message) else {
            let data = data.to_vec();
            record.consume(&mut self.endpoint.pool);
            self.keep_offer(message, offer, data);
            return false;
        };
        let receive = offer.take(&self.endpoint.tickets).then(|| {
            let slot = take_posted(&mut self.posted, place, &mut self.slots, message, offer.bytes);
            self.slots[slot].buffer.write(0, data);
            slot
        });
        let carried = data.len();
        record.consume(&mut self.endpoint.pool);
        match receive {
            Some(slot) => self.answer(slot, process, &offer, carried),
            None => self.return_credit(process, carried),
        }
        receive.is_some()
    }

    fn handle_data(&mut self, process: u32) -> bool {
        let (record, inflow) = oldest(&mut self.endpoint.peers, process);
        if record.header().word == wire::BROKEN {
            let receive = inflow.awaited.pop_front().expect("data follows an acceptance").receive;
            record.consume(&mut self.endpoint.pool);
            self.slots[receive].mark_failed();
            self.slots.complete_receive(receive);
            return true;
        }
        let awaited = inflow.awaited.front().expect("data follows an acceptance");
        let (offset, bytes) = (record.header().long as usize, record.payload().len());
        self.slots[awaited.receive].buffer.write_as(awaited.store(), offset, record.payload());
        record.consume(&mut self.endpoint.pool);
        self.count_data(process, bytes)
    }

    /// Starts a receive that has a sender.
    #[inline(always)]
    pub(super) fn start_receive(&mut self, slot: Slot, pattern: Envelope) {
        if self.unexpected.is_empty() || !self.receive_unexpected(slot, pattern) {
            self.post(slot, pattern);
        }
    }

    #[inline(always)]
    pub(super) fn post(&mut self, slot: Slot, pattern: Envelope) {
        self.slots[slot].phase = Phase::Posted;
        self.slots[slot].position = self.posted.push(pattern, slot);
    }

    /// Takes a receive out of the posted queue, if it is still there.
    pub(super) fn withdraw_receive(&mut self, slot: Slot) -> bool {
        let is_posted = matches!(self.slots[slot].phase, Phase::Posted | Phase::Suspended);
        if is_posted {
            self.posted.remove(self.posted.find_serial(self.slots[slot].position));
        }
        is_posted
    }

    /// Answers an offer that `slot` has taken, with `carried` bytes already stored.
    pub(super) fn answer(&mut self, slot: Slot, process: u32, offer: &Offer, carried: usize) {
        if self.is_dead(process) {
            return self.fail_receive(slot, Cause::Death(port::process(process)));
        }
        if offer.is_void(&self.endpoint.tickets) {
            self.return_credit(process, carried);
            return self.strand(slot);
        }
        if self.is_far(process) && self.take_far_offer(slot, process, offer) {
            return;
        }
        if carried == offer.bytes {
            self.reply(process, wire::DONE, offer);
            return self.finish_receive(slot, process, carried);
        }
        if self.try_import(slot, process, offer) {
            return;
        }
        self.reply(process, wire::ACCEPT, offer);
        let ticket = self.endpoint.tickets.find(offer.ticket.expect("a rendezvous has a ticket"));
        let flow = &mut self.endpoint.peers.get(process).state;
        flow.inbound.awaited.push_back(Awaited::new(slot, offer, ticket));
        flow.mark_busy(process, &mut self.busy);
    }

    #[inline]
    pub(super) fn finish_receive(&mut self, slot: Slot, process: u32, eager_bytes: usize) {
        self.return_credit(process, eager_bytes);
        self.slots.complete_receive(slot);
    }

    #[inline]
    pub(super) fn return_credit(&mut self, process: u32, bytes: usize) {
        if wire::cost(bytes) > 0 {
            self.endpoint.peers.get(process).link.return_credit(bytes);
        }
    }
}
