//! Waiting: spin, then yield, then sleep, while every lane keeps moving.
#![forbid(unsafe_code)]

use std::time::{Duration, Instant};

use flint_os::Alarm;

use crate::Runtime;
use crate::lane::{Lane, LaneState};

/// About 20 µs of polling. None when ranks outnumber CPUs.
const SPINS: u32 = 768;
/// Waking a sleeper takes some 50 µs, which is 1% of this.
const YIELD_FOR: Duration = Duration::from_millis(5);
/// Among too few CPUs, a waiter that stays runnable takes time from ranks that have work.
const YIELD_FOR_WHEN_CROWDED: Duration = Duration::from_micros(500);
/// Polls of a waiter's own lane for each look at the others.
const POLLS_PER_LOOK: u32 = 16;
/// Polls of a lane that keep it busy or fail a test, for each time that others are taken over.
const POLLS_PER_TAKE_OVER: u32 = 256;

enum Stage {
    Spinning(u32),
    Yielding { until: Instant },
    Sleeping(Alarm<'static>),
}

impl Lane {
    /// Polls this lane, and the others as needed, until `ready` gives a value. It is asked after
    /// each poll, with the lane locked.
    #[inline(always)]
    pub(crate) fn wait_until<T>(&self, mut ready: impl FnMut(&mut LaneState) -> Option<T>) -> T {
        let mut stage = Stage::Spinning(0);
        loop {
            let (moved, value) = self.poll_then(&mut ready);
            match value {
                Some(value) => return value,
                None => self.pause(&mut stage, moved),
            }
        }
    }

    /// Like [`wait_until`](Self::wait_until), but asks before the first poll too. A caller that
    /// polled for each message it takes would draw messages in faster than it takes them.
    #[inline(always)]
    pub(crate) fn look_or_wait<T>(&self, mut ready: impl FnMut(&mut LaneState) -> Option<T>) -> T {
        let found = ready(&mut self.lock());
        found.unwrap_or_else(|| self.wait_until(ready))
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
            self.give_way(moved);
        }
        value
    }

    #[inline(always)]
    fn poll_then<T>(&self, then: impl FnOnce(&mut LaneState) -> T) -> (bool, T) {
        let mut state = self.lock();
        let (moved, value) = (state.poll(), then(&mut state));
        state.own_polls = state.own_polls.wrapping_add(1);
        let polls = state.own_polls;
        drop(state);
        if polls.is_multiple_of(POLLS_PER_TAKE_OVER) {
            self.help_others(Lane::poll_if_unattended);
        }
        (moved | self.call_back_if_due(), value)
    }

    #[cold]
    pub(crate) fn poll_once(&self) {
        self.poll_then(|_| ());
    }

    /// What a call that found nothing owes the other lanes and ranks.
    fn give_way(&self, moved: bool) {
        if !(moved | self.help_others(Lane::poll_if_cheap)) && self.runtime.arena.is_crowded() {
            std::thread::yield_now();
        }
    }

    fn help_others(&self, poll: fn(&Lane) -> bool) -> bool {
        let others = self.runtime.lanes().filter(|lane| !std::ptr::eq(*lane, self));
        others.fold(false, |moved, lane| moved | poll(lane) | lane.call_back_if_due())
    }

    #[inline(always)]
    fn pause(&self, stage: &mut Stage, moved: bool) {
        match stage {
            _ if moved => *stage = Stage::Spinning(0),
            Stage::Spinning(spins) if !spins.is_multiple_of(POLLS_PER_LOOK) => {
                *spins += 1;
                std::hint::spin_loop();
            }
            _ => self.pause_longer(stage),
        }
    }

    #[inline(never)]
    fn pause_longer(&self, stage: &mut Stage) {
        let runtime = self.runtime;
        let moved = match stage {
            Stage::Spinning(spins) => {
                let crowded = runtime.arena.is_crowded();
                *spins += 1;
                if crowded || *spins > SPINS {
                    let span = if crowded { YIELD_FOR_WHEN_CROWDED } else { YIELD_FOR };
                    *stage = Stage::Yielding { until: Instant::now() + span };
                    std::thread::yield_now();
                }
                self.help_others(Lane::poll_if_cheap)
            }
            Stage::Yielding { until } if Instant::now() < *until => {
                self.help_others(Lane::poll_if_unattended) || {
                    std::thread::yield_now();
                    false
                }
            }
            // The caller asks `ready` once more between this and the sleep.
            Stage::Yielding { .. } => {
                *stage = Stage::Sleeping(runtime.doorbell().arm());
                runtime.poll_thoroughly()
            }
            Stage::Sleeping(alarm) => {
                if alarm.sleep() {
                    // The news may be for another thread, so be ready to sleep again at once.
                    *alarm = runtime.doorbell().arm();
                }
                runtime.poll_thoroughly()
            }
        };
        if moved {
            *stage = Stage::Spinning(0);
        }
    }
}

impl Runtime {
    /// Advances all lanes until `ready` gives a value. It is asked with no lane locked, and what it
    /// waits for must ring this process's doorbell.
    pub(crate) fn wait_until<T>(&'static self, ready: impl FnMut() -> Option<T>) -> T {
        self.lane(0).wait_unlocked_until(ready)
    }

    /// Polls every lane whatever that costs, and says whether anything moved.
    pub(crate) fn poll_thoroughly(&'static self) -> bool {
        self.lanes().fold(false, |moved, lane| {
            let has_moved = lane.lock().poll_thoroughly();
            moved | has_moved | lane.call_back_if_due()
        })
    }
}

impl Lane {
    /// Like [`wait_until`](Self::wait_until), for a `ready` that locks lanes itself.
    pub(crate) fn wait_unlocked_until<T>(&self, mut ready: impl FnMut() -> Option<T>) -> T {
        let mut stage = Stage::Spinning(0);
        loop {
            let (moved, ()) = self.poll_then(|_| ());
            match ready() {
                Some(value) => return value,
                None => self.pause(&mut stage, moved),
            }
        }
    }

    /// Like [`test`](Self::test), for a `ready` that locks lanes itself.
    pub(crate) fn test_unlocked<T>(&self, ready: impl FnOnce() -> Option<T>) -> Option<T> {
        let moved = self.poll_then(|_| ()).0 | self.help_others(Lane::poll_if_cheap);
        ready().or_else(|| {
            self.give_way(moved);
            None
        })
    }
}
