//! Programs that a provider runs by itself, as libfabric's deferred work.
//!
//! Data travels in tagged messages, so peers need no keys of each other. A program copies and
//! combines by writing to its own endpoint, at a place of its own choosing in the order of works.

mod deferred;
mod flight;
mod program;
#[cfg(test)]
mod tests;

use std::ffi::c_int;
use std::mem::{ManuallyDrop, zeroed};
use std::ptr::{NonNull, null_mut};
use std::sync::Arc;

use self::deferred::Setting;
use self::flight::{Counter, Flight, Slots};
pub use self::program::{Action, Arithmetic, Element, Operator, Program, Work};
use crate::fabric::abi::*;
use crate::fabric::endpoint::{Endpoint, Object, call};
use crate::fabric::library::shielded;
use crate::fabric::memory::Registrar;
use crate::fabric::nic::{Nic, Reaped};
use crate::fabric::offer::{Needs, Offer};
use crate::fabric::survey;
use crate::{Candidate, Error, Route, Wishes};

const NEEDS: Needs = Needs {
    capabilities: FI_TAGGED | FI_DIRECTED_RECV | FI_RMA | FI_ATOMIC | FI_TRIGGER,
    order: FI_ORDER_SAS,
    threading: FI_THREAD_SAFE,
    progress: FI_PROGRESS_UNSPEC,
    registration: FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT,
    purpose: "triggered operations",
};

/// An endpoint that runs [`Program`]s. Each run is a **flight**.
///
/// Deferred work cannot be cancelled. So after a failure, or if it is dropped with flights under
/// way, it leaks all that the provider may still touch.
pub struct Triggers {
    open: ManuallyDrop<Open>,
    registrar: Registrar,
    peers: Vec<u64>,
    me: u64,
    slots: Slots,
    candidate: Candidate,
    failure: Option<Error>,
}

/// The fields close in their order.
struct Open {
    /// With their tokens.
    flights: Vec<(u64, Flight)>,
    idle_counters: Vec<Counter>,
    endpoint: Endpoint,
}

// SAFETY: the provider is asked for `FI_THREAD_SAFE`.
unsafe impl Send for Triggers {}

impl Triggers {
    /// How many bits a flight's tag may have. With a message's number that is 48, as on cxi.
    pub const TAG_BITS: u32 = 40;

    /// Opens the best provider that has deferred work. At most `slots` works will wait in it.
    pub fn open(wishes: &Wishes, slots: usize) -> Result<Self, Error> {
        let (candidate, offer) = best_offer(wishes)?;
        let mut endpoint = shielded(|| Endpoint::open(offer, FI_SELECTIVE_COMPLETION))?;
        let name = endpoint.name().to_vec();
        let me = endpoint.insert(&name)?;
        let mut triggers = Self {
            registrar: Registrar::new(endpoint.rules()),
            open: ManuallyDrop::new(Open {
                flights: Vec::new(),
                idle_counters: Vec::new(),
                endpoint,
            }),
            peers: Vec::new(),
            me,
            slots: Slots { budget: slots, taken: 0, peak: 0 },
            candidate,
            failure: None,
        };
        triggers.rehearse()?;
        Ok(triggers)
    }

    /// What [`open`](Self::open) would use.
    pub fn survey(wishes: &Wishes) -> Result<Candidate, Error> {
        Ok(best_offer(wishes)?.0)
    }

    /// Some providers offer `FI_TRIGGER`, but have only its older form.
    fn rehearse(&mut self) -> Result<(), Error> {
        let work = Work { after: Some(0), action: Action::Nothing, raises: 1 };
        let program = Arc::new(Program { thresholds: vec![1, 1], works: vec![work] });
        // SAFETY: it has no block.
        unsafe { self.prepare(program, NonNull::from(&[][..]), 0, 0) }?;
        self.trigger(0)?;
        let start = std::time::Instant::now();
        while !self.open.flights.is_empty() {
            self.poll(&mut Vec::new())?;
            if start.elapsed().as_secs() >= 5 {
                return Err(Error(format!("deferred work does not fire on {}", self.candidate)));
            }
        }
        Ok(())
    }

    /// The provider and the interface in use.
    pub fn candidate(&self) -> &Candidate {
        &self.candidate
    }

    /// What a peer needs to reach this end.
    pub fn address(&self) -> &[u8] {
        self.open.endpoint.name()
    }

    /// The route to another end. Both must have admitted each other before either sends.
    pub fn admit(&mut self, address: &[u8]) -> Result<Route, Error> {
        if address.len() != self.address().len() {
            return Err(Error(format!("a peer uses another provider than {}", self.candidate)));
        }
        let is_own = address == self.address();
        self.peers.push(if is_own { self.me } else { self.open.endpoint.insert(address)? });
        Ok(Route(self.peers.len() as u32 - 1))
    }

    /// The longest message.
    pub fn longest(&self) -> usize {
        self.open.endpoint.rules().longest
    }

    /// How many elements one [`Action::Combine`] may have, which is 0 if the provider cannot do it.
    pub fn most_elements(&self, Arithmetic(operator, element): Arithmetic) -> usize {
        let (ep, mut count) = (self.open.endpoint.ep(), 0);
        // SAFETY: the endpoint has atomics.
        let code = unsafe {
            call!(ep, atomic.writevalid(element as c_int, operator as c_int, &mut count))
        };
        if code == 0 { count } else { 0 }
    }

    /// The most works that have ever waited in the provider.
    pub fn peak_slots(&self) -> usize {
        self.slots.peak
    }

    /// Hands the provider a flight, which waits for [`trigger`](Self::trigger). Flights that
    /// exchange messages have one `tag`. No other flight under way has this `token`.
    ///
    /// # Safety
    /// The block is the flight's until a poll gives its token: for ever, if anything fails.
    pub unsafe fn prepare(
        &mut self,
        program: Arc<Program>,
        block: NonNull<[u8]>,
        tag: u64,
        token: u64,
    ) -> Result<(), Error> {
        assert_eq!(tag >> Self::TAG_BITS, 0);
        self.guard(|this| {
            let mut flight = Flight::new(program, block, tag);
            let stages = flight.program.thresholds.iter();
            flight.counters = stages.map(|_| this.counter()).collect::<Result<_, _>>()?;
            let is_local =
                |it: &Work| matches!(it.action, Action::Copy { .. } | Action::Combine { .. });
            if flight.program.works.iter().any(is_local) {
                let (nic, access) = (&mut this.open.endpoint, FI_WRITE | FI_REMOTE_WRITE);
                // SAFETY: the caller's promise.
                flight.registration = Some(unsafe { this.registrar.register(nic, block, access) }?);
            }
            this.open.flights.push((token, flight));
            this.queue(this.open.flights.len() - 1)
        })
    }

    /// Raises the first stage of a prepared flight, once.
    pub fn trigger(&mut self, token: u64) -> Result<(), Error> {
        self.guard(|this| {
            let place = this.open.flights.iter().rposition(|(it, _)| *it == token);
            this.open.flights[place.expect("it is prepared")].1.raise(0, 1)
        })
    }

    /// Appends the tokens of the flights that have ended, and queues works that had found no slot.
    /// A failure is that of every flight, for good.
    pub fn poll(&mut self, ended: &mut Vec<u64>) -> Result<(), Error> {
        self.guard(|this| {
            // SAFETY: numbers and a raw pointer.
            let mut entries: [fi_cq_msg_entry; 8] = unsafe { zeroed() };
            if let Reaped::Failed(_, error) = this.open.endpoint.reap(&mut entries) {
                return Err(error);
            }
            let Open { flights, idle_counters, endpoint } = &mut *this.open;
            flights.iter_mut().try_for_each(|(_, flight)| flight.observe(&mut this.slots))?;
            for (token, mut flight) in flights.extract_if(.., |(_, flight)| flight.is_over()) {
                idle_counters.extend(flight.take_counters());
                flight.registration.into_iter().for_each(|it| this.registrar.release(endpoint, it));
                ended.push(token);
            }
            (0..flights.len()).try_for_each(|place| this.queue(place))
        })
    }

    fn guard(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        if self.failure.is_none() {
            self.failure = work(self).err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn counter(&mut self) -> Result<Counter, Error> {
        if let Some(counter) = self.open.idle_counters.pop() {
            return Ok(counter);
        }
        // SAFETY: zero is every attribute's default.
        let object = Object::open("fi_cntr_open", |it| unsafe {
            call!(self.open.endpoint.domain, ops.cntr_open(&mut zeroed(), it, null_mut()))
        })?;
        Ok(Counter { object, base: 0 })
    }

    fn queue(&mut self, place: usize) -> Result<(), Error> {
        let Open { flights, endpoint, .. } = &mut *self.open;
        let flight = &mut flights[place].1;
        let setting = Setting {
            ep: endpoint.ep().raw(),
            peers: &self.peers,
            me: self.me,
            block: flight.block,
            location: flight.registration.as_ref().map(|it| it.location),
            tag: flight.tag,
        };
        flight.queue(endpoint, &setting, &mut self.slots)
    }
}

fn best_offer(wishes: &Wishes) -> Result<(Candidate, Offer), Error> {
    // This saves loading libfabric.
    if survey::leaves_only_tcp(wishes) {
        return Err(Error("no network card here has triggered operations".into()));
    }
    Ok(survey::offers(wishes, &NEEDS)?.swap_remove(0))
}

impl Drop for Triggers {
    fn drop(&mut self) {
        if self.open.flights.is_empty() {
            shielded(|| {
                // The provider's thread may not have left the counter that ended the last flight.
                self.open.endpoint.close();
                // SAFETY: its last use.
                unsafe { ManuallyDrop::drop(&mut self.open) };
            });
        }
    }
}
