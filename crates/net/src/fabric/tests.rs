//! Two ends in one process, on loopback. `FLINT_FABRIC_LIBRARY` tests another libfabric.

use std::ptr::NonNull;
use std::time::{Duration, Instant};

use super::{Fabric, Wishes};
use crate::{Carrier, Event, Frame, Location, Rest, Route};

/// Skips the test where libfabric is not installed.
macro_rules! need_fabric {
    () => {
        if !flint_test_hosts::require_fabric() {
            return;
        }
    };
}
pub(crate) use need_fabric;

pub fn wishes(provider: &str, strict: bool) -> Wishes {
    let library = std::env::var("FLINT_FABRIC_LIBRARY").ok();
    Wishes { library, provider: Some(provider.into()), strict, loopback: true, interface: None }
}

struct Pair {
    ends: [Fabric; 2],
    events: [Vec<Event>; 2],
    deadline: Instant,
}

const PEER: Route = Route(0);

impl Pair {
    fn new(wishes: &Wishes) -> Self {
        let [mut a, mut b] = [(); 2].map(|()| Fabric::open(wishes).unwrap());
        assert_eq!([a.admit(b.address()), b.admit(a.address())], [Ok(PEER), Ok(PEER)]);
        let deadline = Instant::now() + Duration::from_secs(30);
        Self { ends: [a, b], events: Default::default(), deadline }
    }

    fn poll(&mut self) {
        assert!(Instant::now() < self.deadline, "stuck on {}", self.ends[0].description());
        self.ends.iter_mut().zip(&mut self.events).for_each(|(end, events)| end.poll(events));
    }

    fn send(&mut self, mut frame: Frame) {
        while let Some(refused) = self.ends[0].try_send(PEER, frame).unwrap() {
            frame = refused;
            self.poll();
        }
    }

    fn await_events(&mut self, count: usize) -> Vec<Event> {
        while self.events[1].len() < count {
            self.poll();
        }
        assert!(self.events[0].is_empty());
        std::mem::take(&mut self.events[1])
    }
}

fn pattern(len: usize) -> Vec<u8> {
    (0..len).map(|index| ((index + len) % 251) as u8).collect()
}

/// More frames than any queue holds, all kept by the receiver, some of them not the carrier's own.
fn frames_arrive_once_and_whole(pair: &mut Pair) {
    let mut lens: Vec<_> = (0..300).chain([4096, 20_000, Frame::CAPACITY]).collect();
    for &len in &lens {
        let mut frame = Frame::copy_of(&pattern(len));
        if len % 7 != 0 {
            frame = pair.ends[0].frame().unwrap();
            assert!(frame.is_lent() && frame.is_empty());
            frame.set_len(len);
            frame.bytes_mut().copy_from_slice(&pattern(len));
        }
        pair.send(frame);
    }
    for event in pair.await_events(lens.len()) {
        let Event::Arrived(frame) = event else { panic!("not a frame") };
        assert!(frame.is_lent() && frame.bytes() == pattern(frame.len()));
        lens.remove(lens.iter().position(|&len| len == frame.len()).unwrap());
        pair.ends[1].recycle(frame);
    }
}

fn reads_fill_their_rooms(pair: &mut Pair, longest: usize) {
    let source = pattern(longest + 100);
    // SAFETY: concealed below.
    let location = unsafe { pair.ends[0].expose(NonNull::from(&source[..])) }.unwrap();
    let lens = (0..40).chain([300_000, longest]);
    let mut rooms: Vec<_> = lens.map(|len| vec![0; len]).collect();
    for (token, room) in (0..).zip(&mut rooms) {
        let source = Location { address: location.address + token, ..location };
        // SAFETY: left alone until the events.
        assert!(unsafe { pair.ends[1].read(PEER, source, NonNull::from(&mut room[..]), token) });
    }
    let mut seen = vec![false; rooms.len()];
    for event in pair.await_events(rooms.len()) {
        let Event::Read(token) = event else { panic!("not a read") };
        let (token, room) = (token as usize, &rooms[token as usize]);
        assert!(room[..] == source[token..][..room.len()] && !seen[token]);
        seen[token] = true;
    }
    pair.ends[0].conceal(location);
}

fn carries(provider: &str, strict: bool, longest_read: usize) {
    let mut pair = Pair::new(&wishes(provider, strict));
    frames_arrive_once_and_whole(&mut pair);
    reads_fill_their_rooms(&mut pair, longest_read);
}

#[test]
fn tcp_carries() {
    need_fabric!();
    carries("tcp", false, 17 << 20);
}

#[test]
fn the_carrier_keeps_the_rules_of_hardware() {
    need_fabric!();
    carries("tcp", true, 3 << 20);
    carries("tcp;ofi_rxm", true, 1 << 20);
}

#[test]
fn a_registered_frame_that_is_dropped_keeps_its_memory() {
    need_fabric!();
    let mut fabric = Fabric::open(&wishes("tcp", true)).unwrap();
    let start = fabric.frame().unwrap().start();
    assert!((0..100).all(|_| Frame::with_capacity(Frame::CAPACITY).start() != start));
}

#[test]
fn rxm_carries() {
    need_fabric!();
    carries("tcp;ofi_rxm", false, 1 << 20);
}

#[test]
fn sockets_carries() {
    need_fabric!();
    carries("sockets", false, 1 << 20);
}

#[test]
fn rxd_carries() {
    need_fabric!();
    carries("udp;ofi_rxd", false, 1 << 20);
}

#[test]
fn a_read_of_concealed_memory_fails_and_names_the_route() {
    need_fabric!();
    let mut pair = Pair::new(&wishes("tcp", false));
    let (source, mut room) = ([7u8; 64], [0u8; 64]);
    // SAFETY: both outlive the pair's work.
    unsafe {
        let location = pair.ends[0].expose(NonNull::from(&source[..])).unwrap();
        pair.ends[0].conceal(location);
        assert!(pair.ends[1].read(PEER, location, NonNull::from(&mut room[..]), 0));
    }
    assert!(matches!(pair.await_events(1)[..], [Event::Failed(Some(PEER), _)]));
    assert_eq!(room, [0; 64]);
}

#[test]
fn a_resting_end_is_woken_by_a_frame_and_by_nothing_else() {
    need_fabric!();
    let mut pair = Pair::new(&wishes("tcp", false));
    let is_readable = |fd, milliseconds| {
        let mut entry = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
        // SAFETY: one entry.
        unsafe { libc::poll(&mut entry, 1, milliseconds) == 1 }
    };
    pair.send(Frame::copy_of(b"connect"));
    for _ in 0..3 {
        let Some(Event::Arrived(frame)) = pair.await_events(1).pop() else { panic!("no frame") };
        pair.ends[1].recycle(frame);
        let descriptor = loop {
            pair.poll();
            match pair.ends[1].rest() {
                Rest::Until(descriptor) if !is_readable(descriptor, 20) => break descriptor,
                _ => {}
            }
        };
        assert!(pair.ends[0].try_send(PEER, Frame::copy_of(b"wake")).unwrap().is_none());
        assert!(is_readable(descriptor, 10_000));
    }
}

#[test]
fn what_cannot_be_had_is_named() {
    need_fabric!();
    let error = Fabric::open(&wishes("pigeon", false)).err().unwrap();
    assert!(error.0.contains("with provider pigeon"), "{error}");
    let mut fabric = Fabric::open(&wishes("tcp", false)).unwrap();
    let other = Fabric::open(&wishes("tcp;ofi_rxm", false)).unwrap();
    let short_frames = Fabric::open(&wishes("tcp", true)).unwrap();
    for address in [other.address(), short_frames.address(), &[], &other.address()[..5]] {
        assert!(fabric.admit(address).unwrap_err().0.contains("another provider"));
    }
}
