//! A few words for each member of a group, which all members read.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::arena::{Arena, SPACING};
use crate::board::layout::Desk;
use crate::registry::{BoardKey, Entry};

/// One member's hold on the words. They start as zeros, and last until all members have let go.
pub struct Tally {
    entry: Entry,
    members: u32,
}

impl Tally {
    /// How many words each member has. They share no cache line with another's.
    pub const WORDS: usize = 4;

    /// Each member calls this once. Without room in the arena, all get `None`.
    pub fn join(arena: &'static Arena, key: BoardKey, members: u32) -> Option<Self> {
        let tally = Self { entry: Entry::join(arena, key, members, size_of::<Desk>()), members };
        tally.entry.body().map(|_| tally)
    }

    /// The words of a member.
    pub fn of(&self, member: u32) -> &[AtomicU64; Self::WORDS] {
        assert!(member < self.members);
        let offset = self.entry.body().expect("a tally has a body") + member as usize * SPACING;
        // SAFETY: the bytes are aligned, and only used as atomics while this member holds the entry.
        unsafe { self.entry.arena.bytes(offset, SPACING).cast().as_ref() }
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        let members = 0..self.entry.body().map_or(0, |_| self.members);
        self.entry.leave(|| members.flat_map(|it| self.of(it)).for_each(|it| it.store(0, Relaxed)));
    }
}
