//! Making groups from others, and comparing them.

use super::Group;
use crate::{Error, ErrorClass, Result};

/// How alike two groups or communicators are, the most alike first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// They are one communicator.
    Identical,
    /// They have the same members in the same order.
    Congruent,
    /// They have the same members in another order.
    Similar,
    /// Their members differ.
    Unequal,
}

/// The ranks from `first` in steps of `stride`, as far as `last`, which need not be among them.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the type's own line names them")]
pub struct RankRange {
    pub first: i32,
    pub last: i32,
    pub stride: i32,
}

impl Group {
    /// How this group relates to `other`. Groups are never [`Likeness::Identical`].
    pub fn compare(&self, other: &Self) -> Likeness {
        if self.size() != other.size() {
            Likeness::Unequal
        } else if self.processes().eq(other.processes()) {
            Likeness::Congruent
        } else if self.processes().all(|process| other.contains(process)) {
            Likeness::Similar
        } else {
            Likeness::Unequal
        }
    }

    /// Whether this process is a member.
    pub fn contains(&self, process: u32) -> bool {
        self.rank_of(process).is_some()
    }

    /// These members, then the further ones of `other`.
    pub fn union(&self, other: &Self) -> Self {
        let further = other.processes().filter(|&it| !self.contains(it));
        Self::new(self.processes().chain(further)).in_session(self.session().or(other.session()))
    }

    /// The members that `other` has too, in this group's order.
    pub fn intersection(&self, other: &Self) -> Self {
        self.derive(self.processes().filter(|&process| other.contains(process)))
    }

    /// The members that `other` lacks.
    pub fn difference(&self, other: &Self) -> Self {
        self.derive(self.processes().filter(|&process| !other.contains(process)))
    }

    /// The members with these ranks, in this order.
    pub fn include(&self, ranks: impl Iterator<Item = i32> + Clone) -> Result<Self> {
        self.sorted(ranks.clone())?;
        Ok(self.derive(ranks.filter_map(|rank| self.process(rank as u32))))
    }

    /// The members with other ranks than these.
    pub fn exclude(&self, ranks: impl Iterator<Item = i32>) -> Result<Self> {
        let mut excluded = self.sorted(ranks)?.into_iter().peekable();
        let kept = (0..self.size()).filter(|&rank| excluded.next_if_eq(&(rank as i32)).is_none());
        Ok(self.derive(kept.filter_map(|rank| self.process(rank))))
    }

    /// The ranks in rising order, if they are distinct ranks of this group.
    fn sorted(&self, ranks: impl Iterator<Item = i32>) -> Result<Vec<i32>> {
        // One more than the size is enough to show a fault.
        let mut sorted: Vec<_> = ranks.take(self.size() as usize + 1).collect();
        sorted.sort_unstable();
        let message = if let Some(rank) = sorted.iter().find(|&&rank| rank as u32 >= self.size()) {
            format!("rank {rank} is not in a group of size {}", self.size())
        } else if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            format!("rank {} is named twice", pair[0])
        } else {
            return Ok(sorted);
        };
        Err(Error::new(ErrorClass::Rank, message))
    }
}

impl RankRange {
    /// The ranks, unless the stride does not lead from the first towards the last.
    pub fn ranks(self) -> Result<impl Iterator<Item = i32> + Clone> {
        let [first, last, stride] = [self.first, self.last, self.stride].map(i64::from);
        if stride == 0 || (last - first) * stride.signum() < 0 {
            let message = format!("a stride of {stride} does not lead from {first} to {last}");
            return Err(Error::new(ErrorClass::Arg, message));
        }
        Ok((0..=(last - first) / stride).map(move |steps| (first + steps * stride) as i32))
    }
}
