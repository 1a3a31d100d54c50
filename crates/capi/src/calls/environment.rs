//! Start-up, sessions, info objects and errors.

pub mod conversion;
pub mod errors;
pub mod info;
pub mod process;
