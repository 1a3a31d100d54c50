//! Which small sends to a far peer wait for company, since a frame costs far more than a record.
#![forbid(unsafe_code)]

use std::time::{Duration, Instant};

/// A send that follows another within this, with no poll between, belongs to its burst.
const GAP: Duration = Duration::from_micros(20);
/// A burst's first send should not have waited longer than this.
const BRIEF: Duration = Duration::from_micros(50);
/// Sends wait for no more company than this many bytes, each with its head.
const FULL: usize = 48 << 10;
const BYTES_PER_HEAD: usize = 32;

/// The latest run of sends to one peer.
#[derive(Default)]
pub(super) struct Burst {
    /// The lane's count of polls, and the time, at the last send.
    last: Option<(u32, Instant)>,
    sends: usize,
    waiting_bytes: usize,
    waiting_since: Option<Instant>,
    /// Whether sends have waited for long.
    was_slow: bool,
}

impl Burst {
    /// Notes a nonblocking send, and says whether it should wait. The first of a burst leaves at
    /// once, unless the burst before had several and was soon over.
    pub fn admits(&mut self, bytes: usize, polls: u32, now: Instant) -> bool {
        let follows = self.last.is_some_and(|(at, time)| at == polls && now - time < GAP);
        let expects_company = follows || self.sends > 1 && !self.was_slow;
        if !follows {
            (self.sends, self.was_slow) = (0, false);
        }
        (self.last, self.sends) = (Some((polls, now)), self.sends + 1);
        self.waiting_bytes += bytes + BYTES_PER_HEAD;
        let is_overdue = self.waiting_since.is_some() && !follows;
        let waits = expects_company && !is_overdue && self.waiting_bytes < FULL;
        if waits {
            self.waiting_since.get_or_insert(now);
        }
        waits
    }

    /// Notes that all that waited has left. The time that this took is no gap in the burst.
    pub fn release(&mut self, now: impl Fn() -> Instant) {
        if std::mem::take(&mut self.waiting_bytes) > 0 {
            let now = now();
            self.was_slow |= self.waiting_since.take().is_some_and(|since| now - since > BRIEF);
            self.last = self.last.map(|(polls, _)| (polls, now));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which sends of each burst wait, given how many there are and how long its sender stays away.
    fn waits(bursts: &[(usize, u64)]) -> Vec<Vec<bool>> {
        let (mut burst, mut now) = (Burst::default(), Instant::now());
        let mut run = |polls, sends, away| {
            let send = |_| burst.admits(8, polls, now) || (burst.release(|| now), false).1;
            let waits = (0..sends).map(send).collect();
            now += Duration::from_micros(away);
            burst.release(|| now);
            waits
        };
        (0..).zip(bursts).map(|(polls, &(sends, away))| run(polls, sends, away)).collect()
    }

    #[test]
    fn a_lone_send_leaves_at_once_and_a_habit_of_bursts_is_learnt() {
        let expected = [vec![false], vec![false, true], vec![true, true], vec![true], vec![false]];
        assert_eq!(waits(&[(1, 1), (2, 1), (2, 1), (1, 1), (1, 1)]), expected);
    }

    #[test]
    fn a_first_send_does_not_wait_for_a_sender_that_computes() {
        assert_eq!(waits(&[(2, 900), (2, 900)]), [[false, true], [false, true]]);
    }
}
