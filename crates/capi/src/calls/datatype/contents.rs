//! A type's recipe, in the arrays that the standard prescribes for each combiner.
#![forbid(unsafe_code)]

use flint_core::{ErrorClass, Result};
use flint_datatype::{Axis, Class, Distribution, Form, Layout, Recipe, Subarray, Unit};

use super::array::{encode_deal, encode_order};
use crate::abi::Abi;
use crate::args::{Handle, Handles, Out, OutCount, Slice, invalid};
use crate::object::Datatype;

/// The arrays of numbers.
#[derive(Clone, Copy)]
enum Array {
    Integers,
    Addresses,
    LargeCounts,
}

/// Gives `put` each number in order, with its array. Returns the combiner.
fn describe<A: Abi>(datatype: &Datatype, mut put: impl FnMut(Array, i64)) -> i32 {
    let int = Array::Integers;
    let (count, bytes) = match datatype.form() {
        Form::Plain => (Array::Integers, Array::Addresses),
        Form::Large => (Array::LargeCounts, Array::LargeCounts),
    };
    macro_rules! put {
        ($($array:ident: $numbers:expr),*) => {{
            $(for number in $numbers { put($array, number.to_owned() as i64) })*
        }};
    }
    let by_unit = |unit, in_items, in_bytes| match unit {
        Unit::Items => (count, in_items),
        Unit::Bytes => (bytes, in_bytes),
    };
    let layout = match datatype.recipe() {
        Recipe::Items(_, layout) => layout,
        Recipe::Named(_) => return A::COMBINER_NAMED,
        Recipe::Fortran(kind) => {
            let numbers = [kind.precision, kind.range].map(|it| it.unwrap_or(A::UNDEFINED));
            let (combiner, first) = match kind.class {
                Class::Integer => (A::COMBINER_F90_INTEGER, 1),
                Class::Real => (A::COMBINER_F90_REAL, 0),
                Class::Complex => (A::COMBINER_F90_COMPLEX, 0),
            };
            put!(int: &numbers[first..]);
            return combiner;
        }
        Recipe::Struct { lengths, displacements, .. } => {
            put!(count: [lengths.len()], count: lengths, bytes: displacements);
            return A::COMBINER_STRUCT;
        }
    };
    match *layout {
        Layout::Dup => A::COMBINER_DUP,
        Layout::Resized { lower_bound, extent } => {
            put!(bytes: [lower_bound, extent]);
            A::COMBINER_RESIZED
        }
        Layout::Contiguous { count: items } => {
            put!(count: [items]);
            A::COMBINER_CONTIGUOUS
        }
        Layout::Vector { count: blocks, length, stride, unit } => {
            let (offset, combiner) = by_unit(unit, A::COMBINER_VECTOR, A::COMBINER_HVECTOR);
            put!(count: [blocks, length], offset: [stride]);
            combiner
        }
        Layout::Indexed { ref lengths, ref displacements, unit } => {
            let (offset, combiner) = by_unit(unit, A::COMBINER_INDEXED, A::COMBINER_HINDEXED);
            put!(count: [lengths.len()], count: lengths, offset: displacements);
            combiner
        }
        Layout::IndexedBlock { length, ref displacements, unit } => {
            let (offset, combiner) =
                by_unit(unit, A::COMBINER_INDEXED_BLOCK, A::COMBINER_HINDEXED_BLOCK);
            put!(count: [displacements.len(), length], offset: displacements);
            combiner
        }
        Layout::Subarray(Subarray { ref sizes, ref subsizes, ref starts, order }) => {
            put!(int: [sizes.len()], count: sizes, count: subsizes, count: starts);
            put!(int: [encode_order::<A>(order)]);
            A::COMBINER_SUBARRAY
        }
        Layout::Darray(Distribution { processes, rank, ref axes, order }) => {
            let block = |axis: &Axis| axis.block.unwrap_or(A::DISTRIBUTE_DFLT_DARG as isize);
            put!(int: [processes, rank, axes.len()], count: axes.iter().map(|axis| axis.size));
            put!(int: axes.iter().map(|axis| encode_deal::<A>(axis.deal)));
            put!(int: axes.iter().map(block), int: axes.iter().map(|axis| axis.processes));
            put!(int: [encode_order::<A>(order)]);
            A::COMBINER_DARRAY
        }
    }
}

/// The length of each [`Array`], and the combiner.
fn envelope<A: Abi>(
    datatype: Handle<A, Datatype>,
    takes_large_counts: bool,
) -> Result<([usize; 3], i32)> {
    let mut lengths = [0; 3];
    let combiner = describe::<A>(datatype.get()?, |array, _| lengths[array as usize] += 1);
    if lengths[Array::LargeCounts as usize] > 0 && !takes_large_counts {
        return Err(datatype.error("which a _c constructor made, so call this function's _c form"));
    }
    Ok((lengths, combiner))
}

pub fn type_get_envelope<A: Abi>(
    datatype: Handle<A, Datatype>,
    integers: OutCount,
    addresses: OutCount,
    large_counts: Option<Out<i64>>,
    types: OutCount,
    combiner: Out<i32>,
) -> Result<()> {
    let (lengths, code) = envelope(datatype, large_counts.is_some())?;
    let outputs = [Some(integers), Some(addresses), large_counts.map(OutCount::Large)];
    for (output, length) in outputs.iter().flatten().zip(lengths) {
        output.set::<A>(length)?;
    }
    types.set::<A>(datatype.get()?.recipe().types().len())?;
    combiner.set(code)
}

/// Each derived type among the contents gets a new handle.
pub fn type_get_contents<A: Abi>(
    handle: Handle<A, Datatype>,
    integers: Slice<i32>,
    addresses: Slice<i64>,
    large_counts: Option<Slice<i64>>,
    types: Handles<A, Datatype>,
) -> Result<()> {
    let (lengths, combiner) = envelope(handle, large_counts.is_some())?;
    if combiner == A::COMBINER_NAMED {
        return Err(handle.error("which is a named type, and so has no contents"));
    }
    let datatype = handle.get()?;
    let parts = datatype.recipe().types();
    for (name, room, needed) in [
        ("max_integers", integers.len(), lengths[0]),
        ("max_addresses", addresses.len(), lengths[1]),
        ("max_large_counts", large_counts.as_ref().map_or(0, Slice::len), lengths[2]),
        ("max_datatypes", types.indices().len(), parts.len()),
    ] {
        if room < needed {
            let complaint = format_args!("but the datatype's contents need {needed}");
            return Err(invalid(ErrorClass::Arg, name, room, complaint));
        }
    }
    for (index, part) in parts.iter().enumerate() {
        types.at(index).set(part.clone()).inspect_err(|_| {
            // Predefined types refuse, as they should.
            (0..index).for_each(|earlier| _ = super::construct::type_free(types.at(earlier)));
        })?;
    }
    let mut filled = [0; 3];
    describe::<A>(datatype, |array, number| {
        let index = filled[array as usize];
        filled[array as usize] += 1;
        match array {
            Array::Integers => integers.set(index, number as i32),
            Array::Addresses => addresses.set(index, number),
            Array::LargeCounts => large_counts.iter().for_each(|counts| counts.set(index, number)),
        }
    });
    Ok(())
}
