//! `cargo xtask hosts`: a command or a shell on the first of several test hosts.

use std::ffi::OsString;

use anyhow::Result;
use flint_test_hosts::Hosts;

#[derive(clap::Args)]
pub struct Args {
    /// How many hosts to make: host0, host1, ...
    #[arg(default_value_t = 2)]
    count: usize,
    /// Start Slurm on them (needs root)
    #[arg(long)]
    slurm: bool,
    /// Keep each host's processes on the CPU of its number
    #[arg(long)]
    pin: bool,
    /// What to run on host0, by default a shell. `on HOST COMMAND` and `ssh` reach the others
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<()> {
    let hosts = match args.pin {
        true => Hosts::start_pinned(&Vec::from_iter(0..args.count))?,
        false => Hosts::start(args.count)?,
    };
    if args.slurm {
        hosts.start_slurm()?;
    }
    let program = args.command.first().cloned().unwrap_or("bash".into());
    let status = hosts.on(0, program).args(args.command.iter().skip(1)).status()?;
    drop(hosts);
    std::process::exit(status.code().unwrap_or(1))
}
