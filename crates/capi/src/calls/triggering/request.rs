//! Making, matching, awaiting and freeing `MPIS_Request`s.
#![forbid(unsafe_code)]

use flint_core::{Matched, Pace, Result, Status};

use crate::abi::{Abi, Wide};
use crate::args::{
    Data, Handle, Handles, Out, OutHandle, OutStatus, Rank, RecvTag, Source, Statuses, Tag,
};
use crate::calls::completion::at_index;
use crate::codes;
use crate::object::{Comm, Info, Queued};

/// The send, receive or collective that a handle stands for.
#[inline(always)]
pub(super) fn communication<'call>(handle: Handle<Wide, Queued>) -> Result<&'call Matched> {
    match handle.get()? {
        Queued::Communication(matched) => Ok(matched),
        Queued::Matching(_) => Err(handle.error("which MPIS_Imatch made, and is only to wait for")),
    }
}

pub fn mpis_send_init<A: Abi>(
    pace: Pace,
    data: Data<A>,
    dest: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
    info: Handle<A, Info>,
    request: OutHandle<Wide, Queued>,
) -> Result<()> {
    let (comm, _) = (comm.get()?, info.optional()?);
    let send = comm.matched_send(data.buffer()?, dest.get(comm)?, tag.get()?, pace)?;
    request.set(Queued::Communication(send))
}

pub fn mpis_recv_init<A: Abi>(
    data: Data<A>,
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    info: Handle<A, Info>,
    request: OutHandle<Wide, Queued>,
) -> Result<()> {
    let (comm, _) = (comm.get()?, info.optional()?);
    let receive = comm.matched_recv(data.buffer()?, source.get(comm)?, tag.get()?)?;
    request.set(Queued::Communication(receive))
}

pub fn mpis_match<A: Abi>(request: OutHandle<Wide, Queued>, status: OutStatus<A>) -> Result<()> {
    if request.handle().is_null() {
        return status.set_empty();
    }
    let matched = communication(request.handle())?.clone();
    conclude("MPIS_Match", &status, Ok(matched.wait_matched()))
}

pub fn mpis_matchall<A: Abi>(requests: Handles<Wide, Queued>, statuses: Statuses<A>) -> Result<()> {
    each_present(&requests, |handle| communication(handle).map(drop))?;
    each_present(&requests, |handle| communication(handle).map(Matched::begin_match))?;
    requests.indices().try_for_each(|index| mpis_match(requests.at(index), statuses.at(index)))
}

pub fn mpis_imatch(
    request: OutHandle<Wide, Queued>,
    matching: OutHandle<Wide, Queued>,
) -> Result<()> {
    let matched = communication(request.handle())?;
    matching.set(Queued::Matching(matched.clone()))?;
    matched.begin_match();
    Ok(())
}

pub fn mpis_is_matched(request: OutHandle<Wide, Queued>, flag: Out<i32>) -> Result<()> {
    let (Queued::Communication(matched) | Queued::Matching(matched)) = request.handle().get()?;
    flag.set(matched.is_matched())
}

pub fn mpis_wait<A: Abi>(request: OutHandle<Wide, Queued>, status: OutStatus<A>) -> Result<()> {
    let handle = request.handle();
    // A clone, since the wait may run a host function that frees the handle.
    let outcome = match handle.optional()?.cloned() {
        None => return status.set_empty(),
        Some(Queued::Communication(matched)) => matched.wait(),
        Some(Queued::Matching(matched)) => request.free().map(|_| matched.wait_matched()),
    };
    conclude("MPIS_Wait", &status, outcome.map_err(|error| handle.explain(error)))
}

/// Waits for all, also after a failure, and gives the first.
pub fn mpis_waitall<A: Abi>(requests: Handles<Wide, Queued>, statuses: Statuses<A>) -> Result<()> {
    each_present(&requests, |handle| handle.get().map(drop))?;
    let mut first_failure = Ok(());
    for index in requests.indices() {
        let result = mpis_wait(requests.at(index), statuses.at(index));
        first_failure = first_failure.and_then(|()| result.map_err(|it| at_index(index, it)));
    }
    first_failure
}

pub fn mpis_request_free(request: OutHandle<Wide, Queued>) -> Result<()> {
    if request.handle().is_null() { Ok(()) } else { request.free().map(drop) }
}

pub fn mpis_request_freeall(requests: Handles<Wide, Queued>) -> Result<()> {
    each_present(&requests, |handle| handle.get().map(drop))?;
    let free = |index| mpis_request_free(requests.at(index)).map_err(|it| at_index(index, it));
    requests.indices().try_for_each(free)
}

/// Runs `action` on the handles that are not null, until it fails.
fn each_present(
    requests: &Handles<Wide, Queued>,
    action: fn(Handle<Wide, Queued>) -> Result<()>,
) -> Result<()> {
    let mut handles = requests.iter().enumerate().filter(|(_, handle)| !handle.is_null());
    handles.try_for_each(|(index, handle)| action(handle).map_err(|error| at_index(index, error)))
}

/// Stores a status with its `MPI_ERROR`, and passes the error on.
fn conclude<A: Abi>(call: &str, status: &OutStatus<A>, outcome: Result<Status>) -> Result<()> {
    status.set_outcome(&outcome, |error| codes::issue_triggering::<A>(call, error));
    outcome.map(drop)
}
