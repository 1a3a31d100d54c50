//! The operations of reductions and scans.
//!
//! Operands always meet in rank order, along one tree, so an operation need not commute, and every
//! rank gets the same bits in every run. Integers wrap. On arrays, the operations here work element
//! by element.
//!
//! ```
//! use flintmpi::op::{And, MaxLoc, Sum};
//!
//! flintmpi::launch(3, |world| {
//!     let rank = world.rank();
//!     assert_eq!(world.all_reduce_value([rank, 1], Sum)?, [3, 3]);
//!     assert!(!world.all_reduce_value(rank > 0, And)?);
//!     assert_eq!(world.all_reduce_value(([0.5, 2.0, 1.0][rank], rank), MaxLoc)?, (2.0, 1));
//!     let widest = |a: (usize, usize), b: (usize, usize)| (a.0.min(b.0), a.1.max(b.1));
//!     assert_eq!(world.all_reduce_value((rank, rank), widest)?, (0, 2));
//!     Ok(())
//! });
//! ```

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use flint_core::Reducer;
use flint_datatype::Predefined;
use flint_op::Operation;

use crate::call::Aftercare;
use crate::guard::Loan;
use crate::plain::{datatype_of, invalid_value};
use crate::{Error, ErrorClass, Plain, Result};

/// A way to combine two items: one of this module's, or an associative closure `Fn(T, T) -> T`.
///
/// A closure may run on any thread, and the left operand comes from the lower ranks. Name the types
/// of its parameters, as in `|a: f64, b: f64| a.hypot(b)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot combine items of type `{T}`",
    note = "use an operation of `flintmpi::op` that suits the type, or a closure `Fn({T}, {T}) -> {T}`"
)]
pub trait Op<T>: Send + Sync {
    /// Core's form of the operation. It must not run after `aftercare` is gone, and `aftercare`
    /// must not outlive what `self` borrows.
    #[doc(hidden)]
    unsafe fn reducer(self, aftercare: &mut Aftercare) -> Result<Option<Reducer>>;
}

mod sealed {
    pub trait Kind: crate::Plain {
        const KIND: flint_datatype::Predefined;
    }
}

use sealed::Kind;

/// The types that have a [`Sum`] and a [`Product`]: real and complex numbers, and arrays of them.
pub trait Number: Kind {}

/// The types that have a [`Min`] and a [`Max`]: integers, floats, and arrays of them.
pub trait Real: Number {}

/// The types that have [`And`], [`Or`] and [`Xor`]: integers, `bool`, and arrays of them.
pub trait Bits: Kind {}

macro_rules! kinds {
    ($traits:tt: $($type:ty => $kind:ident),*) => {$(
        impl Kind for $type {
            const KIND: Predefined = Predefined::$kind;
        }
        const _: () = assert!(size_of::<$type>() == Predefined::$kind.size());
        kinds!($traits for $type);
    )*};
    ([$($trait:ident),*] for $type:ty) => { $(impl $trait for $type {})* };
}

kinds!([Number, Real, Bits]: u8 => Uint8, u16 => Uint16, u32 => Uint32, u64 => Uint64, usize => Uint64);
kinds!([Number, Real, Bits]: i8 => Int8, i16 => Int16, i32 => Int32, i64 => Int64, isize => Int64);
kinds!([Number, Real, Bits]: i128 => Integer16);
kinds!([Number, Real]: f32 => Float, f64 => Double);
kinds!([Bits]: bool => Uint8);
#[cfg(feature = "half")]
kinds!([Number, Real]: half::f16 => Float16, half::bf16 => Bfloat16);
#[cfg(feature = "num-complex")]
kinds!([Number]: num_complex::Complex32 => CFloatComplex, num_complex::Complex64 => CDoubleComplex);

impl<T: Kind, const N: usize> Kind for [T; N] {
    const KIND: Predefined = T::KIND;
}
impl<T: Number, const N: usize> Number for [T; N] {}
impl<T: Real, const N: usize> Real for [T; N] {}
impl<T: Bits, const N: usize> Bits for [T; N] {}

macro_rules! predefined {
    ($($(#[$doc:meta])* $name:ident($trait:ident) = $operation:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl<T: $trait> Op<T> for $name {
            #[inline(always)]
            unsafe fn reducer(self, _: &mut Aftercare) -> Result<Option<Reducer>> {
                Ok(Some(Reducer::of_kind(Operation::$operation, T::KIND)?))
            }
        }
    )*};
}

predefined! {
    /// `a + b`.
    Sum(Number) = Sum;
    /// `a * b`.
    Product(Number) = Prod;
    /// The smaller. Unlike in `f64::min`, a NaN wins.
    Min(Real) = Min;
    /// The larger. Unlike in `f64::max`, a NaN wins.
    Max(Real) = Max;
    /// `a & b`.
    And(Bits) = Band;
    /// `a | b`.
    Or(Bits) = Bor;
    /// `a ^ b`.
    Xor(Bits) = Bxor;
}

macro_rules! located {
    ($($(#[$doc:meta])* $name:ident = $wins:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl<V: Plain + PartialOrd, I: Plain + Ord> Op<(V, I)> for $name {
            unsafe fn reducer(self, aftercare: &mut Aftercare) -> Result<Option<Reducer>> {
                let choose = |a: (V, I), b: (V, I)| match b.0.partial_cmp(&a.0) {
                    Some(std::cmp::Ordering::Equal) => (a.0, a.1.min(b.1)),
                    Some(order) if order.$wins() => b,
                    None if a.0.partial_cmp(&a.0).is_some() => b,
                    _ => a,
                };
                // SAFETY: by the contract.
                unsafe { choose.reducer(aftercare) }
            }
        }
    )*};
}

located! {
    /// Of pairs `(value, place)`, the least value with the least place that has it. A NaN wins.
    MinLoc = is_lt;
    /// Of pairs `(value, place)`, the greatest value with the least place that has it. A NaN wins.
    MaxLoc = is_gt;
}

impl<T: Plain, F: Fn(T, T) -> T + Send + Sync> Op<T> for F {
    unsafe fn reducer(self, aftercare: &mut Aftercare) -> Result<Option<Reducer>> {
        // Core only borrows the closure, since it would drop it with a lane locked.
        let closure = Arc::new(self);
        let address = Arc::as_ptr(&closure).expose_provenance();
        let apply: unsafe fn(usize, *const u8, *mut u8, usize) -> Result<()> = apply::<T, F>;
        // SAFETY: by the contract, for the lifetime here and for the address below. Core passes
        // `count` items of the datatype on each side.
        unsafe {
            aftercare.keep(closure);
            let function = move |_: &_, left, right, count| Ok(apply(address, left, right, count)?);
            Ok(Reducer::user(function, datatype_of::<T>()))
        }
    }
}

/// Overwrites the `right` items. A panic must not unwind through core, which has transfers under way.
///
/// # Safety
/// `closure` is the address of an `F`. Each side has `count` initialised items, at any alignment.
unsafe fn apply<T: Plain, F: Fn(T, T) -> T>(
    closure: usize,
    left: *const u8,
    right: *mut u8,
    count: usize,
) -> Result<()> {
    let _loan = Loan::begin();
    // SAFETY: by the contract. The operands come from peers, so each is copied and then checked.
    let combine_all = || unsafe {
        let closure = &*std::ptr::with_exposed_provenance::<F>(closure);
        let read = |side: *const u8, index| {
            let mut item = side.cast::<MaybeUninit<T>>().add(index).read_unaligned();
            let is_valid = T::mend(item.as_mut_ptr().cast());
            if is_valid { Ok(item.assume_init()) } else { Err(invalid_value::<T>()) }
        };
        (0..count).try_for_each(|index| {
            let result = closure(read(left, index)?, read(right, index)?);
            right.cast::<T>().add(index).write_unaligned(result);
            Ok(())
        })
    };
    catch_unwind(AssertUnwindSafe(combine_all)).unwrap_or_else(|payload| {
        // Dropping it could panic again.
        std::mem::forget(payload);
        Err(Error::new(ErrorClass::Op, "the closure of a reduction panicked"))
    })
}
