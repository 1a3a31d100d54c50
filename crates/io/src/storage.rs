//! One rank's descriptor of a POSIX file.

#[allow(unsafe_code, reason = "rustix has no locks on ranges")]
pub mod lock;
#[allow(unsafe_code, reason = "it maps the file")]
mod mapping;

use std::ffi::OsStr;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use flint_core::{Error, Result};
use rustix::fs::{FallocateFlags, fallocate, fstatfs};
use rustix::io::Errno;

use self::lock::RangeLock;
use crate::failure::of_system;
use crate::{Direction, Mode, Permission};

/// Names of drivers in other libraries, all of which mean a POSIX file here.
const PREFIXES: [&str; 8] = ["ufs", "nfs", "lustre", "gpfs", "xfs", "panfs", "beegfs", "pvfs2"];

pub struct Storage {
    file: File,
    /// As the application gave it, less its prefix.
    pub path: PathBuf,
    /// The same, whatever the working directory becomes.
    pub absolute: PathBuf,
    /// Whether a client may write back whole pages, and cache stale ones, unless it holds a lock.
    pub is_nfs: bool,
    is_mappable: bool,
    /// The system's locks do not exclude the threads that share a descriptor.
    lockers: Mutex<()>,
}

/// The path in a file's name, and whether its prefix says NFS.
fn parse(name: &Path) -> (&Path, bool) {
    let bytes = name.as_os_str().as_bytes();
    let split = bytes.iter().position(|&byte| byte == b':').map(|colon| bytes.split_at(colon));
    let is_known =
        |prefix: &[u8]| PREFIXES.iter().any(|it| prefix.eq_ignore_ascii_case(it.as_ref()));
    split.filter(|(prefix, _)| is_known(prefix)).map_or((name, false), |(prefix, rest)| {
        (OsStr::from_bytes(&rest[1..]).as_ref(), prefix.eq_ignore_ascii_case(b"nfs"))
    })
}

/// Deletes a file. Its name may have a prefix such as `ufs:`.
pub fn delete(name: &Path) -> Result<()> {
    let path = parse(name).0;
    fs::remove_file(path).map_err(|cause| of_system("delete", path, cause))
}

impl Storage {
    pub fn open(name: &Path, mode: Mode) -> Result<Self> {
        let (path, says_nfs) = parse(name);
        let open = |reads| {
            let mut options = OpenOptions::new();
            options.read(reads).write(mode.may_write()).create(mode.create);
            options.create_new(mode.create && mode.exclusive).open(path)
        };
        let describe = || -> io::Result<Self> {
            // A mapping needs the right to read, even if it is only written.
            let (file, reads) = match open(true) {
                Err(error)
                    if error.kind() == ErrorKind::PermissionDenied
                        && mode.permission == Permission::WriteOnly =>
                {
                    (open(false)?, false)
                }
                file => (file?, true),
            };
            let (kind, system) = (file.metadata()?.file_type(), fstatfs(&file)?.f_type);
            if kind.is_dir() {
                return Err(Errno::ISDIR.into());
            }
            let is_nfs = says_nfs || system == libc::NFS_SUPER_MAGIC;
            let is_mappable = reads && kind.is_file() && !is_nfs && mapping::suits(system);
            let (absolute, lockers) = (std::path::absolute(path)?, Mutex::default());
            Ok(Self { file, path: path.into(), absolute, is_nfs, is_mappable, lockers })
        };
        describe().map_err(|cause| of_system("open", path, cause))
    }

    fn failure(&self, action: impl std::fmt::Display, cause: impl Into<io::Error>) -> Error {
        of_system(action, &self.path, cause)
    }

    /// Writes all the bytes, or fails.
    #[inline]
    pub fn write(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.file.write_all_at(bytes, offset).map_err(|cause| {
            self.failure(format_args!("write {} bytes at offset {offset} of", bytes.len()), cause)
        })
    }

    /// Fills `room` as far as the file reaches, and says how far that is.
    #[inline]
    pub fn read(&self, offset: u64, room: &mut [u8]) -> Result<usize> {
        let mut len = 0;
        while len < room.len() {
            match self.file.read_at(&mut room[len..], offset + len as u64) {
                Ok(0) => break,
                Ok(more) => len += more,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => {
                    let action = format_args!("read {} bytes at offset {offset} of", room.len());
                    return Err(self.failure(action, cause));
                }
            }
        }
        Ok(len)
    }

    /// Does `work` while no other locker has a conflicting use of `span`.
    pub fn locked<T>(
        &self,
        direction: Direction,
        span: Range<u64>,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let _threads = self.lockers.lock().unwrap();
        let _processes = RangeLock::new(&self.file, span, direction == Direction::Write)
            .map_err(|cause| self.failure("lock", cause))?;
        work()
    }

    pub fn size(&self) -> Result<u64> {
        // This also suits a block device. No access uses the descriptor's own offset.
        rustix::fs::seek(&self.file, rustix::fs::SeekFrom::End(0))
            .map_err(|cause| self.failure("find the size of", cause))
    }

    pub fn set_size(&self, size: u64) -> Result<()> {
        let action = format_args!("give {size} bytes to");
        self.file.set_len(size).map_err(|cause| self.failure(action, cause))
    }

    /// Makes sure that the disk has room for the first `size` bytes.
    pub fn preallocate(&self, size: u64) -> Result<()> {
        const PIECE: usize = 1 << 20;
        let allocate = || fallocate(&self.file, FallocateFlags::empty(), 0, size);
        match if size > 0 { rustix::io::retry_on_intr(allocate) } else { Ok(()) } {
            Err(Errno::OPNOTSUPP) => {
                let zeros = vec![0; PIECE];
                let mut starts = (self.size()?..size).step_by(PIECE);
                starts.try_for_each(|at| self.write(at, &zeros[..PIECE.min((size - at) as usize)]))
            }
            done => done.map_err(|it| self.failure(format_args!("reserve {size} bytes for"), it)),
        }
    }

    /// Returns when what this host has written is on the disk.
    pub fn sync(&self) -> Result<()> {
        unless_unsupported(self.file.sync_data()).map_err(|cause| self.failure("sync", cause))
    }

    /// Likewise for the file's name, if its folder may be read.
    pub fn sync_name(&self) -> Result<()> {
        let folder = self.absolute.parent().and_then(|folder| File::open(folder).ok());
        let synced = folder.map_or(Ok(()), |folder| unless_unsupported(folder.sync_all()));
        synced.map_err(|cause| self.failure("sync the folder of", cause))
    }

    /// Does what closing does: a network file system sends its cache, and reports late errors.
    pub fn flush(&self) -> Result<()> {
        lock::close_copy(&self.file).map_err(|cause| self.failure("close", cause))
    }
}

/// Devices such as `/dev/null` have nothing to sync.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    synced
        .or_else(|cause| if cause.kind() == ErrorKind::InvalidInput { Ok(()) } else { Err(cause) })
}
