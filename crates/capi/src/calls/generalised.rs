//! Generalised requests.

use std::any::Any;
use std::ptr::with_exposed_provenance_mut;
use std::sync::{Arc, Mutex};

use flint_core::request::Callbacks;
use flint_core::{Error, ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Address, Callback, Handle, Out, OutHandle, OutStatus, invalid};
use crate::object::Request;
use crate::state::runtime;

/// A null callback does nothing, as on MPICH.
#[derive(Clone, Copy)]
struct Functions {
    query: Option<unsafe extern "C" fn(*mut u8, *mut u8) -> i32>,
    free: Option<unsafe extern "C" fn(*mut u8) -> i32>,
    cancel: Option<unsafe extern "C" fn(*mut u8, i32) -> i32>,
    poll: Option<unsafe extern "C" fn(*mut u8, *mut u8) -> i32>,
    extra_state: usize,
}

/// The classes of requests, which cannot be freed. A handle is one more than the index.
static CLASSES: Mutex<Vec<Functions>> = Mutex::new(Vec::new());

impl Functions {
    fn new(query: Callback, free: Callback, cancel: Callback) -> Self {
        // SAFETY: the fields have the types that MPI gives these parameters.
        let (query, free, cancel) =
            unsafe { (query.optional(), free.optional(), cancel.optional()) };
        Self { query, free, cancel, poll: None, extra_state: 0 }
    }

    fn polled_by(self, poll: Callback) -> Result<Self> {
        // SAFETY: as above.
        Ok(Self { poll: Some(unsafe { poll.get() }?), ..self })
    }

    fn start<A: Abi>(self, extra_state: Address, request: OutHandle<A, Request>) -> Result<()> {
        let functions = Self { extra_state: extra_state.pointer.expose_provenance(), ..self };
        request.set_request(Request::generalised(runtime(), Arc::new(functions))?)
    }

    fn state(&self) -> *mut u8 {
        with_exposed_provenance_mut(self.extra_state)
    }
}

impl Callbacks for Functions {
    fn is_polled(&self) -> bool {
        self.poll.is_some()
    }

    fn poll(&self) -> Result<()> {
        // Room for a status of any ABI. The one that counts comes from the query callback.
        let mut status = [0i32; 8];
        // SAFETY: the application gave the function for this use.
        check("poll", self.poll.map(|it| unsafe { it(self.state(), status.as_mut_ptr().cast()) }))
    }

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
    Functions::new(query, free, cancel).start(extra_state, request)
}

/// The wait callback is never called: it would block, and keep the library from making progress.
pub fn grequest_start_polled<A: Abi>(
    query: Callback,
    free: Callback,
    cancel: Callback,
    poll: Callback,
    _wait: Callback,
    extra_state: Address,
    request: OutHandle<A, Request>,
) -> Result<()> {
    Functions::new(query, free, cancel).polled_by(poll)?.start(extra_state, request)
}

pub fn grequest_class_create(
    query: Callback,
    free: Callback,
    cancel: Callback,
    poll: Callback,
    _wait: Callback,
    class: Out<i32>,
) -> Result<()> {
    let functions = Functions::new(query, free, cancel).polled_by(poll)?;
    let mut classes = CLASSES.lock().unwrap();
    let handle = i32::try_from(classes.len() + 1).map_err(|_| {
        Error::new(ErrorClass::NoMem, format!("{} classes exist, which is the limit", i32::MAX))
    })?;
    classes.push(functions);
    class.set(handle)
}

pub fn grequest_class_allocate<A: Abi>(
    class: i32,
    extra_state: Address,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let functions = CLASSES.lock().unwrap().get((class as usize).wrapping_sub(1)).copied();
    let unknown =
        || invalid(ErrorClass::Arg, "greq_class", class, "which is not a class of requests");
    functions.ok_or_else(unknown)?.start(extra_state, request)
}

pub fn grequest_complete<A: Abi>(request: Handle<A, Request>) -> Result<()> {
    request.request()?.complete().map_err(|error| request.explain(error))
}

/// Has the application fill in the status of a complete request, which then `ends` or stays.
#[cold]
#[inline(never)]
pub(crate) fn report<A: Abi>(request: Request, status: &OutStatus<A>, ends: bool) -> Result<()> {
    let callbacks: Arc<dyn Any> = request.callbacks()?;
    if let Some(access) = callbacks.downcast_ref::<flint_io::Pending>() {
        return status.report(if ends {
            flint_io::Pending::finish(request)
        } else {
            access.outcome()
        });
    }
    let functions: &Functions = callbacks.downcast_ref().expect("this module has made the others");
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
