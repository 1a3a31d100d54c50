//! How many ranks each program has, and which host each rank is on, whichever launcher starts them.

use std::collections::HashMap;
use std::env;

use anyhow::{Result, ensure};
use flint_job::{Options, is_this_host};
use flint_os::hardware::SYSTEM;

use crate::hosts::{self, Entry, Source};

/// The most ranks of a job on several hosts.
const MOST_RANKS: usize = 1 << 24;

/// What the command line says about hosts.
#[derive(Default)]
pub struct Wishes {
    /// One for the job, or one for each program.
    pub lists: Vec<Source>,
    /// Takes the place of each host's slots.
    pub per_host: Option<usize>,
    /// Deal the ranks out one at a time, not a host's slots at once.
    pub by_host: bool,
    /// Use no allocation's hosts.
    pub stays_here: bool,
}

/// Hosts that take ranks in this order, and from the beginning again while ranks are left.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Round(pub Vec<Entry>);

impl Round {
    fn push(&mut self, host: &str, slots: usize) {
        match self.0.last_mut() {
            Some(last) if last.host == host => last.slots += slots,
            _ => self.0.push(Entry { host: host.to_owned(), slots }),
        }
    }

    pub fn slots(&self) -> usize {
        self.0.iter().map(|entry| entry.slots).sum()
    }

    /// In the form that ranks read.
    pub fn describe(&self) -> String {
        let mut numbers = HashMap::new();
        flint_pmi::describe_hosts(self.0.iter().map(|entry| {
            let next = numbers.len();
            (*numbers.entry(&entry.host).or_insert(next), entry.slots)
        }))
    }

    /// The host of rank 0, of rank 1, and so on without end.
    pub fn hosts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().cycle().flat_map(|entry| std::iter::repeat_n(&*entry.host, entry.slots))
    }
}

impl Wishes {
    /// Fills in the missing counts of ranks. `None` means that all ranks are on this host.
    pub fn place(&self, options: &mut Options) -> Result<Option<Round>> {
        let filling = options.binding.ranks_to_fill(SYSTEM.as_ref(), &flint_os::cpus::allowed());
        let round = |entries| self.round(entries, filling.or(self.per_host));
        let mut rounds = Vec::new();
        for source in &self.lists {
            rounds.push(round(source.read()?));
        }
        if rounds.is_empty() {
            // A rank's own mpiexec starts a separate job beside it. `srun --pty` runs no rank.
            let is_set = |name| env::var_os(name).is_some();
            let is_rank = (is_set("PMI_RANK") || is_set("PMIX_RANK")) && !is_set("SLURM_PTY_PORT");
            let allocation = if self.stays_here || is_rank { None } else { hosts::allocation()? };
            rounds.push(round(
                allocation.unwrap_or(vec![Entry { host: "localhost".into(), slots: 1 }]),
            ));
        }
        let all = if options.programs.len() == 1 { rounds[0].slots() } else { 1 };
        options.programs.iter_mut().filter(|it| it.ranks == 0).for_each(|it| it.ranks = all);

        let own = hosts::own_name();
        if rounds.iter().flat_map(|round| &round.0).all(|entry| entry.host == own) {
            return Ok(None);
        }
        let size = options.programs.iter().map(|program| program.ranks).sum();
        ensure!(size <= MOST_RANKS, "{size} ranks are more than the limit, {MOST_RANKS}");
        if rounds.len() > 1 {
            ensure!(
                rounds.len() == options.programs.len(),
                "name hosts once for the whole job, or once for each program"
            );
            let mut whole = Round::default();
            for (round, program) in rounds.iter().zip(&options.programs) {
                round.hosts().take(program.ranks).for_each(|host| whole.push(host, 1));
            }
            rounds = vec![whole];
        }
        Ok(rounds.pop().filter(|round| round.hosts().take(size).any(|host| host != own)))
    }

    fn round(&self, mut entries: Vec<Entry>, per_host: Option<usize>) -> Round {
        // `localhost` would mean another host to each launcher's daemon.
        for entry in entries.iter_mut().filter(|entry| is_this_host(&entry.host)) {
            entry.host = hosts::own_name();
        }
        if per_host.is_some() || self.by_host {
            entries = merged(entries);
        }
        entries.iter_mut().for_each(|entry| entry.slots = per_host.unwrap_or(entry.slots));
        let mut round = Round::default();
        while self.by_host && entries.len() > 1 {
            for entry in &mut entries {
                round.push(&entry.host, 1);
                entry.slots -= 1;
            }
            entries.retain(|entry| entry.slots > 0 && round.0.len() < MOST_RANKS);
        }
        entries.iter().for_each(|entry| round.push(&entry.host, entry.slots));
        round
    }
}

/// One entry for each host, in the order of their first mention.
fn merged(entries: Vec<Entry>) -> Vec<Entry> {
    let mut totals = HashMap::new();
    for entry in &entries {
        *totals.entry(&entry.host).or_default() += entry.slots;
    }
    let entry = |it: &Entry| Some(Entry { host: it.host.clone(), slots: totals.remove(&it.host)? });
    entries.iter().filter_map(entry).collect()
}
