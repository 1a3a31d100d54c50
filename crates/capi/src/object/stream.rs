//! Streams, whose handles stay good for as long as a communicator can hand them out.

use std::ops::Deref;
use std::sync::{Arc, Mutex, Weak};

use flint_core as core;

use super::{Stored, stored};
use crate::abi::Abi;
use crate::table::ID_BITS;

/// A stream. It dereferences to core's.
pub struct Stream {
    core: core::Stream,
    /// The application's own hold, until it frees the stream.
    hold: Mutex<Option<Arc<StreamHold>>>,
}

/// Keeps a stream in its table.
pub struct StreamHold {
    /// The stream's handle.
    pub handle: u32,
}

impl Stream {
    /// Takes the application's hold, unless it has freed the stream. Dropping that may drop `self`.
    pub fn take_hold(&self) -> Option<Arc<StreamHold>> {
        self.hold.lock().unwrap().take()
    }
}

impl StreamHold {
    /// Another hold on a stream that has a handle.
    pub fn of(stream: &core::Stream) -> Option<Arc<Self>> {
        stream.face().get()?.downcast_ref::<Weak<Self>>()?.upgrade()
    }
}

impl Drop for StreamHold {
    fn drop(&mut self) {
        Stream::table().remove(self.handle % (1 << ID_BITS));
    }
}

impl From<core::Stream> for Stream {
    fn from(core: core::Stream) -> Self {
        Self { core, hold: Mutex::default() }
    }
}

impl Deref for Stream {
    type Target = core::Stream;

    #[inline(always)]
    fn deref(&self) -> &core::Stream {
        &self.core
    }
}

impl Stored for Stream {
    stored!(Stream, 9);

    fn predefined<A: Abi>(_bits: u64) -> Option<&'static Self> {
        None
    }

    fn learn_handle(&self, handle: u32) {
        let hold = Arc::new(StreamHold { handle });
        self.core.face().get_or_init(|| Arc::new(Arc::downgrade(&hold)));
        *self.hold.lock().unwrap() = Some(hold);
    }
}
