//! How much CPU this process may use.
#![forbid(unsafe_code)]

use std::fs;
use std::path::Path;

use rustix::thread::{CpuSet, sched_getaffinity};

/// One more than the highest CPU number that [`allowed`] can return.
pub const LIMIT: usize = CpuSet::MAX_CPU;

/// The CPUs in the affinity mask, in order. Empty on a host with more than [`LIMIT`] of them.
pub fn allowed() -> Vec<usize> {
    let set = sched_getaffinity(None).unwrap_or_default();
    (0..LIMIT).filter(|&cpu| set.is_set(cpu)).collect()
}

/// The control group's CPU quota, in CPUs, if it has one.
pub fn quota() -> Option<f64> {
    quota_under(Path::new("/sys/fs/cgroup"), &fs::read_to_string("/proc/self/cgroup").ok()?)
}

fn quota_under(mount: &Path, memberships: &str) -> Option<f64> {
    let quotas = memberships.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, files): (_, &[_]) = match controllers {
            "" => (mount.to_owned(), &["cpu.max"]),
            _ if controllers.split(',').any(|name| name == "cpu") => {
                (mount.join("cpu"), &["cpu.cfs_quota_us", "cpu.cfs_period_us"])
            }
            _ => return None,
        };
        let groups = Path::new(group).ancestors();
        groups.filter_map(|group| quota_of(&mount.join(group), files)).reduce(f64::min)
    });
    quotas.reduce(f64::min)
}

/// The files hold a quota and then a period. No quota is written "max" or -1.
fn quota_of(group: &Path, files: &[&str]) -> Option<f64> {
    let read = |file| fs::read_to_string(group.join(file)).ok();
    let text = files.iter().map(read).collect::<Option<String>>()?;
    let mut numbers = text.split_whitespace().map(|number| number.parse::<u64>().ok());
    Some(numbers.next()?? as f64 / numbers.next()?? as f64)
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_quota_on_the_way_up_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("a/b/cpu.max", "max 100000\n"),
            ("a/cpu.max", "150000 100000\n"),
            ("cpu/cpu.cfs_quota_us", "50000\n"),
            ("cpu/cpu.cfs_period_us", "100000\n"),
            ("cpu/c/cpu.cfs_quota_us", "-1\n"),
            ("cpu/c/cpu.cfs_period_us", "100000\n"),
        ] {
            let file = mount.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        assert_eq!(quota_under(mount.path(), "0::/a/b\n"), Some(1.5));
        assert_eq!(quota_under(mount.path(), "3:cpuset:/a\n2:cpu,cpuacct:/c\n"), Some(0.5));
        assert_eq!(quota_under(mount.path(), "0::/\n"), None);
    }
}
