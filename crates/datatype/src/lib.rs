//! MPI type maps and the copy programs compiled from them.
//!
//! A constructor compiles its type from the programs of its arguments, so a regular type takes
//! constant memory and [`Datatype::commit`] has nothing left to compute. The *packed stream* of a
//! buffer is the data of its consecutive items in type-map order, with no gaps.
//!
//! ```
//! use flint_datatype::{Datatype, Predefined};
//!
//! let column = Datatype::predefined(Predefined::Byte).vector(3, 1, 2)?;
//! let (matrix, mut packed) = ([1u8, 2, 3, 4, 5, 6], [0u8; 3]);
//! // SAFETY: one column lies within `matrix` and fills `packed`.
//! unsafe { column.pack(matrix.as_ptr(), 0, packed.as_mut_ptr(), 3) };
//! assert_eq!(packed, [1, 3, 5]);
//! # Ok::<(), flint_datatype::Error>(())
//! ```

mod bounds;
mod construct;
mod copy;
mod predefined;
mod program;
mod runs;
mod signature;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use predefined::Predefined;

/// How deep constructors may nest. Copying and freeing recurse that far.
pub const MAX_DEPTH: usize = 1000;

/// Why a type cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// A size, bound or extent does not fit in an `isize`.
    Overflow,
    /// Constructors nest deeper than [`MAX_DEPTH`].
    TooDeep,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => f.write_str("the size or extent does not fit in 63 bits"),
            Self::TooDeep => write!(f, "datatypes nest more than {MAX_DEPTH} deep"),
        }
    }
}

impl std::error::Error for Error {}

#[inline]
fn checked_size(size: Option<usize>) -> Result<usize, Error> {
    size.filter(|&size| size <= isize::MAX as usize).ok_or(Error::Overflow)
}

/// A shared, immutable type map. Clones are the same type.
#[derive(Clone, Debug)]
pub struct Datatype(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    map: construct::Map,
    /// How many consecutive items form one run: none, one or any number.
    dense_items: usize,
    lower_bound: isize,
    extent: isize,
    true_lower_bound: isize,
    true_extent: isize,
    predefined: Option<Predefined>,
    /// Publishes no data, so relaxed accesses suffice.
    committed: AtomicBool,
}

impl Datatype {
    /// Bytes of data in one item.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.map.program.size
    }

    /// The distance from one item to the next, which may be negative.
    #[inline]
    pub fn extent(&self) -> isize {
        self.0.extent
    }

    /// The lower bound.
    pub fn lower_bound(&self) -> isize {
        self.0.lower_bound
    }

    /// The offset of the lowest byte of data.
    pub fn true_lower_bound(&self) -> isize {
        self.0.true_lower_bound
    }

    /// The distance from the lowest byte of data to just past the highest.
    pub fn true_extent(&self) -> isize {
        self.0.true_extent
    }

    /// The strictest alignment among the type's elements.
    pub fn align(&self) -> usize {
        self.0.map.align
    }

    /// Which predefined type this is, unless it is derived.
    #[inline]
    pub fn as_predefined(&self) -> Option<Predefined> {
        self.0.predefined
    }

    /// The predefined type of all the data, unless there are several or none.
    #[inline]
    pub fn element(&self) -> Option<Predefined> {
        self.0.map.signature.uniform
    }

    /// The basic elements in the first `bytes` of a packed stream, unless that ends inside one.
    pub fn elements_in(&self, bytes: usize) -> Option<usize> {
        self.0.map.signature.elements_in(bytes)
    }

    /// Allows the type in communication.
    pub fn commit(&self) {
        self.0.committed.store(true, Relaxed);
    }

    /// Whether the type is allowed in communication.
    #[inline]
    pub fn is_committed(&self) -> bool {
        self.0.committed.load(Relaxed)
    }

    /// If `count` items are one gap-free run in type-map order, its offset from the base address.
    #[inline]
    pub fn dense_offset(&self, count: usize) -> Option<isize> {
        (count <= self.0.dense_items).then_some(self.0.map.program.offset)
    }

    /// Copies bytes `offset..offset + len` of the packed stream of the items at `base` to `out`.
    ///
    /// # Safety
    /// The bytes that the range selects are readable, and `out` is writable for `len` bytes and
    /// does not overlap them. `base` itself may be null.
    #[inline]
    pub unsafe fn pack(&self, base: *const u8, offset: usize, out: *mut u8, len: usize) {
        // SAFETY: the caller's promise; packing only reads through `base`.
        unsafe { self.copy::<true>(base.cast_mut(), offset, out, len) }
    }

    /// Copies `input` to bytes `offset..offset + len` of the packed stream of the items at `base`.
    ///
    /// # Safety
    /// The bytes that the range selects are writable, and `input` is readable for `len` bytes and
    /// does not overlap them. `base` itself may be null.
    #[inline]
    pub unsafe fn unpack(&self, base: *mut u8, offset: usize, input: *const u8, len: usize) {
        // SAFETY: the caller's promise; unpacking only reads through `input`.
        unsafe { self.copy::<false>(base, offset, input.cast_mut(), len) }
    }

    unsafe fn copy<const PACK: bool>(
        &self,
        base: *mut u8,
        skip: usize,
        stream: *mut u8,
        len: usize,
    ) {
        if len == 0 {
            return;
        }
        let item = &self.0.map.program;
        // SAFETY: the callers' contracts are the `copy` module's. A range that is not empty selects
        // data, so the item is not empty.
        unsafe {
            match self.dense_offset(usize::MAX) {
                Some(at) => {
                    copy::run::<PACK>(base.wrapping_offset(at).wrapping_add(skip), stream, len)
                }
                None => copy::strided::<PACK>(item, self.extent(), base, skip, stream, len),
            }
        }
    }
}
