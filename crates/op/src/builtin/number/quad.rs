//! IEEE binary128 arithmetic in software, rounding to nearest, ties to even.
#![forbid(unsafe_code)]

use std::ops::{Add, Mul, Sub};

use super::{Number, Real, float_bits};

const FRACTION_BITS: u32 = 112;
/// The bits of a `u128` that a significand leaves free.
const SPARE_BITS: u32 = 127 - FRACTION_BITS;
const QUIET: u128 = 1 << (FRACTION_BITS - 1);
const BIAS: i32 = 0x3fff;
const INFINITE_EXPONENT: i32 = 0x7fff;

float_bits! {
    /// Fortran's `REAL*16`, and `long double` on aarch64.
    F128(u128), key: i128, sign: 1 << 127, infinity: (INFINITE_EXPONENT as u128) << FRACTION_BITS
}

impl Real for F128 {
    const ZERO: Self = Self(0);
    const NAN: Self = Self(Self::INFINITY | QUIET);
}

/// Shifts right, and sets the lowest bit if any set bit was lost.
#[inline(always)]
fn shift_sticky(value: u128, by: i32) -> u128 {
    let by = by.min(127) as u32;
    value >> by | u128::from(value.trailing_zeros() < by)
}

impl F128 {
    /// A finite magnitude as `significand * 2^(exponent - BIAS - 127)`.
    #[inline(always)]
    fn unpack(self) -> (i32, u128) {
        let exponent = (self.magnitude() >> FRACTION_BITS) as i32;
        let leading = u128::from(exponent != 0) << 127;
        (exponent.max(1), self.0 << SPARE_BITS | leading)
    }

    /// The inverse of `unpack`, for a significand that is not zero.
    #[inline(always)]
    fn round(sign: u128, exponent: i32, significand: u128) -> Self {
        match normalize((exponent, significand)) {
            (exponent @ 1.., significand) => Self::pack(sign, exponent, significand),
            (exponent, significand) => Self::pack(sign, 1, shift_sticky(significand, 1 - exponent)),
        }
    }

    /// [`round`](Self::round), where the exponent is 1, or higher with the leading bit at the top.
    #[inline(always)]
    fn pack(sign: u128, exponent: i32, significand: u128) -> Self {
        if exponent >= INFINITE_EXPONENT {
            return Self(sign | Self::INFINITY);
        }
        let (kept, lost) = (significand >> SPARE_BITS, significand as u32 % (1 << SPARE_BITS));
        let up = lost + (kept as u32 & 1) > 1 << (SPARE_BITS - 1);
        // The leading bit, and a carry out of the fraction, raise the exponent.
        Self(sign | ((((exponent - 1) as u128) << FRACTION_BITS) + kept + u128::from(up)))
    }

    fn negated(self) -> Self {
        Self(self.0 ^ Self::SIGN)
    }

    /// The first NaN of the two, made quiet.
    #[cold]
    fn nan_among(self, right: Self) -> Option<Self> {
        [self, right].into_iter().find(|value| value.is_nan()).map(|nan| Self(nan.0 | QUIET))
    }
}

#[inline(always)]
fn normalize((exponent, significand): (i32, u128)) -> (i32, u128) {
    let zeros = significand.leading_zeros();
    (exponent - zeros as i32, significand << zeros)
}

impl Add for F128 {
    type Output = Self;

    #[inline(always)]
    fn add(self, right: Self) -> Self {
        let (large, small) =
            if self.magnitude() >= right.magnitude() { (self, right) } else { (right, self) };
        if large.magnitude() >= Self::INFINITY {
            let cancels = large.0 == small.negated().0;
            return self.nan_among(right).unwrap_or(if cancels { Self::NAN } else { large });
        }
        let ((exponent, a), (lower, b)) = (large.unpack(), small.unpack());
        // One place to the right leaves room for a carry.
        let (a, b) = (a >> 1, shift_sticky(b, exponent - lower + 1));
        match if (large.0 ^ small.0) & Self::SIGN == 0 { a + b } else { a - b } {
            0 => Self(large.0 & small.0 & Self::SIGN),
            // Most sums have their leading bit where `large` had, or one higher.
            sum if sum >> 127 == 1 => Self::pack(large.0 & Self::SIGN, exponent + 1, sum),
            sum if sum >> 126 == 1 => Self::pack(large.0 & Self::SIGN, exponent, sum << 1),
            sum => Self::round(large.0 & Self::SIGN, exponent + 1, sum),
        }
    }
}

impl Sub for F128 {
    type Output = Self;

    fn sub(self, right: Self) -> Self {
        self.add(right.negated())
    }
}

impl Mul for F128 {
    type Output = Self;

    fn mul(self, right: Self) -> Self {
        let sign = (self.0 ^ right.0) & Self::SIGN;
        let has_zero = self.magnitude() == 0 || right.magnitude() == 0;
        if self.magnitude().max(right.magnitude()) >= Self::INFINITY {
            let otherwise = if has_zero { Self::NAN } else { Self(sign | Self::INFINITY) };
            return self.nan_among(right).unwrap_or(otherwise);
        }
        if has_zero {
            return Self(sign);
        }
        let ((first, a), (second, b)) = (normalize(self.unpack()), normalize(right.unpack()));
        let (low, high) = a.carrying_mul(b, 0);
        Self::round(sign, first + second - BIAS + 1, high | u128::from(low != 0))
    }
}
