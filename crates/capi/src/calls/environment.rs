//! Start-up, sessions, info objects and errors.

pub mod abi;
pub mod conversion;
pub mod errhandler;
pub mod errors;
pub mod info;
pub mod memory;
pub mod process;
pub mod session;
