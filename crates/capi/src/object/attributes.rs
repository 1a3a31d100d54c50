//! The values that the application caches on an object.
//!
//! Callbacks may call MPI, also on the same object, so they run with no lock held.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use flint_core::Result;

use super::{Keyval, Kind};
use crate::abi::Abi;
use crate::args::{Address, Out};

/// The attributes of one object of kind `K`. An empty store owns no memory.
///
/// `object` is always that object's handle, which callbacks receive. Dropping runs no callback:
/// call [`clear`](Self::clear) while the handle is still valid.
pub struct Attributes<K> {
    store: Mutex<Store>,
    kind: PhantomData<fn() -> K>,
}

struct Store {
    by_key: BTreeMap<i32, Attribute>,
    settings: u64,
}

#[derive(Clone)]
struct Attribute {
    keyval: Arc<Keyval>,
    value: usize,
    /// Rises with each setting.
    serial: u64,
    /// Its delete callback is running, and must not run again.
    is_leaving: bool,
}

impl<K: Kind> Attributes<K> {
    /// No attributes.
    pub const fn new() -> Self {
        Self {
            store: Mutex::new(Store { by_key: BTreeMap::new(), settings: 0 }),
            kind: PhantomData,
        }
    }

    /// The body of `MPI_Comm_get_attr` and its like, for a key that is not predefined.
    pub fn get(&self, key: i32, value: Out<*mut u8>, flag: Out<i32>) -> Result<()> {
        let found = self.store.lock().unwrap().by_key.get(&key).map(|attribute| attribute.value);
        match found {
            Some(found) => value.set(std::ptr::with_exposed_provenance_mut(found))?,
            None => drop(Keyval::find::<K>(key)?),
        }
        flag.set(found.is_some())
    }

    /// Deletes the key's present value, and stores another.
    pub fn set<A: Abi>(&self, object: u32, key: i32, value: Address) -> Result<()> {
        let keyval = Keyval::find::<K>(key)?;
        self.remove::<A>(object, key)?;
        self.insert(keyval, value.pointer.expose_provenance());
        Ok(())
    }

    /// Deletes the key's value, if there is one. It stays if its callback fails.
    pub fn delete<A: Abi>(&self, object: u32, key: i32) -> Result<()> {
        Keyval::find::<K>(key)?;
        self.remove::<A>(object, key)
    }

    /// Deletes every value, the last set first, until a callback fails.
    pub fn clear<A: Abi>(&self, object: u32) -> Result<()> {
        // Callbacks may set further attributes.
        while let keys @ [_, ..] = &*self.keys_in_order() {
            keys.iter().rev().try_for_each(|&key| self.remove::<A>(object, key))?;
        }
        Ok(())
    }

    /// Gives `duplicate` what the copy callbacks choose. If one fails, the caller clears it.
    pub fn copy_to<A: Abi>(&self, object: u32, duplicate: &Self) -> Result<()> {
        for key in self.keys_in_order() {
            let attribute = self.store.lock().unwrap().by_key.get(&key).cloned();
            if let Some(Attribute { keyval, value, .. }) = attribute
                && let Some(value) = keyval.copy::<A>(object, value)?
            {
                duplicate.insert(keyval, value);
            }
        }
        Ok(())
    }

    fn keys_in_order(&self) -> Vec<i32> {
        let store = self.store.lock().unwrap();
        if store.by_key.is_empty() {
            return Vec::new();
        }
        let mut staying: Vec<_> = store.by_key.values().filter(|it| !it.is_leaving).collect();
        staying.sort_unstable_by_key(|attribute| attribute.serial);
        staying.into_iter().map(|attribute| attribute.keyval.number()).collect()
    }

    fn insert(&self, keyval: Arc<Keyval>, value: usize) {
        let Store { by_key, settings } = &mut *self.store.lock().unwrap();
        *settings += 1;
        let key = keyval.number();
        by_key.insert(key, Attribute { keyval, value, serial: *settings, is_leaving: false });
    }

    /// The callback can still read the value, as on MPICH.
    fn remove<A: Abi>(&self, object: u32, key: i32) -> Result<()> {
        let leaving = match self.store.lock().unwrap().by_key.get_mut(&key) {
            Some(attribute) if !attribute.is_leaving => {
                attribute.is_leaving = true;
                attribute.clone()
            }
            _ => return Ok(()),
        };
        let result = leaving.keyval.delete::<A>(object, leaving.value);
        let by_key = &mut self.store.lock().unwrap().by_key;
        match by_key.get_mut(&key).filter(|attribute| attribute.serial == leaving.serial) {
            Some(attribute) if result.is_err() => attribute.is_leaving = false,
            Some(_) => drop(by_key.remove(&key)),
            None => {}
        }
        result
    }
}

impl<K: Kind> Default for Attributes<K> {
    fn default() -> Self {
        Self::new()
    }
}
