//! Sleeping until another thread or process has news.
//!
//! A sleeper arms the bell, looks for news once more, and sleeps. A ringer publishes its news and
//! then looks at the bell. To keep fences off the sender's path, the ringer's look may overtake its
//! own store and miss a sleeper that is just arming. So the first sleep on an alarm is short: that
//! store has landed by its end, and every later ringer sees the armed bell.

use std::time::Duration;

use crate::latch::{Arming, Latch};
use crate::sync::Ordering::SeqCst;
use crate::sync::{fence, futex_wait, futex_wake};

const FIRST_SLEEP: Duration = Duration::from_millis(1);
const LATER_SLEEPS: Duration = Duration::from_millis(500);

/// An event count in one word, which may lie in shared memory.
#[derive(Default)]
#[repr(transparent)]
pub struct Doorbell(Latch);

/// A claim to be woken by any ring after [`Doorbell::arm`].
pub struct Alarm<'a> {
    bell: &'a Doorbell,
    armed: Arming,
    limit: Duration,
}

impl Doorbell {
    /// Call this, look for news, and only then [`Alarm::sleep`].
    pub fn arm(&self) -> Alarm<'_> {
        let armed = self.0.arm();
        fence(SeqCst);
        Alarm { bell: self, armed, limit: FIRST_SLEEP }
    }

    /// Wakes all sleepers. One load when there are none.
    #[inline(always)]
    pub fn ring(&self) {
        if self.0.is_armed() {
            self.wake();
        }
    }

    #[cold]
    fn wake(&self) {
        if self.0.trip() {
            futex_wake(&self.0.0);
        }
    }
}

impl Alarm<'_> {
    /// Sleeps for a bounded time, and says whether the bell has rung. If it has not, look for news
    /// before sleeping again.
    pub fn sleep(&mut self) -> bool {
        self.sleep_at_most(LATER_SLEEPS)
    }

    /// Like [`sleep`](Self::sleep), with a bound of the caller's too.
    pub fn sleep_at_most(&mut self, limit: Duration) -> bool {
        futex_wait(&self.bell.0.0, self.armed.0, self.limit.min(limit));
        self.limit = LATER_SLEEPS;
        !self.bell.0.holds(self.armed)
    }
}

#[cfg(all(test, loom))]
mod model {
    use loom::sync::Arc;

    use super::*;
    use crate::sync::AtomicU32;
    use crate::sync::Ordering::{Relaxed, Release};

    #[test]
    fn no_wake_up_is_lost() {
        crate::sync::model(3, || {
            let shared = Arc::new((Doorbell::default(), AtomicU32::default()));
            let ringer = shared.clone();
            loom::thread::spawn(move || {
                for news in 1..=2 {
                    ringer.1.store(news, Release);
                    ringer.0.ring();
                }
            });
            loop {
                let mut alarm = shared.0.arm();
                if shared.1.load(Relaxed) == 2 {
                    break;
                }
                assert!(alarm.sleep());
            }
        });
    }
}
