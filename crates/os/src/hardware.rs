//! Which CPUs share a core, a cache, a memory node or a package, from sysfs.
//!
//! A unit is named by its lowest CPU. Each function takes the root of the tree, [`SYSTEM`].
#![forbid(unsafe_code)]

use std::fs;
use std::path::Path;

use crate::cpu_list;

/// Where the kernel describes the CPUs.
pub const SYSTEM: &str = "/sys/devices/system";

/// A kind of hardware that CPUs share, from the widest to the narrowest on most machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// The whole machine.
    Host,
    /// A socket.
    Package,
    /// A memory node.
    Numa,
    /// The last-level cache: L3, or L2 where there is none.
    Cache,
    /// The second-level cache.
    L2,
    /// A core, with its first-level caches.
    Core,
    /// One CPU.
    Thread,
}

impl Unit {
    /// Every kind, in order.
    pub const ALL: [Self; 7] =
        [Self::Host, Self::Package, Self::Numa, Self::Cache, Self::L2, Self::Core, Self::Thread];

    /// The kind with this lower-case name, as hwloc and the launchers spell it.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "node" | "board" | "machine" => Self::Host,
            "socket" | "package" => Self::Package,
            "numa" | "numanode" => Self::Numa,
            "l3cache" | "l3ucache" | "l3dcache" => Self::Cache,
            "l2cache" | "l2ucache" | "l2dcache" => Self::L2,
            "core" | "l1cache" | "l1ucache" | "l1dcache" | "l1icache" => Self::Core,
            "hwthread" | "pu" => Self::Thread,
            _ => return None,
        })
    }

    /// The CPUs of the unit that holds `cpu`, in order, if sysfs says. It is not asked for the host.
    fn around(self, system: &Path, cpu: usize) -> Option<Vec<usize>> {
        let list = |path: &Path| cpu_list::parse(&fs::read_to_string(path).ok()?);
        let own = |file| list(&system.join(format!("cpu/cpu{cpu}/{file}")));
        match self {
            Self::Host => None,
            Self::Package => own("topology/core_siblings_list"),
            Self::Numa => {
                let entries = fs::read_dir(system.join("node")).ok()?.flatten();
                let nodes =
                    entries.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"node"));
                nodes.filter_map(|it| list(&it.path().join("cpulist"))).find(|it| it.contains(&cpu))
            }
            Self::Cache => {
                own("cache/index3/shared_cpu_list").or_else(|| Self::L2.around(system, cpu))
            }
            Self::L2 => own("cache/index2/shared_cpu_list"),
            Self::Core => own("topology/thread_siblings_list"),
            Self::Thread => Some(vec![cpu]),
        }
    }

    /// The unit of this kind, below the host, that holds all of `cpus`. It reads about one file.
    pub fn enclosing(self, system: &Path, cpus: &[usize]) -> Option<usize> {
        let members = self.around(system, *cpus.first()?)?;
        cpus.iter().all(|cpu| members.binary_search(cpu).is_ok()).then(|| members[0])
    }
}

/// A CPU, with the unit of each kind that holds it. Neighbours sort together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cpu([usize; Unit::ALL.len()]);

impl Cpu {
    /// The kernel's number for it.
    pub fn number(&self) -> usize {
        self.0[Unit::Thread as usize]
    }

    /// Whether one `unit` holds both.
    pub fn shares(&self, unit: Unit, other: &Cpu) -> bool {
        self.0[unit as usize] == other.0[unit as usize]
    }
}

/// Describes the CPUs `numbers`, sorted. Where sysfs is silent, each CPU is its own core, and all
/// share everything wider.
pub fn describe(system: &Path, numbers: &[usize]) -> Vec<Cpu> {
    let mut cpus = vec![Cpu(Default::default()); numbers.len()];
    for unit in Unit::ALL {
        // One read per unit, not per CPU.
        let mut lowest = std::collections::HashMap::new();
        for (cpu, &number) in cpus.iter_mut().zip(numbers) {
            if !lowest.contains_key(&number) {
                let members = unit.around(system, number).unwrap_or_default();
                lowest.extend(members.iter().map(|&member| (member, members[0])));
            }
            let unknown = if unit >= Unit::Core { number } else { 0 };
            cpu.0[unit as usize] = lowest.get(&number).copied().unwrap_or(unknown);
        }
    }
    cpus.sort_unstable();
    cpus
}

/// Cuts sorted `cpus` into their `unit`s.
pub fn split(cpus: &[Cpu], unit: Unit) -> Vec<&[Cpu]> {
    cpus.chunk_by(|a, b| a.shares(unit, b)).collect()
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    /// Two packages of two nodes, with 8 cores to a node, 4 to an L3 and 2 to an L2.
    /// CPU n + 32 is the sibling of CPU n.
    fn server(has_l3: bool) -> tempfile::TempDir {
        let system = tempfile::tempdir().unwrap();
        let write = |file: String, core: usize, cores: usize| {
            let (file, first) = (system.path().join(file), core / cores * cores);
            let members: Vec<_> = (first..first + cores).flat_map(|it| [it, it + 32]).collect();
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, cpu_list::format(&members) + "\n").unwrap();
        };
        for cpu in 0..64 {
            write(format!("cpu/cpu{cpu}/topology/core_siblings_list"), cpu % 32, 16);
            write(format!("cpu/cpu{cpu}/topology/thread_siblings_list"), cpu % 32, 1);
            write(format!("cpu/cpu{cpu}/cache/index2/shared_cpu_list"), cpu % 32, 2);
            if has_l3 {
                write(format!("cpu/cpu{cpu}/cache/index3/shared_cpu_list"), cpu % 32, 4);
            }
        }
        (0..4).for_each(|node| write(format!("node/node{node}/cpulist"), node * 8, 8));
        // A node of memory alone.
        fs::create_dir(system.path().join("node/node4")).unwrap();
        fs::write(system.path().join("node/node4/cpulist"), "\n").unwrap();
        system
    }

    fn enclosing(system: &Path, cpus: &str) -> String {
        let cpus = cpu_list::parse(cpus).unwrap_or_default();
        let name =
            |unit: &Unit| unit.enclosing(system, &cpus).map_or("-".into(), |it| it.to_string());
        Unit::ALL[1..].iter().map(name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_mask_lies_in_the_units_that_hold_all_of_it() {
        let system = server(true);
        for (cpus, expected) in [
            ("63", "16 24 28 30 31 63"),
            ("31,63", "16 24 28 30 31 -"),
            ("30,63", "16 24 28 30 - -"),
            ("28-31", "16 24 28 - - -"),
            ("27-28", "16 24 - - - -"),
            ("0,8", "0 - - - - -"),
            ("0-63", "- - - - - -"),
            ("", "- - - - - -"),
        ] {
            assert_eq!(enclosing(system.path(), cpus), expected, "{cpus}");
        }
    }

    #[test]
    fn what_sysfs_lacks_is_not_made_up() {
        let system = server(false);
        assert_eq!(enclosing(system.path(), "7"), "0 0 6 6 7 7");
        assert_eq!(enclosing(&system.path().join("absent"), "7"), "- - - - - 7");
    }

    #[test]
    fn described_cpus_split_into_their_units() {
        let cpus = describe(server(true).path(), &(0..64).collect::<Vec<_>>());
        assert_eq!(Unit::ALL.map(|unit| split(&cpus, unit).len()), [1, 2, 4, 8, 16, 32, 64]);
    }
}
