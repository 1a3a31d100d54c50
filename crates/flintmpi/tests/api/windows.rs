//! Windows: every kind of epoch, atomics, errors, and a panic inside an epoch.

use std::panic::{AssertUnwindSafe, catch_unwind};

use flintmpi::op::{Max, Sum};
use flintmpi::window::{Lock, Replace};
use flintmpi::{ErrorClass, Plain};

use crate::{LENS, assert_fails, assert_same, launch, pattern};

#[test]
fn items_go_round_a_ring_in_every_epoch() {
    launch(3, |world| {
        let (rank, next, previous) = (world.rank(), (world.rank() + 1) % 3, (world.rank() + 2) % 3);
        let (origins, targets) =
            (world.group().include([previous])?, world.group().include([next])?);
        for len in LENS {
            let mut window = world.window::<u64>(len + rank)?;
            assert_eq!(window.len(next)?, len + next);
            let (data, mut got) = (pattern(rank, len), vec![0; len]);
            window.fence(|epoch| epoch.put(&data, next, next))?;
            assert_same(&window.to_vec()?[rank..], &pattern(previous, len));
            window.lock(next, Lock::Exclusive, |epoch| epoch.get(&mut got, next, next))?;
            assert_same(&got, &data);
            window
                .exchange(&origins, &targets, |epoch| epoch.accumulate(&data, next, next, Sum))?;
            window.lock_all(|epoch| epoch.read(&mut got, rank, rank))?;
            assert_same(&got, &Vec::from_iter(pattern(previous, len).iter().map(|it| 2 * it)));
        }
        Ok(())
    });
}

#[test]
fn atomics_lose_nothing() {
    launch(3, |world| {
        let mut window = world.window::<i64>(3)?;
        let tickets = window.lock_all(|epoch| {
            (0..200).try_fold(0, |tickets, _| {
                let mut seen = 0;
                while let old = epoch.compare_and_swap(seen, seen + 1, 2, 1)?
                    && old != seen
                {
                    seen = old;
                }
                epoch.fetch_and_update(seen, 2, 2, Max)?;
                Ok(tickets + epoch.fetch_and_update(1, 2, 0, Sum)?)
            })
        })?;
        assert_eq!(world.all_reduce_value(tickets, Sum)?, 599 * 600 / 2);
        if world.rank() == 2 {
            assert_eq!(window.to_vec()?, [600, 600, 599]);
            assert_eq!(window.fence(|epoch| epoch.fetch_and_update(7, 2, 0, Replace))?, 600);
        } else {
            window.fence(|_| Ok(()))?;
        }
        Ok(())
    });
}

#[test]
fn padded_items_travel_and_bad_accesses_fail() {
    #[derive(Clone, Copy, Debug, PartialEq, Plain)]
    struct Cell(f64, u8);

    launch(2, |world| {
        let (mut window, peer) = (world.window::<Cell>(2)?, 1 - world.rank());
        let cells = [Cell(1.5, 7), Cell(2.5, peer as u8)];
        window.fence(|epoch| {
            assert_fails(epoch.put(&cells, peer, 1), ErrorClass::RmaRange, "outside");
            assert_fails(epoch.put(&cells, peer, usize::MAX), ErrorClass::RmaRange, "outside");
            assert_fails(epoch.put(&cells, 2, 0), ErrorClass::Rank, "rank is 2");
            epoch.write(cells.to_vec(), peer, 0)
        })?;
        assert_eq!(window.to_vec()?, [cells[0], Cell(2.5, world.rank() as u8)]);
        let elsewhere = window.lock(peer, Lock::Shared, |epoch| epoch.put(&cells, world.rank(), 0));
        assert_fails(elsewhere, ErrorClass::RmaSync, "no fence, start or lock");
        assert_fails(world.window::<f64>(usize::MAX), ErrorClass::NoMem, "window");
        Ok(())
    });
}

#[test]
fn a_panic_frees_the_buffers_of_its_epoch() {
    launch(2, |world| {
        let (mut window, peer) = (world.window::<u64>(100_000)?, 1 - world.rank());
        let mut got = vec![1; 100_000];
        let caught = catch_unwind(AssertUnwindSafe(|| {
            window.lock::<()>(peer, Lock::Shared, |epoch| {
                epoch.get(&mut got, peer, 0)?;
                std::panic::resume_unwind(Box::new(()))
            })
        }));
        assert!(caught.is_err() && got.iter().all(|&it| it == 0));
        assert_fails(window.lock_all(|_| Ok(())), ErrorClass::RmaSync, "locked");
        Ok(world.barrier()?)
    });
}
