//! How processes of several jobs found a [`Family`].
//!
//! Their numbers for each other differ, so each member tells all others its card. It also bids for
//! the family's context numbers with the lowest that it has never given to another. The highest bid
//! holds if every member can still claim it, since other threads may be founding families too.
#![forbid(unsafe_code)]

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use flint_net::Local;
use flint_os::process::random_word;

use super::family::{Family, Ties};
use super::inter::require_disjoint;
use super::name::FAMILY_NUMBERS;
use super::party::{Words, pack, unpack};
use super::{Name, Party};
use crate::runtime::other_error;
use crate::{Error, ErrorClass, Group, Result, Runtime};

/// No family of this process has a number from here on.
static UNCLAIMED: AtomicU64 = AtomicU64::new(FAMILY_NUMBERS.start);

/// One group, or one of two whose leaders talk.
pub(super) struct Summit<'a> {
    pub party: &'a Party<'a>,
    pub leader: u32,
    /// For the leader: the other group's, at rank 0.
    pub other: Option<Party<'a>>,
}

impl Summit<'_> {
    /// The family's first name, the other group, and whether `local` comes first.
    pub fn found(&self, runtime: &'static Runtime, local: &Group) -> Result<(Name, Group, bool)> {
        let mut failure = runtime.offer_local().err();
        let network = runtime.network()?;
        let introduce = || {
            self.gather(
                [vec![UNCLAIMED.load(Relaxed), Local::realm()], pack(&network.card())].concat(),
            )
        };
        let mut entries = introduce()?;
        if entries.iter().any(|entry| entry[1] != Local::realm()) {
            failure = failure.or(runtime.offer_fabric().err());
            entries = introduce()?;
        }

        let admitted = entries.iter().map(|entry| network.admit(&unpack(&entry[2..])));
        let admitted = admitted.collect::<Result<Vec<_>, _>>().map_err(|cause| {
            failure
                .unwrap_or_else(|| other_error(cause))
                .about("a process of another job is out of reach")
        });
        let sides = admitted.and_then(|processes| {
            let remote = Group::new(processes[local.size() as usize..].iter().copied());
            require_disjoint(local, &remote)?;
            Ok((remote, Ties::new(runtime, processes.into_iter())?))
        });
        let bid = entries.iter().map(|entry| entry[0]).max().unwrap_or_default();
        let base = self.claim(bid, Family::width(entries.len() as u32), sides.is_ok());
        let ((remote, ties), base) = (sides?, base?);

        let first_name =
            |group: &Group| group.process(0).map_or(u64::MAX, |it| network.name_of(it));
        let leads = first_name(local) <= first_name(&remote);
        let all = if leads { local.union(&remote) } else { remote.union(local) };
        Ok((Family::found(runtime, base, all, ties), remote, leads))
    }

    /// Agrees on `width` numbers from `base` or later on, unless some member is not ready.
    fn claim(&self, mut base: u64, width: u64, is_ready: bool) -> Result<u64> {
        loop {
            let take = |unclaimed| (unclaimed <= base).then_some(base + width);
            let has_claimed = UNCLAIMED.fetch_update(Relaxed, Relaxed, take).is_ok();
            // Two rivals that bid alike would fail together again.
            let bid = UNCLAIMED.load(Relaxed) + random_word().unwrap_or(0) % 4 * width;
            let votes = self.gather(vec![is_ready.into(), has_claimed.into(), bid])?;
            if votes.iter().any(|vote| vote[0] == 0) {
                return Err(other_error("some of the processes cannot reach each other"));
            }
            if base + width > FAMILY_NUMBERS.end {
                let message = "the context ids for connections between jobs are used up";
                return Err(Error::new(ErrorClass::NoMem, message));
            }
            if votes.iter().all(|vote| vote[1] != 0) {
                return Ok(base);
            }
            base = votes.iter().map(|vote| vote[2]).max().unwrap_or_default();
        }
    }

    /// Every member's entry: this group's in the order of their ranks, then the other's.
    fn gather(&self, entry: Words) -> Result<Vec<Words>> {
        let counted = [&[entry.len() as u64], &entry[..]].concat();
        let all = self.party.confer(self.leader, counted, |from_leader_on| {
            let mut ours: Vec<_> = counted_entries(&from_leader_on).collect();
            ours.rotate_right(self.leader as usize);
            let ours = ours.concat();
            let theirs = self.other.as_ref().map(|other| other.exchange(0, &ours)).transpose()?;
            Ok([ours, theirs.unwrap_or_default()].concat())
        })?;
        Ok(counted_entries(&all).map(|entry| entry[1..].to_vec()).collect())
    }
}

/// Each starts with the number of words that follow.
fn counted_entries(mut words: &[u64]) -> impl Iterator<Item = &[u64]> {
    std::iter::from_fn(move || words.split_off(..*words.first()? as usize + 1))
}
