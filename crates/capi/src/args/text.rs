//! C strings. MPI gives them no encoding, so they stay bytes.

use std::ffi::CStr;
use std::fmt;
use std::ptr::NonNull;

use flint_core::{ErrorClass, Result};

use super::{Length, Out, invalid, non_null};
use crate::abi::Abi;

/// A string that the call reads.
pub struct Text(NonNull<u8>, &'static str);

impl Text {
    /// # Safety
    /// `pointer` is null, or a C string that lives until the call returns.
    pub unsafe fn new(name: &'static str, pointer: *mut u8) -> Result<Self> {
        non_null(name, pointer).map(|text| Self(text, name))
    }

    /// The string without its terminator.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: by `new`.
        unsafe { CStr::from_ptr(self.0.as_ptr().cast()) }.to_bytes()
    }

    /// What an object keeps of a name. Leading spaces count, and trailing ones do not.
    pub fn object_name<A: Abi>(&self) -> &[u8] {
        self.bytes()[..self.bytes().len().min(A::MAX_OBJECT_NAME as usize - 1)].trim_ascii_end()
    }

    /// The string, or an error of this class if it is longer than `limit`.
    pub fn at_most(&self, limit: i32, class: ErrorClass) -> Result<&[u8]> {
        let complaint = format_args!("but must have at most {limit} characters");
        Some(self.bytes())
            .filter(|bytes| bytes.len() <= limit as usize)
            .ok_or_else(|| invalid(class, self.1, self, complaint))
    }
}

/// In quotes, and shortened, for error messages.
impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 64;
        let (shown, rest) = self.bytes().split_at(self.bytes().len().min(SHOWN));
        write!(out, "\"{}\"", shown.escape_ascii())?;
        if rest.is_empty() { Ok(()) } else { write!(out, " and {} more characters", rest.len()) }
    }
}

/// Room for a string.
pub struct OutText(NonNull<u8>);

impl OutText {
    /// # Safety
    /// `pointer` is null, or has the room that MPI prescribes, which the body passes to `set`.
    pub unsafe fn new(name: &'static str, pointer: *mut u8) -> Result<Self> {
        non_null(name, pointer).map(Self)
    }

    /// Stores as much of `text` as fits in `room` bytes with a terminator, and its length.
    pub fn set(&self, text: impl AsRef<[u8]>, room: i32, length: Out<i32>) -> Result<()> {
        length.set(self.store(text.as_ref(), room as usize) as i32)
    }

    /// Like [`set`](Self::set), but returns the length.
    pub fn store(&self, text: &[u8], room: usize) -> usize {
        let len = text.len().min(room - 1);
        // SAFETY: by `new`, `room` bytes are writable; `text` is the library's own memory.
        unsafe {
            self.0.as_ptr().copy_from_nonoverlapping(text.as_ptr(), len);
            self.0.add(len).write(0);
        }
        len
    }
}

/// Room for a string, whose size another argument gives. With size 0 it may be null.
pub struct TextRoom(&'static str, *mut u8);

impl TextRoom {
    /// # Safety
    /// `pointer` is null, or has the room that the body passes to `set`.
    pub unsafe fn new(name: &'static str, pointer: *mut u8) -> Result<Self> {
        Ok(Self(name, pointer))
    }

    /// Stores as much of `text` as fits in `room`, the argument of that name, and leaves there the
    /// size that all of it needs. Both sizes count the terminator.
    pub fn set(&self, text: &[u8], name: &'static str, room: Out<i32>) -> Result<()> {
        if let size @ 1.. = Length::new(name, room.get()).get()? {
            OutText(non_null(self.0, self.1)?).store(text, size);
        }
        room.set(text.len() as i32 + 1)
    }
}
