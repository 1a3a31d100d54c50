//! Registrations, and the stock of registered frames. Only frames stay registered between uses.

use std::hash::{BuildHasher, RandomState};
use std::ptr::{NonNull, null_mut};

use rustc_hash::FxHashSet;

use super::abi::*;
use super::nic::{Nic, Region, Rules};
use crate::{Error, Frame, Location};

/// How many idle frames are kept: 4 MB.
const SPARES: usize = 64;

/// Registered bytes.
pub struct Registration {
    region: Region,
    /// The key that was asked for, which is not the location's if the provider makes keys.
    asked: u64,
    pub location: Location,
    pub descriptor: Any,
}

/// Registers memory as the provider's modes demand.
pub struct Registrar {
    rules: Rules,
    /// Makes keys that a stranger cannot guess.
    secret: RandomState,
    drawn: u64,
    asked: FxHashSet<u64>,
}

impl Registrar {
    pub fn new(rules: Rules) -> Self {
        Self { rules, secret: RandomState::new(), drawn: 0, asked: FxHashSet::default() }
    }

    /// A key that is not in use, and fits the provider's size with a bit to spare.
    fn draw_key(&mut self) -> Result<u64, Error> {
        let size = if self.rules.key_size == 0 { 8 } else { self.rules.key_size.min(8) };
        let mask = u64::MAX >> (65 - 8 * size);
        if self.asked.len() as u64 > mask / 2 {
            return Err(Error("the provider has no more keys for memory".into()));
        }
        loop {
            self.drawn += 1;
            let key = self.secret.hash_one(self.drawn) & mask;
            if self.asked.insert(key) {
                return Ok(key);
            }
        }
    }

    /// # Safety
    /// The bytes stay mapped until [`release`](Self::release).
    pub unsafe fn register(
        &mut self,
        nic: &mut dyn Nic,
        bytes: NonNull<[u8]>,
        access: u64,
    ) -> Result<Registration, Error> {
        let asked = self.draw_key()?;
        // SAFETY: the caller's promise.
        let region = unsafe { nic.register(bytes, access, asked) };
        let region = region.inspect_err(|_| _ = self.asked.remove(&asked))?;
        if self.rules.demands(FI_MR_ENDPOINT)
            && let Err(error) = nic.bind(&region).and_then(|()| nic.enable(&region))
        {
            self.asked.remove(&asked);
            nic.deregister(region);
            return Err(error);
        }
        let address = if self.rules.demands(FI_MR_VIRT_ADDR) { bytes.addr().get() } else { 0 };
        let location = Location { address: address as u64, key: nic.key(&region) };
        Ok(Registration { descriptor: nic.descriptor(&region), region, asked, location })
    }

    /// Registers the local side of an operation, if the provider needs that.
    ///
    /// # Safety
    /// As for [`register`](Self::register).
    pub unsafe fn register_local(
        &mut self,
        nic: &mut dyn Nic,
        bytes: NonNull<[u8]>,
        access: u64,
    ) -> Result<Option<Registration>, Error> {
        let is_needed = self.rules.demands(FI_MR_LOCAL) && !bytes.is_empty();
        // SAFETY: the caller's promise.
        is_needed.then(|| unsafe { self.register(nic, bytes, access) }).transpose()
    }

    pub fn release(&mut self, nic: &mut dyn Nic, registration: Registration) {
        self.asked.remove(&registration.asked);
        nic.deregister(registration.region);
    }
}

pub fn descriptor(registration: &Option<Registration>) -> Any {
    registration.as_ref().map_or(null_mut(), |registration| registration.descriptor)
}

fn place(frame: &Frame) -> usize {
    (frame.cookie & !Frame::REGISTERED).wrapping_sub(1)
}

struct Record {
    start: NonNull<u8>,
    registration: Option<Registration>,
}

/// The frames that a carrier has made. A frame's cookie is one more than the place of its record,
/// with [`Frame::REGISTERED`] if it is.
pub struct Stock {
    frame_bytes: usize,
    records: Vec<Option<Record>>,
    vacant: Vec<usize>,
    spares: Vec<Frame>,
}

impl Stock {
    pub fn new(frame_bytes: usize) -> Self {
        Self { frame_bytes, records: Vec::new(), vacant: Vec::new(), spares: Vec::new() }
    }

    #[inline]
    pub fn take(&mut self, registrar: &mut Registrar, nic: &mut dyn Nic) -> Result<Frame, Error> {
        self.spares.pop().map_or_else(|| self.make(registrar, nic), Ok)
    }

    #[cold]
    fn make(&mut self, registrar: &mut Registrar, nic: &mut dyn Nic) -> Result<Frame, Error> {
        let mut frame = Frame::with_capacity(self.frame_bytes);
        let start = frame.start();
        let bytes = NonNull::slice_from_raw_parts(start, self.frame_bytes);
        // SAFETY: the stock releases a frame's registration before it drops the frame.
        let registration = unsafe { registrar.register_local(nic, bytes, FI_SEND | FI_RECV) }?;
        let place = self.vacant.pop().unwrap_or_else(|| {
            self.records.push(None);
            self.records.len() - 1
        });
        frame.cookie = (place + 1) | if registration.is_some() { Frame::REGISTERED } else { 0 };
        self.records[place] = Some(Record { start, registration });
        Ok(frame)
    }

    /// The descriptor of a frame, or `None` if it is not from this stock.
    #[inline]
    pub fn descriptor(&self, frame: &Frame) -> Option<Any> {
        let record = self.records.get(place(frame))?.as_ref()?;
        (record.start == frame.start()).then(|| descriptor(&record.registration))
    }

    #[inline]
    pub fn put(&mut self, registrar: &mut Registrar, nic: &mut dyn Nic, mut frame: Frame) {
        if self.descriptor(&frame).is_none() {
            return;
        }
        frame.set_len(0);
        if self.spares.len() < SPARES {
            return self.spares.push(frame);
        }
        let place = place(&frame);
        frame.cookie = 0;
        self.vacant.push(place);
        if let Some(registration) = self.records[place].take().and_then(|it| it.registration) {
            registrar.release(nic, registration);
        }
    }

    /// Frees the idle frames and these, after [`release_all`](Self::release_all).
    pub fn free_all(&mut self, others: impl Iterator<Item = Frame>) {
        self.spares.drain(..).chain(others).for_each(|mut frame| frame.cookie = 0);
    }

    /// Ends the registrations of all frames, wherever they are.
    pub fn release_all(&mut self, registrar: &mut Registrar, nic: &mut dyn Nic) {
        for registration in self.records.drain(..).flatten().filter_map(|it| it.registration) {
            registrar.release(nic, registration);
        }
    }
}
