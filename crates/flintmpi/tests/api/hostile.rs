//! Peers that send other types, other sizes, or call other collectives.

use std::mem::forget;

use flintmpi::call::{all_reduce, broadcast, receive, send};
use flintmpi::op::{Or, Sum};
use flintmpi::{Axis, ErrorClass, InPlace, Queue, StridedMut};

use crate::{Kind, LENS, Particle, UNINITIALISED, assert_fails, launch};

/// Looks at the bytes, since the compiler assumes that a `bool` is valid.
#[track_caller]
fn assert_valid(flags: &[bool]) {
    // SAFETY: a `bool` is one initialised byte.
    let byte = |flag| unsafe { std::ptr::from_ref::<bool>(flag).cast::<u8>().read_volatile() };
    assert!(flags.iter().all(|flag| byte(flag) <= 1));
}

#[test]
fn no_form_of_receive_makes_an_invalid_bool() {
    launch(2, |world| {
        for len in [1, 9000, 700_000] {
            if world.rank() == 0 {
                (0..7).try_for_each(|_| world.send(vec![2_u8; len], 1, 0))?;
                world.send(vec![2_u8; 2 * len + 1], 1, 0)?;
                world.broadcast(vec![2_u8; 2 * len], 0)?;
                continue;
            }
            let mut flags = vec![true; 2 * len];
            let mut check = |call: &dyn Fn(&mut [bool]) -> flintmpi::Result<()>, class| {
                assert_fails(call(&mut flags), class, "");
                assert_valid(&flags);
            };
            let invalid = ErrorClass::Type;
            check(&|room| world.receive(room, 0, 0).map(drop), invalid);
            check(&|room| world.receive(StridedMut::step_by(room, 2)?, 0, 0).map(drop), invalid);
            check(
                &|room| world.scope(|it| it.start(receive(room, 0, 0))?.wait().map(drop)),
                invalid,
            );
            check(&|room| world.scope(|it| it.start(receive(room, 0, 0)).map(drop)), invalid);
            check(&|room| world.scope(|it| it.start(receive(room, 0, 0)).map(forget)), invalid);
            check(&|room| world.start(receive(room.to_vec(), 0, 0))?.wait().map(drop), invalid);
            check(&|_| world.receive_vec::<bool>(0, 0).map(drop), invalid);
            check(&|room| world.receive(room, 0, 0).map(drop), ErrorClass::Truncate);
            check(&|room| world.broadcast(room, 0), invalid);
        }
        Ok(())
    });
}

#[test]
fn invalid_chars_and_enums_are_mended_even_in_half_an_item() {
    launch(1, |world| {
        world.send(&0xD800_u32, 0, 0)?;
        assert_fails(world.receive_value::<char>(0, 0), ErrorClass::Type, "not a valid char");
        let mut particle = Particle::numbered(1);
        world.send(&[0xFF_u8; 15], 0, 0)?;
        assert_fails(world.receive(&mut particle, 0, 0), ErrorClass::Type, "Particle");
        assert_eq!(
            (particle.is_alive, particle.symbol, particle.kind),
            (false, '\0', Kind::Electron)
        );
        let mut kinds = [Kind::Ion; 2];
        world.send(&[3_u8, 0, 9], 0, 0)?;
        assert_fails(world.receive(&mut kinds, 0, 0), ErrorClass::Type, "no whole number");
        assert_eq!(kinds, [Kind::Electron; 2]);
        Ok(())
    });
}

#[test]
fn messages_of_other_sizes_are_errors_and_are_consumed() {
    launch(2, |world| {
        for len in LENS {
            if world.rank() == 0 {
                (0..4).try_for_each(|_| world.send(vec![1_u8; 8 * len + 3], 1, 0))?;
                world.send("", 1, 0)?;
                continue;
            }
            let mut room = vec![0_u64; len + 1];
            assert_fails(world.probe::<u64>(0, 0), ErrorClass::Type, "same type");
            assert_fails(world.receive_vec::<u64>(0, 0), ErrorClass::Type, "no whole number");
            assert_fails(
                world.receive(&mut room[..len], 0, 0),
                ErrorClass::Truncate,
                "`receive_vec`",
            );
            assert_eq!(room[len], 0);
            assert_fails(world.receive(&mut room, 0, 0), ErrorClass::Type, "items of 8 bytes");
            let unwatched = world.scope(|scope| scope.start(receive(&mut room, 0, 0)).map(drop));
            assert_fails(unwatched, ErrorClass::Type, "items of 8 bytes");
            assert_fails(world.receive_value::<u8>(0, 0), ErrorClass::Count, "no value");
        }
        Ok(())
    });
}

#[test]
fn reductions_never_see_or_give_an_invalid_bool() {
    launch(2, |world| {
        let both = |a: bool, b: bool| {
            assert_valid(&[a, b]);
            a & b
        };
        let (mut flags, comms) = ([true; 4], [world.duplicate()?, world.duplicate()?]);
        if world.rank() == 0 {
            _ = comms[0].all_reduce(InPlace, &mut [7_u8; 4], |a: u8, _: u8| a);
            comms[1].all_reduce(InPlace, &mut [7_u8; 4], Or)?;
            return Ok(());
        }
        assert_fails(comms[0].all_reduce(InPlace, &mut flags, both), ErrorClass::Type, "bool");
        assert_fails(comms[1].all_reduce(InPlace, &mut flags, Or), ErrorClass::Type, "bool");
        assert_valid(&flags);
        Ok(())
    });
}

#[test]
fn a_queue_lends_only_valid_items() {
    launch(2, |world| {
        let mut queue = Queue::new(world, ());
        if world.rank() == 0 {
            let bytes = queue.channel(world, broadcast(vec![2_u8; 3], 0))?.matched();
            queue.round(|round| round.start(bytes))?;
            return Ok(queue.wait().map(drop)?);
        }
        let flags = queue.channel(world, broadcast(vec![true; 3], 0))?.matched();
        queue.round(|round| round.start(flags))?;
        queue.call(move |(), channels| assert_valid(channels.lend(flags)))?;
        assert_fails(queue.wait(), ErrorClass::Type, "bool");
        Ok(())
    });
}

#[test]
fn a_channel_that_brings_half_an_item_or_too_many_is_an_error() {
    launch(1, |world| {
        let mut queue = Queue::new(world, ());
        for (bytes, class) in [(11, ErrorClass::Type), (24, ErrorClass::Truncate)] {
            let outbox = queue.channel(world, send(vec![1_u8; bytes], 0, 0))?;
            let inbox = queue.channel(world, receive(vec![0_u64; 2], 0, 0))?;
            let (outbox, inbox) = (outbox.matched(), inbox.matched());
            queue.round(|round| round.start(inbox).and(round.start(outbox)))?;
            assert_fails(queue.wait(), class, "");
            assert_fails(queue.status(inbox), class, "");
        }
        Ok(())
    });
}

#[test]
fn a_neighbours_block_of_another_size_is_an_error_even_from_the_rank_itself() {
    launch(1, |world| {
        let ring = world.grid(&[Axis::periodic(1)])?;
        for (len, class) in [(1, ErrorClass::Count), (3, ErrorClass::Truncate)] {
            let mut room = [0_u8; 5];
            assert_fails(ring.neighbour_all_gather(vec![1; len], &mut room[..4]), class, "");
            assert_eq!(room[4], 0);
        }
        Ok(())
    });
}

#[test]
fn lengths_that_peers_name_are_not_trusted() {
    launch(2, |world| {
        if world.rank() == 0 {
            world.broadcast(&mut (usize::MAX / 2), 0)?;
            world.all_gather_value(usize::MAX)?;
            // Says 1000 items, and sends one.
            world.gather_value(1000_usize, 1)?;
            return Ok(world.gather_varying(&7_u64, (vec![], &[0; 0]), 1)?);
        }
        assert_fails(world.broadcast_vec(&mut vec![0_u64], 0), ErrorClass::NoMem, "no memory");
        assert_fails(world.all_gather_vec(&[1_u8; 2]), ErrorClass::NoMem, "no memory");
        assert_fails(world.gather_vec(&8_u64, 1), ErrorClass::Count, "expects 8000");
        Ok(())
    });
}

#[test]
fn collectives_that_disagree_leave_no_uninitialised_byte_and_stay_in_bounds() {
    for algorithms in ["shared", "tuned", "basic"] {
        let job = flintmpi::Launch::new(3).timeout(std::time::Duration::from_secs(60));
        job.env("FLINT_COLLECTIVES", algorithms).run(|world| {
            let (len, mut errors) = (if world.rank() == 1 { 96 } else { 100 }, 0);
            let comms: Vec<_> = (0..5).map(|_| world.duplicate().unwrap()).collect();
            for (index, comm) in comms.iter().enumerate() {
                let (mine, mut room) = (vec![1_u8; 3 * len], vec![0_u8; 400]);
                let result = match index {
                    0 => comm.all_gather(&mine[..len], &mut room[..3 * len]),
                    1 => comm.all_to_all(&mine, &mut room[..3 * len]),
                    2 => comm.reduce_scatter(&mine, &mut room[..len], Sum),
                    3 => comm.scan(&mine, &mut room[..3 * len], |a: u8, b: u8| a | b),
                    _ => comm.run(all_reduce(&mine, &mut room[..3 * len], Sum)).map(drop),
                };
                errors += usize::from(result.is_err());
                assert!(
                    !room.contains(&UNINITIALISED) && room[3 * len..].iter().all(|&it| it == 0)
                );
            }
            assert!(world.all_reduce_value(errors, Sum)? >= 5);
            Ok(())
        });
    }
}

#[test]
fn different_collectives_are_an_error() {
    launch(2, |world| {
        let mut room = [0_u64; 2];
        let result = match world.rank() {
            0 => world.all_gather(&1, &mut room),
            _ => world.all_reduce(&[1, 1], &mut room, Sum),
        };
        assert!(result.is_err());
    });
}

#[test]
fn ranks_that_disagree_about_a_group_share_no_memory() {
    launch(4, |world| {
        let is_intruder = world.rank() >= 2;
        let members: &[usize] = if is_intruder { &[0, 2, 3] } else { &[0, 1] };
        let comm = world.create(&world.group().include(members.iter().copied())?)?.unwrap();
        if is_intruder {
            forget(comm.start(all_reduce(InPlace, vec![100], Sum))?);
        }
        world.barrier()?;
        for _ in 0..if is_intruder { 0 } else { 40 } {
            assert_eq!(comm.all_reduce_value(1, Sum)?, 2);
        }
        Ok(())
    });
}
