//! The ends that the network card serves. Both must have asked for that when they were matched.
//!
//! A start of the receiver posts its receive and signals *clear to send*. The send fires when its
//! own start and that signal have both raised one counter. A ready send needs only its start.
#![forbid(unsafe_code)]

use std::sync::Arc;

use flint_net::triggered::Program;
use flint_plan::{Area, Counter, Span, Step};
use flint_transport::port;

use super::Side;
use crate::lane::{LaneState, Slot};
use crate::offload::{Block, Label, Lowering, Offload, Places};

pub(super) struct Triggered {
    program: Arc<Program>,
    block: Block,
    ticket: u64,
    bytes: usize,
    /// The token of the last start's flight.
    flight: u64,
    /// How many starts the other end makes in all, which is known once it has closed.
    far_starts: u64,
}

fn steps(peer: u32, is_send: bool, len: usize, wants_credit: bool) -> Vec<Step> {
    let data = Span { area: Area::Input(0), offset: 0, len };
    let send = |data| Step::Send { to: peer, data };
    let receive = |data| Step::Receive { from: peer, data, counter: Counter::Received };
    let gate = |counter| Step::Gate { counter, threshold: 1 };
    let (received, sent) = (gate(Counter::Received), gate(Counter::Sent));
    match (is_send, wants_credit) {
        (true, true) => vec![receive(Span::EMPTY), received, send(data), sent],
        (true, false) => vec![send(data), sent],
        (false, true) => vec![receive(data), send(Span::EMPTY), sent, received],
        (false, false) => vec![receive(data), received],
    }
}

impl LaneState {
    /// The block of an end that the card could serve with messages of this size. Partitions, data
    /// with gaps or on a device, and empty or truncated messages stay with the lanes.
    fn block_of(&self, number: u32, bytes: usize) -> Option<Block> {
        let end = &self.channels.ends[number as usize];
        let request = &self.slots[end.request?];
        let is_of_job = port::process(end.peer) < request.origin.as_ref()?.lane.runtime.job_size();
        Block::of(&request.buffer, bytes).filter(|_| end.is_whole && bytes > 0 && is_of_job)
    }

    /// A ticket for an end that asks to be served by the card, or else 0.
    pub(super) fn ticket_for(&self, number: u32, bytes: usize) -> u64 {
        Offload::ticket(bytes).filter(|_| self.block_of(number, bytes).is_some()).unwrap_or(0)
    }

    /// Hands a joined end to the card, if the ticket that both have agreed on is not 0.
    pub(super) fn offload_end(&mut self, number: u32, ticket: u64) {
        let end = &self.channels.ends[number as usize];
        let Some(slot) = end.request.filter(|_| ticket != 0) else { return };
        let (is_send, bytes, wants_credit) = match &end.side {
            Side::Sending(it) => (true, self.slots[slot].buffer.bytes(), it.wants_credit()),
            Side::Receiving(it) => (false, it.promised, it.credit.is_some()),
        };
        let mut lowering = Lowering::new(Places::default(), None);
        lowering.add_window(&steps(end.peer, is_send, bytes, wants_credit), port::process);
        let program = lowering.finish().into();
        let triggered = |block| {
            Box::new(Triggered { program, block, ticket, bytes, flight: 0, far_starts: u64::MAX })
        };
        self.end_mut(number).triggered = self.block_of(number, bytes).map(triggered);
    }

    #[cold]
    pub(super) fn start_triggered(&mut self, slot: Slot, number: u32) {
        let end = &mut self.channels.ends[number as usize];
        let it = end.triggered.as_mut().expect("the card serves it");
        let is_send = matches!(end.side, Side::Sending(_));
        // What a ready send has left behind may still be received.
        if end.starts > it.far_starts {
            return self.complete_channel(number, None);
        }
        let lane = self.slots[slot].origin.as_ref().expect("an end has an origin").lane;
        let bytes = if is_send { 0 } else { it.bytes };
        let offload = Offload::get().expect("it gave the ticket");
        let label = Label::Channel(it.ticket);
        it.flight = offload.launch(&it.program, &it.block, label, move |outcome| {
            lane.lock().complete_channel(number, outcome.ok().map(|()| bytes));
        });
    }

    /// Notes that the other end has closed after so many starts, and fails a start beyond them.
    pub(super) fn close_triggered(&mut self, number: u32, far_starts: u64) {
        let end = &mut self.channels.ends[number as usize];
        let it = end.triggered.as_mut().expect("the card serves it");
        it.far_starts = far_starts;
        // A ready send is reading its buffer, and ends by itself.
        let awaits_peer = !matches!(&end.side, Side::Sending(sending) if !sending.wants_credit());
        let is_stranded = end.is_active && awaits_peer && end.starts > far_starts;
        if is_stranded && Offload::get().expect("it gave the ticket").abandon(it.flight) {
            self.complete_channel(number, None);
        }
    }
}
