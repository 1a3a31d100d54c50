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
    Listed(Arc<List>),
    Runs(Arc<Vec<Run>>),
}

#[derive(Debug)]
struct List {
    processes: Vec<u32>,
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
        let members = if size > SMALL && runs.len() <= FEW_RUNS {
            Members::Runs(runs.into())
        } else {
            let mut processes = Vec::with_capacity(size as usize);
            processes.extend(runs.into_iter().flat_map(Run::processes));
            Members::Listed(Arc::new(List { processes, ranks: OnceLock::new() }))
        };
        Self { size, members, session: None }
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
        match self.members {
            Members::Spaced { first, step } => Run { first, step, len: self.size }.process(rank),
            Members::Listed(ref list) => list.processes.get(rank as usize).copied(),
            Members::Runs(ref runs) => {
                let mut rest = rank;
                runs.iter().find_map(|run| {
                    let process = run.process(rest);
                    rest = rest.wrapping_sub(run.len);
                    process
                })
            }
        }
    }

    /// The rank of this process, if it is a member.
    #[inline(never)]
    pub fn rank_of(&self, process: u32) -> Option<u32> {
        match self.members {
            Members::Spaced { first, step } => Run { first, step, len: self.size }.rank_of(process),
            Members::Listed(ref list) => {
                let ranks = list.ranks.get_or_init(|| self.processes().zip(0..).collect());
                ranks.get(&process).copied()
            }
            Members::Runs(ref runs) => {
                let mut before = 0;
                runs.iter().find_map(|run| {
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
            Members::Listed(_) => self.processes().flat_map(|it| Run::of(it).encode()).collect(),
            Members::Runs(ref runs) => runs.iter().flat_map(|run| run.encode()).collect(),
        }
    }

    pub(crate) fn decode(words: &[u64]) -> Self {
        Self::new(words.as_chunks().0.iter().flat_map(|&run| Run::decode(run).processes()))
    }
}

#[cfg(test)]
mod tests;
