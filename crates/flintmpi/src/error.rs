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
    /// Adds advice in this crate's terms.
    #[cold]
    fn from(error: flint_core::Error) -> Self {
        let advice = match error.class() {
            ErrorClass::Truncate if error.status().is_some() => {
                "pass a longer buffer, or use `receive_vec`"
            }
            ErrorClass::Truncate | ErrorClass::Count => {
                "check that the ranks agree on lengths and types"
            }
            _ => return Self(error),
        };
        let is_advised = error.message().contains("; ");
        if is_advised {
            Self(error)
        } else {
            Self::new(error.class(), format!("{error}; {advice}"))
        }
    }
}

#[doc(hidden)]
impl From<Error> for flint_core::Error {
    fn from(error: Error) -> Self {
        error.0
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
