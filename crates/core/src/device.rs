//! Buffers in GPU memory.

mod enqueue;

use flint_gpu::{Allocation, Driver, Items, Kind};

pub use self::enqueue::uses_gpu_kernels;
use crate::{Error, ErrorClass, Result};

/// What a device buffer is beyond its size.
pub(crate) struct DeviceData {
    pub context: &'static flint_gpu::Context,
    pub items: Items,
}

impl DeviceData {
    /// The device's allocation that holds a byte. Pinned memory counts as the host's.
    pub fn allocation_at(address: usize) -> Option<(&'static Driver, Allocation)> {
        let driver = Driver::loaded()?;
        Some((driver, driver.allocation_at(address).filter(|it| it.kind != Kind::Pinned)?))
    }

    pub fn new((driver, allocation): (&'static Driver, Allocation), items: Items) -> Result<Self> {
        Ok(Self { context: driver.context_for(&allocation)?, items })
    }
}

impl From<flint_gpu::Error> for Error {
    #[cold]
    fn from(error: flint_gpu::Error) -> Self {
        let class = if error.is_out_of_memory() { ErrorClass::NoMem } else { ErrorClass::Other };
        Self::new(class, error.to_string())
    }
}
