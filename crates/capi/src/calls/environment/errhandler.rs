//! Error handlers.

use flint_core::Result;

use crate::abi::Abi;
use crate::args::{Callback, Handle, OutHandle};
use crate::object::{Comm, Errhandler, File, Session, Subject, UserHandler};
use crate::raise::invoke;

/// Gives out a handle, equal to any others that the application holds for the handler.
pub(crate) fn issue<A: Abi>(handler: Errhandler, out: OutHandle<A, Errhandler>) -> Result<()> {
    let Errhandler::User(user) = handler.clone() else { return out.set(handler) };
    let (handle, copies) = &mut *user.issued.lock().unwrap();
    if *copies == 0 {
        out.set(handler)?;
        *handle = out.handle().bits() as u32;
    }
    *copies += 1;
    out.set_bits(*handle)
}

pub fn create_errhandler<A: Abi>(
    subject: Subject,
    function: Callback,
    errhandler: OutHandle<A, Errhandler>,
) -> Result<()> {
    // SAFETY: the field has the type of a handler of any subject.
    let function = unsafe { function.get() }?;
    let user = UserHandler { function, subject, issued: Default::default() };
    issue(Errhandler::User(user.into()), errhandler)
}

pub fn errhandler_free<A: Abi>(errhandler: OutHandle<A, Errhandler>) -> Result<()> {
    if let Errhandler::User(user) = errhandler.handle().get()?.clone() {
        let (_, copies) = &mut *user.issued.lock().unwrap();
        if *copies <= 1 {
            errhandler.free()?;
        }
        *copies -= 1;
    }
    errhandler.set_null()
}

pub fn comm_get_errhandler<A: Abi>(
    comm: Handle<A, Comm>,
    errhandler: OutHandle<A, Errhandler>,
) -> Result<()> {
    issue(comm.get()?.face.errhandler().unwrap_or_else(Errhandler::initial), errhandler)
}

pub fn comm_set_errhandler<A: Abi>(
    comm: Handle<A, Comm>,
    errhandler: Handle<A, Errhandler>,
) -> Result<()> {
    let face = &comm.get()?.face;
    *face.errhandler.lock().unwrap() = Some(errhandler.suiting(Subject::Comm)?);
    Ok(())
}

pub fn comm_call_errhandler<A: Abi>(comm: Handle<A, Comm>, code: i32) -> Result<()> {
    let face = &comm.get()?.face;
    invoke::<A>(face.errhandler().unwrap_or_else(Errhandler::initial), Some(face.handle()), code);
    Ok(())
}

pub fn session_get_errhandler<A: Abi>(
    session: Handle<A, Session>,
    errhandler: OutHandle<A, Errhandler>,
) -> Result<()> {
    issue(session.get()?.face.errhandler(), errhandler)
}

pub fn session_set_errhandler<A: Abi>(
    session: Handle<A, Session>,
    errhandler: Handle<A, Errhandler>,
) -> Result<()> {
    let face = &session.get()?.face;
    *face.errhandler.lock().unwrap() = errhandler.suiting(Subject::Session)?;
    Ok(())
}

pub fn session_call_errhandler<A: Abi>(session: Handle<A, Session>, code: i32) -> Result<()> {
    let face = &session.get()?.face;
    invoke::<A>(face.errhandler(), Some(face.handle()), code);
    Ok(())
}

pub fn file_get_errhandler<A: Abi>(
    file: Handle<A, File>,
    errhandler: OutHandle<A, Errhandler>,
) -> Result<()> {
    issue(file.face()?.listener().0, errhandler)
}

pub fn file_set_errhandler<A: Abi>(
    file: Handle<A, File>,
    errhandler: Handle<A, Errhandler>,
) -> Result<()> {
    let face = file.face()?;
    *face.errhandler.lock().unwrap() = errhandler.suiting(Subject::File)?;
    Ok(())
}

pub fn file_call_errhandler<A: Abi>(file: Handle<A, File>, code: i32) -> Result<()> {
    let (handler, handle) = file.face()?.listener();
    invoke::<A>(handler, handle, code);
    Ok(())
}
