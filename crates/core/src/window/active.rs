//! Epochs in which the target takes part: fences, and post, start, complete and wait.
#![forbid(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;

use super::exchange::Ending;
use super::{Epoch, Window, out_of_order};
use crate::stall::Awaited;
use crate::wait::Interest;
use crate::{Error, ErrorClass, Group, Result};

/// About 5 µs, for which a waiter watches only its word.
const DIRECT_SPINS: u32 = 256;

impl Window {
    /// Completes all members' accesses, and opens the next epoch if `has_sequel`. Every member calls this.
    pub fn fence(&self, has_sequel: bool) -> Result<()> {
        self.require_no_epoch()?;
        if has_sequel { Epoch::Fence } else { Epoch::None }.enter(&self.epoch);
        let outcome = self.settle_all(Ending::Flush);
        self.barrier().and(outcome)
    }

    /// Exposes this process's memory to the members in `origins`.
    pub fn post(&self, origins: &Group) -> Result<()> {
        self.ranks_of(origins).try_for_each(|rank| rank.map(drop))?;
        let mut epochs = self.epochs.lock();
        if std::mem::replace(&mut epochs.is_posted, true) {
            return Err(out_of_order("the window has had a post and no wait"));
        }
        epochs.completions = epochs.completions.wrapping_add(origins.size());
        drop(epochs);
        for rank in self.ranks_of(origins).flatten() {
            match self.members[rank as usize].seat {
                Some(seat) => {
                    self.site.controls.posts(seat, self.rank()).raise();
                    self.wake(rank);
                }
                None => self.with_route(rank, |route| route.announce_post()),
            }
        }
        Ok(())
    }

    /// Opens an epoch on the members in `targets`, once each has posted.
    pub fn start(&self, targets: &Group) -> Result<()> {
        let mut epochs = self.epochs.lock();
        self.require_no_access(&epochs)?;
        epochs.targets.clear();
        self.ranks_of(targets).try_for_each(|rank| rank.map(|rank| epochs.targets.push(rank)))?;
        epochs.is_started = true;
        Epoch::None.enter(&self.epoch);
        drop(epochs);
        let controls = &self.site.controls;
        for rank in self.ranks_of(targets).flatten() {
            let (member, posts) =
                (&self.members[rank as usize], controls.posts(controls.own_seat, rank));
            let count = member.starts.load(Relaxed).wrapping_add(1);
            member.starts.store(count, Relaxed);
            let awaited = Awaited::Post(self.process(rank));
            self.await_word(Interest::Lane(self.site.comm.lane), awaited, || {
                posts.has_reached(count)
            })?;
            Epoch::Started.enter(&member.epoch);
        }
        Ok(())
    }

    /// Ends the epoch of [`start`](Self::start), and frees the buffers of its accesses.
    pub fn complete(&self) -> Result<()> {
        let mut epochs = self.epochs.lock();
        if !std::mem::take(&mut epochs.is_started) {
            return Err(out_of_order("the window has had no start"));
        }
        for &rank in &epochs.targets {
            let member = &self.members[rank as usize];
            Epoch::None.enter(&member.epoch);
            match member.seat.filter(|_| member.is_direct) {
                Some(seat) => {
                    self.site.controls.at(seat).completions.raise();
                    self.wake(rank);
                }
                None => self.with_route(rank, |route| route.announce_completion()),
            }
        }
        drop(epochs);
        // Only the target of a dynamic window knows whether an access was inside.
        self.settle_all(if self.site.attached.is_some() { Ending::Flush } else { Ending::Local })
    }

    /// Ends the exposure of [`post`](Self::post), once each origin has completed.
    pub fn wait(&self) -> Result<()> {
        let (count, completions) =
            (self.awaited_completions()?, &self.site.controls.own().completions);
        let outcome =
            self.await_word(Interest::Lane(self.site.comm.lane), Awaited::Completions, || {
                completions.has_reached(count)
            });
        self.epochs.lock().is_posted = false;
        outcome
    }

    /// Does what [`wait`](Self::wait) does if that would not block, and says whether it did.
    pub fn test(&self) -> Result<bool> {
        let (count, completions) =
            (self.awaited_completions()?, &self.site.controls.own().completions);
        let outcome =
            self.site.comm.lane.test_unlocked(|| self.look(completions.has_reached(count)));
        outcome.inspect(|_| self.epochs.lock().is_posted = false).transpose().map(|it| it.is_some())
    }

    fn awaited_completions(&self) -> Result<u32> {
        let epochs = self.epochs.lock();
        epochs
            .is_posted
            .then_some(epochs.completions)
            .ok_or_else(|| out_of_order("the window has had no post"))
    }

    fn ranks_of(&self, group: &Group) -> impl Iterator<Item = Result<u32>> {
        (0..).zip(group.processes()).map(|(index, process): (u32, _)| {
            self.group().rank_of(process).ok_or_else(|| {
                Error::new(
                    ErrorClass::Group,
                    format!("rank {index} of the group is not in the window"),
                )
            })
        })
    }

    /// Tells a near member that one of its counters has risen.
    fn wake(&self, rank: u32) {
        self.site.comm.lane.runtime.arena.doorbell(self.process(rank)).ring();
    }

    pub(super) fn process(&self, rank: u32) -> u32 {
        self.group().process(rank).expect("it is a member")
    }

    /// Waits for a word of the controls.
    #[inline(never)]
    pub(super) fn await_word(
        &self,
        interest: Interest<'_>,
        awaited: Awaited<'_>,
        is_ready: impl Fn() -> bool,
    ) -> Result<()> {
        let runtime = self.site.comm.lane.runtime;
        let spins = if self.number.is_some() { 0 } else { runtime.room().share(DIRECT_SPINS) };
        for _ in 0..=spins {
            if is_ready() {
                return Ok(());
            }
            std::hint::spin_loop();
        }
        runtime.await_with(interest, &awaited, || self.look(is_ready()))
    }

    /// How a wait for another member ends, if it does.
    fn look(&self, is_ready: bool) -> Option<Result<()>> {
        if is_ready { Some(Ok(())) } else { self.require_living().err().map(Err) }
    }
}
