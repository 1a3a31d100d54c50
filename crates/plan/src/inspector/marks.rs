//! A number for each byte, kept as runs.

use std::collections::BTreeMap;
use std::ops::Range;

/// Each entry holds from its key to the next. Before the first, the mark is 0.
#[derive(Debug, Default)]
pub(super) struct Marks(BTreeMap<u128, u32>);

impl Marks {
    fn at(&self, address: u128) -> u32 {
        self.0.range(..=address).next_back().map_or(0, |(_, &mark)| mark)
    }

    pub fn set(&mut self, range: &Range<u128>, mark: u32) {
        if range.is_empty() {
            return;
        }
        let after = self.at(range.end);
        self.0.extract_if(range.start..=range.end, |_, _| true).for_each(drop);
        for (address, mark) in [(range.start, mark), (range.end, after)] {
            if self.at(address) != mark {
                self.0.insert(address, mark);
            }
        }
    }

    /// The marks that occur in `range`.
    pub fn within(&self, range: &Range<u128>) -> impl Iterator<Item = u32> {
        let first = (!range.is_empty()).then(|| self.at(range.start));
        first.into_iter().chain(self.0.range(range.clone()).map(|(_, &mark)| mark))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn they_agree_with_a_mark_for_each_byte() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut marks, mut model) = (Marks::default(), [0; 24]);
        for _ in 0..5000 {
            let [written, read] = [(); 2].map(|()| {
                let start = random.usize(..model.len());
                start..random.usize(start..=model.len())
            });
            let wide = |range: &Range<usize>| range.start as u128..range.end as u128;
            let mark = random.u32(..3);
            marks.set(&wide(&written), mark);
            model[written].fill(mark);
            let found: BTreeSet<_> = marks.within(&wide(&read)).collect();
            assert_eq!(found, model[read].iter().copied().collect());
        }
    }
}
