//! Failures of the driver.
#![forbid(unsafe_code)]

use std::fmt;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The driver's result. It is an integer, since newer drivers add codes.
pub(crate) type Code = i32;

pub(crate) const OUT_OF_MEMORY: Code = 2;
pub(crate) const NOT_READY: Code = 600;

/// What went wrong, in a phrase that names the driver's call.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) code: Option<Code>,
    pub(crate) message: Box<str>,
}

impl Error {
    /// A failure that is not one of the driver's.
    #[cold]
    pub fn new(message: impl Into<Box<str>>) -> Self {
        Self { code: None, message: message.into() }
    }

    /// Whether the driver had no memory left.
    pub fn is_out_of_memory(&self) -> bool {
        self.code == Some(OUT_OF_MEMORY)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
