//! How the members of a new communicator come to use one context id and one lane.
//!
//! An id is the number of the process that proposed it, over a serial number of that process, so
//! none is ever proposed twice. A communicator agrees on a block of ids at a time, and its `k`th
//! constructor takes the `k`th of them with no message. The parts of a split share theirs: a
//! message also names its sender, and no process is in two parts. Communicators that span jobs take
//! their numbers, and their lanes, from their [`Family`].
#![forbid(unsafe_code)]

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use flint_transport::port::pooled_lanes;

use super::family::{self, Family};
use super::{Comm, Party};
use crate::runtime::locked;
use crate::{ContextId, Error, ErrorClass, Result, Runtime};

/// Most communicators have few children, so blocks start at this size, and grow by this factor.
const FIRST_BLOCK: u64 = 8;
/// Agreeing on a block synchronises, so this also bounds how far a rank can run ahead.
const LARGEST_BLOCK: u64 = 1024;
/// More lanes make it rarer that two threads meet on one, but each keeps some memory.
const LANES_PER_CPU: usize = 8;

/// The numbers of families. Those below belong to the job.
pub(super) const FAMILY_NUMBERS: Range<u64> = 1 << JOB_BITS..1 << ContextId::NUMBER_BITS;
const JOB_BITS: u32 = ContextId::NUMBER_BITS - 1;

/// How many communicators this process has named. A turn among the lanes starts after the last.
static TURN: AtomicUsize = AtomicUsize::new(0);

/// What all members of a communicator agree on.
pub(super) struct Name {
    pub id: ContextId,
    /// A pooled lane, which serves the members that have no stream.
    pub lane: usize,
    /// Among how many lanes its children take turns, as threads may use them at the same time.
    spread: usize,
    pub family: Option<Arc<Family>>,
}

/// The names of a communicator's children. It is the same on all members after the same calls.
pub(super) struct Supply {
    /// The numbers of the ids at hand.
    block: Range<u64>,
    next_block: u64,
    last_lane: usize,
    spread: usize,
    family: Option<Arc<Family>>,
}

impl Name {
    pub fn predefined(id: ContextId) -> Self {
        Self { id, lane: 0, spread: 1, family: None }
    }

    /// The name of a communicator that processes of several jobs have just agreed on.
    pub fn first_of(id: ContextId, family: Option<Arc<Family>>) -> Self {
        Self { id, lane: family::LANES.start, spread: 1, family }
    }

    /// A name that no process has proposed before.
    pub fn propose(runtime: &Runtime) -> Result<Self> {
        let spread = spread(runtime);
        let lane = (TURN.fetch_add(1, Relaxed) + 1) % spread;
        Ok(Self { id: ContextId::numbered(fresh_numbers(runtime, 1)?), lane, spread, family: None })
    }

    pub fn encode(&self) -> [u64; 2] {
        [self.id.0, (self.lane as u64) << 32 | self.spread as u64]
    }

    /// The name at the start of a message, and the words behind it.
    pub fn decode(words: &[u64]) -> (Self, &[u64]) {
        let (id, lane) = (ContextId(words[0]), (words[1] >> 32) as usize);
        (Self { id, lane, spread: words[1] as u32 as usize, family: None }, &words[2..])
    }
}

impl Supply {
    pub fn of(parent: Name) -> Self {
        let Name { lane: last_lane, spread, family, .. } = parent;
        Self { block: 0..0, next_block: FIRST_BLOCK, last_lane, spread, family }
    }

    /// The first of `count` consecutive numbers that no process has proposed before.
    pub fn fresh_numbers(&self, runtime: &Runtime, count: u64) -> Result<u64> {
        match &self.family {
            Some(family) => family.fresh_numbers(count),
            None => fresh_numbers(runtime, count),
        }
    }

    /// A name for a child that no process has proposed before.
    pub fn propose(&self, runtime: &Runtime) -> Result<Name> {
        let Some(family) = &self.family else { return Name::propose(runtime) };
        Ok(Name::first_of(ContextId::numbered(family.fresh_numbers(1)?), self.family()))
    }

    pub fn family(&self) -> Option<Arc<Family>> {
        self.family.clone()
    }

    /// The next child's name, which takes `width` numbers. Its id is [`ContextId::UNNAMED`] if too
    /// few are at hand.
    pub fn take(&mut self, width: u64) -> Name {
        self.last_lane = (self.last_lane + 1) % self.spread;
        let mut id = ContextId::UNNAMED;
        if self.has(width) {
            id = ContextId::numbered(self.block.start);
            self.block.start += width;
        }
        let lane = match self.family {
            Some(_) => family::LANES.start + self.last_lane % family::LANES.len(),
            None => self.last_lane,
        };
        Name { id, lane, spread: self.spread, family: self.family.clone() }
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
        self.require_whole()?;
        let mut supply = locked(&self.supply);
        let turn = if self.runtime().is_threaded() { TURN.fetch_add(1, Relaxed) } else { 0 };
        if !supply.has(width) {
            let (runtime, count) = (self.runtime(), supply.next_block.max(width));
            let agreed = Party::within(self).confer(0, Vec::new(), |_| {
                Ok(vec![supply.fresh_numbers(runtime, count)?, spread(runtime) as u64, turn as u64])
            })?;
            supply.block = agreed[0]..agreed[0] + count;
            (supply.spread, supply.last_lane) = (agreed[1] as usize, agreed[2] as usize);
            supply.next_block = LARGEST_BLOCK.min(count * FIRST_BLOCK);
        }
        Ok(supply.take(width))
    }
}

/// Among how many lanes this process would have communicators take turns.
fn spread(runtime: &Runtime) -> usize {
    if !runtime.is_threaded() {
        return 1;
    }
    let cpus = runtime.arena.cpus_per_rank().max(1) as usize;
    pooled_lanes(runtime.job_size()).min(LANES_PER_CPU * cpus)
}

/// The first of `count` consecutive numbers for ids. The job's size decides how many bits name the
/// process, and the serial number has the rest.
fn fresh_numbers(runtime: &Runtime, count: u64) -> Result<u64> {
    static NEXT_SERIAL: AtomicU64 = AtomicU64::new(ContextId::RESERVED);
    let serial_bits = serial_bits(runtime);
    let serial = NEXT_SERIAL.fetch_add(count, Relaxed);
    if (serial + count) >> serial_bits != 0 {
        let message = format!("this process has named 2^{serial_bits} communicators, the limit");
        return Err(Error::new(ErrorClass::NoMem, message));
    }
    Ok(u64::from(runtime.process()) << serial_bits | serial)
}

fn serial_bits(runtime: &Runtime) -> u32 {
    JOB_BITS - runtime.job_size().next_power_of_two().ilog2()
}

/// A number as people can read it: the process that has proposed it, and its count there.
pub(crate) fn label(runtime: &Runtime, number: u64) -> String {
    format!("{}.{}", number >> serial_bits(runtime), number % (1 << serial_bits(runtime)))
}
