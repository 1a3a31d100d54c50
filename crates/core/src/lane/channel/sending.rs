//! The sending end of a channel.
//!
//! A message may leave when its receive has started, which the end's credit shows. It may leave
//! sooner if the receiver can keep it: that is charged to the link's credit, like an eager send.

use std::collections::VecDeque;
use std::ops::Range;

use flint_transport::{Header, Link, Peer, SMALL_CHUNK};

use super::notes::{Kind, LONGEST_BODY, Mark};
use super::receiving::{CHARGE_PER_MESSAGE, per_partition};
use super::{End, Far, Side};
use crate::lane::outbound::send_range;
use crate::lane::{LaneState, wire};
use crate::{Buffer, Error, ErrorClass, Result};

/// Shorter partitions wait for their neighbours, until the lane is polled or there are enough.
const GATHERED_BELOW: usize = 4 << 10;
const MOST_GATHERED: usize = 16 << 10;

/// When a matched send is complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// When its data has left, and the receiver has started as often as the sender.
    Credit,
    /// When its data has left. The receiver keeps what comes early, within the link's credit.
    Ready,
}

pub(super) struct Sending {
    pub pace: Pace,
    /// Until it has joined: what its `Open` has asked of the network card.
    pub ticket: u64,
    /// How often the receiver is known to have started.
    credit: u64,
    gets_credit: bool,
    /// Present once this start's data may leave: whether it was charged.
    permit: Option<bool>,
    /// Bytes that are ready and have not left.
    ready: VecDeque<Range<usize>>,
    /// Whether it waits for a turn on its link.
    is_in_line: bool,
    partitions: Option<Partitions>,
    /// How many partitions are not ready.
    unready: usize,
    bytes: usize,
    is_on_device: bool,
}

struct Partitions {
    is_ready: Vec<bool>,
    bytes_each: usize,
}

impl Sending {
    pub fn new(pace: Pace, partitions: Option<usize>, buffer: &Buffer) -> Result<Self> {
        let bytes = buffer.bytes();
        let partitions = partitions.map(|count| -> Result<_> {
            let bytes_each = bytes.checked_div(count).unwrap_or(0);
            Ok(Partitions { is_ready: per_partition(count)?, bytes_each })
        });
        Ok(Self {
            pace,
            ticket: 0,
            credit: 0,
            gets_credit: pace == Pace::Credit,
            permit: None,
            ready: VecDeque::with_capacity(1),
            is_in_line: false,
            partitions: partitions.transpose()?,
            unready: 0,
            bytes,
            is_on_device: buffer.is_on_device(),
        })
    }

    pub fn wants_credit(&self) -> bool {
        self.gets_credit
    }

    /// The ticket in a `Joined` counts only if this end has asked for it, and only once.
    pub fn agreed_ticket(&mut self, answer: u64) -> u64 {
        if std::mem::take(&mut self.ticket) == answer { answer } else { 0 }
    }

    /// Keeps the present start from sending more, and from succeeding.
    pub fn void_permit(&mut self) {
        self.permit = None;
    }

    pub fn has_data_to_send(&self) -> bool {
        !self.ready.is_empty()
    }

    #[inline(always)]
    fn seek_permit(&self, starts: u64, link: &mut Link, window: usize) -> Option<bool> {
        let waits_for_credit = self.pace == Pace::Credit;
        // Such a sender is never more than one note ahead.
        if self.credit >= starts || waits_for_credit && self.bytes <= LONGEST_BODY {
            return Some(false);
        }
        let must_try = !waits_for_credit && self.partitions.is_none();
        let charge = self.bytes + CHARGE_PER_MESSAGE;
        let may_be_kept = (must_try || self.bytes <= wire::EAGER_LIMIT)
            && link.has_credit(charge, wire::window_for(self.bytes, window));
        may_be_kept.then(|| link.spend_credit(charge)).map(|()| true)
    }

    /// Whether no data follows the first range that is ready.
    fn is_at_last_range(&self) -> bool {
        self.unready == 0 && self.ready.len() == 1
    }

    /// Adds partitions to what is ready, or none of them. Says whether to send at once.
    #[inline(always)]
    fn add_ready(&mut self, wanted: Range<usize>) -> Result<bool> {
        let Partitions { is_ready, bytes_each } =
            self.partitions.as_mut().ok_or_else(not_partitioned)?;
        let count = is_ready.len();
        let marks = is_ready.get_mut(wanted.clone()).ok_or_else(|| outside(&wanted, count))?;
        if let Some(place) = marks.iter().position(|&is_ready| is_ready) {
            let message = format!("partition {} is ready already", wanted.start + place);
            return Err(Error::new(ErrorClass::Arg, message));
        }
        marks.fill(true);
        self.unready -= wanted.len();
        let bytes = wanted.start * *bytes_each..wanted.end * *bytes_each;
        match self.ready.back_mut() {
            Some(last) if last.end == bytes.start => last.end = bytes.end,
            Some(last) if last.start == bytes.end => last.start = bytes.start,
            _ => self.ready.push_back(bytes),
        }
        Ok(self.unready == 0 || self.ready.back().is_some_and(|last| !gathers(last, *bytes_each)))
    }
}

/// Whether a range that is ready should wait for one more partition.
#[inline(always)]
fn gathers(ready: &Range<usize>, bytes_each: usize) -> bool {
    bytes_each < GATHERED_BELOW && ready.end - ready.start + bytes_each <= MOST_GATHERED
}

impl End {
    #[inline(always)]
    pub(super) fn sending(&mut self) -> &mut Sending {
        match &mut self.side {
            Side::Sending(sending) => sending,
            Side::Receiving(_) => unreachable!("the end sends"),
        }
    }
}

impl LaneState {
    #[inline(always)]
    pub(super) fn start_sending(&mut self, number: u32) {
        let sending = self.end_mut(number).sending();
        sending.permit = None;
        if let Some(Partitions { is_ready, .. }) = &mut sending.partitions {
            is_ready.fill(false);
            sending.unready = is_ready.len();
        }
        if sending.unready == 0 {
            sending.ready.push_back(0..sending.bytes);
            self.advance_sending(number);
        }
    }

    /// The usual case of [`mark_ready`](Self::mark_ready), in which a partition only joins the one
    /// before it, which is waiting. Says whether it was that.
    #[inline(always)]
    pub fn gather(&mut self, number: u32, partition: usize) -> bool {
        let Side::Sending(sending) = &mut self.end_mut(number).side else { return false };
        if let Sending { is_in_line: true, unready: 2.., partitions: Some(partitions), .. } =
            sending
            && let Some(is_ready @ false) = partitions.is_ready.get_mut(partition)
            && let Some(last) = sending.ready.back_mut()
            && last.end == partition * partitions.bytes_each
            && gathers(&(last.start..last.end + partitions.bytes_each), partitions.bytes_each)
        {
            (*is_ready, last.end) = (true, last.end + partitions.bytes_each);
            sending.unready -= 1;
            return true;
        }
        false
    }

    /// Lets partitions of an active send leave. Says whether other threads may have to hear of it.
    pub fn mark_ready(&mut self, number: u32, partitions: Range<usize>) -> Result<bool> {
        let end = &mut self.channels.ends[number as usize];
        let (Side::Sending(sending), true) = (&mut end.side, end.is_active) else {
            return Err(not_partitioned());
        };
        if partitions.is_empty() {
            return Ok(false);
        }
        if sending.add_ready(partitions)? {
            self.advance_sending(number);
            self.flush_channels();
            // Credit or room may have come, and the caller may compute for long before its next call.
            if self.end_mut(number).sending().has_data_to_send() {
                self.poll();
            }
        } else if sending.is_in_line {
            return Ok(false);
        } else if matches!(end.far, Far::Joined(_)) {
            self.stand_in_line(number);
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn handle_credit(&mut self, number: u32, starts: Option<u64>) {
        let end = self.end_mut(number);
        let sending = end.sending();
        sending.credit = starts.unwrap_or(sending.credit + 1);
        if end.is_active {
            self.advance_sending(number);
        }
    }

    /// Takes an active end as far as it goes.
    #[inline(never)]
    pub(super) fn advance_sending(&mut self, number: u32) {
        let end = self.end_mut(number);
        let (peer, sending) = (end.peer, end.sending());
        if sending.is_in_line || !self.send_ready(number) {
            self.stand_in_line(number);
            self.send_channels(peer);
        }
    }

    fn stand_in_line(&mut self, number: u32) {
        let end = &mut self.channels.ends[number as usize];
        if !std::mem::replace(&mut end.sending().is_in_line, true) {
            let flow = &mut self.endpoint.peers.get(end.peer).state;
            flow.outbound.sending.push_back(number);
            flow.mark_busy(end.peer, &mut self.busy);
        }
    }

    /// Serves the ends that wait for a turn on the link to a peer. Says whether anything moved.
    pub(in crate::lane) fn send_channels(&mut self, peer: u32) -> bool {
        let mut moved = false;
        while let Some(&number) = self.endpoint.peers.get(peer).state.outbound.sending.front() {
            let sending = self.end_mut(number).sending();
            let before = (sending.ready.len(), sending.ready.front().cloned());
            let is_served = self.send_ready(number);
            let sending = self.end_mut(number).sending();
            if !is_served {
                moved |= before != (sending.ready.len(), sending.ready.front().cloned());
                if sending.is_on_device {
                    // It may be waiting for a copy, which should hold up no other end.
                    self.endpoint.peers.get(peer).state.outbound.sending.rotate_left(1);
                }
                break;
            }
            (sending.is_in_line, moved) = (false, true);
            self.endpoint.peers.get(peer).state.outbound.sending.pop_front();
        }
        moved
    }

    /// Sends what an active end has ready, and completes it if that is all that it waits for.
    /// Returns false if the link has no room.
    #[inline(always)]
    fn send_ready(&mut self, number: u32) -> bool {
        let end = &mut self.channels.ends[number as usize];
        let (far, peer, starts) = (end.far, end.peer, end.starts);
        let sending = end.sending();
        match far {
            Far::Unsought | Far::Sought => return true,
            Far::Joined(_) if sending.permit.is_none() => {
                let link = &mut self.endpoint.peers.get(peer).link;
                sending.permit = sending.seek_permit(starts, link, self.credit_window);
            }
            _ => {}
        }
        match (far, sending.permit) {
            // What was charged must all arrive, or its credit would never return.
            (Far::Joined(other) | Far::Closed(other), Some(is_charged)) => {
                if sending.bytes <= LONGEST_BODY && !sending.is_on_device {
                    self.write_notes(number, other, is_charged);
                } else if !self.send_pieces(number, other, is_charged) {
                    return false;
                }
            }
            (Far::Joined(other), None) => {
                if !std::mem::replace(&mut sending.gets_credit, true) {
                    self.tell(peer, Kind::Ask, other, &[]);
                }
                return true;
            }
            _ => sending.ready.clear(),
        }
        let sending = self.end_mut(number).sending();
        let is_credited = sending.pace == Pace::Ready || sending.credit >= starts;
        let has_succeeded = far == Far::Null || is_credited && sending.permit.is_some();
        if sending.unready == 0 && (has_succeeded || matches!(far, Far::Closed(_) | Far::Broken(_)))
        {
            self.complete_channel(number, has_succeeded.then_some(0));
        }
        true
    }

    #[inline(always)]
    fn write_notes(&mut self, number: u32, other: u32, is_charged: bool) {
        let end = &mut self.channels.ends[number as usize];
        let (peer, slot) = (end.peer, end.request.expect("an active end is not freed"));
        let sending = end.sending();
        if sending.ready.is_empty() {
            return;
        }
        let outbox = &mut self.endpoint.peers.get(peer).state.outbound.outbox;
        while let Some(range) = sending.ready.front() {
            let mark = Mark::new(range.start, sending.is_at_last_range(), is_charged);
            let body = outbox.push(Kind::Data, other, mark, range.len());
            self.slots[slot].buffer.read_over(range.start, body);
            sending.ready.pop_front();
        }
        self.cork(peer);
    }

    /// Says whether all that is ready has left.
    #[inline(never)]
    fn send_pieces(&mut self, number: u32, other: u32, is_charged: bool) -> bool {
        // Peers may be waiting for credit, and should not wait for a long copy as well.
        if self.end_mut(number).sending().bytes > SMALL_CHUNK {
            self.flush_channels();
        }
        let end = &mut self.channels.ends[number as usize];
        let slot = end.request.expect("an active end is not freed");
        let Peer { link, .. } = self.endpoint.peers.get(end.peer);
        let sending = end.sending();
        while let Some(range) = sending.ready.front().cloned() {
            let Some(end) = self.slots.readable_end(slot, range.clone()) else {
                let Mark(long) = Mark::lost(range.len(), sending.is_at_last_range(), is_charged);
                if !link.try_send(Header { kind: wire::PIECE, word: other, long }, 0, |_| ()) {
                    return false;
                }
                sending.ready.pop_front();
                continue;
            };
            let buffer = &self.slots[slot].buffer;
            let header = |piece: Range<usize>| {
                let is_last = sending.is_at_last_range() && piece.end == range.end;
                let Mark(long) = Mark::new(piece.start, is_last, is_charged);
                Header { kind: wire::PIECE, word: other, long }
            };
            let sent = send_range(
                link,
                &mut self.endpoint.pool,
                header,
                buffer,
                range.start..end,
                range.len(),
            );
            if sent < range.end {
                sending.ready[0].start = sent;
                return false;
            }
            sending.ready.pop_front();
        }
        true
    }
}

#[cold]
fn not_partitioned() -> Error {
    Error::new(ErrorClass::Request, "the request is not an active partitioned send")
}

#[cold]
pub(super) fn outside(wanted: &Range<usize>, count: usize) -> Error {
    let message = format!("partition {} is not among the request's {count}", wanted.end - 1);
    Error::new(ErrorClass::Arg, message)
}
