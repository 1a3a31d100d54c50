//! The application's memory, seen as a stream of packed bytes.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use flint_datatype::Datatype;
use flint_os::memory::{self, Store};

/// Where a buffer lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryKind {
    /// Memory that the CPU reads and writes.
    Host,
}

/// Data to send, or room to receive into. Making one is the unsafe step; using it is safe.
#[derive(Clone)]
pub struct Buffer {
    address: *mut u8,
    bytes: usize,
    /// Absent when the bytes are one run that starts at `address`.
    layout: Option<Datatype>,
    kind: MemoryKind,
}

// SAFETY: the constructors' contract holds whichever thread does the copying.
unsafe impl Send for Buffer {}

impl Buffer {
    /// No bytes.
    pub const EMPTY: Self =
        Self { address: std::ptr::null_mut(), bytes: 0, layout: None, kind: MemoryKind::Host };

    /// One run of bytes.
    ///
    /// # Safety
    /// While any operation on this buffer or a clone is active, the bytes stay valid and nobody
    /// else writes them. For a receive they are writable, and nobody else reads them either.
    #[inline(always)]
    pub unsafe fn contiguous(address: *const u8, bytes: usize) -> Self {
        Self { address: address.cast_mut(), bytes, layout: None, kind: MemoryKind::Host }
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
            None => (0, Some(datatype.clone())),
        };
        let address = address.wrapping_offset(offset).cast_mut();
        Self { address, bytes: count * datatype.size(), layout, kind: MemoryKind::Host }
    }

    /// The packed size.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Where the buffer lies.
    pub fn kind(&self) -> MemoryKind {
        self.kind
    }

    /// The address of the bytes, if they are one run.
    #[inline(always)]
    pub(crate) fn dense_address(&self) -> Option<*mut u8> {
        self.layout.is_none().then_some(self.address)
    }

    /// `len` packed bytes from `offset` on, if that is the start of an item of a type with gaps.
    pub(crate) fn items_from(&self, offset: usize, len: usize) -> Option<Self> {
        assert!(offset <= self.bytes && len <= self.bytes - offset);
        let layout = self.layout.as_ref().filter(|layout| offset.is_multiple_of(layout.size()))?;
        let distance = layout.extent().wrapping_mul((offset / layout.size()) as isize);
        Some(Self { address: self.address.wrapping_offset(distance), bytes: len, ..self.clone() })
    }

    /// After this, reading and writing allocate nothing.
    pub(crate) fn prepare_copies(&self) {
        self.layout.iter().for_each(Datatype::prepare_copies);
    }

    /// Whether each cache line holds only a few of the bytes.
    #[inline(always)]
    pub(crate) fn is_sparse(&self) -> bool {
        self.layout.as_ref().is_some_and(Datatype::is_sparse)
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

    /// Like [`read`](Self::read), over bytes that have a value.
    #[inline(always)]
    pub(crate) fn read_over(&self, offset: usize, out: &mut [u8]) {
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
                Some(layout) => layout.pack(self.address, offset, out, len),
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
                Some(layout) if len > 0 => layout.unpack(self.address, offset, input.as_ptr(), len),
                Some(_) => {}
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
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(buffer.bytes).map_err(|_| {
            let message = format!("no memory for a copy of {} bytes", buffer.bytes);
            crate::Error::new(crate::ErrorClass::NoMem, message)
        })?;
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
