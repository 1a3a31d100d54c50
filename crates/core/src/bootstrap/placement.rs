//! Which ranks the launcher has put on one machine.
#![forbid(unsafe_code)]

use flint_pmi::Client;
use rustc_hash::FxHashMap;

use super::Result;
use crate::settings::PRETEND_HOSTS;

/// Where the ranks are expected. Those of one machine may yet turn out to share no memory.
pub(crate) struct Placement {
    /// For each rank, the lowest on its host.
    pub hosts: Vec<u32>,
    /// Whether they are all on this machine, whatever they pretend.
    pub is_one_machine: bool,
}

impl Placement {
    pub fn of(launcher: &mut Client) -> Result<Self> {
        let machines = launcher.hosts()?.unwrap_or_else(|| vec![0; launcher.size() as usize]);
        let pretence = PRETEND_HOSTS.grouping()?;
        let mut lowest = FxHashMap::default();
        let host = |(rank, &machine)| {
            *lowest.entry((machine, pretence.as_ref().map(|it| it.of(rank)))).or_insert(rank)
        };
        Ok(Self {
            hosts: (0..).zip(&machines).map(host).collect(),
            is_one_machine: machines.iter().all(|&machine| machine == machines[0]),
        })
    }

    pub fn is_one_host(&self) -> bool {
        self.hosts.iter().all(|&host| host == 0)
    }

    /// The ranks of the host whose lowest is `host`.
    pub fn ranks_of(&self, host: u32) -> impl Iterator<Item = u32> {
        (0..).zip(&self.hosts).filter(move |&(_, &it)| it == host).map(|(rank, _)| rank)
    }

    /// The lowest rank of each host.
    pub fn firsts(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.hosts).filter(|&(rank, &host)| rank == host).map(|(rank, _)| rank)
    }
}
