//! Hints and facts, as pairs of a key and a value.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;

/// Pairs in the order in which their keys were first set. MPI gives them no encoding.
///
/// ```
/// let info = flint_core::Info::default().with("no_locks", true).with("stripes", 4);
/// assert_eq!(info.parse("no_locks"), Some(true));
/// assert_eq!(info.parse("stripes"), Some(4usize));
/// assert_eq!(info.text("absent"), None);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    order: Vec<Arc<[u8]>>,
    values: BTreeMap<Arc<[u8]>, Box<[u8]>>,
}

impl Info {
    /// This with one more pair.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.set(key, value.to_string());
        self
    }

    /// Adds a pair, or changes the value of a key, which keeps its place.
    pub fn set(&mut self, key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) {
        let key = Arc::<[u8]>::from(key.as_ref());
        if self.values.insert(key.clone(), value.as_ref().into()).is_none() {
            self.order.push(key);
        }
    }

    /// Removes a pair, and says whether it was there.
    pub fn remove(&mut self, key: impl AsRef<[u8]>) -> bool {
        self.order.retain(|other| **other != *key.as_ref());
        self.values.remove(key.as_ref()).is_some()
    }

    /// The value of a key.
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.values.get(key.as_ref()).map(Box::as_ref)
    }

    /// The value of a key without the spaces around it, if it is UTF-8.
    pub fn text(&self, key: &str) -> Option<&str> {
        str::from_utf8(self.get(key)?).ok().map(str::trim)
    }

    /// The value of a key as a `bool` or a number. A hint that is neither counts as absent.
    pub fn parse<T: FromStr>(&self, key: &str) -> Option<T> {
        self.text(key)?.parse().ok()
    }

    /// The keys.
    pub fn keys(&self) -> &[Arc<[u8]>] {
        &self.order
    }

    /// The pairs.
    pub fn pairs(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.order.iter().map(|key| (&**key, &*self.values[key]))
    }
}
