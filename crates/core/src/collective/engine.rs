//! A lane's teams, and the runs that wait for other ranks.
#![forbid(unsafe_code)]
#![allow(clippy::vec_box, reason = "runs move between lists")]

mod broken;

use std::mem::ManuallyDrop;

use super::Arguments;
use super::memory::Scratch;
use super::run::{Progress, Run};
use super::shape::Key;
use super::team::{Team, TeamId};
use crate::lane::{Extra, Lane, LaneState, Owner, Phase, Role, Slot};
use crate::{Error, Result, Status};

/// A plan has a few steps for each rank at most, so a larger job keeps fewer.
const CACHED_PLANS_TIMES_RANKS: usize = 4096;
const MOST_SPARE_RUNS: usize = 16;

pub(crate) struct Engine {
    /// The runs that a poll advances.
    active: Vec<Box<Run>>,
    /// The runs that need the application's operation.
    due: Vec<Box<Run>>,
    /// A team is taken out while it is in use.
    teams: Vec<Option<Box<Team>>>,
    vacant_teams: Vec<usize>,
    teams_enrolled: u64,
    /// Idle runs by the hash of their key. The length is a power of two.
    cache: Box<[Option<Box<Run>>]>,
    spare_runs: Vec<Box<Run>>,
    spare_scratch: Scratch,
}

/// What the request of a collective holds.
#[derive(Default)]
pub(crate) struct Standing {
    /// The run of a persistent collective between its starts.
    run: Option<Box<Run>>,
    pub failure: Option<Error>,
}

impl Engine {
    pub fn new(ranks: u32) -> Self {
        let entries =
            (CACHED_PLANS_TIMES_RANKS / ranks as usize).clamp(16, 256).next_power_of_two();
        Self {
            active: Vec::new(),
            due: Vec::new(),
            teams: Vec::new(),
            vacant_teams: Vec::new(),
            teams_enrolled: 0,
            cache: std::iter::repeat_with(|| None).take(entries).collect(),
            spare_runs: Vec::new(),
            spare_scratch: Scratch::default(),
        }
    }

    /// How many runs a poll advances.
    #[inline(always)]
    pub fn active(&self) -> usize {
        self.active.len()
    }

    /// Call this before a sleep, and poll once more.
    pub fn watch(&self) {
        let teams = self.active.iter().flat_map(|run| &self.teams[run.team.index]);
        teams.for_each(|team| team.watch());
    }

    pub(super) fn teams(&self) -> impl Iterator<Item = &Team> {
        self.teams.iter().flatten().map(Box::as_ref)
    }

    /// The runs under way, with their teams.
    pub(super) fn pending(&self) -> impl Iterator<Item = (&Run, &Team)> {
        let waiting = self.teams().flat_map(|team| &team.waiting);
        let runs = self.active.iter().chain(&self.due).chain(waiting);
        runs.filter_map(|run| Some((&**run, self.teams[run.team.index].as_deref()?)))
    }

    /// The idle runs whose teams are still there.
    pub(super) fn finished(&self) -> impl Iterator<Item = (&Run, &Team)> {
        self.cache.iter().flatten().chain(&self.spare_runs).filter_map(|run| {
            let team = self.teams.get(run.team.index)?.as_deref()?;
            // The place may have gone to another team.
            (team.own_tag == 0 && run.has_context(team.charter.context)).then_some((&**run, team))
        })
    }

    fn enrol(&mut self, team: Team) -> TeamId {
        self.teams_enrolled += 1;
        let index = self.vacant_teams.pop().unwrap_or_else(|| {
            self.teams.push(None);
            self.teams.len() - 1
        });
        self.teams[index] = Some(Box::new(team));
        TeamId { index, serial: self.teams_enrolled }
    }

    #[inline(always)]
    fn cached(&mut self, hash: u8) -> &mut Option<Box<Run>> {
        &mut self.cache[usize::from(hash) & (self.cache.len() - 1)]
    }

    #[inline(always)]
    fn recycle(&mut self, mut run: Box<Run>) {
        if !run.is_plain {
            run.unbind(&mut self.spare_scratch);
        }
        if let Some(other) = self.cached(run.hash).replace(run) {
            self.keep_spare(other);
        }
    }

    #[inline(never)]
    fn keep_spare(&mut self, run: Box<Run>) {
        if self.spare_runs.len() < MOST_SPARE_RUNS {
            self.spare_runs.push(run);
        }
    }

    /// A run that holds a call's arguments. A call like an earlier one often needs only its addresses.
    ///
    /// A panic leaks the arguments: a drop while unwinding would keep them out of registers.
    #[inline(always)]
    pub(super) fn bind(
        &mut self,
        id: TeamId,
        arguments: ManuallyDrop<Arguments<'_>>,
    ) -> Result<Box<Run>> {
        if let Some(addresses) = arguments.plain_addresses() {
            let key = Key::of(id.serial, &arguments);
            if let Some(mut run) =
                self.cached(key.hash()).take_if(|run| run.is_plain && run.key == key)
            {
                // Plain arguments own nothing.
                run.readdress(addresses);
                return Ok(run);
            }
        }
        self.bind_anew(id, ManuallyDrop::into_inner(arguments))
    }

    #[inline(never)]
    fn bind_anew(&mut self, id: TeamId, arguments: Arguments<'_>) -> Result<Box<Run>> {
        let key = Key::of(id.serial, &arguments);
        let run = self.cached(key.hash()).take();
        let mut run = run.or_else(|| self.spare_runs.pop()).unwrap_or_else(Run::new);
        let team = self.teams[id.index].as_mut().expect("the team has a user");
        run.bind((id, team), key, arguments, &mut self.spare_scratch).map(|()| run)
    }
}

impl LaneState {
    #[inline(always)]
    fn with_team<T>(&mut self, id: TeamId, work: impl FnOnce(&mut Self, &mut Team) -> T) -> T {
        let mut team = self.collectives.teams[id.index].take().expect("the team has a user");
        let result = work(self, &mut team);
        // The place is empty, so there is nothing to drop.
        std::mem::forget(self.collectives.teams[id.index].replace(team));
        result
    }

    pub(super) fn leave_team(&mut self, id: TeamId) {
        let is_last = |team: &mut Box<Team>| {
            team.users -= 1;
            team.users == 0
        };
        if let Some(team) = self.collectives.teams[id.index].take_if(is_last) {
            self.collectives.vacant_teams.push(id.index);
            team.disband(self);
        }
    }

    /// Starts a blocking collective, and gives its request unless it is over at once.
    #[inline(never)]
    pub(super) fn perform(&mut self, mut run: Box<Run>, may_spin: bool) -> Result<Option<Slot>> {
        let patience = if may_spin { self.patience() } else { 0 };
        self.with_team(
            run.team,
            #[inline(always)]
            |state, team| {
                let progress = run.begin(state, team).then(
                    #[inline(always)]
                    || run.advance(state, team, patience),
                );
                if progress != Some(Progress::Done) {
                    return Ok(Some(state.suspend(team, run, progress)));
                }
                team.is_board_busy &= !run.uses_board();
                let outcome = run.end(team);
                state.collectives.recycle(run);
                outcome.map(|()| None)
            },
        )
    }

    /// Starts a nonblocking collective, and gives its request.
    #[inline(never)]
    pub(super) fn start_collective(&mut self, mut run: Box<Run>) -> Result<Slot> {
        self.with_team(run.team, |state, team| {
            // Once the run has begun, it is too late to refuse it.
            let slot = state.request_for(team, Owner::Request)?;
            let progress = run.begin(state, team).then(|| state.advance(team, &mut run));
            state.hand_over(team, run, progress, slot);
            Ok(slot)
        })
    }

    /// Gives a blocking call that must wait a request.
    #[inline(never)]
    fn suspend(&mut self, team: &mut Team, run: Box<Run>, progress: Option<Progress>) -> Slot {
        let slot =
            self.request_for(team, Owner::Call).expect("a collective under way needs a request");
        self.hand_over(team, run, progress, slot);
        slot
    }

    /// Gives a run that has begun to its request. Without `progress` it waits for its turn at the board.
    #[inline(never)]
    fn hand_over(
        &mut self,
        team: &mut Team,
        mut run: Box<Run>,
        progress: Option<Progress>,
        slot: Slot,
    ) {
        run.slot = Some(slot);
        // The caller's communicator is a user too, so this is never the last.
        let has_left = self.settle_new(team, run, progress);
        team.users += usize::from(!has_left);
    }

    #[inline(always)]
    fn request_for(&mut self, team: &Team, owner: Owner) -> Result<Slot> {
        let slot = self.slots.take()?;
        let origin = team.origin.share(&mut self.slots);
        let request = &mut self.slots[slot];
        (request.phase, request.role, request.owner) = (Phase::Running, Role::Collective, owner);
        (request.status, request.origin) = (Status::EMPTY, Some(origin));
        Ok(slot)
    }

    pub(super) fn prepare_collective(
        &mut self,
        parent: TeamId,
        arguments: Arguments<'_>,
    ) -> Result<Slot> {
        let team = self.with_team(parent, |state, team| team.spin_off(state));
        let id = self.enrol(team);
        let prepared: Result<_> = self.with_team(id, |state, team| {
            let mut run = Run::new();
            run.bind(
                (id, team),
                Key::of(id.serial, &arguments),
                arguments,
                &mut Scratch::default(),
            )?;
            run.set_up(team);
            state.collectives.active.reserve(state.collectives.teams.len());
            let slot = state.request_for(team, Owner::Persistent)?;
            run.slot = Some(slot);
            let standing = Extra::Collective(Standing { run: Some(run), failure: None });
            (state.slots[slot].phase, state.slots[slot].extra) =
                (Phase::Inactive, Some(standing.into()));
            Ok(slot)
        });
        let slot = prepared.inspect_err(|_| self.leave_team(id))?;
        self.with_team(parent, |_, team| team.count_prepared());
        Ok(slot)
    }

    /// Starts an inactive persistent collective.
    #[inline(never)]
    pub fn restart_collective(&mut self, slot: Slot) {
        (self.slots[slot].phase, self.slots[slot].status) = (Phase::Running, Status::EMPTY);
        if self.slots[slot].buffer.is_on_device() {
            self.slots.load_before_start(slot)
        } else {
            self.run_collective(slot)
        }
    }

    #[inline(always)]
    pub fn run_collective(&mut self, slot: Slot) {
        let mut run = self.standing(slot).run.take().expect("an inactive request has its run");
        self.with_team(run.team, |state, team| {
            let progress = run.begin(state, team).then(|| state.advance(team, &mut run));
            state.settle_new(team, run, progress);
        });
    }

    /// Ends the team of a persistent collective whose request goes.
    pub fn dismiss(&mut self, standing: Standing) {
        standing.run.into_iter().for_each(|run| self.leave_team(run.team));
    }

    #[inline(always)]
    fn standing(&mut self, slot: Slot) -> &mut Standing {
        let fresh = || Box::new(Extra::Collective(Standing::default()));
        match &mut **self.slots[slot].extra.get_or_insert_with(fresh) {
            Extra::Collective(standing) => standing,
            _ => unreachable!("the request is a collective's"),
        }
    }

    #[inline(never)]
    fn advance(&mut self, team: &mut Team, run: &mut Run) -> Progress {
        run.advance(self, team, 0)
    }

    /// Like [`settle`](Self::settle) for a run that has just begun. A thread that is asleep in
    /// another wait must advance it too, and does not yet watch its peers.
    #[inline(always)]
    fn settle_new(&mut self, team: &mut Team, run: Box<Run>, progress: Option<Progress>) -> bool {
        if matches!(progress, Some(Progress::Stuck | Progress::Moved)) {
            self.ring();
        }
        self.settle(team, run, progress)
    }

    /// Puts a run where it belongs, and says whether it has ceased to be a user of its team.
    #[inline(always)]
    fn settle(&mut self, team: &mut Team, run: Box<Run>, progress: Option<Progress>) -> bool {
        match progress {
            None => team.waiting.push_back(run),
            Some(Progress::Stuck | Progress::Moved) => self.collectives.active.push(run),
            Some(Progress::Due) => {
                self.collectives.due.push(run);
                self.note_callbacks(true);
            }
            Some(Progress::Done) => return self.complete(team, run),
        }
        false
    }

    fn complete(&mut self, team: &mut Team, mut run: Box<Run>) -> bool {
        if run.uses_board() {
            let next = team.waiting.pop_front();
            team.is_board_busy = next.is_some();
            self.collectives.active.extend(next);
        }
        let slot = run.slot.expect("a run that waited has a request");
        self.slots.complete(slot);
        if let Err(error) = run.end(team) {
            self.standing(slot).failure = Some(error);
            self.slots[slot].mark_failed();
        }
        let is_persistent = self.slots[slot].owner == Owner::Persistent;
        if is_persistent {
            self.standing(slot).run = Some(run);
        } else {
            self.collectives.recycle(run);
        }
        !is_persistent
    }

    /// Advances each active run once, and says whether any moved.
    #[inline(never)]
    pub fn poll_collectives(&mut self) -> bool {
        let (mut moved, mut index) = (false, 0);
        while index < self.collectives.active.len() {
            // The last run takes this place, and has its turn next.
            let mut run = self.collectives.active.swap_remove(index);
            let id = run.team;
            let has_left = self.with_team(id, |state, team| {
                let progress = state.advance(team, &mut run);
                moved |= progress != Progress::Stuck;
                let has_left = state.settle(team, run, Some(progress));
                if matches!(progress, Progress::Stuck | Progress::Moved) {
                    let last = state.collectives.active.len() - 1;
                    state.collectives.active.swap(index, last);
                    index += 1;
                }
                has_left
            });
            if has_left {
                self.leave_team(id);
            }
        }
        moved
    }
}

impl Lane {
    /// Runs the application's operations that collectives are waiting for, with the lane unlocked.
    #[cold]
    pub(crate) fn call_back(&self) {
        loop {
            let mut state = self.lock();
            let Some(mut run) = state.collectives.due.pop() else {
                break state.note_callbacks(false);
            };
            drop(state);
            run.call_back();
            let mut state = self.lock();
            run.give_up_if_broken(state.collectives.teams[run.team.index].as_deref());
            state.collectives.active.push(run);
            state.poll_collectives();
        }
    }
}
