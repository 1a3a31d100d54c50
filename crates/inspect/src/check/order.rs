//! Puts completed receives back into the order in which they took their messages.
//!
//! Messages with one envelope go to receives in the order of their posting, but a program may learn
//! of those in any order. So a receive is held back while an earlier one may have taken a message
//! with the same envelope.

use std::collections::BTreeMap;

/// With wildcards it is a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Envelope {
    pub context: u64,
    pub process: Option<u32>,
    pub tag: Option<i32>,
}

/// A receive's pattern, or the envelope that it is known to have taken, and its place in the order.
pub type Key = (Envelope, u64);

struct Receive<T> {
    /// Present once it is complete.
    outcome: Option<T>,
    holds_back: Vec<Key>,
}

pub struct Order<T> {
    receives: BTreeMap<Key, Receive<T>>,
    posted: u64,
}

impl Envelope {
    /// Whether some message suits both.
    pub fn meets(self, other: Self) -> bool {
        self.context == other.context
            && self.process.zip(other.process).is_none_or(|(a, b)| a == b)
            && self.tag.zip(other.tag).is_none_or(|(a, b)| a == b)
    }
}

impl<T> Default for Order<T> {
    fn default() -> Self {
        Self { receives: BTreeMap::new(), posted: 0 }
    }
}

impl<T> Order<T> {
    pub fn post(&mut self, pattern: Envelope) -> Key {
        self.posted += 1;
        self.receives.insert((pattern, self.posted), Receive { outcome: None, holds_back: vec![] });
        (pattern, self.posted)
    }

    /// Notes what a receive has taken, if anything, and gives `turn` each receive whose turn has come.
    pub fn resolve(
        &mut self,
        key: Key,
        taken: Option<(Envelope, T)>,
        mut turn: impl FnMut(Envelope, T),
    ) {
        let mut waiting = self.receives.remove(&key).map(|it| it.holds_back).unwrap_or_default();
        let mut next = taken.map(|(message, outcome)| {
            let receive = Receive { outcome: Some(outcome), holds_back: vec![] };
            self.receives.insert((message, key.1), receive);
            (message, key.1)
        });
        while let Some(key) = next.take().or_else(|| waiting.pop()) {
            if let Some(earlier) = self.last_to_accept(key) {
                self.receives.entry(earlier).and_modify(|it| it.holds_back.push(key));
            } else if let Some(Receive { outcome: Some(outcome), holds_back }) =
                self.receives.remove(&key)
            {
                turn(key.0, outcome);
                waiting.extend(holds_back);
            }
        }
    }

    /// Whether a receive whose turn has not come may have taken such a message.
    pub fn may_have_taken(&self, message: Envelope) -> bool {
        self.last_to_accept((message, u64::MAX)).is_some()
    }

    fn last_to_accept(&self, (message, before): Key) -> Option<Key> {
        let patterns = [message.process, None].into_iter().flat_map(|process| {
            [message.tag, None].map(|tag| Envelope { process, tag, ..message })
        });
        let last = |pattern| self.receives.range((pattern, 0)..(pattern, before)).next_back();
        patterns.filter_map(last).map(|(key, _)| *key).max_by_key(|key| key.1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        /// Each receive is (sender, tag, any sender, any tag, cancelled, when it is resolved).
        #[test]
        fn the_receives_of_an_envelope_get_their_turns_in_the_order_of_posting(
            receives in prop::collection::vec(
                (0..2_u32, 0..2_i32, any::<[bool; 2]>(), prop::bool::weighted(0.2), any::<u8>()),
                0..30,
            ),
        ) {
            let (mut order, mut pending, mut expected) = (Order::default(), vec![], vec![]);
            for (index, &(process, tag, wild, is_cancelled, when)) in receives.iter().enumerate() {
                let message = Envelope { context: 4, process: Some(process), tag: Some(tag) };
                let (process, tag) = ((!wild[0]).then_some(process), (!wild[1]).then_some(tag));
                let taken = (!is_cancelled).then_some((message, index));
                pending.push((when, order.post(Envelope { process, tag, ..message }), taken));
                expected.extend(taken);
            }
            pending.sort();
            let mut turns = vec![];
            for (_, key, taken) in pending {
                order.resolve(key, taken, |message, index| turns.push((message, index)));
            }
            turns.sort_by_key(|turn| turn.0);
            expected.sort();
            prop_assert_eq!(turns, expected);
            prop_assert!(order.receives.is_empty());
        }
    }
}
