//! A modelled sleep never times out, so a lost wake-up fails these.

use loom::sync::Arc;
use loom::thread::{JoinHandle, spawn};

use super::*;
use crate::sync::model;

struct Process {
    board: Box<Switchboard>,
    news: [AtomicBool; 3],
}

fn process() -> Arc<Process> {
    // SAFETY: zero bytes are a valid one. It is too large for a model's stack.
    let board = unsafe { Box::new_zeroed().assume_init() };
    Arc::new(Process { board, news: Default::default() })
}

fn start(process: &Arc<Process>, work: fn(&Process)) -> JoinHandle<()> {
    let process = process.clone();
    spawn(move || work(&process))
}

impl Process {
    fn send(&self, lane: usize) {
        self.news[lane].store(true, Release);
        self.board.lane(lane).ring();
    }

    /// Sleeps on a lane until it has news. As a sentry it calls `patrol` before each sleep.
    fn await_news(&self, lane: usize, patrol: impl Fn()) {
        let mut sleeper = self.board.sleeper(Some(lane));
        loop {
            sleeper.arm();
            self.board.lane(lane).arm();
            if sleeper.is_sentry() {
                patrol();
            }
            if self.news[lane].load(Acquire) {
                return;
            }
            sleeper.sleep(Duration::MAX);
        }
    }

    /// Lane 0 has no thread. Its news must be passed on to lane 1.
    fn relay(&self) {
        if self.board.next_stirring(0, 1).is_some() && self.news[0].load(Acquire) {
            self.news[1].store(true, Release);
            self.board.lane(1).ring();
        }
    }
}

#[test]
fn a_lane_with_news_is_never_left_at_rest() {
    model(4, || {
        let process = process();
        let bell = process.board.lane(0);
        bell.mark();
        let sender = start(&process, |it| it.send(0));
        let arming = bell.arm();
        if !process.news[0].load(Acquire) {
            bell.rest(arming);
        }
        sender.join().unwrap();
        assert_eq!(process.board.next_stirring(0, 64), Some(0));
    });
}

#[test]
fn either_bell_wakes_a_sleeper() {
    model(3, || {
        let process = process();
        start(&process, |it| {
            it.send(1);
            it.news[2].store(true, Release);
            it.board.ring();
        });
        process.await_news(1, || ());
        process.await_news(2, || ());
    });
}

#[test]
fn a_sentry_that_leaves_hands_the_lanes_at_rest_over() {
    model(2, || {
        let process = process();
        process.board.lane(0).arm();
        let stays = start(&process, |it| it.await_news(1, || it.relay()));
        let leaves = start(&process, |it| it.await_news(2, || it.relay()));
        process.send(2);
        leaves.join().unwrap();
        process.send(0);
        stays.join().unwrap();
    });
}
