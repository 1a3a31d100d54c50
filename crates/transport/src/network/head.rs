//! The layout of a frame: a head, and then records as they lie in a ring.
#![forbid(unsafe_code)]

use crate::port::LANES;
use crate::record;

/// What a frame is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The next records of a link.
    #[default]
    Records,
    /// The same, and the receiver should read them even if its application is busy elsewhere.
    UrgentRecords,
    /// Only the counters of a link.
    Receipt,
    /// The sender's card follows.
    Card,
    /// Asks for an `Answer` once `sequence` frames of records have arrived on all links together.
    Question,
    /// The same, from a process that needs no more records and may exit.
    Farewell,
    /// `sequence` frames of records have arrived.
    Answer,
    /// Asks for a `Denial` unless the receiver shows the sign whose number is `sequence`.
    Inquiry,
    /// The sender does not show that sign.
    Denial,
    /// Voids a `Farewell`. It counts as a frame of records.
    Return,
    /// Page number `sequence` of a letter that has `consumed` pages.
    Letter,
}

/// The start of every frame. Counters wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Head {
    /// The key of the receiver's job.
    pub key: u64,
    /// The sender's name.
    pub sender: u64,
    pub kind: Kind,
    pub from_lane: usize,
    pub to_lane: usize,
    /// Counts the link's frames of records.
    pub sequence: u32,
    /// The cost of the frames that the sender has consumed from the other direction.
    pub consumed: u32,
    /// The credit that it has returned.
    pub credit: u32,
}

impl Kind {
    const ALL: [Self; 11] = [
        Self::Records,
        Self::UrgentRecords,
        Self::Receipt,
        Self::Card,
        Self::Question,
        Self::Farewell,
        Self::Answer,
        Self::Inquiry,
        Self::Denial,
        Self::Return,
        Self::Letter,
    ];

    pub fn has_records(self) -> bool {
        matches!(self, Self::Records | Self::UrgentRecords)
    }

    /// Whether a [`Ledger`](super::Ledger) counts it.
    pub fn is_traffic(self) -> bool {
        !matches!(self, Self::Card | Self::Letter)
    }

    /// Whether questions and answers count it.
    pub fn is_counted(self) -> bool {
        self.has_records() || self == Self::Return
    }
}

impl Head {
    /// It keeps the records behind it aligned.
    pub const LEN: usize = 32;

    pub fn write(&self, frame: &mut [u8]) {
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let way = (self.kind as u32) << 24 | (self.from_lane << 12 | self.to_lane) as u32;
        let words =
            [self.key, self.sender, pair(way, self.sequence), pair(self.consumed, self.credit)];
        frame[..Self::LEN].copy_from_slice(words.map(u64::to_ne_bytes).as_flattened());
    }

    /// Puts in the key, which is the last thing to be known.
    pub fn write_key(key: u64, frame: &mut [u8]) {
        frame[..size_of::<u64>()].copy_from_slice(&key.to_ne_bytes());
    }

    /// The head of a frame that has this key, and whose every length is right.
    pub fn of_sound(frame: &[u8], key: u64) -> Option<Self> {
        let (head, body) = frame.split_at_checked(Self::LEN)?;
        let word = |index: usize| u64::from_ne_bytes(head.as_chunks().0[index]);
        let head = Self {
            key: Some(word(0)).filter(|&it| it == key)?,
            sender: word(1),
            kind: *Kind::ALL.get(word(2) as u32 as usize >> 24)?,
            from_lane: word(2) as usize >> 12 & 0xfff,
            to_lane: word(2) as usize & 0xfff,
            sequence: (word(2) >> 32) as u32,
            consumed: word(3) as u32,
            credit: (word(3) >> 32) as u32,
        };
        let is_body_sound = match head.kind {
            Kind::Records | Kind::UrgentRecords => record::are_whole(body),
            Kind::Card | Kind::Letter => true,
            _ => body.is_empty(),
        };
        (is_body_sound && head.from_lane.max(head.to_lane) < LANES).then_some(head)
    }
}

/// How far a wrapping counter is ahead of another, or 0 if it is behind.
pub(crate) fn lead(ahead: u32, behind: u32) -> u32 {
    (ahead.wrapping_sub(behind) as i32).max(0) as u32
}
