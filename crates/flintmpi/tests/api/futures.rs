//! Owned requests as futures.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Waker};
use std::thread::sleep;
use std::time::Duration;

use flintmpi::call::{all_reduce, barrier, receive, send, send_receive};
use flintmpi::{InPlace, wait_any};
use tokio::runtime::{Builder, Runtime};

use crate::{LENS, assert_same, launch, pattern};

fn tokio() -> Runtime {
    Builder::new_multi_thread().worker_threads(2).enable_time().build().unwrap()
}

/// The CPU time of all this process's threads, in ticks of 10 ms.
fn ticks() -> u64 {
    let line = std::fs::read_to_string("/proc/self/stat").unwrap();
    let fields = line.rsplit_once(')').unwrap().1.split_whitespace();
    fields.skip(11).take(2).map(|field| field.parse::<u64>().unwrap()).sum()
}

#[test]
fn a_task_is_woken_once_and_nothing_spins_meanwhile() {
    launch(2, |world| {
        if world.rank() == 0 {
            world.receive(&mut 0, 1, 0)?;
            sleep(Duration::from_millis(600));
            return Ok(world.send(&5, 1, 0)?);
        }
        let (mut request, mut polls, start) = (world.start(receive(vec![0], 0, 0))?, 0, ticks());
        world.send(&0, 0, 0)?;
        let (value, _) = tokio().block_on(poll_fn(|context| {
            polls += 1;
            Pin::new(&mut request).poll(context)
        }))?;
        assert!(value == [5] && polls <= 2, "{polls} polls");
        assert!(ticks() - start < 15, "{} ticks", ticks() - start);
        Ok(())
    });
}

#[test]
fn tasks_await_messages_and_collectives_with_closures() {
    launch(2, |world| {
        let (rank, peer, runtime) = (world.rank(), 1 - world.rank(), tokio());
        let tasks = (0..20).map(|tag| {
            let (len, own) = (LENS[tag as usize % 4], world.duplicate().unwrap());
            runtime.spawn(async move {
                let incoming = world.start(receive(vec![0; len], peer, tag))?;
                let outgoing = world.start(send(pattern(rank, len), peer, tag))?;
                let ((theirs, _), mine) = tokio::try_join!(incoming, outgoing)?;
                assert_same(&theirs, &pattern(peer, len));
                let swap = send_receive((InPlace, peer, 0), (mine, peer, 0));
                let (_, swapped, _) = own.start(swap)?.await?;
                let (_, most) = own.start(all_reduce(InPlace, swapped, u64::max))?.await?;
                assert_same(&most, &pattern(1, len));
                flintmpi::Result::<()>::Ok(())
            })
        });
        for task in tasks.collect::<Vec<_>>() {
            runtime.block_on(task)??;
        }
        Ok(())
    });
}

#[test]
fn a_timeout_withdraws_a_receive_that_it_owns_and_spares_a_borrowed_one() {
    launch(1, |world| {
        tokio().block_on(async {
            let briefly = Duration::from_millis(10);
            let owned = world.start(receive(vec![0], 0, 0))?;
            assert!(tokio::time::timeout(briefly, owned).await.is_err());
            let mut borrowed = world.start(receive(vec![0], 0, 0))?;
            assert!(tokio::time::timeout(briefly, &mut borrowed).await.is_err());
            world.send(&8, 0, 0)?;
            assert_eq!(borrowed.await?.0, [8]);
            Ok(())
        })
    });
}

/// Core gives the finished request's id to a later one, which the old future must not touch.
#[test]
fn a_finished_future_leaves_later_requests_alone() {
    launch(1, |world| {
        let mut finished = [world.start(barrier())?];
        assert!(
            Pin::new(&mut finished[0]).poll(&mut Context::from_waker(Waker::noop())).is_ready()
        );
        for round in 0..300 {
            let later = world.start(receive(vec![0], 0, 0))?;
            assert!(finished[0].is_complete() && wait_any(&finished).is_none());
            world.send(&round, 0, 0)?;
            assert_eq!(later.wait()?.0, [round]);
        }
        Ok(())
    });
}

#[test]
#[should_panic(expected = "has given its result")]
fn a_finished_future_does_not_give_its_buffers_twice() {
    launch(1, |world| {
        let mut request = world.start(send(vec![1], 0, 0))?;
        tokio().block_on(&mut request)?;
        request.wait()?;
        Ok(())
    });
}
