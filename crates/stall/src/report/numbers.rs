//! Says many ranks, or a number for each of them, in a few characters.

use std::fmt;

const MOST_LISTED: usize = 6;

/// One number of a line, over the ranks of a group.
pub(super) enum Column {
    Same(u64),
    /// So far from each rank's own number, perhaps round the end of the job.
    Offset(i64, Option<u64>),
    /// Each rank's own number with these bits flipped.
    Flipped(u64),
    Listed(Vec<u64>),
}

impl Column {
    pub fn of(ranks: &[u64], numbers: Vec<u64>, job_size: u64) -> Self {
        let (first, size) = (numbers[0], job_size as i64);
        let all = |holds: &dyn Fn(i64, i64) -> bool| {
            ranks.iter().zip(&numbers).all(|(&rank, &number)| holds(rank as i64, number as i64))
        };
        let offset = (first as i64).wrapping_sub(ranks[0] as i64);
        let around = (offset.rem_euclid(size) + size / 2) % size - size / 2;
        if all(&|_, number| number == first as i64) {
            Self::Same(first)
        } else if ranks.len() <= 2 {
            Self::Listed(numbers)
        } else if all(&|rank, number| number.wrapping_sub(rank) == offset) {
            Self::Offset(offset, None)
        } else if all(&|rank, number| number == (rank + around).rem_euclid(size)) {
            Self::Offset(around, Some(job_size))
        } else if all(&|rank, number| (rank ^ number) as u64 == ranks[0] ^ first) {
            Self::Flipped(ranks[0] ^ first)
        } else {
            Self::Listed(numbers)
        }
    }

    pub fn uses_own_rank(&self) -> bool {
        matches!(self, Self::Offset(..) | Self::Flipped(_))
    }
}

impl fmt::Display for Column {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Same(number) => write!(formatter, "{number}"),
            Self::Offset(0, _) => write!(formatter, "r"),
            Self::Offset(offset, None) => write!(formatter, "r{offset:+}"),
            Self::Offset(offset, Some(size)) => write!(formatter, "(r{offset:+} mod {size})"),
            Self::Flipped(bits) => write!(formatter, "(r xor {bits})"),
            Self::Listed(all) => write!(formatter, "[{}]", list(all.iter().map(u64::to_string))),
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items.take(MOST_LISTED + 1));
    items.iter_mut().skip(MOST_LISTED).for_each(|item| *item = "...".into());
    items.join(", ")
}

/// As in "ranks 0-3, 8". The ranks ascend.
pub(super) fn name_ranks(ranks: &[u64]) -> String {
    let runs = Vec::from_iter(ranks.chunk_by(|before, after| before + 1 == *after));
    let text = list(runs.iter().map(|run| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => list(run.iter().map(u64::to_string)),
    }));
    match ranks {
        [_] => format!("rank {text}"),
        [.., last] if runs.len() > MOST_LISTED => format!("{} ranks ({text}, {last})", ranks.len()),
        _ => format!("ranks {text}"),
    }
}
