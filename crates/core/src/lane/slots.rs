//! Where operations live, and the ids by which callers name them.
//!
//! Slots come in blocks, which belong to one lane for good and are never freed. An id is a slot's
//! index in the process-wide table of blocks, under a generation that changes whenever the caller
//! gives the slot up. So any id leads to valid memory or to nothing, and a stale one is noticed
//! unless the slot is in use again after a multiple of 128 turns.

use std::cell::UnsafeCell;
use std::ops::{Index, IndexMut};
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use super::Lane;
use super::operation::{Operation, Phase};
use crate::device::DeviceData;
use crate::{Error, ErrorClass, Result, Runtime};

const INDEX_BITS: u32 = 24;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;
const ID_MASK: u32 = u32::MAX >> 1;
const BLOCK_SLOTS: usize = 256;
const BLOCK_LIMIT: usize = (1 << INDEX_BITS) / BLOCK_SLOTS;

static BLOCKS: [Block; BLOCK_LIMIT] = [const { Block::unused() }; BLOCK_LIMIT];
static BLOCKS_MADE: AtomicUsize = AtomicUsize::new(0);

struct Block {
    /// Null until the block is made.
    lane: AtomicPtr<Lane>,
    operations: AtomicPtr<[UnsafeCell<Operation>; BLOCK_SLOTS]>,
}

impl Block {
    const fn unused() -> Self {
        Self { lane: AtomicPtr::new(null_mut()), operations: AtomicPtr::new(null_mut()) }
    }
}

/// The place of an operation. Index the [`Slots`] of its own lane with it, and no other.
#[derive(Clone, Copy)]
pub(crate) struct Slot(&'static UnsafeCell<Operation>);

// SAFETY: the operation is reached only through `Slots`, which is behind its lane's lock.
unsafe impl Send for Slot {}

impl Slot {
    /// The slot at an id's index, whatever its generation, and its lane.
    #[inline(always)]
    pub fn locate(id: u32) -> Option<(&'static Lane, Self)> {
        let index = (id & INDEX_MASK) as usize;
        let block = &BLOCKS[index / BLOCK_SLOTS];
        // SAFETY: a block is whole before its lane is released, and neither is ever freed.
        let (lane, operations) =
            unsafe { (block.lane.load(Acquire).as_ref()?, &*block.operations.load(Relaxed)) };
        Some((lane, Self(&operations[index % BLOCK_SLOTS])))
    }
}

/// The right to use one lane's slots.
pub(crate) struct Slots {
    /// The head of a list through `next_free`.
    free: Option<Slot>,
    runtime: &'static Runtime,
    lane: usize,
    /// The operations whose device buffers have copies to make.
    pub(super) listed: Vec<(Slot, Arc<DeviceData>)>,
}

impl Slots {
    pub fn new(runtime: &'static Runtime, lane: usize) -> Self {
        Self { free: None, runtime, lane, listed: Vec::new() }
    }

    pub(super) fn own_lane(&self) -> &'static Lane {
        self.runtime.lane(self.lane)
    }

    pub fn belong_to(&self, lane: &Lane) -> bool {
        self.lane == lane.index
    }

    /// A slot whose operation owns nothing. The caller sets the fields that it will read.
    #[inline(always)]
    pub fn take(&mut self) -> Result<Slot> {
        let Some(slot) = self.free else { return self.grow_and_take() };
        self.take_next(slot);
        Ok(slot)
    }

    #[cold]
    fn grow_and_take(&mut self) -> Result<Slot> {
        self.grow()?;
        self.take()
    }

    /// The slot that [`take`](Self::take) would return, if that needs no new block.
    #[inline(always)]
    pub fn next(&self) -> Option<Slot> {
        self.free
    }

    /// Takes the slot that [`next`](Self::next) has just shown.
    #[inline(always)]
    pub fn take_next(&mut self, slot: Slot) {
        self.free = self[slot].next_free;
    }

    /// Makes sure that the next `count` calls of [`take`](Self::take) succeed.
    pub fn reserve(&mut self, count: usize) -> Result<()> {
        let free = std::iter::successors(self.free, |&slot| self[slot].next_free);
        let lacking = count - free.take(count).count();
        (0..lacking.div_ceil(BLOCK_SLOTS)).try_for_each(|_| self.grow())
    }

    /// Every slot of this lane, vacant or not.
    pub fn all(&self) -> impl Iterator<Item = Slot> {
        let own = |id| Slot::locate(id as u32).filter(|(lane, _)| self.belong_to(lane));
        let starts = (0..BLOCKS_MADE.load(Relaxed).min(BLOCK_LIMIT)).map(|it| it * BLOCK_SLOTS);
        let starts = starts.filter(move |&start| own(start).is_some());
        starts.flat_map(|start| start..start + BLOCK_SLOTS).filter_map(move |id| Some(own(id)?.1))
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let number = BLOCKS_MADE.fetch_add(1, Relaxed);
        let Some(entry) = BLOCKS.get(number) else {
            let message = format!("{} requests exist, which is the limit", 1 << INDEX_BITS);
            return Err(Error::new(ErrorClass::NoMem, message));
        };
        let operation = |offset| Operation::vacant((number * BLOCK_SLOTS + offset) as u32).into();
        let operations: &[_; BLOCK_SLOTS] = Box::leak(Box::new(std::array::from_fn(operation)));
        entry.operations.store(std::ptr::from_ref(operations).cast_mut(), Relaxed);
        entry.lane.store(std::ptr::from_ref(self.own_lane()).cast_mut(), Release);
        for slot in operations.iter().rev().map(Slot) {
            self[slot].next_free = self.free.replace(slot);
        }
        Ok(())
    }

    /// The slot that a peer names in a reply to this lane.
    pub fn named(&self, id: u32) -> Slot {
        let found = Slot::locate(id).filter(|(lane, _)| self.belong_to(lane));
        found.expect("a reply names the offer that it answers").1
    }

    /// Makes the slot's present id stale.
    #[inline(always)]
    pub fn revoke_id(&mut self, slot: Slot) {
        self[slot].id = (self[slot].id + (1 << INDEX_BITS)) & ID_MASK;
    }

    /// Drops what the operation owns, and frees its slot.
    #[inline(always)]
    pub fn release(&mut self, slot: Slot) {
        self.revoke_id(slot);
        self[slot].phase = Phase::Vacant;
        if let Some(origin) = self[slot].origin.take() {
            self[slot].drop_holdings();
            origin.release(self);
        }
        self[slot].next_free = self.free.replace(slot);
    }
}

impl Index<Slot> for Slots {
    type Output = Operation;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Operation {
        // SAFETY: the slot is this lane's, so every reference to it borrows `self`.
        unsafe { &*slot.0.get() }
    }
}

impl IndexMut<Slot> for Slots {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut Operation {
        // SAFETY: as for `index`.
        unsafe { &mut *slot.0.get() }
    }
}
