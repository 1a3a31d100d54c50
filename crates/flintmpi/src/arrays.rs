//! `ndarray`'s arrays and views as buffers.
#![forbid(unsafe_code)]

use ndarray::{Array, ArrayRef, ArrayView, ArrayViewMut, Dimension};

use crate::data::{Shapes, Span};
use crate::strided::Selection;
use crate::{Data, DataMut, Plain, Result};

#[inline]
fn span<T: Plain, D: Dimension>(
    first: *mut T,
    array: &ArrayRef<T, D>,
    shapes: &mut Shapes,
) -> Result<Span<T>> {
    if array.is_standard_layout() {
        return Ok(Span::of(std::ptr::slice_from_raw_parts(first, array.len())));
    }
    let Selection { span, shape } = Selection::along(
        first,
        array.shape().iter().copied().zip(array.strides().iter().copied()).collect(),
    )?;
    shapes.of_arrays.extend(shape);
    Ok(span)
}

macro_rules! readable {
    ($($array:ty),*) => {$(
        impl<T: Plain, D: Dimension> Data for $array {
            type Item = T;

            #[inline]
            fn span(&self, shapes: &mut Shapes) -> Result<Span<T>> {
                span(self.as_ptr().cast_mut(), self, shapes)
            }
        }
    )*};
}

macro_rules! writable {
    ($($array:ty),*) => {$(
        readable!($array);

        impl<T: Plain, D: Dimension> DataMut for $array {
            #[inline]
            fn span_mut(&mut self, shapes: &mut Shapes) -> Result<Span<T>> {
                span(self.as_mut_ptr(), self, shapes)
            }
        }
    )*};
}

readable!(ArrayView<'_, T, D>, &ArrayView<'_, T, D>, &ArrayViewMut<'_, T, D>, &Array<T, D>);
writable!(ArrayViewMut<'_, T, D>, &mut ArrayViewMut<'_, T, D>, Array<T, D>, &mut Array<T, D>);
