//! The program's requests, and the messages that its matched probes have taken.

use flint_core::Stream;
use rustc_hash::FxHashMap;

use crate::place::Place;
use crate::{Work, check, log};

/// Work that has begun.
pub struct Operation {
    pub checked: check::Operation,
    pub logged: log::Operation,
}

pub struct Request {
    /// The call that has made it, and that call's number.
    pub place: Place,
    pub made_in: u64,
    /// Absent for work that is not followed, such as a file's.
    pub work: Option<Work>,
    /// For a persistent collective, its number and how often it has been started.
    pub round: (u64, u64),
    pub is_persistent: bool,
    pub active: Option<Operation>,
}

/// By the key that the face gives each.
#[derive(Default)]
pub struct Requests {
    live: FxHashMap<u64, Box<Request>>,
    /// Those whose key is in use again, while the thread that has completed them has yet to say so.
    displaced: Vec<(u64, Box<Request>)>,
    /// Whether any has had a stream.
    has_streams: bool,
}

impl Requests {
    pub fn insert(&mut self, key: u64, request: Box<Request>) {
        self.has_streams |= request.work.as_ref().is_some_and(|work| work.stream.is_some());
        self.displaced.extend(self.live.insert(key, request).map(|old| (key, old)));
    }

    /// The request that had this key when the call with this number was entered.
    pub fn find(&self, key: u64, call: u64) -> Option<&Request> {
        let displaced = self.displaced.iter().rev().filter(|it| it.0 == key).map(|it| &it.1);
        self.live
            .get(&key)
            .into_iter()
            .chain(displaced)
            .find(|it| it.made_in < call)
            .map(Box::as_ref)
    }

    /// Removes what [`find`](Self::find) finds.
    pub fn take(&mut self, key: u64, call: u64) -> Option<Box<Request>> {
        if self.live.get(&key).is_some_and(|it| it.made_in < call) {
            return self.live.remove(&key);
        }
        let index = self.displaced.iter().rposition(|it| it.0 == key && it.1.made_in < call)?;
        Some(self.displaced.remove(index).1)
    }

    pub fn stream_of(&self, key: u64) -> Option<&Stream> {
        self.has_streams.then(|| self.live.get(&key))??.work.as_ref()?.stream.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Request> {
        self.live.values().map(Box::as_ref)
    }
}
