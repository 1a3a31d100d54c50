//! Takes a failed call's error to its error handler.

use std::sync::Arc;

use flint_core::{Error, ErrorClass, Runtime};

use crate::abi::Abi;
use crate::args::Handle;
use crate::codes;
use crate::object::{Comm, CommFace, Errhandler};
use crate::state::Phase;

/// Whose handler hears of an error, unless that comes from a request with a communicator.
pub enum Blame<H> {
    /// This communicator's, or the process's if the handle is bad.
    Comm(H),
    /// The call is given the handler.
    Handler(H),
    /// The one that [`Comm::for_process_errors`] names.
    Process,
    /// The code is just returned, as for files and the tool interface.
    Nobody,
}

impl<H: Copy> Blame<H> {
    /// The communicator whose handle the call was to change.
    ///
    /// # Safety
    /// `handle` is null or readable.
    pub unsafe fn comm_at(handle: *mut H) -> Self {
        // SAFETY: by the contract.
        unsafe { handle.as_ref() }.map_or(Self::Process, |&handle| Self::Comm(handle))
    }
}

/// Calls the handler, and gives the code for `call` to return.
#[cold]
#[inline(never)]
pub fn raise<A: Abi>(call: &str, blame: Blame<A::Handle>, error: Error) -> i32 {
    let code = codes::issue::<A>(call, &error);
    notify::<A>(blame, &error, code);
    if !error.is_among_several() {
        return code;
    }
    // Programs compare with this class directly. The handler gets the request's own code.
    codes::annotate(A::ERR_IN_STATUS, call, &error);
    A::ERR_IN_STATUS
}

/// What a function without a body does. The code is the bare class, so that probing is easy.
#[cold]
#[inline(never)]
pub fn unwritten<A: Abi>(call: &str, blame: Blame<A::Handle>) -> i32 {
    let error = Error::new(ErrorClass::UnsupportedOperation, "Flint does not implement this call");
    codes::annotate(A::ERR_UNSUPPORTED_OPERATION, call, &error);
    notify::<A>(blame, &error, A::ERR_UNSUPPORTED_OPERATION);
    A::ERR_UNSUPPORTED_OPERATION
}

fn notify<A: Abi>(blame: Blame<A::Handle>, error: &Error, code: i32) {
    // SAFETY: the handles are arguments of the call that is failing.
    let (comm, given) = unsafe {
        match blame {
            Blame::Comm(comm) => (Handle::<A, Comm>::new("", comm).get().ok(), None),
            Blame::Handler(handler) => (None, Handle::<A, Errhandler>::new("", handler).get().ok()),
            Blame::Process => (None, None),
            Blame::Nobody => return,
        }
    };
    let origin = error.origin().and_then(|face| Arc::clone(face).downcast::<CommFace>().ok());
    let face = origin.or_else(|| Some(comm.or_else(Comm::for_process_errors)?.face.clone()));
    match (given, face) {
        (Some(handler), _) => invoke::<A>(Some(handler.clone()), A::COMM_NULL, code),
        (None, Some(face)) if Phase::Running.is_current() => {
            invoke::<A>(face.errhandler(), face.handle(), code)
        }
        (None, _) => invoke::<A>(None, A::COMM_NULL, code),
    }
}

/// Runs a communicator's handler. No lock is held, since the handler may call MPI.
pub fn invoke<A: Abi>(handler: Option<Errhandler>, comm: u32, mut code: i32) {
    match handler {
        Some(Errhandler::Return) => {}
        Some(Errhandler::User(handler)) => {
            let mut comm = A::Handle::from(comm);
            // SAFETY: the application gave this function as an `MPI_Comm_errhandler_function`.
            unsafe { (handler.function)((&raw mut comm).cast(), &raw mut code) }
        }
        Some(Errhandler::Fatal | Errhandler::Abort) | None => {
            let message = codes::describe::<A>(code).unwrap_or(format!("error code {code}"));
            // A class is small enough for an exit status, which must not be 0.
            let status = codes::class_of::<A>(code).map_or(A::ERR_UNKNOWN, |class| class.0);
            abort(status.clamp(1, 125), &message)
        }
    }
}

/// Ends the job with a message that says which rank did so.
pub fn abort(code: i32, cause: &str) -> ! {
    let rank = Runtime::get().map(|runtime| format!("rank {}: ", runtime.process()));
    Runtime::abort(code, &format!("Flint: {}{cause}", rank.unwrap_or_default()))
}
