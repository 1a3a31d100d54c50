//! The last stage of a wait.
//!
//! A sleeper arms its own lane's bell, and leaves the other lanes to the sentry, which is one of the
//! sleepers. The sentry naps while another thread is at work on a lane, since that thread may leave
//! at any time, and sleeps for long once every lane's bell is armed.

use std::time::{Duration, Instant};

use flint_os::{SETTLING, Sleeper};

use super::help::Armed;
use super::{Counted, Interest};
use crate::Runtime;
use crate::lane::Lane;
use crate::stall::{Awaited, Vigil};

const LONG_SLEEP: Duration = Duration::from_millis(500);
/// Naps double up to this, for a sentry whose own news will ring a bell.
const LONGEST_NAP: Duration = Duration::from_millis(4);
/// And up to this, when a nap may delay the waiter's own news.
const SHORT_NAP: Duration = Duration::from_millis(1);
/// After so many rings in quick succession for other threads, a sleeper naps with its bell disarmed.
const MOST_RINGS_IN_VAIN: u32 = 4;

pub(super) struct Sleep<'a> {
    runtime: &'static Runtime,
    interest: Interest<'a>,
    sleeper: Sleeper<'static>,
    general: Option<Armed>,
    own: Option<Armed>,
    /// When the last sleep was prepared.
    prepared: Instant,
    rings_in_vain: u32,
    next_nap: Duration,
    limit: Duration,
    vigil: Vigil,
    _counted: Option<Counted<'a>>,
}

impl<'a> Sleep<'a> {
    pub fn new(
        runtime: &'static Runtime,
        interest: Interest<'a>,
        counted: Option<Counted<'a>>,
    ) -> Self {
        let mut sleeper = runtime.doorbell().sleeper(interest.own_lane().map(|lane| lane.index));
        if matches!(interest, Interest::AnyLane(_)) {
            sleeper.volunteer();
        }
        let now = Instant::now();
        Self {
            runtime,
            interest,
            sleeper,
            general: None,
            own: None,
            prepared: now,
            rings_in_vain: 0,
            next_nap: SETTLING,
            limit: Duration::ZERO,
            vigil: Vigil::new(now),
            _counted: counted,
        }
    }

    pub fn sleep(&mut self, awaited: &Awaited<'_>) {
        let limit = self.limit.min(self.vigil.keep(awaited));
        crate::network::hand_over();
        self.sleeper.sleep(limit);
    }

    /// Arms the bells and looks for news. Says whether anything moved.
    pub fn prepare(&mut self) -> bool {
        let (runtime, interest, now) = (self.runtime, self.interest, Instant::now());
        let is_settled = Armed::renew(&mut self.general, self.sleeper.arm(), now);
        self.limit = if is_settled { LONG_SLEEP } else { SETTLING };
        let mut moved = interest.own_lane().is_some_and(|lane| self.watch_own(lane, now));
        self.prepared = now;

        moved |= runtime.run_hooks(interest.hooked_lane());
        let report =
            self.sleeper.is_sentry().then(|| runtime.patrol_before_sleep(interest.own_lane()));
        let report = report.unwrap_or_default();
        let longest_nap = match interest {
            Interest::Helping(_) if report.needs_watching => SETTLING,
            _ if runtime.has_hooks(interest.hooked_lane()) => SHORT_NAP,
            _ if !report.needs_watching => {
                self.next_nap = SETTLING;
                return moved | report.moved;
            }
            Interest::Lane(_) => LONGEST_NAP,
            _ => SHORT_NAP,
        };
        self.limit = self.limit.min(self.next_nap).min(longest_nap);
        self.next_nap = longest_nap.min(2 * self.next_nap);
        moved | report.moved
    }

    fn watch_own(&mut self, lane: &Lane, now: Instant) -> bool {
        if self.own.take_if(|own| !lane.bell.holds(own.arming)).is_some() {
            let is_soon = now - self.prepared < SETTLING;
            self.rings_in_vain = if is_soon { self.rings_in_vain + 1 } else { 0 };
            if self.rings_in_vain >= MOST_RINGS_IN_VAIN {
                self.limit = self.limit.min(SHORT_NAP);
                return false;
            }
        }
        let arming = lane.bell.arm();
        let is_settled = Armed::renew(&mut self.own, arming, now);
        let mut state = lane.lock();
        let moved = state.poll_thoroughly();
        if !is_settled {
            self.limit = SETTLING;
        } else if !moved && state.is_quiet() {
            lane.bell.rest(arming);
        }
        drop(state);
        moved | lane.call_back_if_due()
    }
}
