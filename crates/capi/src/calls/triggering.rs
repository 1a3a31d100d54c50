//! The calls of `stream-triggering.h`.

pub mod queue;
pub mod request;

use flint_core::gpu::Kind;
use flint_core::{ErrorClass, Result, allocate_gpu_memory, supports_cuda};

use super::environment::memory::alloc_mem;
use crate::abi::Abi;
use crate::args::{Handle, Out, Size, invalid};
use crate::entry::Pointer;
use crate::object::Info;

const KINDS: &str = "mpi_memory_alloc_kinds";

/// MPI Advance sets up its debug output here. Flint has none, so there is nothing to do.
pub fn mpis_hello_world() {}

pub fn mpis_alloc_mem<A: Abi>(size: i64, info: Handle<A, Info>, base: Out<Pointer>) -> Result<()> {
    let hints = info.hints()?;
    let kinds = String::from_utf8_lossy(hints.get(KINDS).unwrap_or(b"system"));
    // A list of `kind:restrictor`s, of which the first that exists here serves.
    let mut is_known = false;
    for kind in kinds.split(',') {
        let mut parts = kind.trim().split(':');
        let on_gpu = match (parts.next(), parts.next()) {
            (Some("system" | "mpi"), _) => return alloc_mem(size, info, base),
            (Some("cuda"), None | Some("device")) => Some(Kind::Device),
            (Some("cuda"), Some("managed")) => Some(Kind::Managed),
            (Some("cuda"), Some("host")) => Some(Kind::Pinned),
            (Some("rocm" | "level_zero"), _) => None,
            _ => continue,
        };
        if let Some(kind) = on_gpu.filter(|_| supports_cuda()) {
            let address = allocate_gpu_memory(kind, Size::large("size", size).get()?)?;
            return base.set(std::ptr::with_exposed_provenance_mut(address));
        }
        is_known = true;
    }
    Err(if is_known {
        invalid(ErrorClass::UnsupportedOperation, KINDS, kinds, "but Flint finds no such GPU")
    } else {
        invalid(ErrorClass::InfoValue, KINDS, kinds, "which is not a kind of memory")
    })
}
