//! What happens when `malloc` refuses.
//!
//! Room whose size the application dictates comes from [`room_for`], and its lack is an error of the
//! call. Any other allocation is small, and its failure ends the job with words that name the limit.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Mutex;

use crate::limits::{self, OUT_OF_MEMORY};

/// Enough for the last words, and too little for `malloc` to give it back to the kernel.
const RESERVED: usize = 64 << 10;

static RESERVE: Mutex<Vec<u8>> = Mutex::new(Vec::new());

thread_local! {
    /// Whether a refusal goes back to the caller.
    static MAY_FAIL: Cell<bool> = const { Cell::new(false) };
}

/// An empty vector with room for `len` items, unless memory is short.
#[allow(clippy::disallowed_methods, reason = "this is the one that the others call")]
pub fn room_for<T>(len: usize) -> Option<Vec<T>> {
    let (mut room, before) = (Vec::new(), MAY_FAIL.replace(true));
    let outcome = room.try_reserve_exact(len);
    MAY_FAIL.set(before);
    outcome.ok().map(|()| room)
}

/// Sets memory aside, in which [`Allocator`] can put its last words together.
pub fn set_aside() {
    RESERVE.lock().unwrap().reserve_exact(RESERVED);
}

/// The system's allocator, with a function that ends the job and shows a message.
pub struct Allocator(pub fn(&str) -> !);

impl Allocator {
    #[inline(always)]
    fn granted(&self, memory: *mut u8, len: usize) -> *mut u8 {
        if memory.is_null() { self.refused(len) } else { memory }
    }

    #[cold]
    fn refused(&self, len: usize) -> *mut u8 {
        // If the last words find no memory either, the standard library aborts.
        if MAY_FAIL.replace(true) {
            return std::ptr::null_mut();
        }
        drop(RESERVE.try_lock().as_deref_mut().map(std::mem::take));
        self.0(&format!("{OUT_OF_MEMORY}: cannot have {len} bytes; {}", limits::on_memory()))
    }
}

// SAFETY: every call passes on to `System` unchanged. A library that uses it aborts on a panic.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract.
        self.granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract.
        self.granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, len: usize) -> *mut u8 {
        // SAFETY: the caller's contract.
        self.granted(unsafe { System.realloc(memory, layout, len) }, len)
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(memory, layout) }
    }
}
