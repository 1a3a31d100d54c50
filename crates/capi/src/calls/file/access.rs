//! Reads and writes. The table gives each function one of these bodies, and a [`Manner`].

use flint_core::{Result, Status};
use flint_datatype::Predefined;
use flint_io::{Access, Direction, Memory, Position};

use crate::abi::Abi;
use crate::args::{Address, Data, Handle, OutHandle, OutStatus};
use crate::object::{Datatype, File, Request};

/// What the name of a function says.
#[derive(Clone, Copy)]
pub struct Manner {
    direction: Direction,
    position: Position,
    is_collective: bool,
}

impl Manner {
    pub const READ: Self =
        Self { direction: Direction::Read, position: Position::Individual, is_collective: false };
    pub const READ_ALL: Self = Self { is_collective: true, ..Self::READ };
    pub const READ_SHARED: Self = Self { position: Position::Shared, ..Self::READ };
    pub const READ_ORDERED: Self = Self { is_collective: true, ..Self::READ_SHARED };
    pub const WRITE: Self = Self { direction: Direction::Write, ..Self::READ };
    pub const WRITE_ALL: Self = Self { is_collective: true, ..Self::WRITE };
    pub const WRITE_SHARED: Self = Self { position: Position::Shared, ..Self::WRITE };
    pub const WRITE_ORDERED: Self = Self { is_collective: true, ..Self::WRITE_SHARED };

    fn at(self, offset: i64) -> Self {
        Self { position: Position::At(offset), ..self }
    }

    #[inline(always)]
    fn of<A: Abi>(self, data: Data<A>) -> Result<Access> {
        let datatype = if data.is_nothing() {
            Datatype::predefined(Predefined::Byte)
        } else {
            data.packed_bytes().and_then(|_| data.datatype.get())?
        };
        // SAFETY: `data` has been checked, and MPI lends it until the access ends.
        let memory = unsafe { Memory::new(data.address.pointer, data.count.get()?, datatype) }?;
        Ok(Access { direction: self.direction, position: self.position, memory })
    }

    /// Like [`of`](Self::of), but the other ranks of a collective call hear of a failure.
    fn on<A: Abi>(self, file: &File, data: Data<A>, is_blocking: bool) -> Result<Access> {
        self.of(data).map_err(|error| match self.is_collective {
            true => file.refuse_together((self.direction, self.position), is_blocking, error),
            false => error,
        })
    }
}

#[inline(always)]
pub fn file_access<A: Abi>(
    manner: Manner,
    file: Handle<A, File>,
    data: Data<A>,
    status: OutStatus<A>,
) -> Result<()> {
    let file = file.get()?;
    let access = manner.on(file, data, true)?;
    let moved =
        if manner.is_collective { file.access_together(access) } else { file.access(access) };
    status
        .set(Status { bytes: *moved.as_ref().unwrap_or(&0), ..Status::EMPTY })
        .and(moved.map(drop))
}

#[inline(always)]
pub fn file_access_at<A: Abi>(
    manner: Manner,
    file: Handle<A, File>,
    offset: i64,
    data: Data<A>,
    status: OutStatus<A>,
) -> Result<()> {
    file_access(manner.at(offset), file, data, status)
}

pub fn file_start<A: Abi>(
    manner: Manner,
    file: Handle<A, File>,
    data: Data<A>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    request.set_null()?;
    let file = file.get()?;
    let access = manner.on(file, data, false)?;
    let started =
        if manner.is_collective { file.start_together(access) } else { file.start(access) };
    request.set_request(started?)
}

pub fn file_start_at<A: Abi>(
    manner: Manner,
    file: Handle<A, File>,
    offset: i64,
    data: Data<A>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    file_start(manner.at(offset), file, data, request)
}

pub fn file_begin<A: Abi>(manner: Manner, file: Handle<A, File>, data: Data<A>) -> Result<()> {
    let file = file.get()?;
    file.begin(manner.on(file, data, false)?)
}

pub fn file_begin_at<A: Abi>(
    manner: Manner,
    file: Handle<A, File>,
    offset: i64,
    data: Data<A>,
) -> Result<()> {
    file_begin(manner.at(offset), file, data)
}

pub fn file_end<A: Abi>(
    manner: Manner,
    file: Handle<A, File>,
    _buffer: Address,
    status: OutStatus<A>,
) -> Result<()> {
    status.set(Status { bytes: file.get()?.end(manner.direction)?, ..Status::EMPTY })
}
