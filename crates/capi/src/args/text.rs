//! C strings. MPI gives them no encoding, so they stay bytes.

use std::ffi::CStr;
use std::ptr::NonNull;

use flint_core::Result;

use super::{Out, non_null};

/// A string that the call reads.
pub struct Text(NonNull<u8>);

impl Text {
    /// # Safety
    /// `pointer` is null, or a C string that lives until the call returns.
    pub unsafe fn new(name: &'static str, pointer: *mut u8) -> Result<Self> {
        non_null(name, pointer).map(Self)
    }

    /// The string without its terminator.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: by `new`.
        unsafe { CStr::from_ptr(self.0.as_ptr().cast()) }.to_bytes()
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
        let text = text.as_ref();
        let len = text.len().min(room as usize - 1);
        // SAFETY: by `new`, `room` bytes are writable; `text` is the library's own memory.
        unsafe {
            self.0.as_ptr().copy_from_nonoverlapping(text.as_ptr(), len);
            self.0.add(len).write(0);
        }
        length.set(len as i32)
    }
}
