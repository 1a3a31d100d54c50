//! The way to all processes that are not in the arena.
//!
//! A process has one network, whose carriers all lanes share. Whoever polls it sorts the arriving
//! frames into each lane's mail. [`Far`](crate::Far) makes a link of them.

mod card;
mod contact;
mod head;
mod hub;
mod letters;
mod parting;
mod signs;
#[cfg(all(test, not(loom)))]
mod tests;
mod ties;

use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicI32, AtomicU32};
use std::sync::{Mutex, MutexGuard, PoisonError};

use flint_net::{Carrier, Error, Frame, Location, Rest};
use flint_os::Switchboard;

use self::card::Card;
pub use self::card::{Medium, Secret, WIRE_VERSION, check_wire_version};
pub(crate) use self::head::{Head, Kind, lead};
use self::hub::Hub;
pub use self::letters::Ledger;
use crate::arena::{Arena, HAS_MAIL};
use crate::port::{self, LANES, PROCESSES};

/// Gives the card of a rank of this job, or `None` if it must be asked again later.
pub type Directory = fn(u32) -> Result<Option<Vec<u8>>, Error>;

/// What a network needs of its process.
#[derive(Clone, Copy)]
pub struct Charter {
    /// The job's.
    pub secret: Secret,
    /// Processes of other jobs get the numbers from here on.
    pub job_size: u32,
    /// Links report returned credit at the latest when it comes to this.
    pub credit_slack: u32,
    /// It is called with the network locked, like the next.
    pub directory: Directory,
    /// Has somebody [poll](Network::poll) soon, and look for a [fault](Network::fault).
    pub summon: fn(),
}

/// One process's carriers and contacts.
pub struct Network {
    hub: Mutex<Hub>,
    /// Counts the polls that lanes make.
    polls: AtomicU32,
    /// By lane: how many urgent frames it has yet to read.
    urgent: Box<[AtomicI32]>,
    arena: &'static Arena,
    name: u64,
    secret: Secret,
    job_size: u32,
    pub(crate) credit_slack: u32,
    directory: Directory,
    summon: fn(),
}

/// A loss after which the job cannot go on.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The peer, if it concerns one.
    pub process: Option<u32>,
    /// What the carrier says.
    pub cause: Error,
}

/// News for one link.
pub(crate) enum Mail {
    Frame { port: u32, parcel: Parcel },
    Read { port: u32, token: u32 },
}

/// A sound frame. Give it to [`Network::recycle`].
pub(crate) struct Parcel {
    pub head: Head,
    pub frame: Frame,
    medium: Medium,
}

impl Network {
    pub(crate) fn new(arena: &'static Arena, charter: Charter) -> Self {
        let Charter { secret, job_size, credit_slack, directory, summon } = charter;
        Self {
            hub: Mutex::default(),
            polls: 0.into(),
            urgent: (0..LANES).map(|_| 0.into()).collect(),
            arena,
            name: secret.name(arena.rank()),
            secret,
            job_size,
            credit_slack,
            directory,
            summon,
        }
    }

    fn lock(&self) -> MutexGuard<'_, Hub> {
        self.hub.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn bells(&self) -> &Switchboard {
        self.arena.doorbell(self.arena.rank())
    }

    fn flag_mail(&self, lane: usize) {
        self.arena.inbox(self.arena.rank(), lane).fetch_or(HAS_MAIL, SeqCst);
    }

    fn count_urgent(&self, head: Head, change: i32) {
        if head.kind == Kind::UrgentRecords {
            self.urgent[head.to_lane].fetch_add(change, Relaxed);
        }
    }

    /// What the job's ranks share.
    pub fn secret(&self) -> Secret {
        self.secret
    }

    /// Whether there is a carrier of this kind.
    pub fn has_carrier(&self, medium: Medium) -> bool {
        self.lock().carriers.has(medium)
    }

    /// Adds a carrier, unless there is one of its kind. Later cards name it.
    pub fn add_carrier(&self, medium: Medium, carrier: Box<dyn Carrier>) {
        self.lock().carriers.add(medium, carrier);
        (self.summon)();
    }

    /// All that another process needs to write to this one.
    pub fn card(&self) -> Vec<u8> {
        self.lock().own_card(self).encode()
    }

    /// The card of a far process, if it is at hand.
    pub fn card_of(&self, process: u32) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.lock().look_up(self, process)?.card.as_ref().map(Card::encode))
    }

    /// This process's number for a card's owner, to which it can write from now on.
    pub fn admit(&self, card: &[u8]) -> Result<u32, Error> {
        let (card, hub) = (Card::decode(card)?, &mut *self.lock());
        let process = hub.number(self, card.name).ok_or_else(|| {
            Error(format!("this process knows {PROCESSES} others, which is the limit"))
        })?;
        if !self.arena.has(process) {
            let contact = hub.contacts.entry(process).or_default();
            if contact.way.is_none() {
                contact.card = Some(card);
            }
            contact.find_way(&mut hub.carriers)?;
        }
        Ok(process)
    }

    /// The name by which all jobs know a process.
    pub fn name_of(&self, process: u32) -> u64 {
        match process.checked_sub(self.job_size) {
            Some(index) => self.lock().strangers[index as usize],
            None => self.secret.name(process),
        }
    }

    /// This process's number for a name. Writing to it takes a card too.
    pub fn process_named(&self, name: u64) -> Option<u32> {
        self.lock().number(self, name)
    }

    /// The far processes with which this one has exchanged anything.
    pub fn contacts(&self) -> Vec<u32> {
        let hub = self.lock();
        hub.contacts.iter().filter(|(_, it)| it.is_introduced).map(|(&it, _)| it).collect()
    }

    /// The bytes of all frames that have left, and that have arrived.
    pub fn traffic(&self) -> [u64; 2] {
        self.lock().traffic
    }

    /// The bytes that one carrier has sent, and those that it has received or read.
    pub fn traffic_of(&self, medium: Medium) -> [u64; 2] {
        let hub = self.lock();
        [0, 1].map(|way| hub.contacts.values().map(|it| it.traffic[medium as usize][way]).sum())
    }

    /// The first fault.
    pub fn fault(&self) -> Option<Fault> {
        self.lock().fault.clone()
    }

    /// Rises whenever a lane polls the network.
    pub fn polls(&self) -> u32 {
        self.polls.load(Relaxed)
    }

    /// Whether a lane has frames that should not wait for its application.
    pub fn has_urgent_mail(&self, lane: usize) -> bool {
        self.urgent[lane].load(Relaxed) > 0
    }

    /// Advances the carriers for all lanes, and says whether anything happened.
    pub fn poll(&self) -> bool {
        self.lock().poll(self, None)
    }

    /// How to wait for each thing that a poll may come to find.
    pub fn rests(&self) -> Vec<Rest> {
        let mut hub = self.lock();
        let retry = (!hub.backed_up.is_empty()).then_some(Rest::Briefly);
        hub.carriers.media().map(|medium| hub.carriers.get(medium).rest()).chain(retry).collect()
    }

    /// Polls, and swaps the lane's mail with the empty `mail`. Unless there is known to be some,
    /// it leaves that to a thread that is polling already.
    pub(crate) fn fetch(&self, lane: usize, has_mail: bool, mail: &mut Vec<Mail>) {
        self.polls.store(self.polls().wrapping_add(1), Relaxed);
        let Some(mut hub) = (if has_mail { Some(self.lock()) } else { self.hub.try_lock().ok() })
        else {
            return;
        };
        // A carrier's word on how to wait holds only until its next poll.
        (self.summon)();
        hub.poll(self, Some(lane));
        if let Some(own) = hub.mail.get_mut(lane) {
            std::mem::swap(own, mail);
        }
    }

    /// An empty frame for a process, unless too many are waiting to go there.
    pub(crate) fn frame_for(&self, process: u32) -> Option<Frame> {
        let hub = &mut *self.lock();
        let contact =
            Some(hub.contacts.entry(process).or_default()).filter(|it| !it.is_congested());
        contact?.frame(&mut hub.carriers).map_err(|cause| hub.fail(self, None, cause)).ok()
    }

    pub(crate) fn send(&self, process: u32, head: Head, frame: Frame) {
        let mut hub = self.lock();
        hub.send(self, process, head, frame);
        if hub.contact(process).is_lost {
            hub.lose(self, process, Error("its connection has ended".into()));
        }
    }

    pub(crate) fn least_read(&self, process: u32) -> Option<usize> {
        let mut hub = self.lock();
        let (medium, _) = hub.contact(process).way?;
        Some(hub.carriers.get(medium).least_read())
    }

    pub(crate) fn tell(&self, process: u32, head: Head) {
        self.lock().tell(self, process, head);
    }

    pub(crate) fn recycle(&self, parcel: Parcel) {
        self.lock().recycle(self, parcel);
    }

    /// # Safety
    /// As for [`Carrier::expose`].
    pub(crate) unsafe fn expose(&self, process: u32, bytes: NonNull<[u8]>) -> Option<Location> {
        let hub = &mut *self.lock();
        hub.look_up(self, process).ok()?;
        let (medium, _) = hub.contacts.get_mut(&process)?.find_way(&mut hub.carriers).ok()??;
        // SAFETY: by the contract.
        unsafe { hub.carriers.get(medium).expose(bytes) }
    }

    pub(crate) fn conceal(&self, process: u32, location: Location) {
        let mut hub = self.lock();
        let (medium, _) = hub.contact(process).way.expect("an exposure has a way");
        hub.carriers.get(medium).conceal(location);
    }

    /// # Safety
    /// `room` is the network's until the lane gets the [`Mail::Read`] with this token.
    pub(crate) unsafe fn read(
        &self,
        (lane, port, token): (usize, u32, u32),
        source: Location,
        room: NonNull<[u8]>,
    ) -> bool {
        let hub = &mut *self.lock();
        let contact = hub.contacts.entry(port::process(port)).or_default();
        let Ok(Some((medium, route))) = contact.find_way(&mut hub.carriers) else { return false };
        hub.last_token += 1;
        // SAFETY: by the contract.
        let has_started =
            unsafe { hub.carriers.get(medium).read(route, source, room, hub.last_token) };
        if has_started {
            contact.reads += 1;
            contact.traffic[medium as usize][1] += room.len() as u64;
            hub.reads.insert(hub.last_token, (lane, port, token));
            // The carrier may have put it off until its next poll.
            (self.summon)();
        }
        has_started
    }
}
