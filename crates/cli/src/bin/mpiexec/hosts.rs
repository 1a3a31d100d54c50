//! Host lists, as people and resource managers write them. No name is resolved.

use std::net::IpAddr;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use flint_job::{count, is_this_host};

/// A host, and how many consecutive ranks it takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub host: String,
    pub slots: usize,
}

/// Where the command line says that hosts are listed.
#[derive(Clone)]
pub enum Source {
    List(String),
    File(PathBuf),
}

impl Source {
    pub fn read(&self) -> Result<Vec<Entry>> {
        match self {
            Source::List(text) => parse(text).context("the host list"),
            Source::File(path) => {
                let text = fs::read_to_string(path).map_err(Into::into);
                let entries = text.and_then(|text| parse(&text));
                entries.with_context(|| format!("host file {}", path.display()))
            }
        }
    }
}

/// Reads entries such as `name`, `name:4` and `name slots=4`, on lines or between commas.
pub fn parse(text: &str) -> Result<Vec<Entry>> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let pieces = line.split('#').next().unwrap_or_default().split(',').map(str::trim);
        for piece in pieces.filter(|piece| !piece.is_empty()) {
            entries.push(parse_entry(piece).with_context(|| format!("line {number}, `{piece}`"))?);
        }
    }
    ensure!(!entries.is_empty(), "it names no host");
    Ok(entries)
}

fn parse_entry(text: &str) -> Result<Entry> {
    const FORMS: &str = "write each host as `name`, `name:4` or `name slots=4`";
    let first = text.split_whitespace().next().unwrap_or_default();
    let host = match first.parse::<IpAddr>() {
        Ok(address) if address.is_loopback() => first,
        _ => first.split(':').next().unwrap_or_default(),
    };
    // The name reaches ssh's command line, where a dash would begin an option.
    let is_name = host.starts_with(|it: char| it.is_ascii_alphanumeric())
        && host.chars().all(|it| it.is_ascii_alphanumeric() || "-._@".contains(it))
        && host.parse::<u64>().is_err();
    ensure!(is_name || is_this_host(host), "`{host}` is not a host name; {FORMS}");

    let rest = text[host.len()..].to_lowercase().replace(':', " : ").replace('=', " = ");
    let (mut words, mut slots, mut most) =
        (&rest.split_whitespace().collect::<Vec<_>>()[..], None, None);
    loop {
        words = match words {
            [] => return Ok(Entry { host: host.to_owned(), slots: slots.or(most).unwrap_or(1) }),
            ["max_slots" | "max-slots", "=", number, rest @ ..] => {
                most = Some(count(number)?);
                rest
            }
            [":", number, rest @ ..] | ["slots" | "cpu", "=", number, rest @ ..]
                if slots.is_none() =>
            {
                slots = Some(count(number)?);
                rest
            }
            [number] if slots.is_none() && number.parse::<u32>().is_ok() => {
                slots = Some(count(number)?);
                &[]
            }
            [word, ..] => bail!("`{word}` is not understood here; {FORMS}"),
        };
    }
}

/// The hosts of the Slurm allocation that this process is in, with Slurm's tasks as their slots.
pub fn allocation() -> Result<Option<Vec<Entry>>> {
    let Ok(mut names) = env::var("SLURM_JOB_NODELIST") else { return Ok(None) };
    if names.contains('[') {
        let output = Command::new("scontrol").args(["show", "hostnames", &names]).output();
        let output = output.context("cannot run scontrol to list the allocation's hosts")?;
        ensure!(output.status.success(), "scontrol cannot list the hosts in `{names}`");
        names = String::from_utf8_lossy(&output.stdout).into_owned();
    }
    let tasks = env::var("SLURM_TASKS_PER_NODE").unwrap_or_default();
    let mut slots = task_counts(&tasks);
    let names = names.split([',', '\n']).filter(|name| !name.is_empty());
    let entry = |name: &str| Entry { host: name.to_owned(), slots: slots.next().unwrap_or(1) };
    Ok(Some(names.map(entry).collect()).filter(|all: &Vec<_>| !all.is_empty()))
}

/// `2(x3),1` stands for 2, 2, 2, 1.
pub fn task_counts(text: &str) -> impl Iterator<Item = usize> {
    let term = |term: &str| {
        let (tasks, times) = term.trim_end_matches(')').split_once("(x").unwrap_or((term, "1"));
        Some(std::iter::repeat_n(count(tasks).ok()?, count(times).ok()?))
    };
    text.split(',').map_while(term).flatten()
}

pub fn own_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}
