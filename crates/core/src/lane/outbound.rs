//! The sending half of the protocols.
#![forbid(unsafe_code)]

use std::collections::VecDeque;
use std::ops::Range;

use flint_gpu::Export;
use flint_os::memory::LINE;
use flint_transport::{
    CHUNK, Endpoint, Haste, Header, LINE_PAYLOAD, Link, Peer, Peers, Pool, SMALL_CHUNK,
};

use super::channel::Outbox;
use super::operation::{Operation, Owner, Phase, Role};
use super::wire::{self, Offer};
use super::{Flow, LaneState, Slot};
use crate::buffer::Short;
use crate::envelope::Envelope;
use crate::{Buffer, ContextId, SendMode};

/// Bytes of a rendezvous to send before looking at what has arrived.
const BURST: usize = 1 << 20;
/// Up to here a payload is quicker in the ring than in a chunk.
const RING_LIMIT: usize = 256;

/// What waits for room on the link to one peer.
#[derive(Default)]
pub(super) struct Outflow {
    /// Sends whose envelopes have yet to leave, in order, with holes for cancelled ones.
    backlog: VecDeque<Option<Slot>>,
    /// How many have left the front of the backlog.
    backlog_start: u64,
    /// Whether a send may skip the backlog, which is then empty. Sends to a far peer never do.
    is_clear: bool,
    accepted: VecDeque<Slot>,
    replies: VecDeque<Header>,
    pub outbox: Outbox,
    /// The ends of channels that have data for the link.
    pub sending: VecDeque<u32>,
}

impl Outflow {
    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    pub fn has_work(&self) -> bool {
        let waiting = self.backlog.len() + self.accepted.len() + self.replies.len();
        waiting + self.sending.len() > 0 || self.outbox.owes()
    }

    pub fn close_shortcut(&mut self) {
        self.is_clear = false;
    }

    /// Gives up on a peer that has died. Gives the sends that had more for it, and how many holds end.
    pub fn end(&mut self) -> (Vec<Slot>, usize) {
        let sends = self.backlog.drain(..).flatten().chain(self.accepted.drain(..)).collect();
        (sends, self.replies.drain(..).count() + usize::from(self.outbox.discard()))
    }
}

impl LaneState {
    /// Completes a standard send on the spot if it takes one record and that has room.
    #[inline(always)]
    pub fn send_at_once(&mut self, envelope: Envelope, buffer: &Buffer) -> bool {
        send_at_once(&mut self.endpoint, self.credit_window, envelope, buffer)
    }

    /// The part of [`send_at_once`](Self::send_at_once) for data that fits a line.
    #[inline(always)]
    pub fn send_short(&mut self, envelope: Envelope, data: Short<'_>) -> bool {
        send_short(&mut self.endpoint, envelope, data)
    }

    /// Starts a standard or synchronous send.
    pub(super) fn start_send(&mut self, slot: Slot) {
        if self.refuse_if_hopeless(slot) {
            return;
        }
        let operation = &mut self.slots[slot];
        let process = operation.envelope.process;
        let flow = &mut self.endpoint.peers.get(process).state;
        operation.phase = Phase::Queued;
        operation.position = flow.outbound.backlog_start + flow.outbound.backlog.len() as u64;
        flow.outbound.backlog.push_back(Some(slot));
        flow.outbound.is_clear = false;
        if operation.buffer.is_on_device() {
            // Its copy need not wait for its turn.
            let is_far = self.is_far(process);
            self.slots.may_leave(slot, is_far, false);
        }
        if self.is_far(process) {
            return self.start_far_send(slot, process);
        }
        self.send_backlog(process);
        let flow = &mut self.endpoint.peers.get(process).state;
        if !flow.outbound.backlog.is_empty() {
            flow.mark_busy(process, &mut self.busy);
        }
    }

    /// Takes a send back, unless its data has started to leave or a receive has matched it.
    pub(super) fn withdraw_send(&mut self, slot: Slot) -> bool {
        let operation = &mut self.slots[slot];
        match operation.phase {
            Phase::Queued => {
                let flow = &mut self.endpoint.peers.get(operation.envelope.process).state.outbound;
                flow.backlog[(operation.position - flow.backlog_start) as usize] = None;
                true
            }
            Phase::Offered => {
                let (process, id, ticket) =
                    (operation.envelope.process, operation.id, operation.ticket);
                if self.is_far(process) {
                    // The peer decides.
                    self.send_reply(process, Header { kind: wire::WITHDRAW, word: id, long: 0 });
                    return false;
                }
                ticket.is_some_and(|ticket| ticket.withdraw())
            }
            _ => false,
        }
    }

    /// Sends an `ACCEPT` or a `DONE`, now or as soon as there is room.
    pub(super) fn reply(&mut self, process: u32, kind: u8, offer: &Offer) {
        self.send_reply(process, Header { kind, word: offer.send, long: 0 });
    }

    pub(super) fn send_reply(&mut self, process: u32, header: Header) {
        let Peer { link, state } = self.endpoint.peers.get(process);
        if !(state.outbound.replies.is_empty() && try_reply(link, header)
            || self.faults.as_ref().is_some_and(|faults| faults.is_dead(process)))
        {
            state.outbound.replies.push_back(header);
            state.mark_busy(process, &mut self.busy);
            self.hold();
        }
    }

    pub(super) fn handle_reply(&mut self, process: u32, header: Header) {
        if self.is_far(process) && !self.note_far_reply(process, header) {
            return;
        }
        let slot = self.slots.named(header.word);
        if header.kind == wire::DONE {
            return self.complete_send(slot);
        }
        self.slots[slot].phase = Phase::Matched;
        let flow = &mut self.endpoint.peers.get(process).state;
        flow.outbound.accepted.push_back(slot);
        flow.mark_busy(process, &mut self.busy);
    }

    /// Sends what waits for this peer, and says whether anything left.
    pub(super) fn send_to(&mut self, process: u32) -> bool {
        if self.is_far(process) { self.serve_far(process) } else { self.send_all_kinds(process) }
    }

    pub(super) fn send_all_kinds(&mut self, process: u32) -> bool {
        let moved = self.send_replies(process) | self.send_notes(process);
        let moved = moved | self.send_backlog(process) | self.send_accepted(process);
        moved | self.send_channels(process)
    }

    pub(super) fn send_replies(&mut self, process: u32) -> bool {
        let Peer { link, state } = self.endpoint.peers.get(process);
        let mut moved = false;
        while state.outbound.replies.pop_front_if(|reply| try_reply(link, *reply)).is_some() {
            self.signs.let_go();
            moved = true;
        }
        moved
    }

    pub(super) fn send_backlog(&mut self, process: u32) -> bool {
        let mut moved = false;
        while let Some(&front) = self.endpoint.peers.get(process).state.outbound.backlog.front() {
            if let Some(slot) = front {
                let may_leave =
                    !self.slots[slot].buffer.is_on_device() || self.may_front_leave(process, slot);
                let operation = &mut self.slots[slot];
                moved |=
                    may_leave && advance_send(&mut self.endpoint, self.credit_window, operation);
                match operation.phase {
                    Phase::Queued | Phase::Streaming => break,
                    Phase::Complete => self.complete_send(slot),
                    _ => {}
                }
            }
            let flow = &mut self.endpoint.peers.get(process).state.outbound;
            flow.backlog.pop_front();
            flow.backlog_start += 1;
        }
        let Peer { link, state } = self.endpoint.peers.get(process);
        state.outbound.is_clear =
            state.outbound.backlog.is_empty() && link.far().is_none() && self.faults.is_none();
        moved
    }

    #[cold]
    fn may_front_leave(&mut self, process: u32, slot: Slot) -> bool {
        let holds_up_others = self.endpoint.peers.get(process).state.outbound.backlog.len() > 1;
        let is_far = self.is_far(process);
        self.slots[slot].phase == Phase::Streaming
            || self.slots.may_leave(slot, is_far, holds_up_others)
    }

    fn send_accepted(&mut self, process: u32) -> bool {
        let (mut moved, mut sent) = (false, 0);
        while sent < BURST {
            let Peer { link, state } = self.endpoint.peers.get(process);
            let Some(&slot) = state.outbound.accepted.front() else { break };
            let ticket = self.slots[slot].ticket.expect("an offer without its data has a ticket");
            let Some(start) = ticket.start_turn() else { break };
            let readable = self.slots.readable_end(slot, start..self.slots[slot].buffer.bytes());
            let buffer = &self.slots[slot].buffer;
            let data = |piece: Range<usize>| Header {
                kind: wire::DATA,
                word: 0,
                long: piece.start as u64,
            };
            let broken = Header { kind: wire::DATA, word: wire::BROKEN, long: 0 };
            let cursor = match readable.map(|end| end.min(start + BURST)) {
                Some(end) => send_range(
                    link,
                    &mut self.endpoint.pool,
                    data,
                    buffer,
                    start..end,
                    buffer.bytes(),
                ),
                None if link.try_send(broken, 0, |_| ()) => buffer.bytes(),
                None => start,
            };
            if cursor < buffer.bytes() {
                // The receiver found this side at work, so it has no cause to wait for a turn.
                ticket.end_turn(cursor);
                return moved || cursor > start;
            }
            state.outbound.accepted.pop_front();
            self.complete_send(slot);
            (moved, sent) = (true, sent + cursor - start);
        }
        moved
    }

    /// Puts `heir` in the place of a send that is streaming.
    pub(super) fn replace_stream(&mut self, send: Slot, heir: Slot) {
        let Operation { envelope, position, .. } = self.slots[send];
        (self.slots[heir].phase, self.slots[heir].position) = (Phase::Streaming, position);
        self.endpoint.peers.get(envelope.process).state.outbound.backlog[0] = Some(heir);
    }

    pub(super) fn complete_send(&mut self, slot: Slot) {
        if let Some(ticket) = self.slots[slot].ticket.take() {
            self.endpoint.tickets.retire(ticket);
        }
        self.slots.complete(slot);
        if self.slots[slot].owner == Owner::Nobody && self.slots[slot].phase == Phase::Complete {
            self.signs.let_go();
            self.slots.release(slot);
        }
    }
}

#[inline(always)]
fn send_short(endpoint: &mut Endpoint<Flow>, envelope: Envelope, data: Short<'_>) -> bool {
    let header = wire::header(wire::EAGER, envelope);
    clear_link(&mut endpoint.peers, envelope.process).is_some_and(
        #[inline(always)]
        |link| {
            link.try_send(
                header,
                data.bytes(),
                #[inline(always)]
                |room| data.read(room),
            )
        },
    )
}

#[inline(always)]
pub(super) fn send_at_once(
    endpoint: &mut Endpoint<Flow>,
    window: usize,
    envelope: Envelope,
    buffer: &Buffer,
) -> bool {
    if let Some(data) = buffer.short(LINE_PAYLOAD) {
        return send_short(endpoint, envelope, data);
    }
    let header = wire::header(wire::EAGER, envelope);
    clear_link(&mut endpoint.peers, envelope.process)
        .is_some_and(|link| send_whole(link, &mut endpoint.pool, window, header, buffer))
}

/// The link to a near peer for which no send is waiting.
#[inline(always)]
fn clear_link(peers: &mut Peers<Flow>, process: u32) -> Option<&mut Link> {
    let Peer { link, state } = peers.known(process)?;
    state.outbound.is_clear.then_some(link)
}

fn try_reply(link: &mut Link, header: Header) -> bool {
    // These ask for something, which should not wait for the peer's next call.
    let is_request =
        matches!(header.kind, wire::ACCEPT | wire::WITHDRAW | wire::READ | wire::NOTICE);
    let haste = if is_request { Haste::Urgent } else { Haste::Reply };
    link.far().into_iter().for_each(|far| far.hasten(haste));
    link.try_send(header, 0, |_| ())
}

/// Takes the send at the front of a backlog as far as it goes, and says whether anything left.
fn advance_send(endpoint: &mut Endpoint<Flow>, window: usize, send: &mut Operation) -> bool {
    let (link, pool) = (&mut endpoint.peers.get(send.envelope.process).link, &mut endpoint.pool);
    let (bytes, was_queued) = (send.buffer.bytes(), send.phase == Phase::Queued);
    let share = wire::window_for(bytes, window);
    if was_queued {
        if send.has_failed() {
            return super::lost::send(link, send);
        }
        let may_be_eager = match bytes {
            _ if send.role == Role::Send(SendMode::Synchronous) => false,
            _ if !send.buffer.is_readable() => false,
            0..=wire::ALWAYS_EAGER => link.has_credit(wire::cost(bytes), share),
            _ => {
                let piece = longest_piece(&send.buffer);
                link.has_credit(bytes, share)
                    && match link.far() {
                        Some(far) => far.suits_records(bytes),
                        None => {
                            bytes <= wire::EAGER_LIMIT
                                && pool.has_room(bytes.div_ceil(piece), piece)
                        }
                    }
            }
        };
        if !may_be_eager {
            return send_offer(endpoint, window, send);
        }
        let whole = wire::header(wire::EAGER, send.envelope);
        if send_whole(link, pool, window, whole, &send.buffer) {
            send.phase = Phase::Complete;
            return true;
        }
        if bytes <= link.longest_inline().min(SMALL_CHUNK) {
            return false;
        }
    }
    let start = if was_queued { 0 } else { send.position as usize };
    let part = |piece: Range<usize>| {
        wire::header(if piece.end < bytes { wire::PART } else { wire::LAST }, send.envelope)
    };
    let sent = send_range(link, pool, part, &send.buffer, start..bytes, bytes);
    if sent == start {
        return false;
    }
    if was_queued {
        link.spend_credit(wire::cost(bytes));
    }
    send.position = sent as u64;
    send.phase = if sent < bytes { Phase::Streaming } else { Phase::Complete };
    true
}

fn send_offer(endpoint: &mut Endpoint<Flow>, window: usize, send: &mut Operation) -> bool {
    let Peer { link, state } = endpoint.peers.get(send.envelope.process);
    let bytes = send.buffer.bytes();
    let carries_data = bytes <= wire::OFFER_DATA_LIMIT
        && send.buffer.is_readable()
        && link.has_credit(wire::cost(bytes), window);
    let carried = if carries_data { bytes } else { 0 };
    if send.ticket.is_none() && !(carries_data && send.owner == Owner::Call) {
        send.ticket = Some(endpoint.tickets.issue());
    }
    let mut offer = Offer {
        bytes,
        send: send.id,
        address: send.buffer.dense_address().map(|address| address.expose_provenance() as u64),
        ticket: send.ticket.map(|ticket| endpoint.tickets.name(ticket)),
        export: send.buffer.device().and_then(|data| data.transit().known_export()),
        location: None,
        may_be_freed: send.owner != Owner::Call && !ContextId(send.envelope.context).is_hidden(),
    };
    // A withdrawal that it overtook would cancel this start of a persistent request.
    if let Some(far) = link.far()
        && !(state.outbound.replies.is_empty()
            && state.far().prepare_offer(far, &mut offer, &send.buffer, carried))
    {
        return false;
    }
    let header = wire::header(wire::OFFER, send.envelope);
    let behind = if offer.export.is_some() { Export::LEN } else { carried };
    let sent = link.try_send(header, Offer::LEN + behind, |room| {
        let (words, data) = room.split_at_mut(Offer::LEN);
        words.write_copy_of_slice(offer.encode().as_flattened());
        match &offer.export {
            Some(export) => _ = data.write_copy_of_slice(&export.encode()),
            None => send.buffer.read(0, data),
        }
    });
    if sent {
        link.spend_credit(wire::cost(carried));
        send.phase = Phase::Offered;
    }
    sent
}

/// Sends a whole buffer as one record, if there is credit and room.
#[inline(never)]
fn send_whole(
    link: &mut Link,
    pool: &mut Pool,
    window: usize,
    header: Header,
    buffer: &Buffer,
) -> bool {
    let (bytes, cost) = (buffer.bytes(), wire::cost(buffer.bytes()));
    let sent = (bytes <= SMALL_CHUNK || bytes <= longest_piece(buffer))
        && buffer.is_readable()
        && link.has_credit(cost, wire::window_for(bytes, window))
        && send_record(link, pool, header, buffer, 0..bytes);
    if sent {
        link.spend_credit(cost);
    }
    sent
}

/// Sends up to a chunk's worth of a buffer, by the quickest route that has room.
#[inline(always)]
fn send_record(
    link: &mut Link,
    pool: &mut Pool,
    header: Header,
    buffer: &Buffer,
    range: Range<usize>,
) -> bool {
    let (offset, len) = (range.start, range.len());
    let prefers_chunk = len > RING_LIMIT && !link.has_baton_for(len);
    prefers_chunk
        && link.try_send_chunk(pool, header, len, |room, store| buffer.read_as(store, offset, room))
        || len <= link.longest_inline()
            && link.try_send(header, len, |room| buffer.read(offset, room))
}

/// The length of the pieces of a message. They are equal, so that each fits the warm part of the
/// chunk that another one came in.
pub(crate) fn fragment(bytes: usize) -> usize {
    bytes.div_ceil(bytes.div_ceil(CHUNK)).next_multiple_of(LINE)
}

/// Sparse data is so slow to pack that it pays to let the receiver start early, even on a message
/// that is only a chunk or two long.
#[inline(always)]
fn longest_piece(buffer: &Buffer) -> usize {
    if buffer.is_sparse() && buffer.bytes() <= 2 * CHUNK { SMALL_CHUNK } else { CHUNK }
}

/// Sends as much of `range` as has room, in the pieces of a message of `whole` bytes, and returns how far that got.
pub(super) fn send_range(
    link: &mut Link,
    pool: &mut Pool,
    header: impl Fn(Range<usize>) -> Header,
    buffer: &Buffer,
    range: Range<usize>,
    whole: usize,
) -> usize {
    let (mut offset, fragment) = (range.start, fragment(whole).min(longest_piece(buffer)));
    while offset < range.end {
        let mut send_piece = |link: &mut Link, longest: usize| {
            let len = longest.min(range.end - offset);
            send_record(link, pool, header(offset..offset + len), buffer, offset..offset + len)
                .then_some(len)
        };
        let sent = send_piece(link, fragment).or_else(|| {
            // Smaller pieces are slower. They are for when other peers sit on all the chunks.
            let smaller = [SMALL_CHUNK, link.longest_inline()];
            let is_starved = !link.has_chunks_in_flight();
            smaller.into_iter().filter(|_| is_starved).find_map(|len| send_piece(link, len))
        });
        let Some(len) = sent else { break };
        offset += len;
    }
    offset
}
