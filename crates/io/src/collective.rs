//! Collective accesses.
//!
//! The ranks share an outline of what each wants, and from that all make the same `schedule`. Without
//! one, each goes straight to the file. With one, the file is cut into windows that are dealt out to
//! aggregators: each rank is a `client` of the windows that it touches, and at the same time the
//! `aggregator` of its own.

mod aggregator;
mod client;
mod coverage;
mod order;
mod schedule;

use flint_core::{ErrorClass, Result, Runtime};

pub use self::schedule::Placement;
use self::schedule::{Outline, Schedule};
use crate::Direction;
use crate::hints::Hints;
use crate::storage::Storage;
use crate::task::{both, until};
use crate::team::Team;
use crate::transfer::{Part, Transfer};

/// What a collective access needs of its file.
pub struct Setting<'a> {
    pub team: &'a Team,
    pub storage: &'a Storage,
    pub placement: &'a Placement,
    pub hints: Hints,
    /// Whether every use of the file takes a lock.
    pub locks: bool,
}

impl Setting<'_> {
    /// Gives the bytes of memory that have moved. A rank whose arguments were bad still takes part,
    /// so that all fail together.
    pub async fn run(&self, direction: Direction, mut state: Result<Transfer>) -> Result<usize> {
        loop {
            let piece = state.as_mut().ok().map(Transfer::next_piece).transpose();
            let mut piece = piece.unwrap_or_else(|error| {
                state = Err(error);
                None
            });
            let transfer = state.as_ref().ok();
            let part = transfer.zip(piece.as_mut()).map(|(transfer, piece)| transfer.part(piece));
            let has_more = transfer.is_some_and(Transfer::has_more);
            let outlines = self.team.gather(Outline::of(part, has_more).to_words()).await?;
            let outlines = Vec::from_iter(outlines.into_iter().map(Outline::from_words));
            let moved = self.exchange(direction, part, &outlines).await;
            state = state.and_then(|mut transfer| {
                transfer.finish_piece(piece.expect("a transfer has a piece"), moved?)?;
                Ok(transfer)
            });
            if !outlines.iter().any(|outline| outline.has_more) {
                return self.team.settle(state.map(|transfer| transfer.moved)).await;
            }
        }
    }

    async fn exchange(
        &self,
        direction: Direction,
        part: Option<Part<'_>>,
        outlines: &[Outline],
    ) -> Result<usize> {
        let Some(schedule) = Schedule::choose(direction, outlines, self.hints, self.placement)
        else {
            return part.map_or(Ok(0), |part| part.run(self.storage, self.locks));
        };
        let asked = client::run(self.team, &schedule, part);
        let exchanged = both(asked, aggregator::run(self, &schedule, direction, part)).await;
        if exchanged.as_ref().is_err_and(|error| error.class() == ErrorClass::ProcFailed) {
            // The death ends the call on all ranks, but a transfer may still use the part's memory.
            until(|| (!self.team.0.is_winding_down()).then_some(())).await;
            return exchanged.map(|_| 0);
        }
        // The other ranks would wait for ever, and messages may still use the application's memory.
        let (remote, own) = exchanged.unwrap_or_else(|error| {
            let path = &self.storage.path;
            Runtime::abort(1, &format!("Flint: cannot exchange the data of {path:?}: {error}"))
        });
        Ok(remote + own?)
    }
}
