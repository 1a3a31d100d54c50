//! Datatypes.

pub mod address;
pub mod construct;
pub mod pack;
