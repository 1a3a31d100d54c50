//! The calls of `stream-triggering.h`.

pub mod queue;
pub mod request;

use flint_core::{ErrorClass, Result};

use super::environment::memory::alloc_mem;
use crate::abi::Abi;
use crate::args::{Handle, Out, invalid};
use crate::entry::Pointer;
use crate::object::Info;

const KINDS: &str = "mpi_memory_alloc_kinds";

/// MPI Advance sets up its debug output here. Flint has none, so there is nothing to do.
pub fn mpis_hello_world() {}

pub fn mpis_alloc_mem<A: Abi>(size: i64, info: Handle<A, Info>, base: Out<Pointer>) -> Result<()> {
    let hints = info.hints()?;
    let kinds = String::from_utf8_lossy(hints.get(KINDS).unwrap_or(b"system"));
    // A list of `kind:restrictor`s, of which any will do.
    let lists = |wanted: &[&str]| {
        kinds
            .split(',')
            .flat_map(|kind| kind.trim().split(':').next())
            .any(|it| wanted.contains(&it))
    };
    if lists(&["system", "mpi"]) {
        alloc_mem(size, info, base)
    } else if lists(&["cuda", "rocm", "level_zero"]) {
        Err(invalid(
            ErrorClass::UnsupportedOperation,
            KINDS,
            kinds,
            "but Flint has no device memory",
        ))
    } else {
        Err(invalid(ErrorClass::InfoValue, KINDS, kinds, "which is not a kind of memory"))
    }
}
