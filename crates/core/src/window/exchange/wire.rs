//! What batches hold.
//!
//! A batch is a [`Header`], then [`Order`]s, each followed by its operands. Large data travels
//! **apart**, as the next message on the window's own context. A reply is a header, then for each
//! fetch a byte that says whether it was inside the window, and if so its data.
#![forbid(unsafe_code)]

use std::ops::Range;

use flint_datatype::Predefined;
use flint_op::Operation;

use crate::Tag;
use crate::window::update::{LONGEST_SWAP, Update};

/// The most bytes of a batch, and of a reply.
pub const BATCH: usize = 16 << 10;
/// The most data in one order.
pub const PIECE: usize = BATCH - Header::LEN - Order::LONGEST;
/// Longer puts, gets and operands travel apart.
pub const INLINE: usize = 2 << 10;
/// The longest operand that travels apart.
pub const OPERAND: usize = 128 << 10;
/// How many datatypes a target keeps for an origin.
pub const TYPES: usize = 8;

/// The tags of data that travels apart.
pub const TO_TARGET: Tag = Tag(0);
pub const TO_ORIGIN: Tag = Tag(1);

/// Before the orders, the target takes its lock for the origin.
pub const LOCK_SHARED: u8 = 1;
pub const LOCK_EXCLUSIVE: u8 = 1 << 1;
pub const LOCK_AS_GUEST: u8 = LOCK_SHARED | LOCK_EXCLUSIVE;
/// After them, it releases that lock, counts a completion, or replies.
pub const UNLOCK: u8 = 1 << 2;
pub const COMPLETE: u8 = 1 << 3;
pub const ASK: u8 = 1 << 4;
/// These two are handled on arrival, whatever is held up.
pub const POST: u8 = 1 << 5;
pub const REPLY: u8 = 1 << 6;
/// In a reply: an order since the last one was refused.
pub const REFUSED: u8 = 1 << 7;

/// Beside an order's kind.
const APART: u8 = 1 << 6;
const LONG: u8 = 1 << 7;

pub struct Header {
    /// What the receiver calls the window, and what the sender does.
    pub window: u32,
    pub sender: u32,
    /// The sender's.
    pub rank: u32,
    pub flags: u8,
}

#[derive(Clone, Copy)]
pub enum Action {
    Put,
    Get,
    /// With whether it fetches.
    Update(Update, bool),
    /// The new element follows, then the expected one.
    Swap(Predefined),
    /// The next bytes of the description of the order's type, which is `count` bytes in all.
    Describe,
}

/// One access, or a piece of one.
#[derive(Clone)]
pub struct Order {
    pub action: Action,
    pub is_apart: bool,
    /// The place of the items' type among those that the target keeps. Without one they are bytes.
    pub datatype: Option<u8>,
    pub offset: isize,
    pub count: usize,
    /// The packed bytes of the items that this order moves.
    pub range: Range<usize>,
}

impl Header {
    pub const LEN: usize = 12;

    #[inline]
    pub fn encode(&self) -> [[u8; 4]; 3] {
        // No process has 2^24 windows, since each has a mapping.
        [self.window, self.rank, self.sender << 8 | u32::from(self.flags)].map(u32::to_le_bytes)
    }

    #[inline]
    pub fn decode(batch: &[u8]) -> Option<Self> {
        let [window, rank, last] = batch.as_chunks().0.first_chunk()?.map(u32::from_le_bytes);
        Some(Self { window, rank, sender: last >> 8, flags: last as u8 })
    }
}

impl Order {
    const SHORTEST: usize = 16;
    pub const LONGEST: usize = Self::SHORTEST + 24;

    /// The bytes that follow the order in its batch.
    #[inline]
    pub fn operand_len(&self) -> usize {
        match self.action {
            _ if self.is_apart => 0,
            Action::Get => 0,
            Action::Update(update, _) if !update.has_operand() => 0,
            Action::Swap(element) => 2 * element.size(),
            Action::Put | Action::Update(..) | Action::Describe => self.range.len(),
        }
    }

    /// Whether the reply has an entry for the order.
    #[inline]
    pub fn fetches(&self) -> bool {
        !self.is_apart
            && matches!(self.action, Action::Get | Action::Update(_, true) | Action::Swap(_))
    }

    #[inline(always)]
    pub fn encode(&self, batch: &mut Vec<u8>) {
        let (kind, operation, element) = match self.action {
            Action::Put => (0, 0, 0),
            Action::Get => (1, 0, 0),
            Action::Update(it, fetches) => {
                (2 + u8::from(fetches), it.operation as u8, it.element as u8)
            }
            Action::Swap(element) => (4, 0, element as u8),
            Action::Describe => (5, 0, 0),
        };
        let is_long =
            self.range != (0..self.count as u32 as usize) || self.count > u32::MAX as usize;
        let kind = kind | if self.is_apart { APART } else { 0 } | if is_long { LONG } else { 0 };
        let head = u32::from_le_bytes([kind, operation, element, self.datatype.unwrap_or(u8::MAX)]);
        let words = [u64::from(head) | (self.count as u64) << 32, self.offset as u64];
        batch.extend_from_slice(words.map(u64::to_le_bytes).as_flattened());
        if is_long {
            let words = [self.count, self.range.start, self.range.end];
            batch.extend_from_slice(words.map(|it| (it as u64).to_le_bytes()).as_flattened());
        }
    }

    /// The order at the start of `rest`, and its operands, if they are well formed.
    #[inline(always)]
    pub fn decode<'a>(rest: &mut &'a [u8]) -> Option<(Self, &'a [u8])> {
        let mut word = || Some(u64::from_le_bytes(*rest.split_off(..8)?.first_chunk()?) as usize);
        let (head, offset) = (word()?, word()? as isize);
        let [kind, operation, element, datatype] = (head as u32).to_le_bytes();
        let (count, range) = match kind & LONG {
            0 => (head >> 32, 0..head >> 32),
            _ => (word()?, Some(word()?..word()?).filter(|it| it.start <= it.end)?),
        };
        let element =
            || Predefined::ALL.get(usize::from(element)).copied().filter(|it| it.size() > 0);
        let (is_apart, len) = (kind & APART != 0, range.len());
        let action = match kind & !(APART | LONG) {
            0 => Action::Put,
            1 => Action::Get,
            kind @ (2 | 3) => {
                let update =
                    Update::new(*Operation::ALL.get(usize::from(operation))?, element()?).ok()?;
                (update.fitting(len) == len && len <= OPERAND)
                    .then_some(Action::Update(update, kind == 3))?
            }
            4 if len <= LONGEST_SWAP && datatype == u8::MAX => {
                Action::Swap(element().filter(|it| it.size() == len)?)
            }
            5 => Action::Describe,
            _ => return None,
        };
        let datatype = (datatype != u8::MAX).then_some(datatype);
        let order = Self { action, is_apart, datatype, offset, count, range };
        let is_sound = match action {
            _ if !is_apart => len <= PIECE,
            Action::Put | Action::Get => order.range.start == 0,
            Action::Update(update, fetches) => update.has_operand() && !fetches,
            Action::Swap(_) | Action::Describe => false,
        };
        let operands = rest.split_off(..order.operand_len()).filter(|_| is_sound)?;
        Some((order, operands))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_decoded_order_has_its_operands_and_encodes_alike(
            head in (0u8..6, 0u8..4, 0u8..16, 0u8..80, 250u8..=255),
            words in prop::collection::vec(0u64..64, 0..12),
            count in 0u32..64,
        ) {
            let mut bytes = vec![head.0 | head.1 << 6, head.2, head.3, head.4];
            bytes.extend(count.to_le_bytes());
            bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
            if let Some((order, operands)) = Order::decode(&mut &bytes[..]) {
                prop_assert_eq!(operands.len(), order.operand_len());
                let mut again = Vec::new();
                order.encode(&mut again);
                again.extend(operands);
                let (twin, _) = Order::decode(&mut &again[..]).unwrap();
                let fields = |it: Order| (it.is_apart, it.datatype, it.offset, it.count, it.range);
                prop_assert_eq!(fields(twin), fields(order));
            }
        }
    }
}
