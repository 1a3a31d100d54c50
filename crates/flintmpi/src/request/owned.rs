//! Requests that own their buffers, and that are futures.

use std::mem::{ManuallyDrop, MaybeUninit};
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Wake, Waker};

use flint_core as core;
use flint_core::request::State;

use super::{Keeper, Orphans, Request};
use crate::call::Aftercare;
use crate::guard::guarded;
use crate::{Call, Comm, Result};

/// Marks a [`Request`] that owns its buffers. See [`Comm::start`].
pub struct Owned(Option<Aftercare>);

impl Comm {
    /// Starts a call that owns its buffers. The request can move to any thread, and is a `Future`
    /// under any executor: while a task awaits it, a thread of the library moves it on and sleeps
    /// when nothing moves.
    ///
    /// Dropping the request never blocks. A receive that has not matched is withdrawn, and one that
    /// has loses its message, so give `select!` or a timeout `&mut request`. A `send_receive`
    /// counts as a receive, and its send may be withdrawn with it. Any other call goes on, and frees
    /// its buffers when it is complete.
    ///
    /// ```
    /// use flintmpi::call::{receive, send};
    ///
    /// flintmpi::launch(2, |world| {
    ///     let peer = 1 - world.rank();
    ///     tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
    ///         world.start(send(vec![world.rank(); 3], peer, 0))?;
    ///         let (theirs, _) = world.start(receive(vec![9; 3], peer, 0))?.await?;
    ///         assert_eq!(theirs, [peer; 3]);
    ///         Ok(())
    ///     })
    /// });
    /// ```
    #[inline(always)]
    pub fn start<C: Call<'static>>(&self, call: C) -> Result<Request<C::Buffers>> {
        Request::start(&self.core, call, |_, aftercare| Owned(Some(aftercare)))
    }
}

impl<B: 'static> Keeper<B> for Owned {
    #[inline(always)]
    fn release(self) -> Aftercare {
        self.0.expect("the request has given its result as a future")
    }

    #[inline(always)]
    fn is_spent(&self) -> bool {
        self.0.is_none()
    }

    unsafe fn adopt(self, id: core::Request, buffers: MaybeUninit<B>, is_receive: bool) {
        if let Some(mut aftercare) = self.0 {
            // SAFETY: they borrow nothing.
            unsafe { aftercare.keep(Orphans(buffers)) };
            Abandoned::see_out(id, aftercare, is_receive);
        }
    }
}

/// The buffers are not pinned: core knows only what they point to.
impl<B: 'static> Unpin for Request<B> {}

impl<B: 'static> Future for Request<B> {
    type Output = Result<B>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<B>> {
        if !self.is_complete() {
            self.id.wake_when_complete(context.waker());
            return Poll::Pending;
        }
        let aftercare = Keeper::<B>::release(Owned(self.keeper.0.take()));
        // SAFETY: the keeper is now spent, which keeps all else away from the id and the buffers.
        Poll::Ready(unsafe { self.conclude(aftercare, false) }.map(|(buffers, _)| buffers))
    }
}

/// Waits, as a task would, for the call of a dropped request. If it is never woken, it leaks.
struct Abandoned {
    id: core::Request,
    aftercare: Mutex<Option<ManuallyDrop<Aftercare>>>,
}

impl Abandoned {
    fn see_out(id: core::Request, aftercare: Aftercare, withdraws: bool) {
        let aftercare = Mutex::new(Some(ManuallyDrop::new(aftercare)));
        if withdraws {
            _ = guarded(|| super::cancel(id));
        }
        crate::watch::note_withdrawal(id, true);
        Arc::new(Self { id, aftercare }).wake();
    }
}

impl Wake for Abandoned {
    fn wake(self: Arc<Self>) {
        let id = self.id;
        if id.state().is_ok_and(|state| state == State::Pending) {
            return id.wake_when_complete(&Waker::from(self));
        }
        let taken = self.aftercare.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(aftercare) = taken.map(ManuallyDrop::into_inner) {
            _ = guarded(|| aftercare.settle(id.wait().outcome.map_err(Into::into)));
        }
    }
}
