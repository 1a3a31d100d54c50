//! The types whose values travel as bytes.

mod layout;

use std::marker::PhantomData;
use std::mem::{MaybeUninit, offset_of};

pub use self::layout::Fields;
pub(crate) use self::layout::datatype_of;
use crate::{Error, ErrorClass};

/// A type whose values travel as the bytes of their fields.
///
/// Numbers, `bool`, `char`, and arrays and tuples of `Plain` types are `Plain`. The derive makes a
/// struct of such fields `Plain`, or an enum that has no fields and an integer `repr`. References,
/// pointers and anything that owns memory never are.
///
/// - Padding is neither read nor sent.
/// - Each `bool`, `char` and enum that arrives is checked before the program can see it. One that is
///   invalid becomes `false`, `'\0'` or the first variant, and the call returns an error.
/// - Fields travel in the order of their addresses, so ranks that were compiled separately need
///   `#[repr(C)]`.
///
/// ```
/// use flintmpi::Plain;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Plain)]
/// #[repr(u8)]
/// enum Kind { Electron, Ion }
///
/// #[derive(Clone, Copy, Debug, PartialEq, Plain)]
/// struct Particle { position: [f64; 3], kind: Kind, is_alive: bool }
///
/// let world = flintmpi::init()?;
/// let ion = Particle { position: [0.0, 1.0, 2.0], kind: Kind::Ion, is_alive: true };
/// world.send(&ion, 0, 0)?;
/// assert_eq!(world.receive_value::<Particle>(0, 0)?.0, ion);
/// # Ok::<(), flintmpi::Error>(())
/// ```
///
/// # Safety
/// Implement it only with the derive.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot travel as bytes",
    note = "derive `flintmpi::Plain` for a struct of numbers, or use the `serde` feature"
)]
pub unsafe trait Plain: Copy + Send + Sync + 'static {
    /// The size without padding. An enum gives the next constant instead.
    #[doc(hidden)]
    const BYTES: usize = {
        let is_unpadded = size_of::<Self>() == Self::INTEGER_BYTES;
        assert!(is_unpadded, "a Plain enum has the size of its integer, and no padding");
        Self::INTEGER_BYTES
    };
    /// The size of an enum's `repr`.
    #[doc(hidden)]
    const INTEGER_BYTES: usize = 0;
    /// Whether some bytes are no value.
    #[doc(hidden)]
    const IS_CHECKED: bool = false;

    /// Lists the fields. It is called only if there is padding.
    #[doc(hidden)]
    fn fields(_: &mut Fields) {}

    /// Makes an item valid, and says whether it was. `_item` is writable, at any alignment, and
    /// initialised but for its padding.
    #[doc(hidden)]
    #[inline]
    unsafe fn mend(_item: *mut u8) -> bool {
        true
    }
}

/// The [`Plain`] types that are not arrays. A reference to one is a buffer of one item, whereas a reference
/// to an array is a buffer of its elements.
#[diagnostic::on_unimplemented(
    message = "a reference to `{Self}` is not a buffer",
    note = "derive `flintmpi::Plain` for a struct of numbers, or use the `serde` feature",
    note = "in generic code, pass `std::slice::from_ref(&value)`"
)]
pub trait Single: Plain {}

/// The bytes of one item of a buffer.
#[inline(always)]
pub(crate) const fn item_bytes<T: Plain>() -> usize {
    const {
        assert!(T::BYTES > 0, "items without data cannot be counted; send an empty slice of u8");
        T::BYTES
    }
}

/// Some valid value, to be overwritten.
#[inline(always)]
pub(crate) fn blank<T: Plain>() -> T {
    let mut value = MaybeUninit::<T>::zeroed();
    // SAFETY: the bytes are initialised, and `mend` makes them a value.
    unsafe {
        T::mend(value.as_mut_ptr().cast());
        value.assume_init()
    }
}

#[cold]
pub(crate) fn invalid_value<T>() -> Error {
    let message = format!(
        "the bytes that arrived are not a valid {}; check that all ranks use the same type",
        std::any::type_name::<T>()
    );
    Error::new(ErrorClass::Type, message)
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Single for $number {}

        // SAFETY: it has no padding, and any bytes are a value.
        unsafe impl Plain for $number {
            const BYTES: usize = size_of::<Self>();
        }
    )*};
}

numbers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);
#[cfg(feature = "half")]
numbers!(half::f16, half::bf16);
#[cfg(feature = "num-complex")]
numbers!(num_complex::Complex32, num_complex::Complex64);

macro_rules! checked {
    ($($type:ty as $bits:ty: $is_valid:expr;)*) => {$(
        impl Single for $type {}

        // SAFETY: it has no padding, and zero is a value.
        unsafe impl Plain for $type {
            const BYTES: usize = size_of::<Self>();
            const IS_CHECKED: bool = true;

            #[inline]
            unsafe fn mend(item: *mut u8) -> bool {
                let item = item.cast::<$bits>();
                // SAFETY: by the contract.
                unsafe { $is_valid(item.read_unaligned()) || (item.write_unaligned(0), false).1 }
            }
        }
    )*};
}

checked! {
    bool as u8: |bits| bits <= 1;
    char as u32: |bits| char::from_u32(bits).is_some();
}

// SAFETY: it has no bytes.
unsafe impl<T: Send + Sync + 'static> Plain for PhantomData<T> {
    const BYTES: usize = 0;
}

// SAFETY: the elements follow each other.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {
    const BYTES: usize = N * T::BYTES;
    const IS_CHECKED: bool = T::IS_CHECKED;

    fn fields(list: &mut Fields) {
        list.add::<T>(0, N);
    }

    #[inline]
    unsafe fn mend(item: *mut u8) -> bool {
        // SAFETY: each is one of the item's elements.
        let mend = |index| unsafe { T::mend(item.add(index * size_of::<T>())) };
        !T::IS_CHECKED || (0..N).fold(true, |is_valid, index| is_valid & mend(index))
    }
}

macro_rules! tuples {
    ($(($($field:tt $type:ident),*))*) => {$(
        impl<$($type: Plain),*> Single for ($($type,)*) {}

        // SAFETY: as for a derived struct.
        unsafe impl<$($type: Plain),*> Plain for ($($type,)*) {
            const BYTES: usize = 0 $(+ $type::BYTES)*;
            const IS_CHECKED: bool = false $(|| $type::IS_CHECKED)*;

            fn fields(list: &mut Fields) {
                $(list.add::<$type>(offset_of!(Self, $field), 1);)*
            }

            #[inline]
            unsafe fn mend(item: *mut u8) -> bool {
                // SAFETY: each is one of the item's fields.
                unsafe { true $(& $type::mend(item.add(offset_of!(Self, $field))))* }
            }
        }
    )*};
}

tuples! {
    (0 A, 1 B)
    (0 A, 1 B, 2 C)
    (0 A, 1 B, 2 C, 3 D)
}
