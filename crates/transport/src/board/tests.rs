//! Boards and pipes among threads, each with its own mapping.

use std::thread::{scope, yield_now};

use super::*;
use crate::Pipe;
use crate::stock::Share;
use crate::tests::{arenas, scramble};

fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    loop {
        match attempt() {
            Some(value) => return value,
            None => yield_now(),
        }
    }
}

fn seats(arenas: &[&'static Arena], key: u64) -> Vec<Option<Seat>> {
    let members = 0..arenas.len() as u32;
    members
        .clone()
        .map(|it| Seat::take(arenas[it as usize], [key; 3], members.clone(), it))
        .collect()
}

fn bytes(number: u64, len: usize) -> Vec<u8> {
    (0..len).map(|index| (number as usize + index * 7) as u8).collect()
}

/// In each round, some members post for one reader or for all.
fn play(mut seat: Seat, rounds: u64) {
    let (size, me) = (seat.members.len() as u32, seat.index);
    let mut pool = Pool::new(seat.entry.arena, 0);
    assert!(seat.has_room_for(CHUNK));
    for round in 0..rounds {
        let len = scramble(round) as usize % [9, 49, 100, 5000, CHUNK + 1][round as usize % 5];
        let is_duet = size == 2 && len <= DUET_BYTES && round % 2 == 0;
        let roll = |writer: u32| scramble(round << 8 | u64::from(writer));
        let posts = |writer| is_duet || roll(writer) % 3 > 0;
        let reader = |writer| {
            (roll(writer) % 2 == 0)
                .then(|| (writer + 1 + roll(writer) as u32 / 8 % (size - 1)) % size)
        };
        if is_duet {
            seat.sing_duet();
        }
        if posts(me) {
            let (room, _) = until(|| seat.claim(0, len, reader(me), &mut pool));
            // SAFETY: the slot is claimed for `len` bytes.
            unsafe { room.copy_from(bytes(roll(me), len).as_ptr(), len) };
            seat.post(0, round as u32);
        }
        for writer in
            (0..size).filter(|&it| it != me && posts(it) && reader(it).is_none_or(|to| to == me))
        {
            let (data, post) = until(|| seat.read(writer, 0));
            assert_eq!(post, Post { signature: round as u32, len });
            // SAFETY: the post is not released yet.
            assert_eq!(unsafe { std::slice::from_raw_parts(data, len) }, bytes(roll(writer), len));
        }
        seat.release(1, &mut pool);
        seat.advance(1);
    }
}

#[test]
fn posts_arrive_whole_and_boards_are_used_again() {
    for size in [2, 3, 5] {
        let arenas = arenas(size, size);
        for key in 0..3 {
            scope(|scope| {
                for seat in seats(&arenas, key) {
                    scope.spawn(|| play(seat.unwrap(), 400));
                }
            });
        }
    }
}

#[test]
fn a_member_gets_no_post_that_is_for_another_or_of_a_later_round() {
    let arenas = arenas(3, 3);
    let seats: Vec<_> = seats(&arenas, 0).into_iter().flatten().collect();
    let Ok([mut writer, mut reader, mut stranger]) = <[_; 3]>::try_from(seats) else { panic!() };
    let mut pool = Pool::new(arenas[0], 0);
    assert!(writer.has_room_for(CHUNK));
    for round in 0..=BOARD_DEPTH {
        let named = if round < BOARD_DEPTH { 1 } else { 2 };
        writer.claim(0, CHUNK, Some(named), &mut pool).unwrap();
        writer.post(0, 7);
        writer.advance(1);
        assert_eq!(stranger.read(0, 0).unwrap().1, Post::NOT_FOR_US);
        if named == 1 {
            assert_eq!(reader.read(0, 0).unwrap().1, Post { signature: 7, len: CHUNK });
            reader.release(1, &mut pool);
            reader.advance(1);
        }
    }
    assert!(stranger.adopted.is_empty());
}

#[test]
fn all_members_get_one_answer_when_room_runs_out_and_it_comes_back() {
    let arenas = arenas(2, 2);
    for _ in 0..2 {
        let mut boards: Vec<_> = (0..40_000).map(|key| seats(&arenas, key)).collect();
        assert!(boards.iter().all(|seats| seats[0].is_some() == seats[1].is_some()));
        boards.retain(|seats| seats[0].is_some());
        assert!((15_000..40_000).contains(&boards.len()), "{}", boards.len());
        let mut granted = 0;
        for (index, seats) in boards.iter_mut().enumerate() {
            let [first, second] = [index % 2, 1 - index % 2]
                .map(|it| seats[it].as_mut().unwrap().has_room_for(CHUNK));
            assert_eq!(first, second);
            granted += 2 * usize::from(first);
        }
        assert_eq!(granted, Share::board_writers(Size::Large, 2));
    }
}

#[test]
fn a_pipe_keeps_message_ends_even_when_another_holds_all_the_chunks() {
    let arenas = arenas(64, 2);
    let open = |key, end: usize| Pipe::open(arenas[end], [key; 3], [0, 1], end == 1).unwrap();
    let lens = |number| scramble(number) as usize % [1, 49, 5000, 100_000][number as usize % 4];
    let (mut pool, mut writer, mut reader) = (Pool::new(arenas[0], 0), open(0, 0), open(0, 1));
    let mut hogs: Vec<_> = (1..=5).map(|key| open(key, 0)).collect();
    scope(|scope| {
        scope.spawn(|| {
            let mut pool = Pool::new(arenas[1], 0);
            for number in 0..400 {
                let mut message = Vec::<u8>::new();
                while !until(|| reader.try_receive(&mut pool, |piece| message.extend(piece))) {}
                assert_eq!(message, bytes(number, lens(number)));
            }
        });
        for number in 0..400 {
            if number == 380 {
                for (hog, len) in hogs.iter_mut().zip([CHUNK, 99, 99, 99, 99]) {
                    (0..BOARD_DEPTH)
                        .for_each(|_| _ = until(|| hog.try_send(&mut pool, (len, len), |_, _| ())));
                }
            }
            let (message, mut sent) = (bytes(number, lens(number)), 0);
            while {
                let (rest, room) = (&message[sent..], (CHUNK, message.len() - sent));
                sent += until(|| {
                    writer.try_send(&mut pool, room, |to, _| {
                        _ = to.write_copy_of_slice(&rest[..to.len()])
                    })
                });
                sent < message.len()
            } {}
        }
    });
    hogs.into_iter().chain([writer]).for_each(|pipe| pipe.close(&mut pool));
    assert!(!pool.has_room(1, CHUNK));
    let (mut late, mut late_pool) = (open(1, 1), Pool::new(arenas[1], 0));
    (0..BOARD_DEPTH).for_each(|_| assert!(late.try_receive(&mut late_pool, |_| ()).is_some()));
    late.close(&mut late_pool);
    assert!(pool.has_room(Share::of(Size::Large, 64).in_flight, CHUNK));
}
