//! Writes of many short runs, through a shared mapping.
//!
//! Reading the holes and writing them back would undo other writers, and a system call for each run
//! is slow. Copies into the page cache touch only their own bytes. That holds on a local file system
//! only, since a remote one writes back whole pages.
//!
//! The kernel does the copying. A page can lose its backing at any time, as when someone shortens the
//! file. That fails the kernel's copy, where a store of ours would raise `SIGBUS`.

use std::ffi::c_void;
use std::fs::File;
use std::ops::Range;
use std::ptr::null_mut;

use flint_core::{Result, settings};
use rustix::fs::FsWord;
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap, munmap};

use super::Storage;

/// Fewer runs than this take less time as system calls, and so do fewer in each page.
const LEAST_RUNS: usize = 16;
const MOST_BYTES_PER_RUN: u64 = 2048;

/// These overwrite in place, so a mapped page needs no more room on the disk than a write does.
pub fn suits(system: FsWord) -> bool {
    [libc::EXT4_SUPER_MAGIC, libc::XFS_SUPER_MAGIC, libc::TMPFS_MAGIC].contains(&system)
        && settings::CROSS_PROCESS_COPY.value() != "0"
}

impl Storage {
    /// Writes `packed` to `count` runs, which ascend from the start of `span` to its end.
    pub fn write_runs(
        &self,
        (span, count): (Range<u64>, usize),
        mut runs: impl Iterator<Item = Range<u64>> + Clone,
        mut packed: &[u8],
    ) -> Result<()> {
        if span.end - span.start == packed.len() as u64 {
            return self.write(span.start, packed);
        }
        let is_worth_it =
            count >= LEAST_RUNS && (span.end - span.start) / count as u64 <= MOST_BYTES_PER_RUN;
        if self.is_mappable && is_worth_it {
            // This lengthens the file if need be, and unlike a truncation never shortens it.
            self.write(span.end - 1, &packed[packed.len() - 1..])?;
            if Mapping::new(&self.file, span).is_some_and(|it| it.store(runs.clone(), packed)) {
                return Ok(());
            }
        }
        // After a failed copy, these either succeed or name the cause.
        runs.try_for_each(|run| {
            let len = (run.end - run.start) as usize;
            self.write(run.start, packed.split_off(..len).expect("it holds all runs"))
        })
    }
}

/// Bytes of a file, from the start of a page on, that only the kernel touches.
struct Mapping {
    base: *mut c_void,
    span: Range<u64>,
}

impl Mapping {
    fn new(file: &File, Range { start, end }: Range<u64>) -> Option<Self> {
        let start = start - start % rustix::param::page_size() as u64;
        let (len, rights) = ((end - start) as usize, ProtFlags::READ | ProtFlags::WRITE);
        // SAFETY: the mapping is new, and the advice only faults its pages in at once.
        unsafe {
            let base = mmap(null_mut(), len, rights, MapFlags::SHARED, file, start).ok()?;
            // Linux before 5.14 lacks it, and any other failure fails the copy too.
            _ = madvise(base, len, Advice::LinuxPopulateWrite);
            Some(Self { base, span: start..end })
        }
    }

    /// Copies `packed` to the runs, and says whether all of it has arrived.
    fn store(&self, runs: impl Iterator<Item = Range<u64>>, mut packed: &[u8]) -> bool {
        const BATCH: usize = libc::UIO_MAXIOV as usize;
        let mut runs = runs.map(|run| {
            assert!(self.span.start <= run.start && run.end <= self.span.end);
            let iov_base = self.base.wrapping_byte_add((run.start - self.span.start) as usize);
            libc::iovec { iov_base, iov_len: (run.end - run.start) as usize }
        });
        let (process, mut batch) = (std::process::id() as i32, Vec::with_capacity(BATCH));
        while !packed.is_empty() {
            batch.clear();
            batch.extend(runs.by_ref().take(BATCH));
            let iov_len = batch.iter().map(|run| run.iov_len).sum();
            let bytes = packed.split_off(..iov_len).expect("it holds all runs");
            let source = libc::iovec { iov_base: bytes.as_ptr().cast_mut().cast(), iov_len };
            // SAFETY: the call reads `bytes`, and writes only inside the mapping.
            let copied = unsafe {
                libc::process_vm_readv(process, batch.as_ptr(), batch.len() as _, &source, 1, 0)
            };
            if copied <= 0 || copied as usize != iov_len {
                return false;
            }
        }
        true
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and no reference points into it.
        let ended = unsafe { munmap(self.base, (self.span.end - self.span.start) as usize) };
        debug_assert!(ended.is_ok());
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::FileExt;

    use super::*;

    #[test]
    fn a_file_that_shrinks_under_its_mapping_fails_the_copy() {
        const LEN: u64 = 1 << 18;
        let file =
            File::from(rustix::fs::memfd_create("data", rustix::fs::MemfdFlags::CLOEXEC).unwrap());
        file.write_all_at(&[1; LEN as usize], 0).unwrap();
        let (runs, packed) = ((5..LEN).step_by(4).map(|at| at..at + 2), [7; LEN as usize / 2 - 2]);
        let mapping = Mapping::new(&file, 5..LEN - 1).unwrap();
        // A sandbox may refuse the call.
        if mapping.store(runs.clone(), &packed) {
            let mut start = [0; 12];
            file.read_exact_at(&mut start, 0).unwrap();
            assert_eq!(start, [1, 1, 1, 1, 1, 7, 7, 1, 1, 7, 7, 1]);
        }
        file.set_len(LEN / 2).unwrap();
        assert!(!mapping.store(runs, &packed));
        assert_eq!(file.metadata().unwrap().len(), LEN / 2);
    }
}
