//! Waiting: spin, then yield, then [`sleep`], while every lane keeps moving.
//!
//! A waiter polls its own lane, and now and then looks at the others: see [`help`].
#![forbid(unsafe_code)]

mod help;
mod sleep;

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub(crate) use self::help::{Attention, Patrol};
use self::sleep::Sleep;
use crate::Runtime;
use crate::lane::{Lane, LaneState};
use crate::stall::{self, Awaited, Vigil};

/// About 20 µs of polling.
const SPINS: u32 = 768;
/// Waking a sleeper takes some 50 µs, which is 1% of this.
const YIELD_FOR: Duration = Duration::from_millis(5);
/// Among too few CPUs, a waiter that stays runnable takes time from threads that have work.
const YIELD_FOR_WHEN_CROWDED: Duration = Duration::from_micros(500);
/// Fruitless polls of a waiter's own lane for each look at the others.
const POLLS_PER_LOOK: u32 = 16;
/// After a look that has helped, so many follow at once: the next request is often on its way.
const LOOKS_AFTER_HELP: u32 = 64;
/// Polls of a lane for each look at the others, however busy they keep it.
const POLLS_PER_PATROL: u32 = 256;

/// What a wait is for, which decides what must end its sleep.
#[derive(Clone, Copy)]
pub(crate) enum Interest<'a> {
    /// What polls of this lane bring, or what rings a bell.
    Lane(&'a Lane),
    /// The same, of any lane. The waiter polls this one as its own.
    AnyLane(Option<&'a Lane>),
    /// That too, and what only asking brings about. The waiter never sleeps.
    Unannounced(&'a Lane),
    /// Only what rings the general bell. The waiter is there to help, and to run this lane's hooks.
    Helping(Option<&'a Lane>),
}

/// Whether a waiter has a CPU to itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Room {
    Own,
    /// Other threads of this process have yielded it.
    Shared,
    /// Ranks outnumber CPUs.
    Crowded,
}

/// How many of the process's waiters are runnable, and have offered their CPU to others.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Yielders(AtomicU32);

enum Stage<'a> {
    Spinning(u32),
    Helping(u32),
    Yielding { until: Instant, vigil: Vigil, _counted: [Option<Counted<'a>>; 2] },
    Sleeping(Sleep<'a>),
}

/// Counts its holder for as long as it lives.
struct Counted<'a>(&'a AtomicU32);

impl Lane {
    /// Polls this lane, and the others as needed, until `ready` gives a value. It is asked after
    /// each poll, with the lane locked.
    #[inline(always)]
    pub(crate) fn wait_until<T>(
        &self,
        awaited: Awaited<'_>,
        mut ready: impl FnMut(&mut LaneState) -> Option<T>,
    ) -> T {
        let mut stage = Stage::Spinning(0);
        loop {
            let (moved, value) = self.poll_then(&mut ready);
            match value {
                Some(value) => return value,
                None => stage.pause(self.runtime, Interest::Lane(self), &awaited, moved),
            }
        }
    }

    /// Like [`wait_until`](Self::wait_until), but asks before the first poll too. A caller that
    /// polled for each message it takes would draw messages in faster than it takes them.
    #[inline(always)]
    pub(crate) fn look_or_wait<T>(&self, ready: impl FnMut(&mut LaneState) -> Option<T>) -> T {
        self.look_or_await(Awaited::Unnamed, ready)
    }

    /// Like [`look_or_wait`](Self::look_or_wait), for something that a report can name.
    #[inline(always)]
    pub(crate) fn look_or_await<T>(
        &self,
        awaited: Awaited<'_>,
        mut ready: impl FnMut(&mut LaneState) -> Option<T>,
    ) -> T {
        let found = ready(&mut self.lock());
        found.unwrap_or_else(|| self.wait_until(awaited, ready))
    }

    /// Like [`wait_until`](Self::wait_until), for a `ready` that locks any lanes itself.
    pub(crate) fn wait_unlocked_until<T>(&self, ready: impl FnMut() -> Option<T>) -> T {
        self.runtime.wait_with(Interest::AnyLane(Some(self)), ready)
    }

    /// One round of [`look_or_wait`](Self::look_or_wait), for calls that must not block.
    #[inline(always)]
    pub(crate) fn test<T>(&self, mut ready: impl FnMut(&mut LaneState) -> Option<T>) -> Option<T> {
        // Programs test and probe just to make progress, so only a lane that is behind skips the poll.
        if let Some(value) = Some(self.lock())
            .filter(|state| state.is_behind())
            .and_then(|mut state| ready(&mut state))
        {
            return Some(value);
        }
        let (moved, value) = self.poll_then(ready);
        if value.is_none() {
            self.give_way(moved | self.look_around());
        }
        value
    }

    /// Like [`test`](Self::test), for a `ready` that locks lanes itself.
    pub(crate) fn test_unlocked<T>(&self, ready: impl FnOnce() -> Option<T>) -> Option<T> {
        let moved = self.poll_then(|_| ()).0 | self.look_around();
        ready().or_else(|| {
            self.give_way(moved);
            None
        })
    }

    #[inline(always)]
    fn poll_then<T>(&self, then: impl FnOnce(&mut LaneState) -> T) -> (bool, T) {
        let mut state = self.lock();
        let (moved, value) = (state.poll(), then(&mut state));
        let polls = self.attention().count_poll();
        drop(state);
        if polls.is_multiple_of(POLLS_PER_PATROL) {
            self.look_further();
        }
        (moved | self.call_back_if_due(), value)
    }

    #[cold]
    pub(crate) fn poll_once(&self) {
        self.poll_then(|_| ());
    }

    #[inline(never)]
    fn look_around(&self) -> bool {
        Interest::Lane(self).look_around(self.runtime)
    }

    #[cold]
    fn look_further(&self) {
        self.look_around();
        self.runtime.patrol_if_due(Some(self));
        stall::answer_if_asked();
    }

    /// What a call that found nothing owes to others who need its CPU.
    fn give_way(&self, moved: bool) {
        let must_yield = match self.runtime.room() {
            Room::Own => false,
            Room::Shared => self.attention().polls().is_multiple_of(Room::Shared.share(SPINS)),
            Room::Crowded => true,
        };
        if must_yield && !moved {
            std::thread::yield_now();
        }
    }
}

impl Runtime {
    /// Advances all lanes until `ready` gives a value. It is asked with no lane locked, and what it
    /// waits for must come from a poll or ring this process's doorbell.
    pub(crate) fn wait_until<T>(&'static self, ready: impl FnMut() -> Option<T>) -> T {
        self.wait_with(Interest::AnyLane(None), ready)
    }

    /// Like [`wait_until`](Self::wait_until), for any interest.
    pub(crate) fn wait_with<T>(
        &'static self,
        interest: Interest<'_>,
        ready: impl FnMut() -> Option<T>,
    ) -> T {
        let is_unannounced = matches!(interest, Interest::Unannounced(_));
        self.await_with(
            interest,
            if is_unannounced { &Awaited::Unannounced } else { &Awaited::Unnamed },
            ready,
        )
    }

    /// Like [`wait_with`](Self::wait_with), for something that only another rank can bring about.
    pub(crate) fn await_with<T>(
        &'static self,
        interest: Interest<'_>,
        awaited: &Awaited<'_>,
        mut ready: impl FnMut() -> Option<T>,
    ) -> T {
        let mut stage = Stage::Spinning(0);
        loop {
            let moved = match interest.own_lane() {
                Some(lane) => lane.poll_then(|_| ()).0,
                None => interest.look_around(self),
            };
            match ready() {
                Some(value) => return value,
                None => stage.pause(self, interest, awaited, moved),
            }
        }
    }

    /// Polls every lane that may have work, whatever that costs, and says whether anything moved.
    pub(crate) fn poll_thoroughly(&'static self) -> bool {
        self.stirring_lanes(0).fold(false, |moved, lane| {
            let has_moved = lane.lock().poll_thoroughly();
            moved | has_moved | lane.call_back_if_due()
        })
    }

    #[inline]
    pub(crate) fn room(&self) -> Room {
        match self.arena.cpus_per_rank() {
            0 => Room::Crowded,
            cpus if self.yielders.0.load(Relaxed) >= cpus => Room::Shared,
            _ => Room::Own,
        }
    }
}

impl Room {
    /// How many of `spins` to do before a yield. On a shared CPU they take about as long as a switch
    /// of threads. With none, two ranks would never keep the threads that talk running together.
    #[inline]
    pub(crate) fn share(self, spins: u32) -> u32 {
        match self {
            Self::Own => spins,
            Self::Shared => spins.min(48),
            Self::Crowded => 0,
        }
    }
}

impl<'a> Interest<'a> {
    #[inline(always)]
    fn own_lane(self) -> Option<&'a Lane> {
        match self {
            Self::Lane(lane) | Self::Unannounced(lane) => Some(lane),
            Self::AnyLane(lane) => lane,
            Self::Helping(_) => None,
        }
    }

    /// The lane whose hooks the waiter runs, beside the process's.
    #[inline(always)]
    fn hooked_lane(self) -> Option<&'a Lane> {
        if let Self::Helping(lane) = self { lane } else { self.own_lane() }
    }

    /// Does what is cheap or due beyond the own lane, and says whether anything moved.
    #[inline(always)]
    fn look_around(self, runtime: &'static Runtime) -> bool {
        runtime.run_hooks(self.hooked_lane()) | runtime.help(self.own_lane())
    }
}

impl<'a> Stage<'a> {
    #[inline(always)]
    fn pause(
        &mut self,
        runtime: &'static Runtime,
        interest: Interest<'a>,
        awaited: &Awaited<'_>,
        moved: bool,
    ) {
        match self {
            Self::Spinning(spins) if moved => *spins = 0,
            Self::Spinning(spins) if !spins.is_multiple_of(POLLS_PER_LOOK) => {
                *spins += 1;
                std::hint::spin_loop();
            }
            _ => self.pause_longer(runtime, interest, awaited, moved),
        }
    }

    #[inline(never)]
    fn pause_longer(
        &mut self,
        runtime: &'static Runtime,
        interest: Interest<'a>,
        awaited: &Awaited<'_>,
        moved: bool,
    ) {
        let attend = || interest.own_lane().map(|lane| Counted::new(&lane.attention().waiters));
        let has_helped = !moved
            && match self {
                Self::Helping(looks) => {
                    *looks += 1;
                    if *looks > runtime.room().share(LOOKS_AFTER_HELP) {
                        *self = Self::Spinning(0);
                    }
                    interest.look_around(runtime)
                }
                Self::Spinning(spins) => {
                    let (moved, room) = (interest.look_around(runtime), runtime.room());
                    *spins += 1;
                    if !moved && *spins > room.share(SPINS) {
                        let span =
                            if room == Room::Own { YIELD_FOR } else { YIELD_FOR_WHEN_CROWDED };
                        let _counted = [attend(), Some(Counted::new(&runtime.yielders.0))];
                        let now = Instant::now();
                        *self =
                            Self::Yielding { until: now + span, vigil: Vigil::new(now), _counted };
                        std::thread::yield_now();
                    }
                    moved
                }
                Self::Yielding { until, vigil, .. }
                    if matches!(interest, Interest::Unannounced(_)) || Instant::now() < *until =>
                {
                    if matches!(interest, Interest::Unannounced(_)) {
                        vigil.keep(awaited);
                    }
                    interest.look_around(runtime) || {
                        std::thread::yield_now();
                        false
                    }
                }
                // The caller asks `ready` once more between each preparation and its sleep.
                Self::Yielding { .. } => {
                    let mut sleep = Sleep::new(runtime, interest, attend());
                    let moved = sleep.prepare();
                    *self = Self::Sleeping(sleep);
                    moved
                }
                Self::Sleeping(sleep) => {
                    sleep.sleep(awaited);
                    sleep.prepare()
                }
            };
        if moved {
            *self = Self::Spinning(0);
        } else if has_helped {
            *self = Self::Helping(0);
        }
    }
}

impl<'a> Counted<'a> {
    fn new(count: &'a AtomicU32) -> Self {
        count.fetch_add(1, Relaxed);
        Self(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}
