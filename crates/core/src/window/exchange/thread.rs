//! The thread that serves windows while the application computes.
//!
//! While another thread polls the lane, this one naps with the bell disarmed, so that origins pay
//! for no wake-up. Once the polls stop, it serves what comes and sleeps on the bell.
#![forbid(unsafe_code)]

use std::thread;
use std::time::{Duration, Instant};

use flint_os::{Arming, SETTLING};

use crate::lane::Lane;
use crate::wait::Room;

/// An application that has just left MPI delays an origin by at most two of these.
const NAP: Duration = Duration::from_millis(1);
const SHORTEST_NAP: Duration = Duration::from_micros(64);
/// How long to keep polling after the last sign of life.
const PATIENCE: Duration = Duration::from_micros(30);
const LONG_SLEEP: Duration = Duration::from_millis(500);

pub(super) fn serve(lane: &'static Lane) {
    let mut nap = SHORTEST_NAP;
    loop {
        let heartbeat = lane.heartbeat();
        thread::sleep(nap);
        nap = NAP.min(2 * nap);
        if lane.heartbeat() == heartbeat {
            while stand_in(lane).is_some() {}
            nap = SHORTEST_NAP;
        }
    }
}

/// Serves until nothing comes, then sleeps until something does. Gives up on meeting another thread.
fn stand_in(lane: &Lane) -> Option<()> {
    let poll = || lane.was_last_held_here().then(|| lane.visit()).flatten();
    let mut last_move = Instant::now();
    lane.visit()?.poll_thoroughly();
    while last_move.elapsed() < PATIENCE {
        if poll()?.poll_aside() {
            last_move = Instant::now();
        } else if lane.runtime.room() == Room::Crowded {
            thread::yield_now();
        }
    }
    // A ringer may miss a bell that is just being armed, so the first sleep is short.
    let (arming, mut limit) = (lane.bell.arm(), SETTLING);
    let mut has_settled = false;
    loop {
        let mut state = poll()?;
        if state.poll_thoroughly() {
            return Some(());
        }
        let rests = has_settled && state.is_quiet();
        if rests {
            lane.bell.rest(arming);
        }
        let heartbeat = lane.heartbeat();
        let unless_attended = || (lane.heartbeat() == heartbeat).then_some(());
        drop(state);
        if rests {
            let is_stirring =
                || lane.runtime.doorbell().next_stirring(lane.index, lane.index + 1).is_some();
            while sleep(lane, arming, LONG_SLEEP) && !is_stirring() {}
            return unless_attended();
        }
        let start = Instant::now();
        if !sleep(lane, arming, limit) {
            return unless_attended();
        }
        has_settled |= start.elapsed() >= SETTLING;
        limit = NAP.min(2 * limit);
    }
}

/// Sleeps for at most `limit`, and says whether the bell has stayed silent.
fn sleep(lane: &Lane, arming: Arming, limit: Duration) -> bool {
    let mut sleeper = lane.runtime.doorbell().sleeper(Some(lane.index));
    sleeper.listen();
    if lane.bell.holds(arming) {
        sleeper.sleep(limit);
    }
    lane.bell.holds(arming)
}
