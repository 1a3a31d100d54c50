//! Between x86's 80-bit `long double` and IEEE's 128-bit format.
//!
//! Both have a sign and a 15-bit exponent with the same bias. The first has 63 bits of fraction
//! under an explicit leading bit, and the second has 112 under an implied one.
#![forbid(unsafe_code)]

const LEADING_BIT: u128 = 1 << 63;
const EXTRA_BITS: u32 = 112 - 63;
/// The exponent of infinities and NaNs.
const SPECIAL: u128 = 0x7fff;

/// Exact. The padding above bit 79 is ignored.
pub fn widen(bits: u128) -> u128 {
    let (sign, exponent) = (bits >> 79 & 1, bits >> 64 & SPECIAL);
    // A pseudo-denormal has the value that exponent 1 would give it.
    let exponent = exponent.max(bits >> 63 & 1);
    sign << 127 | exponent << 112 | (bits & (LEADING_BIT - 1)) << EXTRA_BITS
}

/// Rounds to nearest, ties to even. Gives none if a finite number would become infinite.
pub fn narrow(bits: u128) -> Option<u128> {
    let (sign, magnitude) = (bits >> 127, bits & (u128::MAX >> 1));
    let (kept, dropped) = (magnitude >> EXTRA_BITS, magnitude & ((1 << EXTRA_BITS) - 1));
    let rounded = if magnitude >> 112 == SPECIAL {
        // A NaN stays one even if all its payload is dropped.
        kept | u128::from(dropped != 0)
    } else {
        // A carry out of the fraction raises the exponent, as it should.
        let up = dropped + (kept & 1) > 1 << (EXTRA_BITS - 1);
        Some(kept + u128::from(up)).filter(|rounded| rounded >> 63 != SPECIAL)?
    };
    let exponent = rounded >> 63;
    let leading = if exponent == 0 { 0 } else { LEADING_BIT };
    Some(sign << 79 | exponent << 64 | leading | rounded & (LEADING_BIT - 1))
}
