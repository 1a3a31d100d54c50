//! All that the network's lock guards: it sorts arriving frames by lane, and keeps those that
//! cannot leave yet.
#![forbid(unsafe_code)]

use flint_net::{Error, Event, Frame};
use rustc_hash::{FxHashMap, FxHashSet};

use super::card::{Card, Medium};
use super::contact::{Carriers, Contact};
use super::head::{Head, Kind, lead};
use super::{Fault, Mail, Network, Parcel};
use crate::port::{self, PROCESSES};

/// While lanes hold so many of the carriers' frames, short ones are copied out.
const MOST_LENT: usize = 32;

#[derive(Default)]
pub(super) struct Hub {
    pub carriers: Carriers,
    pub contacts: FxHashMap<u32, Contact>,
    /// The processes whose contacts have frames waiting.
    pub backed_up: Vec<u32>,
    /// The names of other jobs' processes, in the order of their numbers.
    pub strangers: Vec<u64>,
    numbers: FxHashMap<u64, u32>,
    /// By lane.
    pub mail: Vec<Vec<Mail>>,
    /// The lane, the port and the caller's token of each read, by the carrier's token.
    pub reads: FxHashMap<u64, (usize, u32, u32)>,
    pub last_token: u64,
    pub fault: Option<Fault>,
    /// The bytes that have left and arrived.
    pub traffic: [u64; 2],
    /// The frames that a ledger counts, likewise.
    pub frames: [u64; 2],
    pub letters: Vec<(u32, Vec<u8>)>,
    pub signs: FxHashSet<u32>,
    lent: usize,
    events: Vec<Event>,
}

impl Hub {
    pub fn contact(&mut self, process: u32) -> &mut Contact {
        self.contacts.entry(process).or_default()
    }

    pub fn own_card(&mut self, network: &Network) -> Card {
        let media = self.carriers.media();
        let address = |medium| (medium, self.carriers.get(medium).address().to_vec());
        let addresses = media.map(address).collect();
        Card { name: network.name, key: network.secret.key, addresses }
    }

    /// This process's number for a name. `None` beyond the limits.
    pub fn number(&mut self, network: &Network, name: u64) -> Option<u32> {
        if let Some(rank) = network.secret.rank(name) {
            return Some(rank).filter(|&rank| rank < network.job_size);
        }
        if !self.numbers.contains_key(&name) {
            let number = network.job_size + self.strangers.len() as u32;
            self.numbers.insert(name, Some(number).filter(|&number| number < PROCESSES)?);
            self.strangers.push(name);
        }
        self.numbers.get(&name).copied()
    }

    /// Asks the directory for a card that is not known.
    pub fn look_up(&mut self, network: &Network, process: u32) -> Result<&mut Contact, Error> {
        let contact = self.contact(process);
        if contact.card.is_none() && process < network.job_size {
            contact.card = (network.directory)(process)?.map(|it| Card::decode(&it)).transpose()?;
        }
        Ok(contact)
    }

    /// Sends a frame that has room for this head, now or as soon as the carrier takes it.
    pub fn send(&mut self, network: &Network, process: u32, head: Head, mut frame: Frame) {
        Head { sender: network.name, ..head }.write(frame.bytes_mut());
        self.traffic[0] += frame.len() as u64;
        self.frames[0] += u64::from(head.kind.is_traffic());
        let contact = self.contact(process);
        contact.sent = contact.sent.wrapping_add(head.kind.is_counted().into());
        let was_clear = contact.waiting.is_empty();
        contact.waiting.push_back(frame);
        if !std::mem::replace(&mut contact.is_introduced, true) {
            let mut card = vec![0; Head::LEN];
            Head { sender: network.name, kind: Kind::Card, ..Head::default() }.write(&mut card);
            card.extend(self.own_card(network).encode());
            self.contact(process).waiting.push_front(Frame::copy_of(&card));
        }
        if was_clear && !self.send_waiting(network, process) {
            self.backed_up.push(process);
            (network.summon)();
        }
    }

    /// Sends a frame that is only a head.
    pub fn tell(&mut self, network: &Network, process: u32, head: Head) {
        self.send(network, process, head, Frame::copy_of(&[0; Head::LEN]));
    }

    /// Says whether no frame waits any more.
    fn send_waiting(&mut self, network: &Network, process: u32) -> bool {
        let found = self.look_up(network, process).map(drop);
        let contact = self.contacts.get_mut(&process).expect("just looked up");
        if contact.is_lost {
            contact.drop_waiting(&mut self.carriers);
        } else if let Err(cause) = found.and_then(|()| contact.send_waiting(&mut self.carriers)) {
            self.lose(network, process, cause);
        }
        self.contact(process).waiting.is_empty()
    }

    /// Gives a contact up, which is a fault unless both sides are done with each other.
    pub fn lose(&mut self, network: &Network, process: u32, cause: Error) {
        let contact = self.contacts.entry(process).or_default();
        contact.is_lost = true;
        contact.drop_waiting(&mut self.carriers);
        let is_needed = match process < network.job_size {
            true => contact.is_owed() && !contact.is_buried,
            false => contact.ties > 0 && !contact.has_left(),
        };
        if is_needed || contact.reads > 0 {
            self.fail(network, Some(process), cause);
        }
        network.bells().ring();
    }

    pub fn fail(&mut self, network: &Network, process: Option<u32>, cause: Error) {
        self.fault.get_or_insert(Fault { process, cause });
        (network.summon)();
    }

    /// Advances the carriers, and says whether anything happened. The `polling` lane needs no flag.
    pub fn poll(&mut self, network: &Network, polling: Option<usize>) -> bool {
        let (mut events, mut moved) = (std::mem::take(&mut self.events), false);
        for medium in self.carriers.media() {
            self.carriers.get(medium).poll(&mut events);
            for event in events.drain(..) {
                moved = true;
                if let Some((lane, mail)) = self.handle(network, medium, event) {
                    self.mail.resize_with(self.mail.len().max(lane + 1), Vec::new);
                    self.mail[lane].push(mail);
                    if polling != Some(lane) {
                        network.flag_mail(lane);
                    }
                    network.bells().lane(lane).ring();
                }
            }
        }
        self.events = events;
        moved | (!self.backed_up.is_empty() && self.retry(network))
    }

    #[cold]
    fn retry(&mut self, network: &Network) -> bool {
        let (mut backed_up, mut moved) = (std::mem::take(&mut self.backed_up), false);
        backed_up.retain(|&process| {
            let before = self.contact(process).waiting.len();
            self.send_waiting(network, process);
            let after = self.contact(process).waiting.len();
            moved |= after < before;
            after > 0
        });
        self.backed_up = backed_up;
        if moved {
            // A sleeper may be waiting for the room.
            network.bells().ring();
        }
        moved
    }

    fn handle(&mut self, network: &Network, medium: Medium, event: Event) -> Option<(usize, Mail)> {
        match event {
            Event::Arrived(frame) => return self.sort(network, medium, frame),
            Event::Read(token) => {
                let (lane, port, token) = self.reads.remove(&token)?;
                self.contact(port::process(port)).reads -= 1;
                return Some((lane, Mail::Read { port, token }));
            }
            Event::Failed(None, cause) => self.fail(network, None, cause),
            Event::Failed(Some(route), cause) => {
                let mut contacts = self.contacts.iter();
                let (&process, _) = contacts.find(|(_, it)| it.way == Some((medium, route)))?;
                self.lose(network, process, cause);
            }
        }
        None
    }

    fn sort(&mut self, network: &Network, medium: Medium, frame: Frame) -> Option<(usize, Mail)> {
        let sender = Head::of_sound(frame.bytes(), network.secret.key).and_then(|head| {
            let process = self.number(network, head.sender).filter(|&it| !network.arena.has(it))?;
            self.contact(process).traffic[medium as usize][1] += frame.len() as u64;
            self.note(network, process, head, &frame.bytes()[Head::LEN..]);
            Some((head, process))
        });
        let is_mail =
            |(head, _): &(Head, u32)| head.kind.has_records() || head.kind == Kind::Receipt;
        let Some((head, process)) = sender.filter(is_mail) else {
            self.carriers.recycle(medium, frame);
            return None;
        };
        let frame = if self.lent >= MOST_LENT && frame.len() < frame.capacity() / 4 {
            let copy = Frame::copy_of(frame.bytes());
            self.carriers.recycle(medium, frame);
            copy
        } else {
            frame
        };
        self.lent += usize::from(frame.is_lent());
        network.count_urgent(head, 1);
        let port = port::new(head.to_lane, process, head.from_lane);
        Some((head.to_lane, Mail::Frame { port, parcel: Parcel { head, medium, frame } }))
    }

    /// Takes in what a frame says about its sender as a whole.
    fn note(&mut self, network: &Network, process: u32, head: Head, body: &[u8]) {
        self.traffic[1] += (Head::LEN + body.len()) as u64;
        self.frames[1] += u64::from(head.kind.is_traffic());
        let contact = self.contact(process);
        match head.kind {
            Kind::Records | Kind::UrgentRecords | Kind::Return => {
                contact.arrived = contact.arrived.wrapping_add(1)
            }
            Kind::Receipt => {}
            Kind::Card if contact.way.is_some() => {}
            Kind::Card => {
                let card = Card::decode(body).ok().filter(|card| card.name == head.sender);
                contact.card = card.or(contact.card.take());
            }
            Kind::Question | Kind::Farewell => {
                let latest = contact.question.filter(|&it| lead(it, head.sequence) > 0);
                contact.question = latest.or(Some(head.sequence));
                if head.kind == Kind::Farewell {
                    contact.farewell = Some(head.sequence);
                    network.bells().ring();
                }
            }
            Kind::Inquiry => return self.answer_inquiry(network, process, head.sequence),
            Kind::Letter => return self.file_page(network, process, head, body),
            Kind::Denial => {
                contact.denied = Some(head.sequence);
                network.bells().ring();
            }
            Kind::Answer => {
                contact.confirm(head.sequence);
                network.bells().ring();
            }
        }
        let sequence = contact.arrived;
        // A farewell that is void would hold again when the count wraps.
        contact.farewell.take_if(|count| lead(sequence, *count) > 0);
        if contact.question.take_if(|count| lead(*count, sequence) == 0).is_some() {
            self.tell(network, process, Head { kind: Kind::Answer, sequence, ..Head::default() });
        }
    }

    pub fn recycle(&mut self, network: &Network, Parcel { head, medium, frame }: Parcel) {
        network.count_urgent(head, -1);
        self.lent -= usize::from(frame.is_lent());
        self.carriers.recycle(medium, frame);
    }
}
