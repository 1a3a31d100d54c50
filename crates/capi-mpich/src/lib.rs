//! The symbols of libmpi.so.12, with MPICH's ABI.
//!
//! `cargo xtask install` links this static library into the shared one.

#[rustfmt::skip]
#[path = "../generated/entries.rs"]
mod entries;
mod symbols;

#[global_allocator]
static ALLOCATOR: flint_capi::Allocator = flint_capi::allocator::<flint_capi::abi::Mpich>();
