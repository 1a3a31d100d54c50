//! Epochs in which the target takes no part: locks and flushes.
//!
//! The lock of a near target is taken at once. That of a far one is asked for with the first batch.
#![forbid(unsafe_code)]

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::fence;

use super::control::FairLock;
use super::exchange::{Ending, await_deferred_lock};
use super::{Epoch, LockKind, Member, Window, out_of_order};
use crate::stall::Awaited;
use crate::wait::Interest;
use crate::{Error, ErrorClass, Rank, Result};

impl Epoch {
    #[inline(always)]
    fn locked(kind: Option<LockKind>) -> Self {
        match kind {
            None => Self::Unchecked,
            Some(LockKind::Shared) => Self::Shared,
            Some(LockKind::Exclusive) => Self::Exclusive,
        }
    }
}

impl Window {
    /// Opens an epoch on one target. With no kind, the caller knows that no other lock conflicts.
    #[inline]
    pub fn lock(&self, rank: Rank, kind: Option<LockKind>) -> Result<()> {
        if rank == Rank::NULL {
            return Ok(());
        }
        let (member, mut epochs) = (self.member(rank)?, self.epochs.lock());
        self.require_no_wide_access(&epochs)?;
        if Epoch::is_passive(&member.epoch) {
            return Err(wrong_state(rank, "which is locked already"));
        }
        epochs.locks += 1;
        Epoch::None.enter(&self.epoch);
        Epoch::locked(kind).enter(&member.epoch);
        drop(epochs);
        let Some(kind) = kind else { return Ok(()) };
        await_deferred_lock();
        match member.seat {
            Some(_) => self.acquire(member, kind),
            None => {
                self.defer_lock(rank.0 as u32);
                Ok(())
            }
        }
    }

    /// Completes the accesses to a target, and ends its epoch.
    #[inline]
    pub fn unlock(&self, rank: Rank) -> Result<()> {
        if rank == Rank::NULL {
            return Ok(());
        }
        let (member, mut epochs) = (self.member(rank)?, self.epochs.lock());
        if !Epoch::is_passive(&member.epoch) {
            return Err(wrong_state(rank, "which has no lock of its own"));
        }
        let kind = Epoch::of(&member.epoch).lock_kind();
        epochs.locks -= 1;
        Epoch::None.enter(&member.epoch);
        drop(epochs);
        if member.seat.is_none() {
            self.forget_deferred_lock(rank.0 as u32);
        }
        let outcome =
            if member.is_direct { Ok(()) } else { self.settle(rank.0 as u32, Ending::Unlock) };
        if !has_lost_accesses(&outcome) {
            self.release(member, kind);
        }
        self.serve_now_and_then();
        outcome
    }

    /// Opens an epoch on all targets, with a shared lock on each unless the caller knows that no
    /// other lock conflicts.
    pub fn lock_all(&self, is_unchecked: bool) -> Result<()> {
        let epochs = self.epochs.lock();
        self.require_no_access(&epochs)?;
        let kind = (!is_unchecked).then_some(LockKind::Shared);
        Epoch::locked(kind).enter(&self.epoch);
        drop(epochs);
        if let Some(kind) = kind {
            await_deferred_lock();
            self.members.iter().try_for_each(|member| self.acquire(member, kind))?;
        }
        Ok(())
    }

    /// Completes all accesses, and ends the epoch of [`lock_all`](Self::lock_all).
    pub fn unlock_all(&self) -> Result<()> {
        let epochs = self.epochs.lock();
        if !Epoch::is_passive(&self.epoch) {
            return Err(out_of_order("the window has had no lock of all targets"));
        }
        let kind = Epoch::of(&self.epoch).lock_kind();
        Epoch::None.enter(&self.epoch);
        drop(epochs);
        let outcome = self.settle_all(Ending::Unlock);
        match kind.filter(|_| !has_lost_accesses(&outcome)) {
            Some(_) => self.members.iter().for_each(|member| self.release(member, kind)),
            None => fence(SeqCst),
        }
        self.serve_now_and_then();
        outcome
    }

    /// Completes the accesses to a locked target.
    #[inline(always)]
    pub fn flush(&self, rank: Rank) -> Result<()> {
        match self.locked_member(rank)? {
            Some(member) if !member.is_direct && self.site.attached.is_none() => {
                self.settle(rank.0 as u32, Ending::Flush)
            }
            // In a dynamic window, some accesses may have been direct.
            Some(member) if !member.is_direct => {
                fence(SeqCst);
                self.serve_now_and_then();
                self.settle(rank.0 as u32, Ending::Flush)
            }
            _ => {
                fence(SeqCst);
                self.serve_now_and_then();
                Ok(())
            }
        }
    }

    /// Frees the buffers of the accesses to a locked target.
    #[inline(always)]
    pub fn flush_local(&self, rank: Rank) -> Result<()> {
        match self.locked_member(rank)? {
            Some(member) if !member.is_direct => self.settle(rank.0 as u32, Ending::Local),
            _ => {
                self.serve_now_and_then();
                Ok(())
            }
        }
    }

    /// [`flush`](Self::flush) for all locked targets.
    pub fn flush_all(&self) -> Result<()> {
        self.require_any_lock()?;
        fence(SeqCst);
        self.serve_now_and_then();
        self.settle_all(Ending::Flush)
    }

    /// [`flush_local`](Self::flush_local) for all locked targets.
    pub fn flush_local_all(&self) -> Result<()> {
        self.require_any_lock()?;
        self.serve_now_and_then();
        self.settle_all(Ending::Local)
    }

    #[inline(always)]
    fn locked_member(&self, rank: Rank) -> Result<Option<&Member>> {
        match self.members.get(rank.0 as u32 as usize) {
            Some(it) if Epoch::is_passive(&self.epoch) || Epoch::is_passive(&it.epoch) => {
                Ok(Some(it))
            }
            Some(_) => Err(wrong_state(rank, "which is not locked")),
            None if rank == Rank::NULL => Ok(None),
            None => Err(self.no_such_rank(rank)),
        }
    }

    #[inline]
    fn require_any_lock(&self) -> Result<()> {
        if Epoch::is_passive(&self.epoch) || self.epochs.lock().locks > 0 {
            return Ok(());
        }
        Err(out_of_order("no target of the window is locked"))
    }

    #[inline(always)]
    fn lock_of(&self, member: &Member) -> Option<&FairLock> {
        Some(&self.site.controls.at(member.seat?).epochs)
    }

    #[inline(always)]
    fn acquire(&self, member: &Member, kind: LockKind) -> Result<()> {
        let Some(lock) = self.lock_of(member) else { return Ok(()) };
        let ticket = lock.ask(kind);
        if !lock.admits(ticket) {
            self.await_lock(member, || lock.admits(ticket))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn await_lock(&self, member: &Member, is_admitted: impl Fn() -> bool) -> Result<()> {
        let rank = self.members.element_offset(member).expect("it is this window's");
        let awaited = Awaited::Lock(self.process(rank as u32));
        self.await_word(Interest::Unannounced(self.site.comm.lane), awaited, is_admitted)
    }

    #[inline(always)]
    fn release(&self, member: &Member, kind: Option<LockKind>) {
        match self.lock_of(member).zip(kind) {
            Some((lock, kind)) => lock.release(kind),
            None => fence(SeqCst),
        }
    }

    /// Programs spin on a word with these calls, and what they wait for may need this process to
    /// make progress, or to give up its CPU.
    #[inline(always)]
    pub(super) fn serve_now_and_then(&self) {
        // Threads may lose counts, which only puts the turn off.
        let calls = self.quick_calls.load(Relaxed).wrapping_add(1);
        self.quick_calls.store(calls, Relaxed);
        if calls == 0 {
            self.serve_once();
        }
    }

    #[inline(never)]
    pub(super) fn serve_once(&self) {
        self.site.comm.lane.test_unlocked(|| None::<()>);
    }
}

/// Such an epoch keeps its locks, so that nobody who has yet to hear of the death sees half of it.
#[inline(always)]
fn has_lost_accesses(outcome: &Result<()>) -> bool {
    outcome.as_ref().is_err_and(|error| error.class() == ErrorClass::ProcFailed)
}

#[cold]
#[inline(never)]
fn wrong_state(Rank(rank): Rank, complaint: &str) -> Error {
    out_of_order(format!("rank is {rank}, {complaint}"))
}
