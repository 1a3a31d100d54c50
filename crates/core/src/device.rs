//! Buffers in GPU memory.
//!
//! Code that holds a lane's lock never calls the driver. It reads and writes a device buffer through
//! its [`transit`]: pieces in host memory, and a list of the copies that they need. The [`courier`]
//! makes those copies, on a thread that holds no lock. Collectives and local calls work on whole
//! [`images`] instead, and so do queues that a GPU's stream drives through a [`gate`].

mod courier;
pub(crate) mod direct;
mod enqueue;
mod gate;
mod images;
mod memory;
mod reduction;
mod shadow;
mod transit;

use std::sync::Mutex;

use flint_gpu::{Allocation, Driver, Items, Kind};

use self::courier::Courier;
pub use self::enqueue::uses_gpu_kernels;
pub(crate) use self::gate::Batch;
pub use self::gate::Gate;
pub(crate) use self::images::Images;
pub use self::memory::{allocate_gpu_memory, free_gpu_memory, supports_cuda};
pub(crate) use self::reduction::DeviceReduction;
pub use self::reduction::describe_gpu_reductions;
pub(crate) use self::shadow::{Length, Shadow, has_passed};
pub(crate) use self::transit::{PIECE, Sequel, Transit};
use crate::runtime::locked;
use crate::{Error, ErrorClass, Result};

/// What a device buffer is beyond its size. It serves one operation at a time.
pub(crate) struct DeviceData {
    pub context: &'static flint_gpu::Context,
    pub items: Items,
    allocation: Allocation,
    /// Never held during a call to the driver.
    transit: Mutex<Transit>,
    /// Never taken under a lane's lock.
    courier: Mutex<Courier>,
}

impl DeviceData {
    /// The device's allocation that holds a byte. Pinned memory counts as the host's.
    pub fn allocation_at(address: usize) -> Option<(&'static Driver, Allocation)> {
        let driver = Driver::loaded()?;
        Some((driver, driver.allocation_at(address).filter(|it| it.kind != Kind::Pinned)?))
    }

    pub fn new((driver, allocation): (&'static Driver, Allocation), items: Items) -> Result<Self> {
        let (context, (transit, courier)) = (driver.context_for(&allocation)?, Default::default());
        Ok(Self { context, items, allocation, transit, courier })
    }

    /// The same memory, for another operation.
    pub fn sibling(&self) -> Self {
        let (transit, courier) = Default::default();
        Self { items: self.items.clone(), transit, courier, ..*self }
    }

    pub fn transit(&self) -> std::sync::MutexGuard<'_, Transit> {
        locked(&self.transit)
    }

    /// Whether nothing that has arrived for a range is still on its way to the device.
    #[cold]
    pub fn has_stored(&self, range: std::ops::Range<usize>) -> Result<bool> {
        self.transit().has_stored(&range)
    }

    /// Whether another process could copy straight out of the buffer.
    pub fn is_exportable(&self) -> bool {
        // The export itself reports a setting that cannot be read.
        let is_allowed = || enqueue::maps_buffers().unwrap_or(true);
        self.allocation.is_exportable && self.items.layout.is_none() && is_allowed()
    }
}

impl From<flint_gpu::Error> for Error {
    #[cold]
    fn from(error: flint_gpu::Error) -> Self {
        let class = if error.is_out_of_memory() { ErrorClass::NoMem } else { ErrorClass::Other };
        Self::new(class, error.to_string())
    }
}
