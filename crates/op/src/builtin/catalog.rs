//! The rule of each reduction. Callers ask only for those that MPI defines.
#![forbid(unsafe_code)]

use super::isa::{Isa, Portable, Scalar};
use super::number::{self, Arithmetic, Integer, Number};
use super::pair::Locate;
use super::rule::{self, Widened};
use super::sweep::kernel;
use crate::Kernel;
use crate::Operation::{self, *};
use crate::family::Family;
use crate::family::Format::*;

type Offer = Option<&'static Kernel>;

/// Every reduction.
pub(super) fn portable(operation: Operation, family: Family) -> Offer {
    vector::<Portable>(operation, family).or_else(|| scalar(operation, family))
}

/// The reductions whose numbers fit vector lanes.
pub(super) fn vector<I: Isa>(operation: Operation, family: Family) -> Offer {
    use number::Bf16 as Brain;
    match (operation, family) {
        (_, Family::Byte) => integer::<I, u8>(operation),
        (Max | Min, Family::Integer(format) | Family::Real(format)) => match format {
            I8 => extreme::<I, i8>(operation),
            I16 => extreme::<I, i16>(operation),
            I32 => extreme::<I, i32>(operation),
            I64 => extreme::<I, i64>(operation),
            U8 => extreme::<I, u8>(operation),
            U16 => extreme::<I, u16>(operation),
            U32 => extreme::<I, u32>(operation),
            U64 => extreme::<I, u64>(operation),
            F16 => extreme::<I, number::F16>(operation),
            Bf16 => extreme::<I, Brain>(operation),
            F32 => extreme::<I, f32>(operation),
            F64 => extreme::<I, f64>(operation),
            _ => None,
        },
        // No other operation on integers depends on the sign.
        (_, Family::Integer(format) | Family::Logical(format)) => match format {
            I8 | U8 => integer::<I, u8>(operation),
            I16 | U16 => integer::<I, u16>(operation),
            I32 | U32 => integer::<I, u32>(operation),
            I64 | U64 => integer::<I, u64>(operation),
            _ if matches!(operation, Band | Bor | Bxor) => integer::<I, u64>(operation),
            _ => None,
        },
        (Prod, Family::Complex(F32)) => Some(kernel::<I, rule::ComplexProd<f32>>()),
        (Prod, Family::Complex(F64)) => Some(kernel::<I, rule::ComplexProd<f64>>()),
        (_, Family::Real(F32) | Family::Complex(F32)) => arithmetic::<I, f32>(operation),
        (_, Family::Real(F64) | Family::Complex(F64)) => arithmetic::<I, f64>(operation),
        (Sum, Family::Real(Bf16)) => Some(kernel::<I, Widened<Brain, rule::Sum<f32>>>()),
        (Prod, Family::Real(Bf16)) => Some(kernel::<I, Widened<Brain, rule::Prod<f32>>>()),
        (_, Family::Pair(I16, I32)) => locate::<I, i16, i32, false>(operation),
        (_, Family::Pair(I32, I32)) => locate::<I, i32, i32, false>(operation),
        (_, Family::Pair(I64, I32)) => locate::<I, i64, i32, false>(operation),
        (_, Family::Pair(F32, I32)) => locate::<I, f32, i32, false>(operation),
        (_, Family::Pair(F64, I32)) => locate::<I, f64, i32, false>(operation),
        (_, Family::Pair(F32, F32)) => locate::<I, f32, f32, false>(operation),
        (_, Family::Pair(F64, F64)) => locate::<I, f64, f64, false>(operation),
        (_, Family::PaddedPair(I16, I32)) => locate::<I, i16, i32, true>(operation),
        (_, Family::PaddedPair(I64, I32)) => locate::<I, i64, i32, true>(operation),
        (_, Family::PaddedPair(F64, I32)) => locate::<I, f64, i32, true>(operation),
        _ => binary16::<I>(operation, family),
    }
}

/// The reductions that convert binary16.
pub(super) fn binary16<I: Isa>(operation: Operation, family: Family) -> Offer {
    type Wide<R, const PARTS: usize> = Widened<number::F16, R, PARTS>;
    Some(match (operation, family) {
        (Sum, Family::Real(F16) | Family::Complex(F16)) => kernel::<I, Wide<rule::Sum<f32>, 1>>(),
        (Prod, Family::Real(F16)) => kernel::<I, Wide<rule::Prod<f32>, 1>>(),
        (Prod, Family::Complex(F16)) => kernel::<I, Wide<rule::ComplexProd<f32>, 2>>(),
        _ => return None,
    })
}

/// The reductions of 16-byte numbers.
fn scalar(operation: Operation, family: Family) -> Offer {
    use number::F128 as Quad;
    match (operation, family) {
        (Max | Min, Family::Integer(I128)) => extreme::<Scalar, i128>(operation),
        (_, Family::Integer(I128) | Family::Logical(U128)) => integer::<Scalar, u128>(operation),
        (Max | Min, Family::Real(F128)) => extreme::<Scalar, Quad>(operation),
        (Prod, Family::Complex(F128)) => Some(kernel::<Scalar, rule::ComplexProd<Quad>>()),
        (_, Family::Real(F128) | Family::Complex(F128)) => arithmetic::<Scalar, Quad>(operation),
        #[cfg(not(target_arch = "x86_64"))]
        (_, Family::Pair(F128, I32)) => locate::<Scalar, Quad, i32, false>(operation),
        #[cfg(not(target_arch = "x86_64"))]
        (_, Family::PaddedPair(F128, I32)) => locate::<Scalar, Quad, i32, true>(operation),
        #[cfg(target_arch = "x86_64")]
        _ => x87(operation, family),
        #[cfg(not(target_arch = "x86_64"))]
        _ => None,
    }
}

#[cfg(target_arch = "x86_64")]
fn x87(operation: Operation, family: Family) -> Offer {
    use number::x87;
    match (operation, family) {
        (Sum, Family::Real(X87) | Family::Complex(X87)) => Some(kernel::<Scalar, x87::Sum>()),
        (Prod, Family::Real(X87)) => Some(kernel::<Scalar, x87::Prod>()),
        (Prod, Family::Complex(X87)) => Some(kernel::<Scalar, x87::ComplexProd>()),
        (_, Family::Real(X87)) => extreme::<Scalar, x87::X87>(operation),
        (_, Family::Pair(X87, I32)) => locate::<Scalar, x87::X87, i32, false>(operation),
        (_, Family::PaddedPair(X87, I32)) => locate::<Scalar, x87::X87, i32, true>(operation),
        _ => None,
    }
}

fn extreme<I: Isa, T: Number>(operation: Operation) -> Offer {
    match operation {
        Max => Some(kernel::<I, rule::Max<T>>()),
        Min => Some(kernel::<I, rule::Min<T>>()),
        _ => None,
    }
}

fn arithmetic<I: Isa, T: Arithmetic>(operation: Operation) -> Offer {
    match operation {
        Sum => Some(kernel::<I, rule::Sum<T>>()),
        Prod => Some(kernel::<I, rule::Prod<T>>()),
        _ => None,
    }
}

fn integer<I: Isa, T: Integer>(operation: Operation) -> Offer {
    match operation {
        Land => Some(kernel::<I, rule::Land<T>>()),
        Lor => Some(kernel::<I, rule::Lor<T>>()),
        Lxor => Some(kernel::<I, rule::Lxor<T>>()),
        Band => Some(kernel::<I, rule::Band<T>>()),
        Bor => Some(kernel::<I, rule::Bor<T>>()),
        Bxor => Some(kernel::<I, rule::Bxor<T>>()),
        _ => arithmetic::<I, T>(operation),
    }
}

fn locate<I: Isa, V: Number, X: Number, const PADDED: bool>(operation: Operation) -> Offer {
    match operation {
        Maxloc => Some(kernel::<I, Locate<V, X, PADDED, true>>()),
        Minloc => Some(kernel::<I, Locate<V, X, PADDED, false>>()),
        _ => None,
    }
}
