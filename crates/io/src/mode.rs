//! How a file is opened.

use flint_core::{Error, ErrorClass, Result};

/// What may be done with a file's data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum Permission {
    #[default]
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// The standard's access mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode {
    /// What may be done with the data.
    pub permission: Permission,
    /// Creates the file if it does not exist.
    pub create: bool,
    /// With `create`, fails if it exists.
    pub exclusive: bool,
    /// Deletes the file when it is closed.
    pub delete_on_close: bool,
    /// A promise that nobody else opens it meanwhile.
    pub unique_open: bool,
    /// Allows only the shared file pointer.
    pub sequential: bool,
    /// Starts the file pointers at the end.
    pub append: bool,
}

impl Mode {
    /// Reads a file that exists.
    pub const READ: Self = Self {
        permission: Permission::ReadOnly,
        create: false,
        exclusive: false,
        delete_on_close: false,
        unique_open: false,
        sequential: false,
        append: false,
    };
    /// Reads and writes a file that exists.
    pub const UPDATE: Self = Self { permission: Permission::ReadWrite, ..Self::READ };
    /// Reads and writes a file, which is made if need be. One that exists keeps its contents.
    pub const CREATE: Self = Self { create: true, ..Self::UPDATE };

    pub(crate) fn may_write(self) -> bool {
        self.permission != Permission::ReadOnly
    }

    pub(crate) fn check(self) -> Result<()> {
        let complaint = match self.permission {
            Permission::ReadOnly if self.create || self.exclusive => {
                "amode has MPI_MODE_RDONLY, which excludes MPI_MODE_CREATE and MPI_MODE_EXCL"
            }
            Permission::ReadWrite if self.sequential => {
                "amode has MPI_MODE_RDWR, which excludes MPI_MODE_SEQUENTIAL"
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorClass::Amode, complaint))
    }

    /// A number that only equal modes share.
    pub(crate) fn code(self) -> u64 {
        let Self { create, exclusive, delete_on_close, unique_open, sequential, append, .. } = self;
        let flags = [create, exclusive, delete_on_close, unique_open, sequential, append];
        flags.into_iter().fold(self.permission as u64, |code, flag| code << 1 | u64::from(flag))
    }
}
