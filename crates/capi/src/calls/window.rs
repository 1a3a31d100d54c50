//! One-sided communication.

pub mod access;
pub mod create;
pub mod epoch;
pub mod query;
