//! Links under every schedule that loom can make. Heads are modelled; payload bytes are not.

use std::os::fd::AsFd;

use flint_os::sync::model;

use crate::{Arena, Endpoint, Header};

/// Runs the two ranks on a thread each.
fn pair(lower: fn(&mut Endpoint<()>), higher: fn(&mut Endpoint<()>)) {
    let (first, file) = Arena::create(0, 256).unwrap();
    let arenas = Box::into_raw(Box::new([first, Arena::join(file.as_fd(), 1, 256).unwrap()]));
    // SAFETY: the endpoints are gone before the box is freed.
    let [mut first, mut second] =
        unsafe { &*arenas }.each_ref().map(|arena| Endpoint::open(arena, 0));
    let thread = loom::thread::spawn(move || higher(&mut second));
    lower(&mut first);
    thread.join().unwrap();
    drop(first);
    // SAFETY: it came from a box, and nothing refers to it any more.
    drop(unsafe { Box::from_raw(arenas) });
}

fn send(endpoint: &mut Endpoint<()>, to: u32, number: u32, len: usize) {
    let header = Header { kind: 0, word: number, long: number.into() };
    while !endpoint.peers.get(to).link.try_send(header, len, |_| ()) {
        loom::thread::yield_now();
    }
}

fn expect(endpoint: &mut Endpoint<()>, from: u32, number: u32) {
    loop {
        endpoint.peers.find_missed();
        if endpoint.peers.start_poll() == 1
            && let Some(record) = endpoint.peers.get(from).link.peek()
        {
            assert_eq!(record.header(), Header { kind: 0, word: number, long: number.into() });
            return record.consume(&mut endpoint.pool);
        }
        loom::thread::yield_now();
    }
}

#[test]
fn baton_and_ring_keep_one_order() {
    model(2, || {
        pair(
            |lower| {
                (1..=2).for_each(|number| send(lower, 1, number, 0));
                (3..=6).for_each(|number| expect(lower, 1, number));
            },
            |higher| {
                (3..=4).for_each(|number| send(higher, 0, number, 0));
                expect(higher, 0, 1);
                (5..=6).for_each(|number| send(higher, 0, number, 0));
                expect(higher, 0, 2);
            },
        );
    });
}

#[test]
fn a_place_is_reused_only_after_its_record_was_read() {
    // Eight records of this length make one lap.
    const LEN: usize = 496;
    model(1, || {
        pair(
            |lower| (1..=10).for_each(|number| expect(lower, 1, number)),
            |higher| (1..=10).for_each(|number| send(higher, 0, number, LEN)),
        );
    });
}
