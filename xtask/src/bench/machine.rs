//! The machine that the benchmark runs on.

use std::fs;

use anyhow::{Context, Result};
use flint_test_hosts::Hosts;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Where jobs run.
pub struct Site {
    pub cpus: [usize; 2],
    /// One on each of the CPUs, if any row needs them.
    pub hosts: Option<Hosts>,
}

impl Site {
    pub fn take(needs_hosts: bool) -> Result<Self> {
        let cpus = take_two_cpus()?;
        let hosts = needs_hosts.then(|| Hosts::start_pinned(&cpus)).transpose();
        Ok(Self { cpus, hosts: hosts.context("the rows over TCP need two test hosts")? })
    }
}

/// Confines this thread, and so every job that it starts, to two CPUs, and returns them.
/// They lie on different cores if the allowed ones do.
fn take_two_cpus() -> Result<[usize; 2]> {
    let allowed = sched_getaffinity(None)?;
    let cpus: Vec<_> = (0..CpuSet::MAX_CPU).filter(|&cpu| allowed.is_set(cpu)).collect();
    let core = |cpu: usize| {
        fs::read(format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")).ok()
    };
    let second = cpus.iter().find(|&&cpu| core(cpu) != core(cpus[0])).or(cpus.get(1));
    let pair = [cpus[0], *second.context("the benchmark needs two CPUs, and may use only one")?];
    let mut set = CpuSet::new();
    pair.iter().for_each(|&cpu| set.set(cpu));
    sched_setaffinity(None, &set)?;
    Ok(pair)
}

/// The processor and the kernel, in a line.
pub fn describe() -> Result<String> {
    let cpuinfo = fs::read_to_string("/proc/cpuinfo")?;
    let field = |wanted: &str| {
        let mut fields = cpuinfo.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(name, _)| name.trim() == wanted).map_or("unknown", |(_, value)| value.trim())
    };
    let [name, family, model] = ["model name", "cpu family", "model"].map(field);
    let cpus = if field("flags").contains("hypervisor") { "virtual CPUs" } else { "CPUs" };
    let kernel = fs::read_to_string("/proc/sys/kernel/osrelease")?;
    let kernel = kernel.split(['-', '\n']).next().unwrap_or_default();
    Ok(format!("{name} (family {family}, model {model}), 2 {cpus}, Linux {kernel}"))
}
