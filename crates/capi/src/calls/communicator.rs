//! Groups, communicators and their attributes.

pub mod group;
pub mod query;
