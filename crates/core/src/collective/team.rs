//! What the collectives of one communicator share. A persistent collective has a team of its own.
#![forbid(unsafe_code)]

use std::collections::VecDeque;
use std::hash::Hasher;
use std::sync::{Arc, OnceLock};

use flint_plan::{Hosts, Layout, Neighbours, Table};
use flint_transport::{BoardKey, Seat, port};
use rustc_hash::FxHasher;

use super::edges::Edges;
use super::pace::Pace;
use super::run::Run;
use crate::envelope::Envelope;
use crate::fault::Cause;
use crate::lane::{Lane, LaneState, Role, SharedOrigin, Task};
use crate::topology::Unit;
use crate::{Buffer, Comm, Group, Rank, Tag};

/// Calls take the tags below this in turn. Persistent collectives take pairs from here to twice this.
pub(super) const CALL_TAGS: u32 = 1 << 29;

/// A communicator's hold on its team, which is made at its first collective.
#[derive(Default)]
pub(crate) struct Membership(OnceLock<(&'static Lane, TeamId)>);

/// Names a team in its lane's engine.
#[derive(Clone, Copy, Default)]
pub(crate) struct TeamId {
    pub(super) index: usize,
    /// No other team of the lane has had it.
    pub(super) serial: u64,
}

/// What never changes.
pub(super) struct Charter {
    pub layout: Layout,
    pub table: Table,
    /// The id and the ports of the hidden context.
    pub context: u64,
    ports: Group,
    /// Whether it has processes of other jobs. Their numbers differ from rank to rank, so the ranks
    /// could not agree on the name of anything in shared memory.
    pub spans_jobs: bool,
}

pub(super) struct Team {
    /// The communicator and the runs.
    pub users: usize,
    pub charter: Arc<Charter>,
    pub origin: SharedOrigin,
    /// A persistent collective's tag, or 0.
    pub own_tag: u32,
    prepared: u32,
    pub pace: Pace,
    pub seat: Option<Box<Seat>>,
    has_sought_seat: bool,
    /// Runs use the board one at a time, in the order of their calls. These wait for their turn.
    #[allow(clippy::vec_box, reason = "a run moves between lists")]
    pub waiting: VecDeque<Box<Run>>,
    pub is_board_busy: bool,
    pub edges: Option<Box<Edges>>,
    /// Once it is set, every run fails.
    pub broken_by: Option<Cause>,
    /// How many deaths the modules have heard of.
    pub deaths_reported: usize,
}

impl Comm {
    #[inline(always)]
    pub(super) fn team(&self) -> TeamId {
        self.membership.0.get_or_init(|| (self.lane, self.form_team())).1
    }

    #[cold]
    fn form_team(&self) -> TeamId {
        let context = self.hidden();
        let spans_jobs = context.group().processes().any(|it| it >= self.lane.runtime.job_size());
        let layout = self.layout(spans_jobs);
        let table = super::components::chosen().table(&layout);
        let ports = context.ports().clone();
        let charter = Charter { layout, table, context: context.id().0, ports, spans_jobs };
        let mut state = self.lane.lock();
        let origin = context.origin.share(&mut state.slots);
        state.enrol(Team::new(charter.into(), origin, 0))
    }

    fn layout(&self, spans_jobs: bool) -> Layout {
        let (context, runtime) = (self.hidden(), self.lane.runtime);
        let ranks =
            |ranks: Vec<Rank>| ranks.into_iter().map(|rank| rank.0.try_into().ok()).collect();
        // Of a far process, a rank knows only the host.
        let is_on_one_host = runtime.is_on_one_host(context.group());
        let near = context.group().processes().filter(|_| is_on_one_host);
        let caches = near.map(|it| runtime.place_of(it).domain(Unit::Cache));
        let mut last = None;
        let starts = (0..)
            .zip(caches)
            .filter(|&(rank, cache)| std::mem::replace(&mut last, cache) != cache && rank > 0);
        let hosts = context.group().processes().map(|it| runtime.host_of(it));
        Layout {
            rank: context.rank(),
            size: context.size(),
            sides: self.sides(),
            neighbours: self.topology().map(|topology| Neighbours {
                sources: ranks(topology.sources(self.rank())),
                destinations: ranks(topology.destinations(self.rank())),
                is_cartesian: topology.is_cartesian(),
            }),
            is_on_one_host,
            domain_starts: starts.map(|(rank, _)| rank).collect(),
            hosts: (!is_on_one_host && !spans_jobs).then(|| Hosts::new(hosts)).flatten(),
        }
    }
}

impl Membership {
    pub fn has_team(&self) -> bool {
        self.0.get().is_some()
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        if let Some(&(lane, team)) = self.0.get() {
            lane.lock().leave_team(team);
        }
    }
}

impl Team {
    fn new(charter: Arc<Charter>, origin: SharedOrigin, own_tag: u32) -> Self {
        Self {
            users: 1,
            charter,
            origin,
            own_tag,
            prepared: 0,
            pace: Pace::default(),
            seat: None,
            has_sought_seat: false,
            waiting: VecDeque::new(),
            is_board_busy: false,
            edges: (own_tag != 0).then(Box::default),
            broken_by: None,
            deaths_reported: 0,
        }
    }

    /// The team of the communicator's next persistent collective.
    pub fn spin_off(&self, state: &mut LaneState) -> Self {
        let tag = CALL_TAGS + 2 * self.prepared;
        Self::new(self.charter.clone(), self.origin.share(&mut state.slots), tag)
    }

    /// Counts a persistent collective. A refused one must not count: other ranks may refuse it sooner.
    pub fn count_prepared(&mut self) {
        self.prepared = (self.prepared + 1) % (CALL_TAGS / 2);
    }

    /// The tag of the team's next run, which is the same on every rank.
    #[inline(always)]
    pub fn next_tag(&mut self) -> Tag {
        let sequence = self.pace.next_sequence();
        Tag(if self.own_tag == 0 { sequence } else { self.own_tag } as i32)
    }

    /// A tag that no run has.
    pub fn pace_tag(&self) -> Tag {
        Tag(if self.own_tag == 0 { i32::MAX } else { self.own_tag as i32 + 1 })
    }

    /// Whether the team has a board on this host with slots of this size. Every rank of the host
    /// gets the same answer.
    pub fn has_slots_of(&mut self, bytes: usize) -> bool {
        if !std::mem::replace(&mut self.has_sought_seat, true) {
            let layout = &self.charter.layout;
            self.seat = match layout.host() {
                Some(ranks) => self.take_seat(ranks.iter().copied()),
                None if layout.is_on_one_host => self.take_seat(0..layout.size),
                None => None,
            };
        }
        self.seat.as_mut().is_some_and(|seat| seat.has_room_for(bytes))
    }

    fn take_seat(&self, ranks: impl Iterator<Item = u32> + Clone) -> Option<Box<Seat>> {
        let (layout, members) = (&self.charter.layout, ranks.map(|rank| self.process(rank)));
        // Ranks that were given different groups must not sit at one board.
        let mut roster = FxHasher::default();
        members.clone().for_each(|process| roster.write_u32(process));
        let (arena, key) = (&self.origin.lane.runtime.arena, self.key(1 << 63 | roster.finish()));
        Seat::take(arena, key, members, layout.seat_of(layout.rank)).map(Box::new)
    }

    #[inline(always)]
    pub fn seat(&mut self) -> &mut Seat {
        self.seat.as_mut().expect("a plan with rounds has been granted slots")
    }

    /// Whether this rank can share memory with `rank`. Both get the same answer.
    pub fn is_near(&self, rank: u32) -> bool {
        !self.charter.spans_jobs && self.origin.lane.runtime.is_near(self.process(rank))
    }

    /// Names one of the team's boards. The parts of a split share their context id, but no process.
    pub fn key(&self, board: u64) -> BoardKey {
        [self.charter.context, u64::from(self.process(0)) << 32 | u64::from(self.own_tag), board]
    }

    #[inline(always)]
    pub fn process(&self, rank: u32) -> u32 {
        port::process(self.port(rank))
    }

    #[inline(always)]
    fn port(&self, rank: u32) -> u32 {
        self.charter.ports.process(rank).expect("a plan names ranks of its communicator")
    }

    #[inline(always)]
    pub fn envelope(&self, rank: u32, (context, tag): (u64, Tag)) -> Envelope {
        Envelope { context, process: self.port(rank), tag }
    }

    /// A message to or from a rank.
    #[inline(always)]
    pub fn task(&self, role: Role, rank: u32, label: (u64, Tag), buffer: Buffer) -> Task<'_> {
        let envelope = self.envelope(rank, label);
        Task { origin: &self.origin, role, rank: Rank(rank as i32), envelope, buffer }
    }

    /// Has the ranks that the team's runs wait for wake this process.
    pub fn watch(&self) {
        self.seat.iter().filter(|_| self.is_board_busy).for_each(|seat| seat.watch());
        self.edges.iter().for_each(|edges| edges.watch());
    }

    pub fn disband(self, state: &mut LaneState) {
        self.pace.end(state);
        if self.broken_by.is_some() {
            // Nobody knows who has the chunks of rounds that were given up, so these stay taken.
            std::mem::forget((self.seat, self.edges));
        } else {
            self.edges.into_iter().for_each(|edges| edges.close(state.pool()));
        }
        self.origin.release(&mut state.slots);
    }
}
