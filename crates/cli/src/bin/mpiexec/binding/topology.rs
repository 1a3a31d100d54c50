//! Which CPUs share a core, a cache, a memory node or a socket, from sysfs.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail};
use flint_cli::cpu_list;

/// From the widest to the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Unit {
    Host,
    Socket,
    Numa,
    L3,
    L2,
    Core,
    Thread,
}

impl Unit {
    pub fn parse(name: &str) -> Result<Unit> {
        Ok(match name {
            "node" | "board" | "machine" | "slot" => Unit::Host,
            "socket" | "package" => Unit::Socket,
            "numa" => Unit::Numa,
            "l3cache" => Unit::L3,
            "l2cache" => Unit::L2,
            "core" | "l1cache" => Unit::Core,
            "hwthread" | "rr" => Unit::Thread,
            _ => bail!("`{name}` is not one of hwthread, core, l2cache, l3cache, numa, socket"),
        })
    }
}

/// For each [`Unit`], the lowest CPU of the one that holds this CPU. Neighbours sort together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cpu(pub [usize; Unit::Thread as usize + 1]);

impl Cpu {
    pub fn number(&self) -> usize {
        self.0[Unit::Thread as usize]
    }

    pub fn shares(&self, unit: Unit, other: &Cpu) -> bool {
        self.0[unit as usize] == other.0[unit as usize]
    }
}

/// Describes the CPUs `numbers`, sorted. `system` is `/sys/devices/system`.
pub fn read(system: &Path, numbers: &[usize]) -> Vec<Cpu> {
    let list = |path: &Path| cpu_list::parse(&std::fs::read_to_string(path).ok()?);
    let mut lowest = HashMap::new();
    let note = |lowest: &mut HashMap<_, _>, unit: Unit, members: Vec<usize>| {
        lowest.extend(members.iter().map(|&cpu| ((unit as usize, cpu), members[0])));
    };
    for node in std::fs::read_dir(system.join("node")).into_iter().flatten().flatten() {
        if node.file_name().as_encoded_bytes().starts_with(b"node") {
            note(&mut lowest, Unit::Numa, list(&node.path().join("cpulist")).unwrap_or_default());
        }
    }
    for (unit, file) in [
        (Unit::Socket, "topology/core_siblings_list"),
        (Unit::L3, "cache/index3/shared_cpu_list"),
        (Unit::L2, "cache/index2/shared_cpu_list"),
        (Unit::Core, "topology/thread_siblings_list"),
    ] {
        // One read per unit, not per CPU.
        for &cpu in numbers {
            if !lowest.contains_key(&(unit as usize, cpu)) {
                let members = list(&system.join(format!("cpu/cpu{cpu}/{file}")));
                note(&mut lowest, unit, members.unwrap_or_default());
            }
        }
    }
    // Where sysfs is silent, each CPU is its own core, and all share everything wider.
    let unknown = |unit, cpu| if unit >= Unit::Core as usize { cpu } else { 0 };
    let describe = |&cpu: &usize| {
        Cpu(std::array::from_fn(|unit| *lowest.get(&(unit, cpu)).unwrap_or(&unknown(unit, cpu))))
    };
    let mut cpus: Vec<_> = numbers.iter().map(describe).collect();
    cpus.sort_unstable();
    cpus
}

/// Cuts sorted `cpus` into their `unit`s.
pub fn split(cpus: &[Cpu], unit: Unit) -> Vec<&[Cpu]> {
    cpus.chunk_by(|a, b| a.shares(unit, b)).collect()
}
