//! What starts and waits enqueue.
//!
//! The unsafe calls have one contract: the stream is valid and belongs to `gpu`, which is the routes'
//! context, and the requests have their buffers until the stream has passed the work.

use std::sync::Arc;

use flint_gpu::{Current, MemoryOp, Result, Stream, Transfer};

use super::Route;

/// A kernel that polls has only a few blocks. For more than this, a full grid after the waits is quicker.
const MOST_POLLED_BYTES: usize = 1 << 20;

/// One start of a request, and its wait.
pub(in crate::device) struct Round {
    pub(super) route: Arc<Route>,
    /// From 1.
    pub(super) number: u64,
}

impl Round {
    /// How often the other members must have started for the wait to end.
    pub(super) fn threshold(&self) -> u64 {
        self.number - self.route.lead
    }

    fn counter(&self, member: u32) -> usize {
        self.route.addresses[member as usize]
    }

    fn pulls(&self) -> impl Iterator<Item = Transfer<'_>> {
        self.route.work.pulls.iter().map(|&(member, ring, ref copy)| {
            let is_own = member == self.route.counters.own;
            let after = (!is_own).then(|| (self.counter(member), self.threshold()));
            Transfer { copy, shifts: [ring.shift(self.number), 0], after }
        })
    }
}

/// Enqueues the packing for some starts. The caller enqueues the writes that make them known.
pub(in crate::device) unsafe fn publish(
    gpu: &Current,
    stream: Stream,
    rounds: &[Round],
) -> Result<Vec<MemoryOp>> {
    let mut packs = Vec::new();
    for Round { route, number } in rounds {
        let work = &route.work;
        if *number == 1 {
            let copies = work.packs.iter().chain(work.pulls.iter().map(|it| &it.2));
            let mut copies = copies.chain(work.result.iter().map(|it| &it.1));
            // SAFETY: the module's contract.
            copies.try_for_each(|copy| unsafe { gpu.upload(stream, copy) })?;
        }
        let shifts = [0, work.ring.shift(*number)];
        packs.extend(work.packs.iter().map(|copy| Transfer { copy, shifts, after: None }));
    }
    // SAFETY: likewise, and the last wait has shown that these slots are free.
    unsafe { gpu.transfer(stream, &packs) }?;
    let write = |it: &Round| MemoryOp::write(it.counter(it.route.counters.own), it.number);
    Ok(rounds.iter().map(write).collect())
}

/// Enqueues the waits for some starts.
pub(in crate::device) unsafe fn collect(
    gpu: &Current,
    stream: Stream,
    rounds: &[Round],
) -> Result<()> {
    let mut pulls = Vec::from_iter(rounds.iter().flat_map(Round::pulls));
    let polls = pulls.iter().filter(|it| it.after.is_some()).count() > 1
        && pulls.iter().map(|it| it.copy.bytes()).sum::<usize>() <= MOST_POLLED_BYTES;
    if !polls {
        pulls.iter_mut().for_each(|it| it.after = None);
    }
    let mut waits = Vec::new();
    for round in rounds {
        let is_polled = |member| polls && round.route.work.pulls.iter().any(|it| it.0 == member);
        let others = round.route.counters.others().filter(|&member| !is_polled(member));
        waits
            .extend(others.map(|it| MemoryOp::wait_at_least(round.counter(it), round.threshold())));
    }
    let (before, after) = waits.split_at(if polls { 0 } else { waits.len() });
    let results = Vec::from_iter(rounds.iter().filter_map(|Round { route, number }| {
        let (ring, copy) = route.work.result.as_ref()?;
        Some(Transfer { copy, shifts: [ring.shift(*number), 0], after: None })
    }));
    // SAFETY: the module's contract. A member's slot is read after its start, and it reuses the
    // slot only after this member's next.
    unsafe {
        gpu.memory_ops(stream, before)?;
        gpu.transfer(stream, &pulls)?;
        gpu.memory_ops(stream, after)?;
        for Round { route, number } in rounds {
            for &(reduction, operands, bytes) in &route.work.folds {
                let operands = operands.map(|ring| ring.address + ring.shift(*number));
                gpu.reduce(stream, reduction, operands, bytes)?;
            }
        }
        gpu.transfer(stream, &results)
    }
}
