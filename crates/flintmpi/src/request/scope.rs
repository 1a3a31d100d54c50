//! Requests that borrow their buffers, and the scopes that outlast them.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::mem::{MaybeUninit, needs_drop, replace};

use flint_core as core;

use super::{Keeper, Orphans, Request};
use crate::call::Aftercare;
use crate::guard::guarded;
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

/// The calls that nobody has waited for.
#[derive(Default)]
struct Ledger {
    entries: Vec<Entry>,
    /// The head of a list of the vacant entries.
    vacant: Option<usize>,
}

enum Entry {
    Open(core::Request, Aftercare),
    Vacant(Option<usize>),
}

thread_local! {
    /// Room for entries, so that a scope in a loop allocates nothing.
    static SPARE: Cell<Vec<Entry>> = const { Cell::new(Vec::new()) };
}

impl<U> Comm<U> {
    /// Runs `body`, in which nonblocking calls may borrow their buffers, and then waits for all of
    /// them that are left. So a request may be waited for, dropped or leaked alike.
    ///
    /// The result is the body's error, or else the first of those calls. If the body fails or
    /// panics, the sends and receives that have had no effect yet are withdrawn.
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

        let entries = SPARE.try_with(Cell::take).unwrap_or_default();
        let ledger = RefCell::new(Ledger { entries, vacant: None });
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
            move |id, aftercare| Scoped {
                ledger: self.ledger,
                index: ledger.add(Entry::Open(id, aftercare)),
            },
        )
    }
}

impl Ledger {
    #[inline(always)]
    fn add(&mut self, entry: Entry) -> usize {
        let Some(index) = self.vacant else {
            self.entries.push(entry);
            return self.entries.len() - 1;
        };
        let Entry::Vacant(next) = replace(&mut self.entries[index], entry) else { unreachable!() };
        self.vacant = next;
        index
    }
}

impl<'scope, B: 'scope> Keeper<B> for Scoped<'scope> {
    #[inline(always)]
    fn release(self) -> Aftercare {
        let mut ledger = self.ledger.borrow_mut();
        let vacancy = Entry::Vacant(ledger.vacant.replace(self.index));
        match replace(&mut ledger.entries[self.index], vacancy) {
            Entry::Open(_, aftercare) => aftercare,
            Entry::Vacant(_) => unreachable!("a request has its entry"),
        }
    }

    #[inline(always)]
    unsafe fn adopt(self, _: core::Request, buffers: MaybeUninit<B>, _: bool) {
        if needs_drop::<B>()
            && let Entry::Open(_, aftercare) = &mut self.ledger.borrow_mut().entries[self.index]
        {
            // SAFETY: the scope settles the call and drops the entry before `'scope` ends.
            unsafe { aftercare.keep(Orphans(buffers)) };
        }
    }
}

/// Finishes all open calls. The ledger stays borrowed meanwhile, so no closure that this runs or
/// drops can add a call or finish one again.
fn close(ledger: &RefCell<Ledger>, cancels: bool) -> Result<()> {
    guarded(|| {
        let mut ledger = ledger.borrow_mut();
        let mut entries = std::mem::take(&mut ledger.entries);
        let open = || entries.iter().filter_map(Entry::open);
        if cancels {
            // A collective refuses, and goes on.
            open().for_each(|(id, _)| _ = id.cancel());
        }
        let (mut rest, mut failure) = (open(), None);
        let mut settle = |aftercare: &Aftercare, outcome| {
            if let Err(error) = aftercare.settle(outcome) {
                failure.get_or_insert(error);
            }
        };
        while let Some((id, aftercare)) = rest.next() {
            settle(aftercare, id.wait().outcome.map_err(Into::into));
            // Those that are complete by now share one lock, under which no chore may run.
            let quick = rest.clone().map_while(|(id, it)| it.is_trivial().then_some(id));
            core::request::finish_complete(quick, |_, status, _| {
                rest.next().inspect(|(_, aftercare)| settle(aftercare, Ok(status)));
            });
        }
        entries.clear();
        _ = SPARE.try_with(|spare| spare.set(entries));
        failure.map_or(Ok(()), Err)
    })
}

impl Entry {
    #[inline(always)]
    fn open(&self) -> Option<(core::Request, &Aftercare)> {
        if let Self::Open(id, aftercare) = self { Some((*id, aftercare)) } else { None }
    }
}
