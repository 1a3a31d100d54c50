//! The bells of one process: one for each lane, and one for all other news.
//!
//! A lane is *stirring*, or else *at rest*: its bell is armed, and it has nothing to do until that
//! rings. Only stirring lanes need looking at. A ring that finds the bell armed makes the lane stir,
//! and wakes the threads that sleep on that lane, and the *sentries*, which look after the lanes
//! that nobody else does. A lane whose thread is awake has its bell disarmed, so a ring is one load.
//!
//! As with a [`Doorbell`](crate::Doorbell), a ringer may miss a bell that is just being armed. So
//! look for news once more, [`SETTLING`] after the arming, before relying on it.

#[cfg(all(test, loom))]
mod model;

use std::time::Duration;

use crate::latch::{Arming, Latch};
use crate::sync::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use crate::sync::{AtomicBool, AtomicU32, AtomicU64, fence, futex_wait_for, futex_wake_some};

/// Far longer than any store takes to become visible.
pub const SETTLING: Duration = Duration::from_micros(250);

/// Sleepers share one futex, on which each listens to some of 32 bits. Lanes share all but this one.
const SENTRIES: u32 = 1 << 31;
const EVERYONE: u32 = u32::MAX;

/// Zero bytes are a valid one, so it may lie in shared memory.
#[repr(C, align(128))]
pub struct Switchboard {
    lanes: [Latch; Self::LANES],
    stirring: [AtomicU64; Self::LANES / 64],
    general: Latch,
    /// The futex. Rises with each wake-up.
    wakes: AtomicU32,
    sleepers: AtomicU32,
    /// Whether one of the sleepers has the duty of a sentry.
    has_sentry: AtomicBool,
}

// SAFETY: `repr(C)` atomics only.
unsafe impl crate::Shared for Switchboard {}

/// The bell of one lane.
#[derive(Clone, Copy)]
pub struct LaneBell<'a> {
    latch: &'a Latch,
    board: &'a Switchboard,
    lane: usize,
}

/// A thread that is about to sleep, or is between sleeps.
pub struct Sleeper<'a> {
    board: &'a Switchboard,
    hears: u32,
    has_duty: bool,
    wakes: u32,
}

impl Switchboard {
    /// The most lanes.
    pub const LANES: usize = 2048;

    /// The bell of a lane.
    pub fn lane(&self, lane: usize) -> LaneBell<'_> {
        LaneBell { latch: &self.lanes[lane], board: self, lane }
    }

    /// Wakes all sleepers. One load when there are none.
    #[inline(always)]
    pub fn ring(&self) {
        if self.general.is_armed() {
            self.wake_all();
        }
    }

    #[cold]
    fn wake_all(&self) {
        if self.general.trip() {
            self.wake(EVERYONE, u32::MAX);
        }
    }

    fn wake(&self, listeners: u32, most: u32) {
        // Pairs with the fence in `Sleeper::arm`: a sleeper is counted, or it sees the news.
        fence(SeqCst);
        if self.sleepers.load(Relaxed) > 0 {
            self.wakes.fetch_add(1, Release);
            futex_wake_some(&self.wakes, listeners, most);
        }
    }

    /// The first stirring lane in `from..end`.
    #[inline]
    pub fn next_stirring(&self, mut from: usize, end: usize) -> Option<usize> {
        while from < end {
            match self.stirring[from / 64].load(Acquire) >> (from % 64) {
                0 => from = (from | 63) + 1,
                bits => return Some(from + bits.trailing_zeros() as usize).filter(|&it| it < end),
            }
        }
        None
    }

    /// Counts the caller among the sleepers. It hears the general bell, and that of `lane`.
    pub fn sleeper(&self, lane: Option<usize>) -> Sleeper<'_> {
        self.sleepers.fetch_add(1, Relaxed);
        // Only a general ring, or the search for a sentry, has the bit before `SENTRIES`.
        Sleeper {
            board: self,
            hears: lane.map_or(SENTRIES >> 1, bit_of),
            has_duty: false,
            wakes: 0,
        }
    }
}

fn bit_of(lane: usize) -> u32 {
    1 << (lane % 30)
}

impl LaneBell<'_> {
    /// Tells of news on the lane. One load unless the bell is armed.
    #[inline(always)]
    pub fn ring(&self) {
        if self.latch.is_armed() {
            self.trip();
        }
    }

    #[cold]
    #[inline(never)]
    fn trip(&self) {
        if self.latch.trip() {
            self.stir();
        }
    }

    /// Makes the lane stir, whether or not its bell is armed.
    pub fn stir(&self) {
        self.mark();
        self.board.wake(bit_of(self.lane) | SENTRIES, u32::MAX);
    }

    /// Like [`stir`](Self::stir), but wakes nobody.
    pub fn mark(&self) {
        self.board.stirring[self.lane / 64].fetch_or(1 << (self.lane % 64), AcqRel);
    }

    /// Call this, and then look for news.
    pub fn arm(&self) -> Arming {
        let arming = self.latch.arm();
        fence(SeqCst);
        arming
    }

    /// Whether the bell has not rung since that arming.
    pub fn holds(&self, arming: Arming) -> bool {
        self.latch.holds(arming)
    }

    /// Puts the lane to rest, unless the bell has rung. A look since `arming` has found nothing to do.
    pub fn rest(&self, arming: Arming) {
        // If this undoes a ringer's `mark`, it acquires that ringer's trip.
        self.board.stirring[self.lane / 64].fetch_and(!(1 << (self.lane % 64)), AcqRel);
        if !self.holds(arming) {
            self.stir();
        }
    }
}

impl Sleeper<'_> {
    /// Call this, arm the lanes' bells, look for news, and only then [`sleep`](Self::sleep).
    pub fn arm(&mut self) -> Arming {
        self.wakes = self.board.wakes.load(Acquire);
        let arming = self.board.general.arm();
        fence(SeqCst);
        if !self.has_duty && !self.board.has_sentry.load(Relaxed) {
            self.has_duty = !self.board.has_sentry.swap(true, Relaxed);
        }
        if self.has_duty {
            self.volunteer();
        }
        arming
    }

    /// Like [`arm`](Self::arm), for a thread that looks after its own lane only. It is dropped after
    /// each sleep, which passes on a wake-up that was meant to find a sentry.
    pub fn listen(&mut self) {
        self.wakes = self.board.wakes.load(Acquire);
        fence(SeqCst);
    }

    /// Makes this a sentry, beside the one that has the duty.
    pub fn volunteer(&mut self) {
        self.hears |= SENTRIES;
    }

    /// Whether this thread must look after all stirring lanes. It hears every lane's bell.
    pub fn is_sentry(&self) -> bool {
        self.hears & SENTRIES != 0
    }

    /// Sleeps until a bell that it hears has rung since [`arm`](Self::arm), `limit` has passed, or
    /// less long.
    pub fn sleep(&self, limit: Duration) {
        futex_wait_for(&self.board.wakes, self.wakes, self.hears, limit);
    }
}

impl Drop for Sleeper<'_> {
    fn drop(&mut self) {
        self.board.sleepers.fetch_sub(1, Relaxed);
        if self.has_duty {
            // Not a store, which loom would not order after a rival's failed swap.
            self.board.has_sentry.swap(false, Relaxed);
        }
        // This thread may be the very one that was woken to take the duty over.
        fence(SeqCst);
        if !self.board.has_sentry.load(Relaxed) {
            self.board.wake(EVERYONE, 1);
        }
    }
}
