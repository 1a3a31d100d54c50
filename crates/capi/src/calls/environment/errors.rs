//! Error handlers and error codes.

use flint_core::{Error, ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Callback, Handle, Out, OutHandle, OutText, invalid};
use crate::object::{Comm, Errhandler, UserHandler};
use crate::{codes, raise};

/// Gives out a handle, equal to any others that the application holds for the handler.
fn issue<A: Abi>(handler: Errhandler, out: OutHandle<A, Errhandler>) -> Result<()> {
    let Errhandler::User(user) = handler.clone() else { return out.set(handler) };
    let (handle, copies) = &mut *user.issued.lock().unwrap();
    if *copies == 0 {
        out.set(handler)?;
        *handle = out.handle().bits() as u32;
    }
    *copies += 1;
    out.set_bits(*handle)
}

pub fn comm_create_errhandler<A: Abi>(
    function: Callback,
    errhandler: OutHandle<A, Errhandler>,
) -> Result<()> {
    // SAFETY: the field has the type of an `MPI_Comm_errhandler_function *`.
    let user = UserHandler { function: unsafe { function.get() }?, issued: Default::default() };
    issue(Errhandler::User(user.into()), errhandler)
}

pub fn comm_get_errhandler<A: Abi>(
    comm: Handle<A, Comm>,
    errhandler: OutHandle<A, Errhandler>,
) -> Result<()> {
    issue(comm.get()?.face.errhandler().unwrap_or(Errhandler::Fatal), errhandler)
}

pub fn comm_set_errhandler<A: Abi>(
    comm: Handle<A, Comm>,
    errhandler: Handle<A, Errhandler>,
) -> Result<()> {
    let face = &comm.get()?.face;
    *face.errhandler.lock().unwrap() = Some(errhandler.get()?.clone());
    Ok(())
}

pub fn comm_call_errhandler<A: Abi>(comm: Handle<A, Comm>, code: i32) -> Result<()> {
    let face = &comm.get()?.face;
    raise::invoke::<A>(face.errhandler(), face.handle(), code);
    Ok(())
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

pub fn error_class<A: Abi>(code: i32, class: Out<i32>) -> Result<()> {
    class.set(codes::class_of::<A>(code).ok_or_else(|| no_code(code))?.0)
}

pub fn error_string<A: Abi>(code: i32, string: OutText, length: Out<i32>) -> Result<()> {
    let text = codes::describe::<A>(code).ok_or_else(|| no_code(code))?;
    string.set(text, A::MAX_ERROR_STRING, length)
}

fn no_code(code: i32) -> Error {
    invalid(ErrorClass::Arg, "errorcode", code, "which is not an error code")
}
