//! Splitting a communicator by what its processes share.
//!
//! Colours come from what each process knows of itself, so intercommunicators split alike.
//! A rank that takes no part calls `split(None, _)`, which meets the first split of any call here.
#![forbid(unsafe_code)]

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::{Place, Unit};
use crate::{Comm, Group, Info, Likeness, Result};

/// Something that some processes share.
#[derive(Clone, Debug)]
pub enum Resource {
    /// One unit of this kind.
    Hardware(Unit),
    /// Membership of this process set.
    Set(Group),
    /// One host, on which each one's path leads to the same directory.
    Directory(PathBuf),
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

    /// Colours for successive splits, which are all equal just where processes share this. The
    /// first tells the kind, so ranks that name different kinds part at once. A process that has
    /// no such resource has no colours.
    fn colors(&self, comm: &Comm) -> Result<Vec<u32>> {
        const KINDS: u32 = Unit::ALL.len() as u32 + 2;
        let (runtime, place) = (comm.lane.runtime, comm.own_place()?);
        let host = place.number(Unit::Host).unwrap_or(0) * KINDS;
        let colors = match self {
            Self::Hardware(unit) => place.number(*unit).map(|it| vec![host + *unit as u32, it]),
            Self::Set(set) => {
                let job = comm.first_member(|process| process < runtime.job_size()) * KINDS;
                let first = set.rank_of(runtime.process()).and(set.process(0));
                first.map(|first| vec![job + KINDS - 1, first])
            }
            Self::Directory(path) => path.metadata().ok().filter(|it| it.is_dir()).map(|found| {
                let identity = u128::from(found.dev()) << 64 | u128::from(found.ino());
                let pieces =
                    (0..128).step_by(31).map(|bit| (identity >> bit) as u32 & (u32::MAX >> 1));
                [host + KINDS - 2].into_iter().chain(pieces).collect()
            }),
        };
        Ok(colors.unwrap_or_default())
    }
}

impl Comm {
    /// A colour for the processes that pass a test, as this one does. Their own numbers would not
    /// serve, since each job counts from 0.
    fn first_member(&self, is_alike: impl FnMut(u32) -> bool) -> u32 {
        self.hidden().group().processes().position(is_alike).expect("this process passes") as u32
    }

    fn host_color(&self) -> u32 {
        self.first_member(|process| self.lane.runtime.is_near(process))
    }

    /// Where this process may run now, with its host as all members name it.
    fn own_place(&self) -> Result<Place> {
        let place = Place::current(self.lane.runtime.process())?;
        Ok(Place::new(self.host_color(), |unit| place.number(unit)))
    }

    /// A communicator of the ranks that can share memory with this one, in the order of their keys.
    pub fn split_shared(&self, key: i32) -> Result<Option<Self>> {
        self.split(Some(self.host_color()), key)
    }

    /// A communicator of the ranks that now share `resource` with this one. There is none for a
    /// rank that may move among several units, is outside the set, or lacks the directory.
    pub fn split_by(&self, resource: &Resource, key: i32) -> Result<Option<Self>> {
        let colors = resource.colors(self)?;
        let Some((&first, rest)) = colors.split_first() else { return self.split(None, key) };
        rest.iter().try_fold(self.split(Some(first), key)?, |part, &color| {
            part.map_or(Ok(None), |part| part.split(Some(color), key))
        })
    }

    /// Splits by the widest kind of hardware in which the ranks now differ, and names that kind.
    /// Repeating it on the results walks down the machine, until there is no communicator.
    pub fn split_unguided(&self, key: i32) -> Result<Option<(Self, Unit)>> {
        let place = self.own_place()?;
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
