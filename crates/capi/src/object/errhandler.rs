//! Error handlers.

use std::ffi::c_void;
use std::sync::{Arc, Mutex};

use flint_core::Result;
use flint_core::launch::{self, Reaction};

use super::{Stored, stored};
use crate::abi::Abi;
use crate::args::Handle;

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

/// A kind of object that has an error handler.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum Subject {
    Comm,
    File,
    Session,
    Win,
}

/// A handler that the application made. Its objects keep it alive after its handles are freed.
pub struct UserHandler {
    /// Takes the addresses of the object's handle and of the error code.
    pub function: unsafe extern "C" fn(*mut c_void, *mut i32, ...),
    /// What it was made for.
    pub subject: Subject,
    /// Its handle, and how many copies of that the application has yet to free.
    pub issued: Mutex<(u32, usize)>,
}

impl Errhandler {
    /// What holds until the application sets a handler, and while MPI is not open.
    pub fn initial() -> Self {
        match launch::initial_reaction() {
            Ok(Reaction::Return) => Self::Return,
            Ok(Reaction::Abort) => Self::Abort,
            Ok(Reaction::Fatal) | Err(_) => Self::Fatal,
        }
    }
}

impl<A: Abi> Handle<A, Errhandler> {
    /// Like [`suiting`](Self::suiting), where the null handle is allowed.
    pub fn suiting_if_given(self, subject: Subject) -> Result<Option<Errhandler>> {
        (!self.is_null()).then(|| self.suiting(subject)).transpose()
    }

    /// The handler, unless it was made for another kind of object.
    pub fn suiting(self, subject: Subject) -> Result<Errhandler> {
        match self.get()? {
            Errhandler::User(user) if user.subject != subject => {
                Err(self.error(match user.subject {
                    Subject::Comm => "which was made for communicators",
                    Subject::File => "which was made for files",
                    Subject::Session => "which was made for sessions",
                    Subject::Win => "which was made for windows",
                }))
            }
            handler => Ok(handler.clone()),
        }
    }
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
