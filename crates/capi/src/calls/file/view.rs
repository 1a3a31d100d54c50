//! Views and file pointers.
#![forbid(unsafe_code)]

use flint_core::{ErrorClass, Result};
use flint_io::{Displacement, Whence};

use crate::abi::Abi;
use crate::args::{Handle, Out, OutHandle, OutText, Text, invalid};
use crate::object::{Datatype, File, Info, Stored};

pub fn file_set_view<A: Abi>(
    file: Handle<A, File>,
    displacement: i64,
    etype: Handle<A, Datatype>,
    filetype: Handle<A, Datatype>,
    datarep: Text,
    info: Handle<A, Info>,
) -> Result<()> {
    let is_current = displacement == A::DISPLACEMENT_CURRENT;
    let start = if is_current { Displacement::Current } else { Displacement::Bytes(displacement) };
    let (checked, hints) = super::checked_hints(info);
    let types = checked.and_then(|()| Ok((etype.committed()?, filetype.committed()?)));
    file.get()?.set_view(start, types, datarep.bytes(), &hints)
}

pub fn file_get_view<A: Abi>(
    file: Handle<A, File>,
    displacement: Out<i64>,
    etype: OutHandle<A, Datatype>,
    filetype: OutHandle<A, Datatype>,
    datarep: OutText,
) -> Result<()> {
    let view = file.get()?.view();
    let fresh = |it: Datatype| if it.predefined_handle::<A>().is_some() { it } else { it.dup() };
    etype.set(fresh(view.etype))?;
    filetype.set(fresh(view.filetype))?;
    datarep.store(view.representation.name(), A::MAX_DATAREP_STRING as usize);
    displacement.set(view.displacement as i64)
}

pub fn file_get_type_extent<A: Abi>(
    file: Handle<A, File>,
    datatype: Handle<A, Datatype>,
    extent: Out<i64>,
) -> Result<()> {
    extent.set(file.get()?.extent_of(datatype.get()?)? as i64)
}

pub fn file_get_byte_offset<A: Abi>(
    file: Handle<A, File>,
    offset: i64,
    byte: Out<i64>,
) -> Result<()> {
    byte.set(file.get()?.byte_offset(offset)? as i64)
}

pub fn file_get_position<A: Abi>(file: Handle<A, File>, offset: Out<i64>) -> Result<()> {
    offset.set(file.get()?.position()? as i64)
}

pub fn file_get_position_shared<A: Abi>(file: Handle<A, File>, offset: Out<i64>) -> Result<()> {
    offset.set(file.get()?.shared_position()? as i64)
}

fn decode_whence<A: Abi>(whence: i32) -> Result<Whence> {
    let all =
        [(A::SEEK_SET, Whence::Start), (A::SEEK_CUR, Whence::Current), (A::SEEK_END, Whence::End)];
    let complaint = "but must be MPI_SEEK_SET, MPI_SEEK_CUR or MPI_SEEK_END";
    let found = all.into_iter().find(|it| it.0 == whence).map(|it| it.1);
    found.ok_or_else(|| invalid(ErrorClass::Arg, "whence", whence, complaint))
}

pub fn file_seek<A: Abi>(file: Handle<A, File>, offset: i64, whence: i32) -> Result<()> {
    file.get()?.seek(offset, decode_whence::<A>(whence)?).map(drop)
}

pub fn file_seek_shared<A: Abi>(file: Handle<A, File>, offset: i64, whence: i32) -> Result<()> {
    file.get()?.seek_shared(offset, decode_whence::<A>(whence))
}
