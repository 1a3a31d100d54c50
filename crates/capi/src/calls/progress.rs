//! Progress that the application asks for: single polls, its own hooks, and progress threads.

use std::ptr::{null_mut, with_exposed_provenance_mut};

use flint_core::Result;
use flint_core::request::State;

use super::stream::optional;
use crate::abi::Abi;
use crate::args::{Address, Callback, Handle};
use crate::entry::Pointer;
use crate::object::{Request, Stream};
use crate::state::runtime;

pub fn stream_progress<A: Abi>(stream: Handle<A, Stream>) -> Result<()> {
    optional(stream).map(|stream| runtime().progress(stream))
}

pub fn start_progress_thread<A: Abi>(stream: Handle<A, Stream>) -> Result<()> {
    runtime().start_progress_thread(optional(stream)?)
}

pub fn stop_progress_thread<A: Abi>(stream: Handle<A, Stream>) -> Result<()> {
    optional(stream).map(|stream| runtime().stop_progress_thread(stream))
}

/// An `MPIX_Async_thing` is the address of a word that holds the application's state.
pub fn async_start<A: Abi>(
    poll: Callback,
    state: Address,
    stream: Handle<A, Stream>,
) -> Result<()> {
    // SAFETY: this is the type that MPICH gives the parameter.
    let poll: unsafe extern "C" fn(*const usize) -> i32 = unsafe { poll.get() }?;
    let state = state.pointer.expose_provenance();
    // SAFETY: the application gave the function for this use.
    runtime().add_hook(optional(stream)?, move || unsafe { poll(&state) } == A::MPIX_ASYNC_DONE);
    Ok(())
}

pub fn async_spawn<A: Abi>(
    _parent: Pointer,
    poll: Callback,
    state: Address,
    stream: Handle<A, Stream>,
) -> Result<()> {
    async_start(poll, state, stream)
}

/// # Safety
/// `thing` is null, or what a poll function that is running has been given.
pub unsafe fn async_get_state(thing: Pointer) -> Pointer {
    // SAFETY: by the contract.
    let state = unsafe { thing.cast::<usize>().as_ref() };
    state.map_or(null_mut(), |&state| with_exposed_provenance_mut(state))
}

/// Whether a wait would return at once, as it does on a null, inactive or bad request too.
pub fn request_is_complete<A: Abi>(request: Handle<A, Request>) -> i32 {
    let state = request.as_request().map(Request::state);
    if matches!(state, Some(Ok(State::Complete))) {
        crate::watch::note_complete(request.bits());
    }
    (!matches!(state, Some(Ok(State::Pending)))).into()
}
