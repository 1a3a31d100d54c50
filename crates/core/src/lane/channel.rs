//! Channels: a persistent send and a persistent receive that were matched once.
//!
//! Each side is an *end*, which the other names by its number, so data needs no envelope. The ends
//! talk over their lanes' link, in [`notes`] and in `PIECE` records.
//!
//! ```text
//! sender    OPEN ---->            DATA or PIECEs ---->           CLOSE ---->
//! receiver     <---- JOINED    <---- CREDIT, at each start    <---- CLOSE
//! ```
//! `OPEN` and `JOINED` may also agree on the [`direct`] path, which then carries all data.
//! A number is used again only after both sides have closed, so no record finds a stranger.
#![forbid(unsafe_code)]

mod broken;
mod direct;
mod notes;
mod receiving;
mod sending;
mod triggered;
mod vetting;

use self::direct::Shortcut;
pub(super) use self::notes::Outbox;
use self::notes::{Kind, Note, OPEN_WORDS};
use self::receiving::Receiving;
pub use self::sending::Pace;
use self::sending::Sending;
use self::triggered::Triggered;
use super::matching::Queue;
use super::operation::{Extra, Owner, Phase, Role, Task};
use super::{LaneState, Slot, wire};
use crate::device::direct::Card;
use crate::envelope::Envelope;
use crate::fault::Cause;
use crate::{Result, Status, Tag};

#[derive(Default)]
pub(crate) struct Channels {
    ends: Vec<End>,
    vacant: Vec<u32>,
    /// Other lanes' sending ends that no receive has joined.
    offers: Queue<Offer>,
    /// Receiving ends that await an offer. One that is freed keeps its turn.
    seekers: Queue<u32>,
    /// How many ends have started and are not complete.
    active: usize,
    /// The peers for which notes have been written since the last flush.
    corked: Vec<u32>,
    /// Room for a copy of the notes that are being read.
    incoming: Vec<u8>,
}

/// What a sending end says of itself.
struct Offer {
    sender: u32,
    wants_credit: bool,
    bytes: usize,
    card: Option<Box<Card>>,
    /// Not 0 if it asks to be [`triggered`].
    ticket: u64,
}

struct End {
    /// Absent once the request is freed.
    request: Option<Slot>,
    far: Far,
    peer: u32,
    starts: u64,
    is_active: bool,
    farewell: Farewell,
    side: Side,
    shortcut: Shortcut,
    /// Whether it has no partitions.
    is_whole: bool,
    triggered: Option<Box<Triggered>>,
}

/// Whether an end closes before its request is freed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Farewell {
    No,
    /// When the present start is complete.
    Due,
    Said,
}

/// What is known of the other end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Far {
    Unsought,
    Sought,
    Joined(u32),
    Closed(u32),
    /// See [`broken`].
    Broken(Cause),
    /// `MPI_PROC_NULL`.
    Null,
}

enum Side {
    Sending(Sending),
    Receiving(Receiving),
}

/// What an end is to be.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    /// None for a receive.
    pub pace: Option<Pace>,
    /// The number of partitions, if the transfer has any.
    pub partitions: Option<usize>,
}

impl Channels {
    #[inline(always)]
    pub fn active(&self) -> usize {
        self.active
    }
}

impl LaneState {
    /// An inactive persistent request, and the number of the end that it is.
    pub fn create_channel(&mut self, task: Task<'_>, terms: Terms) -> Result<(Slot, u32)> {
        let (peer, bytes) = (task.envelope.process, task.buffer.bytes());
        let side = match terms.pace {
            Some(pace) => Side::Sending(Sending::new(pace, terms.partitions, &task.buffer)?),
            None => Side::Receiving(Receiving::new(terms.partitions, bytes)?),
        };
        task.buffer.prepare_copies();
        let far = if peer == Envelope::NO_PROCESS { Far::Null } else { Far::Unsought };
        let status = if terms.pace.is_none() { Status::FROM_NULL } else { Status::EMPTY };
        let slot = self.create(Task { role: Role::Channel, ..task }, Owner::Persistent)?;
        let (request, farewell, shortcut) = (Some(slot), Farewell::No, Shortcut::None);
        let end = End {
            request,
            far,
            peer,
            starts: 0,
            is_active: false,
            farewell,
            side,
            shortcut,
            is_whole: terms.partitions.is_none(),
            triggered: None,
        };
        let Channels { ends, vacant, .. } = &mut self.channels;
        let number = vacant.pop().unwrap_or(ends.len() as u32);
        match ends.get_mut(number as usize) {
            Some(place) => *place = end,
            None => ends.push(end),
        }
        let request = &mut self.slots[slot];
        (request.status, request.position) = (status, number.into());
        request.extra = Some(Extra::Channel(number).into());
        self.break_end_if_hopeless(number);
        Ok((slot, number))
    }

    /// The number of the end that a request is, if it is one.
    #[inline(always)]
    pub fn end_of(&self, slot: Slot) -> Option<u32> {
        match self.slots[slot].extra.as_deref()? {
            &Extra::Channel(number) => Some(number),
            _ => None,
        }
    }

    /// Like [`end_of`](Self::end_of) for a request that is active, and quicker.
    #[inline(always)]
    pub fn active_end(&self, slot: Slot) -> Option<u32> {
        let request = &self.slots[slot];
        let is_active = request.phase == Phase::Running && request.role == Role::Channel;
        is_active.then_some(request.position as u32)
    }

    #[inline(always)]
    pub(super) fn peer_of(&self, number: u32) -> u32 {
        self.channels.ends[number as usize].peer
    }

    #[inline(always)]
    fn end_mut(&mut self, number: u32) -> &mut End {
        &mut self.channels.ends[number as usize]
    }

    /// Looks for the other end, unless that has begun. Ends pair up in the order of these calls.
    pub fn open_channel(&mut self, number: u32) {
        self.open_with(number, None);
    }

    fn open_with(&mut self, number: u32, card: Option<Card>) {
        let end = &mut self.channels.ends[number as usize];
        let Some(slot) = end.request.filter(|_| end.far == Far::Unsought) else { return };
        let envelope = self.slots[slot].envelope;
        end.far = Far::Sought;
        if let Side::Sending(sending) = &end.side {
            let (tag, bytes) = (envelope.tag.0 as u64, self.slots[slot].buffer.bytes() as u64);
            let mut words = vec![envelope.context, tag, sending.wants_credit().into(), bytes];
            let ticket = self.ticket_for(number, bytes as usize);
            self.end_mut(number).sending().ticket = ticket;
            words.push(ticket);
            words.extend(card.iter().flat_map(Card::encode));
            self.tell(envelope.process, Kind::Open, number, &words);
        } else if let Some(place) = self.channels.offers.find_message(envelope) {
            let (message, offer) = self.channels.offers.remove(place);
            self.meet(number, message, offer);
        } else {
            self.channels.seekers.push(envelope, number);
        }
        self.flush_channels();
    }

    /// Whether an end has found the other.
    pub fn is_joined(&self, number: u32) -> bool {
        !matches!(self.channels.ends[number as usize].far, Far::Unsought | Far::Sought)
    }

    /// How many bytes each start of a joined end brings, whether or not they fit.
    pub fn promised_bytes(&self, number: u32) -> usize {
        match &self.channels.ends[number as usize].side {
            Side::Receiving(receiving) => receiving.promised,
            Side::Sending(_) => 0,
        }
    }

    fn join(&mut self, number: u32, message: Envelope, offer: Offer) {
        let Offer { sender, wants_credit, bytes, ticket, .. } = offer;
        let end = &mut self.channels.ends[number as usize];
        let is_direct = matches!(end.shortcut, Shortcut::Made(_));
        (end.far, end.peer) = (Far::Joined(sender), message.process);
        end.receiving().credit = wants_credit.then_some(Kind::Credit);
        end.receiving().promised = bytes;
        let request = end.request;
        let ticket = if ticket != 0 && self.ticket_for(number, bytes) != 0 { ticket } else { 0 };
        self.offload_end(number, ticket);
        self.tell_sender(number, Kind::Joined, sender, &[number.into(), is_direct.into(), ticket]);
        match request {
            Some(slot) => self.slots[slot].note_match(message, 0),
            None => self.tell(message.process, Kind::Close, sender, &[]),
        }
    }

    /// Starts an inactive end. What it has to say leaves at the next
    /// [`flush_channels`](Self::flush_channels), so that several starts share one record.
    #[inline]
    pub fn start_channel(&mut self, slot: Slot, number: u32) {
        (self.slots[slot].phase, self.slots[slot].status.bytes) = (Phase::Running, 0);
        self.channels.active += 1;
        let end = self.end_mut(number);
        (end.starts, end.is_active) = (end.starts + 1, true);
        match end.side {
            _ if end.triggered.is_some() => self.start_triggered(slot, number),
            Side::Sending(_) => self.start_sending(number),
            Side::Receiving(_) => self.start_receiving(number),
        }
    }

    /// Starts an inactive request that is an end.
    #[inline(never)]
    pub(super) fn restart_channel(&mut self, slot: Slot) {
        self.start_channel(slot, self.end_of(slot).expect("the request is a channel's"));
        self.flush_channels();
    }

    /// Whether the other end of an active one may need this lane to poll before it can complete.
    pub fn holds_up_peer(&self, number: u32) -> bool {
        let end = &self.channels.ends[number as usize];
        match &end.side {
            _ if end.triggered.is_some() => false,
            Side::Sending(sending) => sending.has_data_to_send(),
            Side::Receiving(_) => {
                end.request.is_some_and(|slot| self.slots[slot].buffer.bytes() > wire::EAGER_LIMIT)
            }
        }
    }

    /// Ends the present start. Without `bytes` it has failed, because of the other end.
    #[inline]
    fn complete_channel(&mut self, number: u32, bytes: Option<usize>) {
        let end = &mut self.channels.ends[number as usize];
        let slot = end.request.expect("an active end is not freed");
        end.is_active = false;
        if end.farewell == Farewell::Due {
            self.give_up_channel(number);
        }
        self.slots.complete(slot);
        let request = &mut self.slots[slot];
        match bytes {
            Some(bytes) => request.status.bytes = bytes,
            None => match self.channels.ends[number as usize].far {
                Far::Broken(cause) => request.mark_ended_by(cause),
                _ => request.mark_failed(),
            },
        }
        self.channels.active -= 1;
    }

    /// Fails the other end's starts beyond this one's, of which there must be no more.
    #[cold]
    pub fn give_up_channel(&mut self, number: u32) {
        let end = self.end_mut(number);
        if end.is_active {
            end.farewell = Farewell::Due;
        } else if let (Far::Joined(other) | Far::Closed(other), peer) = (end.far, end.peer)
            && std::mem::replace(&mut end.farewell, Farewell::Said) != Farewell::Said
        {
            let starts = end.starts;
            self.tell(peer, Kind::Close, other, &[starts]);
            self.flush_channels();
        }
    }

    /// Lets go of an end that is not active, whose request is being freed.
    pub(super) fn close_channel(&mut self, number: u32) {
        let end = self.end_mut(number);
        let far = end.far;
        (end.request, end.shortcut) = (None, Shortcut::None);
        self.discard_early(number);
        self.give_up_channel(number);
        if matches!(far, Far::Unsought | Far::Null | Far::Closed(_)) {
            self.vacate(number);
        }
    }

    fn vacate(&mut self, number: u32) {
        self.end_mut(number).side = Side::Receiving(Receiving::default());
        self.channels.vacant.push(number);
    }

    /// Handles the peer's oldest record, which holds notes. Says whether no end is active any more.
    pub(super) fn handle_notes(&mut self, peer: u32) -> bool {
        let (record, _) = super::inbound::oldest(&mut self.endpoint.peers, peer);
        // A note may make this lane use the link, so the record cannot stay there meanwhile.
        let mut copy = std::mem::take(&mut self.channels.incoming);
        copy.clear();
        copy.extend_from_slice(record.payload());
        record.consume(&mut self.endpoint.pool);
        let was_active = self.channels.active > 0;
        notes::read(&copy).for_each(|note| self.handle_note(peer, note));
        self.channels.incoming = copy;
        self.flush_channels();
        was_active && self.channels.active == 0
    }

    #[inline(always)]
    fn handle_note(&mut self, peer: u32, note: Note<'_>) {
        match note.kind {
            Kind::Data => self.handle_channel_data(peer, note.end, note.mark, note.body),
            Kind::Credit | Kind::Grant => self.handle_credit(note.end, note.word(0)),
            _ => self.handle_rare_note(peer, note),
        }
    }

    #[inline(never)]
    fn handle_rare_note(&mut self, peer: u32, note: Note<'_>) {
        let word = |index| note.word(index).expect("the note has its words");
        if note.kind == Kind::Open {
            let message = Envelope { context: word(0), process: peer, tag: Tag(word(1) as i32) };
            let decode = |_| Card::decode(std::array::from_fn(|at| word(OPEN_WORDS + at)));
            let card = note.word(OPEN_WORDS).map(decode);
            let (wants_credit, bytes, ticket) = (word(2) != 0, word(3) as usize, word(4));
            let offer =
                Offer { sender: note.end, wants_credit, bytes, ticket, card: card.map(Box::new) };
            return self.handle_open(message, offer);
        }
        if matches!(self.end_mut(note.end).far, Far::Broken(_)) {
            return;
        }
        if note.kind == Kind::Joined {
            let ticket = self.end_mut(note.end).sending().agreed_ticket(word(2));
            self.offload_end(note.end, ticket);
        }
        let end = self.end_mut(note.end);
        let is_freed = end.request.is_none();
        match (note.kind, end.far) {
            (Kind::Ask, _) => return self.handle_ask(note.end),
            (Kind::Joined, _) => {
                end.far = Far::Joined(word(0) as u32);
                if word(1) == 0 {
                    end.shortcut = Shortcut::None;
                }
            }
            (_, Far::Joined(other)) => end.far = Far::Closed(other),
            // Only a damaged frame closes an end that has not joined.
            _ => return,
        }
        match (end.far, &end.side) {
            (Far::Joined(other), _) if is_freed => self.tell(peer, Kind::Close, other, &[]),
            _ if is_freed => self.vacate(note.end),
            (Far::Closed(_), _) if end.triggered.is_some() => {
                self.close_triggered(note.end, note.word(0).unwrap_or(0));
            }
            _ if !end.is_active || end.triggered.is_some() => {}
            (_, Side::Sending(_)) => self.advance_sending(note.end),
            (_, Side::Receiving(_)) => self.complete_channel(note.end, None),
        }
    }

    fn handle_open(&mut self, message: Envelope, offer: Offer) {
        match self.channels.seekers.find_pattern(message) {
            Some(place) => {
                let (_, number) = self.channels.seekers.remove(place);
                self.meet(number, message, offer);
            }
            None => _ = self.channels.offers.push(message, offer),
        }
    }
}
