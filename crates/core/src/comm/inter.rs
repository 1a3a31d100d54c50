//! Making intercommunicators, and merging them.
#![forbid(unsafe_code)]

use super::family::Ties;
use super::party::{Label, pack, unpack};
use super::summit::Summit;
use super::{Comm, Inter, Name, Party, Sides};
use crate::{Error, ErrorClass, Group, Result, Runtime, Tag};

/// In place of a leader's offer, when a fault has kept its own group from meeting.
const NO_OFFER: [u64; 1] = [0];

/// How one group's leader finds the other's.
pub struct PeerLeader<'a> {
    /// A communicator in which the leaders can address each other.
    pub comm: &'a Comm,
    /// The other leader's rank there.
    pub rank: u32,
    /// Both leaders pass the same.
    pub tag: Tag,
}

/// The root of another group, and what both roots know of their meeting.
pub(crate) struct Peer {
    pub process: u32,
    pub label: [u64; 2],
}

impl Comm {
    /// An intercommunicator between this intracommunicator's group and another, whose members make
    /// the matching call. Only the rank `leader` runs `find_peer`.
    pub fn link<'a>(
        &self,
        leader: u32,
        find_peer: impl FnOnce() -> Result<PeerLeader<'a>>,
    ) -> Result<Self> {
        self.require_intra()?;
        let local = (self.group().clone(), self.rank());
        Self::join(self.runtime(), &Party::within(self), local, leader, || {
            let PeerLeader { comm, rank, tag } = find_peer()?;
            // The hidden id keeps this apart from `create_group` on the same communicator.
            Ok((leading(comm.group(), rank)?, Label::Tagged(comm.hidden(), tag)))
        })
    }

    /// Like [`link`](Self::link) for roots that share no communicator. If `find_peer` fails, the
    /// other members get its words, with this class.
    pub(crate) fn link_roots(
        &self,
        root: u32,
        class: ErrorClass,
        find_peer: impl FnOnce() -> Result<Peer>,
    ) -> Result<Self> {
        self.require_root(root)?;
        let (party, mut found) = (Party::within(self), None);
        let failure = party.confer(root, Vec::new(), |_| {
            Ok(found
                .insert(find_peer())
                .as_ref()
                .err()
                .map_or(Vec::new(), |it| pack(it.message().as_bytes())))
        })?;
        let peer = found.transpose()?;
        if !failure.is_empty() {
            let message = String::from_utf8_lossy(&unpack(&failure)).into_owned();
            return Err(Error::new(class, message).about(format_args!("on rank {root}, the root")));
        }
        Self::join(self.runtime(), &party, (self.group().clone(), self.rank()), root, || {
            let Peer { process, label } = peer.expect("the root has found it");
            Ok((process, Label::Paired(label)))
        })
    }

    /// Gives every member the root's words.
    pub(crate) fn share(&self, root: u32, words: Vec<u64>) -> Result<Vec<u64>> {
        self.require_root(root)?;
        Party::within(self).confer(root, Vec::new(), |_| Ok(words))
    }

    fn require_root(&self, root: u32) -> Result<()> {
        self.require_intra()?;
        let message =
            || format!("root is {}, but the communicator's size is {}", root as i32, self.size());
        if root < self.size() { Ok(()) } else { Err(Error::new(ErrorClass::Root, message())) }
    }

    /// An intercommunicator that has no parent, between two groups, each with its leader's rank.
    /// There is none if a group is empty. Calls that run at the same time have different tags.
    pub fn from_groups(
        runtime: &'static Runtime,
        (local, leader): (&Group, u32),
        (remote, remote_leader): (&Group, u32),
        tag: &[u8],
    ) -> Result<Option<Self>> {
        if local.size() == 0 || remote.size() == 0 {
            return Ok(None);
        }
        let outside = || Error::new(ErrorClass::Group, "this process is not in the local group");
        let rank = local.rank_of(runtime.process()).ok_or_else(outside)?;
        require_disjoint(local, remote)?;
        runtime.return_to(|process| local.contains(process) || remote.contains(process));
        let party = Party::meeting(runtime, local.clone(), rank, Label::Named(tag));
        let find_peer = || Ok((leading(remote, remote_leader)?, Label::Named(tag)));
        Self::join(runtime, &party, (local.clone(), rank), leader, find_peer).map(Some)
    }

    /// The leaders swap their groups and a name each. The lower name serves, and its group comes
    /// first in the hidden context. If the groups are not all of one job, a leader offers nothing,
    /// and all hold a [`Summit`] instead.
    fn join<'a>(
        runtime: &'static Runtime,
        party: &Party<'_>,
        local: (Group, u32),
        leader: u32,
        find_peer: impl FnOnce() -> Result<(u32, Label<'a>)>,
    ) -> Result<Self> {
        leading(&local.0, leader)?;
        let (mut other, mut _ties, mut find_peer) = (None, None, Some(find_peer));
        let verdict = party.confer(leader, Vec::new(), |_| {
            let (peer, label) = find_peer.take().expect("a party decides once")()?;
            let (name, peer) = (Name::propose(runtime)?.encode(), Group::consecutive(peer, 1));
            require_disjoint(&local.0, &peer)?;
            let mut offer = Vec::new();
            if runtime.has_strangers(&peer) {
                _ties = Some(Ties::new(runtime, peer.processes())?);
            } else if !runtime.has_strangers(&local.0) {
                offer = [&name[..], &local.0.encode()].concat();
            }
            let answer =
                other.insert(Party::meeting(runtime, peer, 0, label)).exchange(0, &offer)?;
            if answer == NO_OFFER {
                let message = "the remote group has lost a member, or its communicator is revoked";
                return Err(Error::new(ErrorClass::ProcFailed, message));
            }
            Ok(if offer.is_empty() || answer.is_empty() {
                Vec::new()
            } else {
                [&name[..], &answer].concat()
            })
        });
        if verdict.is_err()
            && let Some(Ok((peer, label))) = find_peer.filter(|_| local.1 == leader).map(|it| it())
        {
            // The other leader may be dead too.
            let other = Party::meeting(runtime, Group::consecutive(peer, 1), 0, label);
            _ = other.tell(0, &NO_OFFER);
            other.forgo(0);
        }
        let verdict = verdict?;
        if verdict.is_empty() {
            let (name, remote, leads) = Summit { party, leader, other }.found(runtime, &local.0)?;
            return Ok(Self::between(runtime, name, local, remote, leads));
        }
        let (ours, answer) = Name::decode(&verdict);
        let (theirs, remote) = Name::decode(answer);
        let (remote, leads) = (Group::decode(remote), ours.id.0 < theirs.id.0);
        require_disjoint(&local.0, &remote)?;
        Ok(Self::between(runtime, if leads { ours } else { theirs }, local, remote, leads))
    }

    /// `leads` is whether the local group comes first, so the other side passes the opposite.
    pub(super) fn between(
        runtime: &'static Runtime,
        name: Name,
        (local, rank): (Group, u32),
        remote: Group,
        leads: bool,
    ) -> Self {
        let remote = remote.in_session(local.session());
        let (ours, theirs) = (local.size(), remote.size());
        let (all, sides) = if leads {
            (local.union(&remote), Sides { local: 0..ours, remote: ours..ours + theirs })
        } else {
            (remote.union(&local), Sides { local: theirs..theirs + ours, remote: 0..theirs })
        };
        let mut comm = Self::new(runtime, name, (remote, rank), (all, sides.local.start + rank));
        comm.inter = Some(Inter { local, sides }.into());
        comm
    }

    /// An intracommunicator of both groups, in which the one that passes `high` comes last. Every
    /// member calls this.
    pub fn merge(&self, high: bool) -> Result<Self> {
        let Sides { local, remote } = self.require_inter()?;
        let name = self.next_name()?;
        // The first member of each group speaks for it.
        let wish = Vec::from_iter((self.rank() == 0).then_some(high.into()));
        let swaps = Party::within(self).confer(0, wish, Ok)? == [1, 0];
        let (group, rank) = if (local.start == 0) != swaps {
            (self.local_group().union(self.group()), self.rank())
        } else {
            (self.group().union(self.local_group()), remote.len() as u32 + self.rank())
        };
        Ok(Self::intra(self.runtime(), name, group, rank))
    }

    /// Fails on an intercommunicator.
    pub fn require_intra(&self) -> Result<()> {
        let message = "the communicator is an intercommunicator, which is not allowed here";
        if self.is_inter() { Err(Error::new(ErrorClass::Comm, message)) } else { Ok(()) }
    }

    /// Fails on an intracommunicator.
    pub fn require_inter(&self) -> Result<Sides> {
        let message = "the communicator is not an intercommunicator";
        self.sides().ok_or_else(|| Error::new(ErrorClass::Comm, message))
    }
}

/// The process that leads a group.
fn leading(group: &Group, leader: u32) -> Result<u32> {
    group.process(leader).ok_or_else(|| {
        let message =
            format!("leader {} is not in a group of size {}", leader as i32, group.size());
        Error::new(ErrorClass::Rank, message)
    })
}

pub(super) fn require_disjoint(local: &Group, remote: &Group) -> Result<()> {
    let Some(rank) = remote.processes().find_map(|it| local.rank_of(it)) else { return Ok(()) };
    let message = format!("rank {rank} of the local group is also in the remote group");
    Err(Error::new(ErrorClass::Comm, message))
}
