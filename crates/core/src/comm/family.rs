//! Communicators that span jobs.
//!
//! A **family** is a communicator whose members met as strangers, with all that descends from it. It
//! has a range of context numbers that none of its members has in another, and each proposes ids
//! from its own share of that. Its processes are *connected*: the loss of one ends the others, and
//! none finalises before all have let go of the family, which a nonblocking barrier tells.
#![forbid(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use flint_transport::Network;

use super::{Comm, Name, Party};
use crate::membership::MEMBERSHIP;
use crate::runtime::{locked, other_error};
use crate::{
    Arguments, Blocks, Collective, ContextId, Error, ErrorClass, Group, Request, Result, Runtime,
};

/// The lanes of families: pooled in a job of any size, and without lane 0, since a lane that has
/// had a far peer polls the network for good.
pub(crate) const LANES: Range<usize> = 1..8;

/// The families that some member may still hold.
static LIVING: Mutex<Vec<Arc<Family>>> = Mutex::new(Vec::new());

pub(super) struct Family {
    /// This process's share of the numbers starts at `next_number`, and ends here.
    end_of_share: u64,
    next_number: AtomicU64,
    size: u32,
    strangers: Vec<u32>,
    /// The communicators here that have members of other jobs.
    holders: AtomicUsize,
    is_of_parents: AtomicBool,
    state: Mutex<State>,
}

struct State {
    ties: Option<Ties>,
    /// Of all members, for the barrier. `None` if they have agreed to do without.
    all: Option<Comm>,
    barrier: Option<Request>,
}

/// Makes the loss of these processes, which are of other jobs, the end of this one.
pub(super) struct Ties(&'static Network, Vec<u32>);

/// One of a family's `holders`.
pub(super) struct Hold(Arc<Family>);

impl Ties {
    pub fn new(runtime: &'static Runtime, processes: impl Iterator<Item = u32>) -> Result<Self> {
        let strangers = processes.filter(|&process| process >= runtime.job_size()).collect();
        let ties = Self(runtime.network()?, strangers);
        ties.1.iter().for_each(|&process| ties.0.tie(process));
        Ok(ties)
    }
}

impl Drop for Ties {
    fn drop(&mut self) {
        self.1.iter().for_each(|&process| self.0.untie(process));
    }
}

impl Family {
    /// How many numbers a family of `size` takes.
    pub fn width(size: u32) -> u64 {
        (u64::from(size.next_power_of_two()) << 22).max(1 << 29)
    }

    /// The name of a family's first communicator. Its numbers start at `base`.
    pub fn found(runtime: &'static Runtime, base: u64, all: Group, ties: Ties) -> Name {
        let (size, rank) = (all.size(), all.rank_of(runtime.process()).expect("it is a member"));
        let share = Self::width(size) / u64::from(size);
        let start = base + u64::from(rank) * share;
        let name = |number, family| Name::first_of(ContextId::numbered(number), family);
        let strangers = ties.1.clone();
        let all = Some(Comm::intra(runtime, name(base + 1, None), all, rank));
        let family = Arc::new(Self {
            end_of_share: start + share,
            next_number: (start + 2).into(),
            size,
            strangers,
            holders: 0.into(),
            is_of_parents: false.into(),
            state: State { ties: Some(ties), all, barrier: None }.into(),
        });
        let mut living = locked(&LIVING);
        living.retain(|family| !family.is_over());
        living.push(family.clone());
        name(base, Some(family))
    }

    /// The first of `count` consecutive numbers for ids.
    pub fn fresh_numbers(&self, count: u64) -> Result<u64> {
        let first = self.next_number.fetch_add(count, Relaxed);
        if first + count > self.end_of_share {
            let limit = Self::width(self.size) / u64::from(self.size);
            let message = format!("this process has named {limit} communicators on one connection");
            return Err(Error::new(ErrorClass::NoMem, message + ", the limit"));
        }
        Ok(first)
    }

    pub fn hold(self: &Arc<Self>) -> Hold {
        self.holders.fetch_add(1, Relaxed);
        Hold(self.clone())
    }

    fn let_go(&self) {
        let mut state = locked(&self.state);
        let State { all: Some(all), barrier: barrier @ None, .. } = &mut *state else { return };
        // It fails only for want of a request, and is tried again when this process finalises.
        let arguments = Arguments::of(Collective::Barrier, Blocks::NONE, Blocks::NONE);
        *barrier = all.start_collective(arguments).ok();
    }

    /// Whether all members have let go. It makes no progress.
    fn is_over(&self) -> bool {
        let mut state = locked(&self.state);
        let is_complete =
            |it: &mut Request| it.state().ok() == Some(crate::request::State::Complete);
        if let Some(barrier) = state.barrier.take_if(is_complete) {
            _ = barrier.wait();
            (state.all, state.ties) = (None, None);
        }
        state.all.is_none()
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        if self.0.holders.fetch_sub(1, AcqRel) == 1 {
            self.0.let_go();
        }
    }
}

impl Comm {
    /// Notes that this connects a spawned job to its parents.
    pub(crate) fn mark_as_parent(&self) {
        self.hold.iter().for_each(|Hold(family)| family.is_of_parents.store(true, Relaxed));
    }

    /// Returns once no member has an operation under way here, freed requests included. If no other
    /// communicator connects the members' jobs, they may then exit or fail alone. Every member calls
    /// this, and then drops the communicator.
    pub fn disconnect(&self) -> Result<()> {
        self.finish_operations()?;
        let party = Party::within(self);
        let Some(Hold(family)) = &self.hold else {
            return party.confer(0, Vec::new(), Ok).map(drop);
        };
        let (runtime, is_last) = (self.runtime(), family.holders.load(Acquire) == 1);
        let lasts = party.confer(0, vec![is_last.into()], |all| Ok(vec![all.iter().sum()]))?;
        if lasts == [family.size.into()] {
            locked(&family.state).all = None;
        }
        let mut outcome = Ok(());
        if is_last {
            locked(&family.state).ties = None;
            if family.is_of_parents.load(Relaxed) && runtime.process() == 0 {
                outcome = locked(&MEMBERSHIP).launcher().part_from_parents().map_err(other_error);
            }
        }
        // Nobody returns while another would take its end for a failure.
        party.confer(0, Vec::new(), Ok)?;
        let (network, members) = (runtime.network()?, self.hidden.group());
        let loose = |&process: &u32| members.contains(process) && !network.is_tied(process);
        let loose = Group::new(family.strangers.iter().copied().filter(loose));
        outcome.and(runtime.confirm_delivery(|process| loose.contains(process), true))
    }
}

impl Runtime {
    /// Whether a group holds processes of another job.
    pub(crate) fn has_strangers(&self, group: &Group) -> bool {
        self.arena.network().is_some() && group.processes().any(|it| it >= self.job_size())
    }

    /// Returns once no process of another job depends on this one.
    pub(crate) fn part_from_other_jobs(&'static self) -> Result<()> {
        let Some(network) = self.arena.network() else { return Ok(()) };
        let families = std::mem::take(&mut *locked(&LIVING));
        families.iter().for_each(|family| family.let_go());
        for family in &families {
            let has_failed = || family.strangers.iter().any(|&it| network.has_failed(it));
            self.wait_until(|| (family.is_over() || has_failed()).then_some(()));
        }
        // Whoever has freed its communicator may have yet to receive a freed or buffered send.
        let is_there = |process| process >= self.job_size() && !network.is_gone(process);
        let is_done = || self.lanes().all(|lane| !lane.lock().has_transfer_with(is_there));
        if !families.is_empty() {
            self.wait_until(|| is_done().then_some(()));
        }
        self.confirm_delivery(|process| process >= self.job_size(), true)
    }
}
