//! Which reductions MPI defines, and how each type's numbers are held.

use crate::{Operation, Predefined};

/// The machine's form of a number.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are those of the formats")]
pub enum Format {
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    F16,
    Bf16,
    F32,
    F64,
    F128,
    #[cfg(target_arch = "x86_64")]
    X87,
}

/// Types that allow the same operations.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the standard names these groups")]
pub enum Family {
    Integer(Format),
    Real(Format),
    Complex(Format),
    Logical(Format),
    Byte,
    /// A value and its index.
    Pair(Format, Format),
    /// The same as a C struct, where that has padding.
    PaddedPair(Format, Format),
}

#[cfg(target_arch = "x86_64")]
const LONG_DOUBLE: Format = Format::X87;
#[cfg(not(target_arch = "x86_64"))]
const LONG_DOUBLE: Format = Format::F128;

impl Family {
    /// Beyond the standard, characters count as integers, and every integer has the logical
    /// operations.
    pub fn of(kind: Predefined) -> Option<Self> {
        use Format::*;
        use Predefined::*;
        if let Some((value, index)) = kind.pair() {
            let format = |part| match Self::of(part)? {
                Self::Integer(format) | Self::Real(format) => Some(format),
                _ => None,
            };
            return Some(Self::Pair(format(value)?, format(index)?));
        }
        Some(match kind {
            Char if std::ffi::c_char::MIN == 0 => Self::Integer(U8),
            Char | SignedChar | Int8 | Integer1 | Character => Self::Integer(I8),
            Short | Int16 | Integer2 => Self::Integer(I16),
            Int | Int32 | Integer | Integer4 => Self::Integer(I32),
            Long | LongLong | Int64 | Integer8 | Aint | Offset | Count => Self::Integer(I64),
            Integer16 => Self::Integer(I128),
            UnsignedChar | Uint8 => Self::Integer(U8),
            UnsignedShort | Uint16 => Self::Integer(U16),
            Unsigned | Uint32 => Self::Integer(U32),
            UnsignedLong | UnsignedLongLong | Uint64 => Self::Integer(U64),
            Float16 | Real2 => Self::Real(F16),
            Bfloat16 => Self::Real(Bf16),
            Float | Real | Real4 => Self::Real(F32),
            Double | DoublePrecision | Real8 => Self::Real(F64),
            Real16 => Self::Real(F128),
            LongDouble => Self::Real(LONG_DOUBLE),
            Complex4 => Self::Complex(F16),
            CFloatComplex | CxxFloatComplex | Complex | Complex8 => Self::Complex(F32),
            CDoubleComplex | CxxDoubleComplex | DoubleComplex | Complex16 => Self::Complex(F64),
            Complex32 => Self::Complex(F128),
            CLongDoubleComplex | CxxLongDoubleComplex => Self::Complex(LONG_DOUBLE),
            CBool | CxxBool | Logical1 => Self::Logical(U8),
            Logical2 => Self::Logical(U16),
            Logical | Logical4 => Self::Logical(U32),
            Logical8 => Self::Logical(U64),
            Logical16 => Self::Logical(U128),
            Byte => Self::Byte,
            _ => return None,
        })
    }

    pub(crate) fn padded(kind: Predefined) -> Option<Self> {
        let Self::Pair(value, index) = Self::of(kind)? else { return None };
        (!kind.size().is_multiple_of(kind.align())).then_some(Self::PaddedPair(value, index))
    }
}

pub(crate) fn defines(operation: Operation, kind: Predefined) -> bool {
    use Family::*;
    use Operation::*;
    Family::of(kind).is_some_and(|family| match operation {
        Max | Min => matches!(family, Integer(_) | Real(_)),
        Sum | Prod => matches!(family, Integer(_) | Real(_) | Complex(_)),
        Land | Lor | Lxor => matches!(family, Integer(_) | Logical(_)),
        Band | Bor | Bxor => matches!(family, Integer(_) | Byte),
        Maxloc | Minloc => matches!(family, Pair(..)),
        Replace | NoOp => false,
    })
}
