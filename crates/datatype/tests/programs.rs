//! Every form of copy program, and every kernel, against a plain list of byte offsets.

use flint_datatype::{Datatype, Predefined};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A type, and the offset of each of its bytes in packed order.
type Modelled = (Datatype, Vec<isize>);

fn run(len: usize) -> Modelled {
    let bytes = Datatype::predefined(Predefined::Byte).contiguous(len).unwrap();
    (bytes, (0..len as isize).collect())
}

fn joined<'a>(fields: impl Iterator<Item = (isize, &'a Modelled)> + Clone) -> Modelled {
    let datatype = Datatype::structure(fields.clone().map(|(at, field)| (1, at, &field.0)));
    let bytes = fields.flat_map(|(at, field)| field.1.iter().map(move |byte| byte + at));
    (datatype.unwrap(), bytes.collect())
}

fn strided((item, bytes): &Modelled, count: usize, stride: isize) -> Modelled {
    let bytes = (0..count as isize).flat_map(|i| bytes.iter().map(move |at| at + i * stride));
    (item.hvector(count, 1, stride).unwrap(), bytes.collect())
}

/// Tiny types, whose parts often touch.
fn tangles() -> impl Strategy<Value = Modelled> {
    (0..4usize).prop_map(run).prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            (inner.clone(), 0..5usize, -6..9isize).prop_map(|(t, n, by)| strided(&t, n, by)),
            (inner.clone(), prop::collection::vec(-6..9isize, 0..6))
                .prop_map(|(item, list)| joined(list.iter().map(|&at| (at, &item)))),
            prop::collection::vec((-6..9isize, inner), 0..5)
                .prop_map(|list| joined(list.iter().map(|(at, field)| (*at, field)))),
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
    fn runs_are_the_longest_stretches((datatype, bytes) in tangles()) {
        let runs: Vec<_> = bytes.chunk_by(|a, b| a + 1 == *b).map(|r| (r[0], r.len())).collect();
        prop_assert_eq!(&datatype.runs_from(0).collect::<Vec<_>>(), &runs);
        let mut start = 0;
        for (index, &(offset, len)) in runs.iter().enumerate() {
            prop_assert_eq!(datatype.runs_from(index).next(), Some((offset, len)));
            prop_assert_eq!(datatype.runs_within(start), (index, start));
            prop_assert_eq!(datatype.runs_within(start + len - 1), (index, start));
            start += len;
        }
        prop_assert_eq!(datatype.runs_within(usize::MAX), (runs.len(), bytes.len()));
        prop_assert_eq!(datatype.runs_from(runs.len()).next(), None);
    }
}

#[test]
fn a_trillion_runs_are_counted_at_once() {
    let huge = run(4).0.hvector(1 << 40, 1, 8).unwrap();
    assert_eq!(huge.runs_within((1 << 41) + 3), (1 << 39, 1 << 41));
    assert!(huge.runs_from((1 << 40) - 1).eq([((1 << 43) - 8, 4)]));
}
