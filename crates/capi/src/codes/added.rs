//! The classes and codes that the application adds. They count up from `MPI_ERR_LASTCODE`, so the
//! same calls give the same numbers on every rank, and a removed one never comes back.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use flint_core::{Error, ErrorClass, Result};

use crate::abi::Abi;
use crate::args::invalid;

static ADDED: Mutex<Added> =
    Mutex::new(Added { ever: 0, codes: BTreeMap::new(), classes: BTreeMap::new() });
/// What `MPI_LASTUSEDCODE` points to. Written under the lock.
static LAST_CLASS: AtomicI32 = AtomicI32::new(0);

struct Added {
    ever: i32,
    /// A class is a code too.
    codes: BTreeMap<i32, Code>,
    /// How many other codes each class has.
    classes: BTreeMap<i32, usize>,
}

struct Code {
    class: i32,
    string: Option<Vec<u8>>,
}

impl Added {
    fn add<A: Abi>(&mut self, class: Option<i32>) -> Result<i32> {
        let code = (A::ERR_LASTCODE + self.ever).checked_add(1).ok_or_else(|| {
            let message = format!("{} classes and codes were added, which is the limit", self.ever);
            Error::new(ErrorClass::Other, message)
        })?;
        self.ever += 1;
        self.codes.insert(code, Code { class: class.unwrap_or(code), string: None });
        Ok(code)
    }

    fn find(&mut self, name: &str, code: i32) -> Result<&mut Code> {
        let complaint = "which the application has not added, or has removed";
        self.codes.get_mut(&code).ok_or_else(|| invalid(ErrorClass::Arg, name, code, complaint))
    }

    fn publish_last_class<A: Abi>(&self) {
        let last = self.classes.last_key_value().map_or(A::ERR_LASTCODE, |(&class, _)| class);
        LAST_CLASS.store(last, Relaxed);
    }
}

/// The highest class, at an address that stays up to date.
pub fn last_class<A: Abi>() -> &'static AtomicI32 {
    ADDED.lock().unwrap().publish_last_class::<A>();
    &LAST_CLASS
}

/// The class and the string of a code.
pub fn look_up(code: i32) -> Option<(i32, Vec<u8>)> {
    let added = ADDED.lock().unwrap();
    added.codes.get(&code).map(|code| (code.class, code.string.clone().unwrap_or_default()))
}

pub fn add_class<A: Abi>() -> Result<i32> {
    let mut added = ADDED.lock().unwrap();
    let class = added.add::<A>(None)?;
    added.classes.insert(class, 0);
    added.publish_last_class::<A>();
    Ok(class)
}

pub fn add_code<A: Abi>(class: i32) -> Result<i32> {
    let mut added = ADDED.lock().unwrap();
    let is_standard = class != A::SUCCESS && super::name_of::<A>(class).is_some();
    if !is_standard && !added.classes.contains_key(&class) {
        return Err(invalid(ErrorClass::Arg, "errorclass", class, "which is not an error class"));
    }
    let code = added.add::<A>(Some(class))?;
    added.classes.entry(class).and_modify(|codes| *codes += 1);
    Ok(code)
}

pub fn add_string(code: i32, string: &[u8]) -> Result<()> {
    ADDED.lock().unwrap().find("errorcode", code)?.string = Some(string.into());
    Ok(())
}

pub fn remove_string(code: i32) -> Result<()> {
    let string = ADDED.lock().unwrap().find("errorcode", code)?.string.take();
    string
        .map(drop)
        .ok_or_else(|| invalid(ErrorClass::Arg, "errorcode", code, "which has no string"))
}

pub fn remove_code(code: i32) -> Result<()> {
    let mut added = ADDED.lock().unwrap();
    let refuse = |complaint| Err(invalid(ErrorClass::Arg, "errorcode", code, complaint));
    let class = match added.find("errorcode", code)? {
        Code { class, .. } if *class == code => return refuse("which is a class"),
        Code { string: Some(_), .. } => return refuse("whose string must be removed first"),
        Code { class, .. } => *class,
    };
    added.codes.remove(&code);
    added.classes.entry(class).and_modify(|codes| *codes -= 1);
    Ok(())
}

pub fn remove_class<A: Abi>(class: i32) -> Result<()> {
    let mut added = ADDED.lock().unwrap();
    let refuse = |complaint| Err(invalid(ErrorClass::Arg, "errorclass", class, complaint));
    let has_string = added.find("errorclass", class)?.string.is_some();
    match added.classes.get(&class) {
        None => return refuse("which is a code and not a class"),
        Some(1..) => return refuse("whose codes must be removed first"),
        Some(0) if has_string => return refuse("whose string must be removed first"),
        Some(0) => {}
    }
    added.codes.remove(&class);
    added.classes.remove(&class);
    added.publish_last_class::<A>();
    Ok(())
}
