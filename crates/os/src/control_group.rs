//! What the control groups of this process allow it.
#![forbid(unsafe_code)]

use std::fs;
use std::path::{Path, PathBuf};

/// The groups of a process, in either version of the kernel's interface.
pub struct Groups {
    mount: PathBuf,
    memberships: String,
}

impl Groups {
    /// Those of this process, if `/proc` is there.
    pub fn own() -> Option<Self> {
        let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
        Some(Self { mount: "/sys/fs/cgroup".into(), memberships })
    }

    /// The tightest quota, in CPUs.
    pub fn cpu_quota(&self) -> Option<f64> {
        // The files hold a quota and then a period. No quota is written "max" or -1.
        let quota_of = |group: PathBuf| {
            let text = joined(&group, &["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"]);
            let mut numbers = text.split_whitespace().map(|number| number.parse::<u64>().ok());
            Some(numbers.next()?? as f64 / numbers.next()?? as f64)
        };
        self.folders("cpu").filter_map(quota_of).reduce(f64::min)
    }

    /// The tightest limit on memory, in bytes.
    pub fn memory_limit(&self) -> Option<u64> {
        let text = |group: PathBuf| joined(&group, &["memory.max", "memory.limit_in_bytes"]);
        self.folders("memory").filter_map(|group| text(group).trim().parse().ok()).min()
    }

    /// Whether the kernel has ever killed a member of the innermost group for want of memory.
    pub fn has_run_out_of_memory(&self) -> bool {
        let text = |group: PathBuf| joined(&group, &["memory.events", "memory.oom_control"]);
        let counts = self.folders("memory").map(text).find(|text| !text.is_empty());
        let is_kill = |line: &str| line.strip_prefix("oom_kill ").is_some_and(|it| it != "0");
        counts.is_some_and(|counts| counts.lines().any(is_kill))
    }

    /// The folder of each group that has this controller, from the innermost outwards.
    fn folders(&self, controller: &str) -> impl Iterator<Item = PathBuf> {
        let groups = self.memberships.lines().filter_map(move |line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            let mount = match controllers {
                "" => self.mount.clone(),
                _ => self.mount.join(controllers.split(',').find(|&name| name == controller)?),
            };
            Some(Path::new(group).ancestors().map(move |group| mount.join(group)))
        });
        groups.flatten()
    }
}

/// The text of those of the files that exist. Each version of the interface has its own.
fn joined(group: &Path, files: &[&str]) -> String {
    files.iter().filter_map(|file| fs::read_to_string(group.join(file)).ok()).collect()
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_on_the_way_up_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("a/b/cpu.max", "max 100000\n"),
            ("a/b/memory.max", "max\n"),
            ("a/b/memory.events", "oom 0\noom_kill 0\n"),
            ("a/cpu.max", "150000 100000\n"),
            ("a/memory.max", "4096\n"),
            ("a/memory.events", "oom 1\noom_kill 2\n"),
            ("cpu/cpu.cfs_quota_us", "50000\n"),
            ("cpu/cpu.cfs_period_us", "100000\n"),
            ("cpu/c/cpu.cfs_quota_us", "-1\n"),
            ("cpu/c/cpu.cfs_period_us", "100000\n"),
            ("memory/c/memory.limit_in_bytes", "8192\n"),
            ("memory/c/memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 1\n"),
        ] {
            let file = mount.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        let limits = |memberships: &str| {
            let it = Groups { mount: mount.path().into(), memberships: memberships.into() };
            (it.cpu_quota(), it.memory_limit(), it.has_run_out_of_memory())
        };
        assert_eq!(limits("0::/a/b\n"), (Some(1.5), Some(4096), false));
        assert_eq!(limits("0::/a\n"), (Some(1.5), Some(4096), true));
        let old = "4:memory:/c\n3:cpuset:/a\n2:cpu,cpuacct:/c\n";
        assert_eq!(limits(old), (Some(0.5), Some(8192), true));
        assert_eq!(limits("0::/\n"), (None, None, false));
    }
}
