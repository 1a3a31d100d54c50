//! The part of a segment's file that lies behind the segment.
//!
//! Anyone who has the segment reserves **blocks** there, and anyone can map them by their offsets,
//! with no help from the owner. No offset is used twice, and a dropped block's pages go back to the system.

use std::io;
use std::os::fd::AsFd;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use rustix::fs::{FallocateFlags, fallocate};
use rustix::io::{Errno, retry_on_intr};
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap, mmap_anonymous, munmap};

use super::{Segment, Shared, check_file_size};
use crate::limits::memory_and_swap;

const ACCESS: ProtFlags = ProtFlags::READ.union(ProtFlags::WRITE);

/// A reserved range of zero bytes.
pub struct Block<'a> {
    segment: &'a Segment,
    offset: u64,
    len: usize,
}

/// This process's view of a range of an annex.
pub struct Mapping {
    address: usize,
    len: usize,
}

/// The size of a page.
pub fn page_size() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

impl Segment {
    /// Reserves whole pages for `len` bytes. Like `malloc`, it refuses what the host cannot hold,
    /// and untouched pages cost nothing.
    pub fn reserve(&self, len: usize) -> io::Result<Block<'_>> {
        if len as u64 > memory_and_swap() {
            return Err(Errno::NOMEM.into());
        }
        let len = len.max(1).next_multiple_of(page_size());
        let offset = self.len.next_multiple_of(Self::HEADER) as u64
            + Self::HEADER as u64
            + self.header().annex_used.fetch_add(len as u64, Relaxed);
        let end = offset + len as u64;
        check_file_size(end)?;
        let block = Block { segment: self, offset, len };
        // Unlike `ftruncate`, this never shortens a file that another process has just lengthened.
        let backed = if self.needs_backing { len as u64 } else { 1 };
        self.claim_pages(end - backed, backed)?;
        Ok(block)
    }

    /// Maps `len` bytes of a block from `offset` on, which is a multiple of the page size, at an
    /// address that is a multiple of `alignment`, a power of two. Forked children lack the mapping.
    pub fn view(&self, offset: u64, len: usize, alignment: usize) -> io::Result<Mapping> {
        let len = len.max(1).next_multiple_of(page_size());
        let slack = alignment.saturating_sub(page_size());
        let span = len.checked_add(slack).ok_or(io::ErrorKind::OutOfMemory)?;
        let unbacked = MapFlags::PRIVATE | MapFlags::NORESERVE;
        // SAFETY: the kernel picks a free range, and all the rest concerns that range only.
        unsafe {
            let room = mmap_anonymous(ptr::null_mut(), span, ProtFlags::empty(), unbacked)?;
            let before = room.addr().wrapping_neg() % alignment.max(1);
            let start = room.byte_add(before);
            for (edge, len) in [(room, before), (start.byte_add(len), slack - before)] {
                if len > 0 {
                    munmap(edge, len)?;
                }
            }
            let mapping = Mapping { address: start.expose_provenance(), len };
            mmap(start, len, ACCESS, MapFlags::SHARED | MapFlags::FIXED, &self.file, offset)?;
            let _ = madvise(start, len, Advice::LinuxDontFork);
            Ok(mapping)
        }
    }
}

impl Block<'_> {
    /// Where it starts in the file.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// In a forked child, puts a private copy where the parent has `mapping` of the whole block.
    ///
    /// # Safety
    /// This is such a child, and it has mapped nothing since the fork.
    pub unsafe fn copy_into_child(&self, mapping: &Mapping) {
        let flags = MapFlags::PRIVATE | MapFlags::FIXED | MapFlags::NORESERVE;
        let (start, file) = (mapping.start().cast(), self.segment.file.as_fd());
        // SAFETY: the fork has left that range vacant. If this fails, it stays so.
        let _ = unsafe { mmap(start, mapping.len, ACCESS, flags, file, self.offset) };
    }
}

impl Drop for Block<'_> {
    fn drop(&mut self) {
        let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        // Where a sandbox refuses, the pages go with the file.
        let _ = retry_on_intr(|| fallocate(&self.segment.file, hole, self.offset, self.len as u64));
    }
}

impl Mapping {
    /// The first byte.
    pub fn start(&self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(self.address)
    }

    /// The size in bytes, which is whole pages.
    pub fn size(&self) -> usize {
        self.len
    }

    /// The value at `offset`. Panics unless it is aligned and inside.
    #[inline(always)]
    pub fn get<T: Shared>(&self, offset: usize) -> &T {
        assert!(offset <= self.len && size_of::<T>() <= self.len - offset);
        let value = self.start().wrapping_add(offset).cast::<T>();
        assert!(value.is_aligned(), "misaligned offset");
        // SAFETY: aligned and mapped while `self` lives; `Shared` allows any bytes and any sharing.
        unsafe { &*value }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is our own mapping, and every reference into it borrowed `self`.
        let _ = unsafe { munmap(self.start().cast(), self.len) };
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use rustix::fs::fstat;

    use super::*;

    #[test]
    fn another_holder_sees_a_block_whose_pages_go_with_it() {
        let (owner, file) = Segment::create(100).unwrap();
        let (pages, len) = (|| fstat(&file).unwrap().st_blocks, 1 << 20);
        let (before, block) = (pages(), owner.reserve(len).unwrap());
        let other = Segment::map(file.as_fd()).unwrap();
        assert_eq!(other.size(), 100);
        let written = owner.view(block.offset(), len, 1).unwrap();
        let read = other.view(block.offset(), len, 1 << 24).unwrap();
        assert!(read.start().addr().is_multiple_of(1 << 24));
        // SAFETY: both mappings have `len` bytes.
        unsafe {
            written.start().write_bytes(7, len);
            assert_eq!(read.start().add(len - 1).read(), 7);
        }
        assert!(pages() > before);
        drop(block);
        assert_eq!(pages(), before);
        assert!(owner.reserve(usize::MAX).is_err());
    }
}
