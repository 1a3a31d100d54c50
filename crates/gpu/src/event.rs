//! Events, and things that wait for one before they are dropped.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::table::{Handle, is_ready};
use crate::{Context, Current, Result, Stream};

/// A point in a stream. Dropping it returns it to its context's pool.
pub struct Event {
    context: &'static Context,
    handle: Handle,
}

impl Event {
    /// The context of its stream.
    pub fn context(&self) -> &'static Context {
        self.context
    }

    /// Keeps `things` until the stream has passed this point; a later allocation drops them.
    /// Any thread may ask, since this does not call the driver.
    pub fn keep_until_passed(self: &Arc<Self>, things: impl Send + 'static) {
        self.context.retired.lock().unwrap().push_back((self.clone(), Box::new(things)));
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        self.context.idle_events.lock().unwrap().push(self.handle);
    }
}

pub(crate) type Retired = Mutex<VecDeque<(Arc<Event>, Box<dyn Send>)>>;

impl Current {
    /// The point that a stream's work has been enqueued up to.
    ///
    /// # Safety
    /// The stream is valid and belongs to this context.
    pub unsafe fn record(&self, stream: Stream) -> Result<Event> {
        const NO_TIMING: u32 = 2;
        let mut handle = self.context.idle_events.lock().unwrap().pop().unwrap_or(0);
        if handle == 0 {
            // SAFETY: no conditions.
            unsafe { self.table().create_event(&mut handle, NO_TIMING) }?;
        }
        let event = Event { context: self.context, handle };
        // SAFETY: by the contract. Earlier waits for this event keep the point that it had then.
        unsafe { self.table().record_event(handle, stream) }.map(|()| event)
    }

    /// Whether the stream has passed an event, which was not recorded during a capture.
    pub fn has_passed(&self, event: &Event) -> Result<bool> {
        // SAFETY: events are never destroyed.
        is_ready(unsafe { self.table().query_event(event.handle) })
    }

    /// Holds a stream's later work until an event has been passed.
    ///
    /// # Safety
    /// The stream is valid.
    pub unsafe fn wait_for(&self, stream: Stream, event: &Event) -> Result<()> {
        // SAFETY: by the contract.
        unsafe { self.table().wait_event(stream, event.handle, 0) }
    }

    /// Keeps `things` until the stream has passed this point; a later allocation drops them.
    /// If that point is in a graph, which may be replayed at any time, they are kept for ever.
    ///
    /// # Safety
    /// The stream is valid and belongs to this context.
    pub unsafe fn drop_after(&self, stream: Stream, things: impl Send + 'static) -> Result<()> {
        let things = std::mem::ManuallyDrop::new(things);
        // SAFETY: by the contract.
        if !unsafe { self.is_capturing(stream) }? {
            // SAFETY: likewise.
            let event = unsafe { self.record(stream) }?;
            Arc::new(event).keep_until_passed(std::mem::ManuallyDrop::into_inner(things));
        }
        Ok(())
    }

    /// Drops retired things, in turn, until it meets some that must wait. Those go to the back, so
    /// that one stalled stream holds up no other's.
    pub(crate) fn drop_retired(&self) {
        let next = || self.context.retired.lock().unwrap().pop_front();
        while let Some(retired) = next() {
            if !self.has_passed(&retired.0).unwrap_or(false) {
                return self.context.retired.lock().unwrap().push_back(retired);
            }
        }
    }
}
