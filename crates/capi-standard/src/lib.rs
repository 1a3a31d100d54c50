//! The symbols of libmpi_abi.so.1, with the MPI 5.0 standard ABI.
//!
//! `cargo xtask install` links this static library into the shared one.

#[rustfmt::skip]
#[path = "../generated/entries.rs"]
mod entries;

#[global_allocator]
static ALLOCATOR: flint_capi::Allocator = flint_capi::allocator::<flint_capi::abi::Standard>();
