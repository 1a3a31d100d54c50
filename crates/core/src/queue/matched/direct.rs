//! What a queue's executor does for a request that has the direct path.
//!
//! A GPU's stream has done the work by the time its proxy gets there. A CPU's queue has the same work
//! done on one of Flint's streams.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use super::Matched;
use crate::Result;
use crate::device::direct::Direct;
use crate::device::has_passed;
use crate::queue::Shared;
use crate::queue::gpu::await_gpu;
use crate::runtime::locked;

impl Matched {
    #[inline(always)]
    pub(in crate::queue) fn direct(&self) -> Option<&Direct> {
        self.0.direct.get().map(|direct| &**direct)
    }

    /// That of the start that the executor is at.
    fn number(&self) -> u64 {
        self.0.finishes.load(Relaxed) + 1
    }

    #[cold]
    pub(super) fn start_direct(&self, direct: &Direct, queue: &Shared) -> Result<()> {
        if queue.gate.is_some() {
            return Ok(());
        }
        direct.start_from_cpu(self.number()).inspect_err(|_| direct.break_off())
    }

    #[cold]
    pub(super) fn finish_direct(&self, direct: &Direct) -> Result<()> {
        if direct.is_on_cpu() {
            let mut end = None;
            let is_over = || match &end {
                Some(end) => has_passed(end),
                None => direct.try_collect_from_cpu(self.number()).map(|it| (end = it, false).1),
            };
            await_gpu(self.0.lane.runtime, is_over).inspect_err(|_| direct.break_off())?;
        }
        direct.finish(self.number()).map(drop)
    }

    /// A caller may know that the stream has passed the last start's waitall before its proxy does.
    pub(super) fn let_proxy_catch_up(&self) {
        let Some(queue) = self.direct().and_then(|_| locked(&self.0.queue).upgrade()) else {
            return;
        };
        let Some(gate) = queue.gate.as_deref().filter(|_| !queue.relay.is_own_turn()) else {
            return;
        };
        while self.0.finishes.load(Acquire) < self.0.starts.load(Relaxed)
            && !gate.is_broken()
            && gate.released() < gate.triggered()
        {
            std::thread::yield_now();
        }
    }
}
