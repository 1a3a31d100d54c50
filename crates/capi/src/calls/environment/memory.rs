//! Memory for the application.

use flint_core::{Error, Result, window};

use crate::abi::Abi;
use crate::args::{Address, Handle, Out, Size};
use crate::entry::Pointer;
use crate::object::Info;
use crate::state::runtime;

const CACHE_LINE: usize = 64;

pub fn alloc_mem<A: Abi>(size: i64, info: Handle<A, Info>, base: Out<Pointer>) -> Result<()> {
    let (bytes, hints) = (Size::large("size", size).get()?, info.hints()?);
    let alignment = window::alignment(&hints)?.max(CACHE_LINE);
    if let Some(memory) = window::allocate_shareable(runtime(), bytes, alignment) {
        return base.set(memory);
    }
    let mut memory = std::ptr::null_mut();
    // SAFETY: the alignment is a power of two, and a multiple of a pointer's size.
    if unsafe { libc::posix_memalign(&raw mut memory, alignment, bytes.max(1)) } != 0 {
        return Err(Error::no_memory(bytes, &format!("an allocation at alignment {alignment}")));
    }
    base.set(memory.cast())
}

/// # Safety
/// `base` is null, or came from [`alloc_mem`] or `MPIS_Alloc_mem` and is not freed yet.
pub unsafe fn free_mem(base: Address) -> Result<()> {
    // SAFETY: by the contract.
    unsafe {
        let address = base.pointer.addr();
        if !window::free_shareable(address) && !flint_core::free_gpu_memory(address)? {
            libc::free(base.pointer.cast());
        }
    }
    Ok(())
}
