//! Files, with what only C knows about them.

use std::ops::Deref;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use flint_core::{ErrorClass, Face, Result};

use super::{Errhandler, Kind, Stored, stored};
use crate::abi::Abi;
use crate::args::Handle;

/// The face of `MPI_FILE_NULL`, which hears of errors before a file is open.
pub static NO_FILE: FileFace =
    FileFace { handle: AtomicU32::new(0), errhandler: Mutex::new(Errhandler::Return) };

/// An open file. It dereferences to that of `flint_io`.
pub struct File {
    core: flint_io::File,
    face: Arc<FileFace>,
}

/// The part of a file that hears of errors, also those of its requests.
pub struct FileFace {
    handle: AtomicU32,
    /// The handler.
    pub errhandler: Mutex<Errhandler>,
}

impl File {
    /// Wraps a new file, which inherits the handler of `MPI_FILE_NULL`.
    pub fn new(core: flint_io::File) -> Self {
        let face = Arc::new(FileFace { handle: 0.into(), errhandler: NO_FILE.listener().0.into() });
        core.set_face(&(face.clone() as Face));
        Self { core, face }
    }

    /// Closes a file whose handle has ended. Its own handler still hears of a failure.
    pub fn close(self) -> Result<()> {
        self.face.handle.store(0, Relaxed);
        self.core.close().map_err(|error| error.with_origin(Some(&(self.face as Face))))
    }
}

impl FileFace {
    /// The handler, and the handle that it is given unless that is null.
    pub fn listener(&self) -> (Errhandler, Option<u32>) {
        let handle = Some(self.handle.load(Relaxed)).filter(|&bits| bits != 0);
        (self.errhandler.lock().unwrap().clone(), handle)
    }
}

impl<A: Abi> Handle<A, File> {
    /// The face of a file, or of `MPI_FILE_NULL`.
    pub fn face<'call>(self) -> Result<&'call FileFace> {
        Ok(self.optional()?.map_or(&NO_FILE, |file| &file.face))
    }
}

impl Deref for File {
    type Target = flint_io::File;

    fn deref(&self) -> &flint_io::File {
        &self.core
    }
}

impl Kind for File {
    const CLASS: ErrorClass = ErrorClass::File;
    const NULL: &str = "MPI_FILE_NULL";
    const UNKNOWN: &str = "which is not an open file";

    fn null<A: Abi>() -> u32 {
        A::FILE_NULL as u32
    }
}

impl Stored for File {
    stored!(File, 12);

    fn predefined<A: Abi>(_bits: u64) -> Option<&'static Self> {
        None
    }

    fn learn_handle(&self, bits: u32) {
        self.face.handle.store(bits, Relaxed);
    }
}
