//! A link to a process that is not in the arena.
//!
//! Records are written straight into a frame, and read straight out of one. Frames may arrive in
//! any order, so they are numbered. Each also reports how much of the other direction its sender
//! has consumed, which bounds what a lane that is not polled has to keep.

use std::collections::VecDeque;
use std::ptr::NonNull;

use flint_net::{Frame, Location};
use flint_os::sync::AtomicUsize;
use flint_os::sync::Ordering::Relaxed;
use rustc_hash::FxHashMap;

use crate::network::{Head, Kind, Network, Parcel, lead};
use crate::port;
use crate::record::{Place, span};

/// No frame is begun while those that the peer has not consumed cost this much.
const WINDOW: u32 = 2 << 20;
/// What a frame costs beyond its bytes: about the memory that keeping it takes.
const COST_PER_FRAME: usize = 256;

/// How soon the next records must leave, and be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Haste {
    /// They wait for room in the window.
    Ordinary,
    /// They answer the peer's, which bounds them, so they need no room in the window.
    Reply,
    /// Nor do these, and the peer reads them even while its application computes.
    Urgent,
}

/// What only a far link has.
pub struct Far {
    network: &'static Network,
    lane: usize,
    port: u32,
    /// The frame that is being filled.
    open: Option<Frame>,
    /// The greatest of its records'.
    open_haste: Haste,
    haste: Haste,
    is_corked: bool,
    next_sent: u32,
    cost_sent: u32,
    cost_reported: u32,
    /// The front one is being read.
    arrived: VecDeque<Parcel>,
    /// Frames that have overtaken another, by sequence.
    early: FxHashMap<u32, Parcel>,
    next_arrival: u32,
    cost_consumed: u32,
    /// What the peer has been told of `cost_consumed` and `own_credit`.
    told: (u32, u32),
    /// The credit that this side has returned.
    own_credit: &'static AtomicUsize,
    peers_credit: &'static AtomicUsize,
    finished_reads: Vec<u32>,
    /// The carrier's, once that is known.
    least_read: Option<usize>,
}

fn cost(frame: &Frame) -> u32 {
    (frame.len() + COST_PER_FRAME) as u32
}

impl Far {
    pub(crate) fn new(
        network: &'static Network,
        (lane, port): (usize, u32),
        [own_credit, peers_credit]: [&'static AtomicUsize; 2],
    ) -> Self {
        Self {
            network,
            lane,
            port,
            open: None,
            open_haste: Haste::Ordinary,
            haste: Haste::Ordinary,
            is_corked: false,
            next_sent: 0,
            cost_sent: 0,
            cost_reported: 0,
            arrived: VecDeque::new(),
            early: FxHashMap::default(),
            next_arrival: 0,
            cost_consumed: 0,
            told: (0, 0),
            own_credit,
            peers_credit,
            finished_reads: Vec::new(),
            least_read: None,
        }
    }

    /// Lets records gather in one frame, until the link is uncorked. Says whether it was corked.
    pub fn set_corked(&mut self, is_corked: bool) -> bool {
        let was_corked = std::mem::replace(&mut self.is_corked, is_corked);
        self.commit();
        was_corked
    }

    /// Sets the haste of the next record.
    pub fn hasten(&mut self, haste: Haste) {
        self.haste = haste;
    }

    /// Whether so many bytes should now be sent in records, rather than offered.
    pub fn suits_records(&mut self, bytes: usize) -> bool {
        if self.least_read.is_none() {
            self.least_read = self.network.least_read(port::process(self.port));
        }
        bytes <= self.least_read.unwrap_or(Frame::CAPACITY) && self.has_window_for(bytes)
    }

    fn has_window_for(&self, bytes: usize) -> bool {
        self.cost_sent.wrapping_sub(self.cost_reported) as usize + bytes < WINDOW as usize
    }

    /// Makes sure that the next record, of `len` bytes, has room, or says that it has none.
    pub fn make_room(&mut self, len: usize) -> bool {
        if self.open.as_ref().is_some_and(|open| open.len() + span(len) > open.capacity()) {
            self.flush();
        }
        if self.open.is_none() && (self.haste > Haste::Ordinary || self.has_window_for(0)) {
            self.open = self.network.frame_for(port::process(self.port));
            self.open.iter_mut().for_each(|open| open.set_len(Head::LEN));
        }
        self.open.is_some()
    }

    /// The place of the next record, which must be published before any other call.
    pub(crate) fn reserve(&mut self, len: usize) -> Option<Place> {
        self.make_room(len);
        let haste = std::mem::replace(&mut self.haste, Haste::Ordinary);
        let open = self.open.as_mut()?;
        self.open_haste = self.open_haste.max(haste);
        let offset = open.len();
        open.set_len(offset + span(len));
        // SAFETY: inside the frame, and the head and all spans keep its alignment.
        Some(unsafe { Place::at(open.start().add(offset)) })
    }

    /// Call this after publishing.
    pub(crate) fn commit(&mut self) {
        if !self.is_corked {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let Some(frame) = self.open.take_if(|open| open.len() > Head::LEN) else { return };
        let is_urgent = std::mem::replace(&mut self.open_haste, Haste::Ordinary) == Haste::Urgent;
        let head = self.head(if is_urgent { Kind::UrgentRecords } else { Kind::Records });
        self.next_sent = self.next_sent.wrapping_add(1);
        self.cost_sent = self.cost_sent.wrapping_add(cost(&frame));
        self.network.send(port::process(self.port), head, frame);
    }

    fn head(&mut self, kind: Kind) -> Head {
        self.told = (self.cost_consumed, self.own_credit.load(Relaxed) as u32);
        Head {
            kind,
            from_lane: self.lane,
            to_lane: port::lane(self.lane, self.port),
            sequence: self.next_sent,
            consumed: self.told.0,
            credit: self.told.1,
            ..Head::default()
        }
    }

    /// Tells the peer of the room that it has, if frames have not done so for long.
    #[cold]
    pub(crate) fn report_if_due(&mut self) {
        let credit = (self.own_credit.load(Relaxed) as u32).wrapping_sub(self.told.1);
        if self.cost_consumed.wrapping_sub(self.told.0) >= WINDOW / 2
            || credit >= self.network.credit_slack
        {
            let head = self.head(Kind::Receipt);
            self.network.tell(port::process(self.port), head);
        }
    }

    /// Takes a frame in. Says whether there are records now, and were none before.
    pub(crate) fn receive(&mut self, parcel: Parcel) -> bool {
        let (head, was_empty) = (parcel.head, self.arrived.is_empty());
        let unreported = self.cost_sent.wrapping_sub(self.cost_reported);
        let consumed = lead(head.consumed, self.cost_reported).min(unreported);
        self.cost_reported = self.cost_reported.wrapping_add(consumed);
        let credit = self.peers_credit.load(Relaxed);
        self.peers_credit.store(credit + lead(head.credit, credit as u32) as usize, Relaxed);

        if head.kind == Kind::Receipt || lead(self.next_arrival, head.sequence) > 0 {
            self.network.recycle(parcel);
        } else if head.sequence != self.next_arrival {
            self.early
                .insert(head.sequence, parcel)
                .into_iter()
                .for_each(|it| self.network.recycle(it));
        } else {
            let mut next = Some(parcel);
            while let Some(parcel) = next {
                self.arrived.push_back(parcel);
                self.next_arrival = self.next_arrival.wrapping_add(1);
                next = self.early.remove(&self.next_arrival);
            }
        }
        was_empty && !self.arrived.is_empty()
    }

    /// The first record of the oldest frame, and the address of that frame's end. They are valid
    /// until [`finish_frame`](Self::finish_frame).
    pub(crate) fn records(&self) -> Option<(Place, usize)> {
        let frame = &self.arrived.front()?.frame;
        // SAFETY: a sound frame of records has one behind its head, which keeps the alignment.
        let first = unsafe { Place::at(frame.start().add(Head::LEN)) };
        Some((first, frame.start().addr().get() + frame.len()))
    }

    pub(crate) fn finish_frame(&mut self) {
        let parcel = self.arrived.pop_front().expect("a record came in it");
        self.cost_consumed = self.cost_consumed.wrapping_add(cost(&parcel.frame));
        self.network.recycle(parcel);
        self.report_if_due();
    }

    /// Lets the peer read these bytes, if its carrier can.
    ///
    /// # Safety
    /// They stay mapped until [`conceal`](Self::conceal).
    pub unsafe fn expose(&mut self, bytes: NonNull<[u8]>) -> Option<Location> {
        // SAFETY: by the contract.
        unsafe { self.network.expose(port::process(self.port), bytes) }
    }

    /// Ends an exposure.
    pub fn conceal(&mut self, location: Location) {
        self.network.conceal(port::process(self.port), location);
    }

    /// Starts to read what the peer has exposed, or says that this is impossible.
    ///
    /// # Safety
    /// `room` is the link's until [`finished_read`](Self::finished_read) gives the token back.
    pub unsafe fn read(&mut self, source: Location, room: NonNull<[u8]>, token: u32) -> bool {
        // SAFETY: by the contract.
        unsafe { self.network.read((self.lane, self.port, token), source, room) }
    }

    pub(crate) fn note_read(&mut self, token: u32) {
        self.finished_reads.push(token);
    }

    /// The token of a read that has all its bytes.
    pub fn finished_read(&mut self) -> Option<u32> {
        self.finished_reads.pop()
    }
}

#[cfg(all(test, not(loom)))]
impl Far {
    pub(crate) fn next_arrival(&self) -> u32 {
        self.next_arrival
    }
}
