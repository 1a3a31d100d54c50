//! Sends a rank's orders and data to the other aggregators, or takes in their answers.
//!
//! It goes through its windows in ascending order, as aggregators do, so the lowest open window can
//! always finish, however little may be under way.

use std::collections::VecDeque;

use flint_core::{Result, SendMode};

use super::order::{self, DATA, ORDER};
use super::schedule::Schedule;
use crate::Direction;
use crate::team::{Parcel, Team};
use crate::transfer::Part;

/// How far a client runs ahead of each aggregator, in windows.
const LEAD: usize = 2;

/// What is under way for one window.
struct Errand {
    order: Parcel,
    /// With its place in the stream, and its length.
    data: Option<(Parcel, usize, usize)>,
}

/// Gives the bytes that have moved.
pub async fn run(team: &Team, schedule: &Schedule<'_>, part: Option<Part<'_>>) -> Result<usize> {
    let Some(part) = part else { return Ok(0) };
    let (mut errands, mut staged) = (VecDeque::<Errand>::new(), 0);
    let (mut next, mut moved) = (0, 0);
    for window in schedule.windows_in(&schedule.outlines[team.rank() as usize].span) {
        let (owner, extent) = (schedule.owner(window), schedule.extent(window));
        if owner == team.rank() {
            continue;
        }
        while errands.len() >= LEAD * schedule.aggregators.len()
            || staged >= LEAD * schedule.size as usize
        {
            let oldest = errands.pop_front().expect("something is under way");
            staged -= oldest.staged_bytes();
            moved += oldest.finish(part).await?;
        }
        let share = order::share(part, &extent, next);
        next = share.end;
        let (start, len) = (share.start, share.len());
        let order = order::encode(part, &share, extent.start)?;
        // Synchronous, so that no aggregator's unexpected messages pile up.
        let order = team.send(owner, ORDER, order, SendMode::Synchronous)?;
        let data = match part.direction {
            _ if len == 0 => None,
            Direction::Read => Some(team.receive_range(owner, DATA, part.stream, share)?),
            Direction::Write => Some(team.send_range(owner, DATA, part.stream, share)?),
        };
        let errand = Errand { order, data: data.map(|data| (data, start, len)) };
        staged += errand.staged_bytes();
        errands.push_back(errand);
    }
    for errand in errands {
        moved += errand.finish(part).await?;
    }
    Ok(moved)
}

impl Errand {
    fn staged_bytes(&self) -> usize {
        self.order.staged_bytes() + self.data.as_ref().map_or(0, |data| data.0.staged_bytes())
    }

    async fn finish(self, part: Part<'_>) -> Result<usize> {
        self.order.finish().await?;
        let Some((data, start, len)) = self.data else { return Ok(0) };
        let (stage, received) = data.finish().await?;
        if part.direction == Direction::Write {
            return Ok(len);
        }
        if !part.stream.is_dense() {
            part.stream.store(start, &stage[..received]);
        }
        Ok(received)
    }
}
