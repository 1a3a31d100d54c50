//! Where the members of a group find their board, with no message and no waiting for each other.
//!
//! Whoever comes first decides for all whether there is room, so all get the same answer.

use flint_os::Shared;
use flint_os::sync::Ordering::{Acquire, Relaxed, Release};
use flint_os::sync::{AtomicU32, AtomicU64, back_off};

use crate::arena::Arena;
use crate::stock::{Share, Size};

const BUCKETS: usize = 4096;
/// Bodies come in a power of two of parts.
const CLASSES: usize = 33;
/// After so many attempts at the lock, a waiter asks whether its holder is alive.
const ATTEMPTS_PER_DOUBT: u32 = 1100;

/// Names a board among all that a host ever has.
pub type BoardKey = [u64; 3];

/// Everything here and in the entries is guarded by `lock`.
///
/// Its holder may die at any instruction, and the next one goes on from there. So each change takes
/// effect in one releasing store, before which it can only leak. Entries of the dead are never freed.
#[repr(C, align(128))]
pub(crate) struct Registry {
    /// One more than its holder's rank, or 0.
    lock: AtomicU32,
    body_bytes: AtomicU64,
    /// For each size of chunk, the writers that have a grant.
    writers: [AtomicU64; 2],
    /// Lists of unused entries. Class 0 has no body.
    free: [AtomicU64; CLASSES],
    /// Lists of the entries that some member has yet to find.
    buckets: [AtomicU64; BUCKETS],
}

#[repr(C, align(128))]
struct Head {
    next: AtomicU64,
    key: [AtomicU64; 3],
    class: AtomicU32,
    to_come: AtomicU32,
    to_leave: AtomicU32,
    /// For each size of chunk: 0 before anyone asks, and then one more than the writers granted.
    grants: [AtomicU32; 2],
}

// SAFETY: `repr(C)` atomics only.
unsafe impl Shared for Registry {}
// SAFETY: `repr(C)` atomics only.
unsafe impl Shared for Head {}

/// One member's hold on an entry.
pub(crate) struct Entry {
    pub arena: &'static Arena,
    offset: usize,
}

/// The most memory that the bodies of a job take.
pub(crate) fn body_budget(ranks: u32) -> usize {
    (32 << 20) + ranks as usize * (16 << 20)
}

impl Arena {
    fn with_registry<T>(&self, work: impl FnOnce(&Registry) -> T) -> T {
        let (registry, mut from, mut attempt) = (self.registry(), 0, 0u32);
        while let Err(holder) =
            registry.lock.compare_exchange(from, self.rank() + 1, Acquire, Relaxed)
        {
            back_off(attempt);
            attempt = attempt.wrapping_add(1);
            let is_in_doubt = holder != 0 && attempt.is_multiple_of(ATTEMPTS_PER_DOUBT);
            from = if is_in_doubt && self.has_ended(holder - 1) { holder } else { 0 };
        }
        let result = work(registry);
        registry.lock.store(0, Release);
        result
    }
}

impl Entry {
    /// Finds or makes the entry of `members`, whose body has `part` zero bytes for each of them and
    /// once more. `part` is always the same.
    pub fn join(arena: &'static Arena, key: BoardKey, members: u32, part: usize) -> Self {
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let bucket = (key.into_iter().fold(0, mix) >> 32) as usize % BUCKETS;
        arena.with_registry(|registry| {
            let mut link = &registry.buckets[bucket];
            let entry = loop {
                let entry = Self { arena, offset: link.load(Relaxed) as usize };
                if entry.offset == 0 {
                    let entry = Self::make(arena, key, members, part);
                    link.store(entry.offset as u64, Release);
                    break entry;
                }
                if entry.head().key.each_ref().map(|word| word.load(Relaxed)) == key {
                    break entry;
                }
                link = &entry.head().next;
            };
            if entry.head().to_come.fetch_sub(1, Relaxed) == 1 {
                link.store(entry.head().next.load(Relaxed), Release);
            }
            entry
        })
    }

    fn make(arena: &'static Arena, key: BoardKey, members: u32, part: usize) -> Self {
        let (registry, room) = (arena.registry(), (members as usize).next_power_of_two());
        let take = |class: usize, body: usize| {
            let offset = match registry.free[class].load(Relaxed) as usize {
                0 => {
                    let used = registry.body_bytes.load(Relaxed) as usize + body;
                    (used <= body_budget(arena.ranks())).then_some(())?;
                    registry.body_bytes.store(used as u64, Relaxed);
                    arena.allocate(size_of::<Head>() + body)
                }
                offset => offset,
            };
            let entry = Self { arena, offset };
            registry.free[class].store(entry.head().next.swap(0, Relaxed), Relaxed);
            entry.head().class.store(class as u32, Relaxed);
            Some(entry)
        };
        let entry = take(room.ilog2() as usize + 1, (room + 1) * part).or_else(|| take(0, 0));
        let entry = entry.expect("an entry without a body takes no budget");
        let head = entry.head();
        head.key.iter().zip(key).for_each(|(word, value)| word.store(value, Relaxed));
        head.to_come.store(members, Relaxed);
        head.to_leave.store(members, Relaxed);
        entry
    }

    fn head(&self) -> &'static Head {
        self.arena.get(self.offset)
    }

    /// The offset of the body, if there was room for one.
    pub fn body(&self) -> Option<usize> {
        (self.head().class.load(Relaxed) > 0).then_some(self.offset + size_of::<Head>())
    }

    /// Whether the host's stock has chunks of this size set aside for the board's `writers`.
    pub fn has_grant(&self, size: Size, writers: u32) -> bool {
        self.arena.with_registry(|registry| {
            let (grant, all) =
                (&self.head().grants[size as usize], &registry.writers[size as usize]);
            if grant.load(Relaxed) == 0 {
                let free =
                    Share::board_writers(size, self.arena.ranks()) as u64 - all.load(Relaxed);
                let granted = if u64::from(writers) <= free { writers } else { 0 };
                all.fetch_add(granted.into(), Relaxed);
                grant.store(granted + 1, Release);
            }
            grant.load(Relaxed) > 1
        })
    }

    /// Ends this hold, which must not be used again. The last member runs `clear`, which makes the
    /// body zero again.
    pub fn leave(&self, clear: impl FnOnce()) {
        let head = self.head();
        if self.arena.with_registry(|_| head.to_leave.fetch_sub(1, Relaxed)) > 1 {
            return;
        }
        clear();
        self.arena.with_registry(|registry| {
            for (grant, all) in head.grants.iter().zip(&registry.writers) {
                all.fetch_sub(grant.swap(0, Relaxed).saturating_sub(1).into(), Relaxed);
            }
            let free = &registry.free[head.class.load(Relaxed) as usize];
            head.next.store(free.load(Relaxed), Relaxed);
            free.store(self.offset as u64, Release);
        });
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use std::os::fd::AsFd;
    use std::process::Command;
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_lock_passes_on_when_its_holder_dies_and_no_sooner() {
        let (own, file) = Arena::create(0, 2).unwrap();
        let mut holder = Command::new("sleep").arg("60").spawn().unwrap();
        Arena::join(file.as_fd(), 1, 2).unwrap().pretend_to_be(holder.id());
        own.registry().lock.store(2, Relaxed);
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(own.with_registry(|it| it.lock.load(Relaxed))));
        let early = receiver.recv_timeout(Duration::from_millis(300));
        holder.kill().unwrap();
        holder.wait().unwrap();
        assert!(early.is_err());
        assert_eq!(receiver.recv_timeout(Duration::from_secs(30)), Ok(1));
    }
}
