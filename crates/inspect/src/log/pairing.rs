//! Finds each end's counterpart on another rank, and so whom each call has waited for.
//!
//! The `n`th send of an envelope pairs with the `n`th receive that took one. The counterpart of a
//! collective's end is the last rank that began it before this one had ended it.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use flint_core::Result;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{End, Log, Side, Timing};
use crate::clock::{self, Clock, Reading};
use crate::crew::Crew;

/// Where and when another rank began its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counterpart {
    pub process: u32,
    pub track: u32,
    pub at: i64,
}

/// A log in the job's time.
pub struct Paired {
    pub(super) log: Log,
    pub(super) ended: i64,
    /// By end.
    pub(super) counterparts: Vec<Option<Counterpart>>,
    /// By slice: the last counterpart to begin during it, of the ends that it has ended.
    pub(super) awaited: FxHashMap<u32, Counterpart>,
}

/// A side, a context and a label.
type Envelope = (Side, u64, u64);
/// A context, its first member and a label.
type Instance = (u64, Option<u32>, u64);

impl Log {
    /// All ranks call this, in the call of this name.
    pub fn finish(mut self, call: &'static str, crew: &Crew, first: Reading) -> Result<Paired> {
        let (mut timing, start) = (Timing::new(call, true), clock::now());
        crew.barrier()?;
        timing.span = start..clock::now();
        self.meet(&mut timing, (crew.context(), 0), (0, 0));
        self.leave(&mut timing);

        let clock = Clock::agree(crew, first, self.started)?;
        let spans = self.slices.iter_mut().flat_map(|it| [&mut it.span.start, &mut it.span.end]);
        let times = spans.chain([&mut self.started, &mut timing.span.end]).chain(&mut self.full_at);
        times.for_each(|time| *time = clock.convert(*time));

        let mut counterparts = self.pair_messages(crew)?;
        self.pair_collectives(crew, &mut counterparts)?;
        let mut awaited = FxHashMap::<u32, Counterpart>::default();
        for (end, other) in self.ends.iter().zip(&counterparts) {
            if let Some((slice, other)) = end.ended.zip(*other)
                && self.slices[slice as usize].span.contains(&other.at)
                && other.process != crew.rank()
                && awaited.get(&slice).is_none_or(|last| last.at < other.at)
            {
                awaited.insert(slice, other);
            }
        }
        Ok(Paired { log: self, ended: timing.span.end, counterparts, awaited })
    }

    fn beginning(&self, end: &End, crew: &Crew) -> Counterpart {
        let slice = &self.slices[end.began as usize];
        Counterpart { process: crew.rank(), track: slice.track, at: slice.span.start }
    }

    fn pair_messages(&self, crew: &Crew) -> Result<Vec<Option<Counterpart>>> {
        let mut outgoing = vec![Vec::new(); crew.size() as usize];
        for (_, peer, end) in messages(&self.ends).filter(|it| it.2.side != Side::Probe) {
            let told = ((end.side, end.context, end.label), self.beginning(end, crew));
            outgoing.get_mut(peer as usize).into_iter().for_each(|list| list.push(told));
        }
        Ok(pair(&self.ends, crew.exchange(&outgoing)?.into_iter().flatten()))
    }

    /// Each collective has a rank that compares its ends, so that all share the work.
    fn pair_collectives(
        &self,
        crew: &Crew,
        counterparts: &mut [Option<Counterpart>],
    ) -> Result<()> {
        let size = crew.size() as usize;
        let (mut asked, mut indices) = (vec![Vec::new(); size], vec![Vec::new(); size]);
        for (index, end) in self.ends.iter().enumerate().filter(|it| it.1.side == Side::Collective)
        {
            let instance: Instance = (end.context, end.peer, end.label);
            let until = end.ended.map_or(i64::MIN, |it| self.slices[it as usize].span.end);
            let keeper = FxBuildHasher.hash_one(instance) as usize % size;
            asked[keeper].push((instance, self.beginning(end, crew), until));
            indices[keeper].push(index);
        }
        let asked = crew.exchange(&asked)?;
        let mut arrivals = Vec::from_iter(asked.iter().flatten().map(|it| (it.0, it.1)));
        arrivals.sort_unstable_by_key(|(instance, arrival)| (*instance, arrival.at));
        let last = |&(instance, _, until): &(Instance, Counterpart, i64)| {
            let before = arrivals.partition_point(|it| (it.0, it.1.at) < (instance, until));
            arrivals[..before].last().filter(|it| it.0 == instance).map(|it| it.1)
        };
        let answers =
            Vec::from_iter(asked.iter().map(|list| Vec::from_iter(list.iter().map(last))));
        let answers = crew.exchange(&answers)?.into_iter().flatten();
        indices.into_iter().flatten().zip(answers).for_each(|(end, last)| counterparts[end] = last);
        Ok(())
    }
}

/// The ends of messages whose place in the order is sure, with their indices and peers. After a
/// receive that has taken who knows what, that of its context's receives is not.
fn messages(ends: &[End]) -> impl Iterator<Item = (usize, u32, &End)> {
    let mut unsure = FxHashSet::default();
    ends.iter().enumerate().filter_map(move |(index, end)| {
        match (end.side, end.peer) {
            (Side::Collective | Side::Cancelled, _) => return None,
            (Side::Receive, None) => _ = unsure.insert(end.context),
            (Side::Receive | Side::Probe, _) if unsure.contains(&end.context) => return None,
            _ => {}
        }
        Some((index, end.peer?, end))
    })
}

fn pair(
    ends: &[End],
    theirs: impl Iterator<Item = (Envelope, Counterpart)>,
) -> Vec<Option<Counterpart>> {
    let mut unpaired = FxHashMap::<_, VecDeque<_>>::default();
    theirs.for_each(|(envelope, it)| {
        unpaired.entry((it.process, envelope)).or_default().push_back(it)
    });
    let mut counterparts = vec![None; ends.len()];
    for (index, peer, end) in messages(ends) {
        let opposite = match end.side {
            Side::Send => Side::Receive,
            Side::ChannelSend => Side::ChannelReceive,
            Side::ChannelReceive => Side::ChannelSend,
            _ => Side::Send,
        };
        if let Some(all) = unpaired.get_mut(&(peer, (opposite, end.context, end.label))) {
            counterparts[index] =
                if end.side == Side::Probe { all.front().copied() } else { all.pop_front() };
        }
    }
    counterparts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probes_and_cancelled_receives_take_nothing_and_an_unknown_one_ends_the_pairing() {
        let end = |(side, peer)| End { side, context: 8, peer, label: 7, began: 0, ended: None };
        let sides = [Side::Probe, Side::Receive, Side::Cancelled, Side::Receive];
        let sides = sides.map(|side| (side, Some(1))).into_iter();
        let ends =
            Vec::from_iter(sides.chain([(Side::Receive, None), (Side::Receive, Some(1))]).map(end));
        let sends = (0..4).map(|at| ((Side::Send, 8, 7), Counterpart { process: 1, track: 0, at }));
        let times = Vec::from_iter(pair(&ends, sends).into_iter().map(|it| it.map(|it| it.at)));
        assert_eq!(times, [Some(0), Some(0), None, Some(1), None, None]);
    }
}
