//! Arrays. The table gives the length of most; a body that knows the length calls `sized` itself.

use flint_core::Result;

use super::null_pointer;

/// An array of unknown length.
pub struct Array<T> {
    name: &'static str,
    first: *mut T,
}

/// The caller's array, in place. It is no Rust slice: it may be uninitialised or alias another.
pub struct Slice<T> {
    /// The parameter's name.
    pub name: &'static str,
    first: *mut T,
    len: usize,
}

impl<T: Copy> Array<T> {
    /// Checks nothing, since some arrays matter on some ranks only.
    #[inline(always)]
    pub fn new(name: &'static str, first: *mut T) -> Self {
        Self { name, first }
    }

    /// Whether the address is this sentinel, such as `A::STATUSES_IGNORE`.
    #[inline(always)]
    pub fn is(&self, sentinel: isize) -> bool {
        self.first.addr() as isize == sentinel
    }

    /// # Safety
    /// The array is null or has `len` elements until the call returns. An input is only read.
    #[inline(always)]
    pub unsafe fn sized(self, len: usize) -> Result<Slice<T>> {
        if self.first.is_null() && len > 0 {
            return Err(null_pointer(self.name));
        }
        Ok(Slice { name: self.name, first: self.first, len })
    }
}

impl<T: Copy> Slice<T> {
    /// The number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The address of an element.
    #[inline(always)]
    pub fn at(&self, index: usize) -> *mut T {
        assert!(index < self.len);
        self.first.wrapping_add(index)
    }

    /// Reads an element.
    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        // SAFETY: `at` checks the index against the length that `sized` vouches for.
        unsafe { self.at(index).read_unaligned() }
    }

    /// Writes an element.
    #[inline(always)]
    pub fn set(&self, index: usize, value: T) {
        // SAFETY: as in `get`.
        unsafe { self.at(index).write_unaligned(value) }
    }

    /// Reads the elements in order.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.len).map(|index| self.get(index))
    }
}

/// An input array of `int`, or of 64-bit integers in a `_c` twin.
pub enum Numbers {
    /// `int`.
    Narrow(Array<i32>),
    /// `MPI_Count` or `MPI_Aint`.
    Large(Array<i64>),
}

impl From<Array<i64>> for Numbers {
    fn from(array: Array<i64>) -> Self {
        Self::Large(array)
    }
}

impl Numbers {
    /// As [`Array::new`].
    pub fn new(name: &'static str, first: *mut i32) -> Self {
        Self::Narrow(Array::new(name, first))
    }

    /// As [`Array::new`].
    pub fn large(name: &'static str, first: *mut i64) -> Self {
        Self::Large(Array::new(name, first))
    }

    /// Copies the numbers.
    ///
    /// # Safety
    /// As for [`Array::sized`].
    pub unsafe fn sized(self, len: usize) -> Result<Vec<i64>> {
        // SAFETY: the same contract.
        unsafe {
            Ok(match self {
                Self::Narrow(array) => array.sized(len)?.iter().map(i64::from).collect(),
                Self::Large(array) => array.sized(len)?.iter().collect(),
            })
        }
    }
}
