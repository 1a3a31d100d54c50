//! The protocols: which records there are, and which sizes use them.
//!
//! | protocol | records | the send is complete |
//! | --- | --- | --- |
//! | inline, eager | `EAGER`; or `PART`s, then `LAST` | when the last is in shared memory |
//! | small synchronous | `OFFER` with the data; back comes `DONE` | on `DONE` |
//! | rendezvous | `OFFER`; back comes `ACCEPT`; then `DATA`s | when the ticket's cursor is at the end |
//! | between devices | `OFFER` with an export; back comes `DONE`, or else `ACCEPT` | on `DONE` |
//! | between hosts | `OFFER` with a location, which the receiver reads; back comes `DONE`, or else `ACCEPT` | on `DONE` |
//!
//! All records to a peer take its one link, which keeps
//! envelopes in order. No other envelope comes between the parts of a message. Accepted offers are
//! served in the order of their acceptance, so `DATA` need not say whose it is.
//!
//! Payload that a receiver may have to keep costs credit. Without credit a send becomes a
//! rendezvous, so envelopes always get through.
#![forbid(unsafe_code)]

use flint_gpu::Export;
use flint_net::Location;
use flint_transport::{Header, LINE_PAYLOAD};

use crate::Tag;
use crate::envelope::Envelope;

/// An envelope and all the data.
pub const EAGER: u8 = 0;
/// An envelope and the next bytes of its data, of which more follow.
pub const PART: u8 = 1;
/// An envelope and the last bytes of its data.
pub const LAST: u8 = 2;
/// An envelope, an [`Offer`], and all the data or none.
pub const OFFER: u8 = 3;
/// `word` is the id of an offered send, whose data should now come.
pub const ACCEPT: u8 = 4;
/// Bytes of the oldest accepted offer, from offset `long`. If `word` is [`BROKEN`] no more will come.
pub const DATA: u8 = 5;
/// `word` is the id of an offered send that needs no `DATA` and has been received.
pub const DONE: u8 = 6;
/// Notes for the ends of channels.
pub const NOTES: u8 = 7;
/// Data for the end of a channel whose number is `word`. `long` says where it lies.
pub const PIECE: u8 = 8;
/// `word` is the id of a send that was offered to a far peer, and is cancelled if not yet matched. If
/// `long` is [`VOID`] the offer keeps its place.
pub const WITHDRAW: u8 = 9;
/// `word` is the id of such a send that was not matched.
pub const WITHDRAWN: u8 = 10;
/// An envelope whose data the sender's GPU has lost.
pub const LOST: u8 = 11;
/// Like `DONE`, from a far receiver that has read an offer's bytes and waits for `CONCEALED`.
pub const READ: u8 = 12;
/// `word` is the id of such an offer, whose bytes are no longer exposed.
pub const CONCEALED: u8 = 13;
/// `long` is a word of a notice about faults, of which `word` more follow.
pub const NOTICE: u8 = 14;

/// The sender could not read its buffer.
pub const BROKEN: u32 = 1;
/// A fault has ended the send.
pub const VOID: u64 = 1;

/// Up to here a send is eager whenever it has credit. This is above MPICH's limit, on which programs
/// that send before they receive rely.
pub const ALWAYS_EAGER: usize = 32 << 10;
/// Up to here a send is eager if it can leave at once, and credit is plentiful. To a far peer the
/// carrier sets the limit.
pub const EAGER_LIMIT: usize = 512 << 10;
/// The most data in an `OFFER`.
pub const OFFER_DATA_LIMIT: usize = 256;

/// The most payload that a rank keeps for one sender on one lane. All senders together come to
/// 32 MB, up to 128 ranks.
pub fn credit_window(ranks: u32) -> usize {
    ((32 << 20) / (ranks as usize - 1).max(1)).max(256 << 10)
}

/// The part of `window` that a message may fill. Half is kept for the sizes that are eager on
/// MPICH, so that larger messages that wait for their receives never make those wait too.
#[inline(always)]
pub fn window_for(bytes: usize, window: usize) -> usize {
    if bytes <= 8 << 10 { window } else { window / 2 }
}

/// The credit that `bytes` of payload cost. What fits a line is kept in its envelope's own room.
#[inline(always)]
pub fn cost(bytes: usize) -> usize {
    if bytes <= LINE_PAYLOAD { 0 } else { bytes }
}

#[inline(always)]
pub fn header(kind: u8, envelope: Envelope) -> Header {
    Header { kind, word: envelope.tag.0 as u32, long: envelope.context }
}

#[inline(always)]
pub fn envelope(header: Header, sender: u32) -> Envelope {
    Envelope { context: header.long, process: sender, tag: Tag(header.word as i32) }
}

/// A message that is complete only when a receive has matched it.
#[derive(Clone, Copy)]
pub struct Offer {
    pub bytes: usize,
    /// The sender's id for the operation.
    pub send: u32,
    /// Where the sender has the data, if that is one run.
    pub address: Option<u64>,
    /// Absent when the offer carries its data and cannot be cancelled.
    pub ticket: Option<[u64; 2]>,
    /// How to reach data that is on a device. It follows the offer in place of the data.
    pub export: Option<Export>,
    /// Where a far receiver can read the data. It travels in place of address and ticket.
    pub location: Option<Location>,
    /// Whether the application may free the request, and then the bytes as soon as it learns by
    /// any means that they have arrived. So the receive must not end while they are exposed.
    pub may_be_freed: bool,
}

impl Offer {
    pub const LEN: usize = 40;

    pub fn encode(&self) -> [[u8; 8]; 5] {
        let [ticket, serial] = self.ticket.unwrap_or_default();
        let (address, serial) = match self.location {
            Some(Location { address, key }) => (address, key),
            None => (self.address.unwrap_or(0), serial),
        };
        let flags = u64::from(self.export.is_some())
            | u64::from(self.location.is_some()) << 1
            | u64::from(self.may_be_freed) << 2;
        [self.bytes as u64, u64::from(self.send) | flags << 32, address, ticket, serial]
            .map(u64::to_ne_bytes)
    }

    /// The offer at the start of a payload, and the data behind it.
    pub fn decode(payload: &[u8]) -> (Self, &[u8]) {
        let (words, data) = payload.split_at(Self::LEN);
        let word = |index: usize| u64::from_ne_bytes(words.as_chunks().0[index]);
        let exported = data.first_chunk().filter(|_| word(1) >> 32 & 1 != 0);
        let offer = Self {
            export: exported.map(Export::decode),
            bytes: word(0) as usize,
            send: word(1) as u32,
            address: Some(word(2)).filter(|&address| address != 0),
            ticket: (word(3) != 0).then(|| [word(3), word(4)]),
            may_be_freed: word(1) >> 34 != 0,
            location: (word(1) >> 33 & 1 != 0).then(|| Location { address: word(2), key: word(4) }),
        };
        (offer, if exported.is_some() { &[] } else { data })
    }
}
