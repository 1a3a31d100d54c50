//! How a type was made. A type keeps its recipe, and through it the types that it was made of.

use crate::{Datatype, Distribution, Kind, Predefined, Subarray};

/// A constructor and its arguments.
#[derive(Clone, Debug)]
pub enum Recipe {
    /// A type that MPI names.
    Named(Predefined),
    /// A Fortran type that was chosen by precision and range.
    Fortran(Kind),
    /// Items of one type.
    Items(Datatype, Layout),
    /// Blocks of different types. This constructor alone pads the extent to the strictest
    /// alignment, as in MPICH. The three lists are equally long.
    Struct {
        /// The items in each block.
        lengths: Vec<usize>,
        /// Where each block starts, in bytes.
        displacements: Vec<isize>,
        /// What each block holds.
        types: Vec<Datatype>,
    },
}

/// Where the items of a type lie. Lengths count items.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are the standard's arguments")]
pub enum Layout {
    /// One item, in a type that is committed if the item's is.
    Dup,
    /// One item, with other bounds.
    Resized { lower_bound: isize, extent: isize },
    /// Consecutive items.
    Contiguous { count: usize },
    /// Equal blocks whose starts are `stride` apart.
    Vector { count: usize, length: usize, stride: isize, unit: Unit },
    /// Any blocks. The two lists are equally long.
    Indexed { lengths: Vec<usize>, displacements: Vec<isize>, unit: Unit },
    /// Equal blocks anywhere.
    IndexedBlock { length: usize, displacements: Vec<isize>, unit: Unit },
    /// A box within an array.
    Subarray(Subarray),
    /// One process's share of an array.
    Darray(Distribution),
}

/// What a stride or a displacement counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Extents of the item.
    Items,
    /// Bytes.
    Bytes,
}

/// Which form of a constructor the application called. MPI reports the arguments accordingly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The one with `int` counts.
    Plain,
    /// The one with large counts.
    Large,
}

impl Recipe {
    /// The types among the arguments.
    pub fn types(&self) -> &[Datatype] {
        match self {
            Self::Named(_) | Self::Fortran(_) => &[],
            Self::Items(item, _) => std::slice::from_ref(item),
            Self::Struct { types, .. } => types,
        }
    }

    /// Moves the types among the arguments to `out`, and leaves a recipe that has none.
    pub(crate) fn take_types(&mut self, out: &mut Vec<Datatype>) {
        match std::mem::replace(self, Self::Named(Predefined::Byte)) {
            Self::Named(_) | Self::Fortran(_) => {}
            Self::Items(item, _) => out.push(item),
            Self::Struct { types, .. } => out.extend(types),
        }
    }
}
