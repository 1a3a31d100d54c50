//! The words by which the members on one host synchronise. A far member's part is played by the
//! exchange of the member that it addresses.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

use flint_os::sync::back_off;
use flint_os::{Mapping, Shared};

use super::listing::Listing;

/// Processors fetch lines in pairs.
pub(super) const SPACING: usize = 128;

/// How long a [`Guest`] lets earlier exclusive holders go first.
const PATIENCE: Duration = Duration::from_millis(20);
/// In a lock's gate, while it has an exclusive holder.
const SHUT: u32 = 1 << 31;

/// Whom a lock on a target keeps out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockKind {
    /// Exclusive holders.
    Shared,
    /// Everyone.
    Exclusive,
}

/// The lock of passive epochs, which is granted in the order of asking. Both words count exclusive
/// holders in the low half, and shared ones in the high half.
#[repr(C, align(128))]
pub(super) struct FairLock {
    asked: AtomicU64,
    released: AtomicU64,
    /// Counts the guests, beside [`SHUT`]. It is unused unless the window has far members.
    gate: AtomicU32,
    has_gate: AtomicBool,
}

/// A far origin that has locked all targets, and asks for each lock on first use. Such origins take
/// their locks in any order, so in the queues they could wait for each other, through exclusive
/// holders that wait for them. A guest shares the lock without a ticket, and in the end overtakes.
pub(super) struct Guest {
    /// The exclusive holders that had asked when it came.
    earlier: u32,
    /// When it stops waiting for those, unless it has been counted.
    deadline: Option<Instant>,
}

/// A place in the queue of a [`FairLock`]. Its holder must take its turn, and release it.
#[derive(Clone, Copy)]
pub(super) struct Ticket(u64, LockKind);

/// The lock of updates. Its holder waits for nothing.
#[repr(C, align(128))]
pub(super) struct SpinLock(AtomicU32);

/// Only rises, and wraps.
#[repr(transparent)]
pub(super) struct Counter(AtomicU32);

/// One member's words. Behind them lies a [`Counter`] of each member's posts to this one.
#[repr(C)]
pub(super) struct Control {
    pub epochs: FairLock,
    pub updates: SpinLock,
    /// Of the access epochs that were aimed at this member.
    pub completions: Counter,
    pub listing: Listing,
}

// SAFETY: `repr(C)` atomics only.
unsafe impl Shared for Control {}
// SAFETY: an atomic.
unsafe impl Shared for Counter {}

/// A [`Control`] for each member on this host, at the start of a mapping.
pub(super) struct Controls {
    mapping: Mapping,
    stride: usize,
    pub own_seat: u32,
}

impl Controls {
    /// The bytes for each seat in a window of `size` members.
    pub fn stride(size: u32) -> usize {
        size_of::<Control>() + (size as usize * size_of::<Counter>()).next_multiple_of(SPACING)
    }

    pub fn new(mapping: Mapping, size: u32, own_seat: u32) -> Self {
        Self { mapping, stride: Self::stride(size), own_seat }
    }

    #[inline(always)]
    pub fn at(&self, seat: u32) -> &Control {
        self.mapping.get(seat as usize * self.stride)
    }

    #[inline(always)]
    pub fn own(&self) -> &Control {
        self.at(self.own_seat)
    }

    /// The posts of `rank` to the member at `seat`.
    #[inline]
    pub fn posts(&self, seat: u32, rank: u32) -> &Counter {
        let row = seat as usize * self.stride + size_of::<Control>();
        self.mapping.get(row + rank as usize * size_of::<Counter>())
    }
}

impl LockKind {
    #[inline(always)]
    fn step(self) -> u64 {
        if self == Self::Shared { 1 << 32 } else { 1 }
    }
}

impl FairLock {
    #[inline(always)]
    pub fn ask(&self, kind: LockKind) -> Ticket {
        Ticket(self.asked.fetch_add(kind.step(), AcqRel), kind)
    }

    /// Takes the lock if all are gone who asked earlier and keep this holder out, and says so.
    #[inline(always)]
    pub fn admits(&self, Ticket(before, kind): Ticket) -> bool {
        // These pair with `release` and `see_off`.
        let released = self.released.load(Acquire);
        let shut = || self.gate.compare_exchange(0, SHUT, Acquire, Relaxed).is_ok();
        match kind {
            LockKind::Shared => released as u32 == before as u32,
            LockKind::Exclusive => released == before && (!self.has_gate.load(Relaxed) || shut()),
        }
    }

    #[inline(always)]
    pub fn release(&self, kind: LockKind) {
        if kind == LockKind::Exclusive && self.has_gate.load(Relaxed) {
            self.gate.fetch_sub(SHUT, Release);
        }
        self.released.fetch_add(kind.step(), AcqRel);
    }

    /// The owner calls this before any member has the window.
    pub fn expect_guests(&self) {
        self.has_gate.store(true, Relaxed);
    }

    /// A guest that must be admitted, and then seen off.
    pub fn greet(&self) -> Guest {
        Guest {
            earlier: self.asked.load(Relaxed) as u32,
            deadline: Some(Instant::now() + PATIENCE),
        }
    }

    /// Like [`admits`](Self::admits).
    pub fn admits_guest(&self, guest: &mut Guest) -> bool {
        let are_gone = (self.released.load(Relaxed) as u32).wrapping_sub(guest.earlier) as i32 >= 0;
        if guest.deadline.take_if(|deadline| are_gone || Instant::now() >= *deadline).is_some() {
            self.gate.fetch_add(1, Relaxed);
        }
        // Pairs with `release`. The gate cannot be shut again while the guest is counted.
        guest.deadline.is_none() && self.gate.load(Acquire) & SHUT == 0
    }

    pub fn see_off(&self) {
        self.gate.fetch_sub(1, Release);
    }
}

impl SpinLock {
    #[inline(always)]
    pub fn hold<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.0.swap(1, Acquire) != 0 {
            self.contend();
        }
        let result = work();
        self.0.store(0, Release);
        result
    }

    #[cold]
    fn contend(&self) {
        let mut attempt = 0;
        while self.0.load(Relaxed) != 0 || self.0.swap(1, Acquire) != 0 {
            back_off(attempt);
            attempt = attempt.saturating_add(1);
        }
    }
}

impl Counter {
    /// Publishes all earlier accesses.
    #[inline]
    pub fn raise(&self) {
        self.0.fetch_add(1, AcqRel);
    }

    #[inline]
    pub fn has_reached(&self, count: u32) -> bool {
        self.0.load(Acquire).wrapping_sub(count) as i32 >= 0
    }
}
