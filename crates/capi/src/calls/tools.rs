//! The tool interface. It works whether or not MPI is open, and returns its errors as bare codes.
//!
//! A handle is a serial number that is never used twice, so a stale one is always noticed.

pub mod catalogue;
pub mod category;
pub mod control;
pub mod event;
pub mod performance;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use flint_core::{Error, Result};

pub(crate) use self::catalogue::Event;
use crate::abi::Abi;
use crate::args::{Address, Level, Out, Text};
use crate::entry::Pointer;

static TOOLS: Mutex<Tools> = Mutex::new(Tools {
    users: 0,
    // 0 is each kind's null handle, and 1 is `MPI_T_PVAR_ALL_HANDLES`.
    last_handle: 1,
    controls: BTreeMap::new(),
    sessions: BTreeMap::new(),
    registrations: BTreeMap::new(),
    instances: BTreeMap::new(),
});

/// What the handles stand for. No callback runs while this is locked.
struct Tools {
    users: usize,
    last_handle: usize,
    controls: BTreeMap<usize, control::Control>,
    sessions: BTreeMap<usize, performance::Session>,
    registrations: BTreeMap<usize, event::Registration>,
    instances: BTreeMap<usize, event::Instance>,
}

impl Tools {
    /// Fails unless the interface is initialised.
    fn lock<A: Abi>() -> Result<MutexGuard<'static, Self>> {
        let tools = Some(TOOLS.lock().unwrap()).filter(|tools| tools.users > 0);
        tools.ok_or_else(|| {
            refuse(A::T_ERR_NOT_INITIALIZED, "MPI_T_init_thread has not been called")
        })
    }

    fn new_handle(&mut self) -> usize {
        self.last_handle += 1;
        self.last_handle
    }
}

fn refuse(code: i32, cause: impl Into<String>) -> Error {
    Error::of_callback(code, cause)
}

fn as_pointer(handle: usize) -> Pointer {
    std::ptr::without_provenance_mut(handle)
}

fn unknown_handle<A: Abi>(handle: Pointer) -> Error {
    refuse(A::T_ERR_INVALID_HANDLE, format!("{handle:p} is no such handle, or has been freed"))
}

/// The entry of a table at an index that the application has given.
fn entry<A: Abi, T>(table: &'static [T], index: i32) -> Result<&'static T> {
    drop(Tools::lock::<A>()?);
    table.get(index as usize).ok_or_else(|| {
        refuse(A::T_ERR_INVALID_INDEX, format!("index {index} is not below {}", table.len()))
    })
}

fn set_count<A: Abi, T>(table: &[T], count: Out<i32>) -> Result<()> {
    drop(Tools::lock::<A>()?);
    count.set(table.len() as i32)
}

/// Stores the index of the entry that has this name. An entry with no name is passed over.
fn set_index<A: Abi>(
    mut names: impl Iterator<Item = Option<&'static str>>,
    name: Text,
    index: Out<i32>,
) -> Result<()> {
    drop(Tools::lock::<A>()?);
    let found = names.position(|it| it.map(str::as_bytes) == Some(name.bytes()));
    index.set(
        found.ok_or_else(|| refuse(A::T_ERR_INVALID_NAME, format!("nothing is named {name}")))?
            as i32,
    )
}

fn datatype<A: Abi>(name: &str) -> u32 {
    A::DATATYPES.iter().find(|it| it.1 == name).expect("every ABI has C's types").0
}

/// A buffer of the application as the place of one `T`.
fn place<T: Copy>(buffer: Address) -> Result<Out<T>> {
    // SAFETY: MPI has the caller pass a buffer of the type that the interface has told it.
    unsafe { Out::new(buffer.name, buffer.pointer.cast()) }
}

/// Every level works.
pub fn t_init_thread<A: Abi>(required: Level<A>, provided: Out<i32>) -> Result<()> {
    provided.set(Level::<A>::encode(required.get()?))?;
    TOOLS.lock().unwrap().users += 1;
    Ok(())
}

pub fn t_finalize<A: Abi>() -> Result<()> {
    let mut tools = Tools::lock::<A>()?;
    tools.users -= 1;
    if tools.users == 0 {
        tools.controls.clear();
        tools.sessions.clear();
        tools.registrations.clear();
        tools.note_listeners();
    }
    Ok(())
}
