//! Unnamed shared memory.

mod annex;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicU64;

use rustix::fs::{FallocateFlags, MemfdFlags, fallocate, ftruncate, memfd_create};
use rustix::io::{Errno, pread, pwrite, retry_on_intr};
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap, munmap};
use rustix::process::{Resource, getrlimit};

pub use self::annex::{Block, Mapping, page_size};
use crate::limits::IS_ACCOUNTING_STRICT;

/// A type that processes can share in place.
///
/// # Safety
/// It has a fixed layout, is valid for any bytes, holds no pointers and changes only atomically.
pub unsafe trait Shared: Sync {}

/// A mapping of a sparse, zero-filled file that has no name and vanishes with its last user.
pub struct Segment {
    base: NonNull<u8>,
    len: usize,
    file: OwnedFd,
    needs_backing: bool,
}

/// What the file holds in front of the segment.
#[repr(C)]
struct Header {
    len: u64,
    annex_used: AtomicU64,
}

// SAFETY: the safe methods hand out only `Shared` values and raw pointers.
unsafe impl Send for Segment {}
// SAFETY: as above.
unsafe impl Sync for Segment {}

impl Segment {
    /// The room for the [`Header`], which is whole pages on any machine.
    const HEADER: usize = 64 << 10;

    /// Makes and maps a segment. Other processes [`map`](Self::map) the descriptor.
    pub fn create(len: usize) -> io::Result<(Self, OwnedFd)> {
        check_file_size((Self::HEADER + len) as u64)?;
        let file = memfd_create("flint", MemfdFlags::CLOEXEC)?;
        ftruncate(&file, (Self::HEADER + len) as u64)?;
        pwrite(&file, &(len as u64).to_ne_bytes(), 0)?;
        Ok((Self::map(file.as_fd())?, file))
    }

    /// Maps all of a segment. Forked children and core dumps leave it out.
    pub fn map(file: BorrowedFd<'_>) -> io::Result<Self> {
        let (file, mut len) = (file.try_clone_to_owned()?, [0; 8]);
        pread(&file, &mut len, 0)?;
        let len = u64::from_ne_bytes(len) as usize;
        let span = Self::HEADER + len;
        let (access, flags) = (ProtFlags::READ | ProtFlags::WRITE, MapFlags::SHARED);
        // SAFETY: the kernel picks a free address, and the advice concerns that new mapping only.
        let base = unsafe {
            let base = mmap(ptr::null_mut(), span, access, flags | MapFlags::NORESERVE, &file, 0)?;
            // Sandboxes may refuse advice, which costs only tidiness.
            let _ = madvise(base, span, Advice::LinuxDontFork);
            let _ = madvise(base, span, Advice::LinuxDontDump);
            base.byte_add(Self::HEADER)
        };
        Ok(Self {
            base: NonNull::new(base.cast()).expect("mmap does not pick address 0"),
            len,
            file,
            needs_backing: *IS_ACCOUNTING_STRICT,
        })
    }

    fn header(&self) -> &Header {
        // SAFETY: it is mapped in front of the segment, and `len` never changes.
        unsafe { self.base.sub(Self::HEADER).cast().as_ref() }
    }

    /// Whether bytes must be [backed](Self::back) before their first use.
    #[inline]
    pub fn needs_backing(&self) -> bool {
        self.needs_backing
    }

    /// Behaves as on a host that needs backing, for tests.
    pub fn as_if_strict(mut self) -> Self {
        self.needs_backing = true;
        self
    }

    /// Makes sure that a use of these bytes cannot raise `SIGBUS`, as it could where the kernel
    /// never overcommits. Elsewhere this does nothing.
    pub fn back(&self, offset: usize, len: usize) -> io::Result<()> {
        if !self.needs_backing || len == 0 {
            return Ok(());
        }
        self.claim_pages((Self::HEADER + offset) as u64, len as u64)
    }

    fn claim_pages(&self, start: u64, len: u64) -> io::Result<()> {
        let claimed = retry_on_intr(|| fallocate(&self.file, FallocateFlags::empty(), start, len));
        // The file's only space is memory.
        Ok(claimed.map_err(|cause| if cause == Errno::NOSPC { Errno::NOMEM } else { cause })?)
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.len
    }

    /// The address of `len` bytes at `offset`. Panics unless they lie inside.
    #[inline]
    pub fn bytes(&self, offset: usize, len: usize) -> NonNull<u8> {
        assert!(offset <= self.len && len <= self.len - offset, "offset outside the segment");
        // SAFETY: in bounds, as just checked.
        unsafe { self.base.add(offset) }
    }

    /// The value at `offset`. Panics unless it is aligned and inside.
    #[inline]
    pub fn get<T: Shared>(&self, offset: usize) -> &T {
        let value = self.bytes(offset, size_of::<T>()).cast::<T>();
        assert!(value.is_aligned(), "misaligned offset");
        // SAFETY: aligned and mapped while `self` lives; `Shared` allows any bytes and any sharing.
        unsafe { value.as_ref() }
    }
}

/// Beyond this limit the kernel would answer with a signal.
fn check_file_size(len: u64) -> io::Result<()> {
    if getrlimit(Resource::Fsize).current.is_some_and(|limit| limit < len) {
        return Err(io::Error::other("the file size limit (ulimit -f) is lower"));
    }
    Ok(())
}

impl Drop for Segment {
    fn drop(&mut self) {
        // SAFETY: this is our own mapping, and every reference into it borrowed `self`.
        let _ =
            unsafe { munmap(self.base.sub(Self::HEADER).as_ptr().cast(), Self::HEADER + self.len) };
    }
}
