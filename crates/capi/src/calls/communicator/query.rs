//! What a communicator says about itself.
#![forbid(unsafe_code)]

use std::sync::OnceLock;

use flint_core::{ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Handle, Out, OutText, Text, invalid};
use crate::entry::Pointer;
use crate::object::Comm;
use crate::state::runtime;

pub fn comm_rank<A: Abi>(comm: Handle<A, Comm>, rank: Out<i32>) -> Result<()> {
    rank.set(comm.get()?.rank() as i32)
}

pub fn comm_size<A: Abi>(comm: Handle<A, Comm>, size: Out<i32>) -> Result<()> {
    size.set(comm.get()?.size() as i32)
}

/// No written call makes an intercommunicator.
pub fn comm_test_inter<A: Abi>(comm: Handle<A, Comm>, flag: Out<i32>) -> Result<()> {
    comm.get()?;
    flag.set(false)
}

pub fn comm_get_name<A: Abi>(comm: Handle<A, Comm>, name: OutText, length: Out<i32>) -> Result<()> {
    name.set(&*comm.get()?.face.name.lock().unwrap(), A::MAX_OBJECT_NAME, length)
}

pub fn comm_set_name<A: Abi>(comm: Handle<A, Comm>, name: Text) -> Result<()> {
    let kept = name.bytes().iter().take(A::MAX_OBJECT_NAME as usize - 1);
    *comm.get()?.face.name.lock().unwrap() = kept.copied().collect();
    Ok(())
}

/// Only the predefined keys exist, and every communicator has them.
pub fn comm_get_attr<A: Abi>(
    comm: Handle<A, Comm>,
    key: i32,
    value: Out<Pointer>,
    flag: Out<i32>,
) -> Result<()> {
    static ATTRIBUTES: OnceLock<[(i32, Option<i32>); 7]> = OnceLock::new();
    comm.get()?;
    let attributes = ATTRIBUTES.get_or_init(|| {
        [
            (A::TAG_UB, Some(i32::MAX)),
            (A::HOST, Some(A::PROC_NULL)),
            (A::IO, Some(A::ANY_SOURCE)),
            (A::WTIME_IS_GLOBAL, Some(0)),
            (A::LASTUSEDCODE, Some(A::ERR_LASTCODE)),
            (A::APPNUM, runtime().appnum().map(|number| number as i32)),
            (A::UNIVERSE_SIZE, runtime().universe_size().map(|size| size as i32)),
        ]
    });
    let unknown = || invalid(ErrorClass::Keyval, "comm_keyval", key, "which is not a key");
    let (_, found) = attributes.iter().find(|attribute| attribute.0 == key).ok_or_else(unknown)?;
    if let Some(number) = found {
        value.set(std::ptr::from_ref(number).cast_mut().cast())?;
    }
    flag.set(found.is_some())
}
