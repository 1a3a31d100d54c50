//! What a lane knows of deaths and revocations, and which operations that ends.
//!
//! An operation that has not matched ends at once. One that has matched a living peer runs to its
//! end, so nobody reads a buffer that its owner has been given back.
//!
//! A sender may know of a fault before its receiver, whose next receive must not get a later message
//! in the place of an offer that has ended. So the offer stays, *void*, and strands that receive.
//!
//! The shortcuts of small messages do not ask about faults. From its first fault on, a lane closes
//! them instead: no link is clear, and the unexpected queue never looks empty.
#![forbid(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use flint_transport::{Header, port};
use rustc_hash::{FxHashMap, FxHashSet};

use super::operation::{Operation, Owner, Phase};
use super::{LaneState, Slot, wire};
use crate::context::Origin;
use crate::envelope::Envelope;
use crate::fault::{self, Cause};
use crate::{ContextId, Error, ErrorClass, Group, Result};

#[derive(Default)]
pub(crate) struct Faults {
    /// Processes, in the same order on all lanes.
    dead: Vec<u32>,
    /// The numbers of contexts, like the keys of the next.
    revoked: FxHashSet<u64>,
    /// How many of `dead` a wildcard receive disregards.
    acknowledged: FxHashMap<u64, usize>,
    /// The hidden contexts on which a death has ended all collectives.
    pub(crate) silenced: FxHashSet<u64>,
    /// The receives that have matched void offers, and wait for the news of why.
    stranded: Vec<Slot>,
}

impl Faults {
    pub fn is_revoked(&self, context: u64) -> bool {
        self.revoked.contains(&ContextId(context).number())
    }

    pub(super) fn is_dead(&self, port: u32) -> bool {
        port.cast_signed() >= 0 && self.dead.contains(&port::process(port))
    }

    /// The dead members of a group, in the order of their deaths.
    pub fn dead_in(&self, group: &Group) -> impl Iterator<Item = u32> {
        self.dead.iter().copied().filter(|&process| group.contains(process))
    }

    /// Those that a context has not acknowledged.
    pub fn unacknowledged_in(&self, context: u64, group: &Group) -> impl Iterator<Item = u32> {
        let known = self.acknowledged.get(&ContextId(context).number()).copied().unwrap_or(0);
        self.dead.iter().copied().skip(known).filter(|&process| group.contains(process))
    }

    /// Why no message on a context is of use any more. Where all members work on one call, the death
    /// of any ends it for all, or some would wait for those that have given up.
    pub fn end_of(&self, context: u64, origin: &Origin) -> Option<Cause> {
        if self.is_revoked(context) {
            return Some(Cause::Revocation);
        }
        let id = ContextId(context);
        let is_joint = id.is_hidden() && id != ContextId::MAIL
            || id == ContextId::MEETING
            || origin.is_joint.load(Relaxed);
        is_joint.then(|| self.dead_in(origin.group()).next().map(Cause::Death)).flatten()
    }

    /// The death that may keep a peer or a wildcard from ever answering.
    pub(super) fn silence_of(&self, envelope: Envelope, origin: &Origin) -> Option<Cause> {
        let dead = match envelope.process {
            Envelope::ANY_PROCESS if envelope.context == ContextId::MAIL.0 => None,
            Envelope::ANY_PROCESS => {
                self.unacknowledged_in(envelope.context, origin.group()).next()
            }
            peer => self.is_dead(peer).then(|| port::process(peer)),
        };
        dead.map(Cause::Death)
    }

    fn cause_for(&self, operation: &Operation) -> Option<Cause> {
        let (envelope, origin) = (operation.envelope, operation.origin());
        self.end_of(envelope.context, origin).or_else(|| self.silence_of(envelope, origin))
    }
}

impl LaneState {
    /// Present from the first death or revocation on.
    #[inline(always)]
    pub fn faults(&self) -> Option<&Faults> {
        self.faults.as_deref()
    }

    pub fn faults_mut(&mut self) -> &mut Faults {
        if self.faults.is_none() {
            fault::note_that_it_has_happened();
            self.unexpected.never_look_empty();
            for port in Vec::from_iter(self.endpoint.peers.ports()) {
                self.endpoint.peers.get(port).state.outbound.close_shortcut();
            }
        }
        self.faults.get_or_insert_default()
    }

    #[inline(always)]
    pub(super) fn is_dead(&self, port: u32) -> bool {
        self.faults().is_some_and(|faults| faults.is_dead(port))
    }

    /// Fails if a member of the group is dead.
    #[inline(always)]
    pub fn require_living(&self, group: &Group) -> Result<()> {
        let dead = self.faults().and_then(|faults| faults.dead_in(group).next());
        dead.map_or(Ok(()), |process| Err(Cause::Death(process).into()))
    }

    /// Gives what `look` finds among the unexpected messages, or why nothing may ever come.
    #[inline(always)]
    pub fn look_unless_hopeless<T>(
        &mut self,
        (pattern, origin): (Envelope, &Origin),
        look: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(faults) = self.faults() else { return look(self) };
        if let Some(cause) = faults.end_of(pattern.context, origin) {
            return Err(cause.into());
        }
        let silence = faults.silence_of(pattern, origin);
        match (look(self)?, silence) {
            (None, Some(cause)) => Err(cause.into()),
            (found, _) => Ok(found),
        }
    }

    /// Completes an operation that has not started, as a failure, if it cannot succeed. Says whether
    /// it did.
    #[inline(always)]
    pub(super) fn refuse_if_hopeless(&mut self, slot: Slot) -> bool {
        self.faults.is_some() && self.refuse(slot)
    }

    #[cold]
    fn refuse(&mut self, slot: Slot) -> bool {
        let Some(cause) = self.cause_for(slot) else { return false };
        self.slots[slot].phase = Phase::Complete;
        self.slots[slot].mark_ended_by(cause);
        true
    }

    fn cause_for(&self, slot: Slot) -> Option<Cause> {
        self.faults()?.cause_for(&self.slots[slot])
    }

    /// Starts a receive on a lane that has faults.
    #[cold]
    pub(super) fn start_wary_receive(&mut self, slot: Slot, pattern: Envelope) {
        let origin = self.slots[slot].origin();
        let has_ended = self.faults().and_then(|it| it.end_of(pattern.context, origin)).is_some();
        if !has_ended && let Some((message, arrival)) = self.claim(pattern) {
            return self.deliver(slot, message, arrival);
        }
        self.post(slot, pattern);
        self.review_receive(slot);
    }

    /// Ends or suspends a posted receive, or lets a suspended one go on.
    fn review_receive(&mut self, slot: Slot) {
        let Some(cause) = self.cause_for(slot) else {
            return self.slots[slot].phase = Phase::Posted;
        };
        let Operation { envelope, owner, .. } = self.slots[slot];
        let origin = self.slots[slot].origin();
        // A queue, or a face whose waits give buffers back, cannot go on with a request.
        let may_stay = owner != Owner::Call
            && origin.stream.is_none()
            && !crate::components::is_strict()
            && envelope.process == Envelope::ANY_PROCESS
            && self.faults().and_then(|it| it.end_of(envelope.context, origin)).is_none();
        if may_stay {
            self.slots[slot].phase = Phase::Suspended;
        } else {
            self.withdraw_receive(slot);
            self.fail_receive(slot, cause);
        }
    }

    /// What a wait for a suspended receive gives.
    #[cold]
    pub fn suspension(&self, slot: Slot) -> Error {
        let cause = self.cause_for(slot).map(Error::from).expect("an acknowledgement ends it");
        let message = format!("{cause}; the wildcard receive waits until that is acknowledged");
        self.blame(slot, Error::new(ErrorClass::ProcFailedPending, message))
    }

    pub(super) fn fail_receive(&mut self, slot: Slot, cause: Cause) {
        self.slots[slot].mark_ended_by(cause);
        self.slots.complete_receive(slot);
    }

    fn review_send(&mut self, slot: Slot) {
        let Some(cause) = self.cause_for(slot).filter(|_| !self.slots[slot].has_failed()) else {
            return;
        };
        self.slots[slot].mark_ended_by(cause);
        let Operation { phase, ticket, envelope, id, .. } = self.slots[slot];
        if phase == Phase::Offered && ticket.is_none() {
            self.recall_offer(envelope.process, id);
        } else if self.void_send(slot) {
            self.complete_send(slot);
        }
    }

    /// Like [`withdraw_send`](Self::withdraw_send), but an offer keeps its place.
    fn void_send(&mut self, slot: Slot) -> bool {
        let Operation { phase, envelope, id, .. } = self.slots[slot];
        // A meeting's message carries its label, and its receiver may be in another meeting by now.
        if phase != Phase::Offered || envelope.context == ContextId::MEETING.0 {
            return self.withdraw_send(slot);
        }
        if self.is_far(envelope.process) {
            let request = Header { kind: wire::WITHDRAW, word: id, long: wire::VOID };
            self.send_reply(envelope.process, request);
            return false;
        }
        self.slots[slot].ticket.take_if(|ticket| ticket.void()).is_some()
    }

    /// Fails a receive that has matched a void offer, once this lane knows what its sender knew. If
    /// it failed sooner, a collective or a window would go on from it.
    #[cold]
    pub(super) fn strand(&mut self, slot: Slot) {
        match self.cause_for(slot) {
            Some(cause) => self.fail_receive(slot, cause),
            None => self.faults_mut().stranded.push(slot),
        }
    }

    /// Ends all that the faults have made hopeless. No poll comes between the parts, so no
    /// collective or window goes on from a transfer that has failed.
    fn review(&mut self) {
        self.break_teams();
        for slot in Vec::from_iter(self.slots.all()) {
            match self.slots[slot].phase {
                Phase::Posted | Phase::Suspended => self.review_receive(slot),
                Phase::Queued | Phase::Offered => self.review_send(slot),
                _ => {}
            }
        }
        std::mem::take(&mut self.faults_mut().stranded).into_iter().for_each(|it| self.strand(it));
        self.break_channels();
        self.break_windows();
        self.discard_hopeless_messages();
        self.ring();
        self.runtime.doorbell().ring();
    }

    /// Drops the unexpected messages that no receive can take any more.
    pub(super) fn discard_hopeless_messages(&mut self) {
        let Some(faults) = self.faults.as_deref() else { return };
        let is_silenced = |context| faults.silenced.contains(&ContextId(context).unstamped().0.0);
        let is_hopeless = |context| faults.is_revoked(context) || is_silenced(context);
        // A sender that cannot withdraw its offer recalls it.
        let dropped = self.unexpected.extract(|message, arrival| {
            is_hopeless(message.context)
                && arrival.offer().is_none_or(|(offer, _)| offer.ticket.is_some())
        });
        dropped.into_iter().for_each(|(message, arrival)| self.discard(message.process, arrival));
    }

    /// Revokes contexts on this lane, and says whether that is news.
    pub fn revoke(&mut self, numbers: Range<u64>) -> bool {
        let revoked = &mut self.faults_mut().revoked;
        let is_news = numbers.fold(false, |is_news, number| revoked.insert(number) | is_news);
        if is_news {
            self.review();
        }
        is_news
    }

    /// Has the wildcard receives of contexts disregard the deaths up to that of `process`.
    pub fn acknowledge(&mut self, numbers: Range<u64>, process: u32) {
        let count = fault::dead().iter().position(|&it| it == process).map_or(0, |place| place + 1);
        for number in numbers {
            let known = self.faults_mut().acknowledged.entry(number).or_default();
            *known = count.max(*known);
        }
        self.review();
    }

    /// Notes a death, and stops reading from that process. Gives the ports of its links.
    pub(super) fn note_death(&mut self, process: u32) -> Vec<u32> {
        self.faults_mut().dead.push(process);
        self.endpoint.peers.bury(process)
    }

    /// Takes in what a dead process has left, and ends all that waits for it.
    pub fn bury(&mut self, process: u32) {
        if self.is_dead(process) {
            return;
        }
        self.poll_thoroughly();
        for port in Vec::from_iter(self.endpoint.peers.ports()) {
            while port::process(port) == process && self.receive_from(port) {}
        }
        for port in self.note_death(process) {
            self.end_inflow(port);
            self.end_outflow(port);
        }
        self.review();
        self.relay_revocations_of(process);
        self.advance_agreements();
    }

    fn end_inflow(&mut self, port: u32) {
        let flow = &mut self.endpoint.peers.get(port).state;
        for slot in flow.inbound.end(&mut self.endpoint.pool) {
            self.fail_receive(slot, Cause::Death(port::process(port)));
        }
        // Whole messages can still be received, but must not overtake one that is lost.
        let mut has_gap = false;
        let dropped = self.unexpected.extract(|message, arrival| {
            has_gap |= message.process == port && arrival.offer().is_some();
            has_gap && message.process == port
        });
        dropped.into_iter().for_each(|(_, arrival)| self.discard(port, arrival));
    }

    fn end_outflow(&mut self, port: u32) {
        let (mut sends, holds) = self.endpoint.peers.get(port).state.outbound.end();
        (0..holds).for_each(|_| self.let_go());
        let is_offered = |it: &Operation| it.phase == Phase::Offered && it.envelope.process == port;
        sends.extend(self.slots.all().filter(|&slot| is_offered(&self.slots[slot])));
        for slot in sends {
            self.slots[slot].mark_ended_by(Cause::Death(port::process(port)));
            self.complete_send(slot);
        }
    }
}
