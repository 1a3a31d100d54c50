//! The short way of the usual access: one run of bytes, in memory that is mapped here.

use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::Relaxed;

use flint_datatype::Predefined;
use flint_op::Operation;

use super::area::{Area, Mapped, dense_bytes, dense_room};
use super::update::{Update, can_swap};
use super::{Member, Window};
use crate::{Buffer, Rank};

/// Bytes of a target that have passed all checks. Its methods take host buffers that are as long.
pub struct Run<'a> {
    window: &'a Window,
    member: &'a Member,
    target: Mapped<'static>,
    bytes: usize,
}

impl Window {
    /// The run that is as long as `origin`. Where there is none, the general calls do the access or
    /// say what is wrong with it.
    #[inline(always)]
    pub fn run_for(&self, origin: &Buffer, rank: Rank, displacement: isize) -> Option<Run<'_>> {
        let member = self.members.get(rank.0 as u32 as usize)?;
        let (offset, bytes) =
            (displacement.checked_mul(member.part.unit as isize)?, origin.bytes());
        let area = Area { offset, bytes, items: None };
        let is_usual = origin.dense_address().is_some()
            && bytes > 0
            && self.epoch.load(Relaxed) | member.epoch.load(Relaxed) != 0
            && area.lies_within(member.part.size);
        Some(Run { window: self, member, target: is_usual.then(|| member.map(area))??, bytes })
    }
}

impl Run<'_> {
    /// As [`Window::put`].
    #[inline(always)]
    pub fn put(&self, origin: &Buffer) {
        self.target.store(origin);
    }

    /// As [`Window::get`].
    #[inline(always)]
    pub fn get(&self, origin: &Buffer) {
        self.target.load(origin);
    }

    /// As [`Window::accumulate`] for whole elements, if the operation suits them and has an operand.
    #[inline(always)]
    pub fn accumulate(
        &self,
        (operation, element): (Operation, Predefined),
        origin: &Buffer,
        result: Option<&Buffer>,
    ) -> Option<()> {
        let update = Update::new(operation, element).ok().filter(Update::has_operand)?;
        let operand = self.bytes_of(origin)?;
        let old = match result {
            // SAFETY: the buffer is this access's to write.
            Some(result) => Some(unsafe { self.room_of(result, [operand]) }?),
            None => None,
        };
        self.window.rule(self.member).apply(update, (self.target, 0..self.bytes), operand, old);
        Some(())
    }

    /// As [`Window::compare_and_swap`], if the run is one element of a type that it takes.
    #[inline(always)]
    pub fn swap(&self, element: Predefined, [new, expected, result]: [&Buffer; 3]) -> Option<()> {
        let (new, expected) = (self.bytes_of(new)?, self.bytes_of(expected)?);
        // SAFETY: the buffer is this access's to write.
        let old = unsafe { self.room_of(result, [new, expected]) }.filter(|_| can_swap(element))?;
        self.window.rule(self.member).swap(self.target, new, expected, old);
        Some(())
    }

    #[inline(always)]
    fn bytes_of<'a>(&self, buffer: &'a Buffer) -> Option<&'a [u8]> {
        dense_bytes(buffer).filter(|it| it.len() == self.bytes)
    }

    /// Programs that pass one buffer as operand and result are wrong, but common.
    ///
    /// # Safety
    /// As for [`dense_room`], apart from the operands.
    #[inline(always)]
    #[allow(clippy::mut_from_ref, reason = "a buffer only points to its bytes")]
    unsafe fn room_of<'a, const N: usize>(
        &self,
        result: &'a Buffer,
        operands: [&[u8]; N],
    ) -> Option<&'a mut [MaybeUninit<u8>]> {
        let address = result.dense_address().filter(|_| result.bytes() == self.bytes)?;
        let is_apart = operands.iter().all(|it| it.as_ptr() != address);
        // SAFETY: by the contract.
        if is_apart { unsafe { dense_room(result) } } else { None }
    }
}
