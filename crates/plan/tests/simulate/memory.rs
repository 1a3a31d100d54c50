//! Memory whose bytes say where they came from.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Fault;

/// Bytes that consecutive ranks had at consecutive addresses, reduced if the ranks are several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub len: usize,
    /// Tells the data of one call from that of any other.
    pub call: usize,
    pub ranks: Range<u32>,
    pub origin: usize,
    /// Whether the operands are bracketed exactly as the aligned binary tree does.
    pub is_canonical: bool,
    /// A hash of the brackets.
    pub shape: u64,
}

impl Run {
    pub fn new(call: usize, ranks: Range<u32>, origin: usize, len: usize) -> Self {
        Self { len, call, ranks, origin, is_canonical: true, shape: 0 }
    }

    fn part(&self, range: Range<usize>) -> Self {
        Self { len: range.len(), origin: self.origin + range.start, ..self.clone() }
    }

    fn join(&self, right: &Self, unit: usize) -> Result<Self, Fault> {
        let (lower, upper) = (self.ranks.len(), right.ranks.len());
        if (self.call, self.origin, self.ranks.end) != (right.call, right.origin, right.ranks.start)
        {
            return Err(Fault::WrongOperands);
        }
        if !self.origin.is_multiple_of(unit) || !self.len.is_multiple_of(unit) {
            return Err(Fault::SplitUnit);
        }
        let is_aligned = lower.is_power_of_two() && upper <= lower;
        Ok(Self {
            ranks: self.ranks.start..right.ranks.end,
            is_canonical: self.is_canonical && right.is_canonical && is_aligned,
            shape: fastrand::Rng::with_seed(self.shape ^ right.shape.rotate_left(17)).u64(..),
            ..self.clone()
        })
    }
}

/// Appends `run`, as part of the last one if it continues that.
pub fn push(runs: &mut Vec<Run>, run: Run) {
    match runs.last_mut() {
        Some(last) if last.part(last.len..last.len + run.len) == run => last.len += run.len,
        _ => runs.push(run),
    }
}

pub fn reduce(left: &[Run], right: &[Run], unit: usize) -> Result<Vec<Run>, Fault> {
    if !left.iter().map(|run| run.len).eq(right.iter().map(|run| run.len)) {
        return Err(Fault::WrongOperands);
    }
    left.iter().zip(right).map(|(left, right)| left.join(right, unit)).collect()
}

/// Runs by their address.
#[derive(Clone, Default)]
pub struct Memory(BTreeMap<usize, Run>);

impl Memory {
    pub fn read(&self, range: Range<usize>) -> Result<Vec<Run>, Fault> {
        let (mut runs, mut at) = (Vec::new(), range.start);
        while at < range.end {
            let found = self.0.range(..=at).next_back();
            let (start, run) =
                found.filter(|(start, run)| at < *start + run.len).ok_or(Fault::Unwritten)?;
            let end = range.end.min(start + run.len);
            push(&mut runs, run.part(at - start..end - start));
            at = end;
        }
        Ok(runs)
    }

    pub fn write(&mut self, mut at: usize, runs: impl IntoIterator<Item = Run>) {
        for run in runs.into_iter().filter(|run| run.len > 0) {
            let end = at + run.len;
            self.cut(at);
            self.cut(end);
            while let Some((&start, _)) = self.0.range(at..end).next() {
                self.0.remove(&start);
            }
            self.0.insert(at, run);
            at = end;
        }
    }

    fn cut(&mut self, at: usize) {
        if let Some((start, run)) = self.0.range_mut(..at).next_back()
            && at < start + run.len
        {
            let rest = run.part(at - start..run.len);
            run.len = at - start;
            self.0.insert(at, rest);
        }
    }
}
