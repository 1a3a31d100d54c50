//! GPU memory for the application, and whether there can be any.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use flint_gpu::{Context, Driver, Kind};

use crate::Result;
use crate::runtime::locked;

static ALLOCATIONS: Mutex<BTreeMap<usize, (&'static Context, Kind)>> = Mutex::new(BTreeMap::new());

/// Whether buffers may lie on an NVIDIA GPU. Finding out loads and initialises its driver.
pub fn supports_cuda() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    *ANSWER
        .get_or_init(|| Driver::load().and_then(Driver::device_count).is_ok_and(|count| count > 0))
}

/// New memory in the context that the CUDA runtime would use on this thread.
pub fn allocate_gpu_memory(kind: Kind, bytes: usize) -> Result<usize> {
    let context = Driver::load()?.default_context()?;
    let address = context.enter()?.allocate_unpooled(kind, bytes.max(1))?;
    locked(&ALLOCATIONS).insert(address, (context, kind));
    Ok(address)
}

/// Frees memory if it came from [`allocate_gpu_memory`], and says whether it did.
///
/// # Safety
/// Nobody uses that memory afterwards.
pub unsafe fn free_gpu_memory(address: usize) -> Result<bool> {
    let found = flint_gpu::may_be_loaded().then(|| locked(&ALLOCATIONS).remove(&address));
    let Some((context, kind)) = found.flatten() else { return Ok(false) };
    // SAFETY: by the contract.
    unsafe { context.enter()?.free_unpooled(kind, address) }?;
    Ok(true)
}
