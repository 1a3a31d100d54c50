//! Owned requests as futures.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Wake, Waker};
use std::thread::sleep;
use std::time::Duration;

use flintmpi::call::{all_reduce, barrier, receive, send, send_receive, send_synchronous};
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

/// The receiver lags, so these sends run out of credit, queue, stream and wait for their match.
#[test]
fn every_kind_of_send_that_has_to_wait_wakes_its_task() {
    launch(2, |world| {
        let lens = [1, 40, 500, 3000, 20_000].repeat(100);
        if world.rank() == 0 {
            sleep(Duration::from_millis(200));
            for &len in lens.iter().chain(&[1]) {
                assert_same(&world.receive_vec(1, 0)?.0, &pattern(1, len));
            }
            return Ok(());
        }
        let (runtime, mut tasks) = (tokio(), Vec::new());
        for len in lens {
            tasks.push(runtime.spawn(world.start(send(pattern(1, len), 0, 0))?));
        }
        tasks.push(runtime.spawn(world.start(send_synchronous(pattern(1, 1), 0, 0))?));
        tasks.into_iter().try_for_each(|task| Ok(runtime.block_on(task)?.map(drop)?))
    });
}

/// Its payload unwinds again when it is dropped.
struct Spiteful;

impl Wake for Spiteful {
    fn wake(self: Arc<Self>) {
        struct Payload;
        impl Drop for Payload {
            fn drop(&mut self) {
                std::panic::resume_unwind(Box::new(()));
            }
        }
        std::panic::resume_unwind(Box::new(Payload));
    }
}

#[test]
fn a_waker_that_unwinds_costs_no_other_task_its_wake_up() {
    launch(1, |world| {
        let mut first = world.start(receive(vec![0], 0, 0))?;
        let waker = Waker::from(Arc::new(Spiteful));
        assert!(Pin::new(&mut first).poll(&mut Context::from_waker(&waker)).is_pending());
        world.send(&1, 0, 0)?;
        let runtime = tokio();
        let second = runtime.spawn(world.start(receive(vec![0], 0, 1))?);
        sleep(Duration::from_millis(100));
        world.send(&2, 0, 1)?;
        assert_eq!((first.wait()?.0, runtime.block_on(second)??.0), (vec![1], vec![2]));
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
