//! Making communicators from others, and from groups.

use std::ops::Range;

use super::party::Label;
use super::summit::Summit;
use super::{Comm, Name, Party};
use crate::{
    Arguments, Blocks, Buffer, Collective, Context, Error, ErrorClass, Group, Result, Runtime, Tag,
};

/// What a rank brings to a split: its colour, over its key shifted so that keys sort as unsigned.
#[derive(Clone, Copy)]
struct Bid(u64);

impl Bid {
    fn new(color: Option<u32>, key: i32) -> Self {
        Self(u64::from(color.unwrap_or(u32::MAX)) << 32 | u64::from(key.abs_diff(i32::MIN)))
    }

    fn matches(self, other: u64) -> bool {
        self.0 >> 32 == other >> 32
    }
}

impl Comm {
    /// A new communicator of the same groups, topology and streams. Every member calls this, and it seldom
    /// waits for the others.
    pub fn dup(&self) -> Result<Self> {
        Ok(self.twin(self.next_names(self.width())?))
    }

    /// Like [`dup`](Self::dup), for the constructors whose results inherit no streams.
    pub(crate) fn dup_without_streams(&self) -> Result<Self> {
        Ok(self.twin_without_streams(self.next_name()?))
    }

    pub(super) fn twin_without_streams(&self, name: Name) -> Self {
        let lane = self.runtime().lane(name.lane);
        let like = |id, it: &Context| Context::new(id, it.group().clone(), it.rank(), lane);
        let (open, hidden) = (like(name.id, &self.open), like(name.id.hidden(), &self.hidden));
        self.kin(name, open, hidden)
    }

    /// A new communicator of the ranks that pass this `color`, which is below `u32::MAX`, in the
    /// order of their keys, and then of their old ranks. Every member calls this. The part of an
    /// intercommunicator needs members on both sides.
    pub fn split(&self, color: Option<u32>, key: i32) -> Result<Option<Self>> {
        let (name, mine) = (self.next_name()?, Bid::new(color, key));
        let bids = self.all_bids(mine)?;
        if color.is_none() {
            return Ok(None);
        }
        let part = |ranks: Range<u32>| {
            let mut ranks: Vec<_> = ranks.filter(|&it| mine.matches(bids[it as usize])).collect();
            ranks.sort_by_key(|&rank| bids[rank as usize]);
            let own = ranks.iter().position(|&rank| rank == self.hidden.rank());
            let processes = ranks.into_iter().filter_map(|rank| self.hidden.group().process(rank));
            (self.group().derive(processes), own.unwrap_or(0) as u32)
        };
        let Some(sides) = self.sides() else {
            let (group, rank) = part(0..self.size());
            return Ok(Some(Self::intra(self.runtime(), name, group, rank)));
        };
        let leads = sides.local.start == 0;
        let (local, (remote, _)) = (part(sides.local), part(sides.remote));
        Ok((remote.size() > 0).then(|| Self::between(self.runtime(), name, local, remote, leads)))
    }

    fn all_bids(&self, Bid(mine): Bid) -> Result<Vec<u64>> {
        if self.is_inter() {
            return Party::within(self).confer(0, vec![mine], Ok);
        }
        let mut bids = vec![mine; self.size() as usize];
        // SAFETY: these are the bytes of `bids`, which is not used until the call returns.
        let all = unsafe { Buffer::contiguous(bids.as_mut_ptr().cast(), size_of_val(&*bids)) };
        let all = Blocks::Even { all, count: self.size() };
        let gather = Arguments::of(Collective::Allgather, Blocks::NONE, all);
        self.collective(Arguments { in_place: true, ..gather })?;
        // A component's plan may have written anything, and a rank must be in its own part.
        bids[self.rank() as usize] = mine;
        Ok(bids)
    }

    /// A new communicator of `group`, or none if this process is not in it. Every member of this
    /// one calls it, with equal or disjoint parts of the local group.
    pub fn create(&self, group: &Group) -> Result<Option<Self>> {
        // A rank with a bad group still takes part, so that all stay in step.
        let checked = self.require_subgroup(group);
        let rank = group.rank_of(self.runtime().process()).filter(|_| checked.is_ok());
        let made = if self.is_inter() {
            self.split(rank.map(|_| 0), rank.unwrap_or(0) as i32)?
        } else {
            let name = self.next_name()?;
            rank.map(|rank| Self::intra(self.runtime(), name, group.clone(), rank))
        };
        checked.map(|()| made)
    }

    /// Like [`create`](Self::create) on an intracommunicator, but only the members of `group` need
    /// call it. Calls that run at the same time have different tags.
    pub fn create_group(&self, group: &Group, tag: Tag) -> Result<Option<Self>> {
        self.require_intra()?;
        self.require_subgroup(group)?;
        self.require_unrevoked()?;
        Self::meet(self.runtime(), group, Label::Tagged(self, tag))
    }

    /// A communicator of `group` that has no parent, or none if this process is not a member. Calls
    /// that run at the same time have different tags.
    pub fn from_group(
        runtime: &'static Runtime,
        group: &Group,
        tag: &[u8],
    ) -> Result<Option<Self>> {
        if group.contains(runtime.process()) {
            runtime.return_to(|process| group.contains(process));
        }
        Self::meet(runtime, group, Label::Named(tag))
    }

    fn meet(runtime: &'static Runtime, group: &Group, label: Label<'_>) -> Result<Option<Self>> {
        let Some(rank) = group.rank_of(runtime.process()) else { return Ok(None) };
        let party = Party::meeting(runtime, group.clone(), rank, label);
        if runtime.has_strangers(group) {
            let (name, ..) =
                Summit { party: &party, leader: 0, other: None }.found(runtime, group)?;
            return Ok(Some(Self::intra(runtime, name, group.clone(), rank)));
        }
        let agreed =
            party.confer(0, Vec::new(), |_| Ok(Name::propose(runtime)?.encode().into()))?;
        Ok(Some(Self::intra(runtime, Name::decode(&agreed).0, group.clone(), rank)))
    }

    fn require_subgroup(&self, group: &Group) -> Result<()> {
        let members = self.local_group();
        let Some(rank) = group.processes().position(|it| !members.contains(it)) else {
            return Ok(());
        };
        let message = format!("rank {rank} of the group is not in the communicator");
        Err(Error::new(ErrorClass::Group, message))
    }
}
