//! Reduction kernels, and the components that offer them.
//!
//! A [`Kernel`] applies one predefined operation to packed elements of one predefined type, at any
//! alignment. A result's bits depend on its two operands and their order alone:
//! - Integers wrap, and logical operations give 0 or 1.
//! - Real sums and products are correctly rounded. A NaN wins every real operation, and the left
//!   one of two; between two NaNs, sums and products of x87 numbers follow the hardware.
//! - `MPI_MAX` and `MPI_MIN` keep the right of equal operands, such as -0 and +0.
//! - A complex product is `(ac - bd, ad + bc)`, never fused. A NaN part is the positive quiet NaN,
//!   except in x87 numbers.
//! - The padding of an x87 result is zero.
//!
//! Each [`Component`] offers kernels for some reductions, and the one of highest priority serves.
//! [`init`] adds components or narrows the choice; [`Selection`] shows it.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod builtin;
mod component;
mod family;
mod selection;
#[allow(unsafe_code)]
mod table;

use std::fmt;

pub use component::{Component, Description};
pub use family::{Family, Format};
pub use flint_datatype::Predefined;
pub use selection::{Candidate, Selection, SelectionError};
pub use table::init;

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
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Undefined(operation, kind) = self;
        write!(f, "{} is not a reduction defined for {}", operation.name(), kind.name())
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
    #[inline(always)]
    pub fn find(operation: Operation, kind: Predefined) -> Result<&'static Self, Error> {
        table::find(operation, kind)
    }

    /// The kernel for an array of C structs, if `kind` is a pair whose struct has padding, such as
    /// `MPI_DOUBLE_INT`. Its slices end with the last index, and it leaves the padding alone.
    #[inline(always)]
    pub fn find_padded(operation: Operation, kind: Predefined) -> Option<&'static Self> {
        table::find_padded(operation, kind)
    }
}
