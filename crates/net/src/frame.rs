//! The unit that a carrier moves.

use std::alloc::{self, Layout};
use std::ptr::NonNull;

const ALIGNMENT: usize = 64;

/// Aligned bytes that never move, of which the first [`len`](Self::len) count.
pub struct Frame {
    start: NonNull<u8>,
    /// How far before `start` the allocation begins.
    padding: u8,
    len: usize,
    capacity: usize,
    /// The carrier's own, such as which registration covers the bytes. It starts as 0.
    pub(crate) cookie: usize,
}

// SAFETY: a frame owns its bytes.
unsafe impl Send for Frame {}

impl Frame {
    /// What every carrier's frames can hold: 64 KB of data, and room for headers.
    pub const CAPACITY: usize = (64 << 10) + 256;

    /// This bit of the cookie keeps the bytes from being freed, since a device still knows them.
    pub(crate) const REGISTERED: usize = 1 << (usize::BITS - 1);

    /// An empty frame, whose bytes are zero.
    pub fn with_capacity(capacity: usize) -> Self {
        let layout = layout(capacity);
        // SAFETY: the layout's size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) });
        let start = start.unwrap_or_else(|| alloc::handle_alloc_error(layout));
        let padding = start.align_offset(ALIGNMENT);
        // SAFETY: the layout has room for the padding.
        let start = unsafe { start.add(padding) };
        Self { start, padding: padding as u8, len: 0, capacity, cookie: 0 }
    }

    /// The most bytes that can count.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// A frame that holds these bytes, and has no room for more.
    pub fn copy_of(bytes: &[u8]) -> Self {
        let mut frame = Self::with_capacity(bytes.len());
        frame.set_len(bytes.len());
        frame.bytes_mut().copy_from_slice(bytes);
        frame
    }

    /// Whether a carrier gave this frame out, and wants it back.
    pub fn is_lent(&self) -> bool {
        self.cookie != 0
    }

    /// The first byte.
    #[inline]
    pub fn start(&self) -> NonNull<u8> {
        self.start
    }

    /// How many bytes count.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether none does.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Changes how many bytes count. Those that join keep what they held last.
    #[inline]
    pub fn set_len(&mut self, len: usize) {
        assert!(len <= self.capacity);
        self.len = len;
    }

    /// The bytes that count.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: owned, and initialised since the allocation.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }

    /// The bytes that count.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: owned, and initialised since the allocation.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        if self.cookie & Self::REGISTERED == 0 {
            // SAFETY: allocated with this layout.
            unsafe {
                alloc::dealloc(self.start.as_ptr().sub(self.padding.into()), layout(self.capacity))
            }
        }
    }
}

/// Aligned by hand, since the allocator would zero, and so touch, all of an aligned block.
fn layout(capacity: usize) -> Layout {
    Layout::array::<u8>(capacity + ALIGNMENT).expect("a frame is small")
}
