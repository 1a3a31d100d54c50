//! Collective communication.

pub mod movement;
pub mod reduction;
