//! Reduction kernels.
//!
//! A [`Kernel`] applies one predefined operation to packed elements of one predefined type, at any
//! alignment. Integers wrap. A result's bits depend on its two operands and their order alone,
//! NaNs and signed zeros included.

#![forbid(unsafe_code)]

mod element;
mod portable;

use std::fmt;

use flint_datatype::Predefined;

macro_rules! operations {
    ($($variant:ident $name:literal)*) => {
        /// A predefined operation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Operation {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Operation {
            /// Every operation, indexed by `self as usize`.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];

            /// The name in `mpi.h`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

operations! {
    Max "MPI_MAX"
    Min "MPI_MIN"
    Sum "MPI_SUM"
    Prod "MPI_PROD"
    Land "MPI_LAND"
    Lor "MPI_LOR"
    Lxor "MPI_LXOR"
    Band "MPI_BAND"
    Bor "MPI_BOR"
    Bxor "MPI_BXOR"
    Maxloc "MPI_MAXLOC"
    Minloc "MPI_MINLOC"
    Replace "MPI_REPLACE"
    NoOp "MPI_NO_OP"
}

impl Operation {
    /// Whether the operands may change places.
    pub const fn commutes(self) -> bool {
        !matches!(self, Self::Replace | Self::NoOp)
    }
}

/// Why there is no kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// MPI does not define the reduction. `MPI_REPLACE` and `MPI_NO_OP` never reduce.
    Undefined(Operation, Predefined),
    /// MPI defines it, but Flint lacks the type's arithmetic.
    Unsupported(Operation, Predefined),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (operation, verdict, kind) = match self {
            Self::Undefined(operation, kind) => (operation, "is not a reduction defined for", kind),
            Self::Unsupported(operation, kind) => (operation, "is not implemented for", kind),
        };
        write!(f, "{} {verdict} {}", operation.name(), kind.name())
    }
}

impl std::error::Error for Error {}

/// Computes `left op right` for each element. The slices have one length.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    /// Takes `left`, `right` and the result's place.
    pub into_third: fn(&[u8], &[u8], &mut [u8]),
    /// Overwrites `left`.
    pub into_left: fn(&mut [u8], &[u8]),
    /// Overwrites `right`.
    pub into_right: fn(&[u8], &mut [u8]),
}

impl Kernel {
    /// The kernel of `operation` on elements of `kind`.
    pub fn find(operation: Operation, kind: Predefined) -> Result<&'static Self, Error> {
        portable::find(operation, kind)
    }
}
