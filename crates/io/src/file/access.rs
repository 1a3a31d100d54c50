//! Reads and writes, in all their forms. Each gives the bytes of memory that have moved, which for
//! a read are fewer than asked if the file ends first. Pointers move by what was asked.

use std::sync::atomic::Ordering::{Relaxed, Release};

use flint_core::{Error, ErrorClass, Request, Result};

use super::{File, Open, not_negative};
use crate::collective::Setting;
use crate::storage::Storage;
use crate::task::{Promise, detach};
use crate::transfer::Transfer;
use crate::{Direction, Memory, Pending, Permission, failure, worker};

/// A shorter nonblocking access takes less time than handing it to another thread.
const LEAST_FOR_WORKER: usize = 256 << 10;

/// Where an access starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// At this etype of the view.
    At(i64),
    /// At the individual pointer.
    Individual,
    /// At the shared pointer. In a collective call, the ranks follow each other in order.
    Shared,
}

/// One rank's arguments for a read or a write.
#[allow(missing_docs)]
pub struct Access {
    pub direction: Direction,
    pub position: Position,
    pub memory: Memory,
}

impl Access {
    /// Does an access that is one run in memory and in the file.
    #[inline(always)]
    fn run_at(&self, storage: &Storage, offset: u64) -> Result<usize> {
        let stream = self.memory.stream();
        let all = 0..stream.len();
        match self.direction {
            Direction::Read => stream.fill(all, |room| storage.read(offset, room)),
            Direction::Write => {
                stream.lend(all, |it| storage.write(offset, it).map(|()| it.len()))?
            }
        }
    }
}

impl File {
    /// Does an access.
    #[inline(always)]
    pub fn access(&self, access: Access) -> Result<usize> {
        match self.0.as_one_call(&access) {
            Some(offset) => access.run_at(&self.0.storage, offset),
            None => self.access_by_plan(access),
        }
    }

    #[inline(never)]
    fn access_by_plan(&self, access: Access) -> Result<usize> {
        self.0.run(self.0.plan(access)?)
    }

    /// Does a collective access.
    pub fn access_together(&self, access: Access) -> Result<usize> {
        let (open, direction) = (&*self.0, access.direction);
        let transfer = open.plan_together(access);
        open.in_turn(open.run_together(direction, transfer))
    }

    /// Starts an access. Its request's callbacks are a [`Pending`].
    pub fn start(&self, access: Access) -> Result<Request> {
        let (transfer, open) = (self.0.plan(access)?, self.0.clone());
        let promise = Promise::new()?;
        let request = promise.request;
        // Conversions and a device's driver belong on the application's threads.
        if transfer.bytes() < LEAST_FOR_WORKER || transfer.is_staged() {
            promise.keep(open.blame(open.run(transfer)));
            return Ok(request);
        }
        let in_background = open.in_background.clone();
        in_background.fetch_add(1, Relaxed);
        worker::submit(Box::new(move || {
            let outcome = open.blame(open.run(transfer));
            // Closing must end the descriptor and the communicator, so this may not outlive it.
            drop(open);
            in_background.fetch_sub(1, Release);
            promise.keep(outcome);
        }));
        Ok(request)
    }

    /// Starts a collective access. Only one at the shared pointer waits for the other ranks.
    pub fn start_together(&self, access: Access) -> Result<Request> {
        if self.0.team.size() == 1 {
            return self.start(access);
        }
        self.start_planned(Promise::new()?, access.direction, self.0.plan_together(access))
    }

    /// Stands for a collective access whose arguments the caller has found bad, so that all ranks
    /// fail. Gives the error back.
    #[cold]
    pub fn refuse_together(
        &self,
        (direction, position): (Direction, Position),
        is_blocking: bool,
        error: Error,
    ) -> Error {
        let (open, mut refusal) = (&*self.0, Err(failure::copy(&error)));
        if position == Position::Shared {
            refusal = open.place_in_order(refusal);
        }
        if is_blocking || open.team.size() == 1 {
            _ = open.in_turn(open.run_together(direction, refusal));
        } else {
            _ = Promise::new().and_then(|it| self.start_planned(it, direction, refusal));
        }
        error
    }

    fn start_planned(
        &self,
        promise: Promise,
        direction: Direction,
        transfer: Result<Transfer>,
    ) -> Result<Request> {
        let (request, open) = (promise.request, self.0.clone());
        let (refusal, turn) = (transfer.as_ref().err().map(failure::copy), open.turns.next());
        detach(async move {
            let work = open.run_together(direction, transfer);
            let outcome = open.turns.take(&open.team.0, turn, work).await;
            promise.keep(open.blame(outcome));
        });
        // A refused access still takes part, so that the other ranks hear of it.
        refusal.map_or(Ok(request), |error| request.free().and(Err(error)))
    }

    /// Begins a split collective access.
    pub fn begin(&self, access: Access) -> Result<()> {
        if self.0.state().split.is_some() {
            return Err(self.0.refusal(ErrorClass::Io, "has a split collective call under way"));
        }
        let split = (access.direction, self.start_together(access)?);
        self.0.state().split = Some(split);
        Ok(())
    }

    /// Ends it.
    pub fn end(&self, direction: Direction) -> Result<usize> {
        let split = self.0.state().split.take_if(|split| split.0 == direction);
        let complaint = "has no split collective call of this kind under way";
        Pending::wait(split.ok_or_else(|| self.0.refusal(ErrorClass::Io, complaint))?.1)
    }
}

impl Open {
    pub(super) fn permit(&self, direction: Direction) -> Result<()> {
        match (direction, self.mode.permission) {
            (Direction::Read, Permission::WriteOnly) => {
                Err(self.refusal(ErrorClass::Access, "is open only for writing"))
            }
            (Direction::Write, Permission::ReadOnly) => {
                Err(self.refusal(ErrorClass::ReadOnly, "is open only for reading"))
            }
            _ => Ok(()),
        }
    }

    /// The byte at which an access starts, if it is valid and needs nothing but one system call.
    /// Its pointer has then moved.
    #[inline(always)]
    fn as_one_call(&self, &Access { direction, position, ref memory }: &Access) -> Option<u64> {
        let is_plain = !(self.needs_locks || self.mode.sequential || memory.is_on_device());
        let stream = (is_plain && self.permit(direction).is_ok()).then(|| memory.stream())?;
        let state = &mut *self.state();
        let offset = match position {
            _ if state.is_atomic || !stream.is_dense() => return None,
            Position::At(offset) => offset.try_into().ok()?,
            Position::Individual => state.position,
            Position::Shared => return None,
        };
        let (start, etypes) = state.view.as_one_run(offset, stream.len())?;
        state.position += if position == Position::Individual { etypes } else { 0 };
        Some(start)
    }

    fn prepare(&self, Access { direction, position, memory }: Access) -> Result<Transfer> {
        self.permit(direction)?;
        if position != Position::Shared {
            self.permit_seeking()?;
        }
        Transfer::new(direction, self.view(), memory)
    }

    /// Finds an access its place, and moves its pointer past that.
    fn plan(&self, access: Access) -> Result<Transfer> {
        let (position, transfer) = (access.position, self.prepare(access)?);
        let etypes = transfer.etypes();
        match position {
            Position::At(offset) => transfer.placed(not_negative("offset", offset)?),
            Position::Individual => {
                let pointer = &mut self.state().position;
                transfer.placed(*pointer).inspect(|_| *pointer += etypes)
            }
            Position::Shared if etypes == 0 => Ok(transfer),
            Position::Shared => transfer.placed(self.shared_pointer.advance(etypes)?),
        }
    }

    fn plan_together(&self, access: Access) -> Result<Transfer> {
        if access.position != Position::Shared {
            return self.plan(access);
        }
        self.place_in_order(self.prepare(access))
    }

    fn place_in_order(&self, transfer: Result<Transfer>) -> Result<Transfer> {
        let etypes = transfer.as_ref().map_or(0, Transfer::etypes);
        let offset = self.in_turn(self.shared_pointer.advance_in_order(&self.team, etypes))?;
        transfer?.placed(offset)
    }

    fn run(&self, transfer: Transfer) -> Result<usize> {
        let locks = self.needs_locks || self.state().is_atomic;
        transfer.run(&self.storage, locks)
    }

    async fn run_together(
        &self,
        direction: Direction,
        transfer: Result<Transfer>,
    ) -> Result<usize> {
        let (hints, is_atomic) = {
            let state = self.state();
            (state.hints, state.is_atomic)
        };
        let Self { team, storage, placement, needs_locks: locks, .. } = self;
        // Aggregators would split an access among several locks.
        if is_atomic || team.size() == 1 {
            return team.settle(transfer.and_then(|transfer| self.run(transfer))).await;
        }
        Setting { team, storage, placement, hints, locks: *locks }.run(direction, transfer).await
    }

    fn blame(&self, outcome: Result<usize>) -> Result<usize> {
        outcome.map_err(|error| error.with_origin(self.team.0.face().get()))
    }
}
