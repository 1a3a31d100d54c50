//! Fortran's types by precision and range, as gfortran chooses them, and by size.

use crate::Error;
use crate::Predefined::{self, *};

/// A family of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "they are Fortran's")]
pub enum Class {
    Integer,
    Real,
    Complex,
}

/// The arguments of `selected_int_kind` or `selected_real_kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    /// The family.
    pub class: Class,
    /// Decimal digits, unless any will do. Integers have none.
    pub precision: Option<i32>,
    /// The decimal exponent range, unless any will do.
    pub range: Option<i32>,
}

/// Precision, range and type, the smallest first.
type Choices = [(i32, i32, Predefined)];

/// Where it is not IEEE's 128-bit format, C's `long double` is a Fortran kind of its own.
const LONG_DOUBLE_DIGITS: i32 = if cfg!(target_arch = "x86_64") { 18 } else { 33 };

const INTEGERS: &Choices =
    &[(0, 2, Integer1), (0, 4, Integer2), (0, 9, Integer4), (0, 18, Integer8), (0, 38, Integer16)];
const REALS: &Choices =
    &[(6, 37, Real4), (15, 307, Real8), (LONG_DOUBLE_DIGITS, 4931, LongDouble), (33, 4931, Real16)];
const COMPLEXES: &Choices = &[
    (6, 37, Complex8),
    (15, 307, Complex16),
    (LONG_DOUBLE_DIGITS, 4931, CLongDoubleComplex),
    (33, 4931, Complex32),
];

impl Kind {
    /// The smallest type with that precision and range.
    pub fn element(self) -> Result<Predefined, Error> {
        let choices = match self.class {
            Class::Integer => INTEGERS,
            Class::Real => REALS,
            Class::Complex => COMPLEXES,
        };
        let (precision, range) = (self.precision.unwrap_or(0), self.range.unwrap_or(0));
        let found = choices.iter().find(|choice| precision <= choice.0 && range <= choice.1);
        found.map(|choice| choice.2).ok_or_else(|| {
            let is_precise = choices.iter().any(|choice| precision <= choice.0);
            let (name, value) = if is_precise { ("r", range) } else { ("p", precision) };
            let complaint = "which is more than any Fortran type has";
            Error::Argument { name, index: None, value: value.into(), complaint }
        })
    }
}

impl Class {
    /// The Fortran type of `size` bytes, if there is one.
    pub fn of_size(self, size: usize) -> Option<Predefined> {
        let sized: &[Predefined] = match self {
            Self::Integer => &[Integer1, Integer2, Integer4, Integer8, Integer16],
            Self::Real => &[Real2, Real4, Real8, Real16],
            Self::Complex => &[Complex4, Complex8, Complex16, Complex32],
        };
        sized.iter().copied().find(|kind| kind.size() == size)
    }
}
