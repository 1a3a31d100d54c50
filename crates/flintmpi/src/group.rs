//! Ordered sets of processes.
#![forbid(unsafe_code)]

use flint_core::{self as core, Likeness};

use crate::Result;
use crate::address::checked_rank;
use crate::comm::runtime;

/// An ordered set of processes. Nothing here communicates. Groups are equal if they have the same
/// members in the same order.
///
/// ```
/// flintmpi::launch(3, |world| {
///     let ends = world.group().include([2, 0])?;
///     assert_eq!(ends.translate(0, &world.group()), Some(2));
///     assert_eq!(world.group().difference(&ends), world.group().exclude([0, 2])?);
///     let comm = world.create(&ends)?;
///     assert_eq!(comm.map(|comm| comm.rank()), [Some(1), None, Some(0)][world.rank()]);
///     Ok(())
/// });
/// ```
#[derive(Clone, Debug)]
pub struct Group(pub(crate) core::Group);

impl Group {
    /// The number of members.
    pub fn size(&self) -> usize {
        self.0.size() as usize
    }

    /// This process's rank, if it is a member.
    pub fn rank(&self) -> Option<usize> {
        self.0.rank_of(runtime().process()).map(|rank| rank as usize)
    }

    /// The rank in `other` of the process that has `rank` here, if both have it.
    pub fn translate(&self, rank: usize, other: &Self) -> Option<usize> {
        other.0.rank_of(self.0.process(rank.try_into().ok()?)?).map(|rank| rank as usize)
    }

    /// The members with these distinct ranks, in this order.
    pub fn include(&self, ranks: impl IntoIterator<Item = usize>) -> Result<Self> {
        Ok(Self(self.0.include(self.checked(ranks)?.into_iter())?))
    }

    /// The members with other ranks than these.
    pub fn exclude(&self, ranks: impl IntoIterator<Item = usize>) -> Result<Self> {
        Ok(Self(self.0.exclude(self.checked(ranks)?.into_iter())?))
    }

    /// These members, and then the further ones of `other`.
    pub fn union(&self, other: &Self) -> Self {
        Self(self.0.union(&other.0))
    }

    /// The members that `other` has too, in this group's order.
    pub fn intersection(&self, other: &Self) -> Self {
        Self(self.0.intersection(&other.0))
    }

    /// The members that `other` lacks.
    pub fn difference(&self, other: &Self) -> Self {
        Self(self.0.difference(&other.0))
    }

    fn checked(&self, ranks: impl IntoIterator<Item = usize>) -> Result<Vec<i32>> {
        ranks
            .into_iter()
            .map(|rank| Ok(checked_rank("rank", rank, self.0.size())? as i32))
            .collect()
    }
}

impl PartialEq for Group {
    fn eq(&self, other: &Self) -> bool {
        self.0.compare(&other.0) == Likeness::Congruent
    }
}

impl Eq for Group {}
