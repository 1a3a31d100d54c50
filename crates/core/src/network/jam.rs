//! Notices a connection that cannot come in for want of a descriptor.
//!
//! A TCP provider reports nothing then. Its descriptor stays ready, and polls bring nothing.
#![forbid(unsafe_code)]

use std::time::{Duration, Instant};

use flint_os::limits;

/// So many empty wake-ups in a row are no coincidence.
const STREAK: u32 = 1000;
/// Streaks that lie further apart belong to different jams.
const GAP: Duration = Duration::from_secs(1);
/// Time for another thread to close a file.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Jam {
    empty_wake_ups: u32,
    /// When it was first and last seen.
    seen: Option<(Instant, Instant)>,
}

impl Jam {
    /// Notes whether the network was ready with nothing while the application waited.
    /// Gives the limit that is to blame, once that has lasted.
    pub fn note(&mut self, was_empty: bool) -> Option<String> {
        self.empty_wake_ups = if was_empty { self.empty_wake_ups + 1 } else { 0 };
        if self.empty_wake_ups < STREAK {
            return None;
        }
        self.empty_wake_ups = 0;
        let (limit, now) = (limits::on_files_if_fewer_left(1)?, Instant::now());
        let first = self.seen.filter(|&(_, last)| now - last < GAP).map_or(now, |seen| seen.0);
        self.seen = Some((first, now));
        (now - first >= PATIENCE).then_some(limit)
    }
}
