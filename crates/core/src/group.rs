//! Ordered sets of processes. A process is named by its index in the runtime's table of peers,
//! which starts with the ranks of this job.
#![forbid(unsafe_code)]

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

/// An ordered set of processes. Cheap to clone, and of constant size when evenly spaced.
#[derive(Clone, Debug)]
pub struct Group {
    size: u32,
    members: Members,
}

#[derive(Clone, Debug)]
enum Members {
    Spaced { first: u32, step: i32 },
    Listed(Arc<List>),
}

#[derive(Debug)]
struct List {
    processes: Vec<u32>,
    ranks: OnceLock<FxHashMap<u32, u32>>,
}

impl Group {
    /// `size` consecutive processes.
    pub fn consecutive(first: u32, size: u32) -> Self {
        Self { size, members: Members::Spaced { first, step: 1 } }
    }

    /// These distinct processes, in this order.
    pub fn new(processes: Vec<u32>) -> Self {
        let size = processes.len() as u32;
        let mut steps = processes.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]) as i32);
        let step = steps.next().unwrap_or(1);
        let members = if steps.all(|other| other == step) {
            Members::Spaced { first: processes.first().copied().unwrap_or(0), step }
        } else {
            Members::Listed(Arc::new(List { processes, ranks: OnceLock::new() }))
        };
        Self { size, members }
    }

    /// The number of members.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The process that has this rank.
    #[inline(always)]
    pub fn process(&self, rank: u32) -> Option<u32> {
        (rank < self.size).then(|| match &self.members {
            Members::Spaced { first, step } => first.wrapping_add(rank.wrapping_mul(*step as u32)),
            Members::Listed(list) => list.processes[rank as usize],
        })
    }

    /// The rank of this process, if it is a member.
    #[inline(never)]
    pub fn rank_of(&self, process: u32) -> Option<u32> {
        match &self.members {
            Members::Spaced { first, step: 1 } => {
                Some(process.wrapping_sub(*first)).filter(|&rank| rank < self.size)
            }
            Members::Spaced { first, step } => {
                let distance = process.wrapping_sub(*first) as i32;
                let rank = (distance / step) as u32;
                (distance % step == 0 && rank < self.size).then_some(rank)
            }
            Members::Listed(list) => {
                let ranks = list.ranks.get_or_init(|| self.processes().zip(0..).collect());
                ranks.get(&process).copied()
            }
        }
    }

    /// The members in rank order.
    pub fn processes(&self) -> impl Iterator<Item = u32> {
        (0..self.size).filter_map(|rank| self.process(rank))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_and_processes_are_inverse() {
        for members in [&[][..], &[5], &[2, 5, 8], &[9, 6, 3, 0], &[4, 1, 7, 2]] {
            let group = Group::new(members.to_vec());
            assert_eq!(group.processes().collect::<Vec<_>>(), members);
            assert_eq!(group.process(group.size()), None);
            for process in 0..13 {
                let rank = members.iter().position(|&member| member == process);
                assert_eq!(group.rank_of(process), rank.map(|rank| rank as u32));
            }
        }
    }
}
