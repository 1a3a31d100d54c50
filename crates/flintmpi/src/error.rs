//! The error of every call.
#![forbid(unsafe_code)]

use std::fmt;

pub use flint_core::ErrorClass;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and what to do about it.
///
/// `Debug` shows the message too, so that `main` can return it.
pub struct Error(flint_core::Error);

impl Error {
    /// An error whose message is a lower-case phrase.
    #[cold]
    pub fn new(class: ErrorClass, message: impl Into<String>) -> Self {
        Self(flint_core::Error::new(class, message))
    }

    /// The standard's error class.
    pub fn class(&self) -> ErrorClass {
        self.0.class()
    }

    /// The cause in words.
    pub fn message(&self) -> &str {
        self.0.message()
    }
}

#[doc(hidden)]
impl From<flint_core::Error> for Error {
    #[inline]
    fn from(error: flint_core::Error) -> Self {
        Self(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.message())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} (MPI error class {:?})", self.message(), self.class())
    }
}

impl std::error::Error for Error {}
