//! Requests that own their buffers.

use std::mem::MaybeUninit;

use flint_core as core;

use super::{Keeper, Orphans, Request};
use crate::call::Aftercare;
use crate::guard::guarded;
use crate::{Call, Comm, Result};

/// Marks a [`Request`] that owns its buffers.
pub struct Owned(Aftercare);

impl<B: 'static> Keeper<B> for Owned {
    #[inline(always)]
    fn release(self) -> Aftercare {
        self.0
    }

    unsafe fn adopt(self, id: core::Request, buffers: MaybeUninit<B>, is_receive: bool) {
        guarded(|| {
            if is_receive {
                _ = id.cancel();
            }
            _ = self.0.settle(id.wait().outcome.map_err(Into::into));
        });
        drop(Orphans(buffers));
    }
}

impl Comm {
    /// Starts a call that owns its buffers.
    #[inline(always)]
    pub fn start<C: Call<'static>>(&self, call: C) -> Result<Request<C::Buffers>> {
        Request::start(&self.core, call, |_, aftercare| Owned(aftercare))
    }
}
