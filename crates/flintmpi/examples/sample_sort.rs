//! Sorts records that are spread over the ranks, by regular sampling.
//!
//!     cargo run --release --example sample_sort

use flintmpi::op::Max;
use flintmpi::{Comm, Plain, Result};

/// The origin makes records distinct, so that many equal keys still spread evenly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Plain)]
struct Record {
    key: u64,
    rank: u16,
    index: u32,
}

fn main() {
    flintmpi::launch(4, |world| {
        let (each, start) = (1_000_000, std::time::Instant::now());
        let sorted = sort(world, records(world.rank(), each, u64::MAX))?;
        let longest = world.all_reduce_value(sorted.len(), Max)?;
        if world.rank() == 0 {
            let (total, time) = (each as usize * world.size(), start.elapsed());
            println!("sorted {total} records in {time:.1?}; the fullest rank has {longest}");
        }
        Ok(())
    });
}

/// Afterwards each rank's records are in order, and before those of the next rank.
fn sort<T: Plain + Ord>(comm: &Comm, mut items: Vec<T>) -> Result<Vec<T>> {
    let ranks = comm.size();
    items.sort_unstable();
    let (mut samples, _) = comm.all_gather_vec(evenly_spaced(&items, ranks))?;
    samples.sort_unstable();

    // Each rank's share starts at its splitter.
    let splitters = evenly_spaced(&samples, ranks);
    let start = |rank| match splitters.get(rank) {
        Some(splitter) => items.partition_point(|item| item < splitter),
        None => items.len(),
    };
    let lens: Vec<_> = (0..ranks).map(|rank| start(rank + 1) - start(rank)).collect();
    let (mut share, _) = comm.all_to_all_vec(&items, &lens)?;
    // The stable sort merges the sorted runs that it finds.
    share.sort();
    Ok(share)
}

/// `count` of the items from the first on, or none if there are none.
fn evenly_spaced<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    (0..count).filter_map(|index| items.get(index * items.len() / count).copied()).collect()
}

/// Scrambled keys below `keys`.
fn records(rank: usize, count: u32, keys: u64) -> Vec<Record> {
    let scramble = |word: u64| (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let key = |index| scramble(scramble((rank as u64) << 32 | u64::from(index))) % keys;
    (0..count).map(|index| Record { key: key(index), rank: rank as u16, index }).collect()
}

#[test]
fn agrees_with_a_serial_sort() {
    flintmpi::Launch::new(3).timeout(std::time::Duration::from_secs(60)).run(|world| {
        for (counts, keys) in [([3000; 3], u64::MAX), ([3000; 3], 2), ([0, 50, 1], 9), ([0; 3], 1)]
        {
            let share = sort(world, records(world.rank(), counts[world.rank()], keys))?;
            let mut all: Vec<_> =
                (0..3).flat_map(|rank| records(rank, counts[rank], keys)).collect();
            all.sort();
            assert!(world.all_gather_vec(&share)?.0 == all);
            assert!(share.len() <= 6000);
        }
        Ok(())
    });
}
