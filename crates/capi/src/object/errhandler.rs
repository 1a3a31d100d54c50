//! Error handlers.

use std::ffi::c_void;
use std::sync::{Arc, Mutex};

use super::{Stored, stored};
use crate::abi::Abi;

/// What happens on an error.
#[derive(Clone)]
pub enum Errhandler {
    /// `MPI_ERRORS_ARE_FATAL`.
    Fatal,
    /// `MPI_ERRORS_ABORT`, which also ends the whole job.
    Abort,
    /// `MPI_ERRORS_RETURN`.
    Return,
    /// The application's own.
    User(Arc<UserHandler>),
}

/// A handler that the application made. Communicators keep it alive after its handles are freed.
pub struct UserHandler {
    /// Takes the addresses of a communicator's handle and of the error code.
    pub function: unsafe extern "C" fn(*mut c_void, *mut i32, ...),
    /// Its handle, and how many copies of that the application has yet to free.
    pub issued: Mutex<(u32, usize)>,
}

impl Stored for Errhandler {
    stored!(Errhandler, 5);

    fn predefined<A: Abi>(bits: u64) -> Option<&'static Self> {
        let all: [&'static Self; 3] = [&Self::Fatal, &Self::Abort, &Self::Return];
        all.into_iter()
            .find(|handler| handler.predefined_handle::<A>().map(u64::from) == Some(bits))
    }

    fn predefined_handle<A: Abi>(&self) -> Option<u32> {
        match self {
            Self::Fatal => Some(A::ERRORS_ARE_FATAL),
            Self::Abort => Some(A::ERRORS_ABORT),
            Self::Return => Some(A::ERRORS_RETURN),
            Self::User(_) => None,
        }
    }
}
