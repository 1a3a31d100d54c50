//! Links and boards under every schedule that loom can make. Heads are modelled; payload bytes are not.

use std::mem::ManuallyDrop;
use std::os::fd::AsFd;

use flint_os::sync::{AtomicU64, Ordering::Relaxed, model};

use crate::{Arena, Endpoint, Header, Pool, Seat};

/// Runs the two ranks on a thread each.
fn pair(lower: fn(&mut Endpoint<()>), higher: fn(&mut Endpoint<()>)) {
    pair_of(|arena| Endpoint::open(arena, 0), lower, higher);
}

fn pair_of<T: 'static>(open: fn(&'static Arena) -> T, lower: fn(&mut T), higher: fn(&mut T)) {
    let (first, file) = Arena::create(0, 256).unwrap();
    let arenas = Box::into_raw(Box::new([first, Arena::join(file.as_fd(), 1, 256).unwrap()]));
    // SAFETY: what `open` makes is gone before the box is freed.
    let [mut first, mut second] = unsafe { &*arenas }.each_ref().map(open);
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

/// Leaving would touch more atomics than a model has.
struct Member(ManuallyDrop<Box<Seat>>, Box<Pool>, &'static Arena);

fn sit(arena: &'static Arena) -> Member {
    let seat = Seat::take(arena, [0; 3], 0..2, arena.rank()).unwrap();
    Member(ManuallyDrop::new(seat.into()), Pool::new(arena, 0).into(), arena)
}

/// Swaps numbers with the other member, and sleeps whenever it must wait.
fn swap(Member(seat, pool, arena): &mut Member, as_duet: bool, number: u64) {
    let (me, other) = (arena.rank(), 1 - arena.rank());
    // SAFETY: a slot starts with an atomic.
    let word = |data: *mut u8| unsafe { &*data.cast::<AtomicU64>() };
    if as_duet {
        seat.sing_duet();
    }
    word(seat.claim(0, 8, None, pool).unwrap().0).store(number + u64::from(me), Relaxed);
    seat.post(0, 1);
    let data = loop {
        if let Some((data, _)) = seat.read(other, 0) {
            break data;
        }
        let mut sleeper = arena.doorbell(me).sleeper(None);
        sleeper.arm();
        seat.watch();
        if !seat.has_posted(other, 0) {
            sleeper.sleep(std::time::Duration::MAX);
        }
    };
    assert_eq!(word(data).load(Relaxed), number + u64::from(other));
    seat.release(1, pool);
    seat.advance(1);
}

#[test]
fn a_duet_is_not_overwritten_before_it_is_read() {
    model(1, || {
        let sing = |member: &mut Member| (1..=3).for_each(|round| swap(member, true, 10 * round));
        pair_of(sit, sing, sing);
    });
}

#[test]
fn a_post_brings_its_data_and_wakes_its_watcher() {
    model(2, || pair_of(sit, |member| swap(member, false, 10), |member| swap(member, false, 10)));
}
