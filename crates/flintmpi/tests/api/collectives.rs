//! Every collective, in every form, against values that are worked out locally.

use flintmpi::op::{And, Max, MaxLoc, Min, MinLoc, Or, Product, Sum, Xor};
use flintmpi::{Axis, Comm, ErrorClass, InPlace, Lend, Queue, Result, Strided, StridedMut, call};

use crate::{Particle, assert_fails, assert_same, launch, pattern};

/// The buffers after a call in each of the four forms. A channel's come from `lent`.
fn in_each_form<C: flintmpi::Call<'static, Buffers: Lend>>(
    comm: &Comm,
    call: impl Fn() -> C,
    output: impl Fn(C::Buffers) -> Vec<u64>,
    lent: impl Fn(&mut flintmpi::Channels, flintmpi::Channel<C::Buffers>) -> Vec<u64>,
) -> Result<[Vec<u64>; 3]> {
    let mut queue = Queue::new(comm, ());
    let channel = queue.channel(comm, call())?.matched();
    queue.round(|round| round.start(channel))?;
    let queued = lent(&mut queue.wait()?.1, channel);
    Ok([output(comm.run(call())?), output(comm.start(call())?.wait()?), queued])
}

/// Checks the output of a call in all forms. `$lent` picks it from what a channel lends.
macro_rules! check {
    ($comm:expr, $call:expr, $expected:expr) => { check!($comm, $call, $expected, .1) };
    ($comm:expr, $call:expr, $expected:expr, $($lent:tt)*) => {{
        let outputs = in_each_form($comm, || $call, |all| all.1, |all, it| all.lend(it) $($lent)* .to_vec())?;
        let scoped = $comm.scope(|scope| scope.start($call)?.wait())?.1;
        outputs.iter().chain([&scoped]).for_each(|output| assert_same(output, &$expected));
    }};
}

fn each(ranks: usize, block: impl Fn(usize) -> Vec<u64>) -> Vec<u64> {
    (0..ranks).flat_map(block).collect()
}

fn sum_of(ranks: usize, len: usize) -> Vec<u64> {
    (0..len as u64)
        .map(|index| (0..ranks as u64).map(|rank| 1_000_000 * rank + index).sum())
        .collect()
}

fn moves_data(world: &Comm, len: usize) -> Result<()> {
    let (rank, size, root) = (world.rank(), world.size(), world.size() - 1);
    let (room, at_root) =
        (|len| vec![9; len], |all: Vec<u64>| if rank == root { all } else { vec![] });
    let (mine, all) = (|| pattern(rank, len), each(size, |rank| pattern(rank, len)));
    check!(world, call::gather(mine(), at_root(room(all.len())), root), at_root(all.clone()));
    check!(world, call::scatter(at_root(all.clone()), room(len), root), mine());
    check!(world, call::all_gather(mine(), room(all.len())), all);
    let only_mine = || each(size, |other| if other == rank { mine() } else { room(len) });
    check!(world, call::all_gather(InPlace, only_mine()), all,);
    let column = each(size, |from| pattern(from, all.len())[rank * len..][..len].to_vec());
    check!(world, call::all_to_all(pattern(rank, all.len()), room(all.len())), column);
    check!(world, call::all_to_all(InPlace, pattern(rank, all.len())), column,);
    let mut copy = mine();
    world.broadcast(&mut copy, root)?;
    assert_same(&copy, &pattern(root, len));

    let lens: Vec<_> = (0..size).map(|rank| rank * len).collect();
    let (mine, all) = (|| pattern(rank, lens[rank]), each(size, |rank| pattern(rank, lens[rank])));
    let gather = || call::gather_varying(mine(), (at_root(room(all.len())), &lens), root);
    check!(world, gather(), at_root(all.clone()));
    check!(
        world,
        call::scatter_varying((at_root(all.clone()), &lens), room(lens[rank]), root),
        mine()
    );
    check!(world, call::all_gather_varying(mine(), (room(all.len()), &lens)), all);
    // Each rank is sent the start of one block, and keeps the blocks in reverse order.
    let sent: Vec<_> = lens.iter().map(|&len| 0..len).collect();
    let kept: Vec<_> = (0..size).rev().map(|at| at * lens[rank]..(at + 1) * lens[rank]).collect();
    check!(
        world,
        call::all_to_all_varying(
            (pattern(rank, lens[root]), &sent),
            (room(size * lens[rank]), &kept)
        ),
        each(size, |at| pattern(root - at, lens[rank]))
    );
    Ok(())
}

fn reduces(world: &Comm, len: usize) -> Result<()> {
    let (rank, size, root) = (world.rank(), world.size(), world.size() / 2);
    let (room, mine, sums) = (|len| vec![9; len], || pattern(rank, len), sum_of(size, len));
    let at_root = |others| if rank == root { sums.clone() } else { others };
    check!(world, call::reduce(mine(), room(len), Sum, root), at_root(room(len)));
    check!(world, call::reduce(InPlace, mine(), Sum, root), at_root(mine()),);
    check!(world, call::all_reduce(mine(), room(len), Sum), sums);
    check!(world, call::all_reduce(InPlace, mine(), |a: u64, b: u64| a + b), sums,);
    check!(world, call::scan(mine(), room(len), Sum), sum_of(rank + 1, len));
    let before = |first| if rank == 0 { first } else { sum_of(rank, len) };
    check!(world, call::exclusive_scan(mine(), room(len), Sum), before(room(len)));
    check!(world, call::exclusive_scan(InPlace, mine(), Sum), before(mine()),);
    let (long, sums) = (|| pattern(rank, size * len), sum_of(size, size * len));
    check!(world, call::reduce_scatter(long(), room(len), Sum), sums[rank * len..][..len]);
    let blocks: Vec<_> = (0..size).map(|rank| len / 2..len / 2 + rank * len).collect();
    let scatter = || call::reduce_scatter_varying((long(), &blocks), room(rank * len), Sum);
    check!(world, scatter(), sums[blocks[rank].clone()]);
    Ok(())
}

#[test]
fn all_collectives_agree_in_all_forms() {
    for ranks in [1, 2, 3] {
        launch(ranks, |world| {
            for len in [0, 1, 5000] {
                moves_data(world, len)?;
                reduces(world, len)?;
            }
            Ok(())
        });
    }
}

#[test]
fn neighbours_exchange_blocks() {
    launch(3, |world| {
        let ring = world.grid(&[Axis::periodic(0)])?;
        let (rank, below, above) =
            (ring.rank() as u64, (ring.rank() + 2) % 3, (ring.rank() + 1) % 3);
        let [b, a] = [below as u64, above as u64];
        check!(&ring, call::neighbour_all_gather(vec![rank], vec![9; 2]), [b, a]);
        check!(&ring, call::neighbour_all_to_all(vec![rank, rank + 10], vec![9; 2]), [b + 10, a]);
        let (room, lens) = (|| vec![9; below + above], [below, above]);
        let gather =
            || call::neighbour_all_gather_varying(vec![rank; ring.rank()], (room(), &lens));
        check!(&ring, gather(), [vec![b; below], vec![a; above]].concat());

        // Rank 0 only sends, and the others only receive.
        let star =
            if world.rank() == 0 { world.graph(&[], &[1, 2]) } else { world.graph(&[0], &[]) }?;
        let (sent, kept) = [(&[1, 2][..], &[][..]), (&[], &[1]), (&[], &[2])][star.rank()];
        let deal = || call::neighbour_all_to_all_varying((vec![4, 5, 6], sent), (vec![9; 2], kept));
        check!(&star, deal(), [[9, 9], [4, 9], [5, 6]][star.rank()]);
        let copies = star.rank().min(1);
        check!(&star, call::neighbour_all_gather(vec![7], vec![9; copies]), vec![7; copies]);
        assert_fails(world.neighbour_all_gather(&1, &mut 1), ErrorClass::Topology, "`grid`");
        Ok(())
    });
}

#[test]
fn operations_mean_what_they_say() {
    launch(3, |world| {
        let rank = world.rank();
        assert_eq!(world.all_reduce_value([3, -5, 7_i8][rank], Product)?, -105);
        assert_eq!(world.all_reduce_value(200_u8, Sum)?, 88);
        assert_eq!(world.all_reduce_value(i128::MAX / 4, Sum)?, i128::MAX / 4 * 3);
        assert_eq!(world.all_reduce_value([usize::MAX, 1, 2][rank], Min)?, 1);
        assert_eq!(world.all_reduce_value([[-1.5_f32, rank as f32]], Max)?, [[-1.5, 2.0]]);
        let (flags, bits) = ([rank == 0, rank < 2, true], [0b011, 0b110, 0b010][rank]);
        assert_eq!(world.all_reduce_value(flags, And)?, [false, false, true]);
        assert_eq!(world.all_reduce_value(flags, Xor)?, [true, false, true]);
        assert_eq!(world.all_reduce_value(bits, Or)?, 0b111);
        assert_eq!(world.all_reduce_value(([4.0, 1.0, 1.0][rank], 9 - rank), MinLoc)?, (1.0, 7));
        let (nan, place) = world.all_reduce_value(([4.0, f64::NAN, 5.0][rank], rank), MaxLoc)?;
        assert!(nan.is_nan() && place == 1);
        Ok(())
    });
}

#[test]
fn closures_borrow_keep_rank_order_and_take_padded_or_strided_items() {
    launch(3, |world| {
        let base = Box::new(10.0);
        let join = |a: Particle, b: Particle| Particle { mass: a.mass * *base + b.mass, ..a };
        for len in [1, 30_000] {
            let mine = vec![Particle::numbered(world.rank() + 1); 2 * len];
            let mut all = vec![Particle::numbered(0); 3 * len];
            world.all_reduce(
                Strided::step_by(&mine, 2)?,
                StridedMut::step_by(&mut all, 3)?,
                join,
            )?;
            let (joined, kept) =
                (Particle { mass: 123.0, ..Particle::numbered(1) }, Particle::numbered(0));
            assert_same(&all, &[joined, kept, kept].repeat(len));
        }
        let mut spread = [9; 6];
        world.all_gather(&world.rank(), StridedMut::step_by(&mut spread, 2)?)?;
        assert_eq!(spread, [0, 9, 1, 9, 2, 9]);
        Ok(())
    });
}

#[test]
fn buffers_that_do_not_fit_are_refused_before_anything_moves() {
    launch(2, |world| {
        let (count, buffer, mut room) = (ErrorClass::Count, ErrorClass::Buffer, [0; 4]);
        let root = world.rank();
        assert_fails(
            world.all_gather(&[1; 3], &mut room),
            count,
            "has 4 items, but needs 2 blocks of 3",
        );
        assert_fails(world.gather(&1, &mut room, root), count, "output has 4 items");
        assert_fails(world.scatter(&[1; 7], &mut room, root), count, "input has 7 items");
        assert_fails(world.all_to_all(&[1; 2], &mut room), count, "must agree");
        assert_fails(world.all_to_all(InPlace, &mut room[1..]), count, "blocks of one size");
        assert_fails(world.all_reduce(&[1; 5], &mut room, Sum), count, "input has 5 items");
        assert_fails(world.reduce(&1, &mut room, Sum, root), count, "must agree");
        assert_fails(world.reduce_scatter(&[1; 4], &mut room, Sum), count, "blocks of 4");
        assert_fails(
            world.reduce_scatter_varying((&[1; 4], &[2, 2]), &mut room, Sum),
            count,
            "its block",
        );
        assert_fails(world.all_gather_varying(&1, (&mut room, &[2, 2])), count, "its block");
        assert_fails(world.all_to_all_vec(&room, &[4]), count, "lens has 1 items");
        assert_fails(world.gather_varying(&1, (&mut room, &[1]), root), buffer, "has 1 blocks");
        for lens in [[1, 4], [1, usize::MAX], [usize::MAX, 2]] {
            assert_fails(world.all_gather_varying(InPlace, (&mut room, &lens)), buffer, "outside");
        }
        let reversed = std::ops::Range { start: 3, end: 1 };
        assert_fails(
            world.all_gather_varying(InPlace, (&mut room, &[0..1, reversed])),
            buffer,
            "outside",
        );
        for ranges in [[0..2, 1..3], [2..4, 0..3], [1..2, 1..2]] {
            assert_fails(
                world.all_gather_varying(InPlace, (&mut room, &ranges)),
                buffer,
                "overlap",
            );
        }
        let strided = StridedMut::step_by(&mut room, 2)?;
        assert_fails(world.all_gather_varying(&1, (strided, &[1, 1])), buffer, "strided");
        assert_fails(world.broadcast(&mut 1, flintmpi::Root::Here), ErrorClass::Comm, "root");
        assert_eq!(world.all_reduce_value(1, Sum)?, 2);
        Ok(())
    });
}
