//! Values worked out by hand, on every component.

use flint_op::Operation::*;
use flint_op::Predefined::*;
use flint_op::{Error, Kernel};

use crate::reduce;

macro_rules! bytes {
    ($($value:expr),*) => { [$(&$value.to_ne_bytes()[..]),*].concat() };
}

#[test]
fn known_values() {
    for (operation, kind, left, right, result) in [
        (Max, Int, bytes![-1i32], bytes![1i32], bytes![1i32]),
        (Min, Integer16, bytes![-1i128], bytes![1i128], bytes![-1i128]),
        (Prod, Short, bytes![-300i16], bytes![300i16], bytes![-24464i16]),
        (Land, Long, bytes![2i64, 0i64], bytes![4i64, 1i64], bytes![1i64, 0i64]),
        (Lor, Logical, bytes![-1i32, 0i32], bytes![0i32, 0i32], bytes![1i32, 0i32]),
        (Lxor, SignedChar, vec![2, 0], vec![1, 7], vec![0, 1]),
        (Band, Byte, vec![6], vec![3], vec![2]),
        (Bor, Byte, vec![6], vec![3], vec![7]),
        (Bxor, Byte, vec![6], vec![3], vec![5]),
        (Max, Double, bytes![-0f64, 1f64], bytes![0f64, 2f64], bytes![0f64, 2f64]),
        (Min, Float, bytes![1f32, 1f32], bytes![f32::NAN, 2f32], bytes![f32::NAN, 1f32]),
        (Sum, Complex, bytes![1f32, 2f32], bytes![3f32, 4f32], bytes![4f32, 6f32]),
        (Prod, DoubleComplex, bytes![1f64, 2f64], bytes![3f64, 4f64], bytes![-5f64, 10f64]),
        (Maxloc, DoubleInt, bytes![1f64, 7i32], bytes![1f64, 3i32], bytes![1f64, 3i32]),
        (Maxloc, TwoInt, bytes![2i32, 7i32], bytes![1i32, 3i32], bytes![2i32, 7i32]),
        (Minloc, ShortInt, bytes![1i16, 0i32], bytes![-1i16, 3i32], bytes![-1i16, 3i32]),
    ] {
        assert_eq!(reduce(operation, kind, &left, &right), result, "{operation:?} {kind:?}");
    }
}

#[test]
fn binary128() {
    let power = |exponent: i128| ((0x3fff + exponent) as u128) << 112;
    let (one, infinity, sign) = (power(0), power(0x4000), 1u128 << 127);
    for (operation, left, right, result) in [
        (Sum, one, one, power(1)),
        (Sum, one, sign | one, 0),
        (Sum, one, power(-113), one),
        (Sum, one + 1, power(-113), one + 2),
        (Sum, one, power(-113) + 1, one + 1),
        (Sum, power(1) - 1, power(-113), power(1)),
        (Sum, one, sign | power(-113), one - 1),
        (Sum, one, sign | power(-114), one),
        (Sum, one + 1, 0, one + 1),
        (Sum, power(-0x3ffe) - 1, 1, power(-0x3ffe)),
        (Sum, 5, sign | 2, 3),
        (Sum, infinity - 1, infinity - 1, infinity),
        (Prod, one + 1, sign | (one + 1), sign | (one + 2)),
        (Prod, 3, power(-1), 2),
        (Prod, infinity, 0, infinity | 1 << 111),
        (Max, sign | one, sign | power(1), sign | one),
    ] {
        assert_eq!(reduce(operation, Real16, &bytes![left], &bytes![right]), bytes![result]);
    }
}

#[test]
fn unsigned_extremes() {
    let c_types = [UnsignedChar, UnsignedShort, Unsigned, UnsignedLong, UnsignedLongLong];
    for kind in c_types.into_iter().chain([Uint8, Uint16, Uint32, Uint64]) {
        let (zero, max) = (vec![0; kind.size()], vec![255; kind.size()]);
        let (left, right) = ([&zero[..], &max].concat(), [&max[..], &zero].concat());
        assert_eq!(reduce(Min, kind, &left, &right), zero.repeat(2));
        assert_eq!(reduce(Max, kind, &left, &right), max.repeat(2));
    }
}

#[test]
fn sums_wrap() {
    for count in 1..=130 {
        assert_eq!(reduce(Sum, Uint8, &vec![5; count], &vec![253; count]), vec![2; count]);
    }
}

#[test]
fn missing_kernels_say_why() {
    let undefined = [(Sum, Byte), (Max, Complex), (Band, Double), (Minloc, Int), (Replace, Int)];
    for (operation, kind) in undefined {
        assert_eq!(Kernel::find(operation, kind).unwrap_err(), Error::Undefined(operation, kind));
    }
    let error = Kernel::find(Sum, Byte).unwrap_err();
    assert_eq!(error.to_string(), "MPI_SUM is not a reduction defined for MPI_BYTE");
}
