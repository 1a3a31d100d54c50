//! `cargo xtask hosts`: a command or a shell on the first of several test hosts. Also the options
//! by which a whole suite runs across them.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;
use flint_test_hosts::Hosts;

use crate::peers::Peer;

#[derive(clap::Args)]
pub struct Across {
    /// Deal each job's ranks over this many network namespaces, which talk by TCP
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(2..))]
    hosts: Option<u8>,
    /// With --hosts: have the provider demand all that network hardware does
    #[arg(long, requires = "hosts")]
    strict: bool,
}

/// The hosts of a suite, between which Flint's mpiexec hands over to Hydra.
pub struct Site {
    pub hosts: Hosts,
    path: OsString,
    strict: bool,
}

impl Across {
    pub fn start(&self) -> Result<Option<Site>> {
        let Some(count) = self.hosts else { return Ok(None) };
        let hosts = Hosts::start(count.into())?;
        // Only this one program of MPICH's may be found.
        let hydra = Peer::Mpich.install()?.join("bin/mpiexec.hydra");
        let folder = hosts.folder().join("launcher");
        std::fs::create_dir(&folder)?;
        for name in ["mpiexec.hydra", "hydra_pmi_proxy"] {
            std::os::unix::fs::symlink(hydra.with_file_name(name), folder.join(name))?;
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([folder].into_iter().chain(env::split_paths(&path)))?;
        Ok(Some(Site { hosts, path, strict: self.strict }))
    }
}

impl Site {
    pub fn set_variables(&self, command: &mut Command) {
        command.env("PATH", &self.path).envs(self.strict.then_some(("FLINT_FABRIC_STRICT", "1")));
    }
}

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
