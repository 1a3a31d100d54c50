//! Addresses. Arithmetic on them wraps as unsigned numbers do.
#![forbid(unsafe_code)]

use flint_core::Result;

use crate::args::{Address, Out};

pub fn get_address(location: Address, address: Out<i64>) -> Result<()> {
    address.set(location.pointer.expose_provenance() as i64)
}

pub fn aint_add(base: i64, displacement: i64) -> i64 {
    base.wrapping_add(displacement)
}

pub fn aint_diff(first: i64, second: i64) -> i64 {
    first.wrapping_sub(second)
}
