//! The operations under way, each with a context that is the provider's to write in.

use std::cell::UnsafeCell;

use super::abi::fi_context2;

/// A fixed number of places, since contexts must not move.
pub struct Operations<T> {
    contexts: Vec<UnsafeCell<fi_context2>>,
    operations: Vec<Option<T>>,
    vacant: Vec<usize>,
}

impl<T> Operations<T> {
    pub fn new(places: usize) -> Self {
        let blank = |_| UnsafeCell::new(fi_context2 { internal: [0; 8] });
        Self {
            contexts: (0..places).map(blank).collect(),
            operations: (0..places).map(|_| None).collect(),
            vacant: (0..places).rev().collect(),
        }
    }

    /// The context that the next operation will have, if there is room for one.
    #[inline]
    pub fn next_context(&self) -> Option<*mut fi_context2> {
        self.vacant.last().map(|&place| self.contexts[place].get())
    }

    /// Records the operation that was posted with the [next context](Self::next_context).
    #[inline]
    pub fn begin(&mut self, operation: T) {
        let place = self.vacant.pop().expect("there was a next context");
        self.operations[place] = Some(operation);
    }

    /// Takes out all operations, for good.
    pub fn drain(&mut self) -> impl Iterator<Item = T> {
        self.operations.drain(..).flatten()
    }

    /// Takes out the operation with this context, if it is one of these.
    #[inline]
    pub fn end(&mut self, context: *mut fi_context2) -> Option<T> {
        let offset = context.addr().wrapping_sub(self.contexts.as_ptr().addr());
        let place = offset / size_of::<fi_context2>();
        let operation = self.operations.get_mut(place)?.take()?;
        self.vacant.push(place);
        Some(operation)
    }
}
