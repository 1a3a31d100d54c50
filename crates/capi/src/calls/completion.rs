//! Starting, completing, cancelling and freeing requests.
//!
//! The calls on several requests share bodies, to which the table passes a [`Completion`].
#![forbid(unsafe_code)]

use std::ops::Range;

use flint_core::request::{self, Activity, Any, Finished, Requests, State};
use flint_core::{Error, ErrorClass, Result, Status};

use super::generalised;
use crate::abi::Abi;
use crate::args::{Handle, Handles, Out, OutHandle, OutStatus, Slice, Statuses};
use crate::codes;
use crate::object::Request;

/// What a call does about requests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completion {
    /// Blocks, and ends them.
    Wait,
    /// Looks once, and ends them.
    Test,
    /// Looks once, and leaves them as they are.
    Peek,
}

/// Runs `action` on a request that must not be null.
#[inline(always)]
fn with<A: Abi>(handle: Handle<A, Request>, action: fn(Request) -> Result<()>) -> Result<()> {
    action(handle.request()?).map_err(|error| handle.explain(error))
}

#[inline(always)]
pub fn start<A: Abi>(request: OutHandle<A, Request>) -> Result<()> {
    with(request.handle(), Request::start)
}

#[inline(always)]
pub fn startall<A: Abi>(requests: Handles<A, Request>) -> Result<()> {
    for index in requests.indices() {
        start(requests.at(index)).map_err(|error| at_index(index, error))?;
    }
    Ok(())
}

pub fn cancel<A: Abi>(request: OutHandle<A, Request>) -> Result<()> {
    with(request.handle(), Request::cancel)
}

pub fn request_free<A: Abi>(request: OutHandle<A, Request>) -> Result<()> {
    match with(request.handle(), Request::free) {
        Err(error) if error.class() == ErrorClass::Request => Err(error),
        // A generalised request is gone even if its callback fails.
        result => request.set_null().and(result),
    }
}

/// Lets `attempt` finish a request, and stores its status. Returns none if it is still pending, and
/// else its result and whether it is gone.
#[inline(always)]
fn conclude<A: Abi>(
    how: Completion,
    handle: Handle<A, Request>,
    status: &OutStatus<A>,
    attempt: impl FnOnce(Request) -> Option<Finished>,
) -> Option<(Result<()>, bool)> {
    if handle.is_null() {
        return Some((status.set_empty(), false));
    }
    let request = match handle.request() {
        Ok(request) => request,
        Err(error) => return Some((Err(error), false)),
    };
    let Finished { outcome, released, activity } = attempt(request)?;
    match activity {
        Activity::None if outcome.is_ok() => return Some((status.set_empty(), false)),
        Activity::Generalised => {
            let ends = how != Completion::Peek;
            return Some((generalised::report(request, status, ends), ends));
        }
        _ => {}
    }
    Some((status.report(outcome).map_err(|error| handle.explain(error)), released))
}

/// Nulls the handle of a request that is gone.
#[inline(always)]
fn settle<A: Abi>(
    request: &OutHandle<A, Request>,
    (result, gone): (Result<()>, bool),
) -> Result<()> {
    if gone { request.set_null().and(result) } else { result }
}

/// Reports a request. Unless the call waits, the request is known not to be pending.
#[inline(always)]
fn collect<A: Abi>(
    how: Completion,
    request: OutHandle<A, Request>,
    status: OutStatus<A>,
) -> Result<()> {
    let concluded = conclude(
        how,
        request.handle(),
        &status,
        #[inline(always)]
        |request| if how == Completion::Peek { request.peek() } else { Some(request.wait()) },
    );
    concluded.map_or_else(|| status.set(Status::EMPTY), |concluded| settle(&request, concluded))
}

#[inline(always)]
pub fn wait<A: Abi>(request: OutHandle<A, Request>, status: OutStatus<A>) -> Result<()> {
    collect(Completion::Wait, request, status)
}

pub fn test<A: Abi>(
    request: OutHandle<A, Request>,
    flag: Out<i32>,
    status: OutStatus<A>,
) -> Result<()> {
    let concluded = conclude(Completion::Test, request.handle(), &status, Request::test);
    flag.set(concluded.as_ref().is_some_and(is_over))?;
    concluded.map_or(Ok(()), |concluded| settle(&request, concluded))
}

/// A wildcard receive that reports a death goes on.
#[inline(always)]
fn is_over((result, _): &(Result<()>, bool)) -> bool {
    !result.as_ref().is_err_and(|error| error.class() == ErrorClass::ProcFailedPending)
}

pub fn request_get_status<A: Abi>(
    request: Handle<A, Request>,
    flag: Out<i32>,
    status: OutStatus<A>,
) -> Result<()> {
    let concluded = conclude(Completion::Peek, request, &status, |request| {
        // This only makes progress; `peek` finds the answer or the error again.
        drop(request::test_all([Some(request)].into_iter()));
        request.peek()
    });
    flag.set(concluded.as_ref().is_some_and(is_over))?;
    concluded.map_or(Ok(()), |(result, _)| result)
}

/// Reports `count` requests in consecutive statuses.
///
/// `MPI_ERROR` is left alone unless a request fails. Then the others are still completed, and every
/// status gets its code.
#[inline(always)]
fn collect_each<A: Abi>(
    how: Completion,
    requests: &Handles<A, Request>,
    count: usize,
    index_at: impl Fn(usize) -> usize,
    statuses: &Statuses<A>,
) -> Result<()> {
    let (mut place, mut first_failure) = (0, None);
    loop {
        if how != Completion::Peek && first_failure.is_none() {
            place += collect_complete(requests, place..count, &index_at, statuses);
        }
        if place == count {
            return first_failure.map_or(Ok(()), Err);
        }
        let result = collect_one(how, requests.at(index_at(place)), statuses.at(place));
        if result.is_err() || first_failure.is_some() {
            note_result(statuses, place, index_at(place), result, &mut first_failure)?;
        }
        place += 1;
    }
}

/// The quick part of [`collect_each`]: reports the leading requests that have simply succeeded.
#[inline(always)]
fn collect_complete<A: Abi>(
    requests: &Handles<A, Request>,
    places: Range<usize>,
    index_at: &impl Fn(usize) -> usize,
    statuses: &Statuses<A>,
) -> usize {
    let (first, request_at) = (places.start, |place| requests.at(index_at(place)));
    request::finish_complete(
        places.map_while(|place| request_at(place).handle().as_request()),
        #[inline(always)]
        |offset, status, gone| {
            // Storing a status or a handle cannot fail.
            drop(settle(
                &request_at(first + offset),
                (statuses.at(first + offset).set(status), gone),
            ));
        },
    )
}

#[inline(never)]
fn collect_one<A: Abi>(
    how: Completion,
    request: OutHandle<A, Request>,
    status: OutStatus<A>,
) -> Result<()> {
    collect(how, request, status)
}

#[cold]
#[inline(never)]
fn note_result<A: Abi>(
    statuses: &Statuses<A>,
    place: usize,
    index: usize,
    result: Result<()>,
    first_failure: &mut Option<Error>,
) -> Result<()> {
    let Err(error) = result else {
        statuses.at(place).write(A::F_ERROR, A::SUCCESS);
        return Ok(());
    };
    if first_failure.is_none() {
        // A bad handle is an error of the call, not of an operation.
        if error.class() == ErrorClass::Request {
            return Err(at_index(index, error));
        }
        (0..place).for_each(|earlier| statuses.at(earlier).write(A::F_ERROR, A::SUCCESS));
    }
    statuses.at(place).write(A::F_ERROR, codes::issue::<A>(&format!("request {index}"), &error));
    first_failure.get_or_insert_with(|| at_index(index, error).among_several());
    Ok(())
}

#[cold]
#[inline(never)]
pub(crate) fn at_index(index: usize, error: Error) -> Error {
    error.about(format_args!("at index {index}"))
}

/// Runs one of core's searches, and names the handle if one is bad.
fn search<'a, A: Abi, T>(
    requests: &'a Handles<A, Request>,
    run: impl FnOnce(&'a Handles<A, Request>) -> Result<T>,
) -> Result<T> {
    let check = |action| {
        let mut handles = requests.iter().enumerate().filter(|(_, handle)| !handle.is_null());
        handles
            .try_for_each(|(index, handle)| with(handle, action).map_err(|it| at_index(index, it)))
    };
    check(|_| Ok(()))?;
    run(requests).or_else(|error| check(|request| request.state().map(drop)).and(Err(error)))
}

fn in_core<A: Abi>(requests: &Handles<A, Request>) -> impl Requests {
    requests.iter().map(|handle| handle.as_request())
}

fn find_complete<A: Abi>(how: Completion, requests: &Handles<A, Request>) -> Result<Any> {
    search(requests, |requests| match how {
        Completion::Wait => {
            Ok(request::wait_any(in_core(requests))?.map_or(Any::Inactive, Any::Complete))
        }
        Completion::Test | Completion::Peek => request::test_any(in_core(requests)),
    })
}

#[inline(always)]
pub fn waitall<A: Abi>(requests: Handles<A, Request>, statuses: Statuses<A>) -> Result<()> {
    collect_each(Completion::Wait, &requests, requests.indices().len(), |place| place, &statuses)?;
    // The standard leaves `MPI_ERROR` alone here. MPICH does not, and its programs read it.
    requests.indices().for_each(|place| statuses.at(place).write(A::F_ERROR, A::SUCCESS));
    Ok(())
}

pub fn look_at_all<A: Abi>(
    how: Completion,
    requests: Handles<A, Request>,
    flag: Out<i32>,
    statuses: Statuses<A>,
) -> Result<()> {
    let none_pending = search(&requests, |requests| request::test_all(in_core(requests)))?;
    flag.set(none_pending)?;
    if none_pending {
        collect_each(how, &requests, requests.indices().len(), |place| place, &statuses)
    } else {
        Ok(())
    }
}

fn report_any<A: Abi>(
    how: Completion,
    found: Any,
    requests: Handles<A, Request>,
    index: Out<i32>,
    status: OutStatus<A>,
) -> Result<()> {
    match found {
        Any::Complete(at) => index.set(at as i32).and(collect(how, requests.at(at), status)),
        Any::Pending => index.set(A::UNDEFINED),
        Any::Inactive => index.set(A::UNDEFINED).and(status.set_empty()),
    }
}

pub fn waitany<A: Abi>(
    requests: Handles<A, Request>,
    index: Out<i32>,
    status: OutStatus<A>,
) -> Result<()> {
    let found = find_complete(Completion::Wait, &requests)?;
    report_any(Completion::Wait, found, requests, index, status)
}

pub fn look_at_any<A: Abi>(
    how: Completion,
    requests: Handles<A, Request>,
    index: Out<i32>,
    flag: Out<i32>,
    status: OutStatus<A>,
) -> Result<()> {
    let found = find_complete(how, &requests)?;
    flag.set(found != Any::Pending)?;
    report_any(how, found, requests, index, status)
}

pub fn complete_some<A: Abi>(
    how: Completion,
    requests: Handles<A, Request>,
    count: Out<i32>,
    indices: Slice<i32>,
    statuses: Statuses<A>,
) -> Result<()> {
    // Even a wait makes progress first, or requests that are always complete would starve the rest.
    let found = match find_complete(Completion::Test, &requests)? {
        Any::Pending if how == Completion::Wait => find_complete(how, &requests)?,
        found => found,
    };
    let first = match found {
        Any::Complete(first) => first,
        Any::Pending => return count.set(0),
        Any::Inactive => return count.set(A::UNDEFINED),
    };
    let mut found = 0;
    for (index, handle) in requests.iter().enumerate().skip(first).filter(|it| !it.1.is_null()) {
        let state = handle.request()?.state();
        if state.map_err(|error| at_index(index, handle.explain(error)))? == State::Complete {
            indices.set(found, index as i32);
            found += 1;
        }
    }
    count.set(found as i32)?;
    collect_each(how, &requests, found, |place| indices.get(place) as usize, &statuses)
}
