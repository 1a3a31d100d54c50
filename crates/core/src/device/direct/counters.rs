//! What the members of a route know of each other.
#![forbid(unsafe_code)]

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use flint_transport::Tally;

use super::Card;
use crate::Runtime;
use crate::device::gate::BEYOND_ALL;

/// The member's starts, which its stream writes. A CPU writes it only to end all waits.
const STARTS: usize = 0;
/// The member's last wait that is known to be over.
const FINISHES: usize = 1;
/// [`OPEN`], [`BROKEN`], or one more than the starts of a member that has closed.
const END: usize = 2;

const OPEN: u64 = 0;
/// The member's stream has failed. It may still use anyone's memory, so none is ever freed.
const BROKEN: u64 = u64::MAX;

/// One member's view. Dropping it closes.
pub(super) struct Counters {
    tally: Tally,
    pub own: u32,
    members: u32,
}

impl Counters {
    /// Every member calls this, with the card of the same member. All get the same answer.
    pub fn join(runtime: &'static Runtime, card: &Card, own: u32, members: u32) -> Option<Self> {
        // No context has this id.
        let key = [u64::MAX, card.process.into(), card.serial];
        Some(Self { tally: Tally::join(&runtime.arena, key, members)?, own, members })
    }

    /// The counters of starts.
    pub fn all(&self) -> impl Iterator<Item = &AtomicU64> {
        (0..self.members).map(|member| &self.tally.of(member)[STARTS])
    }

    pub fn others(&self) -> impl Iterator<Item = u32> {
        (0..self.members).filter(|&member| member != self.own)
    }

    fn read(&self, member: u32, word: usize) -> u64 {
        self.tally.of(member)[word].load(SeqCst)
    }

    pub fn have_started(&self, starts: u64) -> bool {
        self.others().all(|member| self.read(member, STARTS) >= starts)
    }

    pub fn note_finish(&self, number: u64) {
        self.tally.of(self.own)[FINISHES].store(number, SeqCst);
    }

    /// A member because of whose end a wait for `starts` may have passed without its data.
    pub fn find_missing(&self, starts: u64) -> Option<u32> {
        (0..self.members).find(|&member| match self.read(member, END) {
            OPEN => false,
            BROKEN => true,
            end => end <= starts && member != self.own,
        })
    }

    /// Ends the others' waits for this member, whose stream has passed all its starts.
    pub fn close(&self) {
        let words = self.tally.of(self.own);
        if words[END].compare_exchange(OPEN, words[STARTS].load(SeqCst) + 1, SeqCst, SeqCst).is_ok()
        {
            words[STARTS].store(BEYOND_ALL, SeqCst);
        }
    }

    /// Ends all members' waits, as failures.
    pub fn break_off(&self) {
        let end = &self.tally.of(self.own)[END];
        if end.compare_exchange(OPEN, BROKEN, SeqCst, SeqCst).is_ok() || self.is_broken() {
            self.all().for_each(|counter| counter.store(BEYOND_ALL, SeqCst));
        }
    }

    pub fn is_broken(&self) -> bool {
        self.read(self.own, END) == BROKEN
    }

    pub fn have_all_closed(&self) -> bool {
        (0..self.members).all(|member| !matches!(self.read(member, END), OPEN | BROKEN))
    }

    /// Whether the others have read all that they will of this member, which has ended.
    pub fn is_read(&self) -> bool {
        let starts = self.read(self.own, END) - 1;
        let is_done = |it| self.read(it, END) != OPEN || self.read(it, FINISHES) >= starts;
        self.is_broken() || self.others().all(is_done)
    }
}

impl Drop for Counters {
    fn drop(&mut self) {
        self.close();
    }
}
