//! The queues of posted receives and of unexpected messages.
//!
//! Entries lie in a vector in order of arrival, and a removed one leaves a hole until the vector is
//! next full. Most searches end at the first entry, and short queues are scanned. Only a search
//! that gets past both builds a hash index, of the entries not yet in it, so each search takes
//! constant amortised time and orderly traffic never hashes.
#![forbid(unsafe_code)]

use std::collections::hash_map;

use rustc_hash::FxHashMap;

use crate::Tag;
use crate::envelope::Envelope;

/// Queues up to this long are scanned.
const SHORT: usize = 32;
/// An emptied queue keeps room for this many entries.
const KEPT: usize = 1 << 16;
const END: u32 = u32::MAX;

/// Either patterns or messages, oldest first.
pub(crate) struct Queue<T> {
    entries: Vec<Entry<T>>,
    /// The first entry that is no hole.
    front: usize,
    holes: usize,
    pushed: u64,
    /// Messages have an index for each kind of pattern. Patterns all go into the first.
    indexes: [Index; Envelope::KINDS],
    /// Whether emptying it takes more than dropping the entries.
    is_indexed: bool,
    /// Whether it keeps a hole, so as [not to look empty](Self::never_look_empty).
    keeps_hole: bool,
    /// A bit for each kind of pattern in the first index.
    kinds_of_pattern: u8,
}

struct Entry<T> {
    envelope: Envelope,
    serial: u64,
    value: Option<T>,
}

#[derive(Default)]
struct Index {
    /// The first and last place of each key. Holes are skipped when they come to the front.
    chains: FxHashMap<Envelope, (u32, u32)>,
    /// For each place indexed so far, the next one with its key.
    next: Vec<u32>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            front: 0,
            holes: 0,
            pushed: 0,
            indexes: Default::default(),
            is_indexed: false,
            keeps_hole: false,
            kinds_of_pattern: 0,
        }
    }
}

impl<T> Queue<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len() - self.holes
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// How many entries there have ever been.
    pub fn pushed(&self) -> u64 {
        self.pushed
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().filter_map(|entry| entry.value.as_ref())
    }

    pub fn entries(&self) -> impl Iterator<Item = (Envelope, &T)> {
        self.entries.iter().filter_map(|entry| Some((entry.envelope, entry.value.as_ref()?)))
    }

    /// Appends an entry and returns its serial number. Places found earlier are void.
    #[inline(always)]
    pub fn push(&mut self, envelope: Envelope, value: T) -> u64 {
        if self.entries.len() == self.entries.capacity() {
            self.make_room();
        }
        let serial = self.pushed + 1;
        self.entries.push(Entry { envelope, serial, value: Some(value) });
        self.pushed = serial;
        serial
    }

    /// In a queue of patterns, the place of the oldest that accepts `message`.
    #[inline(always)]
    pub fn find_pattern(&mut self, message: Envelope) -> Option<usize> {
        let first = self.entries.get(self.front)?;
        if first.envelope.accepts(message) {
            Some(self.front)
        } else {
            self.search_patterns(message)
        }
    }

    /// In a queue of messages, the place of the oldest that `pattern` accepts.
    #[inline(always)]
    pub fn find_message(&mut self, pattern: Envelope) -> Option<usize> {
        let first = self.entries.get(self.front)?;
        if pattern.accepts(first.envelope) {
            Some(self.front)
        } else {
            self.search_messages(pattern)
        }
    }

    /// The place of the entry for which `push` returned `serial`, which must still be there.
    pub fn find_serial(&self, serial: u64) -> usize {
        self.entries.partition_point(|entry| entry.serial < serial)
    }

    pub fn get(&self, place: usize) -> (Envelope, &T) {
        let entry = &self.entries[place];
        (entry.envelope, entry.value.as_ref().expect("no search ends at a hole"))
    }

    #[inline(always)]
    pub fn remove(&mut self, place: usize) -> (Envelope, T) {
        let entry = &mut self.entries[place];
        let removed = (entry.envelope, entry.value.take().expect("no search ends at a hole"));
        let (holes, mut front) = (self.holes + 1, self.front);
        if holes == self.entries.len() {
            self.clear();
            return removed;
        }
        if place == front {
            front += 1;
            // Only when holes lie ahead of the front can the next entry be one.
            while front != holes && self.entries[front].value.is_none() {
                front += 1;
            }
        }
        (self.holes, self.front) = (holes, front);
        removed
    }

    #[inline(always)]
    fn clear(&mut self) {
        (self.front, self.holes) = (0, 0);
        self.entries.clear();
        if self.is_indexed || self.entries.capacity() > KEPT {
            self.entries.shrink_to(KEPT);
            self.drop_indexes();
        }
    }

    /// Keeps the entries of which `keep` approves.
    pub fn retain(&mut self, mut keep: impl FnMut(Envelope, &T) -> bool) {
        self.entries
            .retain(|entry| entry.value.as_ref().is_some_and(|value| keep(entry.envelope, value)));
        (self.front, self.holes) = (0, 0);
        self.drop_indexes();
    }

    /// Takes out the entries that `is_wanted` picks, oldest first.
    pub fn extract(
        &mut self,
        mut is_wanted: impl FnMut(Envelope, &T) -> bool,
    ) -> Vec<(Envelope, T)> {
        let take = |Entry { envelope, value, .. }: &mut Entry<T>| {
            Some((*envelope, value.take_if(|value| is_wanted(*envelope, value))?))
        };
        let taken = self.entries.iter_mut().filter_map(take).collect();
        self.retain(|_, _| true);
        taken
    }

    /// Makes [`is_empty`](Self::is_empty) say no for good.
    pub fn never_look_empty(&mut self) {
        self.keeps_hole = true;
        self.retain(|_, _| true);
    }

    #[cold]
    fn make_room(&mut self) {
        if self.holes >= self.len() {
            self.retain(|_, _| true);
        }
    }

    #[cold]
    fn drop_indexes(&mut self) {
        for index in self.indexes.iter_mut().filter(|index| !index.next.is_empty()) {
            // Clearing takes time in proportion to the capacity, so keep that near the last use.
            let capacity = (4 * index.next.len()).min(KEPT);
            index.chains.clear();
            index.chains.shrink_to(capacity);
            index.next.clear();
            index.next.shrink_to(capacity);
        }
        (self.is_indexed, self.kinds_of_pattern) = (self.keeps_hole, 0);
        if self.keeps_hole && self.entries.is_empty() {
            let envelope = Envelope { context: 0, process: Envelope::NO_PROCESS, tag: Tag::ANY };
            self.entries.push(Entry { envelope, serial: self.pushed, value: None });
            (self.front, self.holes) = (1, 1);
        }
    }

    fn is_short(&self) -> bool {
        self.entries.len() - self.front <= SHORT
    }

    fn scan(&self, matches: impl Fn(Envelope) -> bool) -> Option<usize> {
        let mut entries = self.entries[self.front..].iter();
        let found = entries.position(|entry| matches(entry.envelope) && entry.value.is_some());
        Some(self.front + found?)
    }

    #[inline(never)]
    fn search_patterns(&mut self, message: Envelope) -> Option<usize> {
        if self.is_short() {
            return self.scan(|pattern| pattern.covers(message));
        }
        self.is_indexed = true;
        self.indexes[0].catch_up(&self.entries, |pattern| {
            self.kinds_of_pattern |= 1 << pattern.wildcards();
            pattern
        });
        let kinds = (0..Envelope::KINDS).filter(|kind| self.kinds_of_pattern & 1 << kind != 0);
        kinds.filter_map(|kind| self.indexes[0].oldest(&self.entries, message.widened(kind))).min()
    }

    #[inline(never)]
    fn search_messages(&mut self, pattern: Envelope) -> Option<usize> {
        if self.is_short() {
            return self.scan(|message| pattern.covers(message));
        }
        self.is_indexed = true;
        let kind = pattern.wildcards();
        self.indexes[kind].catch_up(&self.entries, |message| message.widened(kind));
        self.indexes[kind].oldest(&self.entries, pattern)
    }
}

impl Index {
    #[inline]
    fn catch_up<T>(&mut self, entries: &[Entry<T>], mut key: impl FnMut(Envelope) -> Envelope) {
        for entry in &entries[self.next.len()..] {
            let place = self.next.len() as u32;
            self.next.push(END);
            if entry.value.is_none() {
                continue;
            }
            match self.chains.entry(key(entry.envelope)) {
                hash_map::Entry::Vacant(vacant) => _ = vacant.insert((place, place)),
                hash_map::Entry::Occupied(mut chain) => {
                    let last = std::mem::replace(&mut chain.get_mut().1, place);
                    self.next[last as usize] = place;
                }
            }
        }
    }

    #[inline]
    fn oldest<T>(&mut self, entries: &[Entry<T>], key: Envelope) -> Option<usize> {
        let (first, _) = self.chains.get_mut(&key)?;
        while entries[*first as usize].value.is_none() {
            // A chain keeps its last hole, so that there is something to append to.
            *first = Some(self.next[*first as usize]).filter(|&next| next != END)?;
        }
        Some(*first as usize)
    }
}

#[cfg(test)]
mod tests {
    use flint_transport::port;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::ContextId;

    fn envelope() -> impl Strategy<Value = Envelope> {
        (0..2u64, 0..3u32, 0..3usize, 0..6).prop_map(|(number, process, stream, tag)| Envelope {
            context: ContextId::numbered(number).sent_from(stream).0,
            // Two of the streams are on one lane.
            process: port::new(0, process, stream / 2),
            tag: Tag(tag),
        })
    }

    /// The model: whether a message agrees with `like` but for the wildcards.
    fn fits(message: Envelope, (like, wildcards): (Envelope, usize)) -> bool {
        let fields = |it: Envelope| {
            let number = ContextId(it.context).sent_from(0).0;
            [port::process(it.process).into(), it.tag.0 as u64, it.context - number, number]
        };
        (0..4).all(|field| {
            wildcards & 1 << field != 0 || fields(message)[field] == fields(like)[field]
        })
    }

    /// Runs of pushes and of searches, long enough to pass from scanning to indexes and back.
    fn runs() -> impl Strategy<Value = Vec<(u8, Vec<(Envelope, usize)>)>> {
        let step = (envelope(), prop_oneof![3 => Just(0), 2 => 0..Envelope::KINDS]);
        prop::collection::vec((0..5u8, prop::collection::vec(step, 0..100)), 0..16)
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(200) })]

        #[test]
        fn a_queue_agrees_with_a_plain_list(holds_patterns: bool, keeps_hole: bool, runs in runs()) {
            let (mut queue, mut list) = (Queue::default(), Vec::<((Envelope, usize), u64)>::new());
            if keeps_hole {
                queue.never_look_empty();
            }
            for (action, steps) in runs {
                for (message, wildcards) in steps {
                    let pattern = message.widened(wildcards);
                    let (found, expected) = match action {
                        0 | 1 => {
                            let wildcards = if holds_patterns { wildcards } else { 0 };
                            list.push(((message, wildcards), queue.push(message.widened(wildcards), queue.pushed + 1)));
                            continue;
                        }
                        2 if wildcards > 0 && !list.is_empty() => {
                            let cancelled = message.tag.0 as usize * 7 % list.len();
                            (Some(queue.find_serial(list[cancelled].1)), Some(cancelled))
                        }
                        _ if holds_patterns => {
                            (queue.find_pattern(message), list.iter().position(|entry| fits(message, entry.0)))
                        }
                        _ => (queue.find_message(pattern), list.iter().position(|entry| fits(entry.0.0, (message, wildcards)))),
                    };
                    let expected = expected.map(|place| list.remove(place)).map(|((like, kind), serial)| (like.widened(kind), serial));
                    prop_assert_eq!(found.map(|place| queue.remove(place)), expected);
                    prop_assert_eq!(queue.len(), list.len());
                    prop_assert_eq!(queue.is_empty(), list.is_empty() && !keeps_hole);
                }
            }
        }
    }

    #[test]
    fn an_entry_that_stays_does_not_make_the_queue_grow() {
        let tagged = |tag| Envelope { context: 0, process: 0, tag: Tag(tag) };
        let mut queue = Queue::default();
        queue.push(tagged(0), ());
        for tag in 1..100_000 {
            queue.push(tagged(tag), ());
            let place = queue.find_pattern(tagged(tag)).unwrap();
            queue.remove(place);
        }
        assert!(queue.entries.capacity() <= SHORT);
    }
}
