//! What can be a buffer, and the raw form in which calls hold one.

use std::ptr::{NonNull, slice_from_raw_parts};
use std::rc::Rc;
use std::sync::Arc;

use flint_core::Buffer;

use crate::plain::{datatype_of, invalid_value, item_bytes};
use crate::strided::Shape;
use crate::{Plain, Result, Single};

/// Items that a call can read.
///
/// | buffer | items |
/// | --- | --- |
/// | `&T`, `&mut T` | the [one value](Single) |
/// | `&[T]`, `&mut [T]`, and references to an array, a `Vec` or a boxed slice | the elements |
/// | `Vec<T>`, `Box<[T]>`, `Arc<[T]>` | the same, for [calls that own their buffers](crate::Comm::start) |
/// | `&str`, `String` | the bytes |
/// | [`Strided`](crate::Strided), [`StridedMut`](crate::StridedMut) | some elements of a slice |
/// | views of, and references to, an `ndarray` array | the elements, last index fastest |
/// | cudarc's `CudaSlice`, its views, and references to them | the elements, on a device: see the module `gpu` |
///
/// Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a buffer",
    note = "pass a reference to a `Plain` value, a slice or a `Vec`"
)]
pub trait Data: Send {
    /// The type of the items.
    type Item: Plain;

    /// Where the items are in host memory. They stay there when `self` moves, and nothing changes them.
    #[doc(hidden)]
    fn span(&self, shapes: &mut Shapes) -> Result<Span<Self::Item>>;

    /// Like `span`, for a call that takes a device's memory too.
    #[doc(hidden)]
    #[inline(always)]
    fn locate(&self, shapes: &mut Shapes) -> Result<Span<Self::Item>> {
        self.span(shapes)
    }
}

/// Items that a call can overwrite: the mutable or owned kinds of [`Data`], but for text and `Arc`.
///
/// A call never changes a buffer's length.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a buffer that can be written",
    note = "pass `&mut` to a `Plain` value, a slice or a `Vec`"
)]
pub trait DataMut: Data {
    /// Like `span`, and nothing else can reach the items.
    #[doc(hidden)]
    fn span_mut(&mut self, shapes: &mut Shapes) -> Result<Span<Self::Item>>;

    /// Likewise for `locate`. Items on a device need no mending.
    #[doc(hidden)]
    #[inline(always)]
    fn locate_mut(&mut self, shapes: &mut Shapes) -> Result<Span<Self::Item>> {
        self.span_mut(shapes)
    }
}

/// Holds the shapes that are made for one call.
#[derive(Default)]
#[allow(dead_code, reason = "only optional features make any")]
pub struct Shapes {
    pub(crate) of_arrays: Vec<Arc<Shape>>,
    /// Not boxes, which could not move while spans point into them.
    pub(crate) on_device: Vec<Rc<Buffer>>,
}

/// Where a buffer's items are. It borrows nothing, and has nothing to drop.
#[derive(Clone, Copy)]
pub struct Span<T> {
    pub(crate) first: *mut T,
    pub(crate) len: usize,
    /// Absent when the items follow each other. The buffer holds it, or else the call's [`Shapes`].
    pub(crate) shape: Option<NonNull<Shape>>,
    /// Core's form of all the items, if they are on a device. The call's [`Shapes`] hold it.
    pub(crate) on_device: Option<NonNull<Buffer>>,
}

// SAFETY: it is only an address; each use of that is unsafe.
unsafe impl<T: Plain> Send for Span<T> {}
// SAFETY: likewise.
unsafe impl<T: Plain> Sync for Span<T> {}

impl<T: Plain> Span<T> {
    #[inline(always)]
    pub(crate) fn of(items: *const [T]) -> Self {
        Self { first: items.cast_mut().cast(), len: items.len(), shape: None, on_device: None }
    }

    /// # Safety
    /// As for [`Buffer::contiguous`], of the items, and what this points to is alive. Whoever lets
    /// core write them then runs a [`mender`](Self::mender) before the program sees them.
    #[inline(always)]
    pub(crate) unsafe fn buffer(&self) -> Buffer {
        let (first, bytes) = (self.first.cast(), item_bytes::<T>());
        // SAFETY: by the contract. The datatypes select the items' fields, and never padding.
        unsafe {
            if let Some(buffer) = self.on_device.filter(|_| cfg!(feature = "cudarc")) {
                return buffer.as_ref().clone();
            }
            match &self.shape {
                Some(shape) => Buffer::typed(first, 1, shape.as_ref().datatype()),
                None if bytes == size_of::<T>() => Buffer::contiguous(first, self.len * bytes),
                None => Buffer::typed(first, self.len, datatype_of::<T>()),
            }
        }
    }

    /// Gives a function that makes the items valid, at least those in the first so many bytes, and
    /// fails if they were not.
    ///
    /// # Safety
    /// The shape is alive now. When the function runs, the items are initialised and writable, and
    /// nobody else uses them.
    pub(crate) unsafe fn mender(self) -> impl Fn(usize) -> Result<()> + Send + Sync {
        // SAFETY: by the contract.
        let shape = self.shape.map(|shape| unsafe { shape.as_ref() }.clone());
        move |bytes| {
            let (Self { first, len, .. }, mut is_valid) = ({ self }, true);
            // SAFETY: by the contract, since each offset is an item's.
            let mut mend = |offset| is_valid &= unsafe { T::mend(first.offset(offset).cast()) };
            match &shape {
                Some(shape) => shape.for_each_offset(&mut mend),
                None => (0..len.min(bytes.div_ceil(item_bytes::<T>())) as isize).for_each(mend),
            }
            if is_valid { Ok(()) } else { Err(invalid_value::<T>()) }
        }
    }
}

macro_rules! readable {
    ($($buffer:ty $(where $len:ident)?),*) => {$(
        impl<T: Plain $(, const $len: usize)?> Data for $buffer {
            type Item = T;

            #[inline(always)]
            fn span(&self, _: &mut Shapes) -> Result<Span<T>> {
                Ok(Span::of(&self[..]))
            }
        }
    )*};
}

macro_rules! writable {
    ($($buffer:ty $(where $len:ident)?),*) => {$(
        readable!($buffer $(where $len)?);

        impl<T: Plain $(, const $len: usize)?> DataMut for $buffer {
            #[inline(always)]
            fn span_mut(&mut self, _: &mut Shapes) -> Result<Span<T>> {
                Ok(Span::of(&raw mut self[..]))
            }
        }
    )*};
}

macro_rules! text {
    ($($buffer:ty),*) => {$(
        impl Data for $buffer {
            type Item = u8;

            #[inline(always)]
            fn span(&self, _: &mut Shapes) -> Result<Span<u8>> {
                Ok(Span::of(self.as_bytes()))
            }
        }
    )*};
}

readable!(&[T], &[T; N] where N, &Vec<T>, &Box<[T]>, Arc<[T]>);
writable!(&mut [T], &mut [T; N] where N, &mut Vec<T>, &mut Box<[T]>, Box<[T]>);
text!(&str, &String, String);

/// These spans come from the vector's own pointer, so a channel's stay valid when the program
/// borrows the items between its starts.
impl<T: Plain> Data for Vec<T> {
    type Item = T;

    #[inline(always)]
    fn span(&self, _: &mut Shapes) -> Result<Span<T>> {
        Ok(Span::of(slice_from_raw_parts(self.as_ptr(), self.len())))
    }
}

impl<T: Plain> DataMut for Vec<T> {
    #[inline(always)]
    fn span_mut(&mut self, _: &mut Shapes) -> Result<Span<T>> {
        Ok(Span::of(slice_from_raw_parts(self.as_mut_ptr(), self.len())))
    }
}

impl<T: Single> Data for &T {
    type Item = T;

    #[inline(always)]
    fn span(&self, _: &mut Shapes) -> Result<Span<T>> {
        Ok(Span::of(std::slice::from_ref(*self)))
    }
}

impl<T: Single> Data for &mut T {
    type Item = T;

    #[inline(always)]
    fn span(&self, _: &mut Shapes) -> Result<Span<T>> {
        Ok(Span::of(std::slice::from_ref(&**self)))
    }
}

impl<T: Single> DataMut for &mut T {
    #[inline(always)]
    fn span_mut(&mut self, _: &mut Shapes) -> Result<Span<T>> {
        Ok(Span::of(slice_from_raw_parts(&raw mut **self, 1)))
    }
}

/// Stands for a call's input where that is in its output buffer, like `MPI_IN_PLACE`.
///
/// ```
/// use flintmpi::{InPlace, op::Sum};
///
/// flintmpi::launch(2, |world| {
///     let mut totals = [1.0, 10.0];
///     world.all_reduce(InPlace, &mut totals, Sum)?;
///     assert_eq!(totals, [2.0, 20.0]);
///     Ok(())
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct InPlace;

/// [`Data`] with items of type `T`, or [`InPlace`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a buffer of `{T}`",
    note = "the input is `InPlace`, or a buffer with the items of the output"
)]
pub trait Input<T>: Send {
    #[doc(hidden)]
    fn input(&self, shapes: &mut Shapes) -> Result<Option<Span<T>>>;
}

impl<D: Data> Input<D::Item> for D {
    #[inline(always)]
    fn input(&self, shapes: &mut Shapes) -> Result<Option<Span<D::Item>>> {
        self.locate(shapes).map(Some)
    }
}

impl<T> Input<T> for InPlace {
    #[inline(always)]
    fn input(&self, _: &mut Shapes) -> Result<Option<Span<T>>> {
        Ok(None)
    }
}
