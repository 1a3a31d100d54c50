//! What a window says about itself, its attributes and its error handler.
#![forbid(unsafe_code)]

use flint_core::Result;

use crate::abi::Abi;
use crate::args::{Address, Callback, Handle, Out, OutCount, OutHandle, OutText, Rank, Text};
use crate::calls::environment::errhandler::issue;
use crate::entry::Pointer;
use crate::object::{Errhandler, Group, Info, Keyval, Subject, Win};
use crate::raise::invoke;

pub fn win_get_group<A: Abi>(win: Handle<A, Win>, group: OutHandle<A, Group>) -> Result<()> {
    group.set(win.get()?.group().clone())
}

pub fn win_shared_query<A: Abi>(
    win: Handle<A, Win>,
    rank: i32,
    size: Out<i64>,
    unit: OutCount,
    base: Out<Pointer>,
) -> Result<()> {
    let win = win.get()?;
    let part = win.shared_part(Rank::<A>::new("rank", rank).in_window(win)?)?;
    size.set(part.size as i64)?;
    unit.set::<A>(part.unit)?;
    base.set(std::ptr::with_exposed_provenance_mut(part.address))
}

pub fn win_set_info<A: Abi>(win: Handle<A, Win>, info: Handle<A, Info>) -> Result<()> {
    win.get()?.set_hints(&info.hints()?);
    Ok(())
}

pub fn win_get_info<A: Abi>(win: Handle<A, Win>, info: OutHandle<A, Info>) -> Result<()> {
    info.set(win.get()?.hints().into())
}

pub fn win_get_name<A: Abi>(win: Handle<A, Win>, name: OutText, length: Out<i32>) -> Result<()> {
    if win.is_null() {
        return name.set("MPI_WIN_NULL", A::MAX_OBJECT_NAME, length);
    }
    name.set(&*win.get()?.name.lock().unwrap(), A::MAX_OBJECT_NAME, length)
}

pub fn win_set_name<A: Abi>(win: Handle<A, Win>, name: Text) -> Result<()> {
    *win.get()?.name.lock().unwrap() = name.object_name::<A>().into();
    Ok(())
}

pub fn win_create_keyval(
    copy: Callback,
    delete: Callback,
    key: Out<i32>,
    extra_state: Address,
) -> Result<()> {
    Keyval::create::<Win>(copy, delete, key, extra_state)
}

pub fn win_free_keyval<A: Abi>(key: Out<i32>) -> Result<()> {
    Keyval::free::<A, Win>(key)
}

pub fn win_set_attr<A: Abi>(win: Handle<A, Win>, key: i32, value: Address) -> Result<()> {
    let win = win.get()?;
    win.attributes.set::<A>(win.handle(), key, value)
}

pub fn win_delete_attr<A: Abi>(win: Handle<A, Win>, key: i32) -> Result<()> {
    let win = win.get()?;
    win.attributes.delete::<A>(win.handle(), key)
}

pub fn win_get_attr<A: Abi>(
    win: Handle<A, Win>,
    key: i32,
    value: Out<Pointer>,
    flag: Out<i32>,
) -> Result<()> {
    let win = win.get()?;
    match win.predefined_attribute::<A>(key) {
        Some(found) => value.set(found).and(flag.set(true)),
        None => win.attributes.get(key, value, flag),
    }
}

pub fn win_get_errhandler<A: Abi>(
    win: Handle<A, Win>,
    errhandler: OutHandle<A, Errhandler>,
) -> Result<()> {
    issue(win.get()?.errhandler(), errhandler)
}

pub fn win_set_errhandler<A: Abi>(
    win: Handle<A, Win>,
    errhandler: Handle<A, Errhandler>,
) -> Result<()> {
    let win = win.get()?;
    *win.errhandler.lock().unwrap() = errhandler.suiting(Subject::Win)?;
    Ok(())
}

pub fn win_call_errhandler<A: Abi>(win: Handle<A, Win>, code: i32) -> Result<()> {
    let win = win.get()?;
    invoke::<A>(win.errhandler(), Some(win.handle()), code);
    Ok(())
}
