//! Jobs of two hosts in one process, over a carrier that refuses and shuffles frames.

use std::sync::Arc;

use flint_net::{Event, Route};

use super::*;
use crate::tests::scramble;
use crate::{CHUNK, Endpoint, Haste, Header, Roster};

const SECRET: Secret = Secret { job: 7, key: 0x1234_5678_9abc_def1 };

/// The frames on their way to each of two ends.
type Air = Arc<Mutex<[Vec<Vec<u8>>; 2]>>;

struct Erratic {
    air: Air,
    address: [u8; 1],
    draws: u64,
}

impl Erratic {
    fn draw(&mut self, bound: usize) -> usize {
        self.draws += 1;
        scramble(self.draws) as usize % bound
    }
}

impl Carrier for Erratic {
    fn address(&self) -> &[u8] {
        &self.address
    }

    fn admit(&mut self, address: &[u8]) -> Result<Route, Error> {
        Ok(Route(address[0].into()))
    }

    fn frame(&mut self) -> Result<Frame, Error> {
        Ok(Frame::with_capacity(Frame::CAPACITY))
    }

    fn recycle(&mut self, _: Frame) {}

    fn try_send(&mut self, to: Route, frame: Frame) -> Result<Option<Frame>, Error> {
        let is_refused = self.draw(4) == 0;
        if !is_refused {
            self.air.lock().unwrap()[to.0 as usize].push(frame.bytes().to_vec());
        }
        Ok(is_refused.then_some(frame))
    }

    fn poll(&mut self, events: &mut Vec<Event>) {
        let place = self.draw(4);
        let own = &mut self.air.lock().unwrap()[usize::from(self.address[0])];
        if !own.is_empty() {
            events.push(Event::Arrived(Frame::copy_of(&own.remove(place.min(own.len() - 1)))));
        }
    }

    unsafe fn expose(&mut self, _: NonNull<[u8]>) -> Option<Location> {
        None
    }

    fn conceal(&mut self, _: Location) {}

    unsafe fn read(&mut self, _: Route, _: Location, _: NonNull<[u8]>, _: u64) -> bool {
        false
    }

    fn rest(&mut self) -> Rest {
        Rest::Briefly
    }
}

struct Host {
    network: &'static Network,
    endpoint: Endpoint<()>,
    peer: u32,
}

/// Only the first knows the other's card.
fn two_hosts() -> ([Host; 2], Air) {
    let air = Air::default();
    let hosts = [0, 1].map(|rank| {
        let arena = Arena::create(rank, Roster::from_iter([rank == 0, rank == 1])).unwrap().0;
        let arena = &*Box::leak(Box::new(arena));
        let (secret, directory, summon) = (SECRET, (|_| Ok(None)) as Directory, (|| ()) as fn());
        let charter = Charter { secret, job_size: 2, credit_slack: 1000, directory, summon };
        let network = arena.open_network(charter);
        let carrier = Erratic { air: air.clone(), address: [rank as u8], draws: rank.into() };
        network.add_carrier(Medium::Fabric, Box::new(carrier));
        Host { network, endpoint: Endpoint::open(arena, 0), peer: 1 - rank }
    });
    assert_eq!(hosts[0].network.admit(&hosts[1].network.card()), Ok(1));
    (hosts, air)
}

fn payload(number: u64) -> Vec<u8> {
    let len = scramble(number) as usize % [17, 70, 17, 1100, CHUNK + 1][number as usize % 5];
    (0..len).map(|index| (number as usize + index) as u8).collect()
}

impl Host {
    fn send(&mut self, number: u64) -> bool {
        let (header, bytes) =
            (Header { kind: number as u8, word: 7, long: number }, payload(number));
        let link = &mut self.endpoint.peers.get(self.peer).link;
        link.try_send(header, bytes.len(), |room| _ = room.write_copy_of_slice(&bytes))
    }

    fn far(&mut self) -> &mut crate::Far {
        self.endpoint.peers.get(self.peer).link.far().unwrap()
    }

    fn take(&mut self) -> Option<(Header, Vec<u8>)> {
        (self.endpoint.peers.start_poll() > 0).then_some(())?;
        let record = self.endpoint.peers.get(self.peer).link.peek()?;
        let taken = (record.header(), record.payload().to_vec());
        record.consume(&mut self.endpoint.pool);
        Some(taken)
    }

    fn receive(&mut self) -> Option<u64> {
        self.network.poll();
        let (header, bytes) = self.take()?;
        assert_eq!((header.kind, bytes), (header.long as u8, payload(header.long)));
        Some(header.long)
    }
}

fn run_out(hosts: &[Host; 2]) {
    (0..20_000).for_each(|turn| _ = hosts[turn % 2].network.poll());
}

#[test]
fn records_come_whole_and_in_order_though_frames_do_not() {
    const RECORDS: u64 = 4000;
    let (mut hosts, _air) = two_hosts();
    let (mut sent, mut received) = ([0; 2], [0; 2]);
    for turn in (0..1_000_000).map(scramble) {
        let side = turn as usize % 2;
        if turn % 5 < 2 {
            hosts[side].far().set_corked(true);
            for _ in 0..turn % 7 {
                sent[side] += u64::from(sent[side] < RECORDS && hosts[side].send(sent[side]));
            }
            hosts[side].far().set_corked(false);
        } else if let Some(number) = hosts[side].receive() {
            assert_eq!(number, received[side]);
            received[side] += 1;
        }
    }
    assert_eq!(received, [RECORDS; 2]);
}

#[test]
fn a_lane_that_is_not_polled_keeps_only_a_window() {
    let (mut hosts, _air) = two_hosts();
    let mut sent = 0;
    for _ in 0..20_000 {
        sent += u64::from(hosts[0].send(sent));
        hosts.iter().for_each(|host| _ = host.network.poll());
    }
    let kept = hosts[1].network.traffic()[1];
    assert!((1 << 20..3 << 20).contains(&kept), "{kept} bytes");
    hosts[0].far().hasten(Haste::Urgent);
    assert!(hosts[0].send(sent));
    run_out(&hosts);
    assert!(hosts[1].network.has_urgent_mail(0));
    assert!((0..=sent).all(|number| hosts[1].receive() == Some(number)));
    assert!(!hosts[1].network.has_urgent_mail(0));
    run_out(&hosts);
    assert_eq!(hosts[0].receive(), None);
    assert!(hosts[0].send(0));
}

#[test]
fn delivery_is_confirmed_only_when_all_has_arrived() {
    let (mut hosts, air) = two_hosts();
    assert!((0..5).all(|number| hosts[0].send(number)));
    (0..100).for_each(|_| _ = hosts[0].network.poll());
    let late = air.lock().unwrap()[1].remove(2);
    hosts[0].network.seek_confirmation(|_| true, false);
    run_out(&hosts);
    assert!(!hosts[0].network.is_confirmed(|_| true));
    air.lock().unwrap()[1].push(late);
    run_out(&hosts);
    assert!(hosts[0].network.is_confirmed(|_| true));
}

#[test]
fn nobody_waits_for_a_process_that_has_left() {
    let (mut hosts, _air) = two_hosts();
    assert!(hosts[0].send(0));
    run_out(&hosts);
    hosts[1].network.seek_confirmation(|_| true, true);
    run_out(&hosts);
    assert!(hosts[0].send(1));
    assert!(hosts[0].network.is_confirmed(|_| true));
}

#[test]
fn delivery_is_confirmed_after_any_number_of_frames() {
    for count in [1 << 31, u32::MAX - 1] {
        let (mut hosts, _air) = two_hosts();
        hosts[0].network.lock().contact(1).sent = count;
        hosts[1].network.lock().contact(0).arrived = count;
        assert!((0..5).all(|number| hosts[0].send(number)));
        hosts[0].network.seek_confirmation(|_| true, false);
        assert!(!hosts[0].network.is_confirmed(|_| true));
        run_out(&hosts);
        assert!(hosts[0].network.is_confirmed(|_| true), "{count}");
    }
}

#[test]
fn a_farewell_stays_void_when_the_count_wraps() {
    let (mut hosts, _air) = two_hosts();
    assert!(hosts[0].send(0));
    hosts[0].network.seek_confirmation(|_| true, true);
    assert!(hosts[0].send(1));
    run_out(&hosts);
    hosts[1].network.lock().contact(0).arrived += 1 << 31;
    assert!(!hosts[1].network.is_gone(0));
}

#[test]
fn a_process_that_has_come_back_is_waited_for() {
    let (mut hosts, _air) = two_hosts();
    assert!(hosts[0].send(0));
    run_out(&hosts);
    hosts.iter().for_each(|host| host.network.seek_confirmation(|_| true, true));
    run_out(&hosts);
    assert_eq!(hosts[1].network.take_back_farewells(|_| true), [0]);
    hosts[1].network.seek_confirmation(|_| true, false);
    assert!(!hosts[1].network.is_confirmed(|_| true));
    run_out(&hosts);
    assert!(hosts[1].network.is_confirmed(|_| true));

    assert!(hosts[0].send(1));
    hosts[0].network.seek_confirmation(|_| true, true);
    (0..100).for_each(|_| _ = hosts[0].network.poll());
    assert!(!hosts[0].network.is_confirmed(|_| true));
    run_out(&hosts);
    assert!(hosts[0].network.is_confirmed(|_| true));
}

#[test]
fn damaged_frames_are_dropped_or_stay_within_their_bytes() {
    let (mut hosts, air) = two_hosts();
    hosts[0].far().set_corked(true);
    assert!((0..4).all(|number| hosts[0].send(number)));
    hosts[0].far().set_corked(false);
    (0..100).for_each(|_| _ = hosts[0].network.poll());
    let originals = std::mem::take(&mut air.lock().unwrap()[1]);
    let (mut records, mut without_key) = (0, 0);
    for seed in 0..30_000 {
        let mut draws = (8 * seed..).map(|it| scramble(it) as usize);
        let mut draw = |bound: usize| draws.next().unwrap() % bound;
        let mut frame = originals[draw(originals.len())].clone();
        let place = draw(frame.len().min(160));
        frame[place] ^= 1 << draw(8);
        // The next in sequence, so that a sound frame is read.
        frame[20..24].copy_from_slice(&hosts[1].far().next_arrival().to_ne_bytes());
        frame.truncate([frame.len(), draw(frame.len())][draw(2)]);
        let before = hosts[1].network.traffic()[1];
        air.lock().unwrap()[1].push(frame.clone());
        hosts[1].network.poll();
        let taken = Vec::from_iter(std::iter::from_fn(|| hosts[1].take()));
        assert!(taken.iter().map(|(_, bytes)| 16 + bytes.len()).sum::<usize>() <= frame.len());
        records += taken.len();
        if place < size_of_val(&SECRET.key) {
            assert_eq!((taken.len(), hosts[1].network.traffic()[1]), (0, before));
            without_key += 1;
        }
    }
    assert!(records > 1000 && without_key > 1000, "{records} {without_key}");
}

#[test]
fn a_card_of_another_version_or_with_damage_is_refused() {
    let (hosts, _air) = two_hosts();
    let mut card = hosts[1].network.card();
    assert!(hosts[0].network.admit(&card[..card.len() - 1]).unwrap_err().0.contains("damaged"));
    card[0] += 1;
    let refusal = hosts[0].network.admit(&card).unwrap_err().0;
    assert!(refusal.contains(&format!("has version {}", WIRE_VERSION + 1)), "{refusal}");
}

#[test]
fn a_long_letter_comes_whole_and_only_other_frames_are_counted() {
    let (mut hosts, _air) = two_hosts();
    let letter = Vec::from_iter((0..200_000).map(|index| scramble(index) as u8));
    hosts[0].network.send_letter(1, &letter);
    assert!(hosts[0].send(1));
    let counts = |host: &Host| (host.network.ledger().sent, host.network.ledger().arrived);
    assert_eq!(hosts.each_ref().map(counts), [(1, 0), (0, 0)]);
    run_out(&hosts);
    assert_eq!(hosts.each_ref().map(counts), [(1, 0), (0, 1)]);
    assert_eq!(hosts[1].network.take_letter(), Some((0, letter)));
    assert_eq!(hosts[1].network.take_letter(), None);
}
