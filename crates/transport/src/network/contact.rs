//! What this process knows of one far process, over all lanes.
#![forbid(unsafe_code)]

use std::collections::{BTreeMap, VecDeque};

use flint_net::{Carrier, Error, Frame, Route};

use super::card::{Card, Medium};
use super::head::{Head, Kind, lead};

/// With so many frames waiting for the carrier, links send no more.
const CONGESTED: usize = 16;

/// The carriers, at the indices of their media.
#[derive(Default)]
pub(super) struct Carriers([Option<Box<dyn Carrier>>; 2]);

#[derive(Default)]
pub(super) struct Contact {
    pub card: Option<Card>,
    pub way: Option<(Medium, Route)>,
    /// Frames that the carrier has not taken yet. The lent ones are of this contact's carrier.
    pub waiting: VecDeque<Frame>,
    /// Whether it has been sent this process's card.
    pub is_introduced: bool,
    /// Counts frames of records, like the next two.
    pub sent: u32,
    pub confirmed: u32,
    pub arrived: u32,
    /// What it was asked last, and the counts then.
    pub asked: Option<(Kind, u32, u32)>,
    /// The count of arrivals at which it wants an answer.
    pub question: Option<u32>,
    /// The count of arrivals at which it needs nothing more.
    pub farewell: Option<u32>,
    /// It has yet to confirm a `Return`, which it needs even if it has left.
    pub is_recalled: bool,
    /// The count of arrivals when the job last met. With no more since, it may have exited.
    pub met_at: Option<u32>,
    pub reads: usize,
    /// By medium: the bytes that have left, and those that have arrived or been read.
    pub traffic: [[u64; 2]; 2],
    /// The carrier has lost something for it, and so nothing more is sent.
    pub is_lost: bool,
    /// It has died in a job that goes on, so its loss is no fault.
    pub is_buried: bool,
    /// For a process of another job: how many connections make its loss a fault.
    pub ties: u32,
    /// The last sign that it has denied.
    pub denied: Option<u32>,
    /// What has come of its next letter.
    pub pages: BTreeMap<u32, Vec<u8>>,
}

impl Carriers {
    pub fn add(&mut self, medium: Medium, carrier: Box<dyn Carrier>) {
        self.0[medium as usize].get_or_insert(carrier);
    }

    pub fn has(&self, medium: Medium) -> bool {
        self.0[medium as usize].is_some()
    }

    pub fn get(&mut self, medium: Medium) -> &mut dyn Carrier {
        self.0[medium as usize].as_deref_mut().expect("a carrier is never closed")
    }

    pub fn media(&self) -> impl Iterator<Item = Medium> + use<> {
        [Medium::Local, Medium::Fabric].map(|it| self.has(it).then_some(it)).into_iter().flatten()
    }

    pub fn recycle(&mut self, medium: Medium, frame: Frame) {
        if frame.is_lent() {
            self.get(medium).recycle(frame);
        }
    }

    /// The first way to a card's owner that works.
    fn admit(&mut self, card: &Card) -> Result<(Medium, Route), Error> {
        let mut failure = Error("it has no network in common with this process".into());
        for medium in self.media() {
            for (_, address) in card.addresses.iter().filter(|(it, _)| *it == medium) {
                match self.get(medium).admit(address) {
                    Ok(route) => return Ok((medium, route)),
                    Err(error) => failure = error,
                }
            }
        }
        Err(failure)
    }
}

impl Contact {
    pub fn is_congested(&self) -> bool {
        self.waiting.len() >= CONGESTED
    }

    pub fn has_left(&self) -> bool {
        self.farewell.is_some_and(|count| lead(self.arrived, count) == 0)
    }

    /// Whether it may still need something that is on its way.
    pub fn is_owed(&self) -> bool {
        self.sent != self.confirmed && (self.is_recalled || !self.has_left())
    }

    /// Whether this process need not wait for it.
    pub fn is_settled(&self) -> bool {
        let may_be_gone = self.has_left() || self.met_at == Some(self.arrived);
        self.is_lost || !self.is_owed() && (self.waiting.is_empty() || may_be_gone)
    }

    /// What `asked` is after a question of this kind.
    pub fn asking(&self, kind: Kind) -> Option<(Kind, u32, u32)> {
        Some((kind, self.sent, if kind == Kind::Farewell { self.arrived } else { 0 }))
    }

    /// Takes in an answer. The last one may be any number of frames ago, so `lead` does not serve.
    pub fn confirm(&mut self, count: u32) {
        if self.sent.wrapping_sub(count) < self.sent.wrapping_sub(self.confirmed) {
            self.confirmed = count;
        }
        self.is_recalled &= self.confirmed != self.sent;
    }

    /// Finds the way, if the card is known.
    pub fn find_way(&mut self, carriers: &mut Carriers) -> Result<Option<(Medium, Route)>, Error> {
        if let (None, Some(card)) = (self.way, &self.card) {
            self.way = Some(carriers.admit(card)?);
        }
        Ok(self.way)
    }

    /// An empty frame, from the carrier if that is known.
    pub fn frame(&self, carriers: &mut Carriers) -> Result<Frame, Error> {
        match self.way {
            Some((medium, _)) => carriers.get(medium).frame(),
            None => Ok(Frame::with_capacity(Frame::CAPACITY)),
        }
    }

    /// Gives the carrier as many of the waiting frames as it takes.
    pub fn send_waiting(&mut self, carriers: &mut Carriers) -> Result<(), Error> {
        let Some((medium, route)) = self.find_way(carriers)? else { return Ok(()) };
        let (carrier, key) = (carriers.get(medium), self.card.as_ref().map_or(0, |it| it.key));
        while let Some(mut frame) = self.waiting.pop_front() {
            if !frame.is_lent() {
                let own = std::mem::replace(&mut frame, carrier.frame()?);
                frame.set_len(own.len());
                frame.bytes_mut().copy_from_slice(own.bytes());
            }
            Head::write_key(key, frame.bytes_mut());
            let len = frame.len() as u64;
            if let Some(refused) = carrier.try_send(route, frame)? {
                self.waiting.push_front(refused);
                break;
            }
            self.traffic[medium as usize][0] += len;
        }
        Ok(())
    }

    pub fn drop_waiting(&mut self, carriers: &mut Carriers) {
        for frame in self.waiting.drain(..) {
            self.way
                .into_iter()
                .zip([frame])
                .for_each(|((it, _), frame)| carriers.recycle(it, frame));
        }
    }
}
