//! Info objects.

use flint_core::{self as core, Error, ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Array, Handle, Length, Out, OutHandle, OutText, Text, TextRoom, invalid};
use crate::entry::Pointer;
use crate::object::Info;

/// The standard's bound. MPICH's `MPI_MAX_INFO_KEY` leaves out the terminator, and the standard
/// ABI's counts it.
const KEY_LIMIT: usize = 255;

pub(crate) fn checked_key(key: &Text) -> Result<&[u8]> {
    let complaint = format_args!("but must have 1 to {KEY_LIMIT} characters");
    match key.bytes() {
        bytes if (1..=KEY_LIMIT).contains(&bytes.len()) => Ok(bytes),
        _ => Err(invalid(ErrorClass::InfoKey, "key", key, complaint)),
    }
}

/// Reports whether the key is there, and passes its value on if so.
fn look_up<A: Abi>(
    info: Handle<A, Info>,
    key: Text,
    flag: Out<i32>,
    found: impl FnOnce(&[u8]) -> Result<()>,
) -> Result<()> {
    let pairs = info.get()?.lock();
    let value = pairs.get(checked_key(&key)?);
    value.map_or(Ok(()), found)?;
    flag.set(value.is_some())
}

pub fn info_create<A: Abi>(info: OutHandle<A, Info>) -> Result<()> {
    info.set(Info::default())
}

/// # Safety
/// `argv` is null, or holds `argc` C strings.
pub unsafe fn info_create_env<A: Abi>(
    argc: Length,
    argv: Array<Pointer>,
    info: OutHandle<A, Info>,
) -> Result<()> {
    let count = if argv.is(0) { 0 } else { argc.get()? };
    // SAFETY: by the contract.
    let word = |word| unsafe { Text::new("an element of argv", word) }.map(|it| it.bytes().into());
    // SAFETY: by the contract.
    let words: Vec<_> = unsafe { argv.sized(count) }?.iter().map(word).collect::<Result<_>>()?;
    info.set(core::launch::describe((count > 0).then_some(words)).into())
}

pub fn info_dup<A: Abi>(info: Handle<A, Info>, copy: OutHandle<A, Info>) -> Result<()> {
    let pairs = info.get()?.lock().clone();
    copy.set(pairs.into())
}

pub fn info_free<A: Abi>(info: OutHandle<A, Info>) -> Result<()> {
    info.free().map(drop)
}

pub fn info_set<A: Abi>(info: Handle<A, Info>, key: Text, value: Text) -> Result<()> {
    let (info, key) = (info.get()?, checked_key(&key)?);
    let value = value.at_most(A::MAX_INFO_VAL, ErrorClass::InfoValue)?;
    info.lock().set(key, value);
    Ok(())
}

pub fn info_delete<A: Abi>(info: Handle<A, Info>, key: Text) -> Result<()> {
    if info.get()?.lock().remove(checked_key(&key)?) {
        return Ok(());
    }
    Err(invalid(ErrorClass::InfoNokey, "key", key, "which the info object does not have"))
}

pub fn info_get<A: Abi>(
    info: Handle<A, Info>,
    key: Text,
    most: Length,
    value: OutText,
    flag: Out<i32>,
) -> Result<()> {
    let room = most.get()? + 1;
    look_up(info, key, flag, |text| {
        value.store(text, room);
        Ok(())
    })
}

pub fn info_get_string<A: Abi>(
    info: Handle<A, Info>,
    key: Text,
    room: Out<i32>,
    value: TextRoom,
    flag: Out<i32>,
) -> Result<()> {
    look_up(info, key, flag, |text| value.set(text, "buflen", room))
}

pub fn info_get_valuelen<A: Abi>(
    info: Handle<A, Info>,
    key: Text,
    length: Out<i32>,
    flag: Out<i32>,
) -> Result<()> {
    look_up(info, key, flag, |text| length.set(text.len() as i32))
}

pub fn info_get_nkeys<A: Abi>(info: Handle<A, Info>, count: Out<i32>) -> Result<()> {
    count.set(info.get()?.lock().keys().len() as i32)
}

pub fn info_get_nthkey<A: Abi>(info: Handle<A, Info>, n: Length, key: OutText) -> Result<()> {
    let pairs = info.get()?.lock();
    let found = pairs.keys().get(n.get()?).ok_or_else(|| beyond(n, pairs.keys().len(), "keys"))?;
    key.store(found, KEY_LIMIT + 1);
    Ok(())
}

/// The error for an index past the last of `count` things.
pub(crate) fn beyond(index: Length, count: usize, things: &str) -> Error {
    invalid(
        ErrorClass::Arg,
        index.name,
        index.value,
        format_args!("but there are {count} {things}"),
    )
}
