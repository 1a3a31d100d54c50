//! Queues: communication and closures that take effect in order, while the caller goes on.

mod channel;

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use flint_core as core;

use self::channel::Store;
pub use self::channel::{Channel, Channels, Lend, Unmatched};
#[cfg(feature = "cudarc")]
pub(crate) use self::channel::{new_serial, sealed};
use crate::address::whole_items;
use crate::call::{Aftercare, Issue, Transfer};
use crate::comm::runtime;
use crate::data::Shapes;
use crate::guard::guarded;
use crate::{Call, Comm, Error, ErrorClass, Plain, Result, Status};

/// A list of work that a thread of the library carries out in order: closures, and rounds of
/// communication over channels. Enqueueing returns at once, so a whole solver can be handed over.
///
/// The queue owns a state `S`, and the buffers of its channels. The types keep the rules:
///
/// - Only a [`Channel`] can start, and only a match gives one.
/// - Buffers are reached through [`Channels`]. Closures get those between rounds, and never in one.
/// - A send waits until its receive has started, so nothing is overwritten and nothing piles up.
///
/// After an error, later items still run, so that other ranks are not left waiting, and the next
/// [`wait`](Self::wait) gives it. Dropping the queue leaves its work to finish, at the latest at exit.
///
/// ```
/// use flintmpi::{Queue, call};
///
/// flintmpi::launch(2, |world| {
///     let (mut queue, peer) = (Queue::new(world, world.rank()), 1 - world.rank());
///     let outbox = queue.channel(world, call::send(vec![0], peer, 0))?;
///     let inbox = queue.channel(world, call::receive(vec![0], peer, 0))?;
///     let (outbox, inbox) = (outbox.matched(), inbox.matched());
///     for _ in 0..10 {
///         queue.call(move |total, channels| channels.lend(outbox)[0] = *total)?;
///         queue.round(|round| round.start(inbox).and(round.start(outbox)))?;
///         queue.call(move |total, channels| *total += channels.lend(inbox)[0])?;
///     }
///     assert_eq!(*queue.wait()?.0, 512);
///     Ok(())
/// });
/// ```
pub struct Queue<S: Send + 'static = ()> {
    core: core::Queue,
    /// Each enqueued closure holds a share until it has run.
    contents: Arc<Mutex<Contents<S>>>,
    /// Tells this queue's channels from others'.
    serial: u64,
    /// By index.
    matched: Vec<(core::Matched, Checks)>,
    /// The channels of the present round that need a check.
    unchecked: Vec<(usize, core::Matched)>,
}

/// Which of a channel's starts must be settled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Checks {
    None,
    /// All its messages have one size, so the first shows whether they are whole items.
    Next,
    All,
}

struct Contents<S> {
    state: S,
    store: Store,
}

/// The starts of a [`Queue::round`], and the closures that run while they are in flight.
pub struct Round<'a, S: Send + 'static>(&'a mut Queue<S>);

/// A call that has become a channel, and has not started.
pub(crate) struct Prepared<B> {
    pub matched: core::Matched,
    pub buffers: B,
    pub aftercare: Aftercare,
    pub is_receive: bool,
}

impl<B: Lend> Prepared<B> {
    /// # Safety
    /// The buffers and the aftercare outlive all starts, and nothing uses the buffers during one.
    pub unsafe fn of(comm: &Comm, call: impl Call<'static, Buffers = B>) -> Result<Self> {
        let (mut buffers, mut shapes) = (MaybeUninit::uninit(), Shapes::default());
        // SAFETY: by the contract, and the items of such buffers stay where they are.
        let prepared = unsafe { call.describe(buffers.as_mut_ptr(), &comm.core, &mut shapes) }
            .and_then(|Issue { transfer, aftercare, note }| {
                Ok((guarded(|| transfer.prepare(&comm.core))?, aftercare, note.is_some()))
            });
        // SAFETY: `describe` has initialised them, and nothing has started.
        let buffers = unsafe { buffers.assume_init() };
        let (matched, aftercare, is_receive) = prepared?;
        Ok(Self { matched, buffers, aftercare, is_receive })
    }
}

impl<S: Send + 'static> Queue<S> {
    /// An empty queue of the job that `_comm` belongs to. Its channels may use any communicators.
    pub fn new(_comm: &Comm, state: S) -> Self {
        let store = Store::new();
        Self {
            core: core::Queue::new(runtime()),
            serial: store.serial(),
            contents: Arc::new(Mutex::new(Contents { state, store })),
            matched: Vec::new(),
            unchecked: Vec::new(),
        }
    }

    /// Makes a send, a receive or a collective with vectors for buffers into a channel, which lives
    /// as long as the queue, and begins to match it.
    ///
    /// A send pairs with the receive of a channel, never with a plain one. Those with one
    /// communicator, peer and tag pair up in the order of these calls. For a collective, this is a
    /// collective call. A send that is no whole number of its receive's items fails the first round.
    pub fn channel<C>(&mut self, comm: &Comm, call: C) -> Result<Unmatched<C::Buffers>>
    where
        C: Call<'static, Buffers: Lend>,
    {
        // SAFETY: the buffers and the aftercare go to the store, which outlives all starts, and is
        // out of reach until they are settled.
        let Prepared { matched, buffers, aftercare, is_receive } =
            unsafe { Prepared::of(comm, call) }?;
        let checks = match aftercare.is_trivial() {
            false => Checks::All,
            true if is_receive => Checks::Next,
            true => Checks::None,
        };
        self.enqueue(move |contents| {
            contents.store.add(buffers, aftercare);
            Ok(())
        })?;
        self.matched.push((matched.clone(), checks));
        Ok(Unmatched::new(matched, self.serial, self.matched.len() - 1))
    }

    /// Enqueues a closure, which gets the state and the channels' buffers. It may run on any thread.
    pub fn call(
        &mut self,
        closure: impl FnOnce(&mut S, &mut Channels<'_>) + Send + 'static,
    ) -> Result<()> {
        self.enqueue(|Contents { state, store }| {
            closure(state, &mut Channels(store));
            Ok(())
        })
    }

    /// Enqueues what `fill` adds to a round, and then a wait for all that the round has started.
    ///
    /// ```
    /// use flintmpi::{InPlace, Queue, call, op::Sum};
    ///
    /// flintmpi::launch(2, |world| {
    ///     let mut queue = Queue::new(world, Vec::new());
    ///     let sum = queue.channel(world, call::all_reduce(InPlace, vec![1.5], Sum))?.matched();
    ///     queue.round(|round| {
    ///         round.start(sum)?;
    ///         round.call(|log| log.push("work that overlaps the sum"))
    ///     })?;
    ///     let (log, mut channels) = queue.wait()?;
    ///     assert_eq!((log.len(), channels.lend(sum)[0]), (1, 3.0));
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn round<T>(&mut self, fill: impl FnOnce(&mut Round<'_, S>) -> Result<T>) -> Result<T> {
        fill(&mut Round(self))
    }

    /// Blocks until all items so far are done, and lends the state and the buffers.
    #[inline]
    pub fn wait(&mut self) -> Result<(&mut S, Channels<'_>)> {
        guarded(|| self.core.wait())?;
        let contents = Arc::get_mut(&mut self.contents).expect("all closures have run").get_mut();
        let Contents { state, store } = contents.unwrap_or_else(PoisonError::into_inner);
        Ok((state, Channels(store)))
    }

    /// [`wait`](Self::wait)s, and describes the last message of a receive. One that is shorter than
    /// the buffer leaves the rest as it is.
    pub fn status<T: Plain>(&mut self, receive: Channel<(Vec<T>, Status)>) -> Result<Status> {
        self.wait()?;
        let matched = &self.matched[receive.index_in(self.serial)?].0;
        whole_items(guarded(|| matched.wait())?, T::BYTES).map(Status::of::<T>)
    }

    fn enqueue(
        &self,
        work: impl FnOnce(&mut Contents<S>) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let contents = self.contents.clone();
        let work = move || work(&mut contents.lock().unwrap_or_else(PoisonError::into_inner));
        // Core must go on with the later items, and with the transfers that are under way.
        Ok(self.core.call(|| {
            Ok(catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
                // Dropping it could panic again.
                std::mem::forget(payload);
                Err(Error::new(ErrorClass::Other, "a closure in the queue panicked"))
            })?)
        })?)
    }
}

impl<S: Send + 'static> Drop for Queue<S> {
    fn drop(&mut self) {
        if !self.matched.is_empty() {
            // The last share of the buffers goes with this, after the last round's wait.
            _ = self.enqueue(|_| Ok(()));
        }
    }
}

impl<S: Send + 'static> Round<'_, S> {
    /// Enqueues a start of a channel. Each starts at most once in a round.
    #[inline]
    pub fn start<B: Lend>(&mut self, channel: Channel<B>) -> Result<()> {
        let (index, queue) = (channel.index_in(self.0.serial)?, &mut *self.0);
        if B::IS_ON_DEVICE {
            queue.enqueue(move |contents| contents.store.finish_work::<B>(index))?;
        }
        let (matched, checks) = &mut queue.matched[index];
        queue
            .core
            .start(matched)
            .map_err(|error| error.about("a channel starts once in a round"))?;
        if *checks != Checks::None {
            queue.unchecked.push((index, matched.clone()));
            if *checks == Checks::Next {
                *checks = Checks::None;
            }
        }
        Ok(())
    }

    /// Enqueues a closure that overlaps the starts before it. It gets the state, and no buffer.
    pub fn call(&mut self, closure: impl FnOnce(&mut S) + Send + 'static) -> Result<()> {
        self.0.enqueue(|contents| {
            closure(&mut contents.state);
            Ok(())
        })
    }
}

/// The program only ever borrows a round, so it cannot leak one.
impl<S: Send + 'static> Drop for Round<'_, S> {
    #[inline]
    fn drop(&mut self) {
        // These fail only if the queue's thread cannot start, and then no channel has.
        _ = self.0.core.wait_all();
        if !self.0.unchecked.is_empty() {
            let started = std::mem::take(&mut self.0.unchecked);
            _ = self.0.enqueue(move |contents| contents.store.settle(&started));
        }
    }
}
