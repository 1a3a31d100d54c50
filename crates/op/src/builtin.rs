//! Flint's own components.
//!
//! A [`rule`] combines a fixed number of elements, [`sweep`] runs it along buffers, and an [`isa`]
//! compiles the two for one instruction set. The [`catalog`] gives each reduction its rule.

mod catalog;
mod isa;
mod number;
mod pair;
mod rule;
mod sweep;

use crate::family::Family;
use crate::{Component, Description, Kernel, Operation, Predefined};

/// The portable base comes first. Every build knows every name.
pub(crate) static COMPONENTS: [&dyn Component; 4] = [
    &Builtin { name: "portable", priority: 0, catalog: || Some(catalog::portable) },
    &Builtin { name: "neon", priority: 10, catalog: isa::neon },
    &Builtin { name: "avx2", priority: 20, catalog: isa::avx2 },
    &Builtin { name: "avx512", priority: 30, catalog: isa::avx512 },
];

type Catalog = fn(Operation, Family) -> Option<&'static Kernel>;

struct Builtin {
    name: &'static str,
    priority: u32,
    /// `None` if this CPU cannot run the kernels.
    catalog: fn() -> Option<Catalog>,
}

impl Component for Builtin {
    fn describe(&self) -> Description {
        let available = (self.catalog)().is_some();
        Description { name: self.name, priority: self.priority, available }
    }

    fn offer(&self, operation: Operation, kind: Predefined) -> Option<&'static Kernel> {
        (self.catalog)()?(operation, Family::of(kind)?)
    }

    fn offer_padded(&self, operation: Operation, kind: Predefined) -> Option<&'static Kernel> {
        (self.catalog)()?(operation, Family::padded(kind)?)
    }
}
