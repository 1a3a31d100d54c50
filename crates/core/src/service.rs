//! The thread that sends what a lane still holds when the application has stopped calling.
//!
//! A lane holds work when nobody is obliged to wait for it: a buffered or freed send, or a reply
//! that found its link full. Most processes never need this thread, so it starts on first use.
#![forbid(unsafe_code)]

use std::sync::OnceLock;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crate::Runtime;
use crate::lane::Lane;

const SHORTEST_NAP: Duration = Duration::from_micros(500);
const LONGEST_NAP: Duration = Duration::from_millis(32);
/// How long to keep polling a lane after its last sign of life.
const PATIENCE: Duration = Duration::from_micros(30);

#[derive(Default)]
pub(crate) struct Service {
    thread: OnceLock<Thread>,
}

impl Service {
    /// Call this when a lane starts to hold work.
    #[cold]
    pub fn alert(&self, runtime: &'static Runtime) {
        let start = || {
            let thread =
                flint_os::process::spawn_without_signals("flint-service", move || serve(runtime));
            thread.expect("cannot start the thread that delivers held messages").thread().clone()
        };
        self.thread.get_or_init(start).unpark();
    }
}

fn serve(runtime: &'static Runtime) {
    let holders = || runtime.lanes().filter(|lane| lane.holds_work());
    loop {
        thread::park();
        let mut nap = SHORTEST_NAP;
        while holders().next().is_some() {
            let before: Vec<_> = holders().map(|lane| (lane, lane.heartbeat())).collect();
            thread::sleep(nap);
            let unattended = before.into_iter().filter(|(lane, beat)| lane.heartbeat() == *beat);
            let moved = unattended.fold(false, |moved, (lane, _)| moved | stand_in(lane));
            nap = if moved { SHORTEST_NAP } else { LONGEST_NAP.min(nap * 2) };
        }
    }
}

/// Polls while that achieves something, and says whether it did.
fn stand_in(lane: &Lane) -> bool {
    let (mut moved, mut last_move) = (false, Instant::now());
    while lane.holds_work() && last_move.elapsed() < PATIENCE {
        if lane.visit().is_some_and(|mut state| state.poll_thoroughly()) {
            (moved, last_move) = (true, Instant::now());
        }
    }
    moved
}
