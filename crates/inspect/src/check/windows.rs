//! Conflicting one-sided accesses.
//!
//! An origin compares its own accesses to a target when it completes them. At a fence or a complete
//! it also tells the target, which compares those of different origins in one epoch.

use std::collections::BTreeMap;

use flint_core::Group;
use flint_core::window::Window;
use flint_datatype::Datatype;
use flint_op::Operation;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::buffers::Seal;
use super::notes::Note;
use super::signature::Signature;
use super::{Actor, Check};
use crate::place::{Mark, Place};
use crate::wishes::Kind;
use crate::{Items, Party};

/// Of an epoch, an origin keeps so many runs for each target, and so many of its own buffers.
const MOST_KEPT: usize = 4096;
/// A target keeps so many epochs of a window, for notes that come late.
const EPOCHS_KEPT: usize = 3;

/// A put, a get or an atomic access.
pub struct Access {
    /// The target.
    pub rank: u32,
    /// Where its items start, in bytes.
    pub start: isize,
    /// How many there are.
    pub count: usize,
    /// What one is.
    pub datatype: Datatype,
    /// What happens to them.
    pub effect: Effect,
    /// The origin's buffer that it reads.
    pub input: Option<Items>,
    /// The origin's buffer that it writes.
    pub output: Option<Items>,
    /// Whether a request completes it at the origin.
    pub has_request: bool,
}

/// What an access does to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum Effect {
    Get,
    Put,
    /// With an index of [`Operation::ALL`].
    Accumulate(u8),
    CompareAndSwap,
}

/// A call that opens or closes epochs.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum Synchronisation<'a> {
    Fence,
    /// A flush or an unlock, of one target or of all.
    Flush {
        rank: Option<u32>,
        is_local: bool,
    },
    Start(&'a Group),
    Complete,
    Post(&'a Group),
    Wait,
    Free,
}

/// Bytes of a target that an access has.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Run<T> {
    start: isize,
    end: isize,
    effect: Effect,
    by: T,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Epoch {
    /// After so many fences.
    Fenced(u64),
    /// At an origin, its start of this number with the target. At a target, its post of this number.
    Posted(u64),
}

/// Each is by a description.
#[derive(Serialize, Deserialize)]
pub struct Accesses {
    context: u64,
    epoch: Epoch,
    runs: Vec<Run<u32>>,
}

#[derive(Default)]
struct Ledger {
    /// By target: this origin's incomplete accesses, and whether each fetches.
    open: FxHashMap<u32, Vec<Run<(Place, bool)>>>,
    /// With their targets.
    seals: Vec<(u32, Seal)>,
    fences: u64,
    /// By the target's process.
    starts: FxHashMap<u32, u64>,
    posts: u64,
    /// By the origin's process: how many posts have named it, and the number of the last.
    exposures: FxHashMap<u32, (u64, u64)>,
    /// Each is by a process and a description.
    heard: BTreeMap<Epoch, Vec<Run<(u32, u32)>>>,
}

#[derive(Default)]
pub struct Windows {
    /// By context.
    ledgers: FxHashMap<u64, Ledger>,
    /// The epochs that have had news.
    unjudged: Vec<(u64, Epoch)>,
}

impl Effect {
    const FETCH: Self = Self::Accumulate(Operation::NoOp as u8);

    /// One origin's accumulates take effect in order, so they never conflict.
    fn conflicts(self, other: Self, is_one_origin: bool) -> bool {
        use Effect::{Accumulate, CompareAndSwap, Get};
        match (self, other) {
            (Get | Self::FETCH, Get | Self::FETCH) => false,
            (Accumulate(a), Accumulate(b)) => {
                a != b && !is_one_origin && ![self, other].contains(&Self::FETCH)
            }
            (Accumulate(_) | CompareAndSwap, Accumulate(_) | CompareAndSwap) => false,
            _ => true,
        }
    }

    fn name(self) -> String {
        match self {
            Self::Get => "a get".into(),
            Self::Put => "a put".into(),
            Self::CompareAndSwap => "a compare-and-swap".into(),
            Self::Accumulate(it) => {
                format!("an accumulate with {}", Operation::ALL[usize::from(it)].name())
            }
        }
    }
}

/// Two runs that conflict. Those of one `origin` are compared only if that is none.
fn find_conflict<T: Copy>(
    runs: &mut [Run<T>],
    origin: fn(T) -> Option<u32>,
) -> Option<[Run<T>; 2]> {
    runs.sort_by_key(|run| run.start);
    // Of each effect and origin, the run that reaches furthest.
    let mut reaching = Vec::<Run<T>>::new();
    for &run in runs.iter() {
        reaching.retain(|earlier| earlier.end > run.start);
        let conflicts = |earlier: &&Run<T>| match origin(run.by) {
            None => earlier.effect.conflicts(run.effect, true),
            own => own != origin(earlier.by) && earlier.effect.conflicts(run.effect, false),
        };
        if let Some(&earlier) = reaching.iter().find(conflicts) {
            return Some([earlier, run]);
        }
        let is_like = |it: &&mut Run<T>| (it.effect, origin(it.by)) == (run.effect, origin(run.by));
        match reaching.iter_mut().find(is_like) {
            Some(like) if like.end < run.end => *like = run,
            Some(_) => {}
            None => reaching.push(run),
        }
    }
    None
}

impl Windows {
    pub fn hear(&mut self, origin: u32, Accesses { context, epoch, runs }: Accesses) {
        let Some(ledger) = self.ledgers.get_mut(&context) else { return };
        let epoch = match (epoch, ledger.exposures.get(&origin)) {
            (Epoch::Fenced(_), _) => epoch,
            (Epoch::Posted(start), Some(&(count, post))) if start == count => Epoch::Posted(post),
            _ => return,
        };
        let runs = runs.into_iter().map(|it| it.by((origin, it.by)));
        ledger.heard.entry(epoch).or_default().extend(runs);
        if !self.unjudged.contains(&(context, epoch)) {
            self.unjudged.push((context, epoch));
        }
    }
}

impl<T> Run<T> {
    fn by<U>(&self, by: U) -> Run<U> {
        Run { start: self.start, end: self.end, effect: self.effect, by }
    }
}

impl Check {
    pub fn access(&mut self, Actor { place, .. }: Actor, party: &Party, access: &Access) {
        let Access { rank, start, count, ref datatype, effect, .. } = *access;
        let (target, bytes) = (Signature::of(datatype), count * datatype.size());
        for own in [&access.input, &access.output].into_iter().flatten() {
            let signature = Signature::of(&own.datatype);
            if let Some(clash) = signature.clash(&target, bytes.min(own.buffer.bytes())) {
                let what = clash.tell("the origin of an access has", "its target");
                self.judge.report_own(Kind::Types, &what, &[place]);
            }
        }

        let ledger = self.windows.ledgers.entry(party.context).or_default();
        // A fetch may replace its own operand.
        let is_sealed = !access.has_request && access.output.is_none();
        if let Some(input) =
            access.input.as_ref().filter(|_| is_sealed && ledger.seals.len() < MOST_KEPT)
        {
            ledger.seals.extend(self.buffers.seal(place, input, &self.judge).map(|it| (rank, it)));
        }
        // A request completes a fetch, and a short input leaves some of the target alone.
        let fetches = access.output.is_some();
        let is_short = access.input.as_ref().is_some_and(|it| it.buffer.bytes() < bytes);
        if fetches && access.has_request
            || is_short
            || bytes == 0
            || !self.judge.wants(Kind::Windows)
        {
            return;
        }
        let open = ledger.open.entry(rank).or_default();
        let (room, by) = (MOST_KEPT.saturating_sub(open.len()), (place, fetches));
        let mut add = |from: isize, to: isize| {
            let run =
                Run { start: start.wrapping_add(from), end: start.wrapping_add(to), effect, by };
            match open.last_mut() {
                Some(last) if (last.end, last.effect, last.by) == (run.start, effect, by) => {
                    last.end = run.end
                }
                _ => open.push(run),
            }
        };
        self.buffers.shapes.tidy();
        match datatype.dense_offset(count) {
            _ if room == 0 => {}
            Some(offset) => add(offset, offset + bytes as isize),
            None => {
                let shape = self.buffers.shapes.of(datatype, count, room);
                shape.iter().flat_map(|it| &it.runs).for_each(|run| add(run.start, run.end));
            }
        }
    }

    /// Before a call that completes accesses.
    pub fn close_accesses(
        &mut self,
        Actor { place, .. }: Actor,
        window: &Window,
        party: &Party,
        how: Synchronisation<'_>,
    ) {
        let (only, is_local) = match how {
            Synchronisation::Flush { rank, is_local } => (rank, is_local),
            Synchronisation::Fence | Synchronisation::Complete => (None, false),
            _ => return,
        };
        // Otherwise the fence fails, and the accesses are of another epoch.
        let is_fence = matches!(how, Synchronisation::Fence) && window.require_no_epoch().is_ok();
        let is_meant = |rank: u32| only.is_none_or(|only| only == rank);
        let mut ledger = self.windows.ledgers.remove(&party.context).unwrap_or_default();
        for (_, seal) in ledger.seals.extract_if(.., |it| is_meant(it.0)) {
            self.buffers.unseal(&seal, place, &mut self.judge);
        }
        let mut closed = Vec::from_iter(ledger.open.extract_if(|&rank, _| is_meant(rank)));
        closed.sort_by_key(|it| it.0);
        for (rank, mut runs) in closed {
            let target = window.group().process(rank).unwrap_or_default();
            if let Some(pair) = find_conflict(&mut runs, |_| None) {
                self.report_conflict(
                    target,
                    pair.map(|it| it.by((self.judge.process, it.by.0.mark()))),
                );
            }
            let epoch = match (how, ledger.starts.get(&target)) {
                _ if is_local => {
                    runs.retain(|run| !run.by.1);
                    ledger.open.insert(rank, runs);
                    continue;
                }
                _ if party.has_strangers => continue,
                (Synchronisation::Complete, Some(&count)) => Epoch::Posted(count),
                _ if is_fence => Epoch::Fenced(ledger.fences),
                _ => continue,
            };
            let mut describe = |place| self.notes.describe(party, rank, place, Signature::Unknown);
            let runs = runs.iter().map(|run| run.by(describe(run.by.0))).collect();
            self.notes.tell(
                party,
                rank,
                &Note::Accesses(Accesses { context: party.context, epoch, runs }),
            );
        }
        self.windows.ledgers.insert(party.context, ledger);
    }

    /// After a call that has synchronised.
    pub fn open_epoch(&mut self, party: &Party, how: Synchronisation<'_>) {
        let ledger = self.windows.ledgers.entry(party.context).or_default();
        match how {
            Synchronisation::Start(group) => {
                return group.processes().for_each(|it| *ledger.starts.entry(it).or_default() += 1);
            }
            Synchronisation::Post(group) => {
                ledger.posts += 1;
                for origin in group.processes() {
                    let exposure = ledger.exposures.entry(origin).or_default();
                    *exposure = (exposure.0 + 1, ledger.posts);
                }
                return;
            }
            Synchronisation::Flush { .. } | Synchronisation::Complete => return,
            Synchronisation::Fence => ledger.fences += 1,
            Synchronisation::Wait | Synchronisation::Free => {}
        }
        let (fences, posts) = (ledger.fences, ledger.posts);
        ledger.heard.retain(|epoch, _| match *epoch {
            Epoch::Fenced(number) => number + EPOCHS_KEPT as u64 > fences,
            Epoch::Posted(number) => number + EPOCHS_KEPT as u64 > posts,
        });
        self.listen(party, true);
    }

    pub fn forget_window(&mut self, context: u64) {
        self.windows.ledgers.remove(&context);
    }

    pub(super) fn judge_windows(&mut self) {
        while let Some((context, epoch)) = self.windows.unjudged.pop() {
            let runs =
                self.windows.ledgers.get_mut(&context).and_then(|it| it.heard.get_mut(&epoch));
            if let Some(pair) = runs.and_then(|runs| find_conflict(runs, |by| Some(by.0))) {
                let mark = |(origin, it)| (origin, self.notes.description(origin, it).mark.clone());
                self.report_conflict(self.judge.process, pair.map(|run| run.by(mark(run.by))));
            }
        }
    }

    fn report_conflict(&mut self, target: u32, [first, second]: [Run<(u32, Mark)>; 2]) {
        let (a, b, byte) = (first.effect.name(), second.effect.name(), second.start);
        let what = format!(
            "conflicting one-sided accesses: {a} and {b} reach byte {byte} of rank {target}'s window, \
             with no synchronisation between them"
        );
        self.judge.report(Kind::Windows, &what, &[first.by, second.by]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const EFFECTS: [Effect; 6] = [
        Effect::Get,
        Effect::FETCH,
        Effect::Accumulate(Operation::Sum as u8),
        Effect::Accumulate(Operation::Max as u8),
        Effect::CompareAndSwap,
        Effect::Put,
    ];

    proptest! {
        #[test]
        fn a_sweep_finds_a_conflict_if_any_pair_has_one(
            all in prop::collection::vec((0..60_isize, 1..12_isize, 0..6_usize, 0..3_u32), 0..8),
        ) {
            let run = |&(start, len, effect, by)| Run { start, end: start + len, effect: EFFECTS[effect], by };
            let mut runs: Vec<Run<u32>> = all.iter().map(run).collect();
            let clash = |a: &Run<u32>, b: &Run<u32>| {
                a.by != b.by && a.start < b.end && b.start < a.end && a.effect.conflicts(b.effect, false)
            };
            let expected = runs.iter().any(|a| runs.iter().any(|b| clash(a, b)));
            let found = find_conflict(&mut runs, Some);
            prop_assert_eq!(found.map(|[a, b]| clash(&a, &b)), expected.then_some(true));
        }
    }
}
