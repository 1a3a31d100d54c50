//! Kernels against known values, and against themselves one element at a time.

use flint_datatype::Predefined::{self, *};
use flint_op::Operation::{self, *};
use flint_op::{Error, Kernel};

/// Runs all three forms on odd addresses and checks that they agree.
fn reduce(operation: Operation, kind: Predefined, left: &[u8], right: &[u8]) -> Vec<u8> {
    let kernel = Kernel::find(operation, kind).unwrap();
    let [mut left, right] = [left, right].map(|bytes| [&[0], bytes].concat());
    let (mut third, mut second) = (vec![0; left.len()], right.clone());
    (kernel.into_third)(&left[1..], &right[1..], &mut third[1..]);
    (kernel.into_right)(&left[1..], &mut second[1..]);
    (kernel.into_left)(&mut left[1..], &right[1..]);
    assert!(left == third && second == third, "{operation:?} {kind:?}");
    third.split_off(1)
}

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
        (Max, Double, bytes![-0f64, 1f64], bytes![0f64, 2f64], bytes![-0f64, 2f64]),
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

/// Half the bytes are 0xff, so many floats are NaNs, with differing payloads.
#[test]
fn bits_do_not_depend_on_position() {
    let mut state = 1u32;
    let mut noise = std::iter::repeat_with(|| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        if state >> 31 == 0 { 0xff } else { (state >> 23) as u8 }
    });
    for &kind in Predefined::ALL {
        for &operation in Operation::ALL.iter().filter(|&&op| Kernel::find(op, kind).is_ok()) {
            let size = kind.size();
            let [left, right] =
                [(); 2].map(|()| noise.by_ref().take(131 * size).collect::<Vec<_>>());
            let pairs = left.chunks(size).zip(right.chunks(size));
            let singly: Vec<_> = pairs.flat_map(|(a, b)| reduce(operation, kind, a, b)).collect();
            assert_eq!(reduce(operation, kind, &left, &right), singly, "{operation:?} {kind:?}");
        }
    }
}

#[test]
fn missing_kernels_say_why() {
    let undefined = [(Sum, Byte), (Max, Complex), (Band, Double), (Minloc, Int), (Replace, Int)];
    for (operation, kind) in undefined {
        assert_eq!(Kernel::find(operation, kind).unwrap_err(), Error::Undefined(operation, kind));
    }
    let error = Kernel::find(Sum, LongDouble).unwrap_err();
    assert_eq!(error.to_string(), "MPI_SUM is not implemented for MPI_LONG_DOUBLE");
}
