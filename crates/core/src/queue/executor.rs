//! Carries out a queue's items.

use std::sync::atomic::Ordering::Relaxed;

use flint_os::Turn;

use super::{Matched, Shared};
use crate::lane::Lane;
use crate::{Error, HostFunction, Result};

const MOST_SPENT: usize = 16;

pub(super) enum Item {
    Start(Matched),
    WaitAll,
    Host(HostFunction),
    Call(Box<dyn FnOnce() -> Result<()> + Send>),
}

impl Item {
    /// Ends an item that will never be carried out.
    pub fn skip(self) {
        if let Self::Start(request) = self {
            request.give_up();
            request.count_finish();
        }
    }
}

/// What passes from one turn to the next.
#[derive(Default)]
pub(super) struct Executor {
    /// The starts since the last waitall.
    started: Vec<Matched>,
    /// How many of them lie on lanes in `entrusted`.
    seen: usize,
    /// How many of them have been asked whether they hold up a peer. A no is for good.
    examined: usize,
    /// The lanes that the service thread advances until the next waitall.
    entrusted: Vec<&'static Lane>,
    /// The lane whose channels may hold notes that have not been flushed. They wait while items
    /// follow that take no time, so that an answer and the credit for the next question leave together.
    corked: Option<&'static Lane>,
    /// Finished requests. Dropping one is a locked instruction, so that waits until there is time.
    spent: Vec<Matched>,
}

impl Shared {
    /// Carries items out until `goal` are done or none is left.
    pub(super) fn carry_out(&self, turn: &mut Turn<'_, Item, Executor>, goal: u64) {
        let mut done = self.relay.done();
        while done < goal
            && let Some(item) = turn.take()
        {
            let executor = turn.state();
            match item {
                Item::Start(request) => executor.start(request, self),
                Item::WaitAll => executor.wait_all(|error| self.fail(error)),
                Item::Host(function) => {
                    executor.step_away();
                    function.call();
                }
                Item::Call(function) => {
                    executor.step_away();
                    function().unwrap_or_else(|error| self.fail(error));
                }
            }
            done = turn.count_done();
        }
        let executor = turn.state();
        executor.flush();
        executor.spent.clear();
        self.has_loose_ends.store(!executor.unseen().is_empty(), Relaxed);
    }
}

impl Executor {
    #[inline(always)]
    fn start(&mut self, request: Matched, queue: &Shared) {
        if self.corked.is_some_and(|lane| !std::ptr::eq(lane, request.lane())) {
            self.flush();
        }
        self.corked = Some(request.lane());
        match request.start_corked(queue) {
            Ok(()) => self.started.push(request),
            Err(error) => {
                queue.fail(error);
                request.count_finish();
            }
        }
    }

    #[inline(always)]
    pub fn wait_all(&mut self, mut fail: impl FnMut(Error)) {
        let mut started = std::mem::take(&mut self.started);
        for request in started.drain(..) {
            let outcome = request.try_finish().unwrap_or_else(|| {
                self.flush();
                self.spent.clear();
                request.finish()
            });
            outcome.unwrap_or_else(&mut fail);
            request.count_finish();
            self.spent.push(request);
        }
        if self.spent.len() > MOST_SPENT {
            self.spent.clear();
        }
        (self.started, self.seen, self.examined) = (started, 0, 0);
        self.entrusted.drain(..).for_each(|lane| lane.lock().let_go());
    }

    #[inline(always)]
    fn flush(&mut self) {
        if let Some(lane) = self.corked.take() {
            lane.lock().flush_channels();
        }
    }

    /// Before a function that may take long, sees that no peer waits for it.
    #[inline(always)]
    fn step_away(&mut self) {
        self.flush();
        let first = std::mem::replace(&mut self.examined, self.started.len()).max(self.seen);
        if self.started[first..].iter().any(Matched::needs_polling) {
            self.entrust();
        }
    }

    fn unseen(&self) -> &[Matched] {
        &self.started[self.seen..]
    }

    /// Has the service thread advance the starts so far, since no waitall is about to.
    pub fn entrust(&mut self) {
        for lane in self.started[self.seen..].iter().map(Matched::lane) {
            if !self.entrusted.iter().any(|&known| std::ptr::eq(known, lane)) {
                lane.lock().hold();
                self.entrusted.push(lane);
            }
        }
        self.seen = self.started.len();
    }
}
