//! Channels and queues.

use std::sync::mpsc;
use std::time::Duration;

use flintmpi::call::{barrier, receive, send};
use flintmpi::{Any, ErrorClass, Queue};

use crate::{LENS, assert_fails, assert_same, launch, pattern};

#[test]
fn a_queue_runs_a_ring_while_its_caller_is_elsewhere() {
    launch(3, |world| {
        let (rank, (done, news)) = (world.rank(), mpsc::channel());
        for len in LENS {
            let mut queue = Queue::new(world, pattern(rank, len));
            let outbox = queue.channel(world, send(vec![0; len], (rank + 1) % 3, 4))?;
            let inbox = queue.channel(world, receive(vec![0; len + 1], Any, Any))?;
            let (outbox, inbox, done) = (outbox.matched(), inbox.matched(), done.clone());
            for _ in 0..7 {
                queue.call(move |held, channels| channels.lend(outbox).copy_from_slice(held))?;
                queue.round(|round| round.start(outbox).and(round.start(inbox)))?;
                queue.call(move |held, channels| {
                    held.copy_from_slice(&channels.lend(inbox)[..len])
                })?;
            }
            queue.call(move |held, _| done.send(held.clone()).unwrap())?;
            assert_same(&news.recv()?, &pattern((rank + 2) % 3, len));
            let status = queue.status(inbox)?;
            assert_eq!((status.source, status.tag, status.len), ((rank + 2) % 3, 4, len));
        }
        Ok(())
    });
}

#[test]
fn a_send_waits_for_credit_and_a_match_for_its_peer() {
    launch(2, |world| {
        let mut queue = Queue::new(world, ());
        if world.rank() == 0 {
            let (outbox, (done, news)) =
                (queue.channel(world, send(vec![5], 1, 0))?, mpsc::channel());
            assert!(!outbox.is_matched());
            world.barrier()?;
            let outbox = outbox.matched();
            queue.round(|round| round.start(outbox))?;
            queue.call(move |(), _| done.send(()).unwrap())?;
            assert!(news.recv_timeout(Duration::from_millis(100)).is_err());
            world.barrier()?;
            return Ok(news.recv()?);
        }
        world.barrier()?;
        let inbox = queue.channel(world, receive(vec![0], 0, 0))?.matched();
        world.barrier()?;
        assert_eq!(queue.wait()?.1.lend(inbox), [0]);
        queue.round(|round| round.start(inbox))?;
        assert_eq!(queue.wait()?.1.lend(inbox), [5]);
        Ok(())
    });
}

#[test]
fn a_channel_starts_once_in_a_round_and_on_its_own_queue() {
    launch(1, |world| {
        let (mut own, mut other) = (Queue::new(world, ()), Queue::new(world, ()));
        let channel = own.channel(world, barrier())?.matched();
        other.channel(world, barrier())?.matched();
        assert_fails(
            other.round(|round| round.start(channel)),
            ErrorClass::Request,
            "another queue",
        );
        let twice = own.round(|round| round.start(channel).and(round.start(channel)));
        assert_fails(twice, ErrorClass::Request, "once in a round");
        own.round(|round| round.start(channel))?;
        Ok(own.wait().map(drop)?)
    });
}

#[test]
#[should_panic(expected = "belongs to another queue")]
fn a_queue_lends_no_other_queues_buffers() {
    launch(1, |world| {
        let (mut own, mut other) = (Queue::new(world, ()), Queue::new(world, ()));
        let channel = own.channel(world, send(vec![1], None, 0))?.matched();
        other.channel(world, send(vec![1], None, 0))?.matched();
        other.wait()?.1.lend(channel);
        Ok(())
    });
}
