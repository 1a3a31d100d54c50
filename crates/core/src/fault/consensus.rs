//! One member's part in an agreement that outlives any of the others. It moves no message itself.
//!
//! The lowest living member **leads**. It merges the members' bids, proposes the result, and tells
//! them to decide once every living one has accepted. So when anyone decides, even one that dies
//! just after, all survivors hold that proposal, and a later leader proposes it again.
//!
//! A member that has decided keeps nothing: what it owes a late one follows from the
//! [message alone](Message::late_answer). Messages between two members must keep their order.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

/// What one member brings, or what all decide.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Motion {
    /// Merged by AND.
    pub flags: u64,
    /// The first leader's to propose holds.
    pub name: [u64; 2],
    /// The members that some member knows to be dead.
    pub dead: BTreeSet<u32>,
    /// The members whose deaths all have acknowledged.
    pub acknowledged: BTreeSet<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Message {
    /// To a leader, from a member that holds no proposal.
    Bid(Motion),
    /// The same from one that holds a proposal, which shows that every living member has begun.
    LateBid(Motion),
    Propose(Motion),
    Accept,
    /// The receiver is to decide on the proposal that it holds.
    Decide,
}

/// Messages, each with the member that it is for.
pub(crate) type Mail = Vec<(u32, Message)>;

pub(crate) struct Consensus {
    rank: u32,
    size: u32,
    own: Motion,
    merged: Motion,
    bidders: BTreeSet<u32>,
    /// The last to have been sent a bid.
    leader: Option<u32>,
    /// That of the highest leader.
    proposal: Option<(u32, Motion)>,
    acceptors: BTreeSet<u32>,
    is_decided: bool,
}

impl Motion {
    fn merge(&mut self, other: Self) {
        self.flags &= other.flags;
        self.dead.extend(other.dead);
        self.acknowledged.retain(|rank| other.acknowledged.contains(rank));
    }
}

impl Message {
    /// The answer of a member that has decided. Only a [`Bid`](Self::Bid) reaches one that has not begun.
    pub fn late_answer(&self) -> Option<Self> {
        match self {
            Self::LateBid(_) => Some(Self::Decide),
            Self::Propose(_) => Some(Self::Accept),
            _ => None,
        }
    }

    pub fn encode(&self) -> Vec<u64> {
        let (kind, Motion { flags, name, dead, acknowledged }) = match self {
            Self::Bid(motion) => (0, motion),
            Self::LateBid(motion) => (1, motion),
            Self::Propose(motion) => (2, motion),
            Self::Accept => return vec![3],
            Self::Decide => return vec![4],
        };
        let ranks = dead.iter().chain(acknowledged).map(|&rank| rank.into());
        [kind, *flags, name[0], name[1], dead.len() as u64].into_iter().chain(ranks).collect()
    }

    pub fn decode(words: &[u64]) -> Option<Self> {
        let set = |ranks: &[u64]| ranks.iter().map(|&rank| rank as u32).collect();
        match *words {
            [kind @ 0..3, flags, id, lanes, deaths, ref ranks @ ..] => {
                let (dead, acknowledged) = ranks.split_at_checked(deaths as usize)?;
                let (dead, acknowledged) = (set(dead), set(acknowledged));
                let motion = Motion { flags, name: [id, lanes], dead, acknowledged };
                Some([Self::Bid, Self::LateBid, Self::Propose][kind as usize](motion))
            }
            [3] => Some(Self::Accept),
            [4] => Some(Self::Decide),
            _ => None,
        }
    }
}

impl Consensus {
    pub fn new(rank: u32, size: u32, own: Motion) -> Self {
        Self {
            rank,
            size,
            merged: own.clone(),
            own,
            bidders: [rank].into(),
            leader: None,
            proposal: None,
            acceptors: [rank].into(),
            is_decided: false,
        }
    }

    pub fn decision(&self) -> Option<&Motion> {
        self.proposal.as_ref().filter(|_| self.is_decided).map(|(_, motion)| motion)
    }

    /// Takes a message in. Call [`advance`](Self::advance) next.
    pub fn hear(&mut self, from: u32, message: Message, mail: &mut Mail) {
        if self.is_decided {
            return mail.extend(message.late_answer().map(|answer| (from, answer)));
        }
        match message {
            Message::Bid(motion) | Message::LateBid(motion) => {
                self.bidders.insert(from);
                self.merged.merge(motion);
            }
            Message::Propose(motion) => {
                if self.proposal.as_ref().is_none_or(|(leader, _)| *leader < from) {
                    self.proposal = Some((from, motion));
                }
                mail.push((from, Message::Accept));
            }
            Message::Accept => _ = self.acceptors.insert(from),
            Message::Decide => {
                self.is_decided = true;
                // These take this member for the leader.
                let others = self.bidders.iter().filter(|&&rank| rank != self.rank);
                mail.extend(others.map(|&rank| (rank, Message::Decide)));
            }
        }
    }

    /// Does what the messages so far allow, now that these members are known to be `dead`.
    pub fn advance(&mut self, dead: &BTreeSet<u32>, mail: &mut Mail) {
        if self.is_decided {
            return;
        }
        let (own, size) = (self.rank, self.size);
        let living = || (0..size).filter(|rank| !dead.contains(rank));
        let leader = living().next().unwrap_or(own);
        if leader != own {
            if self.leader.replace(leader) != Some(leader) {
                let bid = if self.proposal.is_some() { Message::LateBid } else { Message::Bid };
                mail.push((leader, bid(self.own.clone())));
            }
            return;
        }
        let are_all = |ranks: &BTreeSet<u32>| {
            ranks.len() + dead.iter().filter(|rank| !ranks.contains(rank)).count() == size as usize
        };
        let mut tell_all = |message: Message| {
            mail.extend(living().filter(|&rank| rank != own).map(|rank| (rank, message.clone())));
        };
        if self.proposal.as_ref().is_none_or(|(leader, _)| *leader != own) {
            let motion = match self.proposal.take() {
                Some((_, motion)) => motion,
                None if are_all(&self.bidders) => {
                    Motion { dead: &self.merged.dead | dead, ..self.merged.clone() }
                }
                None => return,
            };
            tell_all(Message::Propose(motion.clone()));
            self.proposal = Some((own, motion));
        }
        if are_all(&self.acceptors) {
            tell_all(Message::Decide);
            self.is_decided = true;
        }
    }
}
