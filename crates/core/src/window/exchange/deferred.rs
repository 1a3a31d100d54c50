//! The lock of a far target, which is asked for with the first batch, so that a short epoch is one
//! round trip.
//!
//! A program may avoid deadlock by the order of its locks, in one window or several. So a thread
//! waits for the lock that it has deferred before it takes another. Other threads do not.
#![forbid(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::Peer;
use crate::lane::LaneState;
use crate::window::{Site, Window};

/// Spares the locks of a job on one host the look at `DEFERRED`.
static HAS_EVER_DEFERRED: AtomicBool = AtomicBool::new(false);

thread_local!(static DEFERRED: Cell<Option<Deferred>> = const { Cell::new(None) });

/// Another thread may end its epoch, and free its window, at any time.
struct Deferred {
    site: Weak<Site>,
    /// The window's number, and the target's rank.
    name: (u32, u32),
}

impl Window {
    /// Notes the lock that the epoch of a far target has just come to need.
    #[inline(never)]
    pub(in crate::window) fn defer_lock(&self, rank: u32) {
        self.with_route(rank, |route| self.ask_for_lock(rank, route));
        HAS_EVER_DEFERRED.store(true, Relaxed);
        let (site, name) = (Arc::downgrade(&self.site), (self.own_number(), rank));
        // A thread that is ending has no such memory any more.
        _ = DEFERRED.try_with(|deferred| deferred.set(Some(Deferred { site, name })));
    }

    /// Undoes that, since another thread may lock the target next.
    #[inline(never)]
    pub(in crate::window) fn forget_deferred_lock(&self, rank: u32) {
        let is_other = |it: &Deferred| it.name != (self.own_number(), rank);
        _ = DEFERRED.try_with(|deferred| deferred.set(deferred.take().filter(is_other)));
    }
}

/// Returns once the last lock that this thread has deferred is held, or no longer wanted.
#[inline(always)]
pub(in crate::window) fn await_deferred_lock() {
    if HAS_EVER_DEFERRED.load(Relaxed) {
        await_any();
    }
}

#[inline(never)]
fn await_any() -> Option<()> {
    let Deferred { site, name } = DEFERRED.try_with(Cell::take).ok()??;
    let site = site.upgrade()?;
    let mut state = site.comm.lane.lock();
    let number = peer(&state, &site, name).filter(|peer| peer.outbox.has_lock)?.number;
    let mark = state.with_exchange(|exchange, state| {
        exchange.with_route(state, name, number, |route| route.ask_for_all(false))
    });
    drop(state);
    site.comm.lane.look_or_wait(|state| {
        let is_held = peer(state, &site, name).is_none_or(|peer| peer.outbox.has_passed(mark));
        (is_held || state.require_living(site.comm.group()).is_err()).then_some(())
    });
    Some(())
}

/// A target that has been used, if its window is still open.
fn peer<'a>(
    state: &'a LaneState,
    site: &Arc<Site>,
    (window, rank): (u32, u32),
) -> Option<&'a Peer> {
    let entry = state.windows.as_ref()?.windows[window as usize].as_ref()?;
    Arc::ptr_eq(&entry.site, site).then(|| entry.peers[rank as usize].as_deref())?
}
