//! The thread that advances device copies while no other that may call the driver does.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread::{self, Thread};
use std::time::Duration;

use crate::Runtime;

const SHORTEST_NAP: Duration = Duration::from_micros(20);
const LONGEST_NAP: Duration = Duration::from_micros(500);
/// It parks only after this many idle naps, since waking it would cost each message a system call.
const IDLE_NAPS: u32 = 100;

/// What other threads may learn of a lane's copies without its lock.
#[derive(Default)]
pub(crate) struct Traffic {
    /// Whether any operation is listed. Written under the lane's lock.
    is_busy: AtomicBool,
    turns: AtomicU32,
}

impl Traffic {
    pub fn begin(&self, runtime: &'static Runtime) {
        static THREAD: OnceLock<Thread> = OnceLock::new();
        let start = || {
            let thread =
                flint_os::process::spawn_without_signals("flint-mover", move || serve(runtime));
            thread.expect("cannot start the thread that copies device buffers").thread().clone()
        };
        self.is_busy.store(true, Relaxed);
        THREAD.get_or_init(start).unpark();
    }

    pub fn end(&self) {
        self.is_busy.store(false, Relaxed);
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy.load(Relaxed)
    }

    pub fn count_turn(&self) {
        self.turns.fetch_add(1, Relaxed);
    }
}

fn serve(runtime: &'static Runtime) {
    let (mut nap, mut idle_naps) = (LONGEST_NAP, 0);
    loop {
        let busy = runtime.lanes().filter(|lane| lane.traffic.is_busy());
        let busy = Vec::from_iter(busy.map(|lane| (lane, lane.traffic.turns.load(Relaxed))));
        idle_naps = if busy.is_empty() { idle_naps + 1 } else { 0 };
        if idle_naps > IDLE_NAPS {
            thread::park();
            idle_naps = 0;
            continue;
        }
        thread::sleep(nap);
        let unattended =
            busy.into_iter().filter(|(lane, turns)| lane.traffic.turns.load(Relaxed) == *turns);
        let moved = unattended.fold(false, |moved, (lane, _)| moved | lane.advance_copies());
        nap = if moved { SHORTEST_NAP } else { LONGEST_NAP.min(2 * nap) };
    }
}
