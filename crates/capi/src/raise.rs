//! Takes a failed call's error to its error handler.

use std::ffi::c_void;
use std::sync::Arc;

use flint_core::{Error, ErrorClass, Face, Runtime};
use flint_os::heap::Allocator;

use crate::abi::Abi;
use crate::args::{Handle, InFile};
use crate::calls::tools::Event;
use crate::entry::Pointer;
use crate::object::{
    Comm, CommFace, Errhandler, FileFace, Group, NO_FILE, Session, SessionFace, Subject, Win,
};
use crate::{codes, state};

/// Whose handler hears of an error, unless that comes from a request with a communicator.
pub enum Blame<H> {
    /// This communicator's, or the process's if the handle is bad.
    Comm(H),
    /// This session's, or the process's if the handle is bad.
    Session(H),
    /// That of the session that this group came from, or else the process's.
    Group(H),
    /// This window's, or the process's if the handle is bad.
    Win(H),
    /// This file's, or that of `MPI_FILE_NULL` if the handle is bad.
    File(Pointer),
    /// That of `MPI_FILE_NULL`.
    NoFile,
    /// The call is given the handler.
    Handler(H),
    /// The one that [`Comm::for_process_errors`] names.
    Process,
    /// The code is just returned, as for the tool interface.
    Nobody,
    /// The same, with the codes of `stream-triggering.h` where it has one.
    Triggering,
}

impl<H: Copy> Blame<H> {
    /// Blames the object whose handle the call was to change.
    ///
    /// # Safety
    /// `handle` is null or readable.
    pub unsafe fn at(handle: *mut H, blame: fn(H) -> Self) -> Self {
        // SAFETY: by the contract.
        unsafe { handle.as_ref() }.map_or(Self::Process, |&handle| blame(handle))
    }
}

/// Calls the handler, and gives the code for `call` to return.
#[cold]
#[inline(never)]
pub fn raise<A: Abi>(call: &str, blame: Blame<A::Handle>, error: Error) -> i32 {
    if matches!(blame, Blame::Triggering) {
        return codes::issue_triggering::<A>(call, &error);
    }
    if matches!(blame, Blame::Nobody) {
        let code = error.callback_code().unwrap_or(A::T_ERR_INVALID);
        codes::annotate(code, call, &error);
        return code;
    }
    let code = codes::issue::<A>(call, &error);
    Event::ErrorRaised.raise::<A>(|| vec![code, codes::class_of::<A>(code).unwrap_or(code)]);
    let code = notify::<A>(blame, &error, code);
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

/// A handler, and the handle of its object if it has one.
type Listener = (Errhandler, Option<u32>);

fn notify<A: Abi>(blame: Blame<A::Handle>, error: &Error, code: i32) -> i32 {
    let of_process = || {
        let comm = Comm::for_process_errors().filter(|_| state::is_open());
        comm.map_or_else(|| (Errhandler::initial(), None), |comm| of_comm(&comm.face))
    };
    let origin = error.origin().and_then(downcast).map(|face| of_comm(&face));
    let file = error.origin().and_then(downcast::<FileFace>);
    // SAFETY: the handles are arguments of the call that is failing.
    let blamed = unsafe {
        match blame {
            Blame::Nobody | Blame::Triggering => return code,
            _ if file.is_some() => file.map(|face| face.listener()),
            Blame::File(file) => {
                Some(InFile::new::<A>("", file).face().unwrap_or(&NO_FILE).listener())
            }
            Blame::NoFile => Some(NO_FILE.listener()),
            Blame::Handler(given) => {
                Handle::<A, Errhandler>::new("", given).get().ok().map(|it| (it.clone(), None))
            }
            _ if !state::is_open() => None,
            _ if origin.is_some() => origin,
            Blame::Comm(comm) => {
                Handle::<A, Comm>::new("", comm).get().ok().map(|it| of_comm(&it.face))
            }
            Blame::Session(session) => {
                Handle::<A, Session>::new("", session).get().ok().map(|it| of_session(&it.face))
            }
            Blame::Group(group) => {
                let session =
                    Handle::<A, Group>::new("", group).get().ok().and_then(Group::session);
                session.and_then(|it| downcast(it.face().get()?)).map(|face| of_session(&face))
            }
            Blame::Win(win) => Handle::<A, Win>::new("", win)
                .get()
                .ok()
                .map(|it| (it.errhandler(), Some(it.handle()))),
            Blame::Process => None,
        }
    };
    let (handler, handle) = blamed.unwrap_or_else(of_process);
    invoke::<A>(handler, handle, code)
}

fn downcast<T: Send + Sync + 'static>(face: &Face) -> Option<Arc<T>> {
    Arc::clone(face).downcast().ok()
}

fn of_comm(face: &CommFace) -> Listener {
    (face.errhandler().unwrap_or_else(Errhandler::initial), Some(face.handle()))
}

fn of_session(face: &SessionFace) -> Listener {
    (face.errhandler(), Some(face.handle()))
}

/// Runs a handler for the object with this handle, or else for the null handle of its subject.
/// No lock is held, since the handler may call MPI. Gives the code to return, which a file's
/// handler may change, as in MPICH.
pub fn invoke<A: Abi>(handler: Errhandler, handle: Option<u32>, code: i32) -> i32 {
    match handler {
        Errhandler::Return => code,
        Errhandler::User(handler) => {
            // A file's handle is a pointer in every ABI.
            let mut file = handle.map_or(A::FILE_NULL, |handle| handle as isize);
            let mut other = A::Handle::from(handle.unwrap_or(match handler.subject {
                Subject::Session => A::SESSION_NULL,
                Subject::Win => A::WIN_NULL,
                Subject::Comm | Subject::File => A::COMM_NULL,
            }));
            let object: *mut c_void = match handler.subject {
                Subject::File => (&raw mut file).cast(),
                _ => (&raw mut other).cast(),
            };
            let mut changed = code;
            // SAFETY: the application gave this function as a handler for its subject.
            unsafe { (handler.function)(object, &raw mut changed) };
            if handler.subject == Subject::File { changed } else { code }
        }
        Errhandler::Fatal | Errhandler::Abort => {
            let message = codes::describe::<A>(code).filter(|text| !text.is_empty());
            let message = message.unwrap_or_else(|| format!("error code {code}").into());
            // The class, unless it reads as success or as what shells and `timeout` report.
            let status = codes::class_of::<A>(code).filter(|class| (1..124).contains(class));
            abort(status.unwrap_or(1), &String::from_utf8_lossy(&message))
        }
    }
}

/// Ends the job for a lack of memory that no call can report.
pub fn abort_for_memory<A: Abi>(cause: &str) -> ! {
    abort(A::ERR_NO_MEM, cause)
}

/// The allocator of the library with this ABI.
pub const fn allocator<A: Abi>() -> Allocator {
    Allocator(abort_for_memory::<A>)
}

/// Ends the job with a message that says which rank did so.
pub fn abort(code: i32, cause: &str) -> ! {
    let rank = Runtime::get().map(|runtime| format!("rank {}: ", runtime.process()));
    Runtime::abort(code, &format!("Flint: {}{cause}", rank.unwrap_or_default()))
}
