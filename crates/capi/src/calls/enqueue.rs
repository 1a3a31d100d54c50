//! Calls that take effect in the order of a stream. The collectives have a [`Form`] for that.
//!
//! [`Form`]: super::collective::Form

use flint_core::{self as core, HostFunction, Result, Status, Waits};

use super::completion::at_index;
use crate::abi::Abi;
use crate::args::{
    Address, Callback, Data, Handle, Handles, OutHandle, OutStatus, Rank, RecvTag, Source,
    Statuses, Tag,
};
use crate::codes;
use crate::object::{Comm, Request, Stream};

/// Pointers of the application that a queue's thread will use.
struct Lent<T>(T);

// SAFETY: the calls that make one require the memory to be the queue's until the item has run.
unsafe impl<T> Send for Lent<T> {}

impl<T> Lent<T> {
    /// A closure that named the field would capture just that, which is not `Send`.
    fn into_inner(self) -> T {
        self.0
    }
}

/// The item that calls an `MPIX_Host_function`.
///
/// # Safety
/// The function is null or has that type, and any thread may call it with `argument`.
#[inline(always)]
pub(crate) unsafe fn host_call(function: Callback, argument: Address) -> Result<HostFunction> {
    // SAFETY: by the contract.
    unsafe { Ok(HostFunction::new(function.get()?, argument.pointer)) }
}

/// What stores a status after the call has returned, with the only code that tells of that item.
///
/// # Safety
/// The status stays valid, and is left alone, until the item has run.
unsafe fn report_later<A: Abi>(
    call: &'static str,
    status: OutStatus<A>,
) -> impl FnOnce(&Result<Status>) + Send + 'static {
    let status = Lent(status);
    move |outcome| status.into_inner().set_outcome(outcome, |error| codes::issue::<A>(call, error))
}

/// # Safety
/// As for [`host_call`].
pub unsafe fn host_enqueue<A: Abi>(
    stream: Handle<A, Stream>,
    function: Callback,
    argument: Address,
) -> Result<()> {
    // SAFETY: the same contract.
    stream.get()?.queue().call_host(unsafe { host_call(function, argument) }?)
}

pub fn stream_synchronize<A: Abi>(stream: Handle<A, Stream>) -> Result<()> {
    // A clone, since the wait may run a host function that frees the handle.
    core::Stream::clone(stream.get()?).queue().wait()
}

pub fn send_enqueue<A: Abi>(
    data: Data<A>,
    dest: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    comm.send_enqueue(data.buffer()?, dest.get(comm)?, tag.get()?)
}

pub fn isend_enqueue<A: Abi>(
    data: Data<A>,
    dest: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    request.set_request(comm.isend_enqueue(data.buffer()?, dest.get(comm)?, tag.get()?)?)
}

/// # Safety
/// As for [`report_later`].
pub unsafe fn recv_enqueue<A: Abi>(
    data: Data<A>,
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    status: OutStatus<A>,
) -> Result<()> {
    let comm = comm.get()?;
    // SAFETY: the same contract.
    let report = unsafe { report_later("MPIX_Recv_enqueue", status) };
    comm.recv_enqueue(data.buffer()?, source.get(comm)?, tag.get()?, report)
}

pub fn irecv_enqueue<A: Abi>(
    data: Data<A>,
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    request.set_request(comm.irecv_enqueue(data.buffer()?, source.get(comm)?, tag.get()?)?)
}

/// # Safety
/// As for [`report_later`].
pub unsafe fn wait_enqueue<A: Abi>(
    request: OutHandle<A, Request>,
    status: OutStatus<A>,
) -> Result<()> {
    // SAFETY: the same contract.
    Waits::enqueue(request.handle().request().ok(), |waits| unsafe {
        add_wait(waits, request, status)
    })
}

/// # Safety
/// As for [`report_later`].
unsafe fn add_wait<A: Abi>(
    waits: &mut Waits<'_>,
    request: OutHandle<A, Request>,
    status: OutStatus<A>,
) -> Result<()> {
    let handle = request.handle();
    if handle.is_null() {
        return status.set_empty();
    }
    // SAFETY: the same contract.
    let report = unsafe { report_later("MPIX_Wait_enqueue", status) };
    waits.add(handle.request()?, report).map_err(|error| handle.explain(error))?;
    request.set_null()
}

/// # Safety
/// As for [`report_later`], of each status.
pub unsafe fn waitall_enqueue<A: Abi>(
    requests: Handles<A, Request>,
    statuses: Statuses<A>,
) -> Result<()> {
    let first = requests.iter().find(|handle| !handle.is_null());
    Waits::enqueue(first.and_then(|handle| handle.request().ok()), |waits| {
        requests.indices().try_for_each(|index| {
            // SAFETY: the same contract.
            let result = unsafe { add_wait(waits, requests.at(index), statuses.at(index)) };
            result.map_err(|error| at_index(index, error))
        })
    })
}
