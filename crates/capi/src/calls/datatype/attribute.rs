//! The names and attributes of datatypes.
//!
//! Attributes belong to a handle, and few handles have any, so they lie apart from the types.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use flint_core::Result;

use crate::abi::Abi;
use crate::args::{Address, Callback, Handle, Out, OutText, Text};
use crate::entry::Pointer;
use crate::object::{Attributes, Datatype, Keyval, Kind};

type Store = Arc<Attributes<Datatype>>;

static STORES: Mutex<BTreeMap<u32, Store>> = Mutex::new(BTreeMap::new());
/// Spares most programs the lock. Relaxed: the application orders its calls on one handle.
static EVER_USED: AtomicBool = AtomicBool::new(false);

fn number<A: Abi>(datatype: Handle<A, Datatype>) -> u32 {
    datatype.bits() as u32
}

fn existing<A: Abi>(datatype: Handle<A, Datatype>) -> Option<Store> {
    EVER_USED.load(Relaxed).then(|| STORES.lock().unwrap().get(&number(datatype)).cloned())?
}

fn store<A: Abi>(datatype: Handle<A, Datatype>) -> Result<Store> {
    datatype.get()?;
    EVER_USED.store(true, Relaxed);
    Ok(STORES.lock().unwrap().entry(number(datatype)).or_default().clone())
}

/// Gives `new` what the copy callbacks choose.
pub(crate) fn copy<A: Abi>(old: Handle<A, Datatype>, new: Handle<A, Datatype>) -> Result<()> {
    existing(old).map_or(Ok(()), |attributes| attributes.copy_to::<A>(number(old), &*store(new)?))
}

/// Deletes the attributes of a handle that is about to end.
pub(crate) fn clear<A: Abi>(datatype: Handle<A, Datatype>) -> Result<()> {
    if let Some(attributes) = existing(datatype) {
        attributes.clear::<A>(number(datatype))?;
        STORES.lock().unwrap().remove(&number(datatype));
    }
    Ok(())
}

pub fn type_create_keyval(
    copy: Callback,
    delete: Callback,
    key: Out<i32>,
    extra_state: Address,
) -> Result<()> {
    Keyval::create::<Datatype>(copy, delete, key, extra_state)
}

pub fn type_free_keyval<A: Abi>(key: Out<i32>) -> Result<()> {
    Keyval::free::<A, Datatype>(key)
}

pub fn type_set_attr<A: Abi>(
    datatype: Handle<A, Datatype>,
    key: i32,
    value: Address,
) -> Result<()> {
    store(datatype)?.set::<A>(number(datatype), key, value)
}

pub fn type_get_attr<A: Abi>(
    datatype: Handle<A, Datatype>,
    key: i32,
    value: Out<Pointer>,
    flag: Out<i32>,
) -> Result<()> {
    store(datatype)?.get(key, value, flag)
}

pub fn type_delete_attr<A: Abi>(datatype: Handle<A, Datatype>, key: i32) -> Result<()> {
    store(datatype)?.delete::<A>(number(datatype), key)
}

pub fn type_set_name<A: Abi>(datatype: Handle<A, Datatype>, name: Text) -> Result<()> {
    let kept = name.bytes().len().min(A::MAX_OBJECT_NAME as usize - 1);
    datatype.get().map(|datatype| datatype.set_name(&name.bytes()[..kept]))
}

pub fn type_get_name<A: Abi>(
    datatype: Handle<A, Datatype>,
    name: OutText,
    length: Out<i32>,
) -> Result<()> {
    let text =
        datatype.optional()?.map_or_else(|| Datatype::NULL.as_bytes().into(), Datatype::name);
    name.set(text, A::MAX_OBJECT_NAME, length)
}
