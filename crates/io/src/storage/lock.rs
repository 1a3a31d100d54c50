//! Locks on ranges of a file. They belong to a descriptor, so closing another does not end them.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::{AsRawFd, IntoRawFd};

pub struct RangeLock<'a> {
    file: &'a File,
    range: Range<u64>,
}

impl<'a> RangeLock<'a> {
    /// Waits for the lock. The range is not empty.
    pub fn new(file: &'a File, range: Range<u64>, is_exclusive: bool) -> io::Result<Self> {
        set(file, &range, if is_exclusive { libc::F_WRLCK } else { libc::F_RDLCK })?;
        Ok(Self { file, range })
    }
}

impl Drop for RangeLock<'_> {
    fn drop(&mut self) {
        // If this fails, closing the file ends the lock.
        drop(set(self.file, &self.range, libc::F_UNLCK));
    }
}

fn set(file: &File, range: &Range<u64>, kind: i32) -> io::Result<()> {
    let lock = libc::flock {
        l_type: kind as i16,
        l_whence: libc::SEEK_SET as i16,
        l_start: range.start as i64,
        l_len: (range.end - range.start) as i64,
        l_pid: 0,
    };
    // SAFETY: the command only reads `lock`.
    while unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLKW, &raw const lock) } != 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}

/// Closes a duplicate of the descriptor, and reports what dropping one would hide.
pub fn close_copy(file: &File) -> io::Result<()> {
    let Ok(copy) = file.try_clone() else { return file.sync_data() };
    // SAFETY: the copy is ours, and is not used again.
    let is_closed = unsafe { libc::close(copy.into_raw_fd()) } == 0;
    if is_closed { Ok(()) } else { Err(io::Error::last_os_error()) }
}
