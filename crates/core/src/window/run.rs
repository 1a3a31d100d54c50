//! The short way of the usual access: one run of bytes, in memory that is mapped here.

use std::sync::atomic::Ordering::Relaxed;

use flint_datatype::Predefined;
use flint_op::Operation;

use super::area::{Area, Mapped};
use super::update::Update;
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
        let is_usual = |it: &Buffer| it.dense_address().is_some() && it.bytes() == self.bytes;
        result.is_none_or(is_usual).then(
            #[inline(always)]
            || {
                self.window.rule(self.member).apply_buffers(
                    update,
                    (self.target, self.bytes),
                    Some(origin),
                    result,
                )
            },
        )
    }
}
