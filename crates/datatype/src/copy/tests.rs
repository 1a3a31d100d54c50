//! Every form of copy program, and every kernel, against a plain list of byte offsets.

use std::cell::Cell;
use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{Datatype, Predefined};

thread_local! {
    /// Makes this thread do without AVX-512.
    pub static IS_NARROW: Cell<bool> = const { Cell::new(false) };
}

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
            (inner.clone(), vec(-6..9isize, 0..6))
                .prop_map(|(item, list)| joined(list.iter().map(|&at| (at, &item)))),
            vec((-6..9isize, inner), 0..5)
                .prop_map(|list| joined(list.iter().map(|(at, field)| (*at, field)))),
        ]
    })
}

/// Runs in ascending order, given as the gap before each and its length.
fn ascending(runs: &[(isize, usize)]) -> Modelled {
    let mut end = 0;
    let fields = runs.iter().map(|&(gap, len)| {
        end += gap + len as isize;
        (end - len as isize, run(len))
    });
    joined(fields.collect::<Vec<_>>().iter().map(|(at, field)| (*at, field)))
}

/// Types like those of applications, long enough for every loop's groups and leftovers.
fn arrays() -> impl Strategy<Value = Modelled> {
    let len = || prop_oneof![1..18usize, 1..70usize, 60..300usize];
    let item = prop_oneof![
        len().prop_map(run),
        vec((0..24isize, 1..40usize), 2..16).prop_map(|fields| ascending(&fields)),
        vec((0..9isize, len()), 2..30).prop_map(|runs| ascending(&runs)),
        (len(), vec(0..3isize, 2..40)).prop_map(|(len, gaps)| {
            ascending(&gaps.iter().map(|&gap| (gap, len)).collect::<Vec<_>>())
        }),
        (len(), 2..20usize, 1..9isize).prop_map(|(len, count, gap)| strided(
            &run(len),
            count,
            len as isize + gap
        )),
        tangles(),
    ];
    let gap = prop_oneof![-2..9isize, 0..99isize];
    (item, prop_oneof![1..10usize, 60..100usize], gap, any::<bool>()).prop_map(
        |(item, count, gap, is_reversed)| {
            let stride = item.0.true_extent() + gap;
            strided(&item, count, if is_reversed { -stride } else { stride })
        },
    )
}

/// Bytes that touch an inaccessible page, before their start or after their end.
struct Guarded {
    mapping: *mut libc::c_void,
    mapped: usize,
    bytes: *mut [u8],
}

impl Guarded {
    fn new(contents: &[u8], at_end: bool) -> Self {
        const GUARD: usize = 64 << 10;
        let open = contents.len().next_multiple_of(GUARD);
        let (mapped, flags) = (open + 2 * GUARD, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a fresh mapping, of which the bytes lie in the part that is opened.
        unsafe {
            let mapping = libc::mmap(std::ptr::null_mut(), mapped, libc::PROT_NONE, flags, -1, 0);
            let start = mapping.add(GUARD);
            assert_eq!(libc::mprotect(start, open, libc::PROT_READ | libc::PROT_WRITE), 0);
            let start = start.add(if at_end { open - contents.len() } else { 0 });
            let bytes = std::ptr::slice_from_raw_parts_mut(start.cast(), contents.len());
            (*bytes).copy_from_slice(contents);
            Self { mapping, mapped, bytes }
        }
    }

    fn holds(&self, expected: &[u8]) -> bool {
        // SAFETY: the bytes are mapped, and nobody writes them meanwhile.
        unsafe { *self.bytes == *expected }
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        // SAFETY: the mapping is this value's own.
        unsafe { libc::munmap(self.mapping, self.mapped) };
    }
}

/// Packs and unpacks a range of the stream, in memory that ends where the range's data does.
fn check_range(datatype: &Datatype, bytes: &[isize], range: Range<usize>) {
    let (skip, bytes) = (range.start, &bytes[range]);
    let (Some(&low), Some(&high)) = (bytes.iter().min(), bytes.iter().max()) else { return };
    let before: Vec<u8> = (low..=high).map(|at| at.rem_euclid(251) as u8).collect();
    let packed: Vec<u8> = bytes.iter().map(|at| before[(at - low) as usize]).collect();
    let input: Vec<u8> = (0..bytes.len()).map(|at| (at % 241) as u8).collect();
    let mut after = before.clone();
    bytes.iter().zip(&input).for_each(|(at, &byte)| after[(at - low) as usize] = byte);

    for (is_narrow, at_end) in [(false, false), (false, true), (true, false), (true, true)] {
        IS_NARROW.set(is_narrow);
        let memory = Guarded::new(&before, at_end);
        let [output, input] = [(); 2].map(|()| Guarded::new(&input, at_end));
        let base = memory.bytes.cast::<u8>().wrapping_offset(-low);
        // SAFETY: `memory` spans the range's data, and the streams are as long as the range.
        unsafe {
            datatype.pack(base, skip, output.bytes.cast(), bytes.len());
            datatype.unpack(base, skip, input.bytes.cast(), bytes.len());
        }
        assert!(output.holds(&packed), "packing, narrow: {is_narrow}");
        assert!(memory.holds(&after), "unpacking, narrow: {is_narrow}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_range_is_copied_and_nothing_else(
        item in prop_oneof![1 => tangles(), 3 => arrays()],
        count in 1..3usize,
        cuts in any::<[Index; 2]>(),
    ) {
        let (_, bytes) = strided(&item, count, item.0.extent());
        let [a, b] = cuts.map(|cut| cut.index(bytes.len() + 1));
        for range in [0..bytes.len(), a.min(b)..a.max(b), a..bytes.len().min(a + b % 9)] {
            check_range(&item.0, &bytes, range);
        }
    }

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

#[test]
fn every_short_stride_is_copied() {
    for (len, stride) in (1..18).flat_map(|len| (1..20).map(move |stride| (len, stride))) {
        let (datatype, bytes) = strided(&run(len), 131, stride);
        check_range(&datatype, &bytes, 0..bytes.len());
    }
}

#[test]
fn offsets_and_sizes_beyond_32_bits_stay_exact() {
    let byte = run(1).0;
    for far in [(1 << 31) - 3, (1 << 31) - 2, 1 << 31, -(1 << 31), -(1 << 31) - 1, 1 << 40] {
        for runs in [[(0, 1), (5, 1), (far, 2)], [(0, 2), (5, 3), (far, 2)]] {
            let datatype = byte.hindexed(runs.map(|(at, len)| (len, at))).unwrap();
            assert!(datatype.runs_from(0).eq(runs));
        }
    }
    let runs = [1, 2, 3, 4, 5].map(|at| (at, (1 << 30) + at as usize));
    assert!(byte.hindexed(runs.map(|(at, len)| (len, at))).unwrap().runs_from(0).eq(runs));
}
