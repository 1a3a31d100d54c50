//! The types that MPI names, with their sizes on 64-bit Linux.

macro_rules! predefined {
    ($($variant:ident $name:literal $size:literal $align:literal;)*) => {
        /// A type that either ABI names. Synonyms, such as `MPI_LONG_LONG`, share a variant.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Predefined {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Predefined {
            /// Every type, indexed by `self as usize`.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];

            /// The name in `mpi.h`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Bytes of data in one item. A pair's padding does not count.
            #[inline]
            pub const fn size(self) -> usize {
                (const { &[$($size,)*] })[self as usize]
            }

            /// The alignment that C gives the type.
            pub const fn align(self) -> usize {
                match self { $(Self::$variant => $align,)* }
            }
        }
    };
}

// Variant, name, size, alignment.
predefined! {
    Byte "MPI_BYTE" 1 1;
    Packed "MPI_PACKED" 1 1;
    Char "MPI_CHAR" 1 1;
    Wchar "MPI_WCHAR" 4 4;
    SignedChar "MPI_SIGNED_CHAR" 1 1;
    UnsignedChar "MPI_UNSIGNED_CHAR" 1 1;
    Short "MPI_SHORT" 2 2;
    UnsignedShort "MPI_UNSIGNED_SHORT" 2 2;
    Int "MPI_INT" 4 4;
    Unsigned "MPI_UNSIGNED" 4 4;
    Long "MPI_LONG" 8 8;
    UnsignedLong "MPI_UNSIGNED_LONG" 8 8;
    LongLong "MPI_LONG_LONG_INT" 8 8;
    UnsignedLongLong "MPI_UNSIGNED_LONG_LONG" 8 8;
    Int8 "MPI_INT8_T" 1 1;
    Int16 "MPI_INT16_T" 2 2;
    Int32 "MPI_INT32_T" 4 4;
    Int64 "MPI_INT64_T" 8 8;
    Uint8 "MPI_UINT8_T" 1 1;
    Uint16 "MPI_UINT16_T" 2 2;
    Uint32 "MPI_UINT32_T" 4 4;
    Uint64 "MPI_UINT64_T" 8 8;
    Aint "MPI_AINT" 8 8;
    Offset "MPI_OFFSET" 8 8;
    Count "MPI_COUNT" 8 8;
    Float16 "MPIX_C_FLOAT16" 2 2;
    Bfloat16 "MPIX_BFLOAT16" 2 2;
    Float "MPI_FLOAT" 4 4;
    Double "MPI_DOUBLE" 8 8;
    LongDouble "MPI_LONG_DOUBLE" 16 16;
    CBool "MPI_C_BOOL" 1 1;
    CFloatComplex "MPI_C_COMPLEX" 8 4;
    CDoubleComplex "MPI_C_DOUBLE_COMPLEX" 16 8;
    CLongDoubleComplex "MPI_C_LONG_DOUBLE_COMPLEX" 32 16;
    CxxBool "MPI_CXX_BOOL" 1 1;
    CxxFloatComplex "MPI_CXX_FLOAT_COMPLEX" 8 4;
    CxxDoubleComplex "MPI_CXX_DOUBLE_COMPLEX" 16 8;
    CxxLongDoubleComplex "MPI_CXX_LONG_DOUBLE_COMPLEX" 32 16;
    Character "MPI_CHARACTER" 1 1;
    Integer "MPI_INTEGER" 4 4;
    Integer1 "MPI_INTEGER1" 1 1;
    Integer2 "MPI_INTEGER2" 2 2;
    Integer4 "MPI_INTEGER4" 4 4;
    Integer8 "MPI_INTEGER8" 8 8;
    Integer16 "MPI_INTEGER16" 16 16;
    Logical "MPI_LOGICAL" 4 4;
    Logical1 "MPI_LOGICAL1" 1 1;
    Logical2 "MPI_LOGICAL2" 2 2;
    Logical4 "MPI_LOGICAL4" 4 4;
    Logical8 "MPI_LOGICAL8" 8 8;
    Logical16 "MPI_LOGICAL16" 16 16;
    Real "MPI_REAL" 4 4;
    DoublePrecision "MPI_DOUBLE_PRECISION" 8 8;
    Real2 "MPI_REAL2" 2 2;
    Real4 "MPI_REAL4" 4 4;
    Real8 "MPI_REAL8" 8 8;
    Real16 "MPI_REAL16" 16 16;
    Complex "MPI_COMPLEX" 8 4;
    DoubleComplex "MPI_DOUBLE_COMPLEX" 16 8;
    Complex4 "MPI_COMPLEX4" 4 2;
    Complex8 "MPI_COMPLEX8" 8 4;
    Complex16 "MPI_COMPLEX16" 16 8;
    Complex32 "MPI_COMPLEX32" 32 16;
    ShortInt "MPI_SHORT_INT" 6 4;
    TwoInt "MPI_2INT" 8 4;
    LongInt "MPI_LONG_INT" 12 8;
    FloatInt "MPI_FLOAT_INT" 8 4;
    DoubleInt "MPI_DOUBLE_INT" 12 8;
    LongDoubleInt "MPI_LONG_DOUBLE_INT" 20 16;
    TwoInteger "MPI_2INTEGER" 8 4;
    TwoReal "MPI_2REAL" 8 4;
    TwoDoublePrecision "MPI_2DOUBLE_PRECISION" 16 8;
    Lb "MPI_LB" 0 1;
    Ub "MPI_UB" 0 1;
}

impl Predefined {
    /// The types of a pair's value and index, which are laid out as a C struct.
    pub const fn pair(self) -> Option<(Self, Self)> {
        Some(match self {
            Self::ShortInt => (Self::Short, Self::Int),
            Self::TwoInt => (Self::Int, Self::Int),
            Self::LongInt => (Self::Long, Self::Int),
            Self::FloatInt => (Self::Float, Self::Int),
            Self::DoubleInt => (Self::Double, Self::Int),
            Self::LongDoubleInt => (Self::LongDouble, Self::Int),
            Self::TwoInteger => (Self::Integer, Self::Integer),
            Self::TwoReal => (Self::Real, Self::Real),
            Self::TwoDoublePrecision => (Self::DoublePrecision, Self::DoublePrecision),
            _ => return None,
        })
    }
}
