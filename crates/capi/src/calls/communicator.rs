//! Groups, communicators and their attributes.

pub mod attribute;
pub mod group;
pub mod query;
