//! Which bytes of a window some rank has written, one bit for each.

use std::ops::Range;

use crate::view::Rows;

const BITS: usize = u64::BITS as usize;

#[derive(Default)]
pub struct Coverage(Vec<u64>);

impl Coverage {
    pub fn reset(&mut self, len: usize) {
        self.0.clear();
        // A spare word ends every run.
        self.0.resize(len / BITS + 2, 0);
    }

    pub fn mark(&mut self, rows: Rows) {
        let Rows { width, pitch, .. } = rows;
        if width >= BITS || rows.count < 4 * BITS || !BITS.is_multiple_of(pitch) {
            return rows.starts().for_each(|start| self.set(start as usize, width, u64::MAX));
        }
        // Every word has the same pattern.
        let row = (1u64 << width) - 1;
        let pattern = (0..BITS).step_by(pitch).fold(0, |word, at| word | row << at);
        let (start, len) = (rows.start as usize, (rows.end() - rows.start) as usize);
        self.set(start, len, pattern.rotate_left((start % BITS) as u32));
    }

    /// Sets those of `len` bits from `start` on that `pattern` has.
    #[inline(always)]
    fn set(&mut self, start: usize, len: usize, pattern: u64) {
        let last = start + len - 1;
        let (head, tail) =
            (pattern & u64::MAX << (start % BITS), u64::MAX >> (BITS - 1 - last % BITS));
        match &mut self.0[start / BITS..=last / BITS] {
            [first, middle @ .., last] => {
                *first |= head;
                middle.iter_mut().for_each(|word| *word |= pattern);
                *last |= pattern & tail;
            }
            only => only[0] |= head & tail,
        }
    }

    /// The longest stretches of marked bytes, in order.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        let mut from = 0;
        std::iter::from_fn(move || {
            let start = self.find(from, 0)?;
            from = self.find(start, u64::MAX)?;
            Some(start..from)
        })
    }

    /// The first bit from `from` on that differs from those of `skipped`.
    fn find(&self, from: usize, skipped: u64) -> Option<usize> {
        let (index, within) = (from / BITS, from % BITS);
        let head = (self.0[index] ^ skipped) >> within;
        if head != 0 {
            return Some(from + head.trailing_zeros() as usize);
        }
        let index = index + 1 + self.0[index + 1..].iter().position(|&word| word != skipped)?;
        Some(index * BITS + (self.0[index] ^ skipped).trailing_zeros() as usize)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn runs_are_the_marked_bytes(
            marks in prop::collection::vec((0..300u64, 1..9usize, 1..400usize, 0..12usize, 0..5u32), 0..4),
        ) {
            let marks = Vec::from_iter(marks.into_iter().map(|(start, width, count, gap, scale)| {
                Rows { start, width: width << scale, count, pitch: (width + gap) << scale }
            }));
            let mut model = vec![false; marks.iter().map(|rows| rows.end()).max().unwrap_or(0) as usize];
            let mut coverage = Coverage::default();
            coverage.reset(model.len());
            for rows in marks {
                coverage.mark(rows);
                rows.starts().for_each(|start| model[start as usize..][..rows.width].fill(true));
            }
            let (mut expected, mut at) = (Vec::new(), 0);
            for stretch in model.chunk_by(bool::eq) {
                expected.extend(stretch[0].then_some(at..at + stretch.len()));
                at += stretch.len();
            }
            prop_assert_eq!(Vec::from_iter(coverage.runs()), expected);
        }
    }
}
