//! A rank's answer to a wave.

use flint_gpu::Driver;
use flint_os::threads;
use flint_stall::{TALLY_WORDS, codec};
use flint_transport::{Ledger, Medium};

use super::{Awaited, Office, Stage};
use crate::{Runtime, queue};

/// The library's threads that act only by counted polls and counted frames, or not at all while the
/// rank has no other doubt.
const HARMLESS_THREADS: [&str; 8] = [
    "flint-barrier",
    "flint-door",
    "flint-io",
    "flint-lifelines",
    "flint-net",
    "flint-queue",
    "flint-service",
    "flint-windows",
];

pub(super) struct Witness {
    epoch: u64,
    /// At the last answer, if it held still then.
    footprint: Option<Footprint>,
}

/// What changes with any traffic that a waiter does not see itself. All its counts only rise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Footprint {
    lanes: u64,
    network: Ledger,
}

/// Sums over the answers of some ranks.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// The ranks that have answered. The others have exited.
    pub witnesses: u64,
    /// Epochs only rise, so among the same witnesses an equal sum means that each is the same.
    epochs: u64,
    sent: u64,
    arrived: u64,
    pub doubters: u64,
    in_barrier: u64,
    pub in_collectives: u64,
}

codec!(Tally { witnesses, epochs, sent, arrived, doubters, in_barrier, in_collectives });

impl Footprint {
    /// Polls every lane first.
    pub fn after_look(runtime: &'static Runtime) -> Self {
        runtime.lanes().for_each(|lane| _ = lane.lock().poll_thoroughly());
        Self::of(runtime)
    }

    fn of(runtime: &'static Runtime) -> Self {
        let network = runtime.arena.network().map(|network| network.ledger()).unwrap_or_default();
        Self { lanes: runtime.lanes().map(|lane| lane.lock().footprint()).sum(), network }
    }
}

impl Witness {
    pub const NEW: Self = Self { epoch: 0, footprint: None };

    pub fn next_epoch(&mut self) -> u64 {
        self.epoch += 1;
        self.epoch
    }

    /// The waiter has polled, and asked whether its wait is over, since it has seen `seen`.
    pub fn testify(&mut self, office: &Office, seen: Footprint, awaited: &Awaited<'_>) -> Tally {
        let runtime = office.runtime;
        let has_doubt = doubt(runtime, awaited).is_some();
        // Another thread may have sorted a frame into the mail after the look, and before `seen`.
        let now = Footprint::after_look(runtime);
        let steady = Some(now).filter(|&now| now == seen);
        if std::mem::replace(&mut self.footprint, steady) != steady || steady.is_none() {
            self.next_epoch();
        }
        Tally {
            witnesses: 1,
            epochs: self.epoch,
            sent: now.network.sent,
            arrived: now.network.arrived,
            doubters: has_doubt.into(),
            in_barrier: office.is_at(Stage::InBarrier).into(),
            in_collectives: runtime.lanes().any(|it| it.lock().collectives.active() > 0).into(),
        }
    }
}

/// What may let this process act, though no other rank does.
pub(super) fn doubt(runtime: &'static Runtime, awaited: &Awaited<'_>) -> Option<String> {
    let Some(threads) = threads::census() else {
        return Some("it cannot count its threads without /proc".into());
    };
    let workers = threads.library.iter().filter(|&name| name == "flint-queue").count();
    let network = runtime.arena.network();
    let ledger = network.map(|network| network.ledger()).unwrap_or_default();
    let is_open_to_others = |it: &flint_transport::Network| {
        !runtime.spans_hosts() || it.has_carrier(Medium::Local) || ledger.has_strangers
    };
    let of_lanes = || runtime.lanes().find_map(|lane| lane.lock().doubt());
    let cause = match () {
        _ if threads.application != 1 => "it has other threads",
        _ if threads.is_traced => "a debugger is attached to it",
        _ if Driver::loaded().is_some() => "it uses a GPU",
        _ if matches!(awaited, Awaited::Queue) || workers > queue::idle_workers() => {
            "a queue has work"
        }
        _ if network.is_some_and(is_open_to_others) => "other jobs can reach it",
        _ if ledger.is_unsettled || runtime.lanes().any(|lane| lane.gathering().is_some()) => {
            "the network has work"
        }
        _ if runtime.has_hooks(None) || runtime.lanes().any(|it| runtime.has_hooks(Some(it))) => {
            "a file access or a progress hook is under way"
        }
        _ => {
            let polls = matches!(awaited, Awaited::Unannounced)
                .then_some("it waits for what only polling shows");
            let thread = threads.library.iter().find(|it| !HARMLESS_THREADS.contains(&it.as_str()));
            let thread = thread.map(|name| format!("the thread {name} runs in it"));
            return of_lanes().or(polls).map(Into::into).or(thread);
        }
    };
    Some(cause.into())
}

impl Tally {
    pub fn words(self) -> [u64; TALLY_WORDS] {
        let Self { witnesses, epochs, sent, arrived, doubters, in_barrier, in_collectives } = self;
        [witnesses, epochs, sent, arrived, doubters, in_barrier, in_collectives]
    }

    pub fn add(&mut self, words: [u64; TALLY_WORDS]) {
        let own = self.words();
        let [witnesses, epochs, sent, arrived, doubters, in_barrier, in_collectives] =
            std::array::from_fn(|index| own[index] + words[index]);
        *self = Self { witnesses, epochs, sent, arrived, doubters, in_barrier, in_collectives };
    }

    /// Whether a deadlock is proven if the next wave finds the same.
    pub fn is_conclusive(self) -> bool {
        self.doubters == 0 && !self.awaits_delivery()
    }

    /// Whether the network or the launcher has yet to deliver something.
    pub fn awaits_delivery(self) -> bool {
        self.sent != self.arrived || self.in_barrier == self.witnesses
    }
}
