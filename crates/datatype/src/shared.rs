//! An `Arc` with fewer locked instructions. A sole owner frees without one, and a leaked value is
//! not counted at all, so threads do not fight over the cache line of a predefined type.

use std::fmt;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

/// The count of a value that is never freed.
const LEAKED: usize = 0;

/// Points to a box that its owners share.
pub(crate) struct Shared<T>(NonNull<Body<T>>);

struct Body<T> {
    /// 64 bits, which no process lives long enough to overflow.
    owners: AtomicUsize,
    value: T,
}

// SAFETY: as for `Arc`: every owner may read the value, and any one may drop it.
unsafe impl<T: Send + Sync> Send for Shared<T> {}
// SAFETY: as above, since a reference can be cloned into an owner.
unsafe impl<T: Send + Sync> Sync for Shared<T> {}

impl<T> Shared<T> {
    /// Allocates before it calls `make`, so that the value is built in place.
    #[inline(always)]
    pub fn new(make: impl FnOnce() -> T) -> Self {
        let body = Box::write(Box::new_uninit(), Body { owners: 1.into(), value: make() });
        Self(Box::leak(body).into())
    }

    /// There is no clone yet.
    pub fn leaked(self) -> Self {
        assert_eq!(self.body().owners.swap(LEAKED, Relaxed), 1);
        self
    }

    /// The value, if this was its last owner.
    pub fn into_inner(self) -> Option<T> {
        // SAFETY: the owner is neither used again nor dropped.
        unsafe { ManuallyDrop::new(self).release() }.map(|body| body.value)
    }

    #[inline(always)]
    fn body(&self) -> &Body<T> {
        // SAFETY: the box lives as long as any owner.
        unsafe { self.0.as_ref() }
    }

    /// Gives up this owner's share, and returns the box if that was the last.
    ///
    /// # Safety
    /// `self` is not used afterwards.
    #[inline(always)]
    unsafe fn release(&mut self) -> Option<Box<Body<T>>> {
        // Both accesses pair with the other owners' decrements, which follow all their reads.
        let is_last = match self.body().owners.load(Acquire) {
            LEAKED => false,
            // Only an owner can make another, and this one is borrowed exclusively.
            1 => true,
            _ => self.body().owners.fetch_sub(1, AcqRel) == 1,
        };
        // SAFETY: `new` made the box, and no other owner is left.
        is_last.then(|| unsafe { Box::from_raw(self.0.as_ptr()) })
    }
}

impl<T> Clone for Shared<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        if self.body().owners.load(Relaxed) != LEAKED {
            self.body().owners.fetch_add(1, Relaxed);
        }
        Self(self.0)
    }
}

impl<T> Drop for Shared<T> {
    #[inline(always)]
    fn drop(&mut self) {
        /// Out of line, so that an owner's drop stays short enough to be inlined.
        #[inline(never)]
        fn free<T>(_: Box<Body<T>>) {}

        // SAFETY: this is the owner's last use.
        if let Some(body) = unsafe { self.release() } {
            free(body);
        }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.body().value
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn the_last_of_racing_owners_drops_the_value_once() {
        let witness = Arc::new(());
        let first: Vec<_> = (0..100_000).map(|_| Shared::new(|| witness.clone())).collect();
        let (second, kept) = (first.clone(), first[0].clone());
        std::thread::scope(|scope| {
            scope.spawn(|| drop(first));
            scope.spawn(|| second.into_iter().filter_map(Shared::into_inner).for_each(drop));
        });
        assert_eq!(Arc::strong_count(&witness), 2);
        assert!(kept.into_inner().is_some());
        assert_eq!(Arc::strong_count(&witness), 1);
    }

    #[test]
    fn a_leaked_value_outlives_its_owners() {
        let witness = Arc::new(());
        let leaked = Shared::new(|| witness.clone()).leaked();
        drop(leaked.clone());
        assert!(leaked.into_inner().is_none());
        assert_eq!(Arc::strong_count(&witness), 2);
    }
}
