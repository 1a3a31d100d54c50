//! The 16-bit floats, and their conversions to and from `f32`.

use super::{Number, float_bits};
use crate::builtin::isa::Isa;

float_bits! {
    /// IEEE binary16.
    F16(u16), key: i16, sign: 0x8000, infinity: 0x7c00
}

float_bits! {
    /// The upper half of an `f32`.
    Bf16(u16), key: i16, sign: 0x8000, infinity: 0x7f80
}

pub(in crate::builtin) trait Half: Number {
    fn widen(self) -> f32;

    /// Rounds the result of arithmetic on widened values to nearest, ties to even.
    fn narrow(wide: f32) -> Self;

    /// # Safety
    /// The CPU has `I`, and `from` has `wide.len()` values, at any alignment.
    #[inline(always)]
    unsafe fn load<I: Isa>(from: *const Self, wide: &mut [f32]) {
        // SAFETY: the caller's promise.
        unsafe { Self::load_in_software(from, wide) }
    }

    /// # Safety
    /// As for `load`.
    #[inline(always)]
    unsafe fn store<I: Isa>(wide: &[f32], to: *mut Self) {
        // SAFETY: the caller's promise.
        unsafe { Self::store_in_software(wide, to) }
    }

    /// # Safety
    /// As for `load`.
    #[inline(always)]
    unsafe fn load_in_software(from: *const Self, wide: &mut [f32]) {
        for (i, value) in wide.iter_mut().enumerate() {
            // SAFETY: the caller's promise.
            *value = unsafe { from.add(i).read_unaligned() }.widen();
        }
    }

    /// # Safety
    /// As for `load`.
    #[inline(always)]
    unsafe fn store_in_software(wide: &[f32], to: *mut Self) {
        for (i, &value) in wide.iter().enumerate() {
            // SAFETY: the caller's promise.
            unsafe { to.add(i).write_unaligned(Self::narrow(value)) };
        }
    }
}

/// Drops the low `bits` bits, rounding to nearest, ties to even.
#[inline(always)]
fn round_off(value: u32, bits: u32) -> u32 {
    value.wrapping_add((1 << (bits - 1)) - 1 + (value >> bits & 1)) >> bits
}

impl Half for Bf16 {
    #[inline(always)]
    fn widen(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }

    /// A NaN comes from an operand or is the default one, so its low half is zero and it stays.
    #[inline(always)]
    fn narrow(wide: f32) -> Self {
        Self(round_off(wide.to_bits(), 16) as u16)
    }

    /// Puts the lower halves of 32-bit words before the upper ones, which takes no shuffle. No
    /// complex type has these parts, so their order is free.
    #[inline(always)]
    unsafe fn load<I: Isa>(from: *const Self, wide: &mut [f32]) {
        let words = wide.len() / 2;
        // SAFETY: the caller's promise.
        unsafe {
            for i in 0..words {
                let word = from.cast::<u32>().add(i).read_unaligned();
                (wide[i], wide[words + i]) =
                    (Self(word as u16).widen(), Self((word >> 16) as u16).widen());
            }
            Self::load_in_software(from.add(2 * words), &mut wide[2 * words..]);
        }
    }

    #[inline(always)]
    unsafe fn store<I: Isa>(wide: &[f32], to: *mut Self) {
        let words = wide.len() / 2;
        // SAFETY: the caller's promise.
        unsafe {
            for i in 0..words {
                let (lower, upper) = (Self::narrow(wide[i]), Self::narrow(wide[words + i]));
                let word = u32::from(upper.0) << 16 | u32::from(lower.0);
                to.cast::<u32>().add(i).write_unaligned(word);
            }
            Self::store_in_software(&wide[2 * words..], to.add(2 * words));
        }
    }
}

impl F16 {
    /// How many more bits of fraction an `f32` has.
    const EXTRA_BITS: u32 = 13;
    /// The difference of the exponents' biases, in an `f32`'s exponent field.
    const REBIAS: u32 = (127 - 15) << 23;
    const SMALLEST_NORMAL: u16 = 0x400;
    /// The last place of this number weighs as much as that of a subnormal.
    const SUBNORMAL_ANCHOR: f32 = 0.5;
}

impl Half for F16 {
    #[inline(always)]
    fn widen(self) -> f32 {
        let magnitude = u32::from(self.magnitude());
        let wide = if magnitude < Self::SMALLEST_NORMAL.into() {
            let anchored = f32::from_bits(Self::SUBNORMAL_ANCHOR.to_bits() + magnitude);
            (anchored - Self::SUBNORMAL_ANCHOR).to_bits()
        } else if magnitude < Self::INFINITY.into() {
            (magnitude << Self::EXTRA_BITS) + Self::REBIAS
        } else {
            magnitude << Self::EXTRA_BITS | f32::INFINITY.to_bits()
        };
        f32::from_bits(u32::from(self.0 & Self::SIGN) << 16 | wide)
    }

    #[inline(always)]
    fn narrow(wide: f32) -> Self {
        let magnitude = wide.abs().to_bits();
        let narrow = if wide.is_nan() {
            magnitude >> Self::EXTRA_BITS & 0x7fff
        } else if wide.abs() < Self(Self::SMALLEST_NORMAL).widen() {
            (wide.abs() + Self::SUBNORMAL_ANCHOR).to_bits() - Self::SUBNORMAL_ANCHOR.to_bits()
        } else {
            round_off(magnitude - Self::REBIAS, Self::EXTRA_BITS).min(Self::INFINITY.into())
        };
        Self((wide.to_bits() >> 16) as u16 & Self::SIGN | narrow as u16)
    }

    #[inline(always)]
    unsafe fn load<I: Isa>(from: *const Self, wide: &mut [f32]) {
        // SAFETY: the caller's promise.
        unsafe { I::load_f16(from, wide) }
    }

    #[inline(always)]
    unsafe fn store<I: Isa>(wide: &[f32], to: *mut Self) {
        // SAFETY: the caller's promise.
        unsafe { I::store_f16(wide, to) }
    }
}
