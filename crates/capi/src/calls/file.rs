//! Files: opening, closing, and their properties.

pub mod access;
pub mod representation;
pub mod view;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use flint_core::{ErrorClass, Result};
use flint_io::{Mode, Permission};

use crate::abi::Abi;
use crate::args::{Handle, Out, OutFile, OutHandle, Text, invalid};
use crate::object::{Comm, File, Group, Info};

fn path(name: &Text) -> &Path {
    OsStr::from_bytes(name.bytes()).as_ref()
}

/// Whether `info` is sound, and its hints. A rank with a bad one still takes part in a collective call.
fn checked_hints<A: Abi>(info: Handle<A, Info>) -> (Result<()>, flint_core::Info) {
    info.hints().map_or_else(|error| (Err(error), Default::default()), |hints| (Ok(()), hints))
}

fn permissions<A: Abi>() -> [(i32, Permission); 3] {
    use Permission::{ReadOnly, ReadWrite, WriteOnly};
    [(A::MODE_RDONLY, ReadOnly), (A::MODE_WRONLY, WriteOnly), (A::MODE_RDWR, ReadWrite)]
}

fn flags<A: Abi>(mode: &mut Mode) -> [(i32, &mut bool); 6] {
    [
        (A::MODE_CREATE, &mut mode.create),
        (A::MODE_EXCL, &mut mode.exclusive),
        (A::MODE_DELETE_ON_CLOSE, &mut mode.delete_on_close),
        (A::MODE_UNIQUE_OPEN, &mut mode.unique_open),
        (A::MODE_SEQUENTIAL, &mut mode.sequential),
        (A::MODE_APPEND, &mut mode.append),
    ]
}

fn decode_mode<A: Abi>(amode: i32) -> Result<Mode> {
    let (mut mode, mut rest) = (Mode::default(), amode);
    for (bit, flag) in flags::<A>(&mut mode) {
        (*flag, rest) = (amode & bit != 0, rest & !bit);
    }
    let found = permissions::<A>().into_iter().find(|it| it.0 == rest);
    let complaint = "but must be one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR, \
                     with any other modes of files";
    let (_, permission) =
        found.ok_or_else(|| invalid(ErrorClass::Amode, "amode", amode, complaint))?;
    Ok(Mode { permission, ..mode })
}

pub fn file_open<A: Abi>(
    comm: Handle<A, Comm>,
    name: Text,
    amode: i32,
    info: Handle<A, Info>,
    file: OutFile<A>,
) -> Result<()> {
    file.set(|| {
        let (comm, (checked, hints)) = (comm.get()?, checked_hints(info));
        let mode = decode_mode::<A>(amode).and_then(|mode| checked.map(|()| mode));
        flint_io::File::open(comm, path(&name), mode, &hints).map(File::new)
    })
}

pub fn file_close<A: Abi>(file: OutFile<A>) -> Result<()> {
    file.free()?.close()
}

pub fn file_delete<A: Abi>(name: Text, info: Handle<A, Info>) -> Result<()> {
    info.optional()?;
    flint_io::delete(path(&name))
}

pub fn file_get_amode<A: Abi>(file: Handle<A, File>, amode: Out<i32>) -> Result<()> {
    let mut mode = file.get()?.mode();
    let permission = permissions::<A>().into_iter().filter(|it| it.1 == mode.permission);
    let permission: i32 = permission.map(|it| it.0).sum();
    let flags = flags::<A>(&mut mode).into_iter().filter(|it| *it.1);
    amode.set(flags.fold(permission, |bits, (bit, _)| bits | bit))
}

pub fn file_get_group<A: Abi>(file: Handle<A, File>, group: OutHandle<A, Group>) -> Result<()> {
    group.set(file.get()?.group().clone())
}

pub fn file_get_info<A: Abi>(file: Handle<A, File>, info: OutHandle<A, Info>) -> Result<()> {
    info.set(file.get()?.hints().into())
}

pub fn file_set_info<A: Abi>(file: Handle<A, File>, info: Handle<A, Info>) -> Result<()> {
    let (checked, hints) = checked_hints(info);
    file.get()?.set_hints(checked, &hints)
}

pub fn file_get_atomicity<A: Abi>(file: Handle<A, File>, flag: Out<i32>) -> Result<()> {
    flag.set(file.get()?.is_atomic())
}

pub fn file_set_atomicity<A: Abi>(file: Handle<A, File>, flag: i32) -> Result<()> {
    file.get()?.set_atomic(flag != 0)
}

pub fn file_get_size<A: Abi>(file: Handle<A, File>, size: Out<i64>) -> Result<()> {
    size.set(file.get()?.size()? as i64)
}

pub fn file_set_size<A: Abi>(file: Handle<A, File>, size: i64) -> Result<()> {
    file.get()?.set_size(size)
}

pub fn file_preallocate<A: Abi>(file: Handle<A, File>, size: i64) -> Result<()> {
    file.get()?.preallocate(size)
}

pub fn file_sync<A: Abi>(file: Handle<A, File>) -> Result<()> {
    file.get()?.sync()
}
