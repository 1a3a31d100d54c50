//! What one rank says of itself. It names every process by its rank in the job.
#![forbid(unsafe_code)]

use flint_os::stack::Frame;

use crate::codec;

/// A rank's state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statement {
    /// Who speaks.
    pub rank: u64,
    /// Its threads that are inside MPI.
    pub waits: Vec<Wait>,
    /// If there are none, what it does instead, as in "has exited".
    pub absence: String,
    /// Its other requests, its unreceived messages, and what may keep it from being stuck.
    pub facts: Vec<Fact>,
    /// Its latest collectives, and those of others whose messages it holds.
    pub collectives: Vec<CollectiveCall>,
}

/// A thread inside MPI.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wait {
    /// Its stack.
    pub frames: Vec<Frame>,
    /// Whether it was only passing through, as in a loop of tests.
    pub is_busy: bool,
    /// What it waits for.
    pub facts: Vec<Fact>,
}

/// A line of a report. Its numbers stand apart, so that ranks which differ only in them form a group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fact {
    /// The words before each number, and after the last.
    pub(crate) words: Vec<String>,
    pub(crate) numbers: Vec<u64>,
}

/// One rank's part in a collective.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CollectiveCall {
    /// Who has called it.
    pub rank: u64,
    /// The communicator's context, which the parts of a split share.
    pub context: u64,
    /// The communicator's first process, which they do not.
    pub first: u64,
    /// Its place among the communicator's collectives.
    pub sequence: u64,
    /// The communicator's name, if it is under way.
    pub pending_on: Option<String>,
    /// The call, with its root and its operation.
    pub what: String,
    /// The size, if all ranks must pass the same.
    pub bytes: Option<u64>,
    /// The algorithm that was chosen for it.
    pub algorithm: String,
}

codec!(Frame { object, offset, symbol });
codec!(Statement { rank, waits, absence, facts, collectives });
codec!(Wait { frames, is_busy, facts });
codec!(Fact { words, numbers });
codec!(CollectiveCall { rank, context, first, sequence, pending_on, what, bytes, algorithm });

impl Statement {
    /// Of a rank that cannot speak.
    pub fn of_absent(rank: u64, absence: &str) -> Self {
        Self { rank, absence: absence.into(), ..Self::default() }
    }
}

impl Fact {
    /// A line that starts with these words.
    pub fn new(words: &str) -> Self {
        Self::default().say(words)
    }

    /// Appends words.
    #[must_use]
    pub fn say(mut self, words: &str) -> Self {
        self.words.resize(self.numbers.len() + 1, String::new());
        self.words[self.numbers.len()].push_str(&words.replace(char::is_control, "?"));
        self
    }

    /// Appends words, and then a number.
    #[must_use]
    pub fn count(self, words: &str, number: u64) -> Self {
        let mut fact = self.say(words);
        fact.numbers.push(number);
        fact.say("")
    }
}

impl CollectiveCall {
    /// As in "MPI_Bcast with root 0 (8 bytes)".
    pub fn describe(&self) -> String {
        self.bytes.map_or_else(|| self.what.clone(), |it| format!("{} ({it} bytes)", self.what))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Codec;

    #[test]
    fn a_statement_survives_its_bytes_and_a_cut_one_is_refused() {
        let frames = vec![Frame { object: "/a b".into(), offset: 7, symbol: "é".into() }];
        let statement = Statement {
            rank: 3,
            waits: vec![Wait { frames, is_busy: true, facts: vec![Fact::new("a").count("b", 1)] }],
            collectives: vec![CollectiveCall { bytes: Some(8), ..CollectiveCall::default() }],
            ..Statement::default()
        };
        let bytes = statement.encode();
        assert_eq!(Statement::decode(&bytes), Some(statement));
        assert!((0..bytes.len()).all(|len| Statement::decode(&bytes[..len]).is_none()));
    }
}
