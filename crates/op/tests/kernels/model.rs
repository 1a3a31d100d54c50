//! Kernels against plain definitions. C's own arithmetic checks the 16-byte floats, in
//! `tests/c/reduce_local.c`.

use std::cmp::Ordering::{Equal, Greater, Less};

use flint_op::Operation::{self, *};
use flint_op::Predefined::{self, *};

use crate::{Random, reduce};

fn bits(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

fn signed(bits: u128, size: usize) -> i128 {
    (bits << (128 - 8 * size)) as i128 >> (128 - 8 * size)
}

/// `model` takes and gives an element's bits. Those above its size do not count.
fn check_on(
    operation: Operation,
    kind: Predefined,
    [left, right]: &[Vec<u8>; 2],
    model: impl Fn(u128, u128) -> u128,
) {
    let result = reduce(operation, kind, left, right);
    let [left, right, result] = [left, right, &result].map(|all| all.chunks(kind.size()).map(bits));
    for ((a, b), got) in left.zip(right).zip(result) {
        let want = model(a, b) & u128::MAX >> (128 - 8 * kind.size());
        assert!(got == want, "{operation:?} {kind:?} of {a:#x}, {b:#x}: {got:#x}, not {want:#x}");
    }
}

fn check(operation: Operation, kind: Predefined, model: impl Fn(u128, u128) -> u128) {
    check_on(operation, kind, &Random(3).operands(kind, 2000), model);
}

#[test]
fn integers() {
    let with_sign = [Int8, Short, Int, Long, Integer16];
    for kind in with_sign.into_iter().chain([Uint8, UnsignedShort, Unsigned, UnsignedLong]) {
        let value = |x| if with_sign.contains(&kind) { signed(x, kind.size()) } else { x as i128 };
        check(Max, kind, |a, b| value(a).max(value(b)) as u128);
        check(Min, kind, |a, b| value(a).min(value(b)) as u128);
        check(Sum, kind, u128::wrapping_add);
        check(Prod, kind, u128::wrapping_mul);
        check(Band, kind, |a, b| a & b);
        check(Bor, kind, |a, b| a | b);
        check(Bxor, kind, |a, b| a ^ b);
    }
    for kind in with_sign.into_iter().chain([CBool, Logical2, Logical, Logical8, Logical16]) {
        check(Land, kind, |a, b| (a != 0 && b != 0).into());
        check(Lor, kind, |a, b| (a != 0 || b != 0).into());
        check(Lxor, kind, |a, b| ((a == 0) != (b == 0)).into());
    }
}

/// A binary format no wider than `f64`.
#[derive(Clone, Copy)]
struct Format {
    width: u32,
    fraction: u32,
}

const HALF: Format = Format { width: 16, fraction: 10 };
const BRAIN: Format = Format { width: 16, fraction: 7 };
const SINGLE: Format = Format { width: 32, fraction: 23 };
const DOUBLE: Format = Format { width: 64, fraction: 52 };

impl Format {
    fn sign(self) -> u128 {
        1 << (self.width - 1)
    }

    fn infinity(self) -> u128 {
        self.sign() - (1 << self.fraction)
    }

    fn quiet(self) -> u128 {
        1 << (self.fraction - 1)
    }

    /// Reads the infinite exponent as one more finite one.
    fn finite(self, magnitude: u128) -> f64 {
        let (exponent, bias) = (magnitude >> self.fraction, self.infinity() >> (self.fraction + 1));
        let units = magnitude % (1 << self.fraction) + (exponent.min(1) << self.fraction);
        let scale = f64::from_bits(((exponent.max(1) + 1023 - bias) as u64) << 52);
        units as f64 / (1u64 << self.fraction) as f64 * scale
    }

    fn value(self, bits: u128) -> f64 {
        let magnitude = match (bits % self.sign()).cmp(&self.infinity()) {
            Less => self.finite(bits % self.sign()),
            Equal => f64::INFINITY,
            Greater => f64::NAN,
        };
        if bits & self.sign() == 0 { magnitude } else { -magnitude }
    }

    /// The nearest number, by bisection. A NaN becomes the default one, with its sign.
    fn nearest(self, value: f64) -> u128 {
        let sign = if value.is_sign_negative() { self.sign() } else { 0 };
        if value.is_nan() {
            return sign | self.infinity() | self.quiet();
        } else if self.width == 64 {
            return value.to_bits().into();
        }
        let (mut low, mut high) = (0, self.infinity());
        while high - low > 1 {
            let middle = low.midpoint(high);
            *if self.finite(middle) <= value.abs() { &mut low } else { &mut high } = middle;
        }
        sign | match value.abs().total_cmp(&self.finite(low).midpoint(self.finite(high))) {
            Less => low,
            Equal => low + low % 2,
            Greater => high,
        }
    }

    fn real(self, operation: Operation, a: u128, b: u128) -> u128 {
        let (x, y) = (self.value(a), self.value(b));
        let nan = [(x, a), (y, b)].into_iter().find(|(value, _)| value.is_nan());
        match (operation, nan) {
            (Max | Min, Some((_, nan))) => nan,
            (_, Some((_, nan))) => nan | self.quiet(),
            (Max, _) if x > y => a,
            (Min, _) if x < y => a,
            (Max | Min, _) => b,
            (Sum, _) => self.nearest(x + y),
            _ => self.nearest(x * y),
        }
    }

    fn split(self, bits: u128) -> [u128; 2] {
        [bits % (1 << self.width), bits >> self.width]
    }
}

#[test]
fn reals() {
    for (kind, format) in [(Real2, HALF), (Bfloat16, BRAIN), (Float, SINGLE), (Double, DOUBLE)] {
        for operation in [Max, Min, Sum, Prod] {
            check(operation, kind, |a, b| format.real(operation, a, b));
        }
    }
}

/// Every 16-bit float meets a random one, a neighbour of its negation, and one just below its last place.
#[test]
fn every_half_is_correctly_rounded() {
    let mut random = Random(4);
    for (kind, format) in [(Float16, HALF), (Bfloat16, BRAIN)] {
        let [mut left, mut right] = [vec![], vec![]];
        for value in 0..=u16::MAX {
            let noise = random.next() as u16;
            let below = value.wrapping_sub((format.fraction as u16 + 1) << format.fraction);
            for other in [noise, value ^ (noise % 8) ^ 0x8000, below & !0 << (noise % 11)] {
                left.extend(value.to_le_bytes());
                right.extend(other.to_le_bytes());
            }
        }
        let operands = [left, right];
        for operation in [Max, Min, Sum, Prod] {
            check_on(operation, kind, &operands, |a, b| format.real(operation, a, b));
        }
    }
}

#[test]
fn complex_numbers() {
    // The second format is that of a product's steps.
    let kinds = [(Complex4, HALF, SINGLE), (Complex8, SINGLE, SINGLE), (Complex16, DOUBLE, DOUBLE)];
    for (kind, format, steps) in kinds {
        check(Sum, kind, |left, right| {
            let ([a, b], [c, d]) = (format.split(left), format.split(right));
            format.real(Sum, a, c) | format.real(Sum, b, d) << format.width
        });
        check(Prod, kind, |left, right| {
            let [[a, b], [c, d]] = [left, right].map(|z| format.split(z).map(|x| format.value(x)));
            let step = |x| steps.value(steps.nearest(x));
            let part = |x: f64| format.nearest(if x.is_nan() { x.abs() } else { step(x) });
            part(step(a * c) - step(b * d)) | part(step(a * d) + step(b * c)) << format.width
        });
    }
}

#[test]
fn locations() {
    let order = |kind: Predefined, a: u128, b: u128| match kind {
        Float | Real => SINGLE.value(a).partial_cmp(&SINGLE.value(b)),
        Double | DoublePrecision => DOUBLE.value(a).partial_cmp(&DOUBLE.value(b)),
        _ => Some(signed(a, kind.size()).cmp(&signed(b, kind.size()))),
    };
    for &kind in Predefined::ALL.iter().filter(|kind| kind.size() <= 16) {
        let Some((value, index)) = kind.pair() else { continue };
        for (operation, better) in [(Maxloc, Greater), (Minloc, Less)] {
            check(operation, kind, |left, right| {
                let width = 8 * value.size();
                let [(a, i), (b, j)] =
                    [left, right].map(|pair| (pair % (1 << width), pair >> width));
                let keeps_left = match order(value, a, b) {
                    Some(Equal) => matches!(order(index, i, j), Some(Less | Equal)),
                    Some(order) => order == better,
                    None => order(value, a, a).is_none(),
                };
                if keeps_left { left } else { right }
            });
        }
    }
}
