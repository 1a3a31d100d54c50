//! How the members of a new communicator come to use one context id and one lane.
//!
//! An id is the number of the process that proposed it, over a serial number of that process, so
//! none is ever proposed twice. A communicator agrees on a block of ids at a time, and its `k`th
//! constructor takes the `k`th of them with no message. The parts of a split share theirs: a
//! message also names its sender, and no process is in two parts.
#![forbid(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use flint_transport::port::POOLED_LANES;

use super::{Comm, Party};
use crate::runtime::locked;
use crate::{ContextId, Error, ErrorClass, Result, Runtime};

/// Most communicators have few children, so blocks start at this size, and grow by this factor.
const FIRST_BLOCK: u64 = 8;
/// Agreeing on a block synchronises, so this also bounds how far a rank can run ahead.
const LARGEST_BLOCK: u64 = 1024;

/// What all members of a communicator agree on.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub id: ContextId,
    /// A pooled lane, which serves the members that have no stream.
    pub lane: usize,
    /// Whether its children take turns among the lanes, as threads may use them at the same time.
    spreads: bool,
}

/// The names of a communicator's children. It is the same on all members after the same calls.
pub(super) struct Supply {
    /// The numbers of the ids at hand.
    block: Range<u64>,
    next_block: u64,
    last_lane: usize,
    spreads: bool,
}

impl Name {
    pub fn predefined(id: ContextId) -> Self {
        Self { id, lane: 0, spreads: false }
    }

    /// A name that no process has proposed before.
    pub fn propose(runtime: &Runtime) -> Result<Self> {
        static TURN: AtomicUsize = AtomicUsize::new(1);
        let spreads = runtime.is_threaded();
        let lane = if spreads { TURN.fetch_add(1, Relaxed) % POOLED_LANES } else { 0 };
        Ok(Self { id: ContextId::numbered(fresh_numbers(runtime, 1)?), lane, spreads })
    }

    pub fn encode(self) -> [u64; 2] {
        [self.id.0, (self.lane as u64) << 1 | u64::from(self.spreads)]
    }

    /// The name at the start of a message, and the words behind it.
    pub fn decode(words: &[u64]) -> (Self, &[u64]) {
        let (id, lane) = (ContextId(words[0]), (words[1] >> 1) as usize);
        (Self { id, lane, spreads: words[1] & 1 == 1 }, &words[2..])
    }
}

impl Supply {
    pub fn of(parent: Name) -> Self {
        Self {
            block: 0..0,
            next_block: FIRST_BLOCK,
            last_lane: parent.lane,
            spreads: parent.spreads,
        }
    }

    /// The next child's name, which takes `width` numbers. Its id is [`ContextId::UNNAMED`] if too
    /// few are at hand.
    pub fn take(&mut self, width: u64) -> Name {
        self.last_lane = (self.last_lane + usize::from(self.spreads)) % POOLED_LANES;
        let mut id = ContextId::UNNAMED;
        if self.has(width) {
            id = ContextId::numbered(self.block.start);
            self.block.start += width;
        }
        Name { id, lane: self.last_lane, spreads: self.spreads }
    }

    fn has(&self, width: u64) -> bool {
        self.block.end - self.block.start >= width
    }
}

impl Comm {
    /// The name of the next child. Every member calls this, and it may wait for the others.
    pub(super) fn next_name(&self) -> Result<Name> {
        self.next_names(1)
    }

    /// Like [`next_name`](Self::next_name), with `width` consecutive numbers.
    pub(super) fn next_names(&self, width: u64) -> Result<Name> {
        let mut supply = locked(&self.supply);
        if !supply.has(width) {
            let (runtime, count) = (self.runtime(), supply.next_block.max(width));
            let agreed = Party::within(self).confer(0, Vec::new(), |_| {
                Ok(vec![fresh_numbers(runtime, count)?, runtime.is_threaded().into()])
            })?;
            (supply.block, supply.spreads) = (agreed[0]..agreed[0] + count, agreed[1] == 1);
            supply.next_block = LARGEST_BLOCK.min(count * FIRST_BLOCK);
        }
        Ok(supply.take(width))
    }
}

/// The first of `count` consecutive numbers for ids. The job's size decides how many bits name the
/// process, and the serial number has the rest.
pub(super) fn fresh_numbers(runtime: &Runtime, count: u64) -> Result<u64> {
    static NEXT_SERIAL: AtomicU64 = AtomicU64::new(ContextId::RESERVED);
    let serial_bits = ContextId::NUMBER_BITS - runtime.arena.ranks().next_power_of_two().ilog2();
    let serial = NEXT_SERIAL.fetch_add(count, Relaxed);
    if (serial + count) >> serial_bits != 0 {
        let message = format!("this process has named 2^{serial_bits} communicators, the limit");
        return Err(Error::new(ErrorClass::NoMem, message));
    }
    Ok(u64::from(runtime.process()) << serial_bits | serial)
}
