//! Kernels as plain loops, which the compiler vectorises.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::{Add, Mul, Sub};

use flint_datatype::Predefined;

use crate::Operation::{self, *};
use crate::element::Element;
use crate::{Error, Kernel};

macro_rules! kernel {
    ($element:ty, $apply:expr) => {
        &Kernel {
            into_third: |left, right, out| into_third::<$element>(left, right, out, $apply),
            into_left: |left, right| update::<$element>(left, right, $apply),
            into_right: |left, right| update(right, left, flip::<$element>($apply)),
        }
    };
}

#[inline(always)]
fn into_third<T: Element>(left: &[u8], right: &[u8], out: &mut [u8], apply: impl Fn(T, T) -> T) {
    let operands = left.chunks_exact(T::SIZE).zip(right.chunks_exact(T::SIZE));
    for (out, (left, right)) in out.chunks_exact_mut(T::SIZE).zip(operands) {
        apply(T::load(left), T::load(right)).store(out);
    }
}

#[inline(always)]
fn update<T: Element>(target: &mut [u8], other: &[u8], apply: impl Fn(T, T) -> T) {
    for (target, other) in target.chunks_exact_mut(T::SIZE).zip(other.chunks_exact(T::SIZE)) {
        apply(T::load(target), T::load(other)).store(target);
    }
}

#[inline(always)]
fn flip<T>(apply: impl Fn(T, T) -> T) -> impl Fn(T, T) -> T {
    move |a, b| apply(b, a)
}

#[inline(always)]
fn is_nan<T: PartialOrd>(value: T) -> bool {
    value.partial_cmp(&value).is_none()
}

/// Given two NaNs, hardware returns the one that the compiler put first, which varies from loop to
/// loop. So the left one is chosen here.
#[inline(always)]
fn keep_nan<T: Copy + PartialOrd>(left: T, result: T) -> T {
    if is_nan(left) { left } else { result }
}

#[inline(always)]
fn add<T: Copy + PartialOrd + Add<Output = T>>(a: T, b: T) -> T {
    keep_nan(a, a + b)
}

#[inline(always)]
fn mul<T: Copy + PartialOrd + Mul<Output = T>>(a: T, b: T) -> T {
    keep_nan(a, a * b)
}

#[inline(always)]
fn complex_product<T>(a: (T, T), b: (T, T)) -> (T, T)
where
    T: Copy + PartialOrd + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    let reals = mul(a.0, b.0);
    (keep_nan(reals, reals - mul(a.1, b.1)), add(mul(a.0, b.1), mul(a.1, b.0)))
}

/// The value that lies further in direction `side`, with the lower index on a tie. A NaN wins.
#[inline(always)]
fn locate<V: Copy + PartialOrd, I: PartialOrd>(side: Ordering, a: (V, I), b: (V, I)) -> (V, I) {
    let left_wins = match a.0.partial_cmp(&b.0) {
        Some(Equal) => a.1 <= b.1,
        Some(order) => order == side,
        None => is_nan(a.0),
    };
    if left_wins { a } else { b }
}

/// The operations that MPI allows on one kind of type.
#[derive(Clone, Copy)]
enum Family {
    Integer,
    Float,
    Complex,
    Logical,
    Byte,
    Pair,
}

impl Family {
    fn defines(self, operation: Operation) -> bool {
        match operation {
            Max | Min => matches!(self, Self::Integer | Self::Float),
            Sum | Prod => matches!(self, Self::Integer | Self::Float | Self::Complex),
            Land | Lor | Lxor => matches!(self, Self::Integer | Self::Logical),
            Band | Bor | Bxor => matches!(self, Self::Integer | Self::Byte),
            Maxloc | Minloc => matches!(self, Self::Pair),
            Replace | NoOp => false,
        }
    }
}

type Table = fn(Operation) -> Option<&'static Kernel>;

macro_rules! table {
    ($element:ty; $($operation:ident => $apply:expr,)*) => {
        |operation| match operation {
            $($operation => Some(kernel!($element, $apply)),)*
            _ => None,
        }
    };
}

/// Only `Max` and `Min` depend on the sign, so a signed type borrows the other kernels.
macro_rules! integers {
    ($($unsigned_table:ident $unsigned:ty, $signed_table:ident $signed:ty;)*) => {$(
        const $unsigned_table: Table = table! { $unsigned;
            Max => Ord::max,
            Min => Ord::min,
            Sum => <$unsigned>::wrapping_add,
            Prod => <$unsigned>::wrapping_mul,
            Land => |a, b| ((a != 0) & (b != 0)).into(),
            Lor => |a, b| ((a | b) != 0).into(),
            Lxor => |a, b| ((a != 0) ^ (b != 0)).into(),
            Band => |a, b| a & b,
            Bor => |a, b| a | b,
            Bxor => |a, b| a ^ b,
        };
        const $signed_table: Table = |operation| match operation {
            Max => Some(kernel!($signed, Ord::max)),
            Min => Some(kernel!($signed, Ord::min)),
            _ => $unsigned_table(operation),
        };
    )*};
}

integers! {
    U8 u8, I8 i8;
    U16 u16, I16 i16;
    U32 u32, I32 i32;
    U64 u64, I64 i64;
    U128 u128, I128 i128;
}

macro_rules! floats {
    ($($real_table:ident $complex_table:ident $float:ty;)*) => {$(
        const $real_table: Table = table! { $float;
            Max => |a, b| keep_nan(a, if a >= b { a } else { b }),
            Min => |a, b| keep_nan(a, if a <= b { a } else { b }),
            Sum => add,
            Prod => mul,
        };
        const $complex_table: Table = |operation| match operation {
            Sum => $real_table(Sum),
            Prod => Some(kernel!(($float, $float), complex_product)),
            _ => None,
        };
    )*};
}

floats! {
    F32 C32 f32;
    F64 C64 f64;
}

macro_rules! pair {
    ($value:ty, $index:ty) => {
        table! { ($value, $index);
            Maxloc => |a, b| locate(Greater, a, b),
            Minloc => |a, b| locate(Less, a, b),
        }
    };
}

const NO_ARITHMETIC: Table = |_| None;

/// As in MPICH, characters count as integers, and every integer has the logical operations.
fn classify(kind: Predefined) -> Option<(Family, Table)> {
    use Predefined::*;
    Some(match kind {
        Char if std::ffi::c_char::MIN == 0 => (Family::Integer, U8),
        Char | SignedChar | Int8 | Integer1 | Character => (Family::Integer, I8),
        Short | Int16 | Integer2 => (Family::Integer, I16),
        Int | Int32 | Integer | Integer4 => (Family::Integer, I32),
        Long | LongLong | Int64 | Integer8 | Aint | Offset | Count => (Family::Integer, I64),
        Integer16 => (Family::Integer, I128),
        UnsignedChar | Uint8 => (Family::Integer, U8),
        UnsignedShort | Uint16 => (Family::Integer, U16),
        Unsigned | Uint32 => (Family::Integer, U32),
        UnsignedLong | UnsignedLongLong | Uint64 => (Family::Integer, U64),
        Float | Real | Real4 => (Family::Float, F32),
        Double | DoublePrecision | Real8 => (Family::Float, F64),
        Float16 | Bfloat16 | Real2 | Real16 | LongDouble => (Family::Float, NO_ARITHMETIC),
        CFloatComplex | CxxFloatComplex | Complex | Complex8 => (Family::Complex, C32),
        CDoubleComplex | CxxDoubleComplex | DoubleComplex | Complex16 => (Family::Complex, C64),
        CLongDoubleComplex | CxxLongDoubleComplex | Complex4 | Complex32 => {
            (Family::Complex, NO_ARITHMETIC)
        }
        CBool | CxxBool | Logical1 => (Family::Logical, U8),
        Logical2 => (Family::Logical, U16),
        Logical | Logical4 => (Family::Logical, U32),
        Logical8 => (Family::Logical, U64),
        Logical16 => (Family::Logical, U128),
        Byte => (Family::Byte, U8),
        ShortInt => (Family::Pair, pair!(i16, i32)),
        TwoInt | TwoInteger => (Family::Pair, pair!(i32, i32)),
        LongInt => (Family::Pair, pair!(i64, i32)),
        FloatInt => (Family::Pair, pair!(f32, i32)),
        DoubleInt => (Family::Pair, pair!(f64, i32)),
        TwoReal => (Family::Pair, pair!(f32, f32)),
        TwoDoublePrecision => (Family::Pair, pair!(f64, f64)),
        LongDoubleInt => (Family::Pair, NO_ARITHMETIC),
        Packed | Wchar | Lb | Ub => return None,
    })
}

pub(crate) fn find(operation: Operation, kind: Predefined) -> Result<&'static Kernel, Error> {
    let (_, table) = classify(kind)
        .filter(|(family, _)| family.defines(operation))
        .ok_or(Error::Undefined(operation, kind))?;
    table(operation).ok_or(Error::Unsupported(operation, kind))
}
