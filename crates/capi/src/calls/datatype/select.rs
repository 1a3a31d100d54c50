//! Finding a predefined type by its properties.
#![forbid(unsafe_code)]

use std::sync::Mutex;

use flint_core::{ErrorClass, Result};
use flint_datatype::{Class, Kind, Predefined, Recipe};

use super::build;
use crate::abi::Abi;
use crate::args::{Handle, OutHandle, invalid};
use crate::object::Datatype;

fn by_kind<A: Abi>(
    class: Class,
    precision: i32,
    range: i32,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    /// Makes threads that ask for one kind at once get one handle.
    static MAKING: Mutex<()> = Mutex::new(());
    let [precision, range] = [precision, range].map(|it| (it != A::UNDEFINED).then_some(it));
    if precision.or(range).is_none() {
        let name = if class == Class::Integer { "r" } else { "r, like p," };
        return Err(invalid(ErrorClass::Arg, name, "MPI_UNDEFINED", "which selects no type"));
    }
    let _alone = MAKING.lock().unwrap();
    build(Recipe::Fortran(Kind { class, precision, range }), new, false)
}

pub fn type_create_f90_integer<A: Abi>(range: i32, new: OutHandle<A, Datatype>) -> Result<()> {
    by_kind(Class::Integer, A::UNDEFINED, range, new)
}

pub fn type_create_f90_real<A: Abi>(
    precision: i32,
    range: i32,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    by_kind(Class::Real, precision, range, new)
}

pub fn type_create_f90_complex<A: Abi>(
    precision: i32,
    range: i32,
    new: OutHandle<A, Datatype>,
) -> Result<()> {
    by_kind(Class::Complex, precision, range, new)
}

pub fn type_match_size<A: Abi>(code: i32, size: i32, found: OutHandle<A, Datatype>) -> Result<()> {
    let classes = [
        (A::TYPECLASS_INTEGER, Class::Integer),
        (A::TYPECLASS_REAL, Class::Real),
        (A::TYPECLASS_COMPLEX, Class::Complex),
    ];
    let Some((_, class)) = classes.into_iter().find(|class| class.0 == code) else {
        let complaint = "but must be MPI_TYPECLASS_INTEGER, _REAL or _COMPLEX";
        return Err(invalid(ErrorClass::Arg, "typeclass", code, complaint));
    };
    let kind = usize::try_from(size).ok().and_then(|size| class.of_size(size));
    let none = || invalid(ErrorClass::Arg, "size", size, "but no type of that class has that size");
    found.set(Datatype::predefined(kind.ok_or_else(none)?).clone())
}

/// Only the named pairs exist, and the standard gives the null handle for the others.
pub fn type_get_value_index<A: Abi>(
    value: Handle<A, Datatype>,
    index: Handle<A, Datatype>,
    pair: OutHandle<A, Datatype>,
) -> Result<()> {
    let wanted = value.get()?.as_predefined().zip(index.get()?.as_predefined());
    match Predefined::ALL.iter().find(|kind| wanted.is_some() && kind.pair() == wanted) {
        Some(&kind) => pair.set(Datatype::predefined(kind).clone()),
        None => pair.set_null(),
    }
}
