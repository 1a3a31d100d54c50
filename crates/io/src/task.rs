//! Runs futures on the library's progress.
//!
//! These futures wait only for requests and for their turn, so they need no waker: whoever makes
//! progress asks them again.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};

use flint_core::request::{Callbacks, State};
use flint_core::{Comm, Request, Result, Runtime, Status};

use crate::failure;

pub fn runtime() -> &'static Runtime {
    Runtime::get().expect("a communicator has a runtime")
}

fn ask<T>(future: Pin<&mut impl Future<Output = T>>) -> Option<T> {
    match future.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => Some(value),
        Poll::Pending => None,
    }
}

/// Runs a future to its end.
pub fn block_on<T>(comm: &Comm, future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    ask(future.as_mut()).unwrap_or_else(|| comm.progress_until(|| ask(future.as_mut())))
}

/// Has every wait and test of the process advance a future.
pub fn detach(future: impl Future<Output = ()> + Send + 'static) {
    let mut future = Box::pin(future);
    runtime().add_hook(None, move || ask(future.as_mut()).is_some());
}

pub async fn until<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    poll_fn(|_| ready().map_or(Poll::Pending, Poll::Ready)).await
}

pub async fn finished(request: Request) -> Result<Status> {
    let is_pending = || matches!(request.state(), Ok(State::Pending));
    until(|| (!is_pending()).then(|| request.wait().outcome)).await
}

/// Runs two futures side by side. The first failure drops both.
pub async fn both<A, B>(
    first: impl Future<Output = Result<A>>,
    second: impl Future<Output = Result<B>>,
) -> Result<(A, B)> {
    let (mut first, mut second, mut a, mut b) = (pin!(first), pin!(second), None, None);
    let mut advance = || -> Result<Option<(A, B)>> {
        if a.is_none() {
            a = ask(first.as_mut()).transpose()?;
        }
        if b.is_none() {
            b = ask(second.as_mut()).transpose()?;
        }
        Ok(if a.is_some() && b.is_some() { a.take().zip(b.take()) } else { None })
    };
    until(|| advance().transpose()).await
}

/// Lets a file's collective calls run one at a time, in the order of their starts.
#[derive(Default)]
pub struct Turns {
    issued: AtomicU64,
    ended: AtomicU64,
}

impl Turns {
    pub fn next(&self) -> u64 {
        self.issued.fetch_add(1, Relaxed)
    }

    pub async fn take<T>(&self, comm: &Comm, turn: u64, work: impl Future<Output = T>) -> T {
        // Pairs with the store below, on whichever thread ran the turn before.
        until(|| (self.ended.load(Acquire) == turn).then_some(())).await;
        let value = work.await;
        // Work that a death has cut short may have left a transfer that uses the caller's buffer.
        until(|| (!comm.is_winding_down()).then_some(())).await;
        self.ended.store(turn + 1, Release);
        value
    }
}

/// The [`Callbacks`] of the request of a nonblocking access, which is a generalised one.
#[derive(Default)]
pub struct Pending(OnceLock<Result<usize>>);

impl Pending {
    /// The status of a complete request. It counts the bytes of memory that were read or written.
    pub fn outcome(&self) -> Result<Status> {
        let outcome = self.0.get().expect("the request is complete").as_ref();
        outcome.map(|&bytes| Status { bytes, ..Status::EMPTY }).map_err(failure::copy)
    }

    /// Waits for a file's request, ends it, and gives the bytes that have moved.
    pub fn wait(request: Request) -> Result<usize> {
        request.wait().outcome?;
        Ok(Self::finish(request)?.bytes)
    }

    /// Ends a complete request of a file, and gives its status.
    pub fn finish(request: Request) -> Result<Status> {
        let callbacks: Arc<dyn std::any::Any> = request.callbacks()?;
        let outcome = callbacks.downcast_ref::<Self>().expect("it is a file's request").outcome();
        request.free().and(outcome)
    }
}

impl Callbacks for Pending {
    /// An access always runs to its end.
    fn cancel(&self, _is_complete: bool) -> Result<()> {
        Ok(())
    }

    fn free(&self) -> Result<()> {
        Ok(())
    }
}

/// The duty to complete a request.
pub struct Promise {
    pub request: Request,
    pending: Arc<Pending>,
}

impl Promise {
    pub fn new() -> Result<Self> {
        let pending = Arc::<Pending>::default();
        Ok(Self { request: Request::generalised(runtime(), pending.clone())?, pending })
    }

    pub fn keep(self, outcome: Result<usize>) {
        self.pending.0.get_or_init(|| outcome);
        // This fails only if the application has called `MPI_Grequest_complete` on it.
        drop(self.request.complete());
    }
}
