//! Advancing the lanes that nobody waits on.
//!
//! Only stirring lanes need that: see [`Switchboard`](flint_os::Switchboard). A waiter polls those
//! that it was the last to use, which disturbs nobody. The rest are left to the patrol, which one
//! waiter at a time makes at intervals. It takes over a lane whose thread has stayed away, and puts
//! a lane with nothing to do to rest.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use flint_os::{Arming, SETTLING};

use crate::Runtime;
use crate::lane::Lane;
use crate::runtime::locked;

const LANES_PER_LOOK: usize = 8;
const BETWEEN_PATROLS: Duration = Duration::from_micros(50);
/// A patrol that has many lanes to see comes so much less often, for each of them.
const BETWEEN_PATROLS_PER_LANE: Duration = Duration::from_micros(2);
/// How long a lane's thread may stay away. Take-overs that find nothing lengthen it.
const LEAST_PATIENCE: Duration = Duration::from_micros(50);
const MOST_PATIENCE: Duration = Duration::from_micros(3200);
/// A thread that waits on the lane is only without a CPU or asleep, unless it is in a callback.
const PATIENCE_WITH_WAITER: Duration = Duration::from_millis(100);
/// Every lane is seen this often, even at rest.
const SWEEP: Duration = Duration::from_secs(4);

/// How other threads tell that a lane's own threads are at work.
#[derive(Default)]
pub(crate) struct Attention {
    /// Polls by the lane's own waits and tests. Written under its lock, like the next.
    polls: AtomicU32,
    /// Calls that watched the lane without a poll.
    shortcuts: AtomicU8,
    /// The threads that wait on the lane, and have ceased to spin.
    pub(super) waiters: AtomicU32,
    /// Where their next look at the others starts.
    next_look: AtomicUsize,
}

#[repr(align(128))]
pub(crate) struct Patrol {
    origin: Instant,
    /// When the next is due, in nanoseconds since `origin`.
    due: AtomicU64,
    /// Like [`Attention::next_look`], for waiters with no lane.
    next_look: AtomicUsize,
    notes: Mutex<Notes>,
}

struct Notes {
    lanes: Vec<Watch>,
    swept_at: Instant,
    next_swept: usize,
}

/// What the patrol knows of one lane.
struct Watch {
    activity: u32,
    /// When the activity was first seen.
    since: Instant,
    patience: Duration,
    armed: Option<Armed>,
}

/// An arming, and when it was first seen.
#[derive(Clone, Copy)]
pub(super) struct Armed {
    pub arming: Arming,
    since: Instant,
}

/// What a patrol has found.
#[derive(Default)]
pub(super) struct Report {
    pub moved: bool,
    /// Whether a lane may come to need help without any bell ringing.
    pub needs_watching: bool,
}

impl Attention {
    #[inline(always)]
    pub(super) fn polls(&self) -> u32 {
        self.polls.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn count_poll(&self) -> u32 {
        let polls = self.polls().wrapping_add(1);
        self.polls.store(polls, Relaxed);
        polls
    }

    #[inline(always)]
    pub fn note_shortcuts(&self, count: u8) {
        self.shortcuts.store(count, Relaxed);
    }

    /// Sends do not count: a thread that only sends never polls.
    fn activity(&self) -> u32 {
        self.polls() << 8 | u32::from(self.shortcuts.load(Relaxed))
    }

    pub fn has_waiter(&self) -> bool {
        self.waiters.load(Relaxed) > 0
    }
}

impl Default for Patrol {
    fn default() -> Self {
        let origin = Instant::now();
        let notes = Notes { lanes: Vec::new(), swept_at: origin, next_swept: 0 };
        Self { origin, due: 0.into(), next_look: 0.into(), notes: notes.into() }
    }
}

impl Patrol {
    fn nanoseconds(&self, time: Instant) -> u64 {
        (time - self.origin).as_nanos() as u64
    }
}

impl Armed {
    /// Notes the present arming, and says whether every ringer has had time to see it.
    pub fn renew(known: &mut Option<Self>, arming: Arming, now: Instant) -> bool {
        let since = known.filter(|it| it.arming == arming).map_or(now, |it| it.since);
        *known = Some(Self { arming, since });
        now - since >= SETTLING
    }
}

impl Runtime {
    /// The stirring lanes, from one index round to the one before it.
    #[inline]
    pub(super) fn stirring_lanes(
        &'static self,
        start: usize,
    ) -> impl Iterator<Item = &'static Lane> {
        let (bells, mut rest, mut wrapped) =
            (self.doorbell(), start..self.lanes_in_reach(), 0..start);
        let next = move || {
            let index = bells.next_stirring(rest.start, rest.end).or_else(|| {
                rest = std::mem::take(&mut wrapped);
                bells.next_stirring(rest.start, rest.end)
            })?;
            rest.start = index + 1;
            Some(index)
        };
        std::iter::from_fn(next).map(|index| self.lane(index))
    }

    fn others(
        &'static self,
        own: Option<&Lane>,
        start: usize,
    ) -> impl Iterator<Item = &'static Lane> {
        let own = own.map(|lane| lane.index);
        self.stirring_lanes(start).filter(move |lane| own != Some(lane.index))
    }

    /// Looks at a few lanes other than `own`, and says whether anything moved.
    #[inline]
    pub(crate) fn help(&'static self, own: Option<&Lane>) -> bool {
        self.has_others(own) && self.help_some(own)
    }

    #[inline(always)]
    fn has_others(&self, own: Option<&Lane>) -> bool {
        self.lanes_in_reach() > usize::from(own.is_some())
    }

    #[inline(never)]
    fn help_some(&'static self, own: Option<&Lane>) -> bool {
        let next_look = own.map_or(&self.patrol.next_look, |lane| &lane.attention().next_look);
        let (mut moved, mut seen) = (false, 0);
        for lane in self.others(own, next_look.load(Relaxed)).take(LANES_PER_LOOK) {
            if lane.was_last_held_here() {
                moved |= lane.visit().is_some_and(|mut state| state.poll_aside());
                moved |= lane.call_back_if_due();
            }
            seen += 1;
            if seen == LANES_PER_LOOK {
                next_look.store(lane.index + 1, Relaxed);
            }
        }
        moved | (seen > 0 && self.patrol_if_due(own))
    }

    /// Says whether anything moved.
    pub(crate) fn patrol_if_due(&'static self, own: Option<&Lane>) -> bool {
        let patrol = &self.patrol;
        if !self.has_others(own) || patrol.nanoseconds(Instant::now()) < patrol.due.load(Relaxed) {
            return false;
        }
        let Ok(mut notes) = patrol.notes.try_lock() else { return false };
        let (report, due) = notes.patrol(self, own, false);
        drop(notes);
        report.moved | call_back(due)
    }

    /// A patrol after which a sentry may sleep, and for long unless a lane needs watching.
    pub(super) fn patrol_before_sleep(&'static self, own: Option<&Lane>) -> Report {
        let (report, due) = locked(&self.patrol.notes).patrol(self, own, true);
        Report { moved: report.moved | call_back(due), ..report }
    }
}

fn call_back(lanes: Vec<&Lane>) -> bool {
    lanes.into_iter().fold(false, |moved, lane| moved | lane.call_back_if_due())
}

impl Notes {
    /// Also gives the lanes whose callbacks are due, which must run with no lock held.
    fn patrol(
        &mut self,
        runtime: &'static Runtime,
        own: Option<&Lane>,
        before_sleep: bool,
    ) -> (Report, Vec<&'static Lane>) {
        let (now, mut pause) = (Instant::now(), BETWEEN_PATROLS);
        let (mut report, mut due) = (Report::default(), Vec::new());
        self.sweep(runtime, now);
        for lane in runtime.others(own, 0) {
            let unknown =
                || Watch { activity: 0, since: now, patience: LEAST_PATIENCE, armed: None };
            self.lanes.resize_with(self.lanes.len().max(lane.index + 1), unknown);
            let found = self.lanes[lane.index].tend(lane, now, before_sleep);
            due.extend(found.as_ref().filter(|_| lane.has_callbacks_due()).map(|_| lane));
            let found = found.unwrap_or(Report { moved: false, needs_watching: true });
            report.moved |= found.moved;
            report.needs_watching |= found.needs_watching;
            pause += BETWEEN_PATROLS_PER_LANE;
        }
        runtime.patrol.due.store(runtime.patrol.nanoseconds(now + pause), Relaxed);
        (report, due)
    }

    /// Makes the lanes stir in turn, so that progress never depends on a bell alone.
    fn sweep(&mut self, runtime: &'static Runtime, now: Instant) {
        let count = runtime.lanes_in_reach().max(1);
        let due = (now - self.swept_at).min(SWEEP).as_nanos() * count as u128 / SWEEP.as_nanos();
        for _ in 0..due {
            (self.swept_at, self.next_swept) = (now, (self.next_swept + 1) % count);
            let lane = runtime.lane_if_open(self.next_swept);
            lane.filter(|lane| !lane.attention().has_waiter()).inspect(|lane| lane.bell.mark());
        }
    }
}

impl Watch {
    /// Polls the lane unless another thread attends to it.
    fn tend(&mut self, lane: &Lane, now: Instant, before_sleep: bool) -> Option<Report> {
        let (attention, takes_over) = (lane.attention(), !lane.was_last_held_here());
        let activity = attention.activity();
        if std::mem::replace(&mut self.activity, activity) != activity {
            self.since = now;
        }
        let patience = if attention.has_waiter() { PATIENCE_WITH_WAITER } else { self.patience };
        if takes_over && now - self.since < patience {
            return None;
        }
        let mut state = lane.visit()?;
        // A lane with traffic stays disarmed, so that its senders pay nothing.
        let lull = now - self.armed.map_or(self.since, |armed| armed.since.max(self.since));
        let still_armed = self.armed.map(|it| it.arming).filter(|&it| lane.bell.holds(it));
        let arming =
            still_armed.or_else(|| (before_sleep || lull >= SETTLING).then(|| lane.bell.arm()));
        let settled = arming.filter(|&arming| Armed::renew(&mut self.armed, arming, now));
        let moved = if arming.is_some() { state.poll_thoroughly() } else { state.poll_aside() };
        if let Some(arming) = settled.filter(|_| !moved && state.is_quiet()) {
            lane.bell.rest(arming);
        }
        if takes_over {
            let patience = if moved { self.patience / 2 } else { self.patience * 2 };
            self.patience = patience.clamp(LEAST_PATIENCE, MOST_PATIENCE);
        }
        Some(Report { moved, needs_watching: settled.is_none() })
    }
}
