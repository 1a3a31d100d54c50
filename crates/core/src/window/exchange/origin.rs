//! Writing accesses into batches, and taking the replies.

use std::collections::VecDeque;
use std::ops::Range;

use flint_datatype::{Datatype, Predefined};

use super::Address;
use super::mail::{Mail, append, has_ended};
use super::wire::{self, Action, Header, Order};
use crate::fault::Cause;
use crate::lane::{LaneState, Owner, Phase, Slot};
use crate::window::area::{Area, pieces};
use crate::window::update::Update;
use crate::{Buffer, Rank, Request, Result, Status, Tag};

/// At most so many batches in a row ask for no reply.
const MOST_UNASKED: u32 = 8;
/// An origin waits while so many replies are due, which bounds what it and its target keep.
const MOST_DUE: u64 = 64;

/// An access and its buffers.
pub(in crate::window) enum Access {
    Put(Buffer),
    Get(Buffer),
    /// With its operand and its result.
    Update(Update, Option<Buffer>, Option<Buffer>),
    /// The new element, the expected one and the result.
    Swap(Predefined, [Buffer; 3]),
}

/// A point in the traffic with a target.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    replies: u64,
    transfers: u64,
}

/// What an origin keeps for one target.
#[derive(Default)]
pub(super) struct Outbox {
    /// Empty, or begun.
    batch: Vec<u8>,
    /// Of that batch.
    flags: u8,
    /// The bytes that its reply will have behind the header.
    reply_len: usize,
    begun: Mark,
    ended: Mark,
    /// The reply that brings the last fetch.
    last_fetch: u64,
    /// The batches that have left since one asked for a reply.
    unasked: u32,
    pub has_lock: bool,
    pub was_refused: bool,
    /// Where the entries of the replies go.
    fetches: VecDeque<(Buffer, Range<usize>)>,
    /// The data that travels apart.
    transfers: VecDeque<Slot>,
    requests: VecDeque<(Mark, Slot)>,
    /// What the target keeps, and how many it has been told of.
    types: [Option<Datatype>; wire::TYPES],
    types_told: usize,
}

/// An outbox, with the means to empty it.
pub(in crate::window) struct Route<'a> {
    pub(super) outbox: &'a mut Outbox,
    pub(super) mail: &'a mut Mail,
    pub(super) state: &'a mut LaneState,
    pub(super) to: Address<'a>,
}

impl Access {
    /// Each buffer, and whether the access writes it.
    #[inline]
    pub fn buffers(&mut self) -> impl Iterator<Item = (&mut Buffer, bool)> {
        let [first, second, written] = match self {
            Self::Put(origin) => [Some(origin), None, None],
            Self::Get(origin) => [None, None, Some(origin)],
            Self::Update(_, origin, result) => [origin.as_mut(), None, result.as_mut()],
            Self::Swap(_, buffers) => buffers.each_mut().map(Some),
        };
        [(first, false), (second, false), (written, true)]
            .into_iter()
            .filter_map(|it| Some((it.0?, it.1)))
    }
}

impl Outbox {
    #[inline]
    pub fn needs_turns(&self) -> bool {
        !self.batch.is_empty() || !self.transfers.is_empty()
    }

    #[inline]
    pub fn has_passed(&self, mark: Mark) -> bool {
        self.ended.replies >= mark.replies && self.ended.transfers >= mark.transfers
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.begun.replies - self.ended.replies < MOST_DUE
    }

    /// Whether the end of an epoch has nothing to do here.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.batch.is_empty()
            && self.unasked == 0
            && !self.has_lock
            && !self.was_refused
            && self.has_passed(self.begun)
    }
}

impl Route<'_> {
    /// Orders the next piece of an access, from byte `start` on. Gives the byte behind it, unless
    /// that was the last.
    #[inline(always)]
    pub(super) fn order(&mut self, area: Area<'_>, access: &Access, start: usize) -> Option<usize> {
        let (action, operand, result) = match access {
            Access::Put(origin) => (Action::Put, Some(origin), None),
            Access::Get(origin) => (Action::Get, None, Some(origin)),
            Access::Update(update, origin, result) => {
                (Action::Update(*update, result.is_some()), origin.as_ref(), result.as_ref())
            }
            Access::Swap(element, [new, _, result]) => {
                (Action::Swap(*element), Some(new), Some(result))
            }
        };
        let len = operand.map_or(area.bytes, Buffer::bytes);
        let is_dense = operand.is_some_and(|it| it.dense_address().is_some());
        let (is_apart, longest) = match action {
            _ if len <= wire::INLINE => (false, len),
            Action::Update(update, false) if is_dense => (true, update.fitting(wire::OPERAND)),
            Action::Update(update, _) => (false, update.fitting(wire::PIECE)),
            _ => (true, len),
        };
        let (datatype, range) =
            (area.items.map(|it| self.tell_of(it)), start..len.min(start + longest));
        let (offset, count, end) = (area.offset, area.count(), range.end);
        self.write(&Order { action, is_apart, datatype, offset, count, range: range.clone() });
        if is_apart {
            self.transfer(operand, result, range);
            return (end < len).then_some(end);
        }
        let Outbox { batch, fetches, .. } = self.outbox;
        let expected =
            if let Access::Swap(_, [_, expected, _]) = access { Some(expected) } else { None };
        for operand in [operand, expected].into_iter().flatten() {
            append(batch, range.len(), |room| operand.read(start, room));
        }
        if let Some(result) = result {
            fetches.push_back((result.clone(), range));
        }
        (end < len).then_some(end)
    }

    /// Adds an order to a batch that has room for its operands and its reply.
    #[inline(always)]
    fn write(&mut self, order: &Order) {
        let fetched = if order.fetches() { 1 + order.range.len() } else { 0 };
        if self.outbox.batch.len() + Order::LONGEST + order.operand_len() > wire::BATCH
            || Header::LEN + self.outbox.reply_len + fetched > wire::BATCH
        {
            self.dispatch(0);
        }
        self.mail.begin(&mut self.outbox.batch);
        order.encode(&mut self.outbox.batch);
        self.outbox.reply_len += fetched;
    }

    /// Sends the batch, and moves the data of its last order. A receive is posted before its data can come.
    #[inline(never)]
    fn transfer(&mut self, operand: Option<&Buffer>, result: Option<&Buffer>, range: Range<usize>) {
        let receive =
            result.map(|it| self.to.receive_apart(self.state, it.clone(), wire::TO_ORIGIN));
        self.dispatch(0);
        let send = operand.map(|whole| {
            let piece = whole.dense_address().map_or_else(
                || whole.clone(),
                // SAFETY: these are some of the buffer's bytes.
                |start| unsafe { Buffer::contiguous(start.add(range.start), range.len()) },
            );
            self.to.send_apart(self.state, piece, wire::TO_TARGET)
        });
        self.outbox.transfers.extend(receive.or(send));
        self.outbox.begun.transfers += 1;
    }

    /// The place of a type at the target, which is told of it if need be.
    #[inline(never)]
    fn tell_of(&mut self, datatype: &Datatype) -> u8 {
        let is_it = |kept: &Option<Datatype>| kept.as_ref().is_some_and(|it| it.is(datatype));
        if let Some(place) = self.outbox.types.iter().position(is_it) {
            return place as u8;
        }
        let place = self.outbox.types_told % wire::TYPES;
        self.outbox.types_told += 1;
        self.outbox.types[place] = Some(datatype.clone());
        let bytes: Vec<_> = datatype.describe().into_iter().flat_map(isize::to_le_bytes).collect();
        for range in pieces(bytes.len(), wire::PIECE) {
            let (action, datatype, count) = (Action::Describe, Some(place as u8), bytes.len());
            self.write(&Order {
                action,
                is_apart: false,
                datatype,
                offset: 0,
                count,
                range: range.clone(),
            });
            self.outbox.batch.extend_from_slice(&bytes[range]);
        }
        place as u8
    }

    /// Sends the batch, even an empty one.
    fn dispatch(&mut self, mut flags: u8) {
        let outbox = &mut *self.outbox;
        flags |= std::mem::take(&mut outbox.flags);
        if std::mem::take(&mut outbox.reply_len) > 0 {
            (flags, outbox.last_fetch) = (flags | wire::ASK, outbox.begun.replies + 1);
        }
        outbox.unasked += 1;
        if flags & wire::ASK != 0 || outbox.unasked == MOST_UNASKED {
            (flags, outbox.unasked) = (flags | wire::ASK, 0);
            outbox.begun.replies += 1;
        }
        self.mail.send(self.state, self.to, &mut outbox.batch, flags);
    }

    /// Has the next batch ask for the target's lock with these flags, unless one has.
    #[inline]
    pub(super) fn ask_for_lock(&mut self, flags: u8) {
        if !std::mem::replace(&mut self.outbox.has_lock, true) {
            self.outbox.flags = flags;
        }
    }

    /// Gives the mark at which the target has done all that was ordered, and has let go of its lock
    /// if `unlocks`.
    #[inline]
    pub(super) fn ask_for_all(&mut self, unlocks: bool) -> Mark {
        let outbox = &mut *self.outbox;
        if unlocks && std::mem::take(&mut outbox.has_lock) {
            self.dispatch(wire::ASK | wire::UNLOCK);
        } else if !outbox.batch.is_empty() || outbox.unasked > 0 || outbox.flags != 0 {
            self.dispatch(wire::ASK);
        }
        self.outbox.begun
    }

    /// Gives the mark at which all buffers are free.
    #[inline]
    pub(super) fn ask_for_buffers(&mut self) -> Mark {
        if !self.outbox.batch.is_empty() {
            self.dispatch(0);
        }
        Mark { replies: self.outbox.last_fetch, ..self.outbox.begun }
    }

    pub fn announce_post(&mut self) {
        self.mail.send(self.state, self.to, &mut Vec::new(), wire::POST);
    }

    pub fn announce_completion(&mut self) {
        self.dispatch(wire::COMPLETE);
    }

    /// A request that is complete when all buffers are free, unless they are.
    pub fn request(&mut self) -> Result<Option<Request>> {
        self.state.require_living(self.to.site.comm.group())?;
        if self.outbox.fetches.is_empty() && self.outbox.transfers.is_empty() {
            return Ok(None);
        }
        let mark = self.ask_for_buffers();
        let nothing = self.to.site.comm.receive_task(Buffer::EMPTY, Rank::NULL, Tag::ANY)?;
        let slot = self.state.create(nothing, Owner::Request)?;
        (self.state.slots[slot].phase, self.state.slots[slot].status) =
            (Phase::Matched, Status::EMPTY);
        self.outbox.requests.push_back((mark, slot));
        Ok(Some(Request::of(slot, self.state)))
    }

    #[inline]
    pub(super) fn take_reply(&mut self, reply: &[u8], flags: u8) {
        let (outbox, mut rest) = (&mut *self.outbox, &reply[Header::LEN..]);
        outbox.was_refused |= flags & wire::REFUSED != 0;
        while let Some(&was_inside) = rest.split_off_first()
            && let Some((buffer, range)) = outbox.fetches.pop_front()
        {
            if was_inside != 0 {
                buffer.write(range.start, rest.split_off(..range.len()).unwrap_or_default());
            }
        }
        outbox.ended.replies += 1;
        self.note_progress();
    }

    /// Drops what has not left, and expects no reply. Requests fail once their transfers have ended.
    pub(super) fn give_up(&mut self, cause: Cause) {
        let outbox = &mut *self.outbox;
        outbox.batch.clear();
        outbox.fetches.clear();
        outbox.ended.replies = outbox.begun.replies;
        outbox.requests.iter().for_each(|&(_, slot)| self.state.slots[slot].mark_ended_by(cause));
        self.note_progress();
    }

    /// One turn in a poll. The application is waiting, so an open batch will not grow.
    pub(super) fn advance(&mut self) -> bool {
        let (was_open, before) = (!self.outbox.batch.is_empty(), self.outbox.ended.transfers);
        if was_open {
            self.dispatch(0);
        }
        while self.outbox.transfers.pop_front_if(|slot| has_ended(self.state, *slot)).is_some() {
            self.outbox.ended.transfers += 1;
        }
        let has_ended_any = self.outbox.ended.transfers > before;
        if has_ended_any {
            self.note_progress();
        }
        was_open || has_ended_any
    }

    #[inline]
    fn note_progress(&mut self) {
        while let Some(&(mark, slot)) = self.outbox.requests.front()
            && self.outbox.has_passed(mark)
        {
            self.outbox.requests.pop_front();
            self.state.slots.complete(slot);
            if self.state.slots[slot].owner == Owner::Nobody {
                self.state.slots.release(slot);
            }
        }
        // Another thread may be asleep in a wait for this.
        self.state.ring();
    }
}
