//! `cargo xtask test`: the workspace's tests on a fresh installation, then the loom models.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{self, Command, Stdio};

use anyhow::{Context, Result};

use crate::hosts::Across;
use crate::install::{Profile, install};
use crate::peers::Peer;
use crate::workspace::{cargo, target};

/// The crates whose tests hold loom models when compiled with `--cfg loom`.
const LOOM_CRATES: [&str; 2] = ["flint-os", "flint-transport"];

#[derive(clap::Args)]
pub struct Args {
    /// Run only the tests whose names contain this
    filter: Option<String>,
    /// Add soaks and buffers over 2 GB (needs about 16 GB of memory)
    #[arg(long)]
    long: bool,
    /// Fail if a test is skipped for want of a tool
    #[arg(long)]
    no_skips: bool,
    /// Download MPICH, which checks the C tests themselves, and Open MPI, for its launcher
    #[arg(long)]
    install_peers: bool,
    /// Run only the C cases, each under valgrind
    #[arg(long)]
    valgrind: bool,
    #[command(flatten)]
    across: Across,
    /// How to compile the libraries under test
    #[arg(long, value_enum, default_value_t = Profile::Checked)]
    profile: Profile,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = target().join("test");
    let (prefix, skips) = (folder.join("flint"), folder.join("skips"));
    install(&prefix, args.profile)?;
    let site = args.across.start()?;
    let find = |peer: Peer| match args.install_peers {
        true => peer.install().map(Some),
        false => Ok(peer.installed()),
    };
    let (mpich, open_mpi) = (find(Peer::Mpich)?, find(Peer::OpenMpi)?);
    fs::write(&skips, "")?;

    let mut tests = cargo();
    tests.args(["test", "--workspace"]);
    tests.env("FLINT_TEST_PREFIX", &prefix).env("FLINT_TEST_SKIPS", &skips);
    if args.valgrind {
        tests.args(["--test", "cases"]).env("FLINT_TEST_VALGRIND", "1");
    }
    tests.envs(mpich.as_ref().map(|prefix| ("FLINT_TEST_MPICH", prefix)));
    tests.envs(open_mpi.as_ref().map(|prefix| ("FLINT_TEST_OPENMPI", prefix)));
    if let Some(site) = &site {
        site.set_variables(&mut tests);
        tests.env("FLINT_TEST_HOSTS", site.hosts.script());
        tests.env("FLINT_TEST_HOST_LIST", site.hosts.list(1));
        // For the jobs that need Flint's own launcher.
        let numbers = Vec::from_iter((0..site.hosts.count()).map(|host| host.to_string()));
        tests.env("FLINT_PRETEND_HOSTS", numbers.join(","));
    }

    let mut models = cargo();
    models.args(["test", "--lib"]).args(LOOM_CRATES.map(|name| format!("--package={name}")));
    models.env("RUSTFLAGS", "--cfg loom").env("CARGO_TARGET_DIR", target().join("loom"));

    let mut tally = Tally::default();
    let models = (site.is_none() && !args.valgrind).then_some(models);
    for mut command in [tests].into_iter().chain(models) {
        command.args(["--no-fail-fast", "--"]).args(&args.filter);
        tally.run(command.envs(args.long.then_some(("FLINT_TEST_LONG", "1"))))?;
    }
    drop(site);
    fs::read_to_string(&skips)?.lines().for_each(|tool| tally.skip(tool));

    tally.print();
    if mpich.is_none() || open_mpi.is_none() {
        println!("`cargo xtask test --install-peers` downloads MPICH and Open MPI");
    }
    let Tally { passed, failed, skipped, .. } = tally;
    println!("{passed} passed, {failed} failed, {skipped} skipped");
    if failed > 0 || passed + skipped == 0 || (args.no_skips && skipped > 0) {
        // An error would be printed after the line above, which is to be the last.
        process::exit(1);
    }
    Ok(())
}

/// The sum of what the test programs report.
#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
    failures: Vec<String>,
    missing_tools: BTreeMap<String, usize>,
}

impl Tally {
    fn run(&mut self, command: &mut Command) -> Result<()> {
        let failed_before = self.failed;
        let mut child = command.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
        for line in BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            println!("{line}");
            self.read(&line);
        }
        // A compile error or a crashed test program reports no count.
        if !child.wait()?.success() && self.failed == failed_before {
            self.failed += 1;
            self.failures.push(format!("{command:?}"));
        }
        Ok(())
    }

    fn read(&mut self, line: &str) {
        if let Some(counts) = line.strip_prefix("test result: ") {
            let count = |word| {
                let (before, _) = counts.split_once(word)?;
                before.split_whitespace().last()?.parse().ok()
            };
            self.passed += count("passed;").unwrap_or(0);
            self.failed += count("failed;").unwrap_or(0);
            self.skipped += count("ignored;").unwrap_or(0);
        } else if let Some(name) =
            line.strip_prefix("test ").and_then(|it| it.strip_suffix("... FAILED"))
        {
            self.failures.push(name.trim_end().to_owned());
        }
    }

    /// A test that finds its tool missing returns early, which its runner counts as a pass.
    fn skip(&mut self, tool: &str) {
        self.passed = self.passed.saturating_sub(1);
        self.skipped += 1;
        *self.missing_tools.entry(tool.to_owned()).or_default() += 1;
    }

    fn print(&self) {
        for name in &self.failures {
            println!("failed: {name}");
        }
        for (tool, count) in &self.missing_tools {
            println!("skipped {count} for want of {tool}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Tally;

    #[test]
    fn sums_results_and_moves_skips_out_of_passes() {
        let mut tally = Tally::default();
        tally.read("test a::b   ... FAILED");
        tally.read("test result: FAILED. 7 passed; 1 failed; 0 ignored; 0 measured");
        tally.read("test result: ok. 20 passed; 0 failed; 2 ignored; 0 measured");
        tally.skip("MPICH");
        assert_eq!((tally.passed, tally.failed, tally.skipped), (26, 1, 3));
        assert_eq!(tally.failures, ["a::b"]);
    }
}
