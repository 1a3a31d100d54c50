//! Where processes run.
#![forbid(unsafe_code)]

use flint_os::cpus;
use flint_os::hardware::{SYSTEM, Unit};
use flint_transport::{Arena, PlaceWords};

use crate::settings::{CACHE_DOMAINS, REORDER};
use crate::{Group, Result, Runtime};

/// The unit of each kind that holds a process's whole affinity mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(PlaceWords);

/// One unit of hardware. It equals no other of its kind, on any host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Domain(u64);

/// In place of a unit, where the mask spans several or the system does not say.
const NONE: u32 = u32::MAX;

impl Place {
    /// A place on `host`, where `unit_of` numbers the unit of each narrower kind.
    pub fn new(host: u32, unit_of: impl Fn(Unit) -> Option<u32>) -> Self {
        Self(
            Unit::ALL
                .map(|unit| if unit == Unit::Host { host } else { unit_of(unit).unwrap_or(NONE) }),
        )
    }

    /// Where the calling thread may run now. `process` is its rank in the job.
    pub fn current(process: u32) -> Result<Self> {
        // Chosen numbers lie above those of CPUs, in case only some ranks have the setting.
        let cache = CACHE_DOMAINS.grouping()?.map(|it| cpus::LIMIT as u32 + it.of(process));
        let (cpus, host) = (cpus::allowed(), Runtime::get().map_or(0, |it| it.host_of(process)));
        Ok(Self::new(host, |unit| {
            let found = || unit.enclosing(SYSTEM.as_ref(), &cpus).map(|cpu| cpu as u32);
            cache.filter(|_| unit == Unit::Cache).or_else(found)
        }))
    }

    /// The host, which every process has.
    pub fn host(self) -> Domain {
        Domain(u64::from(self.0[Unit::Host as usize]) << 32)
    }

    /// The unit of this kind, unless the process may move among several.
    pub fn domain(self, unit: Unit) -> Option<Domain> {
        let number = if unit == Unit::Host { 0 } else { self.number(unit)? };
        Some(Domain(self.host().0 | u64::from(number)))
    }

    /// The number of the host, or of a unit among those of its host.
    pub(super) fn number(self, unit: Unit) -> Option<u32> {
        Some(self.0[unit as usize]).filter(|&number| number != NONE)
    }

    /// Tells the other processes where this one is. Start-up calls it once, so it also refuses
    /// bad settings.
    pub(crate) fn publish(arena: &Arena) -> Result<()> {
        REORDER.is_on()?;
        Self::current(arena.rank()).map(|place| arena.publish_place(place.0))
    }
}

impl Runtime {
    /// Where `process` was bound when it started. Of a far one only the host is known.
    ///
    /// It sends nothing. If that process is still starting, it waits for that, which needs no
    /// help from this one.
    pub fn place_of(&self, process: u32) -> Place {
        let words = self.is_near(process).then(|| self.arena.place(process));
        Place::new(self.host_of(process), |unit| Place(words?).number(unit))
    }

    /// The places of a group that holds this process, as far as all its members know them.
    pub(super) fn places_of(&self, group: &Group) -> impl Iterator<Item = Place> {
        let is_on_one_host = self.is_on_one_host(group);
        let is_one_job = group.processes().all(|process| process < self.job_size());
        group.processes().map(move |process| match (is_on_one_host, is_one_job) {
            (true, _) => self.place_of(process),
            (_, true) => Place::new(self.host_of(process), |_| None),
            _ => Place::new(0, |_| None),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Grouping;

    #[test]
    fn the_setting_gives_blocks_or_a_repeating_list() {
        let domains = |setting| {
            let grouping = Grouping::parse(setting).unwrap();
            (0..7).map(|process| grouping.of(process)).collect::<Vec<_>>()
        };
        assert_eq!(domains("3"), [0, 0, 0, 1, 1, 1, 2]);
        assert_eq!(domains("0,5, 5"), [0, 5, 5, 0, 5, 5, 0]);
        for bad in ["0", "-1", "1,", "many", "65536"] {
            assert!(Grouping::parse(bad).is_none(), "{bad}");
        }
    }

    #[test]
    fn units_of_different_hosts_differ() {
        let [a, b] = [0, 1].map(|host| Place::new(host, |unit| (unit < Unit::L2).then_some(4)));
        for unit in [Unit::Host, Unit::Package, Unit::Cache] {
            assert!(a.domain(unit).is_some() && a.domain(unit) != b.domain(unit));
        }
        assert_eq!((a.domain(Unit::Core), a.domain(Unit::Host)), (None, Some(a.host())));
    }
}
