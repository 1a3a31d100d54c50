//! The bytes that an access selects in its target.

use std::mem::MaybeUninit;
use std::ops::Range;

use flint_datatype::Datatype;
use flint_os::memory;

use crate::Buffer;

/// What goes through the stack at a time, between two layouts with gaps.
pub(super) const STAGE: usize = 8 << 10;

/// Bytes that are placed from the start of a member's memory.
#[derive(Clone, Copy)]
pub(super) struct Area<'a> {
    /// Of the first byte of a run, or else of the items' base.
    pub offset: isize,
    /// The packed size.
    pub bytes: usize,
    /// The type of the items, unless they are one run.
    pub items: Option<&'a Datatype>,
}

/// An area in this process's address space.
#[derive(Clone, Copy)]
pub(super) struct Mapped<'a>(Area<'a>);

impl<'a> Area<'a> {
    /// `count` items at `offset`, unless that overflows.
    #[inline(always)]
    pub fn of(offset: isize, count: usize, datatype: &'a Datatype) -> Option<Self> {
        let bytes = datatype.packed_size(count).ok()?;
        Some(match datatype.dense_offset(count) {
            Some(start) => Self { offset: offset.checked_add(start)?, bytes, items: None },
            None => Self { offset, bytes, items: Some(datatype) },
        })
    }

    /// How many items there are, or bytes in a run.
    pub fn count(&self) -> usize {
        self.items.map_or(self.bytes, |datatype| self.bytes / datatype.size())
    }

    /// From the lowest byte to the end of the highest, unless that leaves the offsets from 0 up.
    #[inline(always)]
    pub fn span(&self) -> Option<Range<usize>> {
        let (start, len) = match self.items {
            None => (self.offset, self.bytes),
            Some(datatype) => self.span_of_items(datatype)?,
        };
        let start = usize::try_from(start).ok()?;
        Some(start..start.checked_add(len)?)
    }

    fn span_of_items(&self, datatype: &Datatype) -> Option<(isize, usize)> {
        let reach = datatype.extent().checked_mul(self.count() as isize - 1)?;
        let start = self.offset.checked_add(datatype.true_lower_bound())?;
        let len = (datatype.true_extent() as usize).checked_add(reach.unsigned_abs())?;
        Some((start.checked_add(reach.min(0))?, len))
    }

    #[inline(always)]
    pub fn lies_within(&self, size: usize) -> bool {
        self.span().is_some_and(|span| span.end <= size)
    }

    /// The gap-free stretches, in the order of the packed bytes. The area has a span.
    pub fn runs(self) -> impl Iterator<Item = Range<usize>> {
        let run = move |at: isize, len| {
            let start = self.offset.wrapping_add(at) as usize;
            start..start + len
        };
        let of_items = self.items.into_iter().flat_map(move |datatype| {
            let bases = (0..self.count()).map(|item| datatype.extent() * item as isize);
            bases.flat_map(move |base| {
                datatype.runs_from(0).map(move |(at, len)| run(base.wrapping_add(at), len))
            })
        });
        self.items.is_none().then(|| run(0, self.bytes)).into_iter().chain(of_items)
    }

    /// The area in memory that starts at `base`.
    ///
    /// # Safety
    /// Its bytes there are window memory for as long as the result, or a buffer from it, is in use.
    #[inline(always)]
    pub unsafe fn at(self, base: usize) -> Mapped<'a> {
        Mapped(Self { offset: self.offset.wrapping_add_unsigned(base), ..self })
    }
}

impl Mapped<'_> {
    #[inline(always)]
    fn base(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.0.offset as usize)
    }

    /// The address of `range` of the packed bytes, if they are one run.
    #[inline(always)]
    pub fn dense_address(&self, range: Range<usize>) -> Option<*mut u8> {
        assert!(range.start <= range.end && range.end <= self.0.bytes);
        self.0.items.is_none().then(|| self.base().wrapping_add(range.start))
    }

    /// The addresses of the stretches.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.runs()
    }

    #[inline(always)]
    pub fn buffer(&self) -> Buffer {
        // SAFETY: by `Area::at`. Accesses that conflict are the application's error.
        unsafe {
            match self.0.items {
                None => Buffer::contiguous(self.base(), self.0.bytes),
                Some(datatype) => Buffer::typed(self.base(), self.0.count(), datatype),
            }
        }
    }

    /// Fills `out` with the packed bytes from `skip` on.
    #[inline(always)]
    pub fn read(&self, skip: usize, out: &mut [MaybeUninit<u8>]) {
        assert!(skip <= self.0.bytes && out.len() <= self.0.bytes - skip);
        let (len, out) = (out.len(), out.as_mut_ptr().cast());
        // SAFETY: the range is inside the area, and `out` is exclusive, so apart from it.
        unsafe {
            match self.0.items {
                None => memory::copy(self.base().add(skip), out, len),
                Some(datatype) => datatype.pack(self.base(), skip, out, len),
            }
        }
    }

    /// Stores `input` as the packed bytes from `skip` on.
    #[inline(always)]
    pub fn write(&self, skip: usize, input: &[u8]) {
        assert!(skip <= self.0.bytes && input.len() <= self.0.bytes - skip);
        // SAFETY: the range is inside the area, which MPI keeps apart from an origin's buffer.
        unsafe {
            match self.0.items {
                None => memory::copy(input.as_ptr(), self.base().add(skip), input.len()),
                Some(datatype) => datatype.unpack(self.base(), skip, input.as_ptr(), input.len()),
            }
        }
    }

    /// Stores all of a host buffer, which is no longer than the area.
    #[inline(always)]
    pub fn store(&self, origin: &Buffer) {
        match dense_bytes(origin) {
            Some(bytes) => self.write(0, bytes),
            None => copy_with_gaps(origin, &self.buffer()),
        }
    }

    /// Copies all of the area to a host buffer that is no shorter.
    #[inline(always)]
    pub fn load(&self, origin: &Buffer) {
        // SAFETY: the buffer is this access's to write.
        match unsafe { dense_room(origin) } {
            Some(room) => self.read(0, &mut room[..self.0.bytes]),
            None => copy_with_gaps(&self.buffer(), origin),
        }
    }
}

/// The bytes of a buffer to read, if they are one run of host memory. There is at least one.
#[inline(always)]
pub(super) fn dense_bytes(buffer: &Buffer) -> Option<&[u8]> {
    // SAFETY: by the buffer's contract.
    Some(unsafe { std::slice::from_raw_parts(buffer.dense_address()?, buffer.bytes()) })
}

/// Likewise of a buffer to write.
///
/// # Safety
/// Nothing else uses the bytes meanwhile.
#[inline(always)]
#[allow(clippy::mut_from_ref, reason = "a buffer only points to its bytes")]
pub(super) unsafe fn dense_room(buffer: &Buffer) -> Option<&mut [MaybeUninit<u8>]> {
    // SAFETY: by the contract, and the buffer's.
    Some(unsafe { std::slice::from_raw_parts_mut(buffer.dense_address()?.cast(), buffer.bytes()) })
}

/// Has `fill` write all of `room`, and gives the bytes.
#[inline(always)]
pub(super) fn filled(
    room: &mut [MaybeUninit<u8>],
    fill: impl FnOnce(&mut [MaybeUninit<u8>]),
) -> &mut [u8] {
    fill(room);
    // SAFETY: every caller passes a `read`, which writes all of its argument.
    unsafe { room.assume_init_mut() }
}

/// Copies all of `from`.
#[inline(never)]
fn copy_with_gaps(from: &Buffer, to: &Buffer) {
    if let Some(bytes) = dense_bytes(from) {
        return to.write(0, bytes);
    }
    // SAFETY: the buffer is this access's to write.
    if let Some(room) = unsafe { dense_room(to) } {
        return from.read(0, &mut room[..from.bytes()]);
    }
    let mut stage = [MaybeUninit::uninit(); STAGE];
    for piece in pieces(from.bytes(), STAGE) {
        let room = &mut stage[..piece.len()];
        to.write(piece.start, filled(room, |room| from.read(piece.start, room)));
    }
}

/// `0..len` in ranges of at most `longest`.
#[inline]
pub(super) fn pieces(len: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = std::iter::successors(Some(0), move |start| Some(start + longest));
    starts.take_while(move |&start| start < len).map(move |start| start..len.min(start + longest))
}
