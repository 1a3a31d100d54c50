//! What can go wrong.

use std::fmt;

use crate::{MAX_DEPTH, Predefined};

/// Why a type cannot be built, or its data cannot be converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// A size, bound or extent does not fit in an `isize`.
    Overflow,
    /// Lists of blocks nest deeper than [`MAX_DEPTH`].
    TooDeep,
    /// An argument of a constructor is out of range.
    Argument {
        /// The standard's name for it.
        name: &'static str,
        /// The element, if it is an array.
        index: Option<usize>,
        /// What it is.
        value: i64,
        /// What is wrong with that.
        complaint: &'static str,
    },
    /// A value does not fit in the representation that it is converted to.
    Unrepresentable {
        /// Its type.
        kind: Predefined,
        /// The basic elements before it.
        index: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => f.write_str("the size or extent does not fit in 63 bits"),
            Self::TooDeep => write!(f, "types with gaps nest more than {MAX_DEPTH} deep"),
            Self::Argument { name, index: None, value, complaint } => {
                write!(f, "{name} is {value}, {complaint}")
            }
            Self::Argument { name, index: Some(index), value, complaint } => {
                write!(f, "{name}[{index}] is {value}, {complaint}")
            }
            Self::Unrepresentable { kind, index } => {
                write!(f, "element {index}, an {}, is too large to convert", kind.name())
            }
        }
    }
}

impl std::error::Error for Error {}
