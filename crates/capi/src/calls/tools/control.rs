//! Control variables: the settings. A tool may write them until MPI is first opened.

use std::sync::LazyLock;

use flint_core::settings::{Setting, TABLE};
use flint_core::{Result, Runtime};

use super::{
    Tools, as_pointer, datatype, entry, place, refuse, set_count, set_index, unknown_handle,
};
use crate::abi::Abi;
use crate::args::{Address, Maybe, Out, OutText, Text};
use crate::entry::Pointer;

/// The least room, with its terminator, that a tool gives for a string.
const TEXT_ROOM: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Control {
    setting: &'static Setting,
    /// Of a string. A number has none.
    room: Option<usize>,
}

impl Control {
    fn of(setting: &'static Setting) -> Self {
        let is_text = setting.default.parse::<i32>().is_err();
        Self { setting, room: is_text.then(|| TEXT_ROOM.max(setting.value().len() + 1)) }
    }

    fn find<A: Abi>(handle: Pointer) -> Result<Self> {
        let found = Tools::lock::<A>()?.controls.get(&handle.addr()).copied();
        found.ok_or_else(|| unknown_handle::<A>(handle))
    }
}

pub fn t_cvar_get_num<A: Abi>(count: Out<i32>) -> Result<()> {
    set_count::<A, _>(TABLE, count)
}

pub fn t_cvar_get_index<A: Abi>(name: Text, index: Out<i32>) -> Result<()> {
    set_index::<A>(TABLE.iter().map(|setting| Some(setting.name)), name, index)
}

pub fn t_cvar_get_info<A: Abi>(
    index: i32,
    name: Maybe<u8>,
    name_len: Maybe<i32>,
    verbosity: Maybe<i32>,
    kind: Maybe<A::Handle>,
    enumeration: Maybe<Pointer>,
    description: Maybe<u8>,
    description_len: Maybe<i32>,
    bind: Maybe<i32>,
    scope: Maybe<i32>,
) -> Result<()> {
    // The answer may never change, and a tool that first asks after start-up can never write.
    static IS_TOO_LATE: LazyLock<bool> = LazyLock::new(|| Runtime::get().is_some());
    let Control { setting, room } = Control::of(entry::<A, _>(TABLE, index)?);
    verbosity.set(A::T_VERBOSITY_TUNER_BASIC);
    kind.set(datatype::<A>(if room.is_some() { "MPI_CHAR" } else { "MPI_INT" }));
    enumeration.set(as_pointer(0));
    bind.set(A::T_BIND_NO_OBJECT);
    scope.set(if *IS_TOO_LATE { A::T_SCOPE_READONLY } else { A::T_SCOPE_ALL_EQ });
    name.set_text(setting.name, &name_len)?;
    description.set_text(setting.description, &description_len)
}

pub fn t_cvar_handle_alloc<A: Abi>(
    index: i32,
    _object: Address,
    handle: Out<Pointer>,
    count: Out<i32>,
) -> Result<()> {
    let control = Control::of(entry::<A, _>(TABLE, index)?);
    let mut tools = Tools::lock::<A>()?;
    let new = tools.new_handle();
    tools.controls.insert(new, control);
    handle.set(as_pointer(new)).and(count.set(control.room.unwrap_or(1) as i32))
}

pub fn t_cvar_handle_free<A: Abi>(handle: Out<Pointer>) -> Result<()> {
    let removed = Tools::lock::<A>()?.controls.remove(&handle.get().addr());
    removed.ok_or_else(|| unknown_handle::<A>(handle.get()))?;
    handle.set(as_pointer(0))
}

pub fn t_cvar_read<A: Abi>(handle: Pointer, buffer: Address) -> Result<()> {
    let Control { setting, room } = Control::find::<A>(handle)?;
    let value = setting.value();
    if let Some(room) = room {
        // SAFETY: MPI has the caller give as many characters as the handle's count.
        unsafe { OutText::new(buffer.name, buffer.pointer) }?.store(value.as_bytes(), room);
        return Ok(());
    }
    let no_number =
        |_| refuse(A::T_ERR_INVALID, format!("{} is {value:?}, no number", setting.name));
    place::<i32>(buffer)?.set(value.parse::<i32>().map_err(no_number)?)
}

pub fn t_cvar_write<A: Abi>(handle: Pointer, buffer: Address) -> Result<()> {
    let Control { setting, room } = Control::find::<A>(handle)?;
    if Runtime::get().is_some() {
        let cause = format!("{} can be written only before MPI is first opened", setting.name);
        return Err(refuse(A::T_ERR_CVAR_SET_NEVER, cause));
    }
    setting.set(if room.is_some() {
        // SAFETY: MPI has the caller pass a string for such a variable.
        let text = unsafe { Text::new(buffer.name, buffer.pointer) }?;
        String::from_utf8_lossy(text.at_most(TEXT_ROOM as i32 - 1, flint_core::ErrorClass::Arg)?)
            .into()
    } else {
        place::<i32>(buffer)?.get().to_string()
    });
    Ok(())
}
