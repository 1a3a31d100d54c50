//! The start of a job whose ranks do not all share an arena.
//!
//! After the barrier in which all have entered their arenas there are three more. Each host's first
//! rank reports whether all of its ranks met, and which networks it has. Rank 0 sums that up, with
//! the job's secret. Then each rank publishes its card, which others fetch only when they first write
//! to it. So a rank makes a few requests whatever the job's size, and rank 0 two more for each host.
#![forbid(unsafe_code)]

use flint_net::Wishes;
use flint_os::limits;
use flint_pmi::Client;
use flint_transport::{Medium, Secret, WIRE_VERSION, check_wire_version};

use super::placement::Placement;
use super::{Result, fabric};
use crate::network::card_key;
use crate::{Runtime, lifelines, settings};

const SUMMARY_KEY: &str = "flint-job";
/// Over TCP: a connection each way while both ends dial, and a lifeline each way.
const FILES_PER_PEER: u64 = 4;
/// Up to this size, the usual limit of 1,024 files is left as it is.
const SMALL_JOB: u32 = 32;

fn report_key(rank: u32) -> String {
    format!("flint-host-{rank}")
}

/// What all ranks learn from rank 0.
struct Summary {
    secret: Secret,
    /// The ranks that could not join their hosts' first, each with the lowest that it did meet.
    strays: Vec<(u32, u32)>,
}

impl Runtime {
    pub(super) fn span_hosts(&'static self, launcher: &mut Client) -> Result<()> {
        let (rank, placement) =
            (self.process(), self.placement.as_ref().expect("it has a launcher"));
        let host = placement.hosts[rank as usize];
        let is_whole = self.arena.all_have_joined();
        self.arena.close_to_absent();
        let lowest = placement.ranks_of(host).find(|&it| self.arena.has(it)).unwrap_or(rank);
        let loopback = placement.is_one_machine && is_whole;
        let wishes = Wishes { loopback, ..settings::fabric_wishes()? };
        fabric::offer(launcher, &wishes, rank == lowest)?;
        if rank == host || !is_whole {
            let report = [WIRE_VERSION, is_whole.into(), lowest].map(u64::from);
            put_words(launcher, &report_key(rank), &report)?;
        }
        launcher.barrier()?;

        if rank == 0 {
            let summary = Summary::gather(launcher, placement, self.arena.secret()?)?;
            let strays = summary.strays.iter().filter(|(rank, lowest)| rank == lowest);
            fabric::decide(launcher, placement.firsts().chain(strays.map(|stray| stray.0)))?;
            put_words(launcher, SUMMARY_KEY, &summary.words())?;
        }
        launcher.barrier()?;

        let Summary { secret, strays } = Summary::read(&get_words(launcher, SUMMARY_KEY, 0)?)?;
        let mut hosts = placement.hosts.clone();
        strays.into_iter().for_each(|(rank, lowest)| hosts[rank as usize] = lowest);
        self.hosts.get_or_init(|| hosts.into());
        if self.job_size() > SMALL_JOB {
            limits::allow_more_files(FILES_PER_PEER * u64::from(self.job_size()));
        }
        let fabric = fabric::open(launcher, &wishes)?;
        let lifeline = lifelines::open(rank, fabric.ip(), secret.key)?;
        let network = self.open_network_with(secret)?;
        network.add_carrier(Medium::Fabric, Box::new(fabric));
        launcher.put_bytes(&card_key(rank), &[lifeline, network.card()].concat())?;
        launcher.barrier()?;
        let next = (rank + 1) % self.job_size();
        lifelines::follow(next, launcher.get_bytes(&card_key(next), next)?);
        Ok(())
    }
}

impl Summary {
    fn gather(launcher: &mut Client, placement: &Placement, secret: Secret) -> Result<Self> {
        let mut report_of = |rank| -> Result<_> {
            match *versioned(&get_words(launcher, &report_key(rank), rank)?, rank)? {
                [is_whole, lowest] => Ok((is_whole != 0, lowest as u32)),
                _ => Err(format!("the report of rank {rank} is damaged").into()),
            }
        };
        let mut strays = Vec::new();
        for host in placement.firsts() {
            if !report_of(host)?.0 {
                for rank in placement.ranks_of(host) {
                    strays.extend(Some((rank, report_of(rank)?.1)).filter(|it| it.1 != host));
                }
            }
        }
        Ok(Self { secret, strays })
    }

    fn words(&self) -> Vec<u64> {
        let strays = self.strays.iter().map(|&(rank, it)| u64::from(rank) << 32 | u64::from(it));
        [WIRE_VERSION.into(), self.secret.job, self.secret.key].into_iter().chain(strays).collect()
    }

    fn read(words: &[u64]) -> Result<Self> {
        let &[job, key, ref strays @ ..] = versioned(words, 0)? else {
            return Err("the job's summary is damaged".into());
        };
        let strays = strays.iter().map(|&word| ((word >> 32) as u32, word as u32)).collect();
        Ok(Self { secret: Secret { job, key }, strays })
    }
}

/// The words behind the first, which in every release is the wire version of rank `from`.
fn versioned(words: &[u64], from: u32) -> Result<&[u64]> {
    let (&version, rest) = words.split_first().unwrap_or((&0, words));
    check_wire_version(version as u32).map_err(|it| format!("rank {from} is refused: {it}"))?;
    Ok(rest)
}

fn put_words(launcher: &mut Client, key: &str, words: &[u64]) -> Result<()> {
    Ok(launcher.put_bytes(key, &Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes())))?)
}

fn get_words(launcher: &mut Client, key: &str, from: u32) -> Result<Vec<u64>> {
    let bytes = launcher.get_bytes(key, from)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_of_another_wire_version_is_refused() {
        let summary = Summary { secret: Secret { job: 1, key: 2 }, strays: vec![(5, 3)] };
        let mut words = summary.words();
        let read = Summary::read(&words).unwrap();
        assert_eq!((read.secret, read.strays), (summary.secret, summary.strays));
        words[0] += 1;
        let refusal = Summary::read(&words).err().unwrap().to_string();
        assert!(refusal.starts_with("rank 0 is refused: this Flint has wire version"), "{refusal}");
    }
}
