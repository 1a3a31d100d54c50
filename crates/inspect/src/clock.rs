//! One time for the whole job: that of rank 0's monotonic clock, in nanoseconds.
//!
//! Ranks that share a kernel and a time namespace share a clock. The first of each such group
//! measures its distance from rank 0's, at the start and at the end.

use std::fs;

use flint_core::Result;
use rustc_hash::FxHashMap;

use crate::crew::Crew;

/// The quickest of these counts.
const ROUND_TRIPS: usize = 16;

pub fn now() -> i64 {
    flint_os::process::monotonic_nanos()
}

/// How far rank 0's clock was ahead of this rank's, at a time of this rank's.
#[derive(Clone, Copy)]
pub struct Reading {
    at: i64,
    lead: i64,
}

/// Turns this rank's times into the job's, which count from the first rank's start.
pub struct Clock {
    first: Reading,
    /// By how much the lead grows in each nanosecond.
    drift: f64,
    origin: i64,
}

impl Reading {
    /// All ranks call this.
    pub fn take(crew: &Crew) -> Result<Self> {
        let boot = fs::read("/proc/sys/kernel/random/boot_id");
        let host = boot.unwrap_or_else(|_| rustix::system::uname().nodename().to_bytes().into());
        let offsets = fs::read("/proc/self/timens_offsets").unwrap_or_default();
        let (at, lead) = match crew.gather((host, offsets))? {
            Some(clocks) => Self::serve(crew, clocks)?,
            None => Self::follow(crew)?,
        };
        Ok(Self { at, lead })
    }

    fn serve(crew: &Crew, clocks: Vec<(Vec<u8>, Vec<u8>)>) -> Result<(i64, i64)> {
        let own = (now(), 0);
        let mut known = FxHashMap::from_iter([(&clocks[0], own)]);
        for (rank, clock) in (0..).zip(&clocks).skip(1) {
            let reading = known.get(clock).copied();
            crew.send(rank, &reading)?;
            if reading.is_none() {
                for _ in 0..ROUND_TRIPS {
                    crew.receive::<()>(rank)?;
                    crew.send(rank, &now())?;
                }
                known.insert(clock, crew.receive(rank)?);
            }
        }
        Ok(own)
    }

    fn follow(crew: &Crew) -> Result<(i64, i64)> {
        if let Some(reading) = crew.receive(0)? {
            return Ok(reading);
        }
        let mut best = (i64::MAX, (0, 0));
        for _ in 0..ROUND_TRIPS {
            let asked = now();
            crew.send(0, &())?;
            let (there, answered) = (crew.receive::<i64>(0)?, now());
            let here = asked.midpoint(answered);
            best = best.min((answered - asked, (here, there - here)));
        }
        crew.send(0, &best.1).map(|()| best.1)
    }
}

impl Clock {
    /// All ranks call this. This one has started at `start`.
    pub fn agree(crew: &Crew, first: Reading, start: i64) -> Result<Self> {
        let clock = Self::between(first, Reading::take(crew)?);
        let starts = crew.exchange(&vec![clock.convert(start); crew.size() as usize])?;
        Ok(Self { origin: starts.into_iter().min().unwrap_or_default(), ..clock })
    }

    fn between(first: Reading, last: Reading) -> Self {
        let drift = (last.lead - first.lead) as f64 / (last.at - first.at).max(1) as f64;
        // Clocks differ by less. More is the readings' own error, over a short run.
        Self { first, drift: drift.clamp(-1e-3, 1e-3), origin: 0 }
    }

    pub fn convert(&self, time: i64) -> i64 {
        let drifted = (time - self.first.at) as f64 * self.drift;
        time + self.first.lead + drifted as i64 - self.origin
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lead_moves_evenly_between_the_readings() {
        let first = Reading { at: 5_000_000, lead: -700 };
        let clock = Clock::between(first, Reading { at: 5_000_000 + (1 << 20), lead: -700 + 128 });
        assert_eq!(clock.convert(5_000_000), 5_000_000 - 700);
        assert_eq!(clock.convert(5_000_000 + (1 << 19)), 5_000_000 + (1 << 19) - 700 + 64);
    }
}
