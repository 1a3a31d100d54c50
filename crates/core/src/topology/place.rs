//! Where processes run.
#![forbid(unsafe_code)]

use flint_os::cpus;
use flint_os::hardware::{SYSTEM, Unit};
use flint_transport::{Arena, PlaceWords};

use crate::settings::{CACHE_DOMAINS, REORDER};
use crate::{Error, ErrorClass, Result, Runtime};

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
        let (cpus, cache) = (cpus::allowed(), chosen_cache(&CACHE_DOMAINS.value(), process)?);
        Ok(Self::new(0, |unit| {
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
    /// Where `process` was bound when it started: the same answer for everyone, always.
    ///
    /// It sends nothing. If that process is still starting, it waits for that, which needs no
    /// help from this one.
    pub fn place_of(&self, process: u32) -> Place {
        Place(self.arena.place(process))
    }
}

/// The cache domain that `setting` gives `process`, or none if it leaves that to the hardware.
fn chosen_cache(setting: &str, process: u32) -> Result<Option<u32>> {
    if setting == CACHE_DOMAINS.default {
        return Ok(None);
    }
    let numbers = setting.split(',').map(|number| number.trim().parse::<u16>().ok().map(u32::from));
    // Chosen numbers lie above those of CPUs, in case only some ranks have the setting.
    let chosen = |number| Ok(Some(cpus::LIMIT as u32 + number));
    match numbers.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[each @ 1..=u32::MAX]) => chosen(process / each),
        Some(list @ [_, _, ..]) => chosen(list[process as usize % list.len()]),
        _ => {
            let message = format!(
                "{} is {setting:?}; use auto, the ranks in each domain (1 to 65535), \
                 or each rank's domain, as in 0,0,1,1",
                CACHE_DOMAINS.name
            );
            Err(Error::new(ErrorClass::Arg, message))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_setting_gives_blocks_or_a_repeating_list() {
        let domains = |setting| {
            let domain = |process| chosen_cache(setting, process).unwrap().unwrap();
            (0..7).map(|process| domain(process) - cpus::LIMIT as u32).collect::<Vec<_>>()
        };
        assert_eq!(domains("3"), [0, 0, 0, 1, 1, 1, 2]);
        assert_eq!(domains("0,5, 5"), [0, 5, 5, 0, 5, 5, 0]);
        assert_eq!(chosen_cache("auto", 1).unwrap(), None);
        for bad in ["0", "-1", "1,", "many", "65536"] {
            assert_eq!(chosen_cache(bad, 0).unwrap_err().class(), ErrorClass::Arg, "{bad}");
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
