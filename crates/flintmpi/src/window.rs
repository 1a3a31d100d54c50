//! One-sided communication: memory that other ranks read and write without its owner's help.
//!
//! ```
//! use flintmpi::op::Sum;
//! use flintmpi::window::Lock;
//!
//! flintmpi::launch(3, |world| {
//!     let mut window = world.window::<u64>(2)?;
//!     let (rank, next) = (world.rank() as u64, (world.rank() + 1) % 3);
//!     window.fence(|epoch| epoch.put(&rank, next, 0))?;
//!     assert_eq!(window.to_vec()?[0], (rank + 2) % 3);
//!
//!     let ticket = window.lock(0, Lock::Shared, |epoch| epoch.fetch_and_update(1, 0, 1, Sum))?;
//!     assert_eq!(world.all_reduce_value(ticket, Sum)?, 0 + 1 + 2);
//!     Ok(())
//! });
//! ```

mod epoch;

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use flint_core::window::{self as core, Memory};
use flint_core::{Info, Rank};

pub use flint_core::window::LockKind as Lock;

pub use self::epoch::{Borrowed, Epoch, Replace, Update};
use crate::address::checked_rank;
use crate::guard::{Loan, guarded};
use crate::plain::{blank, item_bytes};
use crate::{Comm, Error, ErrorClass, Group, Plain, Result};

/// Items on each rank of a communicator, which all of its ranks can access in an [`Epoch`].
///
/// Other ranks may write the items at any time, so there is no reference to them: a rank copies its
/// own like any other's. Accesses that conflict give wrong numbers. An item holds no `bool`, `char`
/// or enum.
///
/// Dropping a window is collective, so all ranks drop theirs in the same order. A panic leaks it.
pub struct Window<T> {
    core: ManuallyDrop<core::Window>,
    items: PhantomData<T>,
}

impl<U> Comm<U> {
    /// A window in which this rank has `len` items of zero bytes. All ranks call this.
    pub fn window<T: Plain>(&self, len: usize) -> Result<Window<T>> {
        const { assert!(!T::IS_CHECKED, "a window's items must be valid whatever their bytes") };
        let unit = size_of::<T>().max(item_bytes::<T>());
        let memory = Memory::Allocated(len.saturating_mul(unit));
        // SAFETY: no memory is given.
        let core =
            guarded(|| unsafe { core::Window::new(&self.core, memory, unit, &Info::default()) })?;
        Ok(Window { core: ManuallyDrop::new(core), items: PhantomData })
    }
}

impl<T: Plain> Window<T> {
    /// How many items `rank` has.
    pub fn len(&self, rank: usize) -> Result<usize> {
        Ok(self.core.part(member(&self.core, rank)?.0 as u32)?.size / size_of::<T>())
    }

    /// A copy of this rank's items, taken under a shared lock.
    pub fn to_vec(&mut self) -> Result<Vec<T>> {
        let rank = self.core.rank() as usize;
        let mut items = vec![blank(); self.len(rank)?];
        self.lock(rank, Lock::Shared, |epoch| epoch.read(&mut items, rank, 0))?;
        Ok(items)
    }

    /// Runs `body`, which may access any rank, between two fences. All ranks call this, and when it
    /// returns, all of their accesses are done.
    pub fn fence<'env, R>(
        &mut self,
        body: impl for<'epoch> FnOnce(&'epoch Epoch<'epoch, 'env, T>) -> Result<R>,
    ) -> Result<R> {
        self.within(|core| core.fence(true), body, |core| core.fence(false))
    }

    /// Runs `body`, which may access `rank`, under that rank's lock. When this returns the accesses
    /// are done, and `rank` need make no call.
    pub fn lock<'env, R>(
        &mut self,
        rank: usize,
        lock: Lock,
        body: impl for<'epoch> FnOnce(&'epoch Epoch<'epoch, 'env, T>) -> Result<R>,
    ) -> Result<R> {
        let rank = member(&self.core, rank)?;
        self.within(|core| core.lock(rank, Some(lock)), body, |core| core.unlock(rank))
    }

    /// Like [`lock`](Self::lock), with a shared lock on every rank.
    pub fn lock_all<'env, R>(
        &mut self,
        body: impl for<'epoch> FnOnce(&'epoch Epoch<'epoch, 'env, T>) -> Result<R>,
    ) -> Result<R> {
        self.within(|core| core.lock_all(false), body, core::Window::unlock_all)
    }

    /// Like [`fence`](Self::fence) among neighbours: `body` may access `targets`, while `origins`
    /// access this rank. Each of those ranks makes a matching call. When this returns, the accesses
    /// of `origins` are done.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let (mut halo, peer) = (world.window::<f64>(1)?, 1 - world.rank());
    ///     let (other, edge) = (world.group().include([peer])?, world.rank() as f64);
    ///     halo.exchange(&other, &other, |epoch| epoch.put(&edge, peer, 0))?;
    ///     assert_eq!(halo.to_vec()?, [peer as f64]);
    ///     Ok(())
    /// });
    /// ```
    pub fn exchange<'env, R>(
        &mut self,
        origins: &Group,
        targets: &Group,
        body: impl for<'epoch> FnOnce(&'epoch Epoch<'epoch, 'env, T>) -> Result<R>,
    ) -> Result<R> {
        if targets.0.difference(self.core.group()).size() > 0 {
            return Err(Error::new(
                ErrorClass::Group,
                "targets has ranks that are not in the window",
            ));
        }
        let open =
            |core: &core::Window| core.post(&origins.0).and_then(|()| core.start(&targets.0));
        self.within(open, body, |core| core.complete().and(core.wait()))
    }

    /// A body that panics leaves its epoch open, so the window then only gives errors.
    fn within<'env, R>(
        &mut self,
        open: impl FnOnce(&core::Window) -> flint_core::Result<()>,
        body: impl for<'epoch> FnOnce(&'epoch Epoch<'epoch, 'env, T>) -> Result<R>,
        close: impl FnOnce(&core::Window) -> flint_core::Result<()>,
    ) -> Result<R> {
        struct Unwinding<'a>(&'a core::Window);

        impl Drop for Unwinding<'_> {
            fn drop(&mut self) {
                guarded(|| (0..self.0.size()).for_each(|rank| _ = self.0.free_buffers(rank)));
            }
        }

        guarded(|| open(&self.core))?;
        let (_loan, unwinding) = (Loan::begin(), Unwinding(&self.core));
        let result = body(&Epoch::of(&self.core));
        let closed = guarded(|| close(&self.core));
        if closed.is_ok() {
            std::mem::forget(unwinding);
        }
        result.and_then(|value| Ok(closed.map(|()| value)?))
    }
}

impl<T> Drop for Window<T> {
    fn drop(&mut self) {
        if !std::thread::panicking() && guarded(|| self.core.close()).is_ok() {
            // SAFETY: this is its last use.
            unsafe { ManuallyDrop::drop(&mut self.core) };
        }
    }
}

#[inline]
fn member(window: &core::Window, rank: usize) -> Result<Rank> {
    Ok(Rank(checked_rank("rank", rank, window.size())? as i32))
}
