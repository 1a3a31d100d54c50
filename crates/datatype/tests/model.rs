//! Random types against a type map kept as a plain list.

use flint_datatype::{Datatype, Predefined};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Debug, Default)]
struct Model {
    /// Displacement and type of each element, in order.
    entries: Vec<(isize, Predefined)>,
    lower_markers: Vec<isize>,
    upper_markers: Vec<isize>,
    /// Where each struct's padding ends.
    padding_ends: Vec<isize>,
}

impl Model {
    fn bytes(&self) -> Vec<isize> {
        self.entries.iter().flat_map(|&(at, kind)| at..at + kind.size() as isize).collect()
    }

    fn true_bounds(&self) -> (isize, isize) {
        let bytes = self.bytes();
        (bytes.iter().min().map_or(0, |&at| at), bytes.iter().max().map_or(0, |at| at + 1))
    }

    fn bounds(&self) -> (isize, isize) {
        let (first, end) = self.true_bounds();
        let end = self.padding_ends.iter().fold(end, |a, &b| a.max(b));
        let (lower, upper) = (self.lower_markers.iter().min(), self.upper_markers.iter().max());
        (*lower.unwrap_or(&first), *upper.unwrap_or(&end))
    }

    fn extent(&self) -> isize {
        self.bounds().1 - self.bounds().0
    }

    fn of_blocks<'a>(blocks: impl IntoIterator<Item = (usize, isize, &'a Self)>) -> Self {
        let mut all = Self::default();
        for (len, start, item) in blocks {
            for by in (0..len as isize).map(|i| start + i * item.extent()) {
                all.entries.extend(item.entries.iter().map(|&(at, kind)| (at + by, kind)));
                all.lower_markers.extend(item.lower_markers.iter().map(|at| at + by));
                all.upper_markers.extend(item.upper_markers.iter().map(|at| at + by));
                all.padding_ends.extend(item.padding_ends.iter().map(|at| at + by));
            }
        }
        all
    }

    fn padded(mut self) -> Self {
        let align = self.entries.iter().map(|(_, kind)| kind.align()).max();
        if let Some(align) = align.filter(|_| self.upper_markers.is_empty()) {
            let extent = (self.extent() as usize).next_multiple_of(align);
            self.padding_ends.push(self.bounds().0 + extent as isize);
        }
        self
    }
}

fn types() -> impl Strategy<Value = (Datatype, Model)> {
    use Predefined::*;
    let basic =
        prop::sample::select(&[Byte, Short, Int, Double, LongDouble][..]).prop_map(|kind| {
            (
                Datatype::predefined(kind).clone(),
                Model { entries: vec![(0, kind)], ..Model::default() },
            )
        });
    basic.prop_recursive(4, 16, 3, |inner| {
        let blocks = || prop::collection::vec((0..4usize, -6..12isize), 0..5);
        let strided = (inner.clone(), 0..5usize, 0..4usize, -9..10isize, any::<bool>());
        prop_oneof![
            (inner.clone(), 0..5usize).prop_map(|((item, model), count)| {
                (item.contiguous(count).unwrap(), Model::of_blocks([(count, 0, &model)]))
            }),
            strided.prop_map(|((item, model), count, len, stride, in_bytes)| {
                let (built, unit) = match in_bytes {
                    true => (item.hvector(count, len, stride), 1),
                    false => (item.vector(count, len, stride), model.extent()),
                };
                let blocks = (0..count as isize).map(|i| (len, i * stride * unit, &model));
                (built.unwrap(), Model::of_blocks(blocks))
            }),
            (inner.clone(), blocks(), any::<bool>()).prop_map(|((item, model), list, in_bytes)| {
                let (built, unit) = match in_bytes {
                    true => (item.hindexed(list.clone()), 1),
                    false => (item.indexed(list.clone()), model.extent()),
                };
                let blocks = list.iter().map(|&(len, at)| (len, at * unit, &model));
                (built.unwrap(), Model::of_blocks(blocks))
            }),
            prop::collection::vec((0..3usize, -16..40isize, inner.clone()), 0..4).prop_map(
                |list| {
                    let built = Datatype::structure(list.iter().map(|(n, at, t)| (*n, *at, &t.0)));
                    let model = Model::of_blocks(list.iter().map(|(n, at, t)| (*n, *at, &t.1)));
                    (built.unwrap(), model.padded())
                }
            ),
            (inner, -8..8isize, -12..33isize).prop_map(|((item, model), lower, extent)| {
                let (lower_markers, upper_markers) = (vec![lower], vec![lower + extent]);
                let model = Model { lower_markers, upper_markers, ..model };
                (item.resized(lower, extent).unwrap().dup(), model)
            }),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn queries_agree((datatype, model) in types(), count in 1..4usize) {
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
            end += kind.size();
        }
        let first = items.entries.first().map(|entry| entry.1);
        let uniform = first.filter(|&kind| items.entries.iter().all(|entry| entry.1 == kind));
        prop_assert_eq!(datatype.element(), uniform);
    }

    #[test]
    fn any_range_is_copied(
        (datatype, model) in types(),
        count in 1..4usize,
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
