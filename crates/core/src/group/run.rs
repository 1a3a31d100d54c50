//! Evenly spaced processes.

#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub first: u32,
    /// Never zero.
    pub step: i32,
    pub len: u32,
}

impl Run {
    pub const EMPTY: Self = Self { first: 0, step: 1, len: 0 };

    pub fn of(process: u32) -> Self {
        Self { first: process, step: 1, len: 1 }
    }

    /// Appends a process that is not a member, if that keeps the spacing.
    pub fn extend(&mut self, process: u32) -> bool {
        match self.len {
            0 => self.first = process,
            1 => self.step = process.wrapping_sub(self.first) as i32,
            _ if self.at(self.len) == process => {}
            _ => return false,
        }
        self.len += 1;
        true
    }

    #[inline(always)]
    pub fn at(self, rank: u32) -> u32 {
        self.first.wrapping_add(rank.wrapping_mul(self.step as u32))
    }

    #[inline(always)]
    pub fn rank_of(self, process: u32) -> Option<u32> {
        let distance = process.wrapping_sub(self.first) as i32;
        let rank = match self.step {
            1 => distance,
            step => (distance % step == 0).then(|| distance / step)?,
        };
        Some(rank as u32).filter(|&rank| rank < self.len)
    }

    pub fn processes(self) -> impl Iterator<Item = u32> {
        (0..self.len).map(move |rank| self.at(rank))
    }

    pub fn encode(self) -> [u64; 2] {
        [u64::from(self.first) << 32 | u64::from(self.step as u32), self.len.into()]
    }

    pub fn decode([spacing, len]: [u64; 2]) -> Self {
        Self { first: (spacing >> 32) as u32, step: spacing as i32, len: len as u32 }
    }
}
