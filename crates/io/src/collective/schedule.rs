//! Whether a collective access aggregates, and who holds which window. These are pure functions of
//! what all ranks share.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Direction;
use crate::hints::{Aggregation, Hints};
use crate::transfer::Part;

/// With fewer runs in all, the messages cost more than the system calls that they save.
const FEW_RUNS: u64 = 32;
/// Runs of this mean length are quick enough as they are: on one host, and across several.
const LONG_RUN: [u64; 2] = [64 << 10, 1 << 20];
/// From this length on, a read from this host's cache gains nothing from a detour.
const LONG_READ: u64 = 4 << 10;
/// Aggregators visit every window, so the data must fill this share of them: by choice, and if asked.
const LEAST_SHARE: [u64; 2] = [8, 1024];

/// A small access has smaller windows, down to this, so that each aggregator gets a few.
const SMALL_WINDOW: u64 = 256 << 10;

/// What one rank wants.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub span: Range<u64>,
    bytes: u64,
    runs: u64,
    is_unordered: bool,
    /// Whether another piece follows.
    pub has_more: bool,
}

impl Outline {
    pub fn of(part: Option<Part<'_>>, has_more: bool) -> Self {
        let Some(part) = part.filter(|part| part.stream.len() > 0) else {
            return Self { has_more, ..Self::default() };
        };
        let (view, range) = (part.view, part.range());
        let (span, bytes) = (view.span(&range), range.len() as u64);
        let runs = if span.end - span.start == bytes { 1 } else { view.runs_in(range.len()) };
        Self { span, bytes, runs: runs as u64, is_unordered: !view.ascends(&range), has_more }
    }

    pub fn to_words(&self) -> [u64; 5] {
        let flags = u64::from(self.is_unordered) | u64::from(self.has_more) << 1;
        [self.span.start, self.span.end, self.bytes, self.runs, flags]
    }

    pub fn from_words([start, end, bytes, runs, flags]: [u64; 5]) -> Self {
        Self {
            span: start..end,
            bytes,
            runs,
            is_unordered: flags & 1 != 0,
            has_more: flags & 2 != 0,
        }
    }
}

/// The ranks in the order in which they become aggregators: one of each host, then a second.
pub struct Placement {
    ranks: Vec<u32>,
    pub hosts: usize,
}

impl Placement {
    pub fn of(host_of_each_rank: impl Iterator<Item = u64>) -> Self {
        let mut seen = BTreeMap::new();
        let mut place = |host| *seen.entry(host).and_modify(|count| *count += 1).or_insert(0u32);
        let mut ranks = Vec::from_iter(host_of_each_rank.map(&mut place).zip(0..));
        ranks.sort_unstable();
        Self { ranks: ranks.into_iter().map(|(_, rank)| rank).collect(), hosts: seen.len() }
    }
}

/// Window `i` is the bytes of the file from `i * size` on, and aggregators take windows in turn.
pub struct Schedule<'a> {
    pub outlines: &'a [Outline],
    pub aggregators: &'a [u32],
    pub size: u64,
    span: Range<u64>,
}

impl<'a> Schedule<'a> {
    pub fn choose(
        direction: Direction,
        outlines: &'a [Outline],
        hints: Hints,
        placement: &'a Placement,
    ) -> Option<Self> {
        let active = || outlines.iter().filter(|outline| outline.bytes > 0);
        let sum = |of: fn(&Outline) -> u64| active().map(of).fold(0, u64::saturating_add);
        let span = active().map(|it| it.span.start).min()?..active().map(|it| it.span.end).max()?;
        let (bytes, runs, reach) = (sum(|it| it.bytes), sum(|it| it.runs), span.end - span.start);
        let is_remote = placement.hosts > 1;
        let spans = sum(|it| it.span.end - it.span.start);
        let gains = match direction {
            // Alone, each rank reads its whole span.
            Direction::Read if !is_remote => bytes / runs < LONG_READ && spans / 3 >= reach,
            // Runs join up if the ranks interleave, or if each has one.
            _ => {
                bytes / runs < LONG_RUN[usize::from(is_remote)] && (spans > reach || spans == bytes)
            }
        };
        let wish = if direction == Direction::Read { hints.reads } else { hints.writes };
        let is_wanted = match wish {
            Aggregation::Automatic => gains && runs >= FEW_RUNS && reach / LEAST_SHARE[0] <= bytes,
            Aggregation::Enable => {
                reach / LEAST_SHARE[1] <= bytes.max(SMALL_WINDOW.min(hints.window))
            }
            Aggregation::Disable => false,
        };
        let aggregators = &placement.ranks[..hints.aggregators as usize];
        let size =
            (reach / hints.aggregators / 2).max(SMALL_WINDOW).next_power_of_two().min(hints.window);
        (is_wanted && !active().any(|outline| outline.is_unordered)).then_some(Self {
            outlines,
            aggregators,
            size,
            span,
        })
    }

    /// The windows that overlap a span.
    pub fn windows_in(&self, span: &Range<u64>) -> Range<u64> {
        if span.is_empty() { 0..0 } else { span.start / self.size..span.end.div_ceil(self.size) }
    }

    pub fn windows_of(&self, rank: u32) -> impl Iterator<Item = u64> {
        self.windows_in(&self.span).filter(move |&window| self.owner(window) == rank)
    }

    pub fn owner(&self, window: u64) -> u32 {
        self.aggregators[(window % self.aggregators.len() as u64) as usize]
    }

    /// The bytes of a window that the access may touch.
    pub fn extent(&self, window: u64) -> Range<u64> {
        self.span.start.max(window * self.size)..self.span.end.min((window + 1) * self.size)
    }

    /// The ranks that send an order for a window, whether or not they have data in it.
    pub fn clients(&self, window: u64) -> impl Iterator<Item = u32> {
        let ranks = (0..).zip(self.outlines);
        ranks.filter(move |(_, it)| self.windows_in(&it.span).contains(&window)).map(|it| it.0)
    }
}
