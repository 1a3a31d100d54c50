//! Handles and statuses as integers, for Fortran and other languages. Every handle has 32 bits.
#![forbid(unsafe_code)]

use flint_core::Result;

use crate::abi::Abi;
use crate::args::{Handle, InStatus, OutStatus};
use crate::entry::Pointer;
use crate::object::{File, Kind};

pub fn handle_to_int<A: Abi, K: Kind>(handle: Handle<A, K>) -> i32 {
    handle.bits() as i32
}

pub fn handle_from_int<A: Abi>(number: i32) -> A::Handle {
    number.cast_unsigned().into()
}

pub fn file_to_int<A: Abi>(file: Handle<A, File>) -> i32 {
    handle_to_int(file)
}

pub fn file_from_int(number: i32) -> Pointer {
    std::ptr::without_provenance_mut(number.cast_unsigned() as usize)
}

/// C, Fortran and Fortran 2008 lay a status out alike.
pub fn copy_status<A: Abi>(from: InStatus<A>, to: OutStatus<A>) -> Result<()> {
    to.get()?;
    (0..).zip(from.0.as_ref()).for_each(|(index, &field)| to.write(index, field));
    Ok(())
}
