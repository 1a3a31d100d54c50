//! The part of a channel's match that agrees on the GPUs' direct path. No lane is locked while the
//! driver works.

use flint_transport::port;

use super::{End, Far, Offer, Side};
use crate::device::direct::{Direct, Wish, when_free_to_map};
use crate::envelope::Envelope;
use crate::lane::{Lane, LaneState};

/// How far an end has come towards that path, until its request takes it.
#[derive(Default)]
pub(super) enum Shortcut {
    #[default]
    None,
    /// By a receiver that awaits its sender.
    Wished(Box<Wish>),
    /// That of a sender counts only once the receiver has accepted it.
    Made(Box<Direct>),
}

impl Lane {
    /// Like [`LaneState::open_channel`] for an end that [may go direct](LaneState::may_go_direct).
    pub(crate) fn open_direct_channel(&self, number: u32, wish: Wish) {
        let mut state = self.lock();
        let End { far, side, .. } = state.end_mut(number);
        let (far, pace) = (*far, if let Side::Sending(it) = side { Some(it.pace) } else { None });
        drop(state);
        let made =
            |direct: Option<Direct>| direct.map_or(Shortcut::None, |it| Shortcut::Made(it.into()));
        let (shortcut, card) = match pace {
            _ if far == Far::Null => (made(wish.alone()), None),
            Some(pace) => {
                let (direct, card) = wish.offer(pace).unzip();
                (made(direct), card)
            }
            None => (Shortcut::Wished(wish.into()), None),
        };
        let mut state = self.lock();
        if state.may_go_direct(number) {
            state.end_mut(number).shortcut = shortcut;
            state.open_with(number, card);
        } else {
            // Another thread has begun the match.
            card.into_iter().for_each(|card| card.decline(self.runtime));
        }
    }
}

impl LaneState {
    /// Whether an end has yet to begin its match, and may find the other on this host.
    pub fn may_go_direct(&self, number: u32) -> bool {
        let end = &self.channels.ends[number as usize];
        match (end.far, &end.side) {
            (Far::Null, _) => matches!(end.shortcut, Shortcut::None),
            (Far::Unsought, Side::Sending(_)) => self.runtime.is_near(port::process(end.peer)),
            (far, _) => far == Far::Unsought,
        }
    }

    /// The direct path of an end that has joined, the first time.
    pub fn take_direct(&mut self, number: u32) -> Option<Box<Direct>> {
        let (promised, end) =
            (self.promised_bytes(number), &mut self.channels.ends[number as usize]);
        let Shortcut::Made(mut direct) = std::mem::take(&mut end.shortcut) else { return None };
        let request = &self.slots[end.request?];
        let is_sender = matches!(end.side, Side::Sending(_));
        (direct.status, direct.status.bytes) = (request.status, promised);
        direct.peer = Some(if is_sender { request.rank } else { request.status.source });
        Some(direct)
    }

    /// Joins a receiving end to an offer, once it has answered the offer's card.
    pub(super) fn meet(&mut self, number: u32, message: Envelope, mut offer: Offer) {
        match (std::mem::take(&mut self.end_mut(number).shortcut), offer.card.take()) {
            (Shortcut::Wished(wish), Some(card)) => {
                let lane = self.slots.own_lane();
                when_free_to_map(move || {
                    let direct = wish.accept(&card, offer.bytes);
                    let mut state = lane.lock();
                    // The request may have been freed, but an end that is sought keeps its number.
                    if let (Some(direct), end @ End { request: Some(_), .. }) =
                        (direct, state.end_mut(number))
                    {
                        end.shortcut = Shortcut::Made(direct.into());
                    }
                    state.join(number, message, offer);
                    state.flush_channels();
                    state.ring();
                });
            }
            (_, card) => {
                card.into_iter().for_each(|card| card.decline(self.runtime));
                self.join(number, message, offer);
            }
        }
    }
}
