//! Requests that are dropped or leaked, errors, panics, and exits with calls under way.

use std::mem::forget;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::channel;
use std::sync::{Arc, Weak};
use std::thread::sleep;
use std::time::Duration;

use flintmpi::call::{all_reduce, barrier, receive, send, send_synchronous};
use flintmpi::op::Sum;
use flintmpi::{Comm, Error, ErrorClass, InPlace, Queue, Result};

use crate::{LENS, assert_fails, assert_same, launch, pattern};

const LONG: usize = LENS[3];

/// Unwinds without the panic hook, which would end the job.
fn unwind() -> ! {
    resume_unwind(Box::new(()))
}

/// Lets the other rank get well ahead.
fn lag(world: &Comm) -> Result<()> {
    world.barrier().inspect(|()| sleep(Duration::from_millis(50)))
}

fn await_drop<T: ?Sized>(value: &Weak<T>) {
    while value.strong_count() > 0 {
        sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_scope_finishes_leaked_and_dropped_requests() {
    launch(2, |world| {
        if world.rank() == 0 {
            lag(world)?;
            world.send(pattern(0, LONG), 1, 0)?;
            for rank in 1..3 {
                assert_same(&world.receive_vec(1, 0)?.0, &pattern(rank, LONG));
            }
            return Ok(world
                .start(all_reduce(InPlace, vec![1], |a: u64, b: u64| a + b + 5))?
                .wait()
                .map(drop)?);
        }
        world.barrier()?;
        let (mut room, lent, mut sum) = (vec![0; LONG], pattern(1, LONG), 1);
        world.scope(|scope| {
            forget(scope.start(receive(&mut room, 0, 0))?);
            forget(scope.start(send(&lent, 0, 0))?);
            drop(scope.start(send(pattern(2, LONG), 0, 0))?);
            let extra = Box::new(5);
            scope
                .start(all_reduce(InPlace, &mut sum, move |a: u64, b: u64| a + b + *extra))
                .map(drop)
        })?;
        drop(lent);
        assert_same(&room, &pattern(0, LONG));
        assert_eq!(sum, 7);
        Ok(())
    });
}

#[test]
fn a_scope_that_fails_or_unwinds_withdraws_its_receives_and_finishes_its_collectives() {
    launch(2, |world| {
        for exit in
            [(|| Err(Error::new(ErrorClass::Other, "gave up"))) as fn() -> Result<()>, || unwind()]
        {
            if world.rank() == 0 {
                lag(world)?;
                world.start(all_reduce(InPlace, vec![1; LONG], Sum))?.wait()?;
                world.barrier()?;
                world.send(&5, 1, 0)?;
                continue;
            }
            world.barrier()?;
            let (mut room, mut sums) = (0, vec![1; LONG]);
            let result = catch_unwind(AssertUnwindSafe(|| {
                world.scope(|scope| {
                    forget(scope.start(receive(&mut room, 0, 0))?);
                    forget(scope.start(send_synchronous(&0, 0, 1))?);
                    let _held = scope.start(all_reduce(InPlace, &mut sums, Sum))?;
                    exit()
                })
            }));
            result
                .into_iter()
                .for_each(|result| assert_fails(result, ErrorClass::Other, "gave up"));
            assert_same(&sums, &vec![2; LONG]);
            world.barrier()?;
            assert_eq!((world.receive_value::<i32>(0, 0)?.0, room), (5, 0));
        }
        Ok(())
    });
}

#[test]
fn a_dropped_request_keeps_its_buffer_for_as_long_as_needed_and_no_longer() {
    launch(2, |world| {
        if world.rank() == 0 {
            world.barrier()?;
            assert_same(&world.receive_vec(1, 0)?.0, &pattern(1, LONG));
            assert_same(&world.receive_vec(1, 1)?.0, &pattern(2, LONG));
            return Ok(world.barrier()?);
        }
        let data = Arc::<[u64]>::from(pattern(1, LONG));
        let watch = Arc::downgrade(&data);
        drop(world.start(send(data, 0, 0))?);
        forget(world.start(send(pattern(2, LONG), 0, 1))?);
        assert_eq!(watch.strong_count(), 1);
        world.barrier()?;
        await_drop(&watch);
        Ok(world.barrier()?)
    });
}

#[test]
fn a_dropped_collective_keeps_its_closure_and_outlives_its_communicator() {
    launch(2, |world| {
        let (comm, extra) = (world.duplicate()?, Arc::new(5));
        let watch = Arc::downgrade(&extra);
        let sum = all_reduce(InPlace, vec![1; LONG], move |a: u64, b: u64| a + b + *extra);
        if world.rank() == 0 {
            world.barrier()?;
            assert_same(&comm.start(sum)?.wait()?.1, &vec![7; LONG]);
        } else {
            drop(comm.start(sum)?);
            drop(comm);
            assert_eq!(watch.strong_count(), 1);
            world.barrier()?;
        }
        await_drop(&watch);
        Ok(())
    });
}

#[test]
fn a_rank_that_exits_with_calls_under_way_still_serves_the_others() {
    launch(2, |world| {
        if world.rank() == 0 {
            lag(world)?;
            assert_same(&world.receive_vec(1, 0)?.0, &pattern(1, LONG));
            assert_same(&world.receive_vec(1, 0)?.0, &pattern(2, LONG));
            return Ok(world.start(barrier())?.wait()?);
        }
        world.barrier()?;
        forget(world.start(receive(vec![0], 0, 0))?);
        drop(world.start(send(pattern(1, LONG), 0, 0))?);
        forget(world.start(barrier())?);
        forget(world.start(send(pattern(2, LONG), 0, 0))?);
        std::process::exit(0)
    });
}

/// `exit` drops the thread's locals, borrowed or not, before the library hears of it.
#[test]
#[should_panic(expected = "rank 1 called `exit` inside a scope")]
fn a_rank_that_exits_inside_a_scope_does_not_go_on_with_freed_buffers() {
    thread_local!(static LENT: Vec<u64> = pattern(1, LONG));
    launch(2, |world| {
        if world.rank() == 0 {
            lag(world)?;
            assert_same(&world.receive_vec(1, 0)?.0, &pattern(1, LONG));
            return Ok(());
        }
        world.barrier()?;
        Ok(LENT.with(|lent| {
            world.scope(|scope| scope.start(send(lent, 0, 0)).map(|_| std::process::exit(0)))
        })?)
    });
}

#[test]
#[should_panic(expected = "or a reduction's closure")]
fn a_closure_that_exits_ends_the_job() {
    launch(2, |world| _ = world.all_reduce_value(1, |_: u8, _: u8| std::process::exit(0)));
}

/// The receiver reads the sender's memory while the sender sleeps, and freed memory is marked.
#[test]
fn a_cancelled_send_is_withdrawn_or_arrives_whole() {
    launch(2, |world| {
        for (round, len) in [3000, LONG, 8 * LONG].repeat(8).into_iter().enumerate() {
            let mut room = vec![0; len];
            world.barrier()?;
            if world.rank() == 0 {
                let request = world.start(send(pattern(round, len), 1, 0))?;
                sleep(Duration::from_micros(20 * round as u64));
                let (data, is_withdrawn) = request.cancel()?;
                drop(data);
                world.send(pattern(0, usize::from(is_withdrawn)), 1, 1)?;
                continue;
            }
            world.scope(|scope| {
                let request = scope.start(receive(&mut room, 0, 0))?;
                if world.receive_vec::<u64>(0, 1)?.0.is_empty() {
                    assert_same(request.wait()?.0, &pattern(round, len));
                } else {
                    let ((room, _), is_withdrawn) = request.cancel()?;
                    assert!(is_withdrawn && room.iter().all(|&item| item == 0));
                }
                Ok(())
            })?;
        }
        Ok(())
    });
}

#[test]
fn a_closure_cannot_run_its_own_queue_over_the_buffers_that_it_holds() {
    launch(1, |world| {
        let mut queue = Queue::new(world, ());
        let sum = queue.channel(world, all_reduce(vec![5], vec![0], Sum))?.matched();
        let ((give, take), (give_back, take_back)) = (channel::<Queue>(), channel());
        queue.call(move |(), channels| {
            let (mut own, (_, output)) = (take.recv().unwrap(), channels.lend(sum));
            own.round(|round| round.start(sum)).unwrap();
            assert_fails(own.wait(), ErrorClass::Request, "its own queue");
            assert_eq!(output, [0]);
            give_back.send(own).unwrap();
        })?;
        give.send(queue).unwrap();
        assert_eq!(take_back.recv()?.wait()?.1.lend(sum).1, [5]);
        Ok(())
    });
}

#[test]
fn a_closure_that_unwinds_is_an_error_and_one_that_communicates_is_not() {
    launch(2, |world| {
        let (comm, mut data) = (world.duplicate()?, vec![1; LONG]);
        let result = comm.all_reduce(InPlace, &mut data, |_: u64, _: u64| unwind());
        let result = result.map_err(|error| error.to_string());
        assert!(result.is_err());
        let blames =
            result.is_err_and(|message| message.contains("closure of a reduction panicked"));
        assert!(world.all_reduce_value(blames, flintmpi::op::Or)?);

        struct Chatty(&'static Comm);
        impl Drop for Chatty {
            fn drop(&mut self) {
                self.0.barrier().unwrap();
            }
        }
        let chatty = Chatty(world.alone());
        let add = move |a: u64, b: u64| { &chatty }.0.all_reduce_value(a + b, Sum).unwrap();
        assert_eq!(world.all_reduce_value(2, add)?, 4);
        Ok(())
    });
}

#[test]
#[should_panic(expected = "operands 1 and 1")]
fn a_panic_in_a_closure_ends_the_job() {
    launch(2, |world| _ = world.all_reduce_value(1, |a: u8, b: u8| panic!("operands {a} and {b}")));
}

#[test]
fn a_queue_that_is_dropped_leaked_or_unwound_keeps_its_buffers_in_flight() {
    launch(2, |world| {
        for (end, has_more) in [(drop as fn(_), false), (drop, true), (forget, false)] {
            let mut queue = Queue::new(world, ());
            if world.rank() == 0 {
                let inbox = queue.channel(world, receive(vec![0; LONG], 1, 0))?.matched();
                lag(world)?;
                queue.round(|round| round.start(inbox))?;
                assert_same(queue.wait()?.1.lend(inbox), &pattern(1, LONG));
                continue;
            }
            let outbox = queue.channel(world, send(pattern(1, LONG), 0, 0))?.matched();
            _ = catch_unwind(AssertUnwindSafe(|| {
                queue.round(|round| round.start(outbox).map(|()| unwind()))
            }));
            if has_more {
                queue.call(move |(), channels| channels.lend(outbox).fill(0))?;
            }
            end(queue);
            world.barrier()?;
        }
        Ok(())
    });
}

#[test]
fn a_closure_that_unwinds_in_a_queue_is_the_next_waits_error() {
    launch(1, |world| {
        let mut queue = Queue::new(world, 0);
        queue.call(|_, _| unwind())?;
        queue.call(|count, _| *count += 1)?;
        assert_fails(queue.wait(), ErrorClass::Other, "panicked");
        assert_eq!(*queue.wait()?.0, 1);
        Ok(())
    });
}
