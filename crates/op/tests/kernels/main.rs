//! The base against models, every component against the base, and the choice among them.

mod agreement;
mod known;
mod model;
mod selection;

use flint_op::{Kernel, Operation, Predefined, Selection};

/// For each component that this CPU can run, from the base up, a selection with it on top.
fn selections() -> Vec<(&'static str, Selection)> {
    let all = Selection::new(&[], "").unwrap();
    let available = all.candidates().iter().filter(|candidate| candidate.enabled);
    let names = available.map(|candidate| candidate.description.name);
    names.map(|name| (name, Selection::new(&[], name).unwrap())).collect()
}

/// The results of the three forms, with the operands `offset` bytes past a cache line. The third
/// starts as a copy of `right`. No form may write outside its slice.
fn three_forms(kernel: &Kernel, left: &[u8], right: &[u8], offset: usize) -> [Vec<u8>; 3] {
    const GUARD: u8 = 0xee;
    let run = |start: &[u8], form: &dyn Fn(&mut [u8])| {
        let mut room = vec![GUARD; start.len() + 320];
        let at = room.as_ptr().addr().wrapping_neg() % 64 + 64 + offset;
        let place = at..at + start.len();
        room[place.clone()].copy_from_slice(start);
        form(&mut room[place.clone()]);
        let result = room.drain(place).collect();
        assert!(room == [GUARD; 320], "a kernel wrote outside its slice");
        result
    };
    let [left, right] = [left, right].map(|bytes| [&vec![0; offset], bytes].concat());
    let (left, right) = (&left[offset..], &right[offset..]);
    [
        run(left, &|out| (kernel.into_left)(out, right)),
        run(right, &|out| (kernel.into_right)(left, out)),
        run(right, &|out| (kernel.into_third)(left, right, out)),
    ]
}

/// The result that every form of every component gives, at an odd address.
fn reduce(operation: Operation, kind: Predefined, left: &[u8], right: &[u8]) -> Vec<u8> {
    let mut results = Vec::new();
    for (_, selection) in selections() {
        results.extend(three_forms(selection.serving(operation, kind).unwrap().1, left, right, 1));
    }
    results.dedup();
    assert!(results.len() == 1, "{operation:?} {kind:?} has several results");
    results.remove(0)
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Two operands, rich in zeros of both signs, subnormals, infinities, NaNs and ties.
    fn operands(&mut self, kind: Predefined, count: usize) -> [Vec<u8>; 2] {
        let parts = match kind.pair() {
            Some((value, index)) => vec![value.size(), index.size()],
            None => vec![kind.align(); kind.size() / kind.align()],
        };
        let [mut left, mut right] = [vec![], vec![]];
        for &size in parts.iter().cycle().take(count * parts.len()) {
            let (first, second) = (self.number(size), self.number(size));
            left.extend(&first);
            right.extend(if self.next().is_multiple_of(4) { first } else { second });
        }
        [left, right]
    }

    fn number(&mut self, size: usize) -> Vec<u8> {
        const TOPS: [u16; 8] = [0, 0, 0x3c00, 0x3f80, 0x7c00, 0x7f80, 0x7ff0, 0x7fff];
        let choice = self.next() as usize;
        let mut bytes: Vec<_> = (0..size).map(|_| self.next() as u8).collect();
        if choice & 1 == 0 {
            bytes.fill(0);
            bytes[0] = (choice >> 1 & 1) as u8;
        }
        if size > 1 && choice & 4 == 0 {
            let top = TOPS[choice >> 3 & 7] | choice as u16 & 0x8000;
            bytes[size - 2..].copy_from_slice(&top.to_le_bytes());
        }
        bytes
    }
}
