//! A scope's record of the calls that nobody has waited for.
#![forbid(unsafe_code)]

use std::cell::Cell;
use std::mem::{replace, take};

use flint_core as core;

use crate::address::is_multiple;
use crate::call::Aftercare;
use crate::{Result, watch};

pub(super) struct Ledger {
    entries: Vec<Entry>,
    /// By entry, the aftercare that is not trivial. Most scopes have none.
    cares: Vec<Option<Aftercare>>,
    /// The head of a list of the vacant entries.
    vacant: Option<usize>,
}

#[derive(Clone, Copy)]
enum Entry {
    Open { id: core::Request, unit: usize },
    Vacant(Option<usize>),
}

thread_local! {
    /// Room for entries, so that a scope in a loop allocates nothing.
    static SPARE: Cell<Vec<Entry>> = const { Cell::new(Vec::new()) };
}

impl Ledger {
    #[inline]
    pub fn open() -> Self {
        let entries = SPARE.try_with(Cell::take).unwrap_or_default();
        Self { entries, cares: Vec::new(), vacant: None }
    }

    /// Gives the new entry's index.
    #[inline(always)]
    pub fn add(&mut self, id: core::Request, aftercare: Aftercare) -> usize {
        let entry = Entry::Open { id, unit: aftercare.unit() };
        let index = self.vacant.unwrap_or(self.entries.len());
        match self.entries.get_mut(index).map(|place| replace(place, entry)) {
            Some(Entry::Vacant(next)) => self.vacant = next,
            _ => self.entries.push(entry),
        }
        if !aftercare.is_trivial() {
            *self.aftercare(index) = aftercare;
        }
        index
    }

    /// An open entry's aftercare, to be changed.
    pub fn aftercare(&mut self, index: usize) -> &mut Aftercare {
        self.cares.resize_with(self.entries.len(), || None);
        self.cares[index].get_or_insert(Aftercare::trivial(self.entries[index].unit()))
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) -> Aftercare {
        let entry = replace(&mut self.entries[index], Entry::Vacant(self.vacant.replace(index)));
        self.cares.get_mut(index).and_then(Option::take).unwrap_or(Aftercare::trivial(entry.unit()))
    }

    /// Finishes all open calls, and gives the first error.
    pub fn close(&mut self, cancels: bool) -> Result<()> {
        if cancels {
            // A collective refuses, and goes on.
            self.entries.iter().filter_map(Entry::id).for_each(|id| _ = super::cancel(id));
        }
        let (mut index, mut result) = (0, Ok(()));
        while let Some(entry) = self.entries.get(index) {
            if let Some(id) = entry.id() {
                let outcome = self.remove(index).settle(watch::wait(id).map_err(Into::into));
                result = result.and(outcome.map(drop));
            }
            index += 1;
            if self.cares.is_empty() && !watch::is_on() {
                index += finish_complete(&self.entries[index..], &mut result);
            }
        }
        self.entries.clear();
        _ = SPARE.try_with(|spare| spare.set(take(&mut self.entries)));
        result
    }
}

/// Finishes the first calls for as long as they are complete, under one lock, and counts them.
#[inline(always)]
fn finish_complete(entries: &[Entry], result: &mut Result<()>) -> usize {
    #[cold]
    fn fail(result: &mut Result<()>, status: core::Status, unit: usize) {
        if result.is_ok() {
            *result = Aftercare::trivial(unit).settle(Ok(status)).map(drop);
        }
    }
    core::request::finish_complete(
        entries.iter().map_while(Entry::id),
        #[inline(always)]
        |index, status, _| {
            if !is_multiple(status.bytes, entries[index].unit()) {
                fail(result, status, entries[index].unit());
            }
        },
    )
}

impl Entry {
    #[inline(always)]
    fn id(&self) -> Option<core::Request> {
        if let Self::Open { id, .. } = *self { Some(id) } else { None }
    }

    #[inline(always)]
    fn unit(&self) -> usize {
        if let Self::Open { unit, .. } = *self { unit } else { 1 }
    }
}
