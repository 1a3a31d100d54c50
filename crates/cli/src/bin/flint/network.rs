//! What `flint info` says about the network.

use std::fmt::Write;

use anyhow::Result;
use flint_net::Fabric;
use flint_net::triggered::Triggers;

/// A network that cannot be had is no failure of the command.
pub fn overview() -> String {
    let choices = choices().unwrap_or_else(|error| format!("  None: {error}\n"));
    format!("Network, for jobs on several hosts:\n{choices}")
}

fn choices() -> Result<String> {
    let mut text = String::new();
    let wishes = flint_core::settings::fabric_wishes()?;
    let (survey, version) = (Fabric::survey(&wishes)?, Fabric::version(&wishes)?);
    let best = &survey[0];
    writeln!(text, "  Flint prefers {best}, through libfabric {version}.")?;
    let limits = ["FLINT_FABRIC_PROVIDER", "FLINT_FABRIC_INTERFACE", "FI_PROVIDER"];
    let limits = limits.iter().filter_map(|name| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty())?;
        Some(format!("  {name}={value} limits the choice.\n"))
    });
    let limits: String = limits.collect();
    match best.warning(&wishes) {
        Some(warning) => writeln!(text, "  Warning: {warning}")?,
        None if best.is_tcp() && limits.is_empty() => {
            writeln!(text, "  This host has no RDMA device.")?;
        }
        None => {}
    }
    writeln!(text, "{limits}  A job takes the first of these that links all its hosts:")?;
    for candidate in &survey {
        writeln!(text, "    {:<46} {}", candidate.to_string(), candidate.merit())?;
    }
    match Triggers::survey(&flint_core::offload_wishes()?) {
        Ok(candidate) => writeln!(text, "  Offload and CXI queues can use {candidate}.")?,
        Err(error) => writeln!(text, "  No offload and no CXI queues: {error}.")?,
    }
    Ok(text)
}
