//! Host lists, which may name only this host. No name is resolved.

use std::net::IpAddr;

use anyhow::{Result, ensure};
use flint_job::{count, is_this_host};

/// Checks entries such as `name`, `name:4` and `name slots=4`, and adds up their slots.
pub fn slots<'a>(entries: impl Iterator<Item = &'a str>) -> Result<Option<usize>> {
    let mut total = None;
    for entry in entries {
        let mut words = entry.split('#').next().unwrap_or_default().split_whitespace();
        let Some(first) = words.next() else { continue };
        let (host, slots) = match first.split_once(':') {
            Some((host, slots)) if first.parse::<IpAddr>().is_err() => (host, Some(slots)),
            _ => (first, words.find_map(|word| word.strip_prefix("slots="))),
        };
        ensure!(
            is_this_host(host),
            "`{host}` is not this host, and this mpiexec runs a job on one host only"
        );
        *total.get_or_insert(0) += slots.map_or(Ok(1), count)?;
    }
    Ok(total)
}
