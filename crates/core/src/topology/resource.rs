//! Splitting a communicator by what its processes share.
//!
//! Colours come from what each process knows of itself, so intercommunicators split alike.
//! A rank that takes no part calls `split(None, _)`, which meets the first split of any call here.
#![forbid(unsafe_code)]

use super::{Place, Unit};
use crate::{Comm, Group, Info, Likeness, Result};

/// Something that some processes share.
#[derive(Clone, Debug)]
pub enum Resource {
    /// One unit of this kind.
    Hardware(Unit),
    /// Membership of this process set.
    Set(Group),
}

impl Resource {
    /// The hardware that a value of `mpi_hw_resource_type` names, in any case.
    pub fn hardware(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let bare = name.strip_prefix("hwloc://").unwrap_or(&name);
        let unit = if name == "mpi_shared_memory" { Some(Unit::Host) } else { Unit::named(bare) };
        unit.map(Self::Hardware)
    }

    /// A kind of hardware as a URI. It is hwloc's, since those are the names that programs ask for.
    pub fn uri(unit: Unit) -> &'static str {
        match unit {
            Unit::Host => "hwloc://Machine",
            Unit::Package => "hwloc://Package",
            Unit::Numa => "hwloc://NUMANode",
            Unit::Cache => "hwloc://L3Cache",
            Unit::L2 => "hwloc://L2Cache",
            Unit::Core => "hwloc://Core",
            Unit::Thread => "hwloc://PU",
        }
    }

    /// For each kind of hardware, whether the calling thread is now confined to one unit of it.
    pub fn describe() -> Result<Info> {
        let place = Place::current(0)?;
        let add = |info: Info, unit| info.with(Self::uri(unit), place.domain(unit).is_some());
        Ok(Unit::ALL.into_iter().fold(Info::default(), add))
    }
}

impl Comm {
    /// A communicator of the ranks that can share memory with this one, in the order of their keys.
    pub fn split_shared(&self, key: i32) -> Result<Option<Self>> {
        let runtime = self.lane.runtime;
        self.split(runtime.place_of(runtime.process()).number(Unit::Host), key)
    }

    /// A communicator of the ranks that now share `resource` with this one. There is none for a
    /// rank that may move among several units, or is outside the set.
    pub fn split_by(&self, resource: &Resource, key: i32) -> Result<Option<Self>> {
        const KINDS: u32 = Unit::ALL.len() as u32 + 1;
        let process = self.lane.runtime.process();
        // The second colour includes the kind, so ranks that name different kinds never meet.
        let colors = match *resource {
            Resource::Hardware(unit) => {
                let place = Place::current(process)?;
                place.number(Unit::Host).zip(place.number(unit).map(|it| it * KINDS + unit as u32))
            }
            Resource::Set(ref set) => set.rank_of(process).and(set.process(0)).zip(Some(KINDS - 1)),
        };
        let wide = self.split(colors.map(|colors| colors.0), key)?;
        wide.map_or(Ok(None), |wide| wide.split(colors.map(|colors| colors.1), key))
    }

    /// Splits by the widest kind of hardware in which the ranks now differ, and names that kind.
    /// Repeating it on the results walks down the machine, until there is no communicator.
    pub fn split_unguided(&self, key: i32) -> Result<Option<(Self, Unit)>> {
        let place = Place::current(self.lane.runtime.process())?;
        let Some(whole) = self.split(Some(0), key)? else { return Ok(None) };
        for unit in Unit::ALL {
            // Those with no unit get a colour too, so that all ranks stop at the same kind.
            let number = place.number(unit);
            let part = whole.split(Some(number.map_or(0, |number| number + 1)), key)?;
            if part.as_ref().is_none_or(|part| part.compare(&whole) == Likeness::Unequal) {
                return Ok(number.and(part).map(|part| (part, unit)));
            }
        }
        Ok(None)
    }
}
