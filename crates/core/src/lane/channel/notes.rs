//! What the ends of channels tell each other in a few words.
//!
//! The notes for one peer gather in its outbox, and leave as one `NOTES` record. So a queue's short
//! sends and its credits cross between the caches together.

use std::mem::MaybeUninit;

use flint_transport::{Haste, Header, Link, Peer};

use crate::lane::far::LEAST_READ;
use crate::lane::{LaneState, wire};

const WORD: usize = size_of::<u64>();
/// The most data in a note. With its head it fits the shortest record that any link allows.
pub(super) const LONGEST_BODY: usize = 504;
/// The words of an `Open` before its card.
pub(super) const OPEN_WORDS: usize = 5;
/// An outbox is flushed when it holds this much.
const FULL: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Bytes of a message.
    Data,
    /// The receiver has started once more.
    Credit,
    /// `end` is the sender's own. The words are context, tag, whether it wants credit, its bytes, a
    /// ticket, and perhaps a card.
    Open,
    /// The words are the receiving end, whether it has accepted the card, and the ticket or 0.
    Joined,
    /// The sender wants credit from now on.
    Ask,
    /// A word counts the starts, if there may have been any.
    Close,
    /// Like `Credit`, or else a word counts the starts. It is for a sender that has asked.
    Grant,
}

/// Where in its message a run of data lies, and two facts about it.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark(pub u64);

impl Mark {
    /// In a `PIECE` with no data, which stands for as many bytes as its offset says. The sender
    /// could not read them.
    const LOST: u64 = 1 << 63;

    pub fn lost(bytes: usize, is_last: bool, is_charged: bool) -> Self {
        Self(Self::new(bytes, is_last, is_charged).0 | Self::LOST)
    }

    #[inline(always)]
    pub fn is_lost(self) -> bool {
        self.0 & Self::LOST != 0
    }

    #[inline(always)]
    pub fn new(offset: usize, is_last: bool, is_charged: bool) -> Self {
        Self((offset as u64) << 2 | u64::from(is_last) << 1 | u64::from(is_charged))
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        ((self.0 & !Self::LOST) >> 2) as usize
    }

    /// Whether all other data of the message came before.
    #[inline(always)]
    pub fn is_last(self) -> bool {
        self.0 & 2 != 0
    }

    /// Whether the message has spent the link's credit.
    #[inline(always)]
    pub fn is_charged(self) -> bool {
        self.0 & 1 != 0
    }
}

/// A head of one word, and a body that is padded to whole words.
#[derive(Clone, Copy)]
pub(super) struct Note<'a> {
    pub kind: Kind,
    /// The end that it is for.
    pub end: u32,
    pub mark: Mark,
    pub body: &'a [u8],
}

impl Note<'_> {
    #[inline(always)]
    pub fn word(self, index: usize) -> Option<u64> {
        self.body.as_chunks().0.get(index).copied().map(u64::from_ne_bytes)
    }

    #[inline(always)]
    fn span(self) -> usize {
        WORD + self.body.len().next_multiple_of(WORD)
    }
}

/// Whether these bytes from outside are whole notes, and so can be [`read`].
pub(super) fn are_whole(mut bytes: &[u8]) -> bool {
    while let Some((head, rest)) = bytes.split_first_chunk()
        && let head = u64::from_ne_bytes(*head)
        && (head >> 32 & 0xf) <= Kind::Grant as u64
        && let Some(rest) = rest.get(body_len(head).next_multiple_of(WORD)..)
    {
        bytes = rest;
    }
    bytes.is_empty()
}

#[inline(always)]
fn body_len(head: u64) -> usize {
    (head >> 36) as usize & 0xfff
}

/// The notes in a record.
#[inline(always)]
pub(super) fn read(mut bytes: &[u8]) -> impl Iterator<Item = Note<'_>> {
    use Kind::{Ask, Close, Credit, Data, Grant, Joined, Open};
    std::iter::from_fn(move || {
        let (head, rest) = bytes.split_first_chunk()?;
        let head = u64::from_ne_bytes(*head);
        let note = Note {
            kind: [Data, Credit, Open, Joined, Ask, Close, Grant][(head >> 32) as usize & 0xf],
            end: head as u32,
            mark: Mark(head >> 48),
            body: &rest[..body_len(head)],
        };
        bytes = &bytes[note.span()..];
        Some(note)
    })
}

/// The notes that have yet to leave for one peer.
#[derive(Default)]
pub(in crate::lane) struct Outbox {
    /// The notes lie in `start..end`.
    room: Vec<u8>,
    start: usize,
    end: usize,
    /// Up to here they must leave before this process may. A `Close` need not, and nor
    /// need a `Grant`: once its receive is complete, the sender is past it and may have left.
    owed: usize,
    is_corked: bool,
    is_held: bool,
    /// A far peer must read them even while its application computes.
    is_urgent: bool,
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    pub fn owes(&self) -> bool {
        self.start < self.owed
    }

    /// Drops all notes, and says whether that ends a hold.
    pub fn discard(&mut self) -> bool {
        (self.start, self.end, self.owed) = (0, 0, 0);
        std::mem::take(&mut self.is_held)
    }

    /// Appends a note, and gives the room for its body.
    #[inline(always)]
    pub(super) fn push(&mut self, kind: Kind, end: u32, mark: Mark, len: usize) -> &mut [u8] {
        let span = WORD + len.next_multiple_of(WORD);
        if self.room.len() - self.end < span {
            self.make_room(span);
        }
        let (head, body) = self.room[self.end..].split_at_mut(WORD);
        let word = u64::from(end) | (kind as u64) << 32 | (len as u64) << 36 | mark.0 << 48;
        head.copy_from_slice(&word.to_ne_bytes());
        self.end += span;
        if !matches!(kind, Kind::Close | Kind::Grant) {
            self.owed = self.end;
        }
        &mut body[..len]
    }

    #[cold]
    fn make_room(&mut self, span: usize) {
        self.room.copy_within(self.start..self.end, 0);
        (self.owed, self.end) = (self.owed.saturating_sub(self.start), self.end - self.start);
        self.start = 0;
        self.room.resize((2 * self.end + span).max(2 * FULL), 0);
    }

    /// Sends what has room, and says whether anything had.
    #[inline(always)]
    fn send(&mut self, link: &mut Link) -> bool {
        let (header, first) = (Header { kind: wire::NOTES, word: 0, long: 0 }, self.start);
        while !self.is_empty() {
            let notes = whole_notes(&self.room[self.start..self.end], link.longest_inline());
            let fill = |room: &mut [MaybeUninit<u8>]| _ = room.write_copy_of_slice(notes);
            if self.is_urgent {
                link.far().into_iter().for_each(|far| far.hasten(Haste::Urgent));
            }
            if !link.try_send(header, notes.len(), fill) {
                return self.start > first;
            }
            self.start += notes.len();
        }
        let moved = self.start > first;
        (self.start, self.end, self.owed, self.is_urgent) = (0, 0, 0, false);
        moved
    }
}

/// As many of the first notes as fit in `limit` bytes.
#[inline(always)]
fn whole_notes(notes: &[u8], limit: usize) -> &[u8] {
    if notes.len() <= limit {
        return notes;
    }
    let ends = read(notes).scan(0, |end, note| {
        *end += note.span();
        Some(*end)
    });
    &notes[..ends.take_while(|&end| end <= limit).last().expect("any note fits a record")]
}

impl LaneState {
    /// Writes a note of whole words.
    #[inline(always)]
    pub(super) fn tell(&mut self, peer: u32, kind: Kind, end: u32, words: &[u64]) {
        let outbox = &mut self.endpoint.peers.get(peer).state.outbound.outbox;
        let body = outbox.push(kind, end, Mark::default(), size_of_val(words)).as_chunks_mut().0;
        body.iter_mut().zip(words).for_each(|(room, word)| *room = word.to_ne_bytes());
        self.cork(peer);
    }

    /// Writes a note that may let the sender to a receiving end go on. A large transfer then moves
    /// while a far sender computes.
    #[inline(always)]
    pub(super) fn tell_sender(&mut self, number: u32, kind: Kind, sender: u32, words: &[u64]) {
        let end = self.end_mut(number);
        let (peer, is_large) = (end.peer, end.receiving().promised >= LEAST_READ);
        self.endpoint.peers.get(peer).state.outbound.outbox.is_urgent |= is_large;
        self.tell(peer, kind, sender, words);
    }

    /// Call this after writing notes for a peer.
    #[inline(always)]
    pub(super) fn cork(&mut self, peer: u32) {
        let outbox = &mut self.endpoint.peers.get(peer).state.outbound.outbox;
        if !std::mem::replace(&mut outbox.is_corked, true) {
            self.channels.corked.push(peer);
        }
        if outbox.end - outbox.start >= FULL {
            self.send_notes(peer);
        }
    }

    /// Sends all notes, now or as soon as there is room.
    #[inline(always)]
    pub fn flush_channels(&mut self) {
        if !self.channels.corked.is_empty() {
            self.uncork();
        }
    }

    #[inline(never)]
    fn uncork(&mut self) {
        while let Some(peer) = self.channels.corked.pop() {
            self.send_notes(peer);
            let flow = &mut self.endpoint.peers.get(peer).state;
            let outbox = &mut flow.outbound.outbox;
            outbox.is_corked = false;
            if outbox.is_empty() {
                continue;
            }
            let starts_holding = outbox.owes() && !std::mem::replace(&mut outbox.is_held, true);
            flow.mark_busy(peer, &mut self.busy);
            if starts_holding {
                self.hold();
            }
        }
    }

    /// Says whether any left.
    #[inline]
    pub(in crate::lane) fn send_notes(&mut self, peer: u32) -> bool {
        let Peer { link, state } = self.endpoint.peers.get(peer);
        let outbox = &mut state.outbound.outbox;
        let moved = outbox.send(link);
        if outbox.is_held && !outbox.owes() {
            outbox.is_held = false;
            self.signs.let_go();
        }
        moved
    }
}
