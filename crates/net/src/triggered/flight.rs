//! One run of a program, and the slots that it takes.

use std::ptr::NonNull;
use std::sync::Arc;

use super::deferred::{Deferred, Setting};
use super::program::Program;
use crate::Error;
use crate::fabric::abi::*;
use crate::fabric::endpoint::{Endpoint, Object, call};
use crate::fabric::library::{check, failure};
use crate::fabric::memory::Registration;

/// A counter only rises, so a stage counts from what it held when the flight took it.
pub struct Counter {
    pub object: Object<fid_cntr>,
    pub base: u64,
}

/// The provider's places for work that has not fired. To exceed them can hang a network card.
pub struct Slots {
    pub budget: usize,
    pub taken: usize,
    /// The most that were ever taken.
    pub peak: usize,
}

pub struct Flight {
    pub program: Arc<Program>,
    pub block: NonNull<[u8]>,
    pub registration: Option<Registration>,
    pub tag: u64,
    /// One for each stage.
    pub counters: Vec<Counter>,
    /// One for each work.
    requests: Box<[Deferred]>,
    /// So many works are with the provider.
    queued: usize,
    /// So many stages are known to be reached.
    reached: usize,
    /// For each stage, how many slots wait for it.
    slots: Vec<usize>,
}

impl Flight {
    pub fn new(program: Arc<Program>, block: NonNull<[u8]>, tag: u64) -> Self {
        Self {
            requests: program.works.iter().map(|_| Deferred::blank()).collect(),
            slots: vec![0; program.thresholds.len()],
            program,
            block,
            registration: None,
            tag,
            counters: Vec::new(),
            queued: 0,
            reached: 0,
        }
    }

    fn threshold(&self, stage: usize) -> u64 {
        self.counters[stage].base + self.program.thresholds[stage]
    }

    pub fn is_over(&self) -> bool {
        self.reached == self.counters.len()
    }

    pub fn raise(&self, stage: usize, by: u64) -> Result<(), Error> {
        // SAFETY: it is open.
        check("fi_cntr_add", unsafe { call!(self.counters[stage].object, ops.add(by)) })
    }

    /// Notes the stages that have been reached, and frees the slots of the works that they fired.
    pub fn observe(&mut self, slots: &mut Slots) -> Result<(), Error> {
        while let Some(counter) = self.counters.get(self.reached) {
            // SAFETY: it is open. Errors fire works too, so they are read second.
            let (count, errors) = unsafe {
                (call!(counter.object, ops.read()), call!(counter.object, ops.readerr()))
            };
            if errors > 0 {
                return Err(failure("deferred work", libc::EIO as isize));
            }
            if count < self.threshold(self.reached) {
                break;
            }
            slots.taken -= self.slots[self.reached];
            self.reached += 1;
        }
        Ok(())
    }

    /// Gives the provider as many works as there are slots for. A work that fires at once needs
    /// none, so a flight ends whatever the others hold.
    pub fn queue(
        &mut self,
        endpoint: &Endpoint,
        setting: &Setting<'_>,
        slots: &mut Slots,
    ) -> Result<(), Error> {
        while let Some(work) = self.program.works.get(self.queued) {
            let awaited = work.after.filter(|&stage| stage >= self.reached);
            if awaited.is_some() && slots.taken == slots.budget {
                break;
            }
            let counter = |stage: usize| self.counters[stage].object.raw();
            let trigger =
                (counter(work.after.unwrap_or(0)), work.after.map_or(0, |it| self.threshold(it)));
            // SAFETY: the request, the counters and the block stay until the last stage is reached.
            let code = unsafe {
                let request = &self.requests[self.queued];
                let request = request.fill(&work.action, trigger, counter(work.raises), setting);
                endpoint.domain.control(FI_QUEUE_WORK, request)
            };
            if code == -FI_EAGAIN || code == -FI_ENOSPC {
                break;
            }
            check("FI_QUEUE_WORK", code)?;
            self.queued += 1;
            if let Some(stage) = awaited {
                self.slots[stage] += 1;
                slots.taken += 1;
                slots.peak = slots.peak.max(slots.taken);
            }
        }
        Ok(())
    }

    /// The counters of a flight that is over, ready for the next.
    pub fn take_counters(&mut self) -> impl Iterator<Item = Counter> {
        let counters = self.counters.drain(..).zip(&self.program.thresholds);
        counters.map(|(counter, threshold)| Counter { base: counter.base + threshold, ..counter })
    }
}
