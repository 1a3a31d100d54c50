//! Pools of pinned and device memory.
//!
//! The driver's own allocation may wait for the device, and its freeing does, which hangs behind a
//! stream that waits for us. So blocks are reused, and pinned ones are freed only when the driver
//! has no more. Those of a device never are, since other processes may have mapped them.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use crate::{Context, Current, Error, Kind, Result};

const SMALLEST: usize = 256;
/// Smaller blocks are cut from an allocation of this size.
const SLAB: usize = 2 << 20;
const PORTABLE_AND_MAPPED: u32 = 1 | 2;

/// Where a block lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// On the host. Every context's streams and kernels reach it, at the same address.
    Pinned,
    /// On the context's device.
    Device,
}

impl From<Place> for Kind {
    fn from(place: Place) -> Self {
        if place == Place::Pinned { Self::Pinned } else { Self::Device }
    }
}

/// Memory with undefined contents, aligned to 256 bytes. Dropping it returns it to its pool, so
/// keep it until the streams that use it are done: see [`Current::drop_after`].
pub struct Block {
    pool: &'static Pool,
    address: usize,
    size: usize,
}

impl Block {
    /// The first byte, for streams and kernels.
    pub fn address(&self) -> usize {
        self.address
    }

    /// The first byte, which the host may use if the block is pinned.
    pub fn as_ptr(&self) -> *mut u8 {
        self.address as *mut u8
    }

    /// The size, which is at least what was asked for.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether it has the size that the pool would give for `bytes`.
    pub fn suits(&self, bytes: usize) -> bool {
        size_for(bytes) == Some(self.size)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.pool.0.lock().unwrap().idle(self.size).push(self.address);
    }
}

#[derive(Default)]
pub(crate) struct Pool(Mutex<Stock>);

#[derive(Default)]
struct Stock {
    /// Addresses, by the logarithm of their size.
    idle: Vec<Vec<usize>>,
    /// What is left of the newest slab.
    rest: std::ops::Range<usize>,
}

impl Stock {
    fn idle(&mut self, size: usize) -> &mut Vec<usize> {
        self.idle.resize_with(usize::BITS as usize, Vec::new);
        &mut self.idle[size.ilog2() as usize]
    }

    fn take(&mut self, size: usize) -> Option<usize> {
        self.idle(size).pop().or_else(|| {
            let address = (self.rest.len() >= size).then_some(self.rest.start)?;
            self.rest.start += size;
            Some(address)
        })
    }
}

impl Context {
    /// A block that is in the pool already. Any thread may ask, since this does not call the driver.
    pub fn reuse(&'static self, place: Place, bytes: usize) -> Option<Block> {
        let (pool, size) = (&self.pools[place as usize], size_for(bytes)?);
        let address = pool.0.lock().unwrap().take(size)?;
        Some(Block { pool, address, size })
    }
}

fn size_for(bytes: usize) -> Option<usize> {
    bytes.max(SMALLEST).checked_next_power_of_two()
}

impl Current {
    /// A block of at least `bytes`. If the pool has none, this may wait for the device.
    pub fn allocate(&self, place: Place, bytes: usize) -> Result<Block> {
        self.drop_retired();
        if let Some(block) = self.context.reuse(place, bytes) {
            return Ok(block);
        }
        let size =
            size_for(bytes).ok_or_else(|| Error::new(format!("{bytes} bytes are too many")))?;
        let pool = &self.context.pools[place as usize];
        let address = match self.allocate_unpooled(place, size.max(SLAB)) {
            Err(error) if error.is_out_of_memory() && place == Place::Pinned => {
                self.trim(pool)?;
                self.allocate_unpooled(place, size.max(SLAB))
            }
            other => other,
        }?;
        if size < SLAB {
            pool.0.lock().unwrap().rest = address + size..address + SLAB;
        }
        Ok(Block { pool, address, size })
    }

    /// Frees the idle pinned blocks that are allocations of their own.
    fn trim(&self, pool: &Pool) -> Result<()> {
        let mut stock = pool.0.lock().unwrap();
        let large = stock.idle.iter_mut().skip(SLAB.ilog2() as usize);
        let blocks: Vec<_> = large.flat_map(std::mem::take).collect();
        drop(stock);
        // SAFETY: nobody uses an idle block.
        blocks
            .into_iter()
            .try_for_each(|address| unsafe { self.free_unpooled(Place::Pinned, address) })
    }

    /// The address of a new allocation of the driver's. This may wait for the device.
    pub fn allocate_unpooled(&self, kind: impl Into<Kind>, bytes: usize) -> Result<usize> {
        const ANY_STREAM: u32 = 1;
        let mut address = 0;
        // SAFETY: no conditions.
        unsafe {
            match kind.into() {
                Kind::Pinned => {
                    self.table().allocate_pinned(&mut address, bytes, PORTABLE_AND_MAPPED)
                }
                Kind::Managed => self.table().allocate_managed(&mut address, bytes, ANY_STREAM),
                Kind::Device => self.table().allocate_device(&mut address, bytes),
            }
        }
        .map(|()| address)
    }

    /// Frees such an allocation. This waits for the device.
    ///
    /// # Safety
    /// Nobody uses it afterwards.
    pub unsafe fn free_unpooled(&self, kind: impl Into<Kind>, address: usize) -> Result<()> {
        // SAFETY: by the contract.
        unsafe {
            match kind.into() {
                Kind::Pinned => self.table().free_pinned(address),
                Kind::Device | Kind::Managed => self.table().free_device(address),
            }
        }
    }

    /// Where streams and kernels see a word of the host's. Its page is pinned for good, which may
    /// wait for the device.
    ///
    /// # Safety
    /// The page stays mapped, to the same memory, until the process ends.
    pub unsafe fn reach(&self, word: &AtomicU64) -> Result<usize> {
        let (address, mut seen) = (word.as_ptr().addr(), 0);
        // SAFETY: by the contract.
        unsafe {
            if self.table().pinned_address(&mut seen, address, 0).is_err() {
                let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
                // Another thread may have been quicker.
                let pinned = self.table().pin(address - address % page, page, PORTABLE_AND_MAPPED);
                self.table()
                    .pinned_address(&mut seen, address, 0)
                    .or_else(|it| pinned.and(Err(it)))?;
            }
        }
        Ok(seen)
    }
}
