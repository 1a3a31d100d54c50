//! The messages by which processes agree on a new communicator.
//!
//! Members of one communicator talk on its hidden context. Processes that share none, or of which
//! only some take part, meet on a context that every process has. Threads may hold several meetings
//! at once, so each message there carries its meeting's whole label.

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hasher;
use std::sync::Mutex;

use rustc_hash::FxHasher;

use super::{Comm, family};
use crate::runtime::locked;
use crate::{
    Buffer, Context, ContextId, Error, ErrorClass, Group, Message, Rank, Result, Runtime, SendMode,
    Status, Tag,
};

/// Collectives have the tags below this one.
pub(super) const TAG: Tag = Tag(1 << 30);

const DECIDED: u64 = 0;
const FAILED: u64 = 1;
const FAILED_BY_DEATH: u64 = 2;
const FAILED_BY_REVOCATION: u64 = 3;

pub(super) type Words = Vec<u64>;

/// Messages of meetings that have been received and not yet asked for, by sender and label.
static MAILBOX: Mutex<BTreeMap<(u32, Words), VecDeque<Words>>> = Mutex::new(BTreeMap::new());
/// The senders and labels of messages that nobody will ask for, and that a later meeting must skip.
static FORGONE: Mutex<Vec<(u32, Words)>> = Mutex::new(Vec::new());

/// Tells apart the meetings that the same processes may hold at the same time.
#[derive(Clone, Copy)]
pub(super) enum Label<'a> {
    /// A parent communicator, whose revocation ends the meeting, and a tag.
    Tagged(&'a Context, Tag),
    Named(&'a [u8]),
    /// Of two roots that a port or a socket has brought together.
    Paired([u64; 2]),
}

/// Processes that take part in one constructor.
pub(super) enum Party<'a> {
    Within(&'a Context),
    Meeting { context: Context, label: Words, parent: Option<&'a Context> },
}

impl<'a> Party<'a> {
    /// All members of `comm`, and both groups if it has two.
    pub fn within(comm: &'a Comm) -> Self {
        Self::Within(comm.hidden())
    }

    /// The members of `group`, in which this process has `rank`.
    pub fn meeting(runtime: &'static Runtime, group: Group, rank: u32, label: Label<'a>) -> Self {
        let parent = if let Label::Tagged(parent, _) = label { Some(parent) } else { None };
        let mut label = match label {
            // No string has these lengths.
            Label::Tagged(parent, tag) => vec![u64::MAX, parent.id().0, tag.0 as u64],
            Label::Paired([first, second]) => vec![u64::MAX - 1, first, second],
            Label::Named(name) => pack(name),
        };
        let has_strangers = runtime.has_strangers(&group);
        // What a death has left unread must not reach a meeting of the survivors. A leader's group
        // is only the other leader, and other jobs have other numbers for the members.
        if !has_strangers && group.process(rank) == Some(runtime.process()) {
            let mut roster = FxHasher::default();
            group.processes().for_each(|process| roster.write_u32(process + 1));
            label.push(roster.finish());
        }
        let lane = runtime.lane(if has_strangers { family::LANES.start } else { 0 });
        Self::Meeting {
            context: Context::new(ContextId::MEETING, group, rank, lane),
            label,
            parent,
        }
    }

    /// Gives every member what `root` makes of all members' words, which it gets in rank order from
    /// its own on. Nobody returns before all have called, and if `decide` fails, all do.
    ///
    /// The words go up a binomial tree, and the verdict comes down it.
    pub fn confer(
        &self,
        root: u32,
        mut words: Words,
        decide: impl FnOnce(Words) -> Result<Words>,
    ) -> Result<Words> {
        let size = self.context().size();
        let place = (self.context().rank() + size - root) % size;
        let rank_at = |place| (place + root) % size;
        let levels = 0..place.trailing_zeros().min(size.next_power_of_two().ilog2());
        let children = levels.map(|level| place + (1 << level)).filter(|&child| child < size);
        for child in children.clone() {
            words.extend(self.hear(rank_at(child))?);
        }
        // A verdict's last word says how `decide` went.
        let mut failure = None;
        let mut verdict = if place == 0 {
            let decided = decide(words).map(|verdict| [&verdict[..], &[DECIDED]].concat());
            decided.unwrap_or_else(|error| match failure.insert(error).class() {
                ErrorClass::ProcFailed => vec![FAILED_BY_DEATH],
                ErrorClass::Revoked => vec![FAILED_BY_REVOCATION],
                _ => vec![FAILED],
            })
        } else {
            self.exchange(rank_at(place & (place - 1)), &words)?
        };
        children.rev().try_for_each(|child| self.tell(rank_at(child), &verdict))?;
        let class = match verdict.pop() {
            Some(DECIDED) => return Ok(verdict),
            Some(FAILED_BY_DEATH) => ErrorClass::ProcFailed,
            Some(FAILED_BY_REVOCATION) => ErrorClass::Revoked,
            _ => ErrorClass::Other,
        };
        let message = format!("the call failed on rank {root}, which leads it");
        Err(failure.unwrap_or_else(|| Error::new(class, message)))
    }

    /// Sends words to a member, and returns the next ones from it. Both may send first.
    pub fn exchange(&self, with: u32, words: &[u64]) -> Result<Words> {
        self.while_telling(with, words, || self.hear(with))
    }

    fn context(&self) -> &Context {
        match self {
            Self::Within(context) => context,
            Self::Meeting { context, .. } => context,
        }
    }

    pub fn tell(&self, to: u32, words: &[u64]) -> Result<()> {
        self.while_telling(to, words, || Ok(()))
    }

    fn while_telling<T>(
        &self,
        to: u32,
        words: &[u64],
        act: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let labelled;
        let words = match self {
            Self::Within(_) => words,
            Self::Meeting { label, .. } => {
                labelled = [words, label, &[words.len() as u64]].concat();
                &labelled
            }
        };
        // SAFETY: the words are borrowed until the send is complete.
        let buffer = unsafe { Buffer::contiguous(words.as_ptr().cast(), size_of_val(words)) };
        let send = self.context().isend(buffer, Rank(to as i32), TAG, SendMode::Standard)?;
        let result = act();
        send.wait().outcome.and(result)
    }

    /// Drops the next words from a member of a meeting, without waiting for them.
    pub fn forgo(&self, from: u32) {
        if let Self::Meeting { context, label, .. } = self {
            locked(&FORGONE).extend(context.group().process(from).map(|it| (it, label.clone())));
        }
    }

    fn hear(&self, from: u32) -> Result<Words> {
        let (context, sender) = (self.context(), Rank(from as i32));
        let Self::Meeting { label, parent, .. } = self else {
            return receive(context.mprobe(sender, TAG)?);
        };
        let process = context.group().process(from).expect("members hear only from members");
        let wanted = (process, label.clone());
        let collect = || -> Result<Option<Words>> {
            parent.map_or(Ok(()), Context::require_unrevoked)?;
            // Held from probe to filing, or the addressee could miss a message and go to sleep.
            let mut mailbox = locked(&MAILBOX);
            while !mailbox.contains_key(&wanted) {
                let Some(claim) = context.claim_arrived(sender, TAG)? else { return Ok(None) };
                let mut words = receive(claim)?;
                let len = words.pop().expect("a meeting's message ends in its length");
                let label = words.split_off(len as usize);
                mailbox.entry((process, label)).or_default().push_back(words);
            }
            let (key, mut queue) = mailbox.remove_entry(&wanted).expect("the loop has found it");
            let words = queue.pop_front();
            if !queue.is_empty() {
                mailbox.insert(key, queue);
            }
            Ok(words)
        };
        loop {
            let words = context.lane.wait_unlocked_until(|| collect().transpose())?;
            if locked(&FORGONE).extract_if(.., |it| *it == wanted).next().is_none() {
                return Ok(words);
            }
        }
    }
}

/// Bytes as words, behind their number.
pub(super) fn pack(bytes: &[u8]) -> Words {
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &it| word << 8 | u64::from(it));
    [bytes.len() as u64].into_iter().chain(bytes.chunks(8).map(word)).collect()
}

pub(super) fn unpack(words: &[u64]) -> Vec<u8> {
    words[1..].iter().flat_map(|word| word.to_le_bytes()).take(words[0] as usize).collect()
}

fn receive((message, status): (Option<Message>, Status)) -> Result<Words> {
    let mut words = vec![0; status.bytes / size_of::<u64>()];
    // SAFETY: the words are not used until the receive is complete.
    let buffer = unsafe { Buffer::contiguous(words.as_mut_ptr().cast(), size_of_val(&*words)) };
    message.expect("the sender is a member").recv(buffer).map(|_| words)
}
