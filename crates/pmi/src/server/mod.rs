//! The launcher's side of PMI-1 for a job on one host.
//!
//! Feed it with [`Server::handle_input`] and [`Server::handle_exit`], then act on
//! [`Server::poll_event`] until it is empty.

use std::collections::{HashMap, VecDeque};

use crate::spawn::{Spawn, text};
use crate::wire::{self, field};

mod names;
#[cfg(test)]
mod tests;

pub use self::names::{NameRequest, Names};

/// What the launcher must do or know about one rank.
#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    /// Send this line to the rank.
    Reply(String),
    /// The process that sent the last input is now the rank.
    Joined,
    /// The rank asks to end the job.
    Aborted {
        /// The job's exit code.
        code: i32,
        /// What to tell the user, if the rank has not already.
        message: Option<String>,
    },
    /// The rank has exited, and others wait for it in a barrier.
    Missed,
    /// The rank asks for a new job, and waits for [`Server::answer_spawn`].
    Spawn(Spawn),
    /// The rank says that its job is no longer connected to the one that spawned it.
    Parted,
    /// The rank waits for the line that [`Names::answer`] makes of this.
    Naming(NameRequest),
    /// The rank did what this says, and the job cannot go on.
    Misbehaved(String),
}

/// How far a rank has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Before `init`; a program that does not use MPI stays here.
    #[default]
    Started,
    /// Between `init` and `finalize`, or resumed since.
    Joined,
    /// After `finalize`.
    Finalized,
}

#[derive(Default)]
struct Rank {
    appnum: u32,
    stage: Stage,
    /// How often it has joined: a script may run several MPI programs, one after another.
    run: u32,
    waiting: bool,
    is_dispensable: bool,
    input: Vec<u8>,
    /// A spawn request of which some lines have come.
    spawn: Option<Box<text::Reader>>,
}

/// The key-value store and barrier of one job.
pub struct Server {
    name: String,
    universe_size: u32,
    ranks: Vec<Rank>,
    /// By run and key.
    values: HashMap<(u32, String), String>,
    waiting: usize,
    first_gone: Option<usize>,
    events: VecDeque<(usize, Event)>,
}

impl Server {
    /// A job with one rank per entry of `appnums`. `name` has no spaces, and no other job has it.
    pub fn new(name: String, appnums: impl Iterator<Item = u32>, universe_size: u32) -> Server {
        Server {
            name,
            universe_size,
            ranks: appnums.map(|appnum| Rank { appnum, ..Rank::default() }).collect(),
            values: HashMap::new(),
            waiting: 0,
            first_gone: None,
            events: VecDeque::new(),
        }
    }

    /// Fills the store of a spawned job, for the first MPI program of each rank.
    pub fn preset(&mut self, values: Vec<(String, String)>) {
        self.values.extend(values.into_iter().map(|(key, value)| ((1, key), value)));
    }

    /// Tells `rank` whether the job that it asked for runs, or why not.
    pub fn answer_spawn(&mut self, rank: usize, outcome: Result<(), String>) {
        let refusal = |cause: String| format!("rc=1 {}={}", wire::ABORT_TEXT, wire::to_hex(&cause));
        self.reply(
            rank,
            &format!("spawn_result {}", outcome.map_or_else(refusal, |()| "rc=0".into())),
        );
    }

    /// How far `rank` has come.
    pub fn stage(&self, rank: usize) -> Stage {
        self.ranks[rank].stage
    }

    /// Whether `rank` has said, since it last joined, that the job can go on without it.
    pub fn is_dispensable(&self, rank: usize) -> bool {
        self.ranks[rank].is_dispensable
    }

    /// Takes bytes from `rank`'s socket, in pieces of any size.
    pub fn handle_input(&mut self, rank: usize, bytes: &[u8]) {
        self.ranks[rank].input.extend_from_slice(bytes);
        let ends_a_line = bytes.contains(&b'\n');
        while ends_a_line && let Some(line) = wire::take_line(&mut self.ranks[rank].input) {
            if self.handle_request(rank, &line).is_none() {
                let what = format!("sent a PMI request that is not supported here: {line:.80}");
                self.events.push_back((rank, Event::Misbehaved(what)));
            }
        }
        let limit = if self.ranks[rank].spawn.is_some() { text::LIMIT } else { wire::MAX_LINE_LEN };
        if self.ranks[rank].input.len() > limit {
            self.ranks[rank].input.clear();
            let what = format!("sent a PMI request of over {limit} bytes");
            self.events.push_back((rank, Event::Misbehaved(what)));
        }
    }

    /// Notes that `rank` will send nothing more.
    pub fn handle_exit(&mut self, rank: usize) {
        self.first_gone.get_or_insert(rank);
        self.check_barrier();
    }

    /// The next event, and the rank that it concerns.
    pub fn poll_event(&mut self) -> Option<(usize, Event)> {
        self.events.pop_front()
    }

    /// `None` if the request is malformed, unknown or out of place.
    fn handle_request(&mut self, rank: usize, line: &str) -> Option<()> {
        let Rank { appnum, stage, run, waiting, .. } = self.ranks[rank];
        let starts_spawn = || (line == text::START && stage == Stage::Joined).then(Box::default);
        if let Some(mut reader) = self.ranks[rank].spawn.take().or_else(starts_spawn) {
            match reader.take(line)? {
                Some(request) => self.events.push_back((rank, Event::Spawn(request))),
                None => self.ranks[rank].spawn = Some(reader),
            }
            return Some(());
        }
        let key = || Some((run, field(line, "key")?.to_owned()));
        let reply = match field(line, "cmd")? {
            "abort" => {
                let code = field(line, "exitcode").and_then(|code| code.parse().ok()).unwrap_or(1);
                let text = field(line, wire::ABORT_TEXT).and_then(wire::from_hex);
                let message = text.filter(|text| !text.is_empty());
                self.events.push_back((rank, Event::Aborted { code, message }));
                return Some(());
            }
            "init" => {
                self.join(rank, field(line, "pmi_version")?);
                return Some(());
            }
            wire::RESUME if stage == Stage::Finalized => {
                (self.ranks[rank].stage, self.ranks[rank].is_dispensable) = (Stage::Joined, false);
                self.events.push_back((rank, Event::Joined));
                format!("{} rc=0", wire::RESUME)
            }
            _ if stage != Stage::Joined || waiting => return None,
            "get_maxes" => "maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=1024".into(),
            "get_my_kvsname" => format!("my_kvsname rc=0 kvsname={}", self.name),
            "get_appnum" => format!("appnum rc=0 appnum={appnum}"),
            "get_universe_size" => format!("universe_size rc=0 size={}", self.universe_size),
            "put" => {
                self.values.insert(key()?, field(line, "value")?.to_owned());
                "put_result rc=0".into()
            }
            "get" if field(line, "key")? == "PMI_process_mapping" => {
                format!("get_result rc=0 value=(vector,(0,1,{}))", self.ranks.len())
            }
            "get" => match self.values.get(&key()?) {
                Some(value) => format!("get_result rc=0 value={value}"),
                None => "get_result rc=1 msg=key_not_found".into(),
            },
            "barrier_in" => {
                self.ranks[rank].waiting = true;
                self.waiting += 1;
                self.check_barrier();
                return Some(());
            }
            "finalize" => {
                self.ranks[rank].stage = Stage::Finalized;
                "finalize_ack rc=0".into()
            }
            wire::DISPENSABLE => {
                self.ranks[rank].is_dispensable = field(line, "value")? == "1";
                format!("{} rc=0", wire::DISPENSABLE)
            }
            text::PART => {
                self.events.push_back((rank, Event::Parted));
                format!("{} rc=0", text::PART)
            }
            _ => {
                self.events.push_back((rank, Event::Naming(NameRequest::parse(line)?)));
                return Some(());
            }
        };
        self.reply(rank, &reply);
        Some(())
    }

    fn join(&mut self, rank: usize, version: &str) {
        const GREETING: &str = "response_to_init pmi_version=1 pmi_subversion=1";
        if version != "1" {
            return self.reply(rank, &format!("{GREETING} rc=-1"));
        }
        let state = &mut self.ranks[rank];
        if state.stage == Stage::Joined {
            let what = "started a second MPI program before the first had called MPI_Finalize";
            return self.events.push_back((rank, Event::Misbehaved(what.into())));
        }
        (state.stage, state.is_dispensable) = (Stage::Joined, false);
        state.run += 1;
        let (name, run, appnum, size) = (&self.name, state.run, state.appnum, self.universe_size);
        let facts =
            format!("{}={run} kvsname={name} appnum={appnum} size={size}", wire::FLINT_SERVER);
        self.events.push_back((rank, Event::Joined));
        self.reply(rank, &format!("{GREETING} rc=0 {facts}"));
    }

    fn check_barrier(&mut self) {
        if let Some(gone) = self.first_gone.filter(|_| self.waiting > 0) {
            self.events.push_back((gone, Event::Missed));
        } else if self.waiting == self.ranks.len() {
            self.waiting = 0;
            for rank in 0..self.ranks.len() {
                self.ranks[rank].waiting = false;
                self.reply(rank, "barrier_out rc=0");
            }
        }
    }

    fn reply(&mut self, rank: usize, reply: &str) {
        self.events.push_back((rank, Event::Reply(format!("cmd={reply}\n"))));
    }
}
