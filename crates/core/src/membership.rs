//! What the launcher is told, so that it can tell a rank that has finished from one that has failed.
//!
//! A rank may exit whenever neither a session nor the world model is open. Flint's launcher hears of
//! each such change. Any other can be told only once, which happens when MPI is closed and
//! `MPI_Init` can no longer come: after it, or at exit. On several hosts it is always at exit.
#![forbid(unsafe_code)]

use std::sync::Mutex;

use flint_pmi::{Client, Error};

use crate::network;
use crate::stall::Office;

pub(crate) static MEMBERSHIP: Mutex<Membership> =
    Mutex::new(Membership { launcher: None, open: 0, may_meet_all: true, is_in_barrier: false });

pub(crate) struct Membership {
    pub launcher: Option<Client>,
    /// The open sessions, of which the world model is one.
    pub open: usize,
    /// Whether the launcher may still be needed: for its barrier, or for the cards of far ranks.
    pub may_meet_all: bool,
    /// Whether the launcher takes no request now.
    pub is_in_barrier: bool,
}

impl Membership {
    pub fn launcher(&mut self) -> &mut Client {
        self.launcher.as_mut().expect("a job of several ranks has a launcher")
    }

    pub fn note_opening(&mut self) -> Result<(), Error> {
        self.launcher.as_mut().map_or(Ok(()), Client::resume)?;
        self.open += 1;
        self.publish();
        Ok(())
    }

    pub fn note_closing(&mut self) -> Result<(), Error> {
        self.open -= 1;
        self.publish();
        self.leave_if_idle()
    }

    fn publish(&self) {
        network::set_on_duty(self.open > 0);
        Office::get().inspect(|office| office.record().set_closed(self.open == 0));
    }

    fn leave_if_idle(&mut self) -> Result<(), Error> {
        if self.open == 0 && !self.may_meet_all {
            crate::lifelines::say_goodbye();
        }
        match &mut self.launcher {
            Some(launcher) if self.open > 0 || launcher.has_left() => Ok(()),
            Some(launcher) if launcher.is_flint() || !self.may_meet_all => launcher.finalize(),
            _ => Ok(()),
        }
    }
}

/// The application's own exit handlers may run later, and close MPI then.
pub(crate) extern "C" fn at_exit() {
    // In a fork, the lock may belong to a thread that is gone.
    if let Ok(mut membership) = MEMBERSHIP.try_lock() {
        membership.may_meet_all = false;
        // It fails in a fork, which is no rank.
        let _ = membership.leave_if_idle();
    }
}
