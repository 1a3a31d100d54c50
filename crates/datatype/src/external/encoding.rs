//! How each basic type is written in `external32`.
#![forbid(unsafe_code)]

use super::x87;
use crate::Predefined::{self, *};

#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    /// Words of this many bytes, big-endian. A complex number is two.
    Words(usize),
    /// Likewise, but any word other than 0 is read as 1.
    Truth(usize),
    /// 8 bytes as 4.
    Long,
    /// 8 bytes as 4.
    UnsignedLong,
    /// 4 bytes as 2.
    Wchar,
    /// The 80-bit format, padded to 16 bytes, as IEEE's 128-bit format.
    X87,
}

/// On failure, how far into the native bytes the value lies that does not fit.
type Outcome = Result<(), usize>;

impl Encoding {
    /// `kind` is no pair.
    #[inline]
    pub fn of(kind: Predefined) -> Self {
        match kind {
            Long => Self::Long,
            UnsignedLong => Self::UnsignedLong,
            Wchar => Self::Wchar,
            LongDouble | CLongDoubleComplex | CxxLongDoubleComplex
                if cfg!(target_arch = "x86_64") =>
            {
                Self::X87
            }
            CBool | CxxBool | Logical | Logical1 | Logical2 | Logical4 | Logical8 | Logical16 => {
                Self::Truth(kind.size())
            }
            // Every basic type is aligned as one of its words.
            _ => Self::Words(kind.align()),
        }
    }

    #[inline]
    pub fn external_size(self, native_size: usize) -> usize {
        match self {
            Self::Long | Self::UnsignedLong | Self::Wchar => native_size / 2,
            Self::Words(_) | Self::Truth(_) | Self::X87 => native_size,
        }
    }

    pub fn encode(self, native: &[u8], external: &mut [u8]) -> Outcome {
        macro_rules! narrow {
            ($wide:ty => $narrow:ty) => {
                convert(native, external, |word| {
                    <$narrow>::try_from(<$wide>::from_ne_bytes(word))
                        .ok()
                        .map(<$narrow>::to_be_bytes)
                })
            };
        }
        match self {
            Self::Words(size) | Self::Truth(size) => reorder(size, native, external),
            Self::Long => narrow!(i64 => i32),
            Self::UnsignedLong => narrow!(u64 => u32),
            Self::Wchar => narrow!(u32 => u16),
            Self::X87 => convert(native, external, |word| {
                Some(x87::widen(u128::from_ne_bytes(word)).to_be_bytes())
            }),
        }
    }

    pub fn decode(self, external: &[u8], native: &mut [u8]) -> Outcome {
        macro_rules! widen {
            ($narrow:ty => $wide:ty) => {
                convert(external, native, |word| {
                    Some(<$wide>::from(<$narrow>::from_be_bytes(word)).to_ne_bytes())
                })
            };
        }
        match self {
            Self::Words(size) => reorder(size, external, native),
            Self::Truth(size) => {
                for (from, to) in external.chunks_exact(size).zip(native.chunks_exact_mut(size)) {
                    let lowest = if cfg!(target_endian = "little") { 0 } else { size - 1 };
                    to.fill(0);
                    to[lowest] = from.iter().any(|&byte| byte != 0).into();
                }
                Ok(())
            }
            Self::Long => widen!(i32 => i64),
            Self::UnsignedLong => widen!(u32 => u64),
            Self::Wchar => widen!(u16 => u32),
            Self::X87 => convert(external, native, |word| {
                x87::narrow(u128::from_be_bytes(word)).map(u128::to_ne_bytes)
            }),
        }
    }
}

/// Between this machine's byte order and big-endian, which is the same step both ways.
fn reorder(size: usize, from: &[u8], to: &mut [u8]) -> Outcome {
    macro_rules! words {
        ($word:ty) => {
            convert(from, to, |word| Some(<$word>::from_ne_bytes(word).to_be_bytes()))
        };
    }
    match size {
        1 => words!(u8),
        2 => words!(u16),
        4 => words!(u32),
        8 => words!(u64),
        16 => words!(u128),
        _ => unreachable!("no basic type has words of {size} bytes"),
    }
}

/// The native word is never the shorter one.
fn convert<const FROM: usize, const TO: usize>(
    from: &[u8],
    to: &mut [u8],
    change: impl Fn([u8; FROM]) -> Option<[u8; TO]>,
) -> Outcome {
    for (index, (from, to)) in from.as_chunks().0.iter().zip(to.as_chunks_mut().0).enumerate() {
        *to = change(*from).ok_or(index * FROM.max(TO))?;
    }
    Ok(())
}
