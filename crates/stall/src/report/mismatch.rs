//! Finds ranks that disagree about one collective.

use std::collections::BTreeMap;
use std::fmt;

use super::numbers::name_ranks;
use crate::{CollectiveCall, Statement};

const MOST_SIDES: usize = 4;

/// What the ranks of a communicator have called at one place in its sequence. They do not agree.
pub struct Mismatch<'a>(Vec<&'a CollectiveCall>);

impl CollectiveCall {
    fn differs_from(&self, other: &Self) -> bool {
        self.what != other.what || self.bytes.zip(other.bytes).is_some_and(|(own, its)| own != its)
    }
}

impl<'a> Mismatch<'a> {
    /// The earliest that has two different calls which `count`. Later ones may only follow from it.
    pub(super) fn first(
        statements: impl Iterator<Item = &'a Statement>,
        count: fn(&CollectiveCall, &CollectiveCall) -> bool,
    ) -> Option<Self> {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        for call in statements.flat_map(|statement| &statement.collectives) {
            places.entry((call.sequence, call.context, call.first)).or_default().push(call);
        }
        places.into_values().find_map(|mut calls| {
            // A rank knows its own call better than those who hold its messages.
            calls.sort_by_key(|call| (call.rank, call.algorithm.is_empty()));
            calls.dedup_by_key(|call| call.rank);
            let mut kinds = calls.clone();
            kinds.sort_by_key(|it| (&it.what, it.bytes, &it.algorithm, it.pending_on.is_some()));
            kinds.dedup_by_key(|it| (&it.what, it.bytes, &it.algorithm, it.pending_on.is_some()));
            let clashes = |call| kinds.iter().any(|it| it.differs_from(call) && count(call, it));
            kinds.iter().copied().any(clashes).then_some(Self(calls))
        })
    }

    /// One that holds a rank up, and that no later call can mend. Ranks that run one algorithm with
    /// different sizes may yet finish it, and then learn of the difference themselves.
    pub fn fatal(statements: &'a [Statement]) -> Option<Self> {
        Self::first(statements.iter(), |one, other| {
            one.pending_on.is_some() && (one.what != other.what || one.algorithm != other.algorithm)
        })
    }
}

impl fmt::Display for Mismatch<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sides = Vec::<(&CollectiveCall, Vec<u64>)>::new();
        let mut calls = self.0.clone();
        calls.sort_by_key(|call| call.bytes.is_none());
        for call in calls {
            match sides.iter_mut().find(|(side, _)| !side.differs_from(call)) {
                Some((_, ranks)) => ranks.push(call.rank),
                None => sides.push((call, vec![call.rank])),
            }
        }
        sides.iter_mut().for_each(|(_, ranks)| ranks.sort_unstable());
        sides.sort_by_key(|(_, ranks)| ranks[0]);
        let comm = self.0.iter().find_map(|call| call.pending_on.as_deref());
        write!(formatter, "collective mismatch on {}: ", comm.unwrap_or("a communicator"))?;
        for (index, (call, ranks)) in sides.iter().enumerate().take(MOST_SIDES) {
            let joint = ["", ", but ", ", and "][index.min(2)];
            write!(formatter, "{joint}{} called {}", name_ranks(ranks), call.describe())?;
        }
        if sides.len() > MOST_SIDES {
            write!(formatter, ", and others differ too")?;
        }
        Ok(())
    }
}
