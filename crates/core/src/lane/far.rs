//! What the protocols do differently with a peer that shares no memory.
//!
//! There is no common ticket, so each side keeps one of its own, and a cancel asks the receiver.
//! There is no cross-process copy, but the network can read what a sender has exposed. Nothing that
//! such a peer says is taken for an address in this process.

use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use flint_net::Location;
use flint_transport::{Far, Haste, Header, Peer, Ticket};
use rustc_hash::FxHashMap;

use super::burst::Burst;
use super::inbound::oldest;
use super::operation::Owner;
use super::wire::{self, Offer};
use super::{Flow, LaneState, Slot};
use crate::{Buffer, Status};

/// Less data is quicker in records than by a read.
pub(super) const LEAST_READ: usize = 64 << 10;

/// The offers between this lane and one far peer, by their senders' ids.
#[derive(Default)]
pub(super) struct FarFlow {
    /// This side's that have no answer, and what each has exposed.
    made: FxHashMap<u32, Option<Location>>,
    /// The peer's that can be withdrawn and have no answer.
    standing: FxHashMap<u32, Ticket>,
    /// The peer's whose data is being read, their receives, and whether they may be freed.
    reading: FxHashMap<u32, (Slot, bool)>,
    /// Those that have been read, and that the peer has yet to conceal.
    read: FxHashMap<u32, Slot>,
    burst: Burst,
}

impl Flow {
    pub(super) fn far(&mut self) -> &mut FarFlow {
        self.far.get_or_insert_default()
    }
}

fn run_of(buffer: &Buffer, most: usize) -> Option<NonNull<[u8]>> {
    let start = NonNull::new(buffer.dense_address()?)?;
    Some(NonNull::slice_from_raw_parts(start, buffer.bytes().min(most)))
}

impl FarFlow {
    /// Fits an offer to the peer, or says that it has no room. Otherwise it must be sent at once.
    pub fn prepare_offer(
        &mut self,
        far: &mut Far,
        offer: &mut Offer,
        buffer: &Buffer,
        carried: usize,
    ) -> bool {
        if !far.make_room(Offer::LEN + carried) {
            return false;
        }
        // A read from a process that dies may never end, and would keep its receive's buffer.
        let may_be_read = offer.bytes >= LEAST_READ && !crate::fault::is_tolerated();
        let run = run_of(buffer, offer.bytes).filter(|_| may_be_read);
        // SAFETY: the send is active until an answer comes, which conceals the bytes.
        let location = run.and_then(|run| unsafe { far.expose(run) });
        *offer = Offer { address: None, export: None, location, ..*offer };
        self.made.insert(offer.send, location);
        if offer.bytes >= LEAST_READ {
            // The transfer can go on while its receiver computes.
            far.hasten(Haste::Urgent);
        }
        true
    }
}

impl LaneState {
    #[inline(always)]
    pub(super) fn is_far(&mut self, process: u32) -> bool {
        let peers = &mut self.endpoint.peers;
        peers.has_far() && peers.get(process).link.far().is_some()
    }

    fn far(&mut self, process: u32) -> (&mut Far, &mut FarFlow) {
        let Peer { link, state } = self.endpoint.peers.get(process);
        (link.far().expect("the peer is far"), state.far())
    }

    /// Sends the backlog, whose last send is new, unless that should wait for company.
    pub(super) fn start_far_send(&mut self, slot: Slot, process: u32) {
        let send = &self.slots[slot];
        let (bytes, may_wait) = (send.buffer.bytes(), send.owner == Owner::Request);
        let may_wait = may_wait || send.owner == Owner::Persistent;
        let polls = self.signs.heartbeat.load(Relaxed);
        if !(may_wait && self.far(process).1.burst.admits(bytes, polls, Instant::now())) {
            self.in_one_frame(process, |state, to| state.send_replies(to) | state.send_backlog(to));
        }
        let flow = &mut self.endpoint.peers.get(process).state;
        if flow.outbound.has_backlog() {
            flow.mark_busy(process, &mut self.busy);
            // Also for want of room: the frame that makes some may be in the lane's mail already.
            self.note_gathering(true);
        }
    }

    fn note_gathering(&mut self, is_gathering: bool) {
        let count = self.signs.gathering.load(Relaxed);
        if is_gathering != (count % 2 == 1) {
            self.signs.gathering.store(count.wrapping_add(1), Relaxed);
            if is_gathering {
                crate::network::watch_gathering();
            }
        }
    }

    /// Call this when every busy flow has had its turn.
    pub(super) fn note_far_served(&mut self) {
        self.note_gathering(false);
        let peers = &mut self.endpoint.peers;
        let awaits_far = self.busy.peers.iter().any(|&it| peers.get(it).link.far().is_some());
        self.signs.awaits_far.store(awaits_far, Relaxed);
    }

    /// Has `send`, which includes the backlog, fill frames before they leave.
    fn in_one_frame(&mut self, process: u32, send: fn(&mut Self, u32) -> bool) -> bool {
        let was_corked = self.far(process).0.set_corked(true);
        let moved = send(self, process);
        let (far, flow) = self.far(process);
        far.set_corked(was_corked);
        flow.burst.release(Instant::now);
        moved
    }

    /// Ends the reads that are done and sends what waits. Says whether anything moved.
    pub(super) fn serve_far(&mut self, process: u32) -> bool {
        let mut moved = false;
        while let Some(send) = self.far(process).0.finished_read() {
            let flow = self.far(process).1;
            let (receive, may_be_freed) = flow.reading.remove(&send).expect("it was started");
            flow.read.extend(may_be_freed.then_some((send, receive)));
            let kind = if may_be_freed { wire::READ } else { wire::DONE };
            self.send_reply(process, Header { kind, word: send, long: 0 });
            if !may_be_freed {
                self.finish_read(receive, process);
            }
            moved = true;
        }
        moved | self.in_one_frame(process, Self::send_all_kinds)
    }

    fn finish_read(&mut self, receive: Slot, process: u32) {
        self.endpoint.peers.get(process).state.inbound.reads -= 1;
        self.slots.complete_receive(receive);
    }

    /// Notes an answer to an offer, and says whether there is more to do about it.
    pub(super) fn note_far_reply(&mut self, process: u32, header: Header) -> bool {
        if header.kind == wire::CONCEALED {
            let receive = self.far(process).1.read.remove(&header.word);
            receive.into_iter().for_each(|receive| self.finish_read(receive, process));
            return false;
        }
        if !self.far(process).1.made.contains_key(&header.word) {
            return false;
        }
        let slot = self.slots.named(header.word);
        // Without a ticket the offer has carried its data, and cannot be withdrawn.
        if header.kind != wire::DONE && self.slots[slot].ticket.is_none() {
            return false;
        }
        let (far, flow) = self.far(process);
        flow.made.remove(&header.word).flatten().into_iter().for_each(|it| far.conceal(it));
        match header.kind {
            // A fault has withdrawn it.
            wire::WITHDRAWN if self.slots[slot].has_failed() => {}
            wire::WITHDRAWN => {
                self.slots[slot].status = Status { cancelled: true, ..Status::EMPTY }
            }
            wire::READ => self.send_reply(process, Header { kind: wire::CONCEALED, ..header }),
            _ => {
                self.slots[slot].ticket.map(Ticket::take);
                return true;
            }
        }
        self.complete_send(slot);
        false
    }

    /// Ends the peer's oldest record if it is a withdrawal or makes no sense, and says whether it did.
    pub(super) fn intercept_far(&mut self, process: u32) -> bool {
        // From here on, a flow that is busy is known for a far one.
        self.far(process);
        let (record, inflow) = oldest(&mut self.endpoint.peers, process);
        let (header, len) = (record.header(), record.payload().len());
        let is_ordinary = match header.kind {
            wire::OFFER => len >= Offer::LEN && Offer::decode(record.payload()).0.fits(len),
            wire::DATA => inflow.awaited.front().is_some_and(|awaited| awaited.lacks(len)),
            wire::NOTES => self.channels.admit_notes(process, record.payload()),
            wire::PIECE => self.channels.admit_data(process, header.word),
            wire::WITHDRAW => false,
            kind => kind <= wire::NOTICE,
        };
        if is_ordinary {
            return false;
        }
        record.consume(&mut self.endpoint.pool);
        let standing = &mut self.far(process).1.standing;
        let end = if header.long == wire::VOID { Ticket::void } else { Ticket::withdraw };
        if header.kind == wire::WITHDRAW && standing.get(&header.word).copied().is_some_and(end) {
            let ticket = standing.remove(&header.word).expect("just seen");
            if !ticket.is_void() {
                self.endpoint.tickets.retire(ticket);
            }
            self.send_reply(process, Header { kind: wire::WITHDRAWN, ..header });
        }
        true
    }

    /// The offer in the peer's oldest record, with a ticket of this lane's own.
    pub(super) fn adopt_offer(&mut self, process: u32) -> Offer {
        let (offer, _) = Offer::decode(oldest(&mut self.endpoint.peers, process).0.payload());
        let ticket = offer.ticket.map(|_| self.endpoint.tickets.issue());
        self.far(process).1.standing.extend(ticket.map(|ticket| (offer.send, ticket)));
        Offer { address: None, ticket: ticket.map(|it| self.endpoint.tickets.name(it)), ..offer }
    }

    /// Notes that `receive` has taken an offer, and says whether a read now brings its data.
    pub(super) fn take_far_offer(&mut self, receive: Slot, process: u32, offer: &Offer) -> bool {
        let room = run_of(&self.slots[receive].buffer, offer.bytes).filter(|it| !it.is_empty());
        let (far, flow) = self.far(process);
        let ticket = flow.standing.remove(&offer.send);
        let is_read = !flow.reading.contains_key(&offer.send)
            && !flow.read.contains_key(&offer.send)
            && offer.location.zip(room).is_some_and(|(source, room)| {
                // SAFETY: the receive has matched, so it is active until `finish_read`.
                unsafe { far.read(source, room, offer.send) }
            });
        if is_read {
            flow.reading.insert(offer.send, (receive, offer.may_be_freed));
            let flow = &mut self.endpoint.peers.get(process).state;
            flow.inbound.reads += 1;
            flow.mark_busy(process, &mut self.busy);
        }
        ticket.into_iter().for_each(|ticket| self.endpoint.tickets.retire(ticket));
        is_read
    }
}

impl Offer {
    /// Whether a far peer may send this in a record of `len` bytes.
    fn fits(&self, len: usize) -> bool {
        let is_whole = len - Self::LEN == self.bytes && self.location.is_none();
        self.export.is_none() && (is_whole || len == Self::LEN && self.ticket.is_some())
    }
}
