//! A lock that costs its usual thread only plain loads and stores.
//!
//! One thread at a time is *favoured*. It enters by raising the flag of its own seat and checking
//! that it is still favoured. Any other thread takes the ordinary lock, withdraws the favour, and
//! waits for that flag to fall. The two sides form Dekker's protocol, with the whole cost of the
//! fence on the visitor. The favour returns to a thread that has had the lock to itself for a while,
//! and withdrawals in quick succession double that while, so a shared lock stays mostly ordinary.
//! A thread that only *visits* never earns the favour, so the usual thread comes back without a fence.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use crate::sync::Ordering::{Acquire, Relaxed, Release};
use crate::sync::{
    AtomicBool, AtomicUsize, back_off, has_heavy_fence, heavy_fence, light_fence, thread_id,
};

/// Threads that can ever be favoured. A seat is never reassigned: its thread may be about to raise
/// the flag on the strength of a favour that is long gone.
const SEATS: usize = 16;
const NOBODY: usize = 0;
const SHORTEST_STREAK: u32 = 64;
const LONGEST_STREAK: u32 = 1 << 20;
/// A withdrawal takes some microseconds, which is little once in this long.
const SELDOM: Duration = Duration::from_millis(1);

/// Mutual exclusion that is nearly free while one thread uses it. Not re-entrant.
pub struct BiasedLock<T> {
    users: Users,
    inside: [AtomicBool; SEATS],
    locked: AtomicBool,
    /// Guarded by `locked`.
    history: UnsafeCell<History>,
    value: UnsafeCell<T>,
}

/// On lines of its own, so that other threads may read it without slowing the lock's user down.
#[derive(Default)]
#[repr(align(128))]
struct Users {
    /// The favoured thread's id, plus its seat in the low bits.
    favoured: AtomicUsize,
    /// The thread that had the lock last. Written with `locked` held.
    last: AtomicUsize,
}

struct History {
    seats: Vec<usize>,
    streak: u32,
    streak_needed: u32,
    withdrawn: Option<Instant>,
}

// SAFETY: the protocol admits one thread at a time to `value`, and `locked` one to `history`.
unsafe impl<T: Send> Sync for BiasedLock<T> {}

/// Access to the value of a [`BiasedLock`].
pub struct BiasedGuard<'a, T> {
    /// Not `&mut T`, which would claim the value for longer than the flag is up.
    value: &'a UnsafeCell<T>,
    flag: &'a AtomicBool,
}

impl<T> BiasedLock<T> {
    /// A lock that favours the first thread to take it.
    pub fn new(value: T) -> Self {
        // Ask now, when the process is least likely to have threads.
        has_heavy_fence();
        let seats = Vec::new();
        Self {
            users: Users::default(),
            inside: Default::default(),
            locked: AtomicBool::default(),
            history: UnsafeCell::new(History {
                seats,
                streak: 0,
                streak_needed: 1,
                withdrawn: None,
            }),
            value: UnsafeCell::new(value),
        }
    }

    /// Waits for the lock.
    #[inline(always)]
    pub fn lock(&self) -> BiasedGuard<'_, T> {
        self.guard(self.enter_first_seat().unwrap_or_else(|| self.enter_slowly()))
    }

    /// Takes the lock only if this thread is the favoured one.
    #[inline(always)]
    pub fn lock_if_favoured(&self) -> Option<BiasedGuard<'_, T>> {
        Some(self.guard(self.enter_first_seat().or_else(|| self.enter_any_seat())?))
    }

    /// Whether this thread was the last to have the lock. Another may be taking it just now.
    #[inline]
    pub fn was_last_held_here(&self) -> bool {
        self.users.last.load(Relaxed) == thread_id()
    }

    /// Takes the lock without earning the favour, unless a thread is seen inside.
    pub fn visit(&self) -> Option<BiasedGuard<'_, T>> {
        self.lock_if_favoured().or_else(|| {
            let favoured = self.users.favoured.load(Relaxed);
            let is_in_use = favoured != NOBODY && self.inside[favoured % SEATS].load(Relaxed);
            (!is_in_use && self.try_lock_ordinary()).then(|| {
                // SAFETY: `locked` is held.
                self.take_over(unsafe { &mut *self.history.get() });
                self.guard(&self.locked)
            })
        })
    }

    /// The caller has entered by raising `flag`.
    #[inline(always)]
    fn guard<'a>(&'a self, flag: &'a AtomicBool) -> BiasedGuard<'a, T> {
        BiasedGuard { value: &self.value, flag }
    }

    /// The first seat has a path of its own, on which the flag's address waits for no load. Where
    /// speculative store bypass is disabled, as on many virtual machines, all later loads would wait.
    #[inline(always)]
    fn enter_first_seat(&self) -> Option<&AtomicBool> {
        let thread = thread_id();
        (self.users.favoured.load(Relaxed) == thread).then(|| self.enter_seat(0, thread))?
    }

    #[cold]
    #[inline(never)]
    fn enter_any_seat(&self) -> Option<&AtomicBool> {
        let favoured = self.users.favoured.load(Relaxed);
        self.enter_seat(favoured ^ thread_id(), favoured)
    }

    #[inline(always)]
    fn enter_seat(&self, seat: usize, favoured: usize) -> Option<&AtomicBool> {
        let flag = self.inside.get(seat).filter(|flag| !flag.load(Relaxed))?;
        flag.store(true, Relaxed);
        // Pairs with the heavy fence in `take_over`.
        light_fence();
        if self.users.favoured.load(Relaxed) == favoured {
            return Some(flag);
        }
        flag.store(false, Release);
        None
    }

    fn try_lock_ordinary(&self) -> bool {
        !self.locked.load(Relaxed)
            && self.locked.compare_exchange(false, true, Acquire, Relaxed).is_ok()
    }

    #[cold]
    #[inline(never)]
    fn enter_slowly(&self) -> &AtomicBool {
        self.enter_any_seat().unwrap_or_else(|| {
            wait_until(|| self.try_lock_ordinary());
            self.settle_favour()
        })
    }

    /// With `locked` held: puts the favoured thread out, and notes this one as the last.
    fn take_over(&self, history: &mut History) {
        let favoured = self.users.favoured.load(Relaxed);
        if favoured != NOBODY {
            self.users.favoured.store(NOBODY, Relaxed);
            heavy_fence();
            // Pairs with the release in the guard's drop.
            wait_until(|| !self.inside[favoured % SEATS].load(Acquire));
            history.note_withdrawal();
        }
        if !self.was_last_held_here() {
            self.users.last.store(thread_id(), Relaxed);
            history.streak = 0;
        }
    }

    /// With `locked` held: takes over, and favours this thread if it has earned that.
    fn settle_favour(&self) -> &AtomicBool {
        // SAFETY: `locked` is held.
        let history = unsafe { &mut *self.history.get() };
        self.take_over(history);
        let thread = thread_id();
        let Some(seat) = history.seat_earned_by(thread) else { return &self.locked };
        // Move over to the seat, so that a thread is inside by one flag only.
        self.inside[seat].store(true, Relaxed);
        self.users.favoured.store(thread | seat, Relaxed);
        self.locked.store(false, Release);
        &self.inside[seat]
    }
}

fn wait_until(mut done: impl FnMut() -> bool) {
    let mut attempt = 0;
    while !done() {
        back_off(attempt);
        attempt = attempt.saturating_add(1);
    }
}

impl History {
    fn note_withdrawal(&mut self) {
        let now = Instant::now();
        let is_frequent = self.withdrawn.replace(now).is_some_and(|then| now - then < SELDOM);
        let doubled = if is_frequent { self.streak_needed * 2 } else { 0 };
        self.streak_needed = doubled.clamp(SHORTEST_STREAK, LONGEST_STREAK);
    }

    fn seat_earned_by(&mut self, thread: usize) -> Option<usize> {
        self.streak = self.streak.saturating_add(1);
        if self.streak < self.streak_needed || !has_heavy_fence() {
            return None;
        }
        if !self.seats.contains(&thread) && self.seats.len() < SEATS {
            self.seats.push(thread);
        }
        self.seats.iter().position(|&seated| seated == thread)
    }
}

impl<T> Deref for BiasedGuard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the flag is up for as long as the guard lives.
        unsafe { &*self.value.get() }
    }
}

impl<T> DerefMut for BiasedGuard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`, and the guard is borrowed exclusively.
        unsafe { &mut *self.value.get() }
    }
}

impl<T> Drop for BiasedGuard<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.flag.store(false, Release);
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn no_increment_is_lost_when_threads_take_over() {
        let lock = BiasedLock::new(0u64);
        std::thread::scope(|scope| {
            for _ in 0..SEATS + 4 {
                scope.spawn(|| (0..200_000).for_each(|_| *lock.lock() += 1));
            }
        });
        assert_eq!(*lock.lock(), (SEATS as u64 + 4) * 200_000);
    }

    #[test]
    fn the_favour_moves_to_the_thread_that_uses_the_lock() {
        let lock = BiasedLock::new(());
        drop(lock.lock());
        assert_eq!(lock.lock_if_favoured().is_some(), has_heavy_fence());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                assert!(!lock.was_last_held_here());
                (0..100).for_each(|_| drop(lock.visit().unwrap()));
                assert!(lock.was_last_held_here() && lock.lock_if_favoured().is_none());
                (0..100).for_each(|_| drop(lock.lock()));
                assert_eq!(lock.lock_if_favoured().is_some(), has_heavy_fence());
            });
        });
        assert!(lock.lock_if_favoured().is_none());
    }
}

#[cfg(all(test, loom))]
mod model {
    use loom::cell::UnsafeCell;
    use loom::sync::Arc;

    use super::*;

    #[test]
    fn hand_over_excludes_and_orders() {
        crate::sync::model(3, || {
            let lock = Arc::new(BiasedLock::new(UnsafeCell::new(0)));
            // SAFETY: the lock is held, and loom fails the model if that does not exclude.
            let add =
                |lock: &BiasedLock<UnsafeCell<u32>>| lock.lock().with_mut(|n| unsafe { *n += 1 });
            let visitor = lock.clone();
            let visitor = loom::thread::spawn(move || (0..2).for_each(|_| add(&visitor)));
            (0..2).for_each(|_| add(&lock));
            visitor.join().unwrap();
            // SAFETY: as above.
            assert_eq!(lock.lock().with(|n| unsafe { *n }), 4);
        });
    }

    #[test]
    fn a_visit_excludes_and_orders() {
        crate::sync::model(3, || {
            let lock = Arc::new(BiasedLock::new(UnsafeCell::new(0)));
            // SAFETY: the lock is held, and loom fails the model if that does not exclude.
            let add = |held: BiasedGuard<UnsafeCell<usize>>| held.with_mut(|n| unsafe { *n += 1 });
            let visitor = lock.clone();
            let visitor = loom::thread::spawn(move || {
                (0..2).filter_map(|_| visitor.visit().map(add)).count()
            });
            (0..2).for_each(|_| add(lock.lock()));
            let visits = visitor.join().unwrap();
            // SAFETY: as above.
            assert_eq!(lock.lock().with(|n| unsafe { *n }), 2 + visits);
        });
    }
}
