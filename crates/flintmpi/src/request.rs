//! Calls that are under way.

mod ledger;
mod owned;
mod scope;

use std::mem::{ManuallyDrop, MaybeUninit};

use flint_core as core;

pub use self::owned::Owned;
pub use self::scope::{Scope, Scoped};
use self::sealed::Keeper;
use crate::call::{Aftercare, Issue, Note, Transfer};
use crate::data::Shapes;
use crate::guard::guarded;
use crate::{Call, Comm, Result, watch};

/// A call that is under way, and that hands back the buffers `B` when it is complete.
///
/// [`Comm::start`] makes one that is [`Owned`], and [`Scope::start`] one that is [`Scoped`]. Either
/// may be dropped or leaked; those two say what then becomes of the call.
///
/// ```
/// use flintmpi::call;
///
/// let world = flintmpi::init()?;
/// let receive = world.start(call::receive(vec![0; 8], 0, 0))?;
/// assert!(!receive.is_complete());
/// world.send(&[1, 2, 3], 0, 0)?;
/// let (room, status) = receive.wait()?;
/// assert_eq!(room[..status.len], [1, 2, 3]);
/// # Ok::<(), flintmpi::Error>(())
/// ```
pub struct Request<B, K: Keeper<B> = Owned> {
    /// Core reuses ids, so this one is finished only once, by whoever consumes `self`.
    id: core::Request,
    /// Core holds addresses inside them, which a move of the bare value would invalidate.
    buffers: MaybeUninit<B>,
    note: Option<Note<B>>,
    keeper: ManuallyDrop<K>,
}

mod sealed {
    use super::{Aftercare, MaybeUninit, core};

    /// Whoever finishes a call if its request does not.
    pub trait Keeper<B> {
        /// Leaves the call to its request.
        fn release(self) -> Aftercare;

        /// Whether the request was a future that has given its result, so that its id is stale.
        #[inline(always)]
        fn is_spent(&self) -> bool {
            false
        }

        /// Takes over the call of a request that is dropped.
        ///
        /// # Safety
        /// The arguments are that request's own.
        unsafe fn adopt(self, id: core::Request, buffers: MaybeUninit<B>, is_receive: bool);
    }
}

impl<B, K: Keeper<B>> Request<B, K> {
    /// `keep` makes the keeper, and does not panic.
    #[inline(always)]
    fn start<'a>(
        comm: &core::Comm,
        call: impl Call<'a, Buffers = B>,
        keep: impl FnOnce(core::Request, Aftercare) -> K,
    ) -> Result<Self> {
        let (mut buffers, mut shapes) = (MaybeUninit::uninit(), Shapes::default());
        // SAFETY: the request holds the buffers, and hands them back or on only with the call. Each
        // keeper bounds `'a` by a time by which it has settled the call.
        let started = unsafe { call.describe(buffers.as_mut_ptr(), comm, &mut shapes) }.and_then(
            #[inline(always)]
            |Issue { transfer, aftercare, note }| {
                let id = guarded(
                    #[inline(always)]
                    || transfer.start(comm),
                )?;
                Ok((id, note, keep(id, aftercare)))
            },
        );
        match started {
            Ok((id, note, keeper)) => {
                Ok(Self { id, buffers, note, keeper: ManuallyDrop::new(keeper) })
            }
            Err(error) => {
                // SAFETY: they are initialised, and nothing is under way.
                unsafe { buffers.assume_init_drop() };
                Err(error)
            }
        }
    }

    /// Blocks until the call is complete, and hands back its buffers.
    #[inline(always)]
    pub fn wait(self) -> Result<B> {
        self.finish(false).map(|(buffers, _)| buffers)
    }

    /// Moves all communication on a little, and says whether [`wait`](Self::wait) would return at once.
    #[inline]
    pub fn is_complete(&self) -> bool {
        guarded(|| core::request::test_all([self.live_id()].into_iter()).unwrap_or(true))
    }

    /// Withdraws a send or a receive if it has had no effect yet, and else waits for the call. Hands
    /// back the buffers, and says whether it was withdrawn. A collective never is. For a
    /// `send_receive` the answer is about the receive, and the send may have been delivered.
    ///
    /// ```
    /// let world = flintmpi::init()?;
    /// let receive = world.start(flintmpi::call::receive(vec![0.0; 4], 0, 0))?;
    /// let ((room, _), is_withdrawn) = receive.cancel()?;
    /// assert!(is_withdrawn && room == [0.0; 4]);
    /// # Ok::<(), flintmpi::Error>(())
    /// ```
    pub fn cancel(self) -> Result<(B, bool)> {
        self.finish(true)
    }

    #[inline(always)]
    fn live_id(&self) -> Option<core::Request> {
        (!self.keeper.is_spent()).then_some(self.id)
    }

    #[inline(always)]
    fn finish(self, cancels: bool) -> Result<(B, bool)> {
        let mut this = ManuallyDrop::new(self);
        // SAFETY: `this` is never dropped, so the keeper is taken once, and nothing follows.
        unsafe {
            let aftercare = ManuallyDrop::take(&mut this.keeper).release();
            this.conclude(aftercare, cancels)
        }
    }

    /// # Safety
    /// `aftercare` is the keeper's, and neither the id nor the buffers are used again.
    #[inline(always)]
    unsafe fn conclude(&mut self, aftercare: Aftercare, cancels: bool) -> Result<(B, bool)> {
        let id = self.id;
        let outcome = guarded(
            #[inline(always)]
            || {
                if cancels {
                    // A collective refuses, and goes on.
                    _ = cancel(id);
                }
                aftercare.settle(watch::wait(id).map_err(Into::into))
            },
        );
        // SAFETY: the call is complete and settled.
        let mut buffers = unsafe { self.buffers.assume_init_read() };
        let status = outcome?;
        self.note.inspect(|note| note(&mut buffers, status));
        Ok((buffers, status.cancelled))
    }
}

impl<B, K: Keeper<B>> Drop for Request<B, K> {
    #[inline(always)]
    fn drop(&mut self) {
        let buffers = std::mem::replace(&mut self.buffers, MaybeUninit::uninit());
        // SAFETY: this is the last use of `self`.
        unsafe { ManuallyDrop::take(&mut self.keeper).adopt(self.id, buffers, self.note.is_some()) }
    }
}

impl<B, K: Keeper<B>> std::fmt::Debug for Request<B, K> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Request").finish_non_exhaustive()
    }
}

/// Blocks until one of the requests is complete, and gives its index, or `None` if there are none.
///
/// ```
/// use flintmpi::call;
///
/// let world = flintmpi::init()?;
/// let receive = |tag| world.start(call::receive(vec![0], 0, tag));
/// let mut requests = vec![receive(0)?, receive(1)?];
/// world.send(&7, 0, 1)?;
/// let index = flintmpi::wait_any(&requests).unwrap();
/// assert_eq!((index, requests.swap_remove(index).wait()?.0), (1, vec![7]));
/// # Ok::<(), flintmpi::Error>(())
/// ```
pub fn wait_any<B, K: Keeper<B>>(requests: &[Request<B, K>]) -> Option<usize> {
    let ids = requests.iter().map(Request::live_id);
    guarded(|| core::request::wait_any(ids).expect("a request's id is valid"))
}

fn cancel(id: core::Request) -> core::Result<()> {
    watch::note_withdrawal(id, false);
    id.cancel()
}

/// The buffers of a request that is gone. They are dropped with this, once the call is settled.
struct Orphans<B>(MaybeUninit<B>);

// SAFETY: the buffers of every call are `Send`.
unsafe impl<B> Send for Orphans<B> {}
// SAFETY: a shared reference gives no access to them.
unsafe impl<B> Sync for Orphans<B> {}

impl<B> Drop for Orphans<B> {
    fn drop(&mut self) {
        // SAFETY: they come from a request, where they are initialised.
        unsafe { self.0.assume_init_drop() }
    }
}

impl<U> Comm<U> {
    /// Performs a call, and hands back its buffers. The blocking methods are short forms of this.
    ///
    /// ```
    /// let world = flintmpi::init()?;
    /// let (_, all) = world.run(flintmpi::call::all_gather(&7, vec![0; world.size()]))?;
    /// assert_eq!(all, [7]);
    /// # Ok::<(), flintmpi::Error>(())
    /// ```
    #[inline(always)]
    pub fn run<'a, C: Call<'a>>(&self, call: C) -> Result<C::Buffers> {
        let (mut buffers, mut shapes) = (MaybeUninit::uninit(), Shapes::default());
        // SAFETY: the call is over and settled before the buffers are touched, or the job has ended.
        let outcome = unsafe { call.describe(buffers.as_mut_ptr(), &self.core, &mut shapes) }
            .and_then(
                #[inline(always)]
                |Issue { transfer, aftercare, note }| {
                    let status = guarded(
                        #[inline(always)]
                        || aftercare.settle(transfer.perform(&self.core)),
                    )?;
                    Ok((status, note))
                },
            );
        // SAFETY: `describe` has initialised them.
        let mut buffers = unsafe { buffers.assume_init() };
        let (status, note) = outcome?;
        note.inspect(|note| note(&mut buffers, status));
        Ok(buffers)
    }
}
