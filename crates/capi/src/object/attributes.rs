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
use crate::args::{Address, Handle, Out, OutHandle};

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
    /// Its delete callback has begun, and must not run again.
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

    /// Deletes the key's present value, and stores another. Other threads see one or the other.
    pub fn set<A: Abi>(&self, object: u32, key: i32, value: Address) -> Result<()> {
        let keyval = Keyval::find::<K>(key)?;
        self.dismiss::<A>(object, key)?;
        // Another thread, or the callback, may have set the key meanwhile.
        let displaced = self.insert(keyval, value.pointer.expose_provenance());
        let undeleted = displaced.filter(|attribute| !attribute.is_leaving);
        undeleted.map_or(Ok(()), |attribute| attribute.keyval.delete::<A>(object, attribute.value))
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

    fn insert(&self, keyval: Arc<Keyval>, value: usize) -> Option<Attribute> {
        let Store { by_key, settings } = &mut *self.store.lock().unwrap();
        *settings += 1;
        let key = keyval.number();
        by_key.insert(key, Attribute { keyval, value, serial: *settings, is_leaving: false })
    }

    fn remove<A: Abi>(&self, object: u32, key: i32) -> Result<()> {
        let Some(serial) = self.dismiss::<A>(object, key)? else { return Ok(()) };
        let by_key = &mut self.store.lock().unwrap().by_key;
        if by_key.get(&key).is_some_and(|attribute| attribute.serial == serial) {
            by_key.remove(&key);
        }
        Ok(())
    }

    /// Runs the delete callback of the key's value, if one is due, and gives that value's serial.
    /// The value stays in the store, so the callback can still read it, as on MPICH.
    fn dismiss<A: Abi>(&self, object: u32, key: i32) -> Result<Option<u64>> {
        let leaving = match self.store.lock().unwrap().by_key.get_mut(&key) {
            Some(attribute) if !attribute.is_leaving => {
                attribute.is_leaving = true;
                attribute.clone()
            }
            _ => return Ok(None),
        };
        leaving.keyval.delete::<A>(object, leaving.value).inspect_err(|_| {
            let by_key = &mut self.store.lock().unwrap().by_key;
            if let Some(attribute) = by_key.get_mut(&key).filter(|it| it.serial == leaving.serial) {
                attribute.is_leaving = false;
            }
        })?;
        Ok(Some(leaving.serial))
    }
}

impl<A: Abi, K: Kind> OutHandle<A, K> {
    /// Runs attribute callbacks, and stores the handle again: they may write to its variable.
    pub fn kept_through(&self, callbacks: impl FnOnce(Handle<A, K>) -> Result<()>) -> Result<()> {
        let handle = self.handle();
        callbacks(handle).and(self.set_bits(handle.bits() as u32))
    }
}

impl<K: Kind> Default for Attributes<K> {
    fn default() -> Self {
        Self::new()
    }
}
