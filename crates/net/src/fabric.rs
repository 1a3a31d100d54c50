//! The carrier between hosts: one reliable endpoint of libfabric's, which moves only in our calls.
//!
//! It obeys whatever modes and limits the provider states, and relies on no order at all.

pub(crate) mod abi;
mod choice;
pub(crate) mod endpoint;
mod knocks;
pub(crate) mod library;
pub(crate) mod memory;
pub(crate) mod nic;
pub(crate) mod offer;
mod operations;
mod reads;
mod strict;
pub(crate) mod survey;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::hash_map::Entry;
use std::mem::ManuallyDrop;
use std::net::IpAddr;
use std::ptr::NonNull;

use rustc_hash::FxHashMap;

use self::abi::*;
pub use self::choice::{Agreement, Candidate};
use self::endpoint::Endpoint;
use self::library::shielded;
use self::memory::{Registrar, Registration, Stock};
use self::nic::{Nic, Reaped, Rules, Transfer};
use self::offer::{Needs, Offer};
use self::operations::Operations;
use self::reads::Reads;
use self::strict::Strict;
pub use self::survey::Wishes;
use crate::{Carrier, Error, Event, Frame, Location, Rest, Route};

/// The most sends and reads under way, and the most receives posted, if the provider takes so many.
const TRANSMITS: usize = 1024;
const RECEIVES: usize = 16;
/// How many completions one poll takes.
const BATCH: usize = 32;

/// A frame costs TCP system calls, and pins no memory.
const TCP_FRAME: usize = (128 << 10) + 512;
/// A read costs it a long round trip.
const TCP_LEAST_READ: usize = 512 << 10;

/// The bytes at the start of an address, which two ends must have in common.
const TERMS: usize = 3;

const NEEDS: Needs = Needs {
    capabilities: FI_MSG | FI_RMA | FI_SEND | FI_RECV | FI_READ | FI_REMOTE_READ,
    order: 0,
    threading: FI_THREAD_DOMAIN,
    progress: FI_PROGRESS_MANUAL,
    registration: FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT,
    purpose: "reliable endpoint between hosts",
};

enum Transmit {
    Send(Route, Frame),
    /// Of the read with this number, and so long.
    Piece(u64, usize),
}

/// A [`Carrier`] on libfabric.
pub struct Fabric {
    nic: ManuallyDrop<Box<dyn Nic>>,
    rules: Rules,
    /// The provider's number for each route.
    peers: Vec<u64>,
    transmits: Operations<Transmit>,
    receives: Operations<Frame>,
    reads: Reads,
    /// The longest piece of a read.
    piece: usize,
    exposures: FxHashMap<u64, Registration>,
    registrar: Registrar,
    stock: Stock,
    entries: [fi_cq_msg_entry; BATCH],
    /// Whether the provider has refused a send since the last rest.
    was_refused: bool,
    /// The dialect and the kind of frame, then the endpoint's name.
    address: Vec<u8>,
    candidate: Candidate,
    description: String,
}

// SAFETY: under `FI_THREAD_DOMAIN` any thread may make the calls, one at a time.
unsafe impl Send for Fabric {}

impl Fabric {
    /// Loads libfabric, and opens the best provider and interface that these wishes allow.
    pub fn open(wishes: &Wishes) -> Result<Self, Error> {
        let mut first_error = None;
        for (candidate, offer) in survey::offers(wishes, &NEEDS)? {
            match Self::open_offer(candidate, offer, wishes) {
                Ok(fabric) => return Ok(fabric),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error.expect("a survey finds something or fails"))
    }

    /// What [`open`](Self::open) would try, the best first.
    pub fn survey(wishes: &Wishes) -> Result<Vec<Candidate>, Error> {
        Ok(survey::offers(wishes, &NEEDS)?.into_iter().map(|(candidate, _)| candidate).collect())
    }

    /// Opens this host's part in what the hosts have agreed on.
    pub fn open_agreed(wishes: &Wishes, agreement: &Agreement) -> Result<Self, Error> {
        let (mut survey, mut offers): (Vec<_>, Vec<_>) =
            survey::offers(wishes, &NEEDS)?.into_iter().unzip();
        let pick = agreement.pick(&survey);
        let Some(place) = survey.iter().position(|candidate| Some(candidate) == pick) else {
            return Err(Error(format!("the job has chosen {agreement}, which this process lacks")));
        };
        Self::open_offer(survey.swap_remove(place), offers.swap_remove(place), wishes)
    }

    /// libfabric's version, as in "1.17".
    pub fn version(wishes: &Wishes) -> Result<String, Error> {
        Ok(library::Library::get(wishes.library.as_deref())?.version())
    }

    fn open_offer(candidate: Candidate, mut offer: Offer, wishes: &Wishes) -> Result<Self, Error> {
        let mut description = format!("{candidate}, libfabric {}", offer.library.version());
        if wishes.strict {
            description += ", strict";
            offer.use_virtual_addresses();
        }
        let dialect = offer.dialect();
        let endpoint = shielded(|| Endpoint::open(offer, 0)).map(Endpoint::with_knocks);
        let endpoint = endpoint.map_err(|error| Error(format!("{error} ({description})")))?;
        let name = endpoint.name().to_vec();
        let nic: Box<dyn Nic> =
            if wishes.strict { Box::new(Strict::new(endpoint)) } else { Box::new(endpoint) };
        let rules = nic.rules();
        let blank = |_| fi_cq_msg_entry { op_context: std::ptr::null_mut(), flags: 0, len: 0 };
        let is_roomy = candidate.is_tcp() && rules.longest >= TCP_FRAME;
        let frame_bytes = if is_roomy { TCP_FRAME } else { Frame::CAPACITY };
        // A frame that is longer than its receiver's would be dropped.
        let address = [&dialect[..], &[is_roomy.into()], &name].concat();
        let mut fabric = Self {
            nic: ManuallyDrop::new(nic),
            rules,
            peers: Vec::new(),
            transmits: Operations::new(rules.transmits.clamp(1, TRANSMITS)),
            receives: Operations::new(rules.receives.clamp(1, RECEIVES)),
            reads: Reads::default(),
            piece: if is_roomy { reads::TCP_PIECE } else { reads::PIECE },
            exposures: FxHashMap::default(),
            registrar: Registrar::new(rules),
            stock: Stock::new(frame_bytes),
            entries: std::array::from_fn(blank),
            was_refused: false,
            address,
            candidate,
            description,
        };
        // A provider may start the thread that watches memory at the first registration.
        shielded(|| fabric.post_receives())?;
        Ok(fabric)
    }

    /// The provider, the interface and libfabric's version, for people.
    pub fn description(&self) -> String {
        self.description.clone()
    }

    /// The provider and the interface in use.
    pub fn candidate(&self) -> &Candidate {
        &self.candidate
    }

    /// The address of the interface in use, if the provider goes by IP.
    pub fn ip(&self) -> Option<IpAddr> {
        self.candidate.ip
    }

    fn post_receives(&mut self) -> Result<(), Error> {
        while let Some(context) = self.receives.next_context() {
            let frame = self.frame()?;
            let bytes = NonNull::slice_from_raw_parts(frame.start(), frame.capacity());
            let descriptor = self.stock.descriptor(&frame).expect("it is from the stock");
            // SAFETY: `receives` keeps the frame and the context until the completion.
            let taken = unsafe { self.nic.receive(Transfer { bytes, descriptor, context }) };
            if taken != Ok(true) {
                self.recycle(frame);
                return taken.map(drop);
            }
            self.receives.begin(frame);
        }
        Ok(())
    }

    /// Sends a frame that is not registered here, by way of one that is.
    #[cold]
    fn try_send_copy(&mut self, to: Route, frame: Frame) -> Result<Option<Frame>, Error> {
        let mut copy = self.frame()?;
        copy.set_len(frame.len());
        copy.bytes_mut().copy_from_slice(frame.bytes());
        let refused = self.try_send(to, copy)?;
        Ok(refused.map(|copy| self.recycle(copy)).map(|()| frame))
    }

    /// Ends an operation, which moved so many bytes or failed.
    #[inline]
    fn complete(
        &mut self,
        context: *mut fi_context2,
        outcome: Result<usize, Error>,
        events: &mut Vec<Event>,
    ) {
        if let Some(mut frame) = self.receives.end(context) {
            // What is too long or breaks off is anybody's, and harms only its sender.
            let Some(len) = outcome.ok().filter(|&len| len <= frame.capacity()) else {
                return self.recycle(frame);
            };
            frame.set_len(len);
            return events.push(Event::Arrived(frame));
        }
        match self.transmits.end(context) {
            Some(Transmit::Send(to, frame)) => {
                self.recycle(frame);
                events.extend(outcome.err().map(|error| Event::Failed(Some(to), error)));
            }
            Some(Transmit::Piece(read, len)) => self.reads.piece_ended(read, len, outcome.err()),
            None => events.extend(outcome.err().map(|error| Event::Failed(None, error))),
        }
    }
}

impl Carrier for Fabric {
    fn address(&self) -> &[u8] {
        &self.address
    }

    fn admit(&mut self, address: &[u8]) -> Result<Route, Error> {
        if address.len() != self.address.len() || address[..TERMS] != self.address[..TERMS] {
            return Err(Error(format!(
                "a peer uses another provider or kind of address or frame than this process ({}); \
                 set the FLINT_FABRIC_ variables alike for both",
                self.description
            )));
        }
        self.peers.push(self.nic.insert(&address[TERMS..])?);
        Ok(Route(self.peers.len() as u32 - 1))
    }

    #[inline]
    fn frame(&mut self) -> Result<Frame, Error> {
        self.stock.take(&mut self.registrar, &mut **self.nic)
    }

    #[inline]
    fn recycle(&mut self, frame: Frame) {
        self.stock.put(&mut self.registrar, &mut **self.nic, frame);
    }

    fn try_send(&mut self, to: Route, frame: Frame) -> Result<Option<Frame>, Error> {
        let peer = self.peers[to.0 as usize];
        let taken = if frame.len() <= self.rules.inject_size {
            self.nic.inject(peer, frame.bytes())
        } else {
            let Some(descriptor) = self.stock.descriptor(&frame) else {
                return self.try_send_copy(to, frame);
            };
            let Some(context) = self.transmits.next_context() else { return Ok(Some(frame)) };
            let bytes = NonNull::slice_from_raw_parts(frame.start(), frame.len());
            // SAFETY: `transmits` keeps the frame and the context until the completion.
            let taken = unsafe { self.nic.send(peer, Transfer { bytes, descriptor, context }) };
            if taken == Ok(true) {
                self.transmits.begin(Transmit::Send(to, frame));
                return Ok(None);
            }
            taken
        };
        if taken == Ok(false) {
            self.was_refused = true;
            return Ok(Some(frame));
        }
        self.recycle(frame);
        taken.map(|_| None)
    }

    fn poll(&mut self, events: &mut Vec<Event>) {
        // Not after the reaping, where it would delay what has arrived.
        if let Err(error) = self.post_receives() {
            events.push(Event::Failed(None, error));
        }
        match self.nic.reap(&mut self.entries) {
            Reaped::Done(count) => {
                for index in 0..count {
                    let fi_cq_msg_entry { op_context, len, .. } = self.entries[index];
                    self.complete(op_context, Ok(len), events);
                }
            }
            Reaped::Failed(context, error) => self.complete(context, Err(error), events),
        }
        if !self.reads.due.is_empty() {
            self.advance_reads(events);
        }
    }

    unsafe fn expose(&mut self, bytes: NonNull<[u8]>) -> Option<Location> {
        if bytes.is_empty() {
            return None;
        }
        let nic = &mut **self.nic;
        // SAFETY: the caller's promise.
        let registration = unsafe { self.registrar.register(nic, bytes, FI_REMOTE_READ) }.ok()?;
        let location = registration.location;
        match self.exposures.entry(location.key) {
            Entry::Vacant(entry) if location.key != FI_KEY_NOTAVAIL => {
                Some(entry.insert(registration).location)
            }
            // A provider with a cache gives one key twice.
            _ => {
                self.registrar.release(nic, registration);
                None
            }
        }
    }

    fn conceal(&mut self, location: Location) {
        if let Some(registration) = self.exposures.remove(&location.key) {
            self.registrar.release(&mut **self.nic, registration);
        }
    }

    unsafe fn read(
        &mut self,
        from: Route,
        source: Location,
        room: NonNull<[u8]>,
        token: u64,
    ) -> bool {
        // SAFETY: the room is ours until the event, and the registration ends before that.
        let registered = unsafe { self.registrar.register_local(&mut **self.nic, room, FI_READ) };
        let Ok(registration) = registered else { return false };
        self.reads.add(from, source, room, registration, token);
        self.start_read();
        true
    }

    fn least_read(&self) -> usize {
        if self.piece == reads::TCP_PIECE { TCP_LEAST_READ } else { Frame::CAPACITY }
    }

    fn rest(&mut self) -> Rest {
        // Nothing need signal that the provider has room again.
        let must_retry = std::mem::take(&mut self.was_refused)
            || self.receives.next_context().is_some()
            || !self.reads.due.is_empty();
        match self.nic.rest() {
            Rest::Until(_) if must_retry => Rest::Briefly,
            rest => rest,
        }
    }
}

impl Drop for Fabric {
    fn drop(&mut self) {
        shielded(|| {
            let (registrar, nic) = (&mut self.registrar, &mut **self.nic);
            nic.halt();
            let exposures = self.exposures.drain().map(|(_, registration)| registration);
            for registration in exposures.chain(self.reads.take_registrations()) {
                registrar.release(nic, registration);
            }
            self.stock.release_all(registrar, nic);
            // SAFETY: its last use. It goes before the frames and contexts that it holds.
            unsafe { ManuallyDrop::drop(&mut self.nic) };
        });
        let sent = self.transmits.drain().filter_map(|transmit| match transmit {
            Transmit::Send(_, frame) => Some(frame),
            Transmit::Piece(..) => None,
        });
        self.stock.free_all(sent.chain(self.receives.drain()));
    }
}
