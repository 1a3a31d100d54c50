//! Accesses by message.
//!
//! All windows of a process share one lane, whose polls advance the exchange. So any wait or test
//! serves other members, and so does a [`thread`] while the application computes. An [`origin`] writes
//! accesses into batches ([`wire`]), and a [`target`] carries each origin's out in order.

mod broken;
mod deferred;
mod mail;
mod origin;
mod settle;
mod target;
mod thread;
mod wire;

use std::sync::{Arc, Mutex};

pub(super) use self::deferred::await_deferred_lock;
use self::mail::Mail;
pub(super) use self::origin::Access;
use self::origin::{Outbox, Route};
pub(super) use self::settle::Ending;
use self::target::{Caller, Service};
use self::wire::Header;
use super::{Epoch, Site, Window};
use crate::lane::LaneState;
use crate::runtime::locked;
use crate::{Error, ErrorClass, Result, Runtime, Stream};

/// The windows of a lane, and their messages.
pub(crate) struct Exchange {
    mail: Mail,
    /// By number.
    windows: Vec<Option<Entry>>,
    vacant: Vec<u32>,
    /// The peers that need a turn in each poll, as a window's number and a rank.
    busy: Vec<(u32, u32)>,
}

struct Entry {
    site: Arc<Site>,
    /// By rank, and made on first use.
    peers: Box<[Option<Box<Peer>>]>,
    /// The targets that the end of an epoch has to settle.
    unsettled: Vec<u32>,
}

/// Another member, in both of its roles.
struct Peer {
    outbox: Outbox,
    caller: Caller,
    /// What it calls the window.
    number: u32,
    is_busy: bool,
    is_unsettled: bool,
}

/// How a message reaches one member.
#[derive(Clone, Copy)]
struct Address<'a> {
    site: &'a Site,
    rank: u32,
    /// What that member calls the window, and what this one does.
    numbers: (u32, u32),
}

/// The stream of the exchange, which starts on the first call and stays.
pub(super) fn stream(runtime: &'static Runtime) -> Result<Stream> {
    static STREAM: Mutex<Option<Stream>> = Mutex::new(None);
    let mut kept = locked(&STREAM);
    if let Some(stream) = &*kept {
        return Ok(stream.clone());
    }
    let stream = Stream::new(runtime)?;
    let lane = stream.lane();
    let mail = Mail::open(lane)?;
    lane.lock().windows =
        Some(Exchange { mail, windows: Vec::new(), vacant: Vec::new(), busy: Vec::new() }.into());
    *kept = Some(stream.clone());
    flint_os::process::spawn_without_signals("flint-windows", || thread::serve(lane)).map_err(
        |cause| {
            Error::new(
                ErrorClass::Other,
                format!("cannot start the thread that serves windows: {cause}"),
            )
        },
    )?;
    Ok(stream)
}

/// Starts serving a window whose communicator has the exchange's stream, and gives its number.
pub(super) fn enter(site: &Arc<Site>) -> u32 {
    let peers = (0..site.comm.size()).map(|_| None).collect();
    let entry = Entry { site: site.clone(), peers, unsettled: Vec::new() };
    site.comm.lane.lock().with_exchange(|exchange, _| {
        let number = exchange.vacant.pop().unwrap_or_else(|| {
            exchange.windows.push(None);
            exchange.windows.len() as u32 - 1
        });
        exchange.windows[number as usize] = Some(entry);
        number
    })
}

/// Undoes [`enter`].
pub(super) fn leave(site: &Site, number: u32) {
    let _dropped_unlocked = site.comm.lane.lock().with_exchange(|exchange, _| {
        exchange.busy.retain(|&(window, _)| window != number);
        // After a fault, batches for this window may still come.
        exchange.vacant.extend((!crate::fault::has_happened()).then_some(number));
        exchange.windows[number as usize].take()
    });
}

impl LaneState {
    #[inline(always)]
    fn with_exchange<T>(&mut self, work: impl FnOnce(&mut Exchange, &mut Self) -> T) -> T {
        let mut exchange = self.windows.take().expect("this lane serves windows");
        let result = work(&mut exchange, self);
        // What this replaces is `None`.
        std::mem::forget(self.windows.replace(exchange));
        result
    }

    /// Serves what has arrived and advances what is under way. Says whether anything moved.
    #[inline(never)]
    pub(crate) fn poll_windows(&mut self) -> bool {
        self.with_exchange(|exchange, state| {
            let mut moved = exchange.mail.reap(state);
            while let Some(batch) = exchange.mail.take_arrival(state) {
                exchange.handle(state, batch.bytes());
                exchange.mail.expect_next(state, batch);
                moved = true;
            }
            moved | (!exchange.busy.is_empty() && exchange.serve_busy(state))
        })
    }
}

impl Exchange {
    /// Whether all that can give the exchange work rings the lane's bell.
    pub fn is_quiet(&self) -> bool {
        self.busy.is_empty() && self.mail.is_quiet()
    }

    /// A batch that names no member of an open window has nobody to complain to.
    fn handle(&mut self, state: &mut LaneState, batch: &[u8]) -> Option<()> {
        let Header { window, sender, rank, flags } = Header::decode(batch)?;
        let Entry { site, peers, .. } = self.windows.get_mut(window as usize)?.as_mut()?;
        state.require_living(site.comm.group()).ok()?;
        let peer = peers.get_mut(rank as usize)?.get_or_insert_with(|| Peer::new(sender));
        let (mail, to) = (&mut self.mail, Address { site, rank, numbers: (sender, window) });
        if flags & wire::REPLY != 0 {
            Route { outbox: &mut peer.outbox, mail, state, to }.take_reply(batch, flags);
        } else if flags & wire::POST != 0 {
            site.controls.posts(site.controls.own_seat, rank).raise();
            state.ring();
        } else {
            Service { caller: &mut peer.caller, mail, state, to }.take_batch(batch);
        }
        peer.list_if_busy(&mut self.busy, (window, rank));
        Some(())
    }

    fn serve_busy(&mut self, state: &mut LaneState) -> bool {
        let (Self { mail, windows, busy, .. }, mut moved) = (self, false);
        busy.retain(|&(window, rank)| {
            let Entry { site, peers, .. } = windows[window as usize].as_mut().expect("it is open");
            let peer = peers[rank as usize].as_mut().expect("it has been used");
            let to = Address { site, rank, numbers: (peer.number, window) };
            moved |= Route { outbox: &mut peer.outbox, mail, state, to }.advance();
            moved |= Service { caller: &mut peer.caller, mail, state, to }.resume();
            peer.is_busy = peer.needs_turns();
            peer.is_busy
        });
        moved
    }

    /// Lets `work` use the route to a target that calls the window `number`.
    #[inline(always)]
    fn with_route<T>(
        &mut self,
        state: &mut LaneState,
        (window, rank): (u32, u32),
        number: u32,
        work: impl FnOnce(&mut Route<'_>) -> T,
    ) -> T {
        let entry = self.windows[window as usize].as_mut().expect("the window is open");
        let peer = entry.peers[rank as usize].get_or_insert_with(|| Peer::new(number));
        let to = Address { site: &entry.site, rank, numbers: (number, window) };
        let result = work(&mut Route { outbox: &mut peer.outbox, mail: &mut self.mail, state, to });
        if !peer.is_unsettled && !peer.outbox.is_settled() {
            peer.is_unsettled = true;
            entry.unsettled.push(rank);
        }
        if peer.list_if_busy(&mut self.busy, (window, rank)) {
            // The application's next wait sees to it, so nobody need wake.
            let lane = entry.site.comm.lane;
            if lane.runtime.doorbell().next_stirring(lane.index, lane.index + 1).is_none() {
                lane.bell.mark();
            }
        }
        result
    }
}

impl Peer {
    #[cold]
    fn new(number: u32) -> Box<Self> {
        let (outbox, caller) = Default::default();
        Box::new(Self { outbox, caller, number, is_busy: false, is_unsettled: false })
    }

    #[inline]
    fn needs_turns(&self) -> bool {
        self.outbox.needs_turns() || self.caller.is_held_up()
    }

    /// Says whether it has just joined the list.
    #[inline]
    fn list_if_busy(&mut self, busy: &mut Vec<(u32, u32)>, name: (u32, u32)) -> bool {
        let joins = !self.is_busy && self.needs_turns();
        if joins {
            self.is_busy = true;
            busy.push(name);
        }
        joins
    }
}

impl Window {
    /// Lets `work` use the route to a member that is reached by message.
    #[inline(always)]
    pub(super) fn with_route<T>(&self, rank: u32, work: impl FnOnce(&mut Route<'_>) -> T) -> T {
        self.with_route_in(&mut self.site.comm.lane.lock(), rank, work)
    }

    #[inline(always)]
    fn with_route_in<T>(
        &self,
        state: &mut LaneState,
        rank: u32,
        work: impl FnOnce(&mut Route<'_>) -> T,
    ) -> T {
        let (window, number) = (self.own_number(), self.members[rank as usize].number);
        state.with_exchange(|exchange, state| {
            exchange.with_route(state, (window, rank), number, work)
        })
    }

    #[inline(always)]
    fn own_number(&self) -> u32 {
        self.number.expect("the window needs messages")
    }

    /// Has the next batch ask for the lock that a far target's epoch needs, unless one has.
    #[inline(always)]
    fn ask_for_lock(&self, rank: u32, route: &mut Route<'_>) {
        let member = &self.members[rank as usize];
        let flags = match (Epoch::of(&member.epoch), Epoch::of(&self.epoch)) {
            _ if member.seat.is_some() => return,
            (Epoch::Shared, _) => wire::LOCK_SHARED,
            (Epoch::Exclusive, _) => wire::LOCK_EXCLUSIVE,
            (_, Epoch::Shared) => wire::LOCK_AS_GUEST,
            _ => return,
        };
        route.ask_for_lock(flags);
    }
}
