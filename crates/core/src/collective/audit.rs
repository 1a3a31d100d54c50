//! A lane's collectives as reports see them, and the mismatches that made no rank wait.
#![forbid(unsafe_code)]

use flint_stall::CollectiveCall;
use flint_transport::port;

use super::run::Run;
use super::summary::{Summary, contrast};
use super::team::Team;
use crate::lane::{LaneState, Slot};
use crate::stall::{Office, name_of_communicator};
use crate::{ContextId, Runtime};

/// How many of a lane's finished collectives a statement has.
const MOST_FINISHED: usize = 24;

/// A run, and whether it is under way.
struct Known<'a> {
    run: &'a Run,
    team: &'a Team,
    is_pending: bool,
}

impl Team {
    fn name(&self) -> String {
        name_of_communicator(self.charter.context, Some(&self.origin))
    }
}

impl LaneState {
    /// The runs under way, and then the last of each shape that its tag still places in its sequence.
    fn known_runs(&self) -> impl Iterator<Item = Known<'_>> {
        let engine = &self.collectives;
        let pending = engine.pending().map(|(run, team)| Known { run, team, is_pending: true });
        let finished = engine.finished().filter(|(_, team)| !team.pace.may_have_wrapped());
        pending.chain(finished.map(|(run, team)| Known { run, team, is_pending: false }))
    }

    /// The collective of a request, its place in the sequence unless it is persistent, and its communicator.
    pub fn describe_collective(&self, slot: Slot) -> Option<(String, Option<u64>, String)> {
        let is_it = |other: Slot| self.slots[other].id == self.slots[slot].id;
        let (run, team) =
            self.collectives.pending().find(|(run, _)| run.slot.is_some_and(is_it))?;
        let sequence = (team.own_tag == 0).then_some(run.tag().0 as u64);
        Some((run.summary().describe(), sequence, team.name()))
    }

    /// For a run, the ranks whose messages for its place are of another call, and those calls.
    fn dissenters(&self, Known { run, team, .. }: &Known<'_>) -> Vec<(u32, String)> {
        let dissent = self.unexpected_messages().filter_map(|(message, _)| {
            let (context, stamp) = ContextId(message.context).unstamped();
            let is_rival = context.0 == team.charter.context && message.tag == run.tag();
            let stamp = stamp.filter(|&stamp| is_rival && stamp != run.summary().stamp())?;
            let what = run.summary().describe_stamp(stamp, team.charter.layout.size)?;
            Some((port::process(message.process), what))
        });
        dissent.take(MOST_FINISHED).collect()
    }

    /// The collectives under way and the latest finished ones, with the calls of their dissenters.
    pub fn collective_calls(&self, rank: u32) -> Vec<CollectiveCall> {
        // Each job has its own numbers for the processes of others, and after a fault the ranks need
        // not make the same calls.
        let is_comparable = |team: &Team| !team.charter.spans_jobs && team.broken_by.is_none();
        let mut runs = Vec::from_iter(self.known_runs().filter(|it| is_comparable(it.team)));
        runs.sort_by_key(|it| {
            (!it.is_pending, if it.is_pending { it.run.tag().0 } else { -it.run.tag().0 })
        });
        let (pending, finished) = runs.split_at(runs.partition_point(|it| it.is_pending));
        let mut calls = Vec::new();
        for known in [pending, finished].into_iter().flat_map(|it| it.iter().take(MOST_FINISHED)) {
            let Known { run, team, is_pending } = *known;
            let own = CollectiveCall {
                rank: rank.into(),
                context: team.charter.context,
                first: team.process(0).into(),
                sequence: run.tag().0 as u64,
                pending_on: is_pending.then(|| team.name()),
                what: run.summary().what(),
                bytes: run.summary().bytes,
                algorithm: run.algorithm().into(),
            };
            calls.extend(self.dissenters(known).into_iter().map(|(rank, what)| CollectiveCall {
                rank: rank.into(),
                what,
                pending_on: None,
                bytes: None,
                algorithm: String::new(),
                ..own
            }));
            calls.push(own);
        }
        calls
    }

    fn find_mismatch(&self, office: &Office) -> Option<String> {
        // A session's communicator may still be in use, and a failure has had its own error.
        let is_sound = |team: &Team| {
            let mut near = (0..team.charter.layout.size).filter(|&rank| team.is_near(rank));
            team.origin.session().is_none()
                && !team.charter.spans_jobs
                && team.broken_by.is_none()
                && !near.any(|rank| office.record_of(team.process(rank)).has_failed())
        };
        let by_message = self.known_runs().find_map(|known| {
            let (process, what) = self.dissenters(&known).pop().filter(|_| is_sound(known.team))?;
            let own = (known.team.charter.layout.rank, known.run.summary().what());
            Some((known.team, [own, (known.team.origin.rank_of(process).0 as u32, what)]))
        });
        let by_slot = || {
            self.collectives
                .teams()
                .find_map(|team| Some((team, rival_posts(team).filter(|_| is_sound(team))?)))
        };
        let (team, sides) = by_message.or_else(by_slot)?;
        Some(format!("collective mismatch on {}: {}", team.name(), contrast(sides)))
    }
}

/// Two ranks that have posted in one round of the team's board for different calls. One member looks.
fn rival_posts(team: &Team) -> Option<[(u32, String); 2]> {
    let layout = &team.charter.layout;
    let seat = team.seat.as_ref().filter(|_| layout.seat_of(layout.rank) == 0)?;
    seat.rival_posts().find_map(|posts| {
        let [one, other] = posts.map(|(member, signature)| {
            let rank = layout.host().map_or(member, |ranks| ranks[member as usize]);
            Some((rank, Summary::explained_by(team.process(rank), signature)?.what()))
        });
        Some([one?, other?]).filter(|[one, other]| one.1 != other.1)
    })
}

impl Runtime {
    /// Looks for collectives in which several ranks only sent, as when each takes itself for the
    /// root of a broadcast. Call it when all ranks are leaving, and all their messages are here.
    pub(crate) fn audit_collectives(&'static self) {
        let Some(office) = Office::get().filter(|office| office.is_on()) else { return };
        if let Some(mismatch) = self.lanes().find_map(|lane| lane.lock().find_mismatch(office)) {
            office.condemn(&format!("MPI_Finalize has found an earlier {mismatch}"));
        }
    }
}
