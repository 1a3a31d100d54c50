//! Where operations live, and the ids by which callers name them.
//!
//! Slots come in blocks, which belong to one lane for good and are never freed. An id is a slot's
//! index in the process-wide table of blocks, under a generation that changes whenever the caller
//! gives the slot up. So any id leads to valid memory or to nothing, and a stale one is noticed
//! unless the slot is in use again after a multiple of 128 turns.

use std::cell::UnsafeCell;
use std::ops::{Index, IndexMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use super::Lane;
use super::operation::{Operation, Phase};
use crate::{Error, ErrorClass, Result, Runtime};

const INDEX_BITS: u32 = 24;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;
const ID_MASK: u32 = u32::MAX >> 1;
const BLOCK_SLOTS: usize = 256;
const BLOCK_LIMIT: usize = (1 << INDEX_BITS) / BLOCK_SLOTS;

static BLOCKS: [AtomicPtr<Block>; BLOCK_LIMIT] =
    [const { AtomicPtr::new(std::ptr::null_mut()) }; BLOCK_LIMIT];
static BLOCKS_MADE: AtomicUsize = AtomicUsize::new(0);

struct Block {
    lane: &'static Lane,
    operations: [UnsafeCell<Operation>; BLOCK_SLOTS],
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
        // SAFETY: a block is whole before its pointer is released, and is never freed.
        let block = unsafe { BLOCKS[index / BLOCK_SLOTS].load(Acquire).as_ref()? };
        Some((block.lane, Self(&block.operations[index % BLOCK_SLOTS])))
    }
}

/// The right to use one lane's slots.
pub(crate) struct Slots {
    free: Vec<Slot>,
    runtime: &'static Runtime,
    lane: usize,
}

impl Slots {
    pub fn new(runtime: &'static Runtime, lane: usize) -> Self {
        Self { free: Vec::new(), runtime, lane }
    }

    pub fn belong_to(&self, lane: &Lane) -> bool {
        std::ptr::eq(self.runtime.lane(self.lane), lane)
    }

    /// A slot whose operation owns nothing. The caller sets the fields that it will read.
    #[inline(always)]
    pub fn take(&mut self) -> Result<Slot> {
        match self.free.pop() {
            Some(slot) => Ok(slot),
            None => self.grow(),
        }
    }

    /// Makes sure that the next `count` calls of [`take`](Self::take) succeed.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) -> Result<()> {
        if self.free.len() < count {
            let slot = self.grow()?;
            self.free.push(slot);
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<Slot> {
        let number = BLOCKS_MADE.fetch_add(1, Relaxed);
        let Some(entry) = BLOCKS.get(number) else {
            let message = format!("{} requests exist, which is the limit", 1 << INDEX_BITS);
            return Err(Error::new(ErrorClass::NoMem, message));
        };
        let operation = |offset| Operation::vacant((number * BLOCK_SLOTS + offset) as u32).into();
        let (lane, operations) = (self.runtime.lane(self.lane), std::array::from_fn(operation));
        let block: &Block = Box::leak(Box::new(Block { lane, operations }));
        entry.store(std::ptr::from_ref(block).cast_mut(), Release);
        self.free.extend(block.operations[1..].iter().rev().map(Slot));
        Ok(Slot(&block.operations[0]))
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
        if let Some(context) = self[slot].context.take() {
            self[slot].drop_holdings();
            context.release(self);
        }
        self.free.push(slot);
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
