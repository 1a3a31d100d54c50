//! This process's part in the network: opening it, and leaving it with nothing lost.
#![forbid(unsafe_code)]

mod attendant;
mod jam;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::{Duration, Instant};

use flint_os::process;
use flint_transport::{Charter, Network, Secret};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

pub(crate) use self::attendant::{hand_over, set_on_duty, watch_gathering};
use crate::lane::credit_window;
use crate::membership::MEMBERSHIP;
use crate::runtime::{locked, other_error};
use crate::stall::{Office, Stage};
use crate::{Result, Runtime};

/// A process that leaves alone waits no longer for a peer, which may be gone without a word.
const FAREWELL_LIMIT: Duration = Duration::from_secs(60);

/// Where the launcher keeps a rank's card.
pub(crate) fn card_key(rank: u32) -> String {
    format!("flint-card-{rank}")
}

fn look_up_card(rank: u32) -> std::result::Result<Option<Vec<u8>>, flint_net::Error> {
    // This thread may hold the lock itself.
    let Some(mut membership) = MEMBERSHIP.try_lock().ok().filter(|it| !it.is_in_barrier) else {
        return Ok(None);
    };
    let card = membership.launcher.as_mut().map(|it| it.get_bytes(&card_key(rank), rank));
    let card = card.transpose().map_err(|error| flint_net::Error(error.to_string()))?;
    Ok(card.map(|card| crate::lifelines::follow(rank, card)))
}

impl Runtime {
    /// The way to far processes. That of a job on one host has no carrier until one is added.
    pub fn network(&'static self) -> Result<&'static Network> {
        match self.arena.network() {
            Some(network) => Ok(network),
            None => self.open_network_with(self.arena.secret().map_err(other_error)?),
        }
    }

    pub(crate) fn open_network_with(&'static self, secret: Secret) -> Result<&'static Network> {
        let job_size = self.job_size();
        let credit_slack = (credit_window(job_size) / 8).min(1 << 20) as u32;
        let (directory, summon) = (look_up_card, attendant::summon);
        let network =
            self.arena.open_network(Charter { secret, job_size, credit_slack, directory, summon });
        attendant::start(self, network).map_err(other_error)?;
        Ok(network)
    }

    /// Waits until the far ones of these processes have all that has left for them. With
    /// `is_leaving` they learn that this process needs nothing more from them, and may exit.
    pub(crate) fn confirm_delivery(
        &'static self,
        to: impl Fn(u32) -> bool,
        is_leaving: bool,
    ) -> Result<()> {
        if self.confirm_within(to, is_leaving.then_some(FAREWELL_LIMIT)) {
            return Ok(());
        }
        Err(other_error(format!(
            "a process on another host has not answered for {} s, and may lack messages from this \
             one",
            FAREWELL_LIMIT.as_secs()
        )))
    }

    /// The same, where a limit means that this process is leaving. Says whether all have answered.
    pub(crate) fn confirm_within(
        &'static self,
        to: impl Fn(u32) -> bool,
        limit: Option<Duration>,
    ) -> bool {
        let Some(network) = self.arena.network() else { return true };
        let deadline = limit.map(|limit| Instant::now() + limit);
        self.wait_until(|| {
            // Answering what arrives meanwhile may send more.
            network.seek_confirmation(&to, limit.is_some());
            if network.is_confirmed(&to) {
                return Some(true);
            }
            deadline.filter(|&deadline| Instant::now() > deadline).map(|_| false)
        })
    }

    /// Call this before making a communicator with no parent. Those of its `members` to which an
    /// earlier session has said farewell would not wait until their messages are here.
    pub(crate) fn return_to(&'static self, members: impl Fn(u32) -> bool) {
        let Some(network) = self.arena.network() else { return };
        let recalled = network.take_back_farewells(members);
        if !recalled.is_empty() {
            // Without a farewell it has no limit, and so cannot fail.
            _ = self.confirm_delivery(|process| recalled.binary_search(&process).is_ok(), false);
        }
    }

    /// Serves the other ranks until all of the job's are here, with all that they have sent.
    pub(crate) fn meet_across_hosts(&'static self) -> Result<()> {
        self.confirm_delivery(|process| process < self.job_size(), false)?;
        Office::before_barrier();
        let mut membership = locked(&MEMBERSHIP);
        membership.is_in_barrier = true;
        let news = membership.launcher().enter_barrier().map_err(other_error)?;
        drop(membership);
        let is_over = Arc::new(AtomicBool::new(false));
        let watch = {
            let is_over = is_over.clone();
            move || {
                let mut watched = [PollFd::from_borrowed_fd(news, PollFlags::IN)];
                // After a failure `leave_barrier` waits instead.
                _ = retry_on_intr(|| poll(&mut watched, None));
                is_over.store(true, Release);
                self.doorbell().ring();
            }
        };
        process::spawn_without_signals("flint-barrier", watch).map_err(other_error)?;
        self.wait_until(|| is_over.load(Acquire).then_some(()));
        Office::enter(Stage::Closed);
        let mut membership = locked(&MEMBERSHIP);
        membership.is_in_barrier = false;
        membership.launcher().leave_barrier().map_err(other_error)
    }
}
