//! Messages that arrive before their receives.
#![forbid(unsafe_code)]

use flint_transport::{Incoming, LINE_PAYLOAD, Piece, Pool, Tickets};

use super::operation::Phase;
use super::wire::Offer;
use super::{LaneState, Slot};
use crate::Buffer;
use crate::envelope::Envelope;

/// The least length at which the queue is searched for withdrawn offers.
const FIRST_WEEDING: usize = 256;
const MANY: usize = 256;

/// A whole message, or an offer, that no receive has taken yet.
pub(crate) enum Arrival {
    Inline {
        len: u8,
        bytes: [u8; LINE_PAYLOAD],
    },
    Whole(Piece),
    Parts(Vec<Piece>),
    /// With the data that it carried.
    Offered(Box<(Offer, Vec<u8>)>),
    /// It has no data, and fails its receive.
    Lost,
}

impl Arrival {
    /// Consumes a record that is a whole message.
    #[inline]
    pub(super) fn of(record: Incoming<'_>, pool: &mut Pool) -> Self {
        let (payload, mut bytes) = (record.payload(), [0; LINE_PAYLOAD]);
        let len = payload.len() as u8;
        let Some(room) = bytes.get_mut(..payload.len()) else {
            return Self::Whole(record.retain(pool));
        };
        room.copy_from_slice(payload);
        record.consume(pool);
        Self::Inline { len, bytes }
    }

    pub(super) fn offer(&self) -> Option<&(Offer, Vec<u8>)> {
        if let Self::Offered(offered) = self { Some(offered) } else { None }
    }

    /// The data of a message that fits a line.
    pub fn inline(&self) -> Option<&[u8]> {
        if let Self::Inline { len, bytes } = self { bytes.get(..(*len).into()) } else { None }
    }

    /// The length of the message.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Inline { len, .. } => usize::from(*len),
            Self::Whole(piece) => piece.bytes().len(),
            Self::Parts(pieces) => pieces.iter().map(|piece| piece.bytes().len()).sum(),
            Self::Offered(offered) => offered.0.bytes,
            Self::Lost => 0,
        }
    }
}

/// Stores the pieces one after another, and gives their room back.
pub(super) fn unpack(pieces: impl IntoIterator<Item = Piece>, buffer: &Buffer, pool: &mut Pool) {
    let mut offset = 0;
    for piece in pieces {
        buffer.write(offset, piece.bytes());
        offset += piece.bytes().len();
        pool.release(piece);
    }
}

impl Offer {
    fn stands(&self, tickets: &Tickets) -> bool {
        self.ticket.is_none_or(|name| tickets.find(name).is_offered())
    }

    pub(super) fn is_void(&self, tickets: &Tickets) -> bool {
        self.ticket.is_some_and(|name| tickets.find(name).is_void())
    }

    /// Wins the race with a cancel, or loses it.
    pub(super) fn take(&self, tickets: &Tickets) -> bool {
        self.ticket.is_none_or(|name| tickets.find(name).take())
    }
}

impl LaneState {
    pub(super) fn keep_offer(&mut self, envelope: Envelope, offer: Offer, data: Vec<u8>) {
        self.weed_at = self.weed_at.min(2 * self.unexpected.len());
        self.unexpected.push(envelope, Arrival::Offered((offer, data).into()));
        if self.unexpected.len() >= self.weed_at.max(FIRST_WEEDING) {
            self.weed();
        }
    }

    /// The envelopes and lengths of the messages that wait for their receives, oldest first.
    pub fn unexpected_messages(&self) -> impl Iterator<Item = (Envelope, usize)> {
        let stands = |it: &Arrival| it.offer().is_none_or(|it| it.0.stands(&self.endpoint.tickets));
        self.unexpected
            .entries()
            .filter(move |it| stands(it.1))
            .map(|(it, arrival)| (it, arrival.bytes()))
    }

    /// Whether many messages wait for their receives.
    #[inline]
    pub fn is_behind(&self) -> bool {
        self.unexpected.len() > MANY
    }

    /// Drops withdrawn offers, which would otherwise stay until a receive matched them.
    #[cold]
    fn weed(&mut self) {
        let mut withdrawn = Vec::new();
        self.unexpected.retain(|message, arrival| {
            let gone = arrival.offer().filter(|(offer, _)| !offer.stands(&self.endpoint.tickets));
            gone.map(|(_, data)| withdrawn.push((message.process, data.len()))).is_none()
        });
        withdrawn.into_iter().for_each(|(process, carried)| self.return_credit(process, carried));
        self.weed_at = 2 * self.unexpected.len();
    }

    /// Gives a receive the oldest message that it accepts, if there is one.
    #[inline(never)]
    pub(super) fn receive_unexpected(&mut self, slot: Slot, pattern: Envelope) -> bool {
        if self.faults.is_some() {
            self.start_wary_receive(slot, pattern);
            return true;
        }
        let claimed = self.claim(pattern);
        claimed.map(|(message, arrival)| self.deliver(slot, message, arrival)).is_some()
    }

    /// The envelope and length of the oldest message that `pattern` accepts.
    pub fn probe(&mut self, pattern: Envelope) -> Option<(Envelope, usize)> {
        let place = self.find_unexpected(pattern, Offer::stands)?;
        let (message, arrival) = self.unexpected.get(place);
        Some((message, arrival.bytes()))
    }

    /// Takes that message out of the queue and beyond the reach of a cancel.
    #[inline(always)]
    pub fn claim(&mut self, pattern: Envelope) -> Option<(Envelope, Arrival)> {
        let place = self.find_unexpected(pattern, Offer::take)?;
        Some(self.unexpected.remove(place))
    }

    #[inline(always)]
    fn find_unexpected(
        &mut self,
        pattern: Envelope,
        holds: fn(&Offer, &Tickets) -> bool,
    ) -> Option<usize> {
        loop {
            let place = self.unexpected.find_message(pattern)?;
            let (message, arrival) = self.unexpected.get(place);
            let gone = arrival.offer().filter(|(offer, _)| !holds(offer, &self.endpoint.tickets));
            let Some(carried) = gone.map(|(_, data)| data.len()) else { return Some(place) };
            self.unexpected.remove(place);
            self.return_credit(message.process, carried);
        }
    }

    /// Drops a message that has left the queue, and returns its credit.
    pub(super) fn discard(&mut self, process: u32, arrival: Arrival) {
        self.return_credit(
            process,
            arrival.offer().map_or(arrival.bytes(), |(_, data)| data.len()),
        );
        match arrival {
            Arrival::Whole(piece) => self.endpoint.pool.release(piece),
            Arrival::Parts(pieces) => {
                pieces.into_iter().for_each(|it| self.endpoint.pool.release(it))
            }
            _ => {}
        }
    }

    /// Gives a claimed message to a receive.
    #[inline(always)]
    pub fn deliver(&mut self, slot: Slot, message: Envelope, arrival: Arrival) {
        let (receive, bytes) = (&mut self.slots[slot], arrival.bytes());
        receive.phase = Phase::Matched;
        receive.note_match(message, bytes);
        match arrival {
            Arrival::Inline { bytes: inline, .. } => receive.buffer.write(0, &inline[..bytes]),
            Arrival::Whole(piece) => unpack([piece], &receive.buffer, &mut self.endpoint.pool),
            Arrival::Parts(pieces) => unpack(pieces, &receive.buffer, &mut self.endpoint.pool),
            Arrival::Lost => receive.mark_failed(),
            Arrival::Offered(offered) => {
                receive.buffer.write(0, &offered.1);
                return self.answer(slot, message.process, &offered.0, offered.1.len());
            }
        }
        self.finish_receive(slot, message.process, bytes);
    }
}
