//! C arguments, typed by their kinds in the API table. Each knows its name, for error messages.
//!
//! Constructors that take pointers are unsafe and trust MPI's rules for callers; what they return
//! is safe to use until the call ends. The checks are inlined, and their errors are built out of line.

mod array;
mod blocks;
mod data;
mod file;
mod handle;
mod maybe;
mod number;
mod out;
mod status;
mod text;

use std::fmt::Display;
use std::ptr::NonNull;

pub use array::{Array, Numbers, Slice};
pub use blocks::{Listed, Listing, Types, packed_size};
pub use data::{Address, Callback, Data};
pub use file::{InFile, OutFile};
use flint_core::{Error, ErrorClass, Result};
pub(crate) use handle::is_predefined;
pub use handle::{Handle, HandleArray, Handles, OutHandle};
pub use maybe::Maybe;
pub use number::{Count, Length, Level, Rank, RecvTag, Root, Size, Source, Tag};
pub use out::{Out, OutCount, OutPointer};
pub use status::{InStatus, MaybeStatus, MaybeStatuses, OutStatus, StatusArray, Statuses};
pub use text::{OutText, Text, TextRoom};

/// The error "`name` is `value`, `complaint`".
#[cold]
#[inline(never)]
pub fn invalid(
    class: ErrorClass,
    name: impl Display,
    value: impl Display,
    complaint: impl Display,
) -> Error {
    Error::new(class, format!("{name} is {value}, {complaint}"))
}

#[inline(always)]
fn non_null<T>(name: &'static str, pointer: *mut T) -> Result<NonNull<T>> {
    NonNull::new(pointer).ok_or_else(|| null_pointer(name))
}

#[cold]
#[inline(never)]
fn null_pointer(name: &str) -> Error {
    invalid(ErrorClass::Arg, name, "NULL", "but must point to something")
}
