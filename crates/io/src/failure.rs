//! The error classes of the system's errors, and errors as bytes for other ranks.

use std::io;
use std::path::Path;

use flint_core::{Error, ErrorClass};

/// The classes that keep their identity on the way to another rank.
const PORTABLE: &[ErrorClass] = {
    use ErrorClass::*;
    &[
        Io,
        Access,
        Amode,
        Arg,
        BadFile,
        Buffer,
        Conversion,
        Count,
        FileExists,
        FileInUse,
        Info,
        NoMem,
        NoSpace,
        NoSuchFile,
        NotSame,
        Other,
        Quota,
        ReadOnly,
        Type,
        UnsupportedDatarep,
        UnsupportedOperation,
        ValueTooLarge,
    ]
};

/// "cannot `action` `path`: `cause`".
#[cold]
pub fn of_system(
    action: impl std::fmt::Display,
    path: &Path,
    cause: impl Into<io::Error>,
) -> Error {
    let cause = cause.into();
    let class = match cause.raw_os_error().unwrap_or(0) {
        libc::ENOENT => ErrorClass::NoSuchFile,
        libc::EACCES | libc::EPERM => ErrorClass::Access,
        libc::EROFS => ErrorClass::ReadOnly,
        libc::ENOSPC => ErrorClass::NoSpace,
        libc::EDQUOT => ErrorClass::Quota,
        libc::EEXIST => ErrorClass::FileExists,
        libc::EISDIR | libc::ENOTDIR | libc::ENAMETOOLONG | libc::ELOOP => ErrorClass::BadFile,
        libc::EBUSY | libc::ETXTBSY => ErrorClass::FileInUse,
        libc::ENOMEM => ErrorClass::NoMem,
        _ => ErrorClass::Io,
    };
    Error::new(class, format!("cannot {action} {path:?}: {cause}"))
}

#[cold]
pub fn of_datatype(error: flint_datatype::Error) -> Error {
    let is_value = matches!(error, flint_datatype::Error::Unrepresentable { .. });
    Error::new(if is_value { ErrorClass::Conversion } else { ErrorClass::Type }, error.to_string())
}

pub fn encode(error: &Error) -> Vec<u8> {
    let class = PORTABLE.iter().position(|&class| class == error.class()).unwrap_or(0);
    [&[class as u8], error.message().as_bytes()].concat()
}

pub fn decode(bytes: &[u8]) -> Error {
    Error::new(PORTABLE[usize::from(bytes[0])], String::from_utf8_lossy(&bytes[1..]))
}

/// An equal error, for one that is reported more than once.
pub fn copy(error: &Error) -> Error {
    Error::new(error.class(), error.message()).with_origin(error.origin())
}
