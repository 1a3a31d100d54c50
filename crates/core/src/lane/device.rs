//! The operations of a lane whose device buffers need copies.
//!
//! Such an operation is *listed*, which makes callbacks due, so every wait and test advances its
//! copies after unlocking the lane. When nobody does, the [`mover`] thread does.
#![forbid(unsafe_code)]

mod mover;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use flint_transport::port;

pub(super) use self::mover::Traffic;
use super::operation::{Owner, Phase, Role};
use super::wire::{self, Offer};
use super::{Lane, LaneState, Slot, Slots};
use crate::Buffer;
use crate::device::{DeviceData, PIECE, Sequel};

/// After this long, a send whose copy is stuck leaves as an offer, so that later sends can follow:
/// the copy may be behind a stream that waits for one of them.
const STUCK: Duration = Duration::from_secs(1);

impl Slots {
    fn device(&self, slot: Slot) -> Arc<DeviceData> {
        self[slot].buffer.shared_device().expect("the buffer is on a device")
    }

    #[inline(always)]
    pub(super) fn attend_if_on_device(&mut self, slot: Slot) {
        if self[slot].buffer.is_on_device() {
            self.attend(slot);
        }
    }

    /// Lists an operation that has a device buffer, if that needs anything.
    #[cold]
    fn attend(&mut self, slot: Slot) {
        let data = self.device(slot);
        let mut transit = data.transit();
        let is_needed = !transit.is_quiet() || !matches!(transit.sequel, Sequel::Nothing);
        if is_needed && !std::mem::replace(&mut transit.is_listed, true) {
            drop(transit);
            self.listed.push((slot, data));
            if self.listed.len() == 1 {
                let lane = self.own_lane();
                lane.signs.callbacks_due.store(true, Relaxed);
                lane.traffic.begin(lane.runtime);
                lane.bell.ring();
            }
        }
    }

    /// Keeps an operation from completing until its copies are done. Says whether it must.
    #[cold]
    pub(crate) fn hold_back(&mut self, slot: Slot) -> bool {
        let must_wait = !self.device(slot).transit().wind_up();
        if must_wait {
            let is_message = matches!(self[slot].role, Role::Send(_) | Role::Receive);
            self[slot].phase = if is_message { Phase::Matched } else { Phase::Running };
            self.attend(slot);
        }
        must_wait
    }

    /// How far a range of a send's buffer can be read now; the rest is on its way. `None` if it
    /// never will be.
    #[inline(always)]
    pub(super) fn readable_end(&mut self, slot: Slot, range: Range<usize>) -> Option<usize> {
        if self[slot].buffer.is_on_device() { self.fetch(slot, range) } else { Some(range.end) }
    }

    #[cold]
    fn fetch(&mut self, slot: Slot, range: Range<usize>) -> Option<usize> {
        let data = self.device(slot);
        let mut transit = data.transit();
        transit.fetch_ahead(range.clone());
        let end = (!transit.has_failed()).then(|| transit.readable_end(range.start).min(range.end));
        drop(transit);
        self.attend(slot);
        end
    }

    /// Whether a queued send from a device may leave, which needs its data or its export. A send that
    /// has failed leaves as a lost one.
    #[cold]
    pub(super) fn may_leave(&mut self, slot: Slot, is_far: bool, holds_up_others: bool) -> bool {
        let (data, bytes) = (self.device(slot), self[slot].buffer.bytes());
        let is_ready = if bytes > wire::ALWAYS_EAGER && !is_far && data.is_exportable() {
            let is_known = data.transit().seek_export().is_some();
            self.attend(slot);
            is_known
        } else {
            bytes > PIECE || self.fetch(slot, 0..bytes) == Some(bytes)
        };
        let mut transit = data.transit();
        if transit.has_failed() {
            self[slot].mark_failed();
            return true;
        }
        is_ready
            || holds_up_others && transit.since.get_or_insert_with(Instant::now).elapsed() > STUCK
    }

    /// Gives a collective's request the carrier of its images.
    pub(crate) fn give_images(&mut self, slot: Slot, carrier: Buffer) {
        self[slot].buffer = carrier;
        if self[slot].phase == Phase::Complete {
            self.complete(slot);
        }
    }

    /// Has a persistent collective start once its images are loaded.
    #[cold]
    pub(crate) fn load_before_start(&mut self, slot: Slot) {
        let data = self.device(slot);
        data.transit().load_images();
        data.transit().sequel = Sequel::StartCollective;
        self.attend(slot);
    }
}

impl LaneState {
    /// Has a receive on a device take an offer's data straight from its sender's, if it can.
    pub(super) fn try_import(&mut self, slot: Slot, process: u32, offer: &Offer) -> bool {
        let buffer = &self.slots[slot].buffer;
        let Some((export, data)) = offer.export.zip(buffer.device()) else { return false };
        let owner = Some(port::process(process)).filter(|&owner| owner != self.runtime.process());
        let mut transit = data.transit();
        transit.import(owner, export, offer.bytes.min(buffer.bytes()));
        transit.sequel = Sequel::Answer(process, Box::new(*offer));
        drop(transit);
        self.slots.attend(slot);
        true
    }

    /// Lets the listed operations whose copies are done go on. Says whether there were any.
    fn resume_listed(&mut self) -> bool {
        let is_quiet = |(_, data): &mut (Slot, Arc<DeviceData>)| data.transit().is_quiet();
        let quiet = Vec::from_iter(self.slots.listed.extract_if(.., is_quiet));
        for (slot, data) in &quiet {
            let mut transit = data.transit();
            transit.is_listed = false;
            let (sequel, has_failed) = (std::mem::take(&mut transit.sequel), transit.has_failed());
            let is_refused = transit.is_refused;
            drop(transit);
            match sequel {
                Sequel::Nothing => {}
                Sequel::Answer(process, offer) if is_refused => {
                    self.answer(*slot, process, &Offer { export: None, ..*offer }, 0);
                }
                Sequel::Answer(process, offer) => {
                    self.reply(process, wire::DONE, &offer);
                    self.land(*slot, data, has_failed);
                }
                Sequel::StartCollective if !has_failed => self.run_collective(*slot),
                Sequel::StartCollective | Sequel::Complete => self.land(*slot, data, has_failed),
            }
        }
        !quiet.is_empty()
    }

    fn land(&mut self, slot: Slot, data: &DeviceData, has_failed: bool) {
        data.transit().land();
        if has_failed {
            self.slots[slot].mark_failed();
        }
        match self.slots[slot].role {
            Role::Send(_) => self.complete_send(slot),
            Role::Receive => self.slots.complete_receive(slot),
            Role::Collective | Role::Channel => self.slots.complete(slot),
        }
    }
}

impl Lane {
    /// Advances the copies of the listed operations, and says whether any moved.
    #[cold]
    pub(crate) fn advance_copies(&self) -> bool {
        if !self.traffic.is_busy() || !flint_gpu::is_allowed_on_this_thread() {
            return false;
        }
        self.traffic.count_turn();
        let state = self.lock();
        let is_orphan = |slot| {
            let operation = &state.slots[slot];
            operation.owner == Owner::Nobody && operation.role == Role::Receive
        };
        let listed = state.slots.listed.iter().map(|(slot, data)| (data.clone(), is_orphan(*slot)));
        let listed = Vec::from_iter(listed);
        drop(state);
        let mut moved = false;
        for (data, is_orphan) in listed {
            moved |= data.advance();
            // A later message is all that tells the application of a freed receive's end.
            if is_orphan {
                data.wait_until_quiet();
            }
        }
        let mut state = self.lock();
        moved |= state.resume_listed();
        if moved {
            state.poll();
            state.ring();
        }
        if state.slots.listed.is_empty() {
            self.traffic.end();
        }
        moved
    }

    /// Does what is due with no lane locked. A wait goes on polling for as long as anything is.
    #[cold]
    pub(super) fn do_due_work(&self) {
        let moved = self.advance_copies();
        self.call_back();
        if !moved && self.traffic.is_busy() {
            std::thread::yield_now();
        }
    }
}
