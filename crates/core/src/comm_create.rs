//! Making communicators from others, and comparing them.

use flint_datatype::{Datatype, Predefined};

use crate::{Blocks, Comm, ContextId, Group, Items, Rank, Result};

/// How alike two communicators are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// What each rank brings to a split. The id of a new communicator is that of its rank 0.
#[derive(Clone, Copy)]
#[repr(C)]
struct Bid {
    id: u64,
    /// Negative for a rank that joins none.
    color: i64,
    key: i64,
}

impl Comm {
    /// A new communicator of the same group. Every rank calls this.
    pub fn dup(&self) -> Result<Self> {
        let runtime = self.lane.runtime;
        let mut id = if self.rank() == 0 { runtime.fresh_context_id().0 } else { 0 };
        // SAFETY: `id` is not used until the call returns.
        self.bcast(unsafe { bytes_of(&raw mut id) }, Rank(0))?;
        let mut duplicate = Self::new(runtime, ContextId(id), self.group().clone(), self.rank());
        duplicate.topology = self.topology.clone();
        Ok(duplicate)
    }

    /// A new communicator of the ranks that pass this `color`, in the order of their keys, and then
    /// of their old ranks. Every rank calls this.
    pub fn split(&self, color: Option<u32>, key: i32) -> Result<Option<Self>> {
        let (runtime, color) = (self.lane.runtime, color.map_or(-1, i64::from));
        let mine = Bid { id: runtime.fresh_context_id().0, color, key: key.into() };
        let mut bids = vec![mine; self.size() as usize];
        // SAFETY: `bids` has a bid for each rank, and is not used until the call returns.
        self.allgather(None, unsafe { Blocks::even(bytes_of(bids.as_mut_ptr())) })?;
        if color < 0 {
            return Ok(None);
        }
        let everyone = bids.into_iter().zip(self.group().processes());
        let mut members: Vec<_> = everyone.filter(|(bid, _)| bid.color == color).collect();
        members.sort_by_key(|(bid, _)| bid.key);
        let rank = members.iter().take_while(|(bid, _)| bid.id != mine.id).count() as u32;
        let group = Group::new(members.iter().map(|&(_, process)| process).collect());
        Ok(Some(Self::new(runtime, ContextId(members[0].0.id), group, rank)))
    }

    /// How this communicator relates to `other`.
    pub fn compare(&self, other: &Self) -> Likeness {
        let (ours, theirs) = (self.group(), other.group());
        if self.id() == other.id() {
            Likeness::Identical
        } else if ours.size() != theirs.size() {
            Likeness::Unequal
        } else if ours.processes().eq(theirs.processes()) {
            Likeness::Congruent
        } else if ours.processes().all(|process| theirs.rank_of(process).is_some()) {
            Likeness::Similar
        } else {
            Likeness::Unequal
        }
    }
}

/// # Safety
/// As for [`Items::new`]. `T` has no padding, and any bytes are a valid `T`.
unsafe fn bytes_of<T>(value: *mut T) -> Items<'static> {
    // SAFETY: by the contract.
    unsafe { Items::new(value.cast(), size_of::<T>(), Datatype::predefined(Predefined::Byte)) }
}
