//! Carries waves through a host, and on to the hosts below it in a tree.
//!
//! A wave goes on to other hosts only when all ranks here have answered, and comes back only when
//! all below have. So at most one letter is ever under way between two clerks.

use std::time::Duration;

use flint_stall::{Codec, Statement, codec};

use super::judge::Judge;
use super::witness::Tally;
use super::{Office, Stage};
use crate::Runtime;

const FAN_OUT: usize = 8;
/// For a statement that was being rewritten, which rings no bell.
const NAP: Duration = Duration::from_millis(50);

/// What the lowest rank of a host does beside answering.
pub(super) struct Clerk {
    /// The clerks that it asks.
    children: Vec<u32>,
    /// Present on the first host.
    judge: Option<Judge>,
    round: Option<Round>,
}

/// A wave on its way.
struct Round {
    wave: u64,
    parent: Option<u32>,
    /// The ranks of this host that have yet to answer, like the children below.
    silent: Vec<u32>,
    /// Absent until they are asked.
    silent_children: Option<usize>,
    findings: Findings,
}

/// The answers of some ranks.
#[derive(Default)]
pub(super) struct Findings {
    pub tally: Tally,
    pub statements: Vec<Statement>,
}

/// A wave, or with findings the answer to it.
struct Letter {
    wave: u64,
    findings: Option<Findings>,
}

codec!(Findings { tally, statements });
codec!(Letter { wave, findings });

pub(super) fn wants_statements(wave: u64) -> bool {
    wave % 2 == 1
}

fn children(runtime: &Runtime) -> Vec<u32> {
    let clerks = Vec::from_iter((0..runtime.job_size()).filter(|&it| runtime.host_of(it) == it));
    let Ok(place) = clerks.binary_search(&runtime.process()) else { return Vec::new() };
    clerks.into_iter().skip(FAN_OUT * place + 1).take(FAN_OUT).collect()
}

impl Office {
    /// Call this before the launcher's barrier, in which it gives no cards.
    pub fn before_barrier() {
        let Some(Self { runtime, .. }) = Self::get().filter(|it| it.takes_part()) else { return };
        for child in children(runtime) {
            // Without a card there is only no proof.
            _ = runtime.arena.network().map(|network| network.card_of(child));
        }
        Self::enter(Stage::InBarrier);
    }
}

impl Clerk {
    pub fn new(office: &Office) -> Self {
        let judge = (office.runtime.host_of(office.rank) == 0).then(Judge::new);
        Self { children: children(office.runtime), judge, round: None }
    }

    /// Gives the longest time until it must work again. Answers and letters ring the general bell.
    pub fn work(&mut self, office: &Office) -> Duration {
        let network = office.runtime.arena.network().filter(|_| office.runtime.spans_hosts());
        while let Some((sender, bytes)) = network.and_then(|network| network.take_letter()) {
            Letter::decode(&bytes).into_iter().for_each(|letter| self.read(office, sender, letter));
        }
        if let Some(judge) = self.judge.as_ref().filter(|_| self.round.is_none()) {
            match judge.next_wave() {
                Ok(wants_statements) => {
                    let wave = (office.docket.wave() | 1) + 1 + u64::from(wants_statements);
                    self.round = Some(Round::start(office, wave, None));
                }
                Err(pause) => return pause,
            }
        }
        let Some(round) = &mut self.round else { return Duration::MAX };
        if !round.hear_neighbours(office) {
            return if wants_statements(round.wave) { NAP } else { Duration::MAX };
        }
        let send = |to, letter: Letter| network.map(|it| it.send_letter(to, &letter.encode()));
        if round.silent_children.is_none() {
            round.silent_children = Some(self.children.len());
            for &child in &self.children {
                send(child, Letter { wave: round.wave, findings: None });
            }
        }
        let Some(Round { wave, parent, findings, .. }) =
            self.round.take_if(|round| round.silent_children == Some(0))
        else {
            return Duration::MAX;
        };
        match (parent, &mut self.judge) {
            (Some(parent), _) => _ = send(parent, Letter { wave, findings: Some(findings) }),
            (None, judge) => judge.iter_mut().for_each(|it| it.weigh(office, &findings)),
        }
        Duration::ZERO
    }

    fn read(&mut self, office: &Office, sender: u32, Letter { wave, findings }: Letter) {
        match (findings, &mut self.round) {
            (None, None) if self.judge.is_none() => {
                self.round = Some(Round::start(office, wave, Some(sender)));
            }
            (
                Some(found),
                Some(Round { wave: own, silent_children: Some(silent), findings, .. }),
            ) if *own == wave && self.children.contains(&sender) => {
                *silent -= 1;
                findings.tally.add(found.tally.words());
                findings.statements.extend(found.statements);
            }
            _ => {}
        }
    }
}

impl Round {
    fn start(office: &Office, wave: u64, parent: Option<u32>) -> Self {
        office.docket.start_wave(wave);
        let silent = office.neighbours().collect();
        Self { wave, parent, silent, silent_children: None, findings: Findings::default() }
    }

    /// Says whether all have answered.
    fn hear_neighbours(&mut self, office: &Office) -> bool {
        while let Some(&rank) = self.silent.last() {
            let (record, seat) = (office.record_of(rank), office.runtime.arena.seat(rank));
            let tally = record.tally(self.wave);
            if tally.is_none() && !record.has_exited() {
                return false;
            }
            if wants_statements(self.wave) {
                let exited = || Some(Statement::of_absent(rank.into(), "exited"));
                let statement = tally.map_or_else(exited, |_| office.docket.statement(seat));
                let Some(statement) = statement else { return false };
                self.findings.statements.push(statement);
            }
            self.findings.tally.add(tally.unwrap_or_default());
            self.silent.pop();
        }
        true
    }
}
