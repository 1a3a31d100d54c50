//! Types whose right values are known.

use flint_datatype::{Datatype, Error, Layout, MAX_DEPTH, Predefined, Unit};

fn int() -> &'static Datatype {
    Datatype::predefined(Predefined::Int)
}

fn pack_ints<const N: usize>(datatype: &Datatype, base: *const i32) -> [i32; N] {
    let mut packed = [0; N];
    assert_eq!(datatype.size(), 4 * N);
    // SAFETY: each caller's item lies within its array, and `packed` holds one item.
    unsafe { datatype.pack(base.cast(), 0, packed.as_mut_ptr().cast(), 4 * N) };
    packed
}

#[test]
fn negative_extent() {
    let word = Datatype::predefined(Predefined::Byte).contiguous(4).unwrap();
    let three = word.resized(6, -9).unwrap().contiguous(3).unwrap();
    assert_eq!((three.lower_bound(), three.extent()), (-12, 9));
    assert_eq!((three.true_lower_bound(), three.true_extent()), (-18, 22));
}

#[test]
fn negative_stride_reverses() {
    let ints: [i32; 64] = std::array::from_fn(|i| i as i32);
    let packed = pack_ints::<64>(&int().vector(64, 1, -1).unwrap(), ints.as_ptr().wrapping_add(63));
    assert!(packed.iter().eq(ints.iter().rev()));
}

#[test]
fn size_equal_to_extent_is_not_dense() {
    let repeat = int().vector(3, 1, 0).unwrap();
    let fields = Datatype::structure([(1, 0, &repeat), (1, 12, int())]).unwrap();
    assert_eq!((fields.size(), fields.extent(), fields.dense_offset(1)), (16, 16, None));
    assert_eq!(pack_ints(&fields, [10, 11, 12, 13].as_ptr()), [10, 10, 10, 13]);
}

#[test]
fn empty_block_has_no_bounds() {
    let empty = int().indexed([(0, 5)]).unwrap();
    assert_eq!((empty.size(), empty.lower_bound(), empty.extent()), (0, 0, 0));
}

#[test]
fn absolute_addresses_work_from_null() {
    let values = [7, 8, 9];
    let at = |i: usize| (1, (&raw const values[i]).expose_provenance() as isize);
    assert_eq!(pack_ints(&int().hindexed([at(2), at(0)]).unwrap(), std::ptr::null()), [9, 7]);
}

#[test]
fn pairs_are_c_structs() {
    use Predefined::*;
    for (kind, extent) in [(ShortInt, 8), (TwoInt, 8), (DoubleInt, 16), (LongDoubleInt, 32)] {
        let pair = Datatype::predefined(kind);
        assert_eq!((pair.extent(), pair.element()), (extent, Some(kind)));
        assert_eq!(pair.elements_in(2 * kind.size() - 4), Some(3));
    }
    for &kind in Predefined::ALL {
        let datatype = Datatype::predefined(kind);
        assert_eq!((datatype.size(), datatype.align()), (kind.size(), kind.align()), "{kind:?}");
    }
}

#[test]
fn markers_set_bounds() {
    let [lb, ub] = [Predefined::Lb, Predefined::Ub].map(Datatype::predefined);
    let marked = Datatype::structure([(1, -3, lb), (1, 0, int()), (1, 6, ub)]).unwrap();
    let two = marked.contiguous(2).unwrap();
    assert_eq!((two.lower_bound(), two.extent(), two.true_extent()), (-3, 18, 13));
    let alone = Datatype::structure([(1, 10, lb)]).unwrap();
    assert_eq!((alone.lower_bound(), alone.extent()), (10, -10));
}

#[test]
fn a_trillion_regular_blocks_are_addressable() {
    let huge = int().vector(1 << 40, 1, 0).unwrap();
    let mut last = 0;
    // SAFETY: every block is the same `i32`.
    unsafe { huge.pack([5].as_ptr().cast(), huge.size() - 4, (&raw mut last).cast(), 4) };
    assert_eq!(last, 5);
}

#[test]
fn limits_are_errors() {
    let big = int().contiguous(1 << 60).unwrap();
    for built in [
        big.contiguous(2),
        int().vector(2, 1, isize::MAX / 2),
        int().hindexed([(1, isize::MAX)]),
        int().hindexed([(1, isize::MIN), (1, 0)]),
        int().resized(1, isize::MAX),
        Datatype::structure([(1, 0, &big), (1, 0, &big)]),
    ] {
        assert_eq!(built.unwrap_err(), Error::Overflow);
    }
    let deep = (0..MAX_DEPTH).fold(int().clone(), |inner, _| {
        Datatype::structure([(1, 8, &inner), (1, 0, int())]).unwrap()
    });
    let ints: Vec<i32> = (0..=2 * MAX_DEPTH as i32).collect();
    assert_eq!(pack_ints::<{ MAX_DEPTH + 1 }>(&deep, ints.as_ptr())[0], 2 * MAX_DEPTH as i32);
    let deeper = Datatype::structure([(1, 8, &deep), (1, 0, int())]);
    assert_eq!(deeper.unwrap_err(), Error::TooDeep);
}

#[test]
fn wrappers_nest_without_limit() {
    let mixed = Datatype::predefined(Predefined::ShortInt);
    let deep = (0..200_000).fold(mixed.clone(), |inner, level| match level % 4 {
        0 => inner.dup(),
        1 => inner.vector(1, 1, 3).unwrap(),
        2 => inner.indexed([(1, 0)]).unwrap(),
        _ => Datatype::structure([(0, 0, &inner), (1, 0, &inner)]).unwrap(),
    });
    assert_eq!((deep.elements_in(8), deep.bytes_in(3)), (Some(3), Some(8)));
    let mut external = [0u8; 6];
    // SAFETY: the input is a `short` and an `int`, and `external` has room for them.
    unsafe { deep.pack_external([1, 2].as_ptr().cast(), 1, external.as_mut_ptr()) }.unwrap();
    assert_eq!(external, [0, 1, 0, 0, 0, 2]);
}

#[test]
fn commit_is_per_type_and_dup_keeps_it() {
    let pair = int().contiguous(2).unwrap();
    let early = pair.dup();
    pair.commit();
    assert!(int().is_committed() && pair.dup().is_committed() && !early.is_committed());
}

/// Equal blocks take a path of their own while they lie within 32 bits of each other.
#[test]
fn equal_blocks_agree_with_indexed_ones_at_the_limits() {
    let describe = |built: Result<Datatype, Error>| {
        built.map(|it| {
            let bounds = [it.lower_bound(), it.extent(), it.true_lower_bound(), it.true_extent()];
            (bounds, it.size(), it.runs_from(0).collect::<Vec<_>>())
        })
    };
    let (backwards, gappy) = (int().resized(0, -4).unwrap(), int().vector(2, 1, 3).unwrap());
    let edges = [1 << 29, 1 << 31, 1 << 32, 1 << 61, isize::MAX - 9];
    let edges = edges.into_iter().flat_map(|edge| edge - 9..=edge + 9).flat_map(|at| [at, -at]);
    for edge in edges {
        for item in [int(), &backwards, &gappy] {
            for (unit, displacements) in [Unit::Items, Unit::Bytes].into_iter().flat_map(|unit| {
                [vec![0, edge, 40], vec![edge, 0, 40], vec![edge, edge / 2 * 2, edge]]
                    .map(|displacements| (unit, displacements))
            }) {
                let lengths = vec![2; displacements.len()];
                let any = Layout::Indexed { lengths, displacements: displacements.clone(), unit };
                let equal = Layout::IndexedBlock { length: 2, displacements, unit };
                assert_eq!(describe(item.arranged(equal)), describe(item.arranged(any)), "{edge}");
            }
        }
    }
}

#[test]
fn regular_types_are_few_patches() {
    let patches = |datatype: &Datatype, count| {
        let mut found = 0;
        let walked = datatype.for_each_patch(0..count * datatype.size(), |_| {
            found += 1;
            Ok::<_, ()>(())
        });
        walked.map(|()| found)
    };
    let column = Datatype::predefined(Predefined::Double).vector(1000, 2, 50).unwrap();
    assert_eq!(patches(&column, 1), Ok(1));
    assert_eq!(patches(&column, 7), Ok(7));
    assert_eq!(patches(Datatype::predefined(Predefined::ShortInt), 100_000), Ok(2));
}
