//! Keeps an [`Origin`] alive for its requests, with a count that the lane's lock guards in place of
//! an atomic one.

use std::cell::Cell;
use std::ops::Deref;
use std::ptr::NonNull;

use super::Slots;
use crate::context::Origin;

struct Counted {
    users: Cell<usize>,
    origin: Origin,
}

/// One count of an origin. Dropping it without [`release`](Self::release) leaks the origin.
pub(crate) struct SharedOrigin(NonNull<Counted>);

// SAFETY: an `Origin` is `Sync`, and `users` changes only under the lock of the origin's lane.
unsafe impl Send for SharedOrigin {}
// SAFETY: as above.
unsafe impl Sync for SharedOrigin {}

impl SharedOrigin {
    /// Another count. `slots` is that of the origin's lane, and proves that its lock is held.
    #[inline(always)]
    pub fn share(&self, slots: &mut Slots) -> Self {
        debug_assert!(slots.belong_to(self.lane));
        let shared = Self(self.0);
        shared.users().set(shared.users().get() + 1);
        shared
    }

    #[inline(always)]
    pub fn release(self, slots: &mut Slots) {
        debug_assert!(slots.belong_to(self.lane));
        let users = self.users().get() - 1;
        self.users().set(users);
        if users == 0 {
            self.free();
        }
    }

    /// Whether this is the only count.
    pub fn is_sole(&self, slots: &Slots) -> bool {
        debug_assert!(slots.belong_to(self.lane));
        self.users().get() == 1
    }

    #[cold]
    fn free(self) {
        // SAFETY: it came from a box, and this was the last count.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }

    #[inline(always)]
    fn users(&self) -> &Cell<usize> {
        // SAFETY: this count keeps it alive, and callers hold the lane's lock.
        unsafe { &(*self.0.as_ptr()).users }
    }
}

impl Deref for SharedOrigin {
    type Target = Origin;

    #[inline(always)]
    fn deref(&self) -> &Origin {
        // SAFETY: this count keeps it alive.
        unsafe { &(*self.0.as_ptr()).origin }
    }
}

/// The context's own count of its origin. Do not drop it with the lane locked.
pub(crate) struct OwnedOrigin(SharedOrigin);

impl OwnedOrigin {
    pub fn new(origin: Origin) -> Self {
        Self(SharedOrigin(Box::leak(Box::new(Counted { users: Cell::new(1), origin })).into()))
    }
}

impl Deref for OwnedOrigin {
    type Target = SharedOrigin;

    #[inline(always)]
    fn deref(&self) -> &SharedOrigin {
        &self.0
    }
}

impl Drop for OwnedOrigin {
    fn drop(&mut self) {
        let lane = self.lane;
        SharedOrigin(self.0.0).release(&mut lane.lock().slots);
    }
}
