//! The memory that a flight runs on.

use std::cell::UnsafeCell;
use std::ptr::NonNull;
use std::sync::Arc;

use flint_net::triggered::{Program, Triggers};

use crate::{Arguments, Blocks, Buffer, Collective, Comm, Result};

struct Words(Box<[UnsafeCell<u64>]>);

// SAFETY: the words are reached only through raw pointers, by the host or by a flight in turn.
unsafe impl Sync for Words {}

/// Bytes of its own, or an application's. As with a [`Buffer`], whoever starts a flight on them
/// leaves them alone until it has ended.
#[derive(Clone)]
pub(crate) struct Block {
    bytes: NonNull<[u8]>,
    _own: Option<Arc<Words>>,
}

// SAFETY: as for `Words`.
unsafe impl Send for Block {}

impl Block {
    pub fn zeroed(len: usize) -> Self {
        let words = Arc::new(Words((0..len.div_ceil(8)).map(|_| UnsafeCell::new(0)).collect()));
        let start = NonNull::from(&*words.0).cast();
        Self { bytes: NonNull::slice_from_raw_parts(start, len), _own: Some(words) }
    }

    /// The first `len` bytes of a buffer, if they lie together in host memory.
    pub fn of(buffer: &Buffer, len: usize) -> Option<Self> {
        let start =
            buffer.dense_address().filter(|_| len <= buffer.bytes() && !buffer.is_on_device())?;
        let start = NonNull::new(start).unwrap_or(NonNull::dangling());
        Some(Self { bytes: NonNull::slice_from_raw_parts(start, len), _own: None })
    }

    fn part(&self, offset: usize, len: usize) -> *mut [u8] {
        assert!(offset + len <= self.bytes.len());
        std::ptr::slice_from_raw_parts_mut(
            self.bytes.as_ptr().cast::<u8>().wrapping_add(offset),
            len,
        )
    }

    /// Packs all of a buffer to `offset`.
    pub fn load(&self, offset: usize, from: &Buffer) {
        // SAFETY: no flight has the block.
        from.read_over(0, unsafe { &mut *self.part(offset, from.bytes()) });
    }

    /// Unpacks `len` bytes from `offset` to the place `at` of a buffer.
    pub fn store(&self, (offset, len): (usize, usize), to: &Buffer, at: usize) {
        // SAFETY: no flight has the block.
        to.write(at, unsafe { &*self.part(offset, len) });
    }

    /// The caller keeps a clone until the flight has ended.
    pub(super) fn fly(
        &self,
        triggers: &mut Triggers,
        program: Arc<Program>,
        tag: u64,
        token: u64,
    ) -> std::result::Result<(), flint_net::Error> {
        // SAFETY: that clone, or the request of the application's buffer, keeps the bytes.
        unsafe { triggers.prepare(program, self.bytes, tag, token) }?;
        triggers.trigger(token)
    }
}

/// Every rank's bytes.
pub(super) fn allgather<const N: usize>(comm: &Comm, own: [u8; N]) -> Result<Vec<[u8; N]>> {
    let count = comm.size();
    let mut cards = vec![[0; N]; count as usize];
    // SAFETY: both outlive the blocking call.
    let (own, all) = unsafe {
        let all = Buffer::contiguous(cards.as_mut_ptr().cast(), N * cards.len());
        (Buffer::contiguous(own.as_ptr(), N), all)
    };
    comm.collective(Arguments::of(
        Collective::Allgather,
        Blocks::one(own),
        Blocks::Even { all, count },
    ))?;
    Ok(cards)
}
