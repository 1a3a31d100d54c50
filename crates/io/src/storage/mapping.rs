//! Writes of many short runs, through a shared mapping.
//!
//! Reading the holes and writing them back would undo other writers, and a system call for each run
//! is slow. Stores into the page cache touch only their own bytes. That holds on a local file system
//! only, since a remote one writes back whole pages.

use std::ops::Range;
use std::ptr::null_mut;

use flint_core::Result;
use rustix::fs::FsWord;
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap, munmap};

use super::Storage;

/// Fewer runs than this take less time as system calls, and so do fewer in each page.
const LEAST_RUNS: usize = 16;
const MOST_BYTES_PER_RUN: u64 = 2048;

/// These overwrite in place, so a page that was once made writable stays backed by the disk.
pub fn suits(system: FsWord) -> bool {
    [libc::EXT4_SUPER_MAGIC, libc::XFS_SUPER_MAGIC, libc::TMPFS_MAGIC].contains(&system)
}

impl Storage {
    /// Lends `store` the file's own bytes in `span`, to write `runs` there that end with the byte
    /// `last`. Returns false if that is not possible or not worth it; then nothing else is written.
    pub fn write_in_place(
        &self,
        span: Range<u64>,
        (runs, last): (usize, u8),
        store: impl FnOnce(&mut [u8]),
    ) -> Result<bool> {
        let is_worth_it =
            runs >= LEAST_RUNS && (span.end - span.start) / runs as u64 <= MOST_BYTES_PER_RUN;
        if !self.is_mappable || !is_worth_it {
            return Ok(false);
        }
        // This lengthens the file if need be, and unlike a truncation never shortens it.
        self.write(span.end - 1, &[last])?;
        let skipped = (span.start % rustix::param::page_size() as u64) as usize;
        let (start, len) = (span.start - skipped as u64, (span.end - span.start) as usize);
        let (rights, whole) = (ProtFlags::READ | ProtFlags::WRITE, skipped + len);
        // SAFETY: the mapping is new, and ends here. Populating it gets the disk's blocks, and fails
        // where a store would raise SIGBUS. Other writers change only bytes that `store` leaves alone.
        unsafe {
            let Ok(base) = mmap(null_mut(), whole, rights, MapFlags::SHARED, &self.file, start)
            else {
                return Ok(false);
            };
            let is_backed = madvise(base, whole, Advice::LinuxPopulateWrite).is_ok();
            if is_backed {
                store(std::slice::from_raw_parts_mut(base.cast::<u8>().add(skipped), len));
            }
            munmap(base, whole).map_err(|cause| self.failure("unmap", cause))?;
            Ok(is_backed)
        }
    }
}
