//! The numbers that rules work on.

mod half;
mod quad;
#[cfg(target_arch = "x86_64")]
pub(super) mod x87;

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Sub};

pub(super) use half::{Bf16, F16, Half};
pub(super) use quad::F128;

/// Plain data with an order: any bits are a value.
pub(super) trait Number: Copy {
    type Key: PartialOrd;

    /// Sorts as the number does, unless that is a NaN.
    fn key(self) -> Self::Key;

    #[inline(always)]
    fn is_nan(self) -> bool {
        false
    }

    /// With its padding zeroed.
    #[inline(always)]
    fn cleaned(self) -> Self {
        self
    }
}

pub(super) trait Arithmetic: Number {
    fn sum(self, right: Self) -> Self;
    fn product(self, right: Self) -> Self;
}

pub(super) trait Integer:
    Arithmetic + From<bool> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn is_true(self) -> bool;
}

/// A float whose operators may return either of two NaNs.
pub(super) trait Real:
    Number + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    const ZERO: Self;
    /// Positive and quiet, with no payload.
    const NAN: Self;
}

/// Given two NaNs, hardware returns the one that the compiler put first, which varies from loop to
/// loop. So a NaN on the left meets zero instead.
#[inline(always)]
fn partner<T: Real>(left: T, right: T) -> T {
    if left.is_nan() { T::ZERO } else { right }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Number for $integer {
            type Key = Self;

            #[inline(always)]
            fn key(self) -> Self {
                self
            }
        }

        impl Arithmetic for $integer {
            #[inline(always)]
            fn sum(self, right: Self) -> Self {
                self.wrapping_add(right)
            }

            #[inline(always)]
            fn product(self, right: Self) -> Self {
                self.wrapping_mul(right)
            }
        }

        impl Integer for $integer {
            #[inline(always)]
            fn is_true(self) -> bool {
                self != 0
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128);

macro_rules! floats {
    ($($float:ty, $nan:literal;)*) => {$(
        impl Number for $float {
            type Key = Self;

            #[inline(always)]
            fn key(self) -> Self {
                self
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                self.is_nan()
            }
        }

        impl Real for $float {
            const ZERO: Self = 0.0;
            const NAN: Self = Self::from_bits($nan);
        }
    )*};
}

floats! {
    f32, 0x7fc0_0000;
    f64, 0x7ff8_0000_0000_0000;
}

impl<T: Real> Arithmetic for T {
    #[inline(always)]
    fn sum(self, right: Self) -> Self {
        self + partner(self, right)
    }

    #[inline(always)]
    fn product(self, right: Self) -> Self {
        self * partner(self, right)
    }
}

/// Declares a float that Rust lacks, held as its bits: a sign above a magnitude.
macro_rules! float_bits {
    ($(#[$doc:meta])* $name:ident($bits:ty), key: $key:ty, sign: $sign:expr, infinity: $infinity:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub(in crate::builtin) struct $name($bits);

        impl $name {
            const SIGN: $bits = $sign;
            const INFINITY: $bits = $infinity;

            #[inline(always)]
            fn magnitude(self) -> $bits {
                self.0 & (Self::SIGN - 1)
            }
        }

        impl super::Number for $name {
            type Key = $key;

            #[inline(always)]
            fn key(self) -> $key {
                let magnitude = self.magnitude() as $key;
                std::hint::select_unpredictable(self.0 & Self::SIGN == 0, magnitude, -magnitude)
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                self.magnitude() > Self::INFINITY
            }

            #[inline(always)]
            fn cleaned(self) -> Self {
                Self(self.0 & Self::SIGN | self.magnitude())
            }
        }
    };
}
use float_bits;
