//! What the ranks of a collective must agree on, and how it travels with their data.
//!
//! A slot carries a signature, which its writer explains in the docket. A message carries a *stamp*
//! in its context, so that it matches no receive of another call, root or operation.
#![forbid(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;

use flint_op::Operation;
use flint_plan::{Call, Collective};
use flint_transport::SIGNATURE_BITS;

use crate::stall::Office;

/// Stamps tell so many roots apart.
const ROOTS: u64 = 53;
/// The application's own, and those that are not for windows alone.
const OPERATIONS: u64 = 1 + Operation::Replace as u64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Summary {
    collective: Collective,
    /// The ranks of an intercommunicator agree on nothing that follows.
    is_inter: bool,
    /// One more than the predefined one, or 0.
    operation: u8,
    root: u32,
    pub bytes: Option<u64>,
}

const fn has_root(collective: Collective) -> bool {
    use Collective::*;
    matches!(collective, Bcast | Gather | Gatherv | Scatter | Scatterv | Reduce)
}

const fn reduces(collective: Collective) -> bool {
    use Collective::*;
    matches!(collective, Reduce | Allreduce | ReduceScatter | Scan | Exscan)
}

/// How many stamps a collective has for its operations, and for its roots.
const fn variants(collective: Collective) -> (u64, u64) {
    (if reduces(collective) { OPERATIONS } else { 1 }, if has_root(collective) { ROOTS } else { 1 })
}

fn first_stamp(collective: Collective) -> u64 {
    const FIRSTS: [u64; Collective::ALL.len()] = {
        let (mut firsts, mut index) = ([1; Collective::ALL.len()], 1);
        while index < firsts.len() {
            let (operations, roots) = variants(Collective::ALL[index - 1]);
            firsts[index] = firsts[index - 1] + operations * roots;
            index += 1;
        }
        firsts
    };
    FIRSTS[collective as usize]
}

impl Summary {
    pub const NONE: Self = Self::bare(Collective::Barrier, false);

    const fn bare(collective: Collective, is_inter: bool) -> Self {
        Self { collective, is_inter, operation: 0, root: 0, bytes: None }
    }

    pub fn of(call: &Call<'_>, operation: Option<Operation>) -> Self {
        use Collective::*;
        let bare = Self::bare(call.collective, call.layout.sides.is_some());
        if bare.is_inter {
            return bare;
        }
        let has_size = !matches!(
            call.collective,
            Barrier | Gatherv | Scatterv | Alltoallv | NeighborAllgather | NeighborAlltoall
        );
        Self {
            operation: operation.map_or(0, |operation| operation as u8 + 1),
            root: call.root.unwrap_or(0),
            bytes: has_size.then(|| call.bytes() as u64),
            ..bare
        }
    }

    /// From 1 to below 1023. It leaves the size out, whose difference a receiver finds itself.
    pub fn stamp(self) -> u64 {
        let (operations, roots) = variants(self.collective);
        let variant = u64::from(self.operation) % operations * roots + u64::from(self.root) % roots;
        first_stamp(self.collective) + variant
    }

    /// What another of `size` ranks has called, whose messages have `stamp`.
    pub fn describe_stamp(self, stamp: u64, size: u32) -> Option<String> {
        let collective = *Collective::ALL.iter().rfind(|&&it| first_stamp(it) <= stamp)?;
        let (variant, (_, roots)) = (stamp - first_stamp(collective), variants(collective));
        let (operation, root) = ((variant / roots) as u8, (variant % roots) as u32);
        let what = Self { operation, root, ..Self::bare(collective, self.is_inter) }.what();
        let is_vague = has_root(collective) && u64::from(root) + ROOTS < size.into();
        Some(if is_vague { format!("{what} plus a multiple of {ROOTS}") } else { what })
    }

    /// As in "MPI_Reduce with MPI_SUM and root 0".
    pub fn what(self) -> String {
        let (initial, rest) = self.collective.name().split_at(1);
        let predefined =
            self.operation.checked_sub(1).and_then(|it| Operation::ALL.get(it as usize));
        let operation = predefined.map_or("an operation of its own", |it| it.name());
        let arguments = match (reduces(self.collective), has_root(self.collective)) {
            _ if self.is_inter => String::new(),
            (true, true) => format!(" with {operation} and root {}", self.root),
            (true, false) => format!(" with {operation}"),
            (false, true) => format!(" with root {}", self.root),
            (false, false) => String::new(),
        };
        format!("MPI_{}{rest}{arguments}", initial.to_uppercase())
    }

    pub fn describe(self) -> String {
        self.bytes.map_or_else(|| self.what(), |bytes| format!("{} ({bytes} bytes)", self.what()))
    }

    /// Lets the readers of this rank's slots learn what `signature` stands for, until another takes
    /// its place. The slots' counters publish it.
    pub fn explain(self, signature: u32) {
        let Some([word, bytes]) = Office::get().map(|office| office.call(office.rank, signature))
        else {
            return;
        };
        let kind = u64::from(self.root) << 10
            | u64::from(self.operation) << 6
            | u64::from(self.is_inter) << 5
            | self.collective as u64;
        word.store(kind << SIGNATURE_BITS | u64::from(signature), Relaxed);
        bytes.store(self.bytes.unwrap_or(u64::MAX), Relaxed);
    }

    /// What a process of this host has explained.
    pub fn explained_by(process: u32, signature: u32) -> Option<Self> {
        let [word, bytes] =
            Office::get()?.call(process, signature).each_ref().map(|it| it.load(Relaxed));
        let kind = word >> SIGNATURE_BITS;
        let summary = Self {
            collective: *Collective::ALL.get(kind as usize % 32)?,
            is_inter: kind >> 5 & 1 != 0,
            operation: (kind >> 6) as u8 % 16,
            root: (kind >> 10) as u32,
            bytes: Some(bytes).filter(|&bytes| bytes != u64::MAX),
        };
        (word ^ kind << SIGNATURE_BITS == signature.into()).then_some(summary)
    }
}

/// Says what two ranks of a communicator have called.
pub(super) fn contrast(mut sides: [(u32, String); 2]) -> String {
    sides.sort();
    let [(one, first), (other, second)] = sides;
    let rest = if first == second { " with other counts, or another algorithm" } else { "" };
    format!("rank {one} called {first}, but rank {other} called {second}{rest}")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_call_has_a_stamp_of_its_own_that_names_it() {
        let mut stamps = BTreeSet::new();
        for &collective in Collective::ALL {
            let (operations, roots) = variants(collective);
            for (operation, root) in (0..operations * roots).map(|it| (it / roots, it % roots)) {
                let (operation, root) = (operation as u8, root as u32);
                let summary = Summary { operation, root, ..Summary::bare(collective, false) };
                assert!(stamps.insert(summary.stamp()));
                let named = Summary::NONE.describe_stamp(summary.stamp(), ROOTS as u32);
                assert_eq!(named, Some(summary.what()));
            }
        }
        assert!(stamps.iter().all(|stamp| (1..1023).contains(stamp)));
    }
}
