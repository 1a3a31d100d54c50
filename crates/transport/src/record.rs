//! The layout of a record: a 16-byte head whose stamp makes it valid, and a payload.

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use flint_os::memory::LINE;
use flint_os::sync::Ordering::{Acquire, Relaxed, Release};
use flint_os::sync::{AtomicU32, AtomicU64};

const HEAD: usize = 16;

/// The longest payload that travels in one cache line.
pub const LINE_PAYLOAD: usize = LINE - HEAD;

/// Records start at multiples of this.
const GRAIN: usize = 32;

/// The part of a record that is always there. All of it is the caller's to define.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// What the record is.
    pub kind: u8,
    /// Any 32 bits.
    pub word: u32,
    /// Any 64 bits.
    pub long: u64,
}

/// A record's first word: its length in the low 16 bits, then its kind, then flags. Zero means
/// that no record is there.
#[derive(Clone, Copy)]
pub(crate) struct Stamp(u32);

impl Stamp {
    /// The payload is the number of a chunk that holds the real one.
    pub const CHUNKED: u32 = 1 << 24;
    /// Flips each time the writer uses the baton.
    pub const PARITY: u32 = 1 << 25;
    /// Which of the two ranks wrote the record. One of them is always set.
    pub const FROM_LOWER: u32 = 1 << 26;
    pub const FROM_HIGHER: u32 = 1 << 27;

    #[inline(always)]
    pub fn flags(self, mask: u32) -> u32 {
        self.0 & mask
    }

    #[inline(always)]
    pub fn is_valid(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        (self.0 & 0xffff) as usize
    }
}

/// The room that a record with `len` bytes of payload takes.
#[inline(always)]
pub(crate) fn span(len: usize) -> usize {
    (HEAD + len + GRAIN - 1) & !(GRAIN - 1)
}

/// Whether these bytes from outside are one or more whole records, each with its payload in it.
pub(crate) fn are_whole(mut bytes: &[u8]) -> bool {
    while let Some(stamp) = bytes.first_chunk().map(|&word| Stamp(u32::from_ne_bytes(word)))
        && stamp.flags(u32::MAX << 24) == Stamp::FROM_LOWER
        && let Some(rest) = bytes.get(span(stamp.len())..)
    {
        if rest.is_empty() {
            return true;
        }
        bytes = rest;
    }
    false
}

/// A place for a record, in shared memory or in a frame.
#[derive(Clone, Copy)]
pub(crate) struct Place(NonNull<u8>);

// SAFETY: a place is only an address, which all threads can reach.
unsafe impl Send for Place {}

#[repr(C, align(32))]
struct Head {
    stamp: AtomicU32,
    word: AtomicU32,
    long: AtomicU64,
}

impl Place {
    /// # Safety
    /// `address` is a multiple of [`GRAIN`] in memory that outlives all use of the place.
    #[inline(always)]
    pub unsafe fn at(address: NonNull<u8>) -> Self {
        Self(address)
    }

    #[inline(always)]
    pub fn address(self) -> NonNull<u8> {
        self.0
    }

    #[inline(always)]
    fn head(&self) -> &Head {
        // SAFETY: mapped and aligned, by the contract of `at`.
        unsafe { self.0.cast().as_ref() }
    }

    /// Pairs with the release in [`publish`](Self::publish).
    #[inline(always)]
    pub fn stamp(self) -> Stamp {
        Stamp(self.head().stamp.load(Acquire))
    }

    /// Says that no record is here yet. An earlier record's release makes that visible.
    #[inline(always)]
    pub fn clear(self) {
        self.head().stamp.store(0, Relaxed);
    }

    /// # Safety
    /// The place has room for `len` bytes of payload, which nobody else touches during `'a`.
    #[inline(always)]
    pub unsafe fn payload_mut<'a>(self, len: usize) -> &'a mut [MaybeUninit<u8>] {
        // SAFETY: by the contract.
        unsafe { std::slice::from_raw_parts_mut(self.payload_address().cast(), len) }
    }

    /// # Safety
    /// A record with `len` bytes of payload is here, and stays during `'a`.
    #[inline(always)]
    pub unsafe fn payload<'a>(self, len: usize) -> &'a [u8] {
        // SAFETY: by the contract.
        unsafe { std::slice::from_raw_parts(self.payload_address(), len) }
    }

    #[inline(always)]
    fn payload_address(self) -> *mut u8 {
        self.0.as_ptr().wrapping_add(HEAD)
    }

    /// Hands the record, with everything written before, to the reader.
    #[inline(always)]
    pub fn publish(self, header: Header, len: usize, flags: u32) {
        self.head().word.store(header.word, Relaxed);
        self.head().long.store(header.long, Relaxed);
        self.head().stamp.store(len as u32 | u32::from(header.kind) << 16 | flags, Release);
    }

    /// The header of the record whose `stamp` was read here.
    #[inline(always)]
    pub fn header(self, stamp: Stamp) -> Header {
        let (word, long) = (self.head().word.load(Relaxed), self.head().long.load(Relaxed));
        Header { kind: (stamp.0 >> 16) as u8, word, long }
    }
}
