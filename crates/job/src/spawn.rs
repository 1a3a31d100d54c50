//! Turns a rank's spawn request into the options of a job.

use std::ffi::{OsStr, OsString};
use std::net::IpAddr;
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use anyhow::{Result, ensure};
use flint_pmi::spawn::{Command, SPAWNED, VARIABLE_KEY};

use crate::launch::is_stale;
use crate::{Inherit, Options, Policy, Program, Surroundings};

/// Spawned ranks are not bound, since those that run already have shared out the CPUs.
pub fn options(first: &Options, commands: Vec<Command>) -> Result<Options> {
    ensure!(commands.iter().any(|command| command.ranks > 0), "no process was asked for");
    let mut binding = Policy::default();
    binding.bind_to("none")?;
    binding.within.clone_from(&first.binding.within);
    Ok(Options {
        programs: commands.into_iter().map(program).collect::<Result<_>>()?,
        surroundings: first.surroundings.clone(),
        binding,
        timeout: Some(Duration::ZERO),
        libraries: first.libraries.clone(),
        voice: first.voice,
        ..Options::default()
    })
}

fn program(command: Command) -> Result<Program> {
    let hosts = command.hint("host").or(command.hint("hosts")).map(OsStr::to_string_lossy);
    for entry in hosts.iter().flat_map(|hosts| hosts.split(',')).map(str::trim) {
        let host = entry.split_once(':').map_or(entry, |(host, _slots)| host);
        ensure!(
            is_this_host(entry) || is_this_host(host),
            "`{host}` is not this host; to spawn there, start the job on several hosts"
        );
    }
    let given = command.info.iter().filter(|pair| pair.0 == VARIABLE_KEY);
    let mut variables: Vec<_> = given.filter_map(|pair| split_variable(&pair.1)).collect();
    let inherit = (!variables.is_empty()).then(|| Inherit::Only(Vec::new()));
    variables.retain(|(name, _)| !is_stale(name));
    variables.push((SPAWNED.into(), "1".into()));
    let directory = command.hint("wdir").map(Into::into);
    Ok(Program {
        ranks: command.ranks as usize,
        search_path: command.hint("path").map(Into::into),
        surroundings: Surroundings { directory, inherit, variables },
        command: command.words,
    })
}

fn split_variable(text: &OsStr) -> Option<(OsString, OsString)> {
    let mut parts = text.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    Some((parts.next()?.into(), parts.next()?.into()))
}

/// Whether a name or an address stands for this host. No name is resolved.
pub fn is_this_host(host: &str) -> bool {
    if let Ok(address) = host.parse::<IpAddr>() {
        return address.is_loopback();
    }
    let own = rustix::system::uname().nodename().to_string_lossy().to_lowercase();
    let host = host.to_lowercase();
    let shortens = |long: &str, short: &str| long.split('.').next() == Some(short);
    host == own || shortens(&host, "localhost") || shortens(&host, &own) || shortens(&own, &host)
}
