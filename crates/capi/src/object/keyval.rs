//! The keys of attributes, and their callbacks.

use std::collections::BTreeMap;
use std::ops::Range;
use std::ptr::with_exposed_provenance_mut as pointer;
use std::sync::{Arc, Mutex, Weak};

use flint_core::{Error, ErrorClass, Result};

use super::Kind;
use crate::abi::Abi;
use crate::args::{Address, Callback, Out, invalid};
use crate::table::CAPACITY;

/// No ABI has a predefined key here.
const NUMBERS: Range<i32> = 0x1000_0000..0x2000_0000;
/// What stands for `MPI_COMM_DUP_FN` and its like in the standard ABI.
const DUP_FN: usize = 1;

type CopyFn<H> = unsafe extern "C" fn(H, i32, *mut u8, *mut u8, *mut *mut u8, *mut i32) -> i32;
type DeleteFn<H> = unsafe extern "C" fn(H, i32, *mut u8, *mut u8) -> i32;

static KEYS: Mutex<Keys> = Mutex::new(Keys { last: NUMBERS.start, live: BTreeMap::new() });

/// Dropping a [`Keyval`] locks this, so none may be dropped under the lock.
struct Keys {
    last: i32,
    live: BTreeMap<i32, Entry>,
}

enum Entry {
    Held(Arc<Keyval>),
    /// The application has freed the key, which lives on while attributes use it.
    Freed(Weak<Keyval>),
}

/// A key that the application made, for one kind of object.
pub struct Keyval {
    number: i32,
    /// Tells the kinds of object apart.
    class: ErrorClass,
    copy: Callback,
    delete: Callback,
    extra_state: usize,
}

impl Keyval {
    /// The body of `MPI_Comm_create_keyval` and its like.
    pub fn create<K: Kind>(
        copy: Callback,
        delete: Callback,
        key: Out<i32>,
        extra_state: Address,
    ) -> Result<()> {
        let Keys { last, live } = &mut *KEYS.lock().unwrap();
        if live.len() == CAPACITY {
            let message = format!("{CAPACITY} attribute keys exist, which is the limit");
            return Err(Error::new(ErrorClass::NoMem, message));
        }
        let mut candidates = (*last + 1..NUMBERS.end).chain(NUMBERS);
        let number = candidates.find(|it| !live.contains_key(it)).expect("numbers outnumber keys");
        let extra_state = extra_state.pointer.expose_provenance();
        let keyval = Self { number, class: K::CLASS, copy, delete, extra_state };
        live.insert(number, Entry::Held(keyval.into()));
        *last = number;
        key.set(number)
    }

    /// The body of `MPI_Comm_free_keyval` and its like. As on MPICH, a key that attributes still
    /// use may be freed again.
    pub fn free<A: Abi, K: Kind>(key: Out<i32>) -> Result<()> {
        let keyval = Self::find::<K>(key.get())?;
        let freed = Entry::Freed(Arc::downgrade(&keyval));
        KEYS.lock().unwrap().live.insert(keyval.number, freed);
        key.set(A::KEYVAL_INVALID)
    }

    pub(super) fn find<K: Kind>(number: i32) -> Result<Arc<Self>> {
        let found = KEYS.lock().unwrap().live.get(&number).and_then(|entry| match entry {
            Entry::Held(keyval) => Some(keyval.clone()),
            Entry::Freed(keyval) => keyval.upgrade(),
        });
        match found {
            Some(keyval) if keyval.class == K::CLASS => Ok(keyval),
            Some(_) => Err(refuse(number, "which is a key for another kind of object")),
            None => Err(refuse(number, "which is predefined, has been freed, or is not a key")),
        }
    }

    pub(super) fn number(&self) -> i32 {
        self.number
    }

    /// The value for a duplicate of `object`, if it is to have one.
    pub(super) fn copy<A: Abi>(&self, object: u32, value: usize) -> Result<Option<usize>> {
        // SAFETY: every kind's copy callback has this type. The sentinel is not called.
        let function = match unsafe { self.copy.optional::<CopyFn<A::Handle>>() } {
            None => return Ok(None),
            Some(function) if function as usize == DUP_FN => return Ok(Some(value)),
            Some(function) => function,
        };
        let (mut copied, mut flag, state) = (std::ptr::null_mut(), 0, pointer(self.extra_state));
        // SAFETY: the application gave the function for this use.
        let code = unsafe {
            function(object.into(), self.number, state, pointer(value), &mut copied, &mut flag)
        };
        self.check(code, "copy").map(|()| (flag != 0).then(|| copied.expose_provenance()))
    }

    /// Tells the application that `object` is losing `value`.
    pub(super) fn delete<A: Abi>(&self, object: u32, value: usize) -> Result<()> {
        // SAFETY: every kind's delete callback has this type, and the application gave the function
        // for this use.
        let code = unsafe {
            self.delete.optional::<DeleteFn<A::Handle>>().map_or(0, |function| {
                function(object.into(), self.number, pointer(value), pointer(self.extra_state))
            })
        };
        self.check(code, "delete")
    }

    fn check(&self, code: i32, callback: &str) -> Result<()> {
        if code == 0 {
            return Ok(());
        }
        let message = format!("the {callback} callback of key {:#x} returned {code}", self.number);
        Err(Error::of_callback(code, message))
    }
}

impl Drop for Keyval {
    fn drop(&mut self) {
        KEYS.lock().unwrap().live.remove(&self.number);
    }
}

fn refuse(number: i32, complaint: &str) -> Error {
    invalid(ErrorClass::Keyval, "keyval", format_args!("{number:#x}"), complaint)
}
