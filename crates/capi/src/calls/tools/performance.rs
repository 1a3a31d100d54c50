//! Performance variables. A level is always running and cannot be written. Each handle of a counter
//! or a sum has its own value, which starts at 0 and moves while the handle is started.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;

use flint_core::tools::{Class, VARIABLES, Variable};
use flint_core::{Error, Result};

use super::{
    Tools, as_pointer, datatype, entry, place, refuse, set_count, set_index, unknown_handle,
};
use crate::abi::Abi;
use crate::args::{Address, Maybe, Out, Text};
use crate::entry::Pointer;

/// `MPI_T_PVAR_ALL_HANDLES`, in both ABIs.
const ALL_HANDLES: usize = 1;

pub(super) type Session = BTreeMap<usize, Meter>;

pub(super) struct Meter {
    variable: &'static Variable,
    /// The value when `started_at` was read, or when it was stopped.
    value: u64,
    /// The variable's own value then, if this is started.
    started_at: Option<u64>,
}

impl Meter {
    fn is_level(&self) -> bool {
        self.variable.class == Class::Level
    }

    /// Brings `value` up to date.
    fn catch_up(&mut self) -> &mut u64 {
        if let Some(before) = &mut self.started_at {
            let now = self.variable.read();
            self.value = self.value.wrapping_add(now.wrapping_sub(std::mem::replace(before, now)));
        }
        &mut self.value
    }

    fn require_own_value(&mut self, code: i32) -> Result<&mut Self> {
        let cause = || format!("{} is a level, which can only be read", self.variable.name);
        if self.is_level() { Err(refuse(code, cause())) } else { Ok(self) }
    }
}

fn class_number<A: Abi>(class: Class) -> i32 {
    match class {
        Class::Level => A::T_PVAR_CLASS_LEVEL,
        Class::Counter => A::T_PVAR_CLASS_COUNTER,
        Class::Aggregate => A::T_PVAR_CLASS_AGGREGATE,
    }
}

fn unknown_session<A: Abi>(session: Pointer) -> Error {
    refuse(A::T_ERR_INVALID_SESSION, format!("{session:p} is no session, or has been freed"))
}

fn with_session<A: Abi>(
    session: Pointer,
    act: impl FnOnce(&mut Session) -> Result<()>,
) -> Result<()> {
    let mut tools = Tools::lock::<A>()?;
    act(tools.sessions.get_mut(&session.addr()).ok_or_else(|| unknown_session::<A>(session))?)
}

fn with_meter<A: Abi>(
    session: Pointer,
    handle: Pointer,
    act: impl FnOnce(&mut Meter) -> Result<()>,
) -> Result<()> {
    with_session::<A>(session, |meters| {
        act(meters.get_mut(&handle.addr()).ok_or_else(|| unknown_handle::<A>(handle))?)
    })
}

/// Changes one handle, for which being a level is the error `code`, or else all that are no levels.
fn change<A: Abi>(session: Pointer, handle: Pointer, code: i32, act: fn(&mut Meter)) -> Result<()> {
    if handle.addr() != ALL_HANDLES {
        return with_meter::<A>(session, handle, |meter| meter.require_own_value(code).map(act));
    }
    with_session::<A>(session, |meters| {
        meters.values_mut().filter(|meter| !meter.is_level()).for_each(act);
        Ok(())
    })
}

pub fn t_pvar_get_num<A: Abi>(count: Out<i32>) -> Result<()> {
    set_count::<A, _>(VARIABLES, count)
}

pub fn t_pvar_get_index<A: Abi>(name: Text, class: i32, index: Out<i32>) -> Result<()> {
    let names =
        VARIABLES.iter().map(|it| (class_number::<A>(it.class) == class).then_some(it.name));
    set_index::<A>(names, name, index)
}

pub fn t_pvar_get_info<A: Abi>(
    index: i32,
    name: Maybe<u8>,
    name_len: Maybe<i32>,
    verbosity: Maybe<i32>,
    class: Maybe<i32>,
    kind: Maybe<A::Handle>,
    enumeration: Maybe<Pointer>,
    description: Maybe<u8>,
    description_len: Maybe<i32>,
    bind: Maybe<i32>,
    is_read_only: Maybe<i32>,
    is_continuous: Maybe<i32>,
    is_atomic: Maybe<i32>,
) -> Result<()> {
    let variable = entry::<A, _>(VARIABLES, index)?;
    let is_level = variable.class == Class::Level;
    verbosity.set(A::T_VERBOSITY_USER_BASIC);
    class.set(class_number::<A>(variable.class));
    kind.set(datatype::<A>("MPI_UNSIGNED_LONG_LONG"));
    enumeration.set(as_pointer(0));
    bind.set(A::T_BIND_NO_OBJECT);
    is_read_only.set(is_level);
    is_continuous.set(is_level);
    is_atomic.set(!is_level);
    name.set_text(variable.name, &name_len)?;
    description.set_text(variable.description, &description_len)
}

pub fn t_pvar_session_create<A: Abi>(session: Out<Pointer>) -> Result<()> {
    let mut tools = Tools::lock::<A>()?;
    let new = tools.new_handle();
    tools.sessions.insert(new, Session::new());
    session.set(as_pointer(new))
}

pub fn t_pvar_session_free<A: Abi>(session: Out<Pointer>) -> Result<()> {
    let removed = Tools::lock::<A>()?.sessions.remove(&session.get().addr());
    removed.ok_or_else(|| unknown_session::<A>(session.get()))?;
    session.set(as_pointer(0))
}

pub fn t_pvar_handle_alloc<A: Abi>(
    session: Pointer,
    index: i32,
    _object: Address,
    handle: Out<Pointer>,
    count: Out<i32>,
) -> Result<()> {
    let (variable, new) = (entry::<A, _>(VARIABLES, index)?, Tools::lock::<A>()?.new_handle());
    // A level is a counter that has run since the variable was 0.
    let started_at = (variable.class == Class::Level).then_some(0);
    with_session::<A>(session, |meters| {
        meters.insert(new, Meter { variable, value: 0, started_at });
        handle.set(as_pointer(new)).and(count.set(1))
    })
}

pub fn t_pvar_handle_free<A: Abi>(session: Pointer, handle: Out<Pointer>) -> Result<()> {
    with_session::<A>(session, |meters| {
        meters.remove(&handle.get().addr()).ok_or_else(|| unknown_handle::<A>(handle.get()))?;
        handle.set(as_pointer(0))
    })
}

pub fn t_pvar_start<A: Abi>(session: Pointer, handle: Pointer) -> Result<()> {
    change::<A>(session, handle, A::T_ERR_PVAR_NO_STARTSTOP, |meter| {
        meter.started_at.get_or_insert_with(|| meter.variable.read());
    })
}

pub fn t_pvar_stop<A: Abi>(session: Pointer, handle: Pointer) -> Result<()> {
    change::<A>(session, handle, A::T_ERR_PVAR_NO_STARTSTOP, |meter| {
        meter.catch_up();
        meter.started_at = None;
    })
}

pub fn t_pvar_reset<A: Abi>(session: Pointer, handle: Pointer) -> Result<()> {
    change::<A>(session, handle, A::T_ERR_PVAR_NO_WRITE, |meter| *meter.catch_up() = 0)
}

pub fn t_pvar_read<A: Abi>(session: Pointer, handle: Pointer, buffer: Address) -> Result<()> {
    with_meter::<A>(session, handle, |meter| place::<u64>(buffer)?.set(*meter.catch_up()))
}

pub fn t_pvar_readreset<A: Abi>(session: Pointer, handle: Pointer, buffer: Address) -> Result<()> {
    with_meter::<A>(session, handle, |meter| {
        let meter = meter.require_own_value(A::T_ERR_PVAR_NO_WRITE)?;
        place::<u64>(buffer)?.set(std::mem::take(meter.catch_up()))
    })
}

pub fn t_pvar_write<A: Abi>(session: Pointer, handle: Pointer, buffer: Address) -> Result<()> {
    with_meter::<A>(session, handle, |meter| {
        *meter.require_own_value(A::T_ERR_PVAR_NO_WRITE)?.catch_up() = place(buffer)?.get();
        Ok(())
    })
}
