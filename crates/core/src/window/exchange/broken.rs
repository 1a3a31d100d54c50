//! Windows of which a member has died. They take no more accesses, and serve none.
#![forbid(unsafe_code)]

use super::origin::Route;
use super::{Address, Exchange};
use crate::Result;
use crate::fault::{self, Cause};
use crate::lane::LaneState;
use crate::window::Window;

impl LaneState {
    /// Gives up the accesses of the windows that have lost a member.
    pub(crate) fn break_windows(&mut self) {
        if self.windows.is_some() {
            self.with_exchange(|exchange, state| {
                (0..exchange.windows.len() as u32)
                    .for_each(|it| _ = exchange.break_if_hopeless(state, it));
            });
        }
    }
}

impl Exchange {
    fn break_if_hopeless(&mut self, state: &mut LaneState, window: u32) -> Option<()> {
        let entry = self.windows[window as usize].as_mut()?;
        let cause = Cause::Death(state.faults()?.dead_in(entry.site.comm.group()).next()?);
        for (rank, peer) in (0..).zip(&mut entry.peers) {
            let Some(peer) = peer else { continue };
            let to = Address { site: &entry.site, rank, numbers: (peer.number, window) };
            Route { outbox: &mut peer.outbox, mail: &mut self.mail, state, to }.give_up(cause);
            peer.caller.give_up();
        }
        Some(())
    }
}

impl Window {
    /// Fails if a member has died.
    #[inline]
    pub(in crate::window) fn require_living(&self) -> Result<()> {
        let comm = &self.site.comm;
        if fault::has_happened() { comm.lane.lock().require_living(comm.group()) } else { Ok(()) }
    }

    /// After a fault, returns once no transfer uses the window's memory or an access's buffer.
    pub(in crate::window) fn await_transfers(&self) {
        if self.number.is_some() && fault::has_happened() {
            self.site.comm.lane.look_or_wait(|state| {
                let mut peers = self.entry(state).peers.iter().flatten();
                (!peers.any(|peer| peer.needs_turns())).then_some(())
            });
        }
    }
}
