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

mod array;
mod bounds;
mod construct;
mod copy;
mod course;
mod description;
mod error;
mod external;
mod fortran;
mod join;
mod map;
mod patches;
mod predefined;
mod program;
mod recipe;
mod rows;
mod runs;
mod shared;
mod signature;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use array::{Axis, Deal, Distribution, Order, Subarray};
pub use course::Course;
pub use error::Error;
pub use fortran::{Class, Kind};
pub use patches::Patch;
pub use predefined::Predefined;
pub use recipe::{Form, Layout, Recipe, Unit};
pub use rows::{gather_rows, scatter_rows};

/// How deep indexed, struct and distributed types with gaps may nest. Copying recurses that far.
pub const MAX_DEPTH: usize = 1000;

/// Recipes that nest no deeper than this are freed by recursion, which needs no list.
const SHALLOW: u8 = 16;

#[inline]
fn checked_size(size: Option<usize>) -> Result<usize, Error> {
    size.filter(|&size| size <= isize::MAX as usize).ok_or(Error::Overflow)
}

/// A shared, immutable type map. Clones are the same type.
#[derive(Clone)]
pub struct Datatype(shared::Shared<Inner>);

/// Leaves out the recipe, which may nest without limit.
impl std::fmt::Debug for Datatype {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Inner { lower_bound, extent, .. } = *self.0;
        write!(f, "Datatype of {} bytes, from {lower_bound} with extent {extent}", self.size())
    }
}

struct Inner {
    map: map::Map,
    /// How many consecutive items form one run: none, one or any number.
    dense_items: usize,
    /// Whether an item is one run that sets its bounds, as a basic type is.
    is_solid: bool,
    lower_bound: isize,
    extent: isize,
    true_lower_bound: isize,
    true_extent: isize,
    /// Publishes no data, so relaxed accesses suffice.
    committed: AtomicBool,
    /// How deep the recipe nests, up to 255.
    height: u8,
    form: Form,
    recipe: Recipe,
    name: Mutex<Option<Box<[u8]>>>,
}

impl Drop for Inner {
    fn drop(&mut self) {
        if self.height <= SHALLOW {
            return;
        }
        let mut parts = Vec::new();
        self.recipe.take_types(&mut parts);
        while let Some(part) = parts.pop() {
            if let Some(mut inner) = part.0.into_inner() {
                inner.recipe.take_types(&mut parts);
            }
        }
    }
}

impl Datatype {
    /// Whether both are clones of one type.
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(&*self.0, &*other.0)
    }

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
        self.0.map.align.into()
    }

    /// Which predefined type this is, unless it is derived.
    #[inline]
    pub fn as_predefined(&self) -> Option<Predefined> {
        if let Recipe::Named(kind) = self.0.recipe { Some(kind) } else { None }
    }

    /// The predefined type of all the data, unless there are several or none.
    #[inline]
    pub fn element(&self) -> Option<Predefined> {
        self.0.map.signature.uniform
    }

    /// The bytes of data in `count` items.
    #[inline]
    pub fn packed_size(&self, count: usize) -> Result<usize, Error> {
        checked_size(count.checked_mul(self.size()))
    }

    /// The constructor and its arguments.
    #[inline]
    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// The form of the constructor.
    pub fn form(&self) -> Form {
        self.0.form
    }

    /// The name that was set, or else a predefined type's own, or else nothing.
    pub fn name(&self) -> Box<[u8]> {
        let own = || self.as_predefined().map_or("", Predefined::name).as_bytes().into();
        self.0.name.lock().unwrap().clone().unwrap_or_else(own)
    }

    /// Names the type.
    pub fn set_name(&self, name: &[u8]) {
        *self.0.name.lock().unwrap() = Some(name.into());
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
