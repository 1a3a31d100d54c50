//! Both directions between two endpoints: a ring each way, and one baton.
//!
//! The baton is a single place that only its holder may write; receiving its record makes the other
//! side the holder. An answer thus goes into the very lines that brought the question, which the
//! answering core already has, and crosses between the caches once instead of twice.
//!
//! Baton and ring keep one order. Ring records carry a parity that flips with each use of the
//! baton, so a record of the wrong parity tells the reader that the baton comes first. One bit is
//! enough, because nobody can use the baton twice before the other side has read it.
//!
//! A [far](Far) link has hollow rings and no baton, so that each of its records takes the paths
//! that other links take only at the end of a ring.

use std::hint::spin_loop;
use std::mem::MaybeUninit;

use flint_os::LaneBell;
use flint_os::memory::{LINE, Store, prefetch_for_write};
use flint_os::sync::Ordering::{AcqRel, Relaxed, Release, SeqCst};
use flint_os::sync::{AtomicU64, fence, light_fence};

use crate::arena::{Arena, HAS_MAIL};
use crate::far::Far;
use crate::hold_off::HoldOff;
use crate::network::Parcel;
use crate::pool::{Piece, Pool};
use crate::port;
use crate::record::{Header, LINE_PAYLOAD, Place, Stamp, span};
use crate::ring::{Geometry, Ring};
use crate::stock::{CHUNK, Size};

const CHUNK_REFERENCE: usize = size_of::<usize>();

/// Records to and from one peer.
pub struct Link {
    outbound: Ring,
    /// This side's `Stamp::FROM_*` flag and its parity.
    outbound_flags: u32,
    /// Absent until the peer has sent something.
    inbound: Option<Ring>,
    inbound_parity: u32,
    baton: Place,
    /// One more than the longest payload while this side holds the baton, else 0.
    baton_room: usize,
    /// The peer's `Stamp::FROM_*` flag while it holds the baton, else 0.
    baton_awaited: u32,
    hold_off: HoldOff,
    longest_inline: usize,
    chunks_sent: [usize; 2],
    bytes_sent: u64,
    credit_spent: usize,
    credit_returned: usize,
    heard: bool,
    doorbell: LaneBell<'static>,
    inbox: &'static AtomicU64,
    outbound_offset: usize,
    geometry: Geometry,
    is_higher: bool,
    far: Option<Box<Far>>,
    arena: &'static Arena,
}

/// The oldest record that has arrived. It stays the oldest until it is consumed.
pub struct Incoming<'a> {
    link: &'a mut Link,
    found: Found,
}

struct Found {
    place: Place,
    stamp: Stamp,
    by_baton: bool,
}

impl Link {
    pub(crate) fn new(arena: &'static Arena, lane: usize, to: u32) -> Self {
        let (peer, peer_lane) = (port::process(to), port::lane(lane, to));
        let geometry = arena.geometry([lane, peer_lane]);
        if !arena.has(peer) {
            return Self::new_far(arena, lane, to, geometry);
        }
        let outbound_offset = arena.allocate(geometry.footprint());
        let outbound = Ring::open(arena, geometry, outbound_offset);
        outbound.control.notice.0.writer.store(port::new(peer_lane, arena.rank(), lane), Relaxed);
        let longest_inline = geometry.longest_payload();
        // The baton lies with the lower endpoint's ring and starts in its hands. The higher one
        // watches its own, unused one until it knows that ring, and so does a link to oneself for good.
        let order = (arena.rank(), lane).cmp(&(peer, peer_lane));
        let is_lower = order.is_lt();
        Self {
            outbound,
            outbound_flags: if is_lower { Stamp::FROM_LOWER } else { Stamp::FROM_HIGHER },
            inbound: None,
            inbound_parity: 0,
            baton: Ring::baton(arena, geometry, outbound_offset),
            baton_room: if is_lower { longest_inline + 1 } else { 0 },
            baton_awaited: if is_lower { 0 } else { Stamp::FROM_LOWER },
            hold_off: HoldOff::default(),
            longest_inline,
            chunks_sent: [0; 2],
            bytes_sent: 0,
            credit_spent: 0,
            credit_returned: 0,
            heard: false,
            doorbell: arena.doorbell(peer).lane(peer_lane),
            inbox: arena.inbox(peer, peer_lane),
            outbound_offset,
            geometry,
            is_higher: order.is_gt(),
            far: None,
            arena,
        }
    }

    fn new_far(arena: &'static Arena, lane: usize, to: u32, geometry: Geometry) -> Self {
        let network = arena.network().expect("only the network makes far processes known");
        let rings = [Ring::hollow(arena), Ring::hollow(arena)];
        let credits = rings.each_ref().map(|ring| &ring.control.returns.0.credit);
        let [inbound, outbound] = rings;
        Self {
            baton: outbound.next,
            outbound,
            outbound_flags: Stamp::FROM_LOWER,
            inbound: Some(inbound),
            inbound_parity: 0,
            baton_room: 0,
            baton_awaited: 0,
            hold_off: HoldOff::default(),
            longest_inline: CHUNK,
            chunks_sent: [0; 2],
            bytes_sent: 0,
            credit_spent: 0,
            credit_returned: 0,
            heard: false,
            doorbell: arena.idle_bell(),
            inbox: arena.inbox(arena.rank(), lane),
            outbound_offset: 0,
            geometry,
            is_higher: false,
            far: Some(Box::new(Far::new(network, (lane, to), credits))),
            arena,
        }
    }

    /// What the link has if its peer is not in the arena.
    #[inline(always)]
    pub fn far(&mut self) -> Option<&mut Far> {
        self.far.as_deref_mut()
    }

    /// Takes in a frame for a far link. Says whether the link must be watched again.
    pub(crate) fn receive(&mut self, parcel: Parcel) -> bool {
        let (far, inbound) = self.far.as_mut().zip(self.inbound.as_mut()).expect("it is far");
        if far.receive(parcel) {
            inbound.show(far.records());
        }
        !inbound.control.notice.0.watched.swap(true, Relaxed)
    }

    /// Takes note of the peer's ring, unless that is known.
    pub(crate) fn attach(&mut self, offset: usize) {
        self.inbound.get_or_insert_with(|| Ring::open(self.arena, self.geometry, offset));
        if self.is_higher {
            self.baton = Ring::baton(self.arena, self.geometry, offset);
        }
    }

    /// The longest payload that needs no chunk, and so never waits for another peer.
    #[inline]
    pub fn longest_inline(&self) -> usize {
        self.longest_inline
    }

    /// Whether a payload of this length would go by baton, which is quicker than a chunk.
    #[inline]
    pub fn has_baton_for(&self, len: usize) -> bool {
        len < self.baton_room
    }

    /// Sends a record whose `len` bytes of payload `fill` writes, or returns false for want of room.
    /// `len` is at most [`longest_inline`](Self::longest_inline).
    #[inline(always)]
    pub fn try_send(
        &mut self,
        header: Header,
        len: usize,
        fill: impl FnOnce(&mut [MaybeUninit<u8>]),
    ) -> bool {
        assert!(len <= LINE_PAYLOAD || len <= self.longest_inline);
        let Some(place) = self.reserve(len) else { return false };
        if len > LINE_PAYLOAD {
            self.bytes_sent += len as u64;
        }
        // SAFETY: the reservation makes the place ours, with room for `len`.
        fill(unsafe { place.payload_mut(len) });
        place.publish(header, len, self.outbound_flags);
        self.notify();
        true
    }

    /// Like [`try_send`](Self::try_send) for up to [`CHUNK`] bytes, which go into a chunk.
    #[inline]
    pub fn try_send_chunk(
        &mut self,
        pool: &mut Pool,
        header: Header,
        len: usize,
        fill: impl FnOnce(&mut [MaybeUninit<u8>], Store),
    ) -> bool {
        assert!(len <= CHUNK);
        if self.baton_room == 0 && !self.outbound.has_room(CHUNK_REFERENCE) {
            return false;
        }
        let size = Size::of(len);
        let consumed = &self.outbound.control.returns.0.chunks[size as usize];
        let sent = &mut self.chunks_sent[size as usize];
        let Some((chunk, store)) = pool.lend(len, consumed, *sent) else { return false };
        *sent += 1;
        self.bytes_sent += len as u64;
        let address = self.arena.stock(size).address(chunk);
        // SAFETY: the chunk is ours until the record is published.
        fill(unsafe { std::slice::from_raw_parts_mut(address.as_ptr().cast(), len) }, store);
        let place = self.reserve(CHUNK_REFERENCE).expect("the room was just seen");
        // SAFETY: the reservation makes the place ours.
        unsafe { place.payload_mut(CHUNK_REFERENCE) }.write_copy_of_slice(&chunk.to_ne_bytes());
        place.publish(header, len, self.outbound_flags | Stamp::CHUNKED);
        self.notify();
        true
    }

    /// The payload that has gone through shared memory. Records that fit a line are not counted, since
    /// that would slow them.
    pub fn bytes_shared(&self) -> u64 {
        if self.far.is_some() { 0 } else { self.bytes_sent }
    }

    /// Whether the peer has yet to read a chunk from this side, and so will make room by itself.
    pub fn has_chunks_in_flight(&self) -> bool {
        let consumed = &self.outbound.control.returns.0.chunks;
        consumed.each_ref().map(|count| count.load(Relaxed)) != self.chunks_sent
    }

    /// Counts all chunks as read, for a peer that has died with them.
    pub(crate) fn write_off_chunks(&self) {
        let consumed = &self.outbound.control.returns.0.chunks;
        consumed.iter().zip(self.chunks_sent).for_each(|(count, sent)| count.store(sent, Relaxed));
    }

    /// The place for the next record, which must then be published with `outbound_flags`.
    #[inline(always)]
    fn reserve(&mut self, len: usize) -> Option<Place> {
        if len < self.baton_room {
            self.baton_room = 0;
            self.outbound_flags ^= Stamp::PARITY;
            self.baton_awaited = !self.outbound_flags & (Stamp::FROM_LOWER | Stamp::FROM_HIGHER);
            return Some(self.baton);
        }
        let place = self.outbound.next;
        if !self.outbound.try_advance(len) {
            return self.reserve_beyond_limit(len);
        }
        self.outbound.next.clear();
        // Further ahead than this, the reader's hardware prefetcher would take the lines back.
        let mut ahead = 4 * LINE;
        while ahead < 4 * LINE + span(len) {
            prefetch_for_write(place.address().as_ptr().wrapping_add(ahead));
            ahead += LINE;
        }
        Some(place)
    }

    #[cold]
    #[inline(never)]
    fn reserve_beyond_limit(&mut self, len: usize) -> Option<Place> {
        if let Some(far) = self.far() {
            return far.reserve(len);
        }
        let place = self.outbound.next;
        self.outbound.advance_if_room(len).then(|| self.outbound.next.clear()).map(|()| place)
    }

    #[inline(always)]
    fn notify(&mut self) {
        // This load may overtake the record's store. `Peers` makes up for that by looking again.
        light_fence();
        if !self.outbound.control.notice.0.watched.load(Relaxed) {
            self.announce();
        }
        self.doorbell.ring();
    }

    /// Puts the outbound ring into the peer's inbox. Whoever raises `watched` owes that.
    #[cold]
    fn announce(&mut self) {
        if let Some(far) = self.far() {
            return far.commit();
        }
        let notice = &self.outbound.control.notice.0;
        if !notice.watched.swap(true, AcqRel) {
            let push = |top| {
                notice.next.store(top & !HAS_MAIL, Relaxed);
                Some(self.outbound_offset as u64 | top & HAS_MAIL)
            };
            // Pairs with the acquire in `Peers::open_inbox`.
            let _ = self.inbox.fetch_update(Release, Relaxed, push);
        }
    }

    /// The oldest record, if one has arrived.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<Incoming<'_>> {
        let found = self.look()?;
        Some(Incoming { link: self, found })
    }

    /// Like [`peek`](Self::peek), but spins about `patience()` times for the record.
    #[inline(always)]
    pub fn peek_soon(&mut self, patience: impl FnOnce() -> usize) -> Option<Incoming<'_>> {
        let found = match self.look() {
            Some(found) => found,
            None => self.spin(patience())?,
        };
        Some(Incoming { link: self, found })
    }

    #[inline(always)]
    fn spin(&mut self, patience: usize) -> Option<Found> {
        if self.baton_awaited != 0 {
            (0..self.hold_off.spins().min(patience)).for_each(|_| spin_loop());
        } else if self.far.is_some() {
            // Only a poll brings its records.
            return None;
        }
        for misses in 0..patience {
            spin_loop();
            if let Some(found) = self.look() {
                self.hold_off.learn(misses, found.by_baton);
                return Some(found);
            }
        }
        self.hold_off.learn(patience, false);
        None
    }

    #[inline(always)]
    fn look(&self) -> Option<Found> {
        let in_ring = self.inbound.as_ref()?.next;
        // The baton is read first: once its record shows, so does every earlier one in the ring.
        let baton = self.baton.stamp();
        let ring = in_ring.stamp();
        if ring.is_valid() && ring.flags(Stamp::PARITY) == self.inbound_parity {
            Some(Found { place: in_ring, stamp: ring, by_baton: false })
        } else if baton.flags(self.baton_awaited) != 0 {
            Some(Found { place: self.baton, stamp: baton, by_baton: true })
        } else {
            None
        }
    }

    #[cold]
    fn report(&mut self, len: usize) {
        let inbound = self.inbound.as_mut().expect("a record came through it");
        if let Some(far) = &mut self.far {
            far.finish_frame();
            return inbound.show(far.records());
        }
        inbound.advance_and_report(len);
        self.doorbell.ring();
    }

    #[inline(never)]
    fn count_chunk(&mut self, size: Size) {
        if let Some(inbound) = &self.inbound {
            let consumed = &inbound.control.returns.0.chunks[size as usize];
            consumed.store(consumed.load(Relaxed) + 1, Relaxed);
            self.doorbell.ring();
        }
    }

    /// Whether `bytes` more keep the credit that the peer has not returned within `window`.
    #[inline]
    pub fn has_credit(&mut self, bytes: usize, window: usize) -> bool {
        self.credit_spent + bytes <= self.credit_returned + window || {
            self.credit_returned = self.outbound.control.returns.0.credit.load(Relaxed);
            self.credit_spent + bytes <= self.credit_returned + window
        }
    }

    /// Counts `bytes` against the window until the peer returns them.
    #[inline]
    pub fn spend_credit(&mut self, bytes: usize) {
        self.credit_spent += bytes;
    }

    /// Gives back credit that the peer spent.
    #[inline]
    pub fn return_credit(&mut self, bytes: usize) {
        if let Some(inbound) = &self.inbound {
            let credit = &inbound.control.returns.0.credit;
            credit.store(credit.load(Relaxed) + bytes, Relaxed);
        }
        self.far().into_iter().for_each(Far::report_if_due);
    }

    /// Wakes the peer for news that no record brings.
    pub fn wake_peer(&self) {
        self.doorbell.ring();
    }

    /// Asks the peer to announce its next record, unless one came since the last call.
    pub(crate) fn unwatch_if_silent(&mut self) -> bool {
        let silent = !std::mem::take(&mut self.heard) && self.look().is_none();
        if let Some(inbound) = self.inbound.as_ref().filter(|_| silent) {
            inbound.control.notice.0.watched.store(false, Release);
            fence(SeqCst);
        }
        silent
    }

    /// Watches the ring again if it holds a record that its writer has not announced.
    pub(crate) fn rewatch_if_missed(&mut self) -> bool {
        let rewatch = |inbound: &Ring| !inbound.control.notice.0.watched.swap(true, AcqRel);
        self.look().is_some() && self.inbound.as_ref().is_some_and(rewatch)
    }
}

impl Incoming<'_> {
    /// The record's header.
    #[inline(always)]
    pub fn header(&self) -> Header {
        self.found.place.header(self.found.stamp)
    }

    #[inline(always)]
    fn chunk(&self) -> Option<usize> {
        // SAFETY: the payload of such a record is the number, aligned like the head.
        let number =
            || unsafe { self.found.place.payload(CHUNK_REFERENCE).as_ptr().cast::<usize>().read() };
        (self.found.stamp.flags(Stamp::CHUNKED) != 0).then(number)
    }

    /// The record's payload, in place.
    #[inline(always)]
    pub fn payload(&self) -> &[u8] {
        let len = self.found.stamp.len();
        // SAFETY: the writer leaves the record and its chunk alone, and `consume` ends this borrow.
        // The arena's bytes are always initialised.
        unsafe {
            match self.chunk() {
                None => self.found.place.payload(len),
                Some(chunk) => std::slice::from_raw_parts(
                    self.link.arena.stock(Size::of(len)).address(chunk).as_ptr(),
                    len,
                ),
            }
        }
    }

    /// Ends the record. Its chunk goes to `pool`.
    #[inline(always)]
    pub fn consume(self, pool: &mut Pool) {
        if let Some(chunk) = self.chunk() {
            pool.keep(chunk, self.found.stamp.len());
        }
        self.pass();
    }

    /// Ends the record and keeps its payload: in place if `pool` can spare the chunk, else as a copy.
    pub fn retain(self, pool: &mut Pool) -> Piece {
        let payload = self.payload();
        let Some(chunk) = self.chunk().filter(|_| pool.set_aside(payload.len())) else {
            let copy = Piece::copied(payload);
            self.consume(pool);
            return copy;
        };
        // SAFETY: the arena is never unmapped, and nobody writes the chunk until the piece is released.
        let piece = Piece::in_chunk(chunk, unsafe { &*std::ptr::from_ref(payload) });
        self.pass();
        piece
    }

    /// Gives the record's room in the link back.
    #[inline(always)]
    fn pass(self) {
        let mut len = self.found.stamp.len();
        if self.found.stamp.flags(Stamp::CHUNKED) != 0 {
            self.link.count_chunk(Size::of(len));
            len = CHUNK_REFERENCE;
        }
        let link = self.link;
        link.heard = true;
        if self.found.by_baton {
            link.inbound_parity ^= Stamp::PARITY;
            link.baton_awaited = 0;
            link.baton_room = link.longest_inline + 1;
        } else if !link.inbound.as_mut().is_some_and(|inbound| inbound.try_advance(len)) {
            link.report(len);
        }
    }
}
