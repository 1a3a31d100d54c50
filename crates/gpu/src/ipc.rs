//! Device memory of other processes on this host.

use crate::{Allocation, Current, Result};

/// Names a whole allocation to other processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct IpcHandle(pub [u8; 64]);

impl Current {
    /// The handle of an allocation that [is exportable](Allocation::is_exportable).
    pub fn export(&self, allocation: &Allocation) -> Result<IpcHandle> {
        let mut handle = IpcHandle([0; 64]);
        // SAFETY: the driver checks the address.
        unsafe { self.table().export_memory(&mut handle, allocation.base) }.map(|()| handle)
    }

    /// Maps another process's allocation, and returns its first address. The driver counts opens.
    pub fn open(&self, handle: IpcHandle) -> Result<usize> {
        const LAZY_PEER_ACCESS: u32 = 1;
        let mut base = 0;
        // SAFETY: the driver checks the handle.
        unsafe { self.table().open_memory(&mut base, handle, LAZY_PEER_ACCESS) }.map(|()| base)
    }

    /// Undoes [`open`](Self::open). This may wait for the device.
    ///
    /// # Safety
    /// No stream has work left on the mapping.
    pub unsafe fn close(&self, base: usize) -> Result<()> {
        // SAFETY: by the contract.
        unsafe { self.table().close_memory(base) }
    }
}
