//! Reads of a peer's memory, cut into pieces that the provider takes.

use std::collections::VecDeque;
use std::ptr::NonNull;

use rustc_hash::FxHashMap;

use super::memory::{Registration, descriptor};
use super::nic::Transfer;
use super::{Fabric, Transmit};
use crate::{Error, Event, Location, Route};

/// The longest piece of a read. Up to two pieces' worth is under way from each peer.
pub const PIECE: usize = 8 << 20;
/// The same over TCP, where more in flight leaves the caches, and holds up frames.
pub const TCP_PIECE: usize = 256 << 10;
/// How many parked reads the end of a piece lets try again.
const WOKEN: usize = 8;

pub struct Read {
    from: Route,
    token: u64,
    /// What is still to be asked for.
    source: Location,
    room: NonNull<[u8]>,
    registration: Option<Registration>,
    under_way: usize,
    /// Whether it is in [`Reads::due`], or parked.
    is_due: bool,
    failure: Option<Error>,
}

/// The reads from one peer.
#[derive(Default)]
struct Source {
    bytes_under_way: usize,
    /// Those that wait for a piece to end.
    parked: VecDeque<u64>,
}

/// Why a read has posted no more pieces.
#[derive(PartialEq, Eq)]
enum Stop {
    NoneLeft,
    EnoughUnderWay,
    NoRoom,
}

#[derive(Default)]
pub struct Reads {
    all: FxHashMap<u64, Read>,
    begun: u64,
    /// By route.
    sources: FxHashMap<u32, Source>,
    /// Those that may have a piece to post, or be over.
    pub due: VecDeque<u64>,
}

impl Reads {
    pub fn add(
        &mut self,
        from: Route,
        source: Location,
        room: NonNull<[u8]>,
        registration: Option<Registration>,
        token: u64,
    ) {
        let (under_way, is_due, failure) = (0, true, None);
        let read = Read { from, token, source, room, registration, under_way, is_due, failure };
        self.begun += 1;
        self.all.insert(self.begun, read);
        self.due.push_back(self.begun);
    }

    pub fn piece_ended(&mut self, number: u64, len: usize, failure: Option<Error>) {
        let read = self.all.get_mut(&number).expect("a read outlasts its pieces");
        read.under_way -= 1;
        let source = self.sources.entry(read.from.0).or_default();
        source.bytes_under_way -= len;
        self.due.extend(source.parked.drain(..source.parked.len().min(WOKEN)));
        read.failure = read.failure.take().or(failure);
        if !std::mem::replace(&mut read.is_due, true) {
            // Ahead of those that have not begun, which may be many.
            self.due.push_front(number);
        }
    }

    pub fn take_registrations(&mut self) -> impl Iterator<Item = Registration> {
        self.all.drain().filter_map(|(_, read)| read.registration)
    }
}

impl Fabric {
    /// Posts the pieces that are due, and reports the reads that are over.
    pub(super) fn advance_reads(&mut self, events: &mut Vec<Event>) {
        for _ in 0..self.reads.due.len() {
            let number = self.reads.due[0];
            let stop = self.post_pieces(number);
            if stop == Stop::NoRoom && self.transmits.next_context().is_none() {
                return;
            }
            self.reads.due.pop_front();
            let read = self.reads.all.get_mut(&number).expect("it is due");
            if stop != Stop::NoneLeft {
                let parked = &mut self.reads.sources.entry(read.from.0).or_default().parked;
                if stop == Stop::NoRoom { &mut self.reads.due } else { parked }.push_back(number);
                continue;
            }
            read.is_due = false;
            if read.under_way > 0 {
                continue;
            }
            let read = self.reads.all.remove(&number).expect("it is due");
            if let Some(registration) = read.registration {
                self.registrar.release(&mut **self.nic, registration);
            }
            events.push(match read.failure {
                None => Event::Read(read.token),
                Some(error) => Event::Failed(Some(read.from), error),
            });
        }
    }

    /// Posts what the latest read can at once.
    pub(super) fn start_read(&mut self) {
        self.post_pieces(self.reads.begun);
    }

    fn post_pieces(&mut self, number: u64) -> Stop {
        let read = self.reads.all.get_mut(&number).expect("it is due");
        while !read.room.is_empty() && read.failure.is_none() {
            let Some(context) = self.transmits.next_context() else { return Stop::NoRoom };
            let (start, len) = (read.room.cast::<u8>(), read.room.len());
            let piece = len.div_ceil(len.div_ceil(self.piece.min(self.rules.longest)));
            let in_flight = &mut self.reads.sources.entry(read.from.0).or_default().bytes_under_way;
            if *in_flight + piece > 2 * self.piece {
                return Stop::EnoughUnderWay;
            }
            let bytes = NonNull::slice_from_raw_parts(start, piece);
            let transfer = Transfer { bytes, descriptor: descriptor(&read.registration), context };
            // SAFETY: the room is ours until the read's event, which waits for every piece.
            match unsafe { self.nic.read(self.peers[read.from.0 as usize], read.source, transfer) }
            {
                Ok(false) => return Stop::NoRoom,
                Ok(true) => {
                    self.transmits.begin(Transmit::Piece(number, piece));
                    *in_flight += piece;
                    read.under_way += 1;
                    read.source.address = read.source.address.wrapping_add(piece as u64);
                    // SAFETY: within the room.
                    let rest = unsafe { start.add(piece) };
                    read.room = NonNull::slice_from_raw_parts(rest, len - piece);
                }
                Err(error) => read.failure = Some(error),
            }
        }
        Stop::NoneLeft
    }
}
