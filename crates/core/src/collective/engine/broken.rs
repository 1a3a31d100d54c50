//! Teams that a death or a revocation has ended.
//!
//! Their runs take no further step, so nothing that a rank passes on is spoilt. The other ranks wait
//! until they learn the same.

use flint_plan::Fault;

use super::{Team, TeamId};
use crate::fault::Cause;
use crate::lane::LaneState;

impl LaneState {
    pub(in crate::collective) fn enrol(&mut self, mut team: Team) -> TeamId {
        self.break_team_if_hopeless(&mut team);
        self.collectives.enrol(team)
    }

    /// Breaks the teams that the lane's faults have made hopeless.
    pub(crate) fn break_teams(&mut self) {
        for index in 0..self.collectives.teams.len() {
            if let Some(mut team) = self.collectives.teams[index].take() {
                self.break_team_if_hopeless(&mut team);
                self.collectives.teams[index] = Some(team);
            }
        }
        for run in &mut self.collectives.active {
            run.give_up_if_broken(self.collectives.teams[run.team.index].as_deref());
        }
    }

    fn break_team_if_hopeless(&mut self, team: &mut Team) {
        let context = team.charter.context;
        let Some(faults) = self.faults() else { return };
        let Some(cause) = faults.end_of(context, &team.origin) else { return };
        // Persistent collectives share the communicator's modules.
        if team.own_tag == 0 {
            let (group, table) = (team.origin.group(), &team.charter.table);
            for process in faults.dead_in(group).skip(team.deaths_reported) {
                table.report(Fault::Died(group.rank_of(process).expect("it is a member")));
                team.deaths_reported += 1;
            }
            if cause == Cause::Revocation && team.broken_by != Some(cause) {
                table.report(Fault::Revoked);
            }
        }
        self.faults_mut().silenced.insert(context);
        team.broken_by = Some(cause);
        team.pace.stop_next_run();
        team.edges.iter_mut().for_each(|edges| edges.give_up());
        team.waiting.iter_mut().for_each(|run| run.give_up(cause));
    }
}
