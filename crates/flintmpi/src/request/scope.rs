//! Requests that borrow their buffers, and the scopes that outlast them.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::{MaybeUninit, needs_drop};

use flint_core as core;

use super::ledger::Ledger;
use super::{Keeper, Orphans, Request};
use crate::call::Aftercare;
use crate::guard::{Loan, guarded};
use crate::{Call, Comm, Result};

/// A stretch of code in which calls may borrow their buffers. See [`Comm::scope`].
pub struct Scope<'scope, 'env: 'scope> {
    comm: &'scope core::Comm,
    ledger: &'scope RefCell<Ledger>,
    /// Both are invariant, as in `std::thread::Scope`.
    lifetimes: PhantomData<(&'scope mut &'scope (), &'env mut &'env ())>,
}

/// Marks a [`Request`] of a [`Scope`]. If it is dropped or leaked, the scope finishes the call.
pub struct Scoped<'scope> {
    ledger: &'scope RefCell<Ledger>,
    index: usize,
}

impl<U> Comm<U> {
    /// Runs `body`, in which nonblocking calls may borrow their buffers, and then waits for all of
    /// them that are left. So a request may be waited for, dropped or leaked alike.
    ///
    /// The result is the body's error, or else the first of those calls. If the body fails or
    /// panics, the sends and receives that have had no effect yet are withdrawn. If it calls
    /// [`exit`](std::process::exit), the job fails, whatever the status.
    ///
    /// ```
    /// use flintmpi::call::{receive, send};
    ///
    /// flintmpi::launch(2, |world| {
    ///     let (peer, mine, mut theirs) = (1 - world.rank(), [world.rank(); 3], [9; 3]);
    ///     world.scope(|scope| {
    ///         scope.start(receive(&mut theirs, peer, 0))?;
    ///         scope.start(send(&mine, peer, 0))?;
    ///         // Compute here.
    ///         Ok(())
    ///     })?;
    ///     assert_eq!(theirs, [peer; 3]);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn scope<'env, T>(
        &self,
        body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<T>,
    ) -> Result<T> {
        struct Unwinding<'a>(&'a RefCell<Ledger>);

        impl Drop for Unwinding<'_> {
            fn drop(&mut self) {
                _ = close(self.0, true);
            }
        }

        let _loan = Loan::begin();
        let ledger = RefCell::new(Ledger::open());
        let scope = Scope { comm: &self.core, ledger: &ledger, lifetimes: PhantomData };
        let unwinding = Unwinding(&ledger);
        let result = body(&scope);
        std::mem::forget(unwinding);
        let closed = close(&ledger, result.is_err());
        result.and_then(|value| closed.map(|()| value))
    }
}

impl<'scope> Scope<'scope, '_> {
    /// Starts a call on the scope's communicator.
    #[inline(always)]
    pub fn start<'a: 'scope, C: Call<'a>>(
        &self,
        call: C,
    ) -> Result<Request<C::Buffers, Scoped<'scope>>> {
        self.start_in(self.comm, call)
    }

    /// Starts a call on another communicator.
    ///
    /// ```
    /// use flintmpi::call::barrier;
    ///
    /// let world = flintmpi::init()?;
    /// let other = world.duplicate()?;
    /// world.scope(|scope| {
    ///     scope.start(barrier())?;
    ///     scope.start_on(&other, barrier())?.wait()
    /// })?;
    /// # Ok::<(), flintmpi::Error>(())
    /// ```
    #[inline(always)]
    pub fn start_on<'a: 'scope, U, C: Call<'a>>(
        &self,
        comm: &'scope Comm<U>,
        call: C,
    ) -> Result<Request<C::Buffers, Scoped<'scope>>> {
        self.start_in(&comm.core, call)
    }

    #[inline(always)]
    fn start_in<'a: 'scope, C: Call<'a>>(
        &self,
        comm: &core::Comm,
        call: C,
    ) -> Result<Request<C::Buffers, Scoped<'scope>>> {
        // Borrowing can fail, so it comes before anything is under way.
        let mut ledger = self.ledger.borrow_mut();
        Request::start(
            comm,
            call,
            #[inline(always)]
            move |id, aftercare| Scoped { ledger: self.ledger, index: ledger.add(id, aftercare) },
        )
    }
}

impl<'scope, B: 'scope> Keeper<B> for Scoped<'scope> {
    #[inline(always)]
    fn release(self) -> Aftercare {
        self.ledger.borrow_mut().remove(self.index)
    }

    #[inline(always)]
    unsafe fn adopt(self, _: core::Request, buffers: MaybeUninit<B>, _: bool) {
        if needs_drop::<B>() {
            // SAFETY: the scope settles the call and drops its aftercare before `'scope` ends.
            unsafe { self.ledger.borrow_mut().aftercare(self.index).keep(Orphans(buffers)) };
        }
    }
}

/// The ledger stays borrowed meanwhile, so no closure that this runs or drops can add a call or
/// finish one again.
#[inline]
fn close(ledger: &RefCell<Ledger>, cancels: bool) -> Result<()> {
    guarded(|| ledger.borrow_mut().close(cancels))
}
