//! Datatypes.

pub mod address;
pub mod array;
pub mod attribute;
pub mod construct;
pub mod contents;
pub(crate) mod loan;
mod mirror;
pub mod pack;
pub mod query;
pub mod removed;
pub mod select;

use flint_core::{Error, ErrorClass, Result};
use flint_datatype::{Form, Layout, Recipe};

use crate::abi::Abi;
use crate::args::{Handle, OutHandle, invalid};
use crate::object::Datatype;

#[cold]
fn explain(error: flint_datatype::Error) -> Error {
    use flint_datatype::Error::{Argument, Overflow, TooDeep, Unrepresentable};
    let class = match error {
        Overflow => ErrorClass::ValueTooLarge,
        TooDeep => ErrorClass::Type,
        Argument { .. } => ErrorClass::Arg,
        Unrepresentable { .. } => ErrorClass::Conversion,
    };
    Error::new(class, error.to_string())
}

/// Inlined, so that each constructor keeps only its own case and builds its type in place.
#[inline(always)]
fn build<A: Abi>(recipe: Recipe, new: OutHandle<A, Datatype>, is_large: bool) -> Result<()> {
    let form = if is_large { Form::Large } else { Form::Plain };
    new.set(Datatype::new(recipe, form).map_err(explain)?)
}

#[inline(always)]
fn arrange<A: Abi>(
    layout: Layout,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    build(Recipe::Items(old.get()?.clone(), layout), new, is_large)
}

/// The elements of the array `name`, none of which may be negative. Reuses the allocation.
fn not_negative(name: &str, numbers: Vec<i64>) -> Result<Vec<usize>> {
    // Without an early exit, this loop is vectorised.
    if numbers.iter().fold(0, |all, number| all | number) < 0 {
        let (index, number) = numbers.iter().enumerate().find(|it| *it.1 < 0).expect("one is");
        let name = format_args!("{name}[{index}]");
        return Err(invalid(ErrorClass::Arg, name, number, "but must not be negative"));
    }
    Ok(numbers.into_iter().map(|number| number as usize).collect())
}
