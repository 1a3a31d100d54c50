//! The thread that releases GPU streams when a rank of this host has died.
//!
//! A proxy cannot, since it may be in any wait. Nor does this thread call the driver, which may be
//! waiting for such a stream.

use std::sync::Mutex;
use std::time::Duration;

use super::worker::STAFFED;
use crate::device::direct;
use crate::runtime::locked;
use crate::{Error, ErrorClass, Runtime};

/// A launcher gives the other ranks of a failed job about a second.
const PERIOD: Duration = Duration::from_millis(100);

/// Starts the thread, unless it is there.
pub(super) fn start(runtime: &'static Runtime) -> std::io::Result<()> {
    static IS_THERE: Mutex<bool> = Mutex::new(false);
    let mut is_there = locked(&IS_THERE);
    if !*is_there {
        flint_os::process::spawn_without_signals("flint-watch", move || watch(runtime))?;
        *is_there = true;
    }
    Ok(())
}

fn watch(runtime: &'static Runtime) {
    loop {
        std::thread::sleep(PERIOD);
        direct::tend();
        let mut waiting = locked(&STAFFED).clone();
        waiting.retain(|queue| queue.gate.is_some() && queue.is_busy());
        // A stream may wait for any rank, if only through another, so all are released.
        let Some(rank) = waiting.first().and_then(|_| runtime.arena.find_dead()) else { continue };
        for gate in waiting.iter().flat_map(|queue| &queue.gate) {
            gate.fail(Error::new(ErrorClass::Other, format!("rank {rank} of the job has died")));
        }
    }
}
