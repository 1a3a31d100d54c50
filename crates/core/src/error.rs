//! Errors, each with its MPI class and a sentence that names the cause.
#![forbid(unsafe_code)]

use std::fmt;

use flint_os::{heap, limits};

use crate::{Face, Status};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The standard's error classes, as far as they arise. `Arg` is `MPI_ERR_ARG`, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum ErrorClass {
    Abi,
    Access,
    Amode,
    Arg,
    Assert,
    BadFile,
    Base,
    Buffer,
    Comm,
    Conversion,
    Count,
    Dims,
    Disp,
    DupDatarep,
    Errhandler,
    File,
    FileExists,
    FileInUse,
    Group,
    Info,
    InfoKey,
    InfoNokey,
    InfoValue,
    Intern,
    Io,
    Keyval,
    Name,
    Locktype,
    NoMem,
    NoSpace,
    NoSuchFile,
    NotSame,
    Op,
    Other,
    Port,
    ProcFailed,
    ProcFailedPending,
    Quota,
    Rank,
    ReadOnly,
    Request,
    Revoked,
    RmaAttach,
    RmaFlavor,
    RmaRange,
    RmaShared,
    RmaSync,
    Root,
    Service,
    Session,
    Spawn,
    Size,
    Stream,
    Tag,
    Topology,
    Truncate,
    Type,
    UnsupportedDatarep,
    UnsupportedOperation,
    ValueTooLarge,
    Win,
}

/// What went wrong. One pointer wide, so that success stays cheap.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    class: ErrorClass,
    message: String,
    status: Option<Status>,
    origin: Option<Face>,
    among_several: bool,
    callback_code: Option<i32>,
}

impl Error {
    /// An error whose message is a lower-case phrase without the call's name.
    #[cold]
    pub fn new(class: ErrorClass, message: impl Into<String>) -> Self {
        let message = limits::name_in(message.into());
        Self(Box::new(Details {
            class,
            message,
            status: None,
            origin: None,
            among_several: false,
            callback_code: None,
        }))
    }

    /// A refusal of memory, with the limit behind it.
    #[cold]
    pub fn no_memory(bytes: usize, purpose: &str) -> Self {
        let message = format!("no memory for {bytes} bytes of {purpose}; {}", limits::on_memory());
        Self::new(ErrorClass::NoMem, message)
    }

    /// The failure of one of the application's callbacks, which returned `code`.
    pub fn of_callback(code: i32, message: impl Into<String>) -> Self {
        let mut error = Self::new(ErrorClass::Other, message);
        error.0.callback_code = Some(code);
        error
    }

    /// The code given to [`of_callback`](Self::of_callback).
    pub fn callback_code(&self) -> Option<i32> {
        self.0.callback_code
    }

    pub(crate) fn with_status(mut self, status: Status) -> Self {
        self.0.status = Some(status);
        self
    }

    /// Sets the [`origin`](Self::origin).
    pub fn with_origin(mut self, origin: Option<&Face>) -> Self {
        self.0.origin = origin.cloned();
        self
    }

    /// Puts what the message is about in front of it.
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// Marks this as the first failure in a call that completed several requests.
    pub fn among_several(mut self) -> Self {
        self.0.among_several = true;
        self
    }

    /// Whether [`among_several`](Self::among_several) marked it, which C calls `MPI_ERR_IN_STATUS`.
    pub fn is_among_several(&self) -> bool {
        self.0.among_several
    }

    /// The class.
    pub fn class(&self) -> ErrorClass {
        self.0.class
    }

    /// The cause in words.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// For a truncated receive, its status, which counts the bytes that were stored.
    pub fn status(&self) -> Option<Status> {
        self.0.status
    }

    /// For an error of a request, the [`Face`] of the communicator on which it was made.
    pub fn origin(&self) -> Option<&Face> {
        self.0.origin.as_ref()
    }
}

/// An empty vector with room for `len` items, or an error that says what it was for.
pub fn room_for<T>(len: usize, purpose: &str) -> Result<Vec<T>> {
    heap::room_for(len).ok_or_else(|| Error::no_memory(len.saturating_mul(size_of::<T>()), purpose))
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.message())
    }
}

impl std::error::Error for Error {}
