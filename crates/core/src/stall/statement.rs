//! Puts what this rank waits for, and what it holds, into words.

use std::sync::OnceLock;

use flint_os::stack::Stack;
use flint_stall::{Fact, Statement, Wait};
use flint_transport::port;

use super::witness::doubt;
use super::{Awaited, Office};
use crate::comm::label;
use crate::context::Origin;
use crate::envelope::Envelope;
use crate::lane::{Extra, LaneState, Phase, Role, Slot};
use crate::{ContextId, Face, Rank, Runtime, SendMode, Tag};

/// A statement lists so many requests, and so many messages.
const MOST_LISTED: usize = 6;
/// It compares so many receives with so many messages.
const MOST_COMPARED: usize = 1024;

pub(super) const SYNCHRONOUS_SEND: &str = " send synchronously ";

/// Gives the name that the application has for the communicator of a face.
type Namer = fn(&Face) -> Option<String>;

static NAMER: OnceLock<Namer> = OnceLock::new();

/// What one thread says of its wait.
pub(super) struct Account {
    wait: Wait,
    /// The requests that it names.
    requests: Vec<u32>,
    probe: Option<(Envelope, String)>,
}

/// Lets reports call communicators by the names that their faces know.
pub fn name_communicators_with(namer: Namer) {
    NAMER.get_or_init(|| namer);
}

pub(crate) fn name_of_communicator(context: u64, origin: Option<&Origin>) -> String {
    // The face of one of the library's own is its name.
    let face = origin.and_then(|it| it.face.get());
    let own = face.and_then(|it| it.downcast_ref::<String>().cloned());
    let given = own.or_else(|| NAMER.get().zip(face).and_then(|(name, it)| name(it)));
    given.unwrap_or_else(|| match ContextId(context).number() {
        number if number == ContextId::WORLD.number() => "MPI_COMM_WORLD".into(),
        number if number == ContextId::SELF.number() => "MPI_COMM_SELF".into(),
        number => format!("communicator {}", label(Runtime::get().expect("it has one"), number)),
    })
}

/// Appends a process, with its rank in the communicator if that is known and another.
fn peer(office: &Office, fact: Fact, port: u32, rank: Option<Rank>) -> Fact {
    let process = port::process(port);
    let fact = match port {
        Envelope::ANY_PROCESS => return fact.say("any rank"),
        _ if process >= office.runtime.job_size() => fact.say("a process of another job"),
        _ => fact.count("rank ", process.into()),
    };
    match rank.map(|rank| rank.0 as u32).filter(|&rank| rank != process) {
        Some(rank) => fact.count(" (rank ", rank.into()).say(" there)"),
        None => fact,
    }
}

fn tag(fact: Fact, tag: Tag) -> Fact {
    if tag == Tag::ANY { fact.say(" with any tag") } else { fact.count(" with tag ", tag.0 as u64) }
}

/// Continues `start` with what an operation is to do, unless it is over or the library's own.
fn operation(office: &Office, state: &LaneState, slot: Slot, start: &str) -> Option<Fact> {
    let it = Some(&state.slots[slot]).filter(|_| state.is_pending(slot))?;
    let (fact, origin) = (Fact::new(start), it.origin.as_deref());
    if it.phase == Phase::Watching {
        return Some(fact.say(match it.extra.as_deref()? {
            Extra::Flush(_) => " flush its buffered sends",
            Extra::Naming(_) => " duplicate a communicator",
            Extra::Generalised(_) => " finish a file access or a generalised request",
            _ => return None,
        }));
    }
    let fact = match it.role {
        Role::Collective => {
            let (call, sequence, comm) = state.describe_collective(slot)?;
            let fact = fact.say(&format!(" finish {call}, "));
            let fact = sequence.map_or(fact.clone().say("a persistent collective"), |sequence| {
                fact.count("collective ", sequence)
            });
            return Some(fact.say(&format!(" on {comm}")));
        }
        Role::Channel => fact.say(" finish a partitioned or matched transfer with "),
        _ if ContextId(it.envelope.context).is_hidden() || state.windows.is_some() => return None,
        Role::Receive => fact.say(" receive from "),
        Role::Send(mode) => {
            let verb = if mode == SendMode::Synchronous { SYNCHRONOUS_SEND } else { " send " };
            fact.count(verb, it.buffer.bytes() as u64).say(" bytes to ")
        }
    };
    let fact = tag(peer(office, fact, it.envelope.process, Some(it.rank)), it.envelope.tag);
    Some(fact.say(&format!(" on {}", name_of_communicator(it.envelope.context, origin))))
}

impl Account {
    /// Of the calling thread.
    pub fn of(office: &Office, awaited: &Awaited<'_>, is_busy: bool) -> Self {
        let (mut requests, mut probe, mut facts) = (Vec::new(), None, Vec::new());
        let naming = |words, process| peer(office, Fact::new(words), process, None);
        match *awaited {
            Awaited::Request(lane, slot) => {
                let state = lane.lock();
                for slot in state.parts(slot).chain([slot]) {
                    requests.push(state.slots[slot].id);
                    facts.extend(operation(office, &state, slot, "waits to"));
                }
            }
            Awaited::Probe(context, from, pattern) => {
                let comm = name_of_communicator(pattern.context, Some(&context.origin));
                let from = |words| peer(office, Fact::new(words), pattern.process, Some(from));
                if context.id().is_hidden() {
                    facts.push(
                        from("waits for ").say(&format!(" to make a communicator from {comm}")),
                    );
                } else {
                    let fact = tag(from("waits for a message from "), pattern.tag);
                    facts.push(fact.say(&format!(" on {comm}")));
                    probe = Some((pattern, comm));
                }
            }
            Awaited::Post(process) => {
                facts.push(naming("waits for ", process).say(" to post a window"))
            }
            Awaited::Completions => {
                facts.push(Fact::new("waits for a window's origins to complete"))
            }
            Awaited::Lock(process) => facts.push(naming("waits for a window's lock at ", process)),
            Awaited::Queue => facts.push(Fact::new("waits for a queue")),
            Awaited::Unnamed | Awaited::Unannounced => {}
        }
        Self { wait: Wait { frames: Stack::capture().frames(), is_busy, facts }, requests, probe }
    }
}

/// How a message fails to match a pattern, if it does so in one way only.
fn near_miss(pattern: Envelope, message: Envelope) -> Option<&'static str> {
    let changes = [
        ("tag", Envelope { tag: pattern.tag, ..message }),
        ("sender", Envelope { process: pattern.process, ..message }),
        ("communicator", Envelope { context: pattern.context, ..message }),
    ];
    let mut matching = changes.into_iter().filter(|&(_, changed)| pattern.covers(changed));
    matching.next().filter(|_| !pattern.covers(message)).map(|(what, _)| what)
}

/// Lists the first few facts, and counts the rest of `count`.
fn abridged(mut facts: Vec<Fact>, count: usize, noun: &str) -> Vec<Fact> {
    facts.truncate(MOST_LISTED);
    let rest = Some(count - facts.len()).filter(|&rest| rest > 0);
    facts.extend(rest.map(|rest| Fact::new("and ").count("", rest as u64).say(noun)));
    facts
}

/// The statement of this rank. `awaited` is that of the calling thread.
pub(super) fn of(office: &Office, accounts: &[&Account], awaited: &Awaited<'_>) -> Statement {
    let runtime = office.runtime;
    let mut patterns = Vec::from_iter(accounts.iter().filter_map(|it| it.probe.clone()));
    let (mut requests, mut messages, mut collectives) = (Vec::new(), Vec::new(), Vec::new());
    let (mut request_count, mut message_count) = (0, 0);
    for lane in runtime.lanes() {
        let state = lane.lock();
        collectives.extend(state.collective_calls(office.rank));
        for slot in state.slots.all().filter(|&slot| state.is_pending(slot)) {
            let it = &state.slots[slot];
            let is_open = !ContextId(it.envelope.context).is_hidden() && state.windows.is_none();
            if it.phase == Phase::Posted && is_open && patterns.len() < MOST_COMPARED {
                let comm = name_of_communicator(it.envelope.context, it.origin.as_deref());
                patterns.push((it.envelope, comm));
            }
            if request_count >= MOST_COMPARED {
                request_count += usize::from(is_open || it.phase == Phase::Running);
            } else if !accounts.iter().any(|account| account.requests.contains(&it.id)) {
                requests.extend(operation(office, &state, slot, "has a request to"));
                request_count = requests.len();
            }
        }
        let is_open = |(message, _): &(Envelope, usize)| {
            !ContextId(message.context).is_hidden()
                && message.context != ContextId::MEETING.0
                && state.windows.is_none()
        };
        message_count += state.unexpected_messages().filter(is_open).count();
        messages.extend(state.unexpected_messages().filter(is_open).take(MOST_COMPARED));
    }

    let miss_of = |message| patterns.iter().find_map(|(pattern, _)| near_miss(*pattern, message));
    let mut messages = Vec::from_iter(messages.into_iter().map(|it| (it, miss_of(it.0))));
    messages.sort_by_key(|(_, miss)| miss.is_none());
    let held = messages.into_iter().take(MOST_LISTED).map(|((message, bytes), miss)| {
        let known = patterns.iter().find(|(pattern, _)| pattern.context == message.context);
        let comm =
            known.map_or_else(|| name_of_communicator(message.context, None), |it| it.1.clone());
        let fact = tag(Fact::new("holds an unreceived message"), message.tag).say(" from ");
        let fact = peer(office, fact, message.process, None).say(&format!(" on {comm}"));
        let fact = fact.count(" (", bytes as u64).say(" bytes)");
        miss.iter()
            .fold(fact, |fact, what| fact.say(&format!(": a near miss, only the {what} differs")))
    });

    let mut facts = abridged(requests, request_count, " more requests");
    facts.extend(abridged(held.collect(), message_count, " more messages"));
    if accounts.iter().all(|account| !account.wait.is_busy) {
        facts
            .extend(doubt(runtime, awaited).map(|it| Fact::new(&format!("may yet proceed: {it}"))));
    }
    let waits = accounts.iter().map(|account| account.wait.clone()).collect();
    Statement { rank: office.rank.into(), waits, absence: String::new(), facts, collectives }
}
