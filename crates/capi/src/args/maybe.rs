//! The outputs of the tool interface's queries, any of which the caller may decline with null.

use flint_core::Result;

use super::{Out, OutHandle, OutText};
use crate::abi::Abi;
use crate::object::Kind;

/// An output, or null.
pub struct Maybe<T>(&'static str, *mut T);

impl<T: Copy> Maybe<T> {
    /// # Safety
    /// `pointer` is null, or valid until the call returns. For a string it has the room that the
    /// call's length argument states.
    pub unsafe fn new(name: &'static str, pointer: *mut T) -> Self {
        Self(name, pointer)
    }

    /// The output, if it is wanted.
    pub fn wanted(&self) -> Option<Out<T>> {
        // SAFETY: by `new`.
        (!self.1.is_null()).then(|| unsafe { Out::new(self.0, self.1) }.ok())?
    }

    /// Stores the result, if it is wanted.
    pub fn set(&self, value: impl Into<T>) {
        self.wanted().inspect(|out| _ = out.set(value));
    }

    /// The place for a handle, if one is wanted.
    pub fn handle<A: Abi<Handle = T>, K: Kind>(&self) -> Option<OutHandle<A, K>> {
        // SAFETY: by `new`.
        self.wanted().and_then(|_| unsafe { OutHandle::new(self.0, self.1) }.ok())
    }
}

impl Maybe<u8> {
    /// Stores as much of `text` as fits in `room`, and leaves there the size that it takes: that of
    /// all of it if there was no room. Sizes count the terminator.
    pub fn set_text(&self, text: &str, room: &Maybe<i32>) -> Result<()> {
        let Some(room) = room.wanted() else { return Ok(()) };
        let len = match usize::try_from(room.get()) {
            Ok(size @ 1..) if !self.1.is_null() => {
                // SAFETY: by `new`.
                unsafe { OutText::new(self.0, self.1) }?.store(text.as_bytes(), size)
            }
            _ => text.len(),
        };
        room.set(len as i32 + 1)
    }
}
