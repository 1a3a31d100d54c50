//! Queues, and what goes into them.

use std::sync::Arc;

use flint_core::{self as core, ErrorClass, Gate, Result};

use super::request::{communication, mpis_match};
use crate::abi::{Abi, Wide};
use crate::args::{Address, Callback, Handle, Handles, OutHandle, OutStatus, invalid};
use crate::calls::completion::at_index;
use crate::calls::enqueue::host_call;
use crate::object::{Comm, Queue, Queued};
use crate::state::runtime;

/// `MPIS_Queue_type`.
const THREAD: i32 = 0;
const GPU_MEM_OPS: i32 = 3;
const CXI: i32 = 4;

/// # Safety
/// For `GPU_MEM_OPS` and `CXI`, `stream` is null or points to a `cudaStream_t` that suits [`Gate::new`].
pub unsafe fn mpis_queue_init(
    queue: OutHandle<Wide, Queue>,
    kind: i32,
    stream: Address,
) -> Result<()> {
    let refusal = |class, complaint| Err(invalid(class, "queue_type", kind, complaint));
    if kind == CXI {
        let Some(world) = Comm::world() else {
            return refusal(ErrorClass::UnsupportedOperation, "which needs MPI_Init");
        };
        world.offload_channels().map_err(|error| error.about("no CXI queue can be made"))?;
    }
    let new = match kind {
        THREAD => core::Queue::new(runtime()),
        CXI if stream.pointer.is_null() => core::Queue::new(runtime()),
        GPU_MEM_OPS | CXI => {
            Gate::require_gpu()?;
            if stream.pointer.is_null() {
                let complaint = "but it must point to a cudaStream_t";
                return Err(invalid(ErrorClass::Arg, stream.name, "NULL", complaint));
            }
            // SAFETY: by the contract.
            let gate = unsafe { Gate::new(stream.pointer.cast::<usize>().read_unaligned()) }?;
            core::Queue::on_gpu(runtime(), gate)
        }
        _ => return refusal(ErrorClass::Arg, "which is not a type of queue"),
    };
    queue.set(Queue(Arc::new(new)))
}

pub fn mpis_queue_free(queue: OutHandle<Wide, Queue>) -> Result<()> {
    if queue.handle().is_null() { Ok(()) } else { queue.free().map(drop) }
}

pub fn mpis_queue_wait(queue: Handle<Wide, Queue>) -> Result<()> {
    Arc::clone(&queue.get()?.0).wait()
}

pub fn mpis_queue_fence(queue: Handle<Wide, Queue>) -> Result<()> {
    Arc::clone(&queue.get()?.0).fence()
}

/// A request belongs to no queue, so this only checks that there is one.
pub fn mpis_queue_match<A: Abi>(
    queue: Handle<Wide, Queue>,
    request: OutHandle<Wide, Queued>,
    status: OutStatus<A>,
) -> Result<()> {
    queue.get()?;
    mpis_match(request, status)
}

#[inline(always)]
pub fn mpis_enqueue_start(
    queue: Handle<Wide, Queue>,
    request: OutHandle<Wide, Queued>,
) -> Result<()> {
    let handle = request.handle();
    queue.get()?.0.start(communication(handle)?).map_err(|error| handle.explain(error))
}

#[inline(always)]
pub fn mpis_enqueue_startall(
    queue: Handle<Wide, Queue>,
    requests: Handles<Wide, Queued>,
) -> Result<()> {
    let queue = queue.get()?;
    for (index, handle) in requests.iter().enumerate() {
        communication(handle).map_err(|error| at_index(index, error))?;
    }
    queue.0.start_all(requests.iter().filter_map(|handle| communication(handle).ok()))
}

#[inline(always)]
pub fn mpis_enqueue_waitall(queue: Handle<Wide, Queue>) -> Result<()> {
    queue.get()?.0.wait_all()
}

/// # Safety
/// As for [`host_call`].
pub unsafe fn mpis_enqueue_host(
    queue: Handle<Wide, Queue>,
    function: Callback,
    argument: Address,
) -> Result<()> {
    // SAFETY: the same contract.
    queue.get()?.0.call_host(unsafe { host_call(function, argument) }?)
}
