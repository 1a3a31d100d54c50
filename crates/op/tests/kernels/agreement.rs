//! Every kernel gives the bits that the base gives for one element at a time.

use std::collections::HashSet;

use flint_op::{Kernel, Operation, Predefined};

use crate::{Random, selections, three_forms};

/// Every tail of the widest step, and lengths at which stores are aligned first.
fn cases(size: usize) -> impl Iterator<Item = (usize, usize)> {
    let short = (0..=260 / size).map(|count| (count, count % 5));
    short.chain([0, 1, 2, 4, 8, 16, 32, 48, 60].map(|offset| (4000 / size + offset, offset)))
}

fn singly(kernel: &Kernel, size: usize, left: &[u8], right: &[u8]) -> Vec<u8> {
    let mut out = right.to_vec();
    left.chunks(size).zip(out.chunks_mut(size)).for_each(|(a, b)| (kernel.into_right)(a, b));
    out
}

fn reductions() -> impl Iterator<Item = (Operation, Predefined)> {
    Operation::ALL.iter().flat_map(|&op| Predefined::ALL.iter().map(move |&kind| (op, kind)))
}

#[test]
fn bits_depend_on_the_operands_alone() {
    let (selections, mut random, mut seen) = (selections(), Random(1), HashSet::new());
    for (operation, kind) in reductions() {
        let Ok((_, base)) = selections[0].1.serving(operation, kind) else { continue };
        for (name, selection) in &selections {
            let (kernel, size) = (selection.serving(operation, kind).unwrap().1, kind.size());
            if !seen.insert([base, kernel].map(std::ptr::from_ref)) {
                continue;
            }
            for (count, offset) in cases(size) {
                let [left, right] = random.operands(kind, count);
                let want = singly(base, size, &left, &right);
                let agree = three_forms(kernel, &left, &right, offset).map(|got| got == want);
                assert_eq!(agree, [true; 3], "{name} {operation:?} {kind:?} {count} at {offset}");
            }
        }
    }
}

/// Packed pairs as C structs, with no padding after the last.
fn pad(kind: Predefined, packed: &[u8], padding: u8) -> Vec<u8> {
    let (value, index) = kind.pair().unwrap();
    let (mut structs, mut end) = (vec![], 0);
    for pair in packed.chunks(kind.size()) {
        structs.extend(&pair[..value.size()]);
        structs.resize(structs.len().next_multiple_of(index.align()), padding);
        structs.extend(&pair[value.size()..]);
        end = structs.len();
        structs.resize(end.next_multiple_of(kind.align()), padding);
    }
    structs.truncate(end);
    structs
}

#[test]
fn padded_pairs_match_packed_ones_and_keep_their_padding() {
    use Predefined::*;
    let (selections, mut random) = (selections(), Random(2));
    for (operation, kind) in reductions() {
        let base = selections[0].1.serving(operation, kind);
        let is_padded = [ShortInt, LongInt, DoubleInt, LongDoubleInt].contains(&kind);
        let exists = Kernel::find_padded(operation, kind).is_some();
        assert_eq!(exists, is_padded && base.is_ok(), "{operation:?} {kind:?}");
        for (name, selection) in selections.iter().filter(|_| exists) {
            let (_, kernel) = selection.serving_padded(operation, kind).unwrap();
            for (count, offset) in cases(kind.size()) {
                let [left, right] = random.operands(kind, count);
                let want = singly(base.unwrap().1, kind.size(), &left, &right);
                let got = three_forms(kernel, &pad(kind, &left, 1), &pad(kind, &right, 2), offset);
                let want = [1, 2, 2].map(|padding| pad(kind, &want, padding));
                assert!(got == want, "{name} {operation:?} {kind:?} {count} at {offset}");
            }
        }
    }
}

#[test]
#[should_panic = "differ in length"]
fn unequal_buffers_are_refused() {
    (Kernel::find(Operation::Sum, Predefined::Int).unwrap().into_left)(&mut [0; 8], &[0; 4]);
}
