//! Keeps a context alive for its requests, with a count that the lane's lock guards in place of an
//! atomic one.

use std::cell::Cell;
use std::ops::Deref;
use std::ptr::NonNull;

use super::Slots;
use crate::Context;

#[repr(C)]
struct Counted {
    /// First, so that a context's address is that of its `Counted`.
    context: Context,
    users: Cell<usize>,
}

/// One count of a context. Dropping it without [`release`](Self::release) leaks the context.
pub(crate) struct SharedContext(NonNull<Counted>);

// SAFETY: a `Context` is `Sync`, and `users` changes only under the lock of the context's lane.
unsafe impl Send for SharedContext {}
// SAFETY: as above.
unsafe impl Sync for SharedContext {}

impl SharedContext {
    /// `slots` is that of the context's lane, and proves that its lock is held.
    #[inline(always)]
    pub fn new(context: &Context, slots: &mut Slots) -> Self {
        debug_assert!(slots.belong_to(context.lane));
        // SAFETY: a context is made only to be moved into an `OwnedContext`, so it lies in a `Counted`,
        // whose provenance was exposed there.
        let counted = unsafe {
            let address = std::ptr::from_ref(context).addr();
            NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut::<Counted>(address))
        };
        let shared = Self(counted);
        shared.users().set(shared.users().get() + 1);
        shared
    }

    #[inline(always)]
    pub fn release(self, slots: &mut Slots) {
        debug_assert!(slots.belong_to(self.lane));
        self.users().set(self.users().get() - 1);
        if self.users().get() == 0 {
            self.free();
        }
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

impl Deref for SharedContext {
    type Target = Context;

    #[inline(always)]
    fn deref(&self) -> &Context {
        // SAFETY: this count keeps it alive.
        unsafe { &(*self.0.as_ptr()).context }
    }
}

/// The communicator's own count of a context. Do not drop it with the lane locked.
pub(crate) struct OwnedContext(SharedContext);

impl OwnedContext {
    pub fn new(context: Context) -> Self {
        let counted = NonNull::from(Box::leak(Box::new(Counted { context, users: Cell::new(1) })));
        counted.expose_provenance();
        Self(SharedContext(counted))
    }
}

impl Deref for OwnedContext {
    type Target = Context;

    #[inline(always)]
    fn deref(&self) -> &Context {
        &self.0
    }
}

impl Drop for OwnedContext {
    fn drop(&mut self) {
        let lane = self.lane;
        SharedContext(self.0.0).release(&mut lane.lock().slots);
    }
}
