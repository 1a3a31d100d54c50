//! Groups, grids, intercommunicators and streams.

use flintmpi::op::Sum;
use flintmpi::{Axis, ErrorClass, InPlace, Root, call};

use crate::{assert_fails, launch};

#[test]
fn groups_become_communicators() {
    launch(4, |world| {
        let (all, rank) = (world.group(), world.rank());
        let (low, odd) = (all.include(0..2)?, all.include([3, 1])?);
        assert_eq!(low.union(&odd), all.include([0, 1, 3])?);
        assert_eq!(low.intersection(&odd), all.include([1])?);
        assert_ne!(odd, all.include([1, 3])?);
        assert_eq!(
            (odd.rank(), all.translate(0, &odd)),
            ([None, Some(1), None, Some(0)][rank], None)
        );
        assert_fails(all.include([1 << 32]), ErrorClass::Rank, "rank is 4294967296");
        assert!(all.include([1, 1]).is_err());
        if rank % 2 == 1 {
            assert_eq!(world.create_among(&odd, 0)?.unwrap().all_gather_value(rank)?, [3, 1]);
        }
        let reversed = world.split(if rank == 0 { usize::MAX } else { 1 }, -(rank as i32));
        match rank {
            0 => assert_fails(reversed, ErrorClass::Arg, "colour is"),
            _ => assert_eq!(reversed?.all_gather_value(rank)?, [3, 2, 1]),
        }
        Ok(())
    });
}

#[test]
fn grids_check_their_arguments() {
    launch(2, |world| {
        for len in [1, 3, (1 << 32) + 2] {
            assert_fails(world.grid(&[Axis::bounded(len)]), ErrorClass::Dims, "has 2 ranks");
        }
        let line = world.grid(&[Axis::bounded(0), Axis::periodic(1)])?;
        assert_eq!(line.shift(0, isize::MIN)?, (None, None));
        assert_eq!(
            [&[1, -7][..], &[2, 0], &[-1, 0], &[0]].map(|it| line.rank_at(it)),
            [Some(1), None, None, None]
        );
        assert_fails(line.shift(2, 1), ErrorClass::Dims, "axis is 2");
        assert_fails(line.slice(&[true]), ErrorClass::Dims, "1 flags");
        assert_fails(line.coordinates(2), ErrorClass::Rank, "rank is 2");
        assert_fails(world.graph(&[2], &[]), ErrorClass::Rank, "a source is 2");
        Ok(())
    });
}

#[test]
fn blocks_of_an_intercommunicator_count_through_the_remote_group() {
    launch(3, |world| {
        let (rank, is_alone) = (world.rank(), world.rank() == 2);
        let both = world.split(is_alone.into(), 0)?.link(world, if is_alone { 0 } else { 2 }, 7)?;
        let remote = if is_alone { vec![0, 1] } else { vec![2] };
        assert_eq!(both.all_gather_value(rank)?, remote);
        assert_eq!(both.all_gather_vec(vec![rank; rank])?.1, remote);
        assert_eq!(
            both.all_to_all_vec(vec![rank; remote.len()], &vec![1; remote.len()])?.0,
            remote
        );

        let (root, mut room) = ([Root::Elsewhere, Root::Here, Root::Rank(1)][rank], [9; 2]);
        both.gather(&[rank, 5], &mut room, root)?;
        assert_eq!(room, if rank == 1 { [2, 5] } else { [9; 2] });
        both.broadcast(&mut room, root)?;
        assert_eq!(room, if rank == 0 { [9; 2] } else { [2, 5] });
        both.reduce(&[rank, 1], &mut room, Sum, [Root::Rank(0), Root::Rank(0), Root::Here][rank])?;
        assert!(!is_alone || room == [1, 2]);
        let own = &mut room[..remote.len()];
        both.reduce_scatter(&[1, 10], &mut *own, Sum)?;
        assert_eq!(own, [&[1][..], &[10], &[2, 20]][rank]);

        assert_fails(both.scan_value(1, Sum), ErrorClass::Comm, "intercommunicator");
        assert_fails(both.all_reduce(InPlace, &mut 1, Sum), ErrorClass::Comm, "InPlace");
        assert_fails(both.gather_value(1, 0), ErrorClass::Comm, "intercommunicator");
        Ok(())
    });
}

#[test]
fn threads_communicate_on_streams_and_on_one_communicator() {
    launch(2, |world| {
        let peer = 1 - world.rank();
        std::thread::scope(|threads| {
            for tag in 0..3 {
                let stream = world.stream().unwrap();
                threads.spawn(move || {
                    for round in 0..100 {
                        let (mut own, mut shared) = (0, 0);
                        let exchange = stream.scope(|scope| {
                            scope.start(call::receive(&mut own, peer, 0))?;
                            scope.start_on(world, call::receive(&mut shared, peer, tag))?;
                            stream.send(&(round + tag), peer, 0)?;
                            world.send(&(round * tag), peer, tag)
                        });
                        assert_eq!(
                            (exchange.ok(), own, shared),
                            (Some(()), round + tag, round * tag)
                        );
                    }
                });
            }
        });
    });
}
