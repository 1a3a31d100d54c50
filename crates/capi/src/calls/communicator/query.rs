//! What a communicator says about itself.
#![forbid(unsafe_code)]

use flint_core::Result;

use crate::abi::Abi;
use crate::args::{Handle, Out, OutText, Text};
use crate::object::Comm;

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
