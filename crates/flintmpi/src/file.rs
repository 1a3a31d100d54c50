//! Files that the ranks of a communicator read and write together.
//!
//! ```
//! use flintmpi::file::{Mode, View};
//!
//! flintmpi::launch(2, |world| {
//!     let job = world.all_gather_value(std::process::id())?[0];
//!     let path = std::env::temp_dir().join(format!("grid-{job}"));
//!     let file = world.open_file(path, Mode { delete_on_close: true, ..Mode::CREATE })?;
//!     // Each rank writes one column of a grid of 3 by 2.
//!     let column = world.rank()..world.rank() + 1;
//!     let file = file.with_view::<f64>(0, &View::region([3, 2], [0..3, column])?)?;
//!     file.write_together(0, &[world.rank() as f64; 3])?;
//!
//!     let file = file.with_view::<f64>(0, &View::ALL)?;
//!     let mut grid = [9.0; 8];
//!     assert_eq!(file.read(0, &mut grid)?, 6);
//!     assert_eq!(grid, [0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 9.0, 9.0]);
//!     Ok(file.close()?)
//! });
//! ```

mod access;
mod view;

use std::io::SeekFrom;
use std::marker::PhantomData;
use std::path::Path;

use flint_core::Info;
use flint_io::{self as io, Displacement, Whence};
pub use flint_io::{Mode, Permission};

pub use self::access::{At, Pending};
pub use self::view::View;
use crate::guard::guarded;
use crate::{Comm, Error, ErrorClass, Plain, Result};

/// An open file, seen as a sequence of items. They lie there as they travel: without padding.
///
/// All its ranks make its collective calls in the same order. If one of those fails on any rank, it
/// fails on all, except that an offset or a view beyond 2^63 bytes, or a buffer on a device, is refused
/// before the rank takes part. Dropping a file only releases this rank's descriptor:
/// [`close`](Self::close) it.
pub struct File<T = u8> {
    io: io::File,
    items: PhantomData<fn(T) -> T>,
}

impl Comm {
    /// Opens a file, as a sequence of bytes. Collective.
    pub fn open_file(&self, path: impl AsRef<Path>, mode: Mode) -> Result<File> {
        let path = path.as_ref();
        let io = guarded(|| io::File::open(&self.core, path, Ok(mode), &Info::default()))?;
        Ok(File { io, items: PhantomData })
    }
}

impl<T: Plain> File<T> {
    /// The same file, in which this rank sees the items of `view` from byte `start` on. The pointers
    /// go back to 0. Collective.
    pub fn with_view<U: Plain>(self, start: u64, view: &View) -> Result<File<U>> {
        let (item, tile) = view.datatypes::<U>()?;
        let start = Displacement::Bytes(signed("start", start)?);
        guarded(|| self.io.set_view(start, Ok((&item, &tile)), b"native", &Info::default()))?;
        Ok(File { io: self.io, items: PhantomData })
    }

    /// Closes the file, and reports what its file system had not yet. Collective.
    pub fn close(self) -> Result<()> {
        Ok(guarded(|| self.io.close())?)
    }

    /// Returns when all ranks' earlier writes are on the disk. Collective.
    pub fn sync(&self) -> Result<()> {
        Ok(guarded(|| self.io.sync())?)
    }

    /// The size of the whole file in bytes.
    pub fn size(&self) -> Result<u64> {
        Ok(self.io.size()?)
    }

    /// Shortens or lengthens the file to so many bytes. Collective.
    pub fn set_size(&self, bytes: u64) -> Result<()> {
        Ok(signed("bytes", bytes).map(|bytes| guarded(|| self.io.set_size(bytes)))??)
    }

    /// Reserves room on the disk for the file's first so many bytes. Collective.
    pub fn preallocate(&self, bytes: u64) -> Result<()> {
        Ok(signed("bytes", bytes).map(|bytes| guarded(|| self.io.preallocate(bytes)))??)
    }

    /// Makes each read and write indivisible for the other ranks, or stops that. Collective.
    pub fn set_atomic(&self, is_atomic: bool) -> Result<()> {
        Ok(guarded(|| self.io.set_atomic(is_atomic))?)
    }

    /// Sets a hint such as `cb_nodes`. An unknown one is ignored. Collective.
    pub fn set_hint(&self, key: &str, value: impl ToString) -> Result<()> {
        let info = Info::default().with(key, value);
        Ok(guarded(|| self.io.set_hints(Ok(()), &info))?)
    }

    /// Moves [this rank's pointer](At::Own), which counts items, and gives its new value.
    pub fn seek(&self, to: SeekFrom) -> Result<u64> {
        let (offset, whence) = target(to)?;
        Ok(self.io.seek(offset, whence)?)
    }

    /// Moves [the shared pointer](At::Shared). Collective.
    pub fn seek_shared(&self, to: SeekFrom) -> Result<()> {
        let (offset, whence) = target(to)?;
        Ok(guarded(|| self.io.seek_shared(offset, Ok(whence)))?)
    }
}

impl<T> std::fmt::Debug for File<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("File").field("mode", &self.io.mode()).finish_non_exhaustive()
    }
}

fn target(to: SeekFrom) -> Result<(i64, Whence)> {
    Ok(match to {
        SeekFrom::Start(item) => (signed("the offset", item)?, Whence::Start),
        SeekFrom::Current(offset) => (offset, Whence::Current),
        SeekFrom::End(offset) => (offset, Whence::End),
    })
}

fn signed(name: &str, value: u64) -> Result<i64> {
    let message = || format!("{name} is {value}, which no file reaches");
    value.try_into().map_err(|_| Error::new(ErrorClass::Arg, message()))
}
