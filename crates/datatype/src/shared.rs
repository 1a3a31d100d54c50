//! An `Arc` that stops counting once it is leaked. Copies of a predefined type then cost no locked
//! instruction, and threads do not fight over its cache line.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;

pub(crate) struct Shared<T>(ManuallyDrop<Arc<Body<T>>>);

struct Body<T> {
    /// Once set, the count stays 1 and the allocation is never freed.
    is_leaked: bool,
    value: T,
}

impl<T> Shared<T> {
    #[inline(always)]
    pub fn new(value: T) -> Self {
        Self(ManuallyDrop::new(Arc::new(Body { is_leaked: false, value })))
    }

    /// There is no clone yet.
    pub fn leaked(mut self) -> Self {
        assert!(!self.0.is_leaked);
        Arc::get_mut(&mut self.0).expect("the only owner").is_leaked = true;
        self
    }

    /// The value, if this was its last owner.
    pub fn into_inner(self) -> Option<T> {
        let mut this = ManuallyDrop::new(self);
        // SAFETY: `this` owns one count, and is neither used again nor dropped.
        let owned = (!this.0.is_leaked).then(|| unsafe { ManuallyDrop::take(&mut this.0) })?;
        Arc::into_inner(owned).map(|body| body.value)
    }
}

impl<T> Clone for Shared<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        // SAFETY: a leaked `Arc` is only ever read through, so its copies need no count.
        Self(if self.0.is_leaked { unsafe { std::ptr::read(&self.0) } } else { self.0.clone() })
    }
}

impl<T> Drop for Shared<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if !self.0.is_leaked {
            // SAFETY: this owns one count, and is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0.value
    }
}
