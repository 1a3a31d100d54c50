//! Ordered sets of processes. A process is named by its index in the runtime's table of peers,
//! which starts with the ranks of this job.
#![forbid(unsafe_code)]

mod algebra;
mod run;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub use self::algebra::{Likeness, RankRange};
use self::run::Run;
use crate::Session;

/// A group of more runs than this lists its members, which keeps [`Group::process`] quick.
const FEW_RUNS: usize = 8;
/// So does an uneven group of up to this size.
const SMALL: u32 = 64;

/// An ordered set of processes. Cheap to clone, and of constant size when it is a few evenly
/// spaced runs.
#[derive(Clone, Debug)]
pub struct Group {
    size: u32,
    members: Members,
    session: Option<Session>,
}

#[derive(Clone, Debug)]
enum Members {
    Spaced { first: u32, step: i32 },
    Uneven(Arc<Uneven>),
}

/// The members are either all in `listed`, or all in `runs`.
#[derive(Debug, Default)]
struct Uneven {
    listed: Vec<u32>,
    runs: Vec<Run>,
    ranks: OnceLock<FxHashMap<u32, u32>>,
}

impl Group {
    /// `size` consecutive processes.
    pub fn consecutive(first: u32, size: u32) -> Self {
        Self { size, members: Members::Spaced { first, step: 1 }, session: None }
    }

    /// These distinct processes, in this order.
    pub fn new(processes: impl IntoIterator<Item = u32>) -> Self {
        let (mut earlier, mut last) = (Vec::new(), Run::EMPTY);
        for process in processes {
            if !last.extend(process) {
                earlier.push(std::mem::replace(&mut last, Run::of(process)));
            }
        }
        if earlier.is_empty() {
            return Self::spaced(last);
        }
        earlier.push(last);
        Self::of_runs(earlier)
    }

    fn spaced(Run { first, step, len }: Run) -> Self {
        Self { size: len, members: Members::Spaced { first, step }, session: None }
    }

    fn of_runs(runs: Vec<Run>) -> Self {
        let size = runs.iter().map(|run| run.len).sum();
        let mut uneven = Uneven::default();
        if size > SMALL && runs.len() <= FEW_RUNS {
            uneven.runs = runs;
        } else {
            uneven.listed.reserve_exact(size as usize);
            uneven.listed.extend(runs.into_iter().flat_map(Run::processes));
        }
        Self { size, members: Members::Uneven(uneven.into()), session: None }
    }

    /// The session that the group came from, or none for the world model.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    pub(crate) fn in_session(self, session: Option<&Session>) -> Self {
        Self { session: session.cloned(), ..self }
    }

    /// Like [`new`](Self::new), in this group's session.
    pub(crate) fn derive(&self, processes: impl IntoIterator<Item = u32>) -> Self {
        Self::new(processes).in_session(self.session())
    }

    /// The number of members.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The process that has this rank.
    #[inline(always)]
    pub fn process(&self, rank: u32) -> Option<u32> {
        (rank < self.size).then(|| match self.members {
            Members::Spaced { first, step } => Run { first, step, len: self.size }.at(rank),
            Members::Uneven(ref uneven) => match uneven.listed.get(rank as usize) {
                Some(&process) => process,
                None => uneven.process_in_runs(rank),
            },
        })
    }

    /// The rank of this process, if it is a member.
    #[inline(never)]
    pub fn rank_of(&self, process: u32) -> Option<u32> {
        match self.members {
            Members::Spaced { first, step } => Run { first, step, len: self.size }.rank_of(process),
            Members::Uneven(ref uneven) if uneven.runs.is_empty() => {
                let ranks = uneven.ranks.get_or_init(|| self.processes().zip(0..).collect());
                ranks.get(&process).copied()
            }
            Members::Uneven(ref uneven) => {
                let mut before = 0;
                uneven.runs.iter().find_map(|run| {
                    before += run.len;
                    Some(before - run.len + run.rank_of(process)?)
                })
            }
        }
    }

    /// The members in rank order.
    pub fn processes(&self) -> impl Iterator<Item = u32> {
        (0..self.size).filter_map(|rank| self.process(rank))
    }

    /// The group as another process can rebuild it with [`decode`](Self::decode).
    pub(crate) fn encode(&self) -> Vec<u64> {
        match self.members {
            Members::Spaced { first, step } => Run { first, step, len: self.size }.encode().into(),
            Members::Uneven(ref uneven) => {
                let singles = uneven.listed.iter().map(|&process| Run::of(process));
                singles.chain(uneven.runs.iter().copied()).flat_map(Run::encode).collect()
            }
        }
    }

    pub(crate) fn decode(words: &[u64]) -> Self {
        Self::new(words.as_chunks().0.iter().flat_map(|&run| Run::decode(run).processes()))
    }
}

impl Uneven {
    /// Out of line, so that every send and receive does not carry this loop.
    #[cold]
    #[inline(never)]
    fn process_in_runs(&self, mut rank: u32) -> u32 {
        for run in &self.runs {
            match rank.checked_sub(run.len) {
                Some(rest) => rank = rest,
                None => return run.at(rank),
            }
        }
        unreachable!("the rank is below the size")
    }
}

#[cfg(test)]
mod tests;
