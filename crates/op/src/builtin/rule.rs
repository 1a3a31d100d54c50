//! Each operation's logic, for every instruction set.

use std::hint::select_unpredictable as select;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::isa::Isa;
use super::number::{Arithmetic, Half, Integer, Number, Real};

/// Combines a fixed number of elements, which lets the compiler use whole vectors.
pub(super) trait Rule {
    /// Bytes in one element.
    const SIZE: usize;
    /// Those at its end that hold no data. A buffer stops before its last element's.
    const TRAILING: usize = 0;

    /// # Safety
    /// The CPU has `I`. Each address has `N` elements, at any alignment, and `out` is one of the
    /// operands or apart from both.
    unsafe fn block<I: Isa, const N: usize>(left: *const u8, right: *const u8, out: *mut u8);
}

/// [`Rule::block`] from the function of one element. Any bits must be a valid `T`.
#[inline(always)]
unsafe fn each<T: Copy, const N: usize>(
    left: *const u8,
    right: *const u8,
    out: *mut u8,
    apply: impl Fn(T, T) -> T,
) {
    let (left, right) = (left.cast::<T>(), right.cast::<T>());
    // Storing last tells the compiler that no store changes a later load.
    let mut results = [MaybeUninit::<T>::uninit(); N];
    // SAFETY: each address has `N` elements.
    unsafe {
        for (i, result) in results.iter_mut().enumerate() {
            result.write(apply(left.add(i).read_unaligned(), right.add(i).read_unaligned()));
        }
        out.cast::<[MaybeUninit<T>; N]>().write_unaligned(results);
    }
}

macro_rules! rules {
    ($($name:ident<T: $bound:ident>($element:ty) = $apply:expr;)*) => {$(
        pub(super) struct $name<T>(PhantomData<T>);

        impl<T: $bound> Rule for $name<T> {
            const SIZE: usize = size_of::<$element>();

            #[inline(always)]
            unsafe fn block<I: Isa, const N: usize>(a: *const u8, b: *const u8, out: *mut u8) {
                // SAFETY: the caller's promise; any bits are a number.
                unsafe { each::<$element, N>(a, b, out, $apply) }
            }
        }
    )*};
}

rules! {
    Max<T: Number>(T) = |a, b| pick(a, b, |a, b| a > b);
    Min<T: Number>(T) = |a, b| pick(a, b, |a, b| a < b);
    Sum<T: Arithmetic>(T) = T::sum;
    Prod<T: Arithmetic>(T) = T::product;
    Land<T: Integer>(T) = |a, b| T::from(a.is_true() & b.is_true());
    Lor<T: Integer>(T) = |a, b| T::from((a | b).is_true());
    Lxor<T: Integer>(T) = |a, b| T::from(a.is_true() ^ b.is_true());
    Band<T: Integer>(T) = |a, b| a & b;
    Bor<T: Integer>(T) = |a, b| a | b;
    Bxor<T: Integer>(T) = |a, b| a ^ b;
    ComplexProd<T: Real>([T; 2]) = complex_product;
}

/// A tie or a NaN gives `b`, as x86's instructions do. So a NaN in `a` first takes `b`'s place.
#[inline(always)]
fn pick<T: Number>(a: T, b: T, beats: impl Fn(T::Key, T::Key) -> bool) -> T {
    let b = select(a.is_nan(), a, b);
    select(beats(a.key(), b.key()) & !b.is_nan(), a, b).cleaned()
}

#[inline(always)]
fn complex_product<T: Real>([a, b]: [T; 2], [c, d]: [T; 2]) -> [T; 2] {
    // Which NaN comes out depends on how the compiler orders the operands.
    let settled = |part: T| if part.is_nan() { T::NAN } else { part };
    [settled(a * c - b * d), settled(a * d + b * c)]
}

/// Runs `R`, a rule for `PARTS` of `f32`, on 16-bit floats. An `f32` has over twice their
/// precision, so a sum or product that is rounded to both in turn is still correctly rounded.
pub(super) struct Widened<H, R, const PARTS: usize = 1>(PhantomData<(H, R)>);

impl<H: Half, R: Rule, const PARTS: usize> Rule for Widened<H, R, PARTS> {
    const SIZE: usize = size_of::<[H; PARTS]>();

    #[inline(always)]
    unsafe fn block<I: Isa, const N: usize>(left: *const u8, right: *const u8, out: *mut u8) {
        const { assert!(R::SIZE == size_of::<[f32; PARTS]>()) };
        let (mut a, mut b) = ([[0f32; PARTS]; N], [[0f32; PARTS]; N]);
        // SAFETY: the caller's promise, and the arrays hold `N` of `R`'s elements.
        unsafe {
            H::load::<I>(left.cast(), a.as_flattened_mut());
            H::load::<I>(right.cast(), b.as_flattened_mut());
            let wide = a.as_mut_ptr().cast::<u8>();
            R::block::<I, N>(wide, b.as_ptr().cast(), wide);
            H::store::<I>(a.as_flattened(), out.cast());
        }
    }
}
