//! The attributes of communicators.
#![forbid(unsafe_code)]

use std::sync::OnceLock;

use flint_core::Result;

use crate::abi::Abi;
use crate::args::{Address, Callback, Handle, Out};
use crate::codes::added;
use crate::entry::Pointer;
use crate::object::{Comm, Keyval};
use crate::state::runtime;

pub fn comm_create_keyval(
    copy: Callback,
    delete: Callback,
    key: Out<i32>,
    extra_state: Address,
) -> Result<()> {
    Keyval::create::<Comm>(copy, delete, key, extra_state)
}

pub fn comm_free_keyval<A: Abi>(key: Out<i32>) -> Result<()> {
    Keyval::free::<A, Comm>(key)
}

pub fn comm_set_attr<A: Abi>(comm: Handle<A, Comm>, key: i32, value: Address) -> Result<()> {
    let comm = comm.get()?;
    comm.attributes.set::<A>(comm.face.handle(), key, value)
}

pub fn comm_delete_attr<A: Abi>(comm: Handle<A, Comm>, key: i32) -> Result<()> {
    let comm = comm.get()?;
    comm.attributes.delete::<A>(comm.face.handle(), key)
}

/// Every communicator has the predefined attributes.
pub fn comm_get_attr<A: Abi>(
    comm: Handle<A, Comm>,
    key: i32,
    value: Out<Pointer>,
    flag: Out<i32>,
) -> Result<()> {
    static PREDEFINED: OnceLock<[(i32, Option<i32>); 6]> = OnceLock::new();
    let comm = comm.get()?;
    if key == A::LASTUSEDCODE {
        return value.set(added::last_class::<A>().as_ptr().cast()).and(flag.set(true));
    }
    let predefined = PREDEFINED.get_or_init(|| {
        [
            (A::TAG_UB, Some(i32::MAX)),
            (A::HOST, Some(A::PROC_NULL)),
            (A::IO, Some(A::ANY_SOURCE)),
            (A::WTIME_IS_GLOBAL, Some(0)),
            (A::APPNUM, runtime().appnum().map(|number| number as i32)),
            (A::UNIVERSE_SIZE, runtime().universe_size().map(|size| size as i32)),
        ]
    });
    let Some((_, found)) = predefined.iter().find(|attribute| attribute.0 == key) else {
        return comm.attributes.get(key, value, flag);
    };
    if let Some(number) = found {
        value.set(std::ptr::from_ref(number).cast_mut().cast())?;
    }
    flag.set(found.is_some())
}
