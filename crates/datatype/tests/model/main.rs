//! Random types against a type map kept as a plain list.

mod map;
mod random;

use flint_datatype::{Datatype, Predefined, Recipe};
use map::Model;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use random::{Modelled, darrays, subarrays, types};

/// Nested types with tiny arrays, and larger arrays of one type.
fn all_types() -> impl Strategy<Value = Modelled> {
    let int =
        || Just((Datatype::predefined(Predefined::Int).clone(), Model::basic(Predefined::Int)));
    prop_oneof![4 => types(), 1 => subarrays(int(), 4, 5), 1 => darrays(int(), 3, 13)]
}

fn remade(datatype: &Datatype) -> Datatype {
    let mut recipe = datatype.recipe().clone();
    match &mut recipe {
        Recipe::Named(_) | Recipe::Fortran(_) => {}
        Recipe::Items(item, _) => *item = remade(item),
        Recipe::Struct { types, .. } => types.iter_mut().for_each(|item| *item = remade(item)),
    }
    Datatype::new(recipe, datatype.form()).unwrap()
}

/// Whether `external32` has half the native size.
fn is_halved(kind: Predefined) -> bool {
    matches!(kind, Predefined::Long | Predefined::Wchar)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn queries_agree((datatype, model) in all_types(), count in 1..4usize) {
        prop_assert_eq!(datatype.size(), model.bytes().len());
        let (lower, true_lower) = (datatype.lower_bound(), datatype.true_lower_bound());
        prop_assert_eq!((lower, lower + datatype.extent()), model.bounds());
        prop_assert_eq!((true_lower, true_lower + datatype.true_extent()), model.true_bounds());

        let items = Model::of_blocks([(count, 0, &model)]);
        let bytes = items.bytes();
        let dense = bytes.windows(2).all(|pair| pair[1] == pair[0] + 1);
        prop_assert_eq!(datatype.dense_offset(count), dense.then(|| *bytes.first().unwrap_or(&0)));

        let mut end = 0;
        for (index, (_, kind)) in items.entries.iter().enumerate() {
            prop_assert_eq!(datatype.elements_in(end), Some(index));
            prop_assert!(kind.size() == 1 || datatype.elements_in(end + 1).is_none());
            prop_assert_eq!(datatype.bytes_in(index), Some(end));
            end += kind.size();
        }
        let kinds: Vec<_> = items.entries.iter().map(|entry| entry.1).collect();
        let is_all = |&kind: &Predefined| {
            let one = Vec::from_iter(Model::basic(kind).entries.iter().map(|entry| entry.1));
            !kinds.is_empty() && kinds.chunks(one.len()).all(|chunk| chunk == one)
        };
        // A struct of a pair's two types is not that pair.
        let pair = datatype.element().filter(|kind| kind.pair().is_some());
        prop_assert_eq!(datatype.element(), pair.or(kinds.first().copied()).filter(is_all));
    }

    #[test]
    fn the_recipe_makes_the_type_again((datatype, model) in all_types()) {
        let again = remade(&datatype);
        prop_assert_eq!((again.lower_bound(), again.lower_bound() + again.extent()), model.bounds());
        let bytes = model.bytes();
        let runs = bytes.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run.len()));
        prop_assert_eq!(Vec::from_iter(again.runs_from(0)), Vec::from_iter(runs));
    }

    #[test]
    fn the_description_covers_the_same_bytes((datatype, model) in all_types()) {
        let again = Datatype::described(datatype.describe().into_iter()).unwrap();
        let lowest = again.true_lower_bound();
        prop_assert_eq!((lowest, lowest + again.true_extent()), model.true_bounds());
        prop_assert_eq!(again.extent(), datatype.extent());
        let bytes = again.runs_from(0).flat_map(|(at, len)| at..at + len as isize);
        prop_assert_eq!(Vec::from_iter(bytes), model.bytes());
    }

    #[test]
    fn external32_agrees((datatype, model) in all_types(), count in prop::sample::select(&[0, 1, 2, 150][..])) {
        let count = count.min(20_000 / datatype.size().max(1));
        let items = Model::of_blocks([(count, 0, &model)]);
        let (first, end) = items.true_bounds();
        let mut memory: Vec<u8> = (first..end).map(|at| at.rem_euclid(127) as u8).collect();
        let place = |&(at, kind): &(isize, Predefined)| (at - first) as usize..(at - first) as usize + kind.size();
        // No byte has its top bit set, so this makes every value fit, also where they overlap.
        for entry in items.entries.iter().filter(|entry| is_halved(entry.1)) {
            memory[place(entry)][entry.1.size() / 2..].fill(0);
        }
        let (mut wanted, mut restored) = (Vec::new(), vec![255; memory.len()]);
        for entry in &items.entries {
            let (kind, native) = (entry.1, &memory[place(entry)]);
            let kept = &native[..kind.size() / if is_halved(kind) { 2 } else { 1 }];
            let word = if kind == Predefined::CFloatComplex { 4 } else { kept.len() };
            wanted.extend(kept.chunks(word).flat_map(|word| word.iter().rev()));
            restored[place(entry)].copy_from_slice(native);
        }
        prop_assert_eq!(datatype.external_size(count), Ok(wanted.len()));

        wanted.push(255);
        let (mut external, mut blank) = (vec![255; wanted.len()], vec![255; memory.len()]);
        let [from, to] = [&mut memory, &mut blank].map(|it| it.as_mut_ptr().wrapping_offset(-first));
        // SAFETY: both memories span the items' true bounds, and `external` has their size.
        unsafe {
            datatype.pack_external(from, count, external.as_mut_ptr()).unwrap();
            datatype.unpack_external(to, count, external.as_ptr()).unwrap();
        }
        prop_assert_eq!((external, blank), (wanted, restored));
    }

    #[test]
    fn any_range_is_copied(
        (datatype, model) in all_types(),
        count in prop_oneof![3 => 1..4usize, 1 => Just(9)],
        cuts in any::<[prop::sample::Index; 2]>(),
    ) {
        let items = Model::of_blocks([(count, 0, &model)]);
        let ((first, end), bytes) = (items.true_bounds(), items.bytes());
        let [a, b] = cuts.map(|cut| cut.index(bytes.len() + 1));
        for range in [0..bytes.len(), a.min(b)..a.max(b)] {
            let (skip, len) = (range.start, range.len());
            let places: Vec<_> = bytes[range].iter().map(|at| (at - first) as usize).collect();
            let mut memory: Vec<u8> = (first..end).map(|at| at.rem_euclid(251) as u8).collect();
            let mut expected = memory.clone();
            let base = memory.as_mut_ptr().wrapping_offset(-first);

            let mut patched = vec![None; len];
            let walked = datatype.for_each_patch(skip..skip + len, |patch| {
                for row in (0..patch.rows).map(|row| patch.row(row)) {
                    for (place, at) in patched[row.packed - skip..][..row.width].iter_mut().zip(row.typed..) {
                        prop_assert_eq!(place.replace((at - first) as usize), None);
                    }
                }
                Ok(())
            });
            walked?;
            prop_assert_eq!(patched, Vec::from_iter(places.iter().copied().map(Some)));

            let mut stream = vec![255; len + 1];
            // SAFETY: `memory` spans the items' true bounds, and `stream` holds `len` bytes.
            unsafe { datatype.pack(base, skip, stream.as_mut_ptr(), len) };
            let packed: Vec<_> = places.iter().map(|&at| expected[at]).chain([255]).collect();
            prop_assert_eq!(&stream, &packed);

            stream.iter_mut().for_each(|byte| *byte = !*byte);
            // SAFETY: as above.
            unsafe { datatype.unpack(base, skip, stream.as_ptr(), len) };
            places.iter().zip(&stream).for_each(|(&at, &byte)| expected[at] = byte);
            prop_assert_eq!(memory, expected);
        }
    }
}
