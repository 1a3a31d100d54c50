//! How far apart the two CPUs were during a sample.
//!
//! A hypervisor moves virtual CPUs between cores that share a cache and cores that do not.
//! On Zen 3 a cache line's round trip then jumps between about 100 and 400 ns.

use std::fmt;

use super::statistics::median;

/// Cores that share a cache have a shorter round trip than this.
const LONGEST_NEAR_TRIP: f64 = 200e-9;

/// A round trip belongs to a class if it is within this factor of the class's median.
const TOLERANCE: f64 = 1.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    Near,
    Far,
}

impl Distance {
    pub const BOTH: [Self; 2] = [Self::Near, Self::Far];

    fn of(trip: f64) -> Self {
        if trip < LONGEST_NEAR_TRIP { Self::Near } else { Self::Far }
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Near { "near" } else { "far" })
    }
}

/// The distances that occurred in a run, each with its median round trip in seconds.
#[derive(Debug, PartialEq)]
pub struct Classes(pub Vec<(Distance, f64)>);

impl Classes {
    pub fn derive(trips: &[f64]) -> Self {
        let centres = Distance::BOTH.map(|distance| {
            median(trips.iter().copied().filter(|&trip| Distance::of(trip) == distance))
        });
        let centres = match centres {
            [Some(near), Some(far)] if far > near * TOLERANCE * TOLERANCE => vec![near, far],
            // One cluster, even if it straddles the boundary.
            _ => Vec::from_iter(median(trips.iter().copied())),
        };
        Self(centres.into_iter().map(|centre| (Distance::of(centre), centre)).collect())
    }

    /// The class that holds a sample's round trips, both before and after it.
    pub fn of(&self, trips: [f64; 2]) -> Option<Distance> {
        let holds = |centre: f64| {
            trips.iter().all(|trip| (centre / TOLERANCE..=centre * TOLERANCE).contains(trip))
        };
        self.0.iter().find(|(_, centre)| holds(*centre)).map(|(distance, _)| *distance)
    }
}

#[cfg(test)]
mod tests {
    use super::Distance::{Far, Near};
    use super::*;

    fn classes(nanoseconds: &[f64]) -> Classes {
        Classes::derive(&nanoseconds.iter().map(|trip| trip * 1e-9).collect::<Vec<_>>())
    }

    #[test]
    fn a_sample_counts_only_if_it_began_and_ended_in_one_class() {
        let classes = classes(&[90.0, 100.0, 105.0, 385.0, 400.0, 410.0, 460.0, 3000.0]);
        assert_eq!(classes.of([85e-9, 110e-9]), Some(Near));
        assert_eq!(classes.of([380e-9, 470e-9]), Some(Far));
        assert_eq!(classes.of([100e-9, 400e-9]), None);
        assert_eq!(classes.of([400e-9, 100e-9]), None);
        assert_eq!(classes.of([400e-9, 3000e-9]), None);
        // Two threads of one core.
        assert_eq!(classes.of([25e-9, 25e-9]), None);
    }

    #[test]
    fn one_cluster_is_one_class() {
        assert_eq!(classes(&[390.0, 400.0, 2000.0]).of([400e-9; 2]), Some(Far));
        assert_eq!(classes(&[180.0, 190.0, 195.0, 205.0, 215.0]).of([215e-9; 2]), Some(Near));
        assert_eq!(classes(&[]), Classes(Vec::new()));
    }
}
