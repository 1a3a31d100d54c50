//! Generalised requests.

use std::any::Any;
use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;

use flint_core::request::Callbacks;
use flint_core::{Error, Result};

use crate::abi::Abi;
use crate::args::{Address, Callback, Handle, OutHandle, OutStatus};
use crate::object::Request;
use crate::state::runtime;

/// A null callback does nothing, as on MPICH.
struct Functions {
    query: Option<unsafe extern "C" fn(*mut u8, *mut u8) -> i32>,
    free: Option<unsafe extern "C" fn(*mut u8) -> i32>,
    cancel: Option<unsafe extern "C" fn(*mut u8, i32) -> i32>,
    extra_state: usize,
}

impl Functions {
    fn state(&self) -> *mut u8 {
        with_exposed_provenance_mut(self.extra_state)
    }
}

impl Callbacks for Functions {
    fn cancel(&self, is_complete: bool) -> Result<()> {
        // SAFETY: the application gave the function for this use.
        check("cancel", self.cancel.map(|it| unsafe { it(self.state(), is_complete.into()) }))
    }

    fn free(&self) -> Result<()> {
        // SAFETY: as above.
        check("free", self.free.map(|it| unsafe { it(self.state()) }))
    }
}

fn check(callback: &str, code: Option<i32>) -> Result<()> {
    let Some(code) = code.filter(|&code| code != 0) else { return Ok(()) };
    let message = format!("the {callback} callback of a generalised request returned {code}");
    Err(Error::of_callback(code, message))
}

pub fn grequest_start<A: Abi>(
    query: Callback,
    free: Callback,
    cancel: Callback,
    extra_state: Address,
    request: OutHandle<A, Request>,
) -> Result<()> {
    // SAFETY: the fields have the types that MPI gives these parameters.
    let (query, free, cancel) = unsafe { (query.optional(), free.optional(), cancel.optional()) };
    let extra_state = extra_state.pointer.expose_provenance();
    let functions = Arc::new(Functions { query, free, cancel, extra_state });
    request.set_request(Request::generalised(runtime(), functions)?)
}

pub fn grequest_complete<A: Abi>(request: Handle<A, Request>) -> Result<()> {
    request.request()?.complete().map_err(|error| request.explain(error))
}

/// Has the application fill in the status of a complete request, which then `ends` or stays.
#[cold]
#[inline(never)]
pub(crate) fn report<A: Abi>(request: Request, status: &OutStatus<A>, ends: bool) -> Result<()> {
    let callbacks: Arc<dyn Any> = request.callbacks()?;
    let functions: &Functions = callbacks.downcast_ref().expect("only this module makes them");
    // The callback gets a status even if the caller ignores its own.
    // SAFETY: a status is an array of `int`s.
    let mut own: A::Status = unsafe { std::mem::zeroed() };
    // SAFETY: `own` outlives this view of it.
    unsafe { OutStatus::<A>::new("status", &raw mut own) }?.set_empty()?;
    // SAFETY: the application gave the function for this use.
    let code = functions.query.map(|it| unsafe { it(functions.state(), (&raw mut own).cast()) });
    for (index, &field) in (0..).zip(own.as_ref()).filter(|(index, _)| *index != A::F_ERROR) {
        status.write(index, field);
    }
    let freed = if ends { request.free() } else { Ok(()) };
    freed.and(check("query", code))
}
