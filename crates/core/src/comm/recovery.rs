//! The calls with which the survivors of a failure find together again.
#![forbid(unsafe_code)]

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use flint_transport::port;

use super::family::Family;
use super::{Comm, Name, Sides};
use crate::fault::consensus::Motion;
use crate::fault::{self, Cause};
use crate::lane::{LaneState, Owner, Phase, Role, Verdict};
use crate::runtime::locked;
use crate::{Buffer, Context, Group, Rank, Request, Result, Runtime, Status, Tag};

/// What an agreement has found. It is the same on all members of a group.
#[must_use]
pub struct Agreed {
    /// The AND of the flags of the members that took part; in an intercommunicator, of the remote ones.
    pub flag: u32,
    /// Fails if a member has died that not all had acknowledged when they called.
    pub outcome: Result<()>,
}

/// What it takes to read a verdict, which may come after the communicator is gone.
struct Roll {
    runtime: &'static Runtime,
    /// Of the hidden context.
    members: Group,
    sides: Option<Sides>,
    family: Option<std::sync::Arc<Family>>,
}

impl Context {
    #[inline]
    pub(super) fn require_unrevoked(&self) -> Result<()> {
        let is_revoked = || self.lane.lock().faults().is_some_and(|it| it.is_revoked(self.id().0));
        if fault::has_happened() && is_revoked() { Err(Cause::Revocation.into()) } else { Ok(()) }
    }
}

impl Comm {
    /// Ends all pending and later communication here, on every member, with an error. Only the calls
    /// of this module go on working. One member is enough to call it, and it waits for none.
    pub fn revoke(&self) {
        let is_news = self.lane.lock().revoke(self.numbers());
        self.origins().for_each(|origin| _ = origin.lane.lock().revoke(self.numbers()));
        if is_news {
            let lanes = self.members_lanes();
            self.lane.lock().spread_revocation(self.numbers(), &lanes);
        }
    }

    /// Makes progress once, and says whether news of a revocation has come.
    pub fn is_revoked(&self) -> bool {
        self.lane.test_unlocked(|| self.require_unrevoked().err()).is_some()
    }

    /// For the constructors that send no message. After a fault the members need not have made the same
    /// calls, so the ids at hand may differ.
    #[inline]
    pub(super) fn require_whole(&self) -> Result<()> {
        if !fault::has_happened() {
            return Ok(());
        }
        self.require_unrevoked()?;
        self.lane.lock().require_living(self.hidden.group())
    }

    /// Makes progress once, and gives the members of either group that are known to have died. Later
    /// ones come last.
    pub fn failed(&self) -> Group {
        self.lane.test_unlocked(|| None::<()>);
        self.hidden.group().derive(self.deaths(&self.lane.lock()).0)
    }

    /// The first of those, which have been acknowledged.
    pub fn acknowledged(&self) -> Group {
        let (dead, count) = self.deaths(&self.lane.lock());
        self.hidden.group().derive(dead.into_iter().take(count))
    }

    /// Acknowledges the first `count` of those, or all, so that they no longer fail wildcard receives
    /// and agreements. Gives how many have been acknowledged so far.
    pub fn acknowledge(&self, count: usize) -> usize {
        let (dead, earlier) = self.deaths(&self.lane.lock());
        let count = count.min(dead.len());
        if count > earlier {
            let last = dead[count - 1];
            self.origins().for_each(|origin| origin.lane.lock().acknowledge(self.numbers(), last));
        }
        count.max(earlier)
    }

    /// Has the death of any member end all messages here, as it ends collectives. It is for a private
    /// communicator whose messages serve collective calls.
    pub fn share_fate(&self) {
        self.origin.is_joint.store(true, Relaxed);
    }

    /// Whether, after a fault, a send or a receive that had matched still uses its buffer.
    pub fn is_winding_down(&self) -> bool {
        fault::has_happened() && !self.lane.lock().under_way_in(&self.origin).is_empty()
    }

    /// Agrees with the surviving members on a flag, whoever dies meanwhile. They all call this.
    pub fn agree(&self, flag: u32) -> Agreed {
        let verdict = self.start_agreement(flag, [0; 2]);
        self.roll().agreed(self.lane.look_or_wait(|_| verdict.get()))
    }

    /// Starts an [`agree`](Self::agree). Progress gives the flag to `deliver`, with no lock held,
    /// before the request is complete.
    pub fn iagree(&self, flag: u32, deliver: impl FnOnce(u32) + Send + 'static) -> Result<Request> {
        self.in_background(flag, [0; 2], |roll, motion| {
            deliver(roll.agreed(motion).flag);
            roll.surprise(motion)
        })
    }

    /// A communicator of the members that all agree to be alive, in their old order and with no
    /// topology or stream. They all call this. Some may have died by the time that it returns.
    pub fn shrink(&self) -> Result<Self> {
        let verdict = self.start_agreement(0, self.fresh_name()?);
        Ok(self.roll().survivors(self.lane.look_or_wait(|_| verdict.get())))
    }

    /// Starts a [`shrink`](Self::shrink), whose result goes to `deliver` as for [`iagree`](Self::iagree).
    pub fn ishrink(&self, deliver: impl FnOnce(Self) + Send + 'static) -> Result<Request> {
        self.in_background(0, self.fresh_name()?, |roll, motion| {
            deliver(roll.survivors(motion));
            None
        })
    }

    fn in_background(
        &self,
        flag: u32,
        name: [u64; 2],
        conclude: impl FnOnce(&Roll, &Motion) -> Option<Cause> + Send + 'static,
    ) -> Result<Request> {
        let (lane, roll, mut conclude) = (self.lane, self.roll(), Some(conclude));
        let mut state = lane.lock();
        let nothing = self.receive_task(Buffer::EMPTY, Rank::NULL, Tag::ANY)?;
        let slot = state.create(nothing, Owner::Request)?;
        let operation = &mut state.slots[slot];
        (operation.phase, operation.role) = (Phase::Running, Role::Collective);
        operation.status = Status::EMPTY;
        let request = Request::of(slot, &state);
        drop(state);
        let verdict = self.start_agreement(flag, name);
        lane.runtime.add_hook(None, move || {
            let Some(motion) = verdict.get() else { return false };
            let cause = conclude.take().and_then(|conclude| conclude(&roll, motion));
            let mut state = lane.lock();
            cause.into_iter().for_each(|cause| state.slots[slot].mark_ended_by(cause));
            state.slots.complete(slot);
            state.ring();
            true
        });
        Ok(request)
    }

    fn start_agreement(&self, flag: u32, name: [u64; 2]) -> Verdict {
        // The second group of an intercommunicator has the upper half of the flags.
        let is_second = self.sides().is_some_and(|sides| sides.local.start > 0);
        let flags = !(u64::from(!flag) << (32 * u32::from(is_second)));
        let mut state = self.lane.lock();
        let (dead, count) = self.deaths(&state);
        let ranks =
            |dead: &[u32]| dead.iter().filter_map(|&it| self.hidden.group().rank_of(it)).collect();
        let own = Motion { flags, name, dead: ranks(&dead), acknowledged: ranks(&dead[..count]) };
        state.start_agreement(&self.hidden, self.agreements.fetch_add(1, Relaxed), own)
    }

    /// The dead members, and how many of them have been acknowledged.
    fn deaths(&self, state: &LaneState) -> (Vec<u32>, usize) {
        let (Some(faults), members) = (state.faults(), self.hidden.group()) else {
            return (Vec::new(), 0);
        };
        let dead = Vec::from_iter(faults.dead_in(members));
        let count = dead.len() - faults.unacknowledged_in(self.id().0, members).count();
        (dead, count)
    }

    fn numbers(&self) -> Range<u64> {
        self.id().number()..self.id().number() + self.width()
    }

    /// Every lane on which a member uses this communicator, as lane 0 names them.
    fn members_lanes(&self) -> Group {
        let mut lanes = BTreeSet::new();
        for (member, peer) in (0..).zip(self.hidden.ports().processes()) {
            let named = |lane| port::new(0, port::process(peer), lane);
            lanes.insert(named(port::lane(self.lane.index, peer)));
            let others = self.multiplex().into_iter().flat_map(|it| it.directory.lanes(member));
            lanes.extend(others.map(|&lane| named(lane.into())));
        }
        Group::new(lanes)
    }

    fn fresh_name(&self) -> Result<[u64; 2]> {
        Ok(locked(&self.supply).propose(self.runtime())?.encode())
    }

    fn roll(&self) -> Roll {
        let (members, family) = (self.hidden.group().clone(), locked(&self.supply).family());
        Roll { runtime: self.runtime(), members, sides: self.sides(), family }
    }
}

impl Roll {
    fn agreed(&self, motion: &Motion) -> Agreed {
        let reads_second = self.sides.as_ref().is_some_and(|sides| sides.remote.start > 0);
        let outcome = self.surprise(motion).map_or(Ok(()), |cause| Err(cause.into()));
        Agreed { flag: (motion.flags >> (32 * u32::from(reads_second))) as u32, outcome }
    }

    /// A death that not all have acknowledged.
    fn surprise(&self, motion: &Motion) -> Option<Cause> {
        let rank = motion.dead.difference(&motion.acknowledged).next()?;
        self.members.process(*rank).map(Cause::Death)
    }

    fn survivors(&self, motion: &Motion) -> Comm {
        let mut name = Name::decode(&motion.name).0;
        name.family = self.family.clone();
        let living = |ranks: Range<u32>| {
            let ranks = ranks.filter(|rank| !motion.dead.contains(rank));
            self.members.derive(ranks.filter_map(|rank| self.members.process(rank)))
        };
        let local =
            living(self.sides.as_ref().map_or(0..self.members.size(), |it| it.local.clone()));
        let rank = local.rank_of(self.runtime.process()).expect("only the dead are taken for dead");
        match &self.sides {
            None => Comm::intra(self.runtime, name, local, rank),
            Some(Sides { local: own, remote }) => Comm::between(
                self.runtime,
                name,
                (local, rank),
                living(remote.clone()),
                own.start == 0,
            ),
        }
    }
}
