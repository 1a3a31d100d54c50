//! Point to point, types and views.

use std::marker::PhantomData;
use std::sync::Arc;

use flintmpi::call::{receive, send, send_synchronous};
use flintmpi::{Any, ErrorClass, InPlace, Plain, Status, Strided, StridedMut, wait_any};

use crate::{LENS, Particle, assert_fails, assert_same, launch, pattern};

#[test]
fn each_protocol_carries_slices_and_structs() {
    launch(2, |world| {
        let (rank, peer) = (world.rank(), 1 - world.rank());
        for len in LENS {
            let particles: Vec<_> = (0..len).map(Particle::numbered).collect();
            if rank == 0 {
                world.send(&pattern(0, len)[..], 1, 1)?;
                world.send_synchronous(Arc::<[u64]>::from(pattern(7, len)), 1, 2)?;
                world.send(&particles, 1, 3)?;
            } else {
                let mut room = vec![5; len + 1];
                assert_eq!(world.probe::<u64>(0, Any)?.len, len);
                let status = world.receive(&mut room, Any, Any)?;
                assert_eq!((status.source, status.tag, status.len, room[len]), (0, 1, len, 5));
                assert_same(&room[..len], &pattern(0, len));
                assert_same(&world.receive_vec::<u64>(0, 2)?.0, &pattern(7, len));
                assert_same(&world.receive_vec::<Particle>(0, 3)?.0, &particles);
            }
            let mut swapped = pattern(rank, len);
            world.send_receive((InPlace, peer, 0), (&mut swapped, peer, 0))?;
            assert_same(&swapped, &pattern(peer, len));
        }
        Ok(())
    });
}

#[test]
fn nobody_sends_nothing() {
    launch(1, |world| {
        let mut kept = 4;
        world.send(&1, None, 0)?;
        assert_eq!((world.receive(&mut kept, None, Any)?, kept), (Status::NOTHING, 4));
        assert_eq!(world.receive_vec::<u8>(None, 0)?, (vec![], Status::NOTHING));
        Ok(())
    });
}

#[test]
fn ranks_and_tags_never_turn_into_wildcards() {
    launch(1, |world| {
        for rank in [1, usize::MAX, usize::MAX - 1, 1 << 32] {
            assert_fails(world.send(&1, rank, 0), ErrorClass::Rank, &format!("rank is {rank}"));
            assert_fails(world.receive(&mut 1, Some(rank), 0), ErrorClass::Rank, "size, 1");
            assert_fails(world.broadcast(&mut 1, rank), ErrorClass::Root, "root is");
        }
        assert_fails(world.receive(&mut 1, 0, u32::MAX), ErrorClass::Tag, "the largest is");
    });
}

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
struct Nested<T, const N: usize>(u8, [T; N], PhantomData<String>);

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
#[repr(C, packed)]
struct Packed(u8, char, (u8, u32));

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
#[repr(align(128))]
struct Aligned(u16);

#[test]
fn derived_types_travel_without_their_padding() {
    fn check<T: Plain + PartialEq + std::fmt::Debug>(
        value: T,
        bytes: usize,
    ) -> flintmpi::Result<()> {
        let world = flintmpi::init()?;
        world.send(&[value; 5][..], 0, 0)?;
        assert_eq!(world.probe::<u8>(0, 0)?.len, 5 * bytes);
        assert_eq!(world.receive_vec::<T>(0, 0)?.0, [value; 5]);
        Ok(())
    }
    launch(1, |_| {
        check(Particle::numbered(1), 15)?;
        check(Nested(1, [Particle::numbered(2), Particle::numbered(3)], PhantomData), 31)?;
        check(Nested(1, [2_u8; 3], PhantomData), 4)?;
        check(Nested::<u64, 0>(1, [], PhantomData), 1)?;
        check(Packed(1, 'x', (2, 3)), 10)?;
        check(Aligned(9), 2)?;
        check((1_u8, 2_u128, true), 18)?;
        Ok(())
    });
}

/// Each name that the derive's code might rely on means something else here.
#[allow(dead_code, non_camel_case_types, unused_macros)]
mod shadowed {
    type u8 = i64;
    type i8 = u16;
    type usize = ();
    struct bool;
    trait Plain {}
    mod core {}
    mod flintmpi {}
    macro_rules! offset_of {
        ($($any:tt)*) => {
            1000
        };
    }
    macro_rules! assert {
        ($($any:tt)*) => {};
    }

    #[derive(Clone, Copy, Debug, PartialEq, ::flintmpi::Plain)]
    #[repr(i8)]
    pub enum Sparse {
        Highest = 127,
        Lowest = -128,
        Next,
    }

    #[derive(Clone, Copy, Debug, PartialEq, ::flintmpi::Plain)]
    #[repr(C, packed(2))]
    pub struct Tight<T: Copy>(pub Sparse, pub T, #[cfg(any())] pub String, pub u8);
}

#[test]
fn the_derive_ignores_shadowed_names_and_checks_every_discriminant() {
    use shadowed::{Sparse, Tight};
    launch(1, |world| {
        for byte in i8::MIN..=i8::MAX {
            world.send(&byte, 0, 0)?;
            let found = world.receive_value::<Sparse>(0, 0).ok().map(|(value, _)| value as i8);
            assert_eq!(found, [127, -128, -127].contains(&byte).then_some(byte));
        }
        let mut tight = [Tight(Sparse::Next, 'x', 1); 2];
        world.send(&[0xFF_u8; 26], 0, 0)?;
        assert_fails(world.receive(&mut tight, 0, 0), ErrorClass::Type, "Tight<char>");
        assert_eq!(tight, [Tight(Sparse::Highest, '\0', -1); 2]);
        Ok(())
    });
}

#[test]
fn padding_is_neither_sent_nor_overwritten() {
    #[derive(Clone, Copy, Plain)]
    #[repr(C)]
    struct Padded(u8, u32, u8);

    launch(1, |world| {
        let mut words = [0xEEEE_EEEE_u32; 3 * 40];
        // SAFETY: any bytes are a `Padded`. Nothing copies one whole, so its padding stays.
        let items =
            unsafe { std::slice::from_raw_parts_mut(words.as_mut_ptr().cast::<Padded>(), 40) };
        world.send(&[1_u8; 6 * 40], 0, 0)?;
        world.receive(&mut *items, 0, 0)?;
        world.send(&*items, 0, 0)?;
        assert_eq!(world.receive_vec::<u8>(0, 0)?.0, [1; 6 * 40]);
        let first = u32::from_ne_bytes([1, 0xEE, 0xEE, 0xEE]);
        assert_eq!(words, [[first, 0x0101_0101, first]; 40].as_flattened());
        Ok(())
    });
}

#[test]
fn regions_of_one_grid_are_in_flight_together() {
    launch(2, |world| {
        let (rank, peer) = (world.rank(), 1 - world.rank());
        for [x, y, z] in [[1, 1, 4], [3, 2, 5], [300, 250, 4]] {
            let mut grid = pattern(rank, x * y * z);
            let faces = [0, 1, z - 2, z - 1].map(|at| [0..x, 0..y, at..at + 1]);
            let [low_halo, low, high, high_halo] =
                StridedMut::regions(&mut grid, [x, y, z], faces)?;
            world.scope(|scope| {
                scope.start(receive(low_halo, peer, 0))?;
                scope.start(receive(high_halo, peer, 1))?;
                scope.start(send(high, peer, 0))?;
                scope.start(send(&low, peer, 1)).map(drop)
            })?;
            let (mut expected, theirs) = (pattern(rank, grid.len()), pattern(peer, grid.len()));
            for (row, theirs) in expected.chunks_mut(z).zip(theirs.chunks(z)) {
                (row[0], row[z - 1]) = (theirs[z - 2], theirs[1]);
            }
            assert_same(&grid, &expected);
        }
        Ok(())
    });
}

#[test]
fn views_stay_inside_their_slice_and_apart() {
    let (mut grid, class) = ([0; 12], ErrorClass::Buffer);
    assert_fails(Strided::step_by(&grid, 0), class, "step is 0");
    assert_fails(Strided::region(&grid, [3, 5], [0..1, 0..1]), class, "not a grid of [3, 5]");
    assert_fails(Strided::region(&grid, [(1 << 62) + 3, 4], [0..9, 0..1]), class, "not a grid");
    assert_fails(Strided::region(&grid, [3, 4], [0..4, 0..1]), class, "not inside");
    assert_fails(Strided::region(&grid, [3, 4], [0..3, 1..usize::MAX]), class, "not inside");
    let crossing = [[1..2, 0..4], [0..3, 2..3]];
    assert_fails(StridedMut::regions(&mut grid, [3, 4], crossing), class, "overlap");
    launch(1, |world| {
        let sent = |view| world.send(view, 0, 0).and_then(|()| world.receive_vec::<u8>(0, 0));
        assert_eq!(sent(Strided::step_by(b"abc", usize::MAX)?)?.0, b"a");
        assert_eq!(sent(Strided::step_by(b"", 2)?)?.0, b"");
        assert_eq!(sent(Strided::region(b"abcd", [2, 2], [2..2, 2..2])?)?.0, b"");
        assert_eq!(sent(Strided::region(b"", [0, usize::MAX], [0..0, 0..usize::MAX])?)?.0, b"");
        assert_eq!(sent(Strided::region(b"abcdef", [3, 2], [1..3, 0..2])?)?.0, b"cdef");
        Ok(())
    });
}

#[test]
fn requests_end_in_any_order() {
    launch(2, |world| {
        let mut rooms = [[0_u32; 2]; 20];
        world.scope(|scope| {
            if world.rank() == 0 {
                let unwanted = scope.start(send_synchronous(&0, 1, 99))?;
                assert!(unwanted.cancel()?.1);
                return (0..20).rev().try_for_each(|tag| world.send_synchronous(&tag, 1, tag));
            }
            let start = |(room, tag)| scope.start(receive(room, 0, tag));
            let mut requests =
                rooms.iter_mut().zip(0..).map(start).collect::<Result<Vec<_>, _>>()?;
            while let Some(index) = wait_any(&requests) {
                let (room, status) = requests.swap_remove(index).wait()?;
                assert_eq!((room[0], status.len), (status.tag, 1));
                room[1] = 1;
            }
            Ok(())
        })?;
        assert!(world.rank() == 0 || rooms == std::array::from_fn(|tag| [tag as u32, 1]));
        Ok(())
    });
}
