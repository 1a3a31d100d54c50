//! Groups, communicators and their attributes.

pub mod attribute;
pub mod create;
pub mod group;
pub mod inter;
pub mod query;
pub mod recovery;
