//! How much CPU this process may use.
#![forbid(unsafe_code)]

use rustix::thread::{CpuSet, sched_getaffinity};

use crate::control_group::Groups;

/// One more than the highest CPU number that [`allowed`] can return.
pub const LIMIT: usize = CpuSet::MAX_CPU;

/// The CPUs in the affinity mask, in order. Empty on a host with more than [`LIMIT`] of them.
pub fn allowed() -> Vec<usize> {
    let set = sched_getaffinity(None).unwrap_or_default();
    (0..LIMIT).filter(|&cpu| set.is_set(cpu)).collect()
}

/// The control group's CPU quota, in CPUs, if it has one.
pub fn quota() -> Option<f64> {
    Groups::own()?.cpu_quota()
}
