//! Endpoints of several ranks in one process, each with its own mapping.

use std::os::fd::AsFd;

use crate::port::{self, LANES};
use crate::stock::{COMMON_SHARES, Share, Size};
use crate::{Arena, CHUNK, Endpoint, Header};

pub fn arenas(ranks: u32, present: u32) -> Vec<&'static Arena> {
    let (first, file) = Arena::create(0, ranks).unwrap();
    let others = (1..present).map(|rank| Arena::join(file.as_fd(), rank, ranks).unwrap());
    std::iter::once(first).chain(others).map(|arena| &*Box::leak(Box::new(arena))).collect()
}

fn job(ranks: u32, present: u32) -> Vec<Endpoint<()>> {
    arenas(ranks, present).into_iter().map(|arena| Endpoint::open(arena, 0)).collect()
}

pub fn scramble(number: u64) -> u64 {
    let mixed = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 16
}

/// Mostly short, and full of bytes that would pass for a stamp.
fn payload(number: u64) -> Vec<u8> {
    let len = scramble(number) as usize % [17, 17, 70, 600, 17, 1100, 5000][number as usize % 7];
    let len = if number.is_multiple_of(101) { CHUNK - len } else { len };
    (0..len).map(|index| (number as usize + index) as u8 | 1).collect()
}

fn send(endpoint: &mut Endpoint<()>, to: u32, number: u64) -> bool {
    let (header, bytes) = (Header { kind: number as u8, word: 7, long: number }, payload(number));
    let link = &mut endpoint.peers.get(to).link;
    if bytes.len() <= link.longest_inline() && !number.is_multiple_of(5) {
        link.try_send(header, bytes.len(), |room| _ = room.write_copy_of_slice(&bytes))
    } else {
        link.try_send_chunk(&mut endpoint.pool, header, bytes.len(), |room, _| {
            _ = room.write_copy_of_slice(&bytes)
        })
    }
}

/// The sender and number of a record from any watched peer.
fn receive(endpoint: &mut Endpoint<()>) -> Option<(u32, u64)> {
    (0..endpoint.peers.start_poll()).find_map(|index| {
        let rank = endpoint.peers.watched(index);
        let record = endpoint.peers.get(rank).link.peek()?;
        let number = record.header().long;
        assert_eq!(record.header(), Header { kind: number as u8, word: 7, long: number });
        assert_eq!(record.payload(), payload(number));
        record.consume(&mut endpoint.pool);
        Some((rank, number))
    })
}

#[test]
fn two_threads_see_each_others_records_whole_and_in_order() {
    const RECORDS: u64 = 40_000;
    for ranks in [2, 256] {
        std::thread::scope(|scope| {
            for (rank, mut endpoint) in (0..).zip(job(ranks, 2)) {
                scope.spawn(move || {
                    let (mut sent, mut received, mut round) = (0, 0, u64::from(rank));
                    while sent < RECORDS || received < RECORDS {
                        round += 2;
                        let before = sent + received;
                        for _ in 0..scramble(round) % [2, 3, 300][round as usize % 3] {
                            sent +=
                                u64::from(sent < RECORDS && send(&mut endpoint, 1 - rank, sent));
                        }
                        for _ in 0..scramble(!round >> 1) % [300, 2, 3][round as usize % 3] {
                            let Some(record) = receive(&mut endpoint) else { break };
                            assert_eq!(record, (1 - rank, received));
                            received += 1;
                        }
                        if sent + received == before {
                            std::thread::yield_now();
                        }
                    }
                });
            }
        });
    }
}

#[test]
fn a_full_link_refuses_and_an_emptied_one_accepts() {
    let mut endpoints = job(256, 2);
    let mut next = 0;
    for _ in 0..200 {
        let first = next;
        while send(&mut endpoints[0], 1, next) {
            next += 1;
        }
        assert!(next > first);
        (first..next).for_each(|number| assert_eq!(receive(&mut endpoints[1]), Some((0, number))));
        assert_eq!(receive(&mut endpoints[1]), None);
    }
}

#[test]
fn silent_peers_are_not_polled_until_they_speak() {
    let mut endpoints = job(20, 20);
    for number in 0..3 {
        (0..20).for_each(|rank| assert!(send(&mut endpoints[rank], 5, number)));
        let mut heard: Vec<_> = std::iter::from_fn(|| receive(&mut endpoints[5])).collect();
        heard.sort_unstable();
        assert_eq!(heard, (0..20).map(|rank| (rank, number)).collect::<Vec<_>>());
        (0..3000).for_each(|_| assert_eq!(receive(&mut endpoints[5]), None));
        assert_eq!(endpoints[5].peers.start_poll(), 0);
    }
}

#[test]
fn a_ticket_is_taken_or_withdrawn_and_dies_when_retired() {
    let mut endpoints = job(2, 2);
    let withdrawn = endpoints[0].tickets.issue();
    let stale = endpoints[1].tickets.find(endpoints[0].tickets.name(withdrawn));
    assert!(stale.is_offered() && withdrawn.withdraw());
    endpoints[0].tickets.retire(withdrawn);

    let sender = endpoints[0].tickets.issue();
    let receiver = endpoints[1].tickets.find(endpoints[0].tickets.name(sender));
    assert!(!stale.is_offered() && !stale.take());
    assert!(receiver.take() && !sender.withdraw());
    assert_eq!((receiver.start_turn(), sender.start_turn()), (Some(0), None));
    assert!(receiver.end_turn(100));
    assert_eq!(sender.start_turn(), Some(100));
    endpoints[0].tickets.retire(sender);
    assert_eq!(receiver.start_turn(), None);
}

#[test]
fn a_void_ticket_still_matches_and_allows_no_copy() {
    let tickets = &mut job(2, 2)[0].tickets;
    let (void, taken) = (tickets.issue(), tickets.issue());
    assert!(void.void() && !void.withdraw());
    assert!(void.is_offered() && void.take() && void.is_void() && void.start_turn().is_none());
    assert!(taken.take() && !taken.void() && !taken.is_void());
}

#[test]
fn chunks_that_flow_one_way_come_back_through_the_stock() {
    let mut endpoints = job(256, 2);
    let header = Header { kind: 0, word: 0, long: 0 };
    let mut addresses = std::collections::HashSet::new();
    for _ in 0..1000 {
        let Endpoint { peers, pool, .. } = &mut endpoints[0];
        while peers
            .get(1)
            .link
            .try_send_chunk(pool, header, CHUNK, |room, _| _ = addresses.insert(room.as_ptr()))
        {
        }
        let Endpoint { peers, pool, .. } = &mut endpoints[1];
        assert_eq!(peers.start_poll(), 1);
        while let Some(record) = peers.get(0).link.peek() {
            record.consume(pool);
        }
    }
    assert!((16..=32).contains(&addresses.len()), "{} chunks were used", addresses.len());
}

#[test]
fn any_two_lanes_have_a_link_of_their_own() {
    let arenas = arenas(2, 2);
    let places = [(0, 0), (0, 9), (0, LANES - 1), (1, 0), (1, 9), (1, 700)];
    let mut endpoints = places.map(|(rank, lane)| Endpoint::open(arenas[rank as usize], lane));
    let port = |from: usize, to: usize| port::new(places[from].1, places[to].0, places[to].1);
    // Turns of one record pass the baton, and longer ones fill the ring too.
    let mut number = 0;
    for turn in 0..20 * places.len().pow(2) {
        let (from, to) = (turn % places.len(), turn / places.len() % places.len());
        let first = number;
        while number - first <= scramble(turn as u64) % [1, 300][turn % 7 % 2]
            && send(&mut endpoints[from], port(from, to), number)
        {
            number += 1;
        }
        assert!(number > first);
        (first..number)
            .for_each(|it| assert_eq!(receive(&mut endpoints[to]), Some((port(to, from), it))));
        endpoints.iter_mut().for_each(|endpoint| assert_eq!(receive(endpoint), None));
    }
}

#[test]
fn late_lanes_share_the_commons_and_take_nothing_from_the_others() {
    let arenas = arenas(64, 2);
    let header = Header { kind: 0, word: 0, long: 0 };
    let flood = |Endpoint { peers, pool, .. }: &mut Endpoint<()>, to| {
        let link = &mut peers.get(to).link;
        (0..).take_while(|_| link.try_send_chunk(pool, header, CHUNK, |_, _| ())).count()
    };
    let mut late: Vec<_> = (100..700).map(|lane| (lane, Endpoint::open(arenas[0], lane))).collect();
    let (mut early, mut reader) =
        (Endpoint::open(arenas[0], 0), Endpoint::<()>::open(arenas[1], 0));
    let share = Share::of(Size::Large, 64).in_flight;
    // If the reader kept any of the commons, the second round would find fewer.
    for _ in 0..2 {
        let lent = late.iter_mut().map(|(lane, endpoint)| flood(endpoint, port::new(*lane, 1, 0)));
        assert_eq!(lent.sum::<usize>(), 64 * COMMON_SHARES * share);
        assert_eq!(flood(&mut early, 1), share);
        let pool = &mut late[0].1.pool;
        let (for_board, _) = pool.take(CHUNK).expect("a board's grant holds on every lane");
        pool.keep(for_board, CHUNK);
        assert_eq!(pool.take(CHUNK).map(|(chunk, _)| chunk), Some(for_board));
        for index in 0..reader.peers.start_poll() {
            while let Some(record) = reader.peers.get(reader.peers.watched(index)).link.peek() {
                record.consume(&mut reader.pool);
            }
        }
    }
}
