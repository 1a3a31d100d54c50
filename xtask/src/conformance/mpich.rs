//! Runs MPICH's test suite.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::job::Flint;
use super::known::Outcome;
use super::mpich_list::Test;
use super::tally::Tally;
use super::{entries, mpich_build};
use crate::{peers, workspace};

/// The suite's folders that are run.
const FOLDERS: &[&str] = &[
    "attr",
    "coll",
    "comm",
    "datatype",
    "errhan",
    "errors/attr",
    "errors/coll",
    "errors/comm",
    "errors/datatype",
    "errors/group",
    "errors/io",
    "errors/pt2pt",
    "errors/rma",
    "errors/session",
    "errors/spawn",
    "errors/topo",
    "ft",
    "group",
    "impls/mpich/coll",
    "impls/mpich/comm",
    "impls/mpich/info",
    "impls/mpich/misc",
    "impls/mpich/mpi_t",
    "impls/mpich/session",
    "impls/mpich/threads/pt2pt",
    "impls/mpich/threads/threadcomm",
    "info",
    "init",
    "io",
    "mpi_t",
    "part",
    "pt2pt",
    "rma",
    "session",
    "spawn",
    "threads/coll",
    "threads/comm",
    "threads/init",
    "threads/mpi_t",
    "threads/part",
    "threads/pt2pt",
    "threads/rma",
    "threads/spawn",
    "topo",
];

/// Runs the tests that a filter selects, or all of them.
pub fn run(flint: &Flint, filters: &[String], quick: bool) -> Result<Tally> {
    let mut tally = Tally::new("mpich", true)?;
    let suite = mpich_build::prepare()?;
    for &name in FOLDERS {
        let folder = suite.join(name);
        let mut tests = listed(&folder.join("testlist"), name)?;
        let pools = folder.join("testlist.dtp");
        let pools = if pools.exists() { listed(&pools, name)? } else { Vec::new() };
        tests.iter().chain(&pools).for_each(|test| tally.mention(test.name.clone()));
        if quick {
            tests.retain(Test::is_quick);
        } else {
            tests.extend(pools);
        }
        tests.retain(|test| filters.is_empty() || filters.iter().any(|it| selects(it, &test.name)));
        if tests.is_empty() {
            continue;
        }
        let mut programs = Vec::from_iter(tests.iter().map(|test| test.program.as_str()));
        programs.sort_unstable();
        programs.dedup();
        mpich_build::build(&folder, &programs)?;

        let start = Instant::now();
        for test in tests {
            let (outcome, time) = run_test(flint, &folder, &test)?;
            tally.record(test.name, outcome, time)?;
        }
        let title = format!("{name}, in {} s", start.elapsed().as_secs());
        tally.summarise(&title, |test| selects(name, test));
    }
    Ok(tally)
}

/// A folder's name selects that folder. Any other filter selects the names that contain it.
fn selects(filter: &str, test: &str) -> bool {
    let is_within = |path: &str| Path::new(path).starts_with(filter);
    if FOLDERS.iter().copied().any(is_within) { is_within(test) } else { test.contains(filter) }
}

fn listed(list: &Path, folder: &str) -> Result<Vec<Test>> {
    let text = fs::read_to_string(list)?;
    let parse = |line| Test::parse(folder, line).with_context(|| format!("in the line {line:?}"));
    entries(&text).map(parse).collect()
}

fn run_test(flint: &Flint, folder: &Path, test: &Test) -> Result<(Outcome, Duration)> {
    let turn = workspace::cache()?.join("suites/heavy-test");
    let _lock = test.is_heavy.then(|| peers::lock(&turn)).transpose()?;
    if let Some(needed) = test.gigabytes
        && needed > available_gigabytes()?
    {
        return Ok((Outcome::Skipped(format!("needs {needed} GB of memory")), Duration::ZERO));
    }
    let launcher = if test.program == "join" { Flint::mpiexec_apart } else { Flint::mpiexec };
    let mut mpiexec = launcher(flint, test.ranks, test.seconds);
    let is_timeout = |name: &str| name == "MPIR_CVAR_CH4_COMM_CONNECT_TIMEOUT";
    if let Some((_, seconds)) = test.variables.iter().find(|(name, _)| is_timeout(name)) {
        mpiexec.env("FLINT_CONNECT_TIMEOUT", seconds);
    }
    // Where there is no room beyond their own ranks, the tests of spawning pass without spawning.
    mpiexec.env("MPIEXEC_UNIVERSE_SIZE", (test.ranks + 64).to_string());
    mpiexec.args(&test.launcher_options).arg(folder.join(&test.program)).args(&test.arguments);
    let start = Instant::now();
    let job = flint.run(mpiexec.envs(test.variables.iter().cloned()).current_dir(folder))?;
    Ok((test.judge(&job), start.elapsed()))
}

/// What the kernel could give, or the container's limit if that is less.
fn available_gigabytes() -> Result<f64> {
    let table = fs::read_to_string("/proc/meminfo")?;
    let row = table.lines().find_map(|row| row.strip_prefix("MemAvailable:")?.strip_suffix("kB"));
    let kilobytes: f64 = row.context("/proc/meminfo has no MemAvailable")?.trim().parse()?;
    let limit = fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
    let limit = limit.and_then(|bytes| bytes.trim().parse().ok()).unwrap_or(f64::INFINITY);
    Ok(limit.min(kilobytes * 1024.0) / f64::from(1 << 30))
}

#[cfg(test)]
mod tests {
    use super::selects;

    #[test]
    fn a_folder_selects_only_its_own_tests() {
        assert!(selects("comm", "comm/dup 2") && !selects("comm", "attr/fkeyvalcomm 1"));
        assert!(selects("threads", "threads/comm/a 4") && !selects("threads", "pt2pt/threads 2"));
        assert!(!selects("comm", "threads/comm/a 4"));
        assert!(selects("keyval", "attr/fkeyvalcomm 1") && selects("comm/dup ", "comm/dup 2"));
    }
}
