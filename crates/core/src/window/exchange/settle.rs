//! An origin's calls that may wait for its targets.
#![forbid(unsafe_code)]

use super::origin::{Mark, Outbox, Route};
use super::{Access, Entry};
use crate::lane::LaneState;
use crate::window::Window;
use crate::window::area::Area;
use crate::{Error, ErrorClass, Result};

/// How far a synchronisation takes the accesses to a target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::window) enum Ending {
    /// Their buffers are free.
    Local,
    /// The target has done them.
    Flush,
    /// It has also let go of any lock that it took for them.
    Unlock,
}

impl Route<'_> {
    #[inline]
    fn ask(&mut self, ending: Ending) -> Mark {
        match ending {
            Ending::Local => self.ask_for_buffers(),
            Ending::Flush | Ending::Unlock => self.ask_for_all(ending == Ending::Unlock),
        }
    }
}

impl Window {
    /// Orders an access of host buffers that moves some bytes.
    #[inline(always)]
    pub(in crate::window) fn send(&self, rank: u32, area: Area<'_>, access: Access) -> Result<()> {
        let mut next = Some(0);
        while let Some(start) = next {
            let has_room;
            (next, has_room) = self.with_route(rank, |route| {
                if route.state.require_living(self.group()).is_err() {
                    // The wait reports it, once earlier pieces have let go of the buffers.
                    return (None, false);
                }
                self.ask_for_lock(rank, route);
                (route.order(area, &access, start), route.outbox.has_room())
            });
            if !has_room {
                self.await_outbox(rank, |outbox| outbox.has_room().then_some(()))?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(in crate::window) fn settle(&self, rank: u32, ending: Ending) -> Result<()> {
        let mark = self.with_route(rank, |route| {
            if ending == Ending::Flush {
                self.ask_for_lock(rank, route);
            }
            route.ask(ending)
        });
        self.await_mark(rank, mark)
    }

    /// [`settle`](Self::settle) for all targets at once.
    #[inline]
    pub(in crate::window) fn settle_all(&self, ending: Ending) -> Result<()> {
        if self.number.is_some() { self.settle_each(ending) } else { Ok(()) }
    }

    fn settle_each(&self, ending: Ending) -> Result<()> {
        let mut state = self.site.comm.lane.lock();
        let health = state.require_living(self.group());
        let Entry { peers, unsettled, .. } = self.entry(&mut state);
        unsettled.retain(|&rank| {
            let peer = peers[rank as usize].as_mut().expect("it has been used");
            peer.is_unsettled = !peer.outbox.is_settled();
            peer.is_unsettled
        });
        let mut marks: Vec<_> = unsettled.iter().map(|&rank| (rank, Mark::default())).collect();
        for (rank, mark) in &mut marks {
            *mark = self.with_route_in(&mut state, *rank, |route| route.ask(ending));
        }
        drop(state);
        marks.into_iter().map(|(rank, mark)| self.await_mark(rank, mark)).fold(health, Result::and)
    }

    /// Returns once the buffers of all accesses to a member are free, in any epoch or none. That
    /// holds after an error too.
    #[inline]
    pub fn free_buffers(&self, rank: u32) -> Result<()> {
        let is_by_message = self.number.is_some() && !self.members[rank as usize].is_direct;
        if is_by_message { self.await_buffers(rank) } else { Ok(()) }
    }

    /// Leaves a refusal to the next synchronisation.
    fn await_buffers(&self, rank: u32) -> Result<()> {
        let mark = self.with_route(rank, |route| route.ask_for_buffers());
        self.await_outbox(rank, |outbox| outbox.has_passed(mark).then_some(()))
    }

    #[inline(always)]
    fn await_mark(&self, rank: u32, mark: Mark) -> Result<()> {
        let verdict = |outbox: &mut Outbox| {
            outbox.has_passed(mark).then(|| std::mem::take(&mut outbox.was_refused))
        };
        if self.await_outbox(rank, verdict)? { Err(refusal(rank)) } else { Ok(()) }
    }

    fn await_outbox<T>(&self, rank: u32, ready: impl Fn(&mut Outbox) -> Option<T>) -> Result<T> {
        self.site.comm.lane.look_or_wait(|state| {
            let health = state.require_living(self.group());
            let peer = self.entry(state).peers[rank as usize].as_mut().expect("it has been used");
            match health {
                Ok(()) => ready(&mut peer.outbox).map(Ok),
                Err(error) => (!peer.outbox.needs_turns()).then_some(Err(error)),
            }
        })
    }

    #[inline(always)]
    pub(super) fn entry<'a>(&self, state: &'a mut LaneState) -> &'a mut Entry {
        let exchange = state.windows.as_mut().expect("this lane serves windows");
        exchange.windows[self.own_number() as usize].as_mut().expect("the window is open")
    }
}

#[cold]
fn refusal(rank: u32) -> Error {
    let message =
        format!("an access to rank {rank} reached outside its attached memory, and was not done");
    Error::new(ErrorClass::RmaRange, message)
}
