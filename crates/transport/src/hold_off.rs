//! How long to leave the baton alone after passing it.
//!
//! A poll that reaches the peer between its reading the baton and its answer takes the line away,
//! and the answer has to fetch it back. So a side that gets quick answers learns how quick, and
//! does not look before then.
#![forbid(unsafe_code)]

/// Answers that take longer than this many spins gain too little.
const LONGEST: usize = 36;
/// More would suit steady answers a little better, and make unsteady ones wait for the slowest.
const HITS_PER_STEP_BACK: u8 = 2;

#[derive(Default)]
pub(crate) struct HoldOff {
    spins: u8,
    hits: u8,
}

impl HoldOff {
    #[inline(always)]
    pub fn spins(&self) -> usize {
        self.spins.into()
    }

    /// Learns from a record that took `misses` failed polls after the hold-off.
    #[inline(always)]
    pub fn learn(&mut self, misses: usize, is_answer: bool) {
        if !is_answer || self.spins() + misses > LONGEST {
            self.spins /= 2;
        } else if misses > 0 {
            self.spins += 1;
        } else if self.hits < HITS_PER_STEP_BACK {
            self.hits += 1;
        } else {
            (self.spins, self.hits) = (self.spins.saturating_sub(1), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_time_that_answers_take_and_ignores_slow_ones() {
        let mut hold_off = HoldOff::default();
        for (answer_takes, expected) in [(12usize, 11..=12), (3, 2..=3), (200, 0..=0)] {
            (0..100)
                .for_each(|_| hold_off.learn(answer_takes.saturating_sub(hold_off.spins()), true));
            assert!(expected.contains(&hold_off.spins()), "{answer_takes}: {}", hold_off.spins());
        }
    }
}
