//! Collectives: blocking, nonblocking and persistent.
//!
//! A call's [`Arguments`] become a [`run`], which executes the plans of the algorithm that the
//! communicator's [`team`] chooses. A lane's [`engine`] advances the runs that could not finish at once.

mod arguments;
mod audit;
pub mod components;
mod edges;
mod engine;
mod memory;
mod offloaded;
mod op;
mod pace;
mod run;
mod shape;
mod staged;
mod summary;
mod team;

use std::mem::ManuallyDrop;

pub use flint_plan::Collective;

pub(crate) use self::arguments::OwnedArguments;
pub use self::arguments::{Arguments, Blocks, Root};
pub(crate) use self::engine::{Engine, Standing};
#[cfg(test)]
pub(crate) use self::offloaded::with_handshakes;
pub use self::op::{Reducer, UserFunction};
pub(crate) use self::team::Membership;
use crate::lane::{Lane, Slot};
use crate::stall::Awaited;
use crate::{Buffer, Comm, Request, Result};

impl Comm {
    /// Performs a collective.
    #[inline(always)]
    pub fn collective(&self, arguments: Arguments<'_>) -> Result<()> {
        if arguments.may_be_on_device() {
            return self.collective_staged(arguments);
        }
        self.collective_on_host(arguments)
    }

    #[inline(always)]
    fn collective_on_host(&self, arguments: Arguments<'_>) -> Result<()> {
        let arguments = ManuallyDrop::new(arguments);
        let (team, lane) = (self.team(), self.lane);
        let (mut state, is_alone) = lane.lock_to_spin();
        let run = state.collectives.bind(team, arguments)?;
        let unfinished = state.perform(run, is_alone)?;
        if unfinished.is_none() && !state.owes_poll() {
            return Ok(());
        }
        drop(state);
        lane.finish_or_poll(unfinished)
    }

    /// Starts a collective. Its request cannot be freed or cancelled.
    #[inline(always)]
    pub fn start_collective(&self, arguments: Arguments<'_>) -> Result<Request> {
        if arguments.may_be_on_device() {
            return self.start_collective_staged(arguments);
        }
        let arguments = ManuallyDrop::new(arguments);
        let team = self.team();
        let mut state = self.lane.lock();
        let run = state.collectives.bind(team, arguments)?;
        let slot = state.start_collective(run)?;
        Ok(Request::of(slot, &state))
    }

    /// A persistent collective, inactive until [`Request::start`]. It has its own slots and
    /// counters, so ranks may start several in different orders.
    pub fn prepare_collective(&self, arguments: Arguments<'_>) -> Result<Request> {
        if arguments.may_be_on_device() {
            return self.prepare_collective_staged(arguments);
        }
        let team = self.team();
        let mut state = self.lane.lock();
        let slot = state.prepare_collective(team, arguments)?;
        Ok(Request::of(slot, &state))
    }

    /// Copies the root's `data` to every rank.
    pub fn bcast(&self, data: Buffer, root: u32) -> Result<()> {
        let arguments = Arguments::of(Collective::Bcast, Blocks::NONE, Blocks::one(data));
        self.collective(Arguments { root: Root::Rank(root), ..arguments })
    }
}

impl Lane {
    #[inline(never)]
    fn finish_or_poll(&self, unfinished: Option<Slot>) -> Result<()> {
        let Some(slot) = unfinished else {
            self.poll_once();
            return Ok(());
        };
        self.wait_until(Awaited::Request(self, slot), |state| {
            state.is_complete(slot).then(|| state.finish(slot).map(drop))
        })
    }
}
