//! The application's memory, seen as a stream of packed bytes.

mod layout;

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::Arc;

use flint_datatype::Datatype;
use flint_gpu::Items;
use flint_os::memory::{self, Store};

use self::layout::{Layout, Lent, View};
use crate::device::DeviceData;

/// Where a buffer lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryKind {
    /// Memory that the CPU reads and writes.
    Host,
    /// Device or managed memory, which Flint reaches only through the GPU's driver.
    Device,
}

/// Data to send, or room to receive into. Making one is the unsafe step; using it is safe.
#[derive(Clone)]
pub struct Buffer {
    address: *mut u8,
    bytes: usize,
    /// Absent when the bytes are one run of host memory that starts at `address`.
    layout: Option<Layout>,
}

// SAFETY: the constructors' contract holds whichever thread does the copying.
unsafe impl Send for Buffer {}

impl Buffer {
    /// No bytes.
    pub const EMPTY: Self = Self { address: std::ptr::null_mut(), bytes: 0, layout: None };

    /// One run of bytes.
    ///
    /// # Safety
    /// While any operation on this buffer or a clone is active, the bytes stay valid and nobody
    /// else writes them. For a receive they are writable, and nobody else reads them either.
    #[inline(always)]
    pub unsafe fn contiguous(address: *const u8, bytes: usize) -> Self {
        Self { address: address.cast_mut(), bytes, layout: None }
    }

    /// `count` items of a datatype.
    ///
    /// # Safety
    /// As for [`contiguous`](Self::contiguous), of the bytes that the type selects. Their number
    /// fits a `usize`.
    #[inline]
    pub unsafe fn typed(address: *const u8, count: usize, datatype: &Datatype) -> Self {
        let (offset, layout) = match datatype.dense_offset(count) {
            Some(offset) => (offset, None),
            None => (0, Some(Layout::typed(datatype.clone()))),
        };
        let address = address.wrapping_offset(offset).cast_mut();
        Self { address, bytes: count * datatype.size(), layout }
    }

    /// The packed size.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Where the buffer lies.
    pub fn kind(&self) -> MemoryKind {
        if self.is_on_device() { MemoryKind::Device } else { MemoryKind::Host }
    }

    /// The same buffer, after asking where it lies. The constructors take it for the host's.
    #[inline(always)]
    pub fn located(self) -> crate::Result<Self> {
        if !flint_gpu::may_be_loaded() {
            return Ok(self);
        }
        let Self { address, bytes, layout } = self;
        Ok(Self { address, bytes, layout: locate(address, bytes, layout)? })
    }

    /// The context that reaches a device buffer.
    pub fn gpu_context(&self) -> Option<&'static flint_gpu::Context> {
        self.device().map(|data| data.context)
    }

    /// The address of a device buffer's bytes, if they are one run.
    pub fn dense_device_address(&self) -> Option<usize> {
        self.device().filter(|data| data.items.layout.is_none()).map(|data| data.items.address)
    }

    #[inline(always)]
    pub(crate) fn is_on_device(&self) -> bool {
        self.layout.as_ref().is_some_and(Layout::is_device)
    }

    #[inline(always)]
    pub(crate) fn device(&self) -> Option<&DeviceData> {
        if let View::Device(data) = self.layout.as_ref()?.view() { Some(data) } else { None }
    }

    pub(crate) fn shared_device(&self) -> Option<Arc<DeviceData>> {
        self.layout.as_ref()?.shared_device()
    }

    /// Like a clone, but with the same transit.
    pub(crate) fn share(&self) -> Self {
        let shared = |data| Self { layout: Some(Layout::device(data)), ..*self };
        self.shared_device().map_or_else(|| self.clone(), shared)
    }

    pub(crate) fn of_device(data: DeviceData, bytes: usize) -> Self {
        Self { address: std::ptr::null_mut(), bytes, layout: Some(Layout::device(data.into())) }
    }

    /// Whether all the bytes can be read now. Those of a device must have been fetched.
    #[inline(always)]
    pub(crate) fn is_readable(&self) -> bool {
        !self.is_on_device() || self.is_fetched()
    }

    #[cold]
    fn is_fetched(&self) -> bool {
        self.device().is_some_and(|data| data.transit().readable_end(0) >= self.bytes)
    }

    /// A buffer to send that is readable. This may wait for a device, so no lane may be locked.
    pub(crate) fn readable(&self) -> crate::Result<Self> {
        match self.device() {
            Some(data) => Ok(Self::of_device(data.snapshot(self.bytes)?, self.bytes)),
            None => Ok(self.clone()),
        }
    }

    /// The datatype of host memory that has gaps.
    #[inline(always)]
    fn datatype(&self) -> Option<&Datatype> {
        if let View::Typed(datatype) = self.layout.as_ref()?.view() { Some(datatype) } else { None }
    }

    /// The address of the bytes, if they are one run of host memory.
    #[inline(always)]
    pub(crate) fn dense_address(&self) -> Option<*mut u8> {
        self.layout.is_none().then_some(self.address)
    }

    /// `len` packed bytes from `offset` on, if that is the start of an item of a type with gaps.
    pub(crate) fn items_from(&self, offset: usize, len: usize) -> Option<Self> {
        assert!(offset <= self.bytes && len <= self.bytes - offset);
        let layout = self.datatype().filter(|layout| offset.is_multiple_of(layout.size()))?;
        let distance = layout.extent().wrapping_mul((offset / layout.size()) as isize);
        Some(Self { address: self.address.wrapping_offset(distance), bytes: len, ..self.clone() })
    }

    /// After this, reading and writing allocate nothing.
    pub(crate) fn prepare_copies(&self) {
        self.datatype().into_iter().for_each(Datatype::prepare_copies);
    }

    /// Whether each cache line holds only a few of the bytes.
    #[inline(always)]
    pub(crate) fn is_sparse(&self) -> bool {
        self.datatype().is_some_and(Datatype::is_sparse)
    }

    /// The bytes of a buffer to send, if they are one run of at most `limit`.
    #[inline(always)]
    pub(crate) fn short(&self, limit: usize) -> Option<Short<'_>> {
        let address = self.dense_address().filter(|_| self.bytes <= limit)?;
        Some(Short { address, bytes: self.bytes, buffer: PhantomData })
    }

    /// Fills `out` with the packed bytes from `offset` on.
    #[inline(always)]
    pub(crate) fn read(&self, offset: usize, out: &mut [MaybeUninit<u8>]) {
        self.read_as(Store::Cached, offset, out);
    }

    /// Fills `out` with the packed bytes from `offset` on. Those of a device must have been fetched.
    #[inline(always)]
    pub fn read_over(&self, offset: usize, out: &mut [u8]) {
        // SAFETY: as in shared memory, the bytes that a send selects count as initialised.
        self.read(offset, unsafe { &mut *(std::ptr::from_mut(out) as *mut [MaybeUninit<u8>]) });
    }

    /// Like [`read`](Self::read), with a hint on how to write `out`.
    #[inline(always)]
    pub(crate) fn read_as(&self, store: Store, offset: usize, out: &mut [MaybeUninit<u8>]) {
        assert!(offset <= self.bytes && out.len() <= self.bytes - offset);
        let (len, out) = (out.len(), out.as_mut_ptr().cast());
        // SAFETY: the range is inside the buffer, and `out` is exclusive, so apart from it.
        unsafe {
            match &self.layout {
                None => memory::copy_as(store, self.address.wrapping_add(offset), out, len),
                Some(layout) => pack((self.address, layout.lend()), offset, out, len),
            }
        }
    }

    /// Stores `input` as the packed bytes from `offset` on. What lies beyond the buffer is dropped.
    #[inline(always)]
    pub(crate) fn write(&self, offset: usize, input: &[u8]) {
        self.write_as(Store::Cached, offset, input);
    }

    /// Like [`write`](Self::write), with a hint on how to write the buffer.
    #[inline(always)]
    pub(crate) fn write_as(&self, store: Store, offset: usize, input: &[u8]) {
        let len = input.len().min(self.bytes.saturating_sub(offset));
        // SAFETY: the range is inside the buffer, which is the receive's alone, so apart from `input`.
        unsafe {
            match &self.layout {
                None => {
                    memory::copy_as(store, input.as_ptr(), self.address.wrapping_add(offset), len)
                }
                Some(layout) => {
                    unpack((self.address, layout.lend()), self.bytes, offset, &input[..len])
                }
            }
        }
    }

    /// Like [`write`](Self::write) for `len` bytes that `fill` produces, in place where it can.
    ///
    /// # Safety
    /// When `fill` succeeds it has initialised its whole argument.
    pub(crate) unsafe fn write_with<E>(
        &self,
        offset: usize,
        len: usize,
        fill: impl FnOnce(&mut [MaybeUninit<u8>]) -> Result<(), E>,
    ) -> Result<(), E> {
        let len = len.min(self.bytes.saturating_sub(offset));
        match self.dense_address() {
            _ if len == 0 => Ok(()),
            Some(address) => {
                // SAFETY: the range is inside the buffer, which is the receive's alone.
                fill(unsafe { std::slice::from_raw_parts_mut(address.add(offset).cast(), len) })
            }
            None => {
                let mut staged = Box::new_uninit_slice(len);
                fill(&mut staged)?;
                // SAFETY: by the contract.
                self.write(offset, &unsafe { staged.assume_init() });
                Ok(())
            }
        }
    }
}

/// # Safety
/// The range is inside the buffer, and `out` is writable and apart from it.
#[inline(never)]
unsafe fn pack((address, layout): (*mut u8, Lent<'_>), offset: usize, out: *mut u8, len: usize) {
    // SAFETY: by the contract.
    unsafe {
        match layout.view() {
            View::Typed(datatype) => datatype.pack(address, offset, out, len),
            View::Device(data) => data.transit().read(offset, out, len),
        }
    }
}

/// # Safety
/// The range is inside the buffer, which has `bytes`, and `input` is apart from it.
#[inline(never)]
unsafe fn unpack(
    (address, layout): (*mut u8, Lent<'_>),
    bytes: usize,
    offset: usize,
    input: &[u8],
) {
    match layout.view() {
        // SAFETY: by the contract.
        View::Typed(datatype) => unsafe {
            datatype.unpack(address, offset, input.as_ptr(), input.len())
        },
        View::Device(data) => data.transit().write(data.context, bytes, offset, input),
    }
}

/// The layout of a buffer, given that of its bytes. They all lie where the first item's lowest does.
#[cold]
#[inline(never)]
fn locate(address: *mut u8, bytes: usize, layout: Option<Layout>) -> crate::Result<Option<Layout>> {
    let buffer = Buffer { address, bytes, layout };
    let (address, datatype) = (address.expose_provenance(), buffer.datatype());
    let lowest = address.wrapping_add_signed(datatype.map_or(0, Datatype::true_lower_bound));
    let is_unknown = bytes > 0 && !buffer.is_on_device();
    let Some(place) = is_unknown.then(|| DeviceData::allocation_at(lowest)).flatten() else {
        return Ok(buffer.layout);
    };
    let data = DeviceData::new(place, Items { address, layout: datatype.cloned() })?;
    Ok(Some(Layout::device(data.into())))
}

/// A short, dense buffer. It fits in two registers.
#[derive(Clone, Copy)]
pub(crate) struct Short<'a> {
    address: *const u8,
    bytes: usize,
    buffer: PhantomData<&'a Buffer>,
}

impl Short<'_> {
    #[inline(always)]
    pub fn bytes(self) -> usize {
        self.bytes
    }

    #[inline(always)]
    pub fn read(self, out: &mut [MaybeUninit<u8>]) {
        // SAFETY: these are the buffer's bytes, and the slice is exclusive, so apart from them.
        unsafe { memory::copy(self.address, out[..self.bytes].as_mut_ptr().cast(), self.bytes) }
    }
}

/// A private copy of a buffer's packed bytes.
pub(crate) struct Snapshot(Vec<MaybeUninit<u8>>);

impl Snapshot {
    pub fn of(buffer: &Buffer) -> crate::Result<Self> {
        let mut bytes = crate::room_for(buffer.bytes, "a copy")?;
        bytes.resize(buffer.bytes, MaybeUninit::uninit());
        buffer.read(0, &mut bytes);
        Ok(Self(bytes))
    }

    /// # Safety
    /// The result is only sent, and the snapshot outlives that send. It may move meanwhile.
    pub unsafe fn buffer(&self) -> Buffer {
        // SAFETY: by the contract.
        unsafe { Buffer::contiguous(self.0.as_ptr().cast(), self.0.len()) }
    }
}
